"""CUDA's text for one step of arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from phi.compiler.ir import Node
from phi.core.dtypes import DType

_OPERATORS = {
    **{"add": "+", "sub": "-", "mul": "*", "div": "/", "quotient": "/", "remainder": "%"},
    **{"lt": "<", "le": "<=", "eq": "==", "and": "&", "or": "|", "xor": "^"},
    **{"shl": "<<", "shr": ">>"},
}
_WRAPPING = ("add", "sub", "mul", "shl")
_INTEGERS = {1: "char", 2: "short", 4: "int", 8: "long long"}


def type_of(dtype: DType) -> str:
    """Return the type of a number."""
    if dtype.kind in "iu":
        return f"{'signed' if dtype.kind == 'i' else 'unsigned'} {_INTEGERS[dtype.itemsize]}"
    return "bool" if dtype.kind == "b" else "double" if dtype.itemsize == 8 else "float"


def literal(value: Any, dtype: DType) -> str:
    """Write a constant."""
    if dtype.kind != "f":
        return f"(({type_of(dtype)}){int(value) % 2**64}ull)"
    if abs(value) < float("inf"):
        return f"({float(value)!r}{'f' * (dtype.itemsize == 4)})"
    bits = dtype.type(value).view(f"u{dtype.itemsize}")
    return f"bitcast<{type_of(dtype)}>({literal(bits, bits.dtype)})"


def combiner(combine: str, dtype: DType) -> str:
    """Name the function object of `kernel.cuh` that takes one step of a reduction."""
    if dtype.kind == "b":
        combine = "max" if combine in ("add", "or", "max") else "min"
    return f"{combine.title()}()"


def expression(x: Node, args: Sequence[str]) -> str:
    """Write a node's op."""
    op, kind, is_single = x.op, x.dtype.kind, x.dtype.itemsize == 4
    if kind in "iu" and op in (*_WRAPPING, "neg"):  # to a signed integer, overflow is undefined
        args = [f"(unsigned {'long long' if x.dtype.itemsize == 8 else 'int'}){y}" for y in args]
    if kind == "f" and op in _WRAPPING and x.arg != "contract":  # these are never fused
        return f"__{'f' if is_single else 'd'}{op}_rn({args[0]}, {args[1]})"
    if op in _OPERATORS:
        return f"{args[0]} {_OPERATORS[op]} {args[1]}"
    if op == "select":
        return f"{args[0]} ? {args[1]} : {args[2]}"
    if op in ("neg", "not"):
        return ("-" if op == "neg" else "!" if kind == "b" else "~") + args[0]
    if op in ("convert", "bitcast"):
        return f"{'static_cast' if op == 'convert' else op}<{type_of(x.dtype)}>({args[0]})"
    name = x.arg if op == "call" else "fabs" if op == "abs" else op
    return f"{name}{'f' * is_single}({', '.join(args)})"
