"""The Dask bridge: an op with a shape signature runs lazily, a chunk of the batch at a time."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from dask import config
from dask.array.utils import meta_from_array
from dask.utils import parse_bytes

from phi.core import foreign
from phi.core.devices import failures
from phi.core.devices.backend import device_of
from phi.core.dispatch import plans, registry
from phi.core.dispatch.analysis import analyse
from phi.core.errors import InvalidArgument, InvalidType, LinAlgError, PhiError, Unimplemented
from phi.core.meta import Meta
from phi.core.records.call import BoundOp, bind, in_op
from phi.core.records.op import Op
from phi.core.tensor import Tensor
from phi.interop.shipping import with_libraries

__all__ = ["key", "plan", "with_libraries"]


class _Operand(NamedTuple):
    """An argument of `blockwise`, and the names of its axes, or None if it is not an array."""

    value: Any
    axes: tuple[str, ...] | None


def key(array: Any, /) -> Hashable:
    """Return an array's part in the key of a plan. Plans serve every shape and dtype."""
    cls: type = type(array)
    return cls


def plan(bound: BoundOp, inputs: Sequence[Any], /) -> Callable[..., Any]:
    """Return the function that builds the graph of a call."""
    op = bound.op
    try:
        if op.shapes is None:
            raise Unimplemented(
                "only an op with a shape signature takes Dask arrays, since nothing else tells "
                "its batch dims; use Dask's own function, or call the op in map_blocks"
            )
        if not op.shapes.is_batch_first:
            raise Unimplemented("Dask arrays need each `...` of the shape signature to come first")
        for declared, x in zip(op.inputs, inputs, strict=True):
            _check(declared.name, x)
        values = [item.normalise(bound.attributes[item.name]) for item in op.attributes]
    except PhiError as error:
        raise in_op(op, error) from None
    return lambda *given: _lazily(op, given, values)


def _check(name: str, x: Any) -> None:
    if isinstance(x, Tensor):
        raise InvalidType(
            f"{name} is a phi.Tensor, beside a Dask array; no gradient passes through a graph, "
            "so differentiate each chunk inside it"
        )
    if not isinstance(x, da.Array):
        foreign.refuse(x.__class__, f"{name}, beside a Dask array, is", "convert one of them")


def _lazily(op: Op, given: Sequence[Any], attributes: list[Any]) -> Any:
    assert op.shapes is not None
    pairs = zip(op.inputs, given, strict=True)
    bound, described = bind(op, [_described(op, item.name, x) for item, x in pairs], attributes)
    described = plans.normalise(bound, described)
    if any(isinstance(x, Meta) for x in given):
        return plans.invoke(bound, described)
    call = analyse(bound, described)
    if not all(meta.is_known for meta in call.outputs if meta):
        raise Unimplemented(f"{op.name}: its shapes depend on values, so its chunks would not fit")
    operands = []
    for i, pattern in enumerate(op.shapes.inputs):
        x = given[i] if isinstance(given[i], da.Array) else described[i]
        operands.append(_with_whole_cores(x, i, len(pattern.dims) - len(call.absent_in[i])))
    rank = max(sum(axis.startswith("batch") for axis in x.axes or ()) for x in operands)
    batch = _batch_axes(rank)
    chunks, arrays = da.unify_chunks(*chain.from_iterable(operands))
    is_split = any(len(chunks[axis]) > 1 for axis in batch)
    if is_split and not all(pattern.batched for pattern in op.shapes.outputs):
        raise Unimplemented(f"{op.name}: an output has no `...`, so the batch must be one chunk")

    # Each task gets the position of its chunk, from arrays with one item for each chunk.
    starts = [
        _Operand(da.from_array(np.array([0, *accumulate(chunks[axis][:-1])]), 1), (axis,))
        for axis in batch
    ]
    aligned = [x._replace(value=array) for x, array in zip(operands, arrays, strict=True)]
    mode: failures.Mode = "nan" if failures.policy.get().mode == "nan" else "raise"
    results = da.blockwise(
        with_libraries(_Task(op, attributes, rank, mode)),
        batch,
        *chain.from_iterable([*starts, *aligned]),
        token=op.name,
        align_arrays=False,
        adjust_chunks={axis: chunks[axis] for axis in batch},
        meta=np.empty((0,) * rank, object),
    )
    like = next(x for x in given if isinstance(x, da.Array))
    outputs = [
        meta and _output(results, position, meta, batch * pattern.batched, like)
        for position, (pattern, meta) in enumerate(
            zip(op.shapes.outputs, call.outputs, strict=True)
        )
    ]
    return outputs[0] if len(outputs) == 1 else tuple(outputs)


