"""Which arrays share memory, and who may write to it."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np

from phi.core.devices.backend import Device

_donated: ContextVar[Any] = ContextVar("donated", default=None)


def protect(array: Any, device: Device) -> Any:
    """Return an array that its owner cannot change: a copy, unless it is read-only throughout."""
    owner = array
    while isinstance(owner, np.ndarray) and not owner.flags.writeable:
        owner = owner.base
    return array if owner is None or isinstance(owner, bytes) else device.copy(array)


def may_alias(result: Any, source: Any) -> bool:
    """Tell whether an array that was computed from `source` may share its memory."""
    base = getattr(result, "base", None)
    if base is None:
        return result is source
    if base is source or owner_of(base) is owner_of(source):
        return True
    # A view that compiled code made may not say what it is a view of.
    return type(result) is type(source) is np.ndarray and np.may_share_memory(result, source)


def owner_of(array: Any) -> Any:
    """Return the object that holds an array's memory."""
    while getattr(array, "base", None) is not None:
        array = array.base
    return array


def donating(array: Any, op: Callable[..., Any], *arguments: Any) -> Any:
    """Call an op whose kernel may overwrite `array`, since nothing will read that again."""
    token = _donated.set(array)
    try:
        return op(*arguments)
    finally:
        _donated.reset(token)


def writable(array: Any) -> Any:
    """Return an input for a kernel to overwrite: itself if it was donated, or else a copy."""
    return array if array is _donated.get() else array.copy()
