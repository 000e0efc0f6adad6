"""Attribute defaults, which Phi writes as C++ expressions."""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from phi.codegen.expressions import parse_tree
from phi.codegen.problems import Mistake
from phi.core import dtypes
from phi.core.errors import suggest

_CONSTANTS = {
    "true": True,
    "false": False,
    "inf": math.inf,
    "INT64_MAX": 2**63 - 1,
    "INT32_MAX": 2**31 - 1,
}
_CPP_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    | \bDataType::(?P<dtype>\w+)
    | \b(?P<place>CPU|GPU)Place\(\)
    | (?<![\w.])(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:f|L+)\b
    | (?P<method>\.(?:dtype|shape))\(\)
    | (?P<brace>[{}])""",
    re.VERBOSE,
)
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


def cpp_to_python(text: str) -> str:
    """Respell C++'s literals, such as `1.0f`, `{1, 1}` and `DataType::INT64`."""

    def respell(match: re.Match[str]) -> str:
        token = match[match.lastgroup or 0]
        if match.lastgroup in ("dtype", "place"):
            return "None" if token == "UNDEFINED" else repr(token.lower())
        return {"{": "[", "}": "]"}.get(token, token)

    return _CPP_TOKEN.sub(respell, text)


@lru_cache(maxsize=1024)  # a few spellings make up most defaults
def parse_default(kind: str, text: str) -> Any:
    """Evaluate the default of an attribute of this kind."""
    if kind == "dtype" and text in dtypes.NAMES:
        return text
    value = _evaluate(parse_tree(cpp_to_python(text)), text)
    if value is None or (kind == "device" and value == ()):
        return None
    if kind in _NESTING:
        return _nested(kind, value, _NESTING[kind], text)
    if kind.endswith("[]") or kind == "index":
        members = value if isinstance(value, tuple) else (value,)
        return tuple(_as_kind(kind.removesuffix("[]"), member, text) for member in members)
    return _as_kind(kind, value, text)


def _nested(kind: str, value: Any, levels: int, text: str) -> Any:
    if levels and isinstance(value, tuple):
        return tuple(_nested(kind, member, levels - 1, text) for member in value)
    return _as_kind(kind, value, text)


def _as_kind(kind: str, value: Any, text: str) -> Any:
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
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            return _apply(type(op), [_evaluate(operand, text)], text)
        case ast.BinOp(op=op, left=left, right=right) if type(op) in _OPERATORS:
            return _apply(type(op), [_evaluate(left, text), _evaluate(right, text)], text)
    raise Mistake(f"cannot read the value {text}; it must be a constant")


def _apply(op: type, operands: list[Any], text: str) -> Any:
    try:
        if all(type(operand) in (int, float, complex) for operand in operands):
            result = _OPERATORS[op](*operands)
            if result == result:  # a NaN default would equal no value, not even itself
                return result
    except (ArithmeticError, TypeError, ValueError):
        pass
    raise Mistake(f"cannot evaluate {text}")
