"""LLVM's text for one step of arithmetic, on numbers or on vectors of them."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from functools import cache
from typing import Any

from phi.core.dtypes import DType

# For floats, signed integers, and unsigned integers and bools.
_OPERATORS = {
    "add": ("fadd", "add", "add"),
    "sub": ("fsub", "sub", "sub"),
    "mul": ("fmul", "mul", "mul"),
    "div": ("fdiv", "", ""),
    "quotient": ("", "sdiv", "udiv"),
    "remainder": ("", "srem", "urem"),
    "lt": ("fcmp olt", "icmp slt", "icmp ult"),
    "le": ("fcmp ole", "icmp sle", "icmp ule"),
    "eq": ("fcmp oeq", "icmp eq", "icmp eq"),
    "and": ("", "and", "and"),
    "or": ("", "or", "or"),
    "xor": ("", "xor", "xor"),
    "shl": ("", "shl", "shl"),
    "shr": ("", "ashr", "lshr"),
}
_INTRINSICS = {"abs": "fabs", "fma": "fmuladd"}
_KINDS = {"f": 0, "i": 1, "u": 2, "b": 2}


@cache
def type_of(dtype: DType, width: int = 0) -> str:
    """Return the type of a number or, with a width, of a vector."""
    bits = 8 * dtype.itemsize
    name = {"b": "i1", "f": "double" if bits == 64 else "float"}.get(dtype.kind, f"i{bits}")
    return f"<{width} x {name}>" if width else name


@cache
def suffix_of(dtype: DType, width: int = 0) -> str:
    """Return how an intrinsic's name spells that type."""
    name = f"f{8 * dtype.itemsize}" if dtype.kind == "f" else type_of(dtype)
    return f"v{width}{name}" if width else name


def literal(value: Any, dtype: DType, width: int = 0) -> str:
    """Write a constant."""
    text = f"0x{struct.pack('>d', value).hex().upper()}" if dtype.kind == "f" else str(int(value))
    return f"splat ({type_of(dtype)} {text})" if width else text


class Declarations(dict[str, str]):
    """The functions that a module calls."""

    def call(self, result: str, name: str, *typed: tuple[str, str]) -> str:
        """Write a call."""
        if name not in self:
            self[name] = f"declare {result} @{name}({', '.join(kind for kind, _ in typed)})"
        return f"call {result} @{name}({', '.join(map(' '.join, typed))})"

    def arithmetic(
        self,
        op: str,
        source: DType,
        result: DType,
        width: int,
        args: Sequence[str],
        flags: str = "",
    ) -> str:
        """Write an op whose last argument has the dtype `source`."""
        kind, first = type_of(source, width), args[0]
        if op in _OPERATORS:
            return f"{_OPERATORS[op][_KINDS[source.kind]]} {flags} {kind} {first}, {args[1]}"
        if op == "select":
            mask = f"<{width} x i1>" if width else "i1"
            return f"select {mask} {first}, {kind} {args[1]}, {kind} {args[2]}"
        if op == "neg":
            return (
                f"fneg {kind} {first}"
                if source.kind == "f"
                else f"sub {kind} zeroinitializer, {first}"
            )
        if op == "not":
            return f"xor {kind} {first}, {literal(-1, source, width)}"
        if op in ("convert", "bitcast"):
            name = op if op == "bitcast" else _conversion(source, result)
            return f"{name} {kind} {first} to {type_of(result, width)}"
        name = f"llvm.{_INTRINSICS.get(op, op)}.{suffix_of(source, width)}"
        return self.call(kind, name, *[(kind, x) for x in args])


def _conversion(source: DType, result: DType) -> str:
    if source.kind == result.kind == "f":
        return "fpext" if result.itemsize > source.itemsize else "fptrunc"
    if source.kind == "f":
        return "fptosi" if result.kind == "i" else "fptoui"
    if result.kind == "f":
        return "sitofp" if source.kind == "i" else "uitofp"
    if source.kind == "b" or result.itemsize > source.itemsize:
        return "sext" if source.kind == "i" else "zext"
    return "trunc" if result.itemsize < source.itemsize else "bitcast"
