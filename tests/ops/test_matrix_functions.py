"""Roots, logarithms, powers, `funmh` and `polar`, above all at repeated values."""

from functools import partial

import mpmath
import numpy as np
import pytest
import scipy.linalg as sl
from support import (
    adjoint,
    assert_close,
    check_gradients,
    dominant,
    each,
    each_dtype,
    in_long_batch,
    positive_definite,
    rand,
    usually,
)

import phi
from phi.backends.common.linalg.nonsymmetric import schur_from_eig
from phi.errors import LinAlgError


def power(t):
    return lambda x, hermitian=False: phi.fractional_matrix_power(x, t, hermitian)


FUNCTIONS = {
    "sqrtm": (phi.sqrtm, mpmath.sqrtm),
    "logm": (phi.logm, mpmath.logm),
    "power": (power(-1.3), lambda a: mpmath.expm(mpmath.logm(a) * -1.3)),
}
each_function = each("name", FUNCTIONS)
Q = np.linalg.qr(rand(3, 3)).Q
JORDAN = 2 * np.eye(3) + np.eye(3, k=1)


def with_values(*values):
    a = Q * values @ Q.T
    return (a + a.T) / 2


def exactly(function, a):
    with mpmath.workdps(25):
        return np.array(function(mpmath.matrix(a.tolist())).tolist(), complex)


@each_function
@each_dtype
def test_values(backend, name, dtype):
    (ours, theirs), turn = FUNCTIONS[name], np.array([[-1, 2, 0], [-2, -1, 0], [0, 0, 1]])
    a = np.array([JORDAN, Q @ JORDAN @ Q.T, 1e3 * dominant(3, 3, dtype=dtype)], dtype)
    for got, x in zip(backend.call(ours, a), a, strict=True):
        want = exactly(theirs, x)
        assert_close(got, want if x.dtype.kind == "c" else want.real, dtype)
    logs = backend.call(phi.logm, turn.astype(dtype))
    assert_close(logs[0, :2], [np.log(5) / 2, np.angle(-1 + 2j)], dtype)
    x = positive_definite(3, 3, dtype=dtype)
    assert_close(backend.call(ours, np.tril(x), True), backend.call(ours, x))


@each("n", usually([21], [21, 200]))
def test_larger_matrices(backend, n):
    a, weight = 3 * dominant(2, n, n), rand(2, n, n, seed=1)
    assert_close(backend.call(phi.sqrtm, a @ a), a, ulps=20 * n)
    assert_close(backend.call(lambda a: phi.matrix_exp(phi.logm(a)), a), a, ulps=20 * n)
    gradient = phi.grad(lambda a, w: (phi.logm(phi.matrix_exp(a)) * w).sum())
    assert_close(backend.call(gradient, a, weight), weight, ulps=20 * n)


@each("scale", [1, 1e-150, 1e150])
def test_roots_of_singular_matrices(backend, scale):
    roots = scale * np.array([0 * Q, np.diag([3, 0, 0]), [[0, 1, 0], [0, 1, 0], [0, 0, 2]], JORDAN])
    assert_close(backend.call(phi.sqrtm, roots @ roots), roots)
    assert_close(
        backend.call(power(1.5), roots @ roots / scale**2),
        (roots / scale) @ (roots @ roots / scale**2),
    )
    low_rank = rand(50, 4, 2, dtype="complex128") @ rand(2, 4)
    got = backend.call(phi.sqrtm, low_rank)
    assert_close(got @ got, low_rank, ulps=500)
    projectors = np.array([with_values(1, 0, 0), [[0, 1, 1], [0, 1, 1], [0, 0, 0]]])
    np.testing.assert_allclose(backend.call(phi.sqrtm, projectors), projectors, atol=1e-7)
    np.testing.assert_allclose(
        backend.call(phi.sqrtm, projectors[0], True), projectors[0], atol=1e-7
    )


@each_function
@each("hermitian", [False, True])
def test_a_negative_eigenvalue_needs_a_complex_dtype(backend, name, hermitian):
    ours, a = partial(FUNCTIONS[name][0], hermitian=hermitian), with_values(-4, -4, 9)
    with pytest.raises(LinAlgError, match="cast it to complex") as caught:
        backend.call(ours, np.stack([np.eye(3), a]))
    assert caught.value.indices == [(1,)]
    scalar = {"sqrtm": np.sqrt, "logm": np.log, "power": lambda w: w**-1.3}[name]
    assert_close(backend.call(ours, a + 0j), with_values(*scalar(np.array([-4, -4, 9 + 0j]))))
    lower = np.tril(np.ones((3, 3)))
    check_gradients(backend, lambda x: ours(x + x.mT + 0j), a * (lower - np.eye(3) / 2), order=1)


