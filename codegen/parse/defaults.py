"""Attribute defaults, which are constant expressions."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from phi.codegen.parse import paddle
from phi.codegen.parse.expressions import LITERALS, parse_tree
from phi.codegen.parse.problems import Mistake
from phi.core import dtypes
from phi.core.errors import suggest

_CONSTANTS = {**LITERALS, "inf": math.inf, **paddle.CONSTANTS}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: int(a / b) if type(a) is type(b) is int else a / b,
    ast.LShift: lambda a, b: a << b if b < 128 else math.inf,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "bool": ((bool,), "true or false"),
    "int": ((int,), "an integer"),
    "float": ((int, float), "a number"),
    "scalar": ((bool, int, float, complex), "a number"),
    "str": ((str,), "text in double quotes"),
    "device": ((str,), 'CPUPlace(), {} or a name such as "gpu"'),
    "dtype": ((str,), "a dtype such as DataType::FLOAT32"),
    "index": ((int,), "a list of integers"),
    "int|int[]": ((int,), "an integer or a list of integers"),
    "pairs": ((int,), "an integer, a pair of them or a list of pairs"),
    "scalar pairs": ((bool, int, float, complex), "a number, a pair of them or a list of pairs"),
    "order": ((int, float, str), 'a number, inf or text such as "fro"'),
}
# How many levels of lists a value may have.
_NESTING = {"int|int[]": 1, "pairs": 2, "scalar pairs": 2}


@lru_cache(maxsize=1024)  # a few spellings make up most defaults
def parse_default(kind: str, text: str) -> Any:
    """Evaluate the default of an attribute of this kind."""
    if kind == "dtype" and text in dtypes.NAMES:
        return text
    value = _evaluate(parse_tree(paddle.to_python(text)), text)
    if value is None or (kind == "device" and value == ()):
        return None
    if kind not in _NESTING and (kind.endswith("[]") or kind == "index"):
        members = value if isinstance(value, tuple) else (value,)
        return _as_kind(kind.removesuffix("[]"), members, 1, text)
    return _as_kind(kind, value, _NESTING.get(kind, 0), text)


def _as_kind(kind: str, value: Any, levels: int, text: str) -> Any:
    if levels and isinstance(value, tuple):
        return tuple(_as_kind(kind, member, levels - 1, text) for member in value)
    classes, wanted = _TYPES[kind]
    if type(value) not in classes:
        raise Mistake(f"the value {text} must be {wanted}")
    if kind == "dtype" and value not in dtypes.NAMES:
        raise Mistake(f"unknown dtype {value!r}{suggest(value, dtypes.NAMES)}")
    if kind != "float":
        return value
    try:
        return float(value)
    except OverflowError:
        raise Mistake(f"the value {text} is too large for a float") from None


def _evaluate(node: ast.expr, text: str) -> Any:
    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            if name in _CONSTANTS:
                return _CONSTANTS[name]
            raise Mistake(f"unknown name {name!r} in the value {text}; text needs double quotes")
        case ast.List(elts=members) | ast.Tuple(elts=members):
            return tuple(_evaluate(member, text) for member in members)
        case ast.UnaryOp(op=op) | ast.BinOp(op=op) if type(op) in _OPERATORS:
            operands = [x for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr)]
            return _apply(type(op), [_evaluate(operand, text) for operand in operands], text)
    raise Mistake(f"cannot read the value {text}; it must be a constant")


def _apply(op: type, operands: list[Any], text: str) -> Any:
    with suppress(ArithmeticError, TypeError, ValueError):
        if all(type(operand) in (int, float, complex) for operand in operands):
            result = _OPERATORS[op](*operands)
            if result == result:  # a NaN default would equal no value, not even itself
                return result
    raise Mistake(f"cannot evaluate {text}")
