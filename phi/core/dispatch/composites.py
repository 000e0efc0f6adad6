"""Ops that are written in other ops. Arrays, Metas and every trace run them through `expand`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from phi.core.devices import memory
from phi.core.dispatch import conversion
from phi.core.errors import PhiError
from phi.core.records.call import Call, in_op
from phi.core.tensor import Tensor, storage, wrap


def expand(call: Call, *inputs: Any) -> Any:
    """Run an op's parts, on Tensors of their own that have the promoted dtypes, or on Metas."""
    op, composite = call.op, call.op.composite
    assert composite is not None

    def run(*flat: Any) -> Any:
        try:
            result = composite(*call.regroup(flat), **call.attributes)
        except PhiError as error:
            raise (error if op.is_gradient else in_op(op, error)) from error.__cause__
        return result if call.is_meta else op.map_result(wrap, result)

    if call.is_meta:
        return run(*call.inputs)
    # A Tensor's memory never changes, so a tape saves it without a copy. But the caller may
    # reuse a plain array. So that is copied first if a tape is recording, or else only lent.
    is_recorded = any(x.__class__ is Tensor and x.requires_grad for x in inputs)
    arguments = []
    for position, x in enumerate(inputs):
        keep = conversion.keeper(call, position) if is_recorded else None
        x = keep(x) if keep else conversion.converted(call, position, x)
        arguments.append(None if x is None else wrap(x))
    result = conversion.with_absent_dims(call, run)(*arguments)
    lent = [x for x, cls in zip(inputs, call.types, strict=True) if cls is not Tensor]
    if not lent or (op.returns_views and Tensor not in call.types):
        return result
    return op.map_result(lambda y: _apart_from(lent, y), result)


def _apart_from(lent: Sequence[Any], result: Tensor) -> Tensor:
    array = storage(result)
    return result.copy() if any(memory.may_alias(array, x) for x in lent) else result
