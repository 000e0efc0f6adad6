"""`eig`, `eigvals`, `schur` and `eigh_generalized`, by residuals and against mpmath."""

import mpmath
import numpy as np
import pytest
import scipy.linalg as sl
from support import (
    adjoint,
    assert_close,
    check_gradients,
    each,
    in_long_batch,
    positive_definite,
    rand,
    usually,
)

import phi
from phi.backends.common.linalg.nonsymmetric import schur_from_eig
from phi.errors import LinAlgError

DTYPES = ["float64", "complex64", "float32", "complex128"]
each_kernel = each(
    "call", [lambda backend, *args: backend.call(*args), in_long_batch], ids=["few", "many"]
)
each_size = each(
    "n,dtype",
    usually([(4, "float64"), (3, "complex64")], [(n, d) for n in range(1, 9) for d in DTYPES]),
)


def hard_matrices(n, dtype):
    """Those on which QR steps stall, or that are defective, of low rank, graded or scaled."""
    a, eye, limits = rand(n, n, dtype=dtype), np.eye(n), np.finfo(dtype)
    q, jordan, grades = np.linalg.qr(a).Q, np.eye(n, k=1), 10.0 ** np.arange(n)
    swaps = np.kron(eye, [[0, 1], [1, 0]])[:n, :n] + 1e-5 * (jordan - jordan.T) * (np.arange(n) % 2)
    plain = [0 * a, eye, np.roll(eye, 1, 0), eye[::-1], swaps, np.ones((n, n)), q, a - a.T, a + a.T]
    defective = [jordan, eye + jordan.T, q @ jordan @ adjoint(q), q @ (eye + jordan) @ adjoint(q)]
    scaled = [a * limits.max**0.9, a * limits.tiny**0.9, a * grades / grades[:, None]]
    whole = np.rint(1.4 * rand(300, n, n, dtype=dtype))
    return np.array([*plain, *defective, *scaled, eye + limits.eps * a, *whole], dtype)


def assert_small(residuals, a, ulps=40):
    sizes = abs(a).max(axis=(-2, -1), keepdims=True)
    assert (abs(residuals) <= sizes * (ulps * np.finfo(a.dtype).eps * a.shape[-1])).all()


def assert_schur_form(a, t, z):
    assert_small(z @ t @ adjoint(z) - a, a)
    assert_close(z @ adjoint(z), np.broadcast_to(np.eye(a.shape[-1]), a.shape), z.dtype, 200)
    assert not np.tril(t, -1 if t.dtype.kind == "c" else -2).any()


@each_kernel
@each_size
def test_schur_of_hard_matrices(backend, call, n, dtype):
    a = hard_matrices(n, dtype)
    t, z = call(backend, phi.schur, a)
    assert t.dtype == z.dtype == dtype
    assert_schur_form(a, t, z)
    items, k = np.nonzero(t.diagonal(-1, 1, 2))
    assert (t[items, k, k] == t[items, k + 1, k + 1]).all()
    assert (np.sign(t[items, k, k + 1]) == -np.sign(t[items, k + 1, k])).all()
    assert_schur_form(a, *call(backend, phi.ops.linalg.complex_schur, a))


@each_kernel
@each_size
def test_eig_of_hard_matrices(backend, call, n, dtype):
    a = hard_matrices(n, dtype)
    w, v = call(backend, phi.eig, a)
    assert w.dtype == v.dtype == np.result_type(dtype, 1j)
    assert_small(a @ v - v * w[:, None], a)
    assert_close(np.linalg.norm(v, axis=1), np.ones(w.shape), w.real.dtype)
    np.testing.assert_array_equal(w[10], np.ones(n))  # a lower triangle's are exact
    if a.dtype.kind == "f":
        np.testing.assert_array_equal(np.sort(w), np.sort(w.conj()))
        assert not (v.imag * (w.imag == 0)[:, None]).any()


