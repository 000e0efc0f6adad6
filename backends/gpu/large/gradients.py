"""The formulas of `phi.rules` for Cholesky and QR, in about half the launches."""

from __future__ import annotations

from typing import Any

from phi.backends.common.cholesky import substitute
from phi.backends.common.shape import adjoint
from phi.backends.common.solvers import as_stack
from phi.backends.gpu import GpuContext, compiler

_THREADS = 256
LOWER, BOTH, UPPER = -1, 0, 1


def cholesky_grad_large(ctx: GpuContext, out: Any, out_grad: Any, upper: bool) -> Any:
    # An upper factor is the transpose of the lower factor of the transpose.
    l, l_grad = (as_stack(x.swapaxes(-1, -2) if upper else x) for x in (out, out_grad))
    product = ctx.call("matmul", adjoint(l), ctx.call("tril", l_grad))
    half = hermitian(ctx, product, LOWER, 0.5)
    substitute(ctx, l, half, [(False, "C", False)])
    transposed = ctx.solvers.copy(half.swapaxes(1, 2))
    substitute(ctx, l, transposed, [(False, "T", False)])
    transposed = hermitian(ctx, transposed, BOTH, 0.5).reshape(out.shape)
    return transposed if upper else transposed.swapaxes(-1, -2)


def qr_grad_large(
    ctx: GpuContext, x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, mode: str
) -> Any:
    product = ctx.call("matmul", ctx.call("triu", r_grad), adjoint(r))
    product -= ctx.call("matmul", adjoint(q), q_grad)
    left = ctx.call("matmul", q, hermitian(ctx, product, UPPER, 1.0))
    left += q_grad
    return adjoint(ctx.call("triangular_solve", r, adjoint(left)))


def hermitian(ctx: GpuContext, x: Any, triangle: int, scale: float) -> Any:
    """Return `scale` times one triangle mirrored, or for both, times `x + x.mH`."""
    out = ctx.xp.ndarray(x.shape, x.dtype)
    arguments = (ctx.xp.ascontiguousarray(x), out, out.size, x.shape[-1], triangle, scale)
    kernel = compiler.kernel("large/stacks.cu", "hermitian", x.dtype)
    kernel((-(-out.size // _THREADS),), (_THREADS,), arguments)
    return out
