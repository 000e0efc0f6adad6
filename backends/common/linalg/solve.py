"""General square systems, by LU."""

from __future__ import annotations

from typing import Any

from phi.backends.common.linalg import checks
from phi.backends.common.linalg.cholesky import substitute
from phi.backends.common.linalg.solvers import SolverContext, broadcast


def solve(ctx: SolverContext, x: Any, y: Any) -> Any:
    xp = ctx.xp
    factors, pivots, infos = ctx.call("lu", x)
    solution = xp.ascontiguousarray(ctx.call("swap_rows", y, pivots))
    substitute(ctx, factors, solution, [(False, "N", True), (True, "N", False)])  # L, then U
    ctx.report(broadcast(ctx, infos, solution.shape[:-2]), checks.singular, solution)
    return solution


def inverse(ctx: SolverContext, x: Any) -> Any:
    return solve(ctx, x, ctx.xp.eye(x.shape[-1], dtype=x.dtype))
