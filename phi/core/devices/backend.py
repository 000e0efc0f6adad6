"""Backends and their devices."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Hashable
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phi.core.devices import plugins
from phi.core.devices.context import Context
from phi.core.dtypes import DType
from phi.core.errors import InvalidArgument, InvalidType, NotFound, Unavailable, suggest
from phi.core.loading import lazy_property
from phi.core.recording import Graph

HOST = "cpu"
EVERY_BACKEND = "any"

backends: dict[str, Backend] = {}
_owners: dict[type, Backend] = {}  # of the array types seen so far


class Backend:
    """A kind of device, with an array library that follows NumPy.

    Subclass it, set `name` and `module`, and give an instance to `phi.register_backend`.
    The defaults suit a library with one device.
    """

    name: str
    module: str
    context: type[Context] = Context
    # All that a plan may depend on. With several devices, it must tell them apart.
    array_key: Callable[[Any], Hashable] = attrgetter("__class__", "dtype", "shape")

    # The elements from which a plain op that is called often is compiled. With None, none is.
    compiles_from: int | None = None

    @lazy_property
    def xp(self) -> Any:
        """The array namespace, imported on first use."""
        try:
            return importlib.import_module(self.module)
        except ImportError as error:
            raise Unavailable(f"the {self.name} backend needs {self.module}: {error}") from error

    def owns(self, cls: type) -> bool:
        """Tell whether `cls` is this backend's array type, without importing anything."""
        return cls is getattr(sys.modules.get(self.module), "ndarray", None)

    def index_of(self, array: Any) -> int | None:
        """Return the number of the device that holds an array."""
        return None

    def resolve_index(self, index: int | None) -> int | None:
        """Check a device number. None asks for the current device."""
        if index:
            raise Unavailable(f"the {self.name} backend has no device {index}")
        return None

    def bind(self, function: Callable[..., Any], index: int | None) -> Callable[..., Any]:
        """Return a function that runs `function` with that device current."""
        return function

    def from_host(self, array: NDArray[Any]) -> Any:
        """Bring a NumPy array to the current device."""
        return self.xp.asarray(array)

    def to_host(self, array: Any) -> NDArray[Any]:
        """Return an array's values as a NumPy array."""
        return np.asarray(array)

    def from_scalar(self, value: Any, dtype: DType) -> Any:
        """Make a 0-d array on the current device."""
        return self.from_host(np.asarray(value, dtype))

    def constant(self, value: Any, dtype: DType) -> Any:
        """Likewise, for compiled code that only reads it. So it may be one that was made before."""
        return self.from_scalar(value, dtype)

    def graph_type(self) -> type[Graph] | None:
        """Return what records work on the current device. With None, `phi.capture` only calls."""
        return None

    def is_recording(self) -> bool:
        """Tell whether work is being recorded, by anyone, so that nothing may wait for it."""
        return False

    def compiler(self) -> Any:
        """Return the compiler's `Target`. With None, `phi.jit` runs the ops one by one."""
        return None

    def __repr__(self) -> str:
        return f"<backend {self.name}>"


class Device(NamedTuple):
    """One device of a backend."""

    backend: Backend
    number: int | None = None

    def __str__(self) -> str:
        name = self.backend.name
        return name if self.number is None else f"{name}:{self.number}"

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call a function with this device current."""
        return self.backend.bind(function, self.number)(*args)

    def from_host(self, array: NDArray[Any]) -> Any:
        """Bring a NumPy array here."""
        return self.run(self.backend.from_host, array)

    def copy(self, array: Any) -> Any:
        """Copy an array that is on this device."""
        return self.run(array.copy)


_device = cache(Device)  # a look-up is quicker than making a named tuple


def get_backend(name: str) -> Backend:
    """Return a registered backend."""
    if name not in backends:
        plugins.load()
    if name not in backends:
        raise NotFound(f"unknown backend {name!r}{suggest(name, backends)}")
    return backends[name]


def host() -> Device:
    """Return the device of NumPy arrays."""
    return Device(backends[HOST])


def parse_device(name: object) -> Device:
    """Return the device called `"cpu"`, `"gpu"` or `"gpu:1"`."""
    if not isinstance(name, str):
        raise InvalidType(f"device must be a name such as 'cpu' or 'gpu:0', got {name!r}")
    kind, colon, number = name.partition(":")
    plugins.load()
    if kind not in backends or (colon and not number.isdecimal()):
        raise InvalidArgument(f"unknown device {name!r}{suggest(kind, backends)}")
    backend = backends[kind]
    return Device(backend, backend.resolve_index(int(number) if colon else None))


def backend_of(cls: type) -> Backend | None:
    """Return the backend whose array type is exactly `cls`."""
    plugins.load()  # every first call of an op passes here
    if found := _owners.get(cls):
        return found
    found = next((backend for backend in tuple(backends.values()) if backend.owns(cls)), None)
    return found and _owners.setdefault(cls, found)


def device_of(array: Any) -> Device | None:
    """Return the device of a backend's array, or None for anything else."""
    backend = _owners.get(array.__class__) or backend_of(array.__class__)
    return _device(backend, backend.index_of(array)) if backend else None
