"""Which gradients at a kink have a derivative that the chain rule would get wrong."""

from __future__ import annotations

import numpy as np

from phi import ops
from phi.core.tensor import Tensor


def at_kink(v: Tensor, out_grad: Tensor, x: Tensor, mask: Tensor) -> Tensor:
    """A constant `out_grad` comes from a loss that is linear in the result, so hides no square."""
    if out_grad.requires_grad and x.requires_grad:
        v = ops.kink_gradient(v, x, mask)
    return v.expand(np.broadcast_shapes(v.shape, out_grad.shape, x.shape, mask.shape))
