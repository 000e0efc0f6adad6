"""The kernels that ops.yaml registers."""

from __future__ import annotations

from typing import Any

from phi.backends.common.linalg.solvers import as_stack
from phi.backends.gpu import GpuContext
from phi.backends.gpu.launch import run
from phi.backends.gpu.medium import designs


def cholesky_medium(ctx: GpuContext, x: Any, upper: bool) -> Any:
    return run(ctx, designs.medium_cholesky, (x,), upper)


def cholesky_solve_medium(ctx: GpuContext, x: Any, y: Any, upper: bool) -> Any:
    return run(ctx, designs.medium_cholesky_solve, (x, y), upper)


def triangular_solve_medium(
    ctx: GpuContext, x: Any, y: Any, upper: bool, transpose: bool, unitriangular: bool
) -> Any:
    return run(ctx, designs.medium_triangular_solve, (x, y), upper, transpose, unitriangular)


def solve_medium(ctx: GpuContext, x: Any, y: Any) -> Any:
    factors, pivots = ctx.solvers.getrf(as_stack(x))
    operands = (factors.reshape(x.shape), y, pivots.reshape(x.shape[:-1]))
    return run(ctx, designs.solving_by_factors, operands)


def inverse_medium(ctx: GpuContext, x: Any) -> Any:
    return solve_medium(ctx, x, None)


def matmul_medium(ctx: GpuContext, x: Any, y: Any) -> Any:
    return run(ctx, designs.product, (x, y, None))
