# Generated from ops.yaml by phi.codegen with signatures.py.j2. Do not edit.
"""The type of each op's kernels. A kernel may also leave out `ctx` and any defaulted attribute.

`ctx` is a `phi.Context`, of the backend's own subclass.
"""

from __future__ import annotations

from typing import Any, Literal, Protocol

from phi.core.runtime import DType, Scalar


class MatmulKernel(Protocol):
    """A kernel for `matmul`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class CholeskyKernel(Protocol):
    """A kernel for `cholesky`."""

    def __call__(self, ctx: Any, x: Any, /, *, upper: bool) -> Any:
        """Compute the outputs."""


class CholeskyGradKernel(Protocol):
    """A kernel for `cholesky_grad`."""

    def __call__(self, ctx: Any, out: Any, out_grad: Any, /, *, upper: bool) -> Any:
        """Compute the outputs."""


class CholeskySolveKernel(Protocol):
    """A kernel for `cholesky_solve`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /, *, upper: bool) -> Any:
        """Compute the outputs."""


class TriangularSolveKernel(Protocol):
    """A kernel for `triangular_solve`."""

    def __call__(
        self,
        ctx: Any,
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
        ctx: Any,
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
        ctx: Any,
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

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class LuKernel(Protocol):
    """A kernel for `lu`."""

    def __call__(self, ctx: Any, x: Any, /, *, pivot: bool) -> tuple[Any, Any, Any]:
        """Compute the outputs."""


class LuGradKernel(Protocol):
    """A kernel for `lu_grad`."""

    def __call__(self, ctx: Any, out: Any, pivots: Any, out_grad: Any, /) -> Any:
        """Compute the outputs."""


class LuUnpackKernel(Protocol):
    """A kernel for `lu_unpack`."""

    def __call__(
        self,
        ctx: Any,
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

    def __call__(self, ctx: Any, l_grad: Any, u_grad: Any, /, *, unpack_ludata: bool) -> Any:
        """Compute the outputs."""


class SwapRowsKernel(Protocol):
    """A kernel for `swap_rows`."""

    def __call__(self, ctx: Any, x: Any, pivots: Any, /, *, inverse: bool, check: bool) -> Any:
        """Compute the outputs."""


class LuSolveKernel(Protocol):
    """A kernel for `lu_solve`."""

    def __call__(
        self,
        ctx: Any,
        b: Any,
        lu: Any,
        pivots: Any,
        /,
        *,
        trans: Literal["N", "T", "C"],
    ) -> Any:
        """Compute the outputs."""


class SolveKernel(Protocol):
    """A kernel for `solve`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class InverseKernel(Protocol):
    """A kernel for `inverse`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class DetKernel(Protocol):
    """A kernel for `det`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class CofactorKernel(Protocol):
    """A kernel for `cofactor`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class CofactorGradKernel(Protocol):
    """A kernel for `cofactor_grad`."""

    def __call__(self, ctx: Any, x: Any, out_grad: Any, /) -> Any:
        """Compute the outputs."""


class SlogdetKernel(Protocol):
    """A kernel for `slogdet`."""

    def __call__(self, ctx: Any, x: Any, /) -> tuple[Any, Any]:
        """Compute the outputs."""


class SlogdetGradKernel(Protocol):
    """A kernel for `slogdet_grad`."""

    def __call__(self, ctx: Any, x: Any, sign: Any, sign_grad: Any, logabsdet_grad: Any, /) -> Any:
        """Compute the outputs."""


class EighKernel(Protocol):
    """A kernel for `eigh`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        UPLO: Literal["L", "U"],
        mix_ties: bool,
    ) -> tuple[Any, Any]:
        """Compute the outputs."""


class EighGradKernel(Protocol):
    """A kernel for `eigh_grad`."""

    def __call__(self, ctx: Any, w: Any, v: Any, w_grad: Any, v_grad: Any, /) -> Any:
        """Compute the outputs."""


class EigvalshKernel(Protocol):
    """A kernel for `eigvalsh`."""

    def __call__(self, ctx: Any, x: Any, /, *, UPLO: Literal["L", "U"]) -> Any:
        """Compute the outputs."""


class EigvalshGradKernel(Protocol):
    """A kernel for `eigvalsh_grad`."""

    def __call__(self, ctx: Any, x: Any, out_grad: Any, /, *, UPLO: str) -> Any:
        """Compute the outputs."""


class SvdKernel(Protocol):
    """A kernel for `svd`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        full_matrices: bool,
        mix_ties: bool,
    ) -> tuple[Any, Any, Any]:
        """Compute the outputs."""


class SvdGradKernel(Protocol):
    """A kernel for `svd_grad`."""

    def __call__(
        self,
        ctx: Any,
        u: Any,
        s: Any,
        vh: Any,
        u_grad: Any,
        s_grad: Any,
        vh_grad: Any,
        /,
    ) -> Any:
        """Compute the outputs."""


class SvdvalsKernel(Protocol):
    """A kernel for `svdvals`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class SvdvalsGradKernel(Protocol):
    """A kernel for `svdvals_grad`."""

    def __call__(self, ctx: Any, x: Any, out_grad: Any, /) -> Any:
        """Compute the outputs."""


class UnknownAtTiesKernel(Protocol):
    """A kernel for `unknown_at_ties`."""

    def __call__(
        self,
        ctx: Any,
        u: Any,
        u_grad: Any,
        values: Any,
        values_grad: Any,
        v: Any,
        v_grad: Any,
        /,
    ) -> Any:
        """Compute the outputs."""


class RefuseWhereKernel(Protocol):
    """A kernel for `refuse_where`."""

    def __call__(self, ctx: Any, x: Any, mask: Any, /, *, reason: str) -> Any:
        """Compute the outputs."""


class RefuseGradientWhereKernel(Protocol):
    """A kernel for `refuse_gradient_where`."""

    def __call__(self, ctx: Any, x: Any, mask: Any, /, *, reason: str) -> Any:
        """Compute the outputs."""


class PinvKernel(Protocol):
    """A kernel for `pinv`."""

    def __call__(self, ctx: Any, x: Any, /, *, rcond: float | None, hermitian: bool) -> Any:
        """Compute the outputs."""


class PinvGradKernel(Protocol):
    """A kernel for `pinv_grad`."""

    def __call__(self, ctx: Any, x: Any, out: Any, out_grad: Any, /, *, rcond: float | None) -> Any:
        """Compute the outputs."""


class LstsqKernel(Protocol):
    """A kernel for `lstsq`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        y: Any,
        /,
        *,
        rcond: float | None,
        driver: Literal["gels", "gelsy", "gelsd", "gelss"] | None,
    ) -> tuple[Any, Any, Any, Any]:
        """Compute the outputs."""


