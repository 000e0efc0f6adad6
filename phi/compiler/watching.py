"""Noticing that something which a traced function reads from outside has changed."""

from __future__ import annotations

import dataclasses
import dis
import functools
import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from phi.core.devices.backend import backend_of
from phi.core.dispatch.keys import freeze
from phi.core.tensor import Tensor

_ABSENT = object()
_SPECIAL_METHODS = ("__call__", "__getitem__", "__getattr__", "__iter__", "__init__")


class _Binding(NamedTuple):
    """`read()` gave `value`. If it gives another object, `is_equal` may still accept that."""

    name: str
    read: Callable[[], Any]
    value: Any
    is_equal: Callable[[Any, Any], bool]


def _is_equal_number(x: Any, y: Any) -> bool:
    return x.__class__ is y.__class__ and freeze(x) == freeze(y)


def _has_same_members(x: list[Any], y: list[Any]) -> bool:
    return len(x) == len(y) and all(a is b or _is_equal_number(a, b) for a, b in zip(x, y))  # noqa: B905


def _contents(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return _ABSENT


@functools.lru_cache(maxsize=1024)
def _names_in(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """Return the globals that some code reads, and the names of the attributes that it may."""
    read = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    names = {*code.co_names, *(x for x in code.co_consts if isinstance(x, str))}
    for inner in (_names_in(x) for x in code.co_consts if isinstance(x, CodeType)):
        read, names = read | inner[0], names | inner[1]
    return frozenset(read), frozenset(names)


class Watch:
    """The variables, attributes, containers and arrays that some functions can reach, as they are.

    It follows the user's own code, and of an object only the attributes that this code names.
    """

    def __init__(self, function: Any, others: Iterable[Any]) -> None:
        self.tensors: list[Tensor] = []
        self._bindings: list[_Binding] = []
        self._own = _package(getattr(function, "__module__", None))
        self._names, self._holders = set(_SPECIAL_METHODS), {}  # type: ignore[var-annotated]
        seen: dict[int, Any] = {}
        pending = [("an argument", value) for value in (function, *others)]
        while pending:
            name, value = pending.pop()
            if id(value) not in seen:
                seen[id(value)] = value
                pending += self._follow(name, value)
            if not pending:  # the code that was found may name more attributes
                pending += self._attributes()

    def changed(self) -> str | None:
        """Return the name of something that is no longer as it was, or None."""
        for name, read, value, is_equal in self._bindings:
            if (now := read()) is not value and not is_equal(now, value):
                return name
        return None

    def forget_changed(self) -> None:
        """Stop watching what has changed. The function did that itself, as to a count of calls."""
        self._bindings = [
            b for b in self._bindings if (x := b.read()) is b.value or b.is_equal(x, b.value)
        ]

    def _bind(self, name: str, read: Any, is_equal: Any = _is_equal_number) -> tuple[str, Any]:
        self._bindings.append(_Binding(name, read, read(), is_equal))
        return name, self._bindings[-1].value

    def _is_users(self, module: Any) -> bool:
        package = _package(module)
        if package == "phi" or package.startswith("phi_library_"):
            return False
        is_installed = "-packages" in str(getattr(sys.modules.get(package), "__file__", ""))
        return package not in sys.stdlib_module_names and (package == self._own or not is_installed)

    def _follow(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        cls = type(value)
        if cls is Tensor:
            self.tensors.append(value)
            self._bind(name, lambda: [value._value, value._edge], _has_same_members)
        elif hasattr(cls, "tobytes") and hasattr(cls, "__setitem__"):
            if backend_of(cls) or hasattr(cls, "__array_function__"):
                self._bind(name, lambda: (value.shape, value.dtype, value.tobytes()), operator.eq)
        elif isinstance(value, tuple | frozenset):
            yield from ((name, member) for member in value)
        elif isinstance(value, list | dict | set):
            read = (
                (lambda: [*value, *value.values()]) if isinstance(value, dict) else lambda: [*value]
            )
            yield from ((name, member) for member in self._bind(name, read, _has_same_members)[1])
        elif cls is FunctionType:
            yield from self._follow_function(value)
        elif cls is MethodType:
            yield from ((name, value.__func__), (name, value.__self__))
        elif isinstance(value, functools.partial):
            yield from ((name, x) for x in (value.func, value.args, value.keywords))
        elif isinstance(value, property | staticmethod | classmethod):
            yield name, getattr(value, "fget", None) or getattr(value, "__func__", None)
        elif _package(cls.__module__) == "phi":
            yield from (
                ((name, x) for x in vars(value).values()) if hasattr(value, "__wrapped__") else ()
            )
        elif not isinstance(value, ModuleType | type):
            if dataclasses.is_dataclass(value):
                self._names.update(field.name for field in dataclasses.fields(value))
            if hasattr(cls, "__slots__") or hasattr(value, "__dict__"):
                self._holders[id(value)] = name, value, set()
                yield name, cls
        elif self._is_users(value.__name__ if isinstance(value, ModuleType) else value.__module__):
            self._holders[id(value)] = value.__name__, value, set()
            yield from ((name, base) for base in getattr(value, "__bases__", ()))

    def _follow_function(self, function: FunctionType) -> Iterator[tuple[str, Any]]:
        code, scope = function.__code__, function.__globals__
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        if not self._is_users(scope.get("__name__")):  # a transform or a decorator
            yield from ((name, x) for name, cell in cells if callable(x := _contents(cell)))
            yield function.__name__, getattr(function, "__wrapped__", None)
            return
        read, names = _names_in(code)
        self._names |= names
        yield from (self._bind(name, functools.partial(_contents, cell)) for name, cell in cells)
        for name in sorted(read & scope.keys()):
            yield self._bind(name, functools.partial(scope.get, name, _ABSENT))
        for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
            yield f"a default of {function.__name__}", default

    def _attributes(self) -> Iterator[tuple[str, Any]]:
        for name, holder, done in self._holders.values():
            members = getattr(holder, "__dict__", {})
            slots = {s for cls in type(holder).__mro__ for s in vars(cls).get("__slots__", ())}
            for attribute in sorted(self._names.intersection([*members, *slots]) - done):
                done.add(attribute)
                read = functools.partial(members.get, attribute, _ABSENT)
                if attribute not in members:
                    read = functools.partial(getattr, holder, attribute, _ABSENT)
                yield self._bind(f"{name}.{attribute}", read)


def _package(module: object) -> str:
    return str(module).partition(".")[0]
