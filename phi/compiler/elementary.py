"""exp, log, sin and their kin in plain arithmetic, so that they vectorise.

Each reduces its argument to a short interval and sums a Taylor series there. They are right to a
few units in the last place.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi.compiler import ir
from phi.compiler.ir import DOUBLE, Node, fma, select
from phi.compiler.numbers import copysign, is_finite, sqrt

# The leading parts end in zeros, so that their products with small whole numbers are exact.
_LN2 = {8: (0.6931471803691238, 1.9082149292705877e-10), 4: (0.693359375, -2.1219444005469057e-4)}
_HALF_PI = (1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32)
_LARGEST_ANGLE = 1e6  # beyond which those products would round


def _exact(function: Callable[..., Any]) -> Callable[..., Any]:
    """The steps rely on how each rounds, even in a gradient. A target may have its own function."""

    @functools.wraps(function)
    def strict(*args: Any) -> Any:
        if function.__name__ in ir.graph().target.library:
            return from_library(function.__name__, *args)
        with ir.graph().under(is_relaxed=False):
            return function(*args)

    return strict


def _series(x: Node, coefficient: Callable[[int], float], double: int, single: int) -> Node:
    """Sum as many terms as the precision needs, by Estrin's scheme, whose steps overlap."""
    terms = [x.like(coefficient(n)) for n in range(double if x.dtype == DOUBLE else single)]
    while terms[1:]:
        pairs = [fma(high, x, low) for low, high in zip(terms[::2], terms[1::2], strict=False)]
        terms, x = pairs + terms[2 * len(pairs) :], x * x
    return terms[0]


def bits_of(x: Node) -> Node:
    """Return the signed integer with the same bits."""
    return ir.apply("bitcast", x, dtype=np.dtype(f"i{x.dtype.itemsize}"))


def _nearest(x: Node, factor: float) -> tuple[Node, Node]:
    """Round x * factor, and return that as a float and as an integer. NaN does no harm."""
    shifter = x.like(1.5 * 2.0 ** np.finfo(x.dtype).nmant)
    shifted = fma(x, factor, shifter)
    return shifted - shifter, bits_of(shifted) - bits_of(shifter)


def _clipped(x: Node, low: float, high: float) -> Any:
    return select(x < low, low, select(x > high, high, x))


def _power_of_two(k: Node, dtype: Any) -> Node:
    limits = np.finfo(dtype)
    return ir.apply("bitcast", (k + (limits.maxexp - 1)) << limits.nmant, dtype=dtype)


def scaled(x: Node, k: Node) -> Any:
    """Return x * 2^k, for a k of up to twice the largest exponent."""
    return x * _power_of_two(k >> 1, x.dtype) * _power_of_two(k - (k >> 1), x.dtype)


def _exp_parts(x: Node, tail: Any = None) -> tuple[Node, Node]:
    """Return p and k, with exp(x + tail) = (1 + p) 2^k."""
    reach = 1.2 * math.log(np.finfo(x.dtype).max)
    inside, (high, low) = _clipped(x, -reach, reach), _LN2[x.dtype.itemsize]
    whole, k = _nearest(inside, 1 / math.log(2))
    r = fma(whole, -low, fma(whole, -high, inside))
    return _small_expm1(r if tail is None else r + select(inside.eq(x), tail, 0)), k


def _small_expm1(r: Node) -> Node:
    return fma(r * r, _series(r, lambda n: 1 / math.factorial(n + 2), 12, 6), r)


@_exact
def exp(x: Node, tail: Any = None) -> Any:
    p, k = _exp_parts(x, tail)
    return scaled(p + 1, k)


@_exact
def exp2(x: Node) -> Any:
    reach = 1.2 * np.finfo(x.dtype).maxexp
    x = _clipped(x, -reach, reach)
    whole, k = _nearest(x, 1)
    return scaled(_small_expm1((x - whole) * math.log(2)) + 1, k)


@_exact
def expm1(x: Node) -> Any:
    p, k = _exp_parts(select(x < -50, -50, x))
    power = _power_of_two(k, x.dtype)
    return copysign(select(x > 50, scaled(p + 1, k), fma(power, p, power - 1)), x)


@_exact
def tanh(x: Node) -> Any:
    grown = expm1(_clipped(2 * abs(x), 0, 45))
    return copysign(grown / (grown + 2), x)


@_exact
def sinh(x: Node) -> Any:
    grown, root = expm1(abs(x)), exp(abs(x) / 2)
    return copysign(select(abs(x) > 45, root / 2 * root, (grown + grown / (grown + 1)) / 2), x)


@_exact
def cosh(x: Node) -> Any:
    grown, root = exp(abs(x)), exp(abs(x) / 2)
    return select(abs(x) > 45, root / 2 * root, (grown + 1 / grown) / 2)


