"""The CPU backend: NumPy arrays, LAPACK through SciPy, and Numba for batches of small matrices."""

from __future__ import annotations

from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np

from phi.backends.common.linalg.solvers import SolverContext, Solvers
from phi.backends.cpu import workspace
from phi.core import loading
from phi.core.devices.backend import Backend


class CpuContext(SolverContext):
    """The `ctx` of a CPU kernel."""

    calls = 0  # of its plan, where the kernel counts them
    seconds = 0.01  # that the last of them took, where the kernel times them; at first a guess

    @property
    def solvers(self) -> Solvers:
        """Batched LAPACK. The first use imports SciPy."""
        solvers: Solvers = load_lapack()
        return solvers

    def check_workspace(
        self, x: Any, is_hermitian: bool, vectors: bool, full: bool = False
    ) -> None:
        """LAPACK's integers may have only 32 bits."""
        (m, n), is_complex, limit = x.shape[-2:], x.dtype.kind == "c", load_lapack().MAX_INTEGER
        if is_hermitian:
            workspace.least_for_eigh(n, is_complex, vectors, limit)
        else:
            workspace.least_for_svd(m, n, is_complex, vectors, full, limit)


@cache
def load_lapack() -> Any:
    """Return the module `lapack`, which imports SciPy."""
    with loading.lock:
        from phi.backends.cpu import lapack

    return lapack


class CpuBackend(Backend):
    """NumPy arrays."""

    name = "cpu"
    module = "numpy"
    context = CpuContext
    array_key = attrgetter("dtype", "shape")  # the others' keys name their class, so this need not
    compiles_from = 1 << 18

    def compiler(self) -> Any:
        """Return LLVM as a target, unless `PHI_JIT` is 0. The first kernel imports llvmlite."""
        from phi.backends.cpu.conditions import IS_TURNED_OFF
        from phi.compiler.target import Target

        return None if IS_TURNED_OFF else Target(_compile, _view)


def _view(array: Any, shape: tuple[int, ...], strides: tuple[int, ...], offset: int) -> Any:
    array, step = np.ascontiguousarray(array), array.itemsize
    return np.ndarray(shape, array.dtype, array, offset * step, [n * step for n in strides])


def _compile(kernel: Any) -> Any:
    from phi.backends.cpu.fused.launch import CompiledKernel

    return CompiledKernel(kernel)
