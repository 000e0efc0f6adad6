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


def to_numpy(value: Any, name: str) -> NDArray[Any]:
    """Convert a list, a number or an array subclass, unless that would lose its meaning."""
    cls = type(value)
    if not isinstance(value, LOOSE):
        foreign.refuse(cls, f"{name} is", "only a call of an op takes one, so convert it first")
        raise InvalidType(
            f"{name} must be an array, a Tensor, a Meta, a list or a number, got {cls.__name__}"
        )
    classes = list(_classes_in(value))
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


def _classes_in(value: Any) -> Iterator[type]:
    """Yield the types of a value and of what is nested in it, as deep as an array can be."""
    level = [value]
    for _ in range(_MAX_DIMS + 1):
        classes = set(map(type, level))
        yield from classes
        if not any(issubclass(cls, list | tuple) for cls in classes):
            return
        lists = {id(item): item for item in level if isinstance(item, list | tuple)}
        level = list(chain.from_iterable(lists.values()))


def _has_own_meaning(cls: type) -> bool:
    return issubclass(cls, np.ndarray) and (
        hasattr(cls, "mask") or cls.__array_ufunc__ is not np.ndarray.__array_ufunc__
    )
