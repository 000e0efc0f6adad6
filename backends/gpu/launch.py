"""Launching a design on arrays. All that depends on their strides is done once for a plan."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi.backends.gpu import GpuContext, alarm, compiler
from phi.backends.gpu.design import Design
from phi.backends.gpu.strides import batch_step, strides_of

_OPERANDS = 5  # as in `Batch` of small/team.cuh and medium/block.cuh
_BY_COLUMNS, _STRIDED = 1, 2  # the bits of LAYOUTS in small/tile.cuh
_ALIGNMENT = 16
_MANY = 128  # items, from which a layout is worth a small kernel of its own

Chooser = Callable[..., Design | None]


def run(ctx: GpuContext, choose: Chooser, inputs: Sequence[Any], *more: Any) -> Any:
    """Return an op's result, having reported any failure."""
    return prepared(ctx, choose, inputs, *more).run(ctx, inputs)


def prepared(ctx: GpuContext, choose: Chooser, inputs: Sequence[Any], *more: Any) -> Launch:
    """Return the launch of `choose(*inputs, *more)` for inputs that lie as these do."""
    layouts = [None if x is None else (x.strides, x.data.ptr % _ALIGNMENT) for x in inputs]
    key = choose, more, ctx.recorder is None, *layouts
    return ctx.prepared(key, _prepare, choose, inputs, more)


def _prepare(
    ctx: GpuContext, choose: Chooser, inputs: Sequence[Any], more: Sequence[Any]
) -> Launch:
    design = choose(*inputs, *more)
    assert design, "the kernel's `when` has accepted these shapes"
    return Launch(ctx, design, inputs)


class Launch:
    """A compiled kernel, with its grid and the strides of its operands."""

    def __init__(self, ctx: GpuContext, design: Design, inputs: Sequence[Any]) -> None:
        self._design, self._xp, cuda = design, ctx.xp, ctx.xp.cuda
        self._allocate, self._array = cuda.alloc, ctx.xp.ndarray
        cores = [1 if position in design.vectors else 2 for position in range(len(inputs))]
        given = [(x, core) for x, core in zip(inputs, cores, strict=True) if x is not None]
        self._batch = np.broadcast_shapes(*(x.shape[:-core] for x, core in given))
        self._outputs = [(meta.shape, meta.dtype) for meta in ctx.outputs]
        if design.result:
            self._outputs = [((*self._batch, *design.result), ctx.outputs[0].dtype)]
        self._sizes = [math.prod(shape) * dtype.itemsize for shape, dtype in self._outputs]
        self._copies: list[tuple[int, tuple[int, ...]]] = []

        strides = np.zeros((_OPERANDS, 3), np.int64)
        layouts = [_BY_COLUMNS * (position in design.transposed) for position in range(_OPERANDS)]
        count, misfits = math.prod(self._batch), 0
        # In a graph, no Python hides the microsecond that a slow load takes.
        is_fitted = count >= _MANY or ctx.recorder is not None
        for position, (x, core) in enumerate(zip(inputs, cores, strict=True)):
            if x is not None:
                strides[position], layout, usual = self._place(position, x, core)
                layouts[position] = layout if is_fitted else usual
                misfits |= (layouts[position] != layout) << position
        numbers = design.numbers if design.blocks else (misfits,)
        self._description = np.array([count, *strides.flat, design.blocks, *numbers], "int64")
        # CuPy would look up an array's address again at each launch.
        self._by_value = cuda.function.CPointer(self._description.ctypes.data)

        constants = {**design.constants}
        if not design.blocks:
            constants["LAYOUTS"] = sum(own << 2 * i for i, own in enumerate(layouts))
        file, name = f"{design.kernel}.cu", design.kernel.partition("/")[2]
        self._kernel = compiler.function(file, name, given[0][0].dtype, **constants)
        limit = cuda.driver.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
        threads = cuda.driver.funcGetAttribute(limit, self._kernel.ptr)
        blocks = count * design.blocks or -(-count * constants["TEAM"] // threads)
        self._grid, self._block = (blocks,), (threads,)

    def _place(self, position: int, x: Any, core: int) -> tuple[tuple[int, int, int], int, int]:
        """Return an input's strides and layout, or its copy's, and a C-ordered input's layout."""
        shape = (*self._batch, *x.shape[-core:])
        m, n = (1, *shape[-core:])[-2:]
        is_aligned = x.data.ptr % _ALIGNMENT == 0
        strides = strides_of(self._xp.broadcast_to(x, shape))
        row, column = (0, *strides[-core:])[-2:]
        step = batch_step(self._batch, strides[:-core], m * n)
        if step is None:
            self._copies.append((position, shape))
            step, row, column, is_aligned = m * n, n, 1, True
        if is_transposed := position in self._design.transposed:
            m, n, row, column = n, m, column, row
        by_columns = n == 1 or (m > 1 and 0 < abs(row) < abs(column))
        dense_row, dense_column = (1, m) if by_columns else (n, 1)
        is_dense = (m == 1 or row == dense_row) and (n == 1 or column == dense_column)
        is_plain = is_dense and is_aligned and step == m * n
        layout = _BY_COLUMNS * by_columns + _STRIDED * (not is_plain)
        return (step, row, column), layout, _BY_COLUMNS * (n == 1 or (m > 1 and is_transposed))

    def run(self, ctx: GpuContext, inputs: Sequence[Any]) -> Any:
        """Return the op's result, having reported any failure."""
        memory, arguments = self._arguments(inputs)
        reason = self._design.reason
        armed = alarm.arm() if reason and ctx.raises_at_once else None
        if armed or not reason:
            self._kernel(self._grid, self._block, (*arguments, armed and armed.pointer, None))
        outputs = self._as_arrays(memory)  # while the device works
        if reason and (not armed or armed.has_rung()):
            launch = self._kernel, self._grid, self._block, arguments
            alarm.run_reporting(ctx, *launch, reason, self._batch)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def with_verdict(self, ctx: GpuContext, *inputs: Any) -> tuple[tuple[Any, ...], bool]:
        """Wait for the op's results, and tell whether the kernel may have raised its alarm."""
        memory, arguments = self._arguments(inputs)
        may_have_rung = alarm.watch(ctx, self._kernel, self._grid, self._block, arguments)
        return tuple(self._as_arrays(memory)), may_have_rung()

    def _arguments(self, inputs: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        memory, arguments = [self._allocate(size) for size in self._sizes], [*inputs]
        for position, shape in self._copies:
            arguments[position] = self._xp.broadcast_to(inputs[position], shape).copy()
        for output in self._design.outputs:
            arguments.append(None if output is None else memory[output])
        arguments.append(self._by_value)
        return memory, arguments

    def _as_arrays(self, memory: list[Any]) -> list[Any]:
        return [self._array(*meta, memory[i]) for i, meta in enumerate(self._outputs)]
