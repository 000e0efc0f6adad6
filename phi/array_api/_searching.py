"""Searching, sorting, and finding distinct elements."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from phi import ops
from phi.core.dtypes import is_complex
from phi.core.tensor import Tensor
from phi.ops import unique_all, where

__all__ = [
    "argmax",
    "argmin",
    "argsort",
    "count_nonzero",
    "isin",
    "nonzero",
    "searchsorted",
    "sort",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
    "where",
]

_FEW = 16  # up to this many, comparing with each is quicker than searching


class UniqueCountsResult(NamedTuple):
    values: Tensor
    counts: Tensor


class UniqueInverseResult(NamedTuple):
    values: Tensor
    inverse_indices: Tensor


def argmax(x: Tensor, /, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
    return ops.argmax(x, axis, keepdim=keepdims)


def argmin(x: Tensor, /, *, axis: int | None = None, keepdims: bool = False) -> Tensor:
    return ops.argmin(x, axis, keepdim=keepdims)


def count_nonzero(
    x: Tensor, /, *, axis: int | tuple[int, ...] | None = None, keepdims: bool = False
) -> Tensor:
    return ops.sum(ops.cast(x, bool), axis, keepdim=keepdims)


def isin(x1: Any, x2: Any, /, *, invert: bool = False) -> Tensor:
    if not hasattr(x2, "shape"):
        found: Tensor = ops.equal(x1, x2)
    elif not hasattr(x1, "shape"):
        found = ops.any(ops.equal(x1, x2))
    elif x2.size <= _FEW or not _can_search(x1.dtype, x2.dtype):
        found = ops.any(ops.equal(x1[..., None], x2.ravel()), -1)
    else:
        members = ops.sort(x2, None)
        found = members[ops.searchsorted(members[:-1], x1)] == x1
    return ~found if invert else found


def _can_search(first: Any, second: Any) -> bool:
    """Complex numbers have no order, and uint64 would meet signed integers as rounded floats."""
    return not (is_complex(first) or is_complex(second)) and {first.kind, second.kind} != {"i", "u"}


def nonzero(x: Tensor, /) -> tuple[Tensor, ...]:
    return tuple(ops.nonzero(x))


def searchsorted(
    x1: Tensor,
    x2: Tensor | float,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: Tensor | None = None,
) -> Tensor:
    return ops.searchsorted(x1 if sorter is None else ops.take_along_axis(x1, sorter), x2, side)


def sort(x: Tensor, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Tensor:
    """It is always stable, and NaN counts as the largest."""
    return ops.flip(ops.sort(ops.flip(x, axis), axis), axis) if descending else ops.sort(x, axis)


def argsort(
    x: Tensor, /, *, axis: int = -1, descending: bool = False, stable: bool = True
) -> Tensor:
    """It is always stable, and NaN counts as the largest."""
    if not descending:
        return ops.argsort(x, axis)
    from_the_end = ops.flip(ops.argsort(ops.flip(x, axis), axis), axis)
    return x.shape[axis] - 1 - from_the_end


def unique_values(x: Tensor, /) -> Tensor:
    return unique_all(x).values


def unique_counts(x: Tensor, /) -> UniqueCountsResult:
    found = unique_all(x)
    return UniqueCountsResult(found.values, found.counts)


def unique_inverse(x: Tensor, /) -> UniqueInverseResult:
    found = unique_all(x)
    return UniqueInverseResult(found.values, found.inverse_indices)
