"""How every Numba kernel is compiled. Importing this imports Numba."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numba
import numba.extending

# Serial and without the GIL: Numba's own threading layers are unsafe across threads or `fork`.
# Kernels allocate nothing, so they need no reference counts; 1/0 is inf, as in LAPACK.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = numba.extending.intrinsic
helper: Callable[[Callable[..., Any]], Callable[..., Any]] = numba.extending.register_jitable(
    **_OPTIONS
)


def compiled(function: Callable[..., Any], signature: Any) -> Callable[..., Any]:
    """Compile a kernel for one signature, or load it from the disk cache."""
    try:
        kernel: Callable[..., Any] = numba.njit(signature, cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder is writable
        kernel = numba.njit(signature, **_OPTIONS)(function)
    return kernel
