"""Cholesky factors and triangular solves."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np

from phi.backends.common.linalg import cholesky as general
from phi.backends.common.linalg.solvers import as_stack, broadcast
from phi.backends.cpu import CpuContext
from phi.backends.cpu.few.calls import attempt, gufuncs, is_bounded, routine, upper_mask
from phi.core.dtypes import DType

# For fewer or larger triangles, a needless LU costs more than a call from Python for each.
_MIN_ELIMINATED_COUNT, _MAX_ELIMINATED_SIDE = 3, 12


def cholesky_few(ctx: CpuContext, x: Any, upper: bool) -> Any:
    factor = _one_cholesky(x, upper) if x.ndim == 2 else attempt(_cholesky, x, upper)
    return general.cholesky(ctx, x, upper) if factor is None else factor


def _one_cholesky(x: Any, upper: bool) -> Any:
    """LAPACK's own report misses NaN and inf."""
    factor, info = routine("potrf", x.dtype)(x.T, upper)
    return factor.T if not info and sum(factor.diagonal().tolist()).real < math.inf else None


def _cholesky(x: Any, upper: bool) -> Any:
    factor = gufuncs.cholesky_up(x) if upper else gufuncs.cholesky_lo(x)
    return factor if is_bounded(factor) else None


def cholesky_solve_few(ctx: CpuContext, x: Any, y: Any, upper: bool) -> Any:
    if x.ndim == y.ndim == 2 and 0 not in y.diagonal().tolist():
        return routine("potrs", x.dtype)(y.T, x.conj(), upper)[0].conj()
    if _is_eliminated(ctx):
        out = attempt(_eliminate_twice, y if upper else y.mT.conj(), x)
        return general.cholesky_solve(ctx, x, y, upper) if out is None else out
    # A solve with the adjoint is the conjugate of a solve with the transpose.
    half = _substitute(ctx, y, x.conj() if upper else x, upper, upper, False)
    out = None if half is None else _substitute(ctx, y, half.conj(), upper, not upper, False)
    if out is None:
        return general.cholesky_solve(ctx, x, y, upper)
    return out if upper else out.conj()


def triangular_solve_few(
    ctx: CpuContext, x: Any, y: Any, upper: bool, transpose: bool, unitriangular: bool
) -> Any:
    if _is_eliminated(ctx):
        out = attempt(_eliminate, x.mT if transpose else x, y, upper != transpose, unitriangular)
    else:
        out = _substitute(ctx, x, y, upper, transpose, unitriangular)
    if out is None:
        return general.triangular_solve(ctx, x, y, upper, transpose, unitriangular)
    return out


def _substitute(ctx: CpuContext, a: Any, b: Any, upper: bool, transpose: bool, unit: bool) -> Any:
    """Solve with one triangle of `a`, or return None."""
    if a.ndim == b.ndim == 2:
        out, info = routine("trtrs", a.dtype)(a.T, b, upper, not transpose, unit)
        return None if info else out
    out = ctx.empty()
    trtrs = routine("trtrs", a.dtype)
    matrices = as_stack(broadcast(ctx, a, out.shape[:-2] + a.shape[-2:])).mT
    sides, solutions = as_stack(broadcast(ctx, b, out.shape)), as_stack(out)
    for item in range(len(sides)):
        solutions[item], info = trtrs(matrices[item], sides[item], upper, not transpose, unit)
        if info:
            return None
    return out


def _is_eliminated(ctx: CpuContext) -> bool:
    shape = ctx.outputs[0].shape
    return shape[-2] <= _MAX_ELIMINATED_SIDE and math.prod(shape[:-2]) >= _MIN_ELIMINATED_COUNT


def _eliminate(a: Any, b: Any, upper: bool, unit: bool) -> Any:
    """An upper triangle is its own LU factor, so a general solver only substitutes in it."""
    if not upper:  # with its unknowns in reverse order, a lower system is an upper one
        a, b = a[..., ::-1, ::-1], b[..., ::-1, :]
    is_read, rest = _triangle(a.shape, unit, a.dtype)
    out = gufuncs.solve(np.where(is_read, a, rest), b)
    if not is_bounded(out):
        return None
    return out if upper else out[..., ::-1, :].copy()


def _eliminate_twice(a: Any, b: Any) -> Any:
    """Solve with the adjoint of an upper triangle, and then with the triangle."""
    is_read, rest = _triangle(a.shape, False, a.dtype)
    a = np.where(is_read, a, rest)
    half = gufuncs.solve(a.conj().mT[..., ::-1, ::-1], b[..., ::-1, :])
    out = gufuncs.solve(a, half[..., ::-1, :])
    return out if is_bounded(out) else None


@lru_cache(maxsize=64)
def _triangle(shape: tuple[int, ...], unit: bool, dtype: DType) -> tuple[Any, Any]:
    """Return which elements of upper triangles are read, and the values of the others."""
    n = shape[-1]
    is_read = np.broadcast_to(upper_mask(n, n, int(unit)), shape).copy()  # short loops are slow
    return is_read, np.eye(n, dtype=dtype) if unit else np.zeros((), dtype)
