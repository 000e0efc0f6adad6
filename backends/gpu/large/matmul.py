"""Products as one cuBLAS call, whose arguments are worked out once for a plan."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from phi.backends.gpu import GpuContext
from phi.backends.gpu.strides import stack_strides

Product = Callable[[Any, Any], Any]


def matmul_cublas(ctx: GpuContext, x: Any, y: Any) -> Any:
    return ctx.prepared((x.strides, y.strides), _prepare, x, y)(x, y)


def _prepare(ctx: GpuContext, x: Any, y: Any) -> Product:
    """Operands that cuBLAS cannot take as they lie go to CuPy, which copies them."""
    from phi.backends.gpu.large import libraries  # which needs CuPy

    xp, (meta,) = ctx.xp, ctx.outputs
    shape, dtype, (*batch, m, n) = meta.shape, meta.dtype, meta.shape
    count, k = math.prod(batch), x.shape[-1]
    left, right = _layout(xp, x, batch), _layout(xp, y, batch)
    if not left or not right or max(m, n, k, count, left[1], right[1]) > libraries.MAX_INDEX:
        general: Product = xp.matmul
        return general
    (x_operation, x_pitch, x_step), (y_operation, y_pitch, y_step) = left, right
    # The library sees transposes, so it multiplies them the other way round.
    zero, one = libraries.constant(0, dtype), libraries.constant(1, dtype)
    first = (libraries.OPERATIONS[y_operation], libraries.OPERATIONS[x_operation], n, m, k, one)
    gemm, batched = (libraries.blas(name, dtype) for name in ("gemm", "gemmStridedBatched"))

    def multiply(x: Any, y: Any) -> Any:
        out = xp.ndarray(shape, dtype)
        if count == 1:
            gemm(*first, y.data.ptr, y_pitch, x.data.ptr, x_pitch, zero, out.data.ptr, n)
        else:
            operands = (y.data.ptr, y_pitch, y_step, x.data.ptr, x_pitch, x_step)
            batched(*first, *operands, zero, out.data.ptr, n, m * n, count)
        return out

    return multiply


def _layout(xp: Any, x: Any, batch: list[int]) -> tuple[str, int, int] | None:
    """Return an operand's transposition, leading dimension and batch stride, if it has such."""
    m, n = x.shape[-2:]
    strides = stack_strides(xp.broadcast_to(x, (*batch, m, n)), 2, 0)
    if strides is None or strides[0] < 0:
        return None
    step, row, column = strides
    if (column == 1 or n == 1) and (row >= n or m == 1):
        return "N", max(row, n), step
    if (row == 1 or m == 1) and (column >= m or n == 1):
        return "T", max(column, m), step
    return None
