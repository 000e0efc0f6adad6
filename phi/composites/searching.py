"""Finding the largest or the distinct elements of an array."""

from __future__ import annotations

from phi import ops
from phi.core.dtypes import is_complex
from phi.core.tensor import Tensor, wrap


def topk(x: Tensor, k: int, axis: int, largest: bool) -> tuple[Tensor, Tensor]:
    """Reversing before and after a stable sort makes it descend, with ties still in order."""
    if largest:
        order = x.shape[axis] - 1 - ops.flip(ops.argsort(ops.flip(x, axis), axis), axis)
    else:
        order = ops.argsort(x, axis)
    indices = ops.positive(order[*[slice(None)] * (axis % x.ndim), :k])  # a view would keep it all
    return ops.take_along_axis(x, indices, axis), indices


def unique_all(x: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """A stable sort brings equal elements together, with the first of them in front."""
    flat = x.reshape(x.size)
    keys = flat.detach()
    if is_complex(x.dtype):
        order = ops.argsort(keys.imag)
        order = order[ops.argsort(keys.real[order])]
    else:
        order = ops.argsort(keys)
    ordered = keys[order]
    is_first = wrap(ops.ones(x.size, bool, device=x.device))
    is_first[1:] = ordered[1:] != ordered[:-1]
    (starts,) = ops.nonzero(is_first)
    inverse = ops.empty_like(order)
    inverse[order] = ops.cumsum(is_first) - 1
    counts = ops.diff(ops.pad(starts, (0, 1), constant_values=x.size))
    indices = order[starts]
    return flat[indices], indices, inverse.reshape(x.shape), counts
