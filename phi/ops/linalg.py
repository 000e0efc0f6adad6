# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The linalg ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Meta, Operand, Wrapper
from phi.ops.results import ComplexSchurResult as ComplexSchurResult
from phi.ops.results import EighGeneralizedResult as EighGeneralizedResult
from phi.ops.results import EighResult as EighResult
from phi.ops.results import EigResult as EigResult
from phi.ops.results import LstsqGradResult as LstsqGradResult
from phi.ops.results import LstsqResult as LstsqResult
from phi.ops.results import LuResult as LuResult
from phi.ops.results import LuUnpackResult as LuUnpackResult
from phi.ops.results import PolarResult as PolarResult
from phi.ops.results import QrResult as QrResult
from phi.ops.results import SchurResult as SchurResult
from phi.ops.results import SlogdetResult as SlogdetResult
from phi.ops.results import SvdResult as SvdResult

_PLACE = _rt.Place("ops.yaml")
_ops = _rt.hooks.ops
_keys = _rt.keys
_freeze = _rt.freeze


@overload
def matmul(x: Data, y: Data) -> Array: ...
@overload
def matmul(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def matmul(x: Data, y: Wrapper) -> Wrapper: ...
def matmul(x: Operand, y: Operand) -> Any:
    """Multiply matrices, as `x @ y` does.

    A 1-D operand is one vector: a row on the left, a column on the right.

    Args:
        x: The left factor.
        y: The right factor.

    Returns:
        out: The product.

    Shapes: (..., m?, k), (..., k, n?) -> (..., m?, n?)
    Dtypes: bool, integer, float16, bfloat16, float32, float64, complex64, complex128

    >>> phi.matmul([[1, 2], [3, 4]], [1, 1])
    array([3, 7])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_matmul.plans.get(_key) or _rt.plan(_op_matmul, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_matmul, (x, y), ())
    return _run(x, y)


def _infer_matmul(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_matmul, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_matmul(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = None
    y_grad: Any = None
    if _needs[0]:
        x_grad = _ops.matmul(out_grad, _ops.adjoint(y))
    if _needs[1]:
        y_grad = _ops.matmul(_ops.adjoint(x), out_grad)
    return (x_grad, y_grad)


_shapes_matmul = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m?", "k"), _rt.Pattern("y", ..., "k", "n?")),
    (_rt.Pattern("out", ..., "m?", "n?"),),
)
_op_matmul = _rt.Op(
    "matmul",
    matmul,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "bfloat16", "floating", "complex")),
    infer=_infer_matmul,
    shapes=_shapes_matmul,
    backward=_rt.Backward(_backward_matmul, saves={"x": (1,), "y": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.reductions:matmul", _PLACE),
)


@overload
def cholesky(x: Data, upper: bool = False) -> Array: ...
@overload
def cholesky(x: Wrapper, upper: bool = False) -> Wrapper: ...
def cholesky(x: Operand, upper: bool = False) -> Any:
    """Factor a Hermitian positive definite matrix as $A = LL^H$, or with `upper` as $A = U^HU$.

    Only the triangle that `upper` names is read, and the factor's other triangle is zero. A
    matrix that is not positive definite, or not finite, raises `LinAlgError`. The gradient is
    symmetrised, so it holds for Hermitian perturbations.

    Args:
        x: A matrix, or a batch of them.
        upper: Whether the triangle is the upper one, and not the lower.

    Returns:
        out: The triangular factor. Its diagonal is positive.

    Shapes: (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.cholesky([[4.0, 2.0], [2.0, 5.0]])
    array([[2., 0.],
           [1., 2.]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(upper))
        _run = _op_cholesky.plans.get(_key) or _rt.plan(_op_cholesky, _key, (x,), (upper,))
    except _rt.Traced:
        _run = _rt.bridged(_op_cholesky, (x,), (upper,))
    return _run(x)


def _infer_cholesky(x: Meta, upper: bool) -> Meta:
    _dims = _infermeta.match(_shapes_cholesky, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_cholesky(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    upper: bool,
) -> tuple[Any, ...]:
    _grads = _ops.cholesky_grad(out, out_grad, upper=upper)
    return (_grads,)


_shapes_cholesky = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_op_cholesky = _rt.Op(
    "cholesky",
    cholesky,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("upper", "bool", default=False),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_cholesky,
    shapes=_shapes_cholesky,
    backward=_rt.Backward(_backward_cholesky, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:cholesky", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("positive_definite")},
        {},
        reference=_rt.Reference("numpy.linalg:cholesky", _PLACE),
    ),
)


def cholesky_grad(out: Any, out_grad: Any, upper: bool) -> Any:
    """It is Hermitian, since only Hermitian changes of `x` are meaningful.

    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[out.__class__](out), _keys[out_grad.__class__](out_grad), _freeze(upper))
        _run = _op_cholesky_grad.plans.get(_key) or _rt.plan(
            _op_cholesky_grad,
            _key,
            (out, out_grad),
            (upper,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_cholesky_grad, (out, out_grad), (upper,))
    return _run(out, out_grad)


def _infer_cholesky_grad(out: Meta, out_grad: Meta, upper: bool) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(out)


def _compose_cholesky_grad(out: Any, out_grad: Any, upper: bool) -> Any:
    return _rt.run_rule(_op_cholesky_grad, _rule_cholesky_grad, out, out_grad, upper=upper)


_rule_cholesky_grad = _rt.Reference("phi.rules.cholesky:cholesky_grad", _PLACE)
_op_cholesky_grad = _rt.Op(
    "cholesky_grad",
    cholesky_grad,
    inputs=(_rt.Input("out"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    attributes=(_rt.Attribute("upper", "bool"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_cholesky_grad,
    composite=_compose_cholesky_grad,
    core_ranks=(2, 2),
    is_gradient=True,
    is_public=False,
)


@overload
def cholesky_solve(x: Data, y: Data, upper: bool = False) -> Array: ...
@overload
def cholesky_solve(x: Wrapper, y: Operand, upper: bool = False) -> Wrapper: ...
@overload
def cholesky_solve(x: Data, y: Wrapper, upper: bool = False) -> Wrapper: ...
def cholesky_solve(x: Operand, y: Operand, upper: bool = False) -> Any:
    """Solve $AX = B$ for the right-hand side `x`, given the Cholesky factor `y` of $A$.

    The right-hand side comes first, and is one vector if it is 1-D. Only the triangle of `y`
    that `upper` names is read. A zero on its diagonal raises `LinAlgError`.

    Args:
        x: The right-hand side, which is a matrix or one vector.
        y: The factor from `cholesky`.
        upper: Whether the triangle is the upper one, and not the lower.

    Returns:
        out: The solution.

    Shapes: (..., n, k?), (..., n, n) -> (..., n, k?)
    Dtypes: float32, float64, complex64, complex128

    >>> factor = phi.cholesky([[4.0, 2.0], [2.0, 5.0]])
    >>> phi.cholesky_solve([8.0, 12.0], factor)
    array([1., 2.])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y), _freeze(upper))
        _run = _op_cholesky_solve.plans.get(_key) or _rt.plan(
            _op_cholesky_solve,
            _key,
            (x, y),
            (upper,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_cholesky_solve, (x, y), (upper,))
    return _run(x, y)


def _infer_cholesky_solve(x: Meta, y: Meta, upper: bool) -> Meta:
    _dims = _infermeta.match(_shapes_cholesky_solve, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_cholesky_solve(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
    upper: bool,
) -> tuple[Any, ...]:
    x_grad: Any = None
    lower: Any = None
    lower_grad: Any = None
    y_grad: Any = None
    if _needs[0] or _needs[1]:
        x_grad = _ops.cholesky_solve(out_grad, y, upper)
    if _needs[1]:
        lower = _ops.adjoint(_ops.triu(y)) if upper else _ops.tril(y)
        lower_grad = _ops.negative(
            _ops.tril(
                _ops.add(
                    _ops.matmul(x_grad, _ops.matmul(_ops.adjoint(out), lower)),
                    _ops.matmul(out, _ops.matmul(_ops.adjoint(x_grad), lower)),
                ),
            ),
        )
        y_grad = _ops.adjoint(lower_grad) if upper else lower_grad
    return (x_grad, y_grad)


_shapes_cholesky_solve = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "k?"), _rt.Pattern("y", ..., "n", "n")),
    (_rt.Pattern("out", ..., "n", "k?"),),
)
_op_cholesky_solve = _rt.Op(
    "cholesky_solve",
    cholesky_solve,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("upper", "bool", default=False),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_cholesky_solve,
    shapes=_shapes_cholesky_solve,
    backward=_rt.Backward(_backward_cholesky_solve, saves={"x": (1,), "y": (1, 2)}),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:cholesky_solve", _PLACE),
    testing=_rt.Testing({"y": _rt.Sample("diagonally_dominant")}, {}),
)


@overload
def triangular_solve(
    x: Data,
    y: Data,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
) -> Array: ...
@overload
def triangular_solve(
    x: Wrapper,
    y: Operand,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
) -> Wrapper: ...
@overload
def triangular_solve(
    x: Data,
    y: Wrapper,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
) -> Wrapper: ...
def triangular_solve(
    x: Operand,
    y: Operand,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
) -> Any:
    """Solve `x @ out = y` for a triangular `x`, or `x.mT @ out = y` with `transpose`.

    Only the triangle that `upper` names is read, before any transposing, and `transpose` does
    not conjugate. With `unitriangular` the diagonal is taken to be ones; otherwise a zero on it
    raises `LinAlgError`. A 1-D `y` is one vector.

    Args:
        x: The triangular matrix.
        y: The right-hand side, which is a matrix or one vector.
        upper: Whether the triangle is the upper one, and not the lower.
        transpose: Whether to solve with the transpose of `x`.
        unitriangular: Whether to take the diagonal of `x` as ones.

    Returns:
        out: The solution.

    Shapes: (..., n, n), (..., n, k?) -> (..., n, k?)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.triangular_solve([[2.0, 1.0], [0.0, 4.0]], [4.0, 8.0])
    array([1., 2.])
    """
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[y.__class__](y),
            _freeze(upper),
            _freeze(transpose),
            _freeze(unitriangular),
        )
        _run = _op_triangular_solve.plans.get(_key) or _rt.plan(
            _op_triangular_solve,
            _key,
            (x, y),
            (upper, transpose, unitriangular),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_triangular_solve, (x, y), (upper, transpose, unitriangular))
    return _run(x, y)


