"""The one primitive. Its derivative, its transpose and its batched form are the same primitive."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental.buffer_callback import buffer_callback
from jax.extend.core import Primitive, no_effects
from jax.interpreters import ad, batching, mlir

from phi.core.devices import failures
from phi.core.dtypes import is_inexact
from phi.core.errors import Unimplemented
from phi.interop.jax import memory
from phi.interop.jax.steps import Held, Step, as_meta, narrowed, split
from phi.interop.programs import Batched, Program, Pullback, Pushforward

_primitive = Primitive("phi")
_primitive.multiple_results = True


def apply(program: Program, arguments: Sequence[Any], mode: failures.Mode) -> list[Any]:
    """Run a program under JAX's transforms. Its arrays, going in and coming out, are held."""
    step, arrays = split(program, arguments, mode)
    avals = list(map(jax.typeof, arrays))
    metas, varying = step.infer(avals), [aval.manual_axis_type.varying for aval in avals]
    # In `shard_map`, what varies between devices must be typed so, or its gradient is summed.
    if axes := frozenset().union(*varying):
        pairs = zip(arrays, varying, strict=True)
        arrays = [jax.lax.pcast(x, tuple(axes - own), to="varying") for x, own in pairs]
    outputs = iter(_primitive.bind(*arrays, step=step))
    return [meta and Held(next(outputs), meta.dtype) for meta in metas]


def _arrays(values: Sequence[Any]) -> list[Any]:
    return [x.array for x in values if x.__class__ is Held]


def _evaluate(*given: Any, step: Step) -> Sequence[Any]:
    """Outside `jax.jit` nothing need be compiled, and an error keeps its class."""
    arrays = [x if isinstance(x, jax.Array) else jnp.asarray(x) for x in given]
    if memory.are_on_one_device(arrays):
        return memory.run_on_arrays(step, arrays)
    outputs: Sequence[Any] = _through_xla(step, *arrays)
    return outputs


_through_xla = jax.jit(lambda step, *arrays: _primitive.bind(*arrays, step=step), static_argnums=0)


def _infer(*avals: Any, step: Step) -> tuple[list[Any], Any]:
    metas = list(filter(None, step.infer(avals)))
    if not all(meta.is_known for meta in metas):
        raise Unimplemented(
            f"{step}: only the values can tell the shape of its result, so JAX cannot trace it; "
            "call it outside jax.jit, vmap and scan"
        )
    # Each device computes the whole of each result, or in `shard_map` the whole of its part.
    like = next((aval for aval in avals if not aval.sharding.mesh.empty), avals[0])
    whole = like.sharding.update(spec=jax.P())
    make = partial(jax.core.ShapedArray, sharding=whole, manual_axis_type=like.manual_axis_type)
    effects = no_effects if step.program.is_pure else _callback_effects()
    return [make(meta.shape, narrowed(meta.dtype)) for meta in metas], effects


@cache
def _callback_effects() -> Any:
    """Return the effect that keeps JAX from dropping or merging a callback. It has no name."""
    return jax.make_jaxpr(buffer_callback(lambda *_: None, [], has_side_effect=True))().effects


def _lower(*arrays: Any, step: Step) -> Any:
    results, effects = _infer(*map(jax.typeof, arrays), step=step)
    run = partial(memory.run_on_buffers, step)
    return buffer_callback(run, results, has_side_effect=bool(effects))(*arrays)


def _jvp(primals: Sequence[Any], tangents: Sequence[Any], *, step: Step) -> tuple[Any, Any]:
    program, arguments = step.program, step.arguments(primals)
    outputs = apply(program, arguments, step.mode)
    seeds = list(map(_unless_zero, step.arguments(tangents)))
    found: list[Any] = [None] * len(outputs)
    if any(seeds) and not program.is_constant and any(y and is_inexact(y.dtype) for y in outputs):
        read = program.reads(tuple(map(bool, seeds)), len(outputs))
        values = [x if i in read else as_meta(x) for i, x in enumerate((*arguments, *outputs))]
        found = apply(Pushforward(program, len(seeds)), [*values, *seeds], step.mode)
    return _arrays(outputs), [
        tangent.array if tangent else ad.Zero(jax.typeof(y.array).to_tangent_aval())
        for y, tangent in zip(outputs, found, strict=True)
        if y
    ]


def _unless_zero(x: Any) -> Held | None:
    is_array = x.__class__ is Held and not isinstance(x.array, ad.Zero)
    return x if is_array and jax.typeof(x.array).dtype != jax.dtypes.float0 else None


def _transpose(cotangents: Sequence[Any], *operands: Any, step: Step) -> list[Any]:
    """A linear function's transpose is its pullback, conjugated as JAX's gradients are."""
    avals = [x.aval if ad.is_undefined_primal(x) else x for x in operands]
    metas, remaining = step.infer(avals), iter(cotangents)
    grads = [meta and _unless_zero(Held(next(remaining), meta.dtype)) for meta in metas]
    if not any(grads):
        return [None] * len(operands)
    arguments = step.arguments(operands)
    needs = tuple([x.__class__ is Held and ad.is_undefined_primal(x.array) for x in arguments])
    pairs = zip(step.arguments(avals), needs, strict=True)
    values = [*(as_meta(x) if needed else x for x, needed in pairs), *metas]
    for i in step.program.reads(needs, len(metas)):
        if values[i] is not None and (i >= len(needs) or needs[i]):  # any point will do
            values[i] = Held(jnp.zeros(values[i].shape, narrowed(values[i].dtype)), values[i].dtype)
    grads = [grad and grad._replace(array=_conjugate(grad.array)) for grad in grads]
    found = apply(Pullback(step.program, needs), [*values, *grads], step.mode)
    return [
        grad and _as_cotangent(grad.array, x.array.aval)
        for x, grad in zip(arguments, found, strict=True)
        if x.__class__ is Held
    ]


def _conjugate(x: Any) -> Any:
    return jnp.conj(x) if jnp.iscomplexobj(x) else x


def _as_cotangent(grad: Any, aval: Any) -> Any:
    """The program may have seen the array in another dtype, and has seen it whole."""
    grad = _conjugate(grad if aval.dtype.kind == "c" else grad.real).astype(aval.dtype)
    return jax.sharding.reshard(grad, aval.sharding) if any(aval.sharding.spec) else grad


def _batch(arrays: Sequence[Any], axes: Sequence[Any], *, step: Step) -> tuple[Any, Any]:
    pairs = zip(arrays, axes, strict=True)
    arguments = step.arguments([jnp.moveaxis(x, axis, 0) if axis else x for x, axis in pairs])
    mapped = tuple([x.__class__ is Held and x.array is not None for x in step.arguments(axes)])
    outputs = _arrays(apply(Batched(step.program, mapped), arguments, step.mode))
    return outputs, [0] * len(outputs)


_primitive.def_impl(_evaluate)
_primitive.def_effectful_abstract_eval(_infer)
mlir.register_lowering(_primitive, mlir.lower_fun(_lower, multiple_results=True))
ad.primitive_jvps[_primitive] = _jvp
ad.primitive_transposes[_primitive] = _transpose
batching.primitive_batchers[_primitive] = _batch
