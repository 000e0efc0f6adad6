"""LU factors and their pivots, on the backend's solver library."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.backends.common.linalg.solvers import SolverContext, as_stack
from phi.core.devices.context import Context
from phi.core.errors import InvalidArgument


def lu(ctx: SolverContext, x: Any, pivot: bool) -> tuple[Any, Any, Any]:
    if pivot and x.size:
        out, pivots = ctx.solvers.getrf(as_stack(x))
        out, pivots = out.reshape(x.shape), pivots.reshape(ctx.outputs[1].shape)
    else:
        out, pivots = x.copy(), ctx.empty(1)
        pivots[...] = ctx.xp.arange(1, pivots.shape[-1] + 1)
        _eliminate(ctx, out)
    return out, pivots, ctx.solvers.first_zero(as_stack(out)).reshape(x.shape[:-2])


def _eliminate(ctx: Context, a: Any) -> None:
    """Factor in place without pivoting, by halves, so that most of the work is matmul."""
    count = min(a.shape[-2:])
    if count == 1:
        pivot = a[..., :1, :1]
        a[..., 1:, :1] /= ctx.xp.where(pivot == 0, 1, pivot)  # LAPACK also steps over a zero
    elif count:
        half = count // 2
        _eliminate(ctx, a[..., :half])
        corner, right = a[..., :half, :half], a[..., :half, half:]
        right[...] = ctx.call("triangular_solve", corner, right, upper=False, unitriangular=True)
        a[..., half:, half:] -= ctx.call("matmul", a[..., half:, :half], right)
        _eliminate(ctx, a[..., half:, half:])


def lu_unpack(
    ctx: SolverContext, x: Any, y: Any, unpack_ludata: bool, unpack_pivots: bool
) -> tuple[Any, Any, Any]:
    xp = ctx.xp
    *batch, rows, _ = ctx.outputs[1].shape
    count = y.shape[-1]
    check_pivots(ctx, y, rows)
    if unpack_pivots:
        order = _row_order(ctx, xp.broadcast_to(y, (*batch, count)), rows, inverse=True)
        pmat = (order[..., None] == xp.arange(rows)).astype(x.dtype)
    else:
        pmat = ctx.empty(0)
    if not unpack_ludata:
        return pmat, ctx.empty(1), ctx.empty(2)
    x = xp.broadcast_to(x, (*batch, *x.shape[-2:]))
    lower = ctx.call("tril", x[..., :count], -1)
    lower += xp.eye(rows, count, dtype=x.dtype)
    return pmat, lower, ctx.call("triu", x[..., :count, :])


def swap_rows(ctx: SolverContext, x: Any, pivots: Any, inverse: bool, check: bool) -> Any:
    xp, shape = ctx.xp, ctx.outputs[0].shape
    if check:
        check_pivots(ctx, pivots, shape[-2])
    order = xp.broadcast_to(_row_order(ctx, pivots, shape[-2], inverse), shape[:-1])
    return xp.take_along_axis(xp.broadcast_to(x, shape), order[..., None], axis=-2)


def _row_order(ctx: SolverContext, pivots: Any, rows: int, inverse: bool) -> Any:
    shape = (*pivots.shape[:-1], rows)
    if pivots.size == 0:
        return ctx.xp.broadcast_to(ctx.xp.arange(rows), shape)
    stack = as_stack(ctx.xp.ascontiguousarray(pivots.clip(1, rows)), 1)  # never out of bounds
    return ctx.solvers.permutation(stack, rows, inverse).reshape(shape)


def check_pivots(ctx: Context, pivots: Any, rows: int) -> None:
    """Refuse pivots outside 1..rows: at once or, under `phi.capture`, after each replay."""

    def fail(outside: Any, values: Any) -> None:
        index = np.argwhere(outside)[0].tolist()
        found = int(values[tuple(index)])
        hint = "; SciPy's pivots count from 0, so add 1" if found == 0 else ""
        raise InvalidArgument(
            f"{ctx.op}: pivots must lie in 1..{rows}, got {found} at index {index}{hint}"
        )

    ctx.check((pivots < 1) | (pivots > rows), fail, pivots)
