"""Roots, powers, logarithms and trigonometric functions.

The complex ones assume finite input, and leave the rest to NumPy's many special cases.
"""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from phi.compiler import elementary, ir, numbers
from phi.compiler.ir import Node, select
from phi.compiler.loops import combined
from phi.compiler.lowering import elementwise
from phi.compiler.numbers import Complex, Scalar, is_finite

_MAX_MULTIPLIED = 8  # the largest constant power that is taken by multiplying


def _real(function: Any) -> elementwise:
    return elementwise(function, of_complex=None)


def _library(name: str) -> elementwise:
    return _real(partial(elementary.from_library, name))


def _is_moderate(z: Complex) -> Any:
    reach = float(np.finfo(z.dtype).max) ** 0.9
    return (numbers.size(z) < reach) & (numbers.size(z) > 1 / reach)


def _complex_sqrt(z: Complex) -> Any:
    larger = numbers.sqrt((abs(z.real) + abs(z)) / 2)
    smaller, is_left = select(z.eq(0), 0, abs(z.imag) / (2 * larger)), z.real < 0
    real, imag = select(is_left, smaller, larger), select(is_left, larger, smaller)
    return ir.assuming(_is_moderate(z) | z.eq(0), Complex(real, numbers.copysign(imag, z.imag)))


def _complex_exp(z: Complex) -> Any:
    size, (sine, cosine) = elementary.exp(z.real), elementary.sin_cos(z.imag)
    return ir.assuming(is_finite(z) & is_finite(size), Complex(size * cosine, size * sine))


def _complex_log(z: Complex) -> Any:
    x, y = abs(z.real), abs(z.imag)
    x, y = select(x > y, x, y), select(x > y, y, x)
    near_one = elementary.log1p(ir.fma(x - 1, x + 1, y * y)) / 2
    real = select((x > 0.5) & (x < 2), near_one, elementary.log(abs(z)))
    return ir.assuming(_is_moderate(z), Complex(real, elementary.atan2(z.imag, z.real)))


def _multiplied(x: Scalar, count: int) -> Scalar:
    if count < 2:
        return x if count else x.like(1)
    half = _multiplied(x, count // 2)
    return half * half * x if count % 2 else half * half


def _pow(x: Scalar, y: Scalar) -> Scalar:
    if all(part.op == "constant" for part in y.parts) and y.imag.equals(0):
        power = float(y.real.arg)
        if power.is_integer() and 0 <= power <= _MAX_MULTIPLIED:
            result = _multiplied(x, int(power))
            return ir.assuming(is_finite(result), result) if x.parts[1:] else result
        if x.dtype.kind == "f" and power in (0.5, -1):
            return numbers.sqrt(x) if power == 0.5 else 1 / x
    if x.dtype.kind != "f":
        raise ir.Unfusable("only small constant powers of integers and complex numbers are fused")
    return elementary.power(x, y)


def _sigmoid(x: Node) -> Any:
    small = elementary.exp(-abs(x))
    return select(x >= 0, 1, small) / (1 + small)


def _logaddexp(x: Node, y: Node) -> Any:
    apart = combined("max", x, y) + elementary.log1p(elementary.exp(-abs(x - y)))
    return select(x.eq(y), x + math.log(2), apart)


sqrt = elementwise(numbers.sqrt, _complex_sqrt)
rsqrt = elementwise(lambda x: 1 / numbers.sqrt(x), lambda z: 1 / _complex_sqrt(z))
pow_ = elementwise(_pow)
hypot = _real(numbers.hypot)
exp = elementwise(elementary.exp, _complex_exp)
log = elementwise(elementary.log, _complex_log)
exp2, expm1 = _real(elementary.exp2), _real(elementary.expm1)
log2, log1p = _real(elementary.log2), _real(elementary.log1p)
sigmoid, logaddexp = _real(_sigmoid), _real(_logaddexp)
sin = _real(lambda x: elementary.sin_cos(x)[0])
cos = _real(lambda x: elementary.sin_cos(x)[1])
tan = _real(lambda x: elementary.sin_cos(x)[0] / elementary.sin_cos(x)[1])
asin = _real(lambda x: elementary.atan2(x, elementary.other_side(x)))
acos = _real(lambda x: elementary.atan2(elementary.other_side(x), x))
atan = _real(lambda x: elementary.atan2(x, x.like(1)))
atan2 = _real(elementary.atan2)
angle = elementwise(lambda x: elementary.atan2(x.imag, x.real))
sinh, cosh, tanh = _real(elementary.sinh), _real(elementary.cosh), _real(elementary.tanh)
asinh, acosh, atanh = _library("asinh"), _library("acosh"), _library("atanh")
cbrt, log10, nextafter = _library("cbrt"), _library("log10"), _library("nextafter")
erf, erfc = _library("erf"), _library("erfc")
lgamma = _real(lambda x: ir.assuming(~x.eq(-math.inf), elementary.from_library("lgamma", x)))
