"""Gathers and scatters, with NumPy's index syntax."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from phi import ops
from phi.compiler import ir, loops, numbers
from phi.compiler.ir import INDEX, Node, Unfusable, select
from phi.compiler.lowering import (
    INDEXED,
    LONGEST_UNROLLED,
    UNROLLED,
    Labels,
    Lowering,
    Ranges,
    Scatter,
    Site,
    elementwise,
    empty_block,
    rewrite,
)
from phi.compiler.lowerings.reductions import along
from phi.core.meta import Meta
from phi.core.records.attributes import ARRAY
from phi.core.records.call import Call
from phi.infermeta import indexing
from phi.transforms.programs import Equation, Var

_FEW = 32  # places, or writes, for which comparing each with each beats addressing memory


class _Selection:
    """`target[key]`. Its axes are labelled by their positions."""

    def __init__(self, target: Meta, indices: Sequence[Var], key: tuple[Any, ...]) -> None:
        self._target, self._first = target.shape, indexing.array_dims_position(key, target.ndim)
        self.shape = indexing.getitem(target, [var.meta for var in indices], key).shape
        self._rank = max((var.meta.ndim for var in indices), default=0)
        free = iter(i for i in range(len(self.shape)) if not 0 <= i - self._first < self._rank)
        arrays = iter(range(len(indices)))
        # For each axis of the target: an axis and a range, a position, or an index array's number.
        self._items: list[tuple[str, Any, Any]] = []
        key = key if any(item is ... for item in key) else (*key, ...)
        for item, axes in zip(key, indexing.indexed_axes(key, target.ndim), strict=True):
            if item is None:
                next(free)
            for size in (target.shape[axis] for axis in axes):
                if item is ... or isinstance(item, slice):
                    steps = range(size) if item is ... else range(size)[item]
                    self._items.append(("axis", next(free), steps))
                elif item != ARRAY:
                    self._items.append(("fixed", item % size, None))
                elif (axis := self._counted_axis(indices[number := next(arrays)], size)) is None:
                    self._items.append(("array", number, None))
                else:
                    self._items.append(("axis", axis, range(size)))
        self.index_labels = [self._aligned(var.meta.ndim) for var in indices]
        # The axes of the target that are axes of the selection, whole and in order.
        self.whole = [
            axis if kind == "axis" and steps == range(size) else None
            for (kind, axis, steps), size in zip(self._items, target.shape, strict=True)
        ]
        self.parts = [i for i in range(len(self.shape)) if i not in self.whole]
        self.has_arrays = any(kind == "array" for kind, _, _ in self._items)

    def _aligned(self, ndim: int) -> range:
        return range(self._first + self._rank - ndim, self._first + self._rank)

    def _counted_axis(self, index: Var, size: int) -> int | None:
        """If an index array is `arange` along one axis, as vmap makes, return that axis."""
        if index.value is None or index.value.size != size or size not in index.meta.shape:
            return None
        axis = self._aligned(index.meta.ndim)[index.meta.shape.index(size)]
        is_new = (
            all(item[:2] != ("axis", axis) for item in self._items) and self.shape[axis] == size
        )
        return axis if is_new and np.array_equal(index.on_host.ravel(), np.arange(size)) else None

    def positions(self, index: Sequence[int], ranges: Ranges, arrays: Sequence[Any]) -> list[Node]:
        """Return where an element of the selection's block lies, along each axis of the target."""
        found = []
        for (kind, which, steps), size in zip(self._items, self._target, strict=True):
            if kind == "fixed":
                found.append(ir.constant(which, INDEX))
            elif kind == "axis":
                r = ranges[which]
                found.append(
                    (r.index if r else ir.constant(index[which], INDEX)) * steps.step + steps.start
                )
            else:
                block = arrays[which]
                place = zip(self._aligned(block.ndim), block.shape, strict=True)
                found.append(_checked(block[tuple(index[i] % n for i, n in place)], size))
        return found


def _checked(index: Node, size: int) -> Any:
    """Count a negative index from the end. A bad one fails the kernel, and reads position 0."""
    position = ir.convert(index, INDEX)
    if index.dtype.kind == "i":
        position = select(position < 0, position + size, position)
    is_inside = (position >= 0) & (position < size)
    ir.check(is_inside)
    return select(is_inside, position, 0)


