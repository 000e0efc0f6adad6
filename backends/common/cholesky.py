"""Cholesky factors and triangular solves, on the backend's solver library."""

from __future__ import annotations

from typing import Any

from phi.backends.common import checks
from phi.backends.common.solvers import SolverContext, Transpose, as_stack, broadcast_items


def cholesky(ctx: SolverContext, x: Any, upper: bool) -> Any:
    factor = ctx.xp.ascontiguousarray(ctx.call("triu" if upper else "tril", x))
    info = ctx.solvers.potrf(as_stack(factor), upper)
    checks.report_failed_cholesky(ctx, factor, info)
    return factor


def cholesky_solve(ctx: SolverContext, x: Any, y: Any, upper: bool) -> Any:
    steps: tuple[Transpose, ...] = ("C", "N") if upper else ("N", "C")
    solution = _substitute(ctx, y, x, upper, steps, unit=False)
    checks.report_singular_triangle(ctx, y, solution)
    return solution


def triangular_solve(
    ctx: SolverContext, x: Any, y: Any, upper: bool, transpose: bool, unitriangular: bool
) -> Any:
    solution = _substitute(ctx, x, y, upper, ("T",) if transpose else ("N",), unitriangular)
    if not unitriangular:
        checks.report_singular_triangle(ctx, x, solution)
    return solution


def _substitute(
    ctx: SolverContext,
    triangle: Any,
    right: Any,
    upper: bool,
    steps: tuple[Transpose, ...],
    unit: bool,
) -> Any:
    """Solve with one triangle once per step. A broadcast triangle is not copied for each item."""
    solution = ctx.empty()
    solution[...] = right
    matrices = as_stack(ctx.xp.ascontiguousarray(triangle))
    items = broadcast_items(ctx, triangle.shape[:-2], solution.shape[:-2])
    for trans in steps:
        ctx.solvers.trsm(matrices, items, as_stack(solution), upper, trans, unit)
    return solution
