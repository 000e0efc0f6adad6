# Generated from ops.yaml by phi.codegen with module.py.j2. Do not edit.
"""The linalg ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar, overload

import phi.infermeta as _infermeta
import phi.ops as _ops
from phi.core import runtime as _rt
from phi.core.runtime import Array, Data, Meta, Operand, Wrapper

_PLACE = _rt.Place("ops.yaml")
_T = TypeVar("_T")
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

    Shapes: (..., m?, k), (..., k, n?) -> (..., m?, n?)
    Dtypes: bool, integer, float16, float32, float64, complex64, complex128

    >>> phi.matmul([[1, 2], [3, 4]], [1, 1])
    array([3, 7])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y))
    _run = _op_matmul.plans.get(_key) or _rt.plan(_op_matmul, _key, (x, y), ())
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
    dtypes=_rt.dtypes.expand(("bool", "integer", "half", "floating", "complex")),
    infer=_infer_matmul,
    shapes=_shapes_matmul,
    backward=_rt.Backward(_backward_matmul, saves={"x": (1,), "y": (0,)}),
)


@overload
def cholesky(x: Data, upper: bool = False) -> Array: ...
@overload
def cholesky(x: Wrapper, upper: bool = False) -> Wrapper: ...
def cholesky(x: Operand, upper: bool = False) -> Any:
    """Factor a Hermitian positive definite matrix as `L @ L.mH`, or with `upper` as `U.mH @ U`.

    Only the triangle that `upper` names is read, and the factor's other triangle is zero. A
    matrix that is not positive definite, or not finite, raises `LinAlgError`. The gradient is
    symmetrised, so it holds for Hermitian perturbations.

    Shapes: (..., n, n) -> (..., n, n)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.cholesky([[4.0, 2.0], [2.0, 5.0]])
    array([[2., 0.],
           [1., 2.]])
    """
    _key = (_keys[x.__class__](x), _freeze(upper))
    _run = _op_cholesky.plans.get(_key) or _rt.plan(_op_cholesky, _key, (x,), (upper,))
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
    u = out if upper else _ops.adjoint(out)
    p = _ops.tril(_ops.matmul(u, _ops.tril(_ops.adjoint(out_grad) if upper else out_grad)))
    half = _ops.triangular_solve(u, _ops.multiply(_ops.add(p, _ops.tril(p, -1)), 0.25))
    s = _ops.triangular_solve(u, _ops.adjoint(half))
    x_grad = _ops.add(s, _ops.adjoint(s))
    return (x_grad,)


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
    testing=_rt.Testing({"x": _rt.Sample("positive_definite")}, {}),
)


@overload
def cholesky_solve(x: Data, y: Data, upper: bool = False) -> Array: ...
@overload
def cholesky_solve(x: Wrapper, y: Operand, upper: bool = False) -> Wrapper: ...
@overload
def cholesky_solve(x: Data, y: Wrapper, upper: bool = False) -> Wrapper: ...
def cholesky_solve(x: Operand, y: Operand, upper: bool = False) -> Any:
    """Solve `A @ out = x`, given the Cholesky factor `y` of `A`.

    The right-hand side comes first, and is one vector if it is 1-D. Only the triangle of `y`
    that `upper` names is read. A zero on its diagonal raises `LinAlgError`.

    Shapes: (..., n, k?), (..., n, n) -> (..., n, k?)
    Dtypes: float32, float64, complex64, complex128

    >>> factor = phi.cholesky([[4.0, 2.0], [2.0, 5.0]])
    >>> phi.cholesky_solve([8.0, 12.0], factor)
    array([1., 2.])
    """
    _key = (_keys[x.__class__](x), _keys[y.__class__](y), _freeze(upper))
    _run = _op_cholesky_solve.plans.get(_key) or _rt.plan(
        _op_cholesky_solve,
        _key,
        (x, y),
        (upper,),
    )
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

    Shapes: (..., n, n), (..., n, k?) -> (..., n, k?)
    Dtypes: float32, float64, complex64, complex128

    >>> phi.triangular_solve([[2.0, 1.0], [0.0, 4.0]], [4.0, 8.0])
    array([1., 2.])
    """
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
    testing=_rt.Testing({"x": _rt.Sample("diagonally_dominant")}, {}),
)


class QrResult(NamedTuple, Generic[_T]):
    """The results of `qr`."""

    q: _T
    r: _T


