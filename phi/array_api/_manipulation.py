"""Rearranging and indexing Tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from numpy import broadcast_shapes

from phi import ops
from phi.core.errors import InvalidArgument
from phi.core.tensor import Tensor, plain, wrap
from phi.ops import concat, flip, moveaxis, roll, stack, take_along_axis, tile
from phi.ops import expand as broadcast_to
from phi.ops import transpose as permute_dims

__all__ = [
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "concat",
    "expand_dims",
    "flip",
    "moveaxis",
    "permute_dims",
    "repeat",
    "reshape",
    "roll",
    "squeeze",
    "stack",
    "take",
    "take_along_axis",
    "tile",
    "unstack",
]


def broadcast_arrays(*arrays: Tensor) -> list[Tensor]:
    shape = broadcast_shapes(*(x.shape for x in arrays))
    return [ops.expand(x, shape) for x in arrays]


def expand_dims(x: Tensor, /, axis: int | Sequence[int] = 0) -> Tensor:
    return ops.unsqueeze(x, axis)


def squeeze(x: Tensor, /, axis: int | Sequence[int]) -> Tensor:
    return ops.squeeze(x, axis)


def reshape(x: Tensor, /, shape: Sequence[int], *, copy: bool | None = None) -> Tensor:
    """Assigning into the result never changes `x`, whatever `copy` says."""
    return wrap(ops.reshape(x, shape)) if copy else ops.reshape(x, shape)


def repeat(x: Tensor, repeats: Any, /, *, axis: int | None = None) -> Tensor:
    # As a list the counts are compared by value, so calls that have the same ones share a plan.
    repeats = plain(repeats)
    return ops.repeat(x, repeats.tolist() if hasattr(repeats, "tolist") else repeats, axis)


def unstack(x: Tensor, /, *, axis: int = 0) -> tuple[Tensor, ...]:
    return tuple(ops.unstack(x, axis))


def take(x: Tensor, indices: Tensor, /, *, axis: int | None = None) -> Tensor:
    if axis is None and x.ndim != 1:
        raise InvalidArgument(f"take: x has {x.ndim} dims, so it needs an axis")
    return ops.gather(x, indices, axis)
