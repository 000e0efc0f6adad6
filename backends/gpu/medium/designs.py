"""The design for each op, or None for a call that does not suit it. These are the `when`s.

The limits come from timing these kernels beside the vendor's routines on an H100.
"""

from __future__ import annotations

from typing import Any

from phi.backends.common import checks
from phi.backends.common.conditions import batch_size
from phi.backends.gpu.compiler import runs_cuda
from phi.backends.gpu.design import SHARED_BYTES, WARP, Design, needs_large_copy
from phi.core.meta import Meta

_CHOLESKY_SIDE, _MATMUL_SIDE = 16, 32  # of a block's square, as in their .cu files
# By the size of an element: more would overflow the registers, or take too long to compile.
_MAX_CHOLESKY_ROWS = {4: 256, 8: 208, 16: 144}
_MAX_COLUMN_BYTES = 4096  # of a triangle, whose panel must fit in shared memory
_MAX_SOLVED_COLUMNS = 2048  # of the whole batch, unless each triangle has few
_FEW_BLOCKS = 256  # so few that a launch takes as long as one of them
_MAX_MATMUL_DEPTH, _MAX_MATMUL_CUBES = 256, 1024


def medium_cholesky(x: Meta, upper: bool) -> Design | None:
    n = x.shape[-1]
    if not 0 < n <= _MAX_CHOLESKY_ROWS[x.dtype.itemsize]:
        return None
    more = {"transposed": (0,) * upper, "reason": checks.not_positive_definite}
    return _design("cholesky", {"TILES": -(-n // _CHOLESKY_SIDE)}, 1, (n, upper), **more)


def medium_cholesky_solve(x: Meta, y: Meta, upper: bool) -> Design | None:
    reason = checks.singular_triangle
    return _substitution("cholesky_solve", y, x, upper, transposed=(1,) * upper, reason=reason)


def medium_triangular_solve(
    x: Meta, y: Meta, upper: bool, transpose: bool, unitriangular: bool
) -> Design | None:
    reason = None if unitriangular else checks.singular_triangle
    more = {"transposed": (0,) * transpose, "reason": reason}
    return _substitution("triangular_solve", x, y, upper != transpose, unitriangular, **more)


def medium_solve(x: Meta, y: Meta) -> Design | None:
    """Its operands are the factors of `x`, then `y`, then the pivots."""
    return _substitution("solve", x, y, vectors=(2,), reason=checks.singular)


def medium_inverse(x: Meta) -> Design | None:
    return medium_solve(x, x)


def medium_matmul(x: Meta, y: Meta) -> Design | None:
    (m, k), n = x.shape[-2:], y.shape[-1]
    down, deep, across = (-(-side // _MATMUL_SIDE) for side in (m, k, n))
    if not 0 < batch_size(x, y) * down * deep * across <= _MAX_MATMUL_CUBES:
        return None
    return _design("matmul", {}, down * across, (m, k, n)) if k <= _MAX_MATMUL_DEPTH else None


def _substitution(
    name: str, triangle: Meta, right: Meta, *flags: int, **more: Any
) -> Design | None:
    (n, k), count, size = right.shape[-2:], batch_size(triangle, right), right.dtype.itemsize
    if not 0 < n * size <= _MAX_COLUMN_BYTES or needs_large_copy(triangle, right, (n, k)):
        return None
    if k == 0 or (k > max(n, WARP) and count * k > _MAX_SOLVED_COLUMNS):
        return None
    threads = -(-n // WARP) * WARP
    columns = 1 if k == 1 else 4 if k <= 4 or count * k <= 4 * _FEW_BLOCKS else 8
    depth = next(
        depth
        for depth in (32, 16, 8)
        if depth * size <= 256
        and (threads * (depth + 1) + 2 * depth * columns) * size <= SHARED_BYTES
    )
    constants = {"THREADS": threads, "COLUMNS": columns, "DEPTH": depth}
    return _design(name, constants, -(-k // columns), (n, k, *flags), **more)


def _design(
    name: str, constants: dict[str, int], blocks: int, numbers: tuple[int, ...], **more: Any
) -> Design | None:
    design = Design(f"medium/{name}", constants, blocks=blocks, numbers=numbers, **more)
    return design if runs_cuda() else None
