"""Lowering loops and branches into the kernel, so that an item stays in registers throughout."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from phi.compiler import ir, loops, storage
from phi.compiler.axes import Layout, ranges_of
from phi.compiler.ir import Node, Range, Unfusable
from phi.compiler.loops import Loop
from phi.compiler.lowering import Block, Ranges, Strided, mapped
from phi.compiler.numbers import from_parts
from phi.compiler.simplifying import View, c_strides
from phi.compiler.storage import Memory, Value
from phi.transforms.programs import Equation, Program, Var
from phi.transforms.scanning import Scan

if TYPE_CHECKING:
    from phi.compiler.fusing import Fusion

_CHEAP = 2048  # steps of work that all items share, which each group of them may do again


def lower(fusion: Fusion, equation: Equation, layout: Layout) -> list[Block]:
    """Return the blocks of a scan, a while_loop or a cond."""
    _refuse_repeated_work(layout)
    body = _Body(fusion, equation, layout)
    if isinstance(equation.step, Scan) or equation.step.is_loop:
        results = _loop(body, set())
    else:
        (pred,), (if_true, if_false) = body.operands[0].flat, equation.step.programs
        branches = body.run(if_true, (), pred), body.run(if_false, (), ~pred)
        results = [
            mapped(lambda x, y: ir.select(pred, x, y), *pair)
            for pair in zip(*branches, strict=True)
        ]
    triples = zip(results, equation.outputs, layout.outputs, strict=True)
    return [body.finished(*triple) for triple in triples]


def _refuse_repeated_work(layout: Layout) -> None:
    lane = ir.graph().lane
    if lane is None or (layout.own and layout.own.find().range is lane):
        return
    has_lane = [any(axis.range is lane for axis in inner.axes()) for inner in layout.inner]
    works = [inner.work for inner in layout.inner]
    own = sum(work for work, flag in zip(works, has_lane, strict=True) if flag)
    if own and sum(works) - own > max(_CHEAP, 8 * own / lane.size):
        raise Unfusable("most of its work is the same for all items")


class _Body:
    """The programs of a loop or a branch. They see one step, or one item, of its `own` range."""

    def __init__(self, fusion: Fusion, equation: Equation, layout: Layout) -> None:
        self.fusion, self.step, self._layout = fusion, equation.step, layout
        self.own: Range | None = layout.own.find().range if layout.own else None
        self.operands: list[Block] = [
            None if axes is None else self._inside(fusion.fetch(var, axes), axes)
            for var, axes in zip(equation.inputs, layout.inputs, strict=True)
        ]
        self.input_ranges = [ranges_of(self._inner_axes(axes)) for axes in layout.inputs]
        self.output_ranges = [ranges_of(self._inner_axes(axes)) for axes in layout.outputs]
        self.is_mapped = bool(self.own) and not isinstance(self.step, Scan)
        self.enclosing = fusion.enclosing
        is_while = not isinstance(self.step, Scan) and self.step.is_loop
        has_range = self.own is not None and self.own is not ir.graph().lane
        self._loop_depth = fusion.loop_depth + has_range + is_while
        self._operand_depth = fusion.loop_depth + has_range
        if self.own and self.is_mapped:
            self.enclosing += (self.own,)
        if self.own and self.own is ir.graph().lane:
            if not self.is_mapped:
                raise Unfusable("its items depend on one another")
            fusion.refuse_totals(equation.inputs)

    def _inner_axes(self, axes: Any) -> Any:
        return axes[1:] if axes and axes[0] is self._layout.own else axes

    def _inside(self, block: Block, axes: Any) -> Block:
        return block[0, ...] if axes and axes[0] is self._layout.own else block

    @contextmanager
    def _opened(self, active: Node | None) -> Iterator[None]:
        fusion, outer = self.fusion, ir.graph().active
        before = fusion.enclosing, fusion.depth, fusion.loop_depth
        fusion.enclosing, fusion.depth = self.enclosing, fusion.depth + 1
        fusion.loop_depth = self._loop_depth
        try:
            both = outer if active is None else active if outer is None else outer & active
            steps = (*ir.graph().steps, *[self.own] * isinstance(self.step, Scan))
            with ir.graph().under(active=both, steps=steps):
                yield
        finally:
            fusion.enclosing, fusion.depth, fusion.loop_depth = before

    def run(self, program: Program, carry: Sequence[_Carry], active: Node | None) -> list[Block]:
        """Lower a program for the active items, and return its results."""
        fusion = self.fusion
        for i, (var, ranges) in enumerate(zip(program.inputs, self.input_ranges, strict=True)):
            shape = var.meta.shape
            if i < len(carry):
                block, memory = carry[i].block, carry[i].memory
                fusion.values[var] = Value(block, shape, ranges, self._loop_depth, memory)
            elif self.operands[i] is not None:
                fusion.values[var] = Value(self.operands[i], shape, ranges, self._operand_depth)
        with self._opened(active):
            for equation in program.equations:
                if not fusion.layouts.is_view(equation):
                    fusion.lower(equation)
            pairs = zip(program.outputs, self._layout.outputs, strict=True)
            return [fusion.fetch(var, self._inner_axes(axes)) for var, axes in pairs]

    def finished(self, block: Block, var: Var, axes: Any) -> Block:
        """Return a result as it is seen from outside."""
        block = block[None] if block.ndim < len(axes) else block
        if not self.is_mapped or self.own is ir.graph().lane:
            return block
        # Whoever reads it in another order would run the loop again for each element.
        shape, ranges = var.meta.shape, ranges_of(axes)
        kept = Value(block, shape, ranges).through_scratch(
            View(var, shape, c_strides(shape)), ranges
        )
        assert kept is not None
        return storage.read_block(kept, shape, ranges)


class _Carry:
    """One array of a loop's carry: in registers, or in scratch if an item has a long axis of it."""

    def __init__(
        self, loop: Loop, start: Block, var: Var, ranges: Ranges, body: _Body, is_sum: bool
    ) -> None:
        lane, self._loop, self._is_sum = ir.graph().lane, loop, is_sum
        self._shape, self._ranges = storage.of_one_item(var.meta.shape, ranges)
        varies = frozenset(body.enclosing)
        if lane and (is_sum or lane in ranges):
            varies |= {lane}
        start = storage.shares_of(start) if is_sum else start
        self._memory: Memory | None = None
        self.memory: Memory | None = None  # as a step reads it
        if any(self._ranges):
            self._memory = Memory.new(var.meta.dtype, math.prod(self._shape), varies=varies)
            loop.setup += self._memory.write_block(start, self._shape, self._ranges)
            self._current = self._read(self._memory, loop.step(varies))
            self.memory = replace(self._memory, writer=loop.step(varies), holds_shares=is_sum)
        else:
            self._current = mapped(
                lambda x: from_parts([loop.carry(p, varies) for p in x.parts]), start
            )
        self.block = storage.as_partials(self._current) if is_sum else self._current

    def _read(self, memory: Memory, writer: Node) -> Block:
        array = Strided(replace(memory, writer=writer).read, 0, c_strides(self._shape))
        return storage.read_block(array, self._shape, self._ranges)

    def advance(self, block: Block, nexts: dict[Node, Node]) -> None:
        """Say what the next step starts from."""
        block, loop = storage.shares_of(block) if self._is_sum else block, self._loop
        if self._memory is None:
            for old, new in zip(self._current.flat, block.flat, strict=True):
                nexts.update(zip(old.parts, new.parts, strict=True))
            return
        if all(
            old.parts == new.parts for old, new in zip(self._current.flat, block.flat, strict=True)
        ):
            return
        spare = replace(self._memory, buffer=replace(self._memory.buffer))
        loop.stores += spare.write_block(block, self._shape, self._ranges)
        handed = self._read(spare, loop.step(spare.buffer.varies))
        loop.handover += self._memory.write_block(handed, self._shape, self._ranges)

    def last(self, whole: Node) -> Block:
        """Return the value after the loop."""
        if self._memory is None:
            result = self._loop.result
            block = mapped(lambda x: from_parts([result(whole, p) for p in x.parts]), self._current)
        else:
            block = self._read(self._memory, whole)
        return storage.as_partials(block) if self._is_sum else block


