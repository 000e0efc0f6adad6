"""Eigenvalues and singular values, by LAPACK's route: reflections, then shifted QR steps.

All lanes work on the same last row. Each starts its step at the top of its own unreduced block,
and rotates by nothing before that, or if it has converged. A lane that takes too long is left to
LAPACK. See `elimination.py` for the conventions, and Golub and Van Loan, "Matrix Computations",
sections 8.3 and 8.6, for the steps.

Both stages keep the small values of a graded matrix only if its large rows and columns come first,
so such a matrix is sorted beforehand, by the rule of `grading.py`.
"""

from __future__ import annotations

from typing import Any

from phi.backends.cpu.jit import helper
from phi.backends.cpu.lanes import GRADED_RATIO
from phi.backends.cpu.lanes.basics import conjugate, permute_rows, swap_rows, total_size
from phi.backends.cpu.lanes.householder import clear_column, form_q, reflect
from phi.backends.cpu.lanes.vectors import (
    conj,
    copysign,
    lanes_of,
    size,
    sqrt,
    unit_scale,
    where,
)
from phi.backends.cpu.lanes.views import matrix, real_matrix

_MAX_STEPS = 30  # for each value; two or three are usual


@helper
def _normalise(a: Any) -> tuple[Any, Any, int]:
    """Scale a, or clear it if it is not finite. Return the scale's two factors and the good lanes.

    It is made as large as its squares allow, so that those of its small elements do not underflow.
    """
    total = total_size(a)
    scale, is_finite = unit_scale(total), total < 1 / total.tiny
    lift = unit_scale(0 * scale + total.tiny**0.4375)
    for i in range(len(a)):
        for j in range(len(a.T)):
            a[i, j] = where(is_finite, a[i, j] * scale * lift, 0)
    return scale, 1 / lift, lanes_of(is_finite)


@helper
def _rotation(f: Any, g: Any) -> tuple[Any, Any, Any]:
    """Return c, s and r, with c f + s g = r and c g - s f = 0. If g is 0, c is exactly 1."""
    scale = unit_scale(size(f) + size(g))
    x, y = f * scale, g * scale
    length = copysign(sqrt(x * x + y * y), f)
    is_done = g == 0
    c, s = where(is_done, 1, x / length), where(is_done, 0, y / length)
    return c, s, c * f + s * g


@helper
def _rotate(a: Any, j: int, c: Any, s: Any) -> None:
    """Rotate columns j and j + 1."""
    for i in range(len(a)):
        x, y = a[i, j], a[i, j + 1]
        a[i, j], a[i, j + 1] = c * x + s * y, c * y - s * x


@helper
def _block_start(d: Any, e: Any, last: int, roundings: float) -> Any:
    """Drop the negligible part of the off-diagonal e, and return the row after its last zero."""
    first = 0 * d[0]
    tolerance = roundings * first.eps
    for i in range(last):
        is_negligible = e[i] * e[i] <= size(d[i] * d[i + 1]) * (tolerance * tolerance) + first.tiny
        e[i] = where(is_negligible, 0, e[i])
        first = where(is_negligible, i + 1, first)
    return first


@helper
def _sort(values: Any, swaps: Any) -> None:
    """Sort the values, ascending. Step j swaps the values at j and `swaps[j]`."""
    for j in range(len(values) - 1):
        original = least = values[j]
        place = 0 * least + j
        for i in range(j + 1, len(values)):
            is_less = values[i] < least
            least, place = where(is_less, values[i], least), where(is_less, i, place)
        for i in range(j + 1, len(values)):
            values[i] = where(place == i, original, values[i])
        values[j], swaps[j] = least, place


@helper
def _unsort_rows(a: Any, swaps: Any) -> None:
    for j in range(len(a) - 2, -1, -1):
        swap_rows(a, j, swaps[j])


@helper
def _measure_rows(a: Any, sizes: Any) -> Any:
    """Find the largest element of each row, and return the largest of all."""
    overall = 0
    for i in range(len(a)):
        largest = size(a[i, 0])
        for j in range(1, len(a.T)):
            largest = _larger(largest, size(a[i, j]))
        sizes[i], overall = largest, _larger(largest, overall)
    return overall


