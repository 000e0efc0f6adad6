"""The graph of `phi.vmap(f)`: each chunk along the mapped axis is one call, compiled under jit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from itertools import count
from typing import Any

import dask.array as da
import numpy as np

from phi.compiler import compiling, signatures
from phi.core.devices.backend import Device, device_of, host
from phi.core.errors import InvalidArgument, LinAlgError, Unimplemented
from phi.core.foreign import JitCall, VmapCall
from phi.core.meta import Meta, placed, with_shape
from phi.infermeta.algebra import axis_of
from phi.interop.dask import blocks
from phi.interop.shipping import frozen
from phi.transforms import batching, carries, containers
from phi.transforms.programs import picked, scattered
from phi.transforms.staging import stage

_ARGUMENT = "vmap: an argument"
# The traced arguments of the function under jit that is building a graph, if there is one.
_traced: ContextVar[list[Any] | None] = ContextVar("traced", default=None)


def jit(call: JitCall, /) -> Any:
    """Let a function build its graph. What it maps is compiled where the chunks are."""
    args, kwargs = signatures.with_traced(call.arguments, call.values)
    token = _traced.set(call.values)
    try:
        return call.function(*args, **kwargs)
    finally:
        _traced.reset(token)


def described(values: Sequence[Any], /) -> list[Any]:
    """Refuse, since no kernel ever sees the whole of a Dask array."""
    raise Unimplemented("jit: to explain a call on Dask arrays, pass one chunk, as a NumPy array")


def vmap(call: VmapCall, /) -> Any:
    """Return the lazy results of a mapped function."""
    arguments = call.arguments, call.wholes
    leaves = containers.leaves(arguments)
    axes = [*call.axes, *[None] * (len(leaves) - len(call.axes))]
    for x in leaves:
        blocks.check(_ARGUMENT, x)
    leaves = [x if i is None else _batch_first(x, i) for x, i in zip(leaves, axes, strict=True)]
    is_input = list(map(_is_input, leaves))
    inputs, axes = picked(leaves, is_input), [i if i is None else 0 for i in picked(axes, is_input)]
    sizes = {x.shape[0] for x, axis in zip(inputs, axes, strict=True) if axis == 0}
    if len(known := sorted(size for size in sizes if not np.isnan(size))) > 1:
        raise InvalidArgument(f"vmap: the mapped axes must have one size, got {known}")

    template = containers.with_leaves(arguments, scattered([0] * len(inputs), is_input, leaves))
    for_item = partial(_for_item, call.function, template, is_input)
    mapped = batching.vmap(for_item, tuple(axes), containers.map_leaves(lambda _: 0, call.out_axes))
    like = next(x for x in inputs if isinstance(x, da.Array))
    device = device_of(like._meta) or host()
    metas = [_describe(x, axis, device) for x, axis in zip(inputs, axes, strict=True)]
    result, outputs = _infer(mapped, metas)
    out_axes = batching.axes_of_leaves(call.out_axes, result, "out_axes")

    operands = [
        blocks.with_whole_cores(x, i, metas[i].ndim - (axes[i] == 0)) for i, x in enumerate(inputs)
    ]
    task = _MappedTask(mapped, axes, is_compiled=_traced.get() is not None)
    chunks = blocks.for_each_chunk("vmap", frozen(task), 1, operands)

    def lazy(position: int, meta: Meta, axis: int | None) -> Any:
        if axis is None:  # any chunk gives the same
            return blocks.output(chunks.blocks[:1], position, meta, 0, like)
        whole = blocks.output(chunks, position, meta, 1, like)
        return da.moveaxis(whole, 0, axis_of(axis, meta.ndim, "vmap: out_axes"))

    return containers.with_leaves(result, map(lazy, count(), outputs, out_axes))


def _batch_first(x: Any, axis: int) -> Any:
    if not isinstance(x, da.Array):
        return batching.batch_first(x, axis)
    return da.moveaxis(x, axis_of(axis, x.ndim, "vmap: in_axes"), 0)


def _is_input(x: Any) -> bool:
    """Tell whether a leaf goes to each task. The rest is part of the function, and so static."""
    if isinstance(x, da.Array) or device_of(x):
        return True
    # Equal ints may be one object, so a traced one cannot be told from a static one.
    return not isinstance(x, int) and any(x is value for value in _traced.get() or ())


def _describe(x: Any, axis: int | None, device: Device) -> Meta:
    """Return the Meta of an input, for a chunk of one item."""
    if isinstance(x, da.Array):
        meta = blocks.describe(_ARGUMENT, x, x.ndim - (axis == 0))
        meta = placed(meta.shape, meta.dtype, device)
    else:
        meta = carries.described(x, device, _ARGUMENT)
    return meta if axis is None else with_shape(meta, (1, *meta.shape[1:]))


def _infer(mapped: Callable[..., Any], metas: list[Meta]) -> tuple[Any, list[Meta]]:
    """Trace a function. Return the nesting of its result, and the Meta of each leaf."""
    results: list[Any] = []

    def flat(*values: Any) -> list[Any]:
        results[:] = [mapped(*values)]
        return containers.leaves(results)

    program, captured = stage(flat, metas, False)
    for x in captured:
        blocks.check("vmap: a value that the function reads", x)
    return results[0], [var.meta for var in program.outputs]


def _for_item(function: Any, template: Any, is_input: list[bool], *inputs: Any) -> Any:
    leaves = scattered(inputs, is_input, containers.leaves(template))
    (args, kwargs), wholes = containers.with_leaves(template, leaves)
    return function(*map(wholes.get, count(), args), **kwargs)


class _MappedTask(blocks.Task):
    def __init__(self, mapped: Callable[..., Any], axes: list[Any], is_compiled: bool) -> None:
        super().__init__(1)
        self.mapped, self.axes = mapped, axes
        self.function = compiling.jit(mapped) if is_compiled else mapped

    def run(self, *inputs: Any) -> Sequence[Any]:
        return containers.leaves(self.function(*inputs))

    def batch_axes_in(self, error: LinAlgError, inputs: Sequence[Any]) -> int:
        """What fails with no item at all is shared by the items, and has no mapped axis."""
        try:
            self.mapped(
                *[x if i is None else x[:0] for x, i in zip(inputs, self.axes, strict=True)]
            )
        except LinAlgError:
            return 0
        return min(len(error.indices[0]), 1)
