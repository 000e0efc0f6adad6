"""Cholesky, LU and QR of one small matrix, and what is solved with them.

They handle ordinary matrices. At one that is nearly singular, not finite or extremely scaled, a
check fails, and LAPACK decides.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from phi.compiler import elementary, ir, numbers
from phi.compiler.ir import Node, select
from phi.compiler.lowering import Block, mapped, per_item
from phi.compiler.numbers import Scalar, dot, every, is_finite, norm2, size, squared, total_size
from phi.core.dtypes import epsilon, wider

_LOST = 0.75  # a pivot that has lost this share of its digits may be zero to LAPACK
_BLAS_ROWS = 4
_INT32 = np.dtype("int32")
Swaps = list[tuple[int, int, Node]]  # two rows, and whether they are swapped


def algorithm(
    largest: int, kind: type[per_item] = per_item
) -> Callable[[Callable[..., Any]], per_item]:
    """Make a function of one item's matrices a lowering. Its arithmetic is relaxed."""

    def decorate(function: Callable[..., Any]) -> per_item:
        def relaxed(*args: Any, **attributes: Any) -> Any:
            with ir.graph().under(is_relaxed=True):
                return function(*args, **attributes)

        return kind(relaxed, largest, may_fail=True)

    return decorate


def is_ordinary(magnitude: Node, power: float = 1) -> Any:
    """Tell whether a size, to that power, is so far inside the range that no digit is at risk."""
    limits = np.finfo(magnitude.dtype)
    low = float(limits.tiny / limits.eps) ** (1 / power)
    return (magnitude > low) & (magnitude < 1 / low)


def identity(rows: int, columns: int, like: Scalar) -> Block:
    """Return ones on the diagonal, and zeros elsewhere."""
    return mapped(like.like, np.eye(rows, columns))


def conjugated(a: Block) -> Block:
    """Conjugate each element."""
    return mapped(lambda x: x.conjugate(), a)


def _less_products(x: Scalar, a: Block, b: Block) -> Scalar:
    return dot([-term for term in a], b, x)


def _inverse_of(x: Scalar) -> Scalar:
    """A complex x must be of moderate size."""
    if x.imag.equals(0):
        return 1 / x.real
    ir.check(~(size(x) > 0) | is_ordinary(size(x), 2))
    return x.conjugate() * (1 / squared(x))


def _is_all_nan(x: Scalar) -> Node:
    return every(~part.eq(part) for part in x.parts)


def _require(is_good: Node, has_failed: Node, result: Block) -> Block:
    """Under errstate "nan", a matrix that has surely failed gives NaN without LAPACK's help."""
    if not ir.graph().fills_with_nan:
        ir.check(is_good)
        return result
    ir.check(is_good | has_failed)
    return mapped(lambda x: select(has_failed, math.nan, x), result)


@algorithm(largest=16)
def cholesky(x: Block, upper: bool) -> Block:
    a, n = conjugated(x.T) if upper else x, len(x)
    out = identity(n, n, x[0, 0])
    is_good, has_failed = every([]), ~every([])
    for j in range(n):
        diagonal, row = a[j, j].real, conjugated(out[j, :j])
        pivot, noise = (
            _less_products(a[j, j], out[j, :j], row).real,
            abs(diagonal) * epsilon(diagonal.dtype) ** _LOST,
        )
        has_failed |= is_good & ~(pivot >= -noise)
        is_good &= is_ordinary(pivot) & (pivot > noise)
        out[j, j] = x[0, 0].like(numbers.sqrt(pivot))
        for i in range(j + 1, n):
            out[i, j] = _less_products(a[i, j], out[i, :j], row) * _inverse_of(out[j, j])
    return _require(is_good, has_failed, conjugated(out.T) if upper else out)


def _substituted(a: Block, b: Block, upper: bool, is_unit: bool = False) -> Block:
    """Solve a triangular system."""
    if upper:  # with its unknowns in reverse order, it is a lower one
        return _substituted(a[::-1, ::-1], b[::-1], False, is_unit)[::-1]
    out = b.copy()
    for i in range(len(a)):
        scale = 1 if is_unit else _inverse_of(a[i, i])
        for k in range(b.shape[1]):
            out[i, k] = _less_products(b[i, k], a[i, :i], out[:i, k]) * scale
    if out[0, 0].parts[1:]:  # how half a NaN spreads depends on the way of multiplying
        ir.check(every(is_finite(x) | _is_all_nan(x) for x in out.flat))
    return out


