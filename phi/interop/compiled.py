"""A function under `phi.jit` as one program, so that it crosses a bridge once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

from phi.compiler import signatures
from phi.core.devices.backend import HOST, Device
from phi.core.dispatch.operands import WEAK
from phi.core.errors import InvalidType, PreconditionNotMet, Unimplemented
from phi.core.foreign import JitCall
from phi.core.meta import Meta, placed, weakened
from phi.interop.programs import Flags, Program
from phi.transforms import carries
from phi.transforms.custom import Subprogram

ARGUMENT = "jit: an argument"
# The traces whose constants are known to have reached their GPU.
_settled: WeakSet[Subprogram] = WeakSet()


@dataclass(frozen=True)
class CompiledCall(Program):
    """One trace of a function. Its derivatives and batchings are compiled in their turn."""

    traced: Subprogram
    # Gives the trace for a device. JAX tells where its arrays are only when they exist.
    on_device: Callable[[Device], Subprogram] = field(compare=False, repr=False)

    def __str__(self) -> str:
        return "jit"

    @property
    def is_pure(self) -> bool:
        return self.traced.is_pure

    @property
    def inputs(self) -> list[Meta]:
        """The Metas of the arguments. A number's is that of the array that holds it."""
        return [var.meta for var in self.traced.programs[0].inputs]

    def run(self, *arguments: Any) -> list[Any]:
        traced, values = self._placed(arguments)
        return list(traced.bind(values))

    def infer(self, *arguments: Any) -> list[Any]:
        return self.traced.outputs

    def pull(self, needs: Flags, values: Sequence[Any], grads: Sequence[Any]) -> Sequence[Any]:
        if not self.is_pure:
            raise Unimplemented(
                "jit: this gradient would run an op with `pure: false` again; call that op "
                "outside the function, and pass its result in"
            )
        traced, inputs = self._placed(values[: len(needs)])
        return traced.backward(inputs, needs, list(grads))

    def _placed(self, arguments: Sequence[Any]) -> tuple[Subprogram, list[Any]]:
        traced = self.on_device(carries.device_among(arguments))
        pairs = zip(arguments, traced.programs[0].inputs, strict=True)
        return traced, [carries.fitted(x, v.meta) if x.__class__ in WEAK else x for x, v in pairs]


def trace(call: JitCall, metas: list[Any]) -> tuple[CompiledCall, Callable[[Sequence[Any]], Any]]:
    """Return a call's program, and what nests its outputs. `metas` stand for the call's arrays."""
    # The program outlives the call, and must not keep its arrays.
    find, arguments = call.find, signatures.with_traced(call.arguments, metas)
    entry, first = _entry(find, arguments), carries.device_among(metas)
    traces = {first: entry.call}

    def on_device(device: Device) -> Any:
        if device in traces:
            return traces[device]
        if name := entry.watch.changed():
            raise PreconditionNotMet(
                f"jit: {name} changed before the function was traced for {device}; "
                "pass it as an argument"
            )
        moved = [_moved(x, device) if x.__class__ is Meta else x for x in metas]
        there = _entry(find, signatures.with_traced(arguments, moved))
        return traces.setdefault(device, there.call)

    return CompiledCall(entry.call, on_device), entry.rebuild


def _entry(find: Callable[..., Any], arguments: signatures.Arguments) -> Any:
    entry, metas = find(*arguments, is_bridged=True)
    if entry.captured:
        raise InvalidType(
            "jit: the function reads a phi.Tensor that is being differentiated, mapped or traced, "
            "so it cannot take another framework's arrays; use one kind"
        )
    if entry.call not in _settled:
        device = carries.device_among(metas)
        if device.backend.name != HOST:  # the framework's stream does not wait for CuPy's
            device.backend.xp.cuda.get_current_stream(device.number).synchronize()
        _settled.add(entry.call)
    return entry


def _moved(meta: Meta, device: Device) -> Meta:
    moved = placed(meta.shape, meta.dtype, device)
    return weakened(moved) if meta.is_weak else moved
