"""How every Numba kernel is compiled and cached. Importing this imports Numba."""

from __future__ import annotations

import glob
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba
import numba.extending
from numba import types
from numba.core.caching import CompileResultCacheImpl
from numba.core.compiler_lock import global_compiler_lock

from phi.core import loading

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counts; 1/0 is inf, as in LAPACK.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_rewrites": True}

unsaved: list[str] = []  # the kernels that no cache could take

loading.fork_locks.append(global_compiler_lock)  # the program may be compiling its own functions

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = numba.extending.intrinsic
helper: Callable[[_Function], _Function] = numba.extending.register_jitable(
    forceinline=True, no_cfunc_wrapper=True, **_OPTIONS
)


def compiled(function: Any, signature: Any, variant: object) -> Callable[..., Any]:
    """Compile a function for Python to call, or load it from the disk cache.

    It is serial and releases the GIL: Numba's own threading is unsafe across threads or `fork`.
    """
    kernel: Callable[..., Any] = _cached(numba.njit, function, signature, variant, nogil=True)
    return kernel


def compiled_for_c(function: Any, signature: Any, variant: object) -> Any:
    """Compile a function that is called by its `.address`, or load it from the disk cache."""
    return _cached(numba.cfunc, function, signature, variant)


def _cached(compiler: Any, function: Any, signature: Any, variant: object, **options: Any) -> Any:
    # Numba names cache files after the function. Two processes that add different variants under
    # one name can swap their code, and an edit is noticed only in the function's own file.
    named = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    named.__qualname__ = f"{function.__name__}_{variant}_{_source_checksum()}"
    try:
        with _checked_cache(named):
            return compiler(signature, cache=True, **_OPTIONS, **options)(named)
    except (RuntimeError, OSError):  # no folder is writable, or the disk is full
        unsaved.append(named.__qualname__)
        return compiler(signature, **_OPTIONS, **options)(named)


@contextmanager
def _checked_cache(function: Any) -> Iterator[None]:
    """Delete a function's cache files if they differ from when they were saved.

    Numba checks nothing. It fails on a file that is cut short, and runs machine code that is not.
    """
    place = CompileResultCacheImpl(function)
    folder, stem = Path(place.locator.get_cache_path()), place.filename_base
    pattern, record = f"{glob.escape(stem)}.*nb[ic]", folder / f"{stem}.crc"
    try:
        saved = record.read_bytes()
        is_intact = saved == _checksum(folder.glob(pattern)).encode()
    except OSError:
        saved, is_intact = b"", False
    if not is_intact:
        for path in [record, *folder.glob(pattern)]:
            path.unlink(missing_ok=True)
    yield
    with suppress(FileNotFoundError):  # another process is compiling it again, and will record it
        if (found := _checksum(folder.glob(pattern)).encode()) != saved or not is_intact:
            record.write_bytes(found)


def _checksum(paths: Iterable[Path]) -> str:
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in sorted(paths))):08x}"


@cache
def _source_checksum() -> str:
    folder = Path(__file__).parent
    return _checksum([folder / "jit.py", folder / "fortran_loop.py", *folder.glob("lanes/*.py")])


@intrinsic
def _fetch_add(_: Any, counter: Any, amount: Any) -> Any:
    """Add to a counter that threads share, and return what it held before."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cell = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", cell, values[1], "monotonic")

    return types.int64(counter, types.int64), emit


@helper
def next_share(queue: Any) -> tuple[int, int]:
    """Take some items from the queue of `threads.share_out`, and return their start and stop."""
    start = _fetch_add(queue, queue[2])
    return start, min(start + queue[2], queue[1])