def _infer_triangular_solve(
    x: Meta,
    y: Meta,
    upper: bool,
    transpose: bool,
    unitriangular: bool,
) -> Meta:
    _dims = _infermeta.match(_shapes_triangular_solve, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_triangular_solve(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
    upper: bool,
    transpose: bool,
    unitriangular: bool,
) -> tuple[Any, ...]:
    y_grad: Any = None
    product: Any = None
    whole: Any = None
    skip: Any = None
    x_grad: Any = None
    if _needs[0] or _needs[1]:
        y_grad = _ops.triangular_solve(
            _rt.if_complex(_ops.conj, x),
            out_grad,
            upper,
            not transpose,
            unitriangular,
        )
    if _needs[0]:
        product = _ops.matmul(_ops.negative(y_grad), _ops.adjoint(out))
        whole = _ops.matrix_transpose(product) if transpose else product
        skip = 1 if unitriangular else 0
        x_grad = _ops.triu(whole, skip) if upper else _ops.tril(whole, -skip)
    return (x_grad, y_grad)


_shapes_triangular_solve = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"), _rt.Pattern("y", ..., "n", "k?")),
    (_rt.Pattern("out", ..., "n", "k?"),),
)
_op_triangular_solve = _rt.Op(
    "triangular_solve",
    triangular_solve,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("upper", "bool", default=True),
        _rt.Attribute("transpose", "bool", default=False),
        _rt.Attribute("unitriangular", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_triangular_solve,
    shapes=_shapes_triangular_solve,
    backward=_rt.Backward(_backward_triangular_solve, saves={"x": (0, 2), "y": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:triangular_solve", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("diagonally_dominant")}, {}),
)


@overload
def qr(x: Data, mode: Literal["reduced", "complete", "r"] = "reduced") -> QrResult[Array]: ...
@overload
def qr(x: Wrapper, mode: Literal["reduced", "complete", "r"] = "reduced") -> QrResult[Wrapper]: ...
def qr(x: Operand, mode: Literal["reduced", "complete", "r"] = "reduced") -> Any:
    """Factor a matrix as $A = QR$, where `q` has orthonormal columns and `r` is upper triangular.

    Mode "reduced" gives `min(m, n)` columns and "complete" all `m`. Mode "r" skips `q`, which
    then has size 0. The signs are those of LAPACK's Householder QR. The gradient needs the first
    `min(m, n)` columns of `x` to be independent, and raises `LinAlgError` at a zero on the
    diagonal of `r`.

    Args:
        x: A matrix, or a batch of them.
        mode: Which columns of `q` are computed.

    Returns:
        q: The orthonormal columns.
        r: The upper triangular factor.

    Shapes: (..., m, n) -> (..., m, j), (..., k, n), where k = m if mode == "complete" else
    min(m, n), j = 0 if mode == "r" else k
    Dtypes: float32, float64, complex64, complex128

    >>> q, r = phi.qr([[3.0, 1.0], [4.0, 3.0]])
    >>> r
    array([[-5., -3.],
           [ 0.,  1.]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(mode))
        _run = _op_qr.plans.get(_key) or _rt.plan(_op_qr, _key, (x,), (mode,))
    except _rt.Traced:
        _run = _rt.bridged(_op_qr, (x,), (mode,))
    return QrResult(*_run(x))


def _infer_qr(x: Meta, mode: Literal["reduced", "complete", "r"]) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_qr, x)
    _dims.derive(
        "k",
        lambda: _dims['m'] if mode == 'complete' else _infermeta.smallest(_dims['m'], _dims['n']),
    )
    _dims.derive("j", lambda: 0 if mode == 'r' else _dims['k'])
    return (Meta(_dims.shape_of("q"), x.dtype), Meta(_dims.shape_of("r"), x.dtype))


def _backward_qr(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    q: Any,
    r: Any,
    q_grad: Any,
    r_grad: Any,
    mode: Literal["reduced", "complete", "r"],
) -> tuple[Any, ...]:
    _grads = _ops.qr_grad(x, q, r, q_grad, r_grad, mode=mode)
    return (_grads,)


_shapes_qr = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("q", ..., "m", "j"), _rt.Pattern("r", ..., "k", "n")),
)
_op_qr = _rt.Op(
    "qr",
    qr,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("q"), _rt.Output("r")),
    attributes=(
        _rt.Attribute("mode", "str", default="reduced", choices=("reduced", "complete", "r")),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_qr,
    shapes=_shapes_qr,
    backward=_rt.Backward(_backward_qr, saves={"x": (0, 1, 2)}, optional=(0, 1)),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:qr", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("well_conditioned")}, {}),
)


def qr_grad(x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, mode: str) -> Any:
    """It is exact in every mode, also for the extra columns of a complete `q`.

    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[q.__class__](q),
            _keys[r.__class__](r),
            _keys[q_grad.__class__](q_grad),
            _keys[r_grad.__class__](r_grad),
            _freeze(mode),
        )
        _run = _op_qr_grad.plans.get(_key) or _rt.plan(
            _op_qr_grad,
            _key,
            (x, q, r, q_grad, r_grad),
            (mode,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_qr_grad, (x, q, r, q_grad, r_grad), (mode,))
    return _run(x, q, r, q_grad, r_grad)


def _infer_qr_grad(
    x: Meta,
    q: Meta,
    r: Meta,
    q_grad: Meta | None,
    r_grad: Meta | None,
    mode: str,
) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_qr_grad(x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, mode: str) -> Any:
    return _rt.run_rule(_op_qr_grad, _rule_qr_grad, x, q, r, q_grad, r_grad, mode=mode)


_rule_qr_grad = _rt.Reference("phi.rules.qr:qr_grad", _PLACE)
_op_qr_grad = _rt.Op(
    "qr_grad",
    qr_grad,
    inputs=(
        _rt.Input("x"),
        _rt.Input("q"),
        _rt.Input("r"),
        _rt.Input("q_grad", optional=True),
        _rt.Input("r_grad", optional=True),
    ),
    outputs=(_rt.Output("x_grad"),),
    attributes=(_rt.Attribute("mode", "str"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_qr_grad,
    composite=_compose_qr_grad,
    core_ranks=(2, 2, 2, 2, 2),
    is_gradient=True,
    is_public=False,
)


def qr_reflection_signs(x: Any) -> Any:
    """Give -1 for each column that Householder QR leaves unreflected, and 1 for the others.

    Shapes: (..., m, n) -> (..., k), where k = min(m, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_qr_reflection_signs.plans.get(_key) or _rt.plan(
            _op_qr_reflection_signs,
            _key,
            (x,),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_qr_reflection_signs, (x,), ())
    return _run(x)


def _infer_qr_reflection_signs(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_qr_reflection_signs, x)
    _dims.derive("k", lambda: _infermeta.smallest(_dims['m'], _dims['n']))
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_qr_reflection_signs = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("out", ..., "k"),),
)
_op_qr_reflection_signs = _rt.Op(
    "qr_reflection_signs",
    qr_reflection_signs,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_qr_reflection_signs,
    shapes=_shapes_qr_reflection_signs,
    backward=_rt.CONSTANT,
    lowering=_rt.Reference("phi.compiler.lowerings.factors:qr_reflection_signs", _PLACE),
    is_public=False,
)


@overload
def lu(x: Data, pivot: bool = True) -> LuResult[Array]: ...
@overload
def lu(x: Wrapper, pivot: bool = True) -> LuResult[Wrapper]: ...
def lu(x: Operand, pivot: bool = True) -> Any:
    """Factor a matrix as $A = PLU$, with partial pivoting unless `pivot` is false.

    `out` holds `U` and, below its diagonal, the unit lower triangle `L`; `lu_unpack` separates
    them. Row `i` was swapped with row `pivots[i] - 1`, in order: these are SciPy's pivots plus
    1. A singular matrix does not raise. `infos` gives the position of its first zero pivot, from
    1, and is 0 for the others.

    Args:
        x: A matrix, or a batch of them.
        pivot: Whether rows are swapped.

    Returns:
        out: Both factors, packed into one matrix.
        pivots: The row with which each was swapped, counted from 1.
        infos: The position of the first zero pivot, or 0.

    Shapes: (..., m, n) -> (..., m, n), (..., k), (...), where k = min(m, n)
    Dtypes: float32, float64, complex64, complex128

    >>> out, pivots, infos = phi.lu([[1.0, 2.0], [4.0, 4.0]])
    >>> out
    array([[4.  , 4.  ],
           [0.25, 1.  ]])
    >>> pivots
    array([2, 2], dtype=int32)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(pivot))
        _run = _op_lu.plans.get(_key) or _rt.plan(_op_lu, _key, (x,), (pivot,))
    except _rt.Traced:
        _run = _rt.bridged(_op_lu, (x,), (pivot,))
    return LuResult(*_run(x))


def _infer_lu(x: Meta, pivot: bool) -> tuple[Meta, Meta, Meta]:
    _dims = _infermeta.match(_shapes_lu, x)
    _dims.derive("k", lambda: _infermeta.smallest(_dims['m'], _dims['n']))
    return (
        Meta(_dims.shape_of("out"), x.dtype),
        Meta(_dims.shape_of("pivots"), "int32"),
        Meta(_dims.shape_of("infos"), "int32"),
    )


def _backward_lu(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    pivots: Any,
    infos: Any,
    out_grad: Any,
    pivots_grad: Any,
    infos_grad: Any,
    pivot: bool,
) -> tuple[Any, ...]:
    _grads = _ops.lu_grad(out, pivots, out_grad)
    return (_grads,)


_shapes_lu = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("out", ..., "m", "n"), _rt.Pattern("pivots", ..., "k"), _rt.Pattern("infos", ...)),
)
_op_lu = _rt.Op(
    "lu",
    lu,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"), _rt.Output("pivots"), _rt.Output("infos")),
    attributes=(_rt.Attribute("pivot", "bool", default=True),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_lu,
    shapes=_shapes_lu,
    backward=_rt.Backward(_backward_lu, saves={"x": (1, 2)}, optional=(1, 2)),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:lu", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("diagonally_dominant")}, {}),
)


def lu_grad(out: Any, pivots: Any, out_grad: Any) -> Any:
    """The pivots are held fixed. A zero pivot before the last raises `LinAlgError`."""
    try:
        _key = (
            _keys[out.__class__](out),
            _keys[pivots.__class__](pivots),
            _keys[out_grad.__class__](out_grad),
        )
        _run = _op_lu_grad.plans.get(_key) or _rt.plan(
            _op_lu_grad,
            _key,
            (out, pivots, out_grad),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_lu_grad, (out, pivots, out_grad), ())
    return _run(out, pivots, out_grad)


def _infer_lu_grad(out: Meta, pivots: Meta, out_grad: Meta) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(out)


def _compose_lu_grad(out: Any, pivots: Any, out_grad: Any) -> Any:
    return _rt.run_rule(_op_lu_grad, _rule_lu_grad, out, pivots, out_grad)


_rule_lu_grad = _rt.Reference("phi.rules.lu:lu_grad", _PLACE)
_op_lu_grad = _rt.Op(
    "lu_grad",
    lu_grad,
    inputs=(_rt.Input("out"), _rt.Input("pivots"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    infer=_infer_lu_grad,
    composite=_compose_lu_grad,
    core_ranks=(2, 1, 2),
    is_gradient=True,
    is_public=False,
)


@overload
def lu_unpack(
    x: Data,
    y: Data,
    unpack_ludata: bool = True,
    unpack_pivots: bool = True,
) -> LuUnpackResult[Array]: ...
@overload
def lu_unpack(
    x: Wrapper,
    y: Operand,
    unpack_ludata: bool = True,
    unpack_pivots: bool = True,
) -> LuUnpackResult[Wrapper]: ...
@overload
def lu_unpack(
    x: Data,
    y: Wrapper,
    unpack_ludata: bool = True,
    unpack_pivots: bool = True,
) -> LuUnpackResult[Wrapper]: ...
def lu_unpack(
    x: Operand,
    y: Operand,
    unpack_ludata: bool = True,
    unpack_pivots: bool = True,
) -> Any:
    """Turn the result `x` and pivots `y` of `lu` into matrices with `A = pmat @ l @ u`.

    The pivots must be int32 and lie between 1 and `m`. An output that is switched off has size
    0.

    Args:
        x: The packed factors from `lu`.
        y: The pivots from `lu`.
        unpack_ludata: Whether to compute `l` and `u`.
        unpack_pivots: Whether to compute `pmat`.

    Returns:
        pmat: The permutation matrix.
        l: The unit lower triangular factor.
        u: The upper triangular factor.

    Shapes: (..., m, n), (..., k) -> (..., p, p), (..., m, j), (..., j, n), where k = min(m, n),
    p = m if unpack_pivots else 0, j = k if unpack_ludata else 0
    Dtypes: float32, float64, complex64, complex128

    >>> out, pivots, _ = phi.lu([[1.0, 2.0], [4.0, 4.0]])
    >>> pmat, l, u = phi.lu_unpack(out, pivots)
    >>> pmat @ l @ u
    array([[1., 2.],
           [4., 4.]])
    """
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[y.__class__](y),
            _freeze(unpack_ludata),
            _freeze(unpack_pivots),
        )
        _run = _op_lu_unpack.plans.get(_key) or _rt.plan(
            _op_lu_unpack,
            _key,
            (x, y),
            (unpack_ludata, unpack_pivots),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_lu_unpack, (x, y), (unpack_ludata, unpack_pivots))
    return LuUnpackResult(*_run(x, y))


def _infer_lu_unpack(
    x: Meta,
    y: Meta,
    unpack_ludata: bool,
    unpack_pivots: bool,
) -> tuple[Meta, Meta, Meta]:
    _dims = _infermeta.match(_shapes_lu_unpack, x, y)
    _dims.derive("k", lambda: _infermeta.smallest(_dims['m'], _dims['n']))
    _dims.derive("p", lambda: _dims['m'] if unpack_pivots else 0)
    _dims.derive("j", lambda: _dims['k'] if unpack_ludata else 0)
    return (
        Meta(_dims.shape_of("pmat"), x.dtype),
        Meta(_dims.shape_of("l"), x.dtype),
        Meta(_dims.shape_of("u"), x.dtype),
    )


def _backward_lu_unpack(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    pmat: Any,
    l: Any,
    u: Any,
    pmat_grad: Any,
    l_grad: Any,
    u_grad: Any,
    unpack_ludata: bool,
    unpack_pivots: bool,
) -> tuple[Any, ...]:
    _grads = _ops.lu_unpack_grad(l_grad, u_grad, unpack_ludata=unpack_ludata)
    return (_grads, None)


_shapes_lu_unpack = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"), _rt.Pattern("y", ..., "k")),
    (
        _rt.Pattern("pmat", ..., "p", "p"),
        _rt.Pattern("l", ..., "m", "j"),
        _rt.Pattern("u", ..., "j", "n"),
    ),
)
_op_lu_unpack = _rt.Op(
    "lu_unpack",
    lu_unpack,
    inputs=(_rt.Input("x"), _rt.Input("y", promoted=False, dtypes=_rt.dtypes.expand(("int32",)))),
    outputs=(_rt.Output("pmat"), _rt.Output("l"), _rt.Output("u")),
    attributes=(
        _rt.Attribute("unpack_ludata", "bool", default=True),
        _rt.Attribute("unpack_pivots", "bool", default=True),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_lu_unpack,
    shapes=_shapes_lu_unpack,
    backward=_rt.Backward(_backward_lu_unpack, saves={"x": ()}, optional=(0,)),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:lu_unpack", _PLACE),
    testing=_rt.Testing({"y": _rt.Sample("pivots")}, {}),
)


def lu_unpack_grad(l_grad: Any, u_grad: Any, unpack_ludata: bool) -> Any:
    """Each triangle of `x` gets the gradient of its own factor."""
    try:
        _key = (
            _keys[l_grad.__class__](l_grad),
            _keys[u_grad.__class__](u_grad),
            _freeze(unpack_ludata),
        )
        _run = _op_lu_unpack_grad.plans.get(_key) or _rt.plan(
            _op_lu_unpack_grad,
            _key,
            (l_grad, u_grad),
            (unpack_ludata,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_lu_unpack_grad, (l_grad, u_grad), (unpack_ludata,))
    return _run(l_grad, u_grad)


def _infer_lu_unpack_grad(l_grad: Meta, u_grad: Meta, unpack_ludata: bool) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:from_factors", _PLACE)
    return _function.call_checked(l_grad, u_grad)


def _compose_lu_unpack_grad(l_grad: Any, u_grad: Any, unpack_ludata: bool) -> Any:
    return _rt.run_rule(
        _op_lu_unpack_grad,
        _rule_lu_unpack_grad,
        l_grad,
        u_grad,
        unpack_ludata=unpack_ludata,
    )


_rule_lu_unpack_grad = _rt.Reference("phi.rules.lu:lu_unpack_grad", _PLACE)
_op_lu_unpack_grad = _rt.Op(
    "lu_unpack_grad",
    lu_unpack_grad,
    inputs=(_rt.Input("l_grad"), _rt.Input("u_grad")),
    outputs=(_rt.Output("x_grad"),),
    attributes=(_rt.Attribute("unpack_ludata", "bool"),),
    infer=_infer_lu_unpack_grad,
    composite=_compose_lu_unpack_grad,
    core_ranks=(2, 2),
    is_gradient=True,
    is_public=False,
)


def swap_rows(x: Any, pivots: Any, inverse: bool = False, check: bool = False) -> Any:
    """Make the row swaps of `lu` pivots, which gives `P.mT @ x`, or undo them for `P @ x`.

    Shapes: (..., m, n), (..., k) -> (..., m, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[pivots.__class__](pivots),
            _freeze(inverse),
            _freeze(check),
        )
        _run = _op_swap_rows.plans.get(_key) or _rt.plan(
            _op_swap_rows,
            _key,
            (x, pivots),
            (inverse, check),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_swap_rows, (x, pivots), (inverse, check))
    return _run(x, pivots)


def _infer_swap_rows(x: Meta, pivots: Meta, inverse: bool, check: bool) -> Meta:
    _dims = _infermeta.match(_shapes_swap_rows, x, pivots)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_swap_rows(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    pivots: Any,
    out: Any,
    out_grad: Any,
    inverse: bool,
    check: bool,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.swap_rows(out_grad, pivots, not inverse)
    return (x_grad, None)


_shapes_swap_rows = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"), _rt.Pattern("pivots", ..., "k")),
    (_rt.Pattern("out", ..., "m", "n"),),
)
_op_swap_rows = _rt.Op(
    "swap_rows",
    swap_rows,
    inputs=(
        _rt.Input("x"),
        _rt.Input("pivots", promoted=False, dtypes=_rt.dtypes.expand(("int32",))),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("inverse", "bool", default=False),
        _rt.Attribute("check", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_swap_rows,
    shapes=_shapes_swap_rows,
    backward=_rt.Backward(_backward_swap_rows, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:swap_rows", _PLACE),
    is_public=False,
    testing=_rt.Testing({"pivots": _rt.Sample("pivots")}, {}),
)


@overload
def lu_solve(b: Data, lu: Data, pivots: Data, trans: Literal["N", "T", "C"] = "N") -> Array: ...
@overload
def lu_solve(
    b: Wrapper,
    lu: Operand,
    pivots: Operand,
    trans: Literal["N", "T", "C"] = "N",
) -> Wrapper: ...
@overload
def lu_solve(
    b: Data,
    lu: Wrapper,
    pivots: Operand,
    trans: Literal["N", "T", "C"] = "N",
) -> Wrapper: ...
@overload
def lu_solve(
    b: Data,
    lu: Data,
    pivots: Wrapper,
    trans: Literal["N", "T", "C"] = "N",
) -> Wrapper: ...
def lu_solve(b: Operand, lu: Operand, pivots: Operand, trans: Literal["N", "T", "C"] = "N") -> Any:
    """Solve $AX = B$, given the result `lu` and the `pivots` of `phi.lu` for $A$.

    With `trans` "T" the matrix is $A^T$, and with "C" it is $A^H$. A 1-D `b` is one vector. A
    zero pivot raises `LinAlgError`.

    Args:
        b: The right-hand side, which is a matrix or one vector.
        lu: The packed factors from `phi.lu`.
        pivots: The pivots from `phi.lu`.
        trans: Whether to use the matrix, its transpose or its adjoint.

    Returns:
        out: The solution.

    Shapes: (..., n, k?), (..., n, n), (..., n) -> (..., n, k?)
    Dtypes: float32, float64, complex64, complex128

    >>> lu, pivots, _ = phi.lu([[1.0, 2.0], [4.0, 4.0]])
    >>> phi.lu_solve([5.0, 12.0], lu, pivots)
    array([1., 2.])
    """
    try:
        _key = (
            _keys[b.__class__](b),
            _keys[lu.__class__](lu),
            _keys[pivots.__class__](pivots),
            _freeze(trans),
        )
        _run = _op_lu_solve.plans.get(_key) or _rt.plan(
            _op_lu_solve,
            _key,
            (b, lu, pivots),
            (trans,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_lu_solve, (b, lu, pivots), (trans,))
    return _run(b, lu, pivots)


def _infer_lu_solve(b: Meta, lu: Meta, pivots: Meta, trans: Literal["N", "T", "C"]) -> Meta:
    _dims = _infermeta.match(_shapes_lu_solve, b, lu, pivots)
    return Meta(_dims.shape_of("out"), b.dtype)


def _compose_lu_solve(b: Any, lu: Any, pivots: Any, trans: Literal["N", "T", "C"]) -> Any:
    return _rt.run_rule(_op_lu_solve, _rule_lu_solve, b, lu, pivots, trans=trans)


_shapes_lu_solve = _rt.ShapeSignature(
    (
        _rt.Pattern("b", ..., "n", "k?"),
        _rt.Pattern("lu", ..., "n", "n"),
        _rt.Pattern("pivots", ..., "n"),
    ),
    (_rt.Pattern("out", ..., "n", "k?"),),
)
_rule_lu_solve = _rt.Reference("phi.composites.linalg:lu_solve", _PLACE)
_op_lu_solve = _rt.Op(
    "lu_solve",
    lu_solve,
    inputs=(
        _rt.Input("b"),
        _rt.Input("lu"),
        _rt.Input("pivots", promoted=False, dtypes=_rt.dtypes.expand(("int32",))),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("trans", "str", default="N", choices=("N", "T", "C")),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_lu_solve,
    shapes=_shapes_lu_solve,
    composite=_compose_lu_solve,
    testing=_rt.Testing(
        {"lu": _rt.Sample("diagonally_dominant"), "pivots": _rt.Sample("pivots")},
        {},
    ),
)


@overload
def solve(x: Data, y: Data) -> Array: ...
@overload
def solve(x: Wrapper, y: Operand) -> Wrapper: ...
@overload
def solve(x: Data, y: Wrapper) -> Wrapper: ...
def solve(x: Operand, y: Operand) -> Any:
    """Solve `x @ out = y` for a square `x`, by LU with partial pivoting.

    A 1-D `y` is one vector; anything else is a matrix. A singular `x` raises `LinAlgError`.

    Args:
        x: A matrix, or a batch of them.
        y: The right-hand side, which is a matrix or one vector.

    Returns:
        out: The solution.

    Shapes: (..., n, n), (..., n, k?) -> (..., n, k?)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.solve([[1.0, 2.0], [4.0, 4.0]], [5.0, 12.0])
    array([1., 2.])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y))
        _run = _op_solve.plans.get(_key) or _rt.plan(_op_solve, _key, (x, y), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_solve, (x, y), ())
    return _run(x, y)


def _infer_solve(x: Meta, y: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_solve, x, y)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_solve(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    y_grad: Any = None
    x_grad: Any = None
    if _needs[0] or _needs[1]:
        y_grad = _ops.solve(_ops.adjoint(x), out_grad)
    if _needs[0]:
        x_grad = _ops.matmul(_ops.negative(y_grad), _ops.adjoint(out))
    return (x_grad, y_grad)


_shapes_solve = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"), _rt.Pattern("y", ..., "n", "k?")),
    (_rt.Pattern("out", ..., "n", "k?"),),
)
_op_solve = _rt.Op(
    "solve",
    solve,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_solve,
    shapes=_shapes_solve,
    backward=_rt.Backward(_backward_solve, saves={"x": (0, 2), "y": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:solve", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned")},
        {},
        reference=_rt.Reference("numpy.linalg:solve", _PLACE),
    ),
)


@overload
def inverse(x: Data) -> Array: ...
@overload
def inverse(x: Wrapper) -> Wrapper: ...
def inverse(x: Operand) -> Any:
    """Invert a square matrix. A singular one raises `LinAlgError`.

    Args:
        x: A matrix, or a batch of them.

    Returns:
        out: The inverse.

    Shapes: (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.inverse([[2.0, 1.0], [2.0, 2.0]])
    array([[ 1. , -0.5],
           [-1. ,  1. ]])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_inverse.plans.get(_key) or _rt.plan(_op_inverse, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_inverse, (x,), ())
    return _run(x)


def _infer_inverse(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_inverse, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_inverse(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.matmul(
        _ops.matmul(_ops.negative(_ops.adjoint(out)), out_grad),
        _ops.adjoint(out),
    )
    return (x_grad,)


_shapes_inverse = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_op_inverse = _rt.Op(
    "inverse",
    inverse,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_inverse,
    shapes=_shapes_inverse,
    backward=_rt.Backward(_backward_inverse, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:inverse", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned")},
        {},
        reference=_rt.Reference("numpy.linalg:inv", _PLACE),
    ),
)


@overload
def det(x: Data) -> Array: ...
@overload
def det(x: Wrapper) -> Wrapper: ...
def det(x: Operand) -> Any:
    """Take the determinant, which overflows only if the result does.

    Gradients of every order are right at singular matrices too.

    Args:
        x: A matrix, or a batch of them.

    Returns:
        out: The determinant.

    Shapes: (..., n, n) -> (...)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.det([[1.0, 2.0], [4.0, 4.0]])
    array(-4.)
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_det.plans.get(_key) or _rt.plan(_op_det, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_det, (x,), ())
    return _run(x)


def _infer_det(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_det, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_det(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    cofactors: Any = _ops.cofactor(x)
    x_grad: Any = _ops.multiply(
        _rt.get_item(out_grad, _rt.key[..., None, None]),
        _rt.if_complex(_ops.conj, cofactors),
    )
    return (x_grad,)


_shapes_det = _rt.ShapeSignature((_rt.Pattern("x", ..., "n", "n"),), (_rt.Pattern("out", ...),))
_op_det = _rt.Op(
    "det",
    det,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_det,
    shapes=_shapes_det,
    backward=_rt.Backward(_backward_det, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:det", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned")},
        {},
        reference=_rt.Reference("numpy.linalg:det", _PLACE),
    ),
)


def cofactor(x: Any) -> Any:
    """Take the matrix of cofactors, which is the derivative of `det`.

    Shapes: (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_cofactor.plans.get(_key) or _rt.plan(_op_cofactor, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_cofactor, (x,), ())
    return _run(x)


def _infer_cofactor(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_cofactor, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_cofactor(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    _grads = _ops.cofactor_grad(x, out_grad)
    return (_grads,)


_shapes_cofactor = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_op_cofactor = _rt.Op(
    "cofactor",
    cofactor,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_cofactor,
    shapes=_shapes_cofactor,
    backward=_rt.Backward(_backward_cofactor, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:cofactor", _PLACE),
    is_public=False,
    testing=_rt.Testing({"x": _rt.Sample("well_conditioned")}, {}),
)


def cofactor_grad(x: Any, out_grad: Any) -> Any:
    """Run the op `cofactor_grad`."""
    try:
        _key = (_keys[x.__class__](x), _keys[out_grad.__class__](out_grad))
        _run = _op_cofactor_grad.plans.get(_key) or _rt.plan(
            _op_cofactor_grad,
            _key,
            (x, out_grad),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_cofactor_grad, (x, out_grad), ())
    return _run(x, out_grad)


def _infer_cofactor_grad(x: Meta, out_grad: Meta) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_cofactor_grad(x: Any, out_grad: Any) -> Any:
    return _rt.run_rule(_op_cofactor_grad, _rule_cofactor_grad, x, out_grad)


_rule_cofactor_grad = _rt.Reference("phi.rules.determinant:cofactor_grad", _PLACE)
_op_cofactor_grad = _rt.Op(
    "cofactor_grad",
    cofactor_grad,
    inputs=(_rt.Input("x"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    infer=_infer_cofactor_grad,
    composite=_compose_cofactor_grad,
    core_ranks=(2, 2),
    is_gradient=True,
    is_public=False,
)


@overload
def slogdet(x: Data) -> SlogdetResult[Array]: ...
@overload
def slogdet(x: Wrapper) -> SlogdetResult[Wrapper]: ...
def slogdet(x: Operand) -> Any:
    """Take the sign, or phase, of the determinant and the logarithm of its size.

    A singular matrix gives `(0, -inf)`, where the gradient raises `LinAlgError`.

    Args:
        x: A matrix, or a batch of them.

    Returns:
        sign: The determinant divided by its size, or 0.
        logabsdet: The natural logarithm of that size.

    Shapes: (..., n, n) -> (...), (...)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.slogdet([[0.0, 1.0], [1.0, 0.0]])
    SlogdetResult(sign=array(-1.), logabsdet=array(0.))
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_slogdet.plans.get(_key) or _rt.plan(_op_slogdet, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_slogdet, (x,), ())
    return SlogdetResult(*_run(x))


def _infer_slogdet(x: Meta) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_slogdet, x)
    return (
        Meta(_dims.shape_of("sign"), x.dtype),
        Meta(_dims.shape_of("logabsdet"), _rt.dtypes.real_of(x.dtype)),
    )


def _backward_slogdet(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    sign: Any,
    logabsdet: Any,
    sign_grad: Any,
    logabsdet_grad: Any,
) -> tuple[Any, ...]:
    _grads = _ops.slogdet_grad(x, sign, sign_grad, logabsdet_grad)
    return (_grads,)


_shapes_slogdet = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("sign", ...), _rt.Pattern("logabsdet", ...)),
)
_op_slogdet = _rt.Op(
    "slogdet",
    slogdet,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("sign"), _rt.Output("logabsdet")),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_slogdet,
    shapes=_shapes_slogdet,
    backward=_rt.Backward(_backward_slogdet, saves={"x": (0, 1)}, optional=(0, 1)),
    lowering=_rt.Reference("phi.compiler.lowerings.factors:slogdet", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned")},
        {},
        reference=_rt.Reference("numpy.linalg:slogdet", _PLACE),
    ),
)


def slogdet_grad(x: Any, sign: Any, sign_grad: Any = None, logabsdet_grad: Any = None) -> Any:
    """With $g$ for `logabsdet` and $h$ for the sign $s$, it is $(g + i\\,\\mathrm{Im}(h\\bar
    s))\\,A^{-H}$.
    """
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[sign.__class__](sign),
            _keys[sign_grad.__class__](sign_grad),
            _keys[logabsdet_grad.__class__](logabsdet_grad),
        )
        _run = _op_slogdet_grad.plans.get(_key) or _rt.plan(
            _op_slogdet_grad,
            _key,
            (x, sign, sign_grad, logabsdet_grad),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_slogdet_grad, (x, sign, sign_grad, logabsdet_grad), ())
    return _run(x, sign, sign_grad, logabsdet_grad)


def _infer_slogdet_grad(
    x: Meta,
    sign: Meta,
    sign_grad: Meta | None,
    logabsdet_grad: Meta | None,
) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_slogdet_grad(x: Any, sign: Any, sign_grad: Any, logabsdet_grad: Any) -> Any:
    return _rt.run_rule(_op_slogdet_grad, _rule_slogdet_grad, x, sign, sign_grad, logabsdet_grad)


_rule_slogdet_grad = _rt.Reference("phi.rules.determinant:slogdet_grad", _PLACE)
_op_slogdet_grad = _rt.Op(
    "slogdet_grad",
    slogdet_grad,
    inputs=(
        _rt.Input("x"),
        _rt.Input("sign"),
        _rt.Input("sign_grad", optional=True),
        _rt.Input("logabsdet_grad", optional=True),
    ),
    outputs=(_rt.Output("x_grad"),),
    infer=_infer_slogdet_grad,
    composite=_compose_slogdet_grad,
    core_ranks=(2, 0, 0, 0),
    is_gradient=True,
    is_public=False,
)


@overload
def eigh(
    x: Data,
    UPLO: Literal["L", "U"] = "L",
    *,
    mix_ties: bool = False,
) -> EighResult[Array]: ...
@overload
def eigh(
    x: Wrapper,
    UPLO: Literal["L", "U"] = "L",
    *,
    mix_ties: bool = False,
) -> EighResult[Wrapper]: ...
def eigh(x: Operand, UPLO: Literal["L", "U"] = "L", *, mix_ties: bool = False) -> Any:
    """Factor a Hermitian matrix as $A = V \\mathrm{diag}(w) V^H$, with the eigenvalues `w`
    ascending.

    Only the triangle that `UPLO` names is read, and a non-finite one raises `LinAlgError`. The
    sign or phase of each vector is unspecified, so a loss must not depend on it. The gradient is
    symmetrised. At repeated eigenvalues it is right or raises `LinAlgError`, and higher orders
    raise. For that it needs `mix_ties`, which gives the vectors of a repeated value a basis with
    no pattern, and is switched on for you when `x` is being differentiated.

    Args:
        x: A matrix, or a batch of them.
        UPLO: The triangle of `x` that is read, "L" for the lower or "U" for the upper.
        mix_ties: Whether the vectors of a repeated value get a basis with no pattern.

    Returns:
        w: The eigenvalues, ascending.
        v: The eigenvectors, as columns in the same order.

    Shapes: (..., n, n) -> (..., n), (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.eigh([[2.0, 1.0], [1.0, 2.0]]).w
    array([1., 3.])
    """
    x, UPLO, mix_ties = _adapt_eigh(x, UPLO, mix_ties)
    try:
        _key = (_keys[x.__class__](x), _freeze(UPLO), _freeze(mix_ties))
        _run = _op_eigh.plans.get(_key) or _rt.plan(_op_eigh, _key, (x,), (UPLO, mix_ties))
    except _rt.Traced:
        _run = _rt.bridged(_op_eigh, (x,), (UPLO, mix_ties))
    return EighResult(*_run(x))


