"""The elementwise functions. All but `expm1` and `tanh` are the ops themselves."""

# ruff: noqa: F403, F405
from phi import ops as _ops
from phi.core.dtypes import is_complex as _is_complex
from phi.core.tensor import Tensor as _Tensor
from phi.ops import *
from phi.ops import bitwise_not as bitwise_invert
from phi.ops import greater_than as greater
from phi.ops import less_than as less

__all__ = [
    "abs",
    "acos",
    "acosh",
    "add",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "ceil",
    "conj",
    "copysign",
    "cos",
    "cosh",
    "divide",
    "equal",
    "exp",
    "expm1",
    "floor",
    "floor_divide",
    "greater",
    "greater_equal",
    "hypot",
    "imag",
    "isfinite",
    "isinf",
    "isnan",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "real",
    "reciprocal",
    "remainder",
    "round",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "trunc",
]


def expm1(x: _Tensor) -> _Tensor:  # type: ignore[no-redef]
    """At a complex zero the standard's real part is +0, where NumPy's may be -0."""
    result: _Tensor = _ops.expm1(x)
    return result + 0j.conjugate() if _is_complex(result.dtype) else result


def tanh(x: _Tensor) -> _Tensor:  # type: ignore[no-redef]
    """At an infinite real part the standard and NumPy give the zero imaginary part other signs."""
    result: _Tensor = _ops.tanh(x)
    if not _is_complex(result.dtype):
        return result
    is_turned = isinf(real(x)) & isfinite(imag(x)) & (signbit(result.imag) != signbit(imag(x)))
    return where(is_turned, conj(result), result)
