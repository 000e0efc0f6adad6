"""The last pass: lowering a group of equations to the nodes of one kernel."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from phi.compiler import control, ir, loops, numbers, storage
from phi.compiler.axes import Axes, Layout, Layouts, ranges_of
from phi.compiler.ir import Barrier, Graph, Node, Range, Unfusable
from phi.compiler.loops import Kernel, Store
from phi.compiler.lowering import INDEXED, Block, Scatter, Strided, mapped
from phi.compiler.simplifying import Views
from phi.compiler.storage import Memory, Value
from phi.core.dtypes import is_inexact, wider
from phi.transforms.programs import Equation, Var


class _Site:
    def __init__(self, equation: Equation, layout: Layout, operands: list[Any]) -> None:
        self.equation, self.call, self.operands = equation, equation.step, operands
        self.input_ranges = list(map(ranges_of, layout.inputs))
        self.output_ranges = list(map(ranges_of, layout.outputs))


class Fusion:
    """A kernel that is being put together."""

    def __init__(self, layouts: Layouts, views: Views) -> None:
        self.layouts, self._views, self.graph = layouts, views, Graph(layouts.target)
        self.equations: list[Equation] = []
        self.values: dict[Var, Value | Scatter] = {}
        self.enclosing: tuple[Range, ...] = ()  # the ranges of the loops and branches that are open
        self.depth = 0  # how many are open
        self.loop_depth = 0  # how many of those repeat their body
        self._has_lane = False
        self._outer: set[Var] = set()
        self.inputs: dict[Var, Memory] = {}
        self._packed = cache(storage.packed)

    def add(self, equation: Equation, lane: Range | None) -> None:
        """Add an equation, whose items lie along `lane`. Or raise Unfusable, and change nothing."""
        layout: Any = self.layouts[equation]
        needs_lane = any(axis.range for axis in layout.axes()) or not layout.lowering
        if self._has_lane and needs_lane and lane is not self.graph.lane:
            raise Barrier("it has other items")
        lane = lane if needs_lane else self.graph.lane
        checks: list[Node] = []
        most = self.graph.target.most_nodes // (
            1 if needs_lane else 5
        )  # what runs once repays less
        with np.errstate(all="ignore"), self.graph.under(lane=lane, checks=checks, most_nodes=most):
            self.lower(equation)
        self.graph.lane = lane
        self.graph.checks += checks
        self._has_lane |= needs_lane
        self._outer.update(equation.outputs)
        self.equations.append(equation)

    def lower(self, equation: Equation) -> None:
        """Give the outputs of an equation their values."""
        layout, setting = self.layouts[equation], equation.setting
        if isinstance(layout, str):
            raise Unfusable(f"{equation.name} stays out: {layout}")
        if layout.lowering and layout.unrolled_work > 2 * self.graph.target.most_nodes:
            raise Unfusable("it is too large")
        with self.graph.under(is_relaxed=setting.is_gradient, fills_with_nan=setting.mode == "nan"):
            if layout.lowering:
                operands = self._operands(equation, layout)
                results = layout.lowering.lower(_Site(equation, layout, operands))
            else:
                results = control.lower(self, equation, layout)
        for var, axes, y in zip(equation.outputs, layout.outputs, results, strict=True):
            if y.__class__ is not Scatter:
                y = Value(y, var.meta.shape, ranges_of(axes), self.loop_depth)
                if storage.level_of(y.block) > self.graph.target.most_loops:
                    raise Barrier("it has too many loops")
                if len(storage.combines_of(y.block)) > 1:
                    raise Unfusable(ir.NEEDS_TOTAL)
            elif self.depth:
                raise Unfusable("each step scatters over the whole batch")
            elif self.graph.target.has_teams and _is_sparse(y, math.prod(var.meta.shape)):
                raise Unfusable("it adds few terms to a large array")
            self.values[var] = y

    def _operands(self, equation: Equation, layout: Layout) -> list[Any]:
        """Fetch the inputs. One that would be computed again in a later loop is kept in scratch."""
        pairs = list(zip(equation.inputs, layout.inputs, strict=True))
        found = [var and self.fetch(var, axes) for var, axes in pairs]
        blocks = [x for x in found if x.__class__ is np.ndarray]
        level, lane = max(map(storage.level_of, blocks), default=0), self.graph.lane
        everywhere = {axis.range for axis in layout.axes()} - {None}
        if lane in everywhere:
            self.refuse_totals(equation.inputs)
        inner = everywhere - {lane}
        for position, ((var, axes), x) in enumerate(zip(pairs, found, strict=True)):
            if x.__class__ is not np.ndarray:
                continue
            costly = storage.computed_along(x, inner)
            if costly and (storage.level_of(x) < level or not all(inner <= p.free for p in costly)):
                x = self.fetch(var, axes, is_kept=True)
            if (dtype := equation.step.inputs[position].dtype) != var.meta.dtype:
                x = mapped(partial(numbers.cast, dtype=dtype), x)
            found[position] = x
        return found

    def refuse_totals(self, variables: Sequence[Var | None]) -> None:
        """Raise if any is a result of the whole batch, of which an item has only its share."""
        for root in map(self.layouts.root_of, filter(None, variables)):
            value = self.values.get(root)
            if isinstance(value, Value) and storage.has_partials(value.block):
                raise (Barrier if root in self._outer else Unfusable)(ir.NEEDS_TOTAL)

    def fetch(self, var: Var, axes: Axes, is_kept: bool = False) -> Any:
        """Return an array as a block over these axes or, if any is INDEXED, as a Strided."""
        view, root, ranges = self._views[var], self.layouts.root_of(var), ranges_of(axes)
        value, is_outer = self.values.get(root), root in self._outer
        if value is None:
            if root.value is not None and INDEXED not in axes:
                if not any(r and stride for r, stride in zip(ranges, view.strides, strict=True)):
                    return _literals(root.on_host, ranges)
            if root not in self.inputs:
                self.inputs[root] = Memory.new(root.meta.dtype, 0, var=root)
            array: Any = Strided(self.inputs[root].read, view.offset, view.strides)
        elif isinstance(value, Scatter) or (is_outer and storage.has_partials(value.block)):
            raise Barrier("it needs a result of the whole batch")
        else:
            if self.graph.lane and self.graph.lane in ranges:
                self.refuse_totals([var])
            is_kept = is_kept or INDEXED in axes or value.is_costly_in(self.loop_depth)
            if not is_kept and (block := value.directly(view, ranges)) is not None:
                return block
            if (array := value.through_scratch(view, ranges)) is None:
                raise (Barrier if is_outer else Unfusable)("its items depend on one another")
        if INDEXED in axes:
            return array
        block = storage.read_block(array, view.shape, ranges)
        if value is None and self.loop_depth and not self.graph.lane:
            return mapped(lambda x: numbers.from_parts(map(self._packed, x.parts)), block)
        return block

    def close(self, outputs: Sequence[Var]) -> Kernel:
        """Return the kernel that stores these arrays."""
        with np.errstate(all="ignore"), self.graph.under():
            written = [self._stores(var) for var in outputs]
            checks = loops.all_of(self.graph.checks, ())
        stores = [store for _, some in written for store in some]
        return Kernel(self.graph.lane, stores, checks, [memory.buffer for memory, _ in written])

    def _stores(self, var: Var) -> tuple[Memory, list[Store]]:
        value, (shape, dtype) = self.values[var], (var.meta.shape, var.meta.dtype)
        if isinstance(value, Value) and not storage.has_partials(value.block):
            memory = Memory.new(dtype, math.prod(shape), var=var)
            return memory, memory.write_block(value.block, shape, value.ranges)
        wide = wider(dtype) if is_inexact(dtype) else dtype  # so that long sums do not drift
        if isinstance(value, Scatter):
            memory = Memory.new(wide, math.prod(shape), var=var, combine="add", is_scattered=True)
            is_shared = self.graph.lane and self.graph.lane not in value.ranges
            stores = []
            for terms, offset, x in value.additions:
                term = numbers.cast(_contribution(x, "add") if is_shared else x, wide)
                stores += memory.write(terms, offset, term, value.ranges)
            return memory, stores
        (combine,) = storage.combines_of(value.block)
        memory = Memory.new(wide, math.prod(shape), var=var, combine=combine)
        block = mapped(lambda x: numbers.cast(_contribution(x, combine), wide), value.block)
        return memory, memory.write_block(block, shape, value.ranges)


def _is_sparse(scatter: Scatter, size: int) -> bool:
    """A GPU's scatter takes several words for each element of its result."""
    return size > max(len(scatter.additions) * math.prod(r.size for r in scatter.ranges), 1 << 20)


def _contribution(x: Any, combine: str) -> Any:
    """Return what each item puts into a reduction. A number that is none comes from the first."""
    lane: Any = ir.graph().lane
    return numbers.from_parts(
        p.args[0]
        if p.op == "partial"
        else ir.select(lane.index.eq(0), p, p.like(loops.identity(combine, p.dtype)))
        for p in x.parts
    )


def _literals(array: Any, ranges: Sequence[Range | None]) -> Block:
    kept = array[(*(slice(1) if r else slice(None) for r in ranges), ...)]
    return mapped(partial(numbers.literal, dtype=array.dtype), kept)
