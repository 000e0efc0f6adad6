"""The arrays of other frameworks. A call that has one goes whole to that framework's bridge."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol

from phi.core.errors import InvalidType
from phi.core.records.call import BoundOp


class Bridge(Protocol):
    """What the core asks of a bridge."""

    def key(self, array: Any, /) -> Hashable:
        """Return an array's part in the key of a plan, or raise `Traced`."""

    def plan(self, bound: BoundOp, inputs: Sequence[Any], /) -> Callable[..., Any]:
        """Return the function of the flat inputs that serves every call with this key."""


class Traced(Exception):
    """A compiler is tracing the call. It must not see the cache of plans, which keeps changing."""


# The package and the name of each array class, and a function that imports its bridge.
bridges: list[tuple[str, str, Callable[[], Bridge]]] = []


def bridge_of(cls: type) -> Bridge | None:
    """Return the bridge for a type of array, if it has one. No framework is imported."""
    # By name: torch.compile would guard on `sys.modules`, and compile again after any import.
    for package, name, load in bridges:
        for base in cls.__mro__:
            if base.__name__ == name and base.__module__.partition(".")[0] == package:
                return load()
    return None


def plan(bound: BoundOp, inputs: Sequence[Any]) -> Any:
    """Return the plan that the bridge of the first foreign input makes, or None with no such."""
    for x in inputs:
        if (bridge := bridge_of(x.__class__)) is not None:
            return bridge.plan(bound, inputs)
    return None


def refuse(cls: type, subject: str, remedy: str) -> None:
    """Raise for a foreign array where only an op's inputs can be one."""
    if bridge_of(cls) is not None:
        name = f"{cls.__module__.partition('.')[0]} {cls.__name__}"
        raise InvalidType(f"{subject} a {name}; {remedy}")
