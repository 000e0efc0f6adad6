"""The sizes of LAPACK's work arrays.

LAPACK computes them in its own integers, usually of 32 bits, and does not notice when they wrap
around. So its answer to a query is only advice, and the least sizes are worked out here.
"""

from __future__ import annotations

from typing import Any

from phi.core.errors import InvalidArgument


def chosen(advice: Any, least: int, limit: int) -> int:
    """Return the `lwork` to pass, given what a query put in `work`."""
    return min(max(int(advice.real * 1.001) + 1, least), limit)  # float32 may round a size down


def least_for_eigh(n: int, is_complex: bool, vectors: bool, limit: int) -> int:
    """Return the least `lwork` of syevd or heevd, or refuse a matrix that they cannot index."""
    if not vectors:
        return 2 * n + 1
    reals = 2 * n * n + (5 if is_complex else 6) * n + 1
    _check(reals, limit, "eigenvectors", (n, n), "eigvalsh")
    return n * n + 2 * n if is_complex else reals


def least_for_svd(m: int, n: int, is_complex: bool, vectors: bool, full: bool, limit: int) -> int:
    """Return the least `lwork` of gesdd, or refuse a matrix that it cannot index."""
    k, side = sorted((m, n))
    if not vectors:
        return 10 * k if side >= 2 * k else 10 * k + side
    is_long = side >= (17 * k // 9 if is_complex else 11 * k // 6)  # so it starts with a QR
    least = k * k * is_long + (3 * k if is_complex else 3 * k * k + 7 * k)
    if full or not is_long:
        least = max(least, k * k * is_long + 2 * k + side)
    reals = k * max(5 * k + 5, 0 if is_long else 2 * side + 2 * k + 1) * is_complex
    factor = side * (side if full else k)  # which SciPy's own svd also refuses to let overflow
    _check(max(least, reals, factor), limit, "singular vectors", (m, n), "svdvals")
    return least


def _check(size: int, limit: int, wanted: str, shape: tuple[int, int], other: str) -> None:
    if size > limit:
        raise InvalidArgument(
            f"the {wanted} of a {shape[0]} x {shape[1]} matrix need an array of {size:,} numbers, "
            f"and SciPy's LAPACK can index {limit:,}; phi.{other} gives the values alone"
        )
