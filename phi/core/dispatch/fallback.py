"""Running an op on the CPU when its device has no kernel, for callers who ask for that."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from phi.core.errors import NotFound, warn
from phi.core.records.call import Call

_warned: ContextVar[set[str] | None] = ContextVar("cpu_fallback", default=None)


@contextmanager
def cpu_fallback() -> Iterator[None]:
    """Copy to the CPU and back wherever a device has no kernel, with one warning per op."""
    outer = _warned.get()
    token = _warned.set(set() if outer is None else outer)
    try:
        yield
    finally:
        _warned.reset(token)


def through_host(call: Call, on_host: Callable[..., Any], refusal: str) -> Callable[..., Any]:
    """Wrap a CPU kernel for another device. Plans are shared, so permission is read per call."""
    op, backend = call.op, call.device.backend
    warning = f"{op.name}: no {backend.name} kernel for {call.dtype}, so it runs on the CPU"

    def run(*inputs: Any) -> Any:
        warned = _warned.get()
        if warned is None:
            raise NotFound(f"{refusal}. `with phi.cpu_fallback():` would run it on the CPU")
        if op.name not in warned:
            warned.add(op.name)
            warn(warning)
        result = on_host(*[None if x is None else backend.to_host(x) for x in inputs])
        return op.map_result(backend.from_host, result)

    return run
