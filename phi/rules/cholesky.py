"""The gradient of the Cholesky factor."""

from __future__ import annotations

from phi import ops
from phi.core.tensor import Tensor


def cholesky_grad(out: Tensor, out_grad: Tensor, upper: bool) -> Tensor:
    """With P = tril(L^H dL) with half its diagonal, dA is the Hermitian part of L^-H P L^-1.

    See Murray, "Differentiation of the Cholesky decomposition", 2016.
    """
    u = out if upper else out.mH
    p = ops.tril(u @ ops.tril(out_grad.mH if upper else out_grad))
    half = ops.triangular_solve(u, (p + ops.tril(p, -1)) * 0.25)
    s: Tensor = ops.triangular_solve(u, half.mH)
    return s + s.mH
