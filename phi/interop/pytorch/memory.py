"""Running a program on the memory of torch tensors, with nothing copied on the way in or out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch

from phi.core import dtypes
from phi.core.devices.backend import Device, get_backend, host
from phi.core.meta import placed

NUMPY_DTYPES = {getattr(torch, name): dtypes.as_dtype(name) for name in dtypes.NAMES}
TORCH_DTYPES = {ours: theirs for theirs, ours in NUMPY_DTYPES.items()}


def described(x: Any) -> Any:
    """Return the Meta of a tensor, whose sizes may be symbols, and anything else as it is."""
    if not isinstance(x, torch.Tensor):
        return x
    return placed(tuple(x.shape), NUMPY_DTYPES[x.dtype], _device(x.device))


def run(function: Callable[..., list[Any]], arguments: Sequence[Any]) -> list[Any]:
    """Call a function of arrays on tensors that hold their own data, and return tensors.

    No result shares memory with an argument or with another result. Torch would not know of that,
    so a write to one would silently change the other, and any gradient that reads it.
    """
    arrays = []
    for x in arguments:
        if isinstance(x, torch.Tensor):
            if x.is_cuda:
                from phi.interop.pytorch import cuda

                return cuda.run(function, arguments, x.get_device())
            x = to_numpy(x)
        arrays.append(x)
    taken = set(map(id, arrays))
    return [
        y if y is None else from_numpy(y if _take(y, arrays, taken) else y.copy())
        for y in function(*arrays)
    ]


def to_numpy(x: Any) -> Any:
    """View a CPU tensor as an array. That also resolves the conjugate and negative bits."""
    if x.dtype is torch.bfloat16:  # torch knows nothing of ml_dtypes
        bits = x.detach().resolve_neg().view(torch.int16)
        return bits.numpy(force=True).view(NUMPY_DTYPES[x.dtype])
    return x.numpy(force=True)


def from_numpy(array: Any) -> Any:
    """View an array as a tensor."""
    if dtypes.is_bfloat16(array.dtype):
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def has_plain_strides(array: Any) -> bool:
    """Tell whether an array is neither reversed, which no tensor can be, nor broadcast."""
    pairs = zip(array.strides, array.shape, strict=True)
    return all(stride > 0 or (stride == 0 and size < 2) for stride, size in pairs)


@cache
def _device(device: Any) -> Device:
    return Device(get_backend("gpu"), device.index) if device.type == "cuda" else host()


def _take(result: Any, arrays: list[Any], taken: set[int]) -> bool:
    """Tell whether a result can become a tensor as it is, and note that its memory is taken."""
    owner = id(result if result.base is None else result.base)
    if owner in taken or not result.flags.writeable:
        return False
    if result.base is not None and (
        not has_plain_strides(result)
        or any(x.__class__ is np.ndarray and np.may_share_memory(result, x) for x in arrays)
    ):
        return False
    taken.add(owner)
    return True
