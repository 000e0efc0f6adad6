"""The gradients of `eigh` and `svd`.

Where values repeat, their vectors are not functions of the matrix. The formulas leave out the terms
between such vectors. A loss that may need those, and any higher order, is reported as a failed
matrix; `phi.backends.common.linalg.ties` explains how such a loss is told.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from phi import ops
from phi.core.autograd.backward import notes
from phi.core.dtypes import epsilon
from phi.core.tensor import Tensor
from phi.infermeta.gradients import tie_precision

_UNKNOWN = (
    "has {}, and the loss may depend on their vectors' arbitrary basis or on how the values split, "
    "so its gradient, if it has one, cannot be found through the factors"
)
_HIGHER_ORDER = "has {}, where no rule can know a derivative of higher order"
_BASIS = "has extra singular vectors, and the loss depends on their arbitrary basis"


@dataclass
class _Calls:
    """What the calls of one shape have shown in a backward pass, with a flag for each matrix."""

    unchecked: list[Any]  # calls that gave only values, which are harmless until vectors are used
    uses_vectors: Any = None  # a matrix with a tie gave vectors
    splits_values: Any = None  # tied values got different gradients


class _Spectrum:
    """Which of some values are, to working precision, the same."""

    def __init__(self, values: Tensor, is_singular: bool) -> None:
        self._values, self._is_singular = values, is_singular
        self._what = "repeated or zero singular values" if is_singular else "repeated eigenvalues"
        self._sizes = abs(values.detach())
        noise = tie_precision(values) * self._sizes.max(-1, keepdim=True)
        self._gaps = values[..., None, :] - values[..., None]
        self._distances = abs(self._gaps.detach())
        self._is_same = self._distances <= noise[..., None]
        self.is_zero = self._sizes <= noise

    def shared(self, grad: Tensor) -> Tensor:
        """Share the gradient among tied values. Small values far apart in ratio are not tied."""
        larger = ops.maximum(self._sizes[..., None], self._sizes[..., None, :])
        ties = ~(self._distances > tie_precision(self._values) * larger)
        return ops.where(ties, grad[..., None, :], 0).sum(-1) / ties.sum(-1).cast(grad.dtype)

    def over_gaps(self, x: Tensor) -> Tensor:
        """Divide by the gaps, and give zero where there is none."""
        return _divided_unless(self._is_same, x, self._gaps)

    def _has_ties(self) -> Tensor:
        return ((self._is_same.sum(-1) > 1) | (self.is_zero & self._is_singular)).any(-1)

    def guarded(self, vectors: Tensor) -> Tensor:
        """Return the vectors for use in a rule, such that differentiating it again reports."""
        if not vectors.requires_grad:
            return vectors
        reason = _HIGHER_ORDER.format(self._what)
        result: Tensor = ops.refuse_gradient_where(vectors, self._has_ties(), reason)
        return result

    def checked(
        self, result: Tensor, values_grad: Any, u: Tensor, u_grad: Any, *other_side: Any
    ) -> Tensor:
        """Report the matrices for which the result may be wrong.

        A function that is zero at a tie gives its vectors no gradient, and shows only in that of
        the values. These may come from another call, so calls of one shape are checked together.
        """
        key = self._what, self._values._meta._key
        calls = notes.get({}).setdefault(key, _Calls([]))
        mask = None
        if u_grad is None:
            calls.unchecked.append((u, self._values, values_grad, *other_side))
        else:
            mask = ops.unknown_at_ties(u, u_grad, self._values, values_grad, *other_side)
            calls.uses_vectors = _either(calls.uses_vectors, self._has_ties())
        while calls.uses_vectors is not None and calls.unchecked:
            u, *others = calls.unchecked.pop()
            splits = ops.unknown_at_ties(u, ops.zeros_like(u), *others)
            calls.splits_values = _either(calls.splits_values, splits)
        if calls.splits_values is not None:
            mask = _either(mask, calls.splits_values & calls.uses_vectors)
        if mask is None:
            return result
        checked: Tensor = ops.refuse_where(result, mask, _UNKNOWN.format(self._what))
        return checked


def _either(earlier: Any, mask: Any) -> Any:
    return mask if earlier is None else earlier | mask


def _skew(x: Tensor) -> Tensor:
    return (x - x.mH) * 0.5


def _divided_unless(is_left_out: Tensor, x: Tensor, divisor: Tensor) -> Tensor:
    return ops.where(is_left_out, 0, x / ops.where(is_left_out, 1, divisor))


def eigh_grad(w: Tensor, v: Tensor, w_grad: Tensor | None, v_grad: Tensor | None) -> Tensor | None:
    """dA = V (diag(dw) + skew(V^H dV) / gaps) V^H."""
    if v.size == 0:
        return None
    spectrum = _Spectrum(w, is_singular=False)
    v = spectrum.guarded(v)
    terms = [] if w_grad is None else [v * spectrum.shared(w_grad)[..., None, :]]
    if v_grad is not None:
        terms.append(v @ spectrum.over_gaps(_skew(v.mH @ v_grad)))
    result = sum(terms[1:], terms[0]) @ v.mH
    return spectrum.checked(result, w_grad, v, v_grad)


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
    spectrum, k = _Spectrum(s, is_singular=True), s.shape[-1]
    sides = [(u, u_grad), (vh.mH, None if vh_grad is None else vh_grad.mH)]
    u, v = (spectrum.guarded(vectors[..., :k]) for vectors, _ in sides)
    u_grad, v_grad = (None if grad is None else _onto_first(x, grad, k) for x, grad in sides)
    result = _thin_svd_grad(spectrum, s, s_grad, u, u_grad, v, v_grad)
    for vectors, grad in sides:
        if grad is not None and vectors.shape[-1] > k + 1:
            result = ops.refuse_where(result, _sees_basis(vectors[..., k:], grad[..., k:]), _BASIS)
    if u_grad is None:
        return spectrum.checked(result, s_grad, v, v_grad, u)
    return spectrum.checked(result, s_grad, u, u_grad, v, v_grad)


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
    row, is_zero = s[..., None, :], spectrum.is_zero[..., None, :]
    core = spectrum.over_gaps(_skew(within_u + within_v))
    core = core + _divided_unless(is_zero & is_zero.mT, _skew(within_u - within_v), row + row.mT)
    left = left + u @ core
    if u.shape[-2] > s.shape[-1]:
        left = left + _divided_unless(is_zero, u_grad - u @ within_u, row)
    if v.shape[-2] > s.shape[-1]:
        return left @ v.mH + u @ _divided_unless(is_zero, v_grad - v @ within_v, row).mH
    return left @ v.mH


def _onto_first(vectors: Tensor, grad: Tensor, k: int) -> Tensor:
    """The extra columns move only by staying orthogonal to the first k, which take their part."""
    if vectors.shape[-1] == k:
        return grad
    return grad[..., :k] - vectors[..., k:] @ (grad[..., k:].mH @ vectors[..., :k])


def _sees_basis(extra: Tensor, grad: Tensor) -> Tensor:
    """Tell whether turning the extra columns among themselves would change the loss."""
    turn = ops.tril(_skew(extra.detach().mH @ grad.detach()), -1)
    noise = math.sqrt(epsilon(grad.dtype)) * ops.matrix_norm(grad.detach())
    return ops.matrix_norm(turn) > noise


def svdvals_grad(x: Tensor, out_grad: Tensor) -> Tensor | None:
    """The forward pass kept no vectors."""
    return svd_grad(*ops.svd(x), None, out_grad, None)
