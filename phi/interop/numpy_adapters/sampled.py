"""NumPy's functions of sampled data: differences, integrals, interpolation and convolution."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from phi import array_api as xp
from phi import ops
from phi.core.dtypes import is_complex, is_exact
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.tensor import Tensor, wrap
from phi.interop.numpy_adapters.arguments import Adapter, as_inexact, beside, no_op, refuse_if

_PRODUCTS_AT_ONCE = 2**22  # bounds the memory of a long convolution


def _diff(a: Tensor, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Tensor:
    def edge(value: Any) -> Any:
        if value is None or n == 0:
            return None
        (value,) = beside([value], [a])
        shape = list(a.shape)
        shape[axis] = 1
        return value if value.ndim else value.expand(shape)

    return xp.diff(a, axis=axis, n=n, prepend=edge(prepend), append=edge(append))


def _ediff1d(ary: Tensor, to_end: Any = None, to_begin: Any = None) -> Any:
    parts = [x for x in (to_begin, ary.ravel().diff(), to_end) if x is not None]
    if not all(np.can_cast(x.dtype, ary.dtype, "same_kind") for x in beside(parts)):
        raise InvalidType(f"numpy.ediff1d: to_begin and to_end must suit {ary.dtype}")
    return ops.concat([x.cast(ary.dtype) for x in beside(parts)], None)


def _gradient(f: Any, *varargs: Any, axis: Any = None, edge_order: int = 1) -> Any:
    f, *spacings = beside([f, *varargs])
    axes = range(f.ndim) if axis is None else normalize_axis_tuple(axis, f.ndim)
    if not spacings or (len(spacings) == 1 and not spacings[0].ndim):
        spacings = (spacings or beside([1.0], [f])) * len(axes)
    if len(spacings) != len(axes):
        raise InvalidType(
            "numpy.gradient: give no spacing, one number, or one spacing for each axis"
        )
    if edge_order not in (1, 2) or any(f.shape[i] <= edge_order for i in axes):
        raise InvalidArgument("numpy.gradient: edge_order is 1 or 2, and an axis must be longer")
    f = as_inexact(f)
    results = tuple(
        _slopes(f.moveaxis(i, -1), as_inexact(h), edge_order).cast(f.dtype).moveaxis(-1, i)
        for i, h in zip(axes, spacings, strict=True)
    )
    return results[0] if len(results) == 1 else results


def _slopes(f: Tensor, spacing: Tensor, edge_order: int) -> Tensor:
    """Differentiate, along the last axis, the parabola through each point and its neighbours."""
    if spacing.ndim and spacing.shape != f.shape[-1:]:
        raise InvalidArgument(f"numpy.gradient: a spacing must be a number or {f.shape[-1]} places")
    h = spacing.diff() if spacing.ndim else spacing.expand(f.shape[-1] - 1)
    chords, spans = f.diff() / h, h[:-1] + h[1:]
    bends = chords.diff() / spans
    inside = (f[..., 2:] - f[..., :-2]) / spans  # with even steps, a NaN spoils only its neighbours
    if spacing.ndim:
        is_left_out = (h == h[0]).all() & ~bends.isfinite()
        inside = inside + (h[:-1] - h[1:]) * ops.where(is_left_out, 0, bends)
    first, last = chords[..., :1], chords[..., -1:]
    if edge_order == 2:
        first, last = first - h[0] * bends[..., :1], last + h[-1] * bends[..., -1:]
    return ops.concat([first, inside, last], -1)


def _trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Any:
    y, places = beside([y, dx if x is None else x], keep_weak=x is None)
    axis = normalize_axis_index(axis, y.ndim) - y.ndim
    if x is not None:
        is_vector = places.ndim == 1
        dx = places.diff().reshape([-1] + [1] * (-1 - axis)) if is_vector else places.diff(1, axis)
    after = (slice(None),) * (-1 - axis)
    return (dx * (y[..., 1:, *after] + y[..., :-1, *after]) / 2.0).sum(axis)


def _unwrap(p: Any, discont: Any = None, axis: int = -1, *, period: Any = 2 * math.pi) -> Any:
    p = beside([p])[0].moveaxis(axis, -1)
    steps = p.detach().diff()
    if is_exact(dtype := xp.result_type(steps, period)):
        raise no_op("numpy.unwrap", "period")
    half = period / 2
    least = (steps + half) % period - half
    least = ops.where((least == -half) & (steps > 0), half, least)
    shifts = ops.where(abs(steps) < (half if discont is None else discont), 0, least - steps)
    return (
        ops.concat([p[..., :1], p[..., 1:] + shifts.cumsum(-1)], -1).cast(dtype).moveaxis(-1, axis)
    )


def _interp(
    x: Tensor, xp: Any, fp: Any, left: Any = None, right: Any = None, period: Any = None
) -> Any:
    knots, values = beside([xp, fp], [x])
    if knots.ndim != 1 or knots.shape != values.shape or not knots.size:
        raise InvalidArgument("numpy.interp: xp and fp must be 1-D, equally long and not empty")
    if is_complex(x.dtype) or is_complex(knots.dtype):
        raise InvalidType("numpy.interp: x and xp must be real")
    x, knots, values = (
        x.cast(float),
        knots.cast(float),
        values.cast(np.result_type(values.dtype, float)),
    )
    if period is not None:
        refuse_if(beside([period], [x])[0] == 0, "numpy.interp: period must not be zero")
        period, left, right = abs(period), None, None
        x, knots = x % period, knots % period
        knots, values = ops.sort(knots), values[knots.argsort()]
        knots = ops.concat([knots[-1:] - period, knots, knots[:1] + period])
        values = ops.concat([values[-1:], values, values[:1]])
    is_before, is_after = x < knots[0], x > knots[-1]
    x = ops.where(is_before | is_after, knots[0], x)
    high = knots[:-1].searchsorted(x, "right")
    low = (high - 1).clip(0)
    start = ops.where(x == knots[high], high, low)  # so that the last knot's value is exact too
    width, offset = knots[high] - knots[low], x - knots[start]
    ends = values[low], values[high]
    is_line = ends[0].isfinite() & ends[1].isfinite()
    slope = ops.where(is_line, ends[1] - ends[0], 0) / ops.where(width == 0, 1, width)
    result = ops.where(is_line | (offset == 0), values[start] + slope * offset, ends[0] + ends[1])
    result = ops.where(x.isnan(), math.nan, result)
    result = ops.where(is_before, values[0] if left is None else left, result)
    return ops.where(is_after, values[-1] if right is None else right, result)


def convolve(a: Tensor, v: Tensor, mode: str = "full") -> Tensor:
    """Sum the products directly, as NumPy does, so that integers are exact and NaN stays local."""
    if max(a.ndim, v.ndim) > 1 or not (a.size and v.size):
        raise InvalidArgument(
            f"numpy.convolve: it takes two vectors, not empty; got shapes {a.shape} and {v.shape}"
        )
    v, a = sorted((a.ravel(), v.ravel()), key=len)
    n, m = len(a), len(v)
    kept = {"full": (0, n + m - 1), "same": ((m - 1) // 2, n), "valid": (m - 1, n - m + 1)}
    if mode not in kept:
        raise InvalidArgument(f"numpy.convolve: mode is 'full', 'same' or 'valid', got {mode!r}")
    total: Any = 0
    for first in range(0, m, block := max(_PRODUCTS_AT_ONCE // n, 1)):
        products = v[first : first + block, None] * a
        k = len(products)
        # Read with rows that are one element shorter, each row starts one place later.
        shifted = products.pad(((0, 0), (0, k))).ravel()[:-k].reshape(k, n + k - 1)
        total = total + shifted.sum(0).pad((first, m - first - k))
    start, length = kept[mode]
    result: Tensor = total[start : start + length].cast(products.dtype)
    return result


def _correlate(a: Tensor, v: Tensor, mode: str = "valid") -> Tensor:
    if len(v) > len(a):  # NumPy then swaps them, which moves the middle for "same"
        return wrap(convolve(v.conj(), a.flip(), mode).flip())
    return convolve(a, v.conj().flip(), mode)


ADAPTERS: dict[Any, Adapter] = {
    np.diff: _diff,
    np.ediff1d: _ediff1d,
    np.gradient: _gradient,
    np.trapezoid: _trapezoid,
    np.unwrap: _unwrap,
    np.interp: _interp,
    np.convolve: convolve,
    np.correlate: _correlate,
}
