"""Each op's launch configuration, or None for a call that does not suit it. These are the `when`s.

The budgets of registers come from timing every grid on an H100.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from phi.backends.common.linalg import checks
from phi.backends.common.linalg.lu import check_pivots
from phi.backends.gpu import gradient_shapes
from phi.backends.gpu.launch_config import WARP, LaunchConfig, Shape, needs_large_copy
from phi.backends.gpu.small.teams import (
    Cost,
    height_for,
    pivoting_cost,
    power_of_two,
    reflection_cost,
    substitution_cost,
    team_for,
    with_room,
)
from phi.core.devices.context import Context
from phi.core.dtypes import DType, is_complex
from phi.core.meta import Meta

MAX_SIDE = 64
MAX_PAIRED_SIDE = 32  # for Jacobi's method and for products
_MAX_NUMBERS = 64 * 64  # real ones in a team's registers: more would take too long to compile
_MAX_SOLVED_NUMBERS = 48 * 96  # of a matrix and its right-hand sides together
# How much of an LU is unrolled. The shorter code runs slower, and is for the kernels that would
# otherwise take over 3 s to compile.
_SHORT_CODE, _LONG_CODE = 700, 1100
_LEAST_FOR_QL, _WORDS_FOR_QL, _ROWS_FOR_QL = 6, 128, 4


def small_cholesky(x: Meta, upper: bool) -> LaunchConfig | None:
    n = x.shape[-1]
    grid = _grid(x.dtype, (n, n), 72)
    if grid and grid["DOWN"] ** 2 < grid["TEAM"]:  # see the assertion in cholesky.cu
        grid["DOWN"] = power_of_two(math.sqrt(grid["TEAM"]))
    transposed, reason = (0, 1) * upper, checks.not_positive_definite
    return _config(grid, "cholesky", {"N": n}, transposed=transposed, reason=reason)


def small_cholesky_grad(out: Meta, out_grad: Meta, upper: bool) -> LaunchConfig | None:
    if not gradient_shapes.fits_cholesky(out, out_grad):
        return None
    n = out.shape[-1]
    grid = _grid(out.dtype, (n, n), 16 if n <= 8 else 32, tiles=[(n, n)] * 2)
    return _config(grid, "cholesky_grad", {"N": n}, transposed=(0, 1, 2) * upper)


def small_cholesky_solve(x: Meta, y: Meta, upper: bool) -> LaunchConfig | None:
    grid = _substitution(y, x)
    reason = checks.singular_triangle
    return _config(
        grid, "cholesky_solve", {"CONJUGATED": upper}, transposed=(1,) * upper, reason=reason
    )


def small_triangular_solve(
    x: Meta, y: Meta, upper: bool, transpose: bool, unitriangular: bool
) -> LaunchConfig | None:
    grid, flags = _substitution(x, y), {"UPPER": upper != transpose, "UNIT": unitriangular}
    reason = None if unitriangular else checks.singular_triangle
    return _config(grid, "triangular_solve", flags, transposed=(0,) * transpose, reason=reason)


def small_lu(x: Meta, pivot: bool) -> LaunchConfig | None:
    m, n = x.shape[-2:]
    grid = _elimination(x.dtype, (m, n))
    return _config(grid, "lu", {"M": m, "N": n, "PIVOT": pivot}, (0, 1, 2))


def small_lu_unpack(
    x: Meta, y: Meta, unpack_ludata: bool, unpack_pivots: bool
) -> LaunchConfig | None:
    m, n = x.shape[-2:]
    grid = _grid(x.dtype, (m, max(m, n)), 32) if n else None
    constants = {"M": m, "N": n, "TRIANGLES": unpack_ludata, "PERMUTATION": unpack_pivots}
    return _config(grid, "lu_unpack", constants, (0, 1, 2), vectors=(1,), check=_check_pivots)


def _check_pivots(ctx: Context, x: Any, y: Any) -> None:
    """A bad pivot is a wrong argument, which raises under every `errstate`."""
    check_pivots(ctx, y, x.shape[-2])


def small_solve(x: Meta, y: Meta) -> LaunchConfig | None:
    n, k = y.shape[-2:]
    grid = _elimination(x.dtype, (n, n), k)
    if not grid or needs_large_copy(x, y, (n, k)):
        return None
    constants = {"N": n, "K": k, "RIGHT_DOWN": height_for(grid["TEAM"], (n, k))}
    return _config(grid, "solve", constants, reason=checks.singular)


def small_inverse(x: Meta) -> LaunchConfig | None:
    n = x.shape[-1]
    grid = _elimination(x.dtype, (n, n), n)
    constants = {"N": n, "RIGHT_DOWN": grid["DOWN"] if grid else 0}
    return _config(grid, "inverse", constants, reason=checks.singular)


def small_det(x: Meta) -> LaunchConfig | None:
    n = x.shape[-1]
    grid = _elimination(x.dtype, (n, n))
    return _config(
        grid and {**grid, "CODE": _SHORT_CODE}, "det", {"N": n, "LOGARITHM": False}, (0, None)
    )


def small_slogdet(x: Meta) -> LaunchConfig | None:
    return _variant(small_det(x), (0, 1), LOGARITHM=True)


def small_qr(x: Meta, mode: str) -> LaunchConfig | None:
    m, n = x.shape[-2:]
    k = m if mode == "complete" else min(m, n)
    grid = (
        _grid(x.dtype, (m, max(n, k)), _most_words(x.dtype), overhead=reflection_cost)
        if n
        else None
    )
    constants = {"M": m, "N": n, "K": k, "VECTORS": mode != "r"}
    return _config(grid, "qr", constants, (0, 1))


def small_qr_reflection_signs(x: Meta) -> LaunchConfig | None:
    config = small_qr(x, "complete")
    return config and config._replace(kernel="small/qr_reflection_signs", outputs=(0,))


def small_qr_grad(x: Meta, q: Meta, r: Meta, q_grad: Meta | None, r_grad: Meta | None) -> bool:
    return gradient_shapes.fits_qr(x, q, r, q_grad, r_grad) and bool(
        qr_grad_of_factors(q, r, q_grad, r_grad)
    )


def qr_grad_of_factors(
    q: Meta, r: Meta, q_grad: Meta | None, r_grad: Meta | None
) -> LaunchConfig | None:
    m, n = q.shape[-2:]
    grid = _grid(q.dtype, (n, m), 16 if m <= 8 else 32, tiles=[(m, n), (n, n)] * 2)
    constants = {"M": m, "N": n, "HAS_Q_GRAD": q_grad is not None, "HAS_R_GRAD": r_grad is not None}
    return _config(grid, "qr_grad", constants, reason=checks.singular_triangle)


def small_matmul(x: Meta, y: Meta) -> LaunchConfig | None:
    (m, k), n = x.shape[-2:], y.shape[-1]
    if not 0 < k <= MAX_PAIRED_SIDE or max(m, n) > MAX_PAIRED_SIDE:
        return None
    if needs_large_copy(x, y, (m, n)):
        return None
    tiles = [(m, k), (k, n), (m, n)]
    grid = _grid(x.dtype, (m, n), 4, max(map(math.prod, tiles)), tiles)
    return _config(grid, "matmul", {"M": m, "K": k, "N": n})


def small_eigh(x: Meta, UPLO: str) -> LaunchConfig | None:
    n = x.shape[-1]
    grid = _pairs(x.dtype, (n, n), 2 * n, (n, n))
    first = small_eigh_by_ql(x, UPLO) if n >= _LEAST_FOR_QL else None
    constants = {"N": n, "UPPER": UPLO == "U", "VECTORS": True, "IS_SECOND": bool(first)}
    return _config(grid, "eigh", constants, (0, 1), reason=checks.failed_iteration, first=first)


def small_eigh_by_ql(x: Meta, UPLO: str) -> LaunchConfig | None:
    n = x.shape[-1]
    least = power_of_two(n / _ROWS_FOR_QL)
    team = with_room(max(team_for(x.dtype, n * n, _WORDS_FOR_QL), least), x.dtype, (n, n))
    grid = {"TEAM": team, "DOWN": team} if team else None
    return _config(grid, "eigh_by_ql", {"N": n, "UPPER": UPLO == "U", "VECTORS": True})


def small_eigvalsh(x: Meta, UPLO: str) -> LaunchConfig | None:
    return _variant(small_eigh(x, UPLO), (0, None), VECTORS=False)


def small_svd(x: Meta, full_matrices: bool) -> LaunchConfig | None:
    n, m = sorted(x.shape[-2:])
    k = m if full_matrices else n
    grid = _pairs(x.dtype, (m, n), m + n, (m, k))
    if not grid:
        return None
    constants = {"M": m, "N": n, "K": k, "VECTORS": True}
    constants |= {"QR_DOWN": height_for(grid["TEAM"], (m, k), reflection_cost)}
    if x.shape[-2] == m:
        return _config(grid, "svd", constants, (0, 1, 2), reason=checks.failed_iteration)
    # If X^T = U S V^H, then X = (V^H)^T S U^T.
    return _config(grid, "svd", constants, (2, 1, 0), (0, 1, 3), reason=checks.failed_iteration)


def small_svdvals(x: Meta) -> LaunchConfig | None:
    return _variant(small_svd(x, full_matrices=False), (None, 0, None), VECTORS=False)


def _config(
    grid: dict[str, int] | None, kernel: str, constants: Mapping[str, int], *more: Any, **named: Any
) -> LaunchConfig | None:
    return LaunchConfig(f"small/{kernel}", {**constants, **grid}, *more, **named) if grid else None


def _variant(
    config: LaunchConfig | None, outputs: tuple[int | None, ...], **constants: int
) -> LaunchConfig | None:
    if config is None:
        return None
    first = _variant(config.first, outputs, **constants)
    return config._replace(constants=config.constants | constants, outputs=outputs, first=first)


def _grid(
    dtype: DType,
    shape: Shape,
    words: int,
    elements: int = 0,
    tiles: list[Shape] | None = None,
    overhead: Cost = substitution_cost,
) -> dict[str, int] | None:
    """Lay a team over a matrix of `shape`, so that a lane needs about `words` registers."""
    if min(shape) == 0 or max(shape) > MAX_SIDE or _numbers(dtype, *shape) > _MAX_NUMBERS:
        return None
    team = team_for(dtype, elements or math.prod(shape), words)
    lanes = with_room(team, dtype, *tiles or [shape])
    return {"TEAM": lanes, "DOWN": height_for(lanes, shape, overhead)} if lanes else None


def _numbers(dtype: DType, m: int, n: int) -> int:
    return m * n * (2 if is_complex(dtype) else 1)


def _most_words(dtype: DType) -> int:
    """Kernels with many shuffles gain from small teams, up to this many registers."""
    return 72 if dtype.itemsize == 4 else 128


def _elimination(dtype: DType, shape: Shape, right: int = 0) -> dict[str, int] | None:
    """For an LU that goes on to solve for `right` columns."""
    m, n = shape
    if right > MAX_SIDE or _numbers(dtype, m, n + right) > _MAX_SOLVED_NUMBERS:
        return None
    tiles = [shape, (m, right)] if right else [shape]
    overhead = pivoting_cost if m <= 16 or (m <= WARP and 2 * right < m) else substitution_cost
    words = 64 if m <= (8 if dtype.itemsize == 4 else 16) else 40
    grid = _grid(dtype, shape, words, m * max(n, right), tiles, overhead)
    return grid and {**grid, "CODE": _SHORT_CODE if m > WARP and right else _LONG_CODE}


def _substitution(triangle: Meta, right: Meta) -> dict[str, int] | None:
    n, k = right.shape[-2:]
    if needs_large_copy(triangle, right, (n, k)):
        return None
    words = 128 if n <= 8 and k == 1 else 32  # a lone lane leaves the triangle in shared memory
    grid = _grid(right.dtype, (n, k), words, max(n, k) * n, [(n, n), (n, k)])
    return grid and {"N": n, "K": k, **grid}


def _pairs(dtype: DType, shape: Shape, rows: int, tile: Shape) -> dict[str, int] | None:
    """Give each pair of columns, with `rows` rows in all, to a column of lanes."""
    m, n = shape
    if not 0 < n <= MAX_PAIRED_SIDE or m > MAX_SIDE:
        return None
    width = power_of_two(n / 2)
    height = team_for(dtype, max(2 * rows, math.prod(tile) / width), _most_words(dtype))
    team = min(WARP, width * height)
    lanes = with_room(team, dtype, tile)
    return {"TEAM": lanes, "DOWN": lanes // width} if lanes else None
