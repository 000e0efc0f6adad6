"""Each library's ways to run each op. A library is scored by its fastest way."""

from __future__ import annotations

from collections.abc import Callable

from benchmarks.libraries import with_cupy, with_jax, with_numpy, with_phi, with_torch
from benchmarks.libraries.common import Function, Library, Way

__all__ = ["LOADERS", "Function", "Library", "Way"]

_EITHER = {"PyTorch": with_torch.load, "JAX": with_jax.load}
LOADERS: dict[str, dict[str, Callable[[str], Library]]] = {
    "cpu": {
        "Phi": with_phi.load,
        "NumPy": with_numpy.load,
        "SciPy": with_numpy.load_scipy,
        **_EITHER,
    },
    "gpu": {"Phi": with_phi.load, **_EITHER, "CuPy": with_cupy.load},
}
