"""The gradients of products. None divides by an element, so all hold at zeros."""

from __future__ import annotations

import math

from phi import ops
from phi.core.tensor import Tensor
from phi.infermeta.algebra import axes_of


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
    before = _shifted_products(rows.cumprod(-1))
    after = _shifted_products(rows.flip(-1).cumprod(-1)).flip(-1)
    grads = out_grad.reshape((*kept, 1)) * (before * after)
    return ops.moveaxis(grads.reshape(moved.shape), last, axes)


def cumprod_grad(x: Tensor, out: Tensor, out_grad: Tensor, axis: int | None) -> Tensor:
    """x_grad[i] = out[i - 1] r[i], where r[i] = out_grad[i] + x[i + 1] r[i + 1]."""
    flat = x.reshape(x.size) if axis is None else x
    factors, products, r = (ops.moveaxis(y, axis or 0, -1) for y in (flat, out, out_grad))
    # After the round for `reach`, r[i] covers twice that many terms, and links[i] spans them.
    links, reach = factors[..., 1:].conj(), 1
    while reach < r.shape[-1]:
        r = ops.concat([r[..., :-reach] + links * r[..., reach:], r[..., -reach:]], -1)
        links, reach = links[..., :-reach] * links[..., reach:], 2 * reach
    return ops.moveaxis(_shifted_products(products).conj() * r, -1, axis or 0).reshape(x.shape)