class LstsqGradKernel(Protocol):
    """A kernel for `lstsq_grad`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        y: Any,
        solution: Any,
        solution_grad: Any,
        residuals_grad: Any,
        singular_values_grad: Any,
        /,
        *,
        rcond: float | None,
    ) -> tuple[Any, Any]:
        """Compute the outputs."""


class MatrixRankKernel(Protocol):
    """A kernel for `matrix_rank`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        tol: float | None,
        hermitian: bool,
        rtol: float | None,
    ) -> Any:
        """Compute the outputs."""


class MatrixPowerKernel(Protocol):
    """A kernel for `matrix_power`."""

    def __call__(self, ctx: Any, x: Any, /, *, n: int) -> Any:
        """Compute the outputs."""


class EighGeneralizedKernel(Protocol):
    """A kernel for `eigh_generalized`."""

    def __call__(self, ctx: Any, a: Any, b: Any, /) -> tuple[Any, Any]:
        """Compute the outputs."""


class MirrorLowerKernel(Protocol):
    """A kernel for `mirror_lower`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class EigKernel(Protocol):
    """A kernel for `eig`."""

    def __call__(self, ctx: Any, x: Any, /) -> tuple[Any, Any]:
        """Compute the outputs."""


class EigGradKernel(Protocol):
    """A kernel for `eig_grad`."""

    def __call__(self, ctx: Any, x: Any, w: Any, v: Any, w_grad: Any, v_grad: Any, /) -> Any:
        """Compute the outputs."""


class EigvalsKernel(Protocol):
    """A kernel for `eigvals`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class EigvalsGradKernel(Protocol):
    """A kernel for `eigvals_grad`."""

    def __call__(self, ctx: Any, x: Any, out_grad: Any, /) -> Any:
        """Compute the outputs."""


class SchurKernel(Protocol):
    """A kernel for `schur`."""

    def __call__(self, ctx: Any, x: Any, /) -> tuple[Any, Any]:
        """Compute the outputs."""


class ComplexSchurKernel(Protocol):
    """A kernel for `complex_schur`."""

    def __call__(self, ctx: Any, x: Any, /) -> tuple[Any, Any]:
        """Compute the outputs."""


class MatrixExpKernel(Protocol):
    """A kernel for `matrix_exp`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class SqrtmKernel(Protocol):
    """A kernel for `sqrtm`."""

    def __call__(self, ctx: Any, x: Any, /, *, hermitian: bool) -> Any:
        """Compute the outputs."""


class LogmKernel(Protocol):
    """A kernel for `logm`."""

    def __call__(self, ctx: Any, x: Any, /, *, hermitian: bool) -> Any:
        """Compute the outputs."""


class FractionalMatrixPowerKernel(Protocol):
    """A kernel for `fractional_matrix_power`."""

    def __call__(self, ctx: Any, x: Any, /, *, t: float, hermitian: bool) -> Any:
        """Compute the outputs."""


class MatrixDerivativeKernel(Protocol):
    """A kernel for `matrix_derivative`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        e: Any,
        /,
        *,
        function: Literal["exp", "log", "power"],
        t: float,
        hermitian: bool,
    ) -> Any:
        """Compute the outputs."""


