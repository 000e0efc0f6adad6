"""The parts of an op's reference page."""

from __future__ import annotations

import html
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from phi.codegen import emit_api, layout
from phi.codegen.emit_target import BUILTIN_PRIORITY, Target
from phi.codegen.model import Impl, Missing, Op
from phi.core.dtypes import describe
from phi.core.errors import PhiError

_BLOCKS = re.compile(
    r"""
    ^(?P<fence>`{3,}|~{3,}) (?P<language>[\w+-]*) \n (?P<fenced>(?:.*\n)*?) (?P=fence) [ ]*$
    | (?:\A|(?<=\n\n)) (?: (?P<session>>>>[ ].*(?:\n.+)*) | (?P<indented>[ ]{4}.*(?:\n[ ]{4}.*)*) )
    | ^\$\$ (?P<maths>(?:[^$\n]|\n(?!\n))+) \$\$ [ ]*$
    """,
    re.MULTILINE | re.VERBOSE,
)
_SPANS = re.compile(
    r"""( (?<!`)(`{1,2})(?!`) (?:(?!\n\s*\n|```|~~~).)+? (?<!`)\2(?!`)
        | (?<![\w$]) \$ [^\s$`] (?:[^$`\n]*[^\s$`\\])? \$ (?![\w$]) )""",
    re.DOTALL | re.VERBOSE,
)
# What Markdown would swallow: escapes, stray fences, dollars, a star inside a word, and
# `f[i](x)`, since only a web address or another op's page makes a link.
_LITERAL = re.compile(r"[\\$`]|~(?=~)|(?<=[\w)])\*(?=[\w(])|\](?=:|\((?!https?://|\w+\.md[#)]))")
_ERROR = re.compile(rf"`({'|'.join(c.__name__ for c in PhiError.__subclasses__())}|\w+Error)`")


def prose(text: str) -> str:
    """Pass an author's Markdown, code and maths through. HTML and backslashes stay text."""
    parts, start = [], 0
    for match in _BLOCKS.finditer(text):
        parts += [_inline(text[start : match.start()]), _block_of(match)]
        start = match.end()
    return "".join([*parts, _inline(text[start:])])


def _block_of(match: re.Match[str]) -> str:
    if match["maths"]:
        return f"\n$$\n{match['maths'].strip()}\n$$\n"
    if match["fence"]:
        return block(match["fenced"].removesuffix("\n"), match["language"])
    return block(textwrap.dedent(match[0]), "pycon" if match["session"] else "")


def _inline(text: str) -> str:
    pieces = _SPANS.split(text)  # plain text, a span, its backticks, plain text, ...
    plain = (_LITERAL.sub(r"\\\g<0>", html.escape(piece, quote=False)) for piece in pieces[::3])
    return "".join(a + b for a, b in zip(plain, [*pieces[1::3], ""], strict=True))


def cell(text: str) -> str:
    """Write prose for a table cell."""
    return _inline(" ".join(text.split())).replace("|", r"\|")


def plain(text: str) -> str:
    """Write text in which nothing is markup."""
    return re.sub(r"[^\w\s.,-]|(?<![a-zA-Z0-9])_", _as_entity, " ".join(text.split()))


def _as_entity(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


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
    return cell(op.doc.split("\n\n")[0])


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
    if op.invoke:
        return f"It follows from the op's definition, {code(op.invoke.text)}."
    if op.rule:
        return "It follows from the ops that this one is written in."
    return "This op has no gradient rule."


def errors(op: Op) -> Iterator[tuple[str, str]]:
    """Yield each error that the spec implies or the doc names, and when it is raised."""
    signature = op.signature
    if op.infer_meta and op.infer_meta.shapes and signature.inputs:
        patterns = op.infer_meta.shapes.inputs
        if any(pattern.dims or not pattern.batched for pattern in patterns):
            yield (
                "`InvalidArgument`",
                f"The shapes do not fit {code(', '.join(map(str, patterns)))}.",
            )
        elif len(patterns) > 1:
            yield "`InvalidArgument`", "The shapes do not broadcast."
    elif op.infer_meta and op.infer_meta.function:
        yield "`InvalidArgument`", "The shapes and attributes do not fit together."
    if len(signature.inputs) > 1 or any(item.is_list for item in signature.inputs):
        yield "`InvalidArgument`", "The arrays are on different devices."
    for attribute in signature.attributes:
        if attribute.choices:
            choices = ", ".join(code(layout.literal(choice)) for choice in attribute.choices)
            yield "`InvalidArgument`", f"{code(attribute.name)} is not one of {choices}."
    yield "`InvalidType`", "An argument is not of the type above."
    if not (op.rule or op.invoke):
        yield "`NotFound`", "No kernel below serves the backend and dtype."
        if signature.inputs and not (op.formulas or op.binding):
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


def declared_kernels(op: Op) -> list[KernelRow]:
    """List the kernels that a built-in op's entry names."""

    def row(impl: Impl) -> KernelRow:
        when = impl.when.target.partition(":")[2] if impl.when else None
        priority = BUILTIN_PRIORITY if impl.priority is None else impl.priority
        dtypes = impl.dtypes or op.dtypes
        return KernelRow(impl.backends, dtypes, impl.call.target, priority, when, impl.batched)

    return list(map(row, op.impls))
