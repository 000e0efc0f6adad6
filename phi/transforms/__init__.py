"""Transforms of functions. Each runs its function under a trace of its own, so they nest."""

from phi.transforms.reverse import grad, value_and_grad, vjp

__all__ = ["grad", "value_and_grad", "vjp"]
