"""Special functions, from SciPy's module of that name or its counterpart for a device."""

from __future__ import annotations

import importlib
import math
from typing import Any

import numpy as np

from phi.core.devices.context import Context
from phi.core.errors import InvalidArgument

_MODULES = {"cpu": "scipy.special", "gpu": "cupyx.scipy.special"}


def _library(ctx: Context) -> Any:
    return importlib.import_module(_MODULES[ctx.device.backend.name])


def _apply(ctx: Context, name: str, x: Any) -> Any:
    """Neither library computes in float16."""
    wide = x.astype(ctx.xp.promote_types(x.dtype, "float32"), copy=False)
    return getattr(_library(ctx), name)(wide).astype(x.dtype, copy=False)


def erf(ctx: Context, x: Any) -> Any:
    return _apply(ctx, "erf", x)


def erfc(ctx: Context, x: Any) -> Any:
    return _apply(ctx, "erfc", x)


def lgamma(ctx: Context, x: Any) -> Any:
    result = _apply(ctx, "gammaln", x)
    if ctx.xp is not np or x.dtype != np.float64 or not np.isinf(result).any():
        return result
    with np.errstate(divide="ignore"):  # SciPy overflows where 1 / x would
        return np.where(abs(x) < np.finfo(x.dtype).tiny, -np.log(abs(x)), result)


def polygamma(ctx: Context, x: Any, n: int) -> Any:
    if not 0 <= n <= 169:
        raise InvalidArgument(f"{ctx.op}: n must lie in 0..169, got {n}")
    if n == 0:
        return _apply(ctx, "digamma", x)
    zeta = _library(ctx).zeta(float(n + 1), x.astype("float64"))
    return ((-1.0) ** (n + 1) * math.factorial(n) * zeta).astype(x.dtype)
