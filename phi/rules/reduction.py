"""The gradients of products. None divides by an element, so all hold at zeros."""

from __future__ import annotations

import math

import numpy as np

from phi import ops
from phi.core.tensor import Tensor
from phi.infermeta.algebra import axes_of
from phi.transforms import vjp


def _shifted_products(products: Tensor) -> Tensor:
    """Turn running products along the last axis into those of the elements before each."""
    return ops.concat([ops.ones_like(products[..., :1]), products[..., :-1]], -1)


def prod_grad(x: Tensor, out_grad: Tensor, axis: tuple[int, ...] | None) -> Tensor:
    """The product of the others is that of the elements before times that of those after."""
    axes = axes_of(axis, x.ndim)
    last = range(-len(axes), 0)
    moved = ops.moveaxis(x, axes, last)
    kept = moved.shape[: x.ndim - len(axes)]
    rows = moved.reshape((*kept, math.prod(moved.shape[len(kept) :]))).conj()
    exponents = ops.balancing_exponents(rows)  # either part could leave the dtype's range
    factors = ops.times_power_of_two(rows, -exponents)
    before = _shifted_products(factors.cumprod(-1))
    after = _shifted_products(factors.flip(-1).cumprod(-1)).flip(-1)
    others = ops.times_power_of_two(before * after, exponents.sum(-1, keepdim=True) - exponents)
    grads: Tensor = out_grad.reshape((*kept, 1)) * others
    return ops.moveaxis(grads.reshape(moved.shape), last, axes)


def cumprod_curvature(x: Tensor, weights: Tensor, v: Tensor) -> Tensor:
    """Differentiate cumprod(x)[i - 1] r[i], where r[i] = weights[i] + x[i + 1] r[i + 1]."""
    shape = np.broadcast_shapes(x.shape, weights.shape, v.shape)

    def gradient(x: Tensor) -> Tensor:
        # After the round for `reach`, r[i] covers twice that many terms, and links[i] spans them.
        r, links, reach = weights.expand(shape), x[..., 1:], 1
        while reach < shape[-1]:
            r = ops.concat([r[..., :-reach] + links * r[..., reach:], r[..., -reach:]], -1)
            links, reach = links[..., :-reach] * links[..., reach:], 2 * reach
        return _shifted_products(x.cumprod(-1)) * r

    result: Tensor = vjp(gradient, x.expand(shape))[1](v.expand(shape))[0]
    return result
