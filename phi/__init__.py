"""Operators declared in YAML, dispatched to CPU and GPU kernels, and differentiated."""

import importlib as _importlib
import typing as _typing

from phi import backends, errors, registry
from phi.core.autograd.tape import no_grad
from phi.core.devices.backend import Backend
from phi.core.devices.context import Context
from phi.core.devices.failures import errstate
from phi.core.dispatch.explain import explain
from phi.core.dispatch.fallback import cpu_fallback
from phi.core.dispatch.plans import dispatch
from phi.core.dispatch.registry import register_backend, register_kernel
from phi.core.dispatch.selection import use_kernel
from phi.core.meta import Meta
from phi.core.tensor import Tensor, tensor
from phi.interop import bridges as _bridges  # noqa: F401

__version__ = "0.2.0"
__all__ = [
    "Backend",
    "Context",
    "Meta",
    "Tensor",
    "backends",
    "cpu_fallback",
    "dispatch",
    "errors",
    "errstate",
    "explain",
    "funmh",
    "jit",
    "load",
    "no_grad",
    "register_backend",
    "register_kernel",
    "registry",
    "tensor",
    "use_kernel",
]

_broken: Exception | None = None
try:
    from phi import ops, transforms
    from phi.compiler import repeated as _repeated
    from phi.compiler.compiling import jit
    from phi.composites.funmh import funmh
    from phi.core import hooks as _hooks
    from phi.library import load
    from phi.ops import *  # noqa: F403
    from phi.transforms import *  # noqa: F403

    _hooks.repeated = _repeated
    __all__ += ops.__all__
    __all__ += transforms.__all__
except Exception as _error:
    # `phi generate` must still run when the generated code is stale or missing.
    _broken = _error

if _typing.TYPE_CHECKING:
    from phi import array_api as array_api
    from phi import testing as testing
    from phi.array_api._dlpack import from_dlpack as from_dlpack
    from phi.tuning.autotuning import autotune as autotune
else:

    def __dir__() -> list[str]:
        return [*__all__, "array_api", "autotune", "from_dlpack", "testing"]

    def __getattr__(name: str) -> _typing.Any:
        if _broken and not (name.startswith("_") or name in ("cli", "codegen", "infermeta")):
            raise ImportError("phi's generated ops are broken; run `phi generate`") from _broken
        # These are imported on first use, since most programs never need them.
        if name in ("array_api", "testing"):
            return _importlib.import_module(f"phi.{name}")
        if name == "from_dlpack":
            return _importlib.import_module("phi.array_api._dlpack").from_dlpack
        if name == "autotune":
            return _importlib.import_module("phi.tuning.autotuning").autotune
        raise AttributeError(f"module 'phi' has no attribute {name!r}")
