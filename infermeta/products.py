"""Shape functions for products of arrays, and for matrix functions."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from phi.core.dtypes import is_integer
from phi.core.errors import InvalidArgument
from phi.core.meta import Meta
from phi.core.records.shapes import Pattern, ShapeSignature
from phi.infermeta.algebra import Axes, Equalities, axes_of, axis_of, broadcast, match, product
from phi.infermeta.reductions import reduce_to_real

_SQUARE = ShapeSignature((Pattern("x", ..., "n", "n"),), (Pattern("out", ..., "n", "n"),))
_MATRIX_NORMS = ("fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf)


def matrix_power(x: Meta, n: int) -> Meta:
    """The shape of x. Inverting makes integers floats."""
    dtype = np.float64 if n < 0 and is_integer(x.dtype) else x.dtype
    return Meta(match(_SQUARE, x).shape_of("out"), dtype)


def matrix_norm(x: Meta, keepdim: bool, ord: Any) -> Meta:
    """One real number for each matrix."""
    if ord not in _MATRIX_NORMS:
        listed = ", ".join(map(repr, _MATRIX_NORMS))
        raise InvalidArgument(f"ord must be one of {listed}, got {ord!r}")
    if x.ndim < 2:
        raise InvalidArgument(f"x must have shape (..., m, n), got {x.shape}")
    return reduce_to_real(x, (-2, -1), keepdim)


def contracted_axes(axes: Any, left_ndim: int, right_ndim: int) -> tuple[Axes, Axes]:
    """Read the `axes` of `tensordot` as the axes of each operand that are summed over."""
    if isinstance(axes, int) and axes >= 0:
        axes = (tuple(range(-axes, 0)), tuple(range(axes)))
    if isinstance(axes, int) or len(axes) != 2:
        raise InvalidArgument(f"axes must be a count, or the axes of x and those of y, got {axes}")
    left, right = ((side,) if isinstance(side, int) else side for side in axes)
    if len(left) != len(right):
        raise InvalidArgument(f"axes must name as many axes of x as of y, got {axes}")
    return axes_of(left, left_ndim), axes_of(right, right_ndim)


def tensordot(x: Meta, y: Meta, axes: Any) -> Meta:
    """The dims of x and then of y, without those that are summed over."""
    left, right = contracted_axes(axes, x.ndim, y.ndim)
    equal = Equalities()
    for i, j in zip(left, right, strict=True):
        try:
            equal.unify(x.shape[i], y.shape[j])
        except ValueError:
            raise InvalidArgument(
                f"axis {i} of x, of shape {x.shape}, must match axis {j} of y, of shape {y.shape}"
            ) from None
    dims = [dim for i, dim in enumerate(x.shape) if i not in left]
    dims += [dim for j, dim in enumerate(y.shape) if j not in right]
    return Meta(map(equal.resolve, dims), x.dtype)


def dot_axes(left_ndim: int, right_ndim: int) -> Any:
    """Return the `axes` with which `tensordot` is `dot`."""
    return (-1, max(right_ndim - 2, 0)) if left_ndim and right_ndim else 0


def dot(x: Meta, y: Meta) -> Meta:
    """As NumPy's."""
    return tensordot(x, y, dot_axes(x.ndim, y.ndim))


def outer(x: Meta, y: Meta) -> Meta:
    """A row for each element of x, and a column for each of y."""
    return Meta([product(x.shape), product(y.shape)], x.dtype)


def vecdot(x: Meta, y: Meta, axis: int) -> Meta:
    """The other dims of the two, broadcast."""
    left, right = list(x.shape), list(y.shape)
    lengths = left.pop(axis_of(axis, x.ndim)), right.pop(axis_of(axis, y.ndim))
    if all(isinstance(length, int) for length in lengths) and lengths[0] != lengths[1]:
        raise InvalidArgument(
            f"x and y must have one length along axis {axis}, got shapes {x.shape} and {y.shape}"
        )
    return Meta(broadcast(x=tuple(left), y=tuple(right)), x.dtype)


def cross(x: Meta, y: Meta, axis: int) -> Meta:
    """The other dims broadcast."""
    others = {}
    for name, meta in (("x", x), ("y", y)):
        dims = list(meta.shape)
        if isinstance(length := dims.pop(axis_of(axis, meta.ndim)), int) and length != 3:
            raise InvalidArgument(f"{name} must have size 3 along axis {axis}, got {meta.shape}")
        others[name] = tuple(dims)
    dims = list(broadcast(**others))
    dims.insert(axis % (len(dims) + 1), 3)
    return Meta(dims, x.dtype)


def kron(x: Meta, y: Meta) -> Meta:
    """The products of the dims, matched from the last."""
    ndim = max(x.ndim, y.ndim)
    padded = ((1,) * (ndim - meta.ndim) + meta.shape for meta in (x, y))
    return Meta(map(product, zip(*padded, strict=True)), x.dtype)
