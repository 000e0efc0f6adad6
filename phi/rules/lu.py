"""The gradients of LU and of unpacking it."""

from __future__ import annotations

from phi import ops
from phi.core.tensor import Tensor
from phi.rules.matrices import padded, solve_adjoint_on_right


def lu_grad(out: Tensor, pivots: Tensor, out_grad: Tensor) -> Tensor | None:
    """With M = L^H dL - dU U^H, and L1 and U1 the leading squares:

    wide or square:  dA = P L^-H (dU + [tril(M, -1) U1^-H, 0])
    tall:            dA = P (dL - [L1^-H triu(M); 0]) U^-H
    """
    if out.size == 0:
        return None
    m, n = out.shape[-2:]
    k = min(m, n)
    lower = ops.tril(out[..., :k], -1) + ops.eye(m, k, like=out)
    upper = ops.triu(out[..., :k, :])
    lower_grad, upper_grad = ops.tril(out_grad[..., :k], -1), ops.triu(out_grad[..., :k, :])
    mixed = lower.mH @ lower_grad - upper_grad @ upper.mH

    def solve_lower_adjoint(b: Tensor) -> Tensor:
        return ops.triangular_solve(lower[..., :k, :].mH, b, upper=True, unitriangular=True)

    if m > n:
        left = lower_grad - padded(solve_lower_adjoint(ops.triu(mixed)), m, n)
        unpermuted = solve_adjoint_on_right(left, upper, upper=True)
    elif k == 1:
        unpermuted = upper_grad
    else:
        # The last column of tril(M, -1) is zero, so the last pivot is not needed and may be zero.
        strict, corner = ops.tril(mixed[..., : k - 1], -1), upper[..., : k - 1, : k - 1]
        correction = padded(solve_adjoint_on_right(strict, corner, upper=True), m, n)
        unpermuted = solve_lower_adjoint(upper_grad + correction)
    result: Tensor = ops.swap_rows(unpermuted, pivots, inverse=True)
    return result


def lu_unpack_grad(l_grad: Tensor, u_grad: Tensor, unpack_ludata: bool) -> Tensor | None:
    """Pack the factors' gradients as `lu` packs the factors."""
    if not unpack_ludata:
        return None
    m, n = l_grad.shape[-2], u_grad.shape[-1]
    return padded(ops.tril(l_grad, -1), m, n) + padded(ops.triu(u_grad), m, n)
