"""Launching a kernel that can fail, at the least cost for the usual case in which it does not.

The kernel sets a flag in pinned host memory. Reading that needs only a wait for the stream, where
a status array needs an allocation, a reduction and a copy as well.
"""

from __future__ import annotations

import threading
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from phi.core import failures
from phi.core.context import Context

Dims = tuple[int, ...]

_SHORT_STATUS = 4096  # bytes
# A kernel may outlive the thread that launched it, so a flag's memory is reused and never freed.
_spare: deque[Any] = deque()


class _Alarm:
    """One thread's flag, and its copy of a status.

    A kernel whose wait was interrupted may set the flag during a later call.
    """

    def __init__(self) -> None:
        from cupy import cuda

        self.current_stream = cuda.get_current_stream
        try:
            memory = _spare.pop()
        except IndexError:
            memory = cuda.alloc_pinned_memory(4 + _SHORT_STATUS)
        self.flag = np.frombuffer(memory, np.int32, 1).data
        self.status = np.frombuffer(memory, np.uint8, _SHORT_STATUS, 4).data
        self.address = memory.ptr  # the device sees pinned memory at the same address
        weakref.finalize(self, _spare.append, memory)


class _Local(threading.local):
    @cached_property
    def alarm(self) -> _Alarm:
        return _Alarm()


_local = _Local()


def is_any_set(status: Any) -> bool:
    """Wait for a status array. A short one is copied sooner than it is reduced."""
    size = status.nbytes
    if not 0 < size <= _SHORT_STATUS or not status.flags.c_contiguous:
        return bool(status.any())
    alarm = _local.alarm
    stream = alarm.current_stream()
    status.data.copy_to_host_async(alarm.address + 4, size, stream)
    stream.synchronize()
    return alarm.status[:size].tobytes() != bytes(size)


def rings(kernel: Any, grid: Dims, block: Dims, arguments: Sequence[Any]) -> bool:
    """Launch a kernel whose last parameters are `int* alarm, int* status`, and wait for it."""
    alarm = _local.alarm
    flag = alarm.flag
    flag[0] = 0
    kernel(grid, block, (*arguments, alarm.address, None))
    alarm.current_stream().synchronize()
    return bool(flag[0])


def may_ring(ctx: Context, kernel: Any, grid: Dims, block: Dims, arguments: Sequence[Any]) -> bool:
    """As `rings`, except that a kernel which is being recorded cannot be waited for."""
    if ctx.recorder is None:
        return rings(kernel, grid, block, arguments)
    kernel(grid, block, (*arguments, None, None))
    return True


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