@overload
def qr(x: Data, mode: Literal["reduced", "complete", "r"] = "reduced") -> QrResult[Array]: ...
@overload
def qr(x: Wrapper, mode: Literal["reduced", "complete", "r"] = "reduced") -> QrResult[Wrapper]: ...
def qr(x: Operand, mode: Literal["reduced", "complete", "r"] = "reduced") -> Any:
    """Factor a matrix as `q @ r`, where `q` has orthonormal columns and `r` is upper triangular.

    Mode "reduced" gives `min(m, n)` columns and "complete" all `m`. Mode "r" skips `q`, which
    then has size 0. The signs are those of LAPACK's Householder QR. The gradient needs the first
    `min(m, n)` columns of `x` to be independent, and raises `LinAlgError` at a zero on the
    diagonal of `r`.

    Shapes: (..., m, n) -> (..., m, j), (..., k, n), where k = m if mode == "complete" else
    min(m, n), j = 0 if mode == "r" else k
    Dtypes: float32, float64, complex64, complex128

    >>> q, r = phi.qr([[3.0, 1.0], [4.0, 3.0]])
    >>> r
    array([[-5., -3.],
           [ 0.,  1.]])
    """
    _key = (_keys[x.__class__](x), _freeze(mode))
    _run = _op_qr.plans.get(_key) or _rt.plan(_op_qr, _key, (x,), (mode,))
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
    testing=_rt.Testing({"x": _rt.Sample("well_conditioned")}, {}),
)


def qr_grad(x: Any, q: Any, r: Any, q_grad: Any, r_grad: Any, mode: str) -> Any:
    """It is exact in every mode, also for the extra columns of a complete `q`."""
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
    return _run(x, q, r, q_grad, r_grad)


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
    composite=_compose_qr_grad,
    is_gradient=True,
    is_public=False,
)


def qr_reflection_signs(x: Any) -> Any:
    """Give -1 for each column that Householder QR leaves unreflected, and 1 for the others.

    Shapes: (..., m, n) -> (..., k), where k = min(m, n)
    Dtypes: float32, float64, complex64, complex128
    """
    _key = _keys[x.__class__](x)
    _run = _op_qr_reflection_signs.plans.get(_key) or _rt.plan(
        _op_qr_reflection_signs,
        _key,
        (x,),
        (),
    )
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
    is_public=False,
)


class LuResult(NamedTuple, Generic[_T]):
    """The results of `lu`."""

    out: _T
    pivots: _T
    infos: _T


@overload
def lu(x: Data, pivot: bool = True) -> LuResult[Array]: ...
@overload
def lu(x: Wrapper, pivot: bool = True) -> LuResult[Wrapper]: ...
def lu(x: Operand, pivot: bool = True) -> Any:
    """Factor a matrix as `P @ L @ U`, with partial pivoting unless `pivot` is false.

    `out` holds `U` and, below its diagonal, the unit lower triangle `L`; `lu_unpack` separates
    them. Row `i` was swapped with row `pivots[i] - 1`, in order: these are SciPy's pivots plus
    1. A singular matrix does not raise. `infos` gives the position of its first zero pivot, from
    1, and is 0 for the others.

    Shapes: (..., m, n) -> (..., m, n), (..., k), (...), where k = min(m, n)
    Dtypes: float32, float64, complex64, complex128

    >>> out, pivots, infos = phi.lu([[1.0, 2.0], [4.0, 4.0]])
    >>> out
    array([[4.  , 4.  ],
           [0.25, 1.  ]])
    >>> pivots
    array([2, 2], dtype=int32)
    """
    _key = (_keys[x.__class__](x), _freeze(pivot))
    _run = _op_lu.plans.get(_key) or _rt.plan(_op_lu, _key, (x,), (pivot,))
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
    testing=_rt.Testing({"x": _rt.Sample("diagonally_dominant")}, {}),
)


def lu_grad(out: Any, pivots: Any, out_grad: Any) -> Any:
    """The pivots are held fixed. A zero pivot before the last raises `LinAlgError`."""
    _key = (
        _keys[out.__class__](out),
        _keys[pivots.__class__](pivots),
        _keys[out_grad.__class__](out_grad),
    )
    _run = _op_lu_grad.plans.get(_key) or _rt.plan(_op_lu_grad, _key, (out, pivots, out_grad), ())
    return _run(out, pivots, out_grad)


def _compose_lu_grad(out: Any, pivots: Any, out_grad: Any) -> Any:
    return _rt.run_rule(_op_lu_grad, _rule_lu_grad, out, pivots, out_grad)


_rule_lu_grad = _rt.Reference("phi.rules.lu:lu_grad", _PLACE)
_op_lu_grad = _rt.Op(
    "lu_grad",
    lu_grad,
    inputs=(_rt.Input("out"), _rt.Input("pivots"), _rt.Input("out_grad")),
    outputs=(_rt.Output("x_grad"),),
    composite=_compose_lu_grad,
    is_gradient=True,
    is_public=False,
)


