"""From an op's arguments, some of them torch tensors, to a program and back to the op's result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from phi.core import foreign
from phi.core.devices.backend import device_of
from phi.core.dispatch import plans
from phi.core.dispatch.operands import WEAK
from phi.core.errors import InvalidArgument, InvalidType, PhiError, UnsupportedDtype
from phi.core.meta import Meta
from phi.core.records.call import BoundOp, in_op
from phi.core.records.op import regroup
from phi.core.tensor import Tensor
from phi.interop.programs import OpCall, Program
from phi.interop.pytorch import autograd, shapes
from phi.interop.pytorch.memory import NUMPY_DTYPES

Apply = Callable[[Program, Sequence[Any]], Sequence[Any]]
_NUMBERS = {torch.SymInt: int, torch.SymFloat: float, torch.SymBool: bool}


def plan(bound: BoundOp, flat: Sequence[Any], apply: Apply = autograd.apply) -> Callable[..., Any]:
    """Check all that is the same for each call with these types, dtypes and devices."""
    op = bound.op
    try:
        for declared, x in zip(bound.declarations(), flat, strict=True):
            _check(declared.name, x)
        values = [
            a.normalise(_as_attribute(a.name, bound.attributes[a.name])) for a in op.attributes
        ]
    except PhiError as error:
        raise in_op(op, error) from None
    program = OpCall(op, bound.lengths, tuple(values))
    if any(isinstance(x, Meta) for x in flat):
        return lambda *arguments: program.result(*map(shapes.as_meta, arguments))
    is_ready = all(x is None or x.__class__ in WEAK or isinstance(x, torch.Tensor) for x in flat)

    def run(*given: Any) -> Any:
        arguments = given if is_ready else _as_tensors(program, given)
        outputs = apply(program, arguments)
        if op.has_list_output:
            metas = map(shapes.as_meta, arguments)  # lazily, since that fixes symbolic sizes
            outputs = regroup(program.output_lengths(len(outputs), metas), outputs)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    return run


def _check(name: str, x: Any) -> None:
    if isinstance(x, torch.Tensor):
        if x.dtype not in NUMPY_DTYPES:
            raise UnsupportedDtype(
                f"{name} is {x.dtype}, which NumPy lacks; cast it, as by .float()"
            )
        if x.layout != torch.strided or x.is_nested:
            raise InvalidType(f"{name} must be a dense tensor, got a sparse or nested one")
        if x.device.type not in ("cpu", "cuda", "meta"):
            raise InvalidArgument(f"{name} is on {x.device}; move it to the CPU or a CUDA device")
    elif isinstance(x, Tensor):
        raise InvalidType(
            f"{name} is a phi.Tensor, beside a torch tensor; neither's gradient could pass "
            "through the other, so use one kind, and torch.func for transforms"
        )
    elif device_of(x) and not isinstance(x, np.ndarray):
        raise InvalidType(f"{name} is a {device_of(x)} array; convert it with torch.from_dlpack")
    else:
        foreign.refuse(x.__class__, f"{name}, beside a torch tensor, is", "convert one of them")


def _as_attribute(name: str, value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple([_as_attribute(name, item) for item in value])
    if isinstance(value, torch.dtype):
        return NUMPY_DTYPES.get(value, value)
    if isinstance(value, torch.Tensor) and (value.is_floating_point() or value.is_complex()):
        raise InvalidType(f"{name} is an attribute, which gets no gradient; pass its .item()")
    return _as_number(value)


def _as_number(value: Any) -> Any:
    """Fix a symbolic number at its present value."""
    return _NUMBERS[type(value)](value) if type(value) in _NUMBERS else value


def _as_tensors(program: OpCall, given: Sequence[Any]) -> list[Any]:
    """Copy NumPy arrays and lists into tensors, so that later writes cannot reach a gradient."""
    op = program.op
    tensors = [x for x in given if isinstance(x, torch.Tensor)]
    device = next((x.device for x in tensors if not x.is_cpu), tensors[0].device)
    others = [None if isinstance(x, torch.Tensor) else _as_number(x) for x in given]
    converted = plans.normalise(program.bound, others)

    def as_tensor(original: Any, x: Any) -> Any:
        if not isinstance(x, np.ndarray | np.generic):
            return original if x is None else x
        dtype = Meta((), x.dtype).dtype
        tensor = torch.from_numpy(np.array(x, dtype, order="C"))
        return tensor if isinstance(original, np.ndarray) else tensor.to(device)

    try:
        return list(map(as_tensor, given, converted))
    except PhiError as error:
        raise in_op(op, error) from None
