# Generated from ops.yaml by phi.codegen with _conformance.py.j2. Do not edit.
"""Only mypy reads this. It checks each built-in kernel against the signature of its op."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Protocol

from phi.core.runtime import DType, Scalar

if TYPE_CHECKING:
    import phi.backends.common.accumulation
    import phi.backends.common.creation
    import phi.backends.common.elementwise
    import phi.backends.common.fourier
    import phi.backends.common.indexing
    import phi.backends.common.linalg.cholesky
    import phi.backends.common.linalg.compiled
    import phi.backends.common.linalg.determinant
    import phi.backends.common.linalg.exponential
    import phi.backends.common.linalg.lu
    import phi.backends.common.linalg.nonsymmetric
    import phi.backends.common.linalg.qr
    import phi.backends.common.linalg.riccati
    import phi.backends.common.linalg.solve
    import phi.backends.common.linalg.spectral
    import phi.backends.common.linalg.ties
    import phi.backends.common.linalg.triangular
    import phi.backends.common.products
    import phi.backends.common.reduction
    import phi.backends.common.scaling
    import phi.backends.common.searching
    import phi.backends.common.shape
    import phi.backends.common.special
    import phi.backends.cpu.few.elimination
    import phi.backends.cpu.few.least_squares
    import phi.backends.cpu.few.orthogonal
    import phi.backends.cpu.few.triangular
    import phi.backends.cpu.interleaved
    import phi.backends.cpu.matmul
    import phi.backends.cpu.nonsymmetric
    import phi.backends.cpu.repeated
    import phi.backends.cpu.tiny
    import phi.backends.gpu.gradients
    import phi.backends.gpu.large.kernels
    import phi.backends.gpu.large.matmul
    import phi.backends.gpu.medium.kernels
    import phi.backends.gpu.rows.kernels
    import phi.backends.gpu.small.kernels
    from phi.ops import signatures


class MatmulKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _matmul() -> list[
    signatures.MatmulKernel
    | MatmulKernel1
]:
    return [
        phi.backends.common.accumulation.matmul_long,
        phi.backends.cpu.matmul.matmul_compiled,
        phi.backends.gpu.large.matmul.matmul_cublas,
        phi.backends.gpu.medium.kernels.matmul_medium,
        phi.backends.gpu.small.kernels.matmul_small,
    ]


class CholeskyKernel1(Protocol):
    def __call__(self, x: Any, /, *, upper: bool) -> Any:
        ...


class CholeskyKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class CholeskyKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _cholesky() -> list[
    signatures.CholeskyKernel
    | CholeskyKernel1
    | CholeskyKernel2
    | CholeskyKernel3
]:
    return [
        phi.backends.common.linalg.cholesky.cholesky,
        phi.backends.cpu.few.triangular.cholesky_few,
        phi.backends.cpu.repeated.cholesky_repeated,
        phi.backends.cpu.interleaved.cholesky_interleaved,
        phi.backends.gpu.medium.kernels.cholesky_medium,
        phi.backends.gpu.small.kernels.cholesky_small,
    ]


class CholeskyGradKernel1(Protocol):
    def __call__(self, out: Any, out_grad: Any, /, *, upper: bool) -> Any:
        ...


def _cholesky_grad() -> list[
    signatures.CholeskyGradKernel
    | CholeskyGradKernel1
]:
    return [
        phi.backends.gpu.gradients.cholesky_grad_large,
        phi.backends.gpu.gradients.cholesky_grad_medium,
        phi.backends.gpu.small.kernels.cholesky_grad_small,
    ]


class CholeskySolveKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /, *, upper: bool) -> Any:
        ...


class CholeskySolveKernel2(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


class CholeskySolveKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        ...


def _cholesky_solve() -> list[
    signatures.CholeskySolveKernel
    | CholeskySolveKernel1
    | CholeskySolveKernel2
    | CholeskySolveKernel3
]:
    return [
        phi.backends.common.linalg.cholesky.cholesky_solve,
        phi.backends.cpu.few.triangular.cholesky_solve_few,
        phi.backends.cpu.repeated.cholesky_solve_repeated,
        phi.backends.cpu.interleaved.cholesky_solve_interleaved,
        phi.backends.gpu.medium.kernels.cholesky_solve_medium,
        phi.backends.gpu.small.kernels.cholesky_solve_small,
    ]


class TriangularSolveKernel1(Protocol):
    def __call__(
        self,
        x: Any,
        y: Any,
        /,
        *,
        upper: bool,
        transpose: bool,
        unitriangular: bool,
    ) -> Any:
        ...


class TriangularSolveKernel2(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


class TriangularSolveKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        ...


class TriangularSolveKernel4(Protocol):
    def __call__(self, x: Any, y: Any, /, *, upper: bool) -> Any:
        ...


class TriangularSolveKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, y: Any, /, *, upper: bool) -> Any:
        ...


class TriangularSolveKernel6(Protocol):
    def __call__(self, x: Any, y: Any, /, *, upper: bool, transpose: bool) -> Any:
        ...


class TriangularSolveKernel7(Protocol):
    def __call__(self, ctx: Any, x: Any, y: Any, /, *, upper: bool, transpose: bool) -> Any:
        ...


def _triangular_solve() -> list[
    signatures.TriangularSolveKernel
    | TriangularSolveKernel1
    | TriangularSolveKernel2
    | TriangularSolveKernel3
    | TriangularSolveKernel4
    | TriangularSolveKernel5
    | TriangularSolveKernel6
    | TriangularSolveKernel7
]:
    return [
        phi.backends.common.linalg.cholesky.triangular_solve,
        phi.backends.cpu.few.triangular.triangular_solve_few,
        phi.backends.cpu.repeated.triangular_solve_repeated,
        phi.backends.cpu.interleaved.triangular_solve_interleaved,
        phi.backends.gpu.medium.kernels.triangular_solve_medium,
        phi.backends.gpu.small.kernels.triangular_solve_small,
    ]


class QrKernel1(Protocol):
    def __call__(self, x: Any, /, *, mode: Literal["reduced", "complete", "r"]) -> tuple[Any, Any]:
        ...


class QrKernel2(Protocol):
    def __call__(self, x: Any, /) -> tuple[Any, Any]:
        ...


class QrKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> tuple[Any, Any]:
        ...


def _qr() -> list[
    signatures.QrKernel
    | QrKernel1
    | QrKernel2
    | QrKernel3
]:
    return [
        phi.backends.common.linalg.qr.qr,
        phi.backends.cpu.few.orthogonal.qr_few,
        phi.backends.cpu.interleaved.qr_interleaved,
        phi.backends.gpu.small.kernels.qr_small,
    ]


class QrGradKernel1(Protocol):
    def __call__(self, x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, /, *, mode: str) -> Any:
        ...


def _qr_grad() -> list[
    signatures.QrGradKernel
    | QrGradKernel1
]:
    return [
        phi.backends.gpu.gradients.qr_grad_large,
        phi.backends.gpu.gradients.qr_grad_medium,
        phi.backends.gpu.small.kernels.qr_grad_small,
    ]


class QrReflectionSignsKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _qr_reflection_signs() -> list[
    signatures.QrReflectionSignsKernel
    | QrReflectionSignsKernel1
]:
    return [
        phi.backends.common.linalg.qr.qr_reflection_signs,
        phi.backends.gpu.small.kernels.qr_reflection_signs_small,
    ]


class LuKernel1(Protocol):
    def __call__(self, x: Any, /, *, pivot: bool) -> tuple[Any, Any, Any]:
        ...


class LuKernel2(Protocol):
    def __call__(self, x: Any, /) -> tuple[Any, Any, Any]:
        ...


class LuKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> tuple[Any, Any, Any]:
        ...


def _lu() -> list[
    signatures.LuKernel
    | LuKernel1
    | LuKernel2
    | LuKernel3
]:
    return [
        phi.backends.common.linalg.lu.lu,
        phi.backends.cpu.few.elimination.lu_few,
        phi.backends.cpu.interleaved.lu_interleaved,
        phi.backends.gpu.large.kernels.lu_unpivoted,
        phi.backends.gpu.small.kernels.lu_small,
    ]


class LuUnpackKernel1(Protocol):
    def __call__(
        self,
        x: Any,
        y: Any,
        /,
        *,
        unpack_ludata: bool,
        unpack_pivots: bool,
    ) -> tuple[Any, Any, Any]:
        ...


class LuUnpackKernel2(Protocol):
    def __call__(self, x: Any, y: Any, /) -> tuple[Any, Any, Any]:
        ...


class LuUnpackKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, y: Any, /) -> tuple[Any, Any, Any]:
        ...


class LuUnpackKernel4(Protocol):
    def __call__(self, x: Any, y: Any, /, *, unpack_ludata: bool) -> tuple[Any, Any, Any]:
        ...


class LuUnpackKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, y: Any, /, *, unpack_ludata: bool) -> tuple[Any, Any, Any]:
        ...


def _lu_unpack() -> list[
    signatures.LuUnpackKernel
    | LuUnpackKernel1
    | LuUnpackKernel2
    | LuUnpackKernel3
    | LuUnpackKernel4
    | LuUnpackKernel5
]:
    return [
        phi.backends.common.linalg.lu.lu_unpack,
        phi.backends.gpu.large.kernels.lu_unpack_tiled,
        phi.backends.gpu.small.kernels.lu_unpack_small,
    ]


class SwapRowsKernel1(Protocol):
    def __call__(self, x: Any, pivots: Any, /, *, inverse: bool, check: bool) -> Any:
        ...


class SwapRowsKernel2(Protocol):
    def __call__(self, x: Any, pivots: Any, /) -> Any:
        ...


class SwapRowsKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, pivots: Any, /) -> Any:
        ...


class SwapRowsKernel4(Protocol):
    def __call__(self, x: Any, pivots: Any, /, *, inverse: bool) -> Any:
        ...


class SwapRowsKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, pivots: Any, /, *, inverse: bool) -> Any:
        ...


def _swap_rows() -> list[
    signatures.SwapRowsKernel
    | SwapRowsKernel1
    | SwapRowsKernel2
    | SwapRowsKernel3
    | SwapRowsKernel4
    | SwapRowsKernel5
]:
    return [
        phi.backends.common.linalg.lu.swap_rows,
        phi.backends.cpu.few.elimination.swap_rows_few,
        phi.backends.gpu.large.kernels.swap_rows_gathered,
    ]


class SolveKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _solve() -> list[
    signatures.SolveKernel
    | SolveKernel1
]:
    return [
        phi.backends.common.linalg.solve.solve,
        phi.backends.cpu.few.elimination.solve_few,
        phi.backends.cpu.repeated.solve_repeated,
        phi.backends.cpu.interleaved.solve_interleaved,
        phi.backends.gpu.medium.kernels.solve_medium,
        phi.backends.gpu.small.kernels.solve_small,
    ]


class InverseKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _inverse() -> list[
    signatures.InverseKernel
    | InverseKernel1
]:
    return [
        phi.backends.common.linalg.solve.inverse,
        phi.backends.cpu.few.elimination.inverse_few,
        phi.backends.cpu.repeated.inverse_repeated,
        phi.backends.cpu.interleaved.inverse_interleaved,
        phi.backends.gpu.medium.kernels.inverse_medium,
        phi.backends.gpu.small.kernels.inverse_small,
    ]


class DetKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _det() -> list[
    signatures.DetKernel
    | DetKernel1
]:
    return [
        phi.backends.common.linalg.determinant.det,
        phi.backends.cpu.few.elimination.det_few,
        phi.backends.cpu.repeated.det_repeated,
        phi.backends.cpu.interleaved.det_interleaved,
        phi.backends.gpu.large.kernels.det_by_lu,
        phi.backends.gpu.small.kernels.det_small,
    ]


class CofactorKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _cofactor() -> list[
    signatures.CofactorKernel
    | CofactorKernel1
]:
    return [
        phi.backends.common.linalg.determinant.cofactor,
    ]


class SlogdetKernel1(Protocol):
    def __call__(self, x: Any, /) -> tuple[Any, Any]:
        ...


def _slogdet() -> list[
    signatures.SlogdetKernel
    | SlogdetKernel1
]:
    return [
        phi.backends.common.linalg.determinant.slogdet,
        phi.backends.cpu.few.elimination.slogdet_few,
        phi.backends.cpu.repeated.slogdet_repeated,
        phi.backends.cpu.interleaved.slogdet_interleaved,
        phi.backends.gpu.large.kernels.slogdet_by_lu,
        phi.backends.gpu.small.kernels.slogdet_small,
    ]


class EighKernel1(Protocol):
    def __call__(self, x: Any, /, *, UPLO: Literal["L", "U"], mix_ties: bool) -> tuple[Any, Any]:
        ...


class EighKernel2(Protocol):
    def __call__(self, x: Any, /) -> tuple[Any, Any]:
        ...


class EighKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> tuple[Any, Any]:
        ...


class EighKernel4(Protocol):
    def __call__(self, x: Any, /, *, UPLO: Literal["L", "U"]) -> tuple[Any, Any]:
        ...


class EighKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, UPLO: Literal["L", "U"]) -> tuple[Any, Any]:
        ...


def _eigh() -> list[
    signatures.EighKernel
    | EighKernel1
    | EighKernel2
    | EighKernel3
    | EighKernel4
    | EighKernel5
]:
    return [
        phi.backends.common.linalg.spectral.eigh,
        phi.backends.cpu.few.orthogonal.eigh_few,
        phi.backends.cpu.interleaved.eigh_interleaved,
        phi.backends.gpu.small.kernels.eigh_small,
        phi.backends.common.linalg.ties.eigh_mixed,
    ]


class EigvalshKernel1(Protocol):
    def __call__(self, x: Any, /, *, UPLO: Literal["L", "U"]) -> Any:
        ...


class EigvalshKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class EigvalshKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _eigvalsh() -> list[
    signatures.EigvalshKernel
    | EigvalshKernel1
    | EigvalshKernel2
    | EigvalshKernel3
]:
    return [
        phi.backends.common.linalg.spectral.eigvalsh,
        phi.backends.cpu.few.orthogonal.eigvalsh_few,
        phi.backends.cpu.repeated.eigvalsh_repeated,
        phi.backends.cpu.interleaved.eigvalsh_interleaved,
        phi.backends.gpu.small.kernels.eigvalsh_small,
    ]


class SvdKernel1(Protocol):
    def __call__(self, x: Any, /, *, full_matrices: bool, mix_ties: bool) -> tuple[Any, Any, Any]:
        ...


class SvdKernel2(Protocol):
    def __call__(self, x: Any, /) -> tuple[Any, Any, Any]:
        ...


class SvdKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> tuple[Any, Any, Any]:
        ...


class SvdKernel4(Protocol):
    def __call__(self, x: Any, /, *, full_matrices: bool) -> tuple[Any, Any, Any]:
        ...


class SvdKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, full_matrices: bool) -> tuple[Any, Any, Any]:
        ...


def _svd() -> list[
    signatures.SvdKernel
    | SvdKernel1
    | SvdKernel2
    | SvdKernel3
    | SvdKernel4
    | SvdKernel5
]:
    return [
        phi.backends.common.linalg.spectral.svd,
        phi.backends.cpu.few.orthogonal.svd_few,
        phi.backends.cpu.interleaved.svd_interleaved,
        phi.backends.gpu.small.kernels.svd_small,
        phi.backends.common.linalg.ties.svd_mixed,
    ]


class SvdvalsKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _svdvals() -> list[
    signatures.SvdvalsKernel
    | SvdvalsKernel1
]:
    return [
        phi.backends.common.linalg.spectral.svdvals,
        phi.backends.cpu.few.orthogonal.svdvals_few,
        phi.backends.cpu.repeated.svdvals_repeated,
        phi.backends.cpu.interleaved.svdvals_interleaved,
        phi.backends.gpu.small.kernels.svdvals_small,
    ]


class UnknownAtTiesKernel1(Protocol):
    def __call__(
        self,
        u: Any,
        u_grad: Any,
        values: Any,
        values_grad: Any,
        v: Any,
        v_grad: Any,
        /,
    ) -> Any:
        ...


def _unknown_at_ties() -> list[
    signatures.UnknownAtTiesKernel
    | UnknownAtTiesKernel1
]:
    return [
        phi.backends.common.linalg.ties.unknown_at_ties,
    ]


class RefuseWhereKernel1(Protocol):
    def __call__(self, x: Any, mask: Any, /, *, reason: str) -> Any:
        ...


def _refuse_where() -> list[
    signatures.RefuseWhereKernel
    | RefuseWhereKernel1
]:
    return [
        phi.backends.common.linalg.spectral.refuse_where,
    ]


class RefuseGradientWhereKernel1(Protocol):
    def __call__(self, x: Any, mask: Any, /, *, reason: str) -> Any:
        ...


def _refuse_gradient_where() -> list[
    signatures.RefuseGradientWhereKernel
    | RefuseGradientWhereKernel1
]:
    return [
        phi.backends.common.elementwise.first_input,
    ]


class PinvKernel1(Protocol):
    def __call__(self, x: Any, /, *, rcond: float | None, hermitian: bool) -> Any:
        ...


class PinvKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class PinvKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class PinvKernel4(Protocol):
    def __call__(self, x: Any, /, *, rcond: float | None) -> Any:
        ...


class PinvKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, rcond: float | None) -> Any:
        ...


def _pinv() -> list[
    signatures.PinvKernel
    | PinvKernel1
    | PinvKernel2
    | PinvKernel3
    | PinvKernel4
    | PinvKernel5
]:
    return [
        phi.backends.common.linalg.spectral.pinv,
        phi.backends.cpu.few.least_squares.pinv_few,
    ]


class LstsqKernel1(Protocol):
    def __call__(
        self,
        x: Any,
        y: Any,
        /,
        *,
        rcond: float | None,
        driver: Literal["gels", "gelsy", "gelsd", "gelss"] | None,
    ) -> tuple[Any, Any, Any, Any]:
        ...


class LstsqKernel2(Protocol):
    def __call__(self, x: Any, y: Any, /) -> tuple[Any, Any, Any, Any]:
        ...


class LstsqKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, y: Any, /) -> tuple[Any, Any, Any, Any]:
        ...


class LstsqKernel4(Protocol):
    def __call__(self, x: Any, y: Any, /, *, rcond: float | None) -> tuple[Any, Any, Any, Any]:
        ...


class LstsqKernel5(Protocol):
    def __call__(
        self,
        ctx: Any,
        x: Any,
        y: Any,
        /,
        *,
        rcond: float | None,
    ) -> tuple[Any, Any, Any, Any]:
        ...


def _lstsq() -> list[
    signatures.LstsqKernel
    | LstsqKernel1
    | LstsqKernel2
    | LstsqKernel3
    | LstsqKernel4
    | LstsqKernel5
]:
    return [
        phi.backends.common.linalg.spectral.lstsq,
        phi.backends.cpu.few.least_squares.lstsq_few,
    ]


class EigKernel1(Protocol):
    def __call__(self, x: Any, /) -> tuple[Any, Any]:
        ...


def _eig() -> list[
    signatures.EigKernel
    | EigKernel1
]:
    return [
        phi.backends.common.linalg.nonsymmetric.eig,
        phi.backends.common.linalg.compiled.of_matrix,
    ]


class EigvalsKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _eigvals() -> list[
    signatures.EigvalsKernel
    | EigvalsKernel1
]:
    return [
        phi.backends.common.linalg.nonsymmetric.eigvals,
        phi.backends.common.linalg.compiled.of_matrix,
    ]


class SchurKernel1(Protocol):
    def __call__(self, x: Any, /) -> tuple[Any, Any]:
        ...


class SchurKernel2(Protocol):
    def __call__(self, x: Any, /) -> tuple[Any, Any]:
        ...


class SchurKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> tuple[Any, Any]:
        ...


def _schur() -> list[
    signatures.SchurKernel
    | SchurKernel1
    | SchurKernel2
    | SchurKernel3
]:
    return [
        phi.backends.cpu.nonsymmetric.schur,
        phi.backends.common.linalg.nonsymmetric.schur_from_eig,
        phi.backends.common.linalg.compiled.of_matrix,
    ]


class ComplexSchurKernel1(Protocol):
    def __call__(self, x: Any, /) -> tuple[Any, Any]:
        ...


def _complex_schur() -> list[
    signatures.ComplexSchurKernel
    | ComplexSchurKernel1
]:
    return [
        phi.backends.cpu.nonsymmetric.schur,
        phi.backends.common.linalg.nonsymmetric.schur_from_eig,
        phi.backends.common.linalg.compiled.of_matrix,
    ]


class MatrixExpKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _matrix_exp() -> list[
    signatures.MatrixExpKernel
    | MatrixExpKernel1
]:
    return [
        phi.backends.common.linalg.exponential.matrix_exp,
        phi.backends.common.linalg.compiled.of_matrix,
    ]


class MatrixDerivativeKernel1(Protocol):
    def __call__(
        self,
        x: Any,
        e: Any,
        /,
        *,
        function: Literal["exp", "log", "power"],
        t: float,
        hermitian: bool,
    ) -> Any:
        ...


class MatrixDerivativeKernel2(Protocol):
    def __call__(self, x: Any, e: Any, /) -> Any:
        ...


class MatrixDerivativeKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, e: Any, /) -> Any:
        ...


class MatrixDerivativeKernel4(Protocol):
    def __call__(self, x: Any, e: Any, /, *, function: Literal["exp", "log", "power"]) -> Any:
        ...


class MatrixDerivativeKernel5(Protocol):
    def __call__(
        self,
        ctx: Any,
        x: Any,
        e: Any,
        /,
        *,
        function: Literal["exp", "log", "power"],
    ) -> Any:
        ...


class MatrixDerivativeKernel6(Protocol):
    def __call__(
        self,
        x: Any,
        e: Any,
        /,
        *,
        function: Literal["exp", "log", "power"],
        t: float,
    ) -> Any:
        ...


class MatrixDerivativeKernel7(Protocol):
    def __call__(
        self,
        ctx: Any,
        x: Any,
        e: Any,
        /,
        *,
        function: Literal["exp", "log", "power"],
        t: float,
    ) -> Any:
        ...


def _matrix_derivative() -> list[
    signatures.MatrixDerivativeKernel
    | MatrixDerivativeKernel1
    | MatrixDerivativeKernel2
    | MatrixDerivativeKernel3
    | MatrixDerivativeKernel4
    | MatrixDerivativeKernel5
    | MatrixDerivativeKernel6
    | MatrixDerivativeKernel7
]:
    return [
        phi.backends.common.linalg.exponential.exp_derivative,
        phi.backends.common.linalg.compiled.exp_derivative_compiled,
    ]


class TriangularSqrtKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _triangular_sqrt() -> list[
    signatures.TriangularSqrtKernel
    | TriangularSqrtKernel1
]:
    return [
        phi.backends.common.linalg.triangular.triangular_sqrt,
        phi.backends.common.linalg.compiled.of_matrix,
    ]


class TriangularLogKernel1(Protocol):
    def __call__(self, x: Any, e: Any, /) -> Any:
        ...


def _triangular_log() -> list[
    signatures.TriangularLogKernel
    | TriangularLogKernel1
]:
    return [
        phi.backends.common.linalg.triangular.triangular_log,
    ]


class TriangularSylvesterKernel1(Protocol):
    def __call__(self, a: Any, b: Any, c: Any, /, *, discrete: bool) -> Any:
        ...


class TriangularSylvesterKernel2(Protocol):
    def __call__(self, a: Any, b: Any, c: Any, /) -> Any:
        ...


class TriangularSylvesterKernel3(Protocol):
    def __call__(self, ctx: Any, a: Any, b: Any, c: Any, /) -> Any:
        ...


def _triangular_sylvester() -> list[
    signatures.TriangularSylvesterKernel
    | TriangularSylvesterKernel1
    | TriangularSylvesterKernel2
    | TriangularSylvesterKernel3
]:
    return [
        phi.backends.common.linalg.triangular.triangular_sylvester,
        phi.backends.cpu.nonsymmetric.triangular_sylvester_leaf,
        phi.backends.common.linalg.compiled.triangular_sylvester_compiled,
    ]


class RiccatiKernel1(Protocol):
    def __call__(self, a: Any, b: Any, q: Any, r: Any, s: Any, /, *, discrete: bool) -> Any:
        ...


def _riccati() -> list[
    signatures.RiccatiKernel
    | RiccatiKernel1
]:
    return [
        phi.backends.common.linalg.riccati.riccati,
    ]


class TridiagonalSolveKernel1(Protocol):
    def __call__(self, dl: Any, d: Any, du: Any, b: Any, /) -> Any:
        ...


def _tridiagonal_solve() -> list[
    signatures.TridiagonalSolveKernel
    | TridiagonalSolveKernel1
]:
    return [
        phi.backends.cpu.nonsymmetric.tridiagonal_solve,
    ]


class BalancingExponentsKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _balancing_exponents() -> list[
    signatures.BalancingExponentsKernel
    | BalancingExponentsKernel1
]:
    return [
        phi.backends.common.scaling.balancing_exponents,
        phi.backends.gpu.rows.kernels.balancing_exponents_rows,
    ]


class TimesPowerOfTwoKernel1(Protocol):
    def __call__(self, x: Any, exponent: Any, /) -> Any:
        ...


def _times_power_of_two() -> list[
    signatures.TimesPowerOfTwoKernel
    | TimesPowerOfTwoKernel1
]:
    return [
        phi.backends.common.scaling.times_power_of_two,
    ]


class AddKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _add() -> list[
    signatures.AddKernel
    | AddKernel1
]:
    return [
        phi.backends.cpu.tiny.add_tiny,
    ]


class SubtractKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _subtract() -> list[
    signatures.SubtractKernel
    | SubtractKernel1
]:
    return [
        phi.backends.cpu.tiny.subtract_tiny,
    ]


class MultiplyKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _multiply() -> list[
    signatures.MultiplyKernel
    | MultiplyKernel1
]:
    return [
        phi.backends.cpu.tiny.multiply_tiny,
    ]


class DivideKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _divide() -> list[
    signatures.DivideKernel
    | DivideKernel1
]:
    return [
        phi.backends.cpu.tiny.divide_tiny,
    ]


class PowKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _pow() -> list[
    signatures.PowKernel
    | PowKernel1
]:
    return [
        phi.backends.common.elementwise.power,
    ]


class ReciprocalKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _reciprocal() -> list[
    signatures.ReciprocalKernel
    | ReciprocalKernel1
]:
    return [
        phi.backends.common.elementwise.reciprocal,
    ]


class RsqrtKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _rsqrt() -> list[
    signatures.RsqrtKernel
    | RsqrtKernel1
]:
    return [
        phi.backends.common.elementwise.rsqrt,
    ]


class Expm1Kernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _expm1() -> list[
    signatures.Expm1Kernel
    | Expm1Kernel1
]:
    return [
        phi.backends.common.elementwise.expm1,
    ]


class NextafterKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _nextafter() -> list[
    signatures.NextafterKernel
    | NextafterKernel1
]:
    return [
        phi.backends.common.elementwise.nextafter,
    ]


class SigmoidKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _sigmoid() -> list[
    signatures.SigmoidKernel
    | SigmoidKernel1
]:
    return [
        phi.backends.common.elementwise.sigmoid,
    ]


class ErfKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _erf() -> list[
    signatures.ErfKernel
    | ErfKernel1
]:
    return [
        phi.backends.common.special.erf,
    ]


class ErfcKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _erfc() -> list[
    signatures.ErfcKernel
    | ErfcKernel1
]:
    return [
        phi.backends.common.special.erfc,
    ]


class LgammaKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _lgamma() -> list[
    signatures.LgammaKernel
    | LgammaKernel1
]:
    return [
        phi.backends.common.special.lgamma,
    ]


class PolygammaKernel1(Protocol):
    def __call__(self, x: Any, /, *, n: int) -> Any:
        ...


def _polygamma() -> list[
    signatures.PolygammaKernel
    | PolygammaKernel1
]:
    return [
        phi.backends.common.special.polygamma,
    ]


class MarkKinkKernel1(Protocol):
    def __call__(self, x: Any, mask: Any, /) -> Any:
        ...


def _mark_kink() -> list[
    signatures.MarkKinkKernel
    | MarkKinkKernel1
]:
    return [
        phi.backends.common.elementwise.first_input,
    ]


class AtKinkKernel1(Protocol):
    def __call__(self, v: Any, out_grad: Any, x: Any, mask: Any, /) -> Any:
        ...


def _at_kink() -> list[
    signatures.AtKinkKernel
    | AtKinkKernel1
]:
    return [
        phi.backends.common.elementwise.first_input,
    ]


class KinkGradientKernel1(Protocol):
    def __call__(self, v: Any, x: Any, mask: Any, /, *, is_tangent: bool) -> Any:
        ...


class KinkGradientKernel2(Protocol):
    def __call__(self, v: Any, x: Any, mask: Any, /) -> Any:
        ...


class KinkGradientKernel3(Protocol):
    def __call__(self, ctx: Any, v: Any, x: Any, mask: Any, /) -> Any:
        ...


def _kink_gradient() -> list[
    signatures.KinkGradientKernel
    | KinkGradientKernel1
    | KinkGradientKernel2
    | KinkGradientKernel3
]:
    return [
        phi.backends.common.elementwise.first_input,
    ]


class KinkNanKernel1(Protocol):
    def __call__(self, v: Any, x: Any, mask: Any, /) -> Any:
        ...


def _kink_nan() -> list[
    signatures.KinkNanKernel
    | KinkNanKernel1
]:
    return [
        phi.backends.common.elementwise.kink_nan,
    ]


class RealKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _real() -> list[
    signatures.RealKernel
    | RealKernel1
]:
    return [
        phi.backends.common.elementwise.real,
    ]


class ImagKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _imag() -> list[
    signatures.ImagKernel
    | ImagKernel1
]:
    return [
        phi.backends.common.elementwise.imag,
    ]


class AngleKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _angle() -> list[
    signatures.AngleKernel
    | AngleKernel1
]:
    return [
        phi.backends.common.elementwise.angle,
    ]


class SignKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _sign() -> list[
    signatures.SignKernel
    | SignKernel1
]:
    return [
        phi.backends.common.elementwise.sign,
    ]


class RoundKernel1(Protocol):
    def __call__(self, x: Any, /, *, decimals: int) -> Any:
        ...


class RoundKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class RoundKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _round() -> list[
    signatures.RoundKernel
    | RoundKernel1
    | RoundKernel2
    | RoundKernel3
]:
    return [
        phi.backends.common.elementwise.round_,
    ]


class FloorDivideKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _floor_divide() -> list[
    signatures.FloorDivideKernel
    | FloorDivideKernel1
]:
    return [
        phi.backends.common.elementwise.floor_divide,
    ]


class RemainderKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _remainder() -> list[
    signatures.RemainderKernel
    | RemainderKernel1
]:
    return [
        phi.backends.common.elementwise.remainder,
    ]


class ComplexKernel1(Protocol):
    def __call__(self, real: Any, imag: Any, /) -> Any:
        ...


def _complex() -> list[
    signatures.ComplexKernel
    | ComplexKernel1
]:
    return [
        phi.backends.common.elementwise.complex_from_parts,
    ]


class CastKernel1(Protocol):
    def __call__(self, x: Any, /, *, dtype: DType) -> Any:
        ...


def _cast() -> list[
    signatures.CastKernel
    | CastKernel1
]:
    return [
        phi.backends.common.elementwise.cast,
    ]


class CastNumberKernel1(Protocol):
    def __call__(self, x: Any, /, *, dtype: DType) -> Any:
        ...


def _cast_number() -> list[
    signatures.CastNumberKernel
    | CastNumberKernel1
]:
    return [
        phi.backends.common.elementwise.cast_number,
    ]


class StopGradientKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _stop_gradient() -> list[
    signatures.StopGradientKernel
    | StopGradientKernel1
]:
    return [
        phi.backends.common.elementwise.first_input,
    ]


class TransferKernel1(Protocol):
    def __call__(self, x: Any, /, *, device: str) -> Any:
        ...


class TransferKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class TransferKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _transfer() -> list[
    signatures.TransferKernel
    | TransferKernel1
    | TransferKernel2
    | TransferKernel3
]:
    return [
        phi.backends.common.elementwise.first_input,
    ]


class BitwiseLeftShiftKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _bitwise_left_shift() -> list[
    signatures.BitwiseLeftShiftKernel
    | BitwiseLeftShiftKernel1
]:
    return [
        phi.backends.common.elementwise.left_shift,
    ]


class BitwiseRightShiftKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _bitwise_right_shift() -> list[
    signatures.BitwiseRightShiftKernel
    | BitwiseRightShiftKernel1
]:
    return [
        phi.backends.common.elementwise.right_shift,
    ]


class LogicalAndKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _logical_and() -> list[
    signatures.LogicalAndKernel
    | LogicalAndKernel1
]:
    return [
        phi.backends.common.elementwise.logical_and,
    ]


class LogicalOrKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _logical_or() -> list[
    signatures.LogicalOrKernel
    | LogicalOrKernel1
]:
    return [
        phi.backends.common.elementwise.logical_or,
    ]


class LogicalXorKernel1(Protocol):
    def __call__(self, x: Any, y: Any, /) -> Any:
        ...


def _logical_xor() -> list[
    signatures.LogicalXorKernel
    | LogicalXorKernel1
]:
    return [
        phi.backends.common.elementwise.logical_xor,
    ]


class LogicalNotKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _logical_not() -> list[
    signatures.LogicalNotKernel
    | LogicalNotKernel1
]:
    return [
        phi.backends.common.elementwise.logical_not,
    ]


class SumKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        ...


class SumKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class SumKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class SumKernel4(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class SumKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


def _sum() -> list[
    signatures.SumKernel
    | SumKernel1
    | SumKernel2
    | SumKernel3
    | SumKernel4
    | SumKernel5
]:
    return [
        phi.backends.common.reduction.sum_over,
    ]


class MeanKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        ...


class MeanKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class MeanKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class MeanKernel4(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class MeanKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


def _mean() -> list[
    signatures.MeanKernel
    | MeanKernel1
    | MeanKernel2
    | MeanKernel3
    | MeanKernel4
    | MeanKernel5
]:
    return [
        phi.backends.common.reduction.mean_over,
    ]


class ProdKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        ...


class ProdKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class ProdKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class ProdKernel4(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class ProdKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


def _prod() -> list[
    signatures.ProdKernel
    | ProdKernel1
    | ProdKernel2
    | ProdKernel3
    | ProdKernel4
    | ProdKernel5
]:
    return [
        phi.backends.common.reduction.prod_over,
    ]


class MaxKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        ...


class MaxKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class MaxKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class MaxKernel4(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class MaxKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


def _max() -> list[
    signatures.MaxKernel
    | MaxKernel1
    | MaxKernel2
    | MaxKernel3
    | MaxKernel4
    | MaxKernel5
]:
    return [
        phi.backends.common.reduction.max_over,
    ]


class MinKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        ...


class MinKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class MinKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class MinKernel4(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class MinKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


def _min() -> list[
    signatures.MinKernel
    | MinKernel1
    | MinKernel2
    | MinKernel3
    | MinKernel4
    | MinKernel5
]:
    return [
        phi.backends.common.reduction.min_over,
    ]


class LogsumexpKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        ...


class LogsumexpKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class LogsumexpKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class LogsumexpKernel4(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class LogsumexpKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


def _logsumexp() -> list[
    signatures.LogsumexpKernel
    | LogsumexpKernel1
    | LogsumexpKernel2
    | LogsumexpKernel3
    | LogsumexpKernel4
    | LogsumexpKernel5
]:
    return [
        phi.backends.common.reduction.logsumexp,
    ]


class SoftmaxKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class SoftmaxKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class SoftmaxKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _softmax() -> list[
    signatures.SoftmaxKernel
    | SoftmaxKernel1
    | SoftmaxKernel2
    | SoftmaxKernel3
]:
    return [
        phi.backends.common.reduction.softmax,
    ]


class LogSoftmaxKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class LogSoftmaxKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class LogSoftmaxKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _log_softmax() -> list[
    signatures.LogSoftmaxKernel
    | LogSoftmaxKernel1
    | LogSoftmaxKernel2
    | LogSoftmaxKernel3
]:
    return [
        phi.backends.common.reduction.log_softmax,
    ]


class CumsumKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: int | None) -> Any:
        ...


class CumsumKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class CumsumKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _cumsum() -> list[
    signatures.CumsumKernel
    | CumsumKernel1
    | CumsumKernel2
    | CumsumKernel3
]:
    return [
        phi.backends.common.accumulation.cumsum,
        phi.backends.gpu.rows.kernels.cumsum_rows,
    ]


class CumprodKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: int | None) -> Any:
        ...


class CumprodKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class CumprodKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _cumprod() -> list[
    signatures.CumprodKernel
    | CumprodKernel1
    | CumprodKernel2
    | CumprodKernel3
]:
    return [
        phi.backends.common.accumulation.cumprod,
        phi.backends.gpu.rows.kernels.cumprod_rows,
    ]


class CumprodDerivativeKernel1(Protocol):
    def __call__(self, x: Any, v: Any, /, *, transposed: bool) -> Any:
        ...


def _cumprod_derivative() -> list[
    signatures.CumprodDerivativeKernel
    | CumprodDerivativeKernel1
]:
    return [
        phi.backends.common.products.cumprod_derivative,
        phi.backends.gpu.rows.kernels.cumprod_derivative_rows,
    ]


class ArgmaxKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: int | None, keepdim: bool) -> Any:
        ...


class ArgmaxKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class ArgmaxKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class ArgmaxKernel4(Protocol):
    def __call__(self, x: Any, /, *, axis: int | None) -> Any:
        ...


class ArgmaxKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, axis: int | None) -> Any:
        ...


def _argmax() -> list[
    signatures.ArgmaxKernel
    | ArgmaxKernel1
    | ArgmaxKernel2
    | ArgmaxKernel3
    | ArgmaxKernel4
    | ArgmaxKernel5
]:
    return [
        phi.backends.common.reduction.argmax,
    ]


class ArgminKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: int | None, keepdim: bool) -> Any:
        ...


class ArgminKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class ArgminKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class ArgminKernel4(Protocol):
    def __call__(self, x: Any, /, *, axis: int | None) -> Any:
        ...


class ArgminKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, axis: int | None) -> Any:
        ...


def _argmin() -> list[
    signatures.ArgminKernel
    | ArgminKernel1
    | ArgminKernel2
    | ArgminKernel3
    | ArgminKernel4
    | ArgminKernel5
]:
    return [
        phi.backends.common.reduction.argmin,
    ]


class AnyKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        ...


class AnyKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class AnyKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class AnyKernel4(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class AnyKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


def _any() -> list[
    signatures.AnyKernel
    | AnyKernel1
    | AnyKernel2
    | AnyKernel3
    | AnyKernel4
    | AnyKernel5
]:
    return [
        phi.backends.common.reduction.any_over,
    ]


class AllKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        ...


class AllKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class AllKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class AllKernel4(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class AllKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


def _all() -> list[
    signatures.AllKernel
    | AllKernel1
    | AllKernel2
    | AllKernel3
    | AllKernel4
    | AllKernel5
]:
    return [
        phi.backends.common.reduction.all_over,
    ]


class SortKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: int | None) -> Any:
        ...


class SortKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class SortKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _sort() -> list[
    signatures.SortKernel
    | SortKernel1
    | SortKernel2
    | SortKernel3
]:
    return [
        phi.backends.gpu.rows.kernels.sort_rows,
    ]


class ArgsortKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: int | None) -> Any:
        ...


class ArgsortKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class ArgsortKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _argsort() -> list[
    signatures.ArgsortKernel
    | ArgsortKernel1
    | ArgsortKernel2
    | ArgsortKernel3
]:
    return [
        phi.backends.common.reduction.argsort,
        phi.backends.gpu.rows.kernels.argsort_rows,
    ]


class TopkKernel1(Protocol):
    def __call__(self, x: Any, /, *, k: int, axis: int, largest: bool) -> tuple[Any, Any]:
        ...


class TopkKernel2(Protocol):
    def __call__(self, x: Any, /, *, k: int) -> tuple[Any, Any]:
        ...


class TopkKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, k: int) -> tuple[Any, Any]:
        ...


class TopkKernel4(Protocol):
    def __call__(self, x: Any, /, *, k: int, axis: int) -> tuple[Any, Any]:
        ...


class TopkKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, k: int, axis: int) -> tuple[Any, Any]:
        ...


def _topk() -> list[
    signatures.TopkKernel
    | TopkKernel1
    | TopkKernel2
    | TopkKernel3
    | TopkKernel4
    | TopkKernel5
]:
    return [
        phi.backends.common.searching.topk_partitioned,
    ]


class ReshapeKernel1(Protocol):
    def __call__(self, x: Any, /, *, shape: tuple[int, ...]) -> Any:
        ...


def _reshape() -> list[
    signatures.ReshapeKernel
    | ReshapeKernel1
]:
    return [
        phi.backends.common.shape.reshape,
    ]


class SqueezeKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class SqueezeKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class SqueezeKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _squeeze() -> list[
    signatures.SqueezeKernel
    | SqueezeKernel1
    | SqueezeKernel2
    | SqueezeKernel3
]:
    return [
        phi.backends.common.shape.reshape,
    ]


class UnsqueezeKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...]) -> Any:
        ...


def _unsqueeze() -> list[
    signatures.UnsqueezeKernel
    | UnsqueezeKernel1
]:
    return [
        phi.backends.common.shape.reshape,
    ]


class MatrixTransposeKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _matrix_transpose() -> list[
    signatures.MatrixTransposeKernel
    | MatrixTransposeKernel1
]:
    return [
        phi.backends.common.shape.matrix_transpose,
    ]


class AdjointKernel1(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


def _adjoint() -> list[
    signatures.AdjointKernel
    | AdjointKernel1
]:
    return [
        phi.backends.common.shape.adjoint,
    ]


class TrilKernel1(Protocol):
    def __call__(self, x: Any, /, *, diagonal: int) -> Any:
        ...


class TrilKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class TrilKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _tril() -> list[
    signatures.TrilKernel
    | TrilKernel1
    | TrilKernel2
    | TrilKernel3
]:
    return [
        phi.backends.common.shape.tril,
        phi.backends.gpu.large.kernels.tril_tiled,
        phi.backends.cpu.tiny.tril_tiny,
    ]


class TriuKernel1(Protocol):
    def __call__(self, x: Any, /, *, diagonal: int) -> Any:
        ...


class TriuKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class TriuKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _triu() -> list[
    signatures.TriuKernel
    | TriuKernel1
    | TriuKernel2
    | TriuKernel3
]:
    return [
        phi.backends.common.shape.triu,
        phi.backends.gpu.large.kernels.triu_tiled,
        phi.backends.cpu.tiny.triu_tiny,
    ]


class DiagonalKernel1(Protocol):
    def __call__(self, x: Any, /, *, offset: int, axis1: int, axis2: int) -> Any:
        ...


class DiagonalKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class DiagonalKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class DiagonalKernel4(Protocol):
    def __call__(self, x: Any, /, *, offset: int) -> Any:
        ...


class DiagonalKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, offset: int) -> Any:
        ...


class DiagonalKernel6(Protocol):
    def __call__(self, x: Any, /, *, offset: int, axis1: int) -> Any:
        ...


class DiagonalKernel7(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, offset: int, axis1: int) -> Any:
        ...


def _diagonal() -> list[
    signatures.DiagonalKernel
    | DiagonalKernel1
    | DiagonalKernel2
    | DiagonalKernel3
    | DiagonalKernel4
    | DiagonalKernel5
    | DiagonalKernel6
    | DiagonalKernel7
]:
    return [
        phi.backends.common.shape.diagonal,
    ]


class DiagEmbedKernel1(Protocol):
    def __call__(self, x: Any, /, *, offset: int, axis1: int, axis2: int) -> Any:
        ...


class DiagEmbedKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class DiagEmbedKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class DiagEmbedKernel4(Protocol):
    def __call__(self, x: Any, /, *, offset: int) -> Any:
        ...


class DiagEmbedKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, offset: int) -> Any:
        ...


class DiagEmbedKernel6(Protocol):
    def __call__(self, x: Any, /, *, offset: int, axis1: int) -> Any:
        ...


class DiagEmbedKernel7(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, offset: int, axis1: int) -> Any:
        ...


def _diag_embed() -> list[
    signatures.DiagEmbedKernel
    | DiagEmbedKernel1
    | DiagEmbedKernel2
    | DiagEmbedKernel3
    | DiagEmbedKernel4
    | DiagEmbedKernel5
    | DiagEmbedKernel6
    | DiagEmbedKernel7
]:
    return [
        phi.backends.common.shape.diag_embed,
    ]


class ConcatKernel1(Protocol):
    def __call__(self, x: list[Any], /, *, axis: int | None) -> Any:
        ...


class ConcatKernel2(Protocol):
    def __call__(self, x: list[Any], /) -> Any:
        ...


class ConcatKernel3(Protocol):
    def __call__(self, ctx: Any, x: list[Any], /) -> Any:
        ...


def _concat() -> list[
    signatures.ConcatKernel
    | ConcatKernel1
    | ConcatKernel2
    | ConcatKernel3
]:
    return [
        phi.backends.common.shape.concat,
        phi.backends.cpu.tiny.concat_tiny,
    ]


class StackKernel1(Protocol):
    def __call__(self, x: list[Any], /, *, axis: int) -> Any:
        ...


class StackKernel2(Protocol):
    def __call__(self, x: list[Any], /) -> Any:
        ...


class StackKernel3(Protocol):
    def __call__(self, ctx: Any, x: list[Any], /) -> Any:
        ...


def _stack() -> list[
    signatures.StackKernel
    | StackKernel1
    | StackKernel2
    | StackKernel3
]:
    return [
        phi.backends.common.shape.stack,
    ]


class UnstackKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: int) -> list[Any]:
        ...


class UnstackKernel2(Protocol):
    def __call__(self, x: Any, /) -> list[Any]:
        ...


class UnstackKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> list[Any]:
        ...


def _unstack() -> list[
    signatures.UnstackKernel
    | UnstackKernel1
    | UnstackKernel2
    | UnstackKernel3
]:
    return [
        phi.backends.common.shape.unstack,
    ]


class SplitKernel1(Protocol):
    def __call__(
        self,
        x: Any,
        /,
        *,
        indices_or_sections: int | tuple[int, ...],
        axis: int,
    ) -> list[Any]:
        ...


class SplitKernel2(Protocol):
    def __call__(self, x: Any, /, *, indices_or_sections: int | tuple[int, ...]) -> list[Any]:
        ...


class SplitKernel3(Protocol):
    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        indices_or_sections: int | tuple[int, ...],
    ) -> list[Any]:
        ...


def _split() -> list[
    signatures.SplitKernel
    | SplitKernel1
    | SplitKernel2
    | SplitKernel3
]:
    return [
        phi.backends.common.shape.split,
    ]


class FlipKernel1(Protocol):
    def __call__(self, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        ...


class FlipKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class FlipKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _flip() -> list[
    signatures.FlipKernel
    | FlipKernel1
    | FlipKernel2
    | FlipKernel3
]:
    return [
        phi.backends.common.shape.flip,
    ]


class RollKernel1(Protocol):
    def __call__(self, x: Any, /, *, shift: tuple[int, ...], axis: tuple[int, ...] | None) -> Any:
        ...


class RollKernel2(Protocol):
    def __call__(self, x: Any, /, *, shift: tuple[int, ...]) -> Any:
        ...


class RollKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, shift: tuple[int, ...]) -> Any:
        ...


def _roll() -> list[
    signatures.RollKernel
    | RollKernel1
    | RollKernel2
    | RollKernel3
]:
    return [
        phi.backends.common.shape.roll,
    ]


class CheckedClassesKernel1(Protocol):
    def __call__(self, indices: Any, /, *, num_classes: int) -> Any:
        ...


def _checked_classes() -> list[
    signatures.CheckedClassesKernel
    | CheckedClassesKernel1
]:
    return [
        phi.backends.common.indexing.checked_classes,
    ]


class GetitemKernel1(Protocol):
    def __call__(self, x: Any, indices: list[Any], /, *, key: tuple[Any, ...]) -> Any:
        ...


def _getitem() -> list[
    signatures.GetitemKernel
    | GetitemKernel1
]:
    return [
        phi.backends.common.indexing.getitem,
    ]


class AddItemsKernel1(Protocol):
    def __call__(
        self,
        x: Any,
        indices: list[Any],
        /,
        *,
        key: tuple[Any, ...],
        shape: tuple[int, ...],
    ) -> Any:
        ...


def _add_items() -> list[
    signatures.AddItemsKernel
    | AddItemsKernel1
]:
    return [
        phi.backends.common.indexing.add_items,
    ]


class AddAtKernel1(Protocol):
    def __call__(self, x: Any, value: Any, indices: list[Any], /, *, key: tuple[Any, ...]) -> Any:
        ...


def _add_at() -> list[
    signatures.AddAtKernel
    | AddAtKernel1
]:
    return [
        phi.backends.common.indexing.add_at,
    ]


class SetitemKernel1(Protocol):
    def __call__(self, x: Any, value: Any, indices: list[Any], /, *, key: tuple[Any, ...]) -> Any:
        ...


def _setitem() -> list[
    signatures.SetitemKernel
    | SetitemKernel1
]:
    return [
        phi.backends.common.indexing.setitem,
    ]


class NonzeroKernel1(Protocol):
    def __call__(self, x: Any, /) -> list[Any]:
        ...


def _nonzero() -> list[
    signatures.NonzeroKernel
    | NonzeroKernel1
]:
    return [
        phi.backends.common.searching.nonzero,
    ]


class SearchsortedKernel1(Protocol):
    def __call__(self, x: Any, values: Any, /, *, side: Literal["left", "right"]) -> Any:
        ...


class SearchsortedKernel2(Protocol):
    def __call__(self, x: Any, values: Any, /) -> Any:
        ...


class SearchsortedKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, values: Any, /) -> Any:
        ...


def _searchsorted() -> list[
    signatures.SearchsortedKernel
    | SearchsortedKernel1
    | SearchsortedKernel2
    | SearchsortedKernel3
]:
    return [
        phi.backends.common.searching.searchsorted,
    ]


class FftKernel1(Protocol):
    def __call__(
        self,
        x: Any,
        /,
        *,
        n: int | None,
        axis: int,
        norm: Literal["backward", "ortho", "forward"],
    ) -> Any:
        ...


class FftKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class FftKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class FftKernel4(Protocol):
    def __call__(self, x: Any, /, *, n: int | None) -> Any:
        ...


class FftKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, n: int | None) -> Any:
        ...


class FftKernel6(Protocol):
    def __call__(self, x: Any, /, *, n: int | None, axis: int) -> Any:
        ...


class FftKernel7(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, n: int | None, axis: int) -> Any:
        ...


def _fft() -> list[
    signatures.FftKernel
    | FftKernel1
    | FftKernel2
    | FftKernel3
    | FftKernel4
    | FftKernel5
    | FftKernel6
    | FftKernel7
]:
    return [
        phi.backends.common.fourier.fft,
    ]


class IfftKernel1(Protocol):
    def __call__(
        self,
        x: Any,
        /,
        *,
        n: int | None,
        axis: int,
        norm: Literal["backward", "ortho", "forward"],
    ) -> Any:
        ...


class IfftKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class IfftKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class IfftKernel4(Protocol):
    def __call__(self, x: Any, /, *, n: int | None) -> Any:
        ...


class IfftKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, n: int | None) -> Any:
        ...


class IfftKernel6(Protocol):
    def __call__(self, x: Any, /, *, n: int | None, axis: int) -> Any:
        ...


class IfftKernel7(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, n: int | None, axis: int) -> Any:
        ...


def _ifft() -> list[
    signatures.IfftKernel
    | IfftKernel1
    | IfftKernel2
    | IfftKernel3
    | IfftKernel4
    | IfftKernel5
    | IfftKernel6
    | IfftKernel7
]:
    return [
        phi.backends.common.fourier.ifft,
    ]


class RfftKernel1(Protocol):
    def __call__(
        self,
        x: Any,
        /,
        *,
        n: int | None,
        axis: int,
        norm: Literal["backward", "ortho", "forward"],
    ) -> Any:
        ...


class RfftKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class RfftKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class RfftKernel4(Protocol):
    def __call__(self, x: Any, /, *, n: int | None) -> Any:
        ...


class RfftKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, n: int | None) -> Any:
        ...


class RfftKernel6(Protocol):
    def __call__(self, x: Any, /, *, n: int | None, axis: int) -> Any:
        ...


class RfftKernel7(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, n: int | None, axis: int) -> Any:
        ...


def _rfft() -> list[
    signatures.RfftKernel
    | RfftKernel1
    | RfftKernel2
    | RfftKernel3
    | RfftKernel4
    | RfftKernel5
    | RfftKernel6
    | RfftKernel7
]:
    return [
        phi.backends.common.fourier.rfft,
    ]


class IrfftKernel1(Protocol):
    def __call__(
        self,
        x: Any,
        /,
        *,
        n: int | None,
        axis: int,
        norm: Literal["backward", "ortho", "forward"],
    ) -> Any:
        ...


class IrfftKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class IrfftKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


class IrfftKernel4(Protocol):
    def __call__(self, x: Any, /, *, n: int | None) -> Any:
        ...


class IrfftKernel5(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, n: int | None) -> Any:
        ...


class IrfftKernel6(Protocol):
    def __call__(self, x: Any, /, *, n: int | None, axis: int) -> Any:
        ...


class IrfftKernel7(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, n: int | None, axis: int) -> Any:
        ...


def _irfft() -> list[
    signatures.IrfftKernel
    | IrfftKernel1
    | IrfftKernel2
    | IrfftKernel3
    | IrfftKernel4
    | IrfftKernel5
    | IrfftKernel6
    | IrfftKernel7
]:
    return [
        phi.backends.common.fourier.irfft,
    ]


class ZerosKernel1(Protocol):
    def __call__(
        self,
        /,
        *,
        shape: tuple[int, ...],
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        ...


class ZerosKernel2(Protocol):
    def __call__(self, /, *, shape: tuple[int, ...]) -> Any:
        ...


class ZerosKernel3(Protocol):
    def __call__(self, ctx: Any, /, *, shape: tuple[int, ...]) -> Any:
        ...


class ZerosKernel4(Protocol):
    def __call__(self, /, *, shape: tuple[int, ...], dtype: DType | None) -> Any:
        ...


class ZerosKernel5(Protocol):
    def __call__(self, ctx: Any, /, *, shape: tuple[int, ...], dtype: DType | None) -> Any:
        ...


def _zeros() -> list[
    signatures.ZerosKernel
    | ZerosKernel1
    | ZerosKernel2
    | ZerosKernel3
    | ZerosKernel4
    | ZerosKernel5
]:
    return [
        phi.backends.common.creation.zeros,
    ]


class OnesKernel1(Protocol):
    def __call__(
        self,
        /,
        *,
        shape: tuple[int, ...],
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        ...


class OnesKernel2(Protocol):
    def __call__(self, /, *, shape: tuple[int, ...]) -> Any:
        ...


class OnesKernel3(Protocol):
    def __call__(self, ctx: Any, /, *, shape: tuple[int, ...]) -> Any:
        ...


class OnesKernel4(Protocol):
    def __call__(self, /, *, shape: tuple[int, ...], dtype: DType | None) -> Any:
        ...


class OnesKernel5(Protocol):
    def __call__(self, ctx: Any, /, *, shape: tuple[int, ...], dtype: DType | None) -> Any:
        ...


def _ones() -> list[
    signatures.OnesKernel
    | OnesKernel1
    | OnesKernel2
    | OnesKernel3
    | OnesKernel4
    | OnesKernel5
]:
    return [
        phi.backends.common.creation.ones,
    ]


class EmptyKernel1(Protocol):
    def __call__(
        self,
        /,
        *,
        shape: tuple[int, ...],
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        ...


class EmptyKernel2(Protocol):
    def __call__(self, /, *, shape: tuple[int, ...]) -> Any:
        ...


class EmptyKernel3(Protocol):
    def __call__(self, ctx: Any, /, *, shape: tuple[int, ...]) -> Any:
        ...


class EmptyKernel4(Protocol):
    def __call__(self, /, *, shape: tuple[int, ...], dtype: DType | None) -> Any:
        ...


class EmptyKernel5(Protocol):
    def __call__(self, ctx: Any, /, *, shape: tuple[int, ...], dtype: DType | None) -> Any:
        ...


def _empty() -> list[
    signatures.EmptyKernel
    | EmptyKernel1
    | EmptyKernel2
    | EmptyKernel3
    | EmptyKernel4
    | EmptyKernel5
]:
    return [
        phi.backends.common.creation.empty,
    ]


class FullKernel1(Protocol):
    def __call__(
        self,
        /,
        *,
        shape: tuple[int, ...],
        fill_value: Scalar,
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        ...


class FullKernel2(Protocol):
    def __call__(self, /, *, shape: tuple[int, ...], fill_value: Scalar) -> Any:
        ...


class FullKernel3(Protocol):
    def __call__(self, ctx: Any, /, *, shape: tuple[int, ...], fill_value: Scalar) -> Any:
        ...


class FullKernel4(Protocol):
    def __call__(
        self,
        /,
        *,
        shape: tuple[int, ...],
        fill_value: Scalar,
        dtype: DType | None,
    ) -> Any:
        ...


class FullKernel5(Protocol):
    def __call__(
        self,
        ctx: Any,
        /,
        *,
        shape: tuple[int, ...],
        fill_value: Scalar,
        dtype: DType | None,
    ) -> Any:
        ...


def _full() -> list[
    signatures.FullKernel
    | FullKernel1
    | FullKernel2
    | FullKernel3
    | FullKernel4
    | FullKernel5
]:
    return [
        phi.backends.common.creation.full,
    ]


class EyeKernel1(Protocol):
    def __call__(
        self,
        /,
        *,
        n: int,
        m: int | None,
        k: int,
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        ...


class EyeKernel2(Protocol):
    def __call__(self, /, *, n: int) -> Any:
        ...


class EyeKernel3(Protocol):
    def __call__(self, ctx: Any, /, *, n: int) -> Any:
        ...


class EyeKernel4(Protocol):
    def __call__(self, /, *, n: int, m: int | None) -> Any:
        ...


class EyeKernel5(Protocol):
    def __call__(self, ctx: Any, /, *, n: int, m: int | None) -> Any:
        ...


class EyeKernel6(Protocol):
    def __call__(self, /, *, n: int, m: int | None, k: int) -> Any:
        ...


class EyeKernel7(Protocol):
    def __call__(self, ctx: Any, /, *, n: int, m: int | None, k: int) -> Any:
        ...


class EyeKernel8(Protocol):
    def __call__(self, /, *, n: int, m: int | None, k: int, dtype: DType | None) -> Any:
        ...


class EyeKernel9(Protocol):
    def __call__(self, ctx: Any, /, *, n: int, m: int | None, k: int, dtype: DType | None) -> Any:
        ...


def _eye() -> list[
    signatures.EyeKernel
    | EyeKernel1
    | EyeKernel2
    | EyeKernel3
    | EyeKernel4
    | EyeKernel5
    | EyeKernel6
    | EyeKernel7
    | EyeKernel8
    | EyeKernel9
]:
    return [
        phi.backends.common.creation.eye,
    ]


class ArangeKernel1(Protocol):
    def __call__(
        self,
        /,
        *,
        start: Scalar,
        stop: Scalar | None,
        step: Scalar,
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        ...


class ArangeKernel2(Protocol):
    def __call__(self, /, *, start: Scalar) -> Any:
        ...


class ArangeKernel3(Protocol):
    def __call__(self, ctx: Any, /, *, start: Scalar) -> Any:
        ...


class ArangeKernel4(Protocol):
    def __call__(self, /, *, start: Scalar, stop: Scalar | None) -> Any:
        ...


class ArangeKernel5(Protocol):
    def __call__(self, ctx: Any, /, *, start: Scalar, stop: Scalar | None) -> Any:
        ...


class ArangeKernel6(Protocol):
    def __call__(self, /, *, start: Scalar, stop: Scalar | None, step: Scalar) -> Any:
        ...


class ArangeKernel7(Protocol):
    def __call__(self, ctx: Any, /, *, start: Scalar, stop: Scalar | None, step: Scalar) -> Any:
        ...


class ArangeKernel8(Protocol):
    def __call__(
        self,
        /,
        *,
        start: Scalar,
        stop: Scalar | None,
        step: Scalar,
        dtype: DType | None,
    ) -> Any:
        ...


class ArangeKernel9(Protocol):
    def __call__(
        self,
        ctx: Any,
        /,
        *,
        start: Scalar,
        stop: Scalar | None,
        step: Scalar,
        dtype: DType | None,
    ) -> Any:
        ...


def _arange() -> list[
    signatures.ArangeKernel
    | ArangeKernel1
    | ArangeKernel2
    | ArangeKernel3
    | ArangeKernel4
    | ArangeKernel5
    | ArangeKernel6
    | ArangeKernel7
    | ArangeKernel8
    | ArangeKernel9
]:
    return [
        phi.backends.common.creation.arange,
    ]


class LinspaceKernel1(Protocol):
    def __call__(
        self,
        /,
        *,
        start: Scalar,
        stop: Scalar,
        num: int,
        endpoint: bool,
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        ...


class LinspaceKernel2(Protocol):
    def __call__(self, /, *, start: Scalar, stop: Scalar) -> Any:
        ...


class LinspaceKernel3(Protocol):
    def __call__(self, ctx: Any, /, *, start: Scalar, stop: Scalar) -> Any:
        ...


class LinspaceKernel4(Protocol):
    def __call__(self, /, *, start: Scalar, stop: Scalar, num: int) -> Any:
        ...


class LinspaceKernel5(Protocol):
    def __call__(self, ctx: Any, /, *, start: Scalar, stop: Scalar, num: int) -> Any:
        ...


class LinspaceKernel6(Protocol):
    def __call__(self, /, *, start: Scalar, stop: Scalar, num: int, endpoint: bool) -> Any:
        ...


class LinspaceKernel7(Protocol):
    def __call__(
        self,
        ctx: Any,
        /,
        *,
        start: Scalar,
        stop: Scalar,
        num: int,
        endpoint: bool,
    ) -> Any:
        ...


class LinspaceKernel8(Protocol):
    def __call__(
        self,
        /,
        *,
        start: Scalar,
        stop: Scalar,
        num: int,
        endpoint: bool,
        dtype: DType | None,
    ) -> Any:
        ...


class LinspaceKernel9(Protocol):
    def __call__(
        self,
        ctx: Any,
        /,
        *,
        start: Scalar,
        stop: Scalar,
        num: int,
        endpoint: bool,
        dtype: DType | None,
    ) -> Any:
        ...


def _linspace() -> list[
    signatures.LinspaceKernel
    | LinspaceKernel1
    | LinspaceKernel2
    | LinspaceKernel3
    | LinspaceKernel4
    | LinspaceKernel5
    | LinspaceKernel6
    | LinspaceKernel7
    | LinspaceKernel8
    | LinspaceKernel9
]:
    return [
        phi.backends.common.creation.linspace,
    ]


class ZerosLikeKernel1(Protocol):
    def __call__(self, x: Any, /, *, dtype: DType | None) -> Any:
        ...


class ZerosLikeKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class ZerosLikeKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _zeros_like() -> list[
    signatures.ZerosLikeKernel
    | ZerosLikeKernel1
    | ZerosLikeKernel2
    | ZerosLikeKernel3
]:
    return [
        phi.backends.common.creation.zeros,
    ]


class OnesLikeKernel1(Protocol):
    def __call__(self, x: Any, /, *, dtype: DType | None) -> Any:
        ...


class OnesLikeKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class OnesLikeKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _ones_like() -> list[
    signatures.OnesLikeKernel
    | OnesLikeKernel1
    | OnesLikeKernel2
    | OnesLikeKernel3
]:
    return [
        phi.backends.common.creation.ones,
    ]


class EmptyLikeKernel1(Protocol):
    def __call__(self, x: Any, /, *, dtype: DType | None) -> Any:
        ...


class EmptyLikeKernel2(Protocol):
    def __call__(self, x: Any, /) -> Any:
        ...


class EmptyLikeKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /) -> Any:
        ...


def _empty_like() -> list[
    signatures.EmptyLikeKernel
    | EmptyLikeKernel1
    | EmptyLikeKernel2
    | EmptyLikeKernel3
]:
    return [
        phi.backends.common.creation.empty,
    ]


class FullLikeKernel1(Protocol):
    def __call__(self, x: Any, /, *, fill_value: Scalar, dtype: DType | None) -> Any:
        ...


class FullLikeKernel2(Protocol):
    def __call__(self, x: Any, /, *, fill_value: Scalar) -> Any:
        ...


class FullLikeKernel3(Protocol):
    def __call__(self, ctx: Any, x: Any, /, *, fill_value: Scalar) -> Any:
        ...


def _full_like() -> list[
    signatures.FullLikeKernel
    | FullLikeKernel1
    | FullLikeKernel2
    | FullLikeKernel3
]:
    return [
        phi.backends.common.creation.full,
    ]
