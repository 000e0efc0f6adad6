"""Kernels for the ops whose general form would take many more launches or passes.

The registry imports this module on any machine, so what needs CuPy is imported at the call.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from phi.backends.common.linalg.lu import check_pivots
from phi.backends.common.linalg.solvers import as_stack, broadcast
from phi.backends.gpu import GpuContext, compiler, failure_flag
from phi.backends.gpu.strides import strides_of

_THREADS, _COLUMNS = 256, 8  # of a block, as in determinant.cu


def tril_tiled(ctx: GpuContext, x: Any, diagonal: int) -> Any:
    return _band(x, high=diagonal)


def triu_tiled(ctx: GpuContext, x: Any, diagonal: int) -> Any:
    return _band(x, low=diagonal)


def _band(x: Any, **edges: Any) -> Any:
    from phi.backends.gpu.large import stacks

    edges = {name: min(max(edge, -stacks.FAR), stacks.FAR) for name, edge in edges.items()}
    return stacks.copy(as_stack(x), **edges).reshape(x.shape)


def lu_unpivoted(ctx: GpuContext, x: Any, pivot: bool) -> tuple[Any, Any, Any]:
    from phi.backends.gpu.large import lu

    pivots = ctx.empty(1)
    out = lu.by_panels(ctx.solvers.copy(as_stack(x)), pivots, pivot)
    return out.reshape(x.shape), pivots, ctx.solvers.first_zero(out).reshape(x.shape[:-2])


def swap_rows_gathered(ctx: GpuContext, x: Any, pivots: Any, inverse: bool, check: bool) -> Any:
    out = ctx.empty()
    (*batch, m, n), swaps = out.shape, pivots.shape[-1]
    if check:
        check_pivots(ctx, pivots, m)
    matrices = as_stack(broadcast(ctx, x, out.shape))
    stack = as_stack(ctx.xp.ascontiguousarray(broadcast(ctx, pivots, (*batch, swaps))), 1)
    order = ctx.solvers.permutation(stack, m, inverse)
    arguments = (matrices, *strides_of(matrices), order, out, out.size, m, n)
    compiler.run_per_element("large/pivots.cu", "gather_rows", x.dtype, out.size, arguments)
    return out


def lu_unpack_tiled(
    ctx: GpuContext, x: Any, y: Any, unpack_ludata: bool, unpack_pivots: bool
) -> tuple[Any, Any, Any]:
    from phi.backends.gpu.large import stacks

    p_meta, l_meta, u_meta = ctx.outputs
    batch, (rows, columns), swaps = l_meta.shape[:-2], x.shape[-2:], y.shape[-1]
    factors, kept = as_stack(broadcast(ctx, x, (*batch, rows, columns))), swaps * unpack_ludata
    left = factors if kept == columns else factors[..., :kept]
    top = factors if kept == rows else factors[:, :kept]
    lower, upper = stacks.copy(left, -stacks.FAR, 0, stacks.Diagonal.ONES), stacks.copy(top, 0)
    pmat, count = ctx.xp.zeros(p_meta.shape, x.dtype), len(factors)
    pivots = ctx.xp.ascontiguousarray(broadcast(ctx, y, (*batch, swaps)))
    kernel = compiler.kernel("large/pivots.cu", "place_ones", x.dtype)
    launch = (-(-count * rows // 64),), (64,)
    arguments = (pivots, pmat if unpack_pivots else None, count, rows, swaps)
    has_failed = failure_flag.launch(ctx, partial(kernel, *launch), arguments)
    results = pmat, lower.reshape(l_meta.shape), upper.reshape(u_meta.shape)
    if has_failed():
        check_pivots(ctx, y, rows)
    return results


def det_by_lu(ctx: GpuContext, x: Any) -> Any:
    return _determinant(ctx, x, ctx.empty(), None)[0]


def slogdet_by_lu(ctx: GpuContext, x: Any) -> tuple[Any, Any]:
    return _determinant(ctx, x, ctx.empty(0), ctx.empty(1))


def _determinant(ctx: GpuContext, x: Any, out: Any, logarithms: Any) -> tuple[Any, Any]:
    from phi.backends.gpu.large import lu

    a = ctx.solvers.copy(as_stack(x))
    count, n, _ = a.shape
    shifts = ctx.xp.ndarray((count, n), np.int32)
    shift_columns = compiler.kernel("large/determinant.cu", "shift_columns", x.dtype)
    shift_columns((count * -(-n // _COLUMNS),), (_THREADS,), (a, n, shifts))
    multiply = compiler.kernel("large/determinant.cu", "determinant", x.dtype)
    multiply((count,), (_THREADS,), (*lu.getrf(a, may_overwrite=True), shifts, n, out, logarithms))
    return out, logarithms
