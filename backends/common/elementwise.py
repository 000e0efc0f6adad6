"""Elementwise kernels that are more than one call of the array library."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from phi.core.devices.context import Context
from phi.core.dtypes import (
    DType,
    is_bool,
    is_complex,
    is_floating,
    is_integer,
    is_signed_integer,
    limits_of,
)
from phi.core.errors import InvalidArgument


def real(x: Any) -> Any:
    return x.real


def imag(ctx: Context, x: Any) -> Any:
    return x.imag if is_complex(x.dtype) else ctx.xp.zeros_like(x)


def complex_from_parts(ctx: Context, real: Any, imag: Any) -> Any:
    out = ctx.empty()  # real + 1j * imag would turn an infinite part into NaN
    out.real[...] = real
    out.imag[...] = imag
    return out


def cast(ctx: Context, x: Any, dtype: DType) -> Any:
    drops_imaginary_part = is_complex(x.dtype) and not (is_complex(dtype) or is_bool(dtype))
    return (x.real if drops_imaginary_part else x).astype(dtype)


def cast_number(ctx: Context, x: Any, dtype: DType) -> Any:
    def refuse(_: Any) -> None:
        raise InvalidArgument(f"{ctx.op}: a Python integer is out of bounds for {dtype}")

    if is_integer(x.dtype) and is_integer(dtype):
        ctx.check((x.astype(dtype) != x).any(), refuse)
    return cast(ctx, x, dtype)


def first_input(ctx: Context, first: Any, *_: Any, **__: Any) -> Any:
    shape = ctx.outputs[0].shape
    return first[...] if first.shape == shape else ctx.xp.broadcast_to(first, shape)


def kink_nan(ctx: Context, v: Any, x: Any, mask: Any) -> Any:
    out = ctx.xp.zeros(ctx.outputs[0].shape, v.dtype)
    nan = complex(math.nan, math.nan) if is_complex(v.dtype) else math.nan
    ctx.xp.copyto(out, nan, where=mask & (v != 0))
    return out


def reciprocal(x: Any) -> Any:
    return 1 / x


def rsqrt(ctx: Context, x: Any) -> Any:
    return 1 / ctx.xp.sqrt(x)


def sigmoid(ctx: Context, x: Any) -> Any:
    small = ctx.xp.exp(-abs(x))
    return ctx.xp.where(x >= 0, x.dtype.type(1), small) / (1 + small)


def sign(ctx: Context, x: Any) -> Any:
    xp = ctx.xp
    if is_bool(x.dtype):
        return x.copy()
    if not is_complex(x.dtype):
        return xp.where(x != x, x, xp.sign(x))  # CuPy's sign of NaN is not NaN
    largest = xp.maximum(abs(x.real), abs(x.imag))  # abs(x) itself can overflow
    divisor = xp.where(largest == 0, 1, largest)
    with np.errstate(invalid="ignore"):
        real, imag = (xp.where(xp.isinf(p), xp.sign(p), p / divisor) for p in (x.real, x.imag))
    length = xp.maximum(xp.hypot(real, imag), 1)
    return xp.where(largest == 0, 0, complex_from_parts(ctx, real / length, imag / length))


def round_(ctx: Context, x: Any, decimals: int) -> Any:
    xp = ctx.xp
    if is_integer(x.dtype):
        return x.copy() if decimals >= 0 else _round_integers(ctx, x, 10 ** min(-decimals, 20))
    if decimals == 0:
        return xp.round(x)
    if is_complex(x.dtype):
        return complex_from_parts(ctx, round_(ctx, x.real, decimals), round_(ctx, x.imag, decimals))
    with np.errstate(over="ignore", invalid="ignore"):
        rounded = xp.round(x.astype(np.promote_types(x.dtype, np.float32), copy=False), decimals)
    # Scaling by 10**decimals overflows only where there are no digits to drop, or none to keep.
    is_sound = xp.isfinite(rounded) | ~xp.isfinite(x)
    keeps_none = -decimals > math.log10(limits_of(rounded.dtype).max)
    return xp.where(is_sound, rounded, 0 if keeps_none else x).astype(x.dtype, copy=False)


def _round_integers(ctx: Context, x: Any, unit: int) -> Any:
    """Work in integers, since float64 would lose the digits of one beyond 2**53."""
    if unit > np.iinfo(x.dtype).max:
        return ctx.xp.zeros_like(x)
    count, rest = x // unit, x % unit
    return (count + ((rest > unit // 2) | ((rest == unit // 2) & (count % 2 == 1)))) * unit


# The kernels below give NumPy's results where CuPy's own functions differ or are undefined.


def power(ctx: Context, x: Any, y: Any) -> Any:
    def refuse(_: Any) -> None:
        raise InvalidArgument(f"{ctx.op}: integers cannot be raised to negative powers; use floats")

    if is_signed_integer(y.dtype):
        ctx.check((y < 0).any(), refuse)
    xp = ctx.xp
    if xp is np or not is_complex(x.dtype):
        return xp.power(x, y)
    # In polar form, since exp(y * log(x)) loses digits, and is NaN for x = 0.
    size, turn = abs(x), xp.arctan2(x.imag, x.real)
    length = xp.power(size, y.real) * xp.exp(-y.imag * turn)
    phase = y.real * turn + y.imag * xp.log(xp.where(size == 0, 1, size))
    return complex_from_parts(ctx, length * xp.cos(phase), length * xp.sin(phase))


def expm1(ctx: Context, x: Any) -> Any:
    xp = ctx.xp
    if not is_complex(x.dtype) or (xp is np and np.isfinite(x).all()):
        return xp.expm1(x)
    # Only `exp` knows the limits at infinity, where this formula, like NumPy's, gives NaN.
    is_finite = xp.isfinite(x)
    z = xp.where(is_finite, x, 0)
    real = xp.expm1(z.real) * xp.cos(z.imag) - 2 * xp.sin(z.imag / 2) ** 2
    near = complex_from_parts(ctx, real, xp.exp(z.real) * xp.sin(z.imag))
    return xp.where(is_finite, near, xp.exp(xp.where(is_finite, 0, x)) - 1)


def nextafter(ctx: Context, x: Any, y: Any) -> Any:
    xp = ctx.xp
    if xp is np or x.dtype != np.float16:
        return xp.nextafter(x, y)
    from_infinity = xp.where(x == y, x, xp.copysign(limits_of(x.dtype).max, x))  # CuPy gives NaN
    return xp.where(xp.isinf(x) & ~xp.isnan(y), from_infinity, xp.nextafter(x, y))


def angle(ctx: Context, x: Any) -> Any:
    return ctx.xp.arctan2(imag(ctx, x), x.real)


def floor_divide(ctx: Context, x: Any, y: Any) -> Any:
    if ctx.xp is np or not is_floating(x.dtype):
        return ctx.xp.floor_divide(x, y)
    # floor(x / y) would round the quotient first, and give 1.0 // 0.1 as 10.
    xp, rest = ctx.xp, ctx.xp.fmod(x, y)
    quotient = xp.rint((x - rest) / y) - ((rest != 0) & ((rest < 0) != (y < 0)))
    return xp.where(y == 0, x / y, quotient)


def remainder(ctx: Context, x: Any, y: Any) -> Any:
    if ctx.xp is np or not is_floating(x.dtype):
        return ctx.xp.remainder(x, y)
    rest = ctx.xp.fmod(x, y)  # exact, unlike x - floor(x / y) * y
    return ctx.xp.where((rest != 0) & ((rest < 0) != (y < 0)), rest + y, rest)


def left_shift(ctx: Context, x: Any, y: Any) -> Any:
    fits = (y >= 0) & (y < 8 * x.dtype.itemsize)
    return (x << y * fits) * fits


def right_shift(ctx: Context, x: Any, y: Any) -> Any:
    last = 8 * x.dtype.itemsize - 1
    fits = (y >= 0) & (y <= last)
    return ctx.xp.where(fits, x >> y * fits, x >> last >> 1)


def logical_and(x: Any, y: Any) -> Any:
    return (x != 0) & (y != 0)


def logical_or(x: Any, y: Any) -> Any:
    return (x != 0) | (y != 0)


def logical_xor(x: Any, y: Any) -> Any:
    return (x != 0) ^ (y != 0)


def logical_not(x: Any) -> Any:
    return x == 0
