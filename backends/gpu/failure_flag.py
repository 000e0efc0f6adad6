"""Finding out whether a kernel failed, at the least cost for the usual case in which it did not.

The kernel sets a flag in pinned host memory. Reading that needs only a wait for the stream, where
a status array needs an allocation, a reduction and a copy as well.
"""

from __future__ import annotations

import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from phi.core.devices.context import Context

_SHORT_STATUS = 4096  # bytes
_SPIN_SECONDS = 0.02
# A kernel may outlive the thread that launched it, so a flag's memory is reused and never freed.
_spare: deque[Any] = deque()


class FailureFlag:
    """The flag of one thread or graph, and its copy of a status.

    A kernel whose wait was interrupted may set the flag during a later call.
    """

    def __init__(self) -> None:
        from cupy import cuda

        self.current_stream = cuda.get_current_stream
        try:
            memory = _spare.pop()
        except IndexError:
            memory = cuda.alloc_pinned_memory(4 + _SHORT_STATUS)
        self.value = np.frombuffer(memory, np.int32, 1).data
        self.status = np.frombuffer(memory, np.uint8, _SHORT_STATUS, 4).data
        self.address = memory.ptr  # the device sees pinned memory at the same address
        self.pointer = cuda.function.CIntptr(memory.ptr)  # as a launch takes it soonest
        weakref.finalize(self, _spare.append, memory)

    def is_set(self, is_watched: bool = False) -> bool:
        """Wait for the current stream, and tell whether a kernel has set the flag.

        A kernel that watches the flag is ended by Ctrl-C, which would not interrupt CUDA's wait.
        """
        stream, start = self.current_stream(), is_watched and time.perf_counter()
        try:
            while is_watched and not stream.done:
                if time.perf_counter() - start > _SPIN_SECONDS:
                    time.sleep(_SPIN_SECONDS / 100)
        except BaseException:
            self.value[0] = 1
            raise
        finally:
            stream.synchronize()
        return bool(self.value[0])


class _Local(threading.local):
    @cached_property
    def flag(self) -> FailureFlag:
        return FailureFlag()


_local = _Local()


def cleared() -> FailureFlag:
    """Return this thread's flag, for a kernel that is about to be launched."""
    flag = _local.flag
    flag.value[0] = 0
    return flag


def is_any_set(status: Any) -> bool:
    """Wait for a status array. A short one is copied sooner than it is reduced."""
    size = status.nbytes
    if not 0 < size <= _SHORT_STATUS or not status.flags.c_contiguous:
        return bool(status.any())
    flag = _local.flag
    stream = flag.current_stream()
    status.data.copy_to_host_async(flag.address + 4, size, stream)
    stream.synchronize()
    return flag.status[:size].tobytes() != bytes(size)


def launch(ctx: Context, kernel: Any, arguments: Sequence[Any]) -> Callable[[], bool]:
    """Launch a kernel, bound to its grid, whose last parameters are `int* flag, int* status`.

    The result waits for it, and tells whether it may have failed. A kernel that is being recorded
    cannot be waited for, so it always may have.
    """
    flag = None if ctx.recorder else cleared()
    kernel((*arguments, flag and flag.pointer, None))
    return flag.is_set if flag else lambda: True
