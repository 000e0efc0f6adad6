"""The constants of a program, and the calls on them that run while it is staged.

A device's constants are worked out on the host where they can be. The compiler wants them there,
and CuPy would compile a kernel for each op, which takes longer than compiling the whole program.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from phi.core.devices import failures
from phi.core.devices.backend import HOST, Device, host
from phi.core.dispatch import launch, selection
from phi.core.dispatch.analysis import analyse
from phi.core.meta import placed
from phi.core.records.call import BoundOp, Call
from phi.transforms.programs import Var

_MOST_ON_HOST = 1 << 18  # elements


def constant(array: Any, device: Device, base: Any = None) -> Var:
    """Return a constant of a device, given its values there or on the host."""
    var = Var(placed(array.shape, array.dtype.newbyteorder("="), device), array, base)
    if array.__class__ is np.ndarray:
        _set_values(var, array)
    return var


def bring_to_host(var: Var) -> None:
    """Give a constant its `on_host`. That waits for the device, as tracing must not."""
    if var.on_host is None:
        _set_values(var, var.meta.device.backend.to_host(var.value))


def _set_values(var: Var, array: Any) -> None:
    device, kept = var.meta.device, _distinct(array)
    flat = device.from_host(kept.ravel())  # CuPy would compile a kernel to fill a 0-d array
    var.value = device.backend.xp.broadcast_to(flat.reshape(kept.shape), array.shape)
    var.on_host = np.broadcast_to(kept, array.shape)


def place_for_values(device: Device) -> Device:
    """Say where to work out a device's constants. Nothing can be copied into another's capture."""
    is_cut_off = device.backend.is_recording() and not failures.policy.get().recorder
    return host() if device.backend.compiler() and not is_cut_off else device


def evaluate(call: Call, inputs: Sequence[Any]) -> Any:
    """Run a call on constants. The result is for `constant`."""
    if _suits_host(call, inputs):
        arrays = [var and var.on_host for var in inputs]
        places = {item.name: HOST for item in call.op.attributes if item.kind == "device"}
        here = analyse(BoundOp(call.op, call.lengths, call.attributes | places), arrays)
        if _is_left_to_us(here):
            # Where a number leaves its dtype's range, the device may have another answer.
            with suppress(FloatingPointError), np.errstate(all="raise"):
                return launch.build(here)[1](*arrays)
    return call.run(*[var and var.value for var in inputs])


def _suits_host(call: Call, inputs: Sequence[Any]) -> bool:
    if call.device == place_for_values(call.device) or not call.has_known_outputs:
        return False
    made = () if call.op.returns_views else call.outputs
    is_quick = all(x.size <= _MOST_ON_HOST for x in (*call.given, *made) if x)
    return is_quick and all(x.on_host is not None for x in inputs if x) and _is_left_to_us(call)


def _is_left_to_us(call: Call) -> bool:
    kernel = selection.choose(call, call.device.backend.name)
    return kernel is not None and not selection.must_run(kernel, call)


def _distinct(array: Any) -> Any:
    """Keep one slice along each axis where all are alike, so that the compiler sees that."""
    for axis in range(array.ndim if array.size else 0):
        first, second = (array[(slice(None),) * axis + (slice(i, i + 1),)] for i in (0, 1))
        if not array.strides[axis] or (_same_bits(first, second) and _same_bits(first, array)):
            array = first
    array = np.array(array, array.dtype.newbyteorder("="), order="C")
    array.flags.writeable = False
    return array


def _same_bits(x: Any, y: Any) -> bool:
    parts = (np.real, np.imag) if x.dtype.kind == "c" else (np.real,)
    bits = f"u{x.dtype.itemsize // len(parts)}"
    return all((part(x).view(bits) == part(y).view(bits)).all() for part in parts)
