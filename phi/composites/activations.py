"""Activation functions that are more than one formula."""

from __future__ import annotations

import math

import numpy as np

from phi import ops
from phi.core.dtypes import is_half
from phi.core.tensor import Tensor

_SATURATED = 40  # beyond this the probability is exactly 0 or 1, even in double precision


def gelu(x: Tensor, approximate: bool) -> Tensor:
    """Neither form subtracts from 1, so the negative tail keeps its digits."""
    if is_half(x.dtype):
        return gelu(x.cast(np.float32), approximate).cast(x.dtype)
    near = ops.clip(x, -_SATURATED, _SATURATED)  # or an infinity would meet a zero
    if approximate:
        below = ops.sigmoid(math.sqrt(8 / math.pi) * near * (1 + 0.044715 * near * near))
    else:
        below = 0.5 * ops.erfc(near * -math.sqrt(0.5))
    return ops.where(x >= _SATURATED, x, near * below)
