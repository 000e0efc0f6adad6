"""Finding the arrays that a function can read without being given them."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from phi.core.devices.backend import Backend
from phi.core.tensor import Tensor

# Their globals and classes hold no user's arrays, and lead to most of the process.
_LIBRARIES = sys.stdlib_module_names | {"cupy", "cupyx", "jax", "numpy", "phi", "scipy", "torch"}


def reachable(roots: list[Any], backend: Backend) -> tuple[list[Any], list[Tensor]]:
    """Return the backend's arrays, and the Tensors, behind closures, globals and attributes."""
    arrays, tensors, pending = [], [], list(roots)
    seen: dict[int, Any] = {}
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if type(value) is Tensor:
            tensors.append(value)
        elif backend.owns(type(value)):
            arrays.append(value)
        else:
            pending += _referents(value)
    return arrays, tensors


def _package(module: object) -> str:
    return str(module).partition(".")[0]


def _referents(value: Any) -> list[Any]:
    cls = type(value)
    if cls is FunctionType:
        own = [*gc.get_referents(*value.__closure__ or ()), value.__defaults__]
        own += value.__kwdefaults__, value.__dict__
        if _package(value.__globals__.get("__name__")) in _LIBRARIES:
            return own
        names = set(_names(value.__code__))
        found = own + [value.__globals__.get(name) for name in names]
        return found + _attributes(found, names)
    if issubclass(cls, type):
        is_ours = _package(value.__module__) not in _LIBRARIES
        return [*vars(value).values(), *value.__bases__] if is_ours else []
    if issubclass(cls, ModuleType | FrameType) or _package(cls.__module__) == "phi":
        return []
    return gc.get_referents(value)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _attributes(values: list[Any], names: set[str]) -> list[Any]:
    """Return what the user's modules among `values` hold under these names, at any depth."""
    found, pending, seen = [], list(values), set()
    while pending:
        module = pending.pop()
        if issubclass(type(module), ModuleType) and module not in seen:
            seen.add(module)
            if _package(vars(module).get("__name__")) not in _LIBRARIES:
                members = [vars(module).get(name) for name in names]
                found += members
                pending += members
    return found
