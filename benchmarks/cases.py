"""The problems that are timed, with their answers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

OPS = ("cholesky", "cholesky_solve")
_GPU_BATCHES = {4: 262_144, 8: 65_536, 16: 32_768, 32: 8_192}


@dataclass(frozen=True)
class Case:
    """One op on one batch. `expected` is computed in float64 from the rounded inputs."""

    op: str
    inputs: tuple[NDArray[Any], ...]
    expected: NDArray[Any]

    def is_solved_by(self, result: NDArray[Any]) -> bool:
        """Tell whether a result is right for every matrix that it covers."""
        expected, dtype = self.expected[: len(result)], self.inputs[0].dtype
        if result.shape != expected.shape or result.dtype != dtype:
            return False
        errors = np.linalg.norm(result - expected, axis=(-2, -1))
        return bool(
            np.all(errors <= 50 * np.finfo(dtype).eps * np.linalg.norm(expected, axis=(-2, -1)))
        )


def batch_size(device: str, n: int) -> int:
    """Choose about a million elements on a CPU, and four to eight million on a GPU."""
    return 2**20 // n**2 if device == "cpu" else _GPU_BATCHES.get(n, 2**23 // n**2)


def make(op: str, count: int, n: int, dtype: str) -> Case:
    """Draw well-conditioned matrices, and for a solve one right-hand side each."""
    rng = np.random.default_rng(n)
    root = rng.standard_normal((count, n, n))
    matrices = (root @ root.mT / n + np.eye(n)).astype(dtype)
    factors = np.linalg.cholesky(matrices.astype(np.float64))
    if op == "cholesky":
        return Case(op, (matrices,), factors)
    right, rounded = rng.standard_normal((count, n, 1)).astype(dtype), factors.astype(dtype)
    exact = rounded.astype(np.float64)
    return Case(op, (right, rounded), np.linalg.solve(exact @ exact.mT, right))
