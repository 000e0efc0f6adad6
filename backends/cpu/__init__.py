"""The CPU backend: NumPy arrays, LAPACK through SciPy, and Numba for batches of small matrices."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any

from phi.backends.common.linalg.solvers import SolverContext, Solvers
from phi.backends.cpu import workspace
from phi.core import loading
from phi.core.devices.backend import Backend


class CpuContext(SolverContext):
    """The `ctx` of a CPU kernel."""

    calls = 0  # of its plan, where the kernel counts them

    @property
    def solvers(self) -> Solvers:
        """Batched LAPACK. The first use imports SciPy."""
        solvers: Solvers = _lapack()
        return solvers

    def check_workspace(
        self, x: Any, is_hermitian: bool, vectors: bool, full: bool = False
    ) -> None:
        """LAPACK's integers may have only 32 bits."""
        (m, n), is_complex, limit = x.shape[-2:], x.dtype.kind == "c", _lapack().MAX_INTEGER
        if is_hermitian:
            workspace.least_for_eigh(n, is_complex, vectors, limit)
        else:
            workspace.least_for_svd(m, n, is_complex, vectors, full, limit)


@cache
def _lapack() -> Any:
    with loading.lock:
        from phi.backends.cpu import lapack

    return lapack


class CpuBackend(Backend):
    """NumPy arrays."""

    name = "cpu"
    module = "numpy"
    context = CpuContext
    array_key = attrgetter("dtype", "shape")  # the others' keys name their class, so this need not

    def compiler(self) -> Callable[[Any], Any] | None:
        """Return the LLVM emitter, unless `PHI_JIT` is 0. The first use imports llvmlite."""
        from phi.backends.cpu.conditions import IS_TURNED_OFF

        return None if IS_TURNED_OFF else _compile


def _compile(kernel: Any) -> Any:
    from phi.backends.cpu.fused.launch import CompiledKernel

    return CompiledKernel(kernel)
