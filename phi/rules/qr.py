"""The gradient of QR."""

from __future__ import annotations

from phi import ops
from phi.core.tensor import Tensor
from phi.rules.matrices import solve_adjoint_on_right


def qr_grad(
    x: Tensor, q: Tensor, r: Tensor, q_grad: Tensor | None, r_grad: Tensor | None, mode: str
) -> Tensor | None:
    """Reduce every mode and shape to the case of a square R."""
    m, n = x.shape[-2:]
    if mode == "r":
        q, q_grad = ops.qr(x).q, None
    if x.size == 0 or (q_grad is None and r_grad is None):
        return None
    r_grad = ops.zeros_like(r) if r_grad is None else ops.triu(r_grad)
    if m < n:
        # With x = [X Y] and r = [U V], X = Q U is a square QR and V = Q^H Y.
        y, v_grad = x[..., m:], r_grad[..., m:]
        through_v = y @ v_grad.mH
        q_grad = through_v if q_grad is None else q_grad + through_v
        return ops.concat([_square_r_grad(q, r[..., :m], q_grad, r_grad[..., :m]), q @ v_grad], -1)
    if q.shape[-1] > n:
        q, r, r_grad = q[..., :n], r[..., :n, :], r_grad[..., :n, :]
        if q_grad is not None:
            q_grad = q_grad[..., :n] + _through_extra_columns(x, q, q_grad[..., n:])
    return _square_r_grad(q, r, q_grad, r_grad)


def _square_r_grad(q: Tensor, r: Tensor, q_grad: Tensor | None, r_grad: Tensor) -> Tensor:
    """dA = (dQ + Q H) R^-H, where H is Hermitian and has the upper triangle of dR R^H - Q^H dQ."""
    product = r_grad @ r.mH
    if q_grad is not None:
        product = product - q.mH @ q_grad
    half = (ops.triu(product) + ops.triu(product, 1)) * 0.5
    left = q @ (half + half.mH)
    return solve_adjoint_on_right(left if q_grad is None else left + q_grad, r, upper=True)


def _through_extra_columns(x: Tensor, q: Tensor, extra_grad: Tensor) -> Tensor:
    """Turn the gradient of a complete Q's last m - n columns into one for its first n.

    Q is a product of n reflections, so Q - I has rank n and its first n columns W span it. With W1
    the top square of W and W2 the rest, the extra columns are [0; I] + W Z^H for Z = W2 W1^-1.
    LAPACK skips a column that needs no reflection, which would make W1 singular. Reflecting it
    changes only that column's sign, so the formula is applied to Q with those signs changed.
    """
    m, n = q.shape[-2:]
    signs = ops.qr_reflection_signs(x)[..., None, :]
    w = q * signs - ops.eye(m, n, like=q)
    # The pivots of W1 are the reflections' scales, at least 1 in size, so it needs no pivoting.
    factors = ops.lu(w[..., :n, :], pivot=False).out
    partial = ops.triangular_solve(factors, w[..., n:, :].mT, upper=True, transpose=True)
    z = ops.triangular_solve(factors, partial, upper=False, transpose=True, unitriangular=True).mT
    z_grad = extra_grad.mH @ w
    partial = ops.triangular_solve(factors, z_grad.mH, upper=False, unitriangular=True)
    w2_grad = ops.triangular_solve(factors, partial, upper=True).mH
    result: Tensor = (extra_grad @ z + ops.concat([-z.mH @ w2_grad, w2_grad], -2)) * signs
    return result
