"""Which gradients at a kink have a derivative that the chain rule would get wrong."""

from __future__ import annotations

import numpy as np

from phi import ops
from phi.core.tensor import Tensor, layers


def _recorders(x: Tensor) -> set[int]:
    return {layer._trace.level for layer in layers(x) if layer._edge and layer._trace.is_active}


def at_kink(v: Tensor, out_grad: Tensor, x: Tensor, mask: Tensor) -> Tensor:
    """Only an `out_grad` that moves with `x` can hide a square. The probe of `jvp` does not."""
    if _recorders(out_grad) & _recorders(x):
        v = ops.kink_gradient(v, x, mask)
    return v.expand(np.broadcast_shapes(v.shape, out_grad.shape, x.shape, mask.shape))
