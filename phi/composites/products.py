"""Products of two arrays."""

from __future__ import annotations

import math
from typing import Any

from phi import ops
from phi.core.tensor import Tensor
from phi.infermeta.products import contracted_axes, dot_axes


def dot(x: Tensor, y: Tensor) -> Tensor:
    """A case of `tensordot`."""
    return tensordot(x, y, dot_axes(x.ndim, y.ndim))


def tensordot(x: Tensor, y: Tensor, axes: Any) -> Tensor:
    """One matmul, with the summed axes last in x and first in y."""
    left, right = contracted_axes(axes, x.ndim, y.ndim)
    x = ops.moveaxis(x, left, range(-len(left), 0))
    y = ops.moveaxis(y, right, range(len(right)))
    rows, columns = x.shape[: x.ndim - len(left)], y.shape[len(right) :]
    inner = math.prod(y.shape[: len(right)])
    product = x.reshape(math.prod(rows), inner) @ y.reshape(inner, math.prod(columns))
    return product.reshape(rows + columns)


def vecdot(x: Tensor, y: Tensor, axis: int) -> Tensor:
    """A row times a column, which keeps the dtype of small integers and bools."""
    x, y = ops.moveaxis(x, axis, -1), ops.moveaxis(y, axis, -1)
    return (x[..., None].mH @ y[..., None])[..., 0, 0]


def cross(x: Tensor, y: Tensor, axis: int) -> Tensor:
    """The textbook formula."""
    (a, b, c), (d, e, f) = ops.unstack(x, axis), ops.unstack(y, axis)
    return ops.stack([b * f - c * e, c * d - a * f, a * e - b * d], axis)


def kron(x: Tensor, y: Tensor) -> Tensor:
    """Interleave the axes of the two, multiply, and merge each pair."""
    ndim = max(x.ndim, y.ndim)
    outer, inner = ((1,) * (ndim - array.ndim) + array.shape for array in (x, y))
    x = x.reshape([dim for size in outer for dim in (size, 1)])
    y = y.reshape([dim for size in inner for dim in (1, size)])
    return (x * y).reshape([a * b for a, b in zip(outer, inner, strict=True)])
