"""The built-in backends. Their kernels are named in `ops.yaml`, and imported at first use."""

from phi.backends.cpu import CpuBackend
from phi.backends.gpu import GpuBackend
from phi.core.dispatch.registry import register_backend

__all__ = ["CpuBackend", "GpuBackend"]

register_backend(CpuBackend())
register_backend(GpuBackend())
