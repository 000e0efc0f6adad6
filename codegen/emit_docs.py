"""The parts of an op's reference page."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from phi.codegen import emit_api, layout
from phi.codegen.emit_target import Target
from phi.codegen.model import Missing, Op
from phi.core.dtypes import describe

_CODE = re.compile(r"(?<![`\\])(`+)(?!`)(?:(?!\n\s*\n).)+?(?<!`)\1(?!`)", re.DOTALL)


def prose(text: str) -> str:
    """Pass an author's Markdown through, but keep HTML in it from being anything but text."""
    parts, start = [], 0
    for match in _CODE.finditer(text):
        parts += [html.escape(text[start : match.start()], quote=False), match[0]]
        start = match.end()
    return "".join([*parts, html.escape(text[start:], quote=False)])


def _fence_for(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall(r"`+", text))])


def code(text: str) -> str:
    """Write inline code that is safe in a table cell."""
    text = " ".join(text.split()).replace("|", r"\|")
    fence = _fence_for(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def block(text: str, language: str = "") -> str:
    """Write a code block."""
    fence = _fence_for(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def summary(op: Op) -> str:
    """Return the first paragraph of the doc, for a table cell."""
    return prose(" ".join(op.doc.split("\n\n")[0].split())).replace("|", r"\|")


def call_signature(op: Op, target: Target) -> str:
    """Write how the op is called, without types."""
    parameters = emit_api.Api(op).parameters(["Any"] * len(op.signature.inputs))
    bare = (re.sub(r"^(\w+): .*?(?: = (.*))?$", _bare_parameter, part) for part in parameters)
    results = ", ".join(output.name for output in op.signature.returned)
    head = f"{target.name or 'phi'}.{op.name}("
    return layout.lay_out(layout.Group(head, tuple(bare), f") -> {results}"))


def _bare_parameter(match: re.Match[str]) -> str:
    return f"{match[1]}={match[2]}" if match[2] else match[1]


def arguments(op: Op) -> Iterator[tuple[str, str, str]]:
    """Yield the name, type and note of each input, attribute and output."""
    signature, rule = op.signature, op.infer_meta
    shapes = rule.shapes if rule else None
    dtypes = dict(rule.dtypes) if rule else {}
    for i, item in enumerate(signature.inputs):
        kind = "list of arrays" if item.is_list else "array"
        notes = [describe(item.dtypes), "optional" * item.optional]
        shape = f" {code(str(shapes.inputs[i]))}" if shapes else ""
        yield code(item.name), kind + shape, ", ".join(filter(None, notes))
    for attribute in signature.attributes:
        has_default = attribute.default is not Missing.DEFAULT
        note = f"default {code(layout.literal(attribute.default))}" if has_default else ""
        yield code(attribute.name), code(emit_api.annotation(attribute)), note
    for i, output in enumerate(signature.outputs):
        if not output.intermediate:
            shape = f" {code(str(shapes.outputs[i]))}" if shapes else ""
            kind = "result, a list of arrays" if output.is_list else "result"
            yield code(output.name), kind + shape, dtypes.get(output.name, "")


def gradient(op: Op, target: Target) -> str:
    """Describe the op's gradient."""
    if op.formulas:
        lines = (f"{line.name} = {' '.join(line.text.split())}" for line in op.formulas)
        return block("\n".join(lines), "python")
    if op.binding:
        entry = target.ops[op.binding.gradient]
        source = f"the rule {code(entry.rule.target)}" if entry.rule else code(entry.name)
        return "\n\n".join(filter(None, [prose(entry.doc), f"Computed by {source}."]))
    if op.rule or op.invoke:
        return "It follows from the ops that this one is written in."
    return "This op has no gradient rule."


def kernels(op: Op) -> Iterator[tuple[str, ...]]:
    """Yield the backends, dtypes, function and condition of each kernel in the spec."""
    for impl in op.impls:
        when = code(impl.when.target.partition(":")[2]) if impl.when else "always"
        yield (
            ", ".join(impl.backends),
            describe(impl.dtypes or op.dtypes),
            code(impl.call.target),
            when,
        )
