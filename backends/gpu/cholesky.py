"""Launchers for the small-matrix Cholesky kernels of `cholesky.cu`."""

from __future__ import annotations

from functools import cache
from typing import Any

from phi.backends.common import checks
from phi.backends.gpu import alarm, compiler
from phi.core.context import Context
from phi.core.dtypes import DType

_SHARED_BYTES = 40 * 1024


def constants(dtype: DType, n: int, upper: bool) -> dict[str, int]:
    """Return the compile-time constants for one size."""
    team = 1 << (n - 1).bit_length()
    threads = 128
    while threads // team * n * (n | 1) * dtype.itemsize > _SHARED_BYTES:
        threads //= 2
    return {"N": n, "UPPER": upper, "TEAM": team, "THREADS": threads}


@cache
def _kernel(name: str, dtype: DType, n: int, upper: bool) -> tuple[Any, tuple[int], int]:
    """Return a kernel, its block shape, and how many matrices a block takes."""
    values = constants(dtype, n, upper)
    kernel = compiler.kernel("cholesky.cu", name, dtype, **values)
    return kernel, (values["THREADS"],), values["THREADS"] // values["TEAM"]


def cholesky_warp(ctx: Context, x: Any, upper: bool) -> Any:
    n, factor = x.shape[-1], ctx.empty()
    kernel, block, per_block = _kernel("cholesky", x.dtype, n, upper)
    count = x.size // (n * n)
    launch = (-(-count // per_block),), block, (ctx.xp.ascontiguousarray(x), factor, count)
    alarm.run_checked(ctx, kernel, *launch, checks.not_positive_definite, factor)
    return factor


def cholesky_solve_warp(ctx: Context, x: Any, y: Any, upper: bool) -> Any:
    (n, columns), solution = x.shape[-2:], ctx.empty()
    kernel, block, per_block = _kernel("cholesky_solve", x.dtype, n, upper)
    right = x if x.size == solution.size else ctx.xp.broadcast_to(x, solution.shape)
    count, factor_step = solution.size // (n * columns), 0 if y.size == n * n else n * n
    arguments = (*map(ctx.xp.ascontiguousarray, (y, right)), solution, count, factor_step, columns)
    launch = (-(-count // per_block),), block, arguments
    alarm.run_checked(ctx, kernel, *launch, checks.singular_triangle, solution)
    return solution
