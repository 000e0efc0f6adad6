"""LLVM's text for a fused kernel."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from phi.backends.cpu.fused import frame
from phi.backends.cpu.fused.instructions import literal, type_of
from phi.backends.cpu.fused.memory import MemoryWriter
from phi.backends.cpu.fused.schedule import Schedule
from phi.backends.cpu.fused.writer import Scope
from phi.compiler import emitting
from phi.compiler.ir import BOOL, INDEX, Node, Range
from phi.compiler.loops import Kernel, Loop, Store, identity

_Step = Callable[[Scope, list[str]], Sequence[str]]


class Emitter(MemoryWriter):
    """It writes each node in the outermost loop that it can be in."""

    def __init__(self, kernel: Kernel, plan: Schedule) -> None:
        super().__init__(kernel, plan)
        self._siblings = emitting.siblings(plan.nodes)

    def module(self) -> str:
        """Return the text, whose function is named `kernel`."""
        kernel, lane = self.kernel, self.kernel.lane

        def effects(scope: Scope, _: Any = None) -> list[str]:
            self._emit(scope, kernel.checks)
            self._store_all(scope, kernel.stores)
            self._check(scope, kernel.checks)
            return []

        def chunk(scope: Scope, number: str) -> None:
            scope.known["chunk"] = number
            if lane is None:
                effects(scope)
                return
            count = self.parameter("items per chunk", self.plan.items_per_chunk)
            start = self.add(scope, f"mul i64 {number}, {count}")
            stop = self._least(
                scope, self.add(scope, f"add i64 {start}, {count}"), self._size(lane)
            )
            self._count(
                scope, lane, [], lambda s, _: [*effects(s), *frame.poll(self, s)], (), start, stop
            )

        frame.for_each_chunk(self, self.parameter("chunks", self.plan.chunks), chunk)
        return frame.module(self, self.scratch_bytes)

    def _size(self, r: Range) -> str:
        return self.parameter(r, r.size)

    def _emit(self, scope: Scope, roots: Iterable[Node]) -> None:
        emitting.emit(scope, roots, self._node)

    def _node(self, scope: Scope, x: Node) -> Any:
        op, width = x.op, self.width_of(x)
        if op in ("reduce", "fill"):
            return self._reductions(scope, x)
        if op == "loop":
            return self._sequence(scope, x)
        if op == "result":
            return scope.home(x.args[0].free).known[x.args[0]][x.arg]
        if op in ("step", "ran"):  # they only say what must come first
            return "1"
        if op == "index":
            return self._index(scope, x) if width else scope.known[x.arg]
        if op == "load":
            return self.load(scope, x)
        if op == "assume":
            self._check(scope, x.args[:1])
            return self.value(scope, x.args[1], width)
        args = [self.value(scope, y, width) for y in x.args]
        if op == "call":
            return self._library_call(scope, x, args)
        source, flags = x.args[-1].dtype, x.arg or ""
        return self.add(
            scope, self.declarations.arithmetic(op, source, x.dtype, width, args, flags)
        )

    def _index(self, scope: Scope, x: Node) -> str:
        first, kind = self.splat(scope, INDEX, scope.known[x.arg]), type_of(INDEX, self.width)
        steps = ", ".join(f"i64 {step}" for step in self.positions(scope, x))
        return self.add(scope, f"add {kind} {first}, <{steps}>")

    def _least(self, scope: Scope, x: str, y: str) -> str:
        return self.add(scope, self.declarations.arithmetic("smin", INDEX, INDEX, 0, (x, y)))

    def _library_call(self, scope: Scope, x: Node, args: list[str]) -> str:
        kind, name = type_of(x.dtype), x.arg + "f" * (x.dtype.itemsize == 4)
        columns = [self.lanes_of(scope, x.dtype, y) if self.width_of(x) else [y] for y in args]
        results = [
            self.add(scope, self.declarations.call(kind, name, *[(kind, y) for y in row]))
            for row in zip(*columns, strict=True)
        ]
        return self.vector_of(scope, x.dtype, results) if self.width_of(x) else results[0]

    def _check(self, scope: Scope, conditions: Iterable[Node]) -> None:
        for x in conditions:
            home, width = scope.home(x.free), self.width_of(x)
            wrong = self.declarations.arithmetic("not", BOOL, BOOL, width, [self.value(home, x)])
            wrong = self.add(home, wrong)
            frame.fail_if(self, home, self.any_lane(home, wrong) if width else wrong)

    def _store_here(self, stores: Sequence[Store], scope: Scope, _: Any = None) -> list[str]:
        self._emit(scope, [x for store in stores for x in store.nodes])
        self.store(scope, stores)
        return []

    def _store_all(self, scope: Scope, stores: Iterable[Store]) -> None:
        """Write stores, each in loops over those of its ranges that are not the items'."""
        groups: dict[tuple[Range, ...], list[Store]] = defaultdict(list)
        for store in stores:
            if store.buffer.var is not None or store.buffer in self.plan.buffers:
                groups[tuple(r for r in store.ranges if r is not self.kernel.lane)].append(store)
        for ranges, group in groups.items():
            self._nest(scope, ranges, [], partial(self._store_here, group))

    def _count(
        self,
        scope: Scope,
        r: Range,
        starts: Sequence[tuple[str, str]],
        step: _Step,
        binds: Any = (),
        start: str = "0",
        stop: str | None = None,
        reverse: bool = False,
    ) -> list[str]:
        """Write a loop along a range, with a carry."""
        end, stride = stop or self._size(r), self.width if r in self.vectors else 1

        def counted(inner: Scope, carry: list[str]) -> list[str]:
            following = self.add(inner, f"add nsw i64 {carry[0]}, {stride}")
            position = self.add(inner, f"sub i64 {end}, {following}") if reverse else carry[0]
            if r in self.vectors and self.spare_lanes:
                inner.repeats = str(self.spare_lanes)
            elif r in self.vectors:
                last = self.once(self.top, f"sub i64 {self._size(r)}, {self.width}")
                position = self._least(inner, position, last)
                inner.repeats = self.add(inner, f"sub i64 {carry[0]}, {position}")
            inner.known[r] = position
            return [following, *step(inner, carry[1:])]

        def goes_on(inner: Scope, carry: list[str]) -> str:
            return self.add(inner, f"icmp slt i64 {carry[0]}, {end}")

        return self.loop(scope, [r, *binds], [("i64", start), *starts], goes_on, counted)[1:]

    def _nest(
        self, scope: Scope, ranges: Sequence[Range], starts: Sequence[tuple[str, str]], step: _Step
    ) -> Sequence[str]:
        if not ranges:
            return step(scope, [value for _, value in starts])

        def inner(scope: Scope, carry: list[str]) -> Sequence[str]:
            kinds = (kind for kind, _ in starts)
            return self._nest(scope, ranges[1:], list(zip(kinds, carry, strict=True)), step)

        return self._count(scope, ranges[0], starts, inner)

    def _reductions(self, scope: Scope, first: Node) -> Any:
        """Write one loop for a reduction or a fill, and for all its siblings."""
        group, ranges = self._siblings[first], emitting.ranges_in(first)
        sums = [x for x in group if x.op == "reduce"]
        stores = [store for x in group if x.op == "fill" for store in x.arg]
        is_across = not self.vectors.isdisjoint(ranges)
        widths = [self.width if is_across else self.width_of(x) for x in sums]

        def step(inner: Scope, totals: list[str]) -> list[str]:
            self._emit(inner, [*(x.args[0] for x in sums), *(x for s in stores for x in s.nodes)])
            self.store(inner, stores)
            nexts = []
            for x, width, total in zip(sums, widths, totals, strict=True):
                term = self.value(inner, x.args[0], width)
                term = self.unless_repeated(inner, x.arg[0], x.dtype, term) if is_across else term
                nexts.append(self.combine(inner, x.arg[0], x.dtype, width, total, term))
            return nexts

        starts = [
            (type_of(x.dtype, width), literal(identity(x.arg[0], x.dtype), x.dtype, width))
            for x, width in zip(sums, widths, strict=True)
        ]
        totals = self._nest(scope, ranges, starts, step)
        scope.known.update(dict.fromkeys(group, ""))
        for x, total in zip(sums, totals, strict=True):
            scope.known[x] = self.across(scope, x.arg[0], x.dtype, total) if is_across else total
        return scope.known[first]

    def _sequence(self, scope: Scope, node: Node) -> dict[int, str]:
        """Write a scan or a while loop, and return the last value of each live parameter."""
        loop: Loop = node.arg
        live = [i for i, x in enumerate(loop.parameters) if x in self.plan.nodes]
        parameters = [loop.parameters[i] for i in live]

        def values(scope: Scope, nodes: Sequence[Node]) -> list[str]:
            return [self.value(scope, nodes[i], self.width_of(loop.parameters[i])) for i in live]

        def step(inner: Scope, carry: list[str]) -> list[str]:
            inner.known.update(zip(parameters, carry, strict=True))
            stored = [
                s.value for s in loop.stores if not s.ranges and s.buffer in self.plan.buffers
            ]
            self._emit(inner, [*(loop.nexts[i] for i in live), *loop.checks, *stored])
            self._check(inner, loop.checks)
            self._store_all(inner, loop.stores)
            self._store_all(inner, loop.handover)
            frame.poll(self, inner)
            return values(inner, loop.nexts)

        def goes_on(inner: Scope, carry: list[str]) -> str:
            return self.any_lane(inner, carry[0]) if self.width_of(parameters[0]) else carry[0]

        self._emit(scope, [loop.starts[i] for i in live])
        self._store_all(scope, loop.setup)
        kinds = (type_of(x.dtype, self.width_of(x)) for x in parameters)
        starts = list(zip(kinds, values(scope, loop.starts), strict=True))
        if loop.range:
            last = self._count(scope, loop.range, starts, step, [loop], reverse=loop.reverse)
        else:
            last = self.loop(scope, [loop], starts, goes_on, step)
        return dict(zip(live, last, strict=True))
