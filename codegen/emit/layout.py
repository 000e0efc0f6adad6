"""Laying out Python source: literals, docstrings, and brackets that break when they are long."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

WIDTH = 100


class Group(NamedTuple):
    """Items between brackets: on one line if they fit, or else one to a line."""

    head: str
    items: tuple[Code, ...]
    tail: str
    is_tuple: bool = False

    def __str__(self) -> str:
        comma = "," if self.is_tuple and len(self.items) == 1 else ""
        return f"{self.head}{', '.join(map(str, self.items))}{comma}{self.tail}"


Code: TypeAlias = str | Group


class Block(NamedTuple):
    """A line such as `try:` or a `def`, and the statements under it."""

    head: Code
    body: Sequence[Code | Block]


def call(function: str, /, *args: Code, **keywords: Code | None) -> Group:
    """Write a call. Keywords that are None are left out."""
    named = (prefixed(f"{key}=", value) for key, value in keywords.items() if value is not None)
    return Group(f"{function}(", (*args, *named), ")")


def definition(name: str, parameters: Iterable[Code], result: str) -> Group:
    """Write a `def` line."""
    return Group(f"def {name}(", tuple(parameters), f") -> {result}:")


def tuple_of(items: Iterable[Code]) -> Group:
    """Write a tuple."""
    return Group("(", tuple(items), ")", is_tuple=True)


def list_of(items: Iterable[Code]) -> Group:
    """Write a list."""
    return Group("[", tuple(items), "]")


def dict_of(items: Mapping[str, Code]) -> Group:
    """Write a dict whose keys are text."""
    return Group("{", tuple(prefixed(f"{literal(key)}: ", items[key]) for key in items), "}")


def prefixed(prefix: str, code: Code) -> Code:
    """Put text, such as `name = `, before some code."""
    return prefix + code if isinstance(code, str) else code._replace(head=prefix + code.head)


def suffixed(code: Code, suffix: str) -> Code:
    """Put text after some code."""
    return code + suffix if isinstance(code, str) else code._replace(tail=code.tail + suffix)


def from_tree(node: ast.expr) -> Code:
    """Write an expression, so that it can break at its calls."""
    match node:
        case ast.Call(func=ast.Name(id=name)):
            keywords = {str(item.arg): from_tree(item.value) for item in node.keywords}
            return call(name, *map(from_tree, node.args), **keywords)
        case ast.IfExp(body=ast.Call() as body):
            rest = ast.unparse(ast.IfExp(node.test, ast.Name(""), node.orelse))
            return suffixed(from_tree(body), rest)
        case ast.List(elts=members):
            return list_of(map(from_tree, members))
    return ast.unparse(node)


def lay_out(code: Code | Block, indent: int = 0) -> str:
    """Return the lines of some code. The first is not indented, since the template has done so."""
    if isinstance(code, Block):
        lines = (f"\n{' ' * indent}    {lay_out(item, indent + 4)}" for item in code.body)
        return lay_out(code.head, indent) + "".join(lines)
    flat = str(code)
    if isinstance(code, str) or not code.items or indent + len(flat) <= WIDTH:
        return flat
    margin = " " * indent
    lines = (f"{margin}    {lay_out(suffixed(item, ','), indent + 4)}\n" for item in code.items)
    return f"{code.head}\n{''.join(lines)}{margin}{code.tail}"


def literal(value: Any) -> str:
    """Write a value. Whatever text it holds stays text."""
    if isinstance(value, tuple):
        return str(tuple_of(map(literal, value)))
    if isinstance(value, slice):
        return f"_builtins.slice{literal((value.start, value.stop, value.step))}"
    spelt = ast.unparse(ast.Constant(value))  # unlike repr, this can write inf
    if isinstance(value, str) and not {'"', "'"} & set(value):
        return f'"{spelt[1:-1]}"'
    return spelt


def docstring(text: str, indent: int = 0) -> str:
    """Write a docstring that holds exactly this text, apart from its indentation."""
    escaped = "".join(
        char if char == "\n" or (char.isprintable() and char != "\\") else ascii(char)[1:-1]
        for char in text.strip()
    ).replace('"""', r"\"\"\"")
    if "\n" not in escaped:
        ends_in_quote = escaped.endswith('"') and not escaped.endswith(r"\"\"\"")
        return '"""' + (escaped[:-1] + r"\"" if ends_in_quote else escaped) + '"""'
    margin = " " * indent
    return f'"""{textwrap.indent(escaped, margin).lstrip()}\n{margin}"""'


def item(name: str, text: str) -> str:
    """Write one argument of a function's docstring."""
    return textwrap.fill(f"    {name}: {text}", WIDTH - 4, subsequent_indent=" " * 8)


def fill(text: str, indent: int) -> str:
    """Reflow the paragraphs of plain prose that are too wide for a docstring at this indent."""
    width = WIDTH - indent - 3

    def reflow(paragraph: str) -> str:
        lines = paragraph.split("\n")
        is_laid_out = any(line.startswith((" ", "- ", "* ", "|", ">>>", "```")) for line in lines)
        if is_laid_out or max(map(len, lines)) <= width:
            return paragraph
        return textwrap.fill(paragraph, width, break_long_words=False, break_on_hyphens=False)

    return "\n\n".join(map(reflow, text.split("\n\n")))