class LuUnpackResult(NamedTuple, Generic[_T]):
    """The results of `lu_unpack`."""

    pmat: _T
    l: _T
    u: _T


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

    Shapes: (..., m, n), (..., k) -> (..., p, p), (..., m, j), (..., j, n), where k = min(m, n),
    p = m if unpack_pivots else 0, j = k if unpack_ludata else 0
    Dtypes: float32, float64, complex64, complex128

    >>> out, pivots, _ = phi.lu([[1.0, 2.0], [4.0, 4.0]])
    >>> pmat, l, u = phi.lu_unpack(out, pivots)
    >>> pmat @ l @ u
    array([[1., 2.],
           [4., 4.]])
    """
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
    testing=_rt.Testing({"y": _rt.Sample("pivots")}, {}),
)


def lu_unpack_grad(l_grad: Any, u_grad: Any, unpack_ludata: bool) -> Any:
    """Each triangle of `x` gets the gradient of its own factor."""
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
    return _run(l_grad, u_grad)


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
    composite=_compose_lu_unpack_grad,
    is_gradient=True,
    is_public=False,
)


def swap_rows(x: Any, pivots: Any, inverse: bool = False) -> Any:
    """Make the row swaps of valid `lu` pivots, which gives `P.mT @ x`, or undo them for `P @ x`.

    Shapes: (..., m, n), (..., k) -> (..., m, n)
    Dtypes: float32, float64, complex64, complex128
    """
    _key = (_keys[x.__class__](x), _keys[pivots.__class__](pivots), _freeze(inverse))
    _run = _op_swap_rows.plans.get(_key) or _rt.plan(_op_swap_rows, _key, (x, pivots), (inverse,))
    return _run(x, pivots)


def _infer_swap_rows(x: Meta, pivots: Meta, inverse: bool) -> Meta:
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
) -> tuple[Any, ...]:
    x_grad = _ops.swap_rows(out_grad, pivots, not inverse)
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
    attributes=(_rt.Attribute("inverse", "bool", default=False),),
    dtypes=_rt.dtypes.expand(("floating", "complex")),
    infer=_infer_swap_rows,
    shapes=_shapes_swap_rows,
    backward=_rt.Backward(_backward_swap_rows, saves={"x": (1,)}),
    is_public=False,
    testing=_rt.Testing({"pivots": _rt.Sample("pivots")}, {}),
)

_rt.install(
    __name__,
    [
        _op_matmul,
        _op_cholesky,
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
    ],
    [
        _rt.declared_kernel("matmul", "any", _rt.Reference("xp:matmul", _PLACE), priority=0),
        _rt.declared_kernel(
            "cholesky",
            "cpu",
            _rt.Reference("phi.backends.common.cholesky:cholesky", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cholesky",
            "gpu",
            _rt.Reference("phi.backends.common.cholesky:cholesky", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cholesky",
            "cpu",
            _rt.Reference("phi.backends.cpu.cholesky:cholesky_interleaved", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=5,
            when=_rt.Reference("phi.backends.common.conditions:is_many_small", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky",
            "gpu",
            _rt.Reference("phi.backends.gpu.cholesky:cholesky_warp", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.common.conditions:is_small", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "cpu",
            _rt.Reference("phi.backends.common.cholesky:cholesky_solve", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "gpu",
            _rt.Reference("phi.backends.common.cholesky:cholesky_solve", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "cpu",
            _rt.Reference("phi.backends.cpu.cholesky:cholesky_solve_interleaved", _PLACE),
            dtypes=_rt.dtypes.expand(("floating",)),
            priority=5,
            when=_rt.Reference("phi.backends.common.conditions:is_many_small_systems", _PLACE),
        ),
        _rt.declared_kernel(
            "cholesky_solve",
            "gpu",
            _rt.Reference("phi.backends.gpu.cholesky:cholesky_solve_warp", _PLACE),
            priority=5,
            when=_rt.Reference("phi.backends.common.conditions:is_small_system", _PLACE),
        ),
        _rt.declared_kernel(
            "triangular_solve",
            "cpu",
            _rt.Reference("phi.backends.common.cholesky:triangular_solve", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "triangular_solve",
            "gpu",
            _rt.Reference("phi.backends.common.cholesky:triangular_solve", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "qr",
            "cpu",
            _rt.Reference("phi.backends.common.qr:qr", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "qr",
            "gpu",
            _rt.Reference("phi.backends.common.qr:qr", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "qr_reflection_signs",
            "cpu",
            _rt.Reference("phi.backends.common.qr:qr_reflection_signs", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "qr_reflection_signs",
            "gpu",
            _rt.Reference("phi.backends.common.qr:qr_reflection_signs", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lu",
            "cpu",
            _rt.Reference("phi.backends.common.lu:lu", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lu",
            "gpu",
            _rt.Reference("phi.backends.common.lu:lu", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lu_unpack",
            "cpu",
            _rt.Reference("phi.backends.common.lu:lu_unpack", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "lu_unpack",
            "gpu",
            _rt.Reference("phi.backends.common.lu:lu_unpack", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "swap_rows",
            "cpu",
            _rt.Reference("phi.backends.common.lu:swap_rows", _PLACE),
            priority=0,
        ),
        _rt.declared_kernel(
            "swap_rows",
            "gpu",
            _rt.Reference("phi.backends.common.lu:swap_rows", _PLACE),
            priority=0,
        ),
    ],
)
