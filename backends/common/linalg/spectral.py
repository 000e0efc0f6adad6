"""Eigenvalues, singular values, and what is computed from them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from phi.backends.common.linalg.checks import failed_iteration
from phi.backends.common.linalg.solvers import SolverContext, as_stack, broadcast, identities
from phi.core.devices.context import Context
from phi.infermeta.thresholds import rank_cutoff


def _iterate(ctx: SolverContext, x: Any, is_hermitian: bool, **options: bool) -> tuple[Any, ...]:
    """Return the status, the values and any vectors, each with the batch dims of `x`.

    The solver gets matrices that are scaled, and finite, since it may never end on NaN.
    """
    batch = x.shape[:-2]
    ctx.check_workspace(x, is_hermitian, **options)
    stack, sizes = ctx.solvers.normalised(as_stack(x), is_hermitian)
    solve: Callable[..., Any] = ctx.solvers.eigh if is_hermitian else ctx.solvers.svd
    info, values, *vectors = solve(stack, **options)
    ctx.solvers.restore(values, sizes, info)
    return info.reshape(batch), *(y.reshape(*batch, *y.shape[1:]) for y in (values, *vectors))


def _eigh(ctx: SolverContext, x: Any, triangle: str, vectors: bool) -> tuple[Any, ...]:
    # Read as columns, an upper triangle is the lower one of the conjugate.
    columns = x.swapaxes(-1, -2) if triangle == "L" else x
    status, w, *found = _iterate(ctx, columns, is_hermitian=True, vectors=vectors)
    found = [v if triangle == "L" else v.conj() for v in found]
    ctx.report(status, failed_iteration, w, *found)
    return w, *found


def eigh(ctx: SolverContext, x: Any, UPLO: str) -> tuple[Any, ...]:
    return _eigh(ctx, x, UPLO, vectors=True)


def eigvalsh(ctx: SolverContext, x: Any, UPLO: str) -> Any:
    return _eigh(ctx, x, UPLO, vectors=False)[0]


def svd(ctx: SolverContext, x: Any, full_matrices: bool) -> tuple[Any, Any, Any]:
    if x.size == 0:
        u, vh = (identities(ctx, ctx.outputs[position]) for position in (0, 2))
        return u, ctx.empty(1), vh
    status, s, u, vh = _iterate(ctx, x, is_hermitian=False, vectors=True, full=full_matrices)
    ctx.report(status, failed_iteration, u, s, vh)
    return u, s, vh


def svdvals(ctx: SolverContext, x: Any) -> Any:
    status, s = _iterate(ctx, x, is_hermitian=False, vectors=False, full=False)
    ctx.report(status, failed_iteration, s)
    return s


def _significant(ctx: Context, x: Any, s: Any, rcond: float | None) -> tuple[Any, Any]:
    """Return which singular values count, and the values with 1 for the others, as columns."""
    kept = (s > rank_cutoff(x.shape, x.dtype, rcond) * s[..., :1])[..., None]
    return kept, ctx.xp.where(kept, s[..., None], 1)


def _adjoint_times(ctx: Context, x: Any, y: Any) -> Any:
    return ctx.call("matmul", ctx.call("adjoint", x), y)


def pinv(ctx: SolverContext, x: Any, rcond: float | None, hermitian: bool) -> Any:
    status, s, u, vh = _iterate(ctx, x, is_hermitian=False, vectors=True, full=False)
    kept, divisors = _significant(ctx, x, s, rcond)
    out = _adjoint_times(ctx, vh, ctx.call("adjoint", u) * kept / divisors)
    ctx.report(status, failed_iteration, out)
    return out


def lstsq(
    ctx: SolverContext, x: Any, y: Any, rcond: float | None, driver: str | None
) -> tuple[Any, ...]:
    xp = ctx.xp
    solution, residuals, rank, values = (xp.zeros(meta.shape, meta.dtype) for meta in ctx.outputs)
    if x.size:
        status, s, u, vh = _iterate(ctx, x, is_hermitian=False, vectors=True, full=False)
        kept, divisors = _significant(ctx, x, s, rcond)
        solution[...] = _adjoint_times(ctx, vh, _adjoint_times(ctx, u, y) * kept / divisors)
        rank[...] = kept.sum(axis=(-2, -1))
        values[...] = s[..., : values.shape[-1]]
    if residuals.size:
        with np.errstate(invalid="ignore"):
            residuals[...] = ctx.call("sum", abs(y - ctx.call("matmul", x, solution)) ** 2, -2)
    if x.size:
        status = broadcast(ctx, status, rank.shape)
        ctx.report(status, failed_iteration, solution, residuals, values)
    return solution, residuals, rank, values


def refuse_where(ctx: Context, x: Any, mask: Any, reason: str) -> Any:
    out = ctx.empty()
    out[...] = x
    ctx.report(ctx.xp.broadcast_to(mask, out.shape[:-2]), lambda _: reason, out)
    return out
