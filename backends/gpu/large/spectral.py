"""Eigenvalues and singular values, of finite matrices of size about 1."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import cupy
import cupyx
import numpy as np

from phi.backends.gpu import compiler, failure_flag
from phi.backends.gpu.large import libraries, qr, routes, stacks, triangular
from phi.backends.gpu.large.libraries import LOWER, type_code
from phi.core.dtypes import complex_of, epsilon, real_of
from phi.core.errors import Unavailable

# XsyevBatched fails on larger batches, and its workspace is many times their size.
_MAX_EIGH_BATCH, _MAX_EIGH_ELEMENTS = 1 << 13, 1 << 26
_LANE_BYTES = 64  # that the lanes of a pair take from a column at once, in shared memory
_MAX_GRADED_SIDE = 512  # beyond which Jacobi's method would take one block too long


def eigh(columns: Any, vectors: bool) -> tuple[Any, ...]:
    """cuSOLVER loses the small eigenvalues of a graded definite matrix, so that is done again.

    If it is R^H R, they are the squares of R's singular values, which Jacobi's method keeps.
    """
    n = columns.shape[-1]
    libraries.refuse_beyond_32_bits("eigh", n, n)
    items, factors = _graded_factors(columns)
    info, w = _by_tridiagonal(columns, vectors)
    if vectors:
        qr.reorthogonalise(columns)
    if len(items):
        info[items], s, _, vh = _by_jacobi(factors, n * vectors)
        w[items] = s[:, ::-1] ** 2
        if vectors:
            columns[items] = vh[:, ::-1].conj()
    return (info, w, columns.swapaxes(1, 2)) if vectors else (info, w)


def _graded_factors(columns: Any) -> tuple[Any, Any]:
    """Return which matrices are graded and positive definite, and the columns of each one's R."""
    if not compiler.runs_cuda() or columns.shape[-1] > _MAX_GRADED_SIDE:
        return (), None
    is_graded = stacks.has_graded_diagonal(columns)
    if not failure_flag.is_any_set(is_graded):
        return (), None
    items = np.flatnonzero(is_graded.get())
    factors, info = triangular.potrf(columns[items], upper=True)
    is_definite = info.get() == 0
    return items[is_definite], stacks.copy(factors[is_definite].conj().swapaxes(1, 2))


