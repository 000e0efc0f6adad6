"""LLVM's text for a kernel's loads and stores."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Collection, Sequence
from operator import attrgetter

from phi.backends.cpu.fused import frame
from phi.backends.cpu.fused.schedule import Schedule
from phi.backends.cpu.fused.writer import SMALL, Scope, Writer
from phi.compiler.emitting import aligned_run
from phi.compiler.ir import BOOL, Node
from phi.compiler.loops import Buffer, Kernel, Store, Terms

_RUN_BYTES = 16  # of an item's neighbouring numbers, which one instruction moves


def _run(buffer: Buffer, offset: int, others: Collection[int]) -> range:
    size = buffer.dtype.itemsize
    return aligned_run(offset, others, _RUN_BYTES // size if size >= 4 else 1)


class MemoryWriter(Writer):
    """An address is a list of pointers: one for each lane or, if those are in a row, the first."""

    def __init__(self, kernel: Kernel, plan: Schedule) -> None:
        super().__init__(plan.vectors, plan.width)
        self.kernel, self.plan = kernel, plan
        self.inputs: list[Buffer] = []
        self.scratch_bytes = 0
        self._loaded: dict[tuple[Buffer, Terms], set[int]] = defaultdict(set)
        for x in plan.nodes:
            if x.op == "load" and x.arg[3] is None:
                self._loaded[x.arg[:2]].add(x.arg[2])

    def _lanes(self, buffer: Buffer) -> int:
        """Return how many copies of each element a buffer has, side by side."""
        if buffer.var is None and self.vectors & buffer.varies:
            return self.width
        return self.plan.shares.get(buffer, 1)

    def _has_lanes(self, buffer: Buffer, terms: Terms) -> bool:
        """Tell whether the lanes of a vector have addresses of their own."""
        return self._lanes(buffer) > 1 or any(self.width_of(x) for x, _ in terms)

    def _base(self, scope: Scope, buffer: Buffer) -> tuple[Scope, str]:
        """Return where a buffer's start is known, and that start."""
        outputs, top = self.kernel.outputs, self.top
        size = buffer.size * self._lanes(buffer) * buffer.dtype.itemsize
        if buffer not in top.known:
            if buffer.var is None:
                offset = self.parameter((buffer, "start"), self.scratch_bytes)
                top.known[buffer] = self.moved(top, "%scratch", 1, offset)
                self.scratch_bytes += -(-size // 64) * 64
            elif buffer in outputs:
                top.known[buffer] = frame.array(self, outputs.index(buffer))
            else:
                top.known[buffer] = frame.array(self, len(outputs) + len(self.inputs))
                self.inputs.append(buffer)
        if not buffer.combine:
            return top, top.known[buffer]
        chunk, step = scope.home(frozenset(["chunk"])), self.parameter((buffer, "bytes"), size)
        offset = self.once(chunk, f"mul i64 {chunk.known['chunk']}, {step}")
        return chunk, self.moved(chunk, top.known[buffer], 1, offset)

    def _address(self, scope: Scope, buffer: Buffer, terms: Terms, offset: int) -> list[str]:
        """Only what lies within the shortest stride is a literal: the rest may follow sizes."""
        (place, pointer), lanes = self._base(scope, buffer), self._lanes(buffer)
        size = lanes * buffer.dtype.itemsize
        shortest = min((abs(stride) for _, stride in terms), default=SMALL)
        if outer := offset - offset % shortest:
            pointer = self.moved(place, pointer, size, self.parameter((buffer, outer), outer))
        is_in_a_row, spreads = True, list[Sequence[str]]()
        for index, stride in sorted(terms, key=lambda term: scope.home(term[0].free).depth):
            home, is_fixed = scope.home(index.free), abs(stride) == shortest < SMALL
            step = str(stride) if is_fixed else self.parameter((buffer, index, stride), stride)
            if self.width_of(index):
                is_in_a_row &= index.op == "index" and stride == lanes == 1 and not self.spare_lanes
                positions = self.positions(home, index)
                spreads.append([self.times(home, position, step) for position in positions])
            if index.op == "index" or not self.width_of(index):
                first = home.known[index.arg] if index.op == "index" else self.value(home, index)
                place = max(place, home, key=attrgetter("depth"))
                pointer = self.moved(place, pointer, size, self.times(home, first, step))
        pointers = [pointer]
        if spreads[1:] or not is_in_a_row:
            own = buffer.dtype.itemsize * (lanes > 1)
            pointers = [self.moved(scope, pointer, own, str(lane)) for lane in range(self.width)]
            for spread in spreads:
                pairs = zip(pointers, spread, strict=True)
                pointers = [self.moved(scope, pointer, size, x) for pointer, x in pairs]
        return [self.moved(scope, pointer, size, str(offset - outer)) for pointer in pointers]

    def load(self, scope: Scope, x: Node) -> str:
        """Write a load. Where the lanes lie apart, each brings its neighbours for later loads."""
        buffer, terms, offset, guard = x.arg
        dtype, width = x.dtype, self.width_of(x)
        pointers = self._address(scope, buffer, terms, offset)
        if guard is not None:
            return self._load_where(scope, x, pointers)
        if len(pointers) == 1:
            return self.read(scope, dtype, width, pointers[0])
        run = _run(buffer, offset, self._loaded[buffer, terms] if buffer.var else [offset])
        if (key := (buffer, terms, run, x.args)) not in scope.known:
            pointers = self._address(scope, buffer, terms, run.start)
            pieces = [self.read(scope, dtype, len(run), pointer) for pointer in pointers]
            scope.known[key] = self.joined(scope, dtype, len(run), pieces)
        whole = width * len(run)
        picks = range(offset - run.start, whole, len(run))
        return self.shuffled(scope, dtype, whole, scope.known[key], picks)

    def _load_where(self, scope: Scope, x: Node, pointers: list[str]) -> str:
        """Where the guard fails, read nothing or else the start of the buffer."""
        (buffer, _, _, guard), width = x.arg, self.width_of(x)
        flags, safe = [self.value(scope, guard)], self._base(scope, buffer)[1]
        if self.width_of(guard):
            if len(pointers) == 1:
                return self.read(scope, x.dtype, width, pointers[0], flags[0])
            flags = self.lanes_of(scope, BOOL, flags[0])
        pointers = [
            self.add(scope, f"select i1 {flag}, ptr {pointer}, ptr {safe}")
            for flag, pointer in zip(itertools.cycle(flags), pointers)
        ]
        if len(pointers) == 1:
            return self.read(scope, x.dtype, width, pointers[0])
        return self.joined(scope, x.dtype, 1, [self.read(scope, x.dtype, 1, p) for p in pointers])

    def store(self, scope: Scope, stores: Sequence[Store]) -> None:
        """Write stores, whose nodes have been written."""
        rows: dict[tuple[Buffer, Terms], dict[int, Node]] = defaultdict(dict)
        for store in stores:
            if store.buffer.combine:
                self._combine_into(scope, store)
            else:
                rows[store.buffer, store.terms][store.offset] = store.value
        for (buffer, terms), row in rows.items():
            dtype, width = buffer.dtype, self.width if self._has_lanes(buffer, terms) else 0
            for offset, x in row.items():
                pointers = self._address(scope, buffer, terms, offset)
                if len(pointers) == 1:
                    self.write(scope, dtype, width, pointers[0], self.value(scope, x, width))
                    continue
                run = _run(buffer, offset, row if self._lanes(buffer) == 1 else [offset])
                if offset == run.start:
                    values = [self.value(scope, row[other], width) for other in run]
                    whole, count = self.joined(scope, dtype, width, values), width * len(run)
                    for lane, pointer in enumerate(pointers):
                        piece = self.shuffled(scope, dtype, count, whole, range(lane, count, width))
                        self.write(scope, dtype, len(run), pointer, piece)

    def _combine_into(self, scope: Scope, store: Store) -> None:
        buffer, dtype, how = store.buffer, store.buffer.dtype, store.buffer.combine or ""
        pointers = self._address(scope, buffer, store.terms, store.offset)
        width = self.width if scope.repeats else 0
        values = [self.value(scope, store.value, width)]
        if width:
            values = [self.unless_repeated(scope, how, dtype, values[0])]
            # One at a time, if two lanes may have one place.
            if pointers[1:] or not self._has_lanes(buffer, store.terms):
                values, width = self.lanes_of(scope, dtype, values[0]), 0
        for lane, value in enumerate(values):
            pointer = pointers[lane % len(pointers)]
            earlier = self.read(scope, dtype, width, pointer)
            total = self.combine(scope, how, dtype, width, earlier, value)
            self.write(scope, dtype, width, pointer, total)
