"""Cholesky factors and triangular solves."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import cupy
import numpy as np

from phi.backends.common.linalg.solvers import Transpose
from phi.backends.gpu.large import libraries, routes, stacks
from phi.backends.gpu.large.libraries import LOWER, UPPER, blas, solver
from phi.core.dtypes import DType, is_complex

_MAX_PLAIN_CALL = 512  # up to this size, spare the 64-bit routine's calls through ctypes
_MAX_BATCH = 65_535  # matrices per batched call, whose sizes and offsets are 32-bit
_MAX_COLUMNS = 1 << 18  # right-hand sides per call; trsmBatched fails above 524,280


def potrf(x: Any, upper: bool) -> tuple[Any, Any]:
    # cuSOLVER is faster on what it sees as the lower triangle.
    a = stacks.copy(x if upper else x.swapaxes(1, 2), low=0)
    count, n, _ = a.shape
    info = cupy.ndarray(count, np.int32)
    if routes.loops_potrf(count, n):
        for matrix, status in zip(stacks.addresses(a), stacks.addresses(info), strict=True):
            _potrf(a, matrix, status)
    else:
        pointers = stacks.pointers(a)
        for start, size in stacks.parts(count, _MAX_BATCH):
            arrays = (pointers.data.ptr + 8 * start, n, info.data.ptr + 4 * start)
            solver("potrfBatched", a.dtype)(LOWER, n, *arrays, size)
    stacks.finish_cholesky(a, info)
    return a if upper else a.swapaxes(1, 2), info


def _potrf(a: Any, matrix: int, status: int) -> None:
    n = a.shape[-1]
    if n > _MAX_PLAIN_CALL and libraries.has_wide_solver("potrf"):
        kind = libraries.type_code(a)
        libraries.wide_solver("potrf", (LOWER, n, kind, matrix, n, kind), [status])
        return
    libraries.refuse_beyond_32_bits("Cholesky", n, n)
    size = _potrf_room(n, a.dtype, a.data.device_id)
    work = cupy.ndarray(size, a.dtype)
    solver("potrf", a.dtype)(LOWER, n, matrix, n, work.data.ptr, size, status)


@lru_cache(maxsize=256)
def _potrf_room(n: int, dtype: DType, device: int) -> int:
    return int(solver("potrf_bufferSize", dtype)(LOWER, n, 0, n))


def trsm(a: Any, items: Any, b: Any, upper: bool, trans: Transpose, unit: bool) -> None:
    count, n, width = b.shape
    fill, diagonal = LOWER if upper else UPPER, libraries.UNIT if unit else libraries.NON_UNIT
    one = libraries.constant(1, b.dtype)
    # The library sees B^T, and so solves from the right. One column is as good as its transpose,
    # and is solved faster from the left.
    from_left = width == 1 and (trans != "C" or not is_complex(b.dtype))
    operation = libraries.OPERATIONS[("T" if trans == "N" else "N") if from_left else trans]
    flags = (libraries.LEFT if from_left else libraries.RIGHT, fill, operation, diagonal)
    pitch = n if from_left else width

    def sides(columns: int) -> tuple[int, int]:
        return (n, 1) if from_left else (columns, n)

    if routes.loops_trsm(count, n, width) and (items is None or len(a) == 1):
        triangles = stacks.addresses(a) * (count // len(a))
        for triangle, right in zip(triangles, stacks.addresses(b), strict=True):
            blas("trsm", b.dtype)(*flags, *sides(width), one, triangle, n, right, pitch)
        return
    lefts = stacks.pointers(a, items)
    for first, taken in stacks.parts(width, _MAX_COLUMNS):
        rights = stacks.pointers(b[..., first:])
        for start, size in stacks.parts(count, _MAX_BATCH):
            arrays = (lefts.data.ptr + 8 * start, n, rights.data.ptr + 8 * start, pitch)
            blas("trsmBatched", b.dtype)(*flags, *sides(taken), one, *arrays, size)
