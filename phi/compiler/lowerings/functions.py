"""Roots, powers, logarithms and trigonometric functions.

The complex ones assume finite input, and leave the rest to NumPy's many special cases.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from phi.compiler import elementary, ir, numbers
from phi.compiler.ir import Node, select
from phi.compiler.loops import combined
from phi.compiler.lowering import elementwise
from phi.compiler.numbers import Complex, Scalar, is_finite

_MULTIPLIED = range(9)  # the constant powers that are taken by multiplying
_COMPLEX_MULTIPLIED = range(100)  # as in NumPy
_POWER_BITS = 6  # a larger power of an integer overflows, unless that is 0, 1 or -1
_MAX_POLYGAMMA = 3
_POLYGAMMA_STEPS = {4: 6, 8: 12}  # by the bytes of a number
_DIGAMMA_ZERO = 1.4616321449683622, 9.549995429965697e-17  # and what its rounding lost
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510)


def _real(function: Any) -> elementwise:
    return elementwise(function, of_complex=None)


def _library(name: str, of_complex: Any = None) -> elementwise:
    return elementwise(partial(elementary.from_library, name), of_complex)


def _is_moderate(z: Scalar) -> Any:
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


def _complex_sinh(z: Complex) -> Any:
    sine, cosine = elementary.sin_cos(z.imag)
    return _if_finite(Complex(elementary.sinh(z.real) * cosine, elementary.cosh(z.real) * sine))


def _complex_cosh(z: Complex) -> Any:
    sine, cosine = elementary.sin_cos(z.imag)
    return _if_finite(Complex(elementary.cosh(z.real) * cosine, elementary.sinh(z.real) * sine))


def _complex_tanh(z: Complex) -> Any:
    sine, cosine = elementary.sin_cos(z.imag)
    sinh, cosh = elementary.sinh(z.real), elementary.cosh(z.real)
    divisor = _if_finite(sinh * sinh + cosine * cosine)
    return _if_finite(Complex(sinh * cosh, sine * cosine) / divisor)


def _complex_expm1(z: Complex) -> Any:
    (sine, cosine), half = elementary.sin_cos(z.imag), elementary.sin_cos(z.imag / 2)[0]
    real = elementary.expm1(z.real) * cosine - 2 * half * half
    return _if_finite(Complex(real, elementary.exp(_if_finite(z).real) * sine))


def _roots_beside(z: Complex) -> tuple[Complex, Complex]:
    """Return sqrt(1 - z) and sqrt(1 + z), of which Kahan's formulas for branch cuts are made."""
    z = _if_tame(z)
    return _complex_sqrt(Complex(1 - z.real, -z.imag)), _complex_sqrt(Complex(1 + z.real, z.imag))


def _asinh(x: Node) -> Node:
    return elementary.from_library("asinh", x)


def _complex_asin(z: Complex) -> Complex:
    (a, b), (c, d) = (root.parts for root in _roots_beside(z))
    return Complex(elementary.atan2(z.real, a * c - b * d), _asinh(a * d - b * c))


def _complex_acos(z: Complex) -> Complex:
    (a, b), (c, d) = (root.parts for root in _roots_beside(z))
    return Complex(2 * elementary.atan2(a, c), -_asinh(a * d - b * c))


def _complex_acosh(z: Complex) -> Complex:
    angle, length = _complex_acos(z).parts
    return Complex(abs(length), numbers.copysign(angle, z.imag))


def _complex_atanh(z: Complex) -> Any:
    x, y = abs((z := _if_tame(z)).real), z.imag
    real = elementary.log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4
    imag = elementary.atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2
    return Complex(numbers.copysign(real, z.real), imag)


def _if_tame(z: Complex) -> Any:
    """Assume that the square of each part is in range."""
    return ir.assuming(numbers.every(_is_moderate(x * x) | x.eq(0) for x in z.parts), z)


