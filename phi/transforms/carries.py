"""What loops share: tracing a body until the shapes and dtypes of its carry stay the same."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from phi import ops
from phi.core import hooks
from phi.core.devices.backend import HOST, Device, host
from phi.core.dispatch.operands import WEAK
from phi.core.dtypes import promoted
from phi.core.errors import InvalidArgument, WrongDtype
from phi.core.meta import Meta, placed, weakened
from phi.core.tensor import Tensor, meta_of
from phi.core.trace import innermost
from phi.transforms import containers
from phi.transforms.constants import constant, place_for_values
from phi.transforms.programs import Program
from phi.transforms.staging import is_number, may_be_differentiated, stage
from phi.transforms.values import as_value


def device_among(values: Sequence[Any]) -> Device:
    """Return the device on which the numbers among these values belong."""
    devices = (meta_of(x).device for x in values if hasattr(x, "shape"))
    return next((d for d in devices if d and d.backend.name != HOST), host())


def device_of_body(values: Sequence[Any]) -> Device:
    """Likewise for a loop or a branch. Given only numbers, it follows the transforms around it."""
    trace = innermost.get()
    has_arrays = any(hasattr(x, "shape") and not is_number(x) for x in values)
    return (trace and not has_arrays and trace.nearest_device) or device_among(values)


def described(value: Any, device: Device, name: str) -> Meta:
    """Return the Meta of an array or, as a weak one, of a number."""
    if value.__class__ in WEAK:
        return weakened(placed((), np.dtype(value.__class__), device))
    return meta_of(value if is_number(value) else as_value(value, name))


def holds(meta: Meta, number: Meta) -> bool:
    """Tell whether a Python number can take the dtype of an array without changing its kind."""
    return number.is_weak and promoted(number.dtype.type().item(), meta.dtype) == meta.dtype


def fitted(value: Any, meta: Meta) -> Any:
    """Widen a number or an array to a shape and a dtype."""
    if value.__class__ in WEAK:
        trace = hooks.staging.get()
        here = place_for_values(meta.device) if trace else meta.device
        value = here.run(here.backend.from_scalar, value, meta.dtype)
        value = trace.attach(constant(value, meta.device)) if trace else value
    value = as_value(value, "a carry")
    if value.dtype != meta.dtype:
        value = ops.cast_number(value, meta.dtype)
    if meta_of(value).device != meta.device:
        value = ops.transfer(value, str(meta.device))
    return value if value.shape == meta.shape else ops.expand(value, meta.shape)


def widened(old: Meta, new: Meta, name: str) -> Meta:
    """Return what a leaf of the carry must be, given what the body makes of it."""
    if new.is_weak and holds(old, new):
        return old
    if old.dtype != new.dtype and not holds(new, old):
        raise WrongDtype(
            f"{name} starts as {old.dtype}, but the body makes it {new.dtype}; start it as that"
        )
    ends = zip(old.shape[::-1], new.shape[::-1], strict=False)
    if old.ndim > new.ndim or any(a not in (b, 1) for a, b in ends):
        raise _changes_shape(name, old, new)
    return new


def _changes_shape(name: str, old: Meta, new: Meta) -> InvalidArgument:
    return InvalidArgument(
        f"{name} has shape {old.shape}, but the body makes it {new.shape}; a carry must keep its "
        "shape, except that it may start without its batch dims"
    )


def carry_leaves(init: Any, carry: Any, loop: str) -> list[Any]:
    """List the leaves of what a body returned, which must be nested as the start is."""
    try:
        leaves = containers.leaves_like(init, carry)
        containers.leaves_like(carry, init)
    except InvalidArgument as error:
        raise InvalidArgument(f"{loop}: the carry must keep its nesting; {error}") from None
    return leaves


def stage_body(
    loop: str, step: Callable[..., Sequence[Any]], init: Any, others: Sequence[Meta], used: Any
) -> tuple[Program, list[Any], list[Tensor]]:
    """Trace `step(*carry, *others)`, whose results begin with the next carry.

    Return its program, the widened start, and what it captured. `used` are the loop's arrays.
    """
    start, device = containers.leaves(init), device_of_body(used)
    names = [f"{loop}: {name}" for name in containers.leaf_names(init, "carry")]
    metas = [described(x, device, name) for x, name in zip(start, names, strict=True)]
    wanted: list[Meta] = []

    def body(*values: Any) -> list[Any]:
        results = step(*values)
        triples = zip(metas, results, names, strict=False)
        wanted[:] = [widened(old, described(y, old.device, n), n) for old, y, n in triples]
        return [*map(fitted, results, wanted), *results[len(wanted) :]]

    def is_same(old: Meta, new: Meta) -> bool:
        return old == new and old.device == new.device

    # Each round can pass a wider shape or dtype on to one more leaf.
    for _ in range(2 * len(metas) + 2):
        program, captured = stage(body, [*metas, *others], may_be_differentiated(used))
        if all(map(is_same, metas, wanted)):
            return program, list(map(fitted, start, metas)), captured
        earlier, metas = metas, wanted.copy()
    changed = next(i for i in range(len(metas)) if not is_same(earlier[i], metas[i]))
    raise _changes_shape(names[changed], earlier[changed], metas[changed])
