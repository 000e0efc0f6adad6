"""The matrix exponential and its derivative, by scaling and squaring a Taylor polynomial.

It is written once, over `Matrices`: a lowering gives it one item's scalars, and a kernel arrays.
"""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from phi.core.dtypes import DType

_DEGREES = {32: 12, 64: 20}  # for the bits of a real number
_REACH = 1.3  # the norm up to which they give both exp and its derivative
_NEAR = 0.5


class Matrices(Protocol):
    """Square matrices. A number for each is a 1 x 1 matrix, and a diagonal is a column."""

    stride: int  # the powers that are kept, 1 or 4: more save products, and fewer save registers

    def product(self, a: Any, b: Any) -> Any:
        """Multiply matrices."""

    def norm(self, a: Any) -> Any:
        """Return the largest sum of sizes down a column."""

    def sqrt(self, x: Any) -> Any:
        """Return square roots."""

    def unit_scale(self, x: Any) -> Any:
        """Return the power of two that brings x into [1, 2), or that comes nearest."""

    def less(self, x: Any, y: Any) -> Any:
        """Compare real numbers."""

    def where(self, condition: Any, x: Any, y: Any) -> Any:
        """Choose elements."""

    def diagonal(self, a: Any) -> Any:
        """Return the diagonal."""

    def plus_ones(self, a: Any, where: Any) -> Any:
        """Add 1 to some of the diagonal."""

    def horner(self, step: Callable[..., Sequence[Any]], first: int, *state: Any) -> Any:
        """Apply `state = step(k, *state)` for k from `first` down to 0, by the stride."""

    def doubling(self, step: Callable[..., Sequence[Any]], scale: Any, *state: Any) -> Any:
        """Apply `state = step(*state)` as often as it takes to double a scale up to 1."""


def exponential(m: Matrices, dtype: DType, x: Any, *direction: Any) -> Any:
    """Return exp(x) or, given a direction, the derivative along it."""
    limits = np.finfo(dtype)

    # Each matrix is a list of its value and, if there is a direction, its derivative.
    def times(a: Sequence[Any], b: Sequence[Any]) -> list[Any]:
        pairs = zip(a[1:], b[1:], strict=True)
        return [m.product(a[0], b[0]), *(m.product(a[0], v) + m.product(u, b[0]) for u, v in pairs)]

    def at_most(value: Any, most: Any) -> Any:
        return m.where(m.less(value, most), value, most)

    size = m.norm(x) * (2 / _REACH)
    scale = m.where(m.less(size, float(limits.max) / 2), at_most(m.unit_scale(size), 1), 1)
    first = [y * scale for y in (x, *direction)]
    second = times(first, first)
    powers = [first, second, times(second, first), times(second, second)]
    # The fourth power can show that far less scaling will do, unless it has underflowed.
    gain = m.unit_scale(m.sqrt(m.sqrt(m.norm(powers[3][0]))) * (2 / _REACH))
    gain = at_most(at_most(gain, 2.0 ** (limits.maxexp // 8)), 1 / scale)
    gain = m.where(m.less(1, gain), gain, 1)
    gains = itertools.accumulate([gain] * m.stride, operator.mul)
    powers = [[y * factor for y in power] for factor, power in zip(gains, powers, strict=False)]

    def from_term(k: Any, *later: Any) -> list[Any]:
        """Return the sum over j > 0 of x^j k! / (k + j)!, given that for k plus the stride."""
        factors = list(
            itertools.accumulate((1 / (k + j + 1) for j in range(m.stride)), operator.mul)
        )
        terms = [*zip(powers, factors, strict=True)]
        terms += [(times(powers[-1], later), factors[-1])] if later else []
        scaled = ([y * factor for y in term] for term, factor in reversed(terms))
        return [functools.reduce(operator.add, parts) for parts in zip(*scaled, strict=True)]

    last = _DEGREES[limits.bits] - m.stride
    rest = m.horner(from_term, last - m.stride, *from_term(last))  # exp - 1

    # A 1 is kept apart for as long as its element stays near it, or else rounding would lose the
    # slow parts of a stiff matrix, which start far below 1.
    def square(has_one: Any, rest: Any, *slope: Any) -> list[Any]:
        stays = has_one & m.less(abs(m.diagonal(rest)), _NEAR)
        whole, rest = m.plus_ones(rest, has_one), m.plus_ones(rest, has_one ^ stays)
        slopes = [m.product(whole, y) + m.product(y, whole) for y in slope]
        return [stays, m.product(rest, whole) + m.where(stays, rest, 0), *slopes]

    has_one = m.less(abs(m.diagonal(rest[0])), math.inf)
    has_one, value, *slope = m.doubling(square, scale * gain, has_one, *rest)
    return slope[0] if slope else m.plus_ones(value, has_one)
