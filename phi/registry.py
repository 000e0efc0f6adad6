"""Looking into the registry of ops and kernels."""

from phi.core.dispatch.registry import Registration, kernels, library, ops, select
from phi.core.records.kernel import Kernel

__all__ = ["Kernel", "Registration", "kernels", "library", "ops", "select"]
