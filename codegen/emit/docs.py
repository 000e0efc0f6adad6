"""The parts of an op's reference page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from phi.codegen.emit import api, layout
from phi.codegen.emit.markdown import block, cell, code, plain, prose
from phi.codegen.emit.target import BUILTIN_PRIORITY, Target
from phi.codegen.model import WHOLE_RESULT, Expression, Op
from phi.core.dtypes import describe
from phi.core.errors import PhiError

_ERROR = re.compile(rf"`({'|'.join(c.__name__ for c in PhiError.__subclasses__())}|\w+Error)`")


def summary(op: Op) -> str:
    """Return the first paragraph of the doc, for a table cell."""
    return cell(op.doc.split("\n\n")[0])


def call_signature(op: Op, target: Target) -> str:
    """Write how the op is called, without types."""
    parameters = api.Api(op).parameters(["Any"] * len(op.signature.inputs))
    bare = (re.sub(r"^(\w+): .*?(?: (=) |$)", r"\1\2", part) for part in parameters)
    results = ", ".join(output.name for output in op.signature.returned)
    head = f"{target.name or 'phi'}.{op.name}("
    return layout.lay_out(layout.Group(head, tuple(bare), f") -> {results}"))


def arguments(op: Op) -> Iterator[tuple[str, str, str]]:
    """Yield the name, type and note of each input, attribute and output."""
    signature, shapes = op.signature, op.shapes
    dtypes = dict(op.infer_meta.dtypes) if op.infer_meta else {}
    for i, item in enumerate(signature.inputs):
        kind = "list of arrays" if item.is_list else "array"
        notes = [describe(item.dtypes), "optional" * item.optional]
        shape = f" {code(str(shapes.inputs[i]))}" if shapes else ""
        yield code(item.name), kind + shape, ", ".join(filter(None, notes))
    for attribute in signature.attributes:
        note = f"default {code(layout.literal(attribute.default))}" if attribute.has_default else ""
        yield code(attribute.name), code(api.annotation(attribute)), note
    for i, output in enumerate(signature.outputs):
        if not output.intermediate:
            shape = f" {code(str(shapes.outputs[i]))}" if shapes else ""
            kind = "result, a list of arrays" if output.is_list else "result"
            yield code(output.name), kind + shape, dtypes.get(output.name, "")


def gradient(op: Op, target: Target) -> str:
    """Describe the op's gradient."""
    if op.formulas:
        return _lines(op.formulas)
    if op.binding:
        entry = target.ops[op.binding.gradient]
        source = f"the rule {code(entry.rule.target)}" if entry.rule else code(entry.name)
        return "\n\n".join(filter(None, [prose(entry.doc), f"Computed by {source}."]))
    if op.invoke and op.invoke[0].name == WHOLE_RESULT:
        return f"It follows from the op's definition, {code(op.invoke[0].text)}."
    if op.invoke:
        return f"It follows from the op's definition.\n\n{_lines(op.invoke)}"
    if op.is_written_in_ops:
        return "It follows from the ops that this one is written in."
    return "This op has no gradient rule."


def _lines(lines: Iterable[Expression]) -> str:
    return block("\n".join(f"{x.name} = {' '.join(x.text.split())}" for x in lines), "python")


def errors(op: Op) -> Iterator[tuple[str, str]]:
    """Yield each error that the spec implies or the doc names, and when it is raised."""
    signature = op.signature
    if op.shapes and signature.inputs:
        patterns = op.shapes.inputs
        if any(pattern.dims or not pattern.batched for pattern in patterns):
            spelt = code(", ".join(map(str, patterns)))
            yield "`InvalidArgument`", f"The shapes do not fit {spelt}."
        elif len(patterns) > 1:
            yield "`InvalidArgument`", "The shapes do not broadcast."
    elif op.infer_meta and not op.shapes:
        yield "`InvalidArgument`", "The shapes and attributes do not fit together."
    for condition, _ in op.infer_meta.requirements if op.infer_meta else ():
        yield "`InvalidArgument`", f"{code(condition.text)} is false: {cell(condition.name)}"
    if len(signature.inputs) > 1 or any(item.is_list for item in signature.inputs):
        yield "`InvalidArgument`", "The arrays are on different devices."
    for attribute in signature.attributes:
        if attribute.choices:
            choices = ", ".join(code(layout.literal(choice)) for choice in attribute.choices)
            yield "`InvalidArgument`", f"{code(attribute.name)} is not one of {choices}."
    yield "`InvalidType`", "An argument is not of the type above."
    if not (op.rule or op.invoke):
        yield "`NotFound`", "No kernel below serves the backend and dtype."
        if signature.inputs and not (op.formulas or op.binding or op.is_written_in_ops):
            yield "`Unimplemented`", "A gradient is asked for."
    for sentence in re.split(r"(?<=\.)\s+|\n\n", op.doc):
        for name in dict.fromkeys(_ERROR.findall(sentence)):
            yield code(name), cell(sentence)


class KernelRow(NamedTuple):
    """One line of a kernel table."""

    backends: tuple[str, ...]
    dtypes: tuple[str, ...]
    function: str
    priority: int
    when: str | None
    batched: bool

    @property
    def cells(self) -> tuple[str, ...]:
        """The line's text."""
        return (
            plain(", ".join(self.backends)),
            describe(self.dtypes),
            code(self.function) + ("" if self.batched else ", once per item"),
            str(self.priority),
            code(self.when) if self.when else "always",
        )


def declared_kernels(op: Op) -> Iterator[KernelRow]:
    """Yield the kernels that a built-in op's entry names."""
    for impl in op.impls:
        when = impl.when.name if impl.when else None
        priority = BUILTIN_PRIORITY if impl.priority is None else impl.priority
        dtypes = impl.dtypes or op.dtypes
        yield KernelRow(impl.backends, dtypes, impl.call.target, priority, when, impl.batched)
