"""The `Solvers` routines on SciPy's LAPACK.

LAPACK reads a C-ordered matrix as its transpose. For the triangular routines, naming the other
triangle and the other side makes up for that, with no copy.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi.backends.common.linalg.solvers import Transpose
from phi.backends.cpu import grading, workspace
from phi.backends.cpu.fortran import INTEGER, MAX_INTEGER, Each, Scratch, call_each
from phi.core.dtypes import is_complex, limits_of

# These routines report only bad sizes, which InferMeta rules out, and zero pivots.
_UNREAD_INFO = Scratch(1, INTEGER)
_PIECE_SIZE = 1 << 23  # elements that NumPy handles at a time, since Ctrl-C waits for it
_MAX_KEPT_SIZES = 256
_work_sizes: dict[tuple[Any, ...], int] = {}  # a query costs as much as several small matrices


def _pieces(x: Any) -> list[slice]:
    if not x.size:
        return []
    step = max(1, _PIECE_SIZE * len(x) // x.size)
    return [slice(start, start + step) for start in range(0, len(x), step)]


def copy(x: Any, part: Callable[[Any], Any] | None = None) -> Any:
    if x.size <= _PIECE_SIZE:
        return x.copy(order="C") if part is None else np.ascontiguousarray(part(x))
    out = np.empty(x.shape, x.dtype)
    for piece in _pieces(x):
        out[piece] = part(x[piece]) if part else x[piece]
    return out


def first_zero(x: Any) -> Any:
    return _first_true(x.diagonal(0, 1, 2) == 0)


def _first_true(flags: Any) -> Any:
    if flags.shape[1] == 0:
        return np.zeros(len(flags), np.int32)
    return np.where(flags.any(axis=1), flags.argmax(axis=1) + 1, 0).astype(np.int32)


def normalised(x: Any, is_hermitian: bool) -> tuple[Any, Any]:
    a, sizes = copy(x, np.triu if is_hermitian else None), np.zeros(len(x), x.real.dtype)
    if is_hermitian and is_complex(a.dtype):
        np.einsum("kii->ki", a.imag)[...] = 0
    for piece in _pieces(a):
        parts = a[piece].view(sizes.dtype)
        sizes[piece] = found = np.abs(parts).max(axis=(1, 2))
        parts[~np.isfinite(found)] = 0
        np.ldexp(parts, -_exponents(found)[:, None, None], out=parts)
    return a, sizes


def restore(values: Any, sizes: Any, info: Any) -> None:
    np.ldexp(values, _exponents(sizes)[:, None], out=values)
    info[~np.isfinite(sizes)] = -1


def _exponents(sizes: Any) -> Any:
    # Well above 1, though not so far that LAPACK scales back: it drops what has a subnormal square.
    lift = int(0.3 * limits_of(sizes.dtype).maxexp)
    return np.frexp(np.where(np.isfinite(sizes), sizes, 0))[1] - lift


def potrf(x: Any, upper: bool) -> tuple[Any, Any]:
    count, n, _ = x.shape
    a, info = copy(x, np.triu if upper else np.tril), np.zeros(count, INTEGER)
    call_each(
        "potrf", a.dtype, count, "L" if upper else "U", n, Each(a), n, Each(info), cost=n**3 // 2
    )
    pivots = a.diagonal(0, 1, 2).real  # `info` misses most non-finite input
    fails = ~((pivots > 0) & (pivots < np.inf)) | (np.arange(1, n + 1) == info[:, None])
    return a, _first_true(fails)


def trsm(a: Any, items: Any, b: Any, upper: bool, trans: Transpose, unit: bool) -> None:
    count, n, width = b.shape
    flags = ("R", "L" if upper else "U", trans, "U" if unit else "N")
    one = np.ones(1, b.dtype)
    a = np.require(a, requirements="A")
    arguments = (*flags, width, n, one, Each(a, items), n, Each(b), width)
    call_each("trsm", b.dtype, count, *arguments, cost=n * n * width)


def getrf(x: Any) -> tuple[Any, Any]:
    columns = copy(x.mT)
    count, n, m = columns.shape
    pivots = np.empty((count, min(m, n)), INTEGER)
    arguments = (m, n, Each(columns), m, Each(pivots), _UNREAD_INFO)
    call_each("getrf", columns.dtype, count, *arguments, cost=_cost(columns))
    # OpenBLAS takes a subnormal or NaN pivot for zero, and goes on without dividing by it.
    sizes = np.abs(columns.diagonal(0, 1, 2))
    is_wrong = ((sizes != 0) & ~(sizes >= limits_of(sizes.dtype).tiny)).any(axis=1)
    if is_wrong.any():
        matrices = x[is_wrong]
        pivots[is_wrong] = _unblocked_lu(matrices)
        columns[is_wrong] = matrices.mT
    return columns.mT, pivots.astype(np.int32, copy=False)


@np.errstate(all="ignore")
def _unblocked_lu(a: Any) -> Any:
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
    _with_workspace("geqrf", columns, n, arguments, [_UNREAD_INFO])
    return tau


def orgqr(columns: Any, tau: Any) -> None:
    _, n, m = columns.shape
    name = "ungqr" if is_complex(columns.dtype) else "orgqr"
    arguments = (m, n, tau.shape[-1], Each(columns), m, Each(tau))
    _with_workspace(name, columns, n, arguments, [_UNREAD_INFO])


def permutation(pivots: Any, rows: int, inverse: bool) -> Any:
    count, swaps = pivots.shape
    order = np.tile(np.arange(rows, dtype=np.float64), (count, 1))
    steps = (1, swaps, Each(pivots.astype(INTEGER)), -1 if inverse else 1)
    call_each("laswp", order.dtype, count, 1, Each(order), rows, *steps)
    return order.astype(np.intp)


def eigh(columns: Any, vectors: bool) -> tuple[Any, ...]:
    count, n, _ = columns.shape
    real, has_imaginary = columns.real.dtype, is_complex(columns.dtype)
    least = workspace.least_for_eigh(n, has_imaginary, vectors, MAX_INTEGER)
    w, info = np.empty((count, n), real), np.zeros(count, INTEGER)
    reals, integers = 1 + 5 * n + 2 * n * n * vectors, 3 + 5 * n
    after = [Scratch(reals, real), reals] * has_imaginary + [Scratch(integers, INTEGER), integers]
    before = ("V" if vectors else "N", "L", n, Each(columns), n, Each(w))
    orders = [(p, grading.sort_hermitian(columns[p])) for p in _pieces(columns)]
    name = "heevd" if has_imaginary else "syevd"
    _with_workspace(name, columns, least, before, [*after, Each(info)])
    if not vectors:
        return info, w
    for piece, order in orders:
        grading.unsort_rows(columns[piece].mT, order)
    return info, w, columns.mT


def svd(a: Any, vectors: bool, full: bool) -> tuple[Any, ...]:
    count, m, n = a.shape
    k, real, info = min(m, n), a.real.dtype, np.zeros(count, INTEGER)
    has_imaginary = is_complex(a.dtype)
    least = workspace.least_for_svd(m, n, has_imaginary, vectors, full, MAX_INTEGER)
    u_columns, vh_rows = (1, 1) if not vectors else (m, n) if full else (k, k)
    s = np.empty((count, k), real)
    u, vh = np.empty((count, m, u_columns), a.dtype), np.empty((count, vh_rows, n), a.dtype)
    reals = k * max(5 * k + 7, 2 * max(m, n) + 2 * k + 1) if vectors else 7 * k
    after = [Scratch(reals, real)] * has_imaginary + [Scratch(8 * k, INTEGER), Each(info)]
    job = "N" if not vectors else "A" if full else "S"
    # The transpose is V^* S U^T, so each factor is the other's in LAPACK's order.
    before = (job, n, m, Each(a), n, Each(s), Each(vh), n, Each(u), u_columns)
    orders = [(p, *grading.sort_general(a[p])) for p in _pieces(a)]
    _with_workspace("gesdd", a, least, before, after, cost=k * (max(m, n) ** 2 if full else m * n))
    if not vectors:
        return info, s
    for piece, rows, columns in orders:
        grading.unsort_rows(u[piece], rows)
        grading.unsort_rows(vh[piece].mT, columns)
    return info, s, u, vh


def _eigenvalues(columns: Any) -> tuple[Any, list[Any], list[Any]]:
    """Return room for them, the arguments that name it, and the workspace of a complex routine."""
    count, n, _ = columns.shape
    parts = np.empty((1 if is_complex(columns.dtype) else 2, count, n), columns.dtype)
    reals = [Scratch(2 * n, columns.real.dtype)] * is_complex(columns.dtype)
    return parts, list(map(Each, parts)), reals


def geev(x: Any, vectors: bool) -> tuple[Any, ...]:
    columns, (count, n, _) = copy(x.mT), x.shape
    (parts, values, reals), info = _eigenvalues(columns), np.zeros(count, INTEGER)
    rows = np.empty((count, n, n if vectors else 1), x.dtype)
    sides = (Scratch(1, x.dtype), 1, Each(rows), n)
    before = ("N", "V" if vectors else "N", n, Each(columns), n, *values, *sides)
    _with_workspace("geev", columns, 4 * n, before, [*reals, Each(info)], cost=10 * n**3)
    w = parts[0] if reals else parts[0] + 1j * parts[1]
    if vectors and not reals:  # a pair is stored as the real and imaginary parts of its first
        items, k = np.nonzero(parts[1, :, :-1] > 0)
        first, rows = rows[items, k] + 1j * rows[items, k + 1], rows.astype(w.dtype)
        rows[items, k], rows[items, k + 1] = first, first.conj()
    return (info, w, rows.mT) if vectors else (info, w)


def gees(x: Any) -> tuple[Any, Any, Any]:
    """Return `info`, the Schur forms and their bases."""
    columns, (count, n, _) = copy(x.mT), x.shape
    (_, values, reals), info = _eigenvalues(columns), np.zeros(count, INTEGER)
    rows, unused = np.empty_like(columns), Scratch(1, INTEGER)
    before = ("V", "N", unused, n, Each(columns), n, unused, *values, Each(rows), n)
    _with_workspace("gees", columns, 3 * n, before, [*reals, unused, Each(info)], cost=10 * n**3)
    return info, columns.mT, rows.mT


def trsyl(a: Any, b: Any, c: Any) -> Any:
    """Take columns, and replace c by x with a x + x b = c. Tell whether LAPACK changed nothing."""
    (count, n, m), info = c.shape, np.zeros(len(c), INTEGER)
    scale = np.ones(count, c.real.dtype)
    arguments = ("N", "N", 1, m, n, Each(a), m, Each(b), n, Each(c), m, Each(scale), Each(info))
    call_each("trsyl", c.dtype, count, *arguments, cost=m * n * (m + n))
    return not info.any() and (scale == 1).all()


def tgsyl(a: Any, b: Any, c: Any) -> Any:
    """Do the same for x - a x b = c, as the pair of equations x - y b = c and a x - y = 0."""
    (count, n, m), info = c.shape, np.zeros(len(c), INTEGER)
    scale, unused = np.ones(count, c.real.dtype), np.zeros(count, c.dtype)
    left, right = (Each(np.tile(np.eye(k, dtype=c.dtype), (count, 1, 1))) for k in (m, n))
    first = (left, m, Each(b), n, Each(c), m)
    second = (Each(a), m, right, n, Each(np.zeros_like(c)), m)
    work = (Each(unused), Each(unused), 1, Each(np.zeros((count, m + n + 2), INTEGER)))
    arguments = ("N", 0, m, n, *first, *second, Each(scale), *work, Each(info))
    call_each("tgsyl", c.dtype, count, *arguments, cost=2 * m * n * (m + n))
    return not info.any() and (scale == 1).all()


def gtsv(dl: Any, d: Any, du: Any, columns: Any) -> Any:
    """Overwrite the diagonals, replace the right sides by the solutions, and return `info`."""
    (count, k, n), info = columns.shape, np.zeros(len(columns), INTEGER)
    arguments = (n, k, Each(dl[:, 1:]), Each(d), Each(du), Each(columns), n, Each(info))
    call_each("gtsv", d.dtype, count, *arguments, cost=8 * n * k)
    return info


def _cost(a: Any) -> int:
    return math.prod(a.shape[1:]) * int(min(a.shape[1:]))


def _with_workspace(
    name: str, a: Any, least: int, before: Sequence[Any], after: Sequence[Any], cost: int = 0
) -> None:
    """Call a routine that takes `work` and `lwork` between `before` and `after`."""
    if not a.size:
        return
    key = (name, a.dtype, *(value for value in before if isinstance(value, int | str)))
    if (size := _work_sizes.get(key)) is None:
        advice = np.zeros(1, a.dtype)
        call_each(name, a.dtype, 1, *before, advice, -1, *after)
        if len(_work_sizes) > _MAX_KEPT_SIZES:
            _work_sizes.clear()
        size = _work_sizes[key] = workspace.chosen(advice[0], least, MAX_INTEGER)
    arguments = (*before, Scratch(size, a.dtype), size, *after)
    call_each(name, a.dtype, len(a), *arguments, cost=cost or _cost(a))
