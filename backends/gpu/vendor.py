"""The `Solvers` routines on cuSOLVER and cuBLAS, and on `dense.cu` where they have no batch form.

This is the only module that uses CuPy's raw bindings, which are not part of its public API.
A few large matrices go one at a time to the blocked routines; any other batch is one launch.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
from cupy_backends.cuda.libs import cublas, cusolver

from phi.backends.common.solvers import Transpose
from phi.backends.gpu import compiler

_PREFIXES = {"float32": "s", "float64": "d", "complex64": "c", "complex128": "z"}
_OPERATIONS = {"N": cublas.CUBLAS_OP_N, "T": cublas.CUBLAS_OP_T, "C": cublas.CUBLAS_OP_C}
_MAX_LOOP = 64  # matrices that are ever launched one at a time
_MAX_BATCH = 1 << 20  # matrices per batched call, whose sizes and offsets are 32-bit
_MAX_COLUMNS = 1 << 18  # right-hand sides per call; trsmBatched fails above 524,280
# At these sizes cuSOLVER's complex LU gave determinants five times LAPACK's error; ours does not.
_MAX_OWN_COMPLEX_LU = 256
# The Jacobi routines count their workspace in 32 bits.
_MAX_JACOBI_BATCH, _MAX_JACOBI_ELEMENTS = 1 << 16, 1 << 26


def potrf(a: Any, upper: bool) -> Any:
    count, n, _ = a.shape
    handle, fill = cupy.cuda.Device().cusolver_handle, _fill_mode(upper)
    info = cupy.empty(count, np.int32)
    if _is_few_large(count, n):
        size = _routine(cusolver, "potrf_bufferSize", a)(handle, fill, n, a.data.ptr, n)
        work = cupy.empty(size, a.dtype)
        for matrix, status in zip(_addresses(a), _addresses(info), strict=True):
            _routine(cusolver, "potrf", a)(handle, fill, n, matrix, n, work.data.ptr, size, status)
    else:
        pointers = _pointers(a)
        for part, size in _parts(count, _MAX_BATCH):
            arrays = (pointers[part].data.ptr, n, info[part].data.ptr)
            _routine(cusolver, "potrfBatched", a)(handle, fill, n, *arrays, size)
    # Unlike LAPACK, cuSOLVER may use the other triangle as scratch space.
    cupy.copyto(a, 0, where=cupy.tri(n, k=-1, dtype=bool) if upper else ~cupy.tri(n, dtype=bool))
    return info


def trsm(a: Any, items: Any, b: Any, upper: bool, trans: Transpose, unit: bool) -> None:
    count, n, width = b.shape
    one = np.ones(1, b.dtype)
    diagonal = cublas.CUBLAS_DIAG_UNIT if unit else cublas.CUBLAS_DIAG_NON_UNIT
    handle = cupy.cuda.Device().cublas_handle
    flags = (handle, cublas.CUBLAS_SIDE_RIGHT, _fill_mode(upper), _OPERATIONS[trans], diagonal)
    if _is_few_large(count, n) and (items is None or len(a) == 1):
        solve = _routine(cublas, "trsm", b)
        for triangle, right in zip(_addresses(a) * (count // len(a)), _addresses(b), strict=True):
            solve(*flags, width, n, one.ctypes.data, triangle, n, right, width)
        return
    solve, triangles = _routine(cublas, "trsmBatched", b), _pointers(a, items)
    for columns, taken in _parts(width, _MAX_COLUMNS):
        rights = _pointers(b[..., columns])
        for part, size in _parts(count, _MAX_BATCH):
            arrays = (triangles[part].data.ptr, n, rights[part].data.ptr, width)
            solve(*flags, taken, n, one.ctypes.data, *arrays, size)


def getrf(columns: Any, original: Any) -> Any:
    count, n, m = columns.shape
    pivots, info = cupy.empty((count, min(m, n)), np.int32), cupy.empty(count, np.int32)
    is_own = columns.dtype.kind == "c" and max(m, n) <= _MAX_OWN_COMPLEX_LU
    if _is_few_large(count, max(m, n)) and not is_own:
        handle = cupy.cuda.Device().cusolver_handle
        size = _routine(cusolver, "getrf_bufferSize", columns)(handle, m, n, columns.data.ptr, m)
        work, factor = cupy.empty(size, columns.dtype), _routine(cusolver, "getrf", columns)
        # cuSOLVER writes a zero over a NaN pivot, which can leave factors that look fine.
        is_not_finite = ~cupy.isfinite(columns).all(axis=(1, 2), keepdims=True)
        for matrix, swaps in zip(_addresses(columns), _addresses(pivots), strict=True):
            factor(handle, m, n, matrix, m, work.data.ptr, swaps, info.data.ptr)
        cupy.copyto(columns, np.nan, where=is_not_finite)
    elif m == n and columns.dtype.kind != "c":  # for complex, cuBLAS's pivots are not LAPACK's
        handle, pointers = cupy.cuda.Device().cublas_handle, _pointers(columns)
        for part, size in _parts(count, _MAX_BATCH):
            arrays = (pointers[part].data.ptr, n, pivots[part].data.ptr, info[part].data.ptr)
            _routine(cublas, "getrfBatched", columns)(handle, n, *arrays, size)
    else:
        _block_per_matrix("getrf", columns, pivots)
    return pivots


def geqrf(columns: Any) -> Any:
    count, n, m = columns.shape
    tau = cupy.empty((count, min(m, n)), columns.dtype)
    if _is_few_large(count, max(m, n)):
        handle = cupy.cuda.Device().cusolver_handle
        size = _routine(cusolver, "geqrf_bufferSize", columns)(handle, m, n, columns.data.ptr, m)
        _householder_loop("geqrf", columns, tau, (m, n), size)
    else:
        _block_per_matrix("geqrf", columns, tau)
    return tau


def orgqr(columns: Any, tau: Any) -> None:
    count, n, m = columns.shape
    steps = tau.shape[-1]
    if _is_few_large(count, m):
        name = "ungqr" if columns.dtype.kind == "c" else "orgqr"
        handle, arrays = cupy.cuda.Device().cusolver_handle, (columns.data.ptr, m, tau.data.ptr)
        size = _routine(cusolver, f"{name}_bufferSize", columns)(handle, m, n, steps, *arrays)
        _householder_loop(name, columns, tau, (m, n, steps), size)
    else:
        _block_per_matrix("orgqr", columns, tau, steps)


def permutation(pivots: Any, rows: int, inverse: bool) -> Any:
    count, swaps = pivots.shape
    order = cupy.empty((count, rows), np.int64)
    kernel = compiler.kernel("dense.cu", "permutation", np.dtype(np.float32))
    kernel((-(-count // 128),), (128,), (pivots, order, count, rows, swaps, int(inverse)))
    return order


def eigh(a: Any, vectors: bool) -> tuple[Any, ...]:
    return _in_parts(cupy.linalg.eigh if vectors else lambda part: (cupy.linalg.eigvalsh(part),), a)


def svd(a: Any, vectors: bool, full: bool) -> tuple[Any, ...]:
    def decompose(part: Any) -> tuple[Any, ...]:
        if not vectors:
            return (cupy.linalg.svd(part, compute_uv=False),)
        u, s, vh = cupy.linalg.svd(part, full_matrices=full)
        return s, u, vh

    return _in_parts(decompose, a)


def _in_parts(decompose: Callable[[Any], tuple[Any, ...]], a: Any) -> tuple[Any, ...]:
    """CuPy takes a stack to the Jacobi routines, and a lone matrix to the blocked ones."""
    count, m, n = a.shape
    if _is_few_large(count, 2 * min(m, n)):
        return tuple(map(cupy.stack, zip(*map(decompose, a), strict=True)))
    at_once = max(min(_MAX_JACOBI_BATCH, _MAX_JACOBI_ELEMENTS // max(m, n) ** 2), 1)
    results = [decompose(a[part]) for part, _ in _parts(count, at_once)]
    return (
        results[0]
        if len(results) == 1
        else tuple(map(cupy.concatenate, zip(*results, strict=True)))
    )


def _householder_loop(name: str, columns: Any, tau: Any, sizes: tuple[int, ...], size: int) -> None:
    handle, routine = cupy.cuda.Device().cusolver_handle, _routine(cusolver, name, columns)
    work, info = cupy.empty(size, columns.dtype), cupy.empty(1, np.int32)
    for matrix, scales in zip(_addresses(columns), _addresses(tau), strict=True):
        routine(handle, *sizes, matrix, sizes[0], scales, work.data.ptr, size, info.data.ptr)


def _block_per_matrix(name: str, columns: Any, vector: Any, *more: int) -> None:
    count, n, m = columns.shape
    warps = min(max(m * n // 512, 1), n, 16)
    kernel = compiler.kernel("dense.cu", name, columns.dtype)
    kernel((count,), (32 * warps,), (columns, vector, m, n, *more))


def _is_few_large(count: int, size: int) -> bool:
    return count <= min(size // 64, _MAX_LOOP)


def _routine(library: Any, name: str, array: Any) -> Any:
    return getattr(library, _PREFIXES[array.dtype.name] + name)


def _fill_mode(upper: bool) -> Any:
    """Name the other triangle, since the libraries read a C-ordered matrix as its transpose."""
    return cublas.CUBLAS_FILL_MODE_LOWER if upper else cublas.CUBLAS_FILL_MODE_UPPER


def _parts(total: int, limit: int) -> list[tuple[slice, int]]:
    return [(slice(i, i + limit), min(limit, total - i)) for i in range(0, total, limit)]


def _addresses(stack: Any) -> list[int]:
    return [stack.data.ptr + item * stack.strides[0] for item in range(len(stack))]


def _pointers(stack: Any, items: Any = None) -> Any:
    """Return the address of each matrix, as a device array."""
    items = cupy.arange(len(stack), dtype=np.int64) if items is None else items
    return items * stack.strides[0] + stack.data.ptr