def _turned(odd: Callable[[Complex], Any]) -> Callable[[Complex], Complex]:
    """Make sin of sinh, and the like: swap the parts of both the argument and the result."""

    def turned(z: Complex) -> Complex:
        return Complex(*odd(Complex(z.imag, z.real)).parts[::-1])

    return turned


def _if_finite(x: Scalar) -> Scalar:
    return ir.assuming(is_finite(x), x)


def _multiplied(x: Scalar, count: int) -> Scalar:
    """Square and multiply, in NumPy's order, which decides the signs of complex zeros."""
    if 0 < count < 4:
        return x if count == 1 else x * _multiplied(x, count - 1)
    result = x.like(1)
    for bit in range(count.bit_length()):
        result, x = result * x if count >> bit & 1 else result, x * x
    return result


def _integer_pow(x: Node, y: Node) -> Any:
    """A negative power is the kernel's to refuse."""
    result = x.like(1)
    for bit in range(_POWER_BITS):
        result, x = select((y & (1 << bit)).eq(0), result, result * x), x * x
    return ir.assuming((y >= 0) & (y < 1 << _POWER_BITS), result)


def _constant_of(y: Scalar) -> float:
    """Return the value of a real constant, and NaN for any other number."""
    return float(y.real.arg) if y.real.op == "constant" and y.imag.equals(0) else math.nan


def _pow(x: Node, y: Node) -> Any:
    if x.dtype.kind != "f":
        return _integer_pow(x, y)
    if (power := _constant_of(y)) in _MULTIPLIED:
        return _multiplied(x, int(power))
    if power in (0.5, -1):
        return numbers.sqrt(x) if power == 0.5 else 1 / x
    return elementary.pow(x, y)


def _complex_pow(z: Complex, y: Complex) -> Any:
    if (power := _constant_of(y)) in _COMPLEX_MULTIPLIED:
        return _if_finite(select(z.eq(0), int(power == 0), _multiplied(z, int(power))))
    if -power in _COMPLEX_MULTIPLIED:
        return _if_finite(1 / _if_finite(_multiplied(z, -int(power))))
    wide, times = (numbers.cast(_if_tame(x), np.dtype("complex128")) for x in (z, y))
    result = numbers.cast(_complex_exp(times * _complex_log(wide)), z.dtype)
    # NumPy takes a whole power by multiplying, which shows in the parts that are zero.
    is_whole = y.eq(ir.apply("floor", y.real))
    has_zero = (z.real * z.imag).eq(0) | (result.real * result.imag).eq(0)
    return ir.assuming(~(is_whole & has_zero) & _is_moderate(result), result)


def _polygamma(x: Node, n: int) -> Any:
    """The first two orders take a negative x by the reflection formula."""
    if n > _MAX_POLYGAMMA:
        raise ir.Unfusable(f"its order is over {_MAX_POLYGAMMA}")
    wide, shift = ir.convert(x, ir.DOUBLE), _POLYGAMMA_STEPS[x.dtype.itemsize]
    if n > 1:
        return ir.assuming(~(x <= 0), ir.convert(_polygamma_of_positive(wide, n, shift), x.dtype))
    direct = _polygamma_of_positive(select(x < 0, 1 - wide, wide), n, shift)
    part = wide - ir.apply("rint", wide)
    is_steep, size = abs(part) > 0.25, select(abs(part) < 1, abs(part), 0)
    a, b = elementary.sin_cos(select(is_steep, 0.5 - size, size) * math.pi)  # exact at a half
    sine, cosine = numbers.copysign(select(is_steep, b, a), part), select(is_steep, a, b)
    if n:
        reflected = (math.pi / sine) * (math.pi / sine) - direct
    else:
        reflected = select(sine.eq(0), math.nan, direct - math.pi * cosine / sine)
    return ir.convert(select(x < 0, reflected, direct), x.dtype)


