"""Shape signatures, and the expressions that compute dims."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from typing import Any

from phi.codegen.model import Pattern, Shapes
from phi.codegen.parse.arguments import split_commas, split_parenthesised
from phi.codegen.parse.expressions import LITERALS, not_allowed, rebuild
from phi.codegen.parse.problems import Mistake, raise_any
from phi.core.errors import suggest

_DIM_FUNCTIONS = {"min": "smallest", "max": "largest", "abs": None, "len": None}
_DIM_NODES = (
    *(ast.Constant, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Subscript),
    *(ast.Tuple, ast.Load, ast.boolop, ast.cmpop, ast.Not, ast.USub),
    *(ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod),
)


def parse_shapes(text: str) -> Shapes:
    """Parse `(..., m, k), (..., k, n?) -> (..., m, n?)`."""
    sides = text.split("->")
    if len(sides) != 2:
        raise Mistake("a shape signature has one '->', as in (..., m, n) -> (..., n, m)")
    inputs, outputs = (tuple(map(_parse_pattern, split_commas(side))) for side in sides)
    marked = {dim for pattern in inputs for dim in pattern.dims if str(dim).endswith("?")}
    for dim in (dim for pattern in inputs + outputs for dim in pattern.dims):
        if f"{dim}?" in marked:
            raise Mistake(f"the dim {dim} is optional elsewhere; write {dim}? everywhere")
        if str(dim).endswith("?") and dim not in marked:
            raise Mistake(f"the dim {dim} must be optional in an input too")
    if any(p.batched for p in outputs) and not any(p.batched for p in inputs):
        raise Mistake("an output has '...', but no input has")
    return Shapes(inputs, outputs)


def _parse_pattern(text: str) -> Pattern:
    words = split_parenthesised(text, "(..., m, n)")
    batched = words[:1] in (["..."], ["\N{HORIZONTAL ELLIPSIS}"])
    dims: list[str | int] = []
    for word in words[batched:]:
        if re.fullmatch(r"[0-9]{1,18}", word):
            dims.append(int(word))
        elif re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*\??", word):
            dims.append(word)
        else:
            raise Mistake(
                f"cannot read the dim {word!r} in {text}: '...' comes first, then names or sizes; "
                "a computed dim is named here and defined under `where`"
            )
    if sum(str(dim).endswith("?") for dim in dims) > 2:
        raise Mistake(f"{text} has more than two optional dims")
    return Pattern(batched, tuple(dims))


def translate_dim(tree: ast.expr, dims: Collection[str], attributes: Collection[str]) -> ast.expr:
    """Check a dim expression, and rewrite it to read dims from `_dims`."""
    unknown = []

    def visit(node: ast.AST) -> Any:
        match node:
            case ast.Name(id=name) if name in attributes:
                return node
            case ast.Name(id=name) if name in dims:
                return ast.Subscript(ast.Name("_dims"), ast.Constant(name))
            case ast.Name(id=name) if name in LITERALS:
                return ast.Constant(LITERALS[name])
            case ast.Name(id=name):
                unknown.append(f"unknown dim {name!r}{suggest(name, [*dims, *attributes])}")
                return node
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                if name not in _DIM_FUNCTIONS:
                    raise Mistake(f"unknown function {name!r}{suggest(name, _DIM_FUNCTIONS)}")
                own = _DIM_FUNCTIONS[name]
                function = ast.Name(f"_infermeta.{own}" if own else f"_builtins.{name}")
                return ast.Call(function, [visit(arg) for arg in args], [])
            case _ if isinstance(node, _DIM_NODES):
                return rebuild(node, visit)
        raise not_allowed(node, "a dim expression")

    result = visit(tree)
    raise_any(unknown)
    assert isinstance(result, ast.expr)
    return result
