"""The gradients of `eigh` and `svd`.

Where values repeat, their vectors are not functions of the matrix. A loss that uses such a vector,
and any higher order, is reported as a failed matrix.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from phi import ops
from phi.core.tensor import Tensor

_OWN_VECTORS = "has {}, and the loss depends on such a value's vector, so it has no gradient"
_HIGHER_ORDER = "has {}, where no rule can know a derivative of higher order"
_BASIS = "has extra singular vectors, and the loss depends on their arbitrary basis"
_EIGENVALUES = "repeated eigenvalues"
_SINGULAR_VALUES = "repeated or zero singular values"


class _Spectrum:
    """Which of some values are, to working precision, the same."""

    def __init__(self, values: Tensor, what: str, zero_is_repeated: bool = False) -> None:
        self._what = what
        count = values.shape[-1]
        self._precision = 8 * math.sqrt(count) * float(np.finfo(values.dtype).eps)
        self._sizes = abs(values.detach())
        noise = self._precision * self._sizes.max(-1, keepdim=True)
        self.gaps = values[..., None, :] - values[..., None]
        self.is_same = abs(self.gaps.detach()) <= noise[..., None]
        self.is_repeated = self.is_same.sum(-1) > 1
        if zero_is_repeated:
            self.is_repeated = self.is_repeated | (self._sizes <= noise)

    def shared(self, grad: Tensor) -> Tensor:
        """Share the gradient among tied values. Small values far apart in ratio are not tied."""
        larger = ops.maximum(self._sizes[..., None], self._sizes[..., None, :])
        ties = ~(abs(self.gaps.detach()) > self._precision * larger)
        return ops.where(ties, grad[..., None, :], 0).sum(-1) / ties.sum(-1).cast(grad.dtype)

    def over_gaps(self, x: Tensor) -> Tensor:
        """Divide by the gaps, and give zero where there is none."""
        return ops.where(self.is_same, 0, x / ops.where(self.is_same, 1, self.gaps))

    def guarded(self, vectors: Tensor) -> Tensor:
        """Return the vectors for use in a rule, such that differentiating it again reports."""
        if not vectors.requires_grad:
            return vectors
        reason = _HIGHER_ORDER.format(self._what)
        result: Tensor = ops.refuse_gradient_where(vectors, self.is_repeated.any(-1), reason)
        return result

    def checked(self, result: Tensor, *vector_grads: Tensor | None) -> Tensor:
        """Report the matrices that have a gradient for the vector of a repeated value."""
        for grad in vector_grads:
            if grad is not None:
                is_unknowable = (grad.any(-2) & self.is_repeated).any(-1)
                result = ops.refuse_where(result, is_unknowable, _OWN_VECTORS.format(self._what))
        return result


def _skew(x: Tensor) -> Tensor:
    return (x - x.mH) * 0.5


def eigh_grad(w: Tensor, v: Tensor, w_grad: Tensor | None, v_grad: Tensor | None) -> Tensor | None:
    """dA = V (diag(dw) + skew(V^H dV) / gaps) V^H."""
    if v.size == 0:
        return None
    spectrum = _Spectrum(w, _EIGENVALUES)
    v = spectrum.guarded(v)
    terms = [] if w_grad is None else [v * spectrum.shared(w_grad)[..., None, :]]
    if v_grad is not None:
        terms.append(v @ spectrum.over_gaps(_skew(v.mH @ v_grad)))
    return spectrum.checked(sum(terms[1:], terms[0]) @ v.mH, v_grad)


def eigvalsh_grad(x: Tensor, out_grad: Tensor, UPLO: Any) -> Tensor | None:
    """The forward pass kept no vectors."""
    return eigh_grad(*ops.eigh(x, UPLO), out_grad, None)


def svd_grad(
    u: Tensor,
    s: Tensor,
    vh: Tensor,
    u_grad: Tensor | None,
    s_grad: Tensor | None,
    vh_grad: Tensor | None,
) -> Tensor | None:
    """Reduce `full_matrices` to the thin case, and report what cannot be known."""
    if s.size == 0:
        return None
    spectrum, k = _Spectrum(s, _SINGULAR_VALUES, zero_is_repeated=True), s.shape[-1]
    sides = [(u, u_grad), (vh.mH, None if vh_grad is None else vh_grad.mH)]
    thin = [spectrum.guarded(vectors[..., :k]) for vectors, _ in sides]
    grads = [None if grad is None else _onto_first(vectors, grad, k) for vectors, grad in sides]
    result = _thin_svd_grad(spectrum, s, s_grad, thin[0], grads[0], thin[1], grads[1])
    for vectors, grad in sides:
        if grad is not None and vectors.shape[-1] > k + 1:
            result = ops.refuse_where(result, _sees_basis(vectors[..., k:], grad[..., k:]), _BASIS)
    return spectrum.checked(result, *grads)


def _thin_svd_grad(
    spectrum: _Spectrum,
    s: Tensor,
    s_grad: Tensor | None,
    u: Tensor,
    u_grad: Tensor | None,
    v: Tensor,
    v_grad: Tensor | None,
) -> Tensor:
    """With J = skew(U^H dU) and K = skew(V^H dV), and no square of s, which could overflow:

    dA = U (diag(ds) + (J + K) / (s_j - s_i) + (J - K) / (s_j + s_i)) V^H
         + (I - U U^H) dU S^-1 V^H + U S^-1 dV^H (I - V V^H)
    """
    left = ops.zeros_like(u) if s_grad is None else u * spectrum.shared(s_grad)[..., None, :]
    if u_grad is None and v_grad is None:
        return left @ v.mH
    u_grad = ops.zeros_like(u) if u_grad is None else u_grad
    v_grad = ops.zeros_like(v) if v_grad is None else v_grad
    within_u, within_v = u.mH @ u_grad, v.mH @ v_grad
    sums = s[..., None, :] + s[..., None]
    core = spectrum.over_gaps(_skew(within_u + within_v))
    core = core + _skew(within_u - within_v) / ops.where(sums == 0, 1, sums)
    left = left + u @ core
    divisors = ops.where(s == 0, 1, s)[..., None, :]
    if u.shape[-2] > s.shape[-1]:
        left = left + (u_grad - u @ within_u) / divisors
    if v.shape[-2] > s.shape[-1]:
        return left @ v.mH + u @ ((v_grad - v @ within_v) / divisors).mH
    return left @ v.mH


def _onto_first(vectors: Tensor, grad: Tensor, k: int) -> Tensor:
    """The extra columns move only by staying orthogonal to the first k, which take their part."""
    if vectors.shape[-1] == k:
        return grad
    return grad[..., :k] - vectors[..., k:] @ (grad[..., k:].mH @ vectors[..., :k])


def _sees_basis(extra: Tensor, grad: Tensor) -> Tensor:
    """Tell whether turning the extra columns among themselves would change the loss."""
    turn = ops.tril(_skew(extra.detach().mH @ grad.detach()), -1)
    noise = math.sqrt(np.finfo(grad.dtype).eps) * ops.matrix_norm(grad.detach())
    return ops.matrix_norm(turn) > noise


def svdvals_grad(x: Tensor, out_grad: Tensor) -> Tensor | None:
    """The forward pass kept no vectors."""
    return svd_grad(*ops.svd(x), None, out_grad, None)
