"""The device's array library. It stands where CuPy does for the GPU: NumPy, with its own type."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import numpy as np


class ndarray(np.ndarray):
    """An array on the metered device."""

    def nonzero(self) -> Any:
        return adopt(super().nonzero())


def adopt(value: Any) -> Any:
    """Give NumPy's results this library's array type."""
    if isinstance(value, np.ndarray | np.generic):
        return np.asarray(value).view(ndarray)
    return tuple(map(adopt, value)) if isinstance(value, tuple) else value


class _Function:
    """A NumPy function or ufunc whose results stay on the device."""

    def __init__(self, function: Any) -> None:
        self.__wrapped__ = function

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return adopt(self.__wrapped__(*args, **kwargs))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)


fft = SimpleNamespace(**{name: _Function(getattr(np.fft, name)) for name in np.fft.__all__})


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    found = getattr(np, name)
    return _Function(found) if callable(found) and not isinstance(found, type) else found