def _infer_eigh(x: Meta, UPLO: Literal["L", "U"], mix_ties: bool) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_eigh, x)
    return (
        Meta(_dims.shape_of("w"), _rt.dtypes.real_of(x.dtype)),
        Meta(_dims.shape_of("v"), x.dtype),
    )


def _backward_eigh(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    w: Any,
    v: Any,
    w_grad: Any,
    v_grad: Any,
    UPLO: Literal["L", "U"],
    mix_ties: bool,
) -> tuple[Any, ...]:
    _grads = _ops.eigh_grad(w, v, w_grad, v_grad)
    return (_grads,)


_shapes_eigh = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("w", ..., "n"), _rt.Pattern("v", ..., "n", "n")),
)
_adapt_eigh = _rt.Reference("phi.composites.arguments:mixing_ties", _PLACE).function
_op_eigh = _rt.Op(
    "eigh",
    eigh,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("w"), _rt.Output("v")),
    attributes=(
        _rt.Attribute("UPLO", "str", default="L", choices=("L", "U")),
        _rt.Attribute("mix_ties", "bool", default=False, opt_in=True),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_eigh,
    shapes=_shapes_eigh,
    backward=_rt.Backward(_backward_eigh, saves={"x": (1, 2)}, optional=(0, 1)),
    lowering=_rt.Reference("phi.compiler.lowerings.spectral:eigh", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("hermitian")},
        {},
        reference=_rt.Reference("numpy.linalg:eigh", _PLACE),
        invariant=_rt.Reference("phi.rules.invariants:eigh", _PLACE),
    ),
)


def eigh_grad(w: Any, v: Any, w_grad: Any = None, v_grad: Any = None) -> Any:
    """$\\bar A = V(\\mathrm{diag}(\\bar w) + K / E)V^H$, where $K$ is the skew-Hermitian part of
    $V^H \\bar V$ and $E_{ij} = w_j - w_i$. Tied values share their gradient.
    """
    try:
        _key = (
            _keys[w.__class__](w),
            _keys[v.__class__](v),
            _keys[w_grad.__class__](w_grad),
            _keys[v_grad.__class__](v_grad),
        )
        _run = _op_eigh_grad.plans.get(_key) or _rt.plan(
            _op_eigh_grad,
            _key,
            (w, v, w_grad, v_grad),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_eigh_grad, (w, v, w_grad, v_grad), ())
    return _run(w, v, w_grad, v_grad)


def _infer_eigh_grad(w: Meta, v: Meta, w_grad: Meta | None, v_grad: Meta | None) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(v)


def _compose_eigh_grad(w: Any, v: Any, w_grad: Any, v_grad: Any) -> Any:
    return _rt.run_rule(_op_eigh_grad, _rule_eigh_grad, w, v, w_grad, v_grad)


_rule_eigh_grad = _rt.Reference("phi.rules.spectral:eigh_grad", _PLACE)
_op_eigh_grad = _rt.Op(
    "eigh_grad",
    eigh_grad,
    inputs=(
        _rt.Input("w"),
        _rt.Input("v"),
        _rt.Input("w_grad", optional=True),
        _rt.Input("v_grad", optional=True),
    ),
    outputs=(_rt.Output("x_grad"),),
    infer=_infer_eigh_grad,
    composite=_compose_eigh_grad,
    core_ranks=(1, 2, 1, 2),
    is_gradient=True,
    is_public=False,
)


@overload
def eigvalsh(x: Data, UPLO: Literal["L", "U"] = "L") -> Array: ...
@overload
def eigvalsh(x: Wrapper, UPLO: Literal["L", "U"] = "L") -> Wrapper: ...
def eigvalsh(x: Operand, UPLO: Literal["L", "U"] = "L") -> Any:
    """Find the eigenvalues of a Hermitian matrix, ascending. See `eigh`.

    Args:
        x: A matrix, or a batch of them.
        UPLO: The triangle of `x` that is read, "L" for the lower or "U" for the upper.

    Returns:
        out: The eigenvalues in ascending order.

    Shapes: (..., n, n) -> (..., n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.eigvalsh([[2.0, 1.0], [1.0, 2.0]])
    array([1., 3.])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(UPLO))
        _run = _op_eigvalsh.plans.get(_key) or _rt.plan(_op_eigvalsh, _key, (x,), (UPLO,))
    except _rt.Traced:
        _run = _rt.bridged(_op_eigvalsh, (x,), (UPLO,))
    return _run(x)


def _infer_eigvalsh(x: Meta, UPLO: Literal["L", "U"]) -> Meta:
    _dims = _infermeta.match(_shapes_eigvalsh, x)
    return Meta(_dims.shape_of("out"), _rt.dtypes.real_of(x.dtype))


def _backward_eigvalsh(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    UPLO: Literal["L", "U"],
) -> tuple[Any, ...]:
    _grads = _ops.eigvalsh_grad(x, out_grad, UPLO=UPLO)
    return (_grads,)


_shapes_eigvalsh = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n"),),
)
_op_eigvalsh = _rt.Op(
    "eigvalsh",
    eigvalsh,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("UPLO", "str", default="L", choices=("L", "U")),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_eigvalsh,
    shapes=_shapes_eigvalsh,
    backward=_rt.Backward(_backward_eigvalsh, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.spectral:eigvalsh", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("hermitian")},
        {},
        reference=_rt.Reference("numpy.linalg:eigvalsh", _PLACE),
    ),
)


def eigvalsh_grad(x: Any, out_grad: Any, UPLO: str) -> Any:
    """$\\bar A = V \\mathrm{diag}(\\bar w) V^H$. Tied values share their gradient."""
    try:
        _key = (_keys[x.__class__](x), _keys[out_grad.__class__](out_grad), _freeze(UPLO))
        _run = _op_eigvalsh_grad.plans.get(_key) or _rt.plan(
            _op_eigvalsh_grad,
            _key,
            (x, out_grad),
            (UPLO,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_eigvalsh_grad, (x, out_grad), (UPLO,))
    return _run(x, out_grad)


def _infer_eigvalsh_grad(x: Meta, out_grad: Meta, UPLO: str) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_eigvalsh_grad(x: Any, out_grad: Any, UPLO: str) -> Any:
    return _rt.run_rule(_op_eigvalsh_grad, _rule_eigvalsh_grad, x, out_grad, UPLO=UPLO)


_rule_eigvalsh_grad = _rt.Reference("phi.rules.spectral:eigvalsh_grad", _PLACE)
_op_eigvalsh_grad = _rt.Op(
    "eigvalsh_grad",
    eigvalsh_grad,
    inputs=(_rt.Input("x"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    attributes=(_rt.Attribute("UPLO", "str"),),
    infer=_infer_eigvalsh_grad,
    composite=_compose_eigvalsh_grad,
    core_ranks=(2, 1),
    is_gradient=True,
    is_public=False,
)


@overload
def svd(x: Data, full_matrices: bool = False, *, mix_ties: bool = False) -> SvdResult[Array]: ...
@overload
def svd(
    x: Wrapper,
    full_matrices: bool = False,
    *,
    mix_ties: bool = False,
) -> SvdResult[Wrapper]: ...
def svd(x: Operand, full_matrices: bool = False, *, mix_ties: bool = False) -> Any:
    """Factor a matrix as $A = U \\mathrm{diag}(s) V^H$, with the singular values `s` descending.

    With `full_matrices`, `u` and `vh` are square. Non-finite input raises `LinAlgError`. The
    sign or phase of each pair of vectors is unspecified, so a loss must not depend on it. At
    repeated or zero singular values the gradient is right or raises `LinAlgError`, and higher
    orders raise. `mix_ties` is as for `eigh`.

    Args:
        x: A matrix, or a batch of them.
        full_matrices: Whether `u` and `vh` are completed to square matrices.
        mix_ties: Whether the vectors of a repeated value get a basis with no pattern.

    Returns:
        u: The left singular vectors, as columns.
        s: The singular values, descending.
        vh: The right singular vectors, conjugated, as rows.

    Shapes: (..., m, n) -> (..., m, i), (..., k), (..., j, n), where k = min(m, n), i = m if
    full_matrices else k, j = n if full_matrices else k
    Dtypes: float32, float64, complex64, complex128

    >>> phi.svd([[0.0, 2.0], [3.0, 0.0], [0.0, 0.0]]).s
    array([3., 2.])
    """
    x, full_matrices, mix_ties = _adapt_svd(x, full_matrices, mix_ties)
    try:
        _key = (_keys[x.__class__](x), _freeze(full_matrices), _freeze(mix_ties))
        _run = _op_svd.plans.get(_key) or _rt.plan(_op_svd, _key, (x,), (full_matrices, mix_ties))
    except _rt.Traced:
        _run = _rt.bridged(_op_svd, (x,), (full_matrices, mix_ties))
    return SvdResult(*_run(x))


def _infer_svd(x: Meta, full_matrices: bool, mix_ties: bool) -> tuple[Meta, Meta, Meta]:
    _dims = _infermeta.match(_shapes_svd, x)
    _dims.derive("k", lambda: _infermeta.smallest(_dims['m'], _dims['n']))
    _dims.derive("i", lambda: _dims['m'] if full_matrices else _dims['k'])
    _dims.derive("j", lambda: _dims['n'] if full_matrices else _dims['k'])
    return (
        Meta(_dims.shape_of("u"), x.dtype),
        Meta(_dims.shape_of("s"), _rt.dtypes.real_of(x.dtype)),
        Meta(_dims.shape_of("vh"), x.dtype),
    )


def _backward_svd(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    u: Any,
    s: Any,
    vh: Any,
    u_grad: Any,
    s_grad: Any,
    vh_grad: Any,
    full_matrices: bool,
    mix_ties: bool,
) -> tuple[Any, ...]:
    _grads = _ops.svd_grad(u, s, vh, u_grad, s_grad, vh_grad)
    return (_grads,)


_shapes_svd = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("u", ..., "m", "i"), _rt.Pattern("s", ..., "k"), _rt.Pattern("vh", ..., "j", "n")),
)
_adapt_svd = _rt.Reference("phi.composites.arguments:mixing_ties", _PLACE).function
_op_svd = _rt.Op(
    "svd",
    svd,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("u"), _rt.Output("s"), _rt.Output("vh")),
    attributes=(
        _rt.Attribute("full_matrices", "bool", default=False),
        _rt.Attribute("mix_ties", "bool", default=False, opt_in=True),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_svd,
    shapes=_shapes_svd,
    backward=_rt.Backward(_backward_svd, saves={"x": (1, 2, 3)}, optional=(0, 1, 2)),
    lowering=_rt.Reference("phi.compiler.lowerings.spectral:svd", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned")},
        {},
        invariant=_rt.Reference("phi.rules.invariants:svd", _PLACE),
    ),
)


def svd_grad(
    u: Any,
    s: Any,
    vh: Any,
    u_grad: Any = None,
    s_grad: Any = None,
    vh_grad: Any = None,
) -> Any:
    """It covers the extra vectors of `full_matrices` for losses that depend only on the space that
    they span. Tied values share their gradient.
    """
    try:
        _key = (
            _keys[u.__class__](u),
            _keys[s.__class__](s),
            _keys[vh.__class__](vh),
            _keys[u_grad.__class__](u_grad),
            _keys[s_grad.__class__](s_grad),
            _keys[vh_grad.__class__](vh_grad),
        )
        _run = _op_svd_grad.plans.get(_key) or _rt.plan(
            _op_svd_grad,
            _key,
            (u, s, vh, u_grad, s_grad, vh_grad),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_svd_grad, (u, s, vh, u_grad, s_grad, vh_grad), ())
    return _run(u, s, vh, u_grad, s_grad, vh_grad)


def _infer_svd_grad(
    u: Meta,
    s: Meta,
    vh: Meta,
    u_grad: Meta | None,
    s_grad: Meta | None,
    vh_grad: Meta | None,
) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:from_factors", _PLACE)
    return _function.call_checked(u, vh)


def _compose_svd_grad(u: Any, s: Any, vh: Any, u_grad: Any, s_grad: Any, vh_grad: Any) -> Any:
    return _rt.run_rule(_op_svd_grad, _rule_svd_grad, u, s, vh, u_grad, s_grad, vh_grad)


_rule_svd_grad = _rt.Reference("phi.rules.spectral:svd_grad", _PLACE)
_op_svd_grad = _rt.Op(
    "svd_grad",
    svd_grad,
    inputs=(
        _rt.Input("u"),
        _rt.Input("s"),
        _rt.Input("vh"),
        _rt.Input("u_grad", optional=True),
        _rt.Input("s_grad", optional=True),
        _rt.Input("vh_grad", optional=True),
    ),
    outputs=(_rt.Output("x_grad"),),
    infer=_infer_svd_grad,
    composite=_compose_svd_grad,
    core_ranks=(2, 1, 2, 2, 1, 2),
    is_gradient=True,
    is_public=False,
)


@overload
def svdvals(x: Data) -> Array: ...
@overload
def svdvals(x: Wrapper) -> Wrapper: ...
def svdvals(x: Operand) -> Any:
    """Find the singular values of a matrix, descending. See `svd`.

    Args:
        x: A matrix, or a batch of them.

    Returns:
        out: The singular values in descending order.

    Shapes: (..., m, n) -> (..., k), where k = min(m, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.svdvals([[0.0, 2.0], [3.0, 0.0]])
    array([3., 2.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_svdvals.plans.get(_key) or _rt.plan(_op_svdvals, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_svdvals, (x,), ())
    return _run(x)


def _infer_svdvals(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_svdvals, x)
    _dims.derive("k", lambda: _infermeta.smallest(_dims['m'], _dims['n']))
    return Meta(_dims.shape_of("out"), _rt.dtypes.real_of(x.dtype))


def _backward_svdvals(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    _grads = _ops.svdvals_grad(x, out_grad)
    return (_grads,)


_shapes_svdvals = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("out", ..., "k"),),
)
_op_svdvals = _rt.Op(
    "svdvals",
    svdvals,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_svdvals,
    shapes=_shapes_svdvals,
    backward=_rt.Backward(_backward_svdvals, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.spectral:svdvals", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned")},
        {},
        reference=_rt.Reference("scipy.linalg:svdvals", _PLACE),
    ),
)


def svdvals_grad(x: Any, out_grad: Any) -> Any:
    """$\\bar A = U \\mathrm{diag}(\\bar s) V^H$. Tied values share their gradient."""
    try:
        _key = (_keys[x.__class__](x), _keys[out_grad.__class__](out_grad))
        _run = _op_svdvals_grad.plans.get(_key) or _rt.plan(
            _op_svdvals_grad,
            _key,
            (x, out_grad),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_svdvals_grad, (x, out_grad), ())
    return _run(x, out_grad)


def _infer_svdvals_grad(x: Meta, out_grad: Meta) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_svdvals_grad(x: Any, out_grad: Any) -> Any:
    return _rt.run_rule(_op_svdvals_grad, _rule_svdvals_grad, x, out_grad)


