"""Elementwise arithmetic, comparisons and logic, with NumPy's results for every input."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np

from phi import ops
from phi.compiler import elementary, ir, numbers
from phi.compiler.ir import BOOL, Node, select
from phi.compiler.loops import combined
from phi.compiler.lowering import elementwise, rewrite
from phi.compiler.numbers import Complex, Scalar, is_finite
from phi.core.dtypes import DType

_MAX_DECIMALS = 22  # up to which a power of ten is exact


def _is_float(x: Scalar) -> bool:
    return bool(x.dtype.kind in "fc")


def _is_nan(x: Scalar) -> Any:
    return ~x.eq(x)


def _truth(x: Scalar) -> Any:
    return numbers.cast(x, BOOL)


def _comparison(compare: Any, of_complex: Any = None) -> elementwise:
    def exactly(x: Node, y: Node) -> Any:
        """Integers come as they are, since no one dtype holds both int64 and uint64."""
        common = np.promote_types(x.dtype, y.dtype)
        if x.dtype != y.dtype and common.kind == "f":
            signs = [ir.convert(~(n < 0), ir.INDEX) for n in (x, y)]
            bits = [ir.convert(n, np.dtype("uint64")) for n in (x, y)]
            return select(signs[0].eq(signs[1]), compare(*bits), compare(*signs))
        return compare(ir.convert(x, common), ir.convert(y, common))

    return elementwise(exactly, of_complex)


def _rounding(name: str) -> elementwise:
    return elementwise(lambda x: ir.apply(name, x) if _is_float(x) else x, None)


def _round(x: Scalar, decimals: int) -> Scalar:
    if not _is_float(x) and decimals >= 0:
        return x
    if not _is_float(x) or abs(decimals) > _MAX_DECIMALS:
        raise ir.Unfusable("it is not fused for so many decimals")

    def rounded(part: Node) -> Any:
        unit = 10.0 ** abs(decimals)
        if decimals < 0:
            y = ir.apply("rint", part / unit) * unit
        else:
            y = ir.apply("rint", part * unit) / unit
        return select(is_finite(y), y, part) if decimals else y

    return numbers.from_parts(map(rounded, x.parts))


def _sign(x: Node) -> Any:
    if x.dtype == BOOL:
        return x
    below = select(x < 0, x.like(-1), 0) if x.dtype.kind != "u" else x.like(0)
    return select(x > 0, 1, select(_is_nan(x), x, below))


def _complex_sign(x: Complex) -> Any:
    length = abs(x)
    is_sound = x.eq(0) | ((length < math.inf) & (length > np.finfo(length.dtype).tiny))
    return ir.assuming(is_sound, select(x.eq(0), 0, x / length))


def _divmod(x: Node, y: Node) -> tuple[Any, Any]:
    """The quotient is rounded down, so the remainder has the sign of y."""
    if not _is_float(x):
        is_negation = y.eq(-1) if x.dtype.kind == "i" else ir.constant(False, BOOL)
        safe = select(y.eq(0) | is_negation, 1, y)  # either would trap
        quotient, rest = ir.apply("quotient", x, safe), ir.apply("remainder", x, safe)
        is_over = ~rest.eq(0) & ((rest < 0) ^ (y < 0))
        quotient = select(is_negation, -x, select(is_over, quotient - 1, quotient))
        return select(y.eq(0), 0, quotient), select(is_over, rest + y, rest)
    rest = elementary.from_library("fmod", x, y)
    is_over = ~rest.eq(0) & ((rest < 0) ^ (y < 0))
    quotient = (x - rest) / y - ir.convert(is_over, x.dtype)
    down = ir.apply("floor", quotient)
    whole = select(
        quotient.eq(0),
        numbers.copysign(0, x / y),
        down + ir.convert(quotient - down > 0.5, x.dtype),
    )
    rest = select(rest.eq(0), numbers.copysign(0, y), select(is_over, rest + y, rest))
    return select(y.eq(0), x / y, whole), rest


def _shift(name: str) -> elementwise:
    def shifted(x: Node, y: Node) -> Any:
        last = 8 * x.dtype.itemsize - 1
        fits = (y >= 0) & (y <= last)
        beyond = x >> last if name == "shr" and x.dtype.kind == "i" else 0
        return select(fits, ir.apply(name, x, select(fits, y, 0)), beyond)

    return elementwise(shifted)


def _cast_number(x: Scalar, dtype: DType) -> Scalar:
    result = numbers.cast(x, dtype)
    if x.dtype.kind in "iu" and dtype.kind in "iu":
        ir.check(ir.convert(result, x.dtype).eq(x) & ((x < 0) ^ (result >= 0)))
    return result


def _kink_nan(v: Scalar, x: Scalar, mask: Node) -> Any:
    return select(
        mask & ~v.eq(0), v.like(complex(math.nan, math.nan) if v.parts[1:] else math.nan), 0
    )


add = elementwise(lambda x, y: combined("add", x, y))
subtract = elementwise(operator.sub)
multiply = elementwise(lambda x, y: combined("mul", x, y))
divide = elementwise(operator.truediv)
negative = elementwise(operator.neg)
positive = elementwise(lambda x: x)
square = elementwise(lambda x: combined("mul", x, x))
reciprocal = elementwise(lambda x: 1 / x)
abs_ = elementwise(lambda x: x if x.dtype.kind in "bu" else abs(x))
sign = elementwise(_sign, _complex_sign)
copysign = elementwise(numbers.copysign)
floor, ceil, trunc = _rounding("floor"), _rounding("ceil"), _rounding("trunc")
round_ = elementwise(_round)
floor_divide = elementwise(lambda x, y: _divmod(x, y)[0])
remainder = elementwise(lambda x, y: _divmod(x, y)[1])
maximum = elementwise(lambda x, y: combined("max", x, y), None)
minimum = elementwise(lambda x, y: combined("min", x, y), None)

real = elementwise(lambda x: x.real)
imag = elementwise(lambda x: x.imag)
conj = elementwise(lambda x: x.conjugate())
complex_ = elementwise(Complex)
cast = elementwise(numbers.cast)
cast_number = elementwise(_cast_number, may_fail=True)
where = elementwise(select)
kink_nan = elementwise(_kink_nan)
zeros_like = rewrite(lambda x, dtype: ops.zeros(x.shape, dtype, like=x))
ones_like = rewrite(lambda x, dtype: ops.ones(x.shape, dtype, like=x))
full_like = rewrite(lambda x, fill_value, dtype: ops.full(x.shape, fill_value, dtype, like=x))

equal = _comparison(Node.eq, Complex.eq)
not_equal = _comparison(lambda x, y: ~x.eq(y), lambda x, y: ~x.eq(y))
less_than, less_equal = _comparison(operator.lt), _comparison(operator.le)
greater_than, greater_equal = _comparison(operator.gt), _comparison(operator.ge)
bitwise_and, bitwise_or = elementwise(operator.and_), elementwise(operator.or_)
bitwise_xor, bitwise_not = elementwise(operator.xor), elementwise(operator.invert)
bitwise_left_shift, bitwise_right_shift = _shift("shl"), _shift("shr")
logical_and = elementwise(lambda x, y: _truth(x) & _truth(y))
logical_or = elementwise(lambda x, y: _truth(x) | _truth(y))
logical_xor = elementwise(lambda x, y: _truth(x) ^ _truth(y))
logical_not = elementwise(lambda x: ~_truth(x))
isnan = elementwise(_is_nan)
isinf = elementwise(numbers.is_infinite)
isfinite = elementwise(is_finite)
signbit = elementwise(lambda x: (elementary.bits_of(x) if _is_float(x) else x) < 0)
