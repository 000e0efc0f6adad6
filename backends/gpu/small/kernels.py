"""The kernels that ops.yaml registers. Each launches the design of the same name."""

from __future__ import annotations

from typing import Any

from phi.backends.common.linalg.lu import check_pivots
from phi.backends.gpu import GpuContext
from phi.backends.gpu.design import Design
from phi.backends.gpu.launch import prepared, run
from phi.backends.gpu.small import designs


def cholesky_small(ctx: GpuContext, x: Any, upper: bool) -> Any:
    return run(ctx, designs.small_cholesky, (x,), upper)


def cholesky_grad_small(ctx: GpuContext, out: Any, out_grad: Any, upper: bool) -> Any:
    return run(ctx, designs.small_cholesky_grad, (out, out_grad), upper)


def cholesky_solve_small(ctx: GpuContext, x: Any, y: Any, upper: bool) -> Any:
    return run(ctx, designs.small_cholesky_solve, (x, y), upper)


def triangular_solve_small(
    ctx: GpuContext, x: Any, y: Any, upper: bool, transpose: bool, unitriangular: bool
) -> Any:
    return run(ctx, designs.small_triangular_solve, (x, y), upper, transpose, unitriangular)


def lu_small(ctx: GpuContext, x: Any, pivot: bool) -> Any:
    return run(ctx, designs.small_lu, (x,), pivot)


def lu_unpack_small(
    ctx: GpuContext, x: Any, y: Any, unpack_ludata: bool, unpack_pivots: bool
) -> Any:
    launch = prepared(ctx, designs.small_lu_unpack, (x, y), unpack_ludata, unpack_pivots)
    # A bad pivot is a wrong argument, which raises under every `errstate`.
    results, is_suspect = launch.with_verdict(ctx, x, y)
    if is_suspect:
        check_pivots(ctx, y, x.shape[-2])
    return results


def solve_small(ctx: GpuContext, x: Any, y: Any) -> Any:
    return run(ctx, designs.small_solve, (x, y))


def inverse_small(ctx: GpuContext, x: Any) -> Any:
    return run(ctx, designs.small_inverse, (x,))


def det_small(ctx: GpuContext, x: Any) -> Any:
    return run(ctx, designs.small_det, (x,))


def slogdet_small(ctx: GpuContext, x: Any) -> Any:
    return run(ctx, designs.small_slogdet, (x,))


def qr_small(ctx: GpuContext, x: Any, mode: str) -> Any:
    return run(ctx, designs.small_qr, (x,), mode)


def qr_reflection_signs_small(ctx: GpuContext, x: Any) -> Any:
    return run(ctx, designs.small_qr_reflection_signs, (x,))


def qr_grad_small(
    ctx: GpuContext, x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, mode: str
) -> Any:
    return run(ctx, _qr_grad_without_x, (q, r, q_grad, r_grad), mode)


def _qr_grad_without_x(q: Any, *others: Any) -> Design | None:
    return designs.small_qr_grad(q, q, *others)  # the `when` has seen that `x` is like `q`


def matmul_small(ctx: GpuContext, x: Any, y: Any) -> Any:
    return run(ctx, designs.small_matmul, (x, y))


def eigh_small(ctx: GpuContext, x: Any, UPLO: str) -> Any:
    return run(ctx, designs.small_eigh, (x,), UPLO)


def eigvalsh_small(ctx: GpuContext, x: Any, UPLO: str) -> Any:
    return run(ctx, designs.small_eigvalsh, (x,), UPLO)


def svd_small(ctx: GpuContext, x: Any, full_matrices: bool) -> Any:
    return run(ctx, designs.small_svd, (x,), full_matrices)


def svdvals_small(ctx: GpuContext, x: Any) -> Any:
    return run(ctx, designs.small_svdvals, (x,))
