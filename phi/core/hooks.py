"""What the core needs from the layers that are built on it. Each sets its own when imported."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

# The module `phi.ops`. A Tensor's methods and the tape's own arithmetic are ordinary op calls.
ops: Any
# The module `phi.core.runtime`, for the generated methods, whose types its own imports need.
runtime: Any
# The record of the op that a name means inside another op. The registry sets it.
find_op: Callable[[str, str], Any]
# The module `phi.compiler.repeated`, which compiles the ops that are called often.
repeated: Any = None
# The trace that is writing calls down in place of running them, as under `jit`, if there is one.
staging: ContextVar[Any] = ContextVar("staging", default=None)
# Whether a bridge is running work again for its gradient, which no impure op may be part of.
repeating: ContextVar[bool] = ContextVar("repeating", default=False)
# The setting of the written-down call that is being made again, if there is one.
replayed: ContextVar[Any] = ContextVar("replayed", default=None)
