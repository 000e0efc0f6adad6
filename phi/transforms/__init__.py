"""Transforms of functions. Each runs its function under a trace of its own, so they nest."""

from phi.transforms.batching import vmap
from phi.transforms.capturing import capture
from phi.transforms.forward import hessian, jacobian, jvp
from phi.transforms.profiling import profile
from phi.transforms.reverse import grad, value_and_grad, vjp

__all__ = [
    "capture",
    "grad",
    "hessian",
    "jacobian",
    "jvp",
    "profile",
    "value_and_grad",
    "vjp",
    "vmap",
]
