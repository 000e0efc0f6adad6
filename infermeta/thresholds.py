"""The thresholds on which an op's kernels and its lowering must agree."""

from __future__ import annotations

from phi.core.dtypes import DType, epsilon

# The norm up to which the degree-13 Padé approximant gives both exp and its derivative to double
# precision (Al-Mohy and Higham, 2009, give 4.74).
PADE_REACH = 4.0


def rank_cutoff(shape: tuple[int, ...], dtype: DType, rcond: float | None) -> float:
    """Return the fraction of the largest singular value up to which the others count as zero."""
    eps = epsilon(dtype)
    return max(shape[-2:]) * eps if rcond is None else eps if rcond < 0 else rcond
