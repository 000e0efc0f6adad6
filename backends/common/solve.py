"""General square systems, by LU."""

from __future__ import annotations

from typing import Any

from phi.backends.common import checks
from phi.backends.common.solvers import SolverContext, as_stack, broadcast_items


def solve(ctx: SolverContext, x: Any, y: Any) -> Any:
    xp = ctx.xp
    factors, pivots, infos = ctx.call("lu", x)
    solution = xp.ascontiguousarray(ctx.call("swap_rows", y, pivots))
    # `lu` leaves each matrix transposed in memory, so L stands in the upper triangle.
    columns = as_stack(xp.ascontiguousarray(factors.swapaxes(-1, -2)))
    items = broadcast_items(ctx, x.shape[:-2], solution.shape[:-2])
    for is_lower_factor in (True, False):
        ctx.solvers.trsm(columns, items, as_stack(solution), is_lower_factor, "T", is_lower_factor)
    ctx.report(xp.broadcast_to(infos, solution.shape[:-2]), checks.singular, solution)
    return solution


def inverse(ctx: SolverContext, x: Any) -> Any:
    return solve(ctx, x, ctx.xp.eye(x.shape[-1], dtype=x.dtype))
