"""The thresholds on which an op's kernels and its lowering must agree."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from phi.core.dtypes import DType, epsilon

LARGEST_COMPILED = 8  # rows of a matrix whose Schur form or exponential is straight-line code
LONG_BATCH = 4096  # small matrices, which repay compiling such code on a CPU
SYLVESTER_LEAF = {"cpu": 64, "gpu": 2048}  # rows, up to which splitting an equation does not pay
# `eig` sorts by real - ORDER_TILT * imag, so that equal real parts leave no tie to rounding.
ORDER_TILT = 1e-3


def phase_weights(positions: Any, cos: Callable[[Any], Any]) -> Any:
    """Return weights with no pattern. A vector's phase makes its weighted sum positive."""
    return cos(positions**2.5 + 1) + 1.1


def rank_cutoff(shape: tuple[int, ...], dtype: DType, rcond: float | None) -> float:
    """Return the fraction of the largest singular value up to which the others count as zero."""
    eps = epsilon(dtype)
    return max(shape[-2:]) * eps if rcond is None else eps if rcond < 0 else rcond