class TriangularSqrtKernel(Protocol):
    """A kernel for `triangular_sqrt`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class TriangularLogKernel(Protocol):
    """A kernel for `triangular_log`."""

    def __call__(self, ctx: Any, x: Any, e: Any, /) -> Any:
        """Compute the outputs."""


class PolarKernel(Protocol):
    """A kernel for `polar`."""

    def __call__(self, ctx: Any, x: Any, /, *, side: Literal["right", "left"]) -> tuple[Any, Any]:
        """Compute the outputs."""


class PolarFactorKernel(Protocol):
    """A kernel for `polar_factor`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class PolarFactorGradKernel(Protocol):
    """A kernel for `polar_factor_grad`."""

    def __call__(self, ctx: Any, x: Any, out: Any, out_grad: Any, /) -> Any:
        """Compute the outputs."""


class SolveSkewLyapunovKernel(Protocol):
    """A kernel for `solve_skew_lyapunov`."""

    def __call__(self, ctx: Any, p: Any, c: Any, /) -> Any:
        """Compute the outputs."""


class RefuseOrderKernel(Protocol):
    """A kernel for `refuse_order`."""

    def __call__(self, ctx: Any, x: Any, mask: Any, /, *, order: int, reason: str) -> Any:
        """Compute the outputs."""


class SolveSylvesterKernel(Protocol):
    """A kernel for `solve_sylvester`."""

    def __call__(self, ctx: Any, a: Any, b: Any, q: Any, /) -> Any:
        """Compute the outputs."""


class SolveContinuousLyapunovKernel(Protocol):
    """A kernel for `solve_continuous_lyapunov`."""

    def __call__(self, ctx: Any, a: Any, q: Any, /) -> Any:
        """Compute the outputs."""


class SolveDiscreteLyapunovKernel(Protocol):
    """A kernel for `solve_discrete_lyapunov`."""

    def __call__(
        self,
        ctx: Any,
        a: Any,
        q: Any,
        /,
        *,
        method: Literal["direct", "bilinear"] | None,
    ) -> Any:
        """Compute the outputs."""


class TriangularSylvesterKernel(Protocol):
    """A kernel for `triangular_sylvester`."""

    def __call__(self, ctx: Any, a: Any, b: Any, c: Any, /, *, discrete: bool) -> Any:
        """Compute the outputs."""


class SolveContinuousAreKernel(Protocol):
    """A kernel for `solve_continuous_are`."""

    def __call__(
        self,
        ctx: Any,
        a: Any,
        b: Any,
        q: Any,
        r: Any,
        e: Any,
        s: Any,
        /,
        *,
        balanced: bool,
    ) -> Any:
        """Compute the outputs."""


class SolveDiscreteAreKernel(Protocol):
    """A kernel for `solve_discrete_are`."""

    def __call__(
        self,
        ctx: Any,
        a: Any,
        b: Any,
        q: Any,
        r: Any,
        e: Any,
        s: Any,
        /,
        *,
        balanced: bool,
    ) -> Any:
        """Compute the outputs."""


class RiccatiKernel(Protocol):
    """A kernel for `riccati`."""

    def __call__(
        self,
        ctx: Any,
        a: Any,
        b: Any,
        q: Any,
        r: Any,
        s: Any,
        /,
        *,
        discrete: bool,
    ) -> Any:
        """Compute the outputs."""


class TridiagonalSolveKernel(Protocol):
    """A kernel for `tridiagonal_solve`."""

    def __call__(self, ctx: Any, dl: Any, d: Any, du: Any, b: Any, /) -> Any:
        """Compute the outputs."""


class CholeskyUpdateKernel(Protocol):
    """A kernel for `cholesky_update`."""

    def __call__(self, ctx: Any, factor: Any, v: Any, /, *, sign: Literal[1, -1]) -> Any:
        """Compute the outputs."""


class BalancingExponentsKernel(Protocol):
    """A kernel for `balancing_exponents`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class TimesPowerOfTwoKernel(Protocol):
    """A kernel for `times_power_of_two`."""

    def __call__(self, ctx: Any, x: Any, exponent: Any, /) -> Any:
        """Compute the outputs."""


class VectorNormKernel(Protocol):
    """A kernel for `vector_norm`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        axis: tuple[int, ...] | None,
        keepdim: bool,
        ord: float,
    ) -> Any:
        """Compute the outputs."""


class MatrixNormKernel(Protocol):
    """A kernel for `matrix_norm`."""

    def __call__(self, ctx: Any, x: Any, /, *, keepdim: bool, ord: float | str) -> Any:
        """Compute the outputs."""


