# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The linalg ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, overload

import phi.infermeta as _infermeta
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Meta, Operand, Wrapper
from phi.ops.results import EighResult as EighResult
from phi.ops.results import LstsqGradResult as LstsqGradResult
from phi.ops.results import LstsqResult as LstsqResult
from phi.ops.results import LuResult as LuResult
from phi.ops.results import LuUnpackResult as LuUnpackResult
from phi.ops.results import QrResult as QrResult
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
def matrix_exp(x: Data) -> Array: ...
@overload
def matrix_exp(x: Wrapper) -> Wrapper: ...
def matrix_exp(x: Operand) -> Any:
    """Take the matrix exponential $e^A$, by scaling and squaring a Padé approximant.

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


def _compose_matrix_exp(x: Any) -> Any:
    return _rt.run_rule(_op_matrix_exp, _rule_matrix_exp, x)


_shapes_matrix_exp = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ..., "n", "n"),),
)
_rule_matrix_exp = _rt.Reference("phi.composites.matrix_exp:matrix_exp", _PLACE)
_op_matrix_exp = _rt.Op(
    "matrix_exp",
    matrix_exp,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_matrix_exp,
    shapes=_shapes_matrix_exp,
    composite=_compose_matrix_exp,
    testing=_rt.Testing(
        {"x": _rt.Sample("well_conditioned")},
        {},
        reference=_rt.Reference("scipy.linalg:expm", _PLACE),
    ),
)


def matrix_exp_squarings(x: Any) -> Any:
    """Count the halvings that bring a matrix within reach of the Padé approximant.

    Shapes: (..., n, n) -> (...)
    Dtypes: float32, float64, complex64, complex128
    """
    try:
        _key = _keys[x.__class__](x)
        _run = _op_matrix_exp_squarings.plans.get(_key) or _rt.plan(
            _op_matrix_exp_squarings,
            _key,
            (x,),
            (),
        )
    except _rt.Traced:
        _run = _rt.bridged(_op_matrix_exp_squarings, (x,), ())
    return _run(x)


def _infer_matrix_exp_squarings(x: Meta) -> Meta:
    _dims = _infermeta.match(_shapes_matrix_exp_squarings, x)
    return Meta(_dims.shape_of("out"), "int32")


_shapes_matrix_exp_squarings = _rt.ShapeSignature(
    (_rt.Pattern("x", ..., "n", "n"),),
    (_rt.Pattern("out", ...),),
)
_op_matrix_exp_squarings = _rt.Op(
    "matrix_exp_squarings",
    matrix_exp_squarings,
    inputs=(_rt.Input("x"),),
    outputs=(_rt.Output("out"),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_matrix_exp_squarings,
    shapes=_shapes_matrix_exp_squarings,
    lowering=_rt.Reference("phi.compiler.lowerings.scaling:matrix_exp_squarings", _PLACE),
    is_public=False,
    testing=_rt.Testing({"x": _rt.Sample("well_conditioned")}, {}),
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
        _op_matrix_exp,
        _op_matrix_exp_squarings,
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
            "matrix_exp_squarings",
            "any",
            _rt.Reference("phi.backends.common.scaling:matrix_exp_squarings", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "balancing_exponents",
            "any",
            _rt.Reference("phi.backends.common.scaling:balancing_exponents", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "times_power_of_two",
            "any",
            _rt.Reference("phi.backends.common.scaling:times_power_of_two", _PLACE),
            priority=0,
        ),
    ],
)
