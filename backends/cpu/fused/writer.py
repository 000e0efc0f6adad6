"""The text of one LLVM function as it is being written: its loops, constants and addresses."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from phi.backends.cpu.fused.instructions import Declarations, literal, suffix_of, type_of
from phi.compiler import emitting
from phi.compiler.ir import BOOL, INDEX, Node, Range
from phi.compiler.loops import identity
from phi.core.dtypes import DType

SMALL = 256  # larger whole numbers may be sizes, and go in the table
_BYTE = np.dtype("uint8")


class Scope(emitting.Scope):
    """Its code ends in the basic block `block`."""

    def __init__(self, parent: Scope | None, binds: Any = (), block: str = "") -> None:
        super().__init__(parent, binds)
        self.block = block
        # Within a loop over vectors: how many of the first lanes repeat a position.
        self.repeats: str = parent.repeats if parent else ""


class Writer:
    """Sizes and most constants go in a `table`, so that other values need no new machine code.

    Some ranges run along the lanes of the vectors. No lane is ever idle, so loops need no masks:
    the last vector overlaps the one before it, and spare lanes repeat the first position.
    """

    def __init__(self, vectors: frozenset[Range], width: int) -> None:
        self.vectors, self.width, self.top = vectors, width, Scope(None, block="entry")
        self.spare_lanes = max([0, *(width - r.size for r in vectors)])
        self.declarations, self.table = Declarations(), bytearray()
        self._numbers = itertools.count()

    def name(self) -> str:
        """Return a new name for a value or a block."""
        return f"v{next(self._numbers)}"

    def add(self, scope: Scope, text: str) -> str:
        """Add an instruction, and return its result."""
        name = f"%v{next(self._numbers)}"
        scope.lines.append(f"{name} = {text}")
        return name

    def once(self, scope: Scope, text: str) -> str:
        """As `add`, unless the scope has that instruction already."""
        found: str = scope.known.get(text) or scope.known.setdefault(text, self.add(scope, text))
        return found

    def parameter(self, key: Hashable, value: Any, dtype: DType = INDEX) -> str:
        """Return a number that is read from the table."""
        if key not in self.top.known:
            place = self.add(self.top, f"getelementptr i8, ptr %table, i64 {len(self.table)}")
            self.top.known[key] = self.add(self.top, f"load {type_of(dtype)}, ptr {place}")
            self.table += dtype.type(value).tobytes().ljust(8, b"\0")
        found: str = self.top.known[key]
        return found

    def splat(self, scope: Scope, dtype: DType, value: str) -> str:
        """Repeat a number in every lane."""
        if not value.startswith("%"):
            return f"splat ({type_of(dtype)} {value})"
        kind = type_of(dtype, self.width)
        first = self.once(scope, f"insertelement {kind} poison, {type_of(dtype)} {value}, i32 0")
        spread = (
            f"shufflevector {kind} {first}, {kind} poison, <{self.width} x i32> zeroinitializer"
        )
        return self.once(scope, spread)

    def width_of(self, x: Node) -> int:
        """Return the lanes that a node has, or 0 if it is one number."""
        return 0 if self.vectors.isdisjoint(x.varies) else self.width

    def value(self, scope: Scope, x: Node, width: int = 0) -> str:
        """Return a node that has been written; with a width, as a vector."""
        home = scope.home(x.free)
        if x.op == "constant":
            is_plain = emitting.is_literal(x)
            value = literal(x.arg, x.dtype) if is_plain else self.parameter(x, x.arg, x.dtype)
        else:
            value = home.known[x]
        return self.splat(home, x.dtype, value) if width and not self.width_of(x) else value

    def positions(self, scope: Scope, index: Node) -> list[str]:
        """Return each lane of an index. That of the vectors' own range counts from the first."""
        if index.op != "index":
            return self.lanes_of(scope, INDEX, self.value(scope, index))
        return [str(max(lane - self.spare_lanes, 0)) for lane in range(self.width)]

    def unless_repeated(self, scope: Scope, how: str, dtype: DType, vector: str) -> str:
        """Make the lanes that repeat a position count for nothing in a reduction."""
        if how not in ("add", "mul"):
            return vector
        whole = np.dtype(f"i{dtype.itemsize}")  # so that the mask has the vector's own layout
        narrowed = self.declarations.arithmetic("convert", INDEX, whole, 0, [scope.repeats])
        repeats = self.splat(scope, whole, self.once(scope, narrowed))
        lanes = ", ".join(f"{type_of(whole)} {lane}" for lane in range(self.width))
        is_new = self.once(scope, f"icmp sle {type_of(whole, self.width)} {repeats}, <{lanes}>")
        args = is_new, vector, literal(identity(how, dtype), dtype, self.width)
        return self.add(
            scope, self.declarations.arithmetic("select", dtype, dtype, self.width, args)
        )

    def any_lane(self, scope: Scope, mask: str) -> str:
        """Tell whether a mask is set in any lane."""
        bits = self.add(scope, f"bitcast {type_of(BOOL, self.width)} {mask} to i{self.width}")
        return self.add(scope, f"icmp ne i{self.width} {bits}, 0")

    def leave_if(self, scope: Scope, condition: str, target: str) -> None:
        """Jump to a block where a condition holds, which is seldom."""
        scope.block = self.name()
        scope.lines += [f"br i1 {condition}, label %{target}, label %{scope.block}, !prof !0"]
        scope.lines += [f"{scope.block}:"]

    def loop(
        self,
        scope: Scope,
        binds: Any,
        starts: Sequence[tuple[str, str]],
        goes_on: Callable[[Scope, list[str]], str],
        step: Callable[[Scope, list[str]], Sequence[str]],
    ) -> list[str]:
        """Write `while goes_on(carry): carry = step(carry)`, for typed starts. Return the carry."""
        before, head, body, after = (self.name() for _ in range(4))
        carry = [f"%{self.name()}" for _ in starts]
        test, inner = Scope(scope, binds, head), Scope(scope, binds, body)
        condition, nexts = goes_on(test, carry), step(inner, carry)
        scope.lines += [f"br label %{before}", f"{before}:", f"br label %{head}", f"{head}:"]
        for name, (kind, start), following in zip(carry, starts, nexts, strict=True):
            scope.lines.append(
                f"{name} = phi {kind} [{start}, %{before}], [{following}, %{inner.block}]"
            )
        scope.lines += [
            *test.lines,
            f"br i1 {condition}, label %{body}, label %{after}",
            f"{body}:",
        ]
        scope.lines += [*inner.lines, f"br label %{head}", f"{after}:"]
        scope.block = after
        return carry

    def times(self, scope: Scope, x: str, y: str) -> str:
        """Multiply two indices."""
        if "%" not in x + y:
            return str(int(x) * int(y))
        return self.once(scope, f"mul i64 {x}, {y}")

    def moved(self, scope: Scope, pointer: str, size: int, count: str) -> str:
        """Return the pointer that lies `count` elements of some size further on."""
        if count == "0" or not size:
            return pointer
        return self.once(scope, f"getelementptr [{size} x i8], ptr {pointer}, i64 {count}")

    def read(self, scope: Scope, dtype: DType, width: int, pointer: str, mask: str = "") -> str:
        """Load a number, or a vector from places in a row."""
        stored = _BYTE if dtype == BOOL else dtype
        kind, name = type_of(stored, width), f"llvm.masked.load.{suffix_of(stored, width)}.p0"
        text = f"load {kind}, ptr {pointer}, align 1"
        if mask:
            rest = ("i32", "1"), (type_of(BOOL, width), mask), (kind, "zeroinitializer")
            text = self.declarations.call(kind, name, ("ptr", pointer), *rest)
        value = self.add(scope, text)
        if dtype != BOOL:
            return value
        return self.add(scope, f"icmp ne {kind} {value}, zeroinitializer")

    def write(self, scope: Scope, dtype: DType, width: int, pointer: str, value: str) -> None:
        """Store as `read` loads."""
        kind = type_of(_BYTE if dtype == BOOL else dtype, width)
        if dtype == BOOL:
            value = self.add(scope, f"zext {type_of(BOOL, width)} {value} to {kind}")
        scope.lines.append(f"store {kind} {value}, ptr {pointer}, align 1")

    def shuffled(
        self, scope: Scope, dtype: DType, width: int, x: str, picks: range, y: str = "poison"
    ) -> str:
        """Pick lanes of one vector, or of two in a row."""
        kind, order = type_of(dtype, width), ", ".join(f"i32 {lane}" for lane in picks)
        text = f"shufflevector {kind} {x}, {kind} {y}, <{len(picks)} x i32> <{order}>"
        return self.add(scope, text)

    def joined(self, scope: Scope, dtype: DType, width: int, vectors: Sequence[str]) -> str:
        """Put vectors in a row. Their number is a power of two."""
        while vectors[1:]:
            pairs = zip(vectors[::2], vectors[1::2], strict=True)
            vectors = [self.shuffled(scope, dtype, width, x, range(2 * width), y) for x, y in pairs]
            width *= 2
        return vectors[0]

    def lanes_of(self, scope: Scope, dtype: DType, vector: str) -> list[str]:
        """Take a vector apart."""
        kind = type_of(dtype, self.width)
        return [
            self.once(scope, f"extractelement {kind} {vector}, i32 {i}") for i in range(self.width)
        ]

    def vector_of(self, scope: Scope, dtype: DType, numbers: Sequence[str]) -> str:
        """Put a vector together."""
        vector, kind = "poison", type_of(dtype, self.width)
        for i, x in enumerate(numbers):
            vector = self.add(
                scope, f"insertelement {kind} {vector}, {type_of(dtype)} {x}, i32 {i}"
            )
        return vector

    def combine(self, scope: Scope, how: str, dtype: DType, width: int, x: str, y: str) -> str:
        """Write one step of a reduction."""

        def op(name: str, *args: str) -> str:
            return self.add(scope, self.declarations.arithmetic(name, dtype, dtype, width, args))

        if dtype == BOOL:
            return op("or" if how in ("add", "or", "max") else "and", x, y)
        if how not in ("max", "min"):
            flags = "contract" if dtype.kind == "f" and how == "add" else ""
            return self.add(
                scope, self.declarations.arithmetic(how, dtype, dtype, width, (x, y), flags)
            )
        wins = op("lt", y, x) if how == "max" else op("lt", x, y)
        if dtype.kind == "f":
            is_nan = self.add(
                scope, f"fcmp uno {type_of(dtype, width)} {x}, {literal(0, dtype, width)}"
            )
            wins = self.add(scope, f"or {type_of(BOOL, width)} {wins}, {is_nan}")
        return op("select", wins, x, y)

    def across(self, scope: Scope, how: str, dtype: DType, vector: str) -> str:
        """Reduce the lanes of a vector, by halves."""
        width = self.width
        while width > 1:
            picks = range(width // 2), range(width // 2, width)
            halves = [self.shuffled(scope, dtype, width, vector, half) for half in picks]
            width //= 2
            vector = self.combine(scope, how, dtype, width, *halves)
        return self.add(scope, f"extractelement {type_of(dtype, 1)} {vector}, i32 0")
