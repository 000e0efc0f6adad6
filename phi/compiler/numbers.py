"""Complex numbers as pairs of nodes, and what algorithms do alike to real and complex ones."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from phi.compiler import ir
from phi.compiler.ir import Node, fma, select
from phi.core.dtypes import DType, complex_of, is_complex, real_of

Scalar: TypeAlias = Any  # a Node or a Complex


class Complex:
    """Its arithmetic rounds as NumPy's does."""

    __slots__ = ("imag", "real")

    def __init__(self, real: Node, imag: Node) -> None:
        self.real, self.imag = real, imag

    @property
    def dtype(self) -> DType:
        """The complex dtype."""
        return complex_of(self.real.dtype)

    @property
    def parts(self) -> tuple[Node, ...]:
        """The real numbers that memory holds for it."""
        return self.real, self.imag

    def like(self, other: Any) -> Complex:
        """Return any number as a complex one of this dtype."""
        return Complex(self.real.like(other.real), self.real.like(other.imag))

    def equals(self, value: float) -> bool:
        """Tell whether this is a constant of that value."""
        return self.real.equals(value) and self.imag.equals(0)

    def eq(self, other: Any) -> Any:
        """Compare."""
        return self.real.eq(other.real) & self.imag.eq(other.imag)

    def conjugate(self) -> Complex:
        """Negate the imaginary part."""
        return Complex(self.real, -self.imag)

    def __neg__(self) -> Complex:
        return Complex(-self.real, -self.imag)

    def __add__(self, other: Any) -> Complex:
        return Complex(self.real + other.real, self.imag + other.imag)

    def __sub__(self, other: Any) -> Complex:
        return Complex(self.real - other.real, self.imag - other.imag)

    def __rsub__(self, other: Any) -> Complex:
        return self.like(other) - self

    def __mul__(self, other: Any) -> Complex:
        a, b = self.parts
        if other.__class__ is not Complex:
            return Complex(a * other, b * other)
        c, d = other.parts
        return Complex(fma(a, c, -(b * d)), fma(a, d, b * c))

    def __truediv__(self, other: Any) -> Complex:
        """By Smith's method, which divides through by the larger part of the divisor."""
        a, b = self.parts
        if other.__class__ is not Complex:
            return Complex(a / other, b / other)
        c, d = other.parts
        is_flat = abs(c) >= abs(d)
        large, small = select(is_flat, c, d), select(is_flat, d, c)
        ratio = select(large.eq(0) & is_flat, 0, small / large)
        scale = 1 / (large + small * ratio)
        real = select(is_flat, a + b * ratio, a * ratio + b) * scale
        imag = select(is_flat, b - a * ratio, b * ratio - a) * scale
        return select(other.eq(0), Complex(a / abs(c), b / abs(c)), Complex(real, imag))  # type: ignore[no-any-return]

    def __rtruediv__(self, other: Any) -> Complex:
        return self.like(other) / self

    def __abs__(self) -> Any:
        return hypot(self.real, self.imag)

    __radd__, __rmul__ = __add__, __mul__


def from_parts(parts: Iterable[Node]) -> Scalar:
    """Undo `.parts`."""
    first, *rest = parts
    return Complex(first, *rest) if rest else first


def literal(value: Any, dtype: DType) -> Scalar:
    """Return a constant of any dtype."""
    parts = (value.real, value.imag) if is_complex(dtype) else (value,)
    return from_parts(ir.constant(part, real_of(dtype)) for part in parts)


def cast(x: Scalar, dtype: DType) -> Scalar:
    """Convert as NumPy does. What it makes of a float beyond an integer's range is left to it."""
    if x.dtype == dtype:
        return x
    if is_complex(dtype):
        return Complex(ir.convert(x.real, real_of(dtype)), ir.convert(x.imag, real_of(dtype)))
    if dtype == ir.BOOL:
        return ~x.eq(0)
    x = x.real
    if x.dtype.kind == "f" and dtype.kind in "iu":
        fits = (x > float(np.iinfo(dtype).min - 1)) & (x < float(np.iinfo(dtype).max + 1))
        x = ir.assuming(fits, select(fits, x, 0))
    return ir.convert(x, dtype)


def sqrt(x: Node) -> Node:
    """Return the square root of a real number."""
    return ir.apply("sqrt", x)


def copysign(x: Any, sign: Node) -> Node:
    """Return the size of x with the sign of another number."""
    return ir.apply("copysign", sign.like(x), sign)


def is_finite(x: Scalar) -> Any:
    """Tell whether no part is infinite or NaN."""
    if x.dtype.kind in "biu":
        return ir.constant(True, ir.BOOL)
    return every(abs(part) < math.inf for part in x.parts)


def is_infinite(x: Scalar) -> Any:
    """Tell whether any part is infinite."""
    return ~every(~abs(part).eq(math.inf) for part in x.parts if part.dtype.kind == "f")


def every(conditions: Iterable[Node]) -> Node:
    """Tell whether all hold."""
    return reduce(Node.__and__, conditions, ir.constant(True, ir.BOOL))


def size(x: Scalar) -> Any:
    """Return |real| + |imag|, which is how LAPACK sizes a number."""
    return abs(x.real) + abs(x.imag) if x.__class__ is Complex else abs(x)


def total_size(entries: Iterable[Scalar]) -> Any:
    """Add up the sizes of some numbers."""
    return reduce(Node.__add__, map(size, entries))


def squared(x: Scalar) -> Any:
    """Return |x|^2."""
    return fma(x.real, x.real, x.imag * x.imag) if x.__class__ is Complex else x * x


def norm2(vector: Iterable[Scalar]) -> Any:
    """Return the sum of |x|^2 over some numbers."""
    first, *rest = (part for x in vector for part in x.parts)
    return dot(rest, rest, first * first)


def hypot(x: Node, y: Node) -> Any:
    """Return sqrt(x^2 + y^2), scaled so that no square leaves the range."""
    x, y, limits = abs(x), abs(y), np.finfo(x.dtype)
    larger, reach = select(x > y, x, y), 2.0 ** (limits.maxexp // 3)
    shift = 2.0 ** (2 * limits.maxexp // 3 + 4)
    is_large, is_small = larger > reach, larger < 1 / reach
    scale = select(is_large, 1 / shift, select(is_small, shift, x.like(1)))
    back = select(is_large, shift, select(is_small, 1 / shift, x.like(1)))
    length = sqrt(squared(Complex(x * scale, y * scale))) * back
    return select(x.eq(math.inf) | y.eq(math.inf), math.inf, length)


def dot(xs: Iterable[Scalar], ys: Iterable[Scalar], start: Scalar) -> Scalar:
    """Return start + the sum of the products, without those that have a constant zero."""
    total = start
    for x, y in zip(xs, ys, strict=True):
        if x.equals(0) or y.equals(0):
            continue
        if x.__class__ is Complex or y.__class__ is Complex:
            a, b, c, d = x.real, x.imag, y.real, y.imag
            total = Complex(dot((a, -b), (c, d), total.real), dot((a, b), (d, c), total.imag))
        else:
            total = total | (x & y) if x.dtype == ir.BOOL else fma(x, y, total)
    return total
