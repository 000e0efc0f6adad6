"""Turning what users pass into plain arrays."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phi.core import foreign
from phi.core.errors import InvalidArgument, InvalidType, PhiError

# Types that are converted on the way in, subclasses included.
LOOSE = (list, tuple, range, int, float, complex, np.generic, np.ndarray)
_MAX_DIMS = 64
_TABLES = ("Series", "DataFrame", "Index")


def is_table(cls: type) -> bool:
    """Tell whether a type is pandas' Series, DataFrame or Index, without importing pandas."""
    return any(
        base.__name__ in _TABLES and base.__module__.partition(".")[0] == "pandas"
        for base in cls.__mro__
    )


def to_numpy(value: Any, name: str) -> NDArray[Any]:
    """Convert a list, number, table or array subclass, unless that would lose its meaning."""
    cls = type(value)
    if not isinstance(value, LOOSE):
        if is_table(cls):
            return _values_of(value, name)
        foreign.refuse(cls, f"{name} is", "only a call of an op takes one, so convert it first")
        raise InvalidType(
            f"{name} must be an array, a Tensor, a Meta, a list or a number, got {cls.__name__}"
        )
    classes = [member for _, found in levels_of(value) for member in found]
    for member in classes:
        foreign.refuse(member, f"{name} holds", "join such arrays with their own library's stack")
    if lossy := next(filter(_has_own_meaning, classes), None):
        raise InvalidType(
            f"{name} {'is' if lossy is cls else 'holds'} a {lossy.__name__}, "
            "whose meaning would be lost; pass its plain values"
        )
    try:
        return np.asarray(value)
    except PhiError as error:
        raise type(error)(f"{name}: {error}. Join Tensors with phi.stack") from None
    except (TypeError, ValueError) as error:
        raise InvalidArgument(f"{name} cannot be made an array: {error}") from None


def _values_of(table: Any, name: str) -> NDArray[Any]:
    """Return a table's numbers by position, with NaN for those that are missing."""
    given = list(table.dtypes) if table.ndim == 2 else [table.dtype]
    dtypes = [getattr(dtype, "numpy_dtype", dtype) for dtype in given]  # of a nullable column
    for dtype, shown in zip(dtypes, given, strict=True):
        if not (isinstance(dtype, np.dtype) and dtype.kind in "biufc"):
            raise InvalidType(f"{name} has a column of {shown}; select the numeric ones")
    common = np.result_type(*dtypes or [float])
    if not all(isinstance(dtype, np.dtype) for dtype in given) and np.asarray(table.isna()).any():
        return np.asarray(table.to_numpy(np.result_type(common, 1.0), na_value=np.nan))
    return np.asarray(table.to_numpy(common))


def levels_of(value: Any) -> Iterator[tuple[list[Any], set[type]]]:
    """Yield the members of a nest and their types, level by level, as deep as an array can be."""
    level = [value]
    for _ in range(_MAX_DIMS + 1):
        classes = set(map(type, level))
        yield level, classes
        if not any(issubclass(cls, list | tuple) for cls in classes):
            return
        lists = {id(item): item for item in level if isinstance(item, list | tuple)}
        level = list(chain.from_iterable(lists.values()))


def _has_own_meaning(cls: type) -> bool:
    return issubclass(cls, np.ndarray) and (
        hasattr(cls, "mask") or cls.__array_ufunc__ is not np.ndarray.__array_ufunc__
    )
