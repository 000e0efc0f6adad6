"""A fused kernel, ready to call."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import cupy
import numpy as np
from cupy import cuda

from phi.backends.gpu import compiler, failure_flag
from phi.backends.gpu.fused.emitter import Emitter
from phi.backends.gpu.fused.schedule import schedule
from phi.backends.gpu.fused.sums import FINISHING_BLOCK
from phi.backends.gpu.fused.writer import ALIGNMENT
from phi.compiler.loops import Kernel
from phi.core.devices import failures


class CompiledKernel:
    """It takes the arrays of its `inputs`, and returns its outputs or, if it gave up, None.

    Its device must be current. It waits for the device only if it may give up, or may run for long.
    """

    def __init__(self, kernel: Kernel) -> None:
        plan = schedule(kernel)
        emitter = Emitter(kernel, plan)
        # NVRTC works in the background, while the program's next kernels are lowered.
        pool, device = ThreadPoolExecutor(1), cuda.runtime.getDevice()
        self._module = pool.submit(compiler.module, emitter.module(), compiler.OPTIONS, device)
        pool.shutdown(wait=False)
        self.inputs = [buffer.var for buffer in emitter.inputs]
        self.may_give_up, self._is_long = emitter.may_give_up, plan.is_long
        # A constant is read with its own strides.
        self._dense = [i for i, var in enumerate(self.inputs) if var.value is None]
        self._outputs = [(y.var.meta.shape, y.var.meta.dtype) for y in kernel.outputs]
        self._table = np.frombuffer(emitter.table, np.uint8)
        self._by_value = cuda.function.CPointer(self._table.ctypes.data)
        self._workspace, self._cleared = emitter.workspace_bytes, emitter.sums.cleared_bytes
        shared = emitter.shared_bytes * plan.block // plan.team.size
        self._shapes = [("fused", plan.blocks, plan.block, shared)] + [
            (name, emitter.sums.blocks[name], FINISHING_BLOCK, 0)
            for name, lines in emitter.sums.later.items()
            if lines
        ]
        items = f"{kernel.lane.size:,} items" if kernel.lane else "1 item"
        teams = f", teams of {plan.team.size} threads" * (plan.team.size > 1)
        self._summary = f"{items}, {len(plan.nodes):,} scalar steps{teams}"

    def __str__(self) -> str:
        return self._summary

    @cached_property
    def _launches(self) -> list[tuple[Any, ...]]:
        function = self._module.result().get_function
        return [(function(name), (a,), (b,), shared) for name, a, b, shared in self._shapes]

    def __call__(self, inputs: list[Any]) -> list[Any] | None:
        """Run it."""
        flag = None
        if self.may_give_up or self._is_long:
            if not cuda.get_current_stream().is_capturing():
                flag = failure_flag.cleared()
                outputs = self._launch(inputs, flag.pointer)
                return None if flag.is_set(self._is_long) else outputs
            recorder = failures.policy.get().recorder
            if recorder and recorder.may_run_again:
                flag = recorder.graph.flag_to_give_up(self._is_long).pointer
            elif self.may_give_up:  # nobody would run the ops in its place
                return None
        return self._launch(inputs, flag)

    def _launch(self, inputs: list[Any], flag: Any) -> list[Any]:
        for position in self._dense:
            x = inputs[position]
            if not x._c_contiguous or x.data.ptr % ALIGNMENT:
                inputs[position] = x.copy()
        outputs = [cupy.ndarray(shape, dtype) for shape, dtype in self._outputs]
        workspace = cuda.alloc(self._workspace) if self._workspace else None
        if workspace and self._cleared:
            workspace.memset_async(0, self._cleared)
        arguments = [*[x.data for x in outputs + inputs], workspace, flag, self._by_value]
        for function, grid, block, shared in self._launches:
            function(grid, block, arguments, shared)
        return outputs
