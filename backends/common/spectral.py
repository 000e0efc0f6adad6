"""Eigenvalues, singular values, and what is computed from them."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.backends.common import checks, scaling
from phi.backends.common.solvers import SolverContext, as_stack, identities
from phi.core.context import Context


class _Prepared:
    """Matrices that an iteration can take: finite, since it may never end on NaN, and of size 1."""

    def __init__(self, ctx: Context, x: Any) -> None:
        xp, self._ctx = ctx.xp, ctx
        self._batch = x.shape[:-2]
        self._failed = xp.asarray(~xp.isfinite(x).all(axis=(-2, -1)))
        x = as_stack(xp.where(self._failed[..., None, None], 0, x))
        self._exponent = scaling.exponent_of(ctx, scaling.magnitude(ctx, x).max(axis=(-2, -1)))
        self.stack = scaling.times_power_of_two(ctx, x, -self._exponent[:, None, None])

    def values(self, values: Any) -> Any:
        """Undo the scaling."""
        return self.vectors(scaling.times_power_of_two(self._ctx, values, self._exponent[:, None]))

    def vectors(self, vectors: Any) -> Any:
        """Restore the batch dims."""
        return vectors.reshape(*self._batch, *vectors.shape[1:])

    def report(self, *outputs: Any, batch: tuple[int, ...] | None = None) -> None:
        """Report the matrices that were not finite, over a wider batch if they were broadcast."""
        status = self._ctx.xp.broadcast_to(self._failed, self._batch if batch is None else batch)
        self._ctx.report(status, checks.not_finite, *outputs)


def _hermitian(ctx: Context, x: Any, triangle: str) -> _Prepared:
    strict = ctx.call("tril", x, -1) if triangle == "L" else ctx.call("triu", x, 1)
    diagonal = ctx.call("diag_embed", x.diagonal(0, -2, -1).real)
    return _Prepared(ctx, strict + ctx.call("adjoint", strict) + diagonal)


def eigh(ctx: SolverContext, x: Any, UPLO: str) -> tuple[Any, Any]:
    matrices = _hermitian(ctx, x, UPLO)
    w, v = ctx.solvers.eigh(matrices.stack, vectors=True)
    w, v = matrices.values(w), matrices.vectors(v)
    matrices.report(w, v)
    return w, v


def eigvalsh(ctx: SolverContext, x: Any, UPLO: str) -> Any:
    matrices = _hermitian(ctx, x, UPLO)
    w = matrices.values(ctx.solvers.eigh(matrices.stack, vectors=False)[0])
    matrices.report(w)
    return w


def _decompose(ctx: SolverContext, x: Any, full: bool) -> tuple[_Prepared, Any, Any, Any]:
    matrices = _Prepared(ctx, x)
    s, u, vh = ctx.solvers.svd(matrices.stack, vectors=True, full=full)
    return matrices, matrices.vectors(u), matrices.values(s), matrices.vectors(vh)


def svd(ctx: SolverContext, x: Any, full_matrices: bool) -> tuple[Any, Any, Any]:
    if x.size == 0:
        u, vh = (identities(ctx, ctx.outputs[position]) for position in (0, 2))
        return u, ctx.empty(1), vh
    matrices, u, s, vh = _decompose(ctx, x, full_matrices)
    matrices.report(u, s, vh)
    return u, s, vh


def svdvals(ctx: SolverContext, x: Any) -> Any:
    matrices = _Prepared(ctx, x)
    s = matrices.values(ctx.solvers.svd(matrices.stack, vectors=False, full=False)[0])
    matrices.report(s)
    return s


def _significant(ctx: Context, x: Any, s: Any, rcond: float | None) -> tuple[Any, Any]:
    """Return which singular values count, and the values with 1 for the others, as columns."""
    eps = float(np.finfo(s.dtype).eps)
    ratio = max(x.shape[-2:]) * eps if rcond is None else eps if rcond < 0 else rcond
    kept = (s > ratio * s[..., :1])[..., None]
    return kept, ctx.xp.where(kept, s[..., None], 1)


def _adjoint_times(ctx: Context, x: Any, y: Any) -> Any:
    return ctx.call("matmul", ctx.call("adjoint", x), y)


def pinv(ctx: SolverContext, x: Any, rcond: float | None, hermitian: bool) -> Any:
    matrices, u, s, vh = _decompose(ctx, x, full=False)
    kept, divisors = _significant(ctx, x, s, rcond)
    out = _adjoint_times(ctx, vh, ctx.call("adjoint", u) * kept / divisors)
    matrices.report(out)
    return out


def lstsq(
    ctx: SolverContext, x: Any, y: Any, rcond: float | None, driver: str | None
) -> tuple[Any, ...]:
    xp = ctx.xp
    solution, residuals, rank, values = (xp.zeros(meta.shape, meta.dtype) for meta in ctx.outputs)
    matrices = None
    if x.size:
        matrices, u, s, vh = _decompose(ctx, x, full=False)
        kept, divisors = _significant(ctx, x, s, rcond)
        solution[...] = _adjoint_times(ctx, vh, _adjoint_times(ctx, u, y) * kept / divisors)
        rank[...] = kept.sum(axis=(-2, -1))
        values[...] = s[..., : values.shape[-1]]
    if residuals.size:
        with np.errstate(invalid="ignore"):
            residuals[...] = (abs(y - ctx.call("matmul", x, solution)) ** 2).sum(axis=-2)
    if matrices:
        matrices.report(solution, residuals, values, batch=rank.shape)
    return solution, residuals, rank, values


def refuse_where(ctx: Context, x: Any, mask: Any, reason: str) -> Any:
    out = ctx.empty()
    out[...] = x
    ctx.report(ctx.xp.broadcast_to(mask, out.shape[:-2]), lambda _: reason, out)
    return out


def pass_through(ctx: Context, x: Any, mask: Any, reason: str) -> Any:
    return ctx.xp.broadcast_to(x, ctx.outputs[0].shape)
