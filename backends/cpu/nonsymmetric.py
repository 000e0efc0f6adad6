"""Schur forms, triangular Sylvester equations and tridiagonal systems, by LAPACK."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.backends.common.linalg.nonsymmetric import scaled_and_checked
from phi.backends.common.linalg.solvers import as_stack, broadcast
from phi.backends.common.linalg.triangular import triangular_sylvester
from phi.backends.cpu import load_lapack
from phi.core.devices.context import Context
from phi.core.dtypes import complex_of

_ROWS_FOR_TGSYL = 32  # below which it is slower than solving for a column of the whole batch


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
        info, t, z = load_lapack().gees(a)
        return info, *((t, z) if t.dtype == ctx.outputs[0].dtype else _split_pairs(t, z))

    return scaled_and_checked(ctx, x, solve)


def triangular_sylvester_leaf(ctx: Context, a: Any, b: Any, c: Any, discrete: bool) -> Any:
    if discrete and c.shape[-2] < _ROWS_FOR_TGSYL:
        return triangular_sylvester(ctx, a, b, c, discrete)
    batch = ctx.outputs[0].shape[:-2]
    *triangles, x = (broadcast(ctx, y.mT, batch + y.mT.shape[-2:]).copy() for y in (a, b, c))
    solve = load_lapack().tgsyl if discrete else load_lapack().trsyl
    is_exact = solve(*map(as_stack, (*triangles, x)))
    return x.mT if is_exact else triangular_sylvester(ctx, a, b, c, discrete)


def tridiagonal_solve(ctx: Context, dl: Any, d: Any, du: Any, b: Any) -> Any:
    *batch, n, k = ctx.outputs[0].shape
    if not n * k:
        return ctx.empty()
    dl, d, du = (np.broadcast_to(y, (*batch, n)).copy().reshape(-1, n) for y in (dl, d, du))
    columns = np.broadcast_to(b.mT, (*batch, k, n)).copy()
    info = load_lapack().gtsv(dl, d, du, columns.reshape(-1, k, n))
    ctx.report(info.reshape(batch), lambda _: "is singular", columns)
    return columns.mT
