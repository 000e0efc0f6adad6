"""A fused kernel, ready to call."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import Context
from functools import partial
from typing import Any

import numpy as np

from phi.backends.cpu import threads
from phi.backends.cpu.fused import machine_code
from phi.backends.cpu.fused.emitter import Emitter
from phi.backends.cpu.fused.schedule import Schedule, schedule
from phi.compiler.loops import Buffer, Kernel, identity, may_give_up
from phi.core.dtypes import complex_of, is_complex

_UFUNCS: dict[str, Any] = {"add": np.add, "mul": np.multiply, "max": np.maximum, "min": np.minimum}
_UFUNCS |= {"or": np.logical_or, "and": np.logical_and}
_QUIET = Context()  # which is ten times quicker to enter than `errstate`
_QUIET.run(np.seterr, all="ignore")


class CompiledKernel:
    """It takes the arrays of its `inputs`, and returns its outputs or, if it gave up, None."""

    def __init__(self, kernel: Kernel) -> None:
        plan = schedule(kernel, machine_code.vector_bytes())
        emitter = Emitter(kernel, plan)
        self._function = machine_code.load(emitter.module())
        self._table, self._chunks = np.frombuffer(emitter.table, np.int64), plan.chunks
        self.inputs = [buffer.var for buffer in emitter.inputs]
        self.may_give_up = may_give_up(kernel, plan.nodes)
        # A constant is read with its own strides.
        self._dense = [i for i, var in enumerate(self.inputs) if var.value is None]
        self._allocators = [_allocator(y, plan) for y in kernel.outputs]
        self._totallers = [(i, _totaller(y)) for i, y in enumerate(kernel.outputs) if y.combine]
        items = f"{kernel.lane.size:,} items" if kernel.lane else "1 item"
        along = "its items" if kernel.lane in plan.vectors else "an axis of each item"
        vectors = f", vectors of {plan.width} along {along}" if plan.vectors else ""
        self._summary = f"{items}, {len(plan.nodes):,} scalar steps{vectors}"

    def __str__(self) -> str:
        return self._summary

    def __call__(self, inputs: list[Any]) -> list[Any] | None:
        """Run it."""
        for position in self._dense:
            inputs[position] = np.ascontiguousarray(inputs[position])
        outputs = [allocate() for allocate in self._allocators]
        arrays = (self._table, *outputs, *inputs)
        if self._function(arrays, None) if self._chunks == 1 else self._on_threads(arrays):
            return None
        for position, total in self._totallers:
            outputs[position] = _QUIET.copy().run(total, outputs[position])
        return outputs

    def _on_threads(self, arrays: tuple[Any, ...]) -> bool:
        queue = np.zeros(2, np.int64)

        def stop() -> None:
            queue[:] = self._chunks, 1

        def work() -> bool:
            if has_given_up := bool(self._function(arrays, queue.ctypes.data)):
                stop()
            return has_given_up

        return any(threads.together(work, self._chunks, stop))


def _allocator(y: Buffer, plan: Schedule) -> Callable[[], Any]:
    if not y.combine:
        return partial(np.empty, y.var.meta.shape, y.var.meta.dtype)
    shape, start = (plan.chunks, y.size, plan.shares[y]), identity(y.combine, y.dtype)
    return partial(np.full, shape, start) if start else partial(np.zeros, shape, y.dtype)


def _totaller(buffer: Buffer) -> Callable[[Any], Any]:
    """Return what puts together the shares of the chunks and of the lanes."""
    meta, reduce = buffer.var.meta, _UFUNCS[buffer.combine or ""].reduce
    shape, dtype = meta.shape, meta.dtype
    wide = complex_of(buffer.dtype) if is_complex(dtype) else None

    def total(shares: Any) -> Any:
        shares = reduce(shares, 0, shares.dtype) if len(shares) > 1 else shares
        found = reduce(shares, -1, shares.dtype)
        found = found if wide is None else found.view(wide)
        return found.reshape(shape).astype(dtype, copy=False)

    return total
