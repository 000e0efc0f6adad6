"""The `Solvers` routines on SciPy's LAPACK, and on NumPy's where that already loops in C.

LAPACK reads a C-ordered matrix as its transpose. For the triangular routines, naming the other
triangle and the other side makes up for that, with no copy.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.backends.common.solvers import Transpose
from phi.backends.cpu.fortran import INTEGER, Each, call_each, with_workspace


def potrf(a: Any, upper: bool) -> Any:
    count, n, _ = a.shape
    info = np.zeros(count, INTEGER)
    call_each("potrf", a.dtype, count, "L" if upper else "U", n, Each(a), n, Each(info))
    return info


def trsm(a: Any, items: Any, b: Any, upper: bool, trans: Transpose, unit: bool) -> None:
    count, n, width = b.shape
    flags = ("R", "L" if upper else "U", trans, "U" if unit else "N")
    one = np.ones(1, b.dtype)
    a = np.require(a, requirements="A")
    call_each("trsm", b.dtype, count, *flags, width, n, one, Each(a, items), n, Each(b), width)


def getrf(columns: Any, original: Any) -> Any:
    count, n, m = columns.shape
    pivots = np.empty((count, min(m, n)), INTEGER)
    call_each("getrf", columns.dtype, count, m, n, Each(columns), m, Each(pivots), _unread_info())
    # OpenBLAS takes a subnormal or NaN pivot for zero, and goes on without dividing by it.
    sizes = np.abs(columns.diagonal(0, 1, 2))
    spoiled = ((sizes != 0) & ~(sizes >= np.finfo(sizes.dtype).tiny)).any(axis=1)
    if spoiled.any():
        matrices = original[spoiled.reshape(original.shape[:-2])]
        pivots[spoiled] = _factor_plainly(matrices)
        columns[spoiled] = matrices.mT
    return pivots.astype(np.int32, copy=False)


@np.errstate(all="ignore")
def _factor_plainly(a: Any) -> Any:
    """Eliminate a column at a time, in place, and return the pivots."""
    items, pivots = np.arange(len(a)), []
    for j in range(min(a.shape[1:])):
        row = j + (np.abs(a[:, j:, j].real) + np.abs(a[:, j:, j].imag)).argmax(axis=1)
        a[items, j], a[items, row] = a[items, row], a[items, j]
        pivot = a[:, j, j, None]
        lift = np.where(np.abs(pivot) < 1, 2.0**64, 1).astype(a.dtype)  # complex division inverts
        a[:, j + 1 :, j] = a[:, j + 1 :, j] * lift / np.where(pivot == 0, lift, pivot * lift)
        a[:, j + 1 :, j + 1 :] -= a[:, j + 1 :, j, None] * a[:, None, j, j + 1 :]
        pivots.append(row + 1)
    return np.stack(pivots, axis=1)


def geqrf(columns: Any) -> Any:
    count, n, m = columns.shape
    tau = np.empty((count, min(m, n)), columns.dtype)
    arguments = (m, n, Each(columns), m, Each(tau))
    with_workspace("geqrf", columns.dtype, count, arguments, [_unread_info()])
    return tau


def orgqr(columns: Any, tau: Any) -> None:
    count, n, m = columns.shape
    name = "ungqr" if columns.dtype.kind == "c" else "orgqr"
    arguments = (m, n, tau.shape[-1], Each(columns), m, Each(tau))
    with_workspace(name, columns.dtype, count, arguments, [_unread_info()])


def permutation(pivots: Any, rows: int, inverse: bool) -> Any:
    count, swaps = pivots.shape
    order = np.tile(np.arange(rows, dtype=np.float64), (count, 1))
    steps = (1, swaps, Each(pivots.astype(INTEGER)), -1 if inverse else 1)
    call_each("laswp", order.dtype, count, 1, Each(order), rows, *steps)
    return order.astype(np.intp)


def eigh(a: Any, vectors: bool) -> tuple[Any, ...]:
    return np.linalg.eigh(a) if vectors else (np.linalg.eigvalsh(a),)


def svd(a: Any, vectors: bool, full: bool) -> tuple[Any, ...]:
    if not vectors:
        return (np.linalg.svdvals(a),)
    u, s, vh = np.linalg.svd(a, full_matrices=full)
    return s, u, vh


def _unread_info() -> Any:
    """These routines report only bad sizes, which InferMeta rules out, and zero pivots."""
    return np.zeros(1, INTEGER)
