"""Launching a kernel that can fail, at the least cost for the usual case in which it does not.

The kernel sets a flag in pinned host memory. Reading that needs only a wait for the stream, where
a status array needs an allocation, a reduction and a copy as well.
"""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from phi.core.context import Context

_local = threading.local()
# A kernel may outlive the thread that launched it, so a flag's memory is reused and never freed.
_spare: deque[Any] = deque()


class _Alarm:
    """One thread's flag. A kernel that is still running from an earlier call may set it too."""

    def __init__(self, cuda: Any) -> None:
        try:
            self._memory = _spare.pop()
        except IndexError:
            self._memory = cuda.alloc_pinned_memory(4)
        self.flag = np.frombuffer(self._memory, np.int32, 1).data
        self.address = self._memory.ptr  # the device sees pinned memory at the same address

    def __del__(self, keep: Any = _spare.append) -> None:
        keep(self._memory)


def run_checked(
    ctx: Context,
    kernel: Any,
    grid: tuple[int],
    block: tuple[int],
    arguments: tuple[Any, ...],
    reason: Callable[[int], str],
    output: Any,
) -> None:
    """Launch a kernel whose last parameters are `int* alarm, int* status`, and report failures.

    If the caller will wait for the verdict anyway, the kernel first runs with no status array.
    """
    cuda = ctx.xp.cuda
    try:
        alarm = _local.alarm
    except AttributeError:
        alarm = _local.alarm = _Alarm(cuda)
    if ctx.raises_at_once:
        alarm.flag[0] = 0
        kernel(grid, block, (*arguments, alarm.address, None))
        cuda.get_current_stream().synchronize()
        if not alarm.flag[0]:
            return
    status = ctx.xp.empty(output.shape[:-2], np.int32)
    kernel(grid, block, (*arguments, alarm.address, status))
    ctx.report(status, reason, output)
