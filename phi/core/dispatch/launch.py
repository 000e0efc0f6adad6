"""Building the function that runs a call on plain arrays.

Each step wraps the kernel only if the call needs it, so the plan for `add` on two float arrays
is `numpy.add` itself.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from phi.core import hooks
from phi.core.devices.backend import HOST, Device, host
from phi.core.devices.context import Context
from phi.core.dispatch import composites, conversion, fallback, looping, registry, selection
from phi.core.dispatch.outputs import all_apart, apart, check_outputs
from phi.core.errors import NotFound
from phi.core.meta import Meta
from phi.core.records.call import Call
from phi.core.records.kernel import Kernel
from phi.core.tensor import Tensor, plain

Runner = Callable[..., Any]

# While a profile runs, this wraps each kernel in the plans that are made.
instrument: Callable[[Runner, Kernel, Context], Runner] | None = None


def build(call: Call) -> tuple[Runner, Runner]:
    """Return two functions from the flat inputs to the result. The first checks the outputs."""
    op, device = call.op, call.device
    kernel = selection.choose(call, device.backend.name)
    if kernel is None and op.composite is not None:
        expand = device.backend.bind(partial(composites.expand, call), device.number)
        return (lambda *inputs: op.map_result(_unless_staged, expand(*inputs)),) * 2
    kernel = kernel or selection.choose(call, HOST)
    if kernel is None:
        raise NotFound(_no_kernel(call))
    is_fallback = kernel.backend != device.backend.name
    kernel_device = host() if is_fallback else device
    seen = conversion.as_seen_by(kernel, call)
    unchecked = _kernel_runner(seen, kernel, kernel_device)

    def checked(*inputs: Any) -> Any:
        result = unchecked(*inputs)
        check_outputs(op, kernel, kernel_device.backend, result, seen.kernel_outputs)
        return result

    def finish(run: Runner) -> Runner:
        run = _with_scalars_as_arrays(seen, kernel_device, run)
        if seen is not call:
            run = conversion.through_float32(call, run)
        if is_fallback:
            run = fallback.through_host(call, run, _no_kernel(call))
        run = _with_converted_inputs(call, conversion.with_absent_dims(call, run))
        return device.backend.bind(_without_aliases(call, kernel, run), device.number)

    return finish(checked), finish(unchecked)


def _unless_staged(result: Tensor) -> Any:
    return result if hooks.staging.get() else plain(result)


def _no_kernel(call: Call) -> str:
    backend = call.device.backend.name
    message = f"{call.op.name}: no kernel for ({backend}, {call.dtype})"
    declined = [
        f"{kernel.name}: {selection.objection(kernel, call, backend)}"
        for kernel in registry.kernels(call.op)
        if kernel.backend == backend and call.dtype.name in kernel.dtypes
    ]
    if declined:
        message += f" takes this call ({'; '.join(declined)})"
    return f"{message}. {registry.describe_kernels(call.op)}"


def _kernel_runner(call: Call, kernel: Kernel, device: Device) -> Runner:
    make_context = partial(device.backend.context, call.op.name, device)
    ctx = make_context(tuple(call.kernel_outputs))
    if call.has_known_outputs and all(meta.size == 0 for meta in ctx.outputs):
        return partial(_nothing_to_compute, call, ctx)
    run: Runner
    if kernel.jit:
        run = composites.jit_for_arrays(call, kernel)
    elif kernel.batched:
        run = _bound(call, kernel, ctx)
    else:
        item = _bound(call, kernel, make_context(looping.item_outputs(call)))
        run = looping.over_batch(call, kernel, item, ctx)
    return instrument(run, kernel, ctx) if instrument else run


def _bound(call: Call, kernel: Kernel, ctx: Any) -> Runner:
    op = call.op
    taken = kernel.parameters(op)
    function = kernel.function
    if taken.context or taken.attributes:
        keywords = {name: call.attributes[name] for name in taken.attributes}
        function = partial(function, *[ctx] * taken.context, **keywords)
    if op.has_list_input or op.kernel_parameters is not None:
        return lambda *flat: function(*selection.kernel_arguments(call, flat))
    return function


def _nothing_to_compute(call: Call, ctx: Any, *inputs: Any) -> Any:
    positions = iter(range(len(call.outputs)))
    return call.op.map_result(lambda _: ctx.empty(next(positions)), call.result)


def _with_scalars_as_arrays(call: Call, device: Device, run: Runner) -> Runner:
    """Undo NumPy's habit of returning a scalar, which has no device, for a 0-d result."""
    expected = [meta for meta in call.kernel_outputs if meta]
    if expected and all(meta.ndim for meta in expected):
        return run
    backend = device.backend

    def as_array(value: Any, meta: Meta | None) -> Any:
        if backend.owns(value.__class__):
            return value
        return backend.from_scalar(value, meta.dtype if meta else call.dtype)

    is_flat_tuple = len(call.op.outputs) > 1 and not any(y.is_list for y in call.op.outputs)

    def converting(*inputs: Any) -> Any:
        result, metas = run(*inputs), iter(expected)
        if is_flat_tuple and all(map(backend.owns, map(type, result))):
            return tuple(result)
        return call.op.map_result(lambda y: as_array(y, next(metas, None)), result)

    return converting


def _with_converted_inputs(call: Call, run: Runner) -> Runner:
    steps = [(position, convert) for position, convert in enumerate(call.converters) if convert]

    def converting(*inputs: Any) -> Any:
        arrays = list(inputs)
        for position, convert in steps:
            arrays[position] = convert(arrays[position])
        return run(*arrays)

    return converting if steps else run


def _without_aliases(call: Call, kernel: Kernel, run: Runner) -> Runner:
    """Give the results memory of their own, unless the caller expects a view."""
    op = call.op
    lent = [i for i, x in enumerate(call.given) if x and x.device and call.types[i] is not Tensor]
    if op.returns_views:
        may_alias = Tensor in call.types  # the result is then a Tensor, which must never change
    else:  # `phi check` shows that built-in kernels return new memory
        may_alias = not (kernel.is_builtin or isinstance(kernel.function, np.ufunc))
    if not may_alias or (Tensor in call.types and not lent):
        return run
    if op.returns_one_array and call.has_known_outputs:
        return lambda *inputs: apart(run(*inputs), inputs, lent)
    return lambda *inputs: all_apart(call, run(*inputs), inputs, lent)
