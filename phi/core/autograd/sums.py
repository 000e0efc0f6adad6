"""Adding up the gradients that arrive at one value, in linear time and without drift."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from phi.core import hooks
from phi.core.devices.memory import donating
from phi.core.dtypes import wider
from phi.core.tensor import storage

# How many terms are added in their own dtype, before that sum moves to a wider one.
_BLOCKS = {"e": 2, "E": 2, "f": 64, "F": 64}  # float16, bfloat16, float32 and complex64


class IndexedGradient(NamedTuple):
    """A gradient that is zero outside `[key]`. It costs time for its `values` only."""

    values: Any
    indices: Sequence[Any]
    key: tuple[Any, ...]
    shape: tuple[int, ...]


class GradientSum:
    """A running sum. With `is_private`, nothing else can read the memory of its `total`."""

    __slots__ = ("_room", "_wide", "dtype", "is_private", "total")

    def __init__(self, first: Any, is_private: bool = False) -> None:
        if first.__class__ is IndexedGradient:
            first, is_private = hooks.ops.add_items(*first), True
        self.total, self.is_private, self.dtype = first, is_private, first.dtype
        self._room = _BLOCKS.get(first.dtype.char, 0) - 1  # in double it never reaches 0
        self._wide: GradientSum | None = None

    def add(self, term: Any) -> None:
        """Add an array, a Tensor, an IndexedGradient or another sum."""
        if not self._room:
            self._carry()
        if term.__class__ is not IndexedGradient:
            term = summed(term)
            self.total = term if self.total is None else hooks.ops.add(self.total, term)
            self.is_private = False
            self._room -= 1
        elif self._wide is not None:  # a new block would take time for the whole shape
            self._wide.add(term._replace(values=hooks.ops.cast(term.values, self._wide.dtype)))
        else:
            self.update(hooks.ops.add_at, term.values, term.indices, term.key)
            self._room -= 1

    def update(self, op: Any, *arguments: Any) -> None:
        """Replace the total by `op(total, *arguments)`, in its own memory where that is safe."""
        donated = storage(self.total) if self.is_private else None
        self.total, self.is_private = donating(donated, op, self.total, *arguments), True

    def _carry(self) -> None:
        widened = hooks.ops.cast(self.total, wider(self.dtype))
        if self._wide is None:
            self._wide = GradientSum(widened)
        else:
            self._wide.add(widened)
        self.total, self._room = None, _BLOCKS[self.dtype.char]

    def result(self) -> Any:
        """Return the sum of all the terms."""
        if self._wide is not None:
            wide = self._wide.result()
            wide = wide if self.total is None else hooks.ops.add(wide, self.total)
            self.total, self.is_private, self._wide = hooks.ops.cast(wide, self.dtype), False, None
        return self.total


def summed(grad: Any) -> Any:
    """Return what has arrived at a value as one array or Tensor, or None if nothing has."""
    return grad.result() if grad.__class__ is GradientSum else grad
