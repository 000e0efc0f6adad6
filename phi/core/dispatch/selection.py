"""Choosing the kernel for a call."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from phi.core.dispatch import conversion, registry
from phi.core.errors import NotFound, suggest
from phi.core.records.call import Call
from phi.core.records.kernel import Kernel
from phi.core.records.op import Op


class Choice(NamedTuple):
    """A kernel that takes a call whatever its priority."""

    kernel: Kernel
    by: str
    remark: Callable[[Kernel], str]  # on any kernel that accepts the call, for `explain`


class Tuner(Protocol):
    """What `phi.autotune` is to dispatch."""

    def choice(self, call: Call, backend: str) -> Choice | None:
        """Return the kernel that was the fastest for such a call, if one was measured."""

    def prepare(self, call: Call, inputs: Sequence[Any]) -> None:
        """See a call before its plan is made."""


# Those in force, innermost last. Plans are shared between threads, and so these are too.
tuners: list[Tuner] = []
_pins: list[tuple[Op, str]] = []


@contextmanager
def in_force(stack: list[Any], item: Any) -> Iterator[None]:
    """Add to the pins or the tuners for a block."""
    stack.append(item)
    registry.invalidate(registry.all_ops())
    try:
        yield
    finally:
        del stack[[id(other) for other in stack].index(id(item))]
        registry.invalidate(registry.all_ops())


@contextmanager
def use_kernel(op: str | Callable[..., Any], name: str) -> Iterator[None]:
    """Run the op's kernel of this name in the block, in every thread, and under `jit` too.

    A call that it cannot take raises `NotFound`. Backends that have no such kernel are left alone.
    """
    record = registry.get_op(op)
    record = record.variant_of or record
    if name not in (names := [kernel.name for kernel in registry.kernels(record)]):
        raise NotFound(f"use_kernel: {record.name} has no kernel {name!r}{suggest(name, names)}")
    with in_force(_pins, (record, name)):
        yield


def choose(call: Call, backend: str) -> Kernel | None:
    """Return the kernel that is pinned or tuned, or else the first that accepts the call."""
    choice = imposed(call, backend)
    return choice.kernel if choice else next(candidates(call, backend), None)


def candidates(call: Call, backend: str) -> Iterator[Kernel]:
    """Yield the kernels that accept a call, in the registry's order."""
    return (k for k in registry.kernels(call.op) if not objection(k, call, backend))


def imposed(call: Call, backend: str) -> Choice | None:
    """Return what `use_kernel` or else `autotune` has chosen for a call."""
    for name in (name for op, name in _pins[::-1] if op is call.op):
        if named := [
            k for k in registry.kernels(call.op) if (k.name, k.backend) == (name, backend)
        ]:
            return _pinned(call, named)
    return next(filter(None, (tuner.choice(call, backend) for tuner in tuners[::-1])), None)


def must_run(kernel: Kernel, call: Call) -> bool:
    """Tell whether someone asked for a call's kernel, so that no compiler may put it aside."""
    return not kernel.is_builtin or imposed(call, kernel.backend) is not None


def _pinned(call: Call, named: Sequence[Kernel]) -> Choice:
    for kernel in named:
        if not (reason := objection(kernel, call, kernel.backend)):
            return Choice(kernel, "use_kernel", lambda _: f"use_kernel pins {named[0].name}")
    raise NotFound(f"{call.op.name}: use_kernel pins {named[0].name}, but {reason}")


def objection(kernel: Kernel, call: Call, backend: str) -> str | None:
    """Say why a kernel cannot take a call, or return None if it can."""
    op = call.op
    if kernel.backend != backend:
        return f"it is for {kernel.backend}"
    if call.dtype.name not in kernel.dtypes:
        return f"it does not take {call.dtype}"
    call = conversion.as_seen_by(kernel, call)
    if kernel.when is not None:
        keywords = {n: call.attributes[n] for n in kernel.condition_parameters(op).attributes}
        if not kernel.when(*kernel_arguments(call, call.kernel_inputs), **keywords):
            return "its `when` declined"
    taken = kernel.parameters(op).attributes
    for attribute in op.attributes:
        name, value = attribute.name, call.attributes[attribute.name]
        is_dropped = name not in taken and op.goes_to_kernel(name) and attribute.kind != "device"
        if is_dropped and not attribute.is_default(value):
            return f"it does not take {name}, and {name}={value!r} is not the default"
    return None


def kernel_arguments(call: Call, flat: Sequence[Any]) -> list[Any]:
    """Arrange flat inputs as a kernel's positional arguments."""
    pairs = zip(call.op.inputs, call.regroup(flat), strict=True)
    return [value for declared, value in pairs if call.op.goes_to_kernel(declared.name)]
