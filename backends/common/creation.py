"""Kernels that make new arrays. InferMeta has already settled the shape and dtype."""

from __future__ import annotations

from typing import Any

from phi.core.devices.context import Context
from phi.core.dtypes import is_integer


def zeros(ctx: Context, *_: Any, **__: Any) -> Any:
    return ctx.xp.zeros(ctx.outputs[0].shape, ctx.outputs[0].dtype)


def ones(ctx: Context, *_: Any, **__: Any) -> Any:
    return ctx.xp.ones(ctx.outputs[0].shape, ctx.outputs[0].dtype)


def full(ctx: Context, *_: Any, fill_value: Any, **__: Any) -> Any:
    return ctx.xp.full(ctx.outputs[0].shape, fill_value, ctx.outputs[0].dtype)


def eye(ctx: Context, *, k: int, **_: Any) -> Any:
    return ctx.xp.eye(*ctx.outputs[0].shape, k=k, dtype=ctx.outputs[0].dtype)


def arange(ctx: Context, *, start: Any, stop: Any, step: Any, **_: Any) -> Any:
    (length,), dtype = ctx.outputs[0].shape, ctx.outputs[0].dtype
    return (ctx.xp.arange(length) * step + (0 if stop is None else start)).astype(dtype)


def empty(ctx: Context, *_: Any, **__: Any) -> Any:
    return ctx.empty()


def linspace(ctx: Context, *, start: Any, stop: Any, num: int, endpoint: bool, **_: Any) -> Any:
    half_step = (stop / 2 - start / 2) / max(num - endpoint, 1)  # the whole distance can overflow
    values = 2 * (start / 2 + ctx.xp.arange(num) * half_step)
    if endpoint and num > 1:
        values[-1] = stop
    dtype = ctx.outputs[0].dtype
    return (ctx.xp.floor(values) if is_integer(dtype) else values).astype(dtype)
