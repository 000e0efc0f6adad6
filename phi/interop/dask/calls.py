"""The graph of an op, whose shape signature tells its batch dims."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import dask.array as da

from phi.core.dispatch import plans, registry
from phi.core.dispatch.analysis import analyse
from phi.core.errors import LinAlgError, PhiError, Unimplemented
from phi.core.meta import Meta
from phi.core.records.call import BoundOp, bind, in_op
from phi.core.records.op import Op
from phi.interop.dask import blocks
from phi.interop.shipping import with_libraries


def plan(bound: BoundOp, inputs: Sequence[Any], /) -> Callable[..., Any]:
    """Return the function that builds the graph of a call."""
    op = bound.op
    try:
        if op.shapes is None:
            raise Unimplemented(
                "only an op with a shape signature takes Dask arrays, since nothing else tells "
                "its batch dims; use Dask's own function, or call the op in phi.vmap"
            )
        if not op.shapes.is_batch_first:
            raise Unimplemented("Dask arrays need each `...` of the shape signature to come first")
        for declared, x in zip(op.inputs, inputs, strict=True):
            blocks.check(declared.name, x)
        values = [item.normalise(bound.attributes[item.name]) for item in op.attributes]
    except PhiError as error:
        raise in_op(op, error) from None
    return lambda *given: _lazily(op, given, values)


def _lazily(op: Op, given: Sequence[Any], attributes: list[Any]) -> Any:
    assert op.shapes is not None
    described = [
        blocks.describe(f"{op.name}: {item.name}", x, len(pattern.dims))
        if isinstance(x, da.Array)
        else x
        for item, pattern, x in zip(op.inputs, op.shapes.inputs, given, strict=True)
    ]
    bound, described = bind(op, described, attributes)
    described = plans.normalise(bound, described)
    if any(isinstance(x, Meta) for x in given):
        return plans.invoke(bound, described)
    call = analyse(bound, described)
    operands = []
    for i, pattern in enumerate(op.shapes.inputs):
        x = given[i] if isinstance(given[i], da.Array) else described[i]
        operands.append(blocks.with_whole_cores(x, i, len(pattern.dims) - len(call.absent_in[i])))
    rank = max(sum(axis.startswith("batch") for axis in x.axes or ()) for x in operands)
    ranks = [rank * pattern.batched for pattern in op.shapes.outputs]
    if any(meta and None in meta.shape[n:] for meta, n in zip(call.outputs, ranks, strict=True)):
        raise Unimplemented(f"{op.name}: its shapes depend on values, so its chunks would not fit")
    task = with_libraries(_OpTask(op, attributes, rank))
    results = blocks.for_each_chunk(op.name, task, rank, operands)
    if results.npartitions > 1 and min(ranks) < rank:
        raise Unimplemented(f"{op.name}: an output has no `...`, so the batch must be one chunk")
    like = next(x for x in given if isinstance(x, da.Array))
    outputs = [
        meta and blocks.output(results, position, meta, ranks[position], like)
        for position, meta in enumerate(call.outputs)
    ]
    return outputs[0] if len(outputs) == 1 else tuple(outputs)


class _OpTask(blocks.Task):
    def __init__(self, op: Op, attributes: list[Any], rank: int) -> None:
        super().__init__(rank)
        self.op, self.attributes = op, attributes

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"op": self.op.name}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, op=registry.get_op(state["op"]))

    def run(self, *inputs: Any) -> Sequence[Any]:
        return self.op.flatten_result(plans.invoke(*bind(self.op, inputs, self.attributes)))

    def batch_axes_in(self, error: LinAlgError, inputs: Sequence[Any]) -> int:
        count = len(error.indices[0])
        return count if count <= self.rank else 0
