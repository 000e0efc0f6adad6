"""Pivoted LU, and the permutations of its pivots."""

from __future__ import annotations

from typing import Any

import cupy
import numpy as np

from phi.backends.gpu import compiler
from phi.backends.gpu.large import libraries, routes, stacks
from phi.backends.gpu.large.libraries import blas, solver

_THREADS = 128
_PANEL_BYTES = 128 * 1024  # half of a multiprocessor's registers


def getrf(x: Any, may_overwrite: bool = False) -> tuple[Any, Any]:
    count, m, n = x.shape
    libraries.refuse_beyond_32_bits("LU", m, n)
    pivots = cupy.ndarray((count, min(m, n)), np.int32)
    if routes.loops_getrf(count, m):
        return _one_at_a_time(x, pivots), pivots
    return by_panels(x if may_overwrite else stacks.copy(x), pivots), pivots


def _one_at_a_time(x: Any, pivots: Any) -> Any:
    count, m, n = x.shape
    sizes = cupy.zeros(count, np.int32)
    columns = stacks.copy(x.swapaxes(1, 2), sizes=sizes)
    size = solver("getrf_bufferSize", x.dtype)(m, n, columns.data.ptr, m)
    work, info = cupy.ndarray(size, x.dtype), cupy.ndarray(1, np.int32)
    for matrix, swaps in zip(stacks.addresses(columns), stacks.addresses(pivots), strict=True):
        solver("getrf", x.dtype)(m, n, matrix, m, work.data.ptr, swaps, info.data.ptr)
    stacks.fill_nan(columns, sizes)  # cuSOLVER writes a zero over a NaN pivot, which may look fine
    return columns.swapaxes(1, 2)


def by_panels(a: Any, pivots: Any, pivot: bool = True) -> Any:
    """Factor in place. cuBLAS's batched LU is slower, only square, and has other complex pivots."""
    (count, m, n), dtype = a.shape, a.dtype
    height = max(256, 1 << (m - 1).bit_length())
    width = min(32, _PANEL_BYTES // height // a.itemsize, 256 // a.itemsize)
    rows = -(-height // 1024)  # for each thread
    constants = {"THREADS": height // rows, "ROWS": rows, "WIDTH": width, "PIVOT": pivot}
    factor_panel, swap_and_solve = (
        compiler.kernel("large/lu.cu", name, dtype, **constants)
        for name in ("factor_panel", "swap_and_solve")
    )
    moves, parts = cupy.ndarray((count, 2, width), np.int32), -(-n // _THREADS)
    multiply, plain = blas("gemmStridedBatched", dtype), libraries.OPERATIONS["N"]
    minus_one, one = libraries.constant(-1, dtype), libraries.constant(1, dtype)

    def corner(i: int, j: int) -> tuple[int, int, int]:
        return a.data.ptr + (i * n + j) * a.itemsize, n, m * n

    for start in range(0, min(m, n), width):
        end = start + width
        factor_panel(
            (count,), (32 * -((start - m) // (32 * rows)),), (a, pivots, moves, m, n, start)
        )
        swap_and_solve((count * parts,), (_THREADS,), (a, moves, m, n, start, parts))
        if end < min(m, n):
            product = (minus_one, *corner(start, end), *corner(end, start))
            multiply(plain, plain, n - end, m - end, width, *product, one, *corner(end, end), count)
    return a


def permutation(pivots: Any, rows: int, inverse: bool) -> Any:
    count, swaps = pivots.shape
    order = cupy.ndarray((count, rows), np.int64)
    arguments = (pivots, order, count, rows, swaps, int(inverse))
    compiler.run_per_element("large/pivots.cu", "permutation", np.dtype("f"), order.size, arguments)
    return order
