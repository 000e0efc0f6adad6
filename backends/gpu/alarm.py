"""Launching a kernel that can fail, at the least cost for the usual case in which it does not.

The kernel sets a flag in pinned host memory. Reading that needs only a wait for the stream, where
a status array needs an allocation, a reduction and a copy as well.
"""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi.core import failures
from phi.core.context import Context

Dims = tuple[int, ...]

_local = threading.local()
# A kernel may outlive the thread that launched it, so a flag's memory is reused and never freed.
_spare: deque[Any] = deque()


class _Alarm:
    """One thread's flag. A kernel whose wait was interrupted may set it during a later call."""

    def __init__(self) -> None:
        from cupy import cuda

        self.current_stream = cuda.get_current_stream
        try:
            self._memory = _spare.pop()
        except IndexError:
            self._memory = cuda.alloc_pinned_memory(4)
        self.flag = np.frombuffer(self._memory, np.int32, 1).data
        self.address = self._memory.ptr  # the device sees pinned memory at the same address

    def __del__(self, keep: Any = _spare.append) -> None:
        keep(self._memory)


def rings(kernel: Any, grid: Dims, block: Dims, arguments: Sequence[Any]) -> bool:
    """Launch a kernel whose last parameters are `int* alarm, int* status`, and wait for it."""
    try:
        alarm = _local.alarm
    except AttributeError:
        alarm = _local.alarm = _Alarm()
    flag = alarm.flag
    flag[0] = 0
    kernel(grid, block, (*arguments, alarm.address, None))
    alarm.current_stream().synchronize()
    return bool(flag[0])


def run_checked(
    ctx: Context,
    kernel: Any,
    grid: Dims,
    block: Dims,
    arguments: Sequence[Any],
    reason: Callable[[int], str],
    batch: tuple[int, ...],
) -> None:
    """Launch such a kernel, which fills its failed items with NaN, and report them."""
    if ctx.raises_at_once:
        if not rings(kernel, grid, block, arguments):
            return
    elif failures.policy.get().mode == "nan":
        kernel(grid, block, (*arguments, None, None))
        return
    status = ctx.xp.empty(batch, np.int32)
    kernel(grid, block, (*arguments, None, status))
    ctx.report(status, reason)
