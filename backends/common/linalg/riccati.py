"""Algebraic Riccati equations, by doubling, which needs only products and solves.

See Chu, Fan and Lin, "A structure-preserving doubling algorithm for continuous-time algebraic
Riccati equations", 2005. Here it finds the correction to a guess. So the costs may be singular, the
system need not be detectable, and a further pass removes the rounding errors of the last.
"""

from __future__ import annotations

from functools import partial, reduce
from typing import Any

import numpy as np

from phi.backends.common.linalg.nonsymmetric import balancing
from phi.core.devices import failures
from phi.core.devices.context import Context
from phi.core.dtypes import epsilon, wider

_EPS = epsilon(np.dtype("float64"))
_MAX_DOUBLINGS = 46  # more would take a mode that only rounding has made stable for a stable one
_MAX_PASSES = 6
_GUESS = 0.618  # times the identity, in balanced units. A round number might cancel r.


def _adjoint(x: Any) -> Any:
    return x.swapaxes(-1, -2).conj()


def _norm(x: Any) -> Any:
    return abs(x).sum(axis=-1, keepdims=True).max(axis=-2, keepdims=True)


def _product(ctx: Context, *factors: Any) -> Any:
    return reduce(partial(ctx.call, "matmul"), factors)


def _cayley(ctx: Context, a: Any, g: Any, h: Any) -> tuple[Any, Any, Any]:
    """Turn a^H y + y a - y g y + h = 0 into a discrete equation with the same solution."""
    eye = ctx.xp.eye(a.shape[-1])
    shift = 1.25 * (ctx.xp.maximum(_norm(a), _norm(_adjoint(a))) + ctx.xp.sqrt(_norm(g) * _norm(h)))
    inverse = ctx.call("inverse", a - shift * eye)
    g = _product(ctx, inverse, g)
    w = 2 * shift * ctx.call("inverse", _adjoint(a) - shift * eye + _product(ctx, h, g))
    return eye + _adjoint(w), _product(ctx, g, w), _product(ctx, w, h, inverse)


def _doubled(ctx: Context, a: Any, g: Any, h: Any) -> Any:
    """Solve y = a^H y (1 + g y)^-1 a + h. Unless a vanishes, y is not stabilising, and is NaN."""
    eye = ctx.xp.eye(a.shape[-1])
    for _ in range(_MAX_DOUBLINGS):
        if not (_norm(a) > _EPS).any():
            break
        inverse = ctx.call("inverse", eye + _product(ctx, g, h))
        after = _product(ctx, a, inverse)
        h = h + _product(ctx, _adjoint(a), h, inverse, a)
        a, g = _product(ctx, after, a), g + _product(ctx, after, g, _adjoint(a))
    return ctx.xp.where(_norm(a) <= _EPS, (h + _adjoint(h)) / 2, np.nan)


def _correction(
    ctx: Context, x: Any, a: Any, b: Any, q: Any, r: Any, s: Any, discrete: bool
) -> Any:
    times, xa = partial(_product, ctx), _product(ctx, x, a)
    if discrete:
        r, residual = r + times(_adjoint(b), x, b), times(_adjoint(a), xa) - x + q
    else:
        residual = xa + _adjoint(xa) + q
    coupling = times(_adjoint(b), xa if discrete else x) + _adjoint(s)
    gain = ctx.call("solve", r, coupling)
    g, h = times(b, ctx.call("solve", r, _adjoint(b))), residual - times(_adjoint(coupling), gain)
    equation = a - times(b, gain), (g + _adjoint(g)) / 2, (h + _adjoint(h)) / 2
    return _doubled(ctx, *(equation if discrete else _cayley(ctx, *equation)))


def _solved(ctx: Context, discrete: bool, a: Any, b: Any, q: Any, r: Any, s: Any) -> Any:
    xp, costs = ctx.xp, r + _product(ctx, _adjoint(b), q, b) if discrete else r
    costs = abs(costs.diagonal(0, -2, -1))[..., None, :]
    reach = abs(b) / xp.sqrt(xp.where(costs > 0, costs, np.inf))
    d = balancing(ctx, a, _product(ctx, reach, _adjoint(reach)), q)
    outer = d * _adjoint(d)
    balanced = a * (_adjoint(d) / d), b / d, q * outer, r, s * d
    x = _GUESS * xp.eye(a.shape[-1], dtype=a.dtype)
    for _ in range(_MAX_PASSES):
        change = _correction(ctx, x, *balanced, discrete)
        x = x + change
        if not (_norm(change) > _EPS**0.5 * _norm(x)).any():
            break
    return xp.where(_norm(change) <= _EPS**0.25 * (_norm(x) + _EPS**3), x / outer, np.nan)


def _reason(code: int) -> str:
    return "is not finite" if code < 0 else "has no stabilising solution, to working precision"


@np.errstate(all="ignore")
def riccati(ctx: Context, a: Any, b: Any, q: Any, r: Any, s: Any, discrete: bool) -> Any:
    xp, (shape, dtype) = ctx.xp, (ctx.outputs[0].shape, ctx.outputs[0].dtype)
    if 0 in shape:
        return ctx.empty()
    inputs = [y.astype(wider(dtype)) for y in (xp.broadcast_to(a, shape), b, q, r, s)]
    with failures.errstate(linalg="nan"):
        x = _solved(ctx, discrete, *inputs).astype(dtype)
    is_finite, *given = (xp.isfinite(y).all(axis=(-2, -1)) for y in (x, *inputs))
    status = xp.where(reduce(xp.logical_and, given), (~is_finite).astype("int32"), -1)
    ctx.report(status, _reason, x)
    return x
