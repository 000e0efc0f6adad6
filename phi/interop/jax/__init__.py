"""The JAX bridge: an op that is given JAX arrays or tracers returns them, under any transform.

`calls` turns a call into a program. `primitive` has the one primitive that holds any program, and
its rule for each transform. `memory` runs a program on JAX's arrays, or on XLA's buffers.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import jax

from phi.core.dispatch.keys import keys
from phi.core.errors import InvalidType, Unavailable
from phi.core.foreign import VmapCall

# `buffer_callback` is experimental, and any minor release may change the rules of a primitive.
if jax.__version__.split(".")[:2] not in (["0", "10"], ["0", "11"]):
    raise Unavailable(
        f"ops on JAX arrays need JAX 0.10 or 0.11, but this is {jax.__version__}; "
        "install one of those, or pass NumPy or CuPy arrays"
    )

from phi.interop.jax.calls import described, jit, plan

__all__ = ["described", "jit", "key", "plan", "vmap"]


def key(array: Any, /) -> Hashable:
    """Return an array's part in the key of a plan. Plans serve every shape."""
    keys[array.__class__] = key  # so that the next call need not search for the bridge
    return jax.Array, array.dtype


def vmap(call: VmapCall, /) -> Any:
    """Refuse, since no Tensor of Phi's can hold one of JAX's arrays."""
    raise InvalidType(
        "vmap: a mapped argument is a JAX array; use jax.vmap, or phi.jit(phi.vmap(f))"
    )