def _unless_partly_finite(solution: Block, upper: bool) -> Block:
    """BLAS solves four rows at a time, which spreads NaN to unknowns that do not depend on it."""
    if len(solution) >= _BLAS_ROWS:
        first, last = solution[[-1, 0] if upper else [0, -1]]
        ir.check(every(_is_all_nan(x) | is_finite(y) for x, y in zip(first, last, strict=True)))
    return solution


def _check_diagonal(a: Block) -> None:
    ir.check(every(is_ordinary(size(x)) | ~x.eq(x) for x in a.diagonal()))


@algorithm(largest=16)
def triangular_solve(
    x: Block, y: Block, upper: bool, transpose: bool, unitriangular: bool
) -> Block:
    if not unitriangular:
        _check_diagonal(x)
    upper = upper != transpose
    return _unless_partly_finite(
        _substituted(x.T if transpose else x, y, upper, unitriangular), upper
    )


@algorithm(largest=16)
def cholesky_solve(x: Block, y: Block, upper: bool) -> Block:
    _check_diagonal(y)
    lower = conjugated(y.T) if upper else y
    half = _substituted(lower, x, upper=False)
    return _unless_partly_finite(_substituted(conjugated(lower.T), half, upper=True), upper=True)


def _swap(a: Block, swaps: Swaps) -> Block:
    a = a.copy()
    for i, j, is_chosen in swaps:
        choose = functools.partial(select, is_chosen)
        a[i], a[j] = mapped(choose, a[j], a[i]), mapped(choose, a[i], a[j])
    return a


def _lu(x: Block, pivot: bool = True, may_be_singular: bool = False) -> tuple[Block, Swaps]:
    """Return the packed factors, and the swaps in their order.

    If a zero pivot is no error, the only doubt is about one that is all rounding.
    """
    a, swaps, eps = x.copy(), Swaps(), epsilon(x[0, 0].dtype)
    noise = 2 * eps if may_be_singular else eps**_LOST
    for j in range(min(a.shape)):
        best, step = size(a[j, j]), Swaps()
        for i in range(j + 1, len(a)) if pivot else ():
            wins = size(a[i, j]) > best
            best = select(wins, size(a[i, j]), best)
            step = [*((j, row, won & ~wins) for _, row, won in step), (j, i, wins)]
        a, swaps = _swap(a, step), swaps + step
        cancelled = dot(map(size, a[j, :j]), map(size, a[:j, j]), best.like(0))
        is_lost = ~best.eq(best) if ir.graph().fills_with_nan else ~every([])
        is_zero = best.eq(0) & may_be_singular
        ir.check((is_ordinary(best) & (best > cancelled * noise)) | is_lost | is_zero)
        for i in range(j + 1, len(a)):
            a[i, j] = a[i, j] * _inverse_of(select(is_zero, 1, a[j, j]))
            for k in range(j + 1, a.shape[1]):
                a[i, k] = dot([-a[i, j]], [a[j, k]], a[i, k])
    return a, swaps


@algorithm(largest=12)
def lu(x: Block, pivot: bool) -> Any:
    factors, swaps = _lu(x, pivot)
    ir.check(is_finite(total_size(factors.flat)))
    pivots = [ir.constant(j + 1, _INT32) for j in range(min(x.shape))]
    for j, i, is_chosen in swaps:
        pivots[j] = select(is_chosen, i + 1, pivots[j])
    return factors, pivots, ir.constant(0, _INT32)


def _swaps_of(pivots: Block, rows: int) -> Swaps:
    ir.check(every((p >= 1) & (p <= rows) for p in pivots))
    return [(j, i, p.eq(i + 1)) for j, p in enumerate(pivots) for i in range(rows) if i != j]


@algorithm(largest=12)
def swap_rows(x: Block, pivots: Block, inverse: bool, check: bool) -> Block:
    return _swap(x, _swaps_of(pivots, len(x))[:: -1 if inverse else 1])


@algorithm(largest=12)
def lu_unpack(x: Block, y: Block, unpack_ludata: bool, unpack_pivots: bool) -> Any:
    (m, n), k, like = x.shape, len(y), x[0, 0]
    lower = np.where(np.tri(m, k, -1, bool), x[:, :k], identity(m, k, like))
    upper = np.where(np.tri(k, n, -1, bool), like.like(0), x[:k])
    return _swap(identity(m, m, like), _swaps_of(y, m)[::-1]), lower, upper


def _solved(x: Block, y: Block) -> Block:
    factors, swaps = _lu(x)
    half = _substituted(factors, _swap(y, swaps), upper=False, is_unit=True)
    return _unless_partly_finite(_substituted(factors, half, upper=True), upper=True)