def test_a_sensitive_negative_eigenvalue_of_a_larger_matrix(backend):
    q, turn = np.linalg.qr(rand(12, 12)).Q, np.kron(np.eye(6), [[-1, 2], [-2, -1]])
    a = q @ (100 * np.triu(rand(12, 12), 1) + np.diag(np.roll([-1, *range(1, 12)], 5))) @ q.T
    options = {"backend": backend.name, "dtypes": ["float64"]}
    with phi.register_kernel("complex_schur", schur_from_eig, **options):
        with pytest.raises(LinAlgError, match="cast it to complex"):
            backend.call(phi.sqrtm, a)
        root = backend.call(phi.sqrtm, q @ turn @ q.T)
    assert_close(root @ root, q @ turn @ q.T)


@each_function
@each("dtype", ["float32", "complex128"])
def test_a_defective_eigenvalue_that_rounding_scatters(backend, name, dtype):
    turns = np.linalg.qr(rand(20, 3, 3)).Q
    a = np.concatenate([turns @ (JORDAN - shift * np.eye(3)) @ turns.mT for shift in (2, 3, 1.9)])
    with phi.errstate(linalg="nan"):
        got = backend.call(FUNCTIONS[name][0], a.astype(dtype))
    assert np.isnan(got[:40]).all()
    assert np.isfinite(got[40:]).all()


def test_a_triangle_is_exact_however_far_from_normal(backend):
    a = 1e-12 * np.eye(5) + np.eye(5, k=1)
    assert backend.call(phi.sqrtm, a)[0, 4] == pytest.approx(-5 / 128 * 1e42, rel=1e-13)
    assert backend.call(phi.logm, a.T)[4, 0] == pytest.approx(-1e48 / 4, rel=1e-13)


@each_function
def test_badly_chosen_units_leave_even_the_smallest_entries_ten_digits(backend, name):
    ours, a = FUNCTIONS[name][0], dominant(3, 3)
    units = np.divide.outer(*[1e8 ** np.arange(3)] * 2)
    np.testing.assert_allclose(backend.call(ours, a * units), ours(a) * units, rtol=1e-10)


def test_whole_powers_take_any_matrix(backend):
    a = np.array([[-1.0, 2, 0], [0, 0, 1], [0, 0, 0]])
    assert_close(backend.call(power(3), a), a @ a @ a)
    check_gradients(backend, power(2), a)


@each(
    "op,bad,message",
    [
        (phi.sqrtm, np.eye(3, k=1), "no such root"),
        (phi.sqrtm, np.diag([1, 0, 0]) + np.diag([0, 1e-9], 1), "no such root"),
        (power(0.3), np.eye(3, k=2), "no such root"),
        (power(-0.5), np.diag([1, 0, 2]), "singular"),
        (phi.logm, np.triu(np.ones((3, 3)), 1), "singular"),
        (phi.logm, with_values(1, 0, 2), "singular"),
        (phi.logm, np.diag([np.inf, 1, 1]), "not finite"),
        (partial(phi.logm, hermitian=True), np.diag([1, 0, 2]), "singular"),
        (lambda x: phi.polar(x).p, np.diag([np.nan, 1, 1]), "not finite"),
        (phi.grad(lambda x: phi.sqrtm(x).sum()), np.diag([1, 0, 2]), "singular"),
        (phi.grad(lambda x: phi.polar(x).u.sum()), np.diag([1, 0, 0]), "too low a rank"),
    ],
)
def test_failures(backend, op, bad, message):
    a = np.stack([2 * np.eye(3), bad])
    with pytest.raises(LinAlgError, match=message) as caught:
        backend.call(op, a)
    assert caught.value.indices == [(1,)]
    with phi.errstate(linalg="nan"):
        good, failed = backend.call(op, a)
    assert np.isnan(failed).all()
    assert_close(good, backend.call(op, a[0]))
    with pytest.raises(LinAlgError, match=message), phi.errstate(linalg="defer"):
        backend.call(op, a)


def derivatives_along(backend, function, a, e, order):
    """Each is the top right block of the function of a block bidiagonal matrix."""

    def derivative(f):
        return lambda x: phi.jvp(f, (x,), (backend.array(e),))[1]

    for k in range(1, order + 1):
        function = derivative(function)
        block = np.kron(np.eye(k + 1), a) + np.kron(np.eye(k + 1, k=1), e)
        yield backend.call(function, a) / np.prod(range(1, k + 1)), block


@each("name", [*FUNCTIONS, "exp"])
@each("a", [np.eye(3), with_values(2, 2 + 1e-11, 5), JORDAN], ids=["tie", "near", "defective"])
def test_derivatives_to_third_order(backend, name, a):
    ours = FUNCTIONS[name][0] if name in FUNCTIONS else phi.matrix_exp
    theirs = {"sqrtm": sl.sqrtm, "logm": sl.logm, "exp": sl.expm}.get(
        name, partial(sl.fractional_matrix_power, t=-1.3)
    )
    cases = [(ours, rand(3, 3))]
    if name != "exp" and a is not JORDAN:
        cases.append((partial(ours, hermitian=True), rand(3, 3) + rand(3, 3).T))
    for function, e in cases:
        for got, block in derivatives_along(backend, function, a, e, 3):
            assert_close(got, theirs(block)[:3, -3:].real, ulps=2000)


