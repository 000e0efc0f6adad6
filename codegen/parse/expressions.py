"""Parsing the Python expressions in a spec."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Callable
from typing import Any

from phi.codegen.parse.problems import Mistake

MAX_LENGTH = 2000
MAX_DEPTH = 40

LITERALS = {"true": True, "false": False}
UNREADABLE: ast.expr = ast.Constant(None)  # for a line whose syntax error is already reported
_LAMBDA = re.compile(r"""(?P<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|\blambda\b""")


def respell_lambda(text: str) -> str:
    """Let code call the argument `lambda` by that name, though Python knows it as `lambda_`."""
    return _LAMBDA.sub(lambda match: match["string"] or "lambda_", text)


def parse_tree(text: str) -> ast.expr:
    """Parse one expression, which may span lines."""
    if len(text) > MAX_LENGTH:
        raise Mistake(f"the expression is over the limit of {MAX_LENGTH} characters")
    too_deep = Mistake(f"the expression is nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        with warnings.catch_warnings(action="ignore"):  # as in C++, "\d" is no mistake
            tree = ast.parse(respell_lambda(text.strip().replace("\n", " ")), mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise Mistake(f"cannot read {text!r}: {error.args[0]}") from None
    except (RecursionError, MemoryError):
        raise too_deep from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        if not level:
            return tree
    raise too_deep


def names_in(tree: ast.expr) -> list[str]:
    """List the variables that an expression reads, from left to right."""
    nodes = sorted(ast.walk(tree), key=lambda node: getattr(node, "col_offset", 0))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    names = [node.id for node in nodes if isinstance(node, ast.Name) and node not in called]
    return [name for name in dict.fromkeys(names) if name not in LITERALS]


def not_allowed(node: ast.AST, where: str) -> Mistake:
    """Return the mistake of using syntax that is outside the short list."""
    spelt = ast.unparse(node) or type(node).__name__
    return Mistake(f"`{spelt}` is not allowed in {where}")


def rebuild(node: ast.AST, visit: Callable[[Any], Any]) -> Any:
    """Copy a node, with each child replaced by what `visit` makes of it."""

    def child(value: Any) -> Any:
        if isinstance(value, list):
            return [child(member) for member in value]
        return visit(value) if isinstance(value, ast.AST) else value

    return type(node)(**{name: child(value) for name, value in ast.iter_fields(node)})