def _loop(body: _Body, sums: set[int]) -> list[Block]:
    """`sums` are the places in the carry that hold sums over the batch, as far as is known."""
    step, graph, is_scan = body.step, ir.graph(), isinstance(body.step, Scan)
    (program,), count = step.programs, step.carried if is_scan else len(step.outputs)
    starts = body.operands[:count]
    sums = sums | {i for i, start in enumerate(starts) if storage.has_partials(start)}
    level = graph.level + 1
    loop = Loop(body.own, step.reverse, level) if is_scan else Loop(level=level)
    if not is_scan and graph.active is not None:
        starts[0] = mapped(graph.active.__and__, starts[0])
    carries = [
        _Carry(loop, start, program.inputs[i], body.input_ranges[i], body, i in sums)
        for i, start in enumerate(starts)
    ]
    goes_on = None if is_scan else carries[0].block[()]
    with graph.under(checks=[]):
        results = body.run(program, carries, goes_on)
        loop.checks = loops.all_of(graph.checks, [*body.enclosing, *graph.steps, loop.range])
    if more := {i for i in range(count) if storage.has_partials(results[i])} - sums:
        if not is_scan and 0 in more:
            raise Unfusable(ir.NEEDS_TOTAL)
        return _loop(body, sums | more)
    nexts: dict[Node, Node] = {}
    for carry, new in zip(carries, results, strict=False):
        if goes_on is not None:
            new = mapped(lambda x, y: ir.select(goes_on, x, y), new, carry.block)
        carry.advance(new, nexts)
    loop.nexts = [nexts[parameter] for parameter in loop.parameters]
    triples = zip(results, program.outputs, body.output_ranges, strict=True)
    stacks = [_Stack(loop, *triple) for triple in list(triples)[count:]]
    whole = loop.close()
    if loop.checks:
        ir.check(graph.node("ran", ir.BOOL, (whole,)))
    return [carry.last(whole) for carry in carries] + [stack.last(whole) for stack in stacks]


class _Stack:
    """The values of every step. Each number has a buffer, so that unused ones cost nothing."""

    def __init__(self, loop: Loop, block: Block, var: Var, ranges: Ranges) -> None:
        inner = [loop.range, *filter(None, storage.of_one_item(var.meta.shape, ranges)[1])]
        sizes = [r.size for r in inner if r]
        self._terms = storage.terms_of(tuple(inner), c_strides(sizes))
        self._block, self._memories = block, {}
        for x in dict.fromkeys(part for y in block.flat for part in y.parts):
            if loop in x.free:  # anything else can be computed again
                memory = self._memories[x] = Memory.new(x.dtype, math.prod(sizes))
                memory.holds_shares = x.op == "partial"
                (store,) = memory.write(self._terms, 0, x, list(filter(None, inner[1:])))
                memory.buffer.varies = store.value.varies.difference(inner)
                loop.stores.append(store)

    def last(self, whole: Node) -> Block:
        """Return the stacked values, after the loop."""

        def stacked(x: Node) -> Any:
            memory = self._memories.get(x)
            return replace(memory, writer=whole).read(self._terms, 0) if memory else x

        return mapped(lambda y: from_parts(map(stacked, y.parts)), self._block)
