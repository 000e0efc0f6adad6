"""DLPack, in both directions. Memory is shared, and neither side may then write it."""

from __future__ import annotations

from typing import Any

import numpy as np

from phi.core import arrays
from phi.core.devices.backend import HOST, get_backend, parse_device
from phi.core.dtypes import as_dtype
from phi.core.errors import InvalidType
from phi.core.tensor import Tensor, meta_of, move, wrap

# By DLPack's number for a kind of memory: plain, CUDA, pinned for CUDA, and managed by CUDA.
_BACKENDS = {1: HOST, 2: "gpu", 3: HOST, 13: "gpu"}


def from_dlpack(x: Any, /, *, device: str | None = None, copy: bool | None = None) -> Tensor:
    """Make a constant Tensor of another library's array, without a copy.

    The memory is lent: while the Tensor, a view of it or a gradient that needs it is in use, its
    owner must not write to it. If it might, pass `copy=True`.
    """
    array = _borrow(x, copy)
    as_dtype(array.dtype)
    source = meta_of(array).device
    target = source if device is None else parse_device(device)
    if target == source:
        return wrap(source.copy(array) if copy else array)
    if copy is False:
        raise BufferError(f"from_dlpack: moving from {source} to {target} needs a copy")
    return wrap(move(array, source, target))


def _borrow(x: Any, copy: bool | None) -> Any:
    if x.__class__ is Tensor:
        return x._constant("a DLPack capsule")
    if not hasattr(x, "__dlpack_device__"):
        raise InvalidType(f"from_dlpack: x must support DLPack, got {type(x).__name__}")
    if isinstance(x, np.ndarray):
        x = arrays.to_numpy(x, "from_dlpack: x")
    elif hasattr(x, "resolve_neg") and (x.is_neg() or x.is_conj()):
        # PyTorch notes these changes of sign beside the memory, and exports one without its note.
        if copy is False:
            raise BufferError("from_dlpack: a tensor with a pending change of sign needs a copy")
        x = x.resolve_conj().resolve_neg()
    kind = int(x.__dlpack_device__()[0])
    if kind not in _BACKENDS:
        raise BufferError(f"from_dlpack: no backend takes memory of DLPack's device type {kind}")
    return get_backend(_BACKENDS[kind]).xp.from_dlpack(x)


def to_dlpack(
    x: Tensor,
    stream: Any,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> Any:
    """Export a constant Tensor, marked read-only where DLPack and the backend can say so."""
    array, device = x._constant("a DLPack capsule"), x._meta.device
    if dl_device not in (None, array.__dlpack_device__()):
        if copy is False:
            raise BufferError(f"exporting a Tensor on {device} to another device needs a copy")
    else:
        is_on_host = isinstance(array, np.ndarray)
        can_mark = is_on_host and max_version is not None and max_version[0] >= 1
        # PyTorch ends the process at a negative stride.
        is_risky = min(array.strides, default=0) < 0 or (is_on_host and not can_mark)
        if copy or (copy is None and is_risky):
            array = device.copy(array)
        elif can_mark:
            array = array.view()
            array.flags.writeable = False
    return device.run(
        lambda: array.__dlpack__(stream=stream, max_version=max_version, dl_device=dl_device)
    )
