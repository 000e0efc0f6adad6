"""Sharing a batch between cores, safely beside Ctrl-C, `fork` and the program's own threads."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np

from phi.core import loading
from phi.core.errors import InvalidArgument

_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., Any])
_MAX_THREADS = 1024
_PORTIONS_PER_CALL = 100  # of compiled code, so that Python sees Ctrl-C several times a second

_blas_lock = threading.Lock()
loading.fork_locks.append(_blas_lock)
_blas_users: set[object] = set()
_blas_limit = ExitStack()


def load_once(function: _Function) -> _Function:
    """Cache a function that imports or compiles, and make `fork` wait while it runs."""

    once = cache(function)  # for the threads that came for the lock together

    def locked(*args: Any) -> Any:
        with loading.lock:
            return once(*args)

    return cast(_Function, cache(locked))


def thread_count() -> int:
    """Return `PHI_NUM_THREADS`, or `OMP_NUM_THREADS`, or the number of cores in the affinity."""
    if setting := os.environ.get("PHI_NUM_THREADS", "").strip():
        if not _is_count(setting):
            raise InvalidArgument(
                f"PHI_NUM_THREADS must be an integer from 1 to {_MAX_THREADS}, got {setting!r}"
            )
        return int(setting)
    # OpenMP lists a count for each level of nesting. A bad value is not ours to report.
    if _is_count(setting := os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()):
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _is_count(text: str) -> bool:
    return text.isdecimal() and 1 <= int(text) <= _MAX_THREADS


def share_out(loop: Callable[[Any], object], count: int, share: int, portions: float) -> None:
    """Have threads call a compiled loop on one queue until it has taken all `count` items.

    The queue holds the next item, `count`, the items in a share, and the shares after which the
    loop must return. `portions` is the whole cost, in units that just repay waking a thread.
    """
    shares = max(1, int(_PORTIONS_PER_CALL * count / share / portions))
    queue = np.array([0, count, share, shares], np.int64)

    def work() -> None:
        while queue[0] < count:
            loop(queue)

    together(work, int(portions), lambda: queue.put(0, count))


def together(
    work: Callable[[], _Result], most: int, cancel: Callable[[], object] = lambda: None
) -> list[_Result]:
    """Call `work` on up to `most` threads, this one included. It should release the GIL.

    Each call must take shares of a job until none is left, so a thread that is slow to wake, or
    busy with another caller's job, holds nobody up. `cancel` drops the shares that are left.
    """
    if most <= 1:
        return [work()]
    helpers: list[Future[_Result]] = []
    try:
        with suppress(RuntimeError):  # the interpreter is shutting down, or has no thread to give
            for _ in range(min(most, thread_count()) - 1):
                helpers.append(_pool().submit(work))
        own = work()
        return [own, *(helper.result() for helper in helpers if not helper.cancel())]
    except BaseException:
        cancel()
        # Even after Ctrl-C, for they write to the caller's arrays.
        _wait_for([helper for helper in helpers if not helper.cancel()])
        raise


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


def together_on_serial_blas(
    work: Callable[[], None], most: int, cancel: Callable[[], object]
) -> None:
    """Like `together`, for work that calls BLAS, whose own threads would crowd the cores."""
    every, process_wide = _blas_libraries()

    def limited() -> None:
        with every.limit(limits=1):
            work()

    with _shared_limit(process_wide):
        together(limited, most, cancel)


@contextmanager
def _shared_limit(libraries: Any) -> Iterator[None]:
    """The first caller to come sets the limit and the last to leave lifts it, so none waits."""
    user = object()
    try:
        with _blas_lock:
            _blas_users.add(user)
            if len(_blas_users) == 1:
                _blas_limit.callback(_lift, libraries.limit(limits=1))
        yield
    finally:
        with _blas_lock:
            _blas_users.discard(user)
            if not _blas_users:
                _blas_limit.close()


def _lift(limit: Any) -> None:
    # threadpoolctl 3.8 ignores other threads until the one that set a limit leaves a `with` block.
    with limit:
        pass


@load_once
def _blas_libraries() -> tuple[Any, Any]:
    """Return all BLAS libraries, and those whose limit is the process's and not each thread's."""
    import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    every = ThreadpoolController().select(user_api="blas")
    with every.limit(limits=1), ThreadPoolExecutor(1) as other:
        here = there = every.info()
        with suppress(RuntimeError):
            there = other.submit(every.info).result()
    return every, every.select(filepath=[found["filepath"] for found in here if found in there])


def _start_afresh() -> None:
    """A forked child has none of the other threads."""
    _pool.cache_clear()
    _blas_users.clear()
    _blas_limit.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
