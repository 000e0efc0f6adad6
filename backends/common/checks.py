"""Finding and describing the matrices that failed, in the same way for every kernel."""

from __future__ import annotations

from typing import Any

from phi.core.context import Context


def not_positive_definite(order: int) -> str:
    return f"is not positive definite, or not finite: its leading minor of order {order} fails"


def singular_triangle(position: int) -> str:
    return f"is singular: its diagonal has a zero at position {position - 1}"


def singular(position: int) -> str:
    return f"is singular: pivot {position} of its LU factors is zero. phi.lstsq takes any rank"


def not_finite(code: int) -> str:
    return "is not finite"


def first_true(ctx: Context, flags: Any) -> Any:
    """Return where along the last axis the first true flag is, from 1, or 0 if there is none."""
    xp = ctx.xp
    if flags.shape[-1] == 0:
        return xp.zeros(flags.shape[:-1], "int32")
    return xp.asarray(xp.where(flags.any(axis=-1), flags.argmax(axis=-1) + 1, 0), "int32")


def zero_on_diagonal(ctx: Context, matrices: Any) -> Any:
    """Return the position of each matrix's first zero on the diagonal, from 1."""
    return first_true(ctx, matrices.diagonal(0, -2, -1) == 0)


def report_singular_triangle(ctx: Context, triangle: Any, solution: Any) -> None:
    """Report the items of a solution whose triangular matrix has a zero on its diagonal."""
    status = ctx.xp.broadcast_to(zero_on_diagonal(ctx, triangle), solution.shape[:-2])
    ctx.report(status, singular_triangle, solution)


def report_failed_cholesky(ctx: Context, factor: Any, info: Any = None) -> None:
    """Report by the factor's diagonal as well as by `info`, which misses most non-finite input."""
    xp = ctx.xp
    diagonal = factor.diagonal(0, -2, -1).real
    failed = ~((diagonal > 0) & (diagonal < float("inf")))
    if info is not None:
        failed |= xp.arange(1, factor.shape[-1] + 1) == info.reshape(*factor.shape[:-2], 1)
    ctx.report(first_true(ctx, failed), not_positive_definite, factor)
