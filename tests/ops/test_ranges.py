"""Results that are in range stay right, however far a step on the way to them is out of it."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import scipy.linalg as sl
from support import assert_close, each, rand

import phi

each_scale = each(
    "dtype,scale",
    [("float32", 1e20), ("complex64", 1e-20), ("float64", 1e-160), ("complex128", 1e160)],
)


def pulled(backend, function, cotangent, *inputs):
    return backend.call(lambda g, *xs: phi.vjp(function, *xs)[1](g), cotangent, *inputs)


@each_scale
@each("shape,rcond", [((4, 3), None), ((2, 3), None), ((3, 3), 0.5)])
def test_pinv_gradient(backend, dtype, scale, shape, rcond):
    x, g = rand(*shape, dtype=dtype), rand(*shape[::-1], dtype=dtype, seed=1)
    (want,) = pulled(backend, lambda x: phi.pinv(x, rcond), g, x)
    (got,) = pulled(backend, lambda x: phi.pinv(x, rcond), g * scale, x * scale)
    assert_close(got * scale, want, ulps=512)


@each_scale
@each("rcond", [None, 0.5])
@np.errstate(over="ignore")  # the residuals themselves do overflow
def test_lstsq_gradient(backend, dtype, scale, rcond):
    x, y, g = (rand(*shape, dtype=dtype) for shape in [(4, 3), (2, 4, 2), (2, 3, 2)])

    def solution(x, y):
        return phi.lstsq(x, y, rcond).solution

    def residuals(x, y):
        return phi.lstsq(x, y, rcond).residuals

    want = pulled(backend, solution, g, x, y)
    for weight in (1, scale):
        got = pulled(backend, solution, g * weight, x * scale, y * scale)
        for found, expected in zip(got, want, strict=True):
            assert_close(found * (scale / weight), expected, ulps=512)
    g, size = g.real[:, 0], scale**0.75
    want = pulled(backend, residuals, g, x, y)[0]
    got = pulled(backend, residuals, g, x * (size * size), y * size)[0]
    assert_close(got, want, ulps=512)


@each("dtype,rate", [("float32", 1e8), ("complex64", 1e8), ("float64", 1e18)])
def test_matrix_exp_keeps_the_slow_part_of_a_stiff_matrix(backend, dtype, rate):
    slow, order = np.array([[0.5, -2], [1, 0.25]]), np.ix_([1, 0, 2], [1, 0, 2])
    chain = np.array([[-rate, rate], [0, 1]]), np.array([[0, np.e], [0, np.e]])
    for x, want in [
        (np.diag([-rate, 1]), np.diag([0, np.e])),
        chain,
        (chain[0].T, chain[1].T),
        (sl.block_diag(-rate, slow)[order], sl.block_diag(0, sl.expm(slow))[order]),
    ]:
        assert_close(backend.call(phi.matrix_exp, x.astype(dtype)), want, dtype)
    gradient = phi.grad(lambda x: phi.matrix_exp(x).real.sum())
    got = backend.call(gradient, np.diag([-rate, 1]).astype(dtype))
    np.testing.assert_allclose(got[[0, 1, 1], [1, 0, 1]], np.e / np.array([rate, rate, 1]), 1e-5)


def test_matrix_exp_of_either_triangle(backend):
    x = np.triu(1e4 * rand(20, 4, 4), 1) + np.eye(4) * rand(20, 4, 1, seed=1)
    want = sl.expm(x.astype("float32").astype("float64"))
    for matrices, expected in [(x, want), (x.mT, want.mT)]:
        got = backend.call(phi.matrix_exp, matrices.astype("float32"))
        np.testing.assert_allclose(got, expected, rtol=1e-4)


def exact_jacobian_of_cumprod(x):
    x = list(map(Fraction, x.tolist()))
    rows = [
        [math.prod(x[:i] + x[i + 1 : j + 1]) * (i <= j) for i in range(len(x))]
        for j in range(len(x))
    ]
    return np.array([[float(v) if abs(v) < 1e308 else np.inf for v in row] for row in rows])


@each("dtype,big", [("float16", 1e3), ("float32", 1e25), ("float64", 1e200), ("complex128", 1e200)])
@each("powers", [(1, 1, -1, -1), (-1, -1, 1, 1), (-1, 1, 1, -1, 0), (1, 1, None, -1), (-1, -1, 1)])
@np.errstate(over="ignore", invalid="ignore")
def test_product_derivatives(backend, dtype, big, powers):
    x = np.array([0 if p is None else 1.25 * big**p for p in powers], dtype)
    want, limits = exact_jacobian_of_cumprod(x.real).astype(dtype), np.finfo(dtype)

    def columns(op):
        return phi.vmap(lambda x, v: phi.jvp(op, (x,), (v,))[1], (None, 0), -1)

    for op, rows in [(phi.cumprod, want), (phi.prod, want[-1])]:
        by_rows = backend.call(phi.jacobian(lambda x, op=op: op(x).real), x)
        for got in (by_rows, backend.call(columns(op), x, np.eye(len(x), dtype=dtype))):
            assert got.dtype == dtype
            np.testing.assert_allclose(got, rows, 8 * limits.eps, limits.smallest_subnormal)


@each("weights", [0.5, 2j])
def test_cumprod_derivatives_agree_whether_or_not_they_are_scaled(backend, weights):
    x, v = rand(2, 7) + weights * rand(2, 7, seed=1), weights * rand(2, 7, seed=2)
    tiny = np.concatenate([x, np.full((1, 7), 1e-200)]), np.concatenate([v, v[:1]])
    jacobians = np.tril(x.cumprod(-1)[..., None] / x[:, None])
    rows = partial(phi.cumprod, axis=-1)
    assert_close(pulled(backend, rows, *tiny[::-1])[0][:2], (v[:, None] @ jacobians.conj())[:, 0])
    got = backend.call(lambda x, v: phi.jvp(rows, (x,), (v,)), *tiny)[1]
    assert_close(got[:2], (jacobians @ v[..., None])[..., 0])


def test_gradient_of_a_long_product(backend):
    x = np.repeat(np.float32([2, 0.5]), 300)
    with np.errstate(over="ignore"):  # the values do, as NumPy's do
        for op in (phi.prod, lambda x: phi.cumprod(x)[-1]):
            assert_close(backend.call(phi.grad(op), x), 1 / x)


@each(
    "op,weight,want",
    [
        (phi.max, 1000, 1000 / 70_000),
        (phi.min, 1000, 1000 / 70_000),
        (phi.mean, 60_000, 60_000 / 70_000),
    ],
)
def test_float16_gradients_count_past_its_range(backend, op, weight, want):
    (got,) = pulled(backend, op, np.array(weight, "float16"), np.ones(70_000, "float16"))
    assert_close(got, np.full(70_000, want, "float16"), ulps=0.5)


def test_float16_gradients_add_up_in_float32(backend):
    x = np.ones(70_000, "float16")
    assert abs(pulled(backend, phi.log_softmax, x, x)[0]).max() < 0.01
    repeated = phi.grad(lambda x: x[np.zeros(5000, int)].sum())
    assert_close(backend.call(repeated, x[:2]), np.float16([5000, 0]), ulps=0)


@each("dtype", ["float32", "float64"])
def test_logsumexp_keeps_terms_far_below_the_largest(backend, dtype):
    x, small = np.array([0, -50], dtype), np.array(np.exp(-50), dtype)
    assert_close(backend.call(phi.logsumexp, x), small, ulps=4)
    assert_close(backend.call(phi.log_softmax, x)[0], -small, ulps=4)


@each(
    "x,decimals,want",
    [
        (np.float16([1000, 0.126]), 2, [1000, 0.13]),
        (np.float16([1000, np.inf]), -5, [0, np.inf]),
        (np.float32([1e38]), -50, [0]),
        (np.array([1e308, 0.26]), 1, [1e308, 0.3]),
        (np.complex64([3e38 + 0.26j]), 1, [3e38 + 0.3j]),
        (np.int64([1_700_000_000_123_456_789]), -3, [1_700_000_000_123_457_000]),
        (np.int8([-25, -15, -14, 5, 15, 26]), -1, [-20, -20, -10, 0, 20, 30]),
        (np.uint8([255]), -3, [0]),
    ],
)
def test_round(backend, x, decimals, want):
    np.testing.assert_array_equal(
        backend.call(phi.round, x, decimals), np.array(want, x.dtype), strict=True
    )


def test_complex_numbers_at_the_ends_of_the_range(backend):
    assert_close(backend.call(phi.sign, np.array([complex(1, -np.inf), np.inf])), [-1j, 1])
    assert_close(
        backend.call(phi.vector_norm, np.array([3e-310, 4e-310j])) * 1e300, 5e-10, ulps=256
    )


def test_linspace_hits_whole_numbers(backend):
    assert_close(phi.linspace(0, 22, 23, dtype="int64", device=backend.name), np.arange(23))
