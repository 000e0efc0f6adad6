"""Analysing a call: check its attributes, find its device, promote its dtypes and run InferMeta."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from phi.core.devices.backend import HOST, Device, host, parse_device
from phi.core.dispatch import conversion, operands, promotion
from phi.core.errors import InvalidArgument, InvalidType, PhiError, PreconditionNotMet
from phi.core.meta import Meta, placed
from phi.core.records.attributes import REQUIRED
from phi.core.records.call import BoundOp, Call, in_op
from phi.core.records.op import Input, Op

NO_DEVICE = "meta"  # the device of a creation op that is called with `like=` a Meta


def analyse(bound: BoundOp, values: Sequence[Any]) -> Call:
    """Work out all about a call that does not depend on the elements of its flat inputs."""
    try:
        return _analyse(bound, values)
    except PhiError as error:
        raise in_op(bound.op, error) from error.__cause__


def _analyse(bound: BoundOp, values: Sequence[Any]) -> Call:
    op, declared, types = bound.op, bound.declarations(), [x.__class__ for x in values]
    attributes = {item.name: item.normalise(bound.attributes[item.name]) for item in op.attributes}
    given = list(map(_describe, declared, values))

    named = {item: attributes[item.name] for item in op.attributes if item.kind == "device"}
    asked = [parse_device(name) for name in named.values() if name not in (None, NO_DEVICE)]
    places = [(Input("the result"), device) for device in asked]
    # Where the caller has to name a device, that asks for the inputs to be copied to it.
    if not (asked and all(item.default is REQUIRED for item in named)):
        pairs = [(item, x) for item, x in zip(declared, given, strict=True) if x and x.device]
        # A traced number follows the arrays, as a Python number does.
        arrays = [(item, x.device) for item, x in pairs if not x.is_weak]
        places[:0] = arrays or [(item, x.device) for item, x in pairs if x.device != host()][:1]
    device = common_device(places)
    is_unplaced = NO_DEVICE in named.values() or any(
        x.__class__ is Meta and not x.device for x in values
    )
    place = None if is_unplaced else device

    dtype, dtypes = promotion.promote(op, declared, types, given, device.backend.name)
    inputs = [x and placed(x.shape, own, place) for x, own in zip(given, dtypes, strict=True)]
    result = None
    if op.infer is not None:
        # With a device, `like=x` in an InferMeta function would make an array.
        unplaced = [x and placed(x.shape, x.dtype, None) for x in inputs]
        result = _checked(op, op.infer(*bound.regroup(unplaced), *attributes.values()))
        result = op.map_result(lambda y: placed(y.shape, y.dtype, place), result)
    call = Call(
        op,
        bound.lengths,
        attributes,
        declared=declared,
        types=types,
        given=given,
        inputs=inputs,
        promoted_dtype=dtype,
        device=device,
        is_meta=is_unplaced or Meta in types,
        result=result,
        outputs=[] if result is None else op.flatten_result(result),
    )
    call.converters = [
        conversion.converter(call, *pair) for pair in zip(given, inputs, strict=True)
    ]
    return call


def common_device(inputs: Iterable[tuple[Input, Device | None]]) -> Device:
    """Return the one device of the inputs. Numbers and index arrays on the host follow it."""
    names: dict[Device, str] = {}
    for declared, device in inputs:
        is_index = declared.dtypes and not declared.dtypes[-1].startswith(("float", "complex"))
        if device and not (is_index and device.backend.name == HOST):
            names.setdefault(device, declared.name)
    if len(names) > 1:
        places = " but ".join(f"{name} is on {device}" for device, name in names.items())
        raise InvalidArgument(f"{places}; nothing is copied between devices unless you ask")
    return next(iter(names), None) or host()


def _describe(declared: Input, value: Any) -> Any:
    if value is None:
        if declared.optional:
            return None
        raise InvalidType(f"{declared.name} must be an array, got None")
    try:
        return operands.describe(value)
    except InvalidType as error:
        raise InvalidType(f"{declared.name}: {error}") from None


def _checked(op: Op, result: Any) -> Any:
    try:
        flat = op.flatten_result(result)
        if all(meta is None or isinstance(meta, Meta) for meta in flat) and result is not None:
            return result
    except (TypeError, ValueError):
        pass
    names = ", ".join(output.name for output in op.outputs)
    raise PreconditionNotMet(f"InferMeta must return a Meta for each of {names}, got {result!r}")
