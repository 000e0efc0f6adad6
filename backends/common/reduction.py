"""Kernels that reduce over axes."""

from __future__ import annotations

from typing import Any

from phi.core.context import Context

Axes = tuple[int, ...] | None


def sum_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    return ctx.xp.sum(x, axis=axis, keepdims=keepdim)


def mean_over(ctx: Context, x: Any, axis: Axes, keepdim: bool) -> Any:
    if x.size == 0:
        return ctx.xp.full(ctx.outputs[0].shape, float("nan"), x.dtype)
    return ctx.xp.mean(x, axis=axis, keepdims=keepdim)
