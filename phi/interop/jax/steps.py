"""A program with all that JAX does not trace: the parameter of the primitive."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import jax
import numpy as np

from phi.core.devices import failures
from phi.core.dtypes import DType
from phi.core.meta import Meta
from phi.interop.programs import Program


class Held(NamedTuple):
    """A JAX array, and the dtype in which Phi sees it. JAX may hold 64 bits in 32."""

    array: Any
    dtype: DType


@dataclass(frozen=True, repr=False)
class Step:
    """A program, with a dtype in the place of each argument that is an array."""

    program: Program
    mode: failures.Mode
    slots: tuple[Any, ...] = field(compare=False)
    key: Hashable  # the slots as text, since 1 == 1.0 and 0.0 == -0.0

    def __repr__(self) -> str:
        return str(self.program)

    def arguments(self, arrays: Sequence[Any]) -> list[Any]:
        """Put the arrays in their places."""
        remaining = iter(arrays)
        return [Held(next(remaining), x) if isinstance(x, np.dtype) else x for x in self.slots]

    def infer(self, arrays: Sequence[Any]) -> list[Any]:
        """Return the Meta of each output, or None for one that is absent."""
        return _infer(self, tuple(map(np.shape, arrays)))


def split(
    program: Program, arguments: Sequence[Any], mode: failures.Mode
) -> tuple[Step, list[Any]]:
    """Divide a call into the primitive's parameter and its operands."""
    slots = tuple([x.dtype if x.__class__ is Held else x for x in arguments])
    key = tuple([x.char if isinstance(x, np.dtype) else repr(x) for x in slots])
    return Step(program, mode, slots, key), [x.array for x in arguments if x.__class__ is Held]


def as_meta(x: Any) -> Any:
    """Return the Meta of a held array, and any other argument as it is."""
    return Meta(np.shape(x.array), x.dtype) if x.__class__ is Held else x


def narrowed(dtype: DType) -> DType:
    """Return the dtype in which JAX holds one of Phi's."""
    narrow: DType = jax.dtypes.canonicalize_dtype(dtype)
    return narrow


@lru_cache(maxsize=256)
def _infer(step: Step, shapes: tuple[Any, ...]) -> list[Any]:
    arguments = step.arguments([Meta(shape, bool) for shape in shapes])
    return step.program.infer(*map(as_meta, arguments))