def _by_tridiagonal(columns: Any, vectors: bool) -> tuple[Any, Any]:
    """Return `info` and the values. The vectors replace the matrices."""
    count, n, _ = columns.shape
    w, info = cupy.ndarray((count, n), real_of(columns.dtype)), cupy.ndarray(count, np.int32)
    is_batched = libraries.has_wide_solver("syevBatched") and not routes.loops_eigh(
        count, n, columns.itemsize
    )
    at_once = max(1, min(_MAX_EIGH_BATCH, _MAX_EIGH_ELEMENTS // n**2)) if is_batched else 1
    for start, size in stacks.parts(count, at_once):
        if libraries.has_wide_solver("syevd"):
            matrices, values, status = (
                x.data.ptr + start * x.strides[0] for x in (columns, w, info)
            )
            kind = type_code(columns)
            before = (int(vectors), LOWER, n, kind, matrices, n, type_code(w), values, kind)
            name = "syevBatched" if is_batched else "syevd"
            libraries.wide_solver(name, before, [status], size * is_batched)
        else:
            with _noting_failure(info, start):
                w[start], columns[start].T[...] = cupy.linalg.eigh(columns[start].T)
    return info, w


@contextmanager
def _noting_failure(info: Any, item: int) -> Iterator[None]:
    """CuPy's functions tell of a failure only by raising, and only if asked."""
    info[item] = 0
    try:
        with cupyx.errstate(linalg="raise"):
            yield
    except np.linalg.LinAlgError:
        info[item] = 1


def geev(x: Any, vectors: bool) -> tuple[Any, ...]:
    if not libraries.has_wide_solver("geev"):
        raise Unavailable("on a GPU, a general matrix of more than 8 rows needs CUDA 12.6.2")
    (count, n, _), dtype = x.shape, complex_of(x.dtype)
    info, w = cupy.ndarray(count, np.int32), cupy.zeros((count, n), dtype)
    v = cupy.zeros((count, n, n * vectors), dtype)
    for i, matrix in enumerate(x):
        with _noting_failure(info, i):
            if vectors:
                w[i], v[i] = cupy.linalg.eig(matrix)
            else:
                w[i] = cupy.linalg.eigvals(matrix)
    return (info, w, v) if vectors else (info, w)


def svd(a: Any, vectors: bool, full: bool) -> tuple[Any, ...]:
    count, m, n = a.shape
    libraries.refuse_beyond_32_bits("the SVD", *([max(m, n)] * 2 if vectors and full else [m, n]))
    fits = bool(_room(max(m, n), min(m, n), a.itemsize))
    decompose = _one_at_a_time if routes.loops_svd(count, m, n, fits) else _by_jacobi
    # Both take the columns of a tall matrix. The rows of a wide one are its transpose's columns.
    columns = a if m <= n else stacks.copy(a.swapaxes(1, 2))
    info, s, u, vh = decompose(columns, (max if full else min)(m, n) if vectors else 0)
    if not vectors:
        return info, s
    return (info, s, vh.swapaxes(1, 2), u) if m <= n else (info, s, u.swapaxes(1, 2), vh)


def _room(m: int, n: int, itemsize: int) -> int:
    """Return the bytes of shared memory for W and V, as in `Columns.staged`, or 0 if too many."""
    size = sum(n * (-(-side * itemsize // _LANE_BYTES) | 1) * _LANE_BYTES for side in (m, n))
    return compiler.shared_bytes_if_fit(size)


def _by_jacobi(columns: Any, width: int) -> tuple[Any, Any, Any, Any]:
    """Return `info`, the values, and unless `width` is 0, that many columns of U, and V^H."""
    (count, n, m), dtype = columns.shape, columns.dtype
    info, (norms, s) = cupy.ndarray(count, np.int32), cupy.ndarray((2, count, n), real_of(dtype))
    v, vh = (cupy.ndarray((count, n, n), dtype) if width else None for _ in range(2))
    u = cupy.zeros((count, width, m), dtype)
    room = _room(m, n, dtype.itemsize)
    lanes = _LANE_BYTES // dtype.itemsize if room else 32
    launch = (count,), (32 * min(-(-n * lanes // 64), 32),)
    orthogonalise = compiler.kernel("large/jacobi.cu", "orthogonalise", dtype, LANES=lanes)
    orthogonalise(*launch, (columns, v, norms, info, m, n), room)
    sort_columns = compiler.kernel("large/jacobi.cu", "sort_columns", dtype, LANES=lanes)
    sort_columns(*launch, (columns, v, norms, s, u, vh, m, n, width))
    if vh is not None:
        # Merely normalising the columns would give no U that is orthogonal where values vanish.
        vh *= qr.replace_by_q(u)[:, :n]
    return info, s, u, vh


def _one_at_a_time(columns: Any, width: int) -> tuple[Any, Any, Any, Any]:
    (count, n, m), dtype = columns.shape, columns.dtype
    info, s = cupy.zeros(count, np.int32), cupy.ndarray((count, n), real_of(dtype))
    u, v = cupy.ndarray((count, width, m), dtype), cupy.ndarray((count, n, n * bool(width)), dtype)
    for i, matrix in enumerate(columns):
        if not width:
            with _noting_failure(info, i):
                s[i] = cupy.linalg.svd(matrix, compute_uv=False)
        elif not _by_polar_decomposition(matrix, s[i], u[i], v[i]):
            with _noting_failure(info, i):
                left, s[i], right = cupy.linalg.svd(matrix.T, full_matrices=width > n)
                u[i], v[i] = left.T, right.conj()
    if width:
        qr.reorthogonalise(u)
        qr.reorthogonalise(v)
    return info, s, u, v.conj()


def _by_polar_decomposition(columns: Any, s: Any, u: Any, v: Any) -> bool:
    """Tell whether this far faster method succeeded without having to perturb the matrix.

    It does not suit graded rows or columns, whose small values it loses.
    """
    if not libraries.has_wide_solver("gesvdp"):
        return False
    (n, m), kind, a = columns.shape, type_code(columns), columns.copy()
    info, perturbation = cupy.ndarray((), np.int32), ctypes.c_double()
    factors = (type_code(s), s.data.ptr, kind, u.data.ptr, m, kind, v.data.ptr, n)
    before = (1, int(len(u) == n), m, n, kind, a.data.ptr, m, *factors, kind)
    libraries.wide_solver("gesvdp", before, [info.data.ptr, ctypes.addressof(perturbation)])
    if info.item() or perturbation.value:
        return False
    values, half = s.get(), epsilon(s.dtype) ** 0.5
    if values[-1] > half * values[0]:
        return True
    lines = (abs(columns).max(axis=axis).get() for axis in (0, 1))
    return not any(0 < sizes.min() < half * sizes.max() for sizes in lines)
