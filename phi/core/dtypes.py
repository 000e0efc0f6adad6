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
    "floating": ("float32", "float64"),
    "complex": ("complex64", "complex128"),
}
NAMES = tuple(name for members in GROUPS.values() for name in members)
_NATIVE = {
    np.dtype(name).newbyteorder(order): np.dtype(name) for name in NAMES for order in ("=", "S")
}


def as_dtype(value: Any) -> DType:
    """Return the native-byte-order dtype that `value` names."""
    try:
        if value is not None:  # NumPy would read None as float64
            return _NATIVE[np.dtype(value)]
    except (KeyError, TypeError, ValueError):
        pass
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
    return dtype.char == "e"


def is_floating(dtype: DType) -> bool:
    """Real floating point, half precision included."""
    return dtype.kind == "f"


def is_complex(dtype: DType) -> bool:
    return dtype.kind == "c"


def is_inexact(dtype: DType) -> bool:
    """Floating or complex. Values of these dtypes carry gradients."""
    return dtype.kind in "fc"


def limits_of(dtype: Any) -> np.finfo[Any]:
    """Return the range and the precision of an inexact dtype."""
    return np.finfo(dtype)


def epsilon(dtype: DType) -> float:
    """Return the distance from 1 to the next larger number."""
    return float(limits_of(dtype).eps)


def real_of(dtype: DType) -> DType:
    """Return the dtype of the real part."""
    return limits_of(dtype).dtype if is_complex(dtype) else dtype


def complex_of(dtype: DType) -> DType:
    """Return the smallest complex dtype that holds `dtype`."""
    return np.promote_types(dtype, np.complex64)


def wider(dtype: DType) -> DType:
    """Return the next precision of an inexact dtype, in which to add up many terms."""
    return np.promote_types(dtype, np.float32 if is_half(dtype) else np.float64)
