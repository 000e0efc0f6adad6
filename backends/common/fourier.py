"""Fourier transforms, from the array library's `fft` module."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.core.devices.context import Context


def _transform(ctx: Context, name: str, x: Any, n: int | None, axis: int, norm: str) -> Any:
    if x.size == 0:  # all is padding
        return ctx.xp.zeros(ctx.outputs[0].shape, ctx.outputs[0].dtype)
    return getattr(ctx.xp.fft, name)(x, n, axis, norm)


def fft(ctx: Context, x: Any, n: int | None, axis: int, norm: str) -> Any:
    return _transform(ctx, "fft", x, n, axis, norm)


def ifft(ctx: Context, x: Any, n: int | None, axis: int, norm: str) -> Any:
    return _transform(ctx, "ifft", x, n, axis, norm)


def rfft(ctx: Context, x: Any, n: int | None, axis: int, norm: str) -> Any:
    return _transform(ctx, "rfft", x, n, axis, norm)


def irfft(ctx: Context, x: Any, n: int | None, axis: int, norm: str) -> Any:
    points = ctx.outputs[0].shape[axis]
    if ctx.xp is not np and x.size:
        # cuFFT's result is undefined unless the terms that mirror themselves are real.
        x = x.copy()
        imag = x.imag.swapaxes(axis, 0)
        imag[0] = 0
        if points % 2 == 0 and points // 2 < len(imag):
            imag[points // 2] = 0
    return _transform(ctx, "irfft", x, points, axis, norm)
