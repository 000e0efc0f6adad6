"""NumPy's polynomials, which are vectors of coefficients with the highest power first."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi import array_api as xp
from phi import ops
from phi.core.dtypes import epsilon
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor, wrap
from phi.interop.numpy_adapters.arguments import Adapter, as_inexact, beside, no_op, on_host
from phi.interop.numpy_adapters.sampled import convolve


def _vander(x: Tensor, N: int | None = None, increasing: bool = False) -> Tensor:
    N = x.size if N is None else N
    if x.ndim != 1 or N < 0:
        raise InvalidArgument("numpy.vander: x must be 1-D, and N must not be negative")
    powers = [x.ones_like(np.promote_types(x.dtype, int))]
    while len(powers) < N:
        powers.append(powers[-1] * x)
    return wrap(ops.stack(powers if increasing else powers[::-1], 1)[:, :N])


def _polyval(p: Any, x: Tensor) -> Tensor:
    result = ops.zeros_like(x)
    for coefficient in beside([p], [x])[0]:
        result = result * x + coefficient
    return result


def _polyfit(
    x: Tensor,
    y: Any,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: Any = None,
    cov: bool | str = False,
) -> Any:
    x, y, weights = map(as_inexact, beside([x, y, x.ones_like() if w is None else w]))
    if (
        deg < 0
        or x.ndim != 1
        or not x.size
        or y.ndim > 2
        or not x.shape == y.shape[:1] == weights.shape
    ):
        raise InvalidArgument(
            "numpy.polyfit: it takes a degree of 0 or more, and a vector x as long as y and w; "
            f"got {deg}, and shapes {x.shape}, {y.shape} and {weights.shape}"
        )
    rcond = len(x) * epsilon(x.dtype) if rcond is None else rcond
    design = _vander(x, int(deg) + 1) * weights[:, None]
    scales = ops.vector_norm(design, 0)
    design, as_column = design / scales, (..., *[None] * (y.ndim - 1))
    solve: Adapter = np.linalg.lstsq if full else ops.lstsq
    solution, *details = solve(design, y * weights[as_column], rcond)
    result = solution / scales[as_column]
    if full or not cov:
        return (result, *details, rcond) if full else result
    covariance = (ops.inverse(design.T @ design) / scales.outer(scales))[as_column]
    if cov == "unscaled":
        return result, covariance
    if len(x) <= deg + 1:
        raise InvalidArgument("numpy.polyfit: cov needs more points than coefficients")
    errors = abs(design @ solution - y * weights[as_column])
    return result, covariance * errors.square().sum(0) / (len(x) - deg - 1)


def _termwise(op: Adapter) -> Adapter:
    def adapter(a1: Any, a2: Any) -> Any:
        pair = [x if x.ndim else x[None] for x in beside([a1, a2])]
        return op(*(x.pad((max(map(len, pair)) - len(x), 0)) for x in pair))

    return adapter


def _polyder(p: Any, m: int = 1) -> Any:
    (p,) = beside([p])
    if m < 0:
        raise InvalidArgument("numpy.polyder: m must not be negative")
    for _ in range(m):
        p = p[:-1] * xp.arange(len(p) - 1, 0, -1, device=p.device)
    return p


def _polyint(p: Any, m: int = 1, k: Any = None) -> Any:
    p, constants = beside([p, 0.0 if k is None else k])
    constants = constants.expand(max(m, 0)) if constants.size == 1 else constants
    if not 0 <= m <= len(constants):
        raise InvalidArgument("numpy.polyint: m must not be negative, and k needs 1 or m numbers")
    for constant in constants[:m]:
        p = ops.concat([p / xp.arange(len(p), 0, -1, device=p.device), constant[None]])
    return p


def _trim_zeros(filt: Any, trim: Any = "fb") -> Any:
    (x,) = beside([filt])
    if x.ndim != 1:
        raise no_op("numpy.trim_zeros", "filt")
    marks = np.where(on_host(x != 0), np.arange(1, len(x) + 1), 0)
    kept = np.trim_zeros(marks, trim)
    start = len(x) - len(np.trim_zeros(marks, "f")) if "f" in trim.lower() else 0
    return x[start : start + len(kept)]


ADAPTERS: dict[Any, Adapter] = {
    np.vander: _vander,
    np.polyval: _polyval,
    np.polyfit: _polyfit,
    np.polyadd: _termwise(ops.add),
    np.polysub: _termwise(ops.subtract),
    np.polymul: lambda a1, a2: convolve(*beside([a1, a2])),
    np.polyder: _polyder,
    np.polyint: _polyint,
    np.trim_zeros: _trim_zeros,
}
