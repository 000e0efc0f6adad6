"""Running an algorithm of `lanes` on a batch: where each element goes in its tile, and back.

A tile holds the matrices of a few items interleaved, so that one vector is the same element of
them all. Strides, transposes, triangles and broadcasting all become a table of moves, which leaves
each algorithm one case to handle, and copies no operand.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phi.backends.cpu import threads
from phi.backends.cpu.lanes import ALGORITHMS, ELEMENT_BYTES, RUN_BYTES
from phi.core.dtypes import DType, is_complex, limits_of

_SHARE_BYTES = 1 << 16  # of tiles are taken by a thread at a time
_THREAD_BYTES = 20 << 16  # of tiles, with the cheapest work, repay waking a thread

Part = Literal["all", "lower", "upper"]
_Shape = tuple[int, ...]


class Slot(NamedTuple):
    """A matrix in the tile. Its top left corner is read from `source` and written to `target`.

    Only the part `reads` of the source is used. Outside `writes`, the target gets zeros.
    """

    shape: _Shape
    source: Any = None
    target: Any = None
    reads: Part = "all"
    writes: Part = "all"
    is_real: bool = False


def run(
    name: str, dtype: DType, batch: _Shape, slots: Sequence[Slot], option: int = 0
) -> NDArray[np.intp] | None:
    """Run an algorithm on every item. Return the flat positions of any that need a fallback."""
    count, width = math.prod(batch), ELEMENT_BYTES // dtype.itemsize
    drive, algorithm = _code(name, dtype)
    header, size = _layout(dtype, tuple([(slot.shape, slot.is_real) for slot in slots]))
    ports: tuple[list[int], list[int]] = [], []  # for reading and for writing
    kept = []  # the tables, while the driver has their addresses
    for slot, place in zip(slots, header.places, strict=True):
        for writes, array, part in (
            (False, slot.source, slot.reads),
            (True, slot.target, slot.writes),
        ):
            if array is not None and array.size:
                core = array.dtype, array.shape[-2:], array.strides[-2:]
                moves = _moves(*core, part, place, header.spare[writes], writes)
                step = _batch_step(array, batch)
                offsets = _item_offsets(array, batch) if step is None else None
                kept.append((moves, offsets))
                listed = 0 if offsets is None else offsets.ctypes.data
                ports[writes].extend((array.ctypes.data, step or 0, listed, *moves.words))
    table, tiles = np.array(ports[0] + ports[1], np.int64), -(-count // width)
    fallback_mask = np.zeros(tiles, np.uint16)  # a bit for each lane
    share = width * max(1, _SHARE_BYTES // size)
    job = (algorithm, option, table, len(ports[0]) // 6, width, header.words, fallback_mask)

    def loop(queue: Any) -> None:
        drive(*job, np.empty(size // 8 + 8, np.int64), queue)

    threads.share_out(loop, count, share, tiles * size * ALGORITHMS[name] / _THREAD_BYTES)
    if not np.count_nonzero(fallback_mask):
        return None
    groups = np.flatnonzero(fallback_mask)
    rows, lanes = np.nonzero(fallback_mask[groups, None] >> np.arange(width) & 1)
    positions: NDArray[np.intp] = groups[rows] * width + lanes
    return positions[positions < count]


@threads.load_once
def _code(name: str, dtype: DType) -> tuple[Callable[..., None], int]:
    from phi.backends.cpu.lanes import driver

    return driver.driver(limits_of(dtype).bits), driver.algorithm(name, dtype).address


class _Header(NamedTuple):
    """What a tile starts with: the slots' descriptions, an element to discard, and a zero one."""

    words: NDArray[np.int64]
    places: list[tuple[int, int, int]]  # each slot's offset, and its strides down and across
    spare: tuple[int, int]


