"""`vmap`: running a function of one item on a whole batch."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

from phi import ops
from phi.core.dispatch import launch
from phi.core.dispatch.plans import invoke
from phi.core.errors import InvalidArgument, InvalidType, OutOfRange, PreconditionNotMet
from phi.core.records.call import Call
from phi.core.records.shapes import without_axes
from phi.core.tensor import Tensor, meta_of
from phi.core.trace import Trace
from phi.infermeta.algebra import axis_of
from phi.transforms import trees


class Batch(Trace):
    """The trace of `vmap`. The value under one of its Tensors has the batch as its first axis."""

    holds_one_value = False

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size

    def attach(self, value: Any) -> Tensor:
        """Return the Tensor that stands for each item of a value."""
        info = meta_of(value)
        return Tensor(value, info._replace(shape=info.shape[1:]), self, None)

    def owns(self, value: Any) -> bool:
        """Tell whether a value differs between the items of this batch."""
        return value.__class__ is Tensor and value._trace is self

    def with_batch_axis(self, value: Any) -> Any:
        """Return all the items of a value, repeating it if it is the same for each."""
        return value._value if self.owns(value) else ops.expand(value, (self.size, *value.shape))

    def apply(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Make one call for the whole batch, or one per item if nothing says how."""
        op = call.op
        if not self.is_active:
            raise PreconditionNotMet(f"{op.name}: {trees.ESCAPED_FROM_VMAP}")
        if op.batching is not None:
            values = [
                None if x is None else self.with_batch_axis(x) for x in call_arrays(call, inputs)
            ]
            result = op.batching(op.function, *call.regroup(values), **call.attributes)
        elif self._fits_signature(call, inputs):
            result = self._by_signature(call, inputs)
        elif op.composite is not None and op.backward is None:
            return launch.compose(call, call_arrays(call, inputs))
        else:
            result = self._item_by_item(call, inputs)
        return op.map_result(self.attach, result)

    def _fits_signature(self, call: Call, inputs: Sequence[Any]) -> bool:
        shapes = call.op.shapes
        if shapes is None or not all(pattern.batched for pattern in shapes.outputs):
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
        result = invoke(call.op, values, list(call.attributes.values()))
        axes = iter(call.absent_out)
        return call.op.map_result(lambda y: _reshaped(y, without_axes(y.shape, next(axes))), result)

    def _item_by_item(self, call: Call, inputs: Sequence[Any]) -> Any:
        op = call.op
        if self.size == 0:
            if call.output_infos is None:
                raise InvalidArgument(f"vmap: {op.name} cannot tell its shapes for an empty batch")
            device = str(call.device)
            return op.map_result(
                lambda y: ops.zeros((0, *y.shape), y.dtype, device=device), call.result
            )
        columns = [ops.unstack(x._value) if self.owns(x) else [x] * self.size for x in inputs]
        attributes = list(call.attributes.values())
        results = [
            invoke(op, call.regroup(item), attributes) for item in zip(*columns, strict=True)
        ]
        outputs = zip(*map(op.flatten_result, results), strict=True)
        present = (items for items in outputs if items[0] is not None)
        return op.map_result(lambda _: ops.stack(next(present)), results[0])


def call_arrays(call: Call, inputs: Sequence[Any]) -> list[Any]:
    """Return the inputs as arrays or Tensors of the promoted dtype."""
    return [launch.promoted(call, position, x) for position, x in enumerate(inputs)]


def _reshaped(x: Any, shape: tuple[int, ...]) -> Any:
    return x if x.shape == shape else ops.reshape(x, shape)


def vmap(function: Callable[..., Any], in_axes: Any = 0, out_axes: Any = 0) -> Callable[..., Any]:
    """Make a function that applies `function` to each item of a batch, without a loop.

    `in_axes` is the axis of the batch in every argument, or a tuple with an axis for each, nested
    as far as needed. None marks an argument that is passed whole to every item. Keyword arguments
    have the batch first. `out_axes` says likewise where the batch goes in the results.
    """

    @functools.wraps(function, updated=())
    def transformed(*args: Any, **kwargs: Any) -> Any:
        given = (args, kwargs)
        axes = trees.leaves(_spread((in_axes, 0), given, "in_axes"))
        pairs = zip(trees.leaves(given), axes, strict=True)
        values = [x if axis is ... else _batch_first(x, axis) for x, axis in pairs]
        mapped = [x for x, axis in zip(values, axes, strict=True) if axis is not ...]
        sizes = sorted({x.shape[0] for x in mapped})
        if len(sizes) != 1:
            raise InvalidArgument(
                f"vmap: the mapped axes must have one size, got {sizes or 'none'}"
            )
        batch = Batch(sizes[0])
        items = (
            x if axis is ... else batch.attach(x) for x, axis in zip(values, axes, strict=True)
        )
        token = trees.inside_transform.set(True)
        try:
            item_args, item_kwargs = trees.with_leaves(given, items)
            result = function(*item_args, **item_kwargs)
        finally:
            batch.is_active = False
            trees.inside_transform.reset(token)
        taken = set(map(id, mapped))

        def collect(output: Any, axis: Any) -> Any:
            output = trees.as_value(trees.without_later_traces(output, batch), "vmap: a result")
            if axis is ...:
                if batch.owns(output):
                    raise InvalidArgument(
                        "vmap: out_axes is None for a result that depends on the item"
                    )
                return trees.for_caller(output)
            whole = batch.with_batch_axis(output)
            place = axis_of(axis, whole.ndim, "vmap: out_axes")
            return trees.for_caller(ops.moveaxis(whole, 0, place) if place else whole, taken)

        return trees.map_leaves(collect, result, _spread(out_axes, result, "out_axes"))

    return transformed


def _spread(axes: Any, tree: Any, name: str) -> Any:
    """Give each leaf its axis. `...` stands for None, which is not a leaf."""
    if axes is None or isinstance(axes, Integral):
        return trees.map_leaves(lambda _: ... if axes is None else int(axes), tree)
    if isinstance(axes, dict) and isinstance(tree, dict) and axes.keys() == tree.keys():
        return {key: _spread(axes[key], value, name) for key, value in tree.items()}
    if isinstance(axes, tuple | list) and isinstance(tree, tuple | list) and len(axes) == len(tree):
        return [_spread(axis, value, name) for axis, value in zip(axes, tree, strict=True)]
    raise InvalidType(
        f"vmap: {name} must be an int, None or nested as the arrays are, got {axes!r}"
    )


def _batch_first(leaf: Any, axis: int) -> Any:
    value = trees.as_value(leaf, "vmap: a mapped argument")
    if not value.ndim:
        raise OutOfRange(
            "vmap: a mapped argument has no axis to map. A list is a nest of separate arguments, "
            "so make it an array; to pass a number whole, give it by position with in_axes None"
        )
    return ops.moveaxis(value, axis, 0) if axis_of(axis, value.ndim, "vmap: in_axes") else value
