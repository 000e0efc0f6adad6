import numpy as np
import pytest
import scipy.linalg as sl
from support import (
    adjoint,
    assert_close,
    check_gradients,
    dominant,
    each,
    each_double,
    each_dtype,
    host,
    positive_definite,
    rand,
    widened,
)

import phi

each_triangle = each("upper", [False, True])
TUNED = {"cpu": "_interleaved", "gpu": "_small"}


def triangle(x, upper):
    return np.triu(x) if upper else np.tril(x)


def with_nan_elsewhere(x, upper):
    return np.where(triangle(np.ones(x.shape[-2:], bool), upper), x, np.nan).astype(x.dtype)


def reference_solve(b, factor, upper):
    factor = triangle(widened(factor), upper)
    lower = adjoint(factor) if upper else factor
    return np.linalg.solve(lower @ adjoint(lower), widened(b))


@each_dtype
@each_triangle
@each("shape", [(3, 3), (2, 3, 5, 5), (301, 5, 5), (2, 40, 40), (260, 33, 33), (130, 130)], ids=str)
def test_factor_reads_one_triangle(backend, dtype, upper, shape):
    a = positive_definite(*shape, dtype=dtype)
    got = backend.call(phi.cholesky, with_nan_elsewhere(a, upper), upper)
    assert_close(got, np.linalg.cholesky(widened(a), upper=upper), dtype)
    assert not triangle(got, not upper)[..., ~np.eye(shape[-1], dtype=bool)].any()


@each("dtype", ["float32", "float64"])
@each("n", range(1, 33))
def test_tuned_kernels_at_every_size(backend, dtype, n):
    upper, columns = bool(n % 3 == 0), 1 + n % 4
    a, b = positive_definite(259 + n, n, n, dtype=dtype), rand(259 + n, n, columns, dtype=dtype)
    factor = backend.call(phi.cholesky, with_nan_elsewhere(a, upper), upper)
    assert_close(factor, np.linalg.cholesky(widened(a), upper=upper), dtype)
    got = backend.call(phi.cholesky_solve, b, with_nan_elsewhere(factor, upper), upper)
    assert_close(got, reference_solve(b, factor, upper), dtype)
    for op, arguments in [("cholesky", [a]), ("cholesky_solve", [b, a])]:
        chosen = phi.explain(op, *map(backend.array, arguments)).kernel
        assert chosen.name == op + TUNED[backend.name]


@each("dtype", ["complex64", "complex128"])
@each("n", [1, 17, 32])
def test_small_complex_batches(backend, dtype, n):
    a, b = positive_definite(300, n, n, dtype=dtype), rand(300, n, 2, dtype=dtype)
    factor = backend.call(phi.cholesky, a)
    assert_close(factor, np.linalg.cholesky(widened(a)), dtype)
    assert_close(
        backend.call(phi.cholesky_solve, b, factor), reference_solve(b, factor, False), dtype
    )


@each("dtype,decades,scale", [("float32", 5, 1e-25), ("float32", 5, 1e30), ("float64", 13, 1e-280)])
@each("n", [5, 32])
def test_backward_error_on_ill_conditioned_and_badly_scaled_input(
    backend, dtype, decades, scale, n
):
    q = np.linalg.qr(rand(300, n, n)).Q
    a = ((q * np.logspace(0, -decades, n)) @ q.mT * scale).astype(dtype)
    factor = widened(backend.call(phi.cholesky, a))
    assert_close(np.tril(factor @ factor.mT).astype(dtype), np.tril(a), ulps=n)


@each_dtype
@each_triangle
@each(
    "right,left",
    [
        ((5, 2), (5, 5)),
        ((5,), (2, 5, 5)),
        ((2, 1, 5, 3), (4, 5, 5)),
        ((300, 5, 1), (5, 5)),
        ((5, 3), (300, 5, 5)),
        ((20, 1, 5, 1), (20, 5, 5)),
        ((3, 40, 50), (3, 40, 40)),
        ((2, 130, 3), (130, 130)),
    ],
    ids=str,
)
def test_solve_broadcasts_and_reads_one_triangle(backend, dtype, upper, right, left):
    b, factor = rand(*right, dtype=dtype), dominant(*left, dtype=dtype)
    got = backend.call(phi.cholesky_solve, b, with_nan_elsewhere(factor, upper), upper)
    assert_close(got, reference_solve(b, factor, upper), dtype)


def test_solve_agrees_with_scipy(backend):
    a, b = positive_definite(6, 6), rand(6, 2)
    got = backend.call(lambda a, b: phi.cholesky_solve(b, phi.cholesky(a)), a, b)
    assert_close(got, sl.cho_solve(sl.cho_factor(a), b))


