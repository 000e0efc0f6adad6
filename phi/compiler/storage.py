"""Moving blocks to and from memory."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from phi.compiler import ir, loops
from phi.compiler.ir import Node, Range
from phi.compiler.loops import Buffer, Store, Terms
from phi.compiler.lowering import Block, Ranges, Strided, empty_block, mapped
from phi.compiler.numbers import Scalar, from_parts
from phi.compiler.simplifying import View, c_strides
from phi.core.dtypes import DType, is_complex, real_of

_MAX_PACKED = 1 << 18


@dataclass(eq=False)
class Memory:
    """An array in a buffer, which is ready once its `writer` has run."""

    buffer: Buffer
    dtype: DType
    writer: Node | None = None
    holds_shares: bool = False  # of sums over the batch

    @staticmethod
    def new(dtype: DType, size: int, **options: Any) -> Memory:
        """Return memory in a buffer of its own."""
        return Memory(Buffer(real_of(dtype), size * (1 + is_complex(dtype)), **options), dtype)

    def _places(self, terms: Terms, offset: int) -> list[tuple[Terms, int]]:
        if not is_complex(self.dtype):
            return [(terms, offset)]
        doubled = tuple((index, 2 * stride) for index, stride in terms)
        return [(doubled, 2 * offset), (doubled, 2 * offset + 1)]

    def read(self, terms: Terms, offset: int, guard: Node | None = None) -> Scalar:
        """Load one element."""
        places = self._places(terms, offset)
        parts = (loops.load(self.buffer, self.writer, *at, guard) for at in places)
        return from_parts(map(ir.partial, parts) if self.holds_shares else parts)

    def write(self, terms: Terms, offset: int, x: Scalar, ranges: Sequence[Range]) -> list[Store]:
        """Store one element, all along some ranges."""
        parts = map(ir.share_of, x.parts) if self.holds_shares else x.parts
        pairs = zip(self._places(terms, offset), parts, strict=True)
        return [Store(self.buffer, *at, part, tuple(ranges)) for at, part in pairs]

    def write_block(self, block: Block, shape: Sequence[int], ranges: Ranges) -> list[Store]:
        """Store a block in C order."""
        strides, present = c_strides(shape), list(filter(None, ranges))
        terms = terms_of(ranges, strides)
        return [
            store
            for index in np.ndindex(block.shape)
            for store in self.write(terms, _offset(index, strides), block[index], present)
        ]


def terms_of(ranges: Ranges, strides: Sequence[int]) -> Terms:
    """Return the part of an address that depends on the ranges."""
    return tuple(
        (r.index, stride) for r, stride in zip(ranges, strides, strict=True) if r and stride
    )


def _offset(index: Sequence[int], strides: Sequence[int]) -> int:
    return sum(map(int.__mul__, index, strides))


def read_block(array: Strided, shape: Sequence[int], ranges: Ranges) -> Block:
    """Load a block."""
    block, terms = empty_block(shape, ranges), terms_of(ranges, array.strides)
    for index in np.ndindex(block.shape):
        block[index] = array.read(terms, array.offset + _offset(index, array.strides))
    return block


def in_scratch(block: Block, shape: Sequence[int], ranges: Ranges) -> Memory:
    """Return scratch that has been filled with a block, in C order."""
    memory = Memory.new(block.flat[0].dtype, math.prod(shape))
    memory.holds_shares = has_partials(block)
    memory.writer = loops.fill(memory.write_block(block, shape, ranges))
    return memory


def by_columns(function: Callable[[Block], Block], x: Block) -> Block:
    """Apply a function to each column of unrolled matrices, in a loop."""
    columns = Range(x.shape[-1])

    def moved(block: Block, source: Range | None, target: Range | None) -> Block:
        shape, unrolled = (*block.shape[:-1], columns.size), [None] * (block.ndim - 1)
        array = Strided(in_scratch(block, shape, (*unrolled, source)).read, 0, c_strides(shape))
        return read_block(array, shape, (*unrolled, target))

    return moved(function(moved(x, None, columns)), columns, None)


def packed(x: Node) -> Node:
    """Take a load from a copy that is in a row along its longest range, which vectors will want."""
    strides = {index.arg: stride for index, stride in x.arg[1]}
    ranges = tuple(sorted(strides, key=lambda r: r.size))
    sizes = [r.size for r in ranges]
    if not ranges or strides[ranges[-1]] == 1 or math.prod(sizes) > _MAX_PACKED:
        return x
    memory = in_scratch(np.full([1] * len(ranges), x), sizes, ranges)
    copy: Node = memory.read(terms_of(ranges, c_strides(sizes)), 0)
    return copy


def combines_of(block: Block) -> set[str]:
    """Return the kinds of reduction over the whole batch that a block holds."""
    return {part.arg for x in block.flat for part in x.parts if part.op == "partial"}


def has_partials(block: Block) -> bool:
    """Tell whether a block holds results of the whole batch."""
    return bool(combines_of(block))


def computed_along(block: Block, ranges: set[Any]) -> list[Node]:
    """List the numbers that vary along any of some ranges, and take more than a load."""
    return [p for x in block.flat for p in x.parts if p.op != "load" and ranges & p.varies]


def level_of(block: Block) -> int:
    """Return how many loops must end before a block is known."""
    return max((part.level for x in block.flat for part in x.parts), default=0)


def shares_of(block: Block) -> Block:
    """Return each item's share of a block of sums."""
    return mapped(lambda x: from_parts(map(ir.share_of, x.parts)), block)