class TraceKernel(Protocol):
    """A kernel for `trace`."""

    def __call__(self, ctx: Any, x: Any, /, *, offset: int, axis1: int, axis2: int) -> Any:
        """Compute the outputs."""


class DotKernel(Protocol):
    """A kernel for `dot`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class VecdotKernel(Protocol):
    """A kernel for `vecdot`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /, *, axis: int) -> Any:
        """Compute the outputs."""


class TensordotKernel(Protocol):
    """A kernel for `tensordot`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /, *, axes: Any) -> Any:
        """Compute the outputs."""


class OuterKernel(Protocol):
    """A kernel for `outer`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class CrossKernel(Protocol):
    """A kernel for `cross`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /, *, axis: int) -> Any:
        """Compute the outputs."""


class KronKernel(Protocol):
    """A kernel for `kron`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class EinsumKernel(Protocol):
    """A kernel for `einsum`."""

    def __call__(self, ctx: Any, operands: list[Any], /, *, equation: str) -> Any:
        """Compute the outputs."""


class AddKernel(Protocol):
    """A kernel for `add`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class SubtractKernel(Protocol):
    """A kernel for `subtract`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class MultiplyKernel(Protocol):
    """A kernel for `multiply`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class DivideKernel(Protocol):
    """A kernel for `divide`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class PowKernel(Protocol):
    """A kernel for `pow`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class NegativeKernel(Protocol):
    """A kernel for `negative`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class PositiveKernel(Protocol):
    """A kernel for `positive`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class SquareKernel(Protocol):
    """A kernel for `square`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class SqrtKernel(Protocol):
    """A kernel for `sqrt`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class ExpKernel(Protocol):
    """A kernel for `exp`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class LogKernel(Protocol):
    """A kernel for `log`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class ReciprocalKernel(Protocol):
    """A kernel for `reciprocal`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class RsqrtKernel(Protocol):
    """A kernel for `rsqrt`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class CbrtKernel(Protocol):
    """A kernel for `cbrt`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class Exp2Kernel(Protocol):
    """A kernel for `exp2`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class Expm1Kernel(Protocol):
    """A kernel for `expm1`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class Log2Kernel(Protocol):
    """A kernel for `log2`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class Log10Kernel(Protocol):
    """A kernel for `log10`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class Log1pKernel(Protocol):
    """A kernel for `log1p`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class LogaddexpKernel(Protocol):
    """A kernel for `logaddexp`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class HypotKernel(Protocol):
    """A kernel for `hypot`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class CopysignKernel(Protocol):
    """A kernel for `copysign`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class NextafterKernel(Protocol):
    """A kernel for `nextafter`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class SinKernel(Protocol):
    """A kernel for `sin`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class CosKernel(Protocol):
    """A kernel for `cos`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class TanKernel(Protocol):
    """A kernel for `tan`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class AsinKernel(Protocol):
    """A kernel for `asin`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class AcosKernel(Protocol):
    """A kernel for `acos`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class AtanKernel(Protocol):
    """A kernel for `atan`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class Atan2Kernel(Protocol):
    """A kernel for `atan2`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class SinhKernel(Protocol):
    """A kernel for `sinh`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class CoshKernel(Protocol):
    """A kernel for `cosh`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class TanhKernel(Protocol):
    """A kernel for `tanh`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class AsinhKernel(Protocol):
    """A kernel for `asinh`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class AcoshKernel(Protocol):
    """A kernel for `acosh`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class AtanhKernel(Protocol):
    """A kernel for `atanh`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class SigmoidKernel(Protocol):
    """A kernel for `sigmoid`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class ReluKernel(Protocol):
    """A kernel for `relu`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class SoftplusKernel(Protocol):
    """A kernel for `softplus`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class GeluKernel(Protocol):
    """A kernel for `gelu`."""

    def __call__(self, ctx: Any, x: Any, /, *, approximate: bool) -> Any:
        """Compute the outputs."""


class ErfKernel(Protocol):
    """A kernel for `erf`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class ErfcKernel(Protocol):
    """A kernel for `erfc`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class LgammaKernel(Protocol):
    """A kernel for `lgamma`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class DigammaKernel(Protocol):
    """A kernel for `digamma`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class PolygammaKernel(Protocol):
    """A kernel for `polygamma`."""

    def __call__(self, ctx: Any, x: Any, /, *, n: int) -> Any:
        """Compute the outputs."""


class AbsKernel(Protocol):
    """A kernel for `abs`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class AbsUnmarkedKernel(Protocol):
    """A kernel for `abs_unmarked`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class MarkKinkKernel(Protocol):
    """A kernel for `mark_kink`."""

    def __call__(self, ctx: Any, x: Any, mask: Any, /) -> Any:
        """Compute the outputs."""


class AtKinkKernel(Protocol):
    """A kernel for `at_kink`."""

    def __call__(self, ctx: Any, v: Any, out_grad: Any, x: Any, mask: Any, /) -> Any:
        """Compute the outputs."""


class KinkGradientKernel(Protocol):
    """A kernel for `kink_gradient`."""

    def __call__(self, ctx: Any, v: Any, x: Any, mask: Any, /, *, is_tangent: bool) -> Any:
        """Compute the outputs."""


class KinkNanKernel(Protocol):
    """A kernel for `kink_nan`."""

    def __call__(self, ctx: Any, v: Any, x: Any, mask: Any, /) -> Any:
        """Compute the outputs."""


class RealKernel(Protocol):
    """A kernel for `real`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class ImagKernel(Protocol):
    """A kernel for `imag`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class ConjKernel(Protocol):
    """A kernel for `conj`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class AngleKernel(Protocol):
    """A kernel for `angle`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class SignKernel(Protocol):
    """A kernel for `sign`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class FloorKernel(Protocol):
    """A kernel for `floor`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class CeilKernel(Protocol):
    """A kernel for `ceil`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class TruncKernel(Protocol):
    """A kernel for `trunc`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class RoundKernel(Protocol):
    """A kernel for `round`."""

    def __call__(self, ctx: Any, x: Any, /, *, decimals: int) -> Any:
        """Compute the outputs."""


class FloorDivideKernel(Protocol):
    """A kernel for `floor_divide`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class RemainderKernel(Protocol):
    """A kernel for `remainder`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class MaximumKernel(Protocol):
    """A kernel for `maximum`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class MinimumKernel(Protocol):
    """A kernel for `minimum`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class ClipKernel(Protocol):
    """A kernel for `clip`."""

    def __call__(self, ctx: Any, x: Any, min: Any, max: Any, /) -> Any:
        """Compute the outputs."""


class ComplexKernel(Protocol):
    """A kernel for `complex`."""

    def __call__(self, ctx: Any, real: Any, imag: Any, /) -> Any:
        """Compute the outputs."""


class CastKernel(Protocol):
    """A kernel for `cast`."""

    def __call__(self, ctx: Any, x: Any, /, *, dtype: DType) -> Any:
        """Compute the outputs."""


class CastNumberKernel(Protocol):
    """A kernel for `cast_number`."""

    def __call__(self, ctx: Any, x: Any, /, *, dtype: DType) -> Any:
        """Compute the outputs."""


class StopGradientKernel(Protocol):
    """A kernel for `stop_gradient`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class TransferKernel(Protocol):
    """A kernel for `transfer`."""

    def __call__(self, ctx: Any, x: Any, /, *, device: str) -> Any:
        """Compute the outputs."""


