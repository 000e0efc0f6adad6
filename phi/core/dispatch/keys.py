"""Call signatures: the keys under which plans and captured graphs are cached."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Hashable, Sequence
from enum import Enum
from operator import attrgetter
from types import BuiltinFunctionType, EllipsisType, FunctionType, ModuleType, NoneType
from typing import Any

import numpy as np

from phi.core.devices.backend import HOST, backend_of
from phi.core.dispatch.operands import WEAK
from phi.core.errors import InvalidType
from phi.core.foreign import bridge_of
from phi.core.meta import Meta
from phi.core.records.call import BoundOp
from phi.core.tensor import Tensor, plain

_EXACT = frozenset({bool, int, str, type, NoneType, EllipsisType})
_BY_EQUALITY = (str, bytes, Enum, type, FunctionType, BuiltinFunctionType, ModuleType, np.ufunc)


class _KeyFunctions(dict[type, Callable[[Any], Hashable]]):
    """For each input type, the function that gives an input's part of the key."""

    def __missing__(self, cls: type) -> Callable[[Any], Hashable]:
        if (bridge := bridge_of(cls)) is not None:
            return bridge.key
        if backend := backend_of(cls):
            return self.setdefault(cls, backend.array_key)
        return type  # not stored, since a backend for it may yet be registered


keys = _KeyFunctions({Tensor: attrgetter("_meta._key"), Meta: attrgetter("__class__", "_key")})
keys.update(dict.fromkeys((*WEAK, NoneType, list, tuple, np.float32, np.float64), type))


def list_key(values: Sequence[Any]) -> Hashable:
    """Return the part of the key for a `Tensor[]` input."""
    return tuple([keys[value.__class__](value) for value in values])


def call_key(bound: BoundOp, inputs: Sequence[Any]) -> Hashable:
    """Return the key of a call. Generated functions spell this out, to save the time."""
    parts = [keys[x.__class__](x) for x in inputs]
    if bound.op.has_list_input:
        parts = [tuple(part) if type(part) is list else part for part in bound.regroup(parts)]
    return (*parts, *map(freeze, bound.attributes.values()))


def freeze(value: Any) -> Hashable:
    """Return an attribute's part of the key. Values that a kernel can tell apart differ."""
    cls = value.__class__
    if cls in _EXACT:
        return cls, value  # 1 == True
    if cls is tuple or cls is list:
        return tuple([freeze(item) for item in value])
    if cls is float or cls is complex:
        return cls, repr(value)  # 0.0 == -0.0, and nan != nan
    if cls is slice:
        return cls, freeze((value.start, value.stop, value.step))
    if isinstance(value, np.generic):
        return cls, value.tobytes()
    if cls is range or isinstance(value, np.dtype):
        return cls, value
    return object()  # it may be mutable, so no later call may share its plan


def constant_key(value: Any) -> Hashable:
    """Return a key for the type and value of a function's argument, or refuse what has none."""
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
