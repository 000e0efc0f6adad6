"""The kernels that ops.yaml registers. Each is one launch, as `configs.py` describes it."""

from __future__ import annotations

from typing import Any

from phi.backends.gpu import GpuContext
from phi.backends.gpu.launch import kernel_of, run
from phi.backends.gpu.small import configs

cholesky_small = kernel_of(configs.small_cholesky)
cholesky_grad_small = kernel_of(configs.small_cholesky_grad)
cholesky_solve_small = kernel_of(configs.small_cholesky_solve)
triangular_solve_small = kernel_of(configs.small_triangular_solve)
lu_small = kernel_of(configs.small_lu)
lu_unpack_small = kernel_of(configs.small_lu_unpack)
solve_small = kernel_of(configs.small_solve)
inverse_small = kernel_of(configs.small_inverse)
det_small = kernel_of(configs.small_det)
slogdet_small = kernel_of(configs.small_slogdet)
qr_small = kernel_of(configs.small_qr)
qr_reflection_signs_small = kernel_of(configs.small_qr_reflection_signs)
matmul_small = kernel_of(configs.small_matmul)
eigh_small = kernel_of(configs.small_eigh)
eigvalsh_small = kernel_of(configs.small_eigvalsh)
svd_small = kernel_of(configs.small_svd)
svdvals_small = kernel_of(configs.small_svdvals)


def qr_grad_small(
    ctx: GpuContext, x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, mode: str
) -> Any:
    return run(ctx, configs.qr_grad_of_factors, (q, r, q_grad, r_grad))
