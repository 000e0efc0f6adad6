"""The parts of an op's reference page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from phi.codegen.emit import api, layout
from phi.codegen.emit.markdown import block, cell, code, plain, prose
from phi.codegen.emit.target import BUILTIN_PRIORITY, Target
from phi.codegen.model import WHOLE_RESULT, Expression, Op, Reference
from phi.core.dtypes import describe
from phi.core.errors import PhiError

ENTRY = ""  # among the links to an op's source, the key of its entry in the spec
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
    """Yield the name, type and meaning of each argument and result."""
    signature, shapes, texts = op.signature, op.shapes, dict(op.arg_docs)
    dtypes = dict(op.infer_meta.dtypes) if op.infer_meta else {}

    def row(name: str, *facts: str) -> tuple[str, str, str]:
        return code(name), ", ".join(filter(None, facts)), cell(texts.get(name, ""))

    for i, item in enumerate(signature.inputs):
        kind = "list of arrays" if item.is_list else "array"
        shape = f" {code(str(shapes.inputs[i]))}" if shapes else ""
        yield row(item.name, kind + shape, describe(item.dtypes), "optional" * item.optional)
    for attribute in signature.attributes:
        note = f"default {code(layout.literal(attribute.default))}" if attribute.has_default else ""
        yield row(attribute.name, code(api.annotation(attribute)), note)
    if signature.creates:
        yield row("like", "array", "optional")
    for i, output in enumerate(signature.outputs):
        if not output.intermediate:
            shape = f" {code(str(shapes.outputs[i]))}" if shapes else ""
            kind = "result, a list of arrays" if output.is_list else "result"
            dtype = dtypes.get(output.name, "")
            is_copied = dtype in signature.argument_names and dtype not in ("real", "complex")
            yield row(output.name, kind + shape, f"typed by {code(dtype)}" if is_copied else dtype)


def references(op: Op, target: Target) -> list[Reference]:
    """List the functions that compute an op and its gradient."""
    rule = target.ops[op.binding.gradient].rule if op.binding else None
    return [x for x in (*(impl.call for impl in op.impls), op.rule, rule) if x and x.module]


def links_in_repository(op: Op, target: Target) -> dict[str, str]:
    """Return the paths of a built-in op's source. With lines, one edit would change many pages."""
    links = {ENTRY: f"../../{Path(op.location.file).name}"}
    for reference in references(op, target):
        if reference.module.startswith("phi."):
            file = f"{reference.module.replace('.', '/')}.py"
            links[reference.target] = f"../../{file.replace('phi/backends/', 'backends/')}"
    return links


def linked(function: str, links: Mapping[str, str]) -> str:
    """Write a function's name, as a link if its source is known."""
    return f"[{code(function)}]({links[function]})" if function in links else code(function)


@lru_cache(maxsize=1)
def related(target: Target) -> dict[str, list[str]]:
    """Find each op's kin: by the families' groups, and by the ops that its doc or name holds."""
    public = {name: op for name, op in target.ops.items() if op.is_public}
    groups = [set(group) for family in target.library.families for _, group in family.related]
    for name, op in public.items():
        own = {*op.signature.argument_names, *op.signature.output_names}
        text, words = " ".join([op.doc, *dict(op.arg_docs).values()]), name.split("_")
        named = set(re.findall(r"`(\w+)`", text)) - own | set(re.findall(r"`phi\.(\w+)`", text))
        named |= {"_".join(words[:i]) for i in range(len(words))}
        groups += [{name, other} for other in named]
    found: dict[str, set[str]] = {name: set() for name in public}
    for group in groups:
        for name in (known := {name for name in group if name in public}):
            found[name] |= known - {name}
    return {name: sorted(others) for name, others in found.items()}


def gradient(op: Op, target: Target, links: Mapping[str, str]) -> str:
    """Describe the op's gradient."""
    if op.formulas:
        return _lines(op.formulas)
    if op.binding:
        entry = target.ops[op.binding.gradient]
        source = f"the rule {linked(entry.rule.target, links)}" if entry.rule else code(entry.name)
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
    note: str

    def cells(self, links: Mapping[str, str]) -> tuple[str, ...]:
        """Return the line's text."""
        return (
            plain(", ".join(self.backends)),
            describe(self.dtypes),
            linked(self.function, links) + (f", {self.note}" if self.note else ""),
            str(self.priority),
            code(self.when) if self.when else "always",
        )


def kernel_note(batched: bool, jit: bool) -> str:
    """Say how a kernel that is written for one item is run."""
    return "compiled" if jit else "" if batched else "once per item"


def declared_kernels(op: Op) -> Iterator[KernelRow]:
    """Yield the kernels that a built-in op's entry names."""
    for impl in op.impls:
        when = impl.when.name if impl.when else None
        priority = BUILTIN_PRIORITY if impl.priority is None else impl.priority
        dtypes = impl.dtypes or op.dtypes
        note = kernel_note(impl.batched, impl.jit)
        yield KernelRow(impl.backends, dtypes, impl.call.target, priority, when, note)
