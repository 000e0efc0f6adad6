"""Sharing a batch between the cores that this process may use."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import numpy as np

from phi.core.errors import InvalidArgument

_Result = TypeVar("_Result")
_MAX_THREADS = 1024
_blas_lock = threading.RLock()


def thread_count() -> int:
    """Return `PHI_NUM_THREADS`, or else the number of cores in the process's affinity."""
    if setting := os.environ.get("PHI_NUM_THREADS", "").strip():
        if not setting.isdecimal() or not 1 <= int(setting) <= _MAX_THREADS:
            raise InvalidArgument(
                f"PHI_NUM_THREADS must be an integer from 1 to {_MAX_THREADS}, got {setting!r}"
            )
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def counter() -> Any:
    """Return a new count of the items that threads have taken."""
    return np.zeros(1, np.int64)


def together(work: Callable[[], _Result], most: int) -> list[_Result]:
    """Call `work` on up to `most` threads, this one included. It should release the GIL.

    Each call must take shares of a job until none is left, so a thread that is slow to wake, or
    busy with another caller's job, holds nobody up.
    """
    helpers: list[Future[_Result]] = []
    try:
        with suppress(RuntimeError):  # the interpreter is shutting down, or has no thread to give
            for _ in range(min(most, thread_count()) - 1 if most > 1 else 0):
                helpers.append(_pool().submit(work))
        own = work()
    finally:  # even after Ctrl-C, for they write to the caller's arrays
        started = [helper for helper in helpers if not helper.cancel()]
        _wait_for(started)
    return [own, *(helper.result() for helper in started)]


def _wait_for(futures: list[Future[_Result]]) -> None:
    try:
        for future in futures:
            future.exception()
    except BaseException:
        _wait_for(futures)
        raise


@cache
def _pool() -> ThreadPoolExecutor:
    """Threads start as they are needed, and all callers share them."""
    return ThreadPoolExecutor(max(thread_count() - 1, 1), thread_name_prefix="phi")


def together_on_serial_blas(work: Callable[[], None], most: int) -> None:
    """Like `together`, for work that calls BLAS, whose own threads would crowd the cores."""

    def limited() -> None:
        with _controller().limit(limits=1):
            work()

    # The limit is each thread's in some libraries and the process's in others, where callers who
    # overlapped would restore it out of order.
    with _blas_lock, _controller().limit(limits=1):
        together(limited, most)


@cache
def _controller() -> Any:
    import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _start_afresh() -> None:
    """A forked child has none of the threads, nor anyone to release their lock."""
    global _blas_lock
    _pool.cache_clear()
    _blas_lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
