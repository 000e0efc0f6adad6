"""The gradients of ops that rearrange elements."""

from __future__ import annotations

from itertools import accumulate, pairwise

from phi import ops
from phi.core.tensor import Tensor


def diagonal_grad(x: Tensor, out_grad: Tensor, offset: int, axis1: int, axis2: int) -> Tensor:
    """Scatter along the flattened matrices, where a diagonal is a slice."""
    moved = ops.moveaxis(x, (axis1, axis2), (-2, -1))
    *batch, rows, columns = moved.shape
    start = offset if offset >= 0 else -offset * columns
    key = (..., slice(start, start + out_grad.shape[-1] * (columns + 1), columns + 1))
    flat: Tensor = ops.add_items(out_grad, [], key, (*batch, rows * columns))
    return ops.moveaxis(flat.reshape(moved.shape), (-2, -1), (axis1, axis2))


def concat_grad(x: list[Tensor], out_grad: Tensor, axis: int | None) -> list[Tensor]:
    """Cut the gradient where the arrays were joined."""
    lengths = [part.size if axis is None else part.shape[axis] for part in x]
    before = [slice(None)] * ((axis or 0) % out_grad.ndim)
    parts = [out_grad[*before, a:b] for a, b in pairwise(accumulate(lengths, initial=0))]
    if axis is None:
        return [grad.reshape(part.shape) for grad, part in zip(parts, x, strict=True)]
    return parts
