"""Handing a call that has Tensors among its inputs to the trace that watches them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from phi.core import hooks
from phi.core.dispatch.composites import expand
from phi.core.records.call import Call
from phi.core.tensor import Tensor


def highest_trace(inputs: Iterable[Any]) -> Any:
    """Return the trace that began last, of those of the inputs and any that is staging."""
    top = hooks.staging.get()
    for x in inputs:
        if x.__class__ is Tensor and (top is None or x._trace.level > top.level):
            top = x._trace
    return top


def run_traced(call: Call, *inputs: Any) -> Any:
    """Give a call to the highest trace among its inputs or, if there is none, to the kernel."""
    top = highest_trace(inputs)
    if top is None:
        return call.run(*inputs)
    if call.composite is None or top.has_rule(call, inputs):
        return top.apply(call, inputs)
    return call.expand(top, *inputs) if call.expand else expand(call, *inputs)
