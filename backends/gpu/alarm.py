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

from phi.core.devices import failures
from phi.core.devices.context import Context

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
        self.pointer = cuda.function.CIntptr(memory.ptr)  # as a launch takes it soonest
        weakref.finalize(self, _spare.append, memory)

    def has_rung(self) -> bool:
        """Wait for the current stream, and tell whether a kernel has set the flag."""
        self.current_stream().synchronize()
        return bool(self.flag[0])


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


def arm() -> _Alarm:
    """Clear the flag for a kernel whose last parameters are `int* alarm, int* status`."""
    alarm = _local.alarm
    alarm.flag[0] = 0
    return alarm


def watch(
    ctx: Context, kernel: Any, grid: Dims, block: Dims, arguments: Sequence[Any]
) -> Callable[[], bool]:
    """Launch such a kernel, and return what waits for it and tells whether it may have failed.

    A kernel that is being recorded cannot be waited for.
    """
    alarm = None if ctx.recorder else arm()
    kernel(grid, block, (*arguments, alarm and alarm.pointer, None))
    return alarm.has_rung if alarm else lambda: True


def run_reporting(
    ctx: Context,
    kernel: Any,
    grid: Dims,
    block: Dims,
    arguments: Sequence[Any],
    reason: Callable[[int], str],
    batch: tuple[int, ...],
) -> None:
    """Launch such a kernel, which fills its failed items with NaN, and report them by name."""
    status = None if failures.policy.get().mode == "nan" else ctx.xp.empty(batch, np.int32)
    kernel(grid, block, (*arguments, None, status))
    if status is not None:
        ctx.report(status, reason)
