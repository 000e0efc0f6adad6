"""The signature of a captured call: all about its arguments that a recording depends on."""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable
from enum import Enum
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from phi.core.devices.backend import HOST, Device
from phi.core.dispatch.operands import keys
from phi.core.errors import InvalidType
from phi.core.records.attributes import freeze
from phi.core.tensor import Tensor, plain

_BY_EQUALITY = (str, bytes, Enum, type, FunctionType, BuiltinFunctionType, ModuleType, np.ufunc)


class Arguments:
    """A call's arrays on one device, each listed once, and a key for everything else."""

    def __init__(self, tree: Any, device: Device) -> None:
        self._backend = device.backend
        self.arrays: list[Any] = []
        self.tensors: list[Tensor] = []
        self._numbers: dict[int, int] = {}
        self.key = self._describe(tree)

    def _describe(self, value: Any) -> Hashable:
        cls = value.__class__
        if isinstance(value, tuple | list):
            return cls, *map(self._describe, value)
        if isinstance(value, dict):
            return cls, *map(constant_key, value), *map(self._describe, value.values())
        is_on_device = (
            value._meta.device.backend is self._backend
            if cls is Tensor
            else self._backend.owns(cls)
        )
        if not is_on_device:
            return constant_key(value)
        if id(value) in self._numbers:
            return self._numbers[id(value)]
        self._numbers[id(value)] = len(self._numbers)
        (self.tensors if cls is Tensor else self.arrays).append(value)
        return keys[cls](value)


def constant_key(value: Any) -> Hashable:
    """Return a key that is equal only for the same type and value, or refuse what has none."""
    cls = value.__class__
    if isinstance(value, _BY_EQUALITY):
        return cls, value
    if isinstance(value, tuple | list | frozenset):
        return cls, *map(constant_key, value)
    if cls is Tensor and value.device == HOST:
        return cls, constant_key(plain(value))
    if cls is np.ndarray and not value.dtype.hasobject:
        return cls, value.dtype, value.shape, value.tobytes()
    if dataclasses.is_dataclass(value) and cls.__dataclass_params__.frozen:
        return cls, *(constant_key(getattr(value, f.name)) for f in dataclasses.fields(value))
    if (key := freeze(value)).__class__ is object:
        raise InvalidType(
            f"capture: a replay could not follow what a {cls.__module__}.{cls.__qualname__} holds "
            "here; pass and return arrays, numbers and strings, in tuples, lists and dicts"
        )
    return key
