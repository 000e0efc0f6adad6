"""Skeletons of the functions that a spec names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from phi.codegen.emit import api, layout
from phi.codegen.model import Impl, Library, Op, Reference


class Stub(NamedTuple):
    """A function that a spec names, with the signature that it will be called with."""

    reference: Reference
    parameters: tuple[str, ...]
    result: str
    doc: str


def named_in(library: Library, others: Mapping[str, Op]) -> Iterator[Stub]:
    """Yield a stub for each kernel, condition, rule and shape function that a library names."""
    own = {op.name: op for op in library.ops}
    for op in library.ops:
        yield from _for_impls(op, op.impls)
        if op.rule:
            parameters = tuple(api.normalised_parameters(op, "Any"))
            doc = f"Compute {_outputs(op)} with Phi's ops, so that it can be differentiated."
            yield Stub(op.rule, parameters, api.plain_result(op, "Any"), doc)
        rule = op.infer_meta
        if rule and rule.function and rule.function.module:
            names = op.signature.argument_names
            typed = dict(zip(names, api.normalised_parameters(op, "Meta"), strict=True))
            parameters = tuple(typed.get(name, f"{name}: Any") for name in rule.parameters or names)
            doc = f"Give the shape and dtype of {_outputs(op)}."
            yield Stub(rule.function, parameters, api.plain_result(op, "Meta"), doc)
    for entry in library.kernels_for:
        if extended := own.get(entry.op) or others.get(entry.op):
            yield from _for_impls(extended, entry.impls)


def kernel(op: Op, reference: Reference, batched: bool = True) -> Stub:
    """Return the stub of one kernel."""
    doc = f"Compute {_outputs(op)} for {'a whole batch' if batched else 'one item of a batch'}."
    if op.shapes:
        doc += f"\n\n{layout.fill(f'Shapes: {op.shapes}', 4)}"
    parameters = tuple(map(str, api.Api(op).kernel_definition("", "ctx: Context").items))
    return Stub(reference, parameters, api.plain_result(op, "Any"), doc)


def _for_impls(op: Op, impls: Iterable[Impl]) -> Iterator[Stub]:
    for impl in impls:
        if not (impl.source or impl.arguments or impl.runs_invoke):
            stub = kernel(op, impl.call, impl.batched and not impl.jit)
            yield stub._replace(parameters=stub.parameters[1:]) if impl.jit else stub  # no ctx
        if impl.when:
            parameters = tuple(api.normalised_parameters(op, "Meta", op.kernel_parameters or None))
            yield Stub(impl.when, parameters, "bool", "Tell whether the kernel should take a call.")


def _outputs(op: Op) -> str:
    return f"{op.name}'s {', '.join(op.signature.output_names)}"
