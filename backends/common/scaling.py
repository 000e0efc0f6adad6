"""Scaling by powers of two, which is exact, to keep intermediate results in range."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.core.devices.context import Context
from phi.core.dtypes import is_complex

_BEYOND_RANGE = 4096  # scaling by a larger power of two gives 0 or inf in every dtype


def magnitude(ctx: Context, x: Any) -> Any:
    """Return the larger of each element's two parts, which cannot overflow as `abs` can."""
    return ctx.xp.maximum(abs(x.real), abs(x.imag)) if is_complex(x.dtype) else abs(x)


def exponent_of(ctx: Context, size: Any) -> Any:
    """Return the e for which `size / 2**e` lies in [0.5, 1), or 0 for zero, inf and NaN."""
    return ctx.xp.frexp(ctx.xp.where(ctx.xp.isfinite(size), size, 0))[1]


def times_power_of_two(ctx: Context, x: Any, exponent: Any) -> Any:
    """Return `x * 2**exponent`, even where that power itself is out of range."""
    xp = ctx.xp
    if exponent.dtype != np.int32:
        exponent = xp.clip(exponent, -_BEYOND_RANGE, _BEYOND_RANGE).astype("int32")
    if not is_complex(x.dtype):
        return xp.ldexp(x, exponent)
    out = xp.empty(np.broadcast_shapes(x.shape, exponent.shape), x.dtype)
    out.real[...], out.imag[...] = xp.ldexp(x.real, exponent), xp.ldexp(x.imag, exponent)
    return out


def normalised(ctx: Context, x: Any) -> tuple[Any, Any]:
    """Split each element into a number of size about 1 and a power of two."""
    exponent = exponent_of(ctx, magnitude(ctx, x))
    return times_power_of_two(ctx, x, -exponent), exponent


def balancing_exponents(ctx: Context, x: Any) -> Any:
    """Return the e for which every running product of `x / 2**e` has a size of about 1.

    Zeros, infinities and NaNs count as 1.
    """
    xp = ctx.xp
    with np.errstate(all="ignore"):
        logs = xp.log2(abs(x.astype(np.promote_types(x.dtype, np.float64), copy=False)))
    running = xp.rint(xp.cumsum(xp.where(xp.isfinite(logs), logs, 0), axis=-1)).astype("int64")
    return xp.concatenate([running[..., :1], running[..., 1:] - running[..., :-1]], axis=-1)
