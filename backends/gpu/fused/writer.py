"""The text of one CUDA kernel as it is being written: its numbers, addresses and scratch."""

from __future__ import annotations

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from phi.backends.gpu.fused.expressions import literal, type_of
from phi.backends.gpu.fused.schedule import Schedule, is_stack
from phi.compiler import emitting
from phi.compiler.ir import INDEX, Node, Range
from phi.compiler.loops import Buffer, Kernel, Store, Terms
from phi.core.dtypes import DType

ALIGNMENT = 16  # of every array, and the most that one instruction moves
_SHORT, _SMALL = 32, 256  # larger sizes and strides may follow the batch, and go in the table
_MAX_PARAMETERS = 300
_LOCAL_BYTES = 1024
_SHARED_BYTES = 39 << 10  # of a block, beside the room for exchanges
_SHARED_NAME = re.compile(r"\bs\d+\b")


class Scope(emitting.Scope):
    """It `is_private` if a thread runs it without the rest of its team.

    `heads` are those of the nest that it is in, if each thread takes at most one step of that.
    """

    def __init__(self, parent: Scope | None, binds: Any = (), is_private: bool = False) -> None:
        super().__init__(parent, binds)
        self.heads: list[str] | None = []
        self.is_private: bool = is_private or bool(parent and parent.is_private)

    def find(self, key: Hashable) -> Any:
        """Return what this scope or an outer one knows."""
        return self.known[key] if key in self.known or not self.parent else self.parent.find(key)


