"""The CPU backend: NumPy arrays, LAPACK through SciPy, and Numba for batches of small matrices."""

from __future__ import annotations

from functools import cache
from operator import attrgetter

from phi.backends.common.linalg.solvers import SolverContext, Solvers
from phi.core import loading
from phi.core.devices.backend import Backend


class CpuContext(SolverContext):
    """The `ctx` of a CPU kernel."""

    @property
    def solvers(self) -> Solvers:
        """Batched LAPACK. The first use imports SciPy."""
        return _lapack()


@cache
def _lapack() -> Solvers:
    with loading.lock:
        from phi.backends.cpu import lapack

    return lapack


class CpuBackend(Backend):
    """NumPy arrays."""

    name = "cpu"
    module = "numpy"
    context = CpuContext
    array_key = attrgetter("dtype", "shape")  # the others' keys name their class, so this need not