def _inverted(x: Block) -> Block:
    """The swaps come last, so that the identity's zeros are skipped."""
    factors, swaps = _lu(x)
    with ir.graph().under(is_relaxed=False):  # 0 - 0 is not -0
        lower = _substituted(factors, identity(len(x), len(x), x[0, 0]), upper=False, is_unit=True)
        return _swap(_substituted(factors, lower, upper=True).T, swaps[::-1]).T


solve, inverse = algorithm(largest=12)(_solved), algorithm(largest=12)(_inverted)


def _determinant(x: Block, may_be_singular: bool = False) -> Scalar:
    """Return it in double precision."""
    factors, swaps = _lu(x, may_be_singular=may_be_singular)
    product, is_zero = numbers.literal(1, wider(x[0, 0].dtype)), ~every([])
    for pivot in factors.diagonal():
        product, is_zero = product * numbers.cast(pivot, product.dtype), is_zero | pivot.eq(0)
        ir.check(is_ordinary(size(product)) | _is_all_nan(product) | is_zero)
    is_odd = functools.reduce(Node.__xor__, (swap[2] for swap in swaps), ~every([]))
    with ir.graph().under(is_relaxed=False):  # as in the kernel, swaps do not make a zero negative
        return select(is_odd, 0 - product, product)


@algorithm(largest=12)
def det(x: Block) -> Scalar:
    return numbers.cast(_determinant(x, may_be_singular=True), x[0, 0].dtype)


@algorithm(largest=12)
def slogdet(x: Block) -> Any:
    product, like = _determinant(x), x[0, 0]
    sign, logarithm = product / abs(product), elementary.log(abs(product))
    return numbers.cast(sign, like.dtype), numbers.cast(logarithm, like.real.dtype)


@algorithm(largest=12)
def cofactor(x: Block) -> Block:
    n, like = len(x), x[0, 0]
    if n > 3:
        scale = numbers.cast(_determinant(x), like.dtype)
        ir.check(is_ordinary(size(scale)))
        return _inverted(x).T * scale
    if n < 3:
        out = identity(1, 1, like) if n == 1 else x[::-1, ::-1] * [[1, -1], [-1, 1]]
    else:
        down, up = np.roll(x, -1, 0), np.roll(x, 1, 0)
        out = np.roll(down, -1, 1) * np.roll(up, 1, 1) - np.roll(down, 1, 1) * np.roll(up, -1, 1)
    ir.check(is_finite(total_size([*x.flat, *out.flat])))
    return out


def _reflect(a: Block, v: Block, tau: Scalar) -> None:
    """a = (I - tau v v^H) a."""
    for k in range(a.shape[1]):
        along = tau * dot(conjugated(v), a[:, k], tau.like(0))
        for i in range(len(a)):
            a[i, k] = dot([-v[i]], [along], a[i, k])


def _householder(x: Block) -> tuple[Block, list[tuple[Block, Scalar]]]:
    """Return R, and each reflection's vector and scale, with LAPACK's signs."""
    r, reflections, noise = x.copy(), [], 4 * len(x) * epsilon(x[0, 0].dtype)
    total = total_size(x.flat)
    ir.check(is_ordinary(total, 2) | total.eq(0))
    for j in range(min(x.shape)):
        column, alpha = r[j:, j].copy(), r[j, j]
        total = norm2(column)
        is_done = total_size([alpha.imag, *column[1:]]).eq(0)
        ir.check(is_ordinary(total) | is_done)
        # What is left of a dependent column is noise, which would decide the rest of Q and R.
        ir.check(total >= norm2([total.like(0), *r[:j, j]]) * noise**2)
        beta = -numbers.copysign(numbers.sqrt(total), alpha.real)
        scale = select(is_done, 0, _inverse_of(select(is_done, 1, alpha - beta)))
        v, tau = mapped(scale.__mul__, column), select(is_done, 0, (beta - alpha) / beta)
        v[0] = alpha.like(1)
        _reflect(r[j:, j + 1 :], v, tau.conjugate())
        r[j:, j], r[j, j] = alpha.like(0), select(is_done, alpha, beta)
        reflections.append((v, tau))
    return r, reflections


@algorithm(largest=12)
def qr(x: Block, mode: str) -> Any:
    r, reflections = _householder(x)
    k = len(x) if mode == "complete" else min(x.shape)
    q = identity(len(x), k, x[0, 0])
    for j, (v, tau) in reversed(list(enumerate(reflections))):
        _reflect(q[j:, j:], v, tau)
    return q, r[:k]


@algorithm(largest=12)
def qr_reflection_signs(x: Block) -> Any:
    return [select(tau.eq(0), tau.like(-1), 1) for _, tau in _householder(x)[1]]
