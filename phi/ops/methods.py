# Generated from ops.yaml by phi.codegen with methods.py.j2. Do not edit.
"""The operators and methods that Tensor and Meta are given."""

from __future__ import annotations

from typing import Any, Literal, Self

import phi.ops as _ops
from phi.core import runtime as _rt
from phi.core.runtime import Data, DTypeLike, Ints, Operand

# The ops without their overloads, which know Tensor and Meta but not these base classes.
# mypy: disable-error-code="no-any-return"
_call: Any = _ops


def _joined(first: Any, more: tuple[int, ...]) -> Any:
    return (first, *more) if more else first


class ArrayMethods:
    """What Tensor and Meta share."""

    __slots__ = ()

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
        return _call.real(self)

    @property
    def imag(self) -> Self:
        """See `phi.imag`."""
        return _call.imag(self)

    def __getitem__(self, key: Any) -> Self:
        return _rt.get_item(self, key)

    def __neg__(self) -> Self:
        return _call.negative(self)

    def __pos__(self) -> Self:
        return _call.positive(self)

    def __invert__(self) -> Self:
        return _call.bitwise_not(self)

    def __abs__(self) -> Self:
        return _call.abs(self)

    def __add__(self, other: Operand) -> Self:
        return _call.add(self, other)

    def __radd__(self, other: Data) -> Self:
        return _call.add(other, self)

    def __sub__(self, other: Operand) -> Self:
        return _call.subtract(self, other)

    def __rsub__(self, other: Data) -> Self:
        return _call.subtract(other, self)

    def __mul__(self, other: Operand) -> Self:
        return _call.multiply(self, other)

    def __rmul__(self, other: Data) -> Self:
        return _call.multiply(other, self)

    def __truediv__(self, other: Operand) -> Self:
        return _call.divide(self, other)

    def __rtruediv__(self, other: Data) -> Self:
        return _call.divide(other, self)

    def __pow__(self, other: Operand) -> Self:
        return _call.pow(self, other)

    def __rpow__(self, other: Data) -> Self:
        return _call.pow(other, self)

    def __matmul__(self, other: Operand) -> Self:
        return _call.matmul(self, other)

    def __rmatmul__(self, other: Data) -> Self:
        return _call.matmul(other, self)

    def __and__(self, other: Operand) -> Self:
        return _call.bitwise_and(self, other)

    def __rand__(self, other: Data) -> Self:
        return _call.bitwise_and(other, self)

    def __or__(self, other: Operand) -> Self:
        return _call.bitwise_or(self, other)

    def __ror__(self, other: Data) -> Self:
        return _call.bitwise_or(other, self)

    def __lt__(self, other: Operand) -> Self:
        return _call.less_than(self, other)

    def __le__(self, other: Operand) -> Self:
        return _call.less_equal(self, other)

    def __gt__(self, other: Operand) -> Self:
        return _call.greater_than(self, other)

    def __ge__(self, other: Operand) -> Self:
        return _call.greater_equal(self, other)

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

    def qr(self, mode: Literal["reduced", "complete", "r"] = "reduced") -> _ops.QrResult[Self]:
        """See `phi.qr`."""
        return _call.qr(self, mode)

    def lu(self, pivot: bool = True) -> _ops.LuResult[Self]:
        """See `phi.lu`."""
        return _call.lu(self, pivot)

    def lu_unpack(
        self,
        y: Operand,
        unpack_ludata: bool = True,
        unpack_pivots: bool = True,
    ) -> _ops.LuUnpackResult[Self]:
        """See `phi.lu_unpack`."""
        return _call.lu_unpack(self, y, unpack_ludata, unpack_pivots)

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

    def abs(self) -> Self:
        """See `phi.abs`."""
        return _call.abs(self)

    def conj(self) -> Self:
        """See `phi.conj`."""
        return _call.conj(self)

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

    def sum(self, axis: Ints | None = None, *, keepdim: bool = False) -> Self:
        """See `phi.sum`."""
        return _call.sum(self, axis, keepdim=keepdim)

    def mean(self, axis: Ints | None = None, *, keepdim: bool = False) -> Self:
        """See `phi.mean`."""
        return _call.mean(self, axis, keepdim=keepdim)

    def reshape(self, shape: Ints, *more: int) -> Self:
        """See `phi.reshape`."""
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

    def zeros_like(self, dtype: DTypeLike | None = None) -> Self:
        """See `phi.zeros_like`."""
        return _call.zeros_like(self, dtype)

    def ones_like(self, dtype: DTypeLike | None = None) -> Self:
        """See `phi.ones_like`."""
        return _call.ones_like(self, dtype)


class TensorMethods(ArrayMethods):
    """What only a Tensor has. A Meta is compared as a whole, and never changes."""

    __slots__ = ()

    def __setitem__(self: Any, key: Any, value: Operand) -> None:
        _rt.set_item(self, key, value)

    def __eq__(self, other: object) -> Self:  # type: ignore[override]
        return _call.equal(self, other) if _rt.is_array_like(other) else NotImplemented

    def __ne__(self, other: object) -> Self:  # type: ignore[override]
        return _call.not_equal(self, other) if _rt.is_array_like(other) else NotImplemented

    def __iadd__(self, other: Operand) -> Self:
        return _rt.rebind(self, _call.add(self, other))

    def __isub__(self, other: Operand) -> Self:
        return _rt.rebind(self, _call.subtract(self, other))

    def __imul__(self, other: Operand) -> Self:
        return _rt.rebind(self, _call.multiply(self, other))

    def __itruediv__(self, other: Operand) -> Self:
        return _rt.rebind(self, _call.divide(self, other))

    def __ipow__(self, other: Operand) -> Self:
        return _rt.rebind(self, _call.pow(self, other))

    def __imatmul__(self, other: Operand) -> Self:
        return _rt.rebind(self, _call.matmul(self, other))

    def __iand__(self, other: Operand) -> Self:
        return _rt.rebind(self, _call.bitwise_and(self, other))

    def __ior__(self, other: Operand) -> Self:
        return _rt.rebind(self, _call.bitwise_or(self, other))
