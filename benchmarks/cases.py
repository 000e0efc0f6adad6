"""One cell of the benchmark: its inputs, and the check of an answer."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from benchmarks.inputs import draw
from benchmarks.problems import LAYOUTS, PROBLEMS, RECTANGULAR, SOLVES


@dataclass(frozen=True)
class Case:
    """One op on `count` matrices of m x n. A count of 1 is one matrix without a batch dim."""

    op: str
    dtype: str
    count: int
    m: int
    n: int
    device: str = "cpu"
    layout: str = "plain"
    columns: int | None = None  # of the right operand: by default 1 in a solve, and otherwise n

    @property
    def side(self) -> int:
        """The longer side of a matrix."""
        return max(self.m, self.n)

    @property
    def upper(self) -> bool:
        """Whether the op works on the upper triangle."""
        return self.layout == "upper"

    @property
    def quarter(self) -> Case | None:
        """For large matrices, the same case at a quarter of the size."""
        if min(self.m, self.n) < 1024:
            return None
        return replace(self, m=self.m // 4, n=self.n // 4)

    def inputs(self, count: int | None = None) -> list[Tensor]:
        """Return the operands, or their first `count` matrices."""
        operands = []
        for kind in PROBLEMS[self.op].kinds.split():
            shape = (self.count, self.m, self.n)
            if kind == "columns":
                shape = (self.count, self.n, self.columns or (1 if self.op in SOLVES else self.n))
            drawn = "upper" if kind == "lower" and self.upper else kind
            x = draw(drawn, shape, self.dtype, self.device)[:count]
            if self.layout == "transposed" and kind != "pivots":
                x = x.mT.contiguous().mT
            is_shared = self.layout == "broadcast" and kind != "columns"
            operands.append(x[0] if self.count == 1 or is_shared else x)
        return operands

    def is_solved_by(self, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> bool:
        """Check the residuals of every matrix, in double precision. Pivots count from 1."""
        dtype = getattr(torch, self.dtype)
        if any(y.dtype not in (dtype, dtype.to_real(), torch.int32, torch.int64) for y in outputs):
            return False
        wide = torch.promote_types(dtype, torch.float64)
        arrays = [x.to(wide) if x.dtype == dtype else x.double() for x in (*inputs, *outputs)]
        if self.upper and self.op in ("cholesky", "cholesky_solve"):
            arrays[1] = arrays[1].mH  # the factor, whether it is the output or an input
        allowed = (50 + 2 * self.side) * torch.finfo(dtype).eps
        # The data is of order 1, so a smaller norm comes from cancellation.
        return all(
            found.shape == true.shape
            and bool((_norm(found - true) <= allowed * _norm(true).clamp(min=1)).all())
            for found, true in PROBLEMS[self.op].equations(*arrays)
        )


def _norm(a: Tensor) -> Tensor:
    return torch.linalg.vector_norm(a, dim=(-2, -1))


def batch_size(device: str, elements: int) -> int:
    """Choose about a million elements on a CPU, and four to eight million on a GPU."""
    if device == "cpu":
        return max(1, 2**20 // elements)
    # The cap keeps clear of the batch sizes at which vendor routines overflow.
    return max(1, min(2**18, 2 ** (22 if elements <= 64 else 23) // elements))


def grid(
    device: str,
    ops: list[str],
    layouts: list[str],
    dtypes: list[str],
    sizes: list[str],
    columns: int | None,
    scale: float,
) -> Iterator[tuple[str, Case]]:
    """Yield each combination that makes sense, after its size as written: N, MxN or SIZE:COUNT."""
    for op, layout, dtype, size in itertools.product(ops, layouts, dtypes, sizes):
        match = re.fullmatch(r"([1-9]\d*)(?:x([1-9]\d*))?(?::([1-9]\d*))?", size)
        if not match:
            raise ValueError(f"a size is like 8, 64x8 or 128:256, got {size!r}")
        m, n = int(match[1]), int(match[2] or match[1])
        count = int(match[3] or max(1, round(scale * batch_size(device, m * n))))
        fits = m == n or (op in RECTANGULAR and (op != "qr_grad" or m > n))
        if fits and op in LAYOUTS[layout]:
            width = columns if op in (*SOLVES, "matmul") else None
            yield size, Case(op, dtype, count, m, n, device, layout, width)
