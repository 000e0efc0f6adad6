"""Shape functions for ops that make new arrays."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from phi.core.dtypes import DType, is_complex
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.meta import Meta
from phi.infermeta.algebra import Axes


def create(shape: Axes, dtype: DType | None) -> Meta:
    """A new array, float64 unless told otherwise."""
    if any(size < 0 for size in shape):
        raise InvalidArgument(f"shape must have no negative size, got {shape}")
    return Meta(shape, np.float64 if dtype is None else dtype)


def full(shape: Axes, fill_value: Any, dtype: DType | None) -> Meta:
    """A new array in the dtype of its value, unless told otherwise."""
    if isinstance(fill_value, complex) and dtype is not None and not is_complex(dtype):
        raise InvalidType(f"fill_value {fill_value} does not fit {dtype}")
    return create(shape, np.dtype(type(fill_value)) if dtype is None else dtype)


def eye(n: int, m: int | None, dtype: DType | None) -> Meta:
    """A new matrix, square unless told otherwise."""
    return create((n, n if m is None else m), dtype)


def arange(start: Any, stop: Any, step: Any, dtype: DType | None) -> Meta:
    """Evenly spaced numbers, int64 if all the bounds are integers."""
    bounds = (0, start, step) if stop is None else (start, stop, step)
    if any(isinstance(bound, complex) or not math.isfinite(bound) for bound in bounds) or not step:
        raise InvalidArgument(f"the bounds must be real and finite, and step not 0, got {bounds}")
    if all(isinstance(bound, int) for bound in bounds):
        return Meta([len(range(*bounds))], np.int64 if dtype is None else dtype)
    return create((max(math.ceil((bounds[1] - bounds[0]) / step), 0),), dtype)


def linspace(start: Any, stop: Any, num: int, dtype: DType | None) -> Meta:
    """So many numbers, float64 unless a bound is complex."""
    return full((num,), start * 1.0 + stop * 0.0, dtype)