class _Getitem(Lowering):
    may_fail = True

    def viewed(self, call: Call, x: Any) -> Any:
        key = call.attributes["key"]
        if call.inputs[1:]:
            return None
        return x[key if any(item is ... for item in key) else (*key, ...)]

    def _selection(self, equation: Equation) -> _Selection:
        x, *indices = equation.inputs
        return _Selection(x.meta, indices, equation.step.attributes["key"])

    def labels(self, equation: Equation) -> Labels:
        chosen = self._selection(equation)
        target = [INDEXED if axis is None else axis for axis in chosen.whole]
        return Labels([target, *chosen.index_labels], [range(len(chosen.shape))])

    def lower(self, site: Site) -> Sequence[Any]:
        chosen, (x, *arrays), (ranges,) = (
            self._selection(site.equation),
            site.operands,
            site.output_ranges,
        )
        out = empty_block(chosen.shape, ranges)
        for index in np.ndindex(out.shape):
            if isinstance(x, np.ndarray):  # every index array only counts
                out[index] = x[tuple(index[axis] for axis in chosen.whole if axis is not None)]
            else:
                terms = zip(chosen.positions(index, ranges, arrays), x.strides, strict=True)
                out[index] = x.read(tuple(terms), x.offset)
        return [out]


class _Write(Lowering):
    """`setitem`, whose inputs begin with the target; or `add_items`, whose target is zeros."""

    may_fail = True

    def __init__(self, adds: bool) -> None:
        self._adds, self._value = adds, int(not adds)

    def _selection(self, equation: Equation) -> _Selection:
        indices = equation.inputs[self._value + 1 :]
        return _Selection(equation.outputs[0].meta, indices, equation.step.attributes["key"])

    def _accumulates(self, chosen: _Selection, shape: Sequence[int]) -> bool:
        places = math.prod(n for n, axis in zip(shape, chosen.whole, strict=True) if axis is None)
        writes = math.prod(chosen.shape[axis] for axis in chosen.parts)
        return self._adds and chosen.has_arrays and places > _FEW and writes > 1

    def labels(self, equation: Equation) -> Labels:
        chosen, shape = self._selection(equation), equation.outputs[0].meta.shape
        is_summed = self._adds and chosen.has_arrays
        labels: list[Hashable] = [
            i if is_summed or i in chosen.whole else UNROLLED for i in range(len(chosen.shape))
        ]
        target: list[Hashable] = [
            axis if axis is not None else UNROLLED if n <= _FEW else ("target", i)
            for i, (axis, n) in enumerate(zip(chosen.whole, shape, strict=True))
        ]
        value = equation.inputs[self._value].meta
        inputs = [labels[len(labels) - value.ndim :]]
        inputs += [[labels[i] for i in axes] for axes in chosen.index_labels]
        if any(labels[i] is not UNROLLED and chosen.shape[i] > 1 for i in chosen.parts):
            # Such an axis must be known to the layout, even if the value is broadcast along it.
            sizes = dict(zip(inputs[0], value.shape, strict=True))
            if any(sizes.get(i, 1) != chosen.shape[i] for i in chosen.parts):
                raise Unfusable("its value is broadcast")
        if self._accumulates(chosen, shape):
            if value.shape != chosen.shape:
                raise Unfusable("its value is broadcast")
            return Labels(inputs, [[INDEXED] * len(shape)])
        return Labels(inputs if self._adds else [target, *inputs], [target])

    def rewritten(self, call: Call, inputs: Sequence[Any]) -> Any:
        if not inputs[self._value + 1 :]:
            (meta,), key = call.outputs, call.attributes["key"]
            # One zero, repeated: a Python loop over rows comes here once for each of them.
            target = ops.expand(ops.zeros((), like=meta), meta.shape) if self._adds else inputs[0]
            return _by_pieces(target, inputs[-1], key)
        if not self._adds:
            return None
        shape = indexing.getitem(call.outputs[0], call.inputs[1:], call.attributes["key"]).shape
        return ops.add_items(ops.expand(inputs[0], shape), list(inputs[1:]), **call.attributes)

    def lower(self, site: Site) -> Sequence[Any]:
        chosen, (meta,), (target_ranges,) = (
            self._selection(site.equation),
            site.call.outputs,
            site.output_ranges,
        )
        value, *arrays = site.operands[self._value :]
        own = site.input_ranges[self._value]
        ranges = [None] * (len(chosen.shape) - len(own)) + list(own)
        for axis, r in zip(chosen.whole, target_ranges, strict=True):
            if r and axis is not None:
                ranges[axis] = r
        values = np.broadcast_to(value, empty_block(chosen.shape, tuple(ranges)).shape)
        writes = [
            (i, chosen.positions(i, tuple(ranges), arrays), values[i])
            for i in np.ndindex(values.shape)
        ]
        if self._accumulates(chosen, meta.shape):
            strides = [math.prod(meta.shape[axis + 1 :]) for axis in range(meta.ndim)]
            additions = [(tuple(zip(at, strides, strict=True)), 0, x) for _, at, x in writes]
            return [Scatter(additions, tuple(filter(None, ranges)))]
        out = empty_block(meta.shape, target_ranges)
        out[...] = numbers.literal(0, meta.dtype) if self._adds else site.operands[0]
        for _, at, x in writes:
            for place, is_hit in _candidates(at, chosen.whole, target_ranges, out.shape):
                if not self._adds:
                    out[place] = select(is_hit, x, out[place])
                elif not arrays:  # each place is written once, and keeps the sign of a zero
                    out[place] = select(is_hit, x, out[place])
                else:
                    out[place] = loops.combined("add", out[place], select(is_hit, x, 0))
        summed = list(filter(None, (ranges[axis] for axis in chosen.parts)))
        for place in np.ndindex(out.shape):
            out[place] = along("add", out[place], summed)
        return [out]


