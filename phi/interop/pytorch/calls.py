"""From an op's arguments, some of them torch tensors, to a program and back to the op's result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from phi.core.dispatch import plans
from phi.core.dispatch.operands import WEAK
from phi.core.errors import InvalidArgument, InvalidType, PhiError, UnsupportedDtype
from phi.core.foreign import JitCall
from phi.core.meta import Meta, with_shape
from phi.core.records.call import BoundOp, in_op
from phi.interop import compiled
from phi.interop.effects import Parts
from phi.interop.mixing import refuse_beside
from phi.interop.programs import OpCall, Program
from phi.interop.pytorch import autograd, memory, operator, shapes
from phi.interop.pytorch.memory import NUMPY_DTYPES
from phi.transforms.values import as_value

Apply = Callable[[Program, Sequence[Any]], Sequence[Any]]
_NUMBERS = {torch.SymInt: int, torch.SymFloat: float, torch.SymBool: bool}
_NUMPY = (np.ndarray, np.generic)
_NARROW = (torch.bfloat16, torch.float16)


def plan(bound: BoundOp, flat: Sequence[Any], apply: Apply = autograd.apply) -> Callable[..., Any]:
    """Return the function that serves each call with these types, dtypes and devices."""
    op = bound.op
    # Torch's factorisations run in float32 under autocast, and so does what Phi has no kernel for.
    narrow = [x for x in _NARROW if NUMPY_DTYPES[x].name not in (op.dtypes or ["float16"])]
    if any(isinstance(x, torch.Tensor) and x.dtype in narrow for x in flat):

        def run(*given: Any) -> Any:  # autocast is no part of a plan's key, so each call asks
            widened = [_autocast(x, narrow) for x in given]
            return _plan(bound, widened, apply)(*widened)

        return run
    return _plan(bound, flat, apply)


def jit(call: JitCall) -> Any:
    """Make a call of a compiled function."""
    values = _for_jit(call.values)
    program, rebuild = compiled.trace(call, list(map(_fixed, values)))
    return rebuild(autograd.apply(program, values))


def described(values: Sequence[Any]) -> list[Any]:
    """Return the traced values of a compiled function, with Metas for the arrays."""
    return list(map(_fixed, _for_jit(values)))


def _fixed(x: Any) -> Any:
    """A compiled function is traced for one shape, so no size can stay a symbol."""
    x = memory.described(x)
    return with_shape(x, tuple(map(int, x.shape))) if isinstance(x, Meta) else x


def _for_jit(values: Sequence[Any]) -> list[Any]:
    widened = [_autocast(x, _NARROW) for x in values]
    for x in widened:
        _check(compiled.ARGUMENT, x)
    return [
        _as_tensor(x, as_value(x, compiled.ARGUMENT), values) if isinstance(x, _NUMPY) else x
        for x in widened
    ]


def _autocast(x: Any, narrow: Sequence[Any]) -> Any:
    is_narrow = isinstance(x, torch.Tensor) and x.dtype in narrow and (x.is_cpu or x.is_cuda)
    return x.float() if is_narrow and torch.is_autocast_enabled(x.device.type) else x


def _plan(bound: BoundOp, flat: Sequence[Any], apply: Apply) -> Callable[..., Any]:
    """Check all that is the same for each such call."""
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

    parts = Parts(program.bound)

    def run(*given: Any) -> Any:
        arguments = given if is_ready else _as_tensors(program, given)
        metas = map(shapes.as_meta, arguments)  # lazily, since that fixes symbolic sizes
        outputs = _by_parts(parts, arguments) if parts.may_be_impure else None
        return program.nested(outputs or apply(program, arguments), metas)

    return run


def _by_parts(parts: Parts, arguments: Sequence[Any]) -> list[Any] | None:
    def as_now(x: Any) -> Any:
        x = memory.described(x)
        return with_shape(x, tuple(map(shapes.hint_of, x.shape))) if isinstance(x, Meta) else x

    is_traced = operator.is_watched(arguments)
    from_host = partial(_as_tensor, None, beside=arguments)
    outputs = parts.run(arguments, list(map(as_now, arguments)), from_host, is_traced)
    for x in arguments if outputs else ():
        _fixed(x)  # the parts are those for these sizes
    return outputs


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
    else:
        refuse_beside("a torch tensor", name, x, "torch.func", "torch.from_dlpack")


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
    others = [None if isinstance(x, torch.Tensor) else _as_number(x) for x in given]
    pairs = zip(given, plans.normalise(program.bound, others), strict=True)
    try:
        return [old if x is None else _as_tensor(old, x, given) for old, x in pairs]
    except PhiError as error:
        raise in_op(program.op, error) from None


def _as_tensor(original: Any, x: Any, beside: Sequence[Any]) -> Any:
    """Copy what has become a NumPy array, so that later writes cannot reach a gradient."""
    if not isinstance(x, _NUMPY):
        return x
    copy = memory.from_numpy(np.array(x, Meta((), x.dtype).dtype, order="C"))
    devices = (y.device for y in beside if isinstance(y, torch.Tensor) and not y.is_cpu)
    return copy if isinstance(original, np.ndarray) else copy.to(next(devices, "cpu"))
