"""Cholesky kernels for large batches of small matrices. Numba is imported when one first runs."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.backends.common import checks
from phi.backends.cpu import threads, tiles
from phi.core.context import Context


def cholesky_interleaved(ctx: Context, x: Any, upper: bool) -> Any:
    from phi.backends.cpu.cholesky_lanes import factor_kernel

    kernel, factor, n = factor_kernel(x.dtype), ctx.empty(), x.shape[-1]
    source, target = tiles.flat(x), factor.reshape(-1)
    blocks = tiles.blocks(n, n, x.dtype, "upper" if upper else "lower")

    def work(start: int, stop: int) -> Any:
        return kernel(source, target, start, stop, n, upper, blocks, tiles.new_tile(n * n, x.dtype))

    if any(threads.over_ranges(work, x.size // (n * n), n * n)):
        checks.report_failed_cholesky(ctx, factor)
    return factor


def cholesky_solve_interleaved(ctx: Context, x: Any, y: Any, upper: bool) -> Any:
    from phi.backends.cpu.cholesky_lanes import solve_kernel

    kernel, solution, dtype = solve_kernel(x.dtype), ctx.empty(), x.dtype
    n, k = x.shape[-2:]
    factors, right = tiles.flat(y), tiles.flat(np.broadcast_to(x, solution.shape))
    arrays = (factors, right, solution.reshape(-1))
    blocks = (
        tiles.blocks(n, n, dtype, "upper" if upper else "lower"),
        tiles.blocks(n, k, dtype, "all"),
    )

    def work(start: int, stop: int) -> Any:
        scratch = tiles.new_tile(n * n, dtype), tiles.new_tile(n * k, dtype)
        return kernel(*arrays, start, stop, n, k, upper, *blocks, *scratch)

    if any(threads.over_ranges(work, solution.size // (n * k), n * (n + k))):
        checks.report_singular_triangle(ctx, y, solution)
    return solution
