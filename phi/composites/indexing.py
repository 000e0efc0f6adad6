"""Ops that are cases of NumPy's indexing."""

from __future__ import annotations

from typing import Any

from phi import ops
from phi.core.dtypes import DType
from phi.core.records.attributes import ARRAY
from phi.core.tensor import Tensor
from phi.infermeta.indexing import key_along


def gather(x: Tensor, indices: Tensor, axis: int | None) -> Tensor:
    """`x[:, ..., indices]`."""
    x = x.reshape(x.size) if axis is None else x
    result: Tensor = ops.getitem(x, [indices], key_along(axis or 0, x.ndim))
    return result


def take_along_axis(x: Tensor, indices: Tensor, axis: int | None) -> Tensor:
    """Index the other axes by their own positions."""
    return gather(x, indices, None) if axis is None else x[*_along(x, indices, axis)]


def put_along_axis(x: Tensor, indices: Tensor, values: Tensor, axis: int | None) -> Tensor:
    """Assign by the same key."""
    if axis is None:
        return put_along_axis(x.ravel(), indices, values, 0).reshape(x.shape)
    result: Tensor = ops.setitem(x, values, _along(x, indices, axis), (ARRAY,) * x.ndim)
    return result


def scatter_add(x: Tensor, indices: Tensor, values: Tensor, axis: int | None) -> Tensor:
    """Scatter into zeros by the same key, and add."""
    if axis is None:
        return scatter_add(x.ravel(), indices, values, 0).reshape(x.shape)
    scattered: Tensor = ops.add_items(values, _along(x, indices, axis), (ARRAY,) * x.ndim, x.shape)
    return x + scattered


def _along(x: Tensor, indices: Tensor, axis: int) -> list[Any]:
    """Return an index array for each axis."""
    return [
        indices
        if position == axis % x.ndim
        else ops.arange(size, device=x.device).reshape(size, *[1] * (x.ndim - 1 - position))
        for position, size in enumerate(x.shape)
    ]


def one_hot(indices: Tensor, num_classes: int, dtype: DType) -> Tensor:
    """Compare each index with every class."""
    checked: Tensor = ops.checked_classes(indices, num_classes)
    return ops.equal(checked[..., None], ops.arange(num_classes, device=indices.device)).cast(dtype)


def index_add(x: Tensor, index: Tensor, value: Tensor, axis: int) -> Tensor:
    """Scatter into zeros, and add."""
    scattered: Tensor = ops.add_items(value, [index], key_along(axis, x.ndim), x.shape)
    return x + scattered