def _log_parts(x: Node) -> tuple[Node, Node, Node, Node]:
    """Return e, f, s and r, with x = (1 + f) 2^e and log(1 + f) = 2 atanh(s) = 2 s + s r."""
    limits = np.finfo(x.dtype)
    is_subnormal = x < limits.tiny
    bits = bits_of(select(is_subnormal, x * 2.0**limits.nmant, x))
    e = (bits - bits_of(x.like(math.sqrt(0.5)))) >> limits.nmant
    f = ir.apply("bitcast", bits - (e << limits.nmant), dtype=x.dtype) - 1
    s = f / (f + 2)
    r = s * s * _series(s * s, lambda n: 2 / (2 * n + 3), 11, 4)
    exponent = ir.convert(ir.convert(e, np.dtype("int32")), x.dtype)
    return exponent - select(is_subnormal, x.like(limits.nmant), 0), f, s, r


def _with_log_limits(x: Node, result: Node) -> Any:
    limit = select(x.eq(0), -math.inf, select(x < 0, math.nan, x))
    return select((x > 0) & (x < math.inf), result, limit)


@_exact
def log(x: Node) -> Any:
    (e, f, s, r), (high, low) = _log_parts(x), _LN2[x.dtype.itemsize]
    return _with_log_limits(x, fma(e, high, f + fma(s, r - f, e * low)))


@_exact
def log2(x: Node) -> Any:
    e, f, s, r = _log_parts(x)
    return _with_log_limits(x, fma(fma(s, r - f, f), 1 / math.log(2), e))


@_exact
def log1p(x: Node) -> Any:
    u = x + 1
    lost = select((u > 0) & (u < math.inf), (x - (u - 1)) / u, 0)
    return select(u.eq(1), x, log(u) + lost)


@_exact
def pow(x: Node, y: Node) -> Any:
    """exp(y log|x|), with the logarithm in two parts, since y magnifies its error."""
    if x.dtype != DOUBLE:
        return ir.convert(pow(ir.convert(x, DOUBLE), ir.convert(y, DOUBLE)), x.dtype)
    (e, f, s, _), (high, low) = _log_parts(abs(x)), _LN2[8]
    z, s_lost = s * s, fma(-s, f, f - 2 * s) / (f + 2)
    third = s * z * (2 / 3)  # the series' second term is large enough for its rounding to show
    third_lost = (fma(third, -1.5, s * z) + fma(fma(s, s, -z), s, fma(s, z, -(s * z)))) * (2 / 3)
    later = fma(s * z * z, _series(z, lambda n: 2 / (2 * n + 5), 10, 10), third_lost)
    linear = e * high + 2 * s
    rough = linear + third
    rest = (2 * s - (linear - e * high)) + (third - (rough - linear))
    rest += fma(e, low, fma(2 * s_lost, z + 1, later))
    head = rough + rest
    product = y * head
    size = exp(product, fma(y, rest - (head - rough), fma(y, head, -product)))
    size = select(x.eq(0), select(y < 0, math.inf, ir.convert(y.eq(0), DOUBLE)), size)
    is_whole = ir.apply("floor", y).eq(y)
    is_odd = is_whole & ~ir.apply("floor", y / 2).eq(y / 2)
    result = select((x < 0) & ~is_whole, math.nan, select(is_odd, copysign(size, x), size))
    return ir.assuming(is_finite(x) & is_finite(y), result)


@_exact
def sin_cos(x: Node) -> Sequence[Any]:
    """Return the sine and the cosine."""
    if {"sin", "cos"} <= ir.graph().target.library:
        return from_library("sin", x), from_library("cos", x)
    r = ir.convert(x, DOUBLE)
    whole, quadrant = _nearest(r, 2 / math.pi)
    for part in _HALF_PI[: 4 if x.dtype == DOUBLE else 2]:
        r = fma(whole, -part, r)
    r = ir.assuming(~(abs(x) > _LARGEST_ANGLE), ir.convert(r, x.dtype))
    z = r * r
    sine = fma(r * z, _series(z, lambda n: (-1) ** (n + 1) / math.factorial(2 * n + 3), 8, 4), r)
    cosine = fma(z, _series(z, lambda n: (-1) ** (n + 1) / math.factorial(2 * n + 2), 8, 5), 1)

    def turned(quadrant: Node) -> Any:
        size = select((quadrant & 1).eq(0), sine, cosine)
        return select((quadrant & 2).eq(0), size, -size)

    return select(x.eq(0), x, turned(quadrant)), turned(quadrant + 1)


@_exact
def atan2(y: Node, x: Node) -> Any:
    is_steep = abs(y) > abs(x)
    small, large = select(is_steep, abs(x), abs(y)), select(is_steep, abs(y), abs(x))
    t = select(small.eq(large), ir.convert(~large.eq(0), x.dtype), small / large)
    is_wide = t > math.tan(math.pi / 8)
    t = select(is_wide, (t - 1) / (t + 1), t)
    angle = fma(t * t * t, _series(t * t, lambda n: (-1) ** (n + 1) / (2 * n + 3), 20, 8), t)
    angle = select(is_wide, angle + math.pi / 4, angle)
    angle = select(is_steep, math.pi / 2 - angle, angle)
    return copysign(select(bits_of(x) < 0, math.pi - angle, angle), y)


@_exact
def other_side(x: Node) -> Node:
    """Return sqrt(1 - x^2)."""
    return sqrt((1 - x) * (1 + x))


def from_library(name: str, *args: Node) -> Node:
    """Call a function of the C library, for one number at a time."""
    return ir.apply("call", *args, arg=name)
