"""The formulas of `phi.rules` for Cholesky and QR, in about half the launches."""

from __future__ import annotations

from typing import Any

from phi.backends.common.shape import adjoint
from phi.backends.gpu import GpuContext, compiler
from phi.core.failures import errstate

_THREADS = 256
_LOWER, _BOTH, _UPPER = -1, 0, 1


def cholesky_grad_large(ctx: GpuContext, out: Any, out_grad: Any, upper: bool) -> Any:
    # An upper factor is the transpose of the lower factor of the transpose.
    l, l_grad = (x.swapaxes(-1, -2) if upper else x for x in (out, out_grad))
    u = adjoint(l)
    half = _hermitian(ctx, ctx.call("matmul", u, ctx.call("tril", l_grad)), _LOWER, 0.5)
    with errstate(linalg="nan"):  # a factor has no zero on its diagonal, so nothing need wait
        solved = ctx.call("triangular_solve", u, adjoint(ctx.call("triangular_solve", u, half)))
    x_grad = _hermitian(ctx, solved, _BOTH, 0.5)
    return x_grad.swapaxes(-1, -2) if upper else x_grad


def qr_grad_large(
    ctx: GpuContext, x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, mode: str
) -> Any:
    product = ctx.call("matmul", ctx.call("triu", r_grad), adjoint(r))
    product -= ctx.call("matmul", adjoint(q), q_grad)
    left = ctx.call("matmul", q, _hermitian(ctx, product, _UPPER, 1.0))
    left += q_grad
    return adjoint(ctx.call("triangular_solve", r, adjoint(left)))


def _hermitian(ctx: GpuContext, x: Any, triangle: int, scale: float) -> Any:
    """Return `scale` times one triangle mirrored, or for both, times `x + x.mH`."""
    out = ctx.xp.ndarray(x.shape, x.dtype)
    arguments = (ctx.xp.ascontiguousarray(x), out, out.size, x.shape[-1], triangle, scale)
    kernel = compiler.kernel("large/stacks.cu", "hermitian", x.dtype)
    kernel((-(-out.size // _THREADS),), (_THREADS,), arguments)
    return out
