"""Any function of a Hermitian matrix.

In the eigenbasis of x, let D be the change of x, whose value is zero. The result is f's Taylor
series in D to second order. Its coefficients are divided differences, which are smooth at ties.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from phi import ops
from phi.composites.triangular_forms import largest
from phi.core import foreign
from phi.core.devices import failures
from phi.core.dtypes import epsilon
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.tensor import Tensor
from phi.transforms import jvp

_ROUNDINGS = 8
_STEEP = "has an eigenvalue at which f has no finite derivative of this order"
_THIRD = "has derivatives from funmh only up to the second order"


def funmh(x: Any, f: Callable[[Any], Any]) -> Any:
    """Apply an elementwise function to a Hermitian matrix: V f(w) V^H, where x = V w V^H.

    `f` is written in ops, and gets the eigenvalues as an array of shape (..., n). Only the lower
    triangle of `x` is read, and the gradient is symmetrised. First and second derivatives for `x`
    are right at repeated eigenvalues too, and a third raises `LinAlgError`. Values that `f` closes
    over get their gradients.
    """
    if not callable(f):
        raise InvalidType(f"funmh: f must be a function, got {type(f).__name__}")
    foreign.refuse(x.__class__, "funmh: x is", "call it inside a function that phi.jit compiles")
    w, v = failures.on_behalf_of(("funmh",), lambda: ops.eigh(ops.stop_gradient(x)))
    values = f(w)
    if getattr(values, "shape", ())[-1:] != w.shape[-1:]:
        raise InvalidArgument(f"funmh: f must be elementwise, and keep the shape {tuple(w.shape)}")
    result = ops.matmul(ops.multiply(v, values[..., None, :]), ops.adjoint(v))
    if not (x.__class__ is Tensor and x.requires_grad and w.shape[-1]):
        return result
    whole = ops.mirror_lower(x)
    change = ops.matmul(ops.adjoint(v) @ (whole - ops.stop_gradient(whole)), v)
    with np.errstate(all="ignore"):
        return result + v @ _series(f, w, values, change) @ v.mH


def _derivative(f: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda w: jvp(f, (w,), (ops.ones_like(w),))[1]


def _series(f: Callable[[Any], Any], w: Tensor, values: Tensor, change: Tensor) -> Tensor:
    """Return the terms of first and second order."""
    slopes, bends = _derivative(f)(w), _derivative(_derivative(f))(w)
    guard = ops.refuse_order(change, ops.ones_like(w[..., 0], dtype="bool"), 3, _THIRD)
    for order, y in enumerate((slopes, bends), 1):
        guard = guard + ops.refuse_order(change, ~ops.isfinite(y).all(-1), order, _STEEP)
    slopes, bends = (ops.where(ops.isfinite(y), y, 0)[..., None] for y in (slopes, bends))
    w, values = w[..., None], (values + ops.zeros_like(w))[..., None]
    gaps = w - w.mT

    def explains(slope: Tensor, y: Tensor, steepness: Tensor) -> Tensor:
        """Tell for which pairs a slope gives the difference of y, to within its rounding."""
        noise = abs(y) + abs(y.mT) + largest(w) * ops.minimum(abs(steepness), abs(steepness.mT))
        return abs(y - y.mT - slope * gaps) <= noise * (_ROUNDINGS * epsilon(w.dtype))

    def over_gaps(is_close: Tensor, limit: Tensor, difference: Tensor) -> Tensor:
        is_close = is_close | (gaps == 0)
        return ops.where(is_close, limit, difference / ops.where(is_close, 1, gaps))

    # A quotient that has lost its digits gives way to the trapezoid rule for the derivative.
    trapezoid = (slopes + slopes.mT) / 2 - gaps * (bends - bends.mT) / 12
    is_close = explains(trapezoid, values, slopes)
    is_tied = is_close & explains((bends + bends.mT) / 2, slopes, bends)
    first = over_gaps(is_close, trapezoid, values - values.mT)  # f[a, b]
    repeated = over_gaps(is_tied, (2 * bends + bends.mT) / 6, slopes - first)  # f[a, a, b]
    linear = first * change
    limit = ((repeated * change) @ change + change @ (repeated.mT * change)) / 2
    result: Tensor = linear + over_gaps(is_tied, limit, linear @ change - change @ linear) + guard
    return result
