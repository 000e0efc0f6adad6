"""The kernels that only LAPACK has a routine for: Schur forms, and tridiagonal systems."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.backends.common.linalg.nonsymmetric import scaled_and_checked
from phi.backends.cpu import lapack
from phi.core.devices.context import Context
from phi.core.dtypes import complex_of


def _split_pairs(t: Any, z: Any) -> tuple[Any, Any]:
    """Turn real Schur forms into complex ones, by a rotation for each 2 x 2 block."""
    items, k = np.nonzero(t.diagonal(-1, 1, 2))
    real, above, below = t[items, k, k], t[items, k, k + 1], t[items, k + 1, k]
    imag = np.sqrt(abs(above)) * np.sqrt(abs(below))
    cosine, sine = (y[:, None] / np.hypot(imag, below)[:, None] for y in (1j * imag, below))
    t, z = (y.astype(complex_of(y.dtype)) for y in (t, z))
    for lines, c in (t, -cosine), (t.mT, cosine), (z.mT, cosine):
        x, y = lines[items, k], lines[items, k + 1]
        lines[items, k], lines[items, k + 1] = c * x + sine * y, -c * y - sine * x
    t[items, k, k], t[items, k + 1, k + 1] = real + 1j * imag, real - 1j * imag
    t[items, k + 1, k] = 0
    return t, z


def schur(ctx: Context, x: Any) -> Any:
    def solve(a: Any) -> Any:
        info, t, z = lapack.gees(a)
        return info, *((t, z) if t.dtype == ctx.outputs[0].dtype else _split_pairs(t, z))

    return scaled_and_checked(ctx, x, solve)


def tridiagonal_solve(ctx: Context, dl: Any, d: Any, du: Any, b: Any) -> Any:
    *batch, n, k = ctx.outputs[0].shape
    if not n * k:
        return ctx.empty()
    diagonals = (np.broadcast_to(y, (*batch, n)).copy().reshape(-1, n) for y in (dl, d, du))
    columns = np.broadcast_to(b.mT, (*batch, k, n)).copy()
    info = lapack.gtsv(*diagonals, columns.reshape(-1, k, n))
    ctx.report(info.reshape(batch), lambda _: "is singular", columns)
    return columns.mT
