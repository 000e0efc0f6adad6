"""Elementwise kernels that are more than one call of the array library."""

from __future__ import annotations

from typing import Any

from phi.core.context import Context
from phi.core.dtypes import DType


def real(x: Any) -> Any:
    return x.real


def imag(ctx: Context, x: Any) -> Any:
    return x.imag if x.dtype.kind == "c" else ctx.xp.zeros_like(x)


def complex_from_parts(ctx: Context, real: Any, imag: Any) -> Any:
    out = ctx.empty()  # real + 1j * imag would turn an infinite part into NaN
    out.real[...] = real
    out.imag[...] = imag
    return out


def cast(ctx: Context, x: Any, dtype: DType) -> Any:
    drops_imaginary_part = x.dtype.kind == "c" and dtype.kind not in "cb"
    return (x.real if drops_imaginary_part else x).astype(dtype)


def where(ctx: Context, condition: Any, x: Any, y: Any) -> Any:
    return ctx.xp.where(condition, x, y)


def identity(x: Any) -> Any:
    return x.view()
