"""Reductions, running totals, differences and limits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from phi import ops
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor

__all__ = [
    "all",
    "any",
    "clip",
    "cumulative_prod",
    "cumulative_sum",
    "diff",
    "max",
    "mean",
    "min",
    "prod",
    "std",
    "sum",
    "var",
]

Axes = int | tuple[int, ...] | None


def in_dtype(op: Callable[..., Tensor], x: Tensor, dtype: Any, *args: Any, **kwargs: Any) -> Tensor:
    """Run an op in a dtype, if one is given. Integers that it widens wrap back as they would."""
    if dtype is None:
        return op(x, *args, **kwargs)
    result = op(x if x.dtype == dtype else ops.cast(x, dtype), *args, **kwargs)
    return result if result.dtype == dtype else ops.cast(result, dtype)


def sum(x: Tensor, /, *, axis: Axes = None, dtype: Any = None, keepdims: bool = False) -> Tensor:
    return in_dtype(ops.sum, x, dtype, axis, keepdim=keepdims)


def prod(x: Tensor, /, *, axis: Axes = None, dtype: Any = None, keepdims: bool = False) -> Tensor:
    return in_dtype(ops.prod, x, dtype, axis, keepdim=keepdims)


def mean(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return ops.mean(x, axis, keepdim=keepdims)


def max(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return ops.max(x, axis, keepdim=keepdims)


def min(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return ops.min(x, axis, keepdim=keepdims)


def all(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return ops.all(x, axis, keepdim=keepdims)


def any(x: Tensor, /, *, axis: Axes = None, keepdims: bool = False) -> Tensor:
    return ops.any(x, axis, keepdim=keepdims)


def var(
    x: Tensor, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False
) -> Tensor:
    return ops.var(x, axis, ddof=correction, keepdim=keepdims)


def std(
    x: Tensor, /, *, axis: Axes = None, correction: float = 0.0, keepdims: bool = False
) -> Tensor:
    return ops.std(x, axis, ddof=correction, keepdim=keepdims)


def cumulative_sum(
    x: Tensor, /, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False
) -> Tensor:
    return _running(ops.cumsum, x, axis, dtype, 0 if include_initial else None)


def cumulative_prod(
    x: Tensor, /, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False
) -> Tensor:
    return _running(ops.cumprod, x, axis, dtype, 1 if include_initial else None)


def _running(
    op: Callable[..., Tensor], x: Tensor, axis: int | None, dtype: Any, initial: int | None
) -> Tensor:
    if axis is None and x.ndim > 1:
        raise InvalidArgument(f"{op.__name__}: x has {x.ndim} dims, so it needs an axis")
    result = in_dtype(op, x, dtype, axis)
    if initial is None:
        return result
    widths = [(0, 0)] * result.ndim
    widths[axis or 0] = (1, 0)
    return ops.pad(result, widths, constant_values=initial)


def diff(
    x: Tensor,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
) -> Tensor:
    parts = [part for part in (prepend, x, append) if part is not None]
    return ops.diff(ops.concat(parts, axis) if len(parts) > 1 else x, n, axis)


def clip(x: Tensor, /, min: Any = None, max: Any = None) -> Tensor:
    """Unlike the op, this keeps the dtype of `x`."""
    result: Tensor = ops.clip(x, min, max)
    return result if result.dtype == x.dtype else result.cast(x.dtype)
