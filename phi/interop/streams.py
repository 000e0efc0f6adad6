"""Queueing Phi's work on another framework's CUDA stream."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from phi.core.devices.backend import get_backend


@contextmanager
def on_stream(handle: int, index: int) -> Iterator[None]:
    """Make a GPU, and a stream of it, CuPy's current ones for a block."""
    cuda = get_backend("gpu").xp.cuda
    with cuda.Device(index):
        before = cuda.get_current_stream(index)
        try:
            with _stream(handle):
                yield
        finally:
            before.use()  # leaving a `with` forgets a stream that was chosen by `use`


@lru_cache(maxsize=256)
def _stream(handle: int) -> Any:
    """Wrap the handle, which is all that XLA gives, and torch before 2.10."""
    cuda = get_backend("gpu").xp.cuda
    if handle == 0:
        return cuda.Stream.null
    return cuda.Stream.from_external(SimpleNamespace(__cuda_stream__=lambda: (0, handle)))
