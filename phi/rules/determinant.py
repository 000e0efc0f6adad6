"""The gradients of `slogdet` and of the cofactors, which give `det` its higher orders."""

from __future__ import annotations

import math

from phi import ops
from phi.core.dtypes import complex_of, epsilon, is_complex
from phi.core.tensor import Tensor


def slogdet_grad(
    x: Tensor, sign: Tensor, sign_grad: Tensor | None, logabsdet_grad: Tensor | None
) -> Tensor | None:
    """log det has the derivative A^-T. Its real part is logabsdet, its imaginary part the phase."""
    weight = logabsdet_grad
    if sign_grad is not None and is_complex(x.dtype):
        turn = (sign_grad * sign.conj()).imag * 1j
        weight = turn if weight is None else weight + turn
    return None if weight is None else weight[..., None, None] * ops.inverse(x).mH


def cofactor_grad(x: Tensor, out_grad: Tensor) -> Tensor | None:
    """The cofactors are det's gradient, so their derivative is its own transpose."""
    if x.shape[-1] < 2:
        return None
    if x.shape[-1] == 2:  # they are linear
        signed: Tensor = ops.where(ops.eye(2, like=x) == 0, -out_grad, out_grad)
        return ops.flip(signed, (-2, -1))
    if x.shape[-1] == 3:  # each row is the cross product of the other two
        return _crossed_rows(x.conj(), out_grad) + _crossed_rows(out_grad, x.conj())
    direction, fixed = out_grad.conj(), x.detach()
    u, s, vh = ops.svd(fixed)
    result = _derivative(u, s, vh, direction)
    if x.requires_grad:
        # This adds exactly zero, but carries the dependence on x that the fixed SVD has lost.
        shifts = _shifts_to_regular(u, s, vh)
        moving, still = (_regular_derivative(a, shifts, direction) for a in (x, fixed))
        change = ops.mean(moving - still, -3)
        result = result + (change if is_complex(x.dtype) else change.real)
    return result.conj()


def _crossed_rows(a: Tensor, b: Tensor) -> Tensor:
    """Row i is the cross product of a's row i + 1 and b's row i + 2, counted round."""
    a, b = ops.roll(a, -1, -2), ops.roll(b, 1, -2)
    return ops.roll(a, -1, -1) * ops.roll(b, 1, -1) - ops.roll(a, 1, -1) * ops.roll(b, -1, -1)


def _derivative(u: Tensor, s: Tensor, vh: Tensor, direction: Tensor) -> Tensor:
    """In the SVD's basis the derivative along H is diag(P diag H) - P * H^T, at any rank.

    P[i, j] is the product of all singular values but i and j, and 0 for i = j.
    """
    is_zero = s == 0
    logs, zeros = ops.log(ops.where(is_zero, 1, s).cast("float64")), is_zero.cast("int64")

    def without_pair(values: Tensor) -> Tensor:
        return values.sum(-1)[..., None, None] - values[..., None] - values[..., None, :]

    off_diagonal = ops.eye(s.shape[-1], like=s) == 0
    survives = (without_pair(zeros) == 0) & off_diagonal
    products = ops.exp(ops.where(survives, without_pair(logs), -math.inf)).cast(s.dtype)
    h = u.mH @ direction @ vh.mH
    diagonal = (products * ops.diagonal(h, 0, -2, -1)[..., None, :]).sum(-1)
    core = ops.diag_embed(diagonal) - products * h.mT
    phase = ops.slogdet(u @ vh).sign[..., None, None]
    result: Tensor = phase * (u.conj() @ core @ vh.conj())
    return result


def _shifts_to_regular(u: Tensor, s: Tensor, vh: Tensor) -> Tensor:
    """Return n + 1 shifts, each of which makes the matrix invertible, along a new batch dim.

    They move the small singular values round a circle. A polynomial of degree n or less, as every
    derivative of det is, has its mean on that circle at the centre.
    """
    n = s.shape[-1]
    floor = s[..., :1] * math.sqrt(epsilon(s.dtype))
    level = ops.maximum(s[..., max(n - 4, 0), None], floor)
    level = ops.where(level == 0, 1, level)
    shift = (u * ops.where(s <= level, 2 * level, 0)[..., None, :]) @ vh
    angles = ops.arange(n + 1, dtype="float64", device=s.device) * (2 * math.pi / (n + 1))
    circle = ops.cast(ops.exp(angles * 1j), complex_of(s.dtype))
    shifts: Tensor = shift[..., None, :, :] * circle[:, None, None]
    return shifts


def _regular_derivative(x: Tensor, shifts: Tensor, direction: Tensor) -> Tensor:
    """det(A) (tr(A^-1 G) A^-1 - A^-1 G A^-1)^T, at each shifted matrix."""
    a = x[..., None, :, :] + shifts
    inverse = ops.inverse(a)
    ratio = inverse @ direction[..., None, :, :]
    trace = ops.trace(ratio, 0, -2, -1)[..., None, None]
    return ops.det(a)[..., None, None] * (trace * inverse - ratio @ inverse).mT
