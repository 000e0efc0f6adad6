"""Cholesky factors and triangular solves, on the backend's solver library."""

from __future__ import annotations

from typing import Any

from phi.backends.common.linalg import checks
from phi.backends.common.linalg.solvers import (
    SolverContext,
    Transpose,
    as_stack,
    broadcast,
    broadcast_items,
)
from phi.core.dtypes import is_complex

Step = tuple[bool, Transpose, bool]  # whether the triangle is upper, its transposition, and if unit


def cholesky(ctx: SolverContext, x: Any, upper: bool) -> Any:
    factor, status = ctx.solvers.potrf(as_stack(x), upper)
    factor = factor.reshape(x.shape)
    ctx.report(status.reshape(x.shape[:-2]), checks.not_positive_definite, factor)
    return factor


def cholesky_solve(ctx: SolverContext, x: Any, y: Any, upper: bool) -> Any:
    steps: list[Step] = [(upper, "N", False), (upper, "C", False)]
    return _solved(ctx, y, x, steps[::-1] if upper else steps)


def triangular_solve(
    ctx: SolverContext, x: Any, y: Any, upper: bool, transpose: bool, unitriangular: bool
) -> Any:
    return _solved(ctx, x, y, [(upper, "T" if transpose else "N", unitriangular)])


def _solved(ctx: SolverContext, triangle: Any, right: Any, steps: list[Step]) -> Any:
    shape = ctx.outputs[0].shape
    solution = ctx.solvers.copy(as_stack(broadcast(ctx, right, shape))).reshape(shape)
    substitute(ctx, triangle, solution, steps)
    if not steps[0][2]:
        status = ctx.solvers.first_zero(as_stack(triangle)).reshape(triangle.shape[:-2])
        ctx.report(broadcast(ctx, status, shape[:-2]), checks.singular_triangle, solution)
    return solution


def substitute(ctx: SolverContext, matrices: Any, solution: Any, steps: list[Step]) -> None:
    """Solve in place, once per step. Broadcast or transposed matrices need no copy."""
    a, items = as_stack(matrices), broadcast_items(ctx, matrices.shape[:-2], solution.shape[:-2])
    # BLAS cannot conjugate a matrix without transposing it.
    conjugates = is_complex(a.dtype) and any(trans == "C" for _, trans, _ in steps)
    if a.swapaxes(1, 2).flags.c_contiguous and not conjugates:
        a = a.swapaxes(1, 2)
        steps = [(not upper, "T" if trans == "N" else "N", unit) for upper, trans, unit in steps]
    elif not a.flags.c_contiguous:
        a = ctx.solvers.copy(a)
    for step in steps:
        ctx.solvers.trsm(a, items, as_stack(solution), *step)
