"""Launching our kernels on arrays. All that depends on their strides is done once for a plan."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec

import numpy as np

from phi.backends.gpu import GpuContext, compiler, failure_flag
from phi.backends.gpu.launch_config import LaunchConfig
from phi.backends.gpu.strides import stack_strides
from phi.core.devices import failures
from phi.core.dtypes import DType

_OPERANDS = 5  # as in batch.cuh
_BY_COLUMNS, _STRIDED = 1, 2  # the bits of LAYOUTS in small/algorithms/tile.cuh
_ALIGNMENT = 16
_MANY = 128  # items, from which a layout is worth a small kernel of its own

P = ParamSpec("P")
Configure = Callable[P, LaunchConfig | None]


def kernel_of(configure: Configure[P]) -> Callable[Concatenate[GpuContext, P], Any]:
    """Make the kernel that is one launch. It takes `ctx`, and then what `configure` takes."""

    @wraps(configure)
    def kernel(ctx: GpuContext, /, *inputs: P.args, **attributes: P.kwargs) -> Any:
        return run(ctx, configure, inputs, attributes)

    parameters = inspect.signature(configure).parameters.values()
    first = inspect.Parameter("ctx", inspect.Parameter.POSITIONAL_ONLY)
    vars(kernel)["__signature__"] = inspect.Signature([first, *parameters])
    return kernel


def run(
    ctx: GpuContext, configure: Configure[...], inputs: Sequence[Any], flags: Mapping[str, Any] = {}
) -> Any:
    """Launch `configure(*inputs, **flags)`, report any failure, and return the outputs."""
    layouts = [None if x is None else (x.strides, x.data.ptr % _ALIGNMENT) for x in inputs]
    key = configure, ctx.recorder is None, *flags.values(), *layouts
    return ctx.prepared(key, _Launch, configure, inputs, flags).run(ctx, inputs)


class _Launch:
    """A compiled kernel, with its grid and the strides of its operands."""

    def __init__(
        self, ctx: GpuContext, configure: Configure[...], inputs: Sequence[Any], flags: Any
    ) -> None:
        config = configure(*inputs, **flags)
        assert config, "the kernel's `when` has accepted these shapes"
        self._config, self._xp, cuda = config, ctx.xp, ctx.xp.cuda
        self._allocate, self._array = cuda.alloc, ctx.xp.ndarray
        cores = [1 if position in config.vectors else 2 for position in range(len(inputs))]
        given = [(x, core) for x, core in zip(inputs, cores, strict=True) if x is not None]
        self._batch = np.broadcast_shapes(*(x.shape[:-core] for x, core in given))
        self._outputs = [(meta.shape, meta.dtype) for meta in ctx.outputs]
        if config.result:
            self._outputs = [((*self._batch, *config.result), ctx.outputs[0].dtype)]
        self._sizes = [math.prod(shape) * dtype.itemsize for shape, dtype in self._outputs]
        self._copies: list[tuple[int, tuple[int, ...]]] = []

        strides = np.zeros((_OPERANDS, 3), np.int64)
        layouts = [_BY_COLUMNS * (position in config.transposed) for position in range(_OPERANDS)]
        count, misfits = math.prod(self._batch), 0
        # In a graph, no Python hides the microsecond that a slow load takes.
        is_fitted = count >= _MANY or ctx.recorder is not None
        for position, (x, core) in enumerate(zip(inputs, cores, strict=True)):
            if x is not None:
                strides[position], layout, usual = self._place(position, x, core)
                layouts[position] = layout if is_fitted else usual
                misfits |= (layouts[position] != layout) << position
        numbers = config.numbers if config.blocks else (misfits,)
        self._description = np.array([count, *strides.flat, config.blocks, *numbers], "int64")
        # CuPy would look up an array's address again at each launch.
        self._by_value = cuda.function.CPointer(self._description.ctypes.data)

        packed = sum(own << 2 * i for i, own in enumerate(layouts))
        compiled = partial(self._compiled, given[0][0].dtype, count, packed)
        self._kernel, self._first = compiled(config), config.first and compiled(config.first)

    def _compiled(self, dtype: DType, count: int, layouts: int, config: LaunchConfig) -> Any:
        """Return a kernel that is bound to its grid and block."""
        constants = config.constants | ({} if config.blocks else {"LAYOUTS": layouts})
        file, name = f"{config.kernel}.cu", config.kernel.partition("/")[2]
        kernel, driver = compiler.function(file, name, dtype, **constants), self._xp.cuda.driver
        limit = driver.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
        threads = driver.funcGetAttribute(limit, kernel.ptr)
        blocks = count * config.blocks or -(-count * constants["TEAM"] // threads)
        return partial(kernel, (blocks,), (threads,))

    def _place(self, position: int, x: Any, core: int) -> tuple[tuple[int, int, int], int, int]:
        """Return an input's strides and layout, or its copy's, and a C-ordered input's layout."""
        shape = (*self._batch, *x.shape[-core:])
        m, n = (1, *shape[-core:])[-2:]
        is_aligned = x.data.ptr % _ALIGNMENT == 0
        strides = stack_strides(self._xp.broadcast_to(x, shape), core, m * n)
        if strides is None:
            self._copies.append((position, shape))
            strides, is_aligned = (m * n, n, 1), True
        step, row, column = strides
        if is_transposed := position in self._config.transposed:
            m, n, row, column = n, m, column, row
        by_columns = n == 1 or (m > 1 and 0 < abs(row) < abs(column))
        dense_row, dense_column = (1, m) if by_columns else (n, 1)
        is_dense = (m == 1 or row == dense_row) and (n == 1 or column == dense_column)
        is_plain = is_dense and is_aligned and step == m * n
        layout = _BY_COLUMNS * by_columns + _STRIDED * (not is_plain)
        return (step, row, column), layout, _BY_COLUMNS * (n == 1 or (m > 1 and is_transposed))

    def run(self, ctx: GpuContext, inputs: Sequence[Any]) -> Any:
        config = self._config
        memory, arguments = [self._allocate(size) for size in self._sizes], [*inputs]
        for position, shape in self._copies:
            arguments[position] = self._xp.broadcast_to(inputs[position], shape).copy()
        for output in config.outputs:
            arguments.append(None if output is None else memory[output])
        arguments.append(self._by_value)

        if self._first:
            self._first((*arguments, None, None))
        has_failed = None
        if config.check or (config.reason and ctx.raises_at_once):
            has_failed = failure_flag.launch(ctx, self._kernel, arguments)
        else:
            self._run_with_status(ctx, arguments)
        # These are made while the device works.
        outputs = [self._array(*meta, memory[i]) for i, meta in enumerate(self._outputs)]
        if has_failed and has_failed():
            if config.check:
                config.check(ctx, *inputs)
            else:
                self._run_with_status(ctx, arguments)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _run_with_status(self, ctx: GpuContext, arguments: Sequence[Any]) -> None:
        """Report which items fail, unless the NaN that the kernel fills them with is enough."""
        reason = self._config.reason
        if reason and failures.policy.get().mode != "nan":
            status = self._xp.empty(self._batch, np.int32)
            self._kernel((*arguments, None, status))
            ctx.report(status, reason)
        else:
            self._kernel((*arguments, None, None))
