"""Kernels for batches that repay a compiler only if the call is made again and again.

Each starts on LAPACK, and moves to the compiled kernel for good. `lu`, `qr`, `eigh` and `svd` have
none: their pivots, signs or bases could change between a forward pass and its recomputation.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from phi.backends.cpu import CpuContext, interleaved
from phi.backends.cpu.few import elimination, orthogonal, triangular
from phi.core import hooks

CALLS_BEFORE_COMPILING = 100

_Kernel = Callable[..., Any]


def _switching(few: _Kernel, compiled: _Kernel) -> _Kernel:
    @wraps(few)
    def kernel(ctx: CpuContext, *inputs: Any, **attributes: Any) -> Any:
        if hooks.replayed.get():  # `jit` promises the same bits each time
            return few(ctx, *inputs, **attributes)
        ctx.calls += 1
        chosen = compiled if ctx.calls > CALLS_BEFORE_COMPILING else few
        return chosen(ctx, *inputs, **attributes)

    return kernel


cholesky_repeated = _switching(triangular.cholesky_few, interleaved.cholesky_interleaved)
cholesky_solve_repeated = _switching(
    triangular.cholesky_solve_few, interleaved.cholesky_solve_interleaved
)
triangular_solve_repeated = _switching(
    triangular.triangular_solve_few, interleaved.triangular_solve_interleaved
)
solve_repeated = _switching(elimination.solve_few, interleaved.solve_interleaved)
inverse_repeated = _switching(elimination.inverse_few, interleaved.inverse_interleaved)
det_repeated = _switching(elimination.det_few, interleaved.det_interleaved)
slogdet_repeated = _switching(elimination.slogdet_few, interleaved.slogdet_interleaved)
eigvalsh_repeated = _switching(orthogonal.eigvalsh_few, interleaved.eigvalsh_interleaved)
svdvals_repeated = _switching(orthogonal.svdvals_few, interleaved.svdvals_interleaved)