_rule_svdvals_grad = _rt.Reference("phi.rules.spectral:svdvals_grad", _PLACE)
_op_svdvals_grad = _rt.Op(
    "svdvals_grad",
    svdvals_grad,
    inputs=(_rt.Input("x"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    infer=_infer_svdvals_grad,
    composite=_compose_svdvals_grad,
    core_ranks=(2, 1),
    is_gradient=True,
    is_public=False,
)


def unknown_at_ties(
    u: Any,
    u_grad: Any,
    values: Any,
    values_grad: Any = None,
    v: Any = None,
    v_grad: Any = None,
) -> Any:
    """Tell for which matrices the gradients of the factors, at repeated values, leave that of the
    matrix unknown. `u` is the eigenvectors or, with `v`, either side's singular vectors.

    Shapes: (..., m, k), (..., m, k), (..., k), (..., k), (..., n, k), (..., n, k) -> (...)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (
            _keys[u.__class__](u),
            _keys[u_grad.__class__](u_grad),
            _keys[values.__class__](values),
            _keys[values_grad.__class__](values_grad),
            _keys[v.__class__](v),
            _keys[v_grad.__class__](v_grad),
        )
        _run = _op_unknown_at_ties.plans.get(_key) or _rt.plan(
            _op_unknown_at_ties,
            _key,
            (u, u_grad, values, values_grad, v, v_grad),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_unknown_at_ties, (u, u_grad, values, values_grad, v, v_grad), ())
    return _run(u, u_grad, values, values_grad, v, v_grad)


def _infer_unknown_at_ties(
    u: Meta,
    u_grad: Meta,
    values: Meta,
    values_grad: Meta | None,
    v: Meta | None,
    v_grad: Meta | None,
) -> Meta:
    _dims = _infermeta.match(_shapes_unknown_at_ties, u, u_grad, values, values_grad, v, v_grad)
    return Meta(_dims.shape_of("out"), "bool")


_shapes_unknown_at_ties = _rt.ShapeSignature(
    (
        _rt.Pattern("u", ..., "m", "k"),
        _rt.Pattern("u_grad", ..., "m", "k"),
        _rt.Pattern("values", ..., "k"),
        _rt.Pattern("values_grad", ..., "k"),
        _rt.Pattern("v", ..., "n", "k"),
        _rt.Pattern("v_grad", ..., "n", "k"),
    ),
    (_rt.Pattern("out", ...),),
)
_op_unknown_at_ties = _rt.Op(
    "unknown_at_ties",
    unknown_at_ties,
    inputs=(
        _rt.Input("u"),
        _rt.Input("u_grad"),
        _rt.Input("values", promoted=False, dtypes=_rt.dtypes.expand(("floating",))),
        _rt.Input(
            "values_grad",
            optional=True,
            promoted=False,
            dtypes=_rt.dtypes.expand(("floating",)),
        ),
        _rt.Input("v", optional=True),
        _rt.Input("v_grad", optional=True),
    ),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_unknown_at_ties,
    shapes=_shapes_unknown_at_ties,
    lowering=_rt.Reference("phi.compiler.lowerings.spectral:unknown_at_ties", _PLACE),
    is_public=False,
)


def refuse_where(x: Any, mask: Any, reason: str) -> Any:
    """Copy `x`, and report the matrices that `mask` marks as having no gradient that can be known.

    Shapes: (..., m, n), (...) -> (..., m, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _keys[mask.__class__](mask), _freeze(reason))
        _run = _op_refuse_where.plans.get(_key) or _rt.plan(
            _op_refuse_where,
            _key,
            (x, mask),
            (reason,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_refuse_where, (x, mask), (reason,))
    return _run(x, mask)


def _infer_refuse_where(x: Meta, mask: Meta, reason: str) -> Meta:
    _dims = _infermeta.match(_shapes_refuse_where, x, mask)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_refuse_where(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    mask: Any,
    out: Any,
    out_grad: Any,
    reason: str,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.refuse_where(out_grad, mask, reason)
    return (x_grad, None)


_shapes_refuse_where = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"), _rt.Pattern("mask", ...)),
    (_rt.Pattern("out", ..., "m", "n"),),
)
_op_refuse_where = _rt.Op(
    "refuse_where",
    refuse_where,
    inputs=(_rt.Input("x"), _rt.Input("mask", promoted=False, dtypes=_rt.dtypes.expand(("bool",)))),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("reason", "str"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_refuse_where,
    shapes=_shapes_refuse_where,
    backward=_rt.Backward(_backward_refuse_where, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.spectral:refuse_where", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {"mask": _rt.Sample("between", bounds=(0.0, 0.0))},
        {"reason": ("has none",)},
    ),
)


def refuse_gradient_where(x: Any, mask: Any, reason: str) -> Any:
    """Return `x`, and report the matrices that `mask` marks only if this is differentiated.

    Shapes: (..., m, n), (...) -> (..., m, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _keys[mask.__class__](mask), _freeze(reason))
        _run = _op_refuse_gradient_where.plans.get(_key) or _rt.plan(
            _op_refuse_gradient_where,
            _key,
            (x, mask),
            (reason,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_refuse_gradient_where, (x, mask), (reason,))
    return _run(x, mask)


def _infer_refuse_gradient_where(x: Meta, mask: Meta, reason: str) -> Meta:
    _dims = _infermeta.match(_shapes_refuse_gradient_where, x, mask)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_refuse_gradient_where(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    mask: Any,
    out: Any,
    out_grad: Any,
    reason: str,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.refuse_where(out_grad, mask, reason)
    return (x_grad, None)


_shapes_refuse_gradient_where = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"), _rt.Pattern("mask", ...)),
    (_rt.Pattern("out", ..., "m", "n"),),
)
_op_refuse_gradient_where = _rt.Op(
    "refuse_gradient_where",
    refuse_gradient_where,
    inputs=(_rt.Input("x"), _rt.Input("mask", promoted=False, dtypes=_rt.dtypes.expand(("bool",)))),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("reason", "str"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_refuse_gradient_where,
    shapes=_shapes_refuse_gradient_where,
    backward=_rt.Backward(_backward_refuse_gradient_where, saves={"x": (1,)}),
    returns_views=True,
    lowering=_rt.Reference("phi.compiler.lowerings.shapes:expand", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {"mask": _rt.Sample("between", bounds=(0.0, 0.0))},
        {"reason": ("has none",)},
    ),
)


@overload
def pinv(x: Data, rcond: float | None = None, hermitian: bool = False) -> Array: ...
@overload
def pinv(x: Wrapper, rcond: float | None = None, hermitian: bool = False) -> Wrapper: ...
def pinv(x: Operand, rcond: float | None = None, hermitian: bool = False) -> Any:
    """Take the Moore-Penrose pseudo-inverse.

    Singular values up to `rcond` times the largest count as zero; by default `rcond` is `max(m,
    n)` times the dtype's epsilon. `hermitian` is a hint that changes no result. Non-finite input
    raises `LinAlgError`. The gradient holds for perturbations that keep the rank, at repeated
    singular values too.

    Args:
        x: A matrix, or a batch of them.
        rcond: Singular values up to this fraction of the largest count as zero.
        hermitian: A hint that `x` is Hermitian. It changes no result.

    Returns:
        out: The pseudo-inverse.

    Shapes: (..., m, n) -> (..., n, m)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.pinv([[2.0, 0.0], [0.0, 0.0]])
    array([[0.5, 0. ],
           [0. , 0. ]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(rcond), _freeze(hermitian))
        _run = _op_pinv.plans.get(_key) or _rt.plan(_op_pinv, _key, (x,), (rcond, hermitian))
    except _rt.Traced:
        _run = _rt.bridged(_op_pinv, (x,), (rcond, hermitian))
    return _run(x)


def _infer_pinv(x: Meta, rcond: float | None, hermitian: bool) -> Meta:
    _dims = _infermeta.match(_shapes_pinv, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_pinv(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    rcond: float | None,
    hermitian: bool,
) -> tuple[Any, ...]:
    _grads = _ops.pinv_grad(x, out, out_grad, rcond=rcond)
    return (_grads,)


_shapes_pinv = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("out", ..., "n", "m"),),
)
_op_pinv = _rt.Op(
    "pinv",
    pinv,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("rcond", "float", default=None, nullable=True),
        _rt.Attribute("hermitian", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_pinv,
    shapes=_shapes_pinv,
    backward=_rt.Backward(_backward_pinv, saves={"x": (0, 1)}),
    lowering=_rt.Reference("phi.compiler.lowerings.spectral:pinv", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("well_conditioned")}, {"rcond": (None, 0.0001)}),
)


def pinv_grad(x: Any, out: Any, out_grad: Any, rcond: float | None) -> Any:
    """It is Golub and Pereyra's formula, which does not differentiate the SVD."""
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[out.__class__](out),
            _keys[out_grad.__class__](out_grad),
            _freeze(rcond),
        )
        _run = _op_pinv_grad.plans.get(_key) or _rt.plan(
            _op_pinv_grad,
            _key,
            (x, out, out_grad),
            (rcond,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_pinv_grad, (x, out, out_grad), (rcond,))
    return _run(x, out, out_grad)


def _infer_pinv_grad(x: Meta, out: Meta, out_grad: Meta, rcond: float | None) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_pinv_grad(x: Any, out: Any, out_grad: Any, rcond: float | None) -> Any:
    return _rt.run_rule(_op_pinv_grad, _rule_pinv_grad, x, out, out_grad, rcond=rcond)


_rule_pinv_grad = _rt.Reference("phi.rules.least_squares:pinv_grad", _PLACE)
_op_pinv_grad = _rt.Op(
    "pinv_grad",
    pinv_grad,
    inputs=(_rt.Input("x"), _rt.Input("out"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    attributes=(_rt.Attribute("rcond", "float", nullable=True),),
    infer=_infer_pinv_grad,
    composite=_compose_pinv_grad,
    core_ranks=(2, 2, 2),
    is_gradient=True,
    is_public=False,
)


@overload
def lstsq(
    x: Data,
    y: Data,
    rcond: float | None = None,
    driver: Literal["gels", "gelsy", "gelsd", "gelss"] | None = None,
) -> LstsqResult[Array]: ...
@overload
def lstsq(
    x: Wrapper,
    y: Operand,
    rcond: float | None = None,
    driver: Literal["gels", "gelsy", "gelsd", "gelss"] | None = None,
) -> LstsqResult[Wrapper]: ...
@overload
def lstsq(
    x: Data,
    y: Wrapper,
    rcond: float | None = None,
    driver: Literal["gels", "gelsy", "gelsd", "gelss"] | None = None,
) -> LstsqResult[Wrapper]: ...
def lstsq(
    x: Operand,
    y: Operand,
    rcond: float | None = None,
    driver: Literal["gels", "gelsy", "gelsd", "gelss"] | None = None,
) -> Any:
    """Find the `solution` of least norm among those that minimise $\\|AX - B\\|$, at any rank.

    `x` is $A$ and `y` is $B$. `rcond` is as for `pinv`, and a 1-D `y` is one vector. `residuals`
    holds each column's squared error if `m > n`, and otherwise has size 0. Every `driver` uses
    the SVD, so none returns garbage at low rank: "gels" and "gelsy" only switch
    `singular_values` off, and "gelsy" `residuals` too. Non-finite `x` raises `LinAlgError`.

    Args:
        x: A matrix, or a batch of them.
        y: The right-hand side, which is a matrix or one vector.
        rcond: Singular values up to this fraction of the largest count as zero.
        driver: The name of a LAPACK routine. It only switches results off.

    Returns:
        solution: The least-squares solution of least norm.
        residuals: The squared error of each column.
        rank: The number of singular values that count.
        singular_values: Those of `x`, descending.

    Shapes: (..., m, n), (..., m, k?) -> (..., n, k?), (..., r), (...), (..., j), where r = k if
    driver != "gelsy" and m > n else 0, j = 0 if driver in ("gels", "gelsy") else min(m, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.lstsq([[1.0, 1.0], [1.0, 1.0]], [2.0, 2.0]).solution
    array([1., 1.])
    """
    try:
        _key = (_keys[x.__class__](x), _keys[y.__class__](y), _freeze(rcond), _freeze(driver))
        _run = _op_lstsq.plans.get(_key) or _rt.plan(_op_lstsq, _key, (x, y), (rcond, driver))
    except _rt.Traced:
        _run = _rt.bridged(_op_lstsq, (x, y), (rcond, driver))
    return LstsqResult(*_run(x, y))


def _infer_lstsq(
    x: Meta,
    y: Meta,
    rcond: float | None,
    driver: Literal["gels", "gelsy", "gelsd", "gelss"] | None,
) -> tuple[Meta, Meta, Meta, Meta]:
    _dims = _infermeta.match(_shapes_lstsq, x, y)
    _dims.derive("r", lambda: _dims['k'] if driver != 'gelsy' and _dims['m'] > _dims['n'] else 0)
    _dims.derive(
        "j",
        lambda: 0 if driver in ('gels', 'gelsy') else _infermeta.smallest(_dims['m'], _dims['n']),
    )
    return (
        Meta(_dims.shape_of("solution"), x.dtype),
        Meta(_dims.shape_of("residuals"), _rt.dtypes.real_of(x.dtype)),
        Meta(_dims.shape_of("rank"), "int32"),
        Meta(_dims.shape_of("singular_values"), _rt.dtypes.real_of(x.dtype)),
    )


def _backward_lstsq(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    y: Any,
    solution: Any,
    residuals: Any,
    rank: Any,
    singular_values: Any,
    solution_grad: Any,
    residuals_grad: Any,
    rank_grad: Any,
    singular_values_grad: Any,
    rcond: float | None,
    driver: Literal["gels", "gelsy", "gelsd", "gelss"] | None,
) -> tuple[Any, ...]:
    _grads = _ops.lstsq_grad(
        x,
        y,
        solution,
        solution_grad,
        residuals_grad,
        singular_values_grad,
        rcond=rcond,
    )
    return (_grads[0], _grads[1])


_shapes_lstsq = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"), _rt.Pattern("y", ..., "m", "k?")),
    (
        _rt.Pattern("solution", ..., "n", "k?"),
        _rt.Pattern("residuals", ..., "r"),
        _rt.Pattern("rank", ...),
        _rt.Pattern("singular_values", ..., "j"),
    ),
)
_op_lstsq = _rt.Op(
    "lstsq",
    lstsq,
    inputs=(_rt.Input("x"), _rt.Input("y")),
    outputs=(
        _rt.Output("solution"),
        _rt.Output("residuals"),
        _rt.Output("rank"),
        _rt.Output("singular_values"),
    ),
    attributes=(
        _rt.Attribute("rcond", "float", default=None, nullable=True),
        _rt.Attribute(
            "driver",
            "str",
            default=None,
            nullable=True,
            choices=("gels", "gelsy", "gelsd", "gelss"),
        ),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_lstsq,
    shapes=_shapes_lstsq,
    backward=_rt.Backward(
        _backward_lstsq,
        saves={"x": (0, 1, 2), "y": (0, 1, 2)},
        optional=(0, 1, 2, 3),
    ),
    lowering=_rt.Reference("phi.compiler.lowerings.spectral:lstsq", _PLACE),
    testing=_rt.Testing({"x": _rt.Sample("well_conditioned")}, {"rcond": (None, 0.0001)}),
)


def lstsq_grad(
    x: Any,
    y: Any,
    solution: Any,
    solution_grad: Any,
    residuals_grad: Any,
    singular_values_grad: Any,
    rcond: float | None,
) -> Any:
    """It follows from that of `pinv`, so it holds at repeated singular values and at low rank."""
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[y.__class__](y),
            _keys[solution.__class__](solution),
            _keys[solution_grad.__class__](solution_grad),
            _keys[residuals_grad.__class__](residuals_grad),
            _keys[singular_values_grad.__class__](singular_values_grad),
            _freeze(rcond),
        )
        _run = _op_lstsq_grad.plans.get(_key) or _rt.plan(
            _op_lstsq_grad,
            _key,
            (x, y, solution, solution_grad, residuals_grad, singular_values_grad),
            (rcond,),
        )
    except _rt.Traced:
        _run = _rt.bridged(
            _op_lstsq_grad,
            (x, y, solution, solution_grad, residuals_grad, singular_values_grad),
            (rcond,),
        )
    return LstsqGradResult(
        *_run(x, y, solution, solution_grad, residuals_grad, singular_values_grad),
    )


def _infer_lstsq_grad(
    x: Meta,
    y: Meta,
    solution: Meta,
    solution_grad: Meta | None,
    residuals_grad: Meta | None,
    singular_values_grad: Meta | None,
    rcond: float | None,
) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:lstsq", _PLACE)
    return _function.call_checked(x, y, solution)


def _compose_lstsq_grad(
    x: Any,
    y: Any,
    solution: Any,
    solution_grad: Any,
    residuals_grad: Any,
    singular_values_grad: Any,
    rcond: float | None,
) -> Any:
    return _rt.run_rule(
        _op_lstsq_grad,
        _rule_lstsq_grad,
        x,
        y,
        solution,
        solution_grad,
        residuals_grad,
        singular_values_grad,
        rcond=rcond,
    )


_rule_lstsq_grad = _rt.Reference("phi.rules.least_squares:lstsq_grad", _PLACE)
_op_lstsq_grad = _rt.Op(
    "lstsq_grad",
    lstsq_grad,
    inputs=(
        _rt.Input("x"),
        _rt.Input("y"),
        _rt.Input("solution"),
        _rt.Input("solution_grad", optional=True),
        _rt.Input("residuals_grad", optional=True),
        _rt.Input("singular_values_grad", optional=True),
    ),
    outputs=(_rt.Output("x_grad"), _rt.Output("y_grad")),
    attributes=(_rt.Attribute("rcond", "float", nullable=True),),
    infer=_infer_lstsq_grad,
    composite=_compose_lstsq_grad,
    core_ranks=(2, 2, 2, 2, 1, 1),
    is_gradient=True,
    is_public=False,
)


@overload
def matrix_rank(
    x: Data,
    tol: float | None = None,
    hermitian: bool = False,
    *,
    rtol: float | None = None,
) -> Array: ...
@overload
def matrix_rank(
    x: Wrapper,
    tol: float | None = None,
    hermitian: bool = False,
    *,
    rtol: float | None = None,
) -> Wrapper: ...
def matrix_rank(
    x: Operand,
    tol: float | None = None,
    hermitian: bool = False,
    *,
    rtol: float | None = None,
) -> Any:
    """Count the singular values above `tol`, or above `rtol` times the largest.

    By default `rtol` is `max(m, n)` times the dtype's epsilon. `hermitian` is a hint that
    changes no result. A vector is a matrix of one row.

    Args:
        x: A matrix, or a batch of them.
        tol: Singular values up to this count as zero.
        hermitian: A hint that `x` is Hermitian. It changes no result.
        rtol: The same, as a fraction of the largest.

    Returns:
        out: The rank.

    Shapes: (..., m?, n) -> (...)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.matrix_rank([[1.0, 2.0], [2.0, 4.0]])
    array(1)
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(tol), _freeze(hermitian), _freeze(rtol))
        _run = _op_matrix_rank.plans.get(_key) or _rt.plan(
            _op_matrix_rank,
            _key,
            (x,),
            (tol, hermitian, rtol),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_matrix_rank, (x,), (tol, hermitian, rtol))
    return _run(x)


def _infer_matrix_rank(x: Meta, tol: float | None, hermitian: bool, rtol: float | None) -> Meta:
    _dims = _infermeta.match(_shapes_matrix_rank, x)
    return Meta(_dims.shape_of("out"), "int64")


def _compose_matrix_rank(x: Any, tol: float | None, hermitian: bool, rtol: float | None) -> Any:
    return _rt.run_rule(
        _op_matrix_rank,
        _rule_matrix_rank,
        x,
        tol=tol,
        hermitian=hermitian,
        rtol=rtol,
    )


_shapes_matrix_rank = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m?", "n"),),
    (_rt.Pattern("out", ...),),
)
_rule_matrix_rank = _rt.Reference("phi.composites.linalg:matrix_rank", _PLACE)
_op_matrix_rank = _rt.Op(
    "matrix_rank",
    matrix_rank,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("tol", "float", default=None, nullable=True),
        _rt.Attribute("hermitian", "bool", default=False),
        _rt.Attribute("rtol", "float", default=None, nullable=True),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_matrix_rank,
    shapes=_shapes_matrix_rank,
    composite=_compose_matrix_rank,
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned")},
        {"tol": (None, 0.001), "rtol": (None,)},
    ),
)


@overload
def matrix_power(x: Data, n: int) -> Array: ...
@overload
def matrix_power(x: Wrapper, n: int) -> Wrapper: ...
def matrix_power(x: Operand, n: int) -> Any:
    """Raise a square matrix to an integer power. A negative one raises `LinAlgError` if it is
    singular.

    Args:
        x: A matrix, or a batch of them.
        n: The exponent.

    Returns:
        out: The power.

    Dtypes: integer, float32, float64, complex64, complex128

    >>> phi.matrix_power([[1, 1], [1, 0]], 10)
    array([[89, 55],
           [55, 34]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(n))
        _run = _op_matrix_power.plans.get(_key) or _rt.plan(_op_matrix_power, _key, (x,), (n,))
    except _rt.Traced:
        _run = _rt.bridged(_op_matrix_power, (x,), (n,))
    return _run(x)


def _infer_matrix_power(x: Meta, n: int) -> Any:
    return _infermeta.matrix_power(x, n)


def _compose_matrix_power(x: Any, n: int) -> Any:
    return _rt.run_rule(_op_matrix_power, _rule_matrix_power, x, n=n)


_rule_matrix_power = _rt.Reference("phi.composites.linalg:matrix_power", _PLACE)
_op_matrix_power = _rt.Op(
    "matrix_power",
    matrix_power,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("n", "int"),),
    dtypes=_rt.dtypes.expand(("integer", "floating", "complex")),
    infer=_infer_matrix_power,
    composite=_compose_matrix_power,
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned", shapes=((2, 3, 3),))},
        {"n": (0, 1, 3, -2)},
        reference=_rt.Reference("numpy.linalg:matrix_power", _PLACE),
    ),
)


@overload
def eigh_generalized(a: Data, b: Data) -> EighGeneralizedResult[Array]: ...
@overload
def eigh_generalized(a: Wrapper, b: Operand) -> EighGeneralizedResult[Wrapper]: ...
@overload
def eigh_generalized(a: Data, b: Wrapper) -> EighGeneralizedResult[Wrapper]: ...
def eigh_generalized(a: Operand, b: Operand) -> Any:
    """Solve $Av = wBv$ for a Hermitian `a` and a positive definite `b`, as `scipy.linalg.eigh(a,
    b)`.

    The eigenvalues `w` ascend, and $V^H B V = I$. Only the lower triangles are read. A `b` that
    is not positive definite raises `LinAlgError`. Phases, gradients and ties are as for `eigh`.

    Args:
        a: A Hermitian matrix.
        b: A positive definite matrix.

    Returns:
        w: The eigenvalues, ascending.
        v: The eigenvectors, as columns.

    Shapes: (..., n, n), (..., n, n) -> (..., n), (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.eigh_generalized([[2.0, 0.0], [0.0, 12.0]], [[1.0, 0.0], [0.0, 4.0]]).w
    array([2., 3.])
    """
    try:
        _key = (_keys[a.__class__](a), _keys[b.__class__](b))
        _run = _op_eigh_generalized.plans.get(_key) or _rt.plan(
            _op_eigh_generalized,
            _key,
            (a, b),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_eigh_generalized, (a, b), ())
    return EighGeneralizedResult(*_run(a, b))


def _infer_eigh_generalized(a: Meta, b: Meta) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_eigh_generalized, a, b)
    return (
        Meta(_dims.shape_of("w"), _rt.dtypes.real_of(a.dtype)),
        Meta(_dims.shape_of("v"), a.dtype),
    )


def _compose_eigh_generalized(a: Any, b: Any) -> Any:
    return _rt.run_rule(_op_eigh_generalized, _rule_eigh_generalized, a, b)


_shapes_eigh_generalized = _rt.ShapeSignature(
    (_rt.Pattern("a", ..., "n", "n"), _rt.Pattern("b", ..., "n", "n")),
    (_rt.Pattern("w", ..., "n"), _rt.Pattern("v", ..., "n", "n")),
)
_rule_eigh_generalized = _rt.Reference("phi.composites.equations:eigh_generalized", _PLACE)
_op_eigh_generalized = _rt.Op(
    "eigh_generalized",
    eigh_generalized,
    inputs=(_rt.Input("a"), _rt.Input("b")),
    outputs=(_rt.Output("w"), _rt.Output("v")),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_eigh_generalized,
    shapes=_shapes_eigh_generalized,
    composite=_compose_eigh_generalized,
    testing=_rt.Testing(
        {"a": _rt.Sample("hermitian"), "b": _rt.Sample("positive_definite")},
        {},
        invariant=_rt.Reference("phi.rules.invariants:eigh", _PLACE),
    ),
)


def mirror_lower(x: Any) -> Any:
    """Make the Hermitian matrix that has this lower triangle. The gradient is symmetrised.

    Shapes: (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_mirror_lower.plans.get(_key) or _rt.plan(_op_mirror_lower, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_mirror_lower, (x,), ())
    return _run(x)


def _infer_mirror_lower(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_mirror_lower, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_mirror_lower(x: Any) -> Any:
    return _rt.run_rule(_op_mirror_lower, _rule_mirror_lower, x)


def _backward_mirror_lower(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.divide(_ops.add(out_grad, _ops.adjoint(out_grad)), 2)
    return (x_grad,)


_shapes_mirror_lower = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_mirror_lower = _rt.Reference("phi.composites.matrix_functions:mirror_lower", _PLACE)
_op_mirror_lower = _rt.Op(
    "mirror_lower",
    mirror_lower,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_mirror_lower,
    shapes=_shapes_mirror_lower,
    backward=_rt.Backward(_backward_mirror_lower, saves={"x": ()}),
    composite=_compose_mirror_lower,
    is_public=False,
    testing=_rt.Testing({"x": _rt.Sample("hermitian")}, {}),
)


@overload
def eig(x: Data) -> EigResult[Array]: ...
@overload
def eig(x: Wrapper) -> EigResult[Wrapper]: ...
def eig(x: Operand) -> Any:
    """Find the eigenvalues `w` of a square matrix, and its right eigenvectors, the columns of `v`.

    Both are always complex. The values are in about ascending order of their real parts, and
    each vector has length 1. Non-finite input raises `LinAlgError`. Repeated values share their
    gradient. There, a gradient of the vectors, one at a defective matrix and any higher order
    raise `LinAlgError`.

    Args:
        x: A matrix, or a batch of them.

    Returns:
        w: The eigenvalues.
        v: The eigenvectors, as columns.

    Shapes: (..., n, n) -> (..., n), (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.eig([[0.0, -1.0], [1.0, 0.0]]).w.imag
    array([ 1., -1.])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_eig.plans.get(_key) or _rt.plan(_op_eig, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_eig, (x,), ())
    return EigResult(*_run(x))


def _infer_eig(x: Meta) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_eig, x)
    return (
        Meta(_dims.shape_of("w"), _rt.dtypes.complex_of(x.dtype)),
        Meta(_dims.shape_of("v"), _rt.dtypes.complex_of(x.dtype)),
    )


def _backward_eig(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    w: Any,
    v: Any,
    w_grad: Any,
    v_grad: Any,
) -> tuple[Any, ...]:
    _grads = _ops.eig_grad(x, w, v, w_grad, v_grad)
    return (_grads,)


_shapes_eig = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("w", ..., "n"), _rt.Pattern("v", ..., "n", "n")),
)
_op_eig = _rt.Op(
    "eig",
    eig,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("w"), _rt.Output("v")),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_eig,
    shapes=_shapes_eig,
    backward=_rt.Backward(_backward_eig, saves={"x": (0, 1, 2)}, optional=(0, 1)),
    lowering=_rt.Reference("phi.compiler.lowerings.schur:eig", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample(_rt.Reference("phi.rules.samples:separated", _PLACE))},
        {},
    ),
)