class WhereKernel(Protocol):
    """A kernel for `where`."""

    def __call__(self, ctx: Any, condition: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class EqualKernel(Protocol):
    """A kernel for `equal`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class NotEqualKernel(Protocol):
    """A kernel for `not_equal`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class LessThanKernel(Protocol):
    """A kernel for `less_than`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class LessEqualKernel(Protocol):
    """A kernel for `less_equal`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class GreaterThanKernel(Protocol):
    """A kernel for `greater_than`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class GreaterEqualKernel(Protocol):
    """A kernel for `greater_equal`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class BitwiseAndKernel(Protocol):
    """A kernel for `bitwise_and`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class BitwiseOrKernel(Protocol):
    """A kernel for `bitwise_or`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class BitwiseNotKernel(Protocol):
    """A kernel for `bitwise_not`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class BitwiseXorKernel(Protocol):
    """A kernel for `bitwise_xor`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class BitwiseLeftShiftKernel(Protocol):
    """A kernel for `bitwise_left_shift`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class BitwiseRightShiftKernel(Protocol):
    """A kernel for `bitwise_right_shift`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class LogicalAndKernel(Protocol):
    """A kernel for `logical_and`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class LogicalOrKernel(Protocol):
    """A kernel for `logical_or`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class LogicalXorKernel(Protocol):
    """A kernel for `logical_xor`."""

    def __call__(self, ctx: Any, x: Any, y: Any, /) -> Any:
        """Compute the outputs."""


class LogicalNotKernel(Protocol):
    """A kernel for `logical_not`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class IsnanKernel(Protocol):
    """A kernel for `isnan`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class IsinfKernel(Protocol):
    """A kernel for `isinf`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class IsfiniteKernel(Protocol):
    """A kernel for `isfinite`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class SignbitKernel(Protocol):
    """A kernel for `signbit`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class SumKernel(Protocol):
    """A kernel for `sum`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        """Compute the outputs."""


class MeanKernel(Protocol):
    """A kernel for `mean`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        """Compute the outputs."""


class ProdKernel(Protocol):
    """A kernel for `prod`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        """Compute the outputs."""


class ProdGradKernel(Protocol):
    """A kernel for `prod_grad`."""

    def __call__(self, ctx: Any, x: Any, out_grad: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        """Compute the outputs."""


class MaxKernel(Protocol):
    """A kernel for `max`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        """Compute the outputs."""


class MinKernel(Protocol):
    """A kernel for `min`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        """Compute the outputs."""


class VarKernel(Protocol):
    """A kernel for `var`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        axis: tuple[int, ...] | None,
        ddof: float,
        keepdim: bool,
    ) -> Any:
        """Compute the outputs."""


class StdKernel(Protocol):
    """A kernel for `std`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        axis: tuple[int, ...] | None,
        ddof: float,
        keepdim: bool,
    ) -> Any:
        """Compute the outputs."""


class LogsumexpKernel(Protocol):
    """A kernel for `logsumexp`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        """Compute the outputs."""


class SoftmaxKernel(Protocol):
    """A kernel for `softmax`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        """Compute the outputs."""


class LogSoftmaxKernel(Protocol):
    """A kernel for `log_softmax`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        """Compute the outputs."""


class CumsumKernel(Protocol):
    """A kernel for `cumsum`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: int | None) -> Any:
        """Compute the outputs."""


