"""Ops that are written in other ops. Arrays, Metas and every trace run them through `expand`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from phi.core.devices import failures
from phi.core.dispatch import conversion, registry, selection
from phi.core.dispatch.outputs import all_apart
from phi.core.records.call import Call
from phi.core.records.reference import Place, Reference
from phi.core.tensor import Tensor, wrap

# Each takes a call and a `jit` kernel, and returns a compiled function.
jit_for_arrays = Reference("phi.composites.per_item:for_arrays", Place(__file__))
_jit_for_tensors = Reference("phi.composites.per_item:for_tensors", Place(__file__))


def definition(call: Call) -> Callable[..., Any] | None:
    """Return what transforms follow, for a call of an op that has a `jit` kernel."""
    backend = call.device.backend.name
    kernel = selection.choose(call, backend)
    if not (kernel and kernel.jit) and call.op.composite is None:
        others = (k for k in registry.kernels(call.op) if k.jit)
        kernel = next((k for k in others if not selection.objection(k, call, backend)), None)
    return _jit_for_tensors(call, kernel) if kernel and kernel.jit else call.op.composite


def expand(call: Call, *inputs: Any) -> Any:
    """Run an op's parts, on Tensors of their own that have the promoted dtypes, or on Metas."""
    op, composite = call.op, call.composite
    assert composite is not None
    lent = [position for position, cls in enumerate(call.types) if cls is not Tensor]
    must_own = lent if Tensor in call.types else not (op.returns_views or op.is_gradient)

    def run(*flat: Any) -> Any:
        # The node that calls a backward_op has named its forward op.
        names = () if op.is_gradient else (op.name,)
        result = failures.on_behalf_of(
            names, partial(composite, **call.attributes), *call.regroup(flat)
        )
        if call.is_meta:
            return result
        result = op.map_result(wrap, result)
        return all_apart(call, result, inputs, lent) if must_own else result

    if call.is_meta:
        return run(*call.inputs)
    # A Tensor's memory never changes, so a tape saves it without a copy. But the caller may
    # reuse a plain array. So that is copied first if a tape is recording, or else only lent.
    is_recorded = lent and any(x.__class__ is Tensor and x.requires_grad for x in inputs)
    arguments = []
    for position, x in enumerate(inputs):
        keep = conversion.keeper(call, position) if is_recorded else None
        x = keep(x) if keep else conversion.converted(call, position, x)
        arguments.append(None if x is None else wrap(x))
    return conversion.with_absent_dims(call, run)(*arguments)
