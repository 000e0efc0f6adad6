"""A report of how a call would be dispatched."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from phi.core.devices.backend import get_backend
from phi.core.dispatch import operands, plans, registry, selection
from phi.core.dispatch.analysis import analyse
from phi.core.errors import InvalidType, Unavailable
from phi.core.meta import Meta
from phi.core.records.call import Call, bind
from phi.core.records.kernel import Kernel
from phi.core.records.op import Op


@dataclass(frozen=True, repr=False)
class Explanation:
    """The key of a call, its casts and outputs, the kernel chosen, and why each other lost."""

    key: tuple[str, str, str]
    casts: dict[str, tuple[str, str]]
    outputs: dict[str, Meta | list[Meta] | None]
    kernel: Kernel | None
    rejected: list[tuple[Kernel, str]]
    is_composite: bool = False
    chosen_by: str = "priority"  # or "use_kernel", or "autotune"
    remark: str = ""

    def __str__(self) -> str:
        casts = ", ".join(f"{name}: {old} -> {new}" for name, (old, new) in self.casts.items())
        outputs = ", ".join(f"{name}: {meta}" for name, meta in self.outputs.items())
        chosen = "none; the op is written in other ops" if self.is_composite else "none"
        lines = [
            f"key      ({', '.join(self.key)})",
            f"casts    {casts or 'none'}",
            f"outputs  {outputs or 'not inferred'}",
            f"chosen   {f'{_title(self.kernel)}, {self.kernel.source}' if self.kernel else chosen}",
            *[f"because  {self.remark}"] * bool(self.remark),
            *(f"lost     {_title(kernel)}: {reason}" for kernel, reason in self.rejected),
        ]
        return "\n".join(lines)

    __repr__ = __str__


def explain(op: Any, /, *args: Any, **kwargs: Any) -> Explanation:
    """Report how a call would be dispatched, without running it. Metas count as CPU arrays."""
    return explain_on(None, registry.get_op(op), args, kwargs)


def explain_on(
    backend: str | None, record: Op, args: Sequence[Any], kwargs: dict[str, Any]
) -> Explanation:
    """Explain a call as if its arrays were on a backend, which need not be available here."""
    call = analyse_arguments(record, args, kwargs)
    backend = call.device.backend.name if backend is None else get_backend(backend).name
    reasons = [(kernel, _objection(kernel, call, backend)) for kernel in registry.kernels(record)]
    choice = None
    with suppress(TypeError, ValueError):  # a `when` needs unknown dims, as its reason says
        choice = selection.imposed(call, backend)
    chosen: Any = choice.kernel if choice else next((k for k, why in reasons if not why), None)
    rejected = [
        (kernel, reason or (choice.remark(kernel) if choice else _outranked(kernel, chosen)))
        for kernel, reason in reasons
        if kernel is not chosen
    ]
    casts = {
        declared.name: (_dtype_name(call, i), meta.dtype.name)
        for i, (declared, meta) in enumerate(zip(call.declared, call.inputs, strict=True))
        if meta and _dtype_name(call, i) != meta.dtype.name
    }
    names = [output.name for output in record.outputs]
    outputs = dict(zip(names, record.by_output(call.result), strict=True)) if call.outputs else {}
    key = (record.name, backend, call.dtype.name)
    why = (choice.by, choice.remark(chosen)) if choice else ()
    return Explanation(key, casts, outputs, chosen, rejected, record.composite is not None, *why)


def analyse_arguments(op: Op, args: Sequence[Any], kwargs: dict[str, Any]) -> Call:
    """Analyse a call that is given as it would be to the op's function."""
    try:
        bound = inspect.signature(op.function).bind(*args, **kwargs)
    except TypeError as error:
        raise InvalidType(f"{op.name}: {error}") from None
    bound.apply_defaults()
    values = bound.arguments
    by_kind = {attribute.kind: attribute.name for attribute in reversed(op.attributes)}
    if "device" in by_kind and not op.inputs:
        dtype, device = by_kind.get("dtype", ""), by_kind["device"]
        values[dtype], values[device] = plans.placement(
            op.name, values.get(dtype), values[device], values["like"]
        )
    inputs = [
        operands.as_list(op.name, item.name, values[item.name])
        if item.is_list
        else values[item.name]
        for item in op.inputs
    ]
    bound_op, flat = bind(op, inputs, [values[item.name] for item in op.attributes])
    return analyse(bound_op, plans.normalise(bound_op, flat))


def _objection(kernel: Kernel, call: Call, backend: str) -> str | None:
    try:
        return selection.objection(kernel, call, backend)
    except Unavailable as error:
        return str(error)
    except (TypeError, ValueError):
        if kernel.when is None or all(meta.is_known for meta in call.inputs if meta):
            raise
        return "its `when` needs dims that are unknown"


def _outranked(loser: Kernel, winner: Kernel) -> str:
    if loser.priority < winner.priority:
        return f"its priority is below {winner.name}'s"
    if loser.when is None and winner.when is not None:
        return f"at equal priority the conditional {winner.name} goes first"
    return f"at equal priority the later or more specific {winner.name} goes first"


def _dtype_name(call: Call, position: int) -> str:
    cls = call.types[position]
    return f"Python {cls.__name__}" if cls in operands.WEAK else call.given[position].dtype.name


def _title(kernel: Kernel) -> str:
    return f"{kernel.name} [{kernel.backend}, priority {kernel.priority}]"
