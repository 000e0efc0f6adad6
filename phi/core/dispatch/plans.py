"""From an op and its arguments to a cached plan: a function of the op's flat inputs alone."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from phi.core import arrays, foreign, hooks, views
from phi.core.devices.backend import HOST, device_of, parse_device
from phi.core.dispatch import composites, launch, operands, promotion, registry, selection
from phi.core.dispatch.analysis import NO_DEVICE, analyse, common_device
from phi.core.dispatch.keys import call_key
from phi.core.dispatch.launch import Runner
from phi.core.dispatch.tracing import run_traced
from phi.core.dtypes import as_dtype, is_exact, is_inexact, is_integer
from phi.core.errors import InvalidArgument, InvalidType, PhiError, Unimplemented
from phi.core.meta import Meta
from phi.core.records.call import BoundOp, Call, bind, in_op
from phi.core.records.op import CONSTANT, Input, Op
from phi.core.tensor import Tensor, holds_tensors, meta_of, stacked
from phi.core.trace import innermost

MAX_PLANS = 512  # per op


def dispatch(op: str, /, *args: Any, **kwargs: Any) -> Any:
    """Call an op by name. A library's op is `"library.op"`."""
    return registry.get_op(op).function(*args, **kwargs)


def invoke(bound: BoundOp, inputs: Sequence[Any]) -> Any:
    """Call an op on flat inputs. The result has every output, in a plain tuple if several."""
    key = call_key(bound, inputs)
    return (bound.op.plans.get(key) or _plan(bound, inputs, key))(*inputs)


def plan(op: Op, key: Hashable, inputs: Sequence[Any], attributes: Sequence[Any]) -> Runner:
    """Make and cache the plan for a call that missed the cache."""
    return _plan(*bind(op, inputs, attributes), key)


def bridged(op: Op, inputs: Sequence[Any], attributes: Sequence[Any]) -> Any:
    """Make the plan for a call that another framework's compiler is tracing, past the cache."""
    return foreign.plan(*bind(op, inputs, attributes))


def _plan(bound: BoundOp, inputs: Sequence[Any], key: Hashable) -> Runner:
    op = bound.op
    if len(op.plans) >= MAX_PLANS:
        op.plans = {}
    plans = op.plans  # taken before the kernels are read; see registry._set_kernels
    if not all(x is None or operands.is_operand(x) for x in inputs):
        if foreign_plan := foreign.plan(bound, inputs):
            return plans.setdefault(key, foreign_plan)
        return lambda *flat: invoke(bound, normalise(bound, flat))
    call = analyse(bound, inputs)
    if call.is_meta:
        return plans.setdefault(key, _meta_runner(call))
    if op.inputs and op.is_pure and Tensor not in call.types:
        return partial(_first_run, call, partial(plans.__setitem__, key))
    call.run = partial(_first_run, call, partial(setattr, call, "run"))
    if any(kernel.jit for kernel in op.kernels):
        call.composite = composites.definition(call)
    if op.composite and call.is_worth_compiling:
        call.expand = hooks.repeated.expansion(call)
    if not op.is_pure:  # `jit` must see each call, even one on plain arrays
        run: Runner = partial(_run_once, call)
    else:
        run = Tensor._base_trace.runner(call) if op.inputs else partial(_create, call)
    if op.returns_views and op.backward is not CONSTANT:
        run = views.noting_views(call, run)
    return plans.setdefault(key, run)


def _first_run(call: Call, keep: Callable[[Runner], None], *inputs: Any) -> Any:
    """Run with the outputs checked. Only a plan that has passed is kept, without the check."""
    for tuner in selection.tuners[-1:]:
        tuner.prepare(call, inputs)
    checked, unchecked = launch.build(call)
    result = checked(*inputs)
    keep(hooks.repeated.forward(call, unchecked) if call.is_worth_compiling else unchecked)
    return result


def _run_once(call: Call, *inputs: Any) -> Any:
    if hooks.repeating.get():
        raise Unimplemented(
            f"{call.op.name}: this gradient would run an op with `pure: false` again; draw the "
            "numbers in the kernel of an op that has a `backward`"
        )
    return run_traced(call, *inputs)


def _create(call: Call) -> Any:
    trace = innermost.get()
    return call.run() if trace is None else trace.create(call)


def _meta_runner(call: Call) -> Runner:
    op = call.op
    if op.infer is not None:
        return lambda *_: op.map_result(lambda meta: meta, call.result)
    if op.composite is None:
        raise Unimplemented(f"{op.name}: it has no infer_meta, so it cannot take a Meta")
    return partial(composites.expand, call)


def normalise(bound: BoundOp, inputs: Sequence[Any]) -> list[Any]:
    """Turn lists and array subclasses into arrays on the device of the other inputs."""
    try:
        result = [stacked(x) if holds_tensors(x) else x for x in inputs]
        pairs = list(zip(bound.declarations(), result, strict=True))
        known = ((declared, x) for declared, x in pairs if operands.is_operand(x))
        device = common_device((declared, operands.describe(x).device) for declared, x in known)
        for position, (declared, x) in enumerate(pairs):
            if x is None or operands.is_operand(x):
                continue
            result[position] = array = arrays.to_numpy(x, declared.name)
            if not hasattr(x, "shape") and (is_exact(array.dtype) or is_inexact(array.dtype)):
                result[position] = device.from_host(_as_declared(declared, array))
    except PhiError as error:
        raise in_op(bound.op, error) from None
    return result


def _as_declared(declared: Input, array: Any) -> Any:
    """Give a list the dtype that its input fixes, if the values fit."""
    if declared.dtypes and array.size == 0:
        return array.astype(as_dtype(declared.dtypes[0]))
    converted = array.astype(promotion.literal_dtype(declared, array.dtype), copy=False)
    if is_integer(converted.dtype) and (converted != array).any():
        raise InvalidArgument(f"{declared.name} has values that do not fit {converted.dtype}")
    return converted


def placement(op: str, dtype: Any, device: Any, like: Any) -> tuple[Any, str]:
    """Resolve a creation op's `dtype`, `device` and `like` to a dtype and one device's name."""
    try:
        if like is not None:
            is_array = like.__class__ in (Meta, Tensor) or device_of(like)
            like = meta_of(like if is_array else arrays.to_numpy(like, "like"))
            dtype = like.dtype if dtype is None else dtype
            if device is None:
                return dtype, str(like.device or NO_DEVICE)
        return dtype, HOST if device is None else str(parse_device(device))
    except (InvalidArgument, InvalidType) as error:
        raise type(error)(f"{op}: {error}") from None