class CumprodKernel(Protocol):
    """A kernel for `cumprod`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: int | None) -> Any:
        """Compute the outputs."""


class CumprodDerivativeKernel(Protocol):
    """A kernel for `cumprod_derivative`."""

    def __call__(self, ctx: Any, x: Any, v: Any, /, *, transposed: bool) -> Any:
        """Compute the outputs."""


class CumprodCurvatureKernel(Protocol):
    """A kernel for `cumprod_curvature`."""

    def __call__(self, ctx: Any, x: Any, weights: Any, v: Any, /) -> Any:
        """Compute the outputs."""


class DiffKernel(Protocol):
    """A kernel for `diff`."""

    def __call__(self, ctx: Any, x: Any, /, *, n: int, axis: int) -> Any:
        """Compute the outputs."""


class ArgmaxKernel(Protocol):
    """A kernel for `argmax`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: int | None, keepdim: bool) -> Any:
        """Compute the outputs."""


class ArgminKernel(Protocol):
    """A kernel for `argmin`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: int | None, keepdim: bool) -> Any:
        """Compute the outputs."""


class AnyKernel(Protocol):
    """A kernel for `any`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        """Compute the outputs."""


class AllKernel(Protocol):
    """A kernel for `all`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None, keepdim: bool) -> Any:
        """Compute the outputs."""


class SortKernel(Protocol):
    """A kernel for `sort`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: int | None) -> Any:
        """Compute the outputs."""


class ArgsortKernel(Protocol):
    """A kernel for `argsort`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: int | None) -> Any:
        """Compute the outputs."""


class TopkKernel(Protocol):
    """A kernel for `topk`."""

    def __call__(self, ctx: Any, x: Any, /, *, k: int, axis: int, largest: bool) -> tuple[Any, Any]:
        """Compute the outputs."""


class ReshapeKernel(Protocol):
    """A kernel for `reshape`."""

    def __call__(self, ctx: Any, x: Any, /, *, shape: tuple[int, ...]) -> Any:
        """Compute the outputs."""


class SqueezeKernel(Protocol):
    """A kernel for `squeeze`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        """Compute the outputs."""


class UnsqueezeKernel(Protocol):
    """A kernel for `unsqueeze`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...]) -> Any:
        """Compute the outputs."""


class ExpandKernel(Protocol):
    """A kernel for `expand`."""

    def __call__(self, ctx: Any, x: Any, /, *, shape: tuple[int, ...]) -> Any:
        """Compute the outputs."""


class TransposeKernel(Protocol):
    """A kernel for `transpose`."""

    def __call__(self, ctx: Any, x: Any, /, *, axes: tuple[int, ...] | None) -> Any:
        """Compute the outputs."""


class MoveaxisKernel(Protocol):
    """A kernel for `moveaxis`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        source: tuple[int, ...],
        destination: tuple[int, ...],
    ) -> Any:
        """Compute the outputs."""


