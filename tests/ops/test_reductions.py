import numpy as np
import pytest
import scipy.special as sp
from support import assert_close, check_gradients, each, each_double, rand

import phi

REDUCTIONS = {name: getattr(np, name) for name in "sum mean prod max min var std any all".split()}
REDUCTIONS |= {"logsumexp": sp.logsumexp, "vector_norm": np.linalg.vector_norm}


@each("name", REDUCTIONS)
@each(
    "shape,axis",
    [((), None), ((3, 4, 2), None), ((3, 4, 2), -1), ((3, 4, 2), (2, 0)), ((0, 3), 1)],
    ids=str,
)
@each("keepdim", [False, True])
def test_reductions(backend, name, shape, axis, keepdim):
    x = rand(*shape)
    want = REDUCTIONS[name](x, axis=axis, keepdims=keepdim)
    assert_close(
        backend.call(getattr(phi, name), x, axis, keepdim=keepdim),
        np.reshape(want, x.sum(axis, keepdims=keepdim).shape),
    )


@each("name", ["cumsum", "cumprod", "argmax", "argmin", "sort", "argsort"])
@each("axis", [None, 0, -1])
@each("dtype", ["float64", "float16", "int8", "bool"])
def test_along_one_axis_with_ties_and_nan(backend, name, axis, dtype):
    x = np.array([[2, 0, 2, -1], [1, 1, 0, 3], [2, -1, -1, 3]]).astype(dtype)
    if x.dtype.kind == "f":
        x[1, 2] = np.nan
    options = {"kind": "stable"} if name == "argsort" else {}
    assert_close(
        backend.call(getattr(phi, name), x, axis), getattr(np, name)(x, axis=axis, **options)
    )


@each("axis", [None, 0, (0, 2)])
def test_softmax(backend, axis):
    x = rand(2, 3, 4) * 3 + 800
    assert_close(backend.call(phi.softmax, x, axis), sp.softmax(x, axis))
    assert_close(backend.call(phi.log_softmax, x, axis), sp.log_softmax(x, axis))


@each(
    "name,value",
    [
        ("sum", 0),
        ("prod", 1),
        ("mean", np.nan),
        ("var", np.nan),
        ("std", np.nan),
        ("logsumexp", -np.inf),
        ("vector_norm", 0),
    ],
)
def test_no_elements(backend, name, value):
    op, x = getattr(phi, name), np.zeros((2, 0))
    assert_close(backend.call(op, x, 1), np.full(2, value, float))
    assert_close(backend.call(phi.grad(lambda x: op(x, 1).sum()), x), x)


@each("op", [phi.max, phi.min, phi.argmax, phi.argmin])
def test_extremes_of_no_elements_raise_and_nan_wins(backend, op):
    with pytest.raises(phi.errors.InvalidArgument, match="no elements"):
        backend.call(op, np.zeros((2, 0)), 1)
    assert_close(
        backend.call(op, np.array([1, np.nan, 2])), getattr(np, op.__name__)([1, np.nan, 2])
    )


@each(
    "call,x,want",
    [
        (phi.mean, [1e308, 1.6e308], 1.3e308),
        (phi.mean, np.full(3, 3e38, "float32"), np.float32(3e38)),
        (phi.mean, np.full(5000, 100, "float16"), np.float16(100)),
        (lambda x: phi.sum(x, 0), np.ones((5000, 2), "float16"), np.full(2, 5000, "float16")),
        (lambda x: phi.cumsum(x)[-1, ...], np.ones(5000, "float16"), np.float16(5000)),
        (phi.var, [1e154, -1e154] * 4, 1e308),
        (phi.var, 1e9 + np.array([1.0, 2, 3]), 2 / 3),
        (phi.var, np.array([200, -200] * 4, "float16"), np.float16(40000)),
        (phi.std, [1e300, -1e300], 1e300),
        (phi.std, [1e-300, -1e-300], 1e-300),
        (phi.std, [0.1] * 3, 0.0),
        (phi.vector_norm, [3e-200, 4e-200j], 5e-200),
        (phi.vector_norm, np.array([3e30, 4e30], "float32"), np.float32(5e30)),
        (phi.vector_norm, [1.0, np.inf], np.inf),
        (phi.vector_norm, [1.0, np.nan], np.nan),
        (lambda x: phi.vector_norm(x, ord=100), [1e10, 1e10], 1e10 * 2**0.01),
        (lambda x: phi.vector_norm(x, ord=-2), [0.0, 1.0], 0.0),
        (phi.matrix_norm, [[3e200], [4e200]], 5e200),
        (phi.logsumexp, [-np.inf, -np.inf], -np.inf),
        (phi.logsumexp, [np.inf, 0], np.inf),
        (phi.logsumexp, [1.7e308, -1.7e308], 1.7e308),
    ],
)
def test_intermediate_results_stay_in_range(backend, call, x, want):
    assert_close(backend.call(call, np.asarray(x)), want, ulps=4)


@each(
    "call,x,want",
    [
        (phi.max, [3.0, 1, 3], [0.5, 0, 0.5]),
        (phi.min, [-np.inf, -np.inf], [0.5, 0.5]),
        (phi.max, [1.0, np.nan], [0.0, 1]),
        (phi.prod, [2.0, 0, 3], [0.0, 6, 0]),
        (phi.prod, [0.0, 0, 3], [0.0, 0, 0]),
        (phi.prod, [1e-200, 1e-200], [1e-200, 1e-200]),
        (phi.std, [0.1] * 3, [0.0] * 3),
        (phi.std, [1e300, -1e300], [0.5, -0.5]),
        (phi.vector_norm, [0.0, 0], [0.0, 0]),
        (phi.vector_norm, [3e200, 4e200], [0.6, 0.8]),
        (phi.vector_norm, [3e-200, -4e-200], [0.6, -0.8]),
        (lambda x: phi.vector_norm(x, ord=1.5), [0.0, 2], [0.0, 1]),
        (lambda x: phi.vector_norm(x, ord=0.5), [0.0, 1, -4], [0.0, 3, -1.5]),
        (lambda x: phi.vector_norm(x, ord=np.inf), [-2.0, 2], [-0.5, 0.5]),
        (phi.logsumexp, [1e4, 1e4, -np.inf], [0.5, 0.5, 0]),
        (lambda x: phi.sort(x)[0], [2.0, 1, 1], [0.0, 1, 0]),
    ],
)
def test_gradients_at_ties_zeros_and_extreme_scales(backend, call, x, want):
    assert_close(backend.call(phi.grad(call), np.array(x)), want)


@each_double
@each("zeros", [[], [(0, 1)], [(0, 1), (0, 4), (1, 0)]], ids=len)
def test_products_are_right_to_third_order_at_zeros(backend, dtype, zeros):
    x = rand(2, 5, dtype=dtype) + 0.5
    for index in zeros:
        x[index] = 0
    check_gradients(backend, lambda x: phi.prod(x, 1), x, order=3)
    check_gradients(backend, lambda x: phi.cumprod(x, 1), x, order=3)


@each_double
def test_second_order_at_zero_entries_and_ties(backend, dtype):
    x = np.array([0, 1.5, 0, -2], dtype)
    check_gradients(
        backend, lambda x: phi.stack([phi.vector_norm(x), phi.std(x), phi.var(x * 0)]), x
    )
    assert_close(
        backend.call(phi.hessian(lambda x: phi.sum(phi.sort(x) ** 2)), x.real), 2 * np.eye(4)
    )
