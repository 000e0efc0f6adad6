"""Random inputs, drawn on the device and kept for every op and library that needs them."""

from __future__ import annotations

from functools import lru_cache

import torch
from torch import Tensor

_POOL = 64  # PyTorch's QR loops over a batch on the GPU, so only this many bases are drawn


@lru_cache(maxsize=96)
def draw(kind: str, shape: tuple[int, int, int], dtype: str, device: str) -> Tensor:
    """Return a contiguous batch of distinct matrices. Callers share it, and must not write it."""
    place = torch.device("cuda" if device == "gpu" else "cpu")
    torch.manual_seed(shape[1] + sum(kind.encode()))
    count, m, n = shape
    if kind == "pivots":
        rows = torch.arange(min(m, n), device=place)
        return (
            1 + rows + torch.randint(2**30, (count, len(rows)), device=place) % (m - rows)
        ).int()
    wide = torch.complex128 if "complex" in dtype else torch.float64
    if kind in ("dense", "columns"):
        batch = torch.randn(shape, dtype=wide, device=place)
    else:
        batch = _general(count, m, n, wide, place)
    if kind in ("definite", "lower", "upper"):
        batch = batch @ batch.mH
        batch = (batch + batch.mH) / 2
    if kind in ("lower", "upper"):
        batch = torch.linalg.cholesky(batch, upper=kind == "upper")
    return batch.to(getattr(torch, dtype)).resolve_conj().contiguous()


def _general(count: int, m: int, n: int, dtype: torch.dtype, place: torch.device) -> Tensor:
    """Put singular values from about 1/2 to 2 between random bases. The result needs pivoting."""
    k = min(m, n)

    def bases(rows: int) -> Tensor:
        size = min(count, _POOL)
        pool = torch.linalg.qr(torch.randn(size, rows, k, dtype=dtype, device=place)).Q
        return pool[torch.randint(size, (count,), device=place)]

    exponents = 2 * torch.rand(count, 1, k, dtype=torch.float64, device=place) - 1
    if k > 64:  # keep the determinant in range
        exponents -= exponents.mean(-1, keepdim=True)
    signs = 2 * torch.randint(2, (count, 1, k), device=place) - 1
    return bases(m) * (signs * exponents.exp2()) @ bases(n).mH