def eig_grad(x: Any, w: Any, v: Any, w_grad: Any = None, v_grad: Any = None) -> Any:
    """It follows the length and the phase that `eig` gives each vector."""
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[w.__class__](w),
            _keys[v.__class__](v),
            _keys[w_grad.__class__](w_grad),
            _keys[v_grad.__class__](v_grad),
        )
        _run = _op_eig_grad.plans.get(_key) or _rt.plan(
            _op_eig_grad,
            _key,
            (x, w, v, w_grad, v_grad),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_eig_grad, (x, w, v, w_grad, v_grad), ())
    return _run(x, w, v, w_grad, v_grad)


def _infer_eig_grad(x: Meta, w: Meta, v: Meta, w_grad: Meta | None, v_grad: Meta | None) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_eig_grad(x: Any, w: Any, v: Any, w_grad: Any, v_grad: Any) -> Any:
    return _rt.run_rule(_op_eig_grad, _rule_eig_grad, x, w, v, w_grad, v_grad)


_rule_eig_grad = _rt.Reference("phi.rules.matrix_functions:eig_grad", _PLACE)
_op_eig_grad = _rt.Op(
    "eig_grad",
    eig_grad,
    inputs=(
        _rt.Input("x"),
        _rt.Input("w"),
        _rt.Input("v"),
        _rt.Input("w_grad", optional=True),
        _rt.Input("v_grad", optional=True),
    ),
    outputs=(_rt.Output("x_grad"),),
    infer=_infer_eig_grad,
    composite=_compose_eig_grad,
    core_ranks=(2, 1, 2, 1, 2),
    is_gradient=True,
    is_public=False,
)


@overload
def eigvals(x: Data) -> Array: ...
@overload
def eigvals(x: Wrapper) -> Wrapper: ...
def eigvals(x: Operand) -> Any:
    """Find the eigenvalues of a square matrix, as complex numbers. See `eig`.

    Args:
        x: A matrix, or a batch of them.

    Returns:
        out: The eigenvalues.

    Shapes: (..., n, n) -> (..., n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.eigvals([[3.0, 1.0], [0.0, 2.0]])
    array([2.+0.j, 3.+0.j])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_eigvals.plans.get(_key) or _rt.plan(_op_eigvals, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_eigvals, (x,), ())
    return _run(x)


def _infer_eigvals(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_eigvals, x)
    return Meta(_dims.shape_of("out"), _rt.dtypes.complex_of(x.dtype))


def _backward_eigvals(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    _grads = _ops.eigvals_grad(x, out_grad)
    return (_grads,)


_shapes_eigvals = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n"),),
)
_op_eigvals = _rt.Op(
    "eigvals",
    eigvals,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_eigvals,
    shapes=_shapes_eigvals,
    backward=_rt.Backward(_backward_eigvals, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.schur:eigvals", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample(_rt.Reference("phi.rules.samples:separated", _PLACE))},
        {},
    ),
)


def eigvals_grad(x: Any, out_grad: Any) -> Any:
    """$\\bar A = V^{-H} \\mathrm{diag}(\\bar w) V^H$. Tied values share their gradient."""
    try:
        _key = (_keys[x.__class__](x), _keys[out_grad.__class__](out_grad))
        _run = _op_eigvals_grad.plans.get(_key) or _rt.plan(
            _op_eigvals_grad,
            _key,
            (x, out_grad),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_eigvals_grad, (x, out_grad), ())
    return _run(x, out_grad)


def _infer_eigvals_grad(x: Meta, out_grad: Meta) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_eigvals_grad(x: Any, out_grad: Any) -> Any:
    return _rt.run_rule(_op_eigvals_grad, _rule_eigvals_grad, x, out_grad)


_rule_eigvals_grad = _rt.Reference("phi.rules.matrix_functions:eigvals_grad", _PLACE)
_op_eigvals_grad = _rt.Op(
    "eigvals_grad",
    eigvals_grad,
    inputs=(_rt.Input("x"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    infer=_infer_eigvals_grad,
    composite=_compose_eigvals_grad,
    core_ranks=(2, 1),
    is_gradient=True,
    is_public=False,
)


@overload
def schur(x: Data, output: Literal["real", "complex"] = "real") -> SchurResult[Array]: ...
@overload
def schur(x: Wrapper, output: Literal["real", "complex"] = "real") -> SchurResult[Wrapper]: ...
def schur(x: Operand, output: Literal["real", "complex"] = "real") -> Any:
    """Factor a square matrix as $A = ZTZ^H$, where `z` is unitary and `t` is upper triangular.

    With `output` "real", a real matrix has real factors, and `t` has a 2 x 2 block on its
    diagonal for each pair of complex eigenvalues. The order of the eigenvalues is unspecified.
    Non-finite input raises `LinAlgError`. There is no gradient. On a GPU the real form takes at
    most 8 rows; beyond that, ask for "complex" or use `phi.cpu_fallback()`.

    Args:
        x: A matrix, or a batch of them.
        output: Whether a real matrix has "real" factors or "complex" ones.

    Returns:
        t: The Schur form.
        z: Its unitary basis.

    Shapes: (..., n, n) -> (..., n, n), (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.schur([[1.0, 2.0], [0.0, 3.0]]).t
    array([[1., 2.],
           [0., 3.]])
    """
    x, output = _adapt_schur(x, output)
    try:
        _key = (_keys[x.__class__](x), _freeze(output))
        _run = _op_schur.plans.get(_key) or _rt.plan(_op_schur, _key, (x,), (output,))
    except _rt.Traced:
        _run = _rt.bridged(_op_schur, (x,), (output,))
    return SchurResult(*_run(x))


def _infer_schur(x: Meta, output: Literal["real", "complex"]) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_schur, x)
    return (Meta(_dims.shape_of("t"), x.dtype), Meta(_dims.shape_of("z"), x.dtype))


_shapes_schur = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("t", ..., "n", "n"), _rt.Pattern("z", ..., "n", "n")),
)
_adapt_schur = _rt.Reference("phi.composites.arguments:schur", _PLACE).function
_op_schur = _rt.Op(
    "schur",
    schur,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("t"), _rt.Output("z")),
    attributes=(_rt.Attribute("output", "str", default="real", choices=("real", "complex")),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_schur,
    shapes=_shapes_schur,
    kernel_parameters=("x",),
    lowering=_rt.Reference("phi.compiler.lowerings.schur:schur", _PLACE),
    testing=_rt.Testing(
        {},
        {"output": ("real",)},
        invariant=_rt.Reference("phi.rules.invariants:schur", _PLACE),
    ),
)


def complex_schur(x: Any) -> Any:
    """Find the complex Schur form. For a real matrix, most of the work is in real numbers.

    Shapes: (..., n, n) -> (..., n, n), (..., n, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_complex_schur.plans.get(_key) or _rt.plan(_op_complex_schur, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_complex_schur, (x,), ())
    return ComplexSchurResult(*_run(x))


def _infer_complex_schur(x: Meta) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_complex_schur, x)
    return (
        Meta(_dims.shape_of("t"), _rt.dtypes.complex_of(x.dtype)),
        Meta(_dims.shape_of("z"), _rt.dtypes.complex_of(x.dtype)),
    )


_shapes_complex_schur = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("t", ..., "n", "n"), _rt.Pattern("z", ..., "n", "n")),
)
_op_complex_schur = _rt.Op(
    "complex_schur",
    complex_schur,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("t"), _rt.Output("z")),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_complex_schur,
    shapes=_shapes_complex_schur,
    lowering=_rt.Reference("phi.compiler.lowerings.schur:complex_schur", _PLACE),
    is_public=False,
    testing=_rt.Testing({}, {}, invariant=_rt.Reference("phi.rules.invariants:schur", _PLACE)),
)


