"""Parsing the Python expressions in a spec, and translating those that define dims."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Callable, Collection
from typing import Any

from phi.codegen.problems import Mistake, raise_any
from phi.core.errors import suggest

MAX_LENGTH = 2000
MAX_DEPTH = 40

LITERALS = {"true": True, "false": False}
_LAMBDA = re.compile(r"""(?P<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|\blambda\b""")
_DIM_FUNCTIONS = {"min": "smallest", "max": "largest", "abs": None, "len": None}
_DIM_NODES = (
    *(ast.Constant, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Subscript),
    *(ast.Tuple, ast.Load, ast.boolop, ast.cmpop, ast.Not, ast.USub),
    *(ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod),
)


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
    except SyntaxError as error:
        raise Mistake(f"cannot read {text!r}: {error.msg}") from None
    except ValueError as error:
        raise Mistake(f"cannot read {text!r}: {error}") from None
    except (RecursionError, MemoryError):
        raise too_deep from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        if not level:
            return tree
    raise too_deep


def dotted(path: str) -> ast.expr:
    """Return the node for a name such as `_ops.add`."""
    return ast.Name(path)


def not_allowed(node: ast.AST, where: str) -> Mistake:
    """Return the mistake of using syntax that is outside the short list."""
    spelt = ast.unparse(node) or type(node).__name__
    return Mistake(f"`{spelt}` is not allowed in {where}")


def translate_dim(tree: ast.expr, dims: Collection[str], attributes: Collection[str]) -> ast.expr:
    """Check a `where` expression, and rewrite it to read dims from `_dims`."""
    unknown = []

    def visit(node: ast.AST) -> Any:
        match node:
            case ast.Name(id=name) if name in attributes:
                return node
            case ast.Name(id=name) if name in dims:
                return ast.Subscript(dotted("_dims"), ast.Constant(name))
            case ast.Name(id=name) if name in LITERALS:
                return ast.Constant(LITERALS[name])
            case ast.Name(id=name):
                unknown.append(f"unknown dim {name!r}{suggest(name, [*dims, *attributes])}")
                return node
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                if name not in _DIM_FUNCTIONS:
                    raise Mistake(f"unknown function {name!r}{suggest(name, _DIM_FUNCTIONS)}")
                own = _DIM_FUNCTIONS[name]
                function = dotted(f"_infermeta.{own}" if own else f"_builtins.{name}")
                return ast.Call(function, [visit(arg) for arg in args], [])
            case _ if isinstance(node, _DIM_NODES):
                return rebuild(node, visit)
        raise not_allowed(node, "a dim expression")

    result = visit(tree)
    raise_any(unknown)
    assert isinstance(result, ast.expr)
    return result


def rebuild(node: ast.AST, visit: Callable[[Any], Any]) -> Any:
    """Copy a node, with each child replaced by what `visit` makes of it."""

    def child(value: Any) -> Any:
        if isinstance(value, list):
            return [child(member) for member in value]
        return visit(value) if isinstance(value, ast.AST) else value

    return type(node)(**{name: child(value) for name, value in ast.iter_fields(node)})
