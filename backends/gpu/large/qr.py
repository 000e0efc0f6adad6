"""Householder QR."""

from __future__ import annotations

from typing import Any

import cupy
import numpy as np

from phi.backends.gpu import compiler
from phi.backends.gpu.large import libraries, routes, stacks
from phi.backends.gpu.large.libraries import solver
from phi.core.dtypes import epsilon, is_complex

_MAX_BLOCK_REPAIR = 512  # rows, beyond which one block would take too long


def geqrf(columns: Any) -> Any:
    count, n, m = columns.shape
    tau = cupy.ndarray((count, min(m, n)), columns.dtype)
    shared = compiler.shared_bytes_if_fit(m * n * columns.itemsize)
    if routes.loops_geqrf(count, m, n, bool(shared)):
        libraries.refuse_beyond_32_bits("QR", m, n)
        room = solver("geqrf_bufferSize", columns.dtype)(m, n, columns.data.ptr, m)
        _one_at_a_time("geqrf", columns, tau, (m, n), room)
    else:
        _block_per_matrix("geqrf", columns, tau, int(shared > 0), shared=shared)
    return tau


def orgqr(columns: Any, tau: Any) -> None:
    count, n, m = columns.shape
    sizes = (m, n, tau.shape[-1])
    shared = compiler.shared_bytes_if_fit(m * n * columns.itemsize)
    if routes.loops_geqrf(count, m, n, bool(shared)):
        libraries.refuse_beyond_32_bits("QR", m, n)
        name = "ungqr" if is_complex(columns.dtype) else "orgqr"
        room = solver(f"{name}_bufferSize", columns.dtype)(
            *sizes, columns.data.ptr, m, tau.data.ptr
        )
        _one_at_a_time(name, columns, tau, sizes, room)
    else:
        _block_per_matrix("orgqr", columns, tau, int(shared > 0), sizes[2], shared=shared)


def reorthogonalise(columns: Any) -> None:
    """Repair the vectors of cuSOLVER's `syevd` and `gesvd`, in the rare case that they need it.

    On a matrix of low rank, such as all ones, the remainder can shrink at each step of the
    reduction until it underflows. The null space's vectors then come out far from orthogonal.
    """
    count, n, m = columns.shape
    if m <= _MAX_BLOCK_REPAIR and compiler.runs_cuda():  # this way need not wait for the device
        _block_per_matrix("reorthogonalise", columns, cupy.ndarray((count, 2, n), columns.dtype))
        return
    drift = abs(cupy.square(abs(columns)).sum(axis=2) - 1).max(axis=1).get()
    for item in np.flatnonzero(drift >= (32 + 8 * m**0.5) * epsilon(columns.dtype)).tolist():
        matrix = columns[item : item + 1]
        tau = geqrf(matrix)
        signs = cupy.copysign(1, matrix.diagonal(0, 1, 2).real)
        orgqr(matrix, tau)
        matrix *= signs[..., None]


def _one_at_a_time(name: str, columns: Any, tau: Any, sizes: tuple[int, ...], room: int) -> None:
    routine = solver(name, columns.dtype)
    work, info = cupy.ndarray(room, columns.dtype), cupy.ndarray(1, np.int32)
    for matrix, scales in zip(stacks.addresses(columns), stacks.addresses(tau), strict=True):
        routine(*sizes, matrix, sizes[0], scales, work.data.ptr, room, info.data.ptr)


def _block_per_matrix(name: str, columns: Any, tau: Any, *more: int, shared: int = 0) -> None:
    count, n, m = columns.shape
    warps = min(max(m * n // 512, 1), n, 32)
    kernel = compiler.kernel("large/householder.cu", name, columns.dtype)
    kernel((count,), (32 * warps,), (columns, tau, m, n, *more), shared)
