"""Determinants and cofactors. No intermediate result leaves the dtype's range."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from phi.backends.common import scaling
from phi.backends.common.linalg.solvers import as_stack
from phi.core.devices.context import Context
from phi.core.devices.failures import errstate
from phi.core.dtypes import limits_of

_HEADROOM = 32  # bits, for the growth of the entries during elimination
_FACTORS_AT_ONCE = 512  # of size about 1, whose product fits a double


@np.errstate(invalid="ignore")
def _scaled_determinant(ctx: Context, x: Any) -> tuple[Any, Any]:
    """Return m, in double precision and of size about 1, and e, with det = m * 2**e."""
    xp, n = ctx.xp, x.shape[-1]
    product = xp.ones(x.shape[:-2], np.promote_types(x.dtype, np.float64))
    if n == 0:
        return product, xp.zeros(x.shape[:-2], "int32")
    # Scaling a column changes no pivot and no rounding. Only those near the ends of the range move.
    sizes = scaling.exponent_of(ctx, scaling.magnitude(ctx, x).max(axis=-2, keepdims=True))
    limit = limits_of(x.dtype).maxexp - _HEADROOM
    shifts = xp.where(sizes > limit, _HEADROOM, xp.where(sizes < -limit // 2, sizes, 0))
    factors, pivots, _ = ctx.call("lu", scaling.times_power_of_two(ctx, x, -shifts))
    parts, exponents = scaling.normalised(ctx, factors.diagonal(0, -2, -1).astype(product.dtype))
    exponent = exponents.sum(axis=-1) + shifts.sum(axis=(-2, -1))
    for start in range(0, n, _FACTORS_AT_ONCE):
        product = product * parts[..., start : start + _FACTORS_AT_ONCE].prod(axis=-1)
        product, carried = scaling.normalised(ctx, xp.asarray(product))
        exponent += carried
    is_odd = (pivots != xp.arange(1, n + 1)).sum(axis=-1) % 2 == 1
    return xp.where(is_odd, 0 - product, product), xp.asarray(exponent)


def det(ctx: Context, x: Any) -> Any:
    return scaling.times_power_of_two(ctx, *_scaled_determinant(ctx, x)).astype(x.dtype)


@np.errstate(divide="ignore", invalid="ignore")
def slogdet(ctx: Context, x: Any) -> tuple[Any, Any]:
    part, exponent = _scaled_determinant(ctx, x)
    # With the part in [1, 2), a determinant of 1 gives exactly 0.
    logarithm = ctx.xp.log(2 * abs(part)) + (exponent - 1) * math.log(2)
    return ctx.call("sign", part).astype(x.dtype), logarithm.astype(ctx.outputs[1].dtype)


@np.errstate(all="ignore")
def cofactor(ctx: Context, x: Any) -> Any:
    """det * inverse.mT is accurate however ill-conditioned x is, unless a pivot vanishes."""
    xp = ctx.xp
    part, exponent = _scaled_determinant(ctx, x)
    with errstate(linalg="nan"):
        inverse = ctx.call("inverse", x).swapaxes(-1, -2)
        scaled = inverse * part.astype(x.dtype)[..., None, None]
        out = scaling.times_power_of_two(ctx, scaled, exponent[..., None, None])
        is_singular = ~xp.isfinite(inverse).all(axis=(-2, -1))
        if ctx.recorder:  # which matrices are singular cannot be read, so all go both ways
            by_svd = _cofactor_by_svd(ctx, as_stack(x)).reshape(x.shape)
            return xp.where(is_singular[..., None, None], by_svd, out)
        if is_singular.any():
            out[is_singular] = _cofactor_by_svd(ctx, x[is_singular])
    return out


def _cofactor_by_svd(ctx: Context, x: Any) -> Any:
    """cof(U S V^H) = det(U V^H) conj(U) cof(S) V^T, where cof(S) multiplies the other values."""
    xp = ctx.xp
    u, s, vh = ctx.call("svd", x)
    logarithms = xp.log(s.astype("float64"))
    sums = xp.zeros((2, len(s), s.shape[-1]))
    sums[0, :, 1:] = logarithms[:, :-1].cumsum(axis=-1)
    sums[1, :, :-1] = logarithms[:, :0:-1].cumsum(axis=-1)[:, ::-1]
    others = xp.exp(sums.sum(axis=0)).astype(s.dtype)
    phase = ctx.call("slogdet", ctx.call("matmul", u, vh)).sign
    return phase[:, None, None] * ctx.call("matmul", u * others[:, None, :], vh).conj()
