"""Noticing that something which a traced function reads from outside has changed."""

from __future__ import annotations

import array
import dataclasses
import operator
import sys
from collections import ChainMap, UserDict, UserList, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from numbers import Number
from types import BuiltinMethodType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from phi.core.devices.backend import HOST, backend_of
from phi.core.dispatch.keys import freeze
from phi.core.tensor import Tensor, meta_of
from phi.transforms.containers import leaves
from phi.transforms.reachable import names_in, package_of
from phi.transforms.staging import is_staged

_ABSENT = object()
_COLLECTIONS = (list, set, deque, bytearray, array.array)
_DICT_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()))

# Objects to look into, each with the name by which a warning would call it.
Found: TypeAlias = Iterator[tuple[str, Any]]


class _Binding(NamedTuple):
    """`read()` gave `value`. If it gives another object, `is_equal` may still accept that."""

    name: str
    read: Callable[[], Any]
    value: Any
    is_equal: Callable[[Any, Any], bool]

    def holds(self) -> bool:
        return (now := self.read()) is self.value or self.is_equal(now, self.value)


class Watch:
    """The variables, attributes, containers and arrays that a function can reach, as they are."""

    def __init__(self, function: Any, arguments: Iterable[Any]) -> None:
        self._roots = [function, *arguments]
        self._bindings = _Search(self._roots).bindings

    @property
    def reads_a_device(self) -> bool:
        """Whether `changed` waits for a device."""
        return any(x.is_equal is _has_same_bytes for x in self._bindings.values())

    def given_traced_value(self) -> str | None:
        """Name a variable that held state, and in which the function has left a traced value."""
        for binding in self._bindings.values():
            if not binding.holds():
                with suppress(RecursionError):  # a container may hold itself
                    pairs = zip(*map(leaves, (binding.value, binding.read())), strict=False)
                    if any(_is_state(old) and is_staged(new) for old, new in pairs):
                        return binding.name
        return None

    def look_again(self) -> set[Hashable]:
        """Take in what a run of the function has done. Return the places that it has written to.

        A place that held None is left out, since that is how a value is made at first use.
        """
        changed = {place: x.value for place, x in self._bindings.items() if not x.holds()}
        if changed:
            self._bindings = _Search(self._roots).bindings
        return {place for place, before in changed.items() if before is not None}

    def ignore(self, places: set[Hashable]) -> None:
        """Stop watching some places, such as that of a count of calls."""
        self._bindings = {k: x for k, x in self._bindings.items() if k not in places}

    def changed(self) -> str | None:
        """Return the name of something that is no longer as it was, or None."""
        for name, read, value, is_equal in self._bindings.values():
            if (now := read()) is not value and not is_equal(now, value):
                return name
        return None


def _is_equal_number(x: Any, y: Any) -> bool:
    return x.__class__ is y.__class__ and freeze(x) == freeze(y)


def _has_same_members(x: list[Any], y: list[Any]) -> bool:
    if len(x) != len(y):
        return False
    return all(map(operator.is_, x, y)) or all(
        a is b or _is_equal_number(a, b) for a, b in zip(x, y, strict=True)
    )


def _is_as_before(x: Any, snapshot: tuple[Any, Any, bytes]) -> bool:
    shape, dtype, data = snapshot
    if x.shape != shape or x.dtype != dtype:
        return False
    is_dense = x.__class__ is np.ndarray and x.flags.c_contiguous and dtype.kind in "biufc"
    return data.startswith(x if is_dense else x.tobytes())  # which compares without a copy


def _bytes_of(x: Any) -> Any:
    return x.ravel().view("uint8")


def _has_same_bytes(x: Any, copy: Any) -> bool:
    """Compare on the device."""
    is_alike = x.shape == copy.shape and x.dtype == copy.dtype
    return is_alike and bool(meta_of(x).device.run(lambda: (_bytes_of(x) == _bytes_of(copy)).all()))


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.void) or bool(backend_of(type(value)))


def _is_state(value: Any) -> bool:
    return (isinstance(value, Number | Tensor) and not is_staged(value)) or _is_array(value)


