"""The dtypes, which are NumPy's, and the functions that ask about them."""

from __future__ import annotations

import builtins
from typing import Any, NamedTuple

import numpy as np
from numpy import (
    bool,
    complex64,
    complex128,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    isdtype,
    uint8,
    uint16,
    uint32,
    uint64,
)

from phi.core.dispatch.operands import WEAK
from phi.core.dtypes import DType, as_dtype, limits_of, promoted
from phi.core.errors import InvalidType
from phi.core.tensor import Tensor

__all__ = [
    "bool",
    "can_cast",
    "complex64",
    "complex128",
    "finfo",
    "float32",
    "float64",
    "iinfo",
    "int8",
    "int16",
    "int32",
    "int64",
    "isdtype",
    "result_type",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]


class FloatInfo(NamedTuple):
    """The limits of a floating dtype, as Python numbers, which promote nothing."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


def _dtype_of(value: Any) -> DType:
    return as_dtype(value if isinstance(value, type) else getattr(value, "dtype", value))


def finfo(type: Any, /) -> FloatInfo:
    info = limits_of(_dtype_of(type))
    limits = map(float, (info.eps, info.max, info.min, info.smallest_normal))
    return FloatInfo._make((info.bits, *limits, info.dtype))


def iinfo(type: Any, /) -> np.iinfo[Any]:
    return np.iinfo(_dtype_of(type))


def can_cast(from_: Any, to: Any, /) -> builtins.bool:
    return np.can_cast(_dtype_of(from_), as_dtype(to))


def result_type(*arrays_and_dtypes: Any) -> DType:
    """Promote as NumPy 2 does, also where the standard does not say how."""
    if not arrays_and_dtypes:
        raise InvalidType("result_type: it needs at least one array or dtype")
    return promoted(*map(_for_promotion, arrays_and_dtypes))


def _for_promotion(value: Any) -> Any:
    if value.__class__ is Tensor and value._meta.is_weak:  # a Python number under `jit`
        return value.dtype.type(0).item()
    return value if type(value) in WEAK else _dtype_of(value)
