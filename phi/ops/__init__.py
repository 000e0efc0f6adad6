# Generated from ops.yaml by phi.codegen with package.py.j2. Do not edit.
"""The built-in ops. Importing this registers them, and gives Tensor and Meta their methods."""

# ruff: noqa: I001

from phi.core import runtime as _rt
from phi.ops.methods import ArrayMethods, TensorMethods
from phi.ops.linalg import (
    matmul as matmul,
    cholesky as cholesky,
    cholesky_solve as cholesky_solve,
    triangular_solve as triangular_solve,
    qr as qr,
    QrResult as QrResult,
    qr_grad as qr_grad,
    qr_reflection_signs as qr_reflection_signs,
    lu as lu,
    LuResult as LuResult,
    lu_grad as lu_grad,
    lu_unpack as lu_unpack,
    LuUnpackResult as LuUnpackResult,
    lu_unpack_grad as lu_unpack_grad,
    swap_rows as swap_rows,
)
from phi.ops.elementwise import (
    add as add,
    subtract as subtract,
    multiply as multiply,
    divide as divide,
    pow as pow,
    negative as negative,
    positive as positive,
    square as square,
    sqrt as sqrt,
    exp as exp,
    log as log,
    abs as abs,
    real as real,
    imag as imag,
    conj as conj,
    complex as complex,
    cast as cast,
    stop_gradient as stop_gradient,
    where as where,
)
from phi.ops.logic import (
    equal as equal,
    not_equal as not_equal,
    less_than as less_than,
    less_equal as less_equal,
    greater_than as greater_than,
    greater_equal as greater_equal,
    bitwise_and as bitwise_and,
    bitwise_or as bitwise_or,
    bitwise_not as bitwise_not,
)
from phi.ops.reduction import (
    sum as sum,
    mean as mean,
)
from phi.ops.shape import (
    reshape as reshape,
    squeeze as squeeze,
    unsqueeze as unsqueeze,
    expand as expand,
    transpose as transpose,
    moveaxis as moveaxis,
    matrix_transpose as matrix_transpose,
    adjoint as adjoint,
    tril as tril,
    triu as triu,
    diagonal as diagonal,
    diagonal_grad as diagonal_grad,
    diag_embed as diag_embed,
    concat as concat,
    concat_grad as concat_grad,
    stack as stack,
    unstack as unstack,
)
from phi.ops.indexing import (
    getitem as getitem,
    add_items as add_items,
    setitem as setitem,
    setitem_grad as setitem_grad,
    SetitemGradResult as SetitemGradResult,
)
from phi.ops.creation import (
    zeros as zeros,
    ones as ones,
    full as full,
    eye as eye,
    arange as arange,
    zeros_like as zeros_like,
    ones_like as ones_like,
)

__all__ = [
    "abs",
    "add",
    "adjoint",
    "arange",
    "bitwise_and",
    "bitwise_not",
    "bitwise_or",
    "cast",
    "cholesky",
    "cholesky_solve",
    "complex",
    "concat",
    "conj",
    "diag_embed",
    "diagonal",
    "divide",
    "equal",
    "exp",
    "expand",
    "eye",
    "full",
    "greater_equal",
    "greater_than",
    "imag",
    "less_equal",
    "less_than",
    "log",
    "lu",
    "lu_unpack",
    "matmul",
    "matrix_transpose",
    "mean",
    "moveaxis",
    "multiply",
    "negative",
    "not_equal",
    "ones",
    "ones_like",
    "positive",
    "pow",
    "qr",
    "real",
    "reshape",
    "sqrt",
    "square",
    "squeeze",
    "stack",
    "stop_gradient",
    "subtract",
    "sum",
    "transpose",
    "triangular_solve",
    "tril",
    "triu",
    "unsqueeze",
    "unstack",
    "where",
    "zeros",
    "zeros_like",
]

_rt.hooks.accumulate = add
_rt.hooks.sum_over = sum
_rt.hooks.reshape = reshape
_rt.hooks.cast = cast
_rt.hooks.real_part = real
_rt.hooks.zeros = zeros
_rt.hooks.read_items = getitem
_rt.hooks.write_items = setitem
_rt.hooks.rows_of = unstack
_rt.add_methods(_rt.Meta, ArrayMethods)
_rt.add_methods(_rt.Tensor, ArrayMethods, TensorMethods)
