"""Looking into the registry of ops and kernels."""

from phi.core.kernel import Kernel
from phi.core.registry import Registration, kernels, ops, select

__all__ = ["Kernel", "Registration", "kernels", "ops", "select"]
