"""What every backend's emitter does alike: putting each node in the outermost loop it can be in."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from operator import attrgetter
from typing import Any, Self, TypeVar

from phi.compiler.ir import BOOL, Node, Range

_WHILE_STEPS = 8  # a guess, for a loop whose length the values decide
_LARGEST_FLOAT, _LARGEST_SHIFT = 16, 63


class Scope:
    """The body of a loop. Code may still be added to it while a loop inside it is being written."""

    def __init__(self, parent: Self | None, binds: Any = ()) -> None:
        self.parent, self.binds = parent, frozenset(binds)
        self.depth: int = parent.depth + 1 if parent else 0
        self.lines: list[str] = []
        self.known: dict[Hashable, Any] = {}

    def home(self, free: frozenset[Any]) -> Self:
        """Return the outermost scope in which something can be computed."""
        scope = self
        while scope.parent and scope.binds.isdisjoint(free):
            scope = scope.parent
        return scope


_Scope = TypeVar("_Scope", bound=Scope)


def emit(scope: _Scope, roots: Iterable[Node], write: Callable[[_Scope, Node], Any]) -> None:
    """Write the nodes that are not yet known, in the order in which they were made."""
    needed: dict[Node, _Scope] = {}
    pending = [(x, scope) for x in roots]
    while pending:
        x, inside = pending.pop()
        home = inside.home(x.free)
        if x not in needed and x not in home.known and x.op != "constant":
            needed[x] = home
            if x.op != "reduce":
                pending += [(y, home) for y in x.args]
    for x in sorted(needed, key=attrgetter("serial")):
        if x not in (home := needed[x]).known:
            home.known[x] = write(home, x)


def ranges_in(x: Node) -> tuple[Range, ...]:
    """Return the ranges that a reduction or a fill loops over."""
    ranges: tuple[Range, ...] = x.arg[1] if x.op == "reduce" else x.arg[0].ranges
    return ranges


def siblings(nodes: Iterable[Node]) -> dict[Node, list[Node]]:
    """For each reduction and fill, list all those that can share its loop."""
    groups: dict[Any, list[Node]] = defaultdict(list)
    for x in sorted(nodes, key=attrgetter("serial")):
        if x.op in ("reduce", "fill"):
            groups[ranges_in(x), x.level, x.free].append(x)
    return {x: group for group in groups.values() for x in group}


def trips(free: Iterable[Any]) -> int:
    """Count how often something is computed, given the loops that it is in."""
    counted = {getattr(x, "range", None) or x for x in free}
    return math.prod(x.size if x.__class__ is Range else _WHILE_STEPS for x in counted)


def is_literal(constant: Node) -> bool:
    """Tell whether a constant can be in the code. Another may be a batch size, and is passed in."""
    largest = _LARGEST_FLOAT if constant.dtype.kind == "f" else _LARGEST_SHIFT
    value = constant.arg
    return bool(constant.dtype == BOOL or (abs(value) <= largest and value * 4 % 1 == 0))


def aligned_run(offset: int, others: Collection[int], length: int) -> range:
    """Return the longest aligned run of offsets that has this one, and is all among the others."""
    while True:
        run = range(offset - offset % length, offset - offset % length + length)
        if all(other in others for other in run):
            return run
        length //= 2
