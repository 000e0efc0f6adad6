"""The text of one LLVM function as it is being written: its loops, constants and addresses."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from phi.backends.cpu.fused.instructions import Declarations, literal, suffix_of, type_of
from phi.compiler.ir import BOOL, INDEX
from phi.core.dtypes import DType

_BYTE = np.dtype("uint8")


class Scope:
    """The body of a loop. Code may still be added to it while a loop inside it is being written."""

    def __init__(self, parent: Scope | None, binds: Any = (), block: str = "") -> None:
        self.parent, self.binds, self.block = parent, frozenset(binds), block
        self.depth: int = parent.depth + 1 if parent else 0
        self.lines: list[str] = []
        self.known: dict[Hashable, Any] = {}
        self.mask: str | None = parent and parent.mask  # type: ignore[assignment]  # of live lanes

    def home(self, free: frozenset[Any]) -> Scope:
        """Return the outermost scope in which something can be computed."""
        scope = self
        while scope.parent and scope.binds.isdisjoint(free):
            scope = scope.parent
        return scope


class Writer:
    """Sizes and most constants go in a `table`, so that other values need no new machine code."""

    def __init__(self, width: int) -> None:
        self.width, self.top = width, Scope(None, block="entry")
        self.declarations, self.table = Declarations(), bytearray()
        self.masks, self.indices = type_of(BOOL, width), type_of(INDEX, width)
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

    def steps(self, stride: int) -> str:
        """Return the vector of each lane's number times a stride."""
        return f"<{', '.join(f'i64 {lane * stride}' for lane in range(self.width))}>"

    def any_lane(self, scope: Scope, mask: str) -> str:
        """Tell whether a mask is set in any live lane."""
        live = self.add(scope, f"and {self.masks} {mask}, {scope.mask}")
        bits = self.add(scope, f"bitcast {self.masks} {live} to i{self.width}")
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

    def read(
        self, scope: Scope, dtype: DType, pointer: str, offsets: str | None, width: int
    ) -> str:
        """Load a number; or a vector, from consecutive places or at some offsets."""
        stored = _BYTE if dtype == BOOL else dtype
        kind, name = type_of(stored, width), suffix_of(stored, width)
        rest = ("i32", "1"), (self.masks, scope.mask or ""), (kind, "zeroinitializer")
        if not width or offsets == "":
            text = f"load {kind}, ptr {pointer}, align 1"
        elif offsets is None:
            text = self.declarations.call(
                kind, f"llvm.masked.load.{name}.p0", ("ptr", pointer), *rest
            )
        else:
            places = self._places(scope, stored, pointer, offsets)
            text = self.declarations.call(
                kind, f"llvm.masked.gather.{name}.v{width}p0", places, *rest
            )
        value = self.add(scope, text)
        return (
            self.add(scope, f"icmp ne {kind} {value}, zeroinitializer") if dtype == BOOL else value
        )

    def write(
        self, scope: Scope, dtype: DType, pointer: str, offsets: str | None, width: int, value: str
    ) -> None:
        """Store as `read` loads. Offsets of "" mean whole vectors in scratch, which need no mask."""
        stored = _BYTE if dtype == BOOL else dtype
        kind, name = type_of(stored, width), suffix_of(stored, width)
        if dtype == BOOL:
            value = self.add(scope, f"zext {type_of(BOOL, width)} {value} to {kind}")
        first, rest = (kind, value), (("i32", "1"), (self.masks, scope.mask or ""))
        if not width or offsets == "":
            text = f"store {kind} {value}, ptr {pointer}, align 1"
        elif offsets is None:
            text = self.declarations.call(
                "void", f"llvm.masked.store.{name}.p0", first, ("ptr", pointer), *rest
            )
        else:
            places = self._places(scope, stored, pointer, offsets)
            text = self.declarations.call(
                "void", f"llvm.masked.scatter.{name}.v{width}p0", first, places, *rest
            )
        scope.lines.append(text)

    def _places(self, scope: Scope, dtype: DType, pointer: str, offsets: str) -> tuple[str, str]:
        text = f"getelementptr {type_of(dtype)}, ptr {pointer}, {self.indices} {offsets}"
        return f"<{self.width} x ptr>", self.add(scope, text)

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
            kind, width = type_of(dtype, width), width // 2
            orders = (", ".join(f"i32 {start + i}" for i in range(width)) for start in (0, width))
            halves = (
                f"shufflevector {kind} {vector}, {kind} poison, <{width} x i32> <{x}>"
                for x in orders
            )
            vector = self.combine(scope, how, dtype, width, *[self.add(scope, x) for x in halves])
        return self.add(scope, f"extractelement {type_of(dtype, 1)} {vector}, i32 0")
