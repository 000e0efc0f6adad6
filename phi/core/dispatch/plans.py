"""From an op and its arguments to a cached plan: a function of the op's inputs alone."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from phi.core import arrays, foreign
from phi.core.autograd.shortcuts import traced_runner
from phi.core.devices.backend import HOST, device_of, parse_device
from phi.core.dispatch import launch, operands, promotion, registry
from phi.core.dispatch.launch import Runner
from phi.core.errors import InvalidArgument, InvalidType, PhiError, Unimplemented
from phi.core.meta import Meta
from phi.core.records.attributes import freeze
from phi.core.records.call import NO_DEVICE, Call, common_device, declarations, in_op
from phi.core.records.op import Op, flatten, lengths_of, regroup
from phi.core.tensor import Tensor, TensorInfo, meta_of

MAX_PLANS = 512  # per op


def dispatch(op: str, /, *args: Any, **kwargs: Any) -> Any:
    """Call an op by name. A library's op is `"library.op"`."""
    return registry.get_op(op).function(*args, **kwargs)


def invoke(op: Op, inputs: Sequence[Any], attributes: Sequence[Any]) -> Any:
    """Call an op from its record. The result has every output, in a plain tuple if several."""
    keys = [
        operands.list_key(x) if declared.is_list else operands.keys[x.__class__](x)
        for declared, x in zip(op.inputs, inputs, strict=True)
    ]
    key = (*keys, *map(freeze, attributes))
    run = op.plans.get(key) or plan(op, key, inputs, attributes)
    return run(*flatten(op.inputs, inputs))


def plan(op: Op, key: Hashable, inputs: Sequence[Any], attributes: Sequence[Any]) -> Runner:
    """Make and cache the plan for a call that missed the cache."""
    if len(op.plans) >= MAX_PLANS:
        op.plans = {}
    plans = op.plans  # taken before the kernels are read; see registry._set_kernels
    if not all(x is None or operands.is_operand(x) for x in flatten(op.inputs, inputs)):
        if bridged := foreign.bridged(op, inputs, attributes):
            return plans.setdefault(key, bridged)
        lengths = lengths_of(op.inputs, inputs)
        return lambda *flat: invoke(op, normalise(op, regroup(lengths, flat)), attributes)
    call = Call(op, inputs, attributes)
    if call.is_meta:
        run = _meta_runner(call)
    elif call.has_tensor:
        call.run = partial(_first_run, call, partial(setattr, call, "run"))
        run = traced_runner(call)
    else:
        return partial(_first_run, call, partial(plans.__setitem__, key))
    plans[key] = run
    return run


def normalise(op: Op, inputs: Sequence[Any]) -> list[Any]:
    """Turn lists and array subclasses into arrays on the device of the other inputs."""
    declared, flat = declarations(op, inputs), flatten(op.inputs, inputs)
    try:
        placed = [
            (item, operands.describe(x).device)
            for item, x in zip(declared, flat, strict=True)
            if operands.is_operand(x)
        ]
        device = common_device(placed)
        for position, (item, x) in enumerate(zip(declared, flat, strict=True)):
            if x is None or operands.is_operand(x):
                continue
            flat[position] = array = arrays.to_numpy(x, item.name)
            if not hasattr(x, "dtype") and array.dtype.kind in "biufc":
                flat[position] = device.from_host(_as_declared(item, array))
    except PhiError as error:
        raise in_op(op, error) from None
    return regroup(lengths_of(op.inputs, inputs), flat)


def placement(op: str, dtype: Any, device: Any, like: Any) -> tuple[Any, str]:
    """Resolve a creation op's `dtype`, `device` and `like` to a dtype and one device's name."""
    try:
        if like is not None:
            if not isinstance(like, Meta | TensorInfo):
                is_array = like.__class__ is Tensor or device_of(like)
                like = meta_of(like if is_array else arrays.to_numpy(like, "like"))
            dtype = like.dtype if dtype is None else dtype
            if device is None:
                return dtype, NO_DEVICE if isinstance(like, Meta) else str(like.device)
        return dtype, HOST if device is None else str(parse_device(device))
    except (InvalidArgument, InvalidType) as error:
        raise type(error)(f"{op}: {error}") from None


def _as_declared(declared: Any, array: Any) -> Any:
    """Give a list the dtype that its input fixes, if the values fit."""
    if declared.dtypes and array.size == 0:
        return array.astype(declared.dtypes[0])
    converted = array.astype(promotion.literal_dtype(declared, array.dtype), copy=False)
    if converted.dtype.kind in "iu" and (converted != array).any():
        raise InvalidArgument(f"{declared.name} has values that do not fit {converted.dtype}")
    return converted


def _first_run(call: Call, keep: Callable[[Runner], None], *inputs: Any) -> Any:
    """Run with the outputs checked. Only a plan that has passed is kept, without the check."""
    checked, unchecked = launch.build(call)
    result = checked(*inputs)
    keep(unchecked)
    return result


def _meta_runner(call: Call) -> Runner:
    op = call.op
    if op.infer is not None:
        return lambda *_: op.map_result(lambda meta: meta, call.result)
    if op.composite is None:
        raise Unimplemented(f"{op.name}: it has no infer_meta, so it cannot take a Meta")
    composite = op.composite
    return lambda *_: composite(*call.regroup(call.inputs), **call.attributes)
