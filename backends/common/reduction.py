"""Kernels that reduce, scan or sort along axes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from phi.core.devices.context import Context

Axes = tuple[int, ...] | None


def _in_single(function: Callable[..., Any], x: Any, **options: Any) -> Any:
    """Accumulate float16 in float32, since a float16 sum stops growing at 2048."""
    if x.dtype != np.float16:
        return function(x, **options)
    return function(x.astype(np.float32), **options).astype(np.float16)


def sum_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return _in_single(ctx.xp.sum, x, axis=axis, keepdims=keepdim)


def prod_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return _in_single(ctx.xp.prod, x, axis=axis, keepdims=keepdim)


def mean_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    xp, (meta,) = ctx.xp, ctx.outputs
    if x.size == 0:
        return xp.full(meta.shape, float("nan"), x.dtype)
    with np.errstate(over="ignore", invalid="ignore"):
        mean = _in_single(xp.mean, x, axis=axis, keepdims=keepdim)
    is_finite = xp.isfinite(mean)
    if x.dtype == np.float16 or (xp is np and is_finite.all()):  # a device is not waited for
        return mean
    # The sum may have overflowed, although the mean is in range.
    return xp.where(is_finite, mean, xp.sum(x * (mean.size / x.size), axis=axis, keepdims=keepdim))


def max_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return ctx.xp.max(x, axis=axis, keepdims=keepdim)


def min_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return ctx.xp.min(x, axis=axis, keepdims=keepdim)


def any_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return ctx.xp.any(x != 0 if x.dtype.kind == "c" else x, axis=axis, keepdims=keepdim)


def all_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return ctx.xp.all(x != 0 if x.dtype.kind == "c" else x, axis=axis, keepdims=keepdim)


def argmax(ctx: Context, x: Any, axis: int | None, keepdim: bool) -> Any:
    return ctx.xp.argmax(x, axis=axis).reshape(ctx.outputs[0].shape)


def argmin(ctx: Context, x: Any, axis: int | None, keepdim: bool) -> Any:
    return ctx.xp.argmin(x, axis=axis).reshape(ctx.outputs[0].shape)


def _below_largest(ctx: Context, x: Any, axis: Axes) -> tuple[Any, Any]:
    """Return the largest elements, and how far each element is below them."""
    xp = ctx.xp
    x = x.astype(np.promote_types(x.dtype, np.float32), copy=False)
    largest = xp.max(x, axis=axis, keepdims=True)
    with np.errstate(over="ignore", invalid="ignore"):
        return largest, xp.where(x == largest, 0, x - largest)  # inf - inf would be NaN


def _log_total(ctx: Context, gaps: Any, axis: Axes) -> Any:
    """Return log(sum(exp(gaps))). The largest term, 1, is kept out, lest it swamp the others."""
    xp, is_largest = ctx.xp, gaps == 0
    others = xp.sum(xp.exp(gaps) - is_largest, axis=axis, keepdims=True)
    ties = xp.sum(is_largest, axis=axis, keepdims=True) - 1
    return xp.log1p(others + ties.astype(gaps.dtype))


def logsumexp(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    shape = ctx.outputs[0].shape
    if x.size == 0:
        return ctx.xp.full(shape, -np.inf, x.dtype)
    largest, gaps = _below_largest(ctx, x, axis)
    return (largest + _log_total(ctx, gaps, axis)).astype(x.dtype, copy=False).reshape(shape)


def softmax(ctx: Context, x: Any, axis: Axes) -> Any:
    weights = ctx.xp.exp(_below_largest(ctx, x, axis)[1])
    return (weights / ctx.xp.sum(weights, axis=axis, keepdims=True)).astype(x.dtype, copy=False)


def log_softmax(ctx: Context, x: Any, axis: Axes) -> Any:
    _, gaps = _below_largest(ctx, x, axis)
    return (gaps - _log_total(ctx, gaps, axis)).astype(x.dtype, copy=False)


def cumsum(ctx: Context, x: Any, axis: int | None) -> Any:
    return _in_single(ctx.xp.cumsum, x, axis=axis)


def cumprod(ctx: Context, x: Any, axis: int | None) -> Any:
    return _in_single(ctx.xp.cumprod, x, axis=axis)


def sort(ctx: Context, x: Any, axis: int | None) -> Any:
    return ctx.xp.sort(x, axis=axis)


def argsort(ctx: Context, x: Any, axis: int | None) -> Any:
    return ctx.xp.argsort(x, axis=axis, kind="stable")
