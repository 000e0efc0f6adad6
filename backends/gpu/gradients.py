"""The formulas of `phi.rules` for Cholesky and QR in few launches, beyond the small sizes."""

from __future__ import annotations

from typing import Any

from phi.backends.common.linalg.cholesky import substitute
from phi.backends.common.linalg.solvers import as_stack
from phi.backends.common.shape import adjoint
from phi.backends.gpu import GpuContext, compiler
from phi.backends.gpu.launch import run
from phi.backends.gpu.medium import configs


def cholesky_grad_medium(ctx: GpuContext, out: Any, out_grad: Any, upper: bool) -> Any:
    l, x = _factor_and_middle(ctx, out, out_grad, upper)
    for is_conjugated in (False, True):
        x = run(ctx, configs.dividing_by_l, (l, x), {"is_conjugated": is_conjugated})
    x_grad = _hermitian(ctx, x, is_summed=True)
    return x_grad.mT if upper else x_grad


def cholesky_grad_large(ctx: GpuContext, out: Any, out_grad: Any, upper: bool) -> Any:
    l, x = map(as_stack, _factor_and_middle(ctx, out, out_grad, upper))
    substitute(ctx, l, x, [(False, "C", False)])
    x = ctx.solvers.copy(x.mT)
    substitute(ctx, l, x, [(False, "T", False)])
    transposed = _hermitian(ctx, x, is_summed=True).reshape(out.shape)
    return transposed if upper else transposed.mT


def _factor_and_middle(ctx: GpuContext, out: Any, out_grad: Any, upper: bool) -> tuple[Any, Any]:
    # An upper factor is the transpose of the lower factor of the transpose.
    l, l_grad = (out.mT, out_grad.mT) if upper else (out, out_grad)
    return l, run(ctx, configs.hermitian_product, (l, l_grad, None, None))


def qr_grad_medium(
    ctx: GpuContext, x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, mode: str
) -> Any:
    """Each step here is the transpose of the rule's."""
    middle = run(ctx, configs.hermitian_product, (r, r_grad, q, q_grad))
    right = run(ctx, configs.product, (middle, q.mT, None if q_grad is None else q_grad.mT))
    return run(ctx, configs.dividing_by_r, (r, right)).mT


def qr_grad_large(
    ctx: GpuContext, x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, mode: str
) -> Any:
    product = ctx.call("matmul", ctx.call("triu", r_grad), adjoint(r))
    product -= ctx.call("matmul", adjoint(q), q_grad)
    left = ctx.call("matmul", q, _hermitian(ctx, product, is_summed=False))
    left += q_grad
    return adjoint(ctx.call("triangular_solve", r, adjoint(left)))


def _hermitian(ctx: GpuContext, x: Any, is_summed: bool) -> Any:
    """Return a quarter of `x + x.mH`, or else the upper triangle mirrored."""
    out = ctx.xp.ndarray(x.shape, x.dtype)
    arguments = (ctx.xp.ascontiguousarray(x), out, out.size, x.shape[-1], int(is_summed))
    compiler.run_per_element("large/stacks.cu", "hermitian", x.dtype, out.size, arguments)
    return out
