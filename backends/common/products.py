"""The derivative of running products, with exponents kept apart so that no step leaves range."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np

from phi.backends.common import scaling
from phi.core.devices.context import Context

_NOTHING = -(2**60)  # the exponent of zero, below that of any product


def cumprod_derivative(ctx: Context, x: Any, v: Any, transposed: bool) -> Any:
    """Multiply v by J or its transpose, where J[j, i] is the product of x[: j + 1] without x[i]."""
    xp, (meta,) = ctx.xp, ctx.outputs
    dtype = np.promote_types(meta.dtype, np.float32)
    x, v = (xp.broadcast_to(y.astype(dtype, copy=False), meta.shape) for y in (x, v))
    if xp is np:  # where a step that leaves the range can be noticed, and few do
        with suppress(FloatingPointError), np.errstate(over="raise", under="raise"):
            return _unscaled(ctx, x, v, transposed).astype(meta.dtype, copy=False)
    return _scaled(ctx, x, v, transposed).astype(meta.dtype, copy=False)


def _products_before(ctx: Context, x: Any) -> Any:
    products = ctx.xp.ones(x.shape, x.dtype)
    products[..., 1:] = ctx.xp.cumprod(x, axis=-1)[..., :-1]
    return products


def _unscaled(ctx: Context, x: Any, v: Any, transposed: bool) -> Any:
    before, reach = _products_before(ctx, x), 1
    links, sums = (x[..., :0:-1], v[..., ::-1].copy()) if transposed else (x[..., 1:], before * v)
    while reach < sums.shape[-1]:  # as in _running_sums
        sums[..., reach:] += links * sums[..., :-reach]
        links, reach = links[..., :-reach] * links[..., reach:], 2 * reach
    return before * sums[..., ::-1] if transposed else sums


def _scaled(ctx: Context, x: Any, v: Any, transposed: bool) -> Any:
    own = scaling.balancing_exponents(ctx, x)
    factors, running = scaling.times_power_of_two(ctx, x, -own), ctx.xp.cumsum(own, axis=-1)
    before = _products_before(ctx, factors)
    terms, exponents = scaling.normalised(ctx, v)
    if transposed:
        sums, exponents = _running_sums(
            ctx, factors[..., :0:-1], terms[..., ::-1], (exponents + running)[..., ::-1]
        )
        sums, exponents = before * sums[..., ::-1], exponents[..., ::-1] - own
    else:
        sums, exponents = _running_sums(ctx, factors[..., 1:], before * terms, exponents - own)
        exponents = exponents + running
    return scaling.times_power_of_two(ctx, sums, exponents)


def _running_sums(ctx: Context, links: Any, terms: Any, exponents: Any) -> tuple[Any, Any]:
    """Solve r[j] = terms[j] 2^exponents[j] + links[j - 1] r[j - 1], and give r in the same form."""
    xp, reach = ctx.xp, 1
    sums, exponents = terms.copy(), xp.where(terms == 0, _NOTHING, exponents)
    # After the round for `reach`, r[j] covers twice that many terms, and the links span them.
    while reach < sums.shape[-1]:
        near, far = exponents[..., reach:], xp.where(links == 0, _NOTHING, exponents[..., :-reach])
        larger = xp.maximum(near, far)
        carried = scaling.times_power_of_two(ctx, links * sums[..., :-reach], far - larger)
        own = scaling.times_power_of_two(ctx, sums[..., reach:], near - larger)
        sums[..., reach:] = carried + own
        exponents[..., reach:] = larger
        links, reach = links[..., :-reach] * links[..., reach:], 2 * reach
    return sums, exponents
