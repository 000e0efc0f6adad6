"""From a call's arguments, some of them JAX arrays, to a program and back to the call's result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from phi.core import dtypes
from phi.core.devices import failures
from phi.core.dispatch import plans
from phi.core.dispatch.operands import WEAK
from phi.core.errors import PhiError, UnsupportedDtype
from phi.core.foreign import JitCall
from phi.core.meta import Meta, placed, weakened
from phi.core.records.call import BoundOp, in_op
from phi.core.records.op import Input
from phi.interop import compiled
from phi.interop.effects import Parts
from phi.interop.jax import memory
from phi.interop.jax.primitive import apply
from phi.interop.jax.steps import Held, as_meta, narrowed
from phi.interop.mixing import refuse_beside
from phi.interop.programs import OpCall, Program
from phi.transforms.values import as_value


def plan(bound: BoundOp, flat: Sequence[Any], /) -> Callable[..., Any]:
    """Check all that is the same for each call with these types and dtypes."""
    op, declared = bound.op, bound.declarations()
    try:
        for item, x in zip(declared, flat, strict=True):
            _check(item.name, x)
        values = [a.normalise(bound.attributes[a.name]) for a in op.attributes]
    except PhiError as error:
        raise in_op(op, error) from None
    program = OpCall(op, bound.lengths, tuple(values))
    parts = Parts(program.bound)
    is_meta = any(isinstance(x, Meta) for x in flat)
    is_ready = all(x is None or x.__class__ in WEAK or isinstance(x, jax.Array) for x in flat)

    def run(*given: Any) -> Any:
        inputs = given if is_ready else _as_arrays(bound, given)
        arguments = _promoted(declared, inputs)
        if is_meta:
            return program.result(*map(as_meta, arguments))
        outputs = None
        if parts.may_be_impure:
            device = memory.likely_device(inputs)
            metas = [
                placed(x.array.shape, x.dtype, device) if type(x) is Held else x for x in arguments
            ]
            outputs = parts.run(inputs, metas, jnp.asarray, is_traced=True)
        return program.nested(outputs or _outputs(program, arguments), map(as_meta, arguments))

    return run


def jit(call: JitCall, /) -> Any:
    """Make a call of a compiled function, as one equation."""
    values = _for_jit(call.values)
    program, rebuild = compiled.trace(call, _described(values))
    pairs = zip(values, program.inputs, strict=True)
    arguments = [x if x.__class__ in WEAK else Held(x, meta.dtype) for x, meta in pairs]
    return rebuild(_outputs(program, arguments))


def described(values: Sequence[Any], /) -> list[Any]:
    """Return the traced values of a compiled function, with Metas for the arrays."""
    return _described(_for_jit(values))


def _outputs(program: Program, arguments: Sequence[Any]) -> list[Any]:
    return [y and y.array for y in apply(program, arguments, failures.policy.get().mode)]


def _check(name: str, x: Any) -> None:
    if not isinstance(x, jax.Array):
        refuse_beside("a JAX array", name, x, "JAX's own", "jax.numpy.from_dlpack")
    elif x.dtype.name not in dtypes.NAMES:
        raise UnsupportedDtype(
            f'{name} is {x.dtype}, which NumPy lacks; cast it, as by .astype("float32")'
        )


def _as_arrays(bound: BoundOp, given: Sequence[Any]) -> list[Any]:
    converted = plans.normalise(bound, [None if isinstance(x, jax.Array) else x for x in given])
    try:
        return [old if x is None else _copied(x) for old, x in zip(given, converted, strict=True)]
    except PhiError as error:
        raise in_op(bound.op, error) from None


def _copied(x: Any) -> Any:
    """Copy a NumPy array, so that later writes cannot reach a result or a gradient."""
    if not isinstance(x, np.ndarray | np.generic):
        return x
    return jnp.asarray(np.array(x, dtypes.as_dtype(x.dtype)))


def _promoted(declared: Sequence[Input], inputs: Sequence[Any]) -> list[Any]:
    """Choose the dtype in which the op sees each array. A weak one counts as a Python number."""
    pairs = list(zip(declared, inputs, strict=True))
    strong = [x.dtype for item, x in pairs if item.promoted and _is_strong(x)]

    def held(item: Input, x: Any) -> Held:
        if item.promoted and strong and x.weak_type:
            return Held(x, dtypes.promoted(*strong, x.dtype.type(0).item()))
        # Without `jax_enable_x64`, nobody could pass the int64 that an input may ask for.
        fitting = (name for name in item.dtypes or () if narrowed(dtypes.as_dtype(name)) == x.dtype)
        return Held(x, np.dtype(next(fitting, x.dtype)))

    return [held(item, x) if isinstance(x, jax.Array) else x for item, x in pairs]


def _is_strong(x: Any) -> bool:
    return hasattr(x, "dtype") and not getattr(x, "weak_type", False)


def _for_jit(values: Sequence[Any]) -> list[Any]:
    for x in values:
        _check(compiled.ARGUMENT, x)
    return [
        _copied(as_value(x, compiled.ARGUMENT)) if isinstance(x, np.ndarray | np.generic) else x
        for x in values
    ]


def _described(values: Sequence[Any]) -> list[Any]:
    """What `jax.jit` made of a Python number is one again."""
    device = memory.likely_device(values)

    def describe(x: Any) -> Meta:
        if x.weak_type and not x.ndim:
            return weakened(placed((), np.dtype(type(x.dtype.type(0).item())), device))
        return placed(Meta(x.shape, x.dtype).shape, x.dtype, device)

    return [describe(x) if isinstance(x, jax.Array) else x for x in values]
