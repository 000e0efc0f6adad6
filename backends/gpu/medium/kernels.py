"""The kernels that ops.yaml registers."""

from __future__ import annotations

from typing import Any

from phi.backends.common.solvers import as_stack
from phi.backends.gpu import GpuContext
from phi.backends.gpu.large import gradients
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


def cholesky_grad_medium(ctx: GpuContext, out: Any, out_grad: Any, upper: bool) -> Any:
    """The formula of `phi.rules.cholesky`, in four launches."""
    # An upper factor is the transpose of the lower factor of the transpose.
    l, l_grad = (out.mT, out_grad.mT) if upper else (out, out_grad)
    x = run(ctx, designs.hermitian_product, (l, l_grad, None, None))
    for is_conjugated in (False, True):
        x = run(ctx, designs.dividing_by_l, (l, x), is_conjugated)
    x_grad = gradients.hermitian(ctx, x, gradients.BOTH, 0.25)
    return x_grad.mT if upper else x_grad


def qr_grad_medium(
    ctx: GpuContext, x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, mode: str
) -> Any:
    """The transpose of the formula of `phi.rules.qr`, in three launches."""
    middle = run(ctx, designs.hermitian_product, (r, r_grad, q, q_grad))
    right = run(ctx, designs.product, (middle, q.mT, None if q_grad is None else q_grad.mT))
    return run(ctx, designs.dividing_by_r, (r, right)).mT