def _contents(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return _ABSENT


class _Search:
    """It follows the user's own code, and of an object only the attributes that this code names.

    A place is an object's id and a key in it.
    """

    def __init__(self, roots: list[Any]) -> None:
        self.bindings: dict[Hashable, _Binding] = {}
        self._own_package = package_of(getattr(roots[0], "__module__", None))
        self._names: set[str] = set()
        # The objects that have attributes, each with those that have been followed.
        self._holders: list[tuple[str, Any, set[str]]] = []
        self._seen: dict[int, Any] = {}  # kept alive, so that no id is used twice
        pending = [("an argument", value) for value in roots]
        while pending:
            name, value = pending.pop()
            if id(value) not in self._seen:
                self._seen[id(value)] = value
                pending += self._follow(name, value)
            if not pending:  # the code that was found may name more attributes
                pending += self._follow_attributes()

    def _bind(
        self, name: str, owner: Any, key: Hashable, read: Any, is_equal: Any = _is_equal_number
    ) -> tuple[str, Any]:
        value = read()
        self.bindings[id(owner), key] = _Binding(name, read, value, is_equal)
        return name, value

    def _is_users(self, module: Any) -> bool:
        package = package_of(module)
        if package == "phi" or package.startswith("phi_library_"):
            return False
        is_installed = "-packages" in str(getattr(sys.modules.get(package), "__file__", ""))
        is_library = is_installed and package not in (self._own_package, "__main__")
        return not is_library and package not in sys.stdlib_module_names

    def _is_users_record(self, holder: Any) -> bool:
        cls = type(holder)
        is_namespace = cls.__name__ in ("Namespace", "SimpleNamespace")
        return is_namespace or (self._is_users(cls.__module__) and not isinstance(holder, type))

    def _follow(self, name: str, value: Any) -> Found:
        cls = type(value)
        if cls is str:  # it may be given to `getattr`
            self._names.add(value)
        elif cls is Tensor:
            self._bind(name, value, None, lambda: [value._value, value._edge], _has_same_members)
        elif (backend := backend_of(cls)) and backend.name != HOST and backend.compiler():
            copy = meta_of(value).device.copy(value)
            self.bindings[id(value), None] = _Binding(name, lambda: value, copy, _has_same_bytes)
        elif _is_array(value):
            snapshot = value.shape, value.dtype, value.tobytes()
            self.bindings[id(value), None] = _Binding(name, lambda: value, snapshot, _is_as_before)
            if value.dtype == object:
                yield from ((name, member) for member in value.flat)
        elif cls is FunctionType:
            yield from self._follow_function(value)
        elif cls is MethodType:
            yield from ((name, value.__func__), ("self", value.__self__))
        elif cls is BuiltinMethodType:  # such as `table.get`
            yield name, value.__self__
        elif isinstance(value, partial):
            yield from ((name, x) for x in (value.func, value.args, value.keywords))
        elif isinstance(value, property | cached_property | staticmethod | classmethod):
            yield from ((name, getattr(value, x, None)) for x in ("fget", "func", "__func__"))
        elif isinstance(value, ModuleType | type):
            yield from self._follow_namespace(value)
        elif package_of(cls.__module__) != "phi" or hasattr(value, "__wrapped__"):
            yield from self._follow_members(name, value)
            yield from self._follow_instance(name, value)

    def _follow_members(self, name: str, value: Any) -> Found:
        if isinstance(value, tuple | frozenset):
            yield from ((name, member) for member in value)
        elif isinstance(value, dict | MappingProxyType):
            self._bind(name, value, None, partial(list, value), _has_same_members)
            for key in list(value):
                yield self._bind(
                    f"{name}[{key!r}]", value, (key,), partial(value.get, key, _ABSENT)
                )
        elif isinstance(value, _COLLECTIONS) or type(value) in _DICT_VIEWS:
            _, members = self._bind(name, value, None, partial(list, value), _has_same_members)
            yield from ((name, member) for member in members)
        elif isinstance(value, ChainMap | UserDict | UserList):
            yield name, vars(value)

    def _follow_namespace(self, value: ModuleType | type) -> Found:
        if self._is_users(value.__name__ if isinstance(value, ModuleType) else value.__module__):
            self._holders.append((value.__name__, value, set()))
            if isinstance(value, type):
                yield from ((value.__name__, base) for base in value.__bases__)
                # Operators and other special methods are called without being named.
                special = (x for key, x in vars(value).items() if key.startswith("__"))
                yield from ((value.__name__, x) for x in special if type(x) is FunctionType)

    def _follow_instance(self, name: str, value: Any) -> Found:
        cls = type(value)
        if not (hasattr(cls, "__slots__") or cls.__dictoffset__):
            return
        self._holders.append((name, value, set()))
        yield name, cls
        members = getattr(value, "__dict__", {}) if cls.__dictoffset__ else {}
        # A new attribute may hide one of the class.
        self._bind(name, value, "how many attributes", members.__len__)
        if dataclasses.is_dataclass(value):
            self._names.update(field.name for field in dataclasses.fields(value))
        if "__wrapped__" in members:  # a decorator, such as `custom_vjp`
            self._names.update(members)
        elif not self._is_users(cls.__module__):  # its code is not followed, but uses these
            used = (key for key, x in members.items() if _is_array(x) or type(x) is FunctionType)
            self._names.update(used)

    def _follow_function(self, function: FunctionType) -> Found:
        code, scope, own = function.__code__, function.__globals__, function.__name__
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        if not self._is_users(scope.get("__name__")):  # a transform or a decorator
            yield from ((name, x) for name, cell in cells if callable(x := _contents(cell)))
            yield own, getattr(function, "__wrapped__", None)
            return
        names = names_in(code)
        self._names |= names.attributes
        self._holders.append((own, function, set()))
        self._bind(own, function, None, partial(getattr, function, "__code__"))
        for name, cell in cells:
            yield self._bind(name, cell, None, partial(_contents, cell))
        for name in sorted(names.globals):  # a new global may hide a built-in name
            yield self._bind(name, scope, (name,), partial(scope.get, name, _ABSENT))
        for name in names.imports:
            yield from ((name, sys.modules.get(module)) for module in (name, package_of(name)))
        for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
            yield f"a default of {own}", default

    def _follow_attributes(self) -> Found:
        for name, holder, done in self._holders:
            members = getattr(holder, "__dict__", {})
            slots = {s for cls in type(holder).__mro__ for s in vars(cls).get("__slots__", ())}
            named = self._names.intersection([*members, *slots])
            if {"vars", "__dict__"} & self._names and self._is_users_record(holder):
                named.update(members)
            for attribute in sorted(named - done):
                done.add(attribute)
                read = partial(members.get, attribute, _ABSENT)
                if attribute not in members:
                    read = partial(getattr, holder, attribute, _ABSENT)
                yield self._bind(f"{name}.{attribute}", holder, attribute, read)
