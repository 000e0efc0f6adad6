"""The second pass: find the axes that run together, and whether each is a loop or is unrolled.

This only chooses. Where two equations disagree about an array, it passes through memory.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from phi.compiler.ir import Range, Unfusable
from phi.compiler.lowering import INDEXED, LONGEST_UNROLLED, UNROLLED, Labels, Lowering, Ranges
from phi.compiler.simplifying import Views, c_strides, shared_inputs, usable_lowering
from phi.compiler.target import Target
from phi.core.devices.backend import Device
from phi.core.records.call import Call
from phi.transforms.programs import Equation, Program, Var
from phi.transforms.scanning import Scan

_ONE_TEAM = 1 << 14  # steps of work that a team does sooner than a second kernel starts
_MANY_ITEMS = 1024
_FEW_ROWS, _FEW_COLUMNS = 64, 1024  # results of a reduction, which leave most teams idle


@dataclass(eq=False)
class Axis:
    """A class of axes. Two classes that have an `owner` in common must stay apart."""

    size: int
    is_loop: bool | None  # None while either would do
    owners: set[Hashable]
    is_sequential: bool = False
    parent: Axis | None = None
    score: float = 0  # how well it would do as the axis of a kernel's items
    range: Range | None = None

    def find(self) -> Axis:
        """Return the axis that stands for the class."""
        root = self
        while root.parent:
            root = root.parent
        if root is not self:
            self.parent = root
        return root

    def unroll(self) -> None:
        """Unroll it, unless it is already a loop."""
        root = self.find()
        root.is_loop = bool(root.is_loop)

    def join(self, other: Axis) -> None:
        """Make two classes one, if they can be."""
        small, large = sorted((self.find(), other.find()), key=lambda axis: len(axis.owners))
        if small is large:
            return
        kinds = {small.is_loop, large.is_loop}
        if False in kinds or not small.owners.isdisjoint(large.owners):
            small.unroll()
            large.unroll()
            return
        small.parent, large.is_loop = large, True if True in kinds else None
        large.owners |= small.owners
        large.is_sequential |= small.is_sequential


Axes = tuple[Any, ...]  # each an Axis, or INDEXED


@dataclass(eq=False)
class Layout:
    """The axes of an equation's arrays. A loop or a branch also has an `own` one, of its items."""

    inputs: list[Any]
    outputs: list[Any]
    lowering: Lowering | None = None
    own: Axis | None = None
    is_counted: bool = False  # whether its reductions count against an axis
    inner: list[Layout] = field(default_factory=list)
    is_one_item: bool = False

    def axes(self, arrays: Any = None) -> list[Axis]:
        """List the classes of the axes of some arrays, by default all."""
        arrays = [*self.outputs, *self.inputs] if arrays is None else arrays
        return list({a.find(): None for axes in arrays for a in axes or () if a is not INDEXED})

    @property
    def work(self) -> int:
        """About how many scalar steps it takes. For a loop, those of one pass through its body."""
        if self.lowering:
            return math.prod(axis.size for axis in self.axes())
        items = self.own.size if self.own and not self.own.is_sequential else 1
        return items * sum(layout.work for layout in self.inner)

    @property
    def mixes_axes(self) -> bool:
        """Whether no one array has all its axes, as in a matrix product or a factorisation."""
        long = {axis for axis in self.axes() if axis.size > 1}
        return not any(long <= set(self.axes([axes])) for axes in (*self.inputs, *self.outputs))

    @property
    def unrolled_work(self) -> int:
        """About how many nodes it makes."""
        if not self.lowering:
            return sum(layout.unrolled_work for layout in self.inner)
        largest = max(self.inputs + self.outputs, key=lambda axes: _unrolled(self.axes([axes])))
        free = [axis for axis in self.axes() if axis.is_loop is None]
        return _unrolled(list({*self.axes([largest]), *free})) * (1 + len(self.axes()) // 4)

    @property
    def steps_of_a_thread(self) -> int:
        """The same for a GPU, where no product of unrolled matrices becomes a loop."""
        if not self.lowering:
            return sum(layout.steps_of_a_thread for layout in self.inner)
        largest = max(_unrolled(self.axes([axes])) for axes in (*self.inputs, *self.outputs))
        return min(_unrolled(self.axes()), math.isqrt(largest**3))

    @property
    def suits_one_team(self) -> bool:
        """Whether it is small. What may fail is a factorisation, with more steps than elements."""
        return bool(self.lowering and self.work * (1 + 15 * self.lowering.may_fail) <= _ONE_TEAM)

    def axis_to_split(self) -> Axis | None:
        """Return the long axis of a reduction whose results are too few to keep the teams busy."""
        kept = self.axes(self.outputs)
        reduced = [axis for axis in self.axes() if axis not in kept]
        longest = max(reduced, key=lambda axis: axis.size, default=None)
        if longest is None or self.work <= 8 * _ONE_TEAM:
            return None
        results = math.prod(axis.size for axis in kept if axis.is_loop)
        few = _FEW_ROWS if self.axes(self.inputs[:1])[-1:] == [longest] else _FEW_COLUMNS
        return longest if results < few and longest.size > 4 * results else None

    def lane(self) -> Range | None:
        """Return the range whose positions should be the items."""
        if self.is_one_item:
            return None
        if self.own and not self.own.is_sequential:
            return self.own.find().range
        own = self.own and self.own.find()
        loops = [axis for axis in self.axes() if axis.range and axis is not own]
        return max(loops, key=lambda axis: axis.score).range if loops else None


def _unrolled(axes: Sequence[Axis]) -> int:
    return math.prod(axis.size for axis in axes if not axis.is_loop)


def ranges_of(axes: Axes | None) -> Any:
    """Return the Range of each axis that is a loop, and None for each that is not."""
    found: Ranges = tuple(None if a is INDEXED else a.find().range for a in axes or ())
    return found


class Layouts:
    """The layout of each equation, or the reason why it has none."""

    def __init__(self, program: Program, views: Views, device: Device, longest: int) -> None:
        self._views, self._device, self._longest = views, device, longest
        self.target: Target = device.backend.compiler()
        self._defined: dict[Var, Axes] = {}
        self._readers: dict[Hashable, list[Axis]] = defaultdict(list)  # of an axis in memory
        self._found: dict[int, Layout | str] = {}
        self.aliases: dict[Var, Var] = {}  # a body's inputs that are arrays from outside
        self.top = list(filter(None, [self._add(equation, ()) for equation in program.equations]))
        self._join_readers()
        self._choose_ranges()

    def __getitem__(self, equation: Equation) -> Layout | str:
        return self._found[id(equation)]

    def is_view(self, equation: Equation) -> bool:
        """Tell whether an equation computes nothing."""
        return bool(equation.outputs) and equation.outputs[0] in self._views

    def root_of(self, var: Var) -> Var:
        """Return the array whose memory this one would use."""
        root = self._views[var].root
        return self.root_of(self.aliases[root]) if root in self.aliases else root

    def _add(self, equation: Equation, enclosing: tuple[Axis, ...]) -> Layout | None:
        if self.is_view(equation):
            return None
        try:
            for var in filter(None, (*equation.inputs, *equation.outputs)):
                if var.meta.device != self._device:
                    raise Unfusable(f"it has an array on {var.meta.device}")
            add = self._add_call if equation.step.__class__ is Call else self._add_primitive
            layout = self._found[id(equation)] = add(equation, enclosing)
        except Unfusable as reason:
            self._found[id(equation)] = str(reason)
            return None
        for var, axes in zip(equation.outputs, layout.outputs, strict=True):
            if var and INDEXED not in axes:
                self._defined[var] = axes
        return layout

    def _new(self, shape: Sequence[int], enclosing: tuple[Axis, ...]) -> Axes:
        owner = object()
        for axis in enclosing:
            axis.find().owners.add(owner)
        return tuple(
            Axis(n, n > self._longest or (None if n > 1 else False), {owner}) for n in shape
        )

    def _add_call(self, equation: Equation, enclosing: tuple[Axis, ...]) -> Layout:
        lowering = usable_lowering(equation.step)
        if isinstance(lowering, str):
            raise Unfusable(lowering)
        labels: Labels = lowering.labels(equation)
        arrays = list(
            zip(
                [*equation.inputs, *equation.outputs],
                [*labels.inputs, *labels.outputs],
                strict=True,
            )
        )
        sizes = {
            label: size
            for var, names in arrays
            for label, size in (zip(names or (), var.meta.shape, strict=True) if var else ())
            if label not in (UNROLLED, INDEXED) and size != 1
        }
        named = dict(zip(sizes, self._new(list(sizes.values()), enclosing), strict=True))

        def axis(label: Any, size: int) -> Any:
            if label is UNROLLED and size > LONGEST_UNROLLED:
                raise Unfusable("it cuts or joins a long axis")
            if label is INDEXED:
                return INDEXED
            return Axis(size, False, set()) if label is UNROLLED or size == 1 else named[label]

        found = [var and tuple(map(axis, names or (), var.meta.shape)) for var, names in arrays]
        count = len(equation.inputs)
        layout = Layout(found[:count], found[count:], lowering)
        layout.is_counted = not equation.setting.is_gradient
        for var, axes in zip(equation.inputs, layout.inputs, strict=True):
            if var:
                self._tie(var, axes)
        return layout

    def _add_primitive(self, equation: Equation, enclosing: tuple[Axis, ...]) -> Layout:
        step, is_scan = equation.step, isinstance(equation.step, Scan)
        if any(not var.meta.size for var in (*equation.inputs, *equation.outputs)):
            raise Unfusable("an array is empty")
        if not step.programs:
            raise Unfusable("it is compiled on its own, once its steps have been counted")
        own = None
        if is_scan or step.mapped:
            if not (length := step.length if is_scan else step.size):
                raise Unfusable("it has no steps")
            (own,) = self._new([length], enclosing)
            own.is_loop, own.is_sequential, enclosing = True, is_scan, (*enclosing, own)
        layout, shared, first = Layout([], [], own=own), shared_inputs(step), step.programs[0]
        carried = step.carried if is_scan else len(step.outputs) * step.is_loop

        def with_own(axes: Axes, var: Var) -> Axes:
            return (own, *axes) if var.meta.ndim > len(axes) else axes

        for position, (outer, inner) in enumerate(zip(equation.inputs, first.inputs, strict=True)):
            if position in shared:
                self.aliases.update({p.inputs[position]: outer for p in step.programs})
                layout.inputs.append(None)
                continue
            axes = self._new(inner.meta.shape, enclosing)
            self._defined.update({p.inputs[position]: axes for p in step.programs})
            layout.inputs.append(with_own(axes, outer))
            self._tie(outer, layout.inputs[-1])
        for program in step.programs:
            layout.inner += filter(None, [self._add(e, enclosing) for e in program.equations])
        for position, (outer, inner) in enumerate(
            zip(equation.outputs, first.outputs, strict=True)
        ):
            is_carried = position < carried
            axes = (
                self._defined[first.inputs[position]]
                if is_carried
                else self._new(inner.meta.shape, enclosing)
            )
            layout.outputs.append(with_own(axes, outer))
            for program in step.programs:
                self._tie(program.outputs[position], axes)
        return layout

    def _tie(self, var: Var, axes: Axes) -> None:
        """Join each axis of a use with the axis of the root that it is, and unroll the others."""
        view, root = self._views[var], self.root_of(var)
        if root not in self._defined:
            for axis, size, stride in zip(axes, view.shape, view.strides, strict=True):
                if axis is not INDEXED and size > self._longest and stride:
                    self._readers[root, size, stride].append(axis)
            return
        places = zip(root.meta.shape, c_strides(root.meta.shape), strict=True)
        defined = {p: a for p, a in zip(places, self._defined[root], strict=True) if p[0] > 1}
        for axis, size, stride in zip(axes, view.shape, view.strides, strict=True):
            if size > 1 and stride and axis is not INDEXED:
                match = defined.pop((size, stride), None)
                axis.join(match) if match else axis.unroll()
        for axis in defined.values():
            axis.unroll()

    def _join_readers(self) -> None:
        """Let the loops that read one long axis be one, where nothing has kept them apart."""
        for axes in self._readers.values():
            loops = [axis for axis in axes if axis.find().is_loop and not axis.find().is_sequential]
            for axis in loops[1:]:
                axis.join(loops[0])

    def _all(self, layouts: Sequence[Layout]) -> Iterator[Layout]:
        for layout in layouts:
            yield layout
            yield from self._all(layout.inner)

    def _choose_ranges(self) -> None:
        layouts, target = list(self._all(self.top)), self.target
        calls = [layout for layout in layouts if layout.lowering]
        of_matrices = {axis for layout in calls if layout.mixes_axes for axis in layout.axes()}
        for layout in calls:
            kept = layout.axes(layout.outputs)
            # Items are better taken by rows than by columns, which lie scattered in memory.
            rows = [a for a in kept if a.size > LONGEST_UNROLLED and not a.is_sequential][:1]
            for place, axis in enumerate(layout.axes()):
                merit = 0.25 if rows and axis is kept[-1] is not rows[0] else 1 - place / 1000
                axis.score += layout.work * (
                    -2 if layout.is_counted and axis not in kept else merit
                )
            for axis in sorted(layout.axes(), key=lambda axis: -axis.size):
                most = target.unrolled_work if axis in of_matrices else target.unrolled_elements
                if axis.is_loop is None and _unrolled(layout.axes()) > most:
                    axis.is_loop = True
        self._promote_short_batches(layouts)
        for layout in calls if target.has_teams else ():
            if split := layout.axis_to_split():
                split.score += 8 * layout.work
        for layout in layouts:
            for axis in layout.axes([*layout.inputs, *layout.outputs, [layout.own or INDEXED]]):
                if axis.is_loop and axis.range is None:
                    axis.range = Range(axis.size, axis.is_sequential)
                    axis.score -= 1e18 * axis.is_sequential
        if target.has_teams:  # small equations share one team, unless they can join large ones
            lanes = {layout.lane() for layout in self.top if not layout.suits_one_team}
            for layout in self.top:
                layout.is_one_item = layout.lane() not in lanes

    def _promote_short_batches(self, layouts: list[Layout]) -> None:
        """Where a loop or a factorisation has no long batch axis, let a short one be its items."""
        inside = [inner for layout in self.top for inner in self._all(layout.inner)]
        mixed = {
            axis
            for layout in inside
            if layout.is_counted
            for axis in set(layout.axes()) - set(layout.axes(layout.outputs))
        }
        for layout in self.top:
            axes = layout.axes()
            is_heavy = not layout.lowering or layout.lowering.may_fail
            if is_heavy and not any(axis.is_loop and not axis.is_sequential for axis in axes):
                free = [axis for axis in axes if axis.is_loop is None and axis not in mixed]
                if free:
                    max(free, key=lambda axis: axis.score).is_loop = True


def lay_out(program: Program, views: Views, device: Device) -> Layouts:
    """Unroll as long axes as the target's budget of nodes for one loop allows."""
    for longest in (16, 8, 4):
        layouts = Layouts(program, views, device, longest)
        if all(_fits(layout, layouts.target) for layout in layouts.top):
            break
    return layouts


def _fits(layout: Layout, target: Target) -> bool:
    """Where items are too few to keep a GPU busy, teams should share them sooner."""
    if not target.has_teams:
        return layout.unrolled_work <= target.unrolled_per_loop
    is_few = not layout.lowering and ((lane := layout.lane()) is None or lane.size < _MANY_ITEMS)
    return layout.steps_of_a_thread * (8 if is_few else 1) <= target.unrolled_per_loop
