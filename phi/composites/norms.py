"""Norms and measures of spread, scaled so that they stay in range whenever the result is."""

from __future__ import annotations

import math

import numpy as np

from phi import ops
from phi.core.dtypes import is_complex, is_half, real_of
from phi.core.tensor import Tensor
from phi.infermeta.algebra import axes_of

Axes = tuple[int, ...] | None


def vector_norm(x: Tensor, axis: Axes, keepdim: bool, ord: float) -> Tensor:
    """Compute float16 in float32."""
    return _as(_norm(_widened(x), axis, ord), x, axis, keepdim)


def _norm(x: Tensor, axis: Axes, order: float, divisor: float = 1) -> Tensor:
    """Return (sum |x|^order / divisor)^(1 / order), with the reduced axes kept."""
    if order == 0:
        return ops.sum(x != 0, axis, keepdim=True).cast(real_of(x.dtype))
    if order == 1 or (x.size == 0 and order > 0):
        return ops.sum(abs(x), axis, keepdim=True)
    if order == 2 and x.dtype == np.float32 and not x.requires_grad:  # no such square leaves range
        return ops.sqrt(ops.sum(ops.square(x.cast(np.float64)), axis, keepdim=True) / divisor)
    if x.requires_grad:  # below order 2 each zero element is a kink, and otherwise a zero vector
        x = ops.mark_kink(x, x == 0 if order < 2 else ~ops.any(x, axis, keepdim=True))
    extreme = (ops.max if order > 0 else ops.min)(_size(x), axis, keepdim=True)
    if math.isinf(order):
        return extreme
    # Where the extreme is 0, inf or NaN it is also the norm, and harmless values stand in for x.
    is_plain = (extreme != 0) & ops.isfinite(extreme)
    scale = ops.where(is_plain, extreme.detach(), 1)
    scaled = _divided(ops.where(is_plain, x, 1), scale)
    if order == 2:  # with abs, the second derivative at a zero entry would be lost
        root = ops.sqrt(ops.sum(_squared_size(scaled), axis, keepdim=True) / divisor)
    elif 0 < order < 1:  # the slope at a zero entry is infinite on both sides, and is taken as 0
        powers = ops.where(scaled == 0, 0, abs(ops.where(scaled == 0, 1, scaled)) ** order)
        root = ops.sum(powers, axis, keepdim=True) ** (1 / order)
    else:  # an even power is a polynomial, with derivatives of every order at a zero entry
        is_even = order > 0 and order % 2 == 0
        powers = _squared_size(scaled) ** (order / 2) if is_even else _size(scaled) ** order
        root = ops.sum(powers, axis, keepdim=True) ** (1 / order)
    return ops.where(is_plain, root * scale, extreme)


def matrix_norm(x: Tensor, keepdim: bool, ord: float | str) -> Tensor:
    """Every norm but Frobenius's is a vector norm of singular values, or of row or column sums."""
    if ord == "fro":
        return vector_norm(x, (-2, -1), keepdim, 2)
    if ord == "nuc":
        s = ops.svdvals(x)
        result = (s * (s != 0)).sum(-1)  # like `abs`, a value has no slope at zero
    else:
        assert not isinstance(ord, str)
        sizes = ops.svdvals(x) if abs(ord) == 2 else _line_sums(x, -2 if abs(ord) == 1 else -1, ord)
        result = vector_norm(sizes, (-1,), False, math.copysign(math.inf, ord))
    return result[..., None, None] if keepdim else result


def _line_sums(x: Tensor, axis: int, order: float) -> Tensor:
    """Sum the sizes in each row or column. Only a zero in one that gives the norm is a kink."""
    if x.requires_grad and x.size:
        sums = abs(x.detach()).sum(axis, keepdim=True)
        norm = (ops.max if order > 0 else ops.min)(sums, (-2, -1), keepdim=True)
        x = ops.mark_kink(x, (x == 0) & (sums == norm))
    return _size(x).sum(axis)


def var(x: Tensor, axis: Axes, ddof: float, keepdim: bool) -> Tensor:
    """Dividing before squaring keeps the sum no larger than the result."""
    deviations, freedom = _deviations(x, axis, ddof)
    total = ops.sum(_squared_size(deviations / math.sqrt(freedom)), axis, keepdim=True)
    return _as(total if x.size else total + math.nan, x, axis, keepdim)


def std(x: Tensor, axis: Axes, ddof: float, keepdim: bool) -> Tensor:
    """A norm, so that the squares cannot overflow and equal elements have a gradient."""
    deviations, freedom = _deviations(x, axis, ddof)
    if x.size == 0 or math.isnan(freedom):
        return var(x, axis, ddof, keepdim)
    return _as(_norm(deviations, axis, 2, freedom), x, axis, keepdim)


def _deviations(x: Tensor, axis: Axes, ddof: float) -> tuple[Tensor, float]:
    """Return the distances from the mean, and the degrees of freedom or NaN if there are none."""
    axes = axes_of(axis, x.ndim)
    count = math.prod(x.shape[i] for i in axes)
    # Measured from the first element, equal elements are exactly at their mean.
    first = x.detach()[tuple(slice(1 if i in axes else None) for i in range(x.ndim))]
    half = _widened(x) * 0.5 - _widened(first) * 0.5
    deviations = (half - ops.mean(half, axis, keepdim=True)) * 2
    return deviations, count - ddof if count > ddof else math.nan


def _divided(x: Tensor, size: Tensor) -> Tensor:
    """Complex division would invert the size first, which overflows if it is subnormal."""
    return ops.complex(x.real / size, x.imag / size) if is_complex(x.dtype) else x / size


def _size(x: Tensor) -> Tensor:
    size: Tensor = ops.abs_unmarked(x)
    return size


def _squared_size(x: Tensor) -> Tensor:
    return ops.square(x.real) + ops.square(x.imag) if is_complex(x.dtype) else ops.square(x)


def _widened(x: Tensor) -> Tensor:
    return x.cast(np.float32) if is_half(x.dtype) else x


def _as(result: Tensor, x: Tensor, axis: Axes, keepdim: bool) -> Tensor:
    """Give a result that has kept its axes the shape and dtype that were asked for."""
    result = result if keepdim else result.squeeze(axes_of(axis, x.ndim))
    return result if result.dtype == real_of(x.dtype) else result.cast(real_of(x.dtype))
