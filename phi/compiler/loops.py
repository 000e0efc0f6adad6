"""The IR's memory and loops, and the kernel that a backend is given."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from phi.compiler import ir
from phi.compiler.ir import BOOL, NOTHING, Node, Range, graph
from phi.core.dtypes import DType

Terms: TypeAlias = tuple[tuple[Node, int], ...]  # indices, each with its stride


@dataclass(eq=False)
class Buffer:
    """Real numbers in memory: those of a program's array `var`, or else a thread's own scratch.

    Scratch has other contents along the ranges by which it `varies`. Stores to a buffer that can
    `combine` are shares, which the backend puts together when the kernel has ended. Each item
    stores once to each element, unless the buffer `is_scattered`.
    """

    dtype: DType
    size: int
    var: Any = None
    varies: frozenset[Range] = NOTHING
    combine: str | None = None
    is_scattered: bool = False


class Store(NamedTuple):
    """`buffer[offset + the terms] = value`, all along some ranges."""

    buffer: Buffer
    terms: Terms
    offset: int
    value: Node
    ranges: tuple[Range, ...]

    @property
    def nodes(self) -> list[Node]:
        """The value and the indices."""
        return [self.value, *(index for index, _ in self.terms)]


@dataclass(eq=False)
class Loop:
    """Steps along a `range` or, with none, for as long as the first parameter holds for any item.

    A carry is a parameter, or else lives in scratch: `setup` writes its start, and `handover` its
    next value, once the other `stores` of a step are done.
    """

    range: Range | None = None
    reverse: bool = False
    level: int = 0
    is_bounded: bool = False  # whether it ends soon, although it has no range
    parameters: list[Node] = field(default_factory=list)
    starts: list[Node] = field(default_factory=list)
    nexts: list[Node] = field(default_factory=list)
    setup: list[Store] = field(default_factory=list)
    stores: list[Store] = field(default_factory=list)
    handover: list[Store] = field(default_factory=list)
    checks: list[Node] = field(default_factory=list)

    def carry(self, start: Node, varies: frozenset[Range]) -> Node:
        """Add a number to the carry, and return its value during a step."""
        key, free = (self, len(self.starts)), varies | {self}
        self.starts.append(start)
        self.parameters.append(
            graph().node("carry", start.dtype, (), key, free, varies, self.level)
        )
        return self.parameters[-1]

    def step(self, varies: frozenset[Range]) -> Node:
        """Return what a load from a carry in scratch depends on."""
        return graph().node("step", BOOL, (), (self, varies), varies | {self}, varies, self.level)

    def close(self) -> Node:
        """Return the node for running the whole loop."""
        stores = [*self.setup, *self.stores]
        free, _, level = _outside(
            [*self.parameters, *self.starts, *self.nexts, *self.checks], stores
        )
        free = free.union(*(store.buffer.varies for store in stores)) - {self, self.range}
        return graph().node("loop", BOOL, (), self, free, NOTHING, level + 1)

    def result(self, whole: Node, parameter: Node) -> Node:
        """Return the last value of a parameter, given the closed loop."""
        dtype, position = parameter.dtype, parameter.arg[1]
        return graph().node("result", dtype, (whole,), position, whole.free, parameter.varies)


class Kernel(NamedTuple):
    """What a backend compiles. The items along `lane` are independent, and may run in any order.

    Its function takes the arrays that are loaded, and returns those that are stored; or None if a
    check or an assumption failed.
    """

    lane: Range | None
    stores: list[Store]
    checks: list[Node]
    outputs: list[Buffer]


def _outside(nodes: Iterable[Node], stores: Iterable[Store]) -> tuple[Any, Any, int]:
    """Return what is free in some nodes and stores, by what they vary, and their highest level."""
    pairs = [(x, ()) for x in nodes] + [(x, s.ranges) for s in stores for x in s.nodes]
    free = NOTHING.union(*(x.free.difference(bound) for x, bound in pairs))
    varies = NOTHING.union(*(x.varies.difference(bound) for x, bound in pairs))
    return free, varies, max((x.level for x, _ in pairs), default=0)


def load(
    buffer: Buffer, writer: Node | None, terms: Terms, offset: int, guard: Node | None = None
) -> Node:
    """Read a number, once the node that writes the buffer has run.

    Where a guard fails, the address may be outside the buffer, and the number means nothing.
    """
    offset += sum(int(index.arg) * stride for index, stride in terms if index.op == "constant")
    terms = tuple(term for term in terms if term[0].op != "constant" and term[1])
    args = tuple(x for x in (*(index for index, _ in terms), writer, guard) if x is not None)
    if any(x.op == "partial" for x in args):
        raise ir.Unfusable("an index is a result of the whole batch")
    varies = buffer.varies.union(*(index.varies for index, _ in terms))
    free = varies.union(*(x.free for x in args))
    return graph().node("load", buffer.dtype, args, (buffer, terms, offset, guard), free, varies)


def fill(stores: Sequence[Store]) -> Node:
    """Return the node that writes a buffer of scratch."""
    free, stores[0].buffer.varies, level = _outside((), stores)
    return graph().node("fill", BOOL, (), tuple(stores), free, NOTHING, level + 1)


def reduce(combine: str, x: Node, ranges: Iterable[Range]) -> Node:
    """Return the sum, or another reduction, of x along some ranges."""
    ranges, lane = tuple(ranges), graph().lane
    if not ranges or (combine == "add" and x.equals(0)):
        return x
    if x.op == "partial":
        if x.arg != combine:
            raise ir.Unfusable("it reduces a result of the whole batch in another way")
        return ir.partial(reduce(combine, x.args[0], ranges), combine)
    if lane in ranges:
        return ir.partial(reduce(combine, x, (r for r in ranges if r is not lane)), combine)
    if combine not in ("add", "mul") and x.free.isdisjoint(ranges):
        return x
    free, varies = x.free.difference(ranges), x.varies.difference(ranges)
    return graph().node("reduce", x.dtype, (x,), (combine, ranges), free, varies, x.level + 1)


def combined(combine: str, x: Any, y: Any) -> Any:
    """Return one step of a reduction. A maximum or a minimum keeps a NaN."""
    if combine in ("max", "min"):
        wins = x > y if combine == "max" else x < y
        return ir.select(wins | ~x.eq(x) if x.dtype.kind == "f" else wins, x, y)
    if x.dtype == BOOL:
        return x | y if combine in ("add", "or") else x & y
    return x + y if combine == "add" else x * y


def identity(combine: str, dtype: DType) -> Any:
    """Return the number with which a reduction starts."""
    if combine in ("max", "min") and dtype != BOOL:
        limits = (
            (-np.inf, np.inf) if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        )
        return dtype.type(limits[combine == "min"])
    return dtype.type(combine in ("mul", "and", "min"))


def all_of(checks: Iterable[Node], outer: Iterable[Any]) -> list[Node]:
    """Join checks, and reduce them along the ranges that are not among the `outer` ones."""
    joined: dict[Any, Node] = {}
    outer = {*outer, graph().lane}
    for x in dict.fromkeys(checks):
        inner = (r for r in x.free - outer if isinstance(r, Range))
        x = reduce("and", x, sorted(inner, key=lambda r: r.index.serial))
        joined[x.free] = joined[x.free] & x if x.free in joined else x
    return [x for x in joined.values() if not x.equals(True)]


def iterate(step: Callable[[list[Node]], list[Node]], count: int, state: list[Node]) -> list[Node]:
    """Apply `state = step(state)` so many times."""
    _, varies, level = _outside(state, ())
    loop = Loop(Range(count, is_sequential=True), level=level)
    current = [loop.carry(x, varies) for x in state]
    loop.nexts = step(current)
    whole = loop.close()
    return [loop.result(whole, x) for x in current]


def repeat(
    step: Callable[[list[Node]], tuple[Node, list[Node]]],
    is_done: Node,
    state: list[Node],
    limit: int,
) -> tuple[Node, list[Node]]:
    """Apply `is_done, state = step(state)` to each item until it is done, at most `limit` times.

    Return whether it was done, and the last state.
    """
    _, varies, level = _outside([is_done, *state], ())
    loop = Loop(level=level, is_bounded=True)
    starts = [~is_done, is_done, ir.constant(1, ir.INDEX), *state]
    goes_on, was_done, count, *current = (loop.carry(x, varies) for x in starts)
    is_done, after = step(current)
    loop.nexts = [goes_on & ~is_done & (count < limit), was_done | (goes_on & is_done), count + 1]
    loop.nexts += [ir.select(goes_on, new, old) for new, old in zip(after, current, strict=True)]
    whole = loop.close()
    return loop.result(whole, was_done), [loop.result(whole, x) for x in current]


def may_give_up(kernel: Kernel, nodes: Iterable[Node]) -> bool:
    """Tell whether a kernel, whose live nodes these are, has any check or assumption."""
    return bool(kernel.checks) or any(x.op == "assume" for x in nodes)


def live_parts(kernel: Kernel) -> tuple[dict[Node, None], set[Buffer]]:
    """Find the nodes that a kernel needs, and the buffers that those load."""
    nodes: dict[Node, None] = {}
    buffers: set[Buffer] = set()
    unread: dict[Buffer, list[Store]] = {}
    pending = [*kernel.checks, *(x for store in kernel.stores for x in store.nodes)]

    def needs(x: Node) -> Iterator[Node]:
        yield from x.args
        if x.op == "result":
            yield x.args[0].arg.parameters[x.arg]
        elif x.op == "carry":
            loop, position = x.arg
            yield from (loop.starts[position], loop.nexts[position])
        elif x.op == "load":
            buffers.add(x.arg[0])
            yield from (y for store in unread.pop(x.arg[0], ()) for y in store.nodes)
        elif x.op in ("loop", "fill"):
            loop = x.arg if x.op == "loop" else Loop(Range(0), stores=x.arg)
            yield from [*loop.checks, *loop.parameters[: loop.range is None]]
            for store in (*loop.setup, *loop.stores, *loop.handover):
                if store.buffer in buffers:
                    yield from store.nodes
                else:
                    unread.setdefault(store.buffer, []).append(store)

    while pending:
        if (x := pending.pop()) not in nodes:
            nodes[x] = None
            pending += needs(x)
    return nodes, buffers