def as_partials(block: Block) -> Block:
    """Undo `shares_of`."""
    return mapped(lambda x: from_parts(map(ir.partial, x.parts)), block)


def of_one_item(shape: Sequence[int], ranges: Ranges) -> tuple[tuple[int, ...], Ranges]:
    """Return the shape and the ranges of an item's own part of an array."""
    lane = ir.graph().lane
    sizes = tuple(1 if r and r is lane else size for size, r in zip(shape, ranges, strict=True))
    return sizes, tuple(None if r is lane else r for r in ranges)


@dataclass(eq=False)
class Value:
    """An array that the kernel computes, within `depth` loops."""

    block: Block
    shape: tuple[int, ...]
    ranges: Ranges
    depth: int = 0
    spilled: Memory | None = None  # an item's own part, in C order

    def _follows(self, r: Range, view: View, ranges: Ranges) -> bool:
        """Tell whether a view, at each position of a range, has elements of that position only."""
        stride = c_strides(self.shape)[self.ranges.index(r)]
        start = view.offset % (stride * r.size)
        lowest = highest = start
        for other, size, step in zip(ranges, view.shape, view.strides, strict=True):
            if other is not r:
                reach = ((start + step) % (stride * r.size) - start) * (size - 1)
                lowest, highest = lowest + min(reach, 0), highest + max(reach, 0)
        is_along = r in ranges and (r.size == 1 or view.strides[ranges.index(r)] == stride)
        return is_along and lowest >= 0 and highest < stride

    def directly(self, view: View, ranges: Ranges) -> Block | None:
        """Return a view's block, if it needs no element at another position of a range."""
        moving = (
            r for r, n, s in zip(ranges, view.shape, view.strides, strict=True) if s and n > 1
        )
        if any(r and r not in self.ranges for r in moving) or not all(
            self._follows(r, view, ranges) for r in self.ranges if r
        ):
            return None
        block = empty_block(view.shape, ranges)
        if not block.ndim:
            block[()] = self.block[np.unravel_index(view.offset, self.shape)]
            return block
        places = view.offset + np.tensordot(view.strides, np.indices(block.shape), 1)
        block[...] = self.block[np.unravel_index(places, self.shape)] if self.shape else self.block
        return block

    def through_scratch(self, view: View, ranges: Ranges) -> Strided | None:
        """Return a view of the item's own part, in scratch; or None if it needs other items'."""
        lane = ir.graph().lane
        if lane and lane in self.ranges and not self._follows(lane, view, ranges):
            return None
        strides = c_strides(of_one_item(self.shape, self.ranges)[0])
        kept = [0 if r and r is lane else s for r, s in zip(self.ranges, strides, strict=True)]

        def place(offset: int) -> int:
            return _offset(list(map(int, np.unravel_index(offset, self.shape))), kept)

        start, pairs = place(view.offset), zip(view.shape, view.strides, strict=True)
        steps = tuple(place(view.offset + stride) - start if n > 1 else 0 for n, stride in pairs)
        return Strided(self._in_scratch().read, start, steps)

    def _in_scratch(self) -> Memory:
        if self.spilled is None:
            shape, ranges = of_one_item(self.shape, self.ranges)
            self.spilled = in_scratch(self.block, shape, ranges)
        return self.spilled

    def is_costly_in(self, depth: int) -> bool:
        """Tell whether a use within that many loops would compute a long axis at every step."""
        inner = set(of_one_item(self.shape, self.ranges)[1]) - {None}
        return self.depth < depth and bool(computed_along(self.block, inner))
