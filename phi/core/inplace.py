"""Ops such as `relu_`, which store results in their inputs. Their kernels still only read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from phi.core import foreign
from phi.core.autograd import tape
from phi.core.devices.backend import device_of
from phi.core.dtypes import can_store
from phi.core.errors import InvalidArgument, InvalidType, PreconditionNotMet
from phi.core.meta import Meta
from phi.core.records.op import Op
from phi.core.tensor import Tensor, is_constant, meta_of, plain, wrap

_NOT_IN_PLACE = "call the op that returns a new array"


def check_writable(op: Op, inputs: Sequence[Any]) -> None:
    """Refuse, before anything is computed, an input that cannot take its result."""
    for position, _ in op.inplace:
        for name, x in _members(op, position, inputs[position]):
            if isinstance(x, Tensor):
                if _is_recorded(x):
                    raise PreconditionNotMet(
                        f"{op.name}: {name} requires a gradient, so it cannot be changed in place; "
                        "use an op that returns a new Tensor or, to update it, phi.no_grad()"
                    )
            elif isinstance(x, np.ndarray) and not x.flags.writeable:
                raise InvalidArgument(f"{op.name}: {name} is read-only")
            elif not (isinstance(x, Meta | np.ndarray) or device_of(x)):
                foreign.refuse(x.__class__, f"{op.name}: {name} is", _NOT_IN_PLACE)
                raise InvalidType(
                    f"{op.name}: {name} must be an array or a Tensor, to be changed in place; "
                    f"got {type(x).__name__}"
                )


def write_back(op: Op, inputs: Sequence[Any], result: Any) -> Any:
    """Store outputs in their inputs, all or none, and return the result with those in it."""
    if any(isinstance(y, Meta) for y in op.flatten_result(result)):
        return result
    outputs = op.by_output(result)
    writes = []
    for source, output in op.inplace:
        targets, is_list = list(_members(op, source, inputs[source])), op.inputs[source].is_list
        if not targets or outputs[output] is None:
            continue
        values = outputs[output] if is_list else [outputs[output]]
        if len(values) != len(targets):
            problem = f"{op.inputs[source].name} has {len(targets)} arrays"
            raise InvalidArgument(f"{op.name}: {problem}, but its result has {len(values)}")
        for (name, x), y in zip(targets, values, strict=True):
            _check_fits(op, name, x, y)
            writes.append((x, y))
        outputs[output] = inputs[source]
    # A result may be a view of an input that another write changes. A Tensor keeps its array.
    is_shared = len(writes) > 1 or not all(isinstance(x, np.ndarray) for x, _ in writes)
    for x, y in [(x, _own(y) if is_shared else y) for x, y in writes]:
        if isinstance(x, Tensor):
            x._rebind(wrap(y))
        else:
            device = meta_of(y).device
            device.run(device.backend.xp.copyto, x, plain(y))
    return outputs[0] if len(outputs) == 1 else tuple(outputs)


def _members(op: Op, position: int, value: Any) -> Iterator[tuple[str, Any]]:
    declared = op.inputs[position]
    if declared.is_list:
        yield from ((f"{declared.name}[{i}]", x) for i, x in enumerate(value))
    elif value is not None:
        yield declared.name, value


def _is_recorded(x: Tensor) -> bool:
    """Tell whether a gradient needs this value now. Under `no_grad`, `.backward()` does not."""
    trace = x._trace
    is_paused = isinstance(trace, tape.Tape) and not trace.level and not trace.is_recording()
    return x.requires_grad and not is_paused


def _check_fits(op: Op, name: str, x: Any, y: Any) -> None:
    if y.__class__ is not x.__class__:
        foreign.refuse(y.__class__, f"{op.name}: the result for {name} is", _NOT_IN_PLACE)
    if x.shape != y.shape:
        raise InvalidArgument(f"{op.name}: cannot store shape {y.shape} in {name} of {x.shape}")
    asks_for_dtype = any(attribute.kind == "dtype" for attribute in op.attributes)
    if not (
        np.can_cast(y.dtype, x.dtype, "equiv") if asks_for_dtype else can_store(y.dtype, x.dtype)
    ):
        raise InvalidType(f"{op.name}: cannot store {y.dtype} in {name} of {x.dtype}")
    if isinstance(y, Tensor) and not isinstance(x, Tensor):
        if not is_constant(y):
            raise PreconditionNotMet(
                f"{op.name}: the result is being differentiated or mapped, which the plain array "
                f"{name} cannot record; make it a Tensor"
            )


def _own(y: Any) -> Any:
    if isinstance(y, Tensor):
        if y._edge is not None or y._trace.level:
            return wrap(y)
        y = plain(y)
    return meta_of(y).device.copy(y)
