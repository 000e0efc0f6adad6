# Generated from ops.yaml by phi.codegen with signatures.py.j2. Do not edit.
"""The type of each op's kernels. A kernel may also leave out `ctx` and any defaulted attribute."""

from __future__ import annotations

from typing import Any, Literal, Protocol

from phi.core.runtime import Context, DType, Scalar


class MatmulKernel(Protocol):
    """A kernel for `matmul`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class CholeskyKernel(Protocol):
    """A kernel for `cholesky`."""

    def __call__(self, ctx: Context, x: Any, /, *, upper: bool) -> Any:
        """Compute the outputs."""


class CholeskySolveKernel(Protocol):
    """A kernel for `cholesky_solve`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /, *, upper: bool) -> Any:
        """Compute the outputs."""


class TriangularSolveKernel(Protocol):
    """A kernel for `triangular_solve`."""

    def __call__(
        self,
        ctx: Context,
        x: Any,
        y: Any,
        /,
        *,
        upper: bool,
        transpose: bool,
        unitriangular: bool,
    ) -> Any:
        """Compute the outputs."""


class QrKernel(Protocol):
    """A kernel for `qr`."""

    def __call__(
        self,
        ctx: Context,
        x: Any,
        /,
        *,
        mode: Literal["reduced", "complete", "r"],
    ) -> tuple[Any, Any]:
        """Compute the outputs."""


class QrGradKernel(Protocol):
    """A kernel for `qr_grad`."""

    def __call__(
        self,
        ctx: Context,
        x: Any,
        q: Any,
        r: Any,
        q_grad: Any,
        r_grad: Any,
        /,
        *,
        mode: str,
    ) -> Any:
        """Compute the outputs."""


class QrReflectionSignsKernel(Protocol):
    """A kernel for `qr_reflection_signs`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class LuKernel(Protocol):
    """A kernel for `lu`."""

    def __call__(self, ctx: Context, x: Any, /, *, pivot: bool) -> tuple[Any, Any, Any]:
        """Compute the outputs."""


class LuGradKernel(Protocol):
    """A kernel for `lu_grad`."""

    def __call__(self, ctx: Context, out: Any, pivots: Any, out_grad: Any, /) -> Any:
        """Compute the outputs."""


class LuUnpackKernel(Protocol):
    """A kernel for `lu_unpack`."""

    def __call__(
        self,
        ctx: Context,
        x: Any,
        y: Any,
        /,
        *,
        unpack_ludata: bool,
        unpack_pivots: bool,
    ) -> tuple[Any, Any, Any]:
        """Compute the outputs."""


class LuUnpackGradKernel(Protocol):
    """A kernel for `lu_unpack_grad`."""

    def __call__(self, ctx: Context, l_grad: Any, u_grad: Any, /, *, unpack_ludata: bool) -> Any:
        """Compute the outputs."""


class SwapRowsKernel(Protocol):
    """A kernel for `swap_rows`."""

    def __call__(self, ctx: Context, x: Any, pivots: Any, /, *, inverse: bool) -> Any:
        """Compute the outputs."""


class AddKernel(Protocol):
    """A kernel for `add`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class SubtractKernel(Protocol):
    """A kernel for `subtract`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class MultiplyKernel(Protocol):
    """A kernel for `multiply`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class DivideKernel(Protocol):
    """A kernel for `divide`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class PowKernel(Protocol):
    """A kernel for `pow`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class NegativeKernel(Protocol):
    """A kernel for `negative`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class PositiveKernel(Protocol):
    """A kernel for `positive`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class SquareKernel(Protocol):
    """A kernel for `square`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class SqrtKernel(Protocol):
    """A kernel for `sqrt`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class ExpKernel(Protocol):
    """A kernel for `exp`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class LogKernel(Protocol):
    """A kernel for `log`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class AbsKernel(Protocol):
    """A kernel for `abs`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class RealKernel(Protocol):
    """A kernel for `real`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class ImagKernel(Protocol):
    """A kernel for `imag`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class ConjKernel(Protocol):
    """A kernel for `conj`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class ComplexKernel(Protocol):
    """A kernel for `complex`."""

    def __call__(self, ctx: Context, real: Any, imag: Any, /) -> Any:
        """Compute the outputs."""


