"""The kernels that metered.yaml names."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi_metered.arrays import adopt


def determinant_2x2(x: Any) -> Any:
    return x[..., 0, 0] * x[..., 1, 1] - x[..., 0, 1] * x[..., 1, 0]


def cholesky(x: Any, upper: bool) -> Any:
    return adopt(np.linalg.cholesky(x, upper=upper))
