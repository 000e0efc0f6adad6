"""Which arrays have a bridge. These are plain import statements, which torch.compile can trace."""

from __future__ import annotations

from phi.core import foreign


def _pytorch() -> foreign.Bridge:
    from phi.interop import pytorch

    return pytorch


foreign.bridges.append(("torch", "Tensor", _pytorch))