@each_dtype
@each_triangle
@each("transpose", [False, True])
@each("unit", [False, True])
@each("left,right", [((4, 4), (4,)), ((2, 1, 4, 4), (3, 4, 2)), ((130, 130), (130, 3))], ids=str)
def test_triangular_solve(backend, dtype, upper, transpose, unit, left, right):
    a, b = dominant(*left, dtype=dtype), rand(*right, dtype=dtype)
    diagonal = np.eye(left[-1], dtype=bool) & unit
    matrix = np.where(diagonal, 1, triangle(widened(a), upper))
    given = np.where(diagonal, 0, with_nan_elsewhere(a, upper))
    got = backend.call(phi.triangular_solve, given, b, upper, transpose, unit)
    assert_close(got, np.linalg.solve(matrix.mT if transpose else matrix, widened(b)), dtype)


def test_batches_and_columns_past_the_gpu_limits(backend):
    scales = np.linspace(1, 2, 1_100_000, dtype="float32").reshape(-1, 1, 1)
    a = np.array([[4, 2], [2, 5]], "float32")
    factors = backend.call(phi.cholesky, scales * a)
    assert_close(factors, np.sqrt(scales) * np.linalg.cholesky(a))
    ones = np.ones((2, 1), "float32")
    assert_close(
        backend.call(phi.triangular_solve, factors, factors @ ones, False), ones + 0 * scales
    )
    wide = rand(2, 2, 600_000)
    assert_close(backend.call(phi.triangular_solve, a, wide), np.linalg.solve(np.triu(a), wide))


@each_dtype
@each("shape", [(0, 0), (2, 0, 0), (0, 3, 3)], ids=str)
def test_empty(backend, dtype, shape):
    a, b = np.zeros(shape, dtype), np.zeros((shape[-1], 2), dtype)
    solution = np.zeros((*shape[:-1], 2), dtype)
    assert_close(backend.call(phi.cholesky, a), a)
    assert_close(backend.call(phi.cholesky_solve, b, a), solution)
    assert_close(backend.call(phi.triangular_solve, a, b), solution)
    assert_close(backend.call(phi.grad(lambda a: phi.cholesky(a).real.sum()), a), a)


@each_double
@each_triangle
def test_cholesky_gradient(backend, dtype, upper):
    a = positive_definite(2, 3, 3, dtype=dtype)
    check_gradients(backend, lambda a: phi.cholesky((a + phi.adjoint(a)) / 2, upper), a, order=3)


def test_cholesky_gradient_is_symmetrised(backend):
    gradient = backend.call(phi.grad(lambda a: phi.cholesky(a).sum()), np.array([[4.0, 2], [2, 5]]))
    assert_close(gradient, [[0.1875, 0.125], [0.125, 0.25]])


@each_double
@each_triangle
@each("right,left", [((2, 3, 2), (3, 3)), ((3,), (2, 3, 3))], ids=str)
def test_solve_gradient(backend, dtype, upper, right, left):
    b, factor = rand(*right, dtype=dtype), dominant(*left, dtype=dtype)
    check_gradients(backend, lambda b, factor: phi.cholesky_solve(b, factor, upper), b, factor)


@each_double
@each_triangle
@each("transpose", [False, True])
@each("unit", [False, True])
@each("left,right", [((2, 3, 3), (3,)), ((3, 3), (2, 3, 2))], ids=str)
def test_triangular_solve_gradient(backend, dtype, upper, transpose, unit, left, right):
    a, b = dominant(*left, dtype=dtype), rand(*right, dtype=dtype)
    check_gradients(backend, lambda a, b: phi.triangular_solve(a, b, upper, transpose, unit), a, b)


@each_triangle
@each("solve", [phi.triangular_solve, lambda a, b, upper: phi.cholesky_solve(b, a, upper)])
def test_the_unread_triangle_gets_zero_gradient(backend, upper, solve):
    a, b = dominant(3, 3), backend.array(rand(3, 2))
    gradient = phi.grad(lambda a: solve(a, b, upper).sum())
    got = backend.call(gradient, with_nan_elsewhere(a, upper))
    assert_close(got, triangle(backend.call(gradient, a), upper))


@each("dtype", ["float32", "complex64"])
def test_single_precision_gradients(backend, dtype):
    def loss(a, b):
        q, r = phi.qr(phi.lu(phi.cholesky_solve(b, phi.cholesky(a))).out)
        return phi.abs(phi.triangular_solve(r, q) ** 2).sum() * 0.5

    inputs = positive_definite(2, 3, 3, dtype=dtype), dominant(3, 3, dtype=dtype)
    gradient = phi.grad(loss, (0, 1))
    wanted = backend.call(gradient, *map(widened, inputs))
    for got, want in zip(backend.call(gradient, *inputs), wanted, strict=True):
        assert_close(got, want, dtype)


def test_thread_count_does_not_change_a_bit(monkeypatch):
    a = positive_definite(4099, 9, 9, dtype="float32")
    results = []
    for threads in ("1", "3"):
        monkeypatch.setenv("PHI_NUM_THREADS", threads)
        results.append(phi.cholesky_solve(a, phi.cholesky(a)).tobytes())
    assert results[0] == results[1]
    monkeypatch.setenv("PHI_NUM_THREADS", "many")
    with pytest.raises(phi.errors.InvalidArgument, match="PHI_NUM_THREADS"):
        host(phi.cholesky(a))
