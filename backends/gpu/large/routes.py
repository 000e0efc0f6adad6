"""When to take a batch one matrix at a time, through the libraries' blocked routines.

Those fill the GPU with one large matrix, and a batched routine fills it only with many. The limits
are where the two took the same time on an H100.
"""

from __future__ import annotations

from phi.backends.gpu.compiler import runs_cuda

MAX_PANEL_ROWS = 1024  # a block's threads


def loops_potrf(count: int, n: int) -> bool:
    return count <= max(1, n // 512)


def loops_trsm(count: int, n: int, columns: int) -> bool:
    return count <= max(1, n // 128)


def loops_getrf(count: int, m: int, is_complex: bool) -> bool:
    """On small complex matrices, cuSOLVER's determinants had five times LAPACK's error."""
    return not runs_cuda() or m > MAX_PANEL_ROWS or (count == 1 and not is_complex)


def loops_geqrf(count: int, m: int, n: int) -> bool:
    return not runs_cuda() or count <= min(max(m, n) // 64, 64)


def loops_eigh(count: int, n: int) -> bool:
    return count == 1


def loops_svd(count: int, long: int, short: int) -> bool:
    return not runs_cuda() or count <= min(max(short // 96, long // 1024), 128)