@helper
def _larger(x: Any, y: Any) -> Any:
    return where(x > y, x, y)


@helper
def _sort_graded(a: Any, sizes: Any, largest: Any, swaps: Any) -> int:
    """Put the large rows first in the lanes that are graded, and return those lanes."""
    is_graded = largest < 0
    for i in range(len(sizes)):
        is_graded |= GRADED_RATIO * sizes[i] < largest
    if not lanes_of(is_graded):
        return 0
    for i in range(len(sizes)):
        sizes[i] = where(is_graded, -sizes[i], 0)
    _sort(sizes, swaps)
    permute_rows(a, swaps)
    return lanes_of(is_graded)


@helper
def _bidiagonal_lanes(a: Any) -> int:
    """Return the lanes of square bidiagonal matrices, but for diagonal and 2 x 2 ones."""
    n = len(a)
    if n != len(a.T) or n < 3 or not lanes_of(size(a[0, n - 1]) + size(a[n - 1, 0]) == 0):
        return 0
    above = below = beyond = 0 * size(a[0, 0])
    for i in range(1, n):
        above, below = above + size(a[i - 1, i]), below + size(a[i, i - 1])
        for j in range(i - 1):
            beyond += size(a[i, j]) + size(a[j, i])
    return lanes_of(beyond == 0) & (lanes_of(above == 0) ^ lanes_of(below == 0))


@helper
def _tridiagonal_step(d: Any, e: Any, first: Any, last: int, v: Any) -> None:
    half_gap, corner = (d[last - 1] - d[last]) * 0.5, e[last - 1]
    root = copysign(sqrt(half_gap * half_gap + corner * corner), half_gap)
    shift = d[last] - corner * (corner / (half_gap + root))  # Wilkinson's
    # The shift is explicit, as in LAPACK's sterf. Chasing a bulge cancels if d falls steeply.
    pivot = gamma = s = 0 * first
    c = s + 1
    for i in range(last):
        begins, is_active = first == i, first <= i
        pivot = where(begins, d[i] - shift, pivot)
        old_gamma, old_s, beside = where(begins, pivot, gamma), s, c * e[i]
        c, s, r = _rotation(pivot, where(is_active, e[i], 0))
        if i:
            e[i - 1] = where(first < i, old_s * r, e[i - 1])
        pivot = c * (d[i + 1] - shift) - s * beside
        gamma = c * pivot
        d[i] = where(is_active, old_gamma + (d[i + 1] - gamma), d[i])
        _rotate(v, i, c, s)
    e[last - 1] = where(first < last, s * pivot, 0)
    d[last] = where(first < last, gamma + shift, d[last])


def eigh(tile: Any, _: int) -> int:
    a, taus, v = matrix(tile, 0), matrix(tile, 1)[0], matrix(tile, 2)
    d, e, n = real_matrix(tile, 3)[0], real_matrix(tile, 4)[0], len(a)
    swaps = real_matrix(tile, 5)[0]
    for i in range(n):
        a[i, i] = a[i, i].real
        for j in range(i):
            a[j, i] = conj(a[i, j])
    scale, drop, valid = _normalise(a)
    largest = _measure_rows(a, d)
    inverse = 1 / largest
    for i in range(n):
        d[i] = _larger(d[i] * (d[i] * inverse), size(a[i, i]))
    sorted_lanes = _sort_graded(a, d, largest, swaps)
    if sorted_lanes:
        permute_rows(a.T, swaps)
    for j in range(n - 1):
        taus[j] = clear_column(a[j + 1 :, j:])
        reflector = a[j + 1 :, j]
        conjugate(reflector)
        reflect(reflector, taus[j], a[j + 1 :, j + 1 :].T)
        conjugate(reflector)
        d[j], e[j] = a[j, j].real, reflector[0].real
    d[n - 1] = a[n - 1, n - 1].real
    if len(v):
        form_q(v, a, taus, 1)
    for last in range(n - 1, 0, -1):
        e[last] = 0
        for _ in range(_MAX_STEPS):
            first = _block_start(d, e, last, 0.5)
            if not lanes_of(first < last):
                break
            _tridiagonal_step(d, e, first, last, v)
        valid &= lanes_of(e[last - 1] == 0)
    _sort(d, e)
    if len(v):
        permute_rows(v.T, e)
    if sorted_lanes:
        _unsort_rows(v, swaps)
    for j in range(n):
        d[j] = d[j] * drop / scale
    return valid


