"""Shape functions for ops that reduce, scan or sort along axes."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.core.dtypes import real_of
from phi.core.errors import InvalidArgument
from phi.core.meta import Meta
from phi.infermeta.algebra import Axes, axes_of, axis_of, flattened, resized


def reduce(x: Meta, axis: Axes | None, keepdim: bool) -> Meta:
    """The axes are dropped, or kept with size 1."""
    axes = axes_of(axis, x.ndim)
    dims = [1 if i in axes else dim for i, dim in enumerate(x.shape) if keepdim or i not in axes]
    return Meta(dims, x.dtype)


def _widened(x: Meta) -> Any:
    """Small integers are summed in 64 bits, as in NumPy."""
    return {"b": np.int64, "i": np.int64, "u": np.uint64}.get(x.dtype.kind, x.dtype)


def reduce_widening(x: Meta, axis: Axes | None, keepdim: bool) -> Meta:
    """As `reduce`, with small integers widened."""
    return Meta(reduce(x, axis, keepdim).shape, _widened(x))


def reduce_to_real(x: Meta, axis: Axes | None, keepdim: bool) -> Meta:
    """As `reduce`, with a real result."""
    return Meta(reduce(x, axis, keepdim).shape, real_of(x.dtype))


def reduce_to_bool(x: Meta, axis: Axes | None, keepdim: bool) -> Meta:
    """As `reduce`, with a bool result."""
    return Meta(reduce(x, axis, keepdim).shape, np.bool_)


def reduce_nonempty(x: Meta, axis: Axes | None, keepdim: bool) -> Meta:
    """As `reduce`, for an op that has no value for no elements."""
    if any(x.shape[i] == 0 for i in axes_of(axis, x.ndim)):
        raise InvalidArgument(f"x of shape {x.shape} has no elements along axis {axis}")
    return reduce(x, axis, keepdim)


def locate(x: Meta, axis: int | None, keepdim: bool) -> Meta:
    """One position along an axis, or in the flattened array."""
    return Meta(reduce_nonempty(x, None if axis is None else (axis,), keepdim).shape, np.int64)


def along_axes(x: Meta, axis: Axes | None) -> Meta:
    """x itself, if it has these axes."""
    axes_of(axis, x.ndim)
    return x


def sort(x: Meta, axis: int | None) -> Meta:
    """x itself, or flattened if `axis` is None."""
    if axis is None:
        return flattened(x)
    axis_of(axis, x.ndim)
    return x


def argsort(x: Meta, axis: int | None) -> Meta:
    """As `sort`, with positions for values."""
    return Meta(sort(x, axis).shape, np.int64)


def topk(x: Meta, k: int, axis: int) -> tuple[Meta, Meta]:
    """Values and their positions, `k` along the axis."""
    size = x.shape[axis_of(axis, x.ndim)]
    if k < 0 or (isinstance(size, int) and k > size):
        raise InvalidArgument(f"k must lie from 0 to {size}, the size of axis {axis}, got {k}")
    return Meta(resized(x, axis, k), x.dtype), Meta(resized(x, axis, k), np.int64)


def scan(x: Meta, axis: int | None) -> Meta:
    """As `sort`, with small integers widened."""
    return Meta(sort(x, axis).shape, _widened(x))


def diff(x: Meta, n: int, axis: int) -> Meta:
    """One dim is shorter by `n`, or empty."""
    if n < 0:
        raise InvalidArgument(f"n must be at least 0, got {n}")
    size = x.shape[axis_of(axis, x.ndim)]
    shorter = max(size - n, 0) if isinstance(size, int) else None if n else size
    return Meta(resized(x, axis, shorter), x.dtype)
