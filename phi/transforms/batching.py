"""`vmap`: running a function of one item on a whole batch."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from itertools import count
from numbers import Integral
from typing import Any, ParamSpec, TypeVar

import numpy as np

from phi import ops
from phi.core import foreign
from phi.core.devices.backend import EVERY_BACKEND
from phi.core.dispatch import conversion
from phi.core.dispatch.plans import invoke
from phi.core.errors import InvalidArgument, InvalidType, OutOfRange, PreconditionNotMet
from phi.core.meta import with_shape
from phi.core.records.call import Call
from phi.core.records.shapes import without_axes
from phi.core.tensor import Tensor, meta_of
from phi.core.trace import Trace
from phi.infermeta.algebra import axis_of
from phi.transforms import containers
from phi.transforms.values import ESCAPED_FROM_VMAP, as_value, for_caller, without_later_traces

_P = ParamSpec("_P")
_R = TypeVar("_R")


class Batch(Trace):
    """The trace of `vmap`. The value under one of its Tensors has the batch as its first axis."""

    holds_one_value = False
    adjective = "batched"

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size

    def attach(self, value: Any) -> Tensor:
        """Return the Tensor that stands for each item of a value."""
        return Tensor(value, with_shape(meta_of(value), value.shape[1:]), self, None)

    def owns(self, value: Any) -> bool:
        """Tell whether a value differs between the items of this batch."""
        return value.__class__ is Tensor and value._trace is self

    def with_batch_axis(self, value: Any, repeats: bool = True) -> Any:
        """Return all the items of a value. One that all share is repeated, or is a batch of one."""
        if self.owns(value):
            return value._value
        return ops.expand(value, (self.size, *value.shape)) if repeats else ops.unsqueeze(value, 0)

    def read(self, tensor: Tensor, all_items: bool) -> Any:
        """Refuse to give one value, since each item has its own."""
        if all_items:
            return tensor._value
        raise PreconditionNotMet(
            "inside vmap a Tensor stands for a whole batch, so it has no single value; "
            "use phi.where in place of `if`"
        )

    def has_rule(self, call: Call, inputs: Sequence[Any]) -> bool:
        """Mapping an op's parts would lose a backward of its own, so then a loop is better."""
        op = call.op
        is_whole = op.batching or op.backward or _is_fused_gradient(call)
        return bool(is_whole) or self._fits_signature(call, inputs)

    def apply(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Make one call for the whole batch, or one per item if nothing says how."""
        op = call.op
        if not self.is_active:
            raise PreconditionNotMet(f"{op.name}: {ESCAPED_FROM_VMAP}")
        if op.batching is not None:
            arrays = (conversion.converted(call, position, x) for position, x in enumerate(inputs))
            repeats = not hasattr(getattr(op.batching, "value", None), "broadcasts_batch")
            values = [None if x is None else self.with_batch_axis(x, repeats) for x in arrays]
            result = op.batching(op.function, *call.regroup(values), **call.attributes)
        elif self._fits_signature(call, inputs):
            result = self._by_signature(call, inputs)
        elif _is_fused_gradient(call):
            result = self._as_one_batch(call, inputs)
        else:
            result = self._item_by_item(call, inputs)
        return op.map_result(self.attach, result)

    def _fits_signature(self, call: Call, inputs: Sequence[Any]) -> bool:
        shapes = call.op.shapes
        if not (shapes and shapes.is_batch_first and all(p.batched for p in shapes.outputs)):
            return False
        return all(p.batched for p, x in zip(shapes.inputs, inputs, strict=True) if self.owns(x))

    def _by_signature(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Put the batch in front of all the batch dims that the op already broadcasts."""
        assert call.op.shapes is not None
        metas = call.kernel_inputs
        ranks = [
            m.ndim - len(p.dims) if m else 0
            for p, m in zip(call.op.shapes.inputs, metas, strict=True)
        ]
        values = []
        for x, meta, rank, absent in zip(inputs, metas, ranks, call.absent_in, strict=True):
            if self.owns(x):
                values.append(
                    _reshaped(x._value, (self.size, *[1] * (max(ranks) - rank), *meta.shape))
                )
            else:
                values.append(_reshaped(x, meta.shape) if absent and meta else x)
        result = invoke(call, values)
        axes = iter(call.absent_out)
        return call.op.map_result(lambda y: _reshaped(y, without_axes(y.shape, next(axes))), result)

    def _as_one_batch(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Broadcast a backward_op's inputs, as they would be for one larger forward call."""
        ranks = zip(inputs, call.op.core_ranks, strict=True)
        splits = [None if x is None else x.ndim - rank for x, rank in ranks]
        pairs = list(zip(inputs, splits, strict=True))
        batch = np.broadcast_shapes(*(x.shape[:split] for x, split in pairs if x is not None))

        def spread(x: Any, split: Any) -> Any:
            aligned = (self.size, *[1] * (len(batch) - split), *x.shape)
            shape, whole = (self.size, *batch, *x.shape[split:]), self.with_batch_axis(x)
            return whole if whole.shape == shape else ops.expand(_reshaped(whole, aligned), shape)

        return invoke(call, [None if x is None else spread(x, split) for x, split in pairs])

    def _item_by_item(self, call: Call, inputs: Sequence[Any]) -> Any:
        op = call.op
        if self.size == 0:
            if not call.has_known_outputs:
                raise InvalidArgument(f"vmap: {op.name} cannot tell its shapes for an empty batch")
            device = str(call.device)
            return op.map_result(
                lambda y: ops.zeros((0, *y.shape), y.dtype, device=device), call.result
            )
        columns = [ops.unstack(x._value) if self.owns(x) else [x] * self.size for x in inputs]
        results = [invoke(call, item) for item in zip(*columns, strict=True)]
        outputs = zip(*map(op.flatten_result, results), strict=True)
        present = (items for items in outputs if items[0] is not None)
        return op.map_result(lambda _: ops.stack(next(present)), results[0])


def _is_fused_gradient(call: Call) -> bool:
    backends = (call.device.backend.name, EVERY_BACKEND)
    return bool(call.op.core_ranks) and any(k.backend in backends for k in call.op.kernels)


def _reshaped(x: Any, shape: tuple[int, ...]) -> Any:
    return x if x.shape == shape else ops.reshape(x, shape)


def vmap(function: Callable[_P, _R], in_axes: Any = 0, out_axes: Any = 0) -> Callable[_P, _R]:
    """Make a function that applies `function` to each item of a batch, without a loop.

    `in_axes` is the axis of the batch in every argument, or a tuple with an axis for each, nested
    as far as needed. None marks an argument that is passed whole to every item. Keyword arguments
    have the batch first. `out_axes` says likewise where the batch goes in the results.
    """

    @functools.wraps(function, updated=())
    def transformed(*args: Any, **kwargs: Any) -> Any:
        # An argument that is passed whole is not looked into, since it may even hold itself.
        places = enumerate(in_axes[: len(args)] if isinstance(in_axes, tuple | list) else ())
        wholes = {i: args[i] for i, axis in places if axis is None}
        given = (tuple(None if i in wholes else x for i, x in enumerate(args)), kwargs)
        axes = axes_of_leaves(in_axes, given[0], "in_axes") + axes_of_leaves(0, kwargs, "in_axes")
        pairs = list(zip(containers.leaves(given), axes, strict=True))
        if bridge := foreign.bridge_among(x for x, axis in pairs if axis is not None):
            return bridge.vmap(foreign.VmapCall(function, given, axes, wholes, out_axes))
        values = [x if axis is None else batch_first(x, axis) for x, axis in pairs]
        mapped = [x for x, axis in zip(values, axes, strict=True) if axis is not None]
        sizes = sorted({x.shape[0] for x in mapped})
        if len(sizes) != 1:
            raise InvalidArgument(
                f"vmap: the mapped axes must have one size, got {sizes or 'none'}"
            )
        with Batch(sizes[0]) as batch:
            batch.place_beside(map(meta_of, mapped))
            items = (
                x if axis is None else batch.attach(x) for x, axis in zip(values, axes, strict=True)
            )
            item_args, item_kwargs = containers.with_leaves(given, items)
            given_args: Any = map(wholes.get, count(), item_args)
            result = function(*given_args, **item_kwargs)
        taken = set(map(id, mapped))

        def collect(output: Any, axis: Any) -> Any:
            output = as_value(without_later_traces(output, batch), "vmap: a result")
            if axis is None:
                if batch.owns(output):
                    raise InvalidArgument(
                        "vmap: out_axes is None for a result that depends on the item"
                    )
                return for_caller(output)
            whole = batch.with_batch_axis(output)
            place = axis_of(axis, whole.ndim, "vmap: out_axes")
            return for_caller(ops.moveaxis(whole, 0, place) if place else whole, taken)

        outputs = map(
            collect, containers.leaves(result), axes_of_leaves(out_axes, result, "out_axes")
        )
        return containers.with_leaves(result, outputs)

    return transformed


def axes_of_leaves(axes: Any, tree: Any, name: str) -> list[Any]:
    """Return the axis of each leaf."""
    found = containers.spread(axes, tree, lambda axis: axis is None or isinstance(axis, Integral))
    if found is None:
        raise InvalidType(
            f"vmap: {name} must be an int, None or nested as the arrays are, got {axes!r}"
        )
    return [None if axis is None else int(axis) for axis in found]


def batch_first(leaf: Any, axis: int) -> Any:
    """Return a mapped argument as an array whose first axis is the batch."""
    value = as_value(leaf, "vmap: a mapped argument")
    if not value.ndim:
        raise OutOfRange(
            "vmap: a mapped argument has no axis to map. A list is a nest of separate arguments, "
            "so make it an array; to pass a number whole, give it by position with in_axes None"
        )
    return ops.moveaxis(value, axis, 0) if axis_of(axis, value.ndim, "vmap: in_axes") else value
