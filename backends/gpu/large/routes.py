"""When to take a batch one matrix at a time, through the libraries' blocked routines.

Those fill the GPU with one large matrix, and a batched routine fills it only with many. The limits
come from timing both on an H100.
"""

from __future__ import annotations

from phi.backends.gpu.compiler import runs_cuda

MAX_PANEL_ROWS = 2048  # of our LU, whose panel must fit in a block's registers
_MAX_COLUMN = 1 << 15  # of our QR and SVD, whose sums would gather too much rounding


def loops_potrf(count: int, n: int) -> bool:
    return count <= max(1, n // 256)


def loops_trsm(count: int, n: int, columns: int) -> bool:
    return count <= (max(1, min(n // 32, 8)) if columns == 1 else 1)


def loops_getrf(count: int, m: int) -> bool:
    return not runs_cuda() or m > MAX_PANEL_ROWS or (m > 1024 and count == 1)


def loops_geqrf(count: int, m: int, n: int, fits_shared_memory: bool) -> bool:
    most = m * n // 16_500 if fits_shared_memory else min((m * n + 10_000) // 16_000, 64)
    return not runs_cuda() or m > _MAX_COLUMN or count <= most


def loops_eigh(count: int, n: int, itemsize: int) -> bool:
    return count <= (5 if n * itemsize > 1024 else 1)


def loops_svd(count: int, m: int, n: int, fits_shared_memory: bool) -> bool:
    is_few = not fits_shared_memory and count <= min(m * n // 6400, 128)
    return not runs_cuda() or max(m, n) > _MAX_COLUMN or is_few