class MatrixTransposeKernel(Protocol):
    """A kernel for `matrix_transpose`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class AdjointKernel(Protocol):
    """A kernel for `adjoint`."""

    def __call__(self, ctx: Any, x: Any, /) -> Any:
        """Compute the outputs."""


class TrilKernel(Protocol):
    """A kernel for `tril`."""

    def __call__(self, ctx: Any, x: Any, /, *, diagonal: int) -> Any:
        """Compute the outputs."""


class TriuKernel(Protocol):
    """A kernel for `triu`."""

    def __call__(self, ctx: Any, x: Any, /, *, diagonal: int) -> Any:
        """Compute the outputs."""


class DiagonalKernel(Protocol):
    """A kernel for `diagonal`."""

    def __call__(self, ctx: Any, x: Any, /, *, offset: int, axis1: int, axis2: int) -> Any:
        """Compute the outputs."""


class DiagonalGradKernel(Protocol):
    """A kernel for `diagonal_grad`."""

    def __call__(
        self,
        ctx: Any,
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

    def __call__(self, ctx: Any, x: Any, /, *, offset: int, axis1: int, axis2: int) -> Any:
        """Compute the outputs."""


class ConcatKernel(Protocol):
    """A kernel for `concat`."""

    def __call__(self, ctx: Any, x: list[Any], /, *, axis: int | None) -> Any:
        """Compute the outputs."""


class ConcatGradKernel(Protocol):
    """A kernel for `concat_grad`."""

    def __call__(self, ctx: Any, x: list[Any], out_grad: Any, /, *, axis: int | None) -> list[Any]:
        """Compute the outputs."""


class StackKernel(Protocol):
    """A kernel for `stack`."""

    def __call__(self, ctx: Any, x: list[Any], /, *, axis: int) -> Any:
        """Compute the outputs."""


class UnstackKernel(Protocol):
    """A kernel for `unstack`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: int) -> list[Any]:
        """Compute the outputs."""


class SplitKernel(Protocol):
    """A kernel for `split`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        indices_or_sections: int | tuple[int, ...],
        axis: int,
    ) -> list[Any]:
        """Compute the outputs."""


class FlipKernel(Protocol):
    """A kernel for `flip`."""

    def __call__(self, ctx: Any, x: Any, /, *, axis: tuple[int, ...] | None) -> Any:
        """Compute the outputs."""


class RollKernel(Protocol):
    """A kernel for `roll`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        shift: tuple[int, ...],
        axis: tuple[int, ...] | None,
    ) -> Any:
        """Compute the outputs."""


class TileKernel(Protocol):
    """A kernel for `tile`."""

    def __call__(self, ctx: Any, x: Any, /, *, reps: tuple[int, ...]) -> Any:
        """Compute the outputs."""


class RepeatKernel(Protocol):
    """A kernel for `repeat`."""

    def __call__(self, ctx: Any, x: Any, /, *, repeats: tuple[int, ...], axis: int | None) -> Any:
        """Compute the outputs."""


class PadKernel(Protocol):
    """A kernel for `pad`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        pad_width: Any,
        mode: Literal["constant", "edge", "reflect", "symmetric", "wrap"],
        constant_values: Any,
    ) -> Any:
        """Compute the outputs."""


class DiagKernel(Protocol):
    """A kernel for `diag`."""

    def __call__(self, ctx: Any, x: Any, /, *, k: int) -> Any:
        """Compute the outputs."""


class GatherKernel(Protocol):
    """A kernel for `gather`."""

    def __call__(self, ctx: Any, x: Any, indices: Any, /, *, axis: int | None) -> Any:
        """Compute the outputs."""


class TakeAlongAxisKernel(Protocol):
    """A kernel for `take_along_axis`."""

    def __call__(self, ctx: Any, x: Any, indices: Any, /, *, axis: int | None) -> Any:
        """Compute the outputs."""


class PutAlongAxisKernel(Protocol):
    """A kernel for `put_along_axis`."""

    def __call__(self, ctx: Any, x: Any, indices: Any, values: Any, /, *, axis: int | None) -> Any:
        """Compute the outputs."""


class ScatterAddKernel(Protocol):
    """A kernel for `scatter_add`."""

    def __call__(self, ctx: Any, x: Any, indices: Any, values: Any, /, *, axis: int | None) -> Any:
        """Compute the outputs."""


class OneHotKernel(Protocol):
    """A kernel for `one_hot`."""

    def __call__(self, ctx: Any, indices: Any, /, *, num_classes: int, dtype: DType) -> Any:
        """Compute the outputs."""


class CheckedClassesKernel(Protocol):
    """A kernel for `checked_classes`."""

    def __call__(self, ctx: Any, indices: Any, /, *, num_classes: int) -> Any:
        """Compute the outputs."""


class IndexAddKernel(Protocol):
    """A kernel for `index_add`."""

    def __call__(self, ctx: Any, x: Any, index: Any, value: Any, /, *, axis: int) -> Any:
        """Compute the outputs."""


class GetitemKernel(Protocol):
    """A kernel for `getitem`."""

    def __call__(self, ctx: Any, x: Any, indices: list[Any], /, *, key: tuple[Any, ...]) -> Any:
        """Compute the outputs."""


class AddItemsKernel(Protocol):
    """A kernel for `add_items`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        indices: list[Any],
        /,
        *,
        key: tuple[Any, ...],
        shape: tuple[int, ...],
    ) -> Any:
        """Compute the outputs."""


