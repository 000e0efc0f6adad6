"""Splitting a batch across the cores that this process may use."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import TypeVar

from phi.core.errors import InvalidArgument

_Result = TypeVar("_Result")

_MIN_ELEMENTS = 1 << 16  # per thread; for less, waking one costs more than it saves
_MIN_ITEMS = 64


def thread_count() -> int:
    """Return `PHI_NUM_THREADS`, or else the number of cores in the process's affinity."""
    if setting := os.environ.get("PHI_NUM_THREADS", "").strip():
        if not setting.isdecimal() or int(setting) < 1:
            raise InvalidArgument(f"PHI_NUM_THREADS must be a positive integer, got {setting!r}")
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def over_ranges(work: Callable[[int, int], _Result], count: int, item_size: int) -> list[_Result]:
    """Call `work(start, stop)` on ranges that cover the batch. It should release the GIL."""
    parts = min(count * item_size // _MIN_ELEMENTS, count // _MIN_ITEMS)
    if parts < 2 or (parts := min(parts, thread_count())) < 2:
        return [work(0, count)]
    first, *others = pairwise(count * part // parts for part in range(parts + 1))
    try:
        futures = [_pool().submit(work, *bounds) for bounds in others]
    except RuntimeError:  # the interpreter is shutting down, and takes no more threads
        return [work(0, count)]
    return [work(*first), *(future.result() for future in futures)]


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="phi")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # the child has none of the threads
