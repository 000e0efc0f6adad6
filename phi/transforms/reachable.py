"""Finding the arrays that a function can read without being given them."""

from __future__ import annotations

import dis
import gc
import sys
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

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


def package_of(module: object) -> str:
    """Return the first part of a module's name."""
    return str(module).partition(".")[0]


def _referents(value: Any) -> list[Any]:
    cls = type(value)
    if cls is FunctionType:
        own = [*gc.get_referents(*value.__closure__ or ()), value.__defaults__]
        own += value.__kwdefaults__, value.__dict__
        if package_of(value.__globals__.get("__name__")) in _LIBRARIES:
            return own
        names = names_in(value.__code__).attributes
        found = own + [value.__globals__.get(name) for name in names]
        return found + _attributes(found, names)
    if issubclass(cls, type):
        is_ours = package_of(value.__module__) not in _LIBRARIES
        return [*vars(value).values(), *value.__bases__] if is_ours else []
    if issubclass(cls, ModuleType | FrameType) or package_of(cls.__module__) == "phi":
        return []
    return gc.get_referents(value)


class Names(NamedTuple):
    """What some code can look up. `attributes` has every name that it reads, and every string."""

    globals: frozenset[str]
    attributes: frozenset[str]
    imports: frozenset[str]


@lru_cache(maxsize=1024)
def names_in(code: CodeType) -> Names:
    """Return the names in some code, and in the functions that it defines."""
    steps = list(dis.get_instructions(code))
    named = [x for x in steps if x.opcode in dis.hasname and x.opname != "STORE_ATTR"]
    own = (
        [step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")],
        [*(step.argval for step in named), *(x for x in code.co_consts if isinstance(x, str))],
        [step.argval for step in steps if step.opname == "IMPORT_NAME"],
    )
    inner = [names_in(x) for x in code.co_consts if isinstance(x, CodeType)]
    return Names(*(frozenset().union(*parts) for parts in zip(own, *inner, strict=True)))


def _attributes(values: list[Any], names: frozenset[str]) -> list[Any]:
    """Return what the user's modules among `values` hold under these names, at any depth."""
    found, pending, seen = [], list(values), set()
    while pending:
        module = pending.pop()
        if issubclass(type(module), ModuleType) and module not in seen:
            seen.add(module)
            if package_of(vars(module).get("__name__")) not in _LIBRARIES:
                members = [vars(module).get(name) for name in names]
                found += members
                pending += members
    return found
