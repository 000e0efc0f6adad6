"""The kernels that ops.yaml registers."""

from __future__ import annotations

from typing import Any

from phi.backends.common.linalg.solvers import as_stack
from phi.backends.gpu import GpuContext
from phi.backends.gpu.launch import kernel_of, run
from phi.backends.gpu.medium import configs

cholesky_medium = kernel_of(configs.medium_cholesky)
cholesky_solve_medium = kernel_of(configs.medium_cholesky_solve)
triangular_solve_medium = kernel_of(configs.medium_triangular_solve)


def solve_medium(ctx: GpuContext, x: Any, y: Any) -> Any:
    factors, pivots = ctx.solvers.getrf(as_stack(x))
    operands = (factors.reshape(x.shape), y, pivots.reshape(x.shape[:-1]))
    return run(ctx, configs.solving_by_factors, operands)


def inverse_medium(ctx: GpuContext, x: Any) -> Any:
    return solve_medium(ctx, x, None)


def matmul_medium(ctx: GpuContext, x: Any, y: Any) -> Any:
    return run(ctx, configs.product, (x, y, None))
