"""The configuration of each launch, or None for a call that does not suit it.

Those named `medium_` are the `when`s. The limits come from timing these kernels beside the vendor's
routines on an H100, except two estimates: the height of Q, and that a batch of any size may have 32
right-hand sides.
"""

from __future__ import annotations

import math
from typing import Any

from phi.backends.common.linalg import checks
from phi.backends.common.linalg.conditions import batch_size
from phi.backends.gpu import gradient_shapes
from phi.backends.gpu.compiler import runs_cuda
from phi.backends.gpu.launch_config import SHARED_BYTES, WARP, LaunchConfig, needs_large_copy
from phi.core.dtypes import is_complex
from phi.core.meta import Meta

_CHOLESKY_SIDE, _MATMUL_SIDE = 16, 32  # of a block's square, as in their .cu files
# By the size of an element: more would overflow the registers, or take too long to compile.
_MAX_CHOLESKY_ROWS = {4: 256, 8: 208, 16: 144}
_MAX_COLUMN_BYTES = 4096  # of a triangle, whose panel must fit in shared memory
# Of a whole batch with many right-hand sides, beyond which cuBLAS's products are faster.
_MAX_SOLVED_COLUMNS, _MAX_SOLVING_WORK = 2048, 2**33
_FEW_BLOCKS = 128  # so few that a launch takes as long as one of them
_MAX_MATMUL_CUBES = 1024  # the steps of all its blocks
# One block walks the whole inner side of a product, and in QR's gradient that is Q's height.
_MAX_INNER_SIDE, _MAX_Q_ROWS = 256, 1024


def medium_cholesky(x: Meta, upper: bool) -> LaunchConfig | None:
    n = x.shape[-1]
    if not _fits(n, _MAX_CHOLESKY_ROWS[x.dtype.itemsize]):
        return None
    more = {"transposed": (0,) * upper, "reason": checks.not_positive_definite}
    return _config("cholesky", {"TILES": -(-n // _CHOLESKY_SIDE)}, 1, (n, upper), **more)


def medium_cholesky_solve(x: Meta, y: Meta, upper: bool) -> LaunchConfig | None:
    reason = checks.singular_triangle
    return _substitution("cholesky_solve", y, x, upper, transposed=(1,) * upper, reason=reason)


def medium_triangular_solve(
    x: Meta, y: Meta, upper: bool, transpose: bool, unitriangular: bool
) -> LaunchConfig | None:
    reason = None if unitriangular else checks.singular_triangle
    flags, transposed = (upper != transpose, unitriangular, False), (0,) * transpose
    return _substitution("triangular_solve", x, y, *flags, transposed=transposed, reason=reason)


def medium_solve(x: Meta, y: Meta) -> LaunchConfig | None:
    return _substitution("solve", x, y, vectors=(2,), reason=checks.singular)


def medium_inverse(x: Meta) -> LaunchConfig | None:
    return medium_solve(x, x)


def solving_by_factors(factors: Meta, y: Meta | None, pivots: Meta) -> LaunchConfig | None:
    return medium_solve(factors, factors if y is None else y)


def medium_matmul(x: Meta, y: Meta) -> LaunchConfig | None:
    """Larger products repay the time that cuBLAS takes to choose a kernel."""
    sides = (*x.shape[-2:], y.shape[-1])
    cubes = batch_size(x, y) * math.prod(map(_squares, sides))
    is_small = _fits(cubes, _MAX_MATMUL_CUBES) and sides[1] <= _MAX_INNER_SIDE
    return product(x, y) if is_small else None


def product(x: Meta, y: Meta, addend: Meta | None = None) -> LaunchConfig:
    (m, k), n = x.shape[-2:], y.shape[-1]
    return _config("matmul", {}, _squares(m) * _squares(n), (m, k, n), result=(m, n))


def medium_cholesky_grad(out: Meta, out_grad: Meta, upper: bool) -> bool:
    return gradient_shapes.fits_cholesky(out, out_grad) and bool(dividing_by_l(out, out, True))


def medium_qr_grad(x: Meta, q: Meta, r: Meta, q_grad: Meta | None, r_grad: Meta | None) -> bool:
    if not gradient_shapes.fits_qr(x, q, r, q_grad, r_grad):
        return False
    *batch, m, n = q.shape
    return m <= _MAX_Q_ROWS and bool(dividing_by_r(r, Meta((*batch, n, m), q.dtype)))


def hermitian_product(
    l: Meta, l_grad: Meta | None, q: Meta | None, q_grad: Meta | None
) -> LaunchConfig:
    """With `q`, this is given R and its gradient, whose transposes are lower triangles."""
    m, n = (l if q is None else q).shape[-2:]
    transposed = () if q is None else (0, 1)
    blocks = _squares(n) ** 2
    return _config("hermitian_product", {}, blocks, (m, n), transposed=transposed, result=(n, n))


def dividing_by_l(l: Meta, x: Meta, is_conjugated: bool) -> LaunchConfig | None:
    """Solve with the transpose, or the adjoint, of a Cholesky factor for the transpose of `x`."""
    return _substitution("triangular_solve", l, x, True, False, is_conjugated, transposed=(0, 1))


def dividing_by_r(r: Meta, x: Meta) -> LaunchConfig | None:
    """Solve with the conjugate of an upper triangle."""
    more = {"reason": checks.singular_triangle, "result": x.shape[-2:]}
    return _substitution("triangular_solve", r, x, True, False, True, **more)


def _fits(amount: int, limit: int) -> bool:
    return 0 < amount <= limit and runs_cuda()


def _squares(side: int) -> int:
    return -(-side // _MATMUL_SIDE)


def _substitution(
    name: str, triangle: Meta, right: Meta, *flags: int, **more: Any
) -> LaunchConfig | None:
    (n, k), count, size = right.shape[-2:], batch_size(triangle, right), right.dtype.itemsize
    if not (k and _fits(n * size, _MAX_COLUMN_BYTES)) or needs_large_copy(triangle, right, (n, k)):
        return None
    work = count * k * n**2 * size * (2 if is_complex(right.dtype) else 1)
    if k > WARP and (work > _MAX_SOLVING_WORK or (k > n and count * k > _MAX_SOLVED_COLUMNS)):
        return None
    threads = -(-n // WARP) * WARP
    columns = 1 if k == 1 else 4 if k <= 4 or count * k <= 4 * _FEW_BLOCKS else 8
    # Deep steps shorten the wait for one block, and shallow ones let more blocks run at once.
    depth = min(32, 256 // size) if columns < 8 else 16 if n <= 128 else 8
    while (threads * (depth + 1) + 2 * depth * columns) * size > SHARED_BYTES:
        depth //= 2
    constants = {"THREADS": threads, "COLUMNS": columns, "DEPTH": depth}
    return _config(name, constants, -(-k // columns), (n, k, *flags), **more)


def _config(
    name: str, constants: dict[str, int], blocks: int, numbers: tuple[int, ...], **more: Any
) -> LaunchConfig:
    return LaunchConfig(f"medium/{name}", constants, blocks=blocks, numbers=numbers, **more)