def _described(op: Op, name: str, x: Any) -> Any:
    """Return the Meta of a Dask array, and any other input as it is."""
    if not isinstance(x, da.Array):
        return x
    if any(map(math.isnan, x.shape)):
        raise InvalidArgument(
            f"{op.name}: {name} has chunks of unknown size; call its compute_chunk_sizes()"
        )
    try:
        return Meta(x.shape, x.dtype)
    except InvalidType as error:
        raise InvalidType(f"{op.name}: {name}: {error}") from None


def _batch_axes(rank: int) -> tuple[str, ...]:
    """Name axes from the last, as broadcasting aligns them."""
    return tuple(f"batch{i}" for i in range(-rank, 0))


def _with_whole_cores(x: Any, position: int, core_rank: int) -> _Operand:
    """Put each item in one chunk. If that makes the chunks too large, cut the batch anew."""
    if not isinstance(x, da.Array):
        if x is None or device_of(x) is None:
            return _Operand(x, None)
        x = da.from_array(x, chunks=-1)
    rank = x.ndim - core_rank
    whole = {axis: -1 for axis, size in enumerate(x.shape) if axis >= rank or size < 2}
    if any(x.numblocks[axis] > 1 for axis in whole):
        joined = x.rechunk(whole)
        limit = parse_bytes(config.get("array.chunk-size"))
        fits = math.prod(joined.chunksize) * x.itemsize <= limit
        x = joined if fits else x.rechunk(dict.fromkeys(range(rank), "auto") | whole)
    cores = (f"input{position}-{axis}" for axis in range(core_rank))
    return _Operand(x, (*_batch_axes(rank), *cores))


def _output(results: Any, position: int, meta: Meta, batch: tuple[str, ...], like: Any) -> Any:
    core = {f"output-{i}": size for i, size in enumerate(meta.shape[len(batch) :])}
    return da.blockwise(
        _pick,
        (*batch, *core),
        *_Operand(results, _batch_axes(results.ndim)),
        position=position,
        new_axes=core,
        meta=meta_from_array(like, meta.ndim, meta.dtype),
    )


def _pick(results: Any, position: int) -> Any:
    return _only_chunk(results)[position]


def _only_chunk(chunks: Any) -> Any:
    """Dask gives a list of chunks for each axis that the result lacks. Here each has one."""
    while isinstance(chunks, list):
        [chunks] = chunks
    return chunks


class _Task:
    """An op's call on one chunk. It takes the chunk's start along each batch axis, then inputs."""

    def __init__(self, op: Op | str, attributes: list[Any], rank: int, mode: failures.Mode) -> None:
        self.op, self.attributes, self.rank, self.mode = registry.get_op(op), attributes, rank, mode

    def __reduce__(self) -> tuple[Any, ...]:
        return _Task, (self.op.name, self.attributes, self.rank, self.mode)

    def __call__(self, *arguments: Any) -> tuple[Any, ...]:
        inputs = list(map(_only_chunk, arguments[self.rank :]))
        try:
            with failures.errstate(linalg=self.mode):
                result = plans.invoke(*bind(self.op, inputs, self.attributes))
        except LinAlgError as error:
            _shift(error, [start.item() for start in arguments[: self.rank]])
            raise
        return tuple(self.op.flatten_result(result))


def _shift(error: LinAlgError, start: list[int]) -> None:
    """Make an error's indices, which are into one chunk, indices into the whole batch."""
    local = error.indices
    if local and 0 < len(local[0]) <= len(start):
        error.indices = list(map(tuple, np.add(local, start[-len(local[0]) :]).tolist()))
        old, new = (f"matrix {list(indices[0])}" for indices in (local, error.indices))
        error.args = (str(error).replace(old, new, 1),)
        error.add_note("These are the failures of one chunk. Other chunks may have more.")
