"""Phi's most used InferMeta functions, for entries that are pasted from Paddle's own files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi.core.dtypes import real_of
from phi.core.errors import InvalidArgument
from phi.core.meta import Dim, Meta
from phi.infermeta import reductions
from phi.infermeta.algebra import broadcast

_CHANNELS_FIRST = ("NCW", "NCL", "NCHW", "NCDHW")
_CHANNELS_LAST = ("NWC", "NLC", "NHWC", "NDHWC")


def unchanged(x: Any) -> Any:
    """The output is like the input, be that an array, a list or absent."""
    return x


def binary_grad(x: Meta | None, y: Meta | None) -> tuple[Meta | None, ...]:
    """Each of two gradients is like its input."""
    return x, y


def ternary_grad(x: Meta | None, y: Meta | None, z: Meta | None) -> tuple[Meta | None, ...]:
    """Each of three gradients is like its input."""
    return x, y, z


def grad_same_with_x(x: Meta, out: Meta) -> Meta:
    """The shape of the first, and the dtype of the second."""
    return Meta(x.shape, out.dtype)


def elementwise(x: Meta, y: Meta) -> Meta:
    """The broadcast shape, and the promoted dtype."""
    return Meta(broadcast(x=x.shape, y=y.shape), np.promote_types(x.dtype, y.dtype))


def compare(x: Meta, y: Meta) -> Meta:
    """The broadcast shape, as bool."""
    return Meta(broadcast(x=x.shape, y=y.shape), bool)


def real_and_imag(x: Meta) -> Meta:
    """The same shape, with a complex dtype made real."""
    return Meta(x.shape, real_of(x.dtype))


def predicate(x: Meta) -> Meta:
    """The same shape, as bool."""
    return Meta(x.shape, bool)


def create(shape: Sequence[int], dtype: Any) -> Meta:
    """The shape and dtype that are asked for."""
    if any(size < 0 for size in shape):
        raise InvalidArgument(f"shape must have no negative size, got {shape}")
    return Meta(shape, dtype)


def reduce(x: Meta, axis: Sequence[int], keepdim: bool) -> Meta:
    """The axes are dropped, or kept with size 1. In Phi, no axes means all, and 0-d has axis 0."""
    is_whole = not axis or (x.ndim == 0 and tuple(axis) in ((0,), (-1,)))
    return reductions.reduce(x, None if is_whole else tuple(axis), keepdim)


def interpolate(
    x: Meta,
    out_size: Meta | None,
    size_tensor: Sequence[Meta],
    scale_tensor: Meta | None,
    data_format: str,
    out_d: int,
    out_h: int,
    out_w: int,
    scale: Sequence[float],
    *_method: object,
) -> Meta:
    """The spatial dims are resized. Where an array holds the new sizes, they are unknown."""
    if not 3 <= x.ndim <= 5:
        raise InvalidArgument(f"x must have 3, 4 or 5 dims, got shape {x.shape}")
    if data_format.upper() not in (layouts := _CHANNELS_FIRST + _CHANNELS_LAST):
        raise InvalidArgument(f"data_format must be one of {layouts}, got {data_format!r}")
    start, count = 2 if data_format.upper() in _CHANNELS_FIRST else 1, x.ndim - 2
    sizes: Sequence[Dim] = (out_d, out_h, out_w)[-count:]
    if size_tensor and len(size_tensor) != count:
        raise InvalidArgument(f"size_tensor must hold {count} sizes, got {len(size_tensor)}")
    if size_tensor or out_size or scale_tensor:
        sizes = [None] * count
    elif scale:
        if len(scale) < count or not all(0 < factor < np.inf for factor in scale[:count]):
            raise InvalidArgument(f"scale must hold {count} positive factors, got {scale}")
        sizes = [
            int(np.float32(dim) * np.float32(factor)) if isinstance(dim, int) else None  # as in C++
            for dim, factor in zip(x.shape[start : start + count], scale, strict=False)
        ]
    elif not all(isinstance(size, int) and size > 0 for size in sizes):
        names = ", ".join(("out_d", "out_h", "out_w")[-count:])
        raise InvalidArgument(f"give a scale or positive sizes ({names}), got {sizes}")
    return Meta((*x.shape[:start], *sizes, *x.shape[start + count :]), x.dtype)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "AllReduceInferMeta": unchanged,
    "CompareInferMeta": compare,
    "CreateInferMeta": create,
    "ElementwiseInferMeta": elementwise,
    "GeneralBinaryGradInferMeta": binary_grad,
    "GeneralTernaryGradInferMeta": ternary_grad,
    "GeneralUnaryGradInferMeta": unchanged,
    "GradSameWithXInferMeta": grad_same_with_x,
    "InterpolateInferMeta": interpolate,
    "IsfiniteInferMeta": predicate,
    "LogicalBinaryInferMeta": compare,
    "RealAndImagInferMeta": real_and_imag,
    "ReduceInferMeta": reduce,
    "ReduceIntArrayAxisInferMeta": reduce,
    "StridedUnChangedInferMeta": unchanged,
    "UnchangedInferMeta": unchanged,
    "UnchangedMultiInferMeta": unchanged,
}
