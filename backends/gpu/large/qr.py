"""Householder QR."""

from __future__ import annotations

from typing import Any

import cupy
import numpy as np

from phi.backends.gpu import compiler, failure_flag
from phi.backends.gpu.large import libraries, routes, stacks
from phi.backends.gpu.large.libraries import solver
from phi.core.dtypes import is_complex


def geqrf(columns: Any) -> Any:
    tau = cupy.ndarray((len(columns), min(columns.shape[1:])), columns.dtype)
    _run("geqrf", columns, tau)
    return tau


def orgqr(columns: Any, tau: Any) -> None:
    _run("orgqr", columns, tau, tau.shape[-1])


def replace_by_q(columns: Any) -> Any:
    """Return the sign of each of R's diagonal elements, by which a column has been turned over."""
    tau = geqrf(columns)
    signs = cupy.copysign(1, columns.diagonal(0, 1, 2).real)
    orgqr(columns, tau)
    return signs[..., None]


def reorthogonalise(columns: Any) -> None:
    """Repair the vectors of cuSOLVER's `syevd` and `gesvd`, in the rare case that they need it.

    On a matrix of low rank, such as all ones, the remainder can shrink at each step of the
    reduction until it underflows. The null space's vectors then come out far from orthogonal.
    """
    is_wrong = stacks.has_wrong_length(columns)
    if failure_flag.is_any_set(is_wrong):
        items = np.flatnonzero(is_wrong.get().any(axis=1))
        q = columns[items]
        signs = replace_by_q(q)
        columns[items] = q * signs


def _run(name: str, columns: Any, tau: Any, *steps: int) -> None:
    """Give each matrix to a block of our kernel, or else to cuSOLVER's routine of that name."""
    (count, n, m), dtype = columns.shape, columns.dtype
    shared = compiler.shared_bytes_if_fit(m * n * dtype.itemsize)
    if not routes.loops_geqrf(count, m, n, bool(shared)):
        warps = min(max(m * n // 512, 1), n, 32)
        kernel = compiler.kernel("large/householder.cu", name, dtype)
        kernel((count,), (32 * warps,), (columns, tau, m, n, int(shared > 0), *steps), shared)
        return
    libraries.refuse_beyond_32_bits("QR", m, n)
    name = name.replace("orgqr", "ungqr") if is_complex(dtype) else name
    last = [tau.data.ptr] if steps else []
    room = solver(f"{name}_bufferSize", dtype)(m, n, *steps, columns.data.ptr, m, *last)
    work, info = cupy.ndarray(room, dtype), cupy.ndarray(1, np.int32)
    for matrix, scales in zip(stacks.addresses(columns), stacks.addresses(tau), strict=True):
        solver(name, dtype)(m, n, *steps, matrix, m, scales, work.data.ptr, room, info.data.ptr)