class CastKernel(Protocol):
    """A kernel for `cast`."""

    def __call__(self, ctx: Context, x: Any, /, *, dtype: DType) -> Any:
        """Compute the outputs."""


class StopGradientKernel(Protocol):
    """A kernel for `stop_gradient`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class WhereKernel(Protocol):
    """A kernel for `where`."""

    def __call__(self, ctx: Context, condition: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class EqualKernel(Protocol):
    """A kernel for `equal`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class NotEqualKernel(Protocol):
    """A kernel for `not_equal`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class LessThanKernel(Protocol):
    """A kernel for `less_than`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class LessEqualKernel(Protocol):
    """A kernel for `less_equal`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class GreaterThanKernel(Protocol):
    """A kernel for `greater_than`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class GreaterEqualKernel(Protocol):
    """A kernel for `greater_equal`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class BitwiseAndKernel(Protocol):
    """A kernel for `bitwise_and`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class BitwiseOrKernel(Protocol):
    """A kernel for `bitwise_or`."""

    def __call__(self, ctx: Context, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class BitwiseNotKernel(Protocol):
    """A kernel for `bitwise_not`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class SumKernel(Protocol):
    """A kernel for `sum`."""

    def __call__(
        self,
        ctx: Context,
        x: Any,
        /,
        *,
        axis: tuple[int, ...] | None,
        keepdim: bool,
    ) -> Any:
        """Compute the outputs."""


class MeanKernel(Protocol):
    """A kernel for `mean`."""

    def __call__(
        self,
        ctx: Context,
        x: Any,
        /,
        *,
        axis: tuple[int, ...] | None,
        keepdim: bool,
    ) -> Any:
        """Compute the outputs."""


class ReshapeKernel(Protocol):
    """A kernel for `reshape`."""

    def __call__(self, ctx: Context, x: Any, /, *, shape: tuple[int, ...]) -> Any:
        """Compute the outputs."""


class SqueezeKernel(Protocol):
    """A kernel for `squeeze`."""

    def __call__(self, ctx: Context, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        """Compute the outputs."""


class UnsqueezeKernel(Protocol):
    """A kernel for `unsqueeze`."""

    def __call__(self, ctx: Context, x: Any, /, *, axis: tuple[int, ...]) -> Any:
        """Compute the outputs."""


class ExpandKernel(Protocol):
    """A kernel for `expand`."""

    def __call__(self, ctx: Context, x: Any, /, *, shape: tuple[int, ...]) -> Any:
        """Compute the outputs."""


class TransposeKernel(Protocol):
    """A kernel for `transpose`."""

    def __call__(self, ctx: Context, x: Any, /, *, axes: tuple[int, ...] | None) -> Any:
        """Compute the outputs."""


class MoveaxisKernel(Protocol):
    """A kernel for `moveaxis`."""

    def __call__(
        self,
        ctx: Context,
        x: Any,
        /,
        *,
        source: tuple[int, ...],
        destination: tuple[int, ...],
    ) -> Any:
        """Compute the outputs."""


class MatrixTransposeKernel(Protocol):
    """A kernel for `matrix_transpose`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class AdjointKernel(Protocol):
    """A kernel for `adjoint`."""

    def __call__(self, ctx: Context, x: Any, /) -> Any:
        """Compute the outputs."""


class TrilKernel(Protocol):
    """A kernel for `tril`."""

    def __call__(self, ctx: Context, x: Any, /, *, diagonal: int) -> Any:
        """Compute the outputs."""


class TriuKernel(Protocol):
    """A kernel for `triu`."""

    def __call__(self, ctx: Context, x: Any, /, *, diagonal: int) -> Any:
        """Compute the outputs."""


class DiagonalKernel(Protocol):
    """A kernel for `diagonal`."""

    def __call__(self, ctx: Context, x: Any, /, *, offset: int, axis1: int, axis2: int) -> Any:
        """Compute the outputs."""


class DiagonalGradKernel(Protocol):
    """A kernel for `diagonal_grad`."""

    def __call__(
        self,
        ctx: Context,
        x: Any,
        out_grad: Any,
        /,
        *,
        offset: int,
        axis1: int,
        axis2: int,
    ) -> Any:
        """Compute the outputs."""


class DiagEmbedKernel(Protocol):
    """A kernel for `diag_embed`."""

    def __call__(self, ctx: Context, x: Any, /, *, offset: int, axis1: int, axis2: int) -> Any:
        """Compute the outputs."""


class ConcatKernel(Protocol):
    """A kernel for `concat`."""

    def __call__(self, ctx: Context, x: list[Any], /, *, axis: int | None) -> Any:
        """Compute the outputs."""


class ConcatGradKernel(Protocol):
    """A kernel for `concat_grad`."""

    def __call__(
        self,
        ctx: Context,
        x: list[Any],
        out_grad: Any,
        /,
        *,
        axis: int | None,
    ) -> list[Any]:
        """Compute the outputs."""


class StackKernel(Protocol):
    """A kernel for `stack`."""

    def __call__(self, ctx: Context, x: list[Any], /, *, axis: int) -> Any:
        """Compute the outputs."""


class UnstackKernel(Protocol):
    """A kernel for `unstack`."""

    def __call__(self, ctx: Context, x: Any, /, *, axis: int) -> list[Any]:
        """Compute the outputs."""


class GetitemKernel(Protocol):
    """A kernel for `getitem`."""

    def __call__(self, ctx: Context, x: Any, indices: list[Any], /, *, key: tuple[Any, ...]) -> Any:
        """Compute the outputs."""


class AddItemsKernel(Protocol):
    """A kernel for `add_items`."""

    def __call__(
        self,
        ctx: Context,
        x: Any,
        indices: list[Any],
        /,
        *,
        key: tuple[Any, ...],
        shape: tuple[int, ...],
    ) -> Any:
        """Compute the outputs."""


class SetitemKernel(Protocol):
    """A kernel for `setitem`."""

    def __call__(
        self,
        ctx: Context,
        x: Any,
        value: Any,
        indices: list[Any],
        /,
        *,
        key: tuple[Any, ...],
    ) -> Any:
        """Compute the outputs."""


class SetitemGradKernel(Protocol):
    """A kernel for `setitem_grad`."""

    def __call__(
        self,
        ctx: Context,
        indices: list[Any],
        out_grad: Any,
        /,
        *,
        key: tuple[Any, ...],
    ) -> tuple[Any, Any]:
        """Compute the outputs."""


class ZerosKernel(Protocol):
    """A kernel for `zeros`."""

    def __call__(
        self,
        ctx: Context,
        /,
        *,
        shape: tuple[int, ...],
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        """Compute the outputs."""


class OnesKernel(Protocol):
    """A kernel for `ones`."""

    def __call__(
        self,
        ctx: Context,
        /,
        *,
        shape: tuple[int, ...],
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        """Compute the outputs."""


class FullKernel(Protocol):
    """A kernel for `full`."""

    def __call__(
        self,
        ctx: Context,
        /,
        *,
        shape: tuple[int, ...],
        fill_value: Scalar,
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        """Compute the outputs."""


class EyeKernel(Protocol):
    """A kernel for `eye`."""

    def __call__(
        self,
        ctx: Context,
        /,
        *,
        n: int,
        m: int | None,
        k: int,
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        """Compute the outputs."""


class ArangeKernel(Protocol):
    """A kernel for `arange`."""

    def __call__(
        self,
        ctx: Context,
        /,
        *,
        start: Scalar,
        stop: Scalar | None,
        step: Scalar,
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        """Compute the outputs."""


class ZerosLikeKernel(Protocol):
    """A kernel for `zeros_like`."""

    def __call__(self, ctx: Context, x: Any, /, *, dtype: DType | None) -> Any:
        """Compute the outputs."""


class OnesLikeKernel(Protocol):
    """A kernel for `ones_like`."""

    def __call__(self, ctx: Context, x: Any, /, *, dtype: DType | None) -> Any:
        """Compute the outputs."""
