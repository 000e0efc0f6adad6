"""Householder QR."""

from __future__ import annotations

from typing import Any

import cupy
import numpy as np

from phi.backends.gpu import compiler
from phi.backends.gpu.large import libraries, routes, stacks
from phi.backends.gpu.large.libraries import solver


def geqrf(columns: Any) -> Any:
    count, n, m = columns.shape
    tau = cupy.ndarray((count, min(m, n)), columns.dtype)
    if routes.loops_geqrf(count, m, n):
        libraries.refuse_beyond_32_bits("QR", m, n)
        size = solver("geqrf_bufferSize", columns.dtype)(m, n, columns.data.ptr, m)
        _one_at_a_time("geqrf", columns, tau, (m, n), size)
    else:
        _block_per_matrix("geqrf", columns, tau)
    return tau


def orgqr(columns: Any, tau: Any) -> None:
    count, n, m = columns.shape
    sizes = (m, n, tau.shape[-1])
    if routes.loops_geqrf(count, m, n):
        libraries.refuse_beyond_32_bits("QR", m, n)
        name = "ungqr" if columns.dtype.kind == "c" else "orgqr"
        size = solver(f"{name}_bufferSize", columns.dtype)(
            *sizes, columns.data.ptr, m, tau.data.ptr
        )
        _one_at_a_time(name, columns, tau, sizes, size)
    else:
        _block_per_matrix("orgqr", columns, tau, sizes[2])


def reorthogonalise(columns: Any) -> None:
    """Repair the vectors of cuSOLVER's `syevd` and `gesvd`, in the rare case that they need it.

    On a matrix of low rank, such as all ones, the remainder can shrink at each step of the
    reduction until it underflows. The null space's vectors then come out far from orthogonal.
    """
    if compiler.runs_cuda():
        count, n, _ = columns.shape
        _block_per_matrix("reorthogonalise", columns, cupy.ndarray((count, 2, n), columns.dtype))


def _one_at_a_time(name: str, columns: Any, tau: Any, sizes: tuple[int, ...], size: int) -> None:
    routine = solver(name, columns.dtype)
    work, info = cupy.ndarray(size, columns.dtype), cupy.ndarray(1, np.int32)
    for matrix, scales in zip(stacks.addresses(columns), stacks.addresses(tau), strict=True):
        routine(*sizes, matrix, sizes[0], scales, work.data.ptr, size, info.data.ptr)


def _block_per_matrix(name: str, columns: Any, tau: Any, *more: int) -> None:
    count, n, m = columns.shape
    warps = min(max(m * n // 512, 1), n, 32)
    kernel = compiler.kernel("large/householder.cu", name, columns.dtype)
    kernel((count,), (32 * warps,), (columns, tau, m, n, *more))
