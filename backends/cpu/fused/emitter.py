"""LLVM's text for a fused kernel. One range runs along the lanes of the vectors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any

from phi.backends.cpu.fused import frame
from phi.backends.cpu.fused.instructions import literal, type_of
from phi.backends.cpu.fused.schedule import Schedule
from phi.backends.cpu.fused.writer import Scope, Writer
from phi.compiler.ir import BOOL, INDEX, Node, Range
from phi.compiler.loops import Buffer, Kernel, Loop, Store, Terms, identity

_SMALL = 256  # larger whole numbers may be sizes, and go in the table
_Step = Callable[[Scope, list[str]], Sequence[str]]


class Emitter(Writer):
    """It writes each node in the outermost loop that it can be in."""

    def __init__(self, kernel: Kernel, plan: Schedule) -> None:
        super().__init__(plan.width)
        self._kernel, self._plan, self._vector = kernel, plan, plan.vector
        self.inputs: list[Buffer] = []
        self._scratch_bytes = 0
        # Reductions and fills that can share a loop.
        self._siblings: dict[Any, list[Node]] = defaultdict(list)
        for x in sorted(plan.nodes, key=attrgetter("serial")):
            if x.op in ("reduce", "fill"):
                self._siblings[self._loop_of(x)].append(x)

    def _loop_of(self, x: Node) -> Any:
        if x.op == "reduce":
            return x.arg[1], x.level, x.free
        return x.arg[0].ranges, x.level, x.free

    def module(self) -> str:
        """Return the text, whose function is named `kernel`."""
        kernel, lane = self._kernel, self._kernel.lane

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
            count = self.parameter("items per chunk", self._plan.items_per_chunk)
            start = self.add(scope, f"mul i64 {number}, {count}")
            ends = ("i64", self.add(scope, f"add i64 {start}, {count}")), ("i64", self._size(lane))
            stop = self.add(scope, self.declarations.call("i64", "llvm.smin.i64", *ends))
            self._count(
                scope, lane, [], lambda s, _: [*effects(s), *frame.poll(self, s)], (), start, stop
            )

        frame.for_each_chunk(self, self.parameter("chunks", self._plan.chunks), chunk)
        return frame.module(self, self._scratch_bytes)

    def _size(self, r: Range) -> str:
        return self.parameter(r, r.size)

    def _width(self, x: Node) -> int:
        return self.width if self._vector in x.varies else 0

    def _value(self, scope: Scope, x: Node, width: int = 0) -> str:
        """Return a node that has been written; with a width, as a vector."""
        home = scope.home(x.free)
        if x.op == "constant":
            is_plain = x.dtype == BOOL or (abs(x.arg) < _SMALL and x.arg * 4 % 1 == 0)
            value = literal(x.arg, x.dtype) if is_plain else self.parameter(x, x.arg, x.dtype)
        else:
            value = home.known[x]
        return self.splat(home, x.dtype, value) if width and not self._width(x) else value

    def _emit(self, scope: Scope, roots: Iterable[Node]) -> None:
        """Write the nodes that are not yet written, in the order in which they were made."""
        needed: dict[Node, Scope] = {}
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
                home.known[x] = self._node(home, x)

    def _node(self, scope: Scope, x: Node) -> Any:
        op, width = x.op, self._width(x)
        if op in ("reduce", "fill"):
            return self._reductions(scope, x)
        if op == "loop":
            return self._sequence(scope, x)
        if op == "result":
            return scope.home(x.args[0].free).known[x.args[0]][x.arg]
        if op in ("step", "ran"):  # they only say what must come first
            return "1"
        if op == "index":
            first = self.splat(scope, INDEX, scope.known[x.arg]) if width else scope.known[x.arg]
            return (
                self.add(scope, f"add {self.indices} {first}, {self.steps(1)}") if width else first
            )
        if op == "load":
            return self.read(scope, x.dtype, *self._address(scope, *x.arg), width)
        if op == "assume":
            self._check(scope, x.args[:1])
            return self._value(scope, x.args[1], width)
        args = [self._value(scope, y, width) for y in x.args]
        if op == "call":
            return self._library_call(scope, x, args)
        source, flags = x.args[-1].dtype, x.arg or ""
        return self.add(
            scope, self.declarations.arithmetic(op, source, x.dtype, width, args, flags)
        )

    def _library_call(self, scope: Scope, x: Node, args: list[str]) -> str:
        kind, name = type_of(x.dtype), x.arg + "f" * (x.dtype.itemsize == 4)
        columns = [self.lanes_of(scope, x.dtype, y) if self._width(x) else [y] for y in args]
        results = [
            self.add(scope, self.declarations.call(kind, name, *[(kind, y) for y in row]))
            for row in zip(*columns, strict=True)
        ]
        return self.vector_of(scope, x.dtype, results) if self._width(x) else results[0]

    def _check(self, scope: Scope, conditions: Iterable[Node]) -> None:
        for x in conditions:
            home, width = scope.home(x.free), self._width(x)
            wrong = self.declarations.arithmetic("not", BOOL, BOOL, width, [self._value(home, x)])
            wrong = self.add(home, wrong)
            frame.fail_if(self, home, self.any_lane(home, wrong) if width else wrong)

    def _base(self, scope: Scope, buffer: Buffer) -> tuple[Scope, str, int]:
        """Return where a buffer's start is known, that start, and the lanes of each element."""
        outputs, lanes = self._kernel.outputs, self._plan.shares.get(buffer, 1)
        if buffer.var is None and self._vector in buffer.varies:
            lanes = self.width
        if buffer not in self.top.known:
            if buffer.var is None:
                offset = self.parameter((buffer, "start"), self._scratch_bytes)
                start = self.add(self.top, f"getelementptr i8, ptr %scratch, i64 {offset}")
                self._scratch_bytes += -(-buffer.size * lanes * buffer.dtype.itemsize // 64) * 64
            elif buffer in outputs:
                start = frame.array(self, outputs.index(buffer))
            else:
                start = frame.array(self, len(outputs) + len(self.inputs))
                self.inputs.append(buffer)
            self.top.known[buffer] = start
        if not buffer.combine:
            return self.top, self.top.known[buffer], lanes
        chunk = scope.home(frozenset(["chunk"]))
        size = self.parameter((buffer, "bytes"), buffer.size * lanes * buffer.dtype.itemsize)
        offset = self.once(chunk, f"mul i64 {chunk.known['chunk']}, {size}")
        return (
            chunk,
            self.once(chunk, f"getelementptr i8, ptr {self.top.known[buffer]}, i64 {offset}"),
            lanes,
        )

    def _address(self, scope: Scope, buffer: Buffer, terms: Terms, offset: int) -> tuple[str, Any]:
        """Return a pointer, and the lanes' offsets from it: None if they are consecutive."""
        place, pointer, lanes = self._base(scope, buffer)
        element, offsets = f"[{lanes * buffer.dtype.itemsize} x i8]", list[str]()
        for index, stride in sorted(terms, key=lambda term: scope.home(term[0].free).depth):
            home = scope.home(index.free)
            if self._width(index) and index.op != "index":
                spread = literal(stride * lanes, INDEX, self.width)
                offsets.append(
                    self.once(home, f"mul {self.indices} {self._value(home, index)}, {spread}")
                )
                continue
            if self._width(index):
                offsets.append(self.steps(stride))
            position = home.known[index.arg] if index.op == "index" else self._value(home, index)
            is_fixed = self._width(index) or stride == 1
            factor = stride if is_fixed else self.parameter((buffer, index, stride), stride)
            place = max(place, home, key=attrgetter("depth"))
            scaled = self.once(home, f"mul i64 {position}, {factor}")
            pointer = self.once(place, f"getelementptr {element}, ptr {pointer}, i64 {scaled}")
        if offset:
            fixed = (
                offset
                if abs(offset) < _SMALL or buffer.var is None
                else self.parameter((buffer, offset), offset)
            )
            pointer = self.once(scope, f"getelementptr {element}, ptr {pointer}, i64 {fixed}")
        if lanes > 1 and not offsets:
            return pointer, ""
        offsets += [self.steps(1)] * (lanes > 1)
        while offsets[1:]:
            offsets[:2] = [self.once(scope, f"add {self.indices} {offsets[0]}, {offsets[1]}")]
        return pointer, None if offsets in ([], [self.steps(1)]) else offsets[0]

    def _store(self, scope: Scope, store: Store) -> None:
        buffer, dtype, how = store.buffer, store.buffer.dtype, store.buffer.combine
        pointer, offsets = self._address(scope, buffer, store.terms, store.offset)
        is_vector = offsets == "" or any(self._width(index) for index, _ in store.terms)
        width = self.width if is_vector or (how and scope.mask) else 0
        value = self._value(scope, store.value, width)
        if how and width:
            kind, nothing = type_of(dtype, width), literal(identity(how, dtype), dtype, width)
            value = self.add(
                scope, f"select {self.masks} {scope.mask}, {kind} {value}, {kind} {nothing}"
            )
            is_apart = [x.op for x, _ in store.terms if self._width(x)] == ["index"]
            if offsets != "" and not is_apart:  # two lanes may have one place
                offsets = offsets or (self.steps(1) if is_vector else "zeroinitializer")
                frame.add_each_lane(self, scope, dtype, pointer, offsets, value)
                return
        if how:
            earlier = self.read(scope, dtype, pointer, offsets, width)
            value = self.combine(scope, how, dtype, width, earlier, value)
        self.write(scope, dtype, pointer, offsets, width, value)

    def _store_here(self, scope: Scope, stores: Sequence[Store]) -> None:
        self._emit(scope, [x for store in stores for x in store.nodes])
        for store in stores:
            self._store(scope, store)

    def _store_all(self, scope: Scope, stores: Iterable[Store]) -> None:
        """Write stores, each in loops over those of its ranges that are not the items'."""
        groups: dict[tuple[Range, ...], list[Store]] = defaultdict(list)
        for store in stores:
            if store.buffer.var is not None or store.buffer in self._plan.buffers:
                groups[tuple(r for r in store.ranges if r is not self._kernel.lane)].append(store)
        for ranges, group in groups.items():
            self._nest(
                scope, ranges, [], lambda s, _, group=group: self._store_here(s, group) or []
            )  # type: ignore[misc]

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
        end, stride = stop or self._size(r), self.width if r is self._vector else 1

        def counted(inner: Scope, carry: list[str]) -> list[str]:
            following = self.add(inner, f"add nsw i64 {carry[0]}, {stride}")
            inner.known[r] = self.add(inner, f"sub i64 {end}, {following}") if reverse else carry[0]
            if r is self._vector:
                left = self.splat(inner, INDEX, self.add(inner, f"sub i64 {end}, {carry[0]}"))
                inner.mask = self.add(inner, f"icmp slt {self.indices} {self.steps(1)}, {left}")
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
        group, ranges = self._siblings[self._loop_of(first)], self._loop_of(first)[0]
        sums = [x for x in group if x.op == "reduce"]
        stores = [store for x in group if x.op == "fill" for store in x.arg]
        is_across = self._vector in ranges
        widths = [self.width if is_across else self._width(x) for x in sums]

        def step(inner: Scope, totals: list[str]) -> list[str]:
            self._emit(inner, [*(x.args[0] for x in sums), *(x for s in stores for x in s.nodes)])
            self._store_here(inner, stores)
            nexts = []
            for x, width, total in zip(sums, widths, totals, strict=True):
                term, kind = self._value(inner, x.args[0], width), type_of(x.dtype, width)
                new = self.combine(inner, x.arg[0], x.dtype, width, total, term)
                masked = f"select {self.masks} {inner.mask}, {kind} {new}, {kind} {total}"
                nexts.append(self.add(inner, masked) if is_across else new)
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
        live = [i for i, x in enumerate(loop.parameters) if x in self._plan.nodes]
        parameters = [loop.parameters[i] for i in live]

        def values(scope: Scope, nodes: Sequence[Node]) -> list[str]:
            return [self._value(scope, nodes[i], self._width(loop.parameters[i])) for i in live]

        def step(inner: Scope, carry: list[str]) -> list[str]:
            inner.known.update(zip(parameters, carry, strict=True))
            stored = [
                s.value for s in loop.stores if not s.ranges and s.buffer in self._plan.buffers
            ]
            self._emit(inner, [*(loop.nexts[i] for i in live), *loop.checks, *stored])
            self._check(inner, loop.checks)
            self._store_all(inner, loop.stores)
            self._store_all(inner, loop.handover)
            frame.poll(self, inner)
            return values(inner, loop.nexts)

        def goes_on(inner: Scope, carry: list[str]) -> str:
            return self.any_lane(inner, carry[0]) if self._width(parameters[0]) else carry[0]

        self._emit(scope, [loop.starts[i] for i in live])
        self._store_all(scope, loop.setup)
        kinds = (type_of(x.dtype, self._width(x)) for x in parameters)
        starts = list(zip(kinds, values(scope, loop.starts), strict=True))
        if loop.range:
            last = self._count(scope, loop.range, starts, step, [loop], reverse=loop.reverse)
        else:
            last = self.loop(scope, [loop], starts, goes_on, step)
        return dict(zip(live, last, strict=True))
