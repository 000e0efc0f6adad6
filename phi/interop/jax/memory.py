"""Running a program on JAX's own memory: that of its arrays, or of XLA's buffers."""

from __future__ import annotations

import contextvars
import ctypes
import os
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import jax
import numpy as np

from phi.core.devices import failures
from phi.core.devices.backend import Device, get_backend, host
from phi.core.errors import PreconditionNotMet
from phi.core.meta import Meta, placed
from phi.interop.jax.steps import Held, Step, narrowed
from phi.interop.streams import on_stream

_DLPACK_CPU = 1
_ALIGNMENT = 256  # bytes, the most that XLA's GPU code assumes of an array

# XLA flushes subnormal numbers to zero while it runs. Phi's kernels must not, and nor must the
# threads that they start, which would inherit that for good.
_libc = ctypes.PyDLL("ucrtbase" if os.name == "nt" else None)
_FloatingPointState = ctypes.c_uint64 * 16  # room for any platform's fenv_t
_USUAL_STATE = _FloatingPointState()
_libc.fegetenv(_USUAL_STATE)


def likely_device(values: Sequence[Any]) -> Device:
    """Return the device of these arrays or, since a tracer has none, JAX's default one."""
    arrays = (x for x in values if isinstance(x, jax.Array) and not isinstance(x, jax.core.Tracer))
    default = jax.config.jax_default_device
    device = next((min(x.devices(), key=lambda d: d.id) for x in arrays if x.committed), default)
    return _as_ours(
        device if isinstance(device, jax.Device) else jax.local_devices(None, device)[0]
    )


def are_on_one_device(arrays: Sequence[Any]) -> bool:
    """Tell whether one CPU or GPU holds the whole of each array."""
    devices = {device for x in arrays for device in x.devices()}
    return len(devices) == 1 and devices.pop().platform in ("cpu", "gpu")


def run_on_arrays(step: Step, arrays: Sequence[Any]) -> list[Any]:
    """Run a step now, on arrays for which `are_on_one_device` holds."""
    [theirs] = arrays[0].devices()
    device = _as_ours(theirs)
    if device == host():
        results = _run(step, list(map(np.asarray, arrays)), device)
        results = [y.astype(narrowed(y.dtype), copy=False) for y in results]
        return list(jax.device_put(results, theirs if any(x.committed for x in arrays) else None))
    # Neither library's allocator waits for the other's stream. So each keeps its memory until the
    # other has finished with it, and the results move to XLA's.
    cupy = device.backend.xp
    with cupy.cuda.Device(device.number):
        try:
            results = _run(step, list(map(cupy.from_dlpack, arrays)), device)
            results = [cupy.asarray(y, narrowed(y.dtype), order="C") for y in results]
            results = [y.copy() if y.data.ptr % _ALIGNMENT else y for y in results]
        finally:
            cupy.cuda.get_current_stream().synchronize()
        return list(jax.block_until_ready([_imported(y, theirs) for y in results]))


def _imported(y: Any, device: Any) -> Any:
    if not y.size:  # it has no memory to share
        return jax.device_put(np.empty(y.shape, y.dtype), device)
    return jax.dlpack.from_dlpack(y).copy()


def run_on_buffers(step: Step, context: Any, outputs: Sequence[Any], *inputs: Any) -> None:
    """Run a step for XLA. On a GPU, that queues it on XLA's stream."""
    kind, index = inputs[0].__dlpack_device__()
    is_host = kind == _DLPACK_CPU
    device = host() if is_host else Device(get_backend("gpu"), index)
    theirs = _FloatingPointState()

    def view(buffer: Any) -> Any:  # CUDA's array interface has no name for bfloat16
        array = device.backend.xp.asarray(buffer)
        return array if array.dtype == buffer.dtype else array.view(buffer.dtype)

    _libc.fegetenv(theirs)
    _libc.fesetenv(_USUAL_STATE)
    try:
        with nullcontext() if is_host else on_stream(context.stream, index):
            # The thread may be XLA's or the caller's, so none of the caller's blocks may count.
            results = contextvars.Context().run(_run, step, list(map(view, inputs)), device)
            for output, y in zip(outputs, results, strict=True):
                if y.shape != output.shape:
                    raise PreconditionNotMet(
                        f"{step}: it returned shape {y.shape}, but InferMeta gives {output.shape}"
                    )
                view(output)[...] = view(y)
    finally:
        _libc.fesetenv(theirs)


def _run(step: Step, arrays: Sequence[Any], device: Device) -> list[Any]:
    def prepared(x: Any) -> Any:
        if x.__class__ is Held:
            return x.array if x.array.dtype == x.dtype else x.array.astype(x.dtype)
        return placed(x.shape, x.dtype, device) if x.__class__ is Meta else x

    is_in_force = step.mode == failures.policy.get().mode
    with nullcontext() if is_in_force else failures.errstate(linalg=step.mode):
        results = step.program.run(*map(prepared, step.arguments(arrays)))
    return [y for y in results if y is not None]


def _as_ours(device: Any) -> Device:
    return (
        Device(get_backend("gpu"), device.local_hardware_id) if device.platform == "gpu" else host()
    )
