"""Running a program on CUDA tensors: on torch's current stream, with memory from torch's allocator.

So there is one memory pool, not two that starve each other, and results are ordinary tensors, for
which `record_stream` works.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import torch

from phi.core.devices.backend import get_backend
from phi.interop.pytorch import memory
from phi.interop.streams import on_stream

_cupy = get_backend("gpu").xp
_cuda = _cupy.cuda


class _Allocation(_cuda.UnownedMemory):  # type: ignore[misc, name-defined]
    """Memory that torch allocated for CuPy. `storage` is there until a result takes it."""

    storage: Any


def run(function: Callable[..., list[Any]], arguments: Sequence[Any], index: int) -> list[Any]:
    """As `memory.run`, where an argument is on the GPU `index`."""
    stream = torch._C._cuda_getCurrentRawStream(index)
    with on_stream(stream, index), _cuda.using_allocator(_allocator(index)):
        arrays = function(*map(_to_array, arguments))
        return [y if y is None else _to_tensor(y) for y in arrays]


@lru_cache(maxsize=256)
def _allocator(index: int) -> Callable[[int], Any]:
    device = torch.device("cuda", index)

    def allocate(size: int) -> Any:
        storage = torch.UntypedStorage(size, device=device)
        allocation = _Allocation(storage.data_ptr(), size, storage, index)
        allocation.storage = storage
        return _cuda.MemoryPointer(allocation, 0)

    return allocate


def _to_array(x: Any) -> Any:
    if not isinstance(x, torch.Tensor):
        return x
    if not x.is_cuda:
        return memory.to_numpy(x)
    if x.is_conj() or x.is_neg() or x._is_zerotensor():  # its memory does not hold its values
        x = x.detach().clone()
    itemsize, strides = x.element_size(), x.stride()
    span = 1 + sum([(size - 1) * stride for size, stride in zip(x.shape, strides, strict=True)])
    size = span * itemsize if x.numel() else 0
    pointer = _cuda.MemoryPointer(_cuda.UnownedMemory(x.data_ptr(), size, x, x.get_device()), 0)
    # Torch's strides are arbitrary along dims of size 1, even in a contiguous tensor.
    steps = None if x.is_contiguous() else tuple([stride * itemsize for stride in strides])
    return _cupy.ndarray(tuple(x.shape), memory.NUMPY_DTYPES[x.dtype], pointer, steps)


def _to_tensor(array: Any) -> Any:
    if not isinstance(array, _cupy.ndarray):  # a compiled function may have results on the host too
        return memory.from_numpy(array.copy())
    dtype, index = memory.TORCH_DTYPES[array.dtype], array.data.device_id
    if array.size == 0:
        return torch.empty(array.shape, dtype=dtype, device=torch.device("cuda", index))
    if getattr(array.data.mem, "storage", None) is None or not memory.has_plain_strides(array):
        array = array.copy()
    allocation, itemsize = array.data.mem, array.itemsize
    storage, allocation.storage = allocation.storage, None
    offset = (array.data.ptr - allocation.ptr) // itemsize
    strides = [stride // itemsize for stride in array.strides]
    tensor = torch.empty(0, dtype=dtype, device=storage.device)
    return tensor.set_(storage, offset, array.shape, strides)
