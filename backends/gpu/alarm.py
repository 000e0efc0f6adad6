"""A flag in pinned host memory that a kernel sets when a matrix fails.

Reading it needs only a wait for the stream, where reading a status array needs a reduction and
a copy as well. A kernel that is still running from an earlier call can only cause a false alarm.
"""

from __future__ import annotations

import threading
from collections import deque
from typing import Any

import numpy as np

_local = threading.local()
# A kernel may outlive the thread that launched it, so a flag's memory is reused and never freed.
_spare: deque[Any] = deque()


class Alarm:
    """One thread's flag."""

    def __init__(self) -> None:
        import cupy

        self._current_stream = cupy.cuda.get_current_stream
        try:
            self._memory = _spare.pop()
        except IndexError:
            self._memory = cupy.cuda.alloc_pinned_memory(4)
        self._flag = np.frombuffer(self._memory, np.int32, 1)
        self.address = np.uintp(self._memory.ptr)  # the device sees pinned memory at this address

    def __del__(self, keep: Any = _spare.append) -> None:
        keep(self._memory)

    def has_rung(self) -> bool:
        """Wait for the current stream, and read the flag."""
        self._current_stream().synchronize()
        return bool(self._flag[0])


def armed() -> Alarm:
    """Return this thread's alarm, cleared."""
    try:
        alarm: Alarm = _local.alarm
    except AttributeError:
        alarm = _local.alarm = Alarm()
    alarm._flag[0] = 0
    return alarm
