"""The matrix exponential of whole arrays. The algorithm is that of its lowering."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi.backends.common.scaling import exponent_of
from phi.compiler.lowerings.taylor import exponential
from phi.core.devices.context import Context
from phi.core.errors import InvalidArgument

_RECORDED_SQUARINGS = 40  # `capture` cannot ask how many are needed


class _Arrays:
    stride = 4

    def __init__(self, ctx: Context, n: int) -> None:
        self._ctx, self._xp, self._n = ctx, ctx.xp, n

    def product(self, a: Any, b: Any) -> Any:
        return self._ctx.call("matmul", a, b)

    def norm(self, a: Any) -> Any:
        return abs(a).sum(axis=-2, keepdims=True).max(axis=-1, keepdims=True)

    def sqrt(self, x: Any) -> Any:
        return self._xp.sqrt(x)

    def unit_scale(self, x: Any) -> Any:
        x = self._xp.maximum(x, np.finfo(x.dtype).tiny)
        return self._xp.ldexp(self._xp.ones_like(x), 1 - exponent_of(self._ctx, x))

    def less(self, x: Any, y: Any) -> Any:
        return x < y

    def where(self, condition: Any, x: Any, y: Any) -> Any:
        like = x.dtype.type  # CuPy's `where` need not keep a Python number weak
        return self._xp.where(condition, x, like(y) if isinstance(y, int | float) else y)

    def diagonal(self, a: Any) -> Any:
        return a.diagonal(0, -2, -1)[..., None]

    def plus_ones(self, a: Any, where: Any) -> Any:
        out = a.copy(order="C")
        out.reshape(*a.shape[:-2], -1)[..., :: self._n + 1] += where[..., 0]
        return out

    def horner(self, step: Callable[..., Sequence[Any]], first: int, *state: Any) -> Any:
        for k in range(first, -1, -self.stride):
            state = tuple(step(k, *state))
        return state

    def doubling(self, step: Callable[..., Sequence[Any]], scale: Any, *state: Any) -> Any:
        counts = 1 - exponent_of(self._ctx, scale)
        if self._ctx.recorder:
            self._ctx.check(counts > _RECORDED_SQUARINGS, self._refuse)
            least, most = 0, _RECORDED_SQUARINGS
        else:
            on_host = self._ctx.device.backend.to_host(counts)
            least, most = on_host.min(), on_host.max()
        for done in range(most):
            pairs = zip(step(*state), state, strict=True)
            state = tuple(x if done < least else self.where(counts > done, x, y) for x, y in pairs)
        return state

    def _refuse(self, _: Any) -> None:
        raise InvalidArgument(f"under phi.capture, a norm must be below 2**{_RECORDED_SQUARINGS}")


@np.errstate(all="ignore")
def _exponential(ctx: Context, x: Any, *direction: Any) -> Any:
    if not ctx.outputs[0].size:
        return ctx.empty()
    return exponential(_Arrays(ctx, x.shape[-1]), x.dtype, x, *direction)


def matrix_exp(ctx: Context, x: Any) -> Any:
    return _exponential(ctx, x)


def exp_derivative(ctx: Context, x: Any, e: Any) -> Any:
    return _exponential(ctx, x, e)