class AddAtKernel(Protocol):
    """A kernel for `add_at`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        value: Any,
        indices: list[Any],
        /,
        *,
        key: tuple[Any, ...],
    ) -> Any:
        """Compute the outputs."""


class SetitemKernel(Protocol):
    """A kernel for `setitem`."""

    def __call__(
        self,
        ctx: Any,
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
        ctx: Any,
        indices: list[Any],
        out_grad: Any,
        /,
        *,
        key: tuple[Any, ...],
    ) -> tuple[Any, Any]:
        """Compute the outputs."""


class NonzeroKernel(Protocol):
    """A kernel for `nonzero`."""

    def __call__(self, ctx: Any, x: Any, /) -> list[Any]:
        """Compute the outputs."""


class UniqueAllKernel(Protocol):
    """A kernel for `unique_all`."""

    def __call__(self, ctx: Any, x: Any, /) -> tuple[Any, Any, Any, Any]:
        """Compute the outputs."""


class SearchsortedKernel(Protocol):
    """A kernel for `searchsorted`."""

    def __call__(self, ctx: Any, x: Any, values: Any, /, *, side: Literal["left", "right"]) -> Any:
        """Compute the outputs."""


class FftKernel(Protocol):
    """A kernel for `fft`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        n: int | None,
        axis: int,
        norm: Literal["backward", "ortho", "forward"],
    ) -> Any:
        """Compute the outputs."""


class FftGradKernel(Protocol):
    """A kernel for `fft_grad`."""

    def __call__(self, ctx: Any, x: Any, out_grad: Any, /, *, axis: int, norm: str) -> Any:
        """Compute the outputs."""


class IfftKernel(Protocol):
    """A kernel for `ifft`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        n: int | None,
        axis: int,
        norm: Literal["backward", "ortho", "forward"],
    ) -> Any:
        """Compute the outputs."""


class IfftGradKernel(Protocol):
    """A kernel for `ifft_grad`."""

    def __call__(self, ctx: Any, x: Any, out_grad: Any, /, *, axis: int, norm: str) -> Any:
        """Compute the outputs."""


class RfftKernel(Protocol):
    """A kernel for `rfft`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        n: int | None,
        axis: int,
        norm: Literal["backward", "ortho", "forward"],
    ) -> Any:
        """Compute the outputs."""


class RfftGradKernel(Protocol):
    """A kernel for `rfft_grad`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        out_grad: Any,
        /,
        *,
        n: int | None,
        axis: int,
        norm: str,
    ) -> Any:
        """Compute the outputs."""


class IrfftKernel(Protocol):
    """A kernel for `irfft`."""

    def __call__(
        self,
        ctx: Any,
        x: Any,
        /,
        *,
        n: int | None,
        axis: int,
        norm: Literal["backward", "ortho", "forward"],
    ) -> Any:
        """Compute the outputs."""


class IrfftGradKernel(Protocol):
    """A kernel for `irfft_grad`."""

    def __call__(self, ctx: Any, x: Any, out_grad: Any, /, *, axis: int, norm: str) -> Any:
        """Compute the outputs."""


class ZerosKernel(Protocol):
    """A kernel for `zeros`."""

    def __call__(
        self,
        ctx: Any,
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
        ctx: Any,
        /,
        *,
        shape: tuple[int, ...],
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        """Compute the outputs."""


class EmptyKernel(Protocol):
    """A kernel for `empty`."""

    def __call__(
        self,
        ctx: Any,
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
        ctx: Any,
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
        ctx: Any,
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
        ctx: Any,
        /,
        *,
        start: Scalar,
        stop: Scalar | None,
        step: Scalar,
        dtype: DType | None,
        device: str | None,
    ) -> Any:
        """Compute the outputs."""


class LinspaceKernel(Protocol):
    """A kernel for `linspace`."""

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
        device: str | None,
    ) -> Any:
        """Compute the outputs."""


class ZerosLikeKernel(Protocol):
    """A kernel for `zeros_like`."""

    def __call__(self, ctx: Any, x: Any, /, *, dtype: DType | None) -> Any:
        """Compute the outputs."""


class OnesLikeKernel(Protocol):
    """A kernel for `ones_like`."""

    def __call__(self, ctx: Any, x: Any, /, *, dtype: DType | None) -> Any:
        """Compute the outputs."""


class EmptyLikeKernel(Protocol):
    """A kernel for `empty_like`."""

    def __call__(self, ctx: Any, x: Any, /, *, dtype: DType | None) -> Any:
        """Compute the outputs."""


class FullLikeKernel(Protocol):
    """A kernel for `full_like`."""

    def __call__(self, ctx: Any, x: Any, /, *, fill_value: Scalar, dtype: DType | None) -> Any:
        """Compute the outputs."""
