"""Choosing how many lanes share a matrix, and the grid on which they stand."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from phi.backends.gpu.compiler import runs_cuda
from phi.backends.gpu.launch_config import SHARED_BYTES, WARP, Shape
from phi.core.dtypes import DType

Cost = Callable[[int, int, int, int], float]


def team_for(dtype: DType, elements: float, words: int) -> int:
    """Return the fewest lanes that hold this many elements in `words` registers each."""
    return min(WARP, power_of_two(elements * dtype.itemsize / 4 / words))


def power_of_two(at_least: float) -> int:
    return 1 << (max(math.ceil(at_least), 1) - 1).bit_length()


def substitution_cost(rows: int, columns: int, height: int, width: int) -> float:
    """A lane pays a shuffle a step for each row and column that it shares with others."""
    return rows * (width > 1) + columns * (height > 1)


def pivoting_cost(rows: int, columns: int, height: int, width: int) -> float:
    """Each row takes part in a search and a division."""
    return 16 * rows + columns * (height > 1)


def reflection_cost(rows: int, columns: int, height: int, width: int) -> float:
    """Each row is scaled, and each column is summed across its lanes."""
    return 3 * rows + 1.5 * columns * math.log2(height)


def height_for(team: int, shape: Shape, overhead: Cost = substitution_cost) -> int:
    """Choose the grid on which a lane's elements and its `overhead` come to the least."""

    def cost(height: int) -> float:
        rows, columns = -(-shape[0] // height), -(-shape[1] * height // team)
        return rows * columns + overhead(rows, columns, height, team // height)

    return min((team >> shift for shift in range(team.bit_length())), key=cost)


def with_room(team: int, dtype: DType, *tiles: Shape) -> int | None:
    """Enlarge a team until a warp's tiles fit in shared memory. None if this kernel cannot run."""
    while team <= WARP and runs_cuda():
        if WARP // team * _padded_bytes(team, dtype, tiles) <= SHARED_BYTES:
            return team
        team *= 2
    return None


def _padded_bytes(team: int, dtype: DType, tiles: Sequence[Shape]) -> int:
    """Bound the size of `Tile` in tile.cuh, whatever its layout."""

    def pitch(length: int) -> int:
        return length if team == 1 else max((-(-length // unit) | 1) * unit for unit in (1, 2, 4))

    elements = sum(max(m * pitch(n), n * pitch(m)) for m, n in tiles)
    return elements * dtype.itemsize + len(tiles) * min(256, 8 * team * dtype.itemsize)