@lru_cache(maxsize=256)
def _layout(dtype: DType, slots: tuple[tuple[_Shape, bool], ...]) -> tuple[_Header, int]:
    discard = len(slots) * ELEMENT_BYTES
    size = discard + 2 * ELEMENT_BYTES
    words, places = np.zeros(size // 8, np.int64), []
    for number, ((rows, columns), is_real) in enumerate(slots):
        across = ELEMENT_BYTES // (2 if is_real and is_complex(dtype) else 1)
        down = (columns | 1) * ELEMENT_BYTES  # odd, or a column would fall in few cache sets
        words[4 * number : 4 * number + 4] = size, rows, columns, down
        places.append((size, down, across))
        size += rows * down
    return _Header(words, places, (discard, discard + ELEMENT_BYTES)), size


class _Moves(NamedTuple):
    """Rows of an offset in a matrix, and the places in the tile of the numbers from there on."""

    table: NDArray[np.int64]
    words: tuple[int, int, bool]  # the table's address, its length, and whether rows are runs


@lru_cache(maxsize=1024)
def _moves(
    dtype: DType,
    shape: _Shape,
    strides: _Shape,
    part: Part,
    place: _Shape,
    spare: int,
    writes: bool,
) -> _Moves:
    start, down, across = place
    number_bytes = limits_of(dtype).bits // 8
    i, j, imaginary = np.indices((*shape, dtype.itemsize // number_bytes)).reshape(3, -1)
    offsets = i * strides[0] + j * strides[1] + imaginary * number_bytes
    places = start + i * down + j * across + imaginary * (ELEMENT_BYTES // 2)
    inside = {"all": i >= 0, "lower": i >= j, "upper": i <= j}[part]
    # A run may cover gaps, but never leaves the matrix's own stretch of memory.
    last_run = int(offsets.max()) + number_bytes - RUN_BYTES
    has_runs = last_run >= offsets.min() and not (offsets % number_bytes).any()
    known = {}
    if writes:
        places = np.where(inside, places, spare)
        known = dict(zip(offsets.tolist(), places.tolist(), strict=True))
    else:
        offsets, places = offsets[inside], places[inside]
    rows: list[list[int]] = []
    previous = None
    for offset, own in sorted(zip(offsets.tolist(), places.tolist(), strict=True)):
        if not has_runs or not rows or offset >= rows[-1][0] + RUN_BYTES or offset == previous:
            first = min(offset, last_run) if has_runs else offset
            rows.append([first, *(known.get(first + k * number_bytes, spare) for k in range(4))])
        rows[-1][1 + (offset - rows[-1][0]) // number_bytes] = own
        previous = offset
    table = np.array(rows, np.int64)
    return _Moves(table, (table.ctypes.data, len(table), bool(has_runs)))


def operands(batch: _Shape, *arrays: Any) -> tuple[_Shape, ...] | None:
    """Return each array's address, batch step and two strides, or None if a step varies."""
    found = []
    for array in arrays:
        if (step := _batch_step(array, batch)) is None:
            return None
        (rows, columns), (down, across) = array.shape[-2:], array.strides[-2:]
        found.append((array.ctypes.data, step, down * (rows > 1), across * (columns > 1)))
    return tuple(found)


def _batch_step(array: Any, batch: _Shape) -> int | None:
    """Return the bytes from one item's matrix to the next, or None if they vary."""
    if len(batch) == 1:
        return array.strides[0] if array.shape[:-2] == batch else 0
    axes = _batch_axes(array, batch)
    is_even = all(outer == size * inner for (_, outer), (size, inner) in pairwise(axes))
    return axes[-1][1] if is_even else None


def _item_offsets(array: Any, batch: _Shape) -> Any:
    axes = [np.arange(size, dtype=np.int64) * stride for size, stride in _batch_axes(array, batch)]
    return reduce(np.add.outer, axes).reshape(-1)


def _batch_axes(array: Any, batch: _Shape) -> list[tuple[int, int]]:
    own = zip(array.shape[:-2], array.strides, strict=False)
    strides = [0] * (len(batch) + 2 - array.ndim) + [step * (size > 1) for size, step in own]
    return [axis for axis in zip(batch, strides, strict=True) if axis[0] > 1] or [(1, 0)]
