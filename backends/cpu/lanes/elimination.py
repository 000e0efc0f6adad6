"""Products, triangular factors and substitution.

Each algorithm takes a tile and an option, and returns the lanes whose results are valid, as bits.
The other lanes fall back to LAPACK. `interleaved.py` lays out the slots.
"""

from __future__ import annotations

from typing import Any

from phi.backends.cpu.jit import helper
from phi.backends.cpu.lanes.basics import (
    conjugate,
    is_ordinary,
    permute_rows,
    set_identity,
    subtract_product,
    swap_rows,
)
from phi.backends.cpu.lanes.vectors import (
    exponent_of,
    lanes_of,
    norm2,
    size,
    sqrt,
    unit_scale,
    where,
)
from phi.backends.cpu.lanes.views import flipped, matrix, real_matrix

ALL_LANES = -1
# A pivot that has lost this share of its digits may be zero to LAPACK, which then decides.
_LOST = 0.75


def matmul(tile: Any, _: int) -> int:
    a, b, c = matrix(tile, 0), matrix(tile, 1), matrix(tile, 2)
    rows, columns = len(c), len(c.T)
    for i in range(0, rows, 2):
        below = min(i + 1, rows - 1)  # an odd row or column is computed twice
        for j in range(0, columns, 2):
            beside = min(j + 1, columns - 1)
            c00 = c01 = c10 = c11 = 0
            for k in range(len(b)):
                a0, a1, b0, b1 = a[i, k], a[below, k], b[k, j], b[k, beside]
                c00 += a0 * b0
                c01 += a0 * b1
                c10 += a1 * b0
                c11 += a1 * b1
            c[i, j], c[i, beside], c[below, j], c[below, beside] = c00, c01, c10, c11
    return ALL_LANES


def cholesky(tile: Any, _: int) -> int:
    a, valid = matrix(tile, 0), ALL_LANES
    for j in range(len(a)):
        diagonal = a[j, j].real
        conjugate(a[j, :j])
        subtract_product(a[j + 1 :, j], a[j + 1 :, :j], a[j, :j])
        conjugate(a[j, :j])
        pivot = diagonal
        for k in range(j):
            pivot -= norm2(a[j, k])
        valid &= lanes_of(is_ordinary(pivot) & (pivot > pivot.eps**_LOST * diagonal))
        a[j, j] = root = sqrt(pivot)
        scale = 1 / root
        for i in range(j + 1, len(a)):
            a[i, j] *= scale
    return valid


@helper
def _substitute(lower: Any, b: Any, is_unit: bool) -> int:
    """Replace b by the solution of `lower @ x = b`."""
    valid = ALL_LANES
    for i in range(len(b)):
        subtract_product(b[i], b[:i].T, lower[i, :i])
        if not is_unit:
            valid &= lanes_of(is_ordinary(size(lower[i, i])))
            scale = 1 / lower[i, i]
            for k in range(len(b.T)):
                b[i, k] *= scale
    return valid


@helper
def _substitute_back(upper: Any, b: Any) -> int:
    return _substitute(flipped(flipped(upper).T).T, flipped(b), False)


def triangular_solve(tile: Any, is_unit: int) -> int:
    return _substitute(matrix(tile, 0), matrix(tile, 1), is_unit != 0)


@helper
def _conjugate_all(b: Any) -> None:
    for k in range(len(b.T)):
        conjugate(b[:, k])


def cholesky_solve(tile: Any, is_conjugated: int) -> int:
    """Solve L L^H x = b as L z = b and L^T conj(x) = conj(z). An upper factor is conj(L)^T."""
    lower, b = matrix(tile, 0), matrix(tile, 1)
    if is_conjugated:
        _conjugate_all(b)
    _substitute(lower, b, False)
    _conjugate_all(b)
    valid = _substitute_back(lower.T, b)
    if not is_conjugated:
        _conjugate_all(b)
    return valid


@helper
def _factor(a: Any, pivots: Any) -> int:
    """Crout's LU with partial pivoting, whose every step is a product of finished parts."""
    valid = ALL_LANES
    for j in range(len(pivots)):
        subtract_product(a[j:, j], a[j:, :j], a[:j, j])
        largest, row = size(a[j, j]), j
        for i in range(j + 1, len(a)):
            candidate = size(a[i, j])
            is_larger = candidate > largest
            row = where(is_larger, 0 * largest + i, row)
            largest = where(is_larger, candidate, largest)
        pivots[j] = row
        swap_rows(a, j, pivots[j])
        cancelled = 0  # no multiplier is above 1, so this bounds what the pivot was made from
        for k in range(j):
            cancelled += size(a[k, j])
        valid &= lanes_of(is_ordinary(largest) & (largest > largest.eps**_LOST * cancelled))
        scale = 1 / a[j, j]
        for i in range(j + 1, len(a)):
            a[i, j] *= scale
        subtract_product(a[j, j + 1 :], a[:j, j + 1 :].T, a[j, :j])
    return valid


def lu(tile: Any, _: int) -> int:
    pivots = real_matrix(tile, 1)[0]
    valid = _factor(matrix(tile, 0), pivots)
    for j in range(len(pivots)):
        pivots[j] += 1
    return valid


def solve(tile: Any, inverts: int) -> int:
    a, pivots, b = matrix(tile, 0), real_matrix(tile, 1)[0], matrix(tile, 2)
    if inverts:
        set_identity(b)
    valid = _factor(a, pivots)
    permute_rows(b, pivots)
    _substitute(a, b, True)
    _substitute_back(a, b)
    return valid


def determinant(tile: Any, is_split: int) -> int:
    """The determinant, or if it is split, its sign, a modulus near 1 and a power of two."""
    a, pivots = matrix(tile, 0), real_matrix(tile, 1)[0]
    valid = _factor(a, pivots)
    product, exponent = 1, 0
    for j in range(len(a)):
        product *= where(pivots[j] == j, a[j, j], -a[j, j])
        magnitude = size(product)
        valid &= lanes_of(is_ordinary(magnitude))
        if is_split:
            product *= unit_scale(magnitude)
            exponent += exponent_of(magnitude)
    if is_split:
        real_matrix(tile, 3)[0, 0] = modulus = sqrt(norm2(product))
        real_matrix(tile, 4)[0, 0] = exponent
        product /= modulus
    matrix(tile, 2)[0, 0] = product
    return valid
