"""The kernels that ops.yaml registers, and their `when`s."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from phi.backends.gpu import GpuContext, compiler
from phi.backends.gpu.launch_config import WARP
from phi.core.meta import Meta

_UNROLLED = 16  # the longest rows that the compiler's kernels take sooner
_SORTED_BYTES = 16 << 10
_LONGEST_SCAN, _FEW_ROWS = 1 << 16, 64
_THREADS, _PER_THREAD = 128, 8  # as in the two files


def sorts_in_a_block(x: Meta, axis: int | None) -> bool:
    """Rows of more than 16 numbers, and at most 16 KiB."""
    n = math.prod(x.shape) if axis is None else x.shape[axis]
    return (
        0 not in x.shape
        and _UNROLLED < n <= _SORTED_BYTES // x.dtype.itemsize
        and compiler.runs_cuda()
    )


def scans_by_warps(x: Meta, axis: int | None) -> bool:
    """A last axis of more than 16 numbers, in enough rows for its length."""
    return axis in (-1, x.ndim - 1) and x.ndim > 0 and x.shape[-1] > _UNROLLED and suits_warps(x)


def suits_warps(x: Meta, *others: Meta) -> bool:
    """Rows of up to 4,096 numbers, or of up to 65,536 if there are a 64th as many rows."""
    n = x.shape[-1]
    longest = min(max(math.prod(x.shape[:-1]), _FEW_ROWS) * _FEW_ROWS, _LONGEST_SCAN)
    return n <= longest and all(y.size for y in (x, *others)) and compiler.runs_cuda()


def sort_rows(ctx: GpuContext, x: Any, axis: int | None) -> Any:
    values = ctx.xp.ndarray(ctx.outputs[0].shape, x.dtype)
    _sort(ctx, x, axis, values, None)
    return values


def argsort_rows(ctx: GpuContext, x: Any, axis: int | None) -> Any:
    order = ctx.xp.ndarray(ctx.outputs[0].shape, np.int64)
    _sort(ctx, x, axis, None, order)
    return order


def _sort(ctx: GpuContext, x: Any, axis: int | None, values: Any, order: Any) -> None:
    n, *inner = (x.size,) if axis is None else x.shape[axis:]
    size, rows = 1 << (n - 1).bit_length(), x.size // n
    as_wide, threads = np.dtype(f"f{x.itemsize}"), max(size // _PER_THREAD, _THREADS)
    kernel = compiler.kernel(
        "rows/sort.cu", "sort", as_wide, SIZE=size, IS_INTEGER=x.dtype.kind == "i"
    )
    arguments = ctx.xp.ascontiguousarray(x), values, order, rows, n, math.prod(inner)
    kernel((-(-rows * size // _PER_THREAD // threads),), (threads,), arguments)


def cumsum_rows(ctx: GpuContext, x: Any, axis: int | None) -> Any:
    return _scan(ctx, x, is_product=0)


def cumprod_rows(ctx: GpuContext, x: Any, axis: int | None) -> Any:
    return _scan(ctx, x, is_product=1)


def _scan(ctx: GpuContext, x: Any, is_product: int) -> Any:
    rows, out = x.reshape(-1, x.shape[-1]), ctx.xp.ndarray(x.shape, x.dtype)
    steps = [stride // x.itemsize for stride in rows.strides]
    _by_warps("scan", out, (rows, out, *rows.shape, *steps, is_product))
    return out


def balancing_exponents_rows(ctx: GpuContext, x: Any) -> Any:
    out, n = ctx.xp.ndarray(x.shape, np.int64), x.shape[-1]
    _by_warps("balancing_exponents", x, (ctx.xp.ascontiguousarray(x), out, x.size // n, n))
    return out


def cumprod_derivative_rows(ctx: GpuContext, x: Any, v: Any, transposed: bool) -> Any:
    xp, out = ctx.xp, ctx.xp.ndarray(ctx.outputs[0].shape, x.dtype)
    x, v = (xp.ascontiguousarray(xp.broadcast_to(y, out.shape)) for y in (x, v))
    rows, n = out.size // out.shape[-1], out.shape[-1]
    starts = xp.ndarray((rows, -(-n // WARP), 2), np.float64) if transposed else None
    _by_warps("cumprod_derivative", out, (x, v, out, starts, rows, n))
    return out


def _by_warps(name: str, rows: Any, arguments: tuple[Any, ...]) -> None:
    blocks = -(-rows.size // rows.shape[-1] * WARP // _THREADS)
    compiler.kernel("rows/scan.cu", name, rows.dtype)((blocks,), (_THREADS,), arguments)
