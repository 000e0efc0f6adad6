"""Kernels for small matrices that are an op's own lowering, compiled for the whole batch."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from phi.backends.common.linalg.checks import failed_iteration
from phi.backends.common.linalg.solvers import broadcast
from phi.core import hooks, loading
from phi.core.devices.context import Context
from phi.core.tensor import meta_of

_compiled: WeakKeyDictionary[Context, Callable[..., list[Any]]] = WeakKeyDictionary()


def _run(ctx: Context, *matrices: Any, **attributes: Any) -> Any:
    op, first = hooks.find_op(ctx.op, ctx.op), ctx.outputs[0].shape
    if 0 in first:
        results = [ctx.empty(position) for position in range(len(ctx.outputs))]
        return tuple(results) if results[1:] else results[0]
    batch = first[: len(first) - len(op.shapes.outputs[0].dims)]
    arrays = [broadcast(ctx, x, batch + x.shape[-2:]) for x in matrices]
    if (run := _compiled.get(ctx)) is None:
        with loading.lock:
            run = op.lowering.value.compile(
                batch, [*map(meta_of, arrays)], ctx.outputs, **attributes
            )
        _compiled[ctx] = run
    results = run(*arrays)
    if len(results) > len(ctx.outputs):
        ctx.report(results.pop(), failed_iteration, *results)
    return tuple(results) if results[1:] else results[0]


def of_matrix(ctx: Context, x: Any) -> Any:
    return _run(ctx, x)


def triangular_sylvester_compiled(ctx: Context, a: Any, b: Any, c: Any, discrete: bool) -> Any:
    return _run(ctx, a, b, c, discrete=discrete)


def exp_derivative_compiled(ctx: Context, x: Any, e: Any) -> Any:
    return _run(ctx, x, e)