@each("gap", [0, 1e-14, 1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 0.1])
def test_funmh_near_a_tie(backend, gap):
    e = rand(3, 3) + rand(3, 3).T
    for f, theirs, a in [
        (phi.log, sl.logm, 1e-6 * with_values(2, 2 + gap, 5)),
        (phi.cos, sl.cosm, with_values(-2, 2, 2 + gap)),
        (phi.cos, sl.cosm, with_values(-np.pi, np.pi + gap, 1)),
        (lambda w: phi.log(1 + w), lambda x: sl.logm(x + np.eye(len(x))), with_values(0, gap, 1)),
    ]:
        found = derivatives_along(backend, partial(phi.funmh, f=f), a, e * abs(a).max(), 2)
        for (got, block), ulps in zip(found, (2e4, 2e7), strict=True):
            assert_close(got, theirs(block)[:3, -3:].real, ulps=ulps)


def test_funmh_follows_what_f_closes_over(backend):
    def evolve(x, t):
        return phi.funmh(x + phi.adjoint(x), lambda w: phi.exp(1j * t * w))

    x, t = np.stack([np.eye(3), rand(3, 3, dtype="complex128")]), np.array([[0.3], [0.5]])
    assert_close(backend.call(evolve, x, t), sl.expm(1j * t[..., None] * (x + adjoint(x))))
    check_gradients(backend, evolve, x, t)


def test_funmh_refuses_what_it_cannot_know(backend):
    def total(t, f):
        return phi.funmh(t * backend.array(np.diag([0.0, 1, 1])), f).sum()

    value, slope = phi.value_and_grad(total)(backend.array(1.0), lambda w: w**1.5)
    assert (float(value), float(slope)) == pytest.approx((2, 3))
    for order, f, message in (1, phi.sqrt, "no finite"), (3, phi.exp, "second order"):
        function = partial(total, f=f)
        for _ in range(order):
            function = phi.grad(function)
        with pytest.raises(LinAlgError, match=message):
            function(backend.array(1.0))


@each("shape", [(3, 3), (4, 3), (3, 4)])
@each("side", ["right", "left"])
def test_polar(backend, shape, side):
    a = rand(*shape, dtype="complex128")
    for got, want in zip(backend.call(phi.polar, a, side), sl.polar(a, side), strict=True):
        assert_close(got, want)
    u, p = backend.call(phi.polar, np.ones(shape), side)
    assert_close(u @ p if side == "right" else p @ u, np.ones(shape))
    assert_close(np.linalg.svd(u).S, np.ones(3))
    check_gradients(backend, partial(phi.polar, side=side), u, order=usually(2, 3))


def test_polar_of_a_flat_patch_has_a_gradient(backend):
    weight, flat = rand(3, 3), np.diag([2.0, 1, 0])
    gradient = phi.grad(lambda x: (phi.polar(x).u[:, :2] * backend.array(weight[:, :2])).sum())
    assert_close(backend.call(gradient, flat), backend.call(gradient, flat + 1e-15 * np.eye(3)))


@each("n,dtype", usually([(3, "float32")], [(1, "float64"), (8, "float32"), (4, "complex128")]))
def test_the_exponential_of_a_long_batch(backend, n, dtype):
    a, e = rand(n, n, dtype=dtype), rand(5, n, n, dtype=dtype)
    stiff = np.diag(np.r_[np.ones(n - 1), -1e8])
    a = np.array([0 * a, 1e-6 * a, a, 8 * a, stiff], dtype)
    values = in_long_batch(backend, phi.matrix_exp, a)
    slopes = in_long_batch(backend, lambda a, e: phi.jvp(phi.matrix_exp, (a,), (e,))[1], a, e)
    for x, v, value, slope in zip(a, e, values, slopes, strict=True):
        want = exactly(mpmath.expm, np.block([[x, v], [0 * x, x]]))
        want = want if x.dtype.kind == "c" else want.real
        assert_close(value, want[:n, :n], dtype)
        assert_close(slope, want[:n, n:], dtype)


def test_the_exponential_is_one_kernel_under_jit(backend):
    step = phi.jit(phi.value_and_grad(lambda a: phi.matrix_exp(a).sum()))
    a = backend.array(9 * rand(100, 2, 2))
    assert step.explain(a).count("kernel") == 1
    assert_close(step(a)[1], phi.grad(lambda a: phi.matrix_exp(a).sum())(9 * rand(100, 2, 2)))


@each("n", [3, 12])
def test_the_exponential_can_be_captured(gpu, n):
    step = phi.capture(phi.matrix_exp)
    for scale in 0.1, 3, 1:
        a = scale * rand(2, n, n)
        assert_close(gpu.call(step, a), [exactly(mpmath.expm, x).real for x in a], ulps=500)


def test_a_root_under_jit(backend):
    root, a = phi.jit(phi.sqrtm), dominant(100, 2, 2)
    assert root.explain(backend.array(a)).count("kernel") == 1
    assert_close(backend.call(root, a @ a), a)
    with pytest.raises(LinAlgError, match=r"sqrtm: .* cast it to complex"):
        backend.call(root, a * [1, -1])
