"""Building the function that runs a call on plain arrays.

Each step wraps the kernel only if the call needs it, so the plan for `add` on two float arrays
is `numpy.add` itself.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from phi.core import hooks
from phi.core.devices.backend import HOST, Device, host
from phi.core.devices.context import Context
from phi.core.dispatch import fallback, looping, registry, selection
from phi.core.dispatch.operands import Operand
from phi.core.dispatch.outputs import check_outputs
from phi.core.errors import InvalidArgument, NotFound, PhiError
from phi.core.meta import Meta
from phi.core.records.call import Call, in_op
from phi.core.records.kernel import Kernel
from phi.core.records.shapes import without_axes
from phi.core.tensor import Tensor, plain, wrap

Runner = Callable[..., Any]

# While a profile runs, this wraps each kernel in the plans that are made.
instrument: Callable[[Runner, Kernel, Context], Runner] | None = None


def build(call: Call) -> tuple[Runner, Runner]:
    """Return two functions from the flat inputs to the result. The first checks the outputs."""
    device = call.device
    kernel = selection.choose(call, device.backend.name)
    if kernel is None and call.op.composite is not None:
        run = _apart_from_callers_arrays(call, _on_device(call, partial(_compose_plain, call)))
        return run, run
    kernel = kernel or selection.choose(call, HOST)
    if kernel is None:
        raise NotFound(_no_kernel(call))
    is_fallback = kernel.backend != device.backend.name
    kernel_device = host() if is_fallback else device
    unchecked = _kernel_runner(call, kernel, kernel_device)

    def checked(*inputs: Any) -> Any:
        result = unchecked(*inputs)
        check_outputs(call.op, kernel, kernel_device.backend, result, call.kernel_outputs)
        return result

    def finish(run: Runner) -> Runner:
        run = _with_scalars_as_arrays(call, kernel_device, run)
        if is_fallback:
            run = fallback.through_host(call, run, _no_kernel(call))
        return _apart_from_callers_arrays(call, _on_device(call, _with_absent_dims(call, run)))

    return finish(checked), finish(unchecked)


def compose(call: Call, inputs: Any) -> Any:
    """Run an op that is written in other ops. It sees every input as a Tensor of its own."""
    op = call.op
    assert op.composite is not None

    def run(*flat: Any) -> Any:
        result = op.composite(*call.regroup(flat), **call.attributes)  # type: ignore[misc]
        return op.map_result(wrap, result)

    try:
        return _with_absent_dims(call, run)(*[None if x is None else wrap(x) for x in inputs])
    except PhiError as error:
        raise (error if op.is_gradient else in_op(op, error)) from error.__cause__


def promoted(call: Call, position: int, value: Any) -> Any:
    """Return an input as an array or a Tensor in the dtype that the kernel would get."""
    meta = call.inputs[position]
    if value.__class__ is Tensor:
        return hooks.cast(value, meta.dtype) if meta and value.dtype != meta.dtype else value
    convert = converter(call, call.operands[position], meta)
    return call.device.run(convert, value) if convert else value


def converter(call: Call, operand: Operand | None, meta: Meta | None) -> Runner | None:
    """Return what brings an input to the call's device and dtype, or None if it is there."""
    if operand is None or meta is None:
        return None
    backend, dtype = call.device.backend, meta.dtype

    def from_scalar(value: Any) -> Any:
        try:
            if call.op.exact_integers and dtype == "int64" and not -(2**63) <= value < 2**63:
                return backend.from_scalar(*_beyond_int64(value))
            return backend.from_scalar(value, dtype)
        except OverflowError as error:
            raise InvalidArgument(f"{call.op.name}: {error}") from None

    if operand.device is None:
        return from_scalar
    if operand.device != call.device:
        return lambda x: backend.from_host(x.astype(dtype, copy=False))
    if operand.is_irregular or operand.meta.dtype != dtype:
        return lambda x: x.astype(dtype)
    return None


def _beyond_int64(value: int) -> tuple[Any, Any]:
    """Return a stand-in for a Python int, which compares with every integer array as it would."""
    if 0 <= value < 2**64:
        return value, np.dtype(np.uint64)
    return math.inf if value > 0 else -math.inf, np.dtype(np.float64)


def _compose_plain(call: Call, *inputs: Any) -> Any:
    return call.op.map_result(plain, compose(call, inputs))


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
    if call.output_infos and all(meta.size == 0 for meta in ctx.outputs):
        return partial(_nothing_to_compute, call, ctx)
    if kernel.batched:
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

    def converting(*inputs: Any) -> Any:
        metas = iter(expected)
        return call.op.map_result(lambda y: as_array(y, next(metas, None)), run(*inputs))

    return converting


def _with_absent_dims(call: Call, run: Runner) -> Runner:
    if not call.has_absent_dims:
        return run
    shapes = [meta and meta.shape for meta in call.kernel_inputs]

    def reshaping(*inputs: Any) -> Any:
        pairs = zip(inputs, shapes, strict=True)
        result = run(*[None if x is None else x.reshape(shape) for x, shape in pairs])
        axes = iter(call.absent_out)
        return call.op.map_result(lambda y: y.reshape(without_axes(y.shape, next(axes))), result)

    return reshaping


def _on_device(call: Call, run: Runner) -> Runner:
    """Make the call's device current, and bring each input to it and to the kernel's dtype."""
    converters = map(partial(converter, call), call.operands, call.inputs)
    steps = [(position, convert) for position, convert in enumerate(converters) if convert]

    def converting(*inputs: Any) -> Any:
        arrays = list(inputs)
        for position, convert in steps:
            arrays[position] = convert(arrays[position])
        return run(*arrays)

    return call.device.backend.bind(converting if steps else run, call.device.number)


def _apart_from_callers_arrays(call: Call, run: Runner) -> Runner:
    """Copy a result that views a plain input, before it becomes a Tensor that must never change."""
    plain_inputs = [
        i for i, x in enumerate(call.operands) if x and x.device and x.cls is not Tensor
    ]
    if not (call.has_tensor and plain_inputs):
        return run

    def copying(*inputs: Any) -> Any:
        owners = [_owner(inputs[position]) for position in plain_inputs]
        return call.op.map_result(
            lambda y: call.device.copy(y) if _owner(y) in owners else y, run(*inputs)
        )

    return copying


def _owner(array: Any) -> int:
    while getattr(array, "base", None) is not None:
        array = array.base
    return id(array)