@helper
def _bidiagonal_shift(d: Any, e: Any, first: Any, last: int) -> Any:
    """Return the last 2 x 2 block's smaller singular value, or 0 if the block is near singular."""
    upper, lower, corner = size(d[last - 1]), size(d[last]), e[last - 1] * e[last - 1]
    total, gap = upper + lower, upper - lower
    larger = (sqrt(total * total + corner) + sqrt(gap * gap + corner)) * 0.5
    is_singular = lower < 0
    for i in range(last):  # a shifted step cannot pass a zero, but an unshifted one splits there
        is_singular |= (first <= i) & (size(d[i]) <= larger * larger.eps)
    return where(is_singular, 0, upper * (lower / larger))


@helper
def _bidiagonal_step(d: Any, e: Any, first: Any, last: int, u: Any, v: Any) -> None:
    shift = _bidiagonal_shift(d, e, first, last)
    f = g = 0 * first
    for i in range(last):
        begins = first == i
        top = where(shift == 0, d[i], (d[i] - shift) * ((d[i] + shift) / d[i]))
        c, s, r = _rotation(where(begins, top, f), where(begins, e[i], g))
        if i:
            e[i - 1] = where(begins, 0, r)
        _rotate(v, i, c, s)
        beside, below = c * e[i] - s * d[i], c * d[i + 1]
        c, s, d[i] = _rotation(c * d[i] + s * e[i], s * d[i + 1])
        _rotate(u, i, c, s)
        e[i] = f = c * beside + s * below
        d[i + 1] = c * below - s * beside
        g, e[i + 1] = s * e[i + 1], c * e[i + 1]


def svd(tile: Any, _: int) -> int:
    """a = u diag(d) v^T, for a with no more columns than rows. So v is the conjugate of V."""
    a, taus, u, v = matrix(tile, 0), matrix(tile, 1), matrix(tile, 2), matrix(tile, 3)
    d, e, n = real_matrix(tile, 4)[0], real_matrix(tile, 5)[0], len(a.T)
    sizes, row_swaps = real_matrix(tile, 6)[0], real_matrix(tile, 6)[1]
    column_swaps = real_matrix(tile, 6)[2, :n]
    scale, drop, valid = _normalise(a)
    bidiagonal = _bidiagonal_lanes(a)
    sorted_rows = _sort_graded(a, sizes, _measure_rows(a, sizes), row_swaps)
    sorted_columns = _sort_graded(a.T, d, _measure_rows(a.T, d), column_swaps)
    valid &= ~(bidiagonal & (sorted_rows | sorted_columns))  # LAPACK keeps all their digits
    for j in range(n):
        taus[0, j] = clear_column(a[j:, j:])
        d[j] = a[j, j].real
        if j + 1 < n:
            taus[1, j] = clear_column(a[j:, j + 1 :].T)
            e[j] = a[j, j + 1].real
    if len(u):
        form_q(u, a, taus[0], 0)
        form_q(v, a.T, taus[1], 1)
    for last in range(n - 1, 0, -1):
        e[last] = 0
        for _ in range(_MAX_STEPS):
            first = _block_start(d, e, last, 2.0)  # no shift can part values that are closer
            if not lanes_of(first < last):
                break
            _bidiagonal_step(d, e, first, last, u, v)
        valid &= lanes_of(e[last - 1] == 0)
    for j in range(n):
        for i in range(len(v)):
            v[i, j] = where(d[j] < 0, -v[i, j], v[i, j])
        d[j] = -size(d[j])
    _sort(d, e)
    if len(u):
        permute_rows(u[:, :n].T, e)
        permute_rows(v.T, e)
    if sorted_rows:
        _unsort_rows(u, row_swaps)
    if sorted_columns:
        _unsort_rows(v, column_swaps)
    for j in range(n):
        d[j] = size(d[j]) * drop / scale
    return valid
