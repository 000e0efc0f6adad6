"""Looking into the registry of ops and kernels."""

from phi.core.kernel import Kernel
from phi.core.registry import Registration, kernels, library, ops, select

__all__ = ["Kernel", "Registration", "kernels", "library", "ops", "select"]
