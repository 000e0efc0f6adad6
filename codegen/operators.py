"""Python's operators and array properties, and the built-in ops that they stand for.

Formulas and the Tensor's methods are both generated from these tables, so they always agree.
"""

from __future__ import annotations

import ast

# The op, and the name in the operator's special methods.
BINARY: dict[type[ast.AST], tuple[str, str]] = {
    ast.Add: ("add", "add"),
    ast.Sub: ("subtract", "sub"),
    ast.Mult: ("multiply", "mul"),
    ast.Div: ("divide", "truediv"),
    ast.FloorDiv: ("floor_divide", "floordiv"),
    ast.Mod: ("remainder", "mod"),
    ast.Pow: ("pow", "pow"),
    ast.MatMult: ("matmul", "matmul"),
    ast.BitAnd: ("bitwise_and", "and"),
    ast.BitOr: ("bitwise_or", "or"),
    ast.BitXor: ("bitwise_xor", "xor"),
    ast.LShift: ("bitwise_left_shift", "lshift"),
    ast.RShift: ("bitwise_right_shift", "rshift"),
}
UNARY: dict[type[ast.AST], tuple[str, str]] = {
    ast.USub: ("negative", "neg"),
    ast.UAdd: ("positive", "pos"),
    ast.Invert: ("bitwise_not", "invert"),
}
COMPARISONS: dict[type[ast.AST], tuple[str, str]] = {
    ast.Eq: ("equal", "eq"),
    ast.NotEq: ("not_equal", "ne"),
    ast.Lt: ("less_than", "lt"),
    ast.LtE: ("less_equal", "le"),
    ast.Gt: ("greater_than", "gt"),
    ast.GtE: ("greater_equal", "ge"),
}
BUILTIN_FUNCTIONS = {"abs": "abs"}
PROPERTIES = {
    "T": "transpose",
    "mT": "matrix_transpose",
    "mH": "adjoint",
    "real": "real",
    "imag": "imag",
}
# NumPy's methods of these names work in place, and so do the Tensor's own.
NOT_METHODS = ("sort",)
# These methods hand NumPy's other keywords, such as `dtype`, to its function of the same name.
NUMPY_METHODS = (
    *("all", "any", "argsort", "clip", "cumprod", "cumsum", "dot", "max", "mean", "min", "prod"),
    *("reshape", "round", "std", "sum", "trace", "var"),
)
# A formula skips this op for a real value, where it would only make a copy.
CONJUGATE = "conj"
