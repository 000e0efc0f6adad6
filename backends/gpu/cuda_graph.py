"""CUDA graphs for `capture` and `jit`. CuPy's own keeps no memory alive, so this one does."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import cupy
from cupy import cuda
from numpy.typing import NDArray

from phi.backends.gpu.failure_flag import FailureFlag

_ALIGNMENT = 16  # of the widest dtype
_COPY = """
    const T old_value = before, new_value = after;
    bool is_same = true;
    for (int k = 0; k < (int)sizeof(T); ++k)
        is_same &= ((const char*)&old_value)[k] == ((const char*)&new_value)[k];
    if (!is_same) target = new_value;
"""
_copy_changes = cupy.ElementwiseKernel("T before, T after", "T target", _COPY, "phi_copy_changes")


class _Shared(NamedTuple):
    """Bytes that several arrays share, with each one's position in the list, offset and strides."""

    size: int
    members: tuple[tuple[int, int, tuple[int, ...]], ...]


class CudaGraph:
    """A graph, with all the memory that it uses. See `phi.core.recording.Graph`."""

    def __init__(self) -> None:
        # Memory comes from the caller's allocator and stream, and goes back there with the graph.
        self._allocate, self._home = cuda.get_allocator(), cuda.get_current_stream()
        self._kept: list[Any] = []
        self._graph: Any = None
        self._lock = threading.Lock()
        self._flag, self._may_give_up, self._is_long = FailureFlag(), False, False
        self._done = cuda.Event(disable_timing=True)
        weakref.finalize(self, self._done.synchronize).atexit = False

    @staticmethod
    def overlaps(arrays: Sequence[Any]) -> tuple[_Shared, ...]:
        if len(arrays) < 2:
            return ()
        groups: list[tuple[int, int, list[int]]] = []
        for low, high, i in sorted((*_span(x), i) for i, x in enumerate(arrays) if x.size):
            if groups and low < groups[-1][1]:
                start, end, members = groups.pop()
                groups.append((start, max(end, high), [*members, i]))
            else:
                groups.append((low - low % _ALIGNMENT, high, [i]))
        return tuple(
            _Shared(
                end - start, tuple((i, arrays[i].data.ptr - start, arrays[i].strides) for i in m)
            )
            for start, end, m in sorted(groups, key=lambda group: min(group[2]))
            if len(m) > 1
        )

    def inputs_like(self, arrays: Sequence[Any]) -> list[Any]:
        views = {}
        for size, members in self.overlaps(arrays):
            memory = self._allocate(size)
            for i, offset, strides in members:
                views[i] = cupy.ndarray(arrays[i].shape, arrays[i].dtype, memory + offset, strides)
        inputs = [
            views[i] if i in views else cupy.empty(x.shape, x.dtype) for i, x in enumerate(arrays)
        ]
        self.keep(*inputs)
        return inputs

    @contextmanager
    def recording(self) -> Iterator[None]:
        # Temporaries reuse each other's memory through this pool, which nothing else draws on.
        pool = cuda.MemoryPool(self._reserve)
        stream = cuda.Stream(non_blocking=True)
        try:
            with stream, cuda.using_allocator(pool.malloc):
                stream.begin_capture()
                try:
                    yield
                except BaseException:
                    with suppress(cuda.runtime.CUDARuntimeError):  # if CUDA has given it up
                        stream.end_capture()
                    raise
                self._graph = stream.end_capture()
        finally:
            self._home.use()  # leaving a `with` forgets a stream that was chosen by `use`
            self._home.record(self._done)  # earlier work there may still use the reserved memory

    def _reserve(self, size: int) -> Any:
        """Give the pool a block that stays ours, even if the pool lets go of it."""
        with self._home:
            block = self._allocate(size)
        self.keep(block)
        memory = cuda.UnownedMemory(block.ptr, size, block, block.device_id)
        return cuda.MemoryPointer(memory, 0)

    @contextmanager
    def preparing(self) -> Iterator[None]:
        """Take the FFT plans that the function's run makes, so that its recording finds them all.

        cuFFT cannot plan a size with a large prime factor while a stream captures. And a plan has
        one work area, so the graph must not share it with calls on other streams.
        """
        plans = cupy.fft.config.get_plan_cache()
        others = [(key, node.plan) for key, node in plans]  # the most recently used first
        limits = plans.get_size(), plans.get_memsize()

        def empty(size: int, memsize: int) -> None:
            plans.set_size(0)  # `clear` would also run the garbage collector
            plans.set_size(size)
            plans.set_memsize(memsize)

        empty(-1, -1)
        try:
            yield
        finally:
            self.keep(*(node.plan for _, node in plans))
            empty(*limits)
            for key, plan in reversed(others):
                plans[key] = plan

    def upload(self, array: NDArray[Any]) -> Any:
        # Not from the pool, where a replay's earlier temporaries would overwrite it.
        with self._home, cuda.using_allocator(self._allocate):
            return cupy.array(array, blocking=True)

    def keep(self, *objects: Any) -> None:
        self._kept += objects

    @contextmanager
    def turn(self) -> Iterator[None]:
        stream = cuda.get_current_stream()
        with self._lock:
            stream.wait_event(self._done)
            try:
                yield
            finally:
                stream.record(self._done)

    def launch(self) -> None:
        self._flag.value[0] = 0
        self._graph.launch()

    def flag_to_give_up(self, is_long: bool) -> FailureFlag:
        """Return the one flag of all the fused kernels that are recorded."""
        self._may_give_up, self._is_long = True, self._is_long or is_long
        return self._flag

    def has_given_up(self) -> bool:
        """Tell whether one of them did, in the launch that was just queued."""
        return self._may_give_up and self._flag.is_set(self._is_long)

    def copy_changes(self, before: Any, after: Any, target: Any) -> None:
        _copy_changes(before, after, target)


def _span(array: Any) -> tuple[int, int]:
    """Return the addresses of an array's first byte, and of the one after its last."""
    low = array.data.ptr
    high = low + array.itemsize
    for length, stride in zip(array.shape, array.strides, strict=True):
        if stride < 0:
            low += (length - 1) * stride
        else:
            high += (length - 1) * stride
    return low, high
