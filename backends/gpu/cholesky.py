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
    threads = 256 if n <= 8 else 128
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
    xp = ctx.xp
    kernel, block, per_block = _kernel("cholesky", x.dtype, x.shape[-1], upper)
    factor, status, flag = ctx.empty(), xp.empty(x.shape[:-2], "int32"), alarm.armed()
    count = status.size
    arguments = (xp.ascontiguousarray(x), factor, status, flag.address, count)
    kernel((-(-count // per_block),), block, arguments)
    ctx.report(status, checks.not_positive_definite, factor, any_failed=flag.has_rung)
    return factor


def cholesky_solve_warp(ctx: Context, x: Any, y: Any, upper: bool) -> Any:
    xp = ctx.xp
    n, columns = x.shape[-2:]
    kernel, block, per_block = _kernel("cholesky_solve", x.dtype, n, upper)
    solution, flag = ctx.empty(), alarm.armed()
    status = xp.empty(solution.shape[:-2], "int32")
    right = x if x.size == solution.size else xp.broadcast_to(x, solution.shape)
    count, factor_step = status.size, 0 if y.size == n * n else n * n
    arrays = (xp.ascontiguousarray(y), xp.ascontiguousarray(right), solution, status)
    kernel((-(-count // per_block),), block, (*arrays, flag.address, count, factor_step, columns))
    ctx.report(status, checks.singular_triangle, solution, any_failed=flag.has_rung)
    return solution
