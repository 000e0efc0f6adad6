"""The dtypes that Phi computes in, and every question about one, such as its kind or epsilon."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np

from phi.core.errors import InvalidType, suggest

DType: TypeAlias = np.dtype[Any]

GROUPS: dict[str, tuple[str, ...]] = {
    "bool": ("bool",),
    "integer": ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    "half": ("float16",),
    "bfloat16": ("bfloat16",),
    "floating": ("float32", "float64"),
    "complex": ("complex64", "complex128"),
}
NAMES = tuple(name for members in GROUPS.values() for name in members)
BFLOAT16 = "bfloat16"  # NumPy knows this name only once ml_dtypes is imported, as `as_dtype` does
_NATIVE = {
    np.dtype(name).newbyteorder(order): np.dtype(name)
    for name in NAMES
    for order in ("=", "S")
    if name != BFLOAT16
}


def as_dtype(value: Any) -> DType:
    """Return the native-byte-order dtype that `value` names."""
    try:
        if value is not None:  # NumPy would read None as float64
            return _NATIVE[np.dtype(value)]
    except (KeyError, TypeError, ValueError):
        if getattr(value, "__name__", str(value)) == BFLOAT16:
            import ml_dtypes

            dtype: DType = np.dtype(ml_dtypes.bfloat16)
            return _NATIVE.setdefault(dtype, dtype)
    raise InvalidType(f"dtype {value} is not supported{suggest(value, NAMES)}")


def expand(dtypes: Iterable[Any]) -> tuple[str, ...]:
    """Turn dtypes and group names into dtype names, in the order of `NAMES`."""
    names: set[str] = set()
    for item in dtypes:
        if not isinstance(item, str):
            names.add(as_dtype(item).name)
        elif item in GROUPS or item in NAMES:
            names.update(GROUPS.get(item, (item,)))
        else:
            raise InvalidType(f"unknown dtype {item!r}{suggest(item, [*GROUPS, *NAMES])}")
    return tuple(name for name in NAMES if name in names)


def describe(names: Iterable[str]) -> str:
    """List dtype names for a reader, with the eight integer types as one word."""
    listed = expand(names)
    if set(GROUPS["integer"]) <= set(listed):
        words = ("integer" if name in GROUPS["integer"] else name for name in listed)
        return ", ".join(dict.fromkeys(words))
    return ", ".join(listed)


def is_bool(dtype: DType) -> bool:
    return dtype.kind == "b"


def is_integer(dtype: DType) -> bool:
    return dtype.kind in "iu"


def is_signed_integer(dtype: DType) -> bool:
    return dtype.kind == "i"


def is_exact(dtype: DType) -> bool:
    """Bool or integer."""
    return dtype.kind in "biu"


def is_half(dtype: DType) -> bool:
    """float16 or bfloat16, although the group `half` is only the first."""
    return dtype.char in "eE"


def is_bfloat16(dtype: DType) -> bool:
    return dtype.char in "E"  # its kind is "V"


def is_floating(dtype: DType) -> bool:
    """Real floating point, half precision included."""
    return dtype.kind == "f" or is_bfloat16(dtype)


def is_complex(dtype: DType) -> bool:
    return dtype.kind == "c"


def is_inexact(dtype: DType) -> bool:
    """Floating or complex. Values of these dtypes carry gradients."""
    return dtype.kind in "fc" or is_bfloat16(dtype)


def limits_of(dtype: Any) -> np.finfo[Any]:
    """Return the range and the precision of an inexact dtype."""
    if is_bfloat16(np.dtype(dtype)):
        import ml_dtypes

        limits: np.finfo[Any] = ml_dtypes.finfo(dtype)
        return limits
    return np.finfo(dtype)


def epsilon(dtype: DType) -> float:
    """Return the distance from 1 to the next larger number."""
    return float(limits_of(dtype).eps)


def real_of(dtype: DType) -> DType:
    """Return the dtype of the real part."""
    return limits_of(dtype).dtype if is_complex(dtype) else dtype


def promoted(*operands: Any) -> DType:
    """Return the common dtype of dtypes and weak numbers. bfloat16 promotes as float16 does."""
    others = [x for x in operands if not (isinstance(x, np.dtype) and is_bfloat16(x))]
    if len(others) == len(operands):
        return np.result_type(*operands)
    has_float16 = any(isinstance(x, np.dtype) and is_half(x) for x in others)
    dtype = np.result_type(np.float32 if has_float16 else np.float16, *others)
    return as_dtype(BFLOAT16) if is_half(dtype) else dtype


def can_store(value: DType, target: DType) -> bool:
    """Tell whether a cast keeps the kind of number, as one in `x += value` must."""
    value, target = (np.dtype("f") if is_bfloat16(x) else x for x in (value, target))
    return np.can_cast(value, target, "same_kind")


def complex_of(dtype: DType) -> DType:
    """Return the smallest complex dtype that holds `dtype`."""
    return np.promote_types(dtype, np.complex64)


def wider(dtype: DType) -> DType:
    """Return the next precision of an inexact dtype, in which to add up many terms."""
    return np.promote_types(dtype, np.float32 if is_half(dtype) else np.float64)
