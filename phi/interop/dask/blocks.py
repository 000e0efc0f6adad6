"""A graph with one task for each chunk of a batch, which computes all the outputs of that chunk."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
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
from phi.core.errors import InvalidArgument, InvalidType, LinAlgError
from phi.core.meta import Meta
from phi.core.tensor import Tensor


class Operand(NamedTuple):
    """An argument of `blockwise`, and the names of its axes, or None if it is not an array."""

    value: Any
    axes: tuple[str, ...] | None


class Task:
    """The work on one chunk. It takes the chunk's start along each batch axis, and then inputs."""

    def __init__(self, rank: int) -> None:
        self.rank = rank
        self.mode: failures.Mode = "nan" if failures.policy.get().mode == "nan" else "raise"

    def __call__(self, *arguments: Any) -> tuple[Any, ...]:
        """Return the flat outputs."""
        inputs = list(map(_only_chunk, arguments[self.rank :]))
        with failures.errstate(linalg=self.mode):
            try:
                return tuple(self.run(*inputs))
            except LinAlgError as error:
                if error.indices and (axes := self.batch_axes_in(error, inputs)):
                    _shift(error, axes, [start.item() for start in arguments[: self.rank]])
                raise

    def run(self, *inputs: Any) -> Sequence[Any]:
        """Compute the flat outputs."""
        raise NotImplementedError

    def batch_axes_in(self, error: LinAlgError, inputs: Sequence[Any]) -> int:
        """Tell with how many of the last batch axes the indices of an error begin."""
        raise NotImplementedError


def check(name: str, x: Any) -> None:
    """Refuse what cannot stand beside a Dask array."""
    if isinstance(x, Tensor):
        raise InvalidType(
            f"{name} is a phi.Tensor, beside a Dask array; no gradient passes through a graph, "
            "so differentiate each chunk inside it"
        )
    if not isinstance(x, da.Array):
        foreign.refuse(x.__class__, f"{name}, beside a Dask array, is", "convert one of them")


def describe(name: str, x: Any, core_rank: int) -> Meta:
    """Return the Meta of a Dask array. Only its batch dims may be unknown."""
    if any(map(math.isnan, x.shape[max(x.ndim - core_rank, 0) :])):
        raise InvalidArgument(
            f"{name} has chunks of unknown size outside its batch dims; "
            "call its compute_chunk_sizes()"
        )
    try:
        return Meta([None if math.isnan(size) else size for size in x.shape], x.dtype)
    except InvalidType as error:
        raise InvalidType(f"{name}: {error}") from None


def batch_axes(rank: int) -> tuple[str, ...]:
    """Name axes from the last, as broadcasting aligns them."""
    return tuple(f"batch{i}" for i in range(-rank, 0))


def with_whole_cores(x: Any, position: int, core_rank: int) -> Operand:
    """Put each item in one chunk. If that makes the chunks too large, cut the batch anew."""
    if not isinstance(x, da.Array):
        if x is None or device_of(x) is None:
            return Operand(x, None)
        x = da.from_array(x, chunks=-1)
    rank = x.ndim - core_rank
    whole = {axis: -1 for axis, size in enumerate(x.shape) if axis >= rank or size < 2}
    if any(x.numblocks[axis] > 1 for axis in whole):
        joined = x.rechunk(whole)
        limit = parse_bytes(config.get("array.chunk-size"))
        is_large = not math.isnan(x.size) and math.prod(joined.chunksize) * x.itemsize > limit
        x = x.rechunk(dict.fromkeys(range(rank), "auto") | whole) if is_large else joined
    cores = (f"input{position}-{axis}" for axis in range(core_rank))
    return Operand(x, (*batch_axes(rank), *cores))


def for_each_chunk(name: str, task: Callable[..., Any], rank: int, operands: list[Operand]) -> Any:
    """Return an array with the batch's chunks, each of which is the result of a task."""
    batch = batch_axes(rank)
    for axis in batch:
        if len(places := _unknown_chunks(name, axis, operands)) > 1:
            task = partial(_if_sizes_agree, name, {rank + i: dim for i, dim in places}, task)
    chunks, arrays = da.unify_chunks(*chain.from_iterable(operands))
    # Each task gets the position of its chunk, from arrays with one item for each chunk.
    starts = [
        Operand(da.from_array(np.array([0, *accumulate(chunks[axis][:-1])]), 1), (axis,))
        for axis in batch
    ]
    aligned = [x._replace(value=array) for x, array in zip(operands, arrays, strict=True)]
    return da.blockwise(
        task,
        batch,
        *chain.from_iterable([*starts, *aligned]),
        token=name,
        align_arrays=False,
        adjust_chunks={axis: chunks[axis] for axis in batch},
        meta=np.empty((0,) * rank, object),
    )


def _unknown_chunks(name: str, axis: str, operands: list[Operand]) -> list[tuple[int, int]]:
    """Find each operand, and its dim, that has several chunks of unknown size along an axis.

    Those cannot be cut anew, so they can only be paired as they come.
    """
    places = [(i, x.axes.index(axis)) for i, x in enumerate(operands) if x.axes and axis in x.axes]
    cuts = {(i, dim): operands[i].value.chunks[dim] for i, dim in places}
    kinds = {(math.isnan(sum(sizes)), len(sizes)) for sizes in cuts.values() if sum(sizes) != 1}
    if len(kinds) > 1 and any(is_unknown for is_unknown, _ in kinds):
        raise _cannot_line_up(name)
    return [place for place, sizes in cuts.items() if len(sizes) > 1 and math.isnan(sum(sizes))]


def _if_sizes_agree(name: str, dims: dict[int, int], task: Any, *arguments: Any) -> Any:
    """Run a task, unless a chunk that happens to have one item would broadcast."""
    if len({_only_chunk(arguments[i]).shape[dim] for i, dim in dims.items()}) > 1:
        raise _cannot_line_up(name)
    return task(*arguments)


def _cannot_line_up(name: str) -> InvalidArgument:
    return InvalidArgument(
        f"{name}: a batch with chunks of unknown size cannot be lined up with one that is cut "
        "in another way; call its compute_chunk_sizes()"
    )


def output(results: Any, position: int, meta: Meta, rank: int, like: Any) -> Any:
    """Return one output of the tasks, which has `rank` batch dims."""
    core = {f"output-{i}": size for i, size in enumerate(meta.shape[rank:])}
    return da.blockwise(
        _pick,
        (*batch_axes(rank), *core),
        *Operand(results, batch_axes(results.ndim)),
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


def _shift(error: LinAlgError, axes: int, starts: list[Any]) -> None:
    """Make an error's indices, which are into one chunk, indices into the whole batch."""
    local = error.indices
    start = [*starts[-axes:], *[0] * (len(local[0]) - axes)]
    if any(map(math.isnan, start)):
        error.add_note("These positions are within one chunk, since its start is unknown.")
        return
    error.indices = list(map(tuple, np.add(local, list(map(int, start))).tolist()))
    old, new = (f"matrix {list(indices[0])}" for indices in (local, error.indices))
    error.args = (str(error).replace(old, new, 1),)
    error.add_note("These are the failures of one chunk. Other chunks may have more.")