def _by_pieces(target: Any, value: Any, key: tuple[Any, ...]) -> Any:
    """Write to a long slice by joining it to what lies before and after it. With none, decline."""
    for place, (item, axes) in enumerate(
        zip(key, indexing.indexed_axes(key, target.ndim), strict=True)
    ):
        steps = range(target.shape[axes[0]])[item] if isinstance(item, slice) else range(0)
        if steps.step == 1 and LONGEST_UNROLLED < len(steps) < target.shape[axes[0]]:
            cuts = slice(steps.start), item, slice(steps.stop, None)
            before, inside, after = (target[(*[slice(None)] * axes[0], cut)] for cut in cuts)
            rest = (*key[:place], slice(None), *key[place + 1 :])
            if (written := _by_pieces(inside, value, rest)) is None:
                written = ops.setitem(inside, value, [], rest)
            return ops.concat([x for x in (before, written, after) if x.size], axes[0])
    return None


def _candidates(
    at: Sequence[Node], whole: Sequence[Any], ranges: Ranges, extents: Sequence[int]
) -> Iterator[tuple[tuple[int, ...], Node]]:
    """Yield each element of the target's block that a write may hit, and whether it does."""
    true = ir.constant(True, ir.BOOL)

    def along_axis(position: Node, axis: Any, r: Any, extent: int) -> list[tuple[int, Node]]:
        if r:
            return [(0, true if axis is not None else r.index.eq(position))]
        if position.op == "constant":
            return [(int(position.arg), true)]
        return [(i, position.eq(i)) for i in range(extent)]

    for choice in itertools.product(*map(along_axis, at, whole, ranges, extents)):
        yield tuple(i for i, _ in choice), numbers.every(hit for _, hit in choice)


def _checked_class(index: Node, num_classes: int) -> Node:
    wide: Node = ir.convert(index, INDEX)
    ir.check((wide >= 0) & (wide < num_classes))
    return wide


checked_classes = elementwise(_checked_class, may_fail=True)
getitem, setitem, add_items = _Getitem(), _Write(adds=False), _Write(adds=True)
add_at = rewrite(lambda x, value, indices, key: x + ops.add_items(value, indices, key, x.shape))