@overload
def matrix_exp(x: Data) -> Array: ...
@overload
def matrix_exp(x: Wrapper) -> Wrapper: ...
def matrix_exp(x: Operand) -> Any:
    """Take the matrix exponential $e^A$, by scaling and squaring a Taylor polynomial.

    Derivatives of every order are right at repeated eigenvalues too.

    Args:
        x: A matrix, or a batch of them.

    Returns:
        out: The exponential.

    Shapes: (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.matrix_exp([[0.0, 3.0], [0.0, 0.0]])
    array([[1., 3.],
           [0., 1.]])
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_matrix_exp.plans.get(_key) or _rt.plan(_op_matrix_exp, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_matrix_exp, (x,), ())
    return _run(x)


def _infer_matrix_exp(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_matrix_exp, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_matrix_exp(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.matrix_derivative(_ops.adjoint(x), out_grad)
    return (x_grad,)


_shapes_matrix_exp = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_op_matrix_exp = _rt.Op(
    "matrix_exp",
    matrix_exp,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_matrix_exp,
    shapes=_shapes_matrix_exp,
    backward=_rt.Backward(_backward_matrix_exp, saves={"x": (0,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.exponential:matrix_exp", _PLACE),
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned")},
        {},
        reference=_rt.Reference("scipy.linalg:expm", _PLACE),
    ),
)


@overload
def sqrtm(x: Data, hermitian: bool = False) -> Array: ...
@overload
def sqrtm(x: Wrapper, hermitian: bool = False) -> Wrapper: ...
def sqrtm(x: Operand, hermitian: bool = False) -> Any:
    """Take the principal square root of a matrix, whose eigenvalues have real parts of at least
    zero.

    The dtype is kept, so a real matrix with a negative eigenvalue raises `LinAlgError`; cast it
    to complex. So does one that is not finite, or has no root. With `hermitian`, which is
    quicker, only the lower triangle is read and the gradient is symmetrised. Derivatives of
    every order are right at repeated eigenvalues and at defective matrices. At singular ones
    they raise.

    Args:
        x: A matrix, or a batch of them.
        hermitian: Whether to read only the lower triangle, as that of a Hermitian matrix.

    Returns:
        out: The root.

    Shapes: (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.sqrtm([[4.0, 4.0], [0.0, 4.0]])
    array([[2., 1.],
           [0., 2.]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(hermitian))
        _run = _op_sqrtm.plans.get(_key) or _rt.plan(_op_sqrtm, _key, (x,), (hermitian,))
    except _rt.Traced:
        _run = _rt.bridged(_op_sqrtm, (x,), (hermitian,))
    return _run(x)


def _infer_sqrtm(x: Meta, hermitian: bool) -> Meta:
    _dims = _infermeta.match(_shapes_sqrtm, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_sqrtm(x: Any, hermitian: bool) -> Any:
    return _rt.run_rule(_op_sqrtm, _rule_sqrtm, x, hermitian=hermitian)


def _backward_sqrtm(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    hermitian: bool,
) -> tuple[Any, ...]:
    whole: Any = _ops.mirror_lower(x) if hermitian else x
    slope: Any = _ops.matrix_derivative(whole, _ops.adjoint(out_grad), 'power', 0.5, hermitian)
    x_grad: Any = _ops.divide(
        _ops.add(slope, _ops.adjoint(slope)),
        2,
    ) if hermitian else _ops.adjoint(slope)
    return (x_grad,)


_shapes_sqrtm = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_sqrtm = _rt.Reference("phi.composites.matrix_functions:sqrtm", _PLACE)
_op_sqrtm = _rt.Op(
    "sqrtm",
    sqrtm,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("hermitian", "bool", default=False),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_sqrtm,
    shapes=_shapes_sqrtm,
    backward=_rt.Backward(_backward_sqrtm, saves={"x": (0,)}),
    composite=_compose_sqrtm,
    testing=_rt.Testing(
        {"x": _rt.Sample("positive_definite")},
        {},
        reference=_rt.Reference("scipy.linalg:sqrtm", _PLACE),
    ),
)


@overload
def logm(x: Data, hermitian: bool = False) -> Array: ...
@overload
def logm(x: Wrapper, hermitian: bool = False) -> Wrapper: ...
def logm(x: Operand, hermitian: bool = False) -> Any:
    """Take the principal logarithm of a matrix, whose eigenvalues have imaginary parts in $(-\\pi,
    \\pi]$.

    A singular matrix raises `LinAlgError`. The dtype, `hermitian`, other failures and the
    derivatives are as for `sqrtm`.

    Args:
        x: A matrix, or a batch of them.
        hermitian: Whether to read only the lower triangle, as that of a Hermitian matrix.

    Returns:
        out: The logarithm.

    Shapes: (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.logm([[1.0, 3.0], [0.0, 1.0]]).round(12)
    array([[0., 3.],
           [0., 0.]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(hermitian))
        _run = _op_logm.plans.get(_key) or _rt.plan(_op_logm, _key, (x,), (hermitian,))
    except _rt.Traced:
        _run = _rt.bridged(_op_logm, (x,), (hermitian,))
    return _run(x)


def _infer_logm(x: Meta, hermitian: bool) -> Meta:
    _dims = _infermeta.match(_shapes_logm, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_logm(x: Any, hermitian: bool) -> Any:
    return _rt.run_rule(_op_logm, _rule_logm, x, hermitian=hermitian)


def _backward_logm(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    hermitian: bool,
) -> tuple[Any, ...]:
    whole: Any = _ops.mirror_lower(x) if hermitian else x
    slope: Any = _ops.matrix_derivative(whole, _ops.adjoint(out_grad), 'log', 0.0, hermitian)
    x_grad: Any = _ops.divide(
        _ops.add(slope, _ops.adjoint(slope)),
        2,
    ) if hermitian else _ops.adjoint(slope)
    return (x_grad,)


_shapes_logm = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_logm = _rt.Reference("phi.composites.matrix_functions:logm", _PLACE)
_op_logm = _rt.Op(
    "logm",
    logm,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("hermitian", "bool", default=False),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_logm,
    shapes=_shapes_logm,
    backward=_rt.Backward(_backward_logm, saves={"x": (0,)}),
    composite=_compose_logm,
    testing=_rt.Testing({"x": _rt.Sample("positive_definite")}, {}),
)


@overload
def fractional_matrix_power(x: Data, t: float, hermitian: bool = False) -> Array: ...
@overload
def fractional_matrix_power(x: Wrapper, t: float, hermitian: bool = False) -> Wrapper: ...
def fractional_matrix_power(x: Operand, t: float, hermitian: bool = False) -> Any:
    """Raise a matrix to a real power, as $e^{t \\log A}$ with the principal logarithm.

    A whole `t` is as for `matrix_power`. A singular matrix raises `LinAlgError` if `t` is
    negative. The dtype, `hermitian`, other failures and the derivatives are as for `sqrtm`.

    Args:
        x: A matrix, or a batch of them.
        t: The exponent.
        hermitian: Whether to read only the lower triangle, as that of a Hermitian matrix.

    Returns:
        out: The power.

    Shapes: (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.fractional_matrix_power([[4.0, 0.0], [0.0, 9.0]], 1.5).round(12)
    array([[ 8.,  0.],
           [ 0., 27.]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(t), _freeze(hermitian))
        _run = _op_fractional_matrix_power.plans.get(_key) or _rt.plan(
            _op_fractional_matrix_power,
            _key,
            (x,),
            (t, hermitian),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_fractional_matrix_power, (x,), (t, hermitian))
    return _run(x)


def _infer_fractional_matrix_power(x: Meta, t: float, hermitian: bool) -> Meta:
    _dims = _infermeta.match(_shapes_fractional_matrix_power, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_fractional_matrix_power(x: Any, t: float, hermitian: bool) -> Any:
    return _rt.run_rule(
        _op_fractional_matrix_power,
        _rule_fractional_matrix_power,
        x,
        t=t,
        hermitian=hermitian,
    )


def _backward_fractional_matrix_power(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
    t: float,
    hermitian: bool,
) -> tuple[Any, ...]:
    whole: Any = _ops.mirror_lower(x) if hermitian else x
    slope: Any = _ops.matrix_derivative(whole, _ops.adjoint(out_grad), 'power', t, hermitian)
    x_grad: Any = _ops.divide(
        _ops.add(slope, _ops.adjoint(slope)),
        2,
    ) if hermitian else _ops.adjoint(slope)
    return (x_grad,)


_shapes_fractional_matrix_power = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_fractional_matrix_power = _rt.Reference(
    "phi.composites.matrix_functions:fractional_matrix_power",
    _PLACE,
)
_op_fractional_matrix_power = _rt.Op(
    "fractional_matrix_power",
    fractional_matrix_power,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("t", "float"), _rt.Attribute("hermitian", "bool", default=False)),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_fractional_matrix_power,
    shapes=_shapes_fractional_matrix_power,
    backward=_rt.Backward(_backward_fractional_matrix_power, saves={"x": (0,)}),
    composite=_compose_fractional_matrix_power,
    testing=_rt.Testing({"x": _rt.Sample("positive_definite")}, {"t": (0.3,)}),
)


def matrix_derivative(
    x: Any,
    e: Any,
    function: Literal["exp", "log", "power"] = "exp",
    t: float = 0.0,
    hermitian: bool = False,
) -> Any:
    """Take the derivative at `x`, along `e`, of the matrix exponential, logarithm or power `t`.

    Shapes: (..., n, n), (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[e.__class__](e),
            _freeze(function),
            _freeze(t),
            _freeze(hermitian),
        )
        _run = _op_matrix_derivative.plans.get(_key) or _rt.plan(
            _op_matrix_derivative,
            _key,
            (x, e),
            (function, t, hermitian),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_matrix_derivative, (x, e), (function, t, hermitian))
    return _run(x, e)


def _infer_matrix_derivative(
    x: Meta,
    e: Meta,
    function: Literal["exp", "log", "power"],
    t: float,
    hermitian: bool,
) -> Meta:
    _dims = _infermeta.match(_shapes_matrix_derivative, x, e)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_matrix_derivative(
    x: Any,
    e: Any,
    function: Literal["exp", "log", "power"],
    t: float,
    hermitian: bool,
) -> Any:
    return _rt.run_rule(
        _op_matrix_derivative,
        _rule_matrix_derivative,
        x,
        e,
        function=function,
        t=t,
        hermitian=hermitian,
    )


def _backward_matrix_derivative(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    e: Any,
    out: Any,
    out_grad: Any,
    function: Literal["exp", "log", "power"],
    t: float,
    hermitian: bool,
) -> tuple[Any, ...]:
    e_grad: Any = None
    ratio: Any = None
    scale: Any = None
    zero: Any = None
    block: Any = None
    both: Any = None
    n: Any = None
    x_grad: Any = None
    if _needs[1]:
        e_grad = _ops.adjoint(
            _ops.matrix_derivative(x, _ops.adjoint(out_grad), function, t, hermitian),
        )
    if _needs[0]:
        ratio = _ops.stop_gradient(
            _ops.divide(
                _ops.matrix_norm(e, keepdim=True),
                _ops.matrix_norm(_ops.add(x, _ops.equal(x, 0)), keepdim=True),
            ),
        )
        scale = _ops.where(_ops.greater_than(ratio, 0), ratio, 1)
        zero = _ops.zeros_like(out)
        block = _ops.concat(
            [
                _ops.concat([_ops.add(x, zero), _ops.add(_ops.divide(e, scale), zero)], -1),
                _ops.concat([zero, _ops.add(x, zero)], -1),
            ],
            -2,
        )
        both = _ops.concat(
            [
                _ops.concat([_ops.adjoint(out_grad), zero], -1),
                _ops.concat([zero, _ops.adjoint(out_grad)], -1),
            ],
            -2,
        )
        n = out.shape[-1]
        x_grad = _ops.multiply(
            scale,
            _ops.adjoint(
                _rt.get_item(
                    _ops.matrix_derivative(block, both, function, t),
                    _rt.key[..., :n, n:],
                ),
            ),
        )
    return (x_grad, e_grad)


_shapes_matrix_derivative = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"), _rt.Pattern("e", ..., "n", "n")),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_matrix_derivative = _rt.Reference("phi.composites.matrix_functions:matrix_derivative", _PLACE)
_op_matrix_derivative = _rt.Op(
    "matrix_derivative",
    matrix_derivative,
    inputs=(_rt.Input("x"), _rt.Input("e")),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("function", "str", default="exp", choices=("exp", "log", "power")),
        _rt.Attribute("t", "float", default=0.0),
        _rt.Attribute("hermitian", "bool", default=False),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_matrix_derivative,
    shapes=_shapes_matrix_derivative,
    backward=_rt.Backward(_backward_matrix_derivative, saves={"x": (0, 1, 2), "e": (0,)}),
    composite=_compose_matrix_derivative,
    lowering=_rt.Reference("phi.compiler.lowerings.exponential:matrix_exp", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {"x": _rt.Sample("positive_definite")},
        {"function": ("exp",), "t": (0.0,), "hermitian": (False,)},
    ),
)


def triangular_sqrt(x: Any) -> Any:
    """Take the principal square root of an upper triangle with at most one zero on its diagonal.

    Shapes: (..., n, n) -> (..., n, n)
    Dtypes: complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_triangular_sqrt.plans.get(_key) or _rt.plan(_op_triangular_sqrt, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_triangular_sqrt, (x,), ())
    return _run(x)


def _infer_triangular_sqrt(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_triangular_sqrt, x)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_triangular_sqrt = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_op_triangular_sqrt = _rt.Op(
    "triangular_sqrt",
    triangular_sqrt,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("complex",)),
    infer=_infer_triangular_sqrt,
    shapes=_shapes_triangular_sqrt,
    lowering=_rt.Reference("phi.compiler.lowerings.schur:triangular_sqrt", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {"x": _rt.Sample(_rt.Reference("phi.rules.samples:upper_triangular", _PLACE))},
        {},
    ),
)


def triangular_log(x: Any, e: Any = None) -> Any:
    """Take the principal logarithm of an upper triangular matrix or, given `e`, its derivative.

    Shapes: (..., n, n), (..., n, n) -> (..., n, n)
    Dtypes: complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _keys[e.__class__](e))
        _run = _op_triangular_log.plans.get(_key) or _rt.plan(_op_triangular_log, _key, (x, e), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_triangular_log, (x, e), ())
    return _run(x, e)


def _infer_triangular_log(x: Meta, e: Meta | None) -> Meta:
    _dims = _infermeta.match(_shapes_triangular_log, x, e)
    return Meta(_dims.shape_of("out"), x.dtype)


_shapes_triangular_log = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"), _rt.Pattern("e", ..., "n", "n")),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_op_triangular_log = _rt.Op(
    "triangular_log",
    triangular_log,
    inputs=(_rt.Input("x"), _rt.Input("e", optional=True)),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("complex",)),
    infer=_infer_triangular_log,
    shapes=_shapes_triangular_log,
    is_public=False,
    testing=_rt.Testing(
        {"x": _rt.Sample(_rt.Reference("phi.rules.samples:upper_triangular", _PLACE))},
        {},
    ),
)


@overload
def polar(x: Data, side: Literal["right", "left"] = "right") -> PolarResult[Array]: ...
@overload
def polar(x: Wrapper, side: Literal["right", "left"] = "right") -> PolarResult[Wrapper]: ...
def polar(x: Operand, side: Literal["right", "left"] = "right") -> Any:
    """Factor a matrix as $A = UP$ or, with `side` "left", as $A = PU$.

    `p` is positive semidefinite. `u` has the shape of `x`, and is the nearest matrix to it with
    orthonormal columns, or rows if it is wide. Any rank will do, and non-finite input raises
    `LinAlgError`. Derivatives of every order are right at repeated singular values, such as a
    rotation's. They need full rank, or raise; a real square matrix may have one less, and then
    they are those of the factors that keep the determinant of `u`.

    Args:
        x: A matrix, or a batch of them.
        side: The side of `u` on which `p` stands.

    Returns:
        u: The factor with orthonormal columns, or rows.
        p: The positive semidefinite factor.

    Shapes: (..., m, n) -> (..., m, n), (..., k, k), where k = n if side == "right" else m
    Dtypes: float32, float64, complex64, complex128

    >>> phi.polar([[0.0, -3.0], [2.0, 0.0]]).p
    array([[2., 0.],
           [0., 3.]])
    """
    try:
        _key = (_keys[x.__class__](x), _freeze(side))
        _run = _op_polar.plans.get(_key) or _rt.plan(_op_polar, _key, (x,), (side,))
    except _rt.Traced:
        _run = _rt.bridged(_op_polar, (x,), (side,))
    return PolarResult(*_run(x))


def _infer_polar(x: Meta, side: Literal["right", "left"]) -> tuple[Meta, Meta]:
    _dims = _infermeta.match(_shapes_polar, x)
    _dims.derive("k", lambda: _dims['n'] if side == 'right' else _dims['m'])
    return (Meta(_dims.shape_of("u"), x.dtype), Meta(_dims.shape_of("p"), x.dtype))


def _compose_polar(x: Any, side: Literal["right", "left"]) -> Any:
    return _rt.run_rule(_op_polar, _rule_polar, x, side=side)


_shapes_polar = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("u", ..., "m", "n"), _rt.Pattern("p", ..., "k", "k")),
)
_rule_polar = _rt.Reference("phi.composites.matrix_functions:polar", _PLACE)
_op_polar = _rt.Op(
    "polar",
    polar,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("u"), _rt.Output("p")),
    attributes=(_rt.Attribute("side", "str", default="right", choices=("right", "left")),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_polar,
    shapes=_shapes_polar,
    composite=_compose_polar,
    testing=_rt.Testing({"x": _rt.Sample("well_conditioned")}, {}),
)


def polar_factor(x: Any) -> Any:
    """Find the factor `u` of `polar`.

    Shapes: (..., m, n) -> (..., m, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_polar_factor.plans.get(_key) or _rt.plan(_op_polar_factor, _key, (x,), ())
    except _rt.Traced:
        _run = _rt.bridged(_op_polar_factor, (x,), ())
    return _run(x)


def _infer_polar_factor(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_polar_factor, x)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_polar_factor(x: Any) -> Any:
    return _rt.run_rule(_op_polar_factor, _rule_polar_factor, x)


def _backward_polar_factor(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    _grads = _ops.polar_factor_grad(x, out, out_grad)
    return (_grads,)


_shapes_polar_factor = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"),),
    (_rt.Pattern("out", ..., "m", "n"),),
)
_rule_polar_factor = _rt.Reference("phi.composites.matrix_functions:polar_factor", _PLACE)
_op_polar_factor = _rt.Op(
    "polar_factor",
    polar_factor,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_polar_factor,
    shapes=_shapes_polar_factor,
    backward=_rt.Backward(_backward_polar_factor, saves={"x": (0, 1)}),
    composite=_compose_polar_factor,
    is_public=False,
    testing=_rt.Testing({"x": _rt.Sample("well_conditioned")}, {}),
)


def polar_factor_grad(x: Any, out: Any, out_grad: Any) -> Any:
    """Run the op `polar_factor_grad`."""
    try:
        _key = (
            _keys[x.__class__](x),
            _keys[out.__class__](out),
            _keys[out_grad.__class__](out_grad),
        )
        _run = _op_polar_factor_grad.plans.get(_key) or _rt.plan(
            _op_polar_factor_grad,
            _key,
            (x, out, out_grad),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_polar_factor_grad, (x, out, out_grad), ())
    return _run(x, out, out_grad)


def _infer_polar_factor_grad(x: Meta, out: Meta, out_grad: Meta) -> Any:
    _function = _rt.Reference("phi.infermeta.gradients:like", _PLACE)
    return _function.call_checked(x)


def _compose_polar_factor_grad(x: Any, out: Any, out_grad: Any) -> Any:
    return _rt.run_rule(_op_polar_factor_grad, _rule_polar_factor_grad, x, out, out_grad)


_rule_polar_factor_grad = _rt.Reference("phi.rules.matrix_functions:polar_factor_grad", _PLACE)
_op_polar_factor_grad = _rt.Op(
    "polar_factor_grad",
    polar_factor_grad,
    inputs=(_rt.Input("x"), _rt.Input("out"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    infer=_infer_polar_factor_grad,
    composite=_compose_polar_factor_grad,
    core_ranks=(2, 2, 2),
    is_gradient=True,
    is_public=False,
)


def solve_skew_lyapunov(p: Any, c: Any) -> Any:
    """Solve `p @ out + out @ p = c - c.mH` for a positive semidefinite `p`.

    Shapes: (..., n, n), (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[p.__class__](p), _keys[c.__class__](c))
        _run = _op_solve_skew_lyapunov.plans.get(_key) or _rt.plan(
            _op_solve_skew_lyapunov,
            _key,
            (p, c),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_solve_skew_lyapunov, (p, c), ())
    return _run(p, c)


def _infer_solve_skew_lyapunov(p: Meta, c: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_solve_skew_lyapunov, p, c)
    return Meta(_dims.shape_of("out"), p.dtype)


def _compose_solve_skew_lyapunov(p: Any, c: Any) -> Any:
    return _rt.run_rule(_op_solve_skew_lyapunov, _rule_solve_skew_lyapunov, p, c)


def _backward_solve_skew_lyapunov(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    p: Any,
    c: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    c_grad: Any = None
    p_grad: Any = None
    if _needs[0] or _needs[1]:
        c_grad = _ops.solve_skew_lyapunov(p, out_grad)
    if _needs[0]:
        p_grad = _ops.divide(_ops.add(_ops.matmul(c_grad, out), _ops.matmul(out, c_grad)), 2)
    return (p_grad, c_grad)


_shapes_solve_skew_lyapunov = _rt.ShapeSignature(
    (_rt.Pattern("p", ..., "n", "n"), _rt.Pattern("c", ..., "n", "n")),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_solve_skew_lyapunov = _rt.Reference(
    "phi.composites.matrix_functions:solve_skew_lyapunov",
    _PLACE,
)
_op_solve_skew_lyapunov = _rt.Op(
    "solve_skew_lyapunov",
    solve_skew_lyapunov,
    inputs=(_rt.Input("p"), _rt.Input("c")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_solve_skew_lyapunov,
    shapes=_shapes_solve_skew_lyapunov,
    backward=_rt.Backward(_backward_solve_skew_lyapunov, saves={"p": (0, 2), "c": (0,)}),
    composite=_compose_solve_skew_lyapunov,
    is_public=False,
    testing=_rt.Testing({"p": _rt.Sample("positive_definite")}, {}),
)


def refuse_order(x: Any, mask: Any, order: int, reason: str) -> Any:
    """Give zeros like `x`, and report the matrices that `mask` marks at the derivative of this
    order.

    Shapes: (..., m, n), (...) -> (..., m, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _keys[mask.__class__](mask), _freeze(order), _freeze(reason))
        _run = _op_refuse_order.plans.get(_key) or _rt.plan(
            _op_refuse_order,
            _key,
            (x, mask),
            (order, reason),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_refuse_order, (x, mask), (order, reason))
    return _run(x, mask)


def _infer_refuse_order(x: Meta, mask: Meta, order: int, reason: str) -> Meta:
    _dims = _infermeta.match(_shapes_refuse_order, x, mask)
    return Meta(_dims.shape_of("out"), x.dtype)


def _compose_refuse_order(x: Any, mask: Any, order: int, reason: str) -> Any:
    return _ops.where(_rt.get_item(mask, _rt.key[..., None, None]), _ops.zeros_like(x), 0)


def _backward_refuse_order(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    mask: Any,
    out: Any,
    out_grad: Any,
    order: int,
    reason: str,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.multiply(
        out_grad,
        _ops.refuse_order(x, mask, order - 1, reason),
    ) if order > 1 else _ops.refuse_where(_ops.multiply(0, out_grad), mask, reason)
    return (x_grad, None)


_shapes_refuse_order = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "m", "n"), _rt.Pattern("mask", ...)),
    (_rt.Pattern("out", ..., "m", "n"),),
)
_op_refuse_order = _rt.Op(
    "refuse_order",
    refuse_order,
    inputs=(_rt.Input("x"), _rt.Input("mask", promoted=False, dtypes=_rt.dtypes.expand(("bool",)))),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("order", "int"), _rt.Attribute("reason", "str")),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_refuse_order,
    shapes=_shapes_refuse_order,
    backward=_rt.Backward(_backward_refuse_order, saves={"x": (0, 1)}),
    composite=_compose_refuse_order,
    is_public=False,
    testing=_rt.Testing(
        {"mask": _rt.Sample("between", bounds=(0.0, 0.0))},
        {"order": (2,), "reason": ("has none",)},
    ),
)


@overload
def solve_sylvester(a: Data, b: Data, q: Data) -> Array: ...
@overload
def solve_sylvester(a: Wrapper, b: Operand, q: Operand) -> Wrapper: ...
@overload
def solve_sylvester(a: Data, b: Wrapper, q: Operand) -> Wrapper: ...
@overload
def solve_sylvester(a: Data, b: Data, q: Wrapper) -> Wrapper: ...
def solve_sylvester(a: Operand, b: Operand, q: Operand) -> Any:
    """Solve $AX + XB = Q$.

    If an eigenvalue of `a` cancels one of `b`, to working precision, there is no unique
    solution, and it raises `LinAlgError`. So does an `a` or `b` that is not finite.

    Args:
        a: The matrix on the left of $X$.
        b: The matrix on its right.
        q: The right-hand side.

    Returns:
        out: The solution $X$.

    Shapes: (..., m, m), (..., n, n), (..., m, n) -> (..., m, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.solve_sylvester([[1.0, 0.0], [0.0, 3.0]], [[1.0]], [[2.0], [8.0]])
    array([[1.],
           [2.]])
    """
    try:
        _key = (_keys[a.__class__](a), _keys[b.__class__](b), _keys[q.__class__](q))
        _run = _op_solve_sylvester.plans.get(_key) or _rt.plan(
            _op_solve_sylvester,
            _key,
            (a, b, q),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_solve_sylvester, (a, b, q), ())
    return _run(a, b, q)


def _infer_solve_sylvester(a: Meta, b: Meta, q: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_solve_sylvester, a, b, q)
    return Meta(_dims.shape_of("out"), a.dtype)


def _compose_solve_sylvester(a: Any, b: Any, q: Any) -> Any:
    return _rt.run_rule(_op_solve_sylvester, _rule_solve_sylvester, a, b, q)


def _backward_solve_sylvester(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    a: Any,
    b: Any,
    q: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    q_grad: Any = None
    a_grad: Any = None
    b_grad: Any = None
    if _needs[0] or _needs[1] or _needs[2]:
        q_grad = _ops.solve_sylvester(_ops.adjoint(a), _ops.adjoint(b), out_grad)
    if _needs[0]:
        a_grad = _ops.matmul(_ops.negative(q_grad), _ops.adjoint(out))
    if _needs[1]:
        b_grad = _ops.matmul(_ops.negative(_ops.adjoint(out)), q_grad)
    return (a_grad, b_grad, q_grad)


_shapes_solve_sylvester = _rt.ShapeSignature(
    (
        _rt.Pattern("a", ..., "m", "m"),
        _rt.Pattern("b", ..., "n", "n"),
        _rt.Pattern("q", ..., "m", "n"),
    ),
    (_rt.Pattern("out", ..., "m", "n"),),
)
_rule_solve_sylvester = _rt.Reference("phi.composites.equations:solve_sylvester", _PLACE)
_op_solve_sylvester = _rt.Op(
    "solve_sylvester",
    solve_sylvester,
    inputs=(_rt.Input("a"), _rt.Input("b"), _rt.Input("q")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_solve_sylvester,
    shapes=_shapes_solve_sylvester,
    backward=_rt.Backward(
        _backward_solve_sylvester,
        saves={"a": (0, 1, 3), "b": (0, 1, 3), "q": (0, 1)},
    ),
    composite=_compose_solve_sylvester,
    testing=_rt.Testing(
        {"a": _rt.Sample("diagonally_dominant"), "b": _rt.Sample("diagonally_dominant")},
        {},
        reference=_rt.Reference("scipy.linalg:solve_sylvester", _PLACE),
    ),
)


@overload
def solve_continuous_lyapunov(a: Data, q: Data) -> Array: ...
@overload
def solve_continuous_lyapunov(a: Wrapper, q: Operand) -> Wrapper: ...
@overload
def solve_continuous_lyapunov(a: Data, q: Wrapper) -> Wrapper: ...
def solve_continuous_lyapunov(a: Operand, q: Operand) -> Any:
    """Solve $AX + XA^H = Q$. It fails as `solve_sylvester` does.

    Args:
        a: The matrix $A$.
        q: The right-hand side.

    Returns:
        out: The solution $X$.

    Shapes: (..., n, n), (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.solve_continuous_lyapunov([[-1.0, 0.0], [0.0, -3.0]], [[-2.0, -8.0], [-8.0, -30.0]])
    array([[1., 2.],
           [2., 5.]])
    """
    try:
        _key = (_keys[a.__class__](a), _keys[q.__class__](q))
        _run = _op_solve_continuous_lyapunov.plans.get(_key) or _rt.plan(
            _op_solve_continuous_lyapunov,
            _key,
            (a, q),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_solve_continuous_lyapunov, (a, q), ())
    return _run(a, q)


def _infer_solve_continuous_lyapunov(a: Meta, q: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_solve_continuous_lyapunov, a, q)
    return Meta(_dims.shape_of("out"), a.dtype)


def _compose_solve_continuous_lyapunov(a: Any, q: Any) -> Any:
    return _rt.run_rule(_op_solve_continuous_lyapunov, _rule_solve_continuous_lyapunov, a, q)


def _backward_solve_continuous_lyapunov(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    a: Any,
    q: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    q_grad: Any = None
    a_grad: Any = None
    if _needs[0] or _needs[1]:
        q_grad = _ops.solve_continuous_lyapunov(_ops.adjoint(a), out_grad)
    if _needs[0]:
        a_grad = _ops.negative(
            _ops.add(
                _ops.matmul(q_grad, _ops.adjoint(out)),
                _ops.matmul(_ops.adjoint(q_grad), out),
            ),
        )
    return (a_grad, q_grad)


_shapes_solve_continuous_lyapunov = _rt.ShapeSignature(
    (_rt.Pattern("a", ..., "n", "n"), _rt.Pattern("q", ..., "n", "n")),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_solve_continuous_lyapunov = _rt.Reference(
    "phi.composites.equations:solve_continuous_lyapunov",
    _PLACE,
)
_op_solve_continuous_lyapunov = _rt.Op(
    "solve_continuous_lyapunov",
    solve_continuous_lyapunov,
    inputs=(_rt.Input("a"), _rt.Input("q")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_solve_continuous_lyapunov,
    shapes=_shapes_solve_continuous_lyapunov,
    backward=_rt.Backward(_backward_solve_continuous_lyapunov, saves={"a": (0, 2), "q": (0,)}),
    composite=_compose_solve_continuous_lyapunov,
    testing=_rt.Testing(
        {"a": _rt.Sample("diagonally_dominant")},
        {},
        reference=_rt.Reference("scipy.linalg:solve_continuous_lyapunov", _PLACE),
    ),
)


@overload
def solve_discrete_lyapunov(
    a: Data,
    q: Data,
    method: Literal["direct", "bilinear"] | None = None,
) -> Array: ...
@overload
def solve_discrete_lyapunov(
    a: Wrapper,
    q: Operand,
    method: Literal["direct", "bilinear"] | None = None,
) -> Wrapper: ...
@overload
def solve_discrete_lyapunov(
    a: Data,
    q: Wrapper,
    method: Literal["direct", "bilinear"] | None = None,
) -> Wrapper: ...
def solve_discrete_lyapunov(
    a: Operand,
    q: Operand,
    method: Literal["direct", "bilinear"] | None = None,
) -> Any:
    """Solve $AXA^H - X + Q = 0$.

    If an eigenvalue of `a` times the conjugate of one is 1, to working precision, there is no
    unique solution, and it raises `LinAlgError`. `method` is SciPy's, and changes nothing.

    Args:
        a: The matrix $A$.
        q: The constant term.
        method: SciPy's option. It changes nothing.

    Returns:
        out: The solution $X$.

    Shapes: (..., n, n), (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.solve_discrete_lyapunov([[0.5]], [[3.0]])
    array([[4.]])
    """
    try:
        _key = (_keys[a.__class__](a), _keys[q.__class__](q), _freeze(method))
        _run = _op_solve_discrete_lyapunov.plans.get(_key) or _rt.plan(
            _op_solve_discrete_lyapunov,
            _key,
            (a, q),
            (method,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_solve_discrete_lyapunov, (a, q), (method,))
    return _run(a, q)


def _infer_solve_discrete_lyapunov(
    a: Meta,
    q: Meta,
    method: Literal["direct", "bilinear"] | None,
) -> Meta:
    _dims = _infermeta.match(_shapes_solve_discrete_lyapunov, a, q)
    return Meta(_dims.shape_of("out"), a.dtype)


def _compose_solve_discrete_lyapunov(
    a: Any,
    q: Any,
    method: Literal["direct", "bilinear"] | None,
) -> Any:
    return _rt.run_rule(
        _op_solve_discrete_lyapunov,
        _rule_solve_discrete_lyapunov,
        a,
        q,
        method=method,
    )


def _backward_solve_discrete_lyapunov(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    a: Any,
    q: Any,
    out: Any,
    out_grad: Any,
    method: Literal["direct", "bilinear"] | None,
) -> tuple[Any, ...]:
    q_grad: Any = None
    a_grad: Any = None
    if _needs[0] or _needs[1]:
        q_grad = _ops.solve_discrete_lyapunov(_ops.adjoint(a), out_grad)
    if _needs[0]:
        a_grad = _ops.add(
            _ops.matmul(_ops.matmul(q_grad, a), _ops.adjoint(out)),
            _ops.matmul(_ops.matmul(_ops.adjoint(q_grad), a), out),
        )
    return (a_grad, q_grad)


_shapes_solve_discrete_lyapunov = _rt.ShapeSignature(
    (_rt.Pattern("a", ..., "n", "n"), _rt.Pattern("q", ..., "n", "n")),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_solve_discrete_lyapunov = _rt.Reference(
    "phi.composites.equations:solve_discrete_lyapunov",
    _PLACE,
)
_op_solve_discrete_lyapunov = _rt.Op(
    "solve_discrete_lyapunov",
    solve_discrete_lyapunov,
    inputs=(_rt.Input("a"), _rt.Input("q")),
    outputs=(_rt.Output("out"),),
    attributes=(
        _rt.Attribute("method", "str", default=None, nullable=True, choices=("direct", "bilinear")),
    ),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_solve_discrete_lyapunov,
    shapes=_shapes_solve_discrete_lyapunov,
    backward=_rt.Backward(_backward_solve_discrete_lyapunov, saves={"a": (0, 2), "q": (0,)}),
    composite=_compose_solve_discrete_lyapunov,
    testing=_rt.Testing(
        {"a": _rt.Sample(_rt.Reference("phi.rules.samples:stable", _PLACE))},
        {"method": ("direct",)},
        reference=_rt.Reference("scipy.linalg:solve_discrete_lyapunov", _PLACE),
    ),
)


def triangular_sylvester(a: Any, b: Any, c: Any, discrete: bool = False) -> Any:
    """Solve $AX + XB = C$, or with `discrete` $X - AXB = C$, for upper triangular `a` and `b`.

    Shapes: (..., m, m), (..., n, n), (..., m, n) -> (..., m, n)
    Dtypes: complex64, complex128
    """
    try:
        _key = (
            _keys[a.__class__](a),
            _keys[b.__class__](b),
            _keys[c.__class__](c),
            _freeze(discrete),
        )
        _run = _op_triangular_sylvester.plans.get(_key) or _rt.plan(
            _op_triangular_sylvester,
            _key,
            (a, b, c),
            (discrete,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_triangular_sylvester, (a, b, c), (discrete,))
    return _run(a, b, c)


def _infer_triangular_sylvester(a: Meta, b: Meta, c: Meta, discrete: bool) -> Meta:
    _dims = _infermeta.match(_shapes_triangular_sylvester, a, b, c)
    return Meta(_dims.shape_of("out"), a.dtype)


_shapes_triangular_sylvester = _rt.ShapeSignature(
    (
        _rt.Pattern("a", ..., "m", "m"),
        _rt.Pattern("b", ..., "n", "n"),
        _rt.Pattern("c", ..., "m", "n"),
    ),
    (_rt.Pattern("out", ..., "m", "n"),),
)
_op_triangular_sylvester = _rt.Op(
    "triangular_sylvester",
    triangular_sylvester,
    inputs=(_rt.Input("a"), _rt.Input("b"), _rt.Input("c")),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("discrete", "bool", default=False),),
    dtypes=_rt.dtypes.expand(("complex",)),
    infer=_infer_triangular_sylvester,
    shapes=_shapes_triangular_sylvester,
    lowering=_rt.Reference("phi.compiler.lowerings.schur:triangular_sylvester", _PLACE),
    is_public=False,
    testing=_rt.Testing(
        {
            "a": _rt.Sample(_rt.Reference("phi.rules.samples:upper_triangular", _PLACE)),
            "b": _rt.Sample(_rt.Reference("phi.rules.samples:upper_triangular", _PLACE)),
        },
        {},
    ),
)


@overload
def solve_continuous_are(
    a: Data,
    b: Data,
    q: Data,
    r: Data,
    e: Data | None = None,
    s: Data | None = None,
    balanced: bool = True,
) -> Array: ...
@overload
def solve_continuous_are(
    a: Wrapper,
    b: Operand,
    q: Operand,
    r: Operand,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Wrapper: ...
@overload
def solve_continuous_are(
    a: Data,
    b: Wrapper,
    q: Operand,
    r: Operand,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Wrapper: ...
@overload
def solve_continuous_are(
    a: Data,
    b: Data,
    q: Wrapper,
    r: Operand,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Wrapper: ...
@overload
def solve_continuous_are(
    a: Data,
    b: Data,
    q: Data,
    r: Wrapper,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Wrapper: ...
@overload
def solve_continuous_are(
    a: Operand,
    b: Operand,
    q: Operand,
    r: Operand,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Any: ...
def solve_continuous_are(
    a: Operand,
    b: Operand,
    q: Operand,
    r: Operand,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Any:
    """Find the stabilising solution of $E^HXA + A^HXE - (E^HXB + S)R^{-1}(B^HXE + S^H) + Q = 0$.

    By default `e` is the identity and `s` is zero. Only the Hermitian parts of `q` and `r`
    count. If there is no stabilising solution, or an input is not finite, it raises
    `LinAlgError`. The equation is always balanced, whatever `balanced` says. Derivatives come
    from the equation.

    Args:
        a: The matrix $A$ of the states.
        b: The matrix $B$ of the inputs.
        q: The cost $Q$ of the states.
        r: The cost $R$ of the inputs.
        e: The descriptor matrix $E$.
        s: The cross cost $S$.
        balanced: SciPy's option. It changes nothing.

    Returns:
        out: The stabilising solution $X$.

    Shapes: (..., n, n), (..., n, m), (..., n, n), (..., m, m), (..., n, n), (..., n, m) -> (...,
    n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.solve_continuous_are([[0.0]], [[1.0]], [[4.0]], [[1.0]]).round(12)
    array([[2.]])
    """
    try:
        _key = (
            _keys[a.__class__](a),
            _keys[b.__class__](b),
            _keys[q.__class__](q),
            _keys[r.__class__](r),
            _keys[e.__class__](e),
            _keys[s.__class__](s),
            _freeze(balanced),
        )
        _run = _op_solve_continuous_are.plans.get(_key) or _rt.plan(
            _op_solve_continuous_are,
            _key,
            (a, b, q, r, e, s),
            (balanced,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_solve_continuous_are, (a, b, q, r, e, s), (balanced,))
    return _run(a, b, q, r, e, s)


def _infer_solve_continuous_are(
    a: Meta,
    b: Meta,
    q: Meta,
    r: Meta,
    e: Meta | None,
    s: Meta | None,
    balanced: bool,
) -> Meta:
    _dims = _infermeta.match(_shapes_solve_continuous_are, a, b, q, r, e, s)
    return Meta(_dims.shape_of("out"), a.dtype)


def _compose_solve_continuous_are(
    a: Any,
    b: Any,
    q: Any,
    r: Any,
    e: Any,
    s: Any,
    balanced: bool,
) -> Any:
    return _rt.run_rule(
        _op_solve_continuous_are,
        _rule_solve_continuous_are,
        a,
        b,
        q,
        r,
        e,
        s,
        balanced=balanced,
    )


_shapes_solve_continuous_are = _rt.ShapeSignature(
    (
        _rt.Pattern("a", ..., "n", "n"),
        _rt.Pattern("b", ..., "n", "m"),
        _rt.Pattern("q", ..., "n", "n"),
        _rt.Pattern("r", ..., "m", "m"),
        _rt.Pattern("e", ..., "n", "n"),
        _rt.Pattern("s", ..., "n", "m"),
    ),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_solve_continuous_are = _rt.Reference("phi.composites.equations:solve_continuous_are", _PLACE)
_op_solve_continuous_are = _rt.Op(
    "solve_continuous_are",
    solve_continuous_are,
    inputs=(
        _rt.Input("a"),
        _rt.Input("b"),
        _rt.Input("q"),
        _rt.Input("r"),
        _rt.Input("e", optional=True),
        _rt.Input("s", optional=True),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("balanced", "bool", default=True),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_solve_continuous_are,
    shapes=_shapes_solve_continuous_are,
    composite=_compose_solve_continuous_are,
    testing=_rt.Testing(
        {
            "a": _rt.Sample(_rt.Reference("phi.rules.samples:stable", _PLACE)),
            "b": _rt.Sample("well_conditioned"),
            "q": _rt.Sample("positive_definite"),
            "r": _rt.Sample("positive_definite"),
            "e": _rt.Sample("diagonally_dominant"),
            "s": _rt.Sample(_rt.Reference("phi.rules.samples:contraction", _PLACE)),
        },
        {"balanced": (True,)},
    ),
)


@overload
def solve_discrete_are(
    a: Data,
    b: Data,
    q: Data,
    r: Data,
    e: Data | None = None,
    s: Data | None = None,
    balanced: bool = True,
) -> Array: ...
@overload
def solve_discrete_are(
    a: Wrapper,
    b: Operand,
    q: Operand,
    r: Operand,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Wrapper: ...
@overload
def solve_discrete_are(
    a: Data,
    b: Wrapper,
    q: Operand,
    r: Operand,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Wrapper: ...
@overload
def solve_discrete_are(
    a: Data,
    b: Data,
    q: Wrapper,
    r: Operand,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Wrapper: ...
@overload
def solve_discrete_are(
    a: Data,
    b: Data,
    q: Data,
    r: Wrapper,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Wrapper: ...
@overload
def solve_discrete_are(
    a: Operand,
    b: Operand,
    q: Operand,
    r: Operand,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Any: ...
def solve_discrete_are(
    a: Operand,
    b: Operand,
    q: Operand,
    r: Operand,
    e: Operand | None = None,
    s: Operand | None = None,
    balanced: bool = True,
) -> Any:
    """Find the stabilising solution of
    $A^HXA - E^HXE - (A^HXB + S)(R + B^HXB)^{-1}(B^HXA + S^H) + Q = 0$.

    `r` may be singular. The rest is as for `solve_continuous_are`.

    Args:
        a: The matrix $A$ of the states.
        b: The matrix $B$ of the inputs.
        q: The cost $Q$ of the states.
        r: The cost $R$ of the inputs.
        e: The descriptor matrix $E$.
        s: The cross cost $S$.
        balanced: SciPy's option. It changes nothing.

    Returns:
        out: The stabilising solution $X$.

    Shapes: (..., n, n), (..., n, m), (..., n, n), (..., m, m), (..., n, n), (..., n, m) -> (...,
    n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.solve_discrete_are([[1.0]], [[1.0]], [[1.0]], [[2.0]]).round(12)
    array([[2.]])
    """
    try:
        _key = (
            _keys[a.__class__](a),
            _keys[b.__class__](b),
            _keys[q.__class__](q),
            _keys[r.__class__](r),
            _keys[e.__class__](e),
            _keys[s.__class__](s),
            _freeze(balanced),
        )
        _run = _op_solve_discrete_are.plans.get(_key) or _rt.plan(
            _op_solve_discrete_are,
            _key,
            (a, b, q, r, e, s),
            (balanced,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_solve_discrete_are, (a, b, q, r, e, s), (balanced,))
    return _run(a, b, q, r, e, s)


def _infer_solve_discrete_are(
    a: Meta,
    b: Meta,
    q: Meta,
    r: Meta,
    e: Meta | None,
    s: Meta | None,
    balanced: bool,
) -> Meta:
    _dims = _infermeta.match(_shapes_solve_discrete_are, a, b, q, r, e, s)
    return Meta(_dims.shape_of("out"), a.dtype)


def _compose_solve_discrete_are(
    a: Any,
    b: Any,
    q: Any,
    r: Any,
    e: Any,
    s: Any,
    balanced: bool,
) -> Any:
    return _rt.run_rule(
        _op_solve_discrete_are,
        _rule_solve_discrete_are,
        a,
        b,
        q,
        r,
        e,
        s,
        balanced=balanced,
    )


_shapes_solve_discrete_are = _rt.ShapeSignature(
    (
        _rt.Pattern("a", ..., "n", "n"),
        _rt.Pattern("b", ..., "n", "m"),
        _rt.Pattern("q", ..., "n", "n"),
        _rt.Pattern("r", ..., "m", "m"),
        _rt.Pattern("e", ..., "n", "n"),
        _rt.Pattern("s", ..., "n", "m"),
    ),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_solve_discrete_are = _rt.Reference("phi.composites.equations:solve_discrete_are", _PLACE)
_op_solve_discrete_are = _rt.Op(
    "solve_discrete_are",
    solve_discrete_are,
    inputs=(
        _rt.Input("a"),
        _rt.Input("b"),
        _rt.Input("q"),
        _rt.Input("r"),
        _rt.Input("e", optional=True),
        _rt.Input("s", optional=True),
    ),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("balanced", "bool", default=True),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_solve_discrete_are,
    shapes=_shapes_solve_discrete_are,
    composite=_compose_solve_discrete_are,
    testing=_rt.Testing(
        {
            "a": _rt.Sample(_rt.Reference("phi.rules.samples:stable", _PLACE)),
            "b": _rt.Sample("well_conditioned"),
            "q": _rt.Sample("positive_definite"),
            "r": _rt.Sample("positive_definite"),
            "e": _rt.Sample("diagonally_dominant"),
            "s": _rt.Sample(_rt.Reference("phi.rules.samples:contraction", _PLACE)),
        },
        {"balanced": (True,)},
    ),
)


def riccati(a: Any, b: Any, q: Any, r: Any, s: Any, discrete: bool) -> Any:
    """Solve either algebraic Riccati equation, with `e` the identity and Hermitian `q` and `r`.

    Shapes: (..., n, n), (..., n, m), (..., n, n), (..., m, m), (..., n, m) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = (
            _keys[a.__class__](a),
            _keys[b.__class__](b),
            _keys[q.__class__](q),
            _keys[r.__class__](r),
            _keys[s.__class__](s),
            _freeze(discrete),
        )
        _run = _op_riccati.plans.get(_key) or _rt.plan(
            _op_riccati,
            _key,
            (a, b, q, r, s),
            (discrete,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_riccati, (a, b, q, r, s), (discrete,))
    return _run(a, b, q, r, s)


def _infer_riccati(a: Meta, b: Meta, q: Meta, r: Meta, s: Meta, discrete: bool) -> Meta:
    _dims = _infermeta.match(_shapes_riccati, a, b, q, r, s)
    return Meta(_dims.shape_of("out"), a.dtype)


def _backward_riccati(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    a: Any,
    b: Any,
    q: Any,
    r: Any,
    s: Any,
    out: Any,
    out_grad: Any,
    discrete: bool,
) -> tuple[Any, ...]:
    half: Any = None
    gain: Any = None
    closed: Any = None
    seed: Any = None
    q_grad: Any = None
    a_grad: Any = None
    b_grad: Any = None
    r_grad: Any = None
    s_grad: Any = None
    if _needs[0] or _needs[1] or _needs[2] or _needs[3] or _needs[4]:
        half = _ops.matmul(_ops.adjoint(b), out)
        gain = _ops.solve(
            _ops.add(r, _ops.matmul(half, b)),
            _ops.add(_ops.matmul(half, a), _ops.adjoint(s)),
        ) if discrete else _ops.solve(r, _ops.add(half, _ops.adjoint(s)))
        closed = _ops.subtract(a, _ops.matmul(b, gain))
        seed = _ops.divide(_ops.add(out_grad, _ops.adjoint(out_grad)), 2)
        q_grad = _ops.solve_discrete_lyapunov(
            closed,
            seed,
        ) if discrete else _ops.solve_continuous_lyapunov(closed, _ops.negative(seed))
    if _needs[0] or _needs[1]:
        a_grad = _ops.matmul(
            _ops.multiply(2, _ops.matmul(out, closed) if discrete else out),
            q_grad,
        )
    if _needs[1]:
        b_grad = _ops.matmul(_ops.negative(a_grad), _ops.adjoint(gain))
    if _needs[3]:
        r_grad = _ops.matmul(_ops.matmul(gain, q_grad), _ops.adjoint(gain))
    if _needs[4]:
        s_grad = _ops.matmul(_ops.multiply(-2, q_grad), _ops.adjoint(gain))
    return (a_grad, b_grad, q_grad, r_grad, s_grad)


_shapes_riccati = _rt.ShapeSignature(
    (
        _rt.Pattern("a", ..., "n", "n"),
        _rt.Pattern("b", ..., "n", "m"),
        _rt.Pattern("q", ..., "n", "n"),
        _rt.Pattern("r", ..., "m", "m"),
        _rt.Pattern("s", ..., "n", "m"),
    ),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_op_riccati = _rt.Op(
    "riccati",
    riccati,
    inputs=(_rt.Input("a"), _rt.Input("b"), _rt.Input("q"), _rt.Input("r"), _rt.Input("s")),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("discrete", "bool"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_riccati,
    shapes=_shapes_riccati,
    backward=_rt.Backward(
        _backward_riccati,
        saves={
            "a": (0, 1, 3, 4, 5),
            "b": (0, 1, 3, 4, 5),
            "q": (0, 1, 3, 4, 5),
            "r": (0, 1, 3, 4, 5),
            "s": (0, 1, 3, 4, 5),
        },
    ),
    is_public=False,
    testing=_rt.Testing(
        {
            "a": _rt.Sample(_rt.Reference("phi.rules.samples:stable", _PLACE)),
            "b": _rt.Sample("well_conditioned"),
            "q": _rt.Sample("positive_definite"),
            "r": _rt.Sample("positive_definite"),
            "s": _rt.Sample(_rt.Reference("phi.rules.samples:contraction", _PLACE)),
        },
        {},
    ),
)


@overload
def tridiagonal_solve(dl: Data, d: Data, du: Data, b: Data) -> Array: ...
@overload
def tridiagonal_solve(dl: Wrapper, d: Operand, du: Operand, b: Operand) -> Wrapper: ...
@overload
def tridiagonal_solve(dl: Data, d: Wrapper, du: Operand, b: Operand) -> Wrapper: ...
@overload
def tridiagonal_solve(dl: Data, d: Data, du: Wrapper, b: Operand) -> Wrapper: ...
@overload
def tridiagonal_solve(dl: Data, d: Data, du: Data, b: Wrapper) -> Wrapper: ...
def tridiagonal_solve(dl: Operand, d: Operand, du: Operand, b: Operand) -> Any:
    """Solve $AX = B$ for a tridiagonal $A$, with partial pivoting and in linear time.

    Row `i` of $A$ is `dl[i], d[i], du[i]`, so `dl[0]` and `du[-1]` are not read, as in JAX. A
    1-D `b` is one vector. A zero pivot raises `LinAlgError`. On a GPU each system has one thread
    for each column, so it pays for batches, and not for one long system.

    Args:
        dl: The entries below the diagonal.
        d: The diagonal.
        du: The entries above it.
        b: The right-hand side.

    Returns:
        out: The solution $X$.

    Shapes: (..., n), (..., n), (..., n), (..., n, k?) -> (..., n, k?)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.tridiagonal_solve([0.0, 1.0], [0.0, 1.0], [2.0, 0.0], [4.0, 3.0])
    array([1., 2.])
    """
    try:
        _key = (
            _keys[dl.__class__](dl),
            _keys[d.__class__](d),
            _keys[du.__class__](du),
            _keys[b.__class__](b),
        )
        _run = _op_tridiagonal_solve.plans.get(_key) or _rt.plan(
            _op_tridiagonal_solve,
            _key,
            (dl, d, du, b),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_tridiagonal_solve, (dl, d, du, b), ())
    return _run(dl, d, du, b)


def _infer_tridiagonal_solve(dl: Meta, d: Meta, du: Meta, b: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_tridiagonal_solve, dl, d, du, b)
    return Meta(_dims.shape_of("out"), dl.dtype)


def _compose_tridiagonal_solve(dl: Any, d: Any, du: Any, b: Any) -> Any:
    return _rt.run_rule(_op_tridiagonal_solve, _rule_tridiagonal_solve, dl, d, du, b)


def _backward_tridiagonal_solve(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    dl: Any,
    d: Any,
    du: Any,
    b: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    b_grad: Any = None
    row: Any = None
    dl_grad: Any = None
    d_grad: Any = None
    du_grad: Any = None
    if _needs[0] or _needs[1] or _needs[2] or _needs[3]:
        b_grad = _ops.tridiagonal_solve(
            _ops.conj(_ops.roll(du, 1, -1)),
            _rt.if_complex(_ops.conj, d),
            _ops.conj(_ops.roll(dl, -1, -1)),
            out_grad,
        )
    if _needs[0] or _needs[2]:
        row = _ops.arange(d.shape[-1], dtype='int64', like=out_grad)
    if _needs[0]:
        dl_grad = _ops.where(
            _ops.greater_than(row, 0),
            _ops.negative(_ops.vecdot(_ops.roll(out, 1, -2), b_grad)),
            0,
        )
    if _needs[1]:
        d_grad = _ops.negative(_ops.vecdot(out, b_grad))
    if _needs[2]:
        du_grad = _ops.where(
            _ops.less_than(row, d.shape[-1] - 1),
            _ops.negative(_ops.vecdot(_ops.roll(out, -1, -2), b_grad)),
            0,
        )
    return (dl_grad, d_grad, du_grad, b_grad)


_shapes_tridiagonal_solve = _rt.ShapeSignature(
    (
        _rt.Pattern("dl", ..., "n"),
        _rt.Pattern("d", ..., "n"),
        _rt.Pattern("du", ..., "n"),
        _rt.Pattern("b", ..., "n", "k?"),
    ),
    (_rt.Pattern("out", ..., "n", "k?"),),
)
_rule_tridiagonal_solve = _rt.Reference("phi.composites.equations:tridiagonal_solve", _PLACE)
_op_tridiagonal_solve = _rt.Op(
    "tridiagonal_solve",
    tridiagonal_solve,
    inputs=(_rt.Input("dl"), _rt.Input("d"), _rt.Input("du"), _rt.Input("b")),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_tridiagonal_solve,
    shapes=_shapes_tridiagonal_solve,
    backward=_rt.Backward(
        _backward_tridiagonal_solve,
        saves={"dl": (0, 1, 2, 4), "d": (0, 1, 2, 4), "du": (0, 1, 2, 4), "b": (0, 1, 2)},
    ),
    composite=_compose_tridiagonal_solve,
    testing=_rt.Testing(
        {
            "dl": _rt.Sample("between", bounds=(-0.5, 0.5)),
            "d": _rt.Sample("between", bounds=(1.5, 3.0)),
            "du": _rt.Sample("between", bounds=(-0.5, 0.5)),
        },
        {},
    ),
)


@overload
def cholesky_update(factor: Data, v: Data, sign: Literal[1, -1] = 1) -> Array: ...
@overload
def cholesky_update(factor: Wrapper, v: Operand, sign: Literal[1, -1] = 1) -> Wrapper: ...
@overload
def cholesky_update(factor: Data, v: Wrapper, sign: Literal[1, -1] = 1) -> Wrapper: ...
def cholesky_update(factor: Operand, v: Operand, sign: Literal[1, -1] = 1) -> Any:
    """Turn the lower Cholesky factor of $A$ into that of $A + vv^H$, or with `sign` -1 of $A -
    vv^H$.

    It takes $O(n^2)$ work, and reads only the lower triangle. A factor with a zero on its
    diagonal, or a result that is not positive definite or not finite, raises `LinAlgError`.

    Args:
        factor: The lower Cholesky factor.
        v: The vector.
        sign: 1 to add its outer product, and -1 to subtract it.

    Returns:
        out: The new factor.

    Shapes: (..., n, n), (..., n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.cholesky_update([[3.0, 0.0], [0.0, 1.0]], [4.0, 0.0]).round(12)
    array([[5., 0.],
           [0., 1.]])
    """
    try:
        _key = (_keys[factor.__class__](factor), _keys[v.__class__](v), _freeze(sign))
        _run = _op_cholesky_update.plans.get(_key) or _rt.plan(
            _op_cholesky_update,
            _key,
            (factor, v),
            (sign,),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_cholesky_update, (factor, v), (sign,))
    return _run(factor, v)


def _infer_cholesky_update(factor: Meta, v: Meta, sign: Literal[1, -1]) -> Meta:
    _dims = _infermeta.match(_shapes_cholesky_update, factor, v)
    return Meta(_dims.shape_of("out"), factor.dtype)


def _compose_cholesky_update(factor: Any, v: Any, sign: Literal[1, -1]) -> Any:
    return _rt.run_rule(_op_cholesky_update, _rule_cholesky_update, factor, v, sign=sign)


_shapes_cholesky_update = _rt.ShapeSignature(
    (_rt.Pattern("factor", ..., "n", "n"), _rt.Pattern("v", ..., "n")),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_cholesky_update = _rt.Reference("phi.composites.equations:cholesky_update", _PLACE)
_op_cholesky_update = _rt.Op(
    "cholesky_update",
    cholesky_update,
    inputs=(_rt.Input("factor"), _rt.Input("v")),
    outputs=(_rt.Output("out"),),
    attributes=(_rt.Attribute("sign", "int", default=1, choices=(1, -1)),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_cholesky_update,
    shapes=_shapes_cholesky_update,
    composite=_compose_cholesky_update,
    testing=_rt.Testing(
        {
            "factor": _rt.Sample("diagonally_dominant"),
            "v": _rt.Sample(_rt.Reference("phi.rules.samples:contraction", _PLACE)),
        },
        {},
    ),
)


def balancing_exponents(x: Any) -> Any:
    """Find the powers of two to divide by, for each running product to have a size of about 1.

    Shapes: (..., n) -> (..., n)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_balancing_exponents.plans.get(_key) or _rt.plan(
            _op_balancing_exponents,
            _key,
            (x,),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_balancing_exponents, (x,), ())
    return _run(x)


def _infer_balancing_exponents(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_balancing_exponents, x)
    return Meta(_dims.shape_of("out"), "int64")


_shapes_balancing_exponents = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n"),),
    (_rt.Pattern("out", ..., "n"),),
)
_op_balancing_exponents = _rt.Op(
    "balancing_exponents",
    balancing_exponents,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_balancing_exponents,
    shapes=_shapes_balancing_exponents,
    lowering=_rt.Reference("phi.compiler.lowerings.scaling:balancing_exponents", _PLACE),
    is_public=False,
)


def times_power_of_two(x: Any, exponent: Any) -> Any:
    """Multiply by `2**exponent` exactly, even where that power itself is out of range.

    Shapes: (...), (...) -> (...)
    Dtypes: float16, bfloat16, float32, float64, complex64, complex128
    """
    try:
        _key = (_keys[x.__class__](x), _keys[exponent.__class__](exponent))
        _run = _op_times_power_of_two.plans.get(_key) or _rt.plan(
            _op_times_power_of_two,
            _key,
            (x, exponent),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_times_power_of_two, (x, exponent), ())
    return _run(x, exponent)


def _infer_times_power_of_two(x: Meta, exponent: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_times_power_of_two, x, exponent)
    return Meta(_dims.shape_of("out"), x.dtype)


def _backward_times_power_of_two(
    _needs: Sequence[bool],
    _used: Sequence[bool],
    x: Any,
    exponent: Any,
    out: Any,
    out_grad: Any,
) -> tuple[Any, ...]:
    x_grad: Any = _ops.times_power_of_two(out_grad, exponent)
    return (x_grad, None)


_shapes_times_power_of_two = _rt.ShapeSignature(
    (_rt.Pattern("x", ...), _rt.Pattern("exponent", ...)),
    (_rt.Pattern("out", ...),),
)
_op_times_power_of_two = _rt.Op(
    "times_power_of_two",
    times_power_of_two,
    inputs=(
        _rt.Input("x"),
        _rt.Input("exponent", promoted=False, dtypes=_rt.dtypes.expand(("int64",))),
    ),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("half", "bfloat16", "floating", "complex")),
    infer=_infer_times_power_of_two,
    shapes=_shapes_times_power_of_two,
    backward=_rt.Backward(_backward_times_power_of_two, saves={"x": (1,)}),
    lowering=_rt.Reference("phi.compiler.lowerings.scaling:times_power_of_two", _PLACE),
    is_public=False,
    testing=_rt.Testing({"exponent": _rt.Sample("between", bounds=(-2.0, 2.0))}, {}),
)

_rt.install(
    __name__,
    [
        _op_matmul,
        _op_cholesky,
        _op_cholesky_grad,
        _op_cholesky_solve,
        _op_triangular_solve,
        _op_qr,
        _op_qr_grad,
        _op_qr_reflection_signs,
        _op_lu,
        _op_lu_grad,
        _op_lu_unpack,
        _op_lu_unpack_grad,
        _op_swap_rows,
        _op_lu_solve,
        _op_solve,
        _op_inverse,
        _op_det,
        _op_cofactor,
        _op_cofactor_grad,
        _op_slogdet,
        _op_slogdet_grad,
        _op_eigh,
        _op_eigh_grad,
        _op_eigvalsh,
        _op_eigvalsh_grad,
        _op_svd,
        _op_svd_grad,
        _op_svdvals,
        _op_svdvals_grad,
        _op_unknown_at_ties,
        _op_refuse_where,
        _op_refuse_gradient_where,
        _op_pinv,
        _op_pinv_grad,
        _op_lstsq,
        _op_lstsq_grad,
        _op_matrix_rank,
        _op_matrix_power,
        _op_eigh_generalized,
        _op_mirror_lower,
        _op_eig,
        _op_eig_grad,
        _op_eigvals,
        _op_eigvals_grad,
        _op_schur,
        _op_complex_schur,
        _op_matrix_exp,
        _op_sqrtm,
        _op_logm,
        _op_fractional_matrix_power,
        _op_matrix_derivative,
        _op_triangular_sqrt,
        _op_triangular_log,
        _op_polar,
        _op_polar_factor,
        _op_polar_factor_grad,
        _op_solve_skew_lyapunov,
        _op_refuse_order,
        _op_solve_sylvester,
        _op_solve_continuous_lyapunov,
        _op_solve_discrete_lyapunov,
        _op_triangular_sylvester,
        _op_solve_continuous_are,
        _op_solve_discrete_are,
        _op_riccati,
        _op_tridiagonal_solve,
        _op_cholesky_update,
        _op_balancing_exponents,
        _op_times_power_of_two,
    ],
    [
        _rt.declared_kernel("matmul", "any", _rt.Reference("xp:matmul", _PLACE), priority=0),
        _rt.declared_kernel(
            "matmul",
            "cpu",
            _rt.Reference("phi.backends.common.accumulation:matmul_long", _PLACE),
            dtypes=_rt.dtypes.expand(("half", "float32", "complex64")),
            priority=4,
            when=_rt.Reference("phi.backends.common.accumulation:has_long_inner", _PLACE),
        ),
        _rt.declared_kernel(
            "matmul",
            "cpu",
            _rt.Reference("phi.backends.cpu.matmul:matmul_compiled", _PLACE),
            dtypes=_rt.dtypes.expand(("floating", "complex")),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "matmul",
            "gpu",
            _rt.Reference("phi.backends.gpu.large.matmul:matmul_cublas", _PLACE),
            dtypes=_rt.dtypes.expand(("floating", "complex")),
            priority=3,
            when=_rt.Reference("phi.backends.gpu.large.conditions:has_elements", _PLACE),
        ),
        _rt.declared_kernel(
            "matmul",
            "gpu",
            _rt.Reference("phi.backends.gpu.medium.kernels:matmul_medium", _PLACE),
            dtypes=_rt.dtypes.expand(("floating", "complex")),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.medium.configs:medium_matmul", _PLACE),
        ),
        _rt.declared_kernel(
            "matmul",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:matmul_small", _PLACE),
            dtypes=_rt.dtypes.expand(("floating", "complex")),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_matmul", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.cholesky:cholesky", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cholesky",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.cholesky:cholesky", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cholesky",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.triangular:cholesky_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky",
            "cpu",
            _rt.Reference("phi.backends.cpu.repeated:cholesky_repeated", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_dozens", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:cholesky_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky",
            "gpu",
            _rt.Reference("phi.backends.gpu.medium.kernels:cholesky_medium", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.medium.configs:medium_cholesky", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:cholesky_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_cholesky", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky_grad",
            "gpu",
            _rt.Reference("phi.backends.gpu.gradients:cholesky_grad_large", _PLACE),
            priority=3,
            when=_rt.Reference("phi.backends.gpu.large.conditions:fits_cholesky_on_cuda", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky_grad",
            "gpu",
            _rt.Reference("phi.backends.gpu.gradients:cholesky_grad_medium", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.medium.configs:medium_cholesky_grad", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky_grad",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:cholesky_grad_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_cholesky_grad", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.cholesky:cholesky_solve", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.cholesky:cholesky_solve", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.triangular:cholesky_solve_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.repeated:cholesky_solve_repeated", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_dozens", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:cholesky_solve_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "gpu",
            _rt.Reference("phi.backends.gpu.medium.kernels:cholesky_solve_medium", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.medium.configs:medium_cholesky_solve", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:cholesky_solve_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_cholesky_solve", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_solve",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.cholesky:triangular_solve", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "triangular_solve",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.cholesky:triangular_solve", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "triangular_solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.triangular:triangular_solve_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.repeated:triangular_solve_repeated", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_dozens", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:triangular_solve_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_solve",
            "gpu",
            _rt.Reference("phi.backends.gpu.medium.kernels:triangular_solve_medium", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.medium.configs:medium_triangular_solve", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_solve",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:triangular_solve_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_triangular_solve", _PLACE),
        ),
        _rt.declared_kernel(
            "qr",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.qr:qr", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "qr",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.qr:qr", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "qr",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.orthogonal:qr_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few_and_light", _PLACE),
        ),
        _rt.declared_kernel(
            "qr",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:qr_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "qr",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:qr_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_qr", _PLACE),
        ),
        _rt.declared_kernel(
            "qr_grad",
            "gpu",
            _rt.Reference("phi.backends.gpu.gradients:qr_grad_large", _PLACE),
            priority=3,
            when=_rt.Reference(
                "phi.backends.gpu.large.conditions:fits_qr_with_both_gradients",
                _PLACE,
            ),
        ),
        _rt.declared_kernel(
            "qr_grad",
            "gpu",
            _rt.Reference("phi.backends.gpu.gradients:qr_grad_medium", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.medium.configs:medium_qr_grad", _PLACE),
        ),
        _rt.declared_kernel(
            "qr_grad",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:qr_grad_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_qr_grad", _PLACE),
        ),
        _rt.declared_kernel(
            "qr_reflection_signs",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.qr:qr_reflection_signs", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "qr_reflection_signs",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.qr:qr_reflection_signs", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "qr_reflection_signs",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:qr_reflection_signs_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_qr_reflection_signs", _PLACE),
        ),
        _rt.declared_kernel(
            "lu",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.lu:lu", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lu",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.lu:lu", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lu",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.elimination:lu_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few", _PLACE),
        ),
        _rt.declared_kernel(
            "lu",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:lu_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "lu",
            "gpu",
            _rt.Reference("phi.backends.gpu.large.kernels:lu_unpivoted", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.large.conditions:is_unpivoted_panel", _PLACE),
        ),
        _rt.declared_kernel(
            "lu",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:lu_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_lu", _PLACE),
        ),
        _rt.declared_kernel(
            "lu_unpack",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.lu:lu_unpack", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lu_unpack",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.lu:lu_unpack", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lu_unpack",
            "gpu",
            _rt.Reference("phi.backends.gpu.large.kernels:lu_unpack_tiled", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.large.conditions:fills_tiles", _PLACE),
        ),
        _rt.declared_kernel(
            "lu_unpack",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:lu_unpack_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_lu_unpack", _PLACE),
        ),
        _rt.declared_kernel(
            "swap_rows",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.lu:swap_rows", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "swap_rows",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.elimination:swap_rows_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_one_short_matrix", _PLACE),
        ),
        _rt.declared_kernel(
            "swap_rows",
            "gpu",
            _rt.Reference("phi.backends.gpu.large.kernels:swap_rows_gathered", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "solve",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.solve:solve", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "solve",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.solve:solve", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.elimination:solve_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few_systems", _PLACE),
        ),
        _rt.declared_kernel(
            "solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.repeated:solve_repeated", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_dozens_of_systems", _PLACE),
        ),
        _rt.declared_kernel(
            "solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:solve_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "solve",
            "gpu",
            _rt.Reference("phi.backends.gpu.medium.kernels:solve_medium", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.medium.configs:medium_solve", _PLACE),
        ),
        _rt.declared_kernel(
            "solve",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:solve_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_solve", _PLACE),
        ),
        _rt.declared_kernel(
            "inverse",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.solve:inverse", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "inverse",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.solve:inverse", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "inverse",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.elimination:inverse_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few", _PLACE),
        ),
        _rt.declared_kernel(
            "inverse",
            "cpu",
            _rt.Reference("phi.backends.cpu.repeated:inverse_repeated", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_dozens", _PLACE),
        ),
        _rt.declared_kernel(
            "inverse",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:inverse_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "inverse",
            "gpu",
            _rt.Reference("phi.backends.gpu.medium.kernels:inverse_medium", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.medium.configs:medium_inverse", _PLACE),
        ),
        _rt.declared_kernel(
            "inverse",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:inverse_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_inverse", _PLACE),
        ),
        _rt.declared_kernel(
            "det",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.determinant:det", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "det",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.determinant:det", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "det",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.elimination:det_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few", _PLACE),
        ),
        _rt.declared_kernel(
            "det",
            "cpu",
            _rt.Reference("phi.backends.cpu.repeated:det_repeated", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_dozens_for_det", _PLACE),
        ),
        _rt.declared_kernel(
            "det",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:det_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "det",
            "gpu",
            _rt.Reference("phi.backends.gpu.large.kernels:det_by_lu", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.large.conditions:has_elements", _PLACE),
        ),
        _rt.declared_kernel(
            "det",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:det_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_det", _PLACE),
        ),
        _rt.declared_kernel(
            "cofactor",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.determinant:cofactor", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cofactor",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.determinant:cofactor", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "slogdet",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.determinant:slogdet", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "slogdet",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.determinant:slogdet", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "slogdet",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.elimination:slogdet_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few", _PLACE),
        ),
        _rt.declared_kernel(
            "slogdet",
            "cpu",
            _rt.Reference("phi.backends.cpu.repeated:slogdet_repeated", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_dozens_for_slogdet", _PLACE),
        ),
        _rt.declared_kernel(
            "slogdet",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:slogdet_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "slogdet",
            "gpu",
            _rt.Reference("phi.backends.gpu.large.kernels:slogdet_by_lu", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.gpu.large.conditions:has_elements", _PLACE),
        ),
        _rt.declared_kernel(
            "slogdet",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:slogdet_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_slogdet", _PLACE),
        ),
        _rt.declared_kernel(
            "eigh",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.spectral:eigh", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "eigh",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.spectral:eigh", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "eigh",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.orthogonal:eigh_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few_for_eigh", _PLACE),
        ),
        _rt.declared_kernel(
            "eigh",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:eigh_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "eigh",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:eigh_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_eigh", _PLACE),
        ),
        _rt.declared_kernel(
            "eigh",
            "any",
            _rt.Reference("phi.backends.common.linalg.ties:eigh_mixed", _PLACE),
            priority=1,
            when=_rt.Reference("phi.backends.common.linalg.ties:is_asked", _PLACE),
        ),
        _rt.declared_kernel(
            "eigvalsh",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.spectral:eigvalsh", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "eigvalsh",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.spectral:eigvalsh", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "eigvalsh",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.orthogonal:eigvalsh_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few_unshared", _PLACE),
        ),
        _rt.declared_kernel(
            "eigvalsh",
            "cpu",
            _rt.Reference("phi.backends.cpu.repeated:eigvalsh_repeated", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_dozens_for_spectra", _PLACE),
        ),
        _rt.declared_kernel(
            "eigvalsh",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:eigvalsh_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "eigvalsh",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:eigvalsh_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_eigvalsh", _PLACE),
        ),
        _rt.declared_kernel(
            "svd",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.spectral:svd", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "svd",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.spectral:svd", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "svd",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.orthogonal:svd_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few_for_svd", _PLACE),
        ),
        _rt.declared_kernel(
            "svd",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:svd_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "svd",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:svd_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_svd", _PLACE),
        ),
        _rt.declared_kernel(
            "svd",
            "any",
            _rt.Reference("phi.backends.common.linalg.ties:svd_mixed", _PLACE),
            priority=1,
            when=_rt.Reference("phi.backends.common.linalg.ties:is_asked", _PLACE),
        ),
        _rt.declared_kernel(
            "svdvals",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.spectral:svdvals", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "svdvals",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.spectral:svdvals", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "svdvals",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.orthogonal:svdvals_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few_unshared", _PLACE),
        ),
        _rt.declared_kernel(
            "svdvals",
            "cpu",
            _rt.Reference("phi.backends.cpu.repeated:svdvals_repeated", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_dozens_for_spectra", _PLACE),
        ),
        _rt.declared_kernel(
            "svdvals",
            "cpu",
            _rt.Reference("phi.backends.cpu.interleaved:svdvals_interleaved", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "svdvals",
            "gpu",
            _rt.Reference("phi.backends.gpu.small.kernels:svdvals_small", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.gpu.small.configs:small_svdvals", _PLACE),
        ),
        _rt.declared_kernel(
            "unknown_at_ties",
            "any",
            _rt.Reference("phi.backends.common.linalg.ties:unknown_at_ties", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "refuse_where",
            "any",
            _rt.Reference("phi.backends.common.linalg.spectral:refuse_where", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "refuse_gradient_where",
            "any",
            _rt.Reference("phi.backends.common.elementwise:first_input", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "pinv",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.spectral:pinv", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "pinv",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.spectral:pinv", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "pinv",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.least_squares:pinv_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few_and_light", _PLACE),
        ),
        _rt.declared_kernel(
            "lstsq",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.spectral:lstsq", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lstsq",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.spectral:lstsq", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lstsq",
            "cpu",
            _rt.Reference("phi.backends.cpu.few.least_squares:lstsq_few", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few_and_light", _PLACE),
        ),
        _rt.declared_kernel(
            "eig",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.nonsymmetric:eig", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "eig",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.nonsymmetric:eig", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "eig",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_long_batch", _PLACE),
        ),
        _rt.declared_kernel(
            "eig",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.common.linalg.conditions:are_small", _PLACE),
        ),
        _rt.declared_kernel(
            "eigvals",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.nonsymmetric:eigvals", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "eigvals",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.nonsymmetric:eigvals", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "eigvals",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_long_batch", _PLACE),
        ),
        _rt.declared_kernel(
            "eigvals",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.common.linalg.conditions:are_small", _PLACE),
        ),
        _rt.declared_kernel(
            "schur",
            "cpu",
            _rt.Reference("phi.backends.cpu.nonsymmetric:schur", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "schur",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.nonsymmetric:schur_from_eig", _PLACE),
            dtypes=_rt.dtypes.expand(("complex",)),
            priority=0,
        ),
        _rt.declared_kernel(
            "schur",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_long_batch", _PLACE),
        ),
        _rt.declared_kernel(
            "schur",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.common.linalg.conditions:are_small", _PLACE),
        ),
        _rt.declared_kernel(
            "complex_schur",
            "cpu",
            _rt.Reference("phi.backends.cpu.nonsymmetric:schur", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "complex_schur",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.nonsymmetric:schur_from_eig", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "complex_schur",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_long_batch", _PLACE),
        ),
        _rt.declared_kernel(
            "complex_schur",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.common.linalg.conditions:are_small", _PLACE),
        ),
        _rt.declared_kernel(
            "matrix_exp",
            "any",
            _rt.Reference("phi.backends.common.linalg.exponential:matrix_exp", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "matrix_exp",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_long_batch", _PLACE),
        ),
        _rt.declared_kernel(
            "matrix_exp",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.common.linalg.conditions:are_small", _PLACE),
        ),
        _rt.declared_kernel(
            "matrix_derivative",
            "any",
            _rt.Reference("phi.backends.common.linalg.exponential:exp_derivative", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "matrix_derivative",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.compiled:exp_derivative_compiled", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_long_batch", _PLACE),
        ),
        _rt.declared_kernel(
            "matrix_derivative",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.compiled:exp_derivative_compiled", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.common.linalg.conditions:are_small", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_sqrt",
            "any",
            _rt.Reference("phi.backends.common.linalg.triangular:triangular_sqrt", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "triangular_sqrt",
            "cpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_long_batch", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_sqrt",
            "gpu",
            _rt.Reference("phi.backends.common.linalg.compiled:of_matrix", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.common.linalg.conditions:are_small", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_log",
            "any",
            _rt.Reference("phi.backends.common.linalg.triangular:triangular_log", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "triangular_sylvester",
            "any",
            _rt.Reference("phi.backends.common.linalg.triangular:triangular_sylvester", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "triangular_sylvester",
            "cpu",
            _rt.Reference("phi.backends.cpu.nonsymmetric:triangular_sylvester_leaf", _PLACE),
            priority=4,
            when=_rt.Reference("phi.backends.cpu.conditions:is_one_leaf", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_sylvester",
            "cpu",
            _rt.Reference(
                "phi.backends.common.linalg.compiled:triangular_sylvester_compiled",
                _PLACE,
            ),
            priority=5,
            when=_rt.Reference("phi.backends.cpu.conditions:is_long_batch", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_sylvester",
            "gpu",
            _rt.Reference(
                "phi.backends.common.linalg.compiled:triangular_sylvester_compiled",
                _PLACE,
            ),
            priority=5,
            when=_rt.Reference("phi.backends.common.linalg.conditions:are_small", _PLACE),
        ),
        _rt.declared_kernel(
            "riccati",
            "any",
            _rt.Reference("phi.backends.common.linalg.riccati:riccati", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "tridiagonal_solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.nonsymmetric:tridiagonal_solve", _PLACE),
            priority=0,
            when=_rt.Reference("phi.backends.cpu.conditions:is_few_tridiagonal", _PLACE),
        ),
        _rt.declared_kernel(
            "balancing_exponents",
            "any",
            _rt.Reference("phi.backends.common.scaling:balancing_exponents", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "balancing_exponents",
            "gpu",
            _rt.Reference("phi.backends.gpu.rows.kernels:balancing_exponents_rows", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=3,
            when=_rt.Reference("phi.backends.gpu.rows.kernels:suits_warps", _PLACE),
        ),
        _rt.declared_kernel(
            "times_power_of_two",
            "any",
            _rt.Reference("phi.backends.common.scaling:times_power_of_two", _PLACE),
            priority=0,
        ),
    ],
)