@each_kernel
def test_eigenvalues_of_graded_and_scaled_matrices(backend, call):
    a, grades = rand(4, 4), np.array([1e-12, 1, 1e12, 1e5])
    with mpmath.workdps(40):
        want = np.array(mpmath.eig(mpmath.matrix(a.tolist()), right=False), complex)
    want, scales = want[np.argsort(want.real - 1e-3 * want.imag)], np.array([1e-170, 1, 1e170])
    stack = scales[:, None, None] * (grades[:, None] * a / grades)
    for got in call(backend, phi.eig, stack)[0], call(backend, phi.eigvals, stack):
        assert_close(got / scales[:, None], np.stack([want] * 3))


@each("dtype", DTYPES[:2])
def test_larger_matrices(backend, dtype):
    a = hard_matrices(12, dtype)[:18]
    w, v = backend.call(phi.eig, a)
    assert_small(a @ v - v * w[:, None], a)
    assert_schur_form(a, *backend.call(phi.schur, a, "complex"))
    with phi.register_kernel("complex_schur", schur_from_eig, backend=backend.name, dtypes=[dtype]):
        assert_schur_form(a, *backend.call(phi.ops.linalg.complex_schur, a))


def test_a_large_real_schur_form_on_a_gpu_points_to_the_fallback(gpu):
    with pytest.raises(phi.errors.NotFound, match="cpu_fallback"):
        gpu.call(phi.schur, rand(12, 12))


@each_kernel
def test_matrices_that_are_not_finite(backend, call):
    a = rand(4, 4, 4)
    a[1, 0, 3], a[3, 2, 2] = np.nan, np.inf
    for op in phi.eig, phi.schur:
        with pytest.raises(LinAlgError, match=r"\[1\] of the batch is not finite") as caught:
            call(backend, op, a)
        assert caught.value.indices[:2] == [(1,), (3,)]
        with phi.errstate(linalg="nan"):
            for y in call(backend, op, a):
                assert np.isnan(y[1::2]).all()
                assert np.isfinite(y[::2]).all()


def test_eig_gradients_at_complex_pairs(backend):
    a = rand(3, 3) + np.array([[0, -2, 0], [2, 0, 0], [0, 0, 1]])
    check_gradients(backend, phi.eig, a)


def test_eig_gradients_at_ties(backend):
    def cubes(a):
        return (phi.eigvals(a) ** 3).real.sum()

    basis = rand(3, 3) + 2 * np.eye(3)
    a = basis * [2, 2, 5] @ np.linalg.inv(basis)
    assert_close(backend.call(phi.grad(cubes), a), 3 * (a @ a).T, ulps=500)
    for function, x, message in [
        (phi.grad(cubes), np.eye(3) + np.eye(3, k=1), "defective"),
        (phi.grad(cubes), np.eye(3, k=1), "defective"),
        (phi.grad(cubes), basis @ (np.eye(3) + np.eye(3, k=1)) @ np.linalg.inv(basis), "defective"),
        (phi.grad(cubes), np.array([[2.0, 9], [-1, -4]]), "defective"),
        (phi.hessian(cubes), a, "higher order"),
        (phi.grad(lambda a: abs(phi.eig(a).v[0, 0])), a, "phi.sqrtm"),
    ]:
        with pytest.raises(LinAlgError, match=message):
            backend.call(function, x)


def test_numpys_functions_take_tensors(backend):
    x = backend.tensor(rand(3, 3), requires_grad=True)
    assert_close(np.linalg.eig(x).eigenvectors, phi.eig(rand(3, 3)).v)
    np.linalg.eigvals(x).real.sum().backward()
    assert_close(x.grad, np.eye(3))


@each("dtype", DTYPES[:2])
def test_eigh_generalized(backend, dtype):
    a, b = rand(2, 4, 4, dtype=dtype), positive_definite(4, 4, dtype=dtype)
    w, v = backend.call(phi.eigh_generalized, a, np.tril(b))
    assert_close(w, np.stack([sl.eigh(x, b, eigvals_only=True) for x in a]))
    assert_close(adjoint(v) @ b @ v, np.stack([np.eye(4)] * 2), dtype)
    with pytest.raises(LinAlgError, match=r"eigh_generalized: .* not positive definite"):
        backend.call(phi.eigh_generalized, a, -b)
