"""Choosing the kernel for a call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from phi.core.dispatch import registry
from phi.core.records.call import Call
from phi.core.records.kernel import Kernel


def choose(call: Call, backend: str) -> Kernel | None:
    """Return the first kernel, in the registry's order, that accepts the call."""
    return next((k for k in registry.kernels(call.op) if not objection(k, call, backend)), None)


def objection(kernel: Kernel, call: Call, backend: str) -> str | None:
    """Say why a kernel cannot take a call, or return None if it can."""
    op = call.op
    if kernel.backend != backend:
        return f"it is for {kernel.backend}"
    if call.dtype.name not in kernel.dtypes:
        return f"it does not take {call.dtype}"
    if kernel.when is not None:
        keywords = {n: call.attributes[n] for n in kernel.condition_parameters(op).attributes}
        if not kernel.when(*kernel_arguments(call, call.kernel_inputs), **keywords):
            return "its `when` declined"
    taken = kernel.parameters(op).attributes
    for attribute in op.attributes:
        name, value = attribute.name, call.attributes[attribute.name]
        is_dropped = name not in taken and op.goes_to_kernel(name) and attribute.kind != "device"
        if is_dropped and not attribute.is_default(value):
            return f"it does not take {name}, and {name}={value!r} is not the default"
    return None


def kernel_arguments(call: Call, flat: Sequence[Any]) -> list[Any]:
    """Arrange flat inputs as a kernel's positional arguments."""
    pairs = zip(call.op.inputs, call.regroup(flat), strict=True)
    return [value for declared, value in pairs if call.op.goes_to_kernel(declared.name)]