class Writer:
    """Sizes and most constants go in a `table`, so that other values need no new machine code."""

    def __init__(self, kernel: Kernel, plan: Schedule) -> None:
        self.kernel, self.plan = kernel, plan
        self.top = Scope(None, is_private=plan.team.size == 1)
        self.inputs: list[Buffer] = []
        self.table, self.fields = bytearray(), list[str]()
        self.workspace_bytes = self.shared_bytes = 0
        self._parameters: dict[Hashable, str] = {}
        self._numbers = itertools.count()
        self._shared: dict[str, Buffer] = {}
        self._loaded: dict[tuple[Buffer, Terms], set[int]] = defaultdict(set)
        for x in plan.nodes:
            if x.op == "load" and x.arg[3] is None:
                self._loaded[x.arg[:2]].add(x.arg[2])
        sizes = [2 * y.var.meta.size if y.var else y.size for y in (*plan.buffers, *kernel.outputs)]
        sizes += [math.prod(r.size for r in s.ranges) for s in plan.effects]
        sizes += [emitting.trips([r]) for free in {x.free for x in plan.nodes} for r in free]
        self.index = np.dtype("int32") if max([plan.teams, *sizes]) < 1 << 30 else INDEX

    def name(self, prefix: str = "v") -> str:
        """Return a new name."""
        return f"{prefix}{next(self._numbers)}"

    def add(self, scope: Scope, kind: str, text: str) -> str:
        """Add a statement, and return its result."""
        name = self.name()
        scope.lines.append(f"const {kind} {name} = {text};")
        return name

    def parameter(self, key: Hashable, value: Any, dtype: DType | None = None) -> str:
        """Return a number that is read from the table, unless that is full."""
        dtype = dtype or self.index
        if key not in self._parameters:
            if len(self.fields) == _MAX_PARAMETERS:
                return literal(value, dtype)
            name = f"p{len(self.fields)}"
            self.fields.append(f"alignas(8) {type_of(dtype)} {name};")
            self.table += dtype.type(value).tobytes().ljust(8, b"\0")
            self._parameters[key] = f"table.{name}"
        return self._parameters[key]

    def size(self, r: Range) -> str:
        """Return the length of a range."""
        is_fixed = r.size <= _SHORT and not r.is_sequential and r is not self.kernel.lane
        return str(r.size) if is_fixed else self.parameter(r, r.size)

    def value(self, scope: Scope, x: Node) -> str:
        """Return a node that has been written."""
        if x.op != "constant":
            return str(scope.home(x.free).known[x])
        is_plain = emitting.is_literal(x)
        return literal(x.arg, x.dtype) if is_plain else self.parameter(x, x.arg, x.dtype)

    def reserve(self, kind: str, size: int) -> str:
        """Return a pointer to so many bytes of the workspace."""
        start = self.workspace_bytes
        self.workspace_bytes += -(-max(size, 1) // 256) * 256
        return f"(({kind}*)(workspace + {self.parameter(('workspace', start), start, INDEX)}))"

    def declare(self, scope: Scope, stores: Sequence[Store]) -> list[str]:
        """Give the scratch of some stores a place: a thread's own, or else one for the team."""
        lines, plan = [], self.plan
        threads = plan.teams if plan.team.size == 1 else plan.blocks * plan.block
        for buffer, store in {store.buffer: store for store in stores}.items():
            kind, size = type_of(buffer.dtype), buffer.size * buffer.dtype.itemsize
            is_long = is_stack(store.terms)
            name = scope.known[buffer] = self.name("m" if scope.is_private or is_long else "s")
            if name.startswith("s"):
                self._shared[name] = buffer
                lines.append(name)  # `place_shared` writes the line
            elif not scope.is_private:
                lines.append(f"{kind}* const {name} = {self._in_workspace(buffer)};")
            elif size <= _LOCAL_BYTES and not is_long:
                lines.append(f"{kind} {name}[{buffer.size}];")
            else:
                first = f"{self.reserve(kind, size * threads)} + own_thread()"
                step = self.parameter("threads", threads, INDEX)
                lines.append(f"const Interleaved<{kind}> {name} = {{{first}, {step}}};")
        return lines

    def _in_workspace(self, buffer: Buffer) -> str:
        teams = self.plan.blocks * self.plan.block // self.plan.team.size
        first = self.reserve(type_of(buffer.dtype), buffer.size * buffer.dtype.itemsize * teams)
        return f"{first} + own_team() * {self.parameter((buffer, 'size'), buffer.size, INDEX)}"

    def place_shared(self, lines: list[str]) -> None:
        """Put teams' scratch in shared memory while it fits. A place is free after its last use."""
        depths = [len(line) - len(line.lstrip()) for line in lines]
        uses = defaultdict(list)
        for number, line in enumerate(lines if self._shared else ()):
            for name in _SHARED_NAME.findall(line):
                uses[name].append(number)
        budget = _SHARED_BYTES // (self.plan.block // self.plan.team.size) - ALIGNMENT
        taken: list[tuple[int, int, int]] = []  # a start, a stop and the last line
        for name, (first, *others) in uses.items():
            buffer, last = self._shared[name], max([first, *others])
            while depths[last] > depths[first]:  # a loop needs it until the loop ends
                last += 1
            size = -(-buffer.size * buffer.dtype.itemsize // ALIGNMENT) * ALIGNMENT
            size = size if buffer.size <= _SMALL else 1 << (size - 1).bit_length()
            taken, start = sorted(place for place in taken if place[2] > first), 0
            for low, high, _ in taken:
                start = start if start + size <= low else high
            kind, place = type_of(buffer.dtype), f"({type_of(buffer.dtype)}*)(shared + {start})"
            if start + size <= budget:
                taken.append((start, start + size, last))
                # An odd multiple puts the teams of a warp on different banks.
                self.shared_bytes = max(self.shared_bytes, (start + size) | ALIGNMENT)
            else:
                place = self._in_workspace(buffer)
            lines[first] = f"{' ' * depths[first]}{kind}* const {name} = {place};"

    def array(self, scope: Scope, buffer: Buffer) -> str:
        """Return the name of a buffer."""
        if buffer.var is None:
            return str(scope.find(buffer))
        if buffer in self.kernel.outputs:
            return f"y{self.kernel.outputs.index(buffer)}"
        if buffer not in self.top.known:
            self.top.known[buffer] = f"x{len(self.inputs)}"
            self.inputs.append(buffer)
        return str(self.top.known[buffer])

    def position(self, scope: Scope, buffer: Buffer, terms: Terms, offset: int) -> str:
        """Only what lies within the shortest stride is a literal: the rest may follow sizes."""
        shortest, parts = min((abs(stride) for _, stride in terms), default=_SMALL), []
        for index, stride in terms:
            is_fixed = abs(stride) <= _SHORT or abs(stride) == shortest < _SMALL
            step = stride if is_fixed else self.parameter((buffer, index, stride), stride)
            if index.op == "index":
                parts.append(f"{scope.home(index.free).known[index.arg]} * {step}")
            else:
                parts.append(f"index_t({self.value(scope, index)}) * {step}")
        if outer := 0 if abs(offset) <= _SHORT else offset - offset % shortest:
            parts.append(self.parameter((buffer, outer), outer))
        return " + ".join([*parts, str(offset - outer)])

    def _run(self, buffer: Buffer, terms: Terms, offset: int, others: Any) -> range:
        """Return the neighbours that one aligned instruction moves along with a number."""
        length = math.gcd(ALIGNMENT // buffer.dtype.itemsize, *(stride for _, stride in terms))
        return emitting.aligned_run(offset, others, length if buffer.var else 1)

    def load(self, scope: Scope, x: Node) -> str:
        """Write a load."""
        buffer, terms, offset, guard = x.arg
        kind, array = type_of(x.dtype), self.array(scope, buffer)
        others = self._loaded[buffer, terms] if guard is None else [offset]
        run = self._run(buffer, terms, offset, others)
        text = f"{array}[{self.position(scope, buffer, terms, run.start)}]"
        if guard is not None:
            return self.add(scope, kind, f"{self.value(scope, guard)} ? {text} : 0")
        if len(run) == 1:
            return self.add(scope, kind, text)
        if (key := (buffer, terms, run)) not in scope.known:
            pack = f"Pack<{kind}, {len(run)}>"
            scope.known[key] = self.add(scope, pack, f"(const {pack}&){text}")
        return f"{scope.known[key]}.at[{offset - run.start}]"

    def stored(self, scope: Scope, stores: Sequence[Store]) -> list[str]:
        """Return the lines for stores to one buffer, whose nodes have been written."""
        rows: dict[Terms, dict[int, str]] = defaultdict(dict)
        for store in stores:
            rows[store.terms][store.offset] = self.value(scope, store.value)
        buffer, lines = stores[0].buffer, []
        for terms, row in rows.items():
            for run in dict.fromkeys(self._run(buffer, terms, offset, row) for offset in row):
                place = self.position(scope, buffer, terms, run.start)
                target, values = f"{self.array(scope, buffer)}[{place}]", [row[i] for i in run]
                if values[1:]:
                    pack = f"Pack<{type_of(buffer.dtype)}, {len(run)}>"
                    lines.append(f"({pack}&){target} = {{{', '.join(values)}}};")
                else:
                    lines.append(f"{target} = {values[0]};")
        return lines


def block(head: str, lines: Sequence[str]) -> list[str]:
    """Put lines in braces."""
    return [f"{head} {{", *(f"  {line}" for line in lines), "}"]


def where(conditions: Sequence[str], lines: list[str]) -> list[str]:
    """Make lines run only if all the conditions hold."""
    return block(f"if ({' && '.join(conditions)})", lines) if conditions and lines else lines
