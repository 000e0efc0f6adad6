"""What `__array_namespace_info__()` returns."""

from __future__ import annotations

from contextlib import suppress
from itertools import count
from typing import Any

import numpy as np

from phi.core import dtypes
from phi.core.devices import plugins
from phi.core.devices.backend import HOST, Device, backends, parse_device
from phi.core.dtypes import DType, as_dtype
from phi.core.errors import Unavailable


class Info:
    """The devices, dtypes and abilities of the namespace. Every device has the same dtypes."""

    def capabilities(self) -> dict[str, Any]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 64}

    def default_device(self) -> str:
        return HOST

    def default_dtypes(self, *, device: str | None = None) -> dict[str, DType]:
        parse_device(device or HOST)
        return {
            "real floating": as_dtype("float64"),
            "complex floating": as_dtype("complex128"),
            "integral": as_dtype("int64"),
            "indexing": as_dtype("int64"),
        }

    def dtypes(self, *, device: str | None = None, kind: Any = None) -> dict[str, DType]:
        parse_device(device or HOST)
        standard = {name: as_dtype(name) for name in dtypes.NAMES if "float16" not in name}
        return {name: x for name, x in standard.items() if kind is None or np.isdtype(x, kind)}

    def devices(self) -> list[str]:
        """List the devices that work on this machine."""
        plugins.load()
        found = []
        for backend in tuple(backends.values()):
            with suppress(Unavailable):  # raised for the first number past the last device
                for number in count():
                    found.append(str(Device(backend, backend.resolve_index(number))))
        return found