def _polygamma_of_positive(wide: Node, n: int, shift: int) -> Any:
    """Step up by the recurrence, to where the asymptotic series is exact."""
    factorial = math.factorial
    steps = [_multiplied(1 / (wide + k if k else wide), n + 1) for k in range(shift + 1)]
    inverse, steps[-1] = 1 / (wide + shift), steps[-1] / 2
    if n:
        rest = (_bernoulli_series(inverse, n) + factorial(n - 1)) * _multiplied(inverse, n)
        total = rest + sum(steps[-2::-1], steps[-1]) * factorial(n)
        return total if n % 2 else -total
    # Each term is measured from its value at the function's zero, so that nothing cancels there.
    zero, lost = _DIGAMMA_ZERO
    gap, far = wide - zero - lost, 1 / (zero + shift)
    slope = sum(step * (1 / (zero + k)) for k, step in reversed(list(enumerate(steps))))
    rest = elementary.log1p(gap * far) - (_bernoulli_series(inverse, 0) - _bernoulli_series(far, 0))
    return select(wide.eq(math.inf), wide, gap * slope + rest)


def _bernoulli_series(inverse: Any, n: int) -> Any:
    series: Any = 0
    for k, bernoulli in reversed(list(enumerate(_BERNOULLI, 1))):
        coefficient = bernoulli * math.factorial(2 * k + n - 1) / math.factorial(2 * k)
        series = (series + coefficient) * (inverse * inverse)
    return series


def _lgamma(x: Node) -> Any:
    """At minus infinity, SciPy's differs from the C library's."""
    return select(x.eq(-math.inf), x, elementary.from_library("lgamma", x))


def _sigmoid(x: Node) -> Any:
    small = elementary.exp(-abs(x))
    return select(x >= 0, 1, small) / (1 + small)


def _logaddexp(x: Node, y: Node) -> Any:
    apart = combined("max", x, y) + elementary.log1p(elementary.exp(-abs(x - y)))
    return select(x.eq(y), x + math.log(2), apart)


sqrt = elementwise(numbers.sqrt, _complex_sqrt)
rsqrt = elementwise(lambda x: 1 / numbers.sqrt(x), lambda z: 1 / _complex_sqrt(z))
pow_ = elementwise(_pow, _complex_pow)
hypot = _real(numbers.hypot)
exp = elementwise(elementary.exp, _complex_exp)
log = elementwise(elementary.log, _complex_log)
exp2 = elementwise(elementary.exp2, lambda z: _complex_exp(z * math.log(2)))
expm1 = elementwise(elementary.expm1, _complex_expm1)
log2 = elementwise(elementary.log2, lambda z: _complex_log(z) * math.log2(math.e))
log10 = _library("log10", lambda z: _complex_log(z) * math.log10(math.e))
log1p = _real(elementary.log1p)  # near zero, NumPy's complex one gives its own rounding
sigmoid, logaddexp = _real(_sigmoid), _real(_logaddexp)
sin = elementwise(lambda x: elementary.sin_cos(x)[0], _turned(_complex_sinh))
cos = elementwise(
    lambda x: elementary.sin_cos(x)[1], lambda z: _complex_cosh(Complex(-z.imag, z.real))
)
tan = elementwise(lambda x: operator.truediv(*elementary.sin_cos(x)), _turned(_complex_tanh))
asin = elementwise(lambda x: elementary.atan2(x, elementary.other_side(x)), _complex_asin)
acos = elementwise(lambda x: elementary.atan2(elementary.other_side(x), x), _complex_acos)
atan = elementwise(lambda x: elementary.atan2(x, x.like(1)), _turned(_complex_atanh))
atan2 = _real(elementary.atan2)
angle = elementwise(lambda x: elementary.atan2(x.imag, x.real))
sinh = elementwise(elementary.sinh, _complex_sinh)
cosh = elementwise(elementary.cosh, _complex_cosh)
tanh = elementwise(elementary.tanh, _complex_tanh)
asinh = elementwise(_asinh, _turned(_complex_asin))
acosh, atanh = _library("acosh", _complex_acosh), _library("atanh", _complex_atanh)
cbrt, nextafter = _library("cbrt"), _library("nextafter")
erf, erfc = _library("erf"), _library("erfc")
lgamma, polygamma = _real(_lgamma), _real(_polygamma)
