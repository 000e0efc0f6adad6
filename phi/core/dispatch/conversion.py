"""Bringing the inputs of a call to the device, the dtypes and the dims that its kernel takes."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from phi.core import hooks
from phi.core.devices import memory
from phi.core.devices.backend import Backend
from phi.core.dtypes import DType, is_bfloat16
from phi.core.errors import InvalidArgument
from phi.core.meta import Meta, placed
from phi.core.records.call import Call
from phi.core.records.kernel import Kernel
from phi.core.records.op import Op
from phi.core.records.shapes import without_axes
from phi.core.tensor import Tensor, meta_of, move


def converter(call: Call, given: Meta | None, wanted: Any) -> Callable[[Any], Any] | None:
    """Return what converts a plain input while the call's device is current, or None if nothing."""
    if given is None:
        return None
    dtype = wanted.dtype
    if given.device is None:
        return number_converter(call.op, call.device.backend, dtype)
    if given.device != call.device:
        return lambda x: move(x, given.device, call.device).astype(dtype, copy=False)
    return None if given.dtype == dtype else lambda x: x.astype(dtype)


def number_converter(op: Op, backend: Backend, dtype: DType) -> Callable[[Any], Any]:
    """Return what makes a 0-d array of a number that is an input of an op."""

    def from_scalar(value: Any) -> Any:
        try:
            if op.exact_integers and dtype == "int64" and not -(2**63) <= value < 2**63:
                return backend.from_scalar(*_beyond_int64(value))
            return backend.from_scalar(value, dtype)
        except OverflowError as error:
            raise InvalidArgument(f"{op.name}: {error}") from None

    return from_scalar


def _beyond_int64(value: int) -> tuple[Any, Any]:
    """Return a stand-in for a Python int, which compares with every integer array as it would."""
    if 0 <= value < 2**64:
        return value, np.dtype(np.uint64)
    return math.inf if value > 0 else -math.inf, np.dtype(np.float64)


def converted(call: Call, position: int, value: Any) -> Any:
    """Return an input as the kernel would get it: an array, or a Tensor if it is one."""
    if value.__class__ is Tensor:
        return by_ops(call, position, value)
    if not (convert := call.converters[position]):
        return value
    if not call.given[position].device and (trace := hooks.staging.get()):
        return trace.from_number(call, position, value)
    return call.device.run(convert, value)


def by_ops(call: Call, position: int, value: Any) -> Any:
    """Convert an array or a Tensor with ops, which traces can follow."""
    if value is None:
        return None
    if value.dtype != call.inputs[position].dtype:
        value = hooks.ops.cast(value, call.inputs[position].dtype)
    is_elsewhere = call.declared[position].promoted and meta_of(value).device != call.device
    return hooks.ops.transfer(value, str(call.device)) if is_elsewhere else value


def keeper(call: Call, position: int) -> Callable[[Any], Any] | None:
    """Return what puts an input beyond its caller's reach, or None if it is there already."""
    if call.types[position] is Tensor or call.given[position] is None:
        return None
    if not (convert := call.converters[position]):
        return lambda array: memory.protect(array, call.device)
    bound, staging = call.device.backend.bind(convert, call.device.number), hooks.staging.get
    return lambda value: converted(call, position, value) if staging() else bound(value)


def as_seen_by(kernel: Kernel, call: Call) -> Call:
    """Return the call that reaches a kernel: itself, or one with float32 for each bfloat16."""
    if not (kernel.widens and is_bfloat16(call.dtype)):
        return call

    def widened(x: Any) -> Any:
        if isinstance(x, Meta):
            return placed(x.shape, widened(x.dtype), x.device)
        return np.dtype(np.float32) if isinstance(x, np.dtype) and is_bfloat16(x) else x

    return dataclasses.replace(
        call,
        attributes={name: widened(value) for name, value in call.attributes.items()},
        inputs=list(map(widened, call.inputs)),
        promoted_dtype=widened(call.promoted_dtype),
        result=call.op.map_result(widened, call.result) if call.outputs else None,
        outputs=list(map(widened, call.outputs)),
    )


def through_float32(call: Call, run: Callable[..., Any]) -> Callable[..., Any]:
    """Widen the bfloat16 inputs, and round the outputs once."""
    op, narrow = call.op, call.dtype

    def widening(*inputs: Any) -> Any:
        result = run(*[x if x is None or x.dtype != narrow else x.astype("f") for x in inputs])
        if not call.outputs:  # a gradient, which the tape casts
            return result
        pairs = zip(op.flatten_result(result), call.outputs, strict=True)
        rounds = (meta and meta.dtype == narrow for y, meta in pairs if y is not None)
        return op.map_result(lambda y: y.astype(narrow) if next(rounds) else y, result)

    return widening


def with_absent_dims(call: Call, run: Callable[..., Any]) -> Callable[..., Any]:
    """Give a kernel or a composite the optional dims that the call leaves out, at size 1."""
    if not call.has_absent_dims:
        return run
    shapes = [(i, meta.shape) for i, meta in enumerate(call.kernel_inputs) if meta]
    is_one_array = call.op.returns_one_array

    def reshaping(*inputs: Any) -> Any:
        arrays = list(inputs)
        for position, shape in shapes:
            arrays[position] = arrays[position].reshape(shape)
        result = run(*arrays)
        if is_one_array and result is not None:
            return result.reshape(without_axes(result.shape, call.absent_out[0]))
        axes = iter(call.absent_out)
        return call.op.map_result(lambda y: y.reshape(without_axes(y.shape, next(axes))), result)

    return reshaping
