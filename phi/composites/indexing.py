"""Ops that are cases of NumPy's indexing."""

from __future__ import annotations

from phi import ops
from phi.core.tensor import Tensor
from phi.infermeta.indexing import key_along


def gather(x: Tensor, indices: Tensor, axis: int | None) -> Tensor:
    """`x[:, ..., indices]`."""
    x = x.reshape(x.size) if axis is None else x
    result: Tensor = ops.getitem(x, [indices], key_along(axis or 0, x.ndim))
    return result


def take_along_axis(x: Tensor, indices: Tensor, axis: int | None) -> Tensor:
    """Index the other axes by their own positions."""
    if axis is None:
        return gather(x, indices, None)
    key = [
        ops.arange(size, device=x.device).reshape(size, *[1] * (x.ndim - 1 - position))
        for position, size in enumerate(x.shape)
    ]
    return x[*key[: axis % x.ndim], indices, *key[axis % x.ndim + 1 :]]


def index_add(x: Tensor, index: Tensor, value: Tensor, axis: int) -> Tensor:
    """Scatter into zeros, and add."""
    scattered: Tensor = ops.add_items(value, [index], key_along(axis, x.ndim), x.shape)
    return x + scattered
