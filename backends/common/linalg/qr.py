"""Householder QR, on the backend's solver library."""

from __future__ import annotations

from typing import Any

from phi.backends.common.linalg.solvers import SolverContext, as_stack, identities


def qr(ctx: SolverContext, x: Any, mode: str) -> tuple[Any, Any]:
    xp = ctx.xp
    q_meta, r_meta = ctx.outputs
    if x.size == 0:  # Q is all that is not empty
        return identities(ctx, q_meta), ctx.empty(1)
    columns, tau = _reflectors(ctx, x)
    r = ctx.call("triu", columns.swapaxes(-1, -2)[..., : r_meta.shape[-2], :])
    if mode == "r":
        return ctx.empty(0), r
    *batch, rows, width = q_meta.shape
    if width != columns.shape[-2]:
        count = tau.shape[-1]
        reflectors, columns = columns, xp.zeros((*batch, width, rows), x.dtype)
        columns[..., :count, :] = reflectors[..., :count, :]
    ctx.solvers.orgqr(as_stack(columns), tau)
    return columns.swapaxes(-1, -2), r


def qr_reflection_signs(ctx: SolverContext, x: Any) -> Any:
    tau = _reflectors(ctx, x)[1].reshape(ctx.outputs[0].shape)
    return ctx.xp.where(tau == 0, -1, 1).astype(x.dtype)


def _reflectors(ctx: SolverContext, x: Any) -> tuple[Any, Any]:
    transposed = x.swapaxes(-1, -2)
    columns = ctx.solvers.copy(as_stack(transposed))
    return columns.reshape(transposed.shape), ctx.solvers.geqrf(columns)
