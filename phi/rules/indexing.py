"""The gradient of item assignment."""

from __future__ import annotations

from typing import Any

from phi import ops
from phi.core.tensor import Tensor


def setitem_grad(indices: list[Tensor], out_grad: Tensor, key: Any) -> tuple[Tensor, Tensor]:
    """Find the writes that won by making the same assignment with a number for each."""
    value_grad = ops.getitem(out_grad, indices, key)
    if indices:
        device = out_grad.device
        writes = ops.arange(value_grad.size, device=device).reshape(value_grad.shape)
        winners = ops.setitem(
            ops.zeros(out_grad.shape, "int64", device=device), writes, indices, key
        )
        value_grad = ops.where(ops.getitem(winners, indices, key) == writes, value_grad, 0)
    return ops.setitem(out_grad, 0, indices, key), value_grad
