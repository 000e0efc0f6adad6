"""The arrays of other frameworks. A call that has one goes whole to that framework's bridge."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from phi.core.errors import InvalidType
from phi.core.records.call import BoundOp


class JitCall(NamedTuple):
    """A call of a compiled function. `values` are the traced leaves of its `arguments`."""

    function: Callable[..., Any]
    find: Callable[..., Any]  # its traces, by their arguments
    arguments: tuple[Sequence[Any], dict[str, Any]]
    values: list[Any]


class VmapCall(NamedTuple):
    """A call of a mapped function. `axes` has one for each leaf of its `arguments`."""

    function: Callable[..., Any]
    arguments: tuple[Sequence[Any], dict[str, Any]]
    axes: list[int | None]
    wholes: dict[int, Any]  # by position, those that are not mapped; `arguments` has None there
    out_axes: Any


class Bridge(Protocol):
    """What the core asks of a bridge."""

    def key(self, array: Any, /) -> Hashable:
        """Return an array's part in the key of a plan, or raise `Traced`."""

    def plan(self, bound: BoundOp, inputs: Sequence[Any], /) -> Callable[..., Any]:
        """Return the function of the flat inputs that serves every call with this key."""

    def described(self, values: Sequence[Any], /) -> list[Any]:
        """Return the traced values of a compiled function, with Metas for the arrays."""

    def jit(self, call: JitCall, /) -> Any:
        """Make a call of a compiled function."""

    def vmap(self, call: VmapCall, /) -> Any:
        """Make a call of a mapped function."""


class Traced(Exception):
    """A compiler is tracing the call. It must not see the cache of plans, which keeps changing."""


# The package and the name of each array class, and a function that imports its bridge.
bridges: list[tuple[str, str, Callable[[], Bridge]]] = []
# Calls a compiled function with torch.compile turned off. `interop/bridges.py` sets it.
call_untraced: Callable[[Any, Any, Any], Any]


def is_traced() -> bool:
    """Tell whether torch.compile is following this call, as it follows every call in Python."""
    return "torch._dynamo" in sys.modules and sys.modules["torch"].compiler.is_dynamo_compiling()


def bridge_of(cls: type) -> Bridge | None:
    """Return the bridge for a type of array, if it has one. No framework is imported."""
    # By name: torch.compile would guard on `sys.modules`, and compile again after any import.
    for package, name, load in bridges:
        for base in cls.__mro__:
            if base.__name__ == name and base.__module__.partition(".")[0] == package:
                return load()
    return None


def bridge_among(values: Iterable[Any]) -> Bridge | None:
    """Return the bridge of the first foreign array, if there is one."""
    for x in values:
        if x.__class__ is not np.ndarray and (bridge := bridge_of(x.__class__)) is not None:
            return bridge
    return None


def plan(bound: BoundOp, inputs: Sequence[Any]) -> Any:
    """Return the plan that the bridge of the first foreign input makes, or None with no such."""
    bridge = bridge_among(inputs)
    return None if bridge is None else bridge.plan(bound, inputs)


def refuse(cls: type, subject: str, remedy: str) -> None:
    """Raise for a foreign array where only an op's inputs can be one."""
    if bridge_of(cls) is not None:
        package = cls.__module__.partition(".")[0]
        name = "JAX array" if package.startswith("jax") else f"{package} {cls.__name__}"
        raise InvalidType(f"{subject} a {name}; {remedy}")
