"""Kernels that reduce or sort along axes."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.backends.common.accumulation import Axes, product, total
from phi.core.devices.context import Context
from phi.core.dtypes import is_complex, is_half


def _rounded(result: Any, dtype: Any) -> Any:
    return result if result.dtype == dtype else result.astype(dtype)


def sum_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return _rounded(total(ctx.xp, x, axis, keepdim), ctx.outputs[0].dtype)


def prod_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return _rounded(product(ctx.xp, x, axis, keepdim), ctx.outputs[0].dtype)


def mean_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    xp, (meta,) = ctx.xp, ctx.outputs
    if x.size == 0:
        return xp.full(meta.shape, float("nan"), x.dtype)
    with np.errstate(over="ignore", invalid="ignore"):
        sums = total(xp, x, axis, keepdim)
        mean = _rounded(sums / (x.size // sums.size), x.dtype)
    is_finite = xp.isfinite(mean)
    if is_half(x.dtype) or (xp is np and is_finite.all()):  # a device is not waited for
        return mean
    # The sum may have overflowed, although the mean is in range.
    return xp.where(is_finite, mean, sum_over(ctx, x * (mean.size / x.size), axis, keepdim))


def max_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return ctx.xp.max(x, axis=axis, keepdims=keepdim)


def min_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return ctx.xp.min(x, axis=axis, keepdims=keepdim)


def any_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return ctx.xp.any(x != 0 if is_complex(x.dtype) else x, axis=axis, keepdims=keepdim)


def all_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return ctx.xp.all(x != 0 if is_complex(x.dtype) else x, axis=axis, keepdims=keepdim)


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
    others = _rounded(total(xp, xp.exp(gaps) - is_largest, axis, True), gaps.dtype)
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
    sums = _rounded(total(ctx.xp, weights, axis, True), weights.dtype)
    return (weights / sums).astype(x.dtype, copy=False)


def log_softmax(ctx: Context, x: Any, axis: Axes) -> Any:
    _, gaps = _below_largest(ctx, x, axis)
    return (gaps - _log_total(ctx, gaps, axis)).astype(x.dtype, copy=False)


def argsort(ctx: Context, x: Any, axis: int | None) -> Any:
    return ctx.xp.argsort(x, axis=axis, kind="stable")
