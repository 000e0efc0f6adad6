"""A `jit` kernel, which is written in ops for one item, as a compiled function of a whole call."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from phi import ops
from phi.compiler.compiling import jit
from phi.core.devices.failures import on_behalf_of
from phi.core.dispatch import looping
from phi.core.dispatch.outputs import check_outputs
from phi.core.records.call import Call
from phi.core.records.kernel import Kernel
from phi.transforms.batching import vmap
from phi.transforms.staging import unstaged


def for_tensors(call: Call, kernel: Kernel) -> Callable[..., Any]:
    """Return what takes the place of the op's `composite`, for calls like this one.

    Each plan has its own, so that many shapes do not make `jit` warn of tracing again.
    """
    op, taken = call.op, kernel.parameters(call.op)
    function = partial(kernel.function, **{x: call.attributes[x] for x in taken.attributes})
    expected = looping.item_outputs(call) if op.shapes else call.kernel_outputs

    def item(*inputs: Any) -> Any:
        pairs = zip(op.inputs, inputs, strict=True)
        result = function(*[x for declared, x in pairs if op.goes_to_kernel(declared.name)])
        check_outputs(op, kernel, call.device.backend, result, expected)
        return tuple(result) if len(op.outputs) > 1 else result

    compiled = jit(_over_batch(call, item) if op.shapes else item)
    return lambda *inputs, **_: compiled(*inputs)


def for_arrays(call: Call, kernel: Kernel) -> Callable[..., Any]:
    """Return the kernel as a function of flat arrays."""
    compiled = for_tensors(call, kernel)

    def run(*inputs: Any) -> Any:
        with unstaged():  # a kernel gives arrays, even while `jit` is tracing
            return on_behalf_of((call.op.name,), compiled, *call.regroup(inputs))

    return run


def _over_batch(call: Call, item: Callable[..., Any]) -> Callable[..., Any]:
    """Nest a `vmap` for each batch dim. An input that is broadcast along one is shared."""
    assert call.op.shapes is not None
    patterns, batch = call.op.shapes, looping.batch_of(call)
    pairs = list(zip(patterns.inputs, call.kernel_inputs, strict=True))
    owns = [pattern.batch_of(meta.shape) if meta else () for pattern, meta in pairs]
    mapped = item
    for axis in range(-1, -len(batch) - 1, -1):
        flags = (len(own) >= -axis and own[axis] == batch[axis] for own in owns)
        mapped = vmap(mapped, tuple(0 if flag else None for flag in flags))

    def without_shared_dims(x: Any, own: Sequence[int]) -> Any:
        shared = [i for i, size in enumerate(own) if size != batch[i - len(own)]]
        return ops.squeeze(x, shared) if shared else x

    def whole(*inputs: Any) -> Any:
        given = zip(patterns.inputs, inputs, strict=True)
        moved = (x if x is None else p.batch_first(x) for p, x in given)
        result, places = mapped(*map(without_shared_dims, moved, owns)), iter(patterns.outputs)
        return call.op.map_result(lambda y: next(places).batch_in_place(y), result)

    return whole
