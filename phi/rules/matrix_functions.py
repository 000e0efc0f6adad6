"""The gradients of the polar factor, and of a general matrix's eigenvalues and eigenvectors."""

from __future__ import annotations

from phi import ops
from phi.core.devices.failures import errstate
from phi.core.dtypes import epsilon, is_complex
from phi.core.tensor import Tensor
from phi.infermeta.gradients import tie_precision
from phi.infermeta.thresholds import phase_weights

_VECTORS = (
    "has repeated eigenvalues, whose vectors have no derivative. phi.sqrtm, phi.logm, "
    "phi.fractional_matrix_power and phi.matrix_exp need none"
)
_DEFECTIVE = "is defective, and its eigenvalues have no derivative"
_HIGHER_ORDER = "has repeated eigenvalues, where no rule can know a derivative of higher order"


def polar_factor_grad(x: Tensor, out: Tensor, out_grad: Tensor) -> Tensor:
    """With A = U P and P K + K P = U^H dU - dU^H U, dA = U K + (I - U U^H) dU P^-1."""
    if x.shape[-2] < x.shape[-1]:
        return polar_factor_grad(x.mH, out.mH, out_grad.mH).mH
    p, within = out.mH @ x, out.mH @ out_grad
    p = p * 0.5 + p.mH * 0.5
    result: Tensor = out @ ops.solve_skew_lyapunov(p, within)
    if x.shape[-2] == x.shape[-1] or not x.size:
        return result
    s = ops.eigvalsh(p.detach())
    is_singular = s[..., 0] <= s[..., -1] * (4 * epsilon(x.dtype))
    p = ops.refuse_where(p, is_singular, "has too low a rank to have a derivative")
    outside: Tensor = ops.solve(p, (out_grad - out @ within).mH).mH
    return result + outside


def eig_grad(
    x: Tensor, w: Tensor, v: Tensor, w_grad: Tensor | None, v_grad: Tensor | None
) -> Tensor | None:
    """dA = V^-H (diag(dw) + V^H dV / conj(w_j - w_i)) V^H, once dV is free of length and phase."""
    if not v.size:
        return None
    n, gaps = w.shape[-1], w[..., None, :] - w[..., None]
    is_same = abs(gaps.detach()) <= tie_precision(w.real) * abs(w.detach()).max(-1)[..., None, None]
    has_ties = is_same.sum((-2, -1)) > n
    v = ops.refuse_gradient_where(v, has_ties, _HIGHER_ORDER)
    with errstate(linalg="nan"):
        inverse = ops.inverse(v)
    size = abs(inverse.detach()).max((-2, -1))
    # Rounding splits a defective eigenvalue, by about as much as it can move the parts.
    eps, moves = epsilon(w.dtype), abs(inverse.detach()) @ abs(x.detach()) * abs(v.detach().mT)
    is_split = (abs(gaps.detach()) <= moves.sum(-1, keepdim=True) * (128 * eps)).sum((-2, -1)) > n
    is_defective = (has_ties & (size > eps**-0.5)) | (is_split & (size > eps**-0.25))
    is_defective = is_defective | ~ops.isfinite(size)
    terms = []
    if w_grad is not None:
        shared = ops.where(is_same, w_grad[..., None, :], 0).sum(-1) / is_same.sum(-1).cast(w.dtype)
        terms.append(shared[..., None] * v.mH)
    if v_grad is not None:
        rows = ops.arange(n, dtype="float64", like=w)[:, None]
        weights = ops.cast(phase_weights(rows, ops.cos), w.dtype)
        along, pinned = (
            (y * z).sum(-2, keepdim=True) for y, z in ((v.conj(), v_grad), (weights, v))
        )
        free = v_grad - v * along.real - weights * (1j * along.imag / pinned)
        turns = ops.where(is_same, 0, v.mH @ free / ops.where(is_same, 1, gaps.conj()))
        terms.append(ops.refuse_where(turns, has_ties, _VECTORS) @ v.mH)
    result: Tensor = ops.refuse_where(inverse, is_defective, _DEFECTIVE).mH @ sum(
        terms[1:], terms[0]
    )
    return result if is_complex(x.dtype) else result.real


def eigvals_grad(x: Tensor, out_grad: Tensor) -> Tensor | None:
    """The forward pass kept no vectors."""
    return eig_grad(x, *ops.eig(x), out_grad, None)
