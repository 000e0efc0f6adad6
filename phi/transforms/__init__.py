"""Transforms of functions. Each runs its function under a trace of its own, so they nest."""

from phi.transforms.batching import vmap
from phi.transforms.branching import cond, while_loop
from phi.transforms.capturing import capture
from phi.transforms.custom import checkpoint, custom_vjp
from phi.transforms.forward import hessian, jacobian, jvp
from phi.transforms.profiling import profile
from phi.transforms.reverse import grad, value_and_grad, vjp
from phi.transforms.scanning import scan

__all__ = [
    "capture",
    "checkpoint",
    "cond",
    "custom_vjp",
    "grad",
    "hessian",
    "jacobian",
    "jvp",
    "profile",
    "scan",
    "value_and_grad",
    "vjp",
    "vmap",
    "while_loop",
]
