# Generated from ops.yaml by phi.codegen with methods.py.j2. Do not edit.
"""The operators and methods that Tensor and Meta are given."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from phi.core import hooks
from phi.core.errors import InvalidType
from phi.ops import results

# Tensor and Meta take their types from this module, so it imports nothing that leads to them.
# mypy: disable-error-code="no-any-return"
_call, _rt = hooks.ops, hooks.runtime

Ints: TypeAlias = int | Sequence[int]
Scalar: TypeAlias = complex | np.generic
Data: TypeAlias = NDArray[Any] | Scalar | Sequence[Any]
Operand: TypeAlias = "Data | ArrayMethods"


def _joined(first: Any, more: tuple[int, ...]) -> Any:
    return (first, *more) if more else first


def _numpy(x: Any) -> Any:
    """Return NumPy, for a keyword that only its function takes. It would hand a Meta back to us."""
    if not hasattr(x, "__array_function__"):
        raise TypeError("a method of a Meta takes only the arguments of its op")
    return np


class ArrayMethods:
    """What Tensor and Meta share."""

    __slots__ = ()
    # A Tensor that stands for a traced Python number leaves Python's operators to its trace.
    _meta: Any
    _trace: Any

    @property
    def T(self) -> Self:
        """See `phi.transpose`."""
        return _call.transpose(self)

    @property
    def mT(self) -> Self:
        """See `phi.matrix_transpose`."""
        return _call.matrix_transpose(self)

    @property
    def mH(self) -> Self:
        """See `phi.adjoint`."""
        return _call.adjoint(self)

    @property
    def real(self) -> Self:
        """See `phi.real`."""
        if self._meta.is_weak:
            return self._trace.operate(_call.real, self)
        return _call.real(self)

    @property
    def imag(self) -> Self:
        """See `phi.imag`."""
        if self._meta.is_weak:
            return self._trace.operate(_call.imag, self)
        return _call.imag(self)

    def detach(self) -> Self:
        """Return the same values as a constant."""
        return _call.stop_gradient(self)

    def __getitem__(self, key: Any) -> Self:
        return _rt.get_item(self, key)

    def __neg__(self) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.negative, self)
        return _call.negative(self)

    def __pos__(self) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.positive, self)
        return _call.positive(self)

    def __invert__(self) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_not, self)
        return _call.bitwise_not(self)

    def __abs__(self) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.abs, self)
        return _call.abs(self)

    def __add__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.add, self, other)
        try:
            return _call.add(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__radd__"):
                return NotImplemented
            raise

    def __radd__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.add, other, self)
        try:
            return _call.add(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__add__"):
                return NotImplemented
            raise

    def __sub__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.subtract, self, other)
        try:
            return _call.subtract(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rsub__"):
                return NotImplemented
            raise

    def __rsub__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.subtract, other, self)
        try:
            return _call.subtract(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__sub__"):
                return NotImplemented
            raise

    def __mul__(self, other: Operand) -> Self:
        if isinstance(other, np.matrix):
            _rt.refuse_matrix(other)
        if self._meta.is_weak:
            return self._trace.operate(_call.multiply, self, other)
        try:
            return _call.multiply(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rmul__"):
                return NotImplemented
            raise

    def __rmul__(self, other: Data) -> Self:
        if isinstance(other, np.matrix):
            _rt.refuse_matrix(other)
        if self._meta.is_weak:
            return self._trace.operate(_call.multiply, other, self)
        try:
            return _call.multiply(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__mul__"):
                return NotImplemented
            raise

    def __truediv__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.divide, self, other)
        try:
            return _call.divide(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rtruediv__"):
                return NotImplemented
            raise

    def __rtruediv__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.divide, other, self)
        try:
            return _call.divide(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__truediv__"):
                return NotImplemented
            raise

    def __floordiv__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.floor_divide, self, other)
        try:
            return _call.floor_divide(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rfloordiv__"):
                return NotImplemented
            raise

    def __rfloordiv__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.floor_divide, other, self)
        try:
            return _call.floor_divide(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__floordiv__"):
                return NotImplemented
            raise

    def __mod__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.remainder, self, other)
        try:
            return _call.remainder(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rmod__"):
                return NotImplemented
            raise

    def __rmod__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.remainder, other, self)
        try:
            return _call.remainder(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__mod__"):
                return NotImplemented
            raise

    def __pow__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.pow, self, other)
        try:
            return _call.pow(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rpow__"):
                return NotImplemented
            raise

    def __rpow__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.pow, other, self)
        try:
            return _call.pow(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__pow__"):
                return NotImplemented
            raise

    def __matmul__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.matmul, self, other)
        try:
            return _call.matmul(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rmatmul__"):
                return NotImplemented
            raise

    def __rmatmul__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.matmul, other, self)
        try:
            return _call.matmul(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__matmul__"):
                return NotImplemented
            raise

    def __and__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_and, self, other)
        try:
            return _call.bitwise_and(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rand__"):
                return NotImplemented
            raise

    def __rand__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_and, other, self)
        try:
            return _call.bitwise_and(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__and__"):
                return NotImplemented
            raise

    def __or__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_or, self, other)
        try:
            return _call.bitwise_or(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__ror__"):
                return NotImplemented
            raise

    def __ror__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_or, other, self)
        try:
            return _call.bitwise_or(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__or__"):
                return NotImplemented
            raise

    def __xor__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_xor, self, other)
        try:
            return _call.bitwise_xor(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rxor__"):
                return NotImplemented
            raise

    def __rxor__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_xor, other, self)
        try:
            return _call.bitwise_xor(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__xor__"):
                return NotImplemented
            raise

    def __lshift__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_left_shift, self, other)
        try:
            return _call.bitwise_left_shift(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rlshift__"):
                return NotImplemented
            raise

    def __rlshift__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_left_shift, other, self)
        try:
            return _call.bitwise_left_shift(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__lshift__"):
                return NotImplemented
            raise

    def __rshift__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_right_shift, self, other)
        try:
            return _call.bitwise_right_shift(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__rrshift__"):
                return NotImplemented
            raise

    def __rrshift__(self, other: Data) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_right_shift, other, self)
        try:
            return _call.bitwise_right_shift(other, self)
        except InvalidType:
            if _rt.defers_to(other, "__rshift__"):
                return NotImplemented
            raise

    def __lt__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.less_than, self, other)
        try:
            return _call.less_than(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__gt__"):
                return NotImplemented
            raise

    def __le__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.less_equal, self, other)
        try:
            return _call.less_equal(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__ge__"):
                return NotImplemented
            raise

    def __gt__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.greater_than, self, other)
        try:
            return _call.greater_than(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__lt__"):
                return NotImplemented
            raise

    def __ge__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.greater_equal, self, other)
        try:
            return _call.greater_equal(self, other)
        except InvalidType:
            if _rt.defers_to(other, "__le__"):
                return NotImplemented
            raise

    def matmul(self, y: Operand) -> Self:
        """See `phi.matmul`."""
        return _call.matmul(self, y)

    def cholesky(self, upper: bool = False) -> Self:
        """See `phi.cholesky`."""
        return _call.cholesky(self, upper)

    def cholesky_solve(self, y: Operand, upper: bool = False) -> Self:
        """See `phi.cholesky_solve`."""
        return _call.cholesky_solve(self, y, upper)

    def triangular_solve(
        self,
        y: Operand,
        upper: bool = True,
        transpose: bool = False,
        unitriangular: bool = False,
    ) -> Self:
        """See `phi.triangular_solve`."""
        return _call.triangular_solve(self, y, upper, transpose, unitriangular)

    def qr(self, mode: Literal["reduced", "complete", "r"] = "reduced") -> results.QrResult[Self]:
        """See `phi.qr`."""
        return _call.qr(self, mode)

    def lu(self, pivot: bool = True) -> results.LuResult[Self]:
        """See `phi.lu`."""
        return _call.lu(self, pivot)

    def lu_unpack(
        self,
        y: Operand,
        unpack_ludata: bool = True,
        unpack_pivots: bool = True,
    ) -> results.LuUnpackResult[Self]:
        """See `phi.lu_unpack`."""
        return _call.lu_unpack(self, y, unpack_ludata, unpack_pivots)

    def lu_solve(self, lu: Operand, pivots: Operand, trans: Literal["N", "T", "C"] = "N") -> Self:
        """See `phi.lu_solve`."""
        return _call.lu_solve(self, lu, pivots, trans)

    def solve(self, y: Operand) -> Self:
        """See `phi.solve`."""
        return _call.solve(self, y)

    def inverse(self) -> Self:
        """See `phi.inverse`."""
        return _call.inverse(self)

    def det(self) -> Self:
        """See `phi.det`."""
        return _call.det(self)

    def slogdet(self) -> results.SlogdetResult[Self]:
        """See `phi.slogdet`."""
        return _call.slogdet(self)

    def eigh(
        self,
        UPLO: Literal["L", "U"] = "L",
        *,
        mix_ties: bool = False,
    ) -> results.EighResult[Self]:
        """See `phi.eigh`."""
        return _call.eigh(self, UPLO, mix_ties=mix_ties)

    def eigvalsh(self, UPLO: Literal["L", "U"] = "L") -> Self:
        """See `phi.eigvalsh`."""
        return _call.eigvalsh(self, UPLO)

    def svd(
        self,
        full_matrices: bool = False,
        *,
        mix_ties: bool = False,
    ) -> results.SvdResult[Self]:
        """See `phi.svd`."""
        return _call.svd(self, full_matrices, mix_ties=mix_ties)

    def svdvals(self) -> Self:
        """See `phi.svdvals`."""
        return _call.svdvals(self)

    def pinv(self, rcond: float | None = None, hermitian: bool = False) -> Self:
        """See `phi.pinv`."""
        return _call.pinv(self, rcond, hermitian)

    def lstsq(
        self,
        y: Operand,
        rcond: float | None = None,
        driver: Literal["gels", "gelsy", "gelsd", "gelss"] | None = None,
    ) -> results.LstsqResult[Self]:
        """See `phi.lstsq`."""
        return _call.lstsq(self, y, rcond, driver)

    def matrix_rank(
        self,
        tol: float | None = None,
        hermitian: bool = False,
        *,
        rtol: float | None = None,
    ) -> Self:
        """See `phi.matrix_rank`."""
        return _call.matrix_rank(self, tol, hermitian, rtol=rtol)

    def matrix_power(self, n: int) -> Self:
        """See `phi.matrix_power`."""
        return _call.matrix_power(self, n)

    def eigh_generalized(self, b: Operand) -> results.EighGeneralizedResult[Self]:
        """See `phi.eigh_generalized`."""
        return _call.eigh_generalized(self, b)

    def eig(self) -> results.EigResult[Self]:
        """See `phi.eig`."""
        return _call.eig(self)

    def eigvals(self) -> Self:
        """See `phi.eigvals`."""
        return _call.eigvals(self)

    def schur(self, output: Literal["real", "complex"] = "real") -> results.SchurResult[Self]:
        """See `phi.schur`."""
        return _call.schur(self, output)

    def matrix_exp(self) -> Self:
        """See `phi.matrix_exp`."""
        return _call.matrix_exp(self)

    def sqrtm(self, hermitian: bool = False) -> Self:
        """See `phi.sqrtm`."""
        return _call.sqrtm(self, hermitian)

    def logm(self, hermitian: bool = False) -> Self:
        """See `phi.logm`."""
        return _call.logm(self, hermitian)

    def fractional_matrix_power(self, t: float, hermitian: bool = False) -> Self:
        """See `phi.fractional_matrix_power`."""
        return _call.fractional_matrix_power(self, t, hermitian)

    def polar(self, side: Literal["right", "left"] = "right") -> results.PolarResult[Self]:
        """See `phi.polar`."""
        return _call.polar(self, side)

    def solve_sylvester(self, b: Operand, q: Operand) -> Self:
        """See `phi.solve_sylvester`."""
        return _call.solve_sylvester(self, b, q)

    def solve_continuous_lyapunov(self, q: Operand) -> Self:
        """See `phi.solve_continuous_lyapunov`."""
        return _call.solve_continuous_lyapunov(self, q)

    def solve_discrete_lyapunov(
        self,
        q: Operand,
        method: Literal["direct", "bilinear"] | None = None,
    ) -> Self:
        """See `phi.solve_discrete_lyapunov`."""
        return _call.solve_discrete_lyapunov(self, q, method)

    def solve_continuous_are(
        self,
        b: Operand,
        q: Operand,
        r: Operand,
        e: Operand | None = None,
        s: Operand | None = None,
        balanced: bool = True,
    ) -> Self:
        """See `phi.solve_continuous_are`."""
        return _call.solve_continuous_are(self, b, q, r, e, s, balanced)

    def solve_discrete_are(
        self,
        b: Operand,
        q: Operand,
        r: Operand,
        e: Operand | None = None,
        s: Operand | None = None,
        balanced: bool = True,
    ) -> Self:
        """See `phi.solve_discrete_are`."""
        return _call.solve_discrete_are(self, b, q, r, e, s, balanced)

    def tridiagonal_solve(self, d: Operand, du: Operand, b: Operand) -> Self:
        """See `phi.tridiagonal_solve`."""
        return _call.tridiagonal_solve(self, d, du, b)

    def cholesky_update(self, v: Operand, sign: Literal[1, -1] = 1) -> Self:
        """See `phi.cholesky_update`."""
        return _call.cholesky_update(self, v, sign)

    def vector_norm(
        self,
        axis: Ints | None = None,
        *,
        keepdim: bool = False,
        ord: float = 2.0,
        keepdims: bool = False,
    ) -> Self:
        """See `phi.vector_norm`."""
        return _call.vector_norm(self, axis, keepdim=keepdim or keepdims, ord=ord)

    def matrix_norm(
        self,
        *,
        keepdim: bool = False,
        ord: float | str = "fro",
        keepdims: bool = False,
    ) -> Self:
        """See `phi.matrix_norm`."""
        return _call.matrix_norm(self, keepdim=keepdim or keepdims, ord=ord)

    def trace(self, offset: int = 0, axis1: int = 0, axis2: int = 1, **options: Any) -> Self:
        """See `phi.trace`."""
        if options:
            return _numpy(self).trace(self, offset, axis1, axis2, **options)
        return _call.trace(self, offset, axis1, axis2)

    def dot(self, y: Operand, **options: Any) -> Self:
        """See `phi.dot`."""
        if options:
            return _numpy(self).dot(self, y, **options)
        return _call.dot(self, y)

    def vecdot(self, y: Operand, *, axis: int = -1) -> Self:
        """See `phi.vecdot`."""
        return _call.vecdot(self, y, axis=axis)

    def tensordot(self, y: Operand, axes: Any = 2) -> Self:
        """See `phi.tensordot`."""
        return _call.tensordot(self, y, axes)

    def outer(self, y: Operand) -> Self:
        """See `phi.outer`."""
        return _call.outer(self, y)

    def cross(self, y: Operand, axis: int = -1) -> Self:
        """See `phi.cross`."""
        return _call.cross(self, y, axis)

    def kron(self, y: Operand) -> Self:
        """See `phi.kron`."""
        return _call.kron(self, y)

    def add(self, y: Operand) -> Self:
        """See `phi.add`."""
        return _call.add(self, y)

    def subtract(self, y: Operand) -> Self:
        """See `phi.subtract`."""
        return _call.subtract(self, y)

    def multiply(self, y: Operand) -> Self:
        """See `phi.multiply`."""
        return _call.multiply(self, y)

    def divide(self, y: Operand) -> Self:
        """See `phi.divide`."""
        return _call.divide(self, y)

    def pow(self, y: Operand) -> Self:
        """See `phi.pow`."""
        return _call.pow(self, y)

    def negative(self) -> Self:
        """See `phi.negative`."""
        return _call.negative(self)

    def positive(self) -> Self:
        """See `phi.positive`."""
        return _call.positive(self)

    def square(self) -> Self:
        """See `phi.square`."""
        return _call.square(self)

    def sqrt(self) -> Self:
        """See `phi.sqrt`."""
        return _call.sqrt(self)

    def exp(self) -> Self:
        """See `phi.exp`."""
        return _call.exp(self)

    def log(self) -> Self:
        """See `phi.log`."""
        return _call.log(self)

    def reciprocal(self) -> Self:
        """See `phi.reciprocal`."""
        return _call.reciprocal(self)

    def rsqrt(self) -> Self:
        """See `phi.rsqrt`."""
        return _call.rsqrt(self)

    def cbrt(self) -> Self:
        """See `phi.cbrt`."""
        return _call.cbrt(self)

    def exp2(self) -> Self:
        """See `phi.exp2`."""
        return _call.exp2(self)

    def expm1(self) -> Self:
        """See `phi.expm1`."""
        return _call.expm1(self)

    def log2(self) -> Self:
        """See `phi.log2`."""
        return _call.log2(self)

    def log10(self) -> Self:
        """See `phi.log10`."""
        return _call.log10(self)

    def log1p(self) -> Self:
        """See `phi.log1p`."""
        return _call.log1p(self)

    def logaddexp(self, y: Operand) -> Self:
        """See `phi.logaddexp`."""
        return _call.logaddexp(self, y)

    def hypot(self, y: Operand) -> Self:
        """See `phi.hypot`."""
        return _call.hypot(self, y)

    def copysign(self, y: Operand) -> Self:
        """See `phi.copysign`."""
        return _call.copysign(self, y)

    def nextafter(self, y: Operand) -> Self:
        """See `phi.nextafter`."""
        return _call.nextafter(self, y)

    def sin(self) -> Self:
        """See `phi.sin`."""
        return _call.sin(self)

    def cos(self) -> Self:
        """See `phi.cos`."""
        return _call.cos(self)

    def tan(self) -> Self:
        """See `phi.tan`."""
        return _call.tan(self)

    def asin(self) -> Self:
        """See `phi.asin`."""
        return _call.asin(self)

    def acos(self) -> Self:
        """See `phi.acos`."""
        return _call.acos(self)

    def atan(self) -> Self:
        """See `phi.atan`."""
        return _call.atan(self)

    def atan2(self, y: Operand) -> Self:
        """See `phi.atan2`."""
        return _call.atan2(self, y)

    def sinh(self) -> Self:
        """See `phi.sinh`."""
        return _call.sinh(self)

    def cosh(self) -> Self:
        """See `phi.cosh`."""
        return _call.cosh(self)

    def tanh(self) -> Self:
        """See `phi.tanh`."""
        return _call.tanh(self)

    def asinh(self) -> Self:
        """See `phi.asinh`."""
        return _call.asinh(self)

    def acosh(self) -> Self:
        """See `phi.acosh`."""
        return _call.acosh(self)

    def atanh(self) -> Self:
        """See `phi.atanh`."""
        return _call.atanh(self)

    def sigmoid(self) -> Self:
        """See `phi.sigmoid`."""
        return _call.sigmoid(self)

    def relu(self) -> Self:
        """See `phi.relu`."""
        return _call.relu(self)

    def softplus(self) -> Self:
        """See `phi.softplus`."""
        return _call.softplus(self)

    def gelu(self, approximate: bool = False) -> Self:
        """See `phi.gelu`."""
        return _call.gelu(self, approximate)

    def erf(self) -> Self:
        """See `phi.erf`."""
        return _call.erf(self)

    def erfc(self) -> Self:
        """See `phi.erfc`."""
        return _call.erfc(self)

    def lgamma(self) -> Self:
        """See `phi.lgamma`."""
        return _call.lgamma(self)

    def digamma(self) -> Self:
        """See `phi.digamma`."""
        return _call.digamma(self)

    def polygamma(self, n: int) -> Self:
        """See `phi.polygamma`."""
        return _call.polygamma(self, n)

    def abs(self) -> Self:
        """See `phi.abs`."""
        return _call.abs(self)

    def conj(self) -> Self:
        """See `phi.conj`."""
        return _call.conj(self)

    def angle(self) -> Self:
        """See `phi.angle`."""
        return _call.angle(self)

    def sign(self) -> Self:
        """See `phi.sign`."""
        return _call.sign(self)

    def floor(self) -> Self:
        """See `phi.floor`."""
        return _call.floor(self)

    def ceil(self) -> Self:
        """See `phi.ceil`."""
        return _call.ceil(self)

    def trunc(self) -> Self:
        """See `phi.trunc`."""
        return _call.trunc(self)

    def round(self, decimals: int = 0, **options: Any) -> Self:
        """See `phi.round`."""
        if options:
            return _numpy(self).round(self, decimals, **options)
        return _call.round(self, decimals)

    def floor_divide(self, y: Operand) -> Self:
        """See `phi.floor_divide`."""
        return _call.floor_divide(self, y)

    def remainder(self, y: Operand) -> Self:
        """See `phi.remainder`."""
        return _call.remainder(self, y)

    def maximum(self, y: Operand) -> Self:
        """See `phi.maximum`."""
        return _call.maximum(self, y)

    def minimum(self, y: Operand) -> Self:
        """See `phi.minimum`."""
        return _call.minimum(self, y)

    def clip(self, min: Operand | None = None, max: Operand | None = None, **options: Any) -> Self:
        """See `phi.clip`."""
        if options:
            return _numpy(self).clip(self, min, max, **options)
        return _call.clip(self, min, max)

    def complex(self, imag: Operand) -> Self:
        """See `phi.complex`."""
        return _call.complex(self, imag)

    def cast(self, dtype: DTypeLike) -> Self:
        """See `phi.cast`."""
        return _call.cast(self, dtype)

    def stop_gradient(self) -> Self:
        """See `phi.stop_gradient`."""
        return _call.stop_gradient(self)

    def where(self, x: Operand, y: Operand) -> Self:
        """See `phi.where`."""
        return _call.where(self, x, y)

    def equal(self, y: Operand) -> Self:
        """See `phi.equal`."""
        return _call.equal(self, y)

    def not_equal(self, y: Operand) -> Self:
        """See `phi.not_equal`."""
        return _call.not_equal(self, y)

    def less_than(self, y: Operand) -> Self:
        """See `phi.less_than`."""
        return _call.less_than(self, y)

    def less_equal(self, y: Operand) -> Self:
        """See `phi.less_equal`."""
        return _call.less_equal(self, y)

    def greater_than(self, y: Operand) -> Self:
        """See `phi.greater_than`."""
        return _call.greater_than(self, y)

    def greater_equal(self, y: Operand) -> Self:
        """See `phi.greater_equal`."""
        return _call.greater_equal(self, y)

    def bitwise_and(self, y: Operand) -> Self:
        """See `phi.bitwise_and`."""
        return _call.bitwise_and(self, y)

    def bitwise_or(self, y: Operand) -> Self:
        """See `phi.bitwise_or`."""
        return _call.bitwise_or(self, y)

    def bitwise_not(self) -> Self:
        """See `phi.bitwise_not`."""
        return _call.bitwise_not(self)

    def bitwise_xor(self, y: Operand) -> Self:
        """See `phi.bitwise_xor`."""
        return _call.bitwise_xor(self, y)

    def bitwise_left_shift(self, y: Operand) -> Self:
        """See `phi.bitwise_left_shift`."""
        return _call.bitwise_left_shift(self, y)

    def bitwise_right_shift(self, y: Operand) -> Self:
        """See `phi.bitwise_right_shift`."""
        return _call.bitwise_right_shift(self, y)

    def logical_and(self, y: Operand) -> Self:
        """See `phi.logical_and`."""
        return _call.logical_and(self, y)

    def logical_or(self, y: Operand) -> Self:
        """See `phi.logical_or`."""
        return _call.logical_or(self, y)

    def logical_xor(self, y: Operand) -> Self:
        """See `phi.logical_xor`."""
        return _call.logical_xor(self, y)

    def logical_not(self) -> Self:
        """See `phi.logical_not`."""
        return _call.logical_not(self)

    def isnan(self) -> Self:
        """See `phi.isnan`."""
        return _call.isnan(self)

    def isinf(self) -> Self:
        """See `phi.isinf`."""
        return _call.isinf(self)

    def isfinite(self) -> Self:
        """See `phi.isfinite`."""
        return _call.isfinite(self)

    def signbit(self) -> Self:
        """See `phi.signbit`."""
        return _call.signbit(self)

    def sum(
        self,
        axis: Ints | None = None,
        *,
        keepdim: bool = False,
        keepdims: bool = False,
        **options: Any,
    ) -> Self:
        """See `phi.sum`."""
        if options:
            return _numpy(self).sum(self, axis, keepdims=keepdim or keepdims, **options)
        return _call.sum(self, axis, keepdim=keepdim or keepdims)

    def mean(
        self,
        axis: Ints | None = None,
        *,
        keepdim: bool = False,
        keepdims: bool = False,
        **options: Any,
    ) -> Self:
        """See `phi.mean`."""
        if options:
            return _numpy(self).mean(self, axis, keepdims=keepdim or keepdims, **options)
        return _call.mean(self, axis, keepdim=keepdim or keepdims)

    def prod(
        self,
        axis: Ints | None = None,
        *,
        keepdim: bool = False,
        keepdims: bool = False,
        **options: Any,
    ) -> Self:
        """See `phi.prod`."""
        if options:
            return _numpy(self).prod(self, axis, keepdims=keepdim or keepdims, **options)
        return _call.prod(self, axis, keepdim=keepdim or keepdims)

    def max(
        self,
        axis: Ints | None = None,
        *,
        keepdim: bool = False,
        keepdims: bool = False,
        **options: Any,
    ) -> Self:
        """See `phi.max`."""
        if options:
            return _numpy(self).max(self, axis, keepdims=keepdim or keepdims, **options)
        return _call.max(self, axis, keepdim=keepdim or keepdims)

    def min(
        self,
        axis: Ints | None = None,
        *,
        keepdim: bool = False,
        keepdims: bool = False,
        **options: Any,
    ) -> Self:
        """See `phi.min`."""
        if options:
            return _numpy(self).min(self, axis, keepdims=keepdim or keepdims, **options)
        return _call.min(self, axis, keepdim=keepdim or keepdims)

    def var(
        self,
        axis: Ints | None = None,
        *,
        ddof: float = 0.0,
        keepdim: bool = False,
        keepdims: bool = False,
        **options: Any,
    ) -> Self:
        """See `phi.var`."""
        if options:
            return _numpy(self).var(self, axis, ddof=ddof, keepdims=keepdim or keepdims, **options)
        return _call.var(self, axis, ddof=ddof, keepdim=keepdim or keepdims)

    def std(
        self,
        axis: Ints | None = None,
        *,
        ddof: float = 0.0,
        keepdim: bool = False,
        keepdims: bool = False,
        **options: Any,
    ) -> Self:
        """See `phi.std`."""
        if options:
            return _numpy(self).std(self, axis, ddof=ddof, keepdims=keepdim or keepdims, **options)
        return _call.std(self, axis, ddof=ddof, keepdim=keepdim or keepdims)

    def logsumexp(
        self,
        axis: Ints | None = None,
        *,
        keepdim: bool = False,
        keepdims: bool = False,
    ) -> Self:
        """See `phi.logsumexp`."""
        return _call.logsumexp(self, axis, keepdim=keepdim or keepdims)

    def softmax(self, axis: Ints | None = (-1,), *more: int) -> Self:
        """See `phi.softmax`."""
        return _call.softmax(self, _joined(axis, more))

    def log_softmax(self, axis: Ints | None = (-1,), *more: int) -> Self:
        """See `phi.log_softmax`."""
        return _call.log_softmax(self, _joined(axis, more))

    def cumsum(self, axis: int | None = None, **options: Any) -> Self:
        """See `phi.cumsum`."""
        if options:
            return _numpy(self).cumsum(self, axis, **options)
        return _call.cumsum(self, axis)

    def cumprod(self, axis: int | None = None, **options: Any) -> Self:
        """See `phi.cumprod`."""
        if options:
            return _numpy(self).cumprod(self, axis, **options)
        return _call.cumprod(self, axis)

    def diff(self, n: int = 1, axis: int = -1) -> Self:
        """See `phi.diff`."""
        return _call.diff(self, n, axis)

    def argmax(
        self,
        axis: int | None = None,
        *,
        keepdim: bool = False,
        keepdims: bool = False,
    ) -> Self:
        """See `phi.argmax`."""
        return _call.argmax(self, axis, keepdim=keepdim or keepdims)

    def argmin(
        self,
        axis: int | None = None,
        *,
        keepdim: bool = False,
        keepdims: bool = False,
    ) -> Self:
        """See `phi.argmin`."""
        return _call.argmin(self, axis, keepdim=keepdim or keepdims)

    def any(
        self,
        axis: Ints | None = None,
        *,
        keepdim: bool = False,
        keepdims: bool = False,
        **options: Any,
    ) -> Self:
        """See `phi.any`."""
        if options:
            return _numpy(self).any(self, axis, keepdims=keepdim or keepdims, **options)
        return _call.any(self, axis, keepdim=keepdim or keepdims)

    def all(
        self,
        axis: Ints | None = None,
        *,
        keepdim: bool = False,
        keepdims: bool = False,
        **options: Any,
    ) -> Self:
        """See `phi.all`."""
        if options:
            return _numpy(self).all(self, axis, keepdims=keepdim or keepdims, **options)
        return _call.all(self, axis, keepdim=keepdim or keepdims)

    def argsort(self, axis: int | None = -1, **options: Any) -> Self:
        """See `phi.argsort`."""
        if options:
            return _numpy(self).argsort(self, axis, **options)
        return _call.argsort(self, axis)

    def topk(self, k: int, axis: int = -1, *, largest: bool = True) -> results.TopkResult[Self]:
        """See `phi.topk`."""
        return _call.topk(self, k, axis, largest=largest)

    def reshape(self, shape: Ints, *more: int, **options: Any) -> Self:
        """See `phi.reshape`."""
        if options:
            return _numpy(self).reshape(self, _joined(shape, more), **options)
        return _call.reshape(self, _joined(shape, more))

    def squeeze(self, axis: Ints | None = None, *more: int) -> Self:
        """See `phi.squeeze`."""
        return _call.squeeze(self, _joined(axis, more))

    def unsqueeze(self, axis: Ints, *more: int) -> Self:
        """See `phi.unsqueeze`."""
        return _call.unsqueeze(self, _joined(axis, more))

    def expand(self, shape: Ints, *more: int) -> Self:
        """See `phi.expand`."""
        return _call.expand(self, _joined(shape, more))

    def transpose(self, axes: Ints | None = None, *more: int) -> Self:
        """See `phi.transpose`."""
        return _call.transpose(self, _joined(axes, more))

    def moveaxis(self, source: Ints, destination: Ints) -> Self:
        """See `phi.moveaxis`."""
        return _call.moveaxis(self, source, destination)

    def matrix_transpose(self) -> Self:
        """See `phi.matrix_transpose`."""
        return _call.matrix_transpose(self)

    def adjoint(self) -> Self:
        """See `phi.adjoint`."""
        return _call.adjoint(self)

    def tril(self, diagonal: int = 0) -> Self:
        """See `phi.tril`."""
        return _call.tril(self, diagonal)

    def triu(self, diagonal: int = 0) -> Self:
        """See `phi.triu`."""
        return _call.triu(self, diagonal)

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Self:
        """See `phi.diagonal`."""
        return _call.diagonal(self, offset, axis1, axis2)

    def diag_embed(self, offset: int = 0, axis1: int = -2, axis2: int = -1) -> Self:
        """See `phi.diag_embed`."""
        return _call.diag_embed(self, offset, axis1, axis2)

    def unstack(self, axis: int = 0) -> list[Self]:
        """See `phi.unstack`."""
        return _call.unstack(self, axis)

    def split(self, indices_or_sections: Ints, axis: int = 0) -> list[Self]:
        """See `phi.split`."""
        return _call.split(self, indices_or_sections, axis)

    def flip(self, axis: Ints | None = None, *more: int) -> Self:
        """See `phi.flip`."""
        return _call.flip(self, _joined(axis, more))

    def roll(self, shift: Ints, axis: Ints | None = None) -> Self:
        """See `phi.roll`."""
        return _call.roll(self, shift, axis)

    def tile(self, reps: Ints, *more: int) -> Self:
        """See `phi.tile`."""
        return _call.tile(self, _joined(reps, more))

    def repeat(self, repeats: Ints, axis: int | None = None) -> Self:
        """See `phi.repeat`."""
        return _call.repeat(self, repeats, axis)

    def pad(
        self,
        pad_width: Any,
        mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"] = "constant",
        *,
        constant_values: Any = 0,
    ) -> Self:
        """See `phi.pad`."""
        return _call.pad(self, pad_width, mode, constant_values=constant_values)

    def diag(self, k: int = 0) -> Self:
        """See `phi.diag`."""
        return _call.diag(self, k)

    def gather(self, indices: Operand, axis: int | None = None) -> Self:
        """See `phi.gather`."""
        return _call.gather(self, indices, axis)

    def take_along_axis(self, indices: Operand, axis: int | None = -1) -> Self:
        """See `phi.take_along_axis`."""
        return _call.take_along_axis(self, indices, axis)

    def put_along_axis(self, indices: Operand, values: Operand, axis: int | None = -1) -> Self:
        """See `phi.put_along_axis`."""
        return _call.put_along_axis(self, indices, values, axis)

    def scatter_add(self, indices: Operand, values: Operand, axis: int | None = -1) -> Self:
        """See `phi.scatter_add`."""
        return _call.scatter_add(self, indices, values, axis)

    def one_hot(self, num_classes: int, *, dtype: DTypeLike = "float32") -> Self:
        """See `phi.one_hot`."""
        return _call.one_hot(self, num_classes, dtype=dtype)

    def index_add(self, index: Operand, value: Operand, axis: int = 0) -> Self:
        """See `phi.index_add`."""
        return _call.index_add(self, index, value, axis)

    def nonzero(self) -> list[Self]:
        """See `phi.nonzero`."""
        return _call.nonzero(self)

    def unique_all(self) -> results.UniqueAllResult[Self]:
        """See `phi.unique_all`."""
        return _call.unique_all(self)

    def searchsorted(self, values: Operand, side: Literal["left", "right"] = "left") -> Self:
        """See `phi.searchsorted`."""
        return _call.searchsorted(self, values, side)

    def fft(
        self,
        n: int | None = None,
        axis: int = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Self:
        """See `phi.fft`."""
        return _call.fft(self, n, axis, norm)

    def ifft(
        self,
        n: int | None = None,
        axis: int = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Self:
        """See `phi.ifft`."""
        return _call.ifft(self, n, axis, norm)

    def rfft(
        self,
        n: int | None = None,
        axis: int = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Self:
        """See `phi.rfft`."""
        return _call.rfft(self, n, axis, norm)

    def irfft(
        self,
        n: int | None = None,
        axis: int = -1,
        norm: Literal["backward", "ortho", "forward"] = "backward",
    ) -> Self:
        """See `phi.irfft`."""
        return _call.irfft(self, n, axis, norm)

    def zeros_like(self, dtype: DTypeLike | None = None) -> Self:
        """See `phi.zeros_like`."""
        return _call.zeros_like(self, dtype)

    def ones_like(self, dtype: DTypeLike | None = None) -> Self:
        """See `phi.ones_like`."""
        return _call.ones_like(self, dtype)

    def empty_like(self, dtype: DTypeLike | None = None) -> Self:
        """See `phi.empty_like`."""
        return _call.empty_like(self, dtype)

    def full_like(self, fill_value: Scalar, dtype: DTypeLike | None = None) -> Self:
        """See `phi.full_like`."""
        return _call.full_like(self, fill_value, dtype)


class TensorMethods(ArrayMethods):
    """What only a Tensor has. A Meta is compared as a whole, and never changes."""

    __slots__ = ()

    def __setitem__(self: Any, key: Any, value: Operand) -> None:
        _rt.set_item(self, key, value)

    def nonzero(self) -> tuple[Self, ...]:  # type: ignore[override]
        """See `phi.nonzero`. As in NumPy, this is a tuple, so that it can be an index."""
        return tuple(_call.nonzero(self))

    def __eq__(self, other: object) -> Self:  # type: ignore[override]
        if not _rt.is_array_like(other):
            return NotImplemented
        if self._meta.is_weak:
            return self._trace.operate(_call.equal, self, other)
        return _call.equal(self, other)

    def __ne__(self, other: object) -> Self:  # type: ignore[override]
        if not _rt.is_array_like(other):
            return NotImplemented
        if self._meta.is_weak:
            return self._trace.operate(_call.not_equal, self, other)
        return _call.not_equal(self, other)

    def __iadd__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.add, self, other)
        return _rt.rebind(self, _call.add(self, other))

    def __isub__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.subtract, self, other)
        return _rt.rebind(self, _call.subtract(self, other))

    def __imul__(self, other: Operand) -> Self:
        _rt.refuse_matrix(other)
        if self._meta.is_weak:
            return self._trace.operate(_call.multiply, self, other)
        return _rt.rebind(self, _call.multiply(self, other))

    def __itruediv__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.divide, self, other)
        return _rt.rebind(self, _call.divide(self, other))

    def __ifloordiv__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.floor_divide, self, other)
        return _rt.rebind(self, _call.floor_divide(self, other))

    def __imod__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.remainder, self, other)
        return _rt.rebind(self, _call.remainder(self, other))

    def __ipow__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.pow, self, other)
        return _rt.rebind(self, _call.pow(self, other))

    def __imatmul__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.matmul, self, other)
        return _rt.rebind(self, _call.matmul(self, other))

    def __iand__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_and, self, other)
        return _rt.rebind(self, _call.bitwise_and(self, other))

    def __ior__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_or, self, other)
        return _rt.rebind(self, _call.bitwise_or(self, other))

    def __ixor__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_xor, self, other)
        return _rt.rebind(self, _call.bitwise_xor(self, other))

    def __ilshift__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_left_shift, self, other)
        return _rt.rebind(self, _call.bitwise_left_shift(self, other))

    def __irshift__(self, other: Operand) -> Self:
        if self._meta.is_weak:
            return self._trace.operate(_call.bitwise_right_shift, self, other)
        return _rt.rebind(self, _call.bitwise_right_shift(self, other))
