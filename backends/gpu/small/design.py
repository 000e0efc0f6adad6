"""How a kernel of this folder is fitted to a call, from shapes and dtypes alone."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from phi.backends.gpu.compiler import runs_cuda
from phi.core.dtypes import DType

WARP = 32
_SHARED_BYTES = 47 * 1024  # of the 48 KiB that a block gets on every GPU, the tiles' share

Shape = tuple[int, int]


class Design(NamedTuple):
    """A kernel and its compile-time constants. Its operands are the inputs, then `outputs`."""

    kernel: str
    constants: dict[str, int]
    outputs: tuple[int | None, ...] = (0,)  # positions among the op's. None is a null pointer.
    transposed: tuple[int, ...] = ()  # the operands of which the kernel sees the transpose
    vectors: tuple[int, ...] = ()  # the inputs that have one core dim, and not two
    reason: Callable[[int], str] | None = None  # describes a failure, if the kernel can fail


def team_for(dtype: DType, elements: float, words: int) -> int:
    """Return the fewest lanes that hold this many elements in `words` registers each."""
    return min(WARP, power_of_two(elements * dtype.itemsize / 4 / words))


def power_of_two(at_least: float) -> int:
    return 1 << (max(math.ceil(at_least), 1) - 1).bit_length()


def height_for(team: int, shape: Shape, row_cost: float = 1, pivots: bool = False) -> int:
    """Choose the grid on which a lane has least to do in a step.

    That is its elements, and a shuffle for each row and column that other lanes share. Choosing and
    dividing by `pivots` costs much for each row, shared or not.
    """

    def cost(height: int) -> float:
        rows, columns = -(-shape[0] // height), -(-shape[1] * height // team)
        per_row = 16 if pivots else row_cost * (height < team)
        return rows * columns + per_row * rows + columns * (height > 1)

    return min((team >> shift for shift in range(team.bit_length())), key=cost)


def with_room(team: int, dtype: DType, *tiles: Shape) -> int | None:
    """Enlarge a team until a warp's tiles fit in shared memory. None if this kernel cannot run."""
    while team <= WARP and runs_cuda():
        if WARP // team * _padded_bytes(team, dtype, tiles) <= _SHARED_BYTES:
            return team
        team *= 2
    return None


def _padded_bytes(team: int, dtype: DType, tiles: Sequence[Shape]) -> int:
    """Bound the size of `Tile` in tile.cuh, whatever its layout."""

    def pitch(length: int) -> int:
        return length if team == 1 else max((-(-length // unit) | 1) * unit for unit in (1, 2, 4))

    elements = sum(max(m * pitch(n), n * pitch(m)) for m, n in tiles)
    return elements * dtype.itemsize + len(tiles) * min(256, 8 * team * dtype.itemsize)
