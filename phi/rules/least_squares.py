"""The gradients of `pinv` and `lstsq`, which are smooth where singular values repeat."""

from __future__ import annotations

import math

from phi import ops
from phi.core.dtypes import epsilon
from phi.core.runtime import total
from phi.core.tensor import Tensor
from phi.rules.spectral import svdvals_grad
from phi.transforms import vjp


def pinv_grad(x: Tensor, out: Tensor, out_grad: Tensor, rcond: float | None) -> Tensor | None:
    """pinv(x) = c pinv(c x)."""
    if x.size == 0:
        return None
    exponent, scaled = _exponent_to_unit_size(x), ops.times_power_of_two
    return _unit_pinv_grad(
        scaled(x, exponent), scaled(out, -exponent), scaled(out_grad, 2 * exponent), rcond
    )


def _exponent_to_unit_size(x: Tensor) -> Tensor:
    """Return, for each matrix, the power of two that gives it a size of about 1.

    The formulas have two factors of the inverse, whose product could otherwise leave the range.
    """
    largest = ops.vector_norm(x.detach(), (-2, -1), keepdim=True, ord=math.inf)
    exponent: Tensor = ops.balancing_exponents(largest)
    return -exponent


def _unit_pinv_grad(x: Tensor, out: Tensor, out_grad: Tensor, rcond: float | None) -> Tensor:
    """With P = pinv(A): dA = -P^H dP P^H + (I - A P) dP^H P P^H + P^H P dP^H (I - P A)."""
    tall = x.shape[-2] >= x.shape[-1]
    # Transposed if wide, so that no product is larger than the matrix.
    a, p, g = (x, out, out_grad) if tall else (x.mH, out.mH, out_grad.mH)
    columns = g.mH @ (p @ p.mH)
    rows = p.mH @ (p @ g.mH)
    result = columns - a @ (p @ columns) + rows - rows @ (p @ a) - p.mH @ (g @ p.mH)
    result = result if tall else result.mH
    return result if rcond is None else _with_truncation(x, out_grad, rcond, result)


def _with_truncation(x: Tensor, out_grad: Tensor, rcond: float, smooth: Tensor) -> Tensor:
    """The formula takes dropped singular values for zero. Where they are not, follow the SVD."""
    s = ops.svdvals(x.detach())
    noise = max(x.shape[-2:]) * epsilon(s.dtype) * s[..., :1]
    is_cut = ((s <= rcond * s[..., :1]) & (s > noise)).any(-1)[..., None, None]
    m, n = x.shape[-2:]
    harmless = ops.eye(m, n, like=x) * ops.arange(1, n + 1, like=s)

    def truncated_inverse(x: Tensor) -> Tensor:
        u, s, vh = ops.svd(ops.where(is_cut, x, harmless))
        kept = s > rcond * s[..., :1]
        return (vh.mH * ops.where(kept, 1 / ops.where(kept, s, 1), 0)[..., None, :]) @ u.mH

    (exact,) = vjp(truncated_inverse, x.expand(smooth.shape))[1](out_grad)  # lstsq broadcasts x
    return ops.where(is_cut, exact, smooth)


def lstsq_grad(
    x: Tensor,
    y: Tensor,
    solution: Tensor,
    solution_grad: Tensor | None,
    residuals_grad: Tensor | None,
    singular_values_grad: Tensor | None,
    rcond: float | None,
) -> tuple[Tensor | None, Tensor | None]:
    """solution = pinv(x) y, and residuals = |y - x solution|^2."""
    for_x: list[Tensor | None] = []
    for_y: list[Tensor | None] = []
    # Scaling x and y alike leaves the solution as it is.
    exponent, scaled = _exponent_to_unit_size(x), ops.times_power_of_two
    a = scaled(x, exponent)
    g = None if solution_grad is None else scaled(solution_grad, exponent)
    if residuals_grad is not None and residuals_grad.size:
        # The solution is a minimum, so its own change adds nothing.
        weighted = (y - x @ solution) * (2 * residuals_grad[..., None, :])
        for_x.append(-weighted @ solution.mH)
        for_y.append(weighted)
        if rcond is not None:  # unless it is truncated
            g = total(g, -a.mH @ weighted)
    if g is not None and x.size:
        inverse = ops.pinv(a, rcond)
        for_x.append(_unit_pinv_grad(a, inverse, g @ scaled(y, exponent).mH, rcond))
        for_y.append(inverse.mH @ g)
    if singular_values_grad is not None and singular_values_grad.size:
        for_x.append(svdvals_grad(x, singular_values_grad))
    return total(*for_x), total(*for_y)
