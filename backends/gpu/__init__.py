"""The GPU backend: CuPy arrays, cuSOLVER and cuBLAS, and CUDA kernels of our own."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from operator import attrgetter
from threading import get_ident
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from phi.backends.common.linalg.solvers import SolverContext, Solvers
from phi.backends.gpu import failure_flag
from phi.core.devices import failures
from phi.core.devices.backend import Backend, Device
from phi.core.dtypes import DType
from phi.core.errors import Unavailable, warn
from phi.core.meta import Meta
from phi.core.recording import Graph

T = TypeVar("T")

_MAX_LAYOUTS = 64  # per plan
_ROOM_FOR_CODE = 16 << 20  # bytes


class GpuContext(SolverContext):
    """The `ctx` of a GPU kernel. The arrays' device is current while the kernel runs."""

    def __init__(self, op: str, device: Device, outputs: tuple[Meta, ...]) -> None:
        super().__init__(op, device, outputs)
        self._prepared: dict[Hashable, Any] = {}
        device.run(self._make_room_for_code)

    def _make_room_for_code(self) -> None:
        """A new plan may load kernels, and CuPy does not notice if one of CUB's fails to load."""
        memory_info = self.xp.cuda.runtime.memGetInfo
        if self.device.backend.is_recording() or memory_info()[0] >= _ROOM_FOR_CODE:
            return
        self.xp.get_default_memory_pool().free_all_blocks()
        if memory_info()[0] < _ROOM_FOR_CODE:
            warn(
                f"{self.device} has no memory left in which to load kernels, so CuPy's sums, "
                "extremes and running sums may be wrong until this process ends; leave some free"
            )

    def prepared(self, layout: Hashable, prepare: Callable[..., T], *arguments: Any) -> T:
        """Return `prepare(ctx, *arguments)`, which is kept for this plan's shapes and a layout."""
        found: T | None = self._prepared.get(layout)
        if found is None:
            if len(self._prepared) >= _MAX_LAYOUTS:
                self._prepared.clear()
            found = self._prepared[layout] = prepare(self, *arguments)
        return found

    @cached_property
    def solvers(self) -> Solvers:
        """Batched cuSOLVER and cuBLAS."""
        from phi.backends.gpu.large import solvers

        return solvers

    @property
    def stream(self) -> Any:
        """The caller's current stream, on which all work must be queued."""
        return self.xp.cuda.get_current_stream()

    @property
    def cusolver_handle(self) -> int:
        """This thread's cuSOLVER handle for the device."""
        return int(self.xp.cuda.Device().cusolver_handle)

    @property
    def cublas_handle(self) -> int:
        """This thread's cuBLAS handle for the device."""
        return int(self.xp.cuda.Device().cublas_handle)

    def has_failures(self, status: Any) -> bool:
        return failure_flag.is_any_set(status)

    def after_pending_work(self, function: Callable[[], None]) -> Callable[[], None]:
        """Wait on the stream that is current now, which may not be current then."""
        done = self.stream.record()

        def later() -> None:
            done.synchronize()
            self.device.run(function)

        return later


class GpuBackend(Backend):
    """CuPy arrays."""

    name = "gpu"
    module = "cupy"
    context = GpuContext
    array_key = attrgetter("__class__", "dtype", "shape", "data.device_id")
    compiles_from = 1

    def index_of(self, array: Any) -> int:
        return int(array.data.device_id)

    def resolve_index(self, index: int | None) -> int:
        runtime = self.xp.cuda.runtime
        try:
            count = runtime.getDeviceCount()
        except runtime.CUDARuntimeError as error:
            raise Unavailable(f"CuPy finds no usable GPU: {error}") from None
        if index is not None and index >= count:
            raise Unavailable(f"there is no device gpu:{index}; this machine has {count}")
        return runtime.getDevice() if index is None else index

    def bind(self, function: Callable[..., Any], index: int | None) -> Callable[..., Any]:
        cuda = self.xp.cuda
        if cuda.runtime.getDeviceCount() == 1:
            return function

        def on_device(*arguments: Any) -> Any:
            with cuda.Device(index):
                return function(*arguments)

        return on_device

    def graph_type(self) -> type[Graph] | None:
        from phi.backends.gpu.cuda_graph import CudaGraph  # which needs CuPy

        # ROCm cannot capture. Inside a capture of the caller's own, the work belongs in that one.
        return None if self.xp.cuda.runtime.is_hip or self.is_recording() else CudaGraph

    def is_recording(self) -> bool:
        cuda = self.xp.cuda
        return not cuda.runtime.is_hip and bool(cuda.get_current_stream().is_capturing())

    def compiler(self) -> Any:
        from phi.backends.gpu.compiler import runs_cuda
        from phi.backends.gpu.fused import TARGET

        return TARGET if runs_cuda() else None

    def from_host(self, array: NDArray[Any]) -> Any:
        recorder = failures.policy.get().recorder
        if recorder and recorder.device == (self, self.xp.cuda.runtime.getDevice()):
            return recorder.constant(array)
        return self.xp.asarray(array)

    def to_host(self, array: Any) -> NDArray[Any]:
        with array.device:
            result: NDArray[Any] = array.get()
        return result

    def from_scalar(self, value: Any, dtype: DType) -> Any:
        # A fill takes its value as a launch argument, so it needs no copy from the host.
        return self.xp.full((), dtype.type(value), dtype)

    def constant(self, value: Any, dtype: DType) -> Any:
        if self.is_recording():  # a graph's memory is its own
            return self.from_scalar(value, dtype)
        place = self.xp.cuda.runtime.getDevice(), self.xp.cuda.get_current_stream().ptr
        return self._constant(dtype.type(value).tobytes(), dtype, place, get_ident())

    @lru_cache(maxsize=256)  # noqa: B019 (a backend lives as long as the process)
    def _constant(self, bits: bytes, dtype: DType, *place: Any) -> Any:
        """Each stream has its own, since nothing else orders its use after its fill."""
        return self.from_scalar(np.frombuffer(bits, dtype)[0], dtype)
