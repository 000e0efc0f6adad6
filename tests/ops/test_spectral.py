"""eigh, svd, and the ops that are built on singular values."""

import numpy as np
import pytest
from support import (
    adjoint,
    assert_close,
    check_gradients,
    dominant,
    each,
    each_double,
    each_dtype,
    inner,
    positive_definite,
    rand,
    widened,
)

import phi
from phi.errors import LinAlgError


def with_values(values, m=None, dtype="float64", hermitian=False):
    """A matrix with these singular values, or eigenvalues, in a random basis."""
    n = len(values)
    left, right = (
        np.linalg.qr(rand(size, n, dtype=dtype, seed=i)).Q for i, size in enumerate((m or n, n))
    )
    return (left * values) @ adjoint(left if hermitian else right)


def symmetrised(a):
    return (a + phi.adjoint(a)) / 2


def identity_like(x):
    return np.broadcast_to(np.eye(x.shape[-1], dtype=x.dtype), x.shape)


@each_dtype
@each("shape", [(1, 1), (2, 3, 4, 4), (5, 40, 40), (70, 70), (0, 3, 3), (2, 0, 0)], ids=str)
@each("triangle", "LU")
def test_eigh_reads_one_triangle(backend, dtype, shape, triangle):
    a = positive_definite(*shape, dtype=dtype) - identity_like(np.zeros(shape, dtype)) * 1.25
    lower = np.tri(shape[-1], dtype=bool)
    given = np.where(lower if triangle == "L" else lower.T, a, np.nan).astype(dtype)
    w, v = backend.call(phi.eigh, given, triangle)
    ulps = 16 * max(shape[-1], 4)
    assert_close(w, np.linalg.eigvalsh(widened(a)), a.real.dtype, ulps)
    assert_close(backend.call(phi.eigvalsh, given, triangle), w, ulps=ulps)
    assert_close((v * w[..., None, :]) @ adjoint(v), a, ulps=ulps)
    assert_close(adjoint(v) @ v, identity_like(a), ulps=ulps)


@each_dtype
@each(
    "shape",
    [(1, 1), (2, 3, 5, 3), (4, 3, 5), (3, 40, 34), (40, 70), (0, 3, 2), (2, 3, 0), (0, 3)],
    ids=str,
)
@each("full", [False, True])
def test_svd(backend, dtype, shape, full):
    a = rand(*shape, dtype=dtype)
    a[..., 1:2] = (
        a[..., :1] if shape[-1] > 1 else 0
    )  # the vectors of a zero value must be orthonormal too
    u, s, vh = backend.call(phi.svd, a, full)
    want, k, ulps = np.linalg.svd(widened(a), full), min(shape[-2:]), 16 * max(*shape[-2:], 4)
    assert (u.shape, vh.shape) == (want.U.shape, want.Vh.shape)
    assert_close(s, want.S, a.real.dtype, ulps)
    assert_close(backend.call(phi.svdvals, a), s, ulps=ulps)
    assert_close((u[..., :k] * s[..., None, :]) @ vh[..., :k, :], a, ulps=ulps)
    for gram in (adjoint(u) @ u, vh @ adjoint(vh)):
        assert_close(gram, identity_like(gram), ulps=ulps)


@each(
    "dtype,scale",
    [("float32", 1e-30), ("complex64", 1e30), ("float64", 1e300), ("float64", 1e-300)],
)
def test_extreme_scales(backend, dtype, scale):
    a = positive_definite(3, 4, 4, dtype=dtype)
    w = np.linalg.eigvalsh(a)
    assert_close(backend.call(phi.eigvalsh, a * scale) / scale, w)
    assert_close(backend.call(phi.svdvals, a * scale) / scale, w[:, ::-1])
    assert_close(backend.call(phi.pinv, a * scale) * scale, np.linalg.inv(a))
    weights = backend.array(rand(4, 4, dtype=dtype))

    def polar(a):
        u, _, vh = phi.svd(a)
        return inner(u @ vh, weights)

    gradients = [backend.call(phi.grad(polar), a * factor) * factor for factor in (scale, 1)]
    assert_close(*gradients, ulps=1024)


SPECTRAL = {
    "eigh": lambda a: phi.eigh(a).w,
    "eigvalsh": phi.eigvalsh,
    "svd": lambda a: phi.svd(a).s,
    "svdvals": phi.svdvals,
    "pinv": phi.pinv,
    "lstsq": lambda a: phi.lstsq(a, [1, 2, 3]).solution,
}


@each("name", SPECTRAL)
@each("bad", [np.nan, np.inf])
def test_non_finite_input_is_reported_and_does_not_hang(backend, name, bad):
    a = positive_definite(2, 3, 3, 3)
    want = backend.call(SPECTRAL[name], a)
    a[1, 2, 0, 0], want[1, 2] = bad, np.nan
    with pytest.raises(LinAlgError, match=rf"{name}: matrix \[1, 2\] of the batch is not finite"):
        backend.call(SPECTRAL[name], a)
    with phi.errstate(linalg="nan"):
        assert_close(backend.call(SPECTRAL[name], a), want)


@each_double
@each("values", [[2, 2, 5], [0, 0, 5], [-3, 1, 1, 1, 5]], ids=str)
def test_eigh_at_repeated_values(backend, dtype, values):
    a = np.stack([with_values(values, dtype=dtype, hermitian=True), np.diag(values)])
    weights = backend.array(rand(*a.shape, dtype=dtype))

    def of_values_and_an_isolated_vector(a):
        w, v = phi.eigh(symmetrised(a))
        return (
            phi.sum(phi.exp(w / 4)),
            phi.sum(phi.eigvalsh(symmetrised(a)) ** 3),
            v[..., -1:] @ phi.adjoint(v[..., -1:]),
        )

    def of_its_own_vector(a):
        return inner(abs(phi.eigh(a).v[..., 1:2]) ** 2, weights)

    def of_all(a):
        return (
            inner(of_values_and_an_isolated_vector(a)[2], weights)
            + of_values_and_an_isolated_vector(a)[0]
        )

    check_gradients(backend, of_values_and_an_isolated_vector, a, order=1)
    point = backend.array(a)
    assert_close(
        phi.jvp(of_all, (point,), (weights,))[1], float(inner(phi.grad(of_all)(point), weights))
    )
    for unknowable in (
        phi.grad(of_its_own_vector),
        lambda a: phi.jvp(of_its_own_vector, (a,), (weights,)),
        phi.grad(lambda a: inner(phi.grad(lambda a: phi.sum(phi.eigvalsh(a) ** 2))(a), weights)),
    ):
        with pytest.raises(LinAlgError, match="repeated eigenvalues") as caught:
            unknowable(backend.array(a[0]))
        assert caught.value.indices[0] in ((), (0,))


def test_an_unknowable_gradient_fills_only_its_own_matrix_with_nan(backend):
    a = np.stack([np.eye(2), [[1.0, 1], [1, 3]]])
    gradient = phi.grad(lambda a: (phi.eigh(a).v[..., 0, 0] ** 2).sum())
    with phi.errstate(linalg="nan"):
        got = backend.call(gradient, a)
    assert_close(got, [np.full((2, 2), np.nan), backend.call(gradient, a[1])])


def test_tied_values_share_a_gradient_and_merely_small_ones_do_not(backend):
    assert_close(backend.call(phi.grad(lambda a: phi.eigvalsh(a)[-1]), np.eye(3)), np.eye(3) / 3)
    assert_close(
        backend.call(phi.grad(lambda a: phi.matrix_norm(a, ord=2)), np.eye(2)), np.eye(2) / 2
    )
    got = backend.call(
        phi.grad(lambda a: phi.log(phi.eigvalsh(a)).sum()), np.diag([1, 1e-17, 1e-20])
    )
    np.testing.assert_allclose(got.diagonal(), [1, 1e17, 1e20], rtol=1e-12)


@each_double
@each("values", [[5, 2, 2], [5, 0, 0], [5, 2, 0]], ids=str)
@each("wide", [False, True])
def test_svd_at_repeated_or_zero_values(backend, dtype, values, wide):
    a = with_values(values, 4, dtype)
    a = a.T if wide else a

    def knowable(a):
        u, s, vh = phi.svd(a)
        return phi.sum(s**2), phi.sum(phi.svdvals(a) ** 4) / 100, u[:, :1] @ vh[:1]

    check_gradients(backend, knowable, a, order=1)

    def of_the_last_vector(a):
        return (abs(phi.svd(a).u[:, 2]) ** 4).sum()

    unknowables = [phi.grad(lambda a: abs(phi.grad(lambda a: knowable(a)[0])(a)).sum())]
    if wide and values[1] > values[2]:  # the other two vectors fix the third
        check_gradients(backend, of_the_last_vector, a, order=1)
    else:
        unknowables.append(phi.grad(of_the_last_vector))
    for unknowable in unknowables:
        with pytest.raises(LinAlgError, match="repeated or zero singular values"):
            backend.call(unknowable, a)


def test_the_extra_vectors_of_a_full_svd(backend):
    check_gradients(backend, lambda a: phi.svd(a, True).vh[-1] ** 2, dominant(2, 3) * [1, 2, 1])
    with pytest.raises(LinAlgError, match="arbitrary basis"):
        backend.call(phi.grad(lambda a: phi.svd(a, True).u[0, -1] ** 2), rand(4, 2))


@each_dtype
@each("m,n", [(5, 3), (3, 5), (3, 3), (0, 3), (3, 0)])
def test_lstsq_pinv_and_rank_at_any_rank(backend, dtype, m, n):
    a = np.stack([dominant(m, n, dtype=dtype)] * 3)
    a[1, :, -1:], a[1, -1:], a[2] = 0, 0, 0
    b = rand(m, 2, dtype=dtype)
    solution, residuals, rank, values = backend.call(phi.lstsq, a, b)
    assert_close(backend.call(phi.pinv, a), np.linalg.pinv(widened(a)), dtype)
    assert_close(backend.call(phi.matrix_rank, a), rank, "int64")
    for i in range(3):
        want = np.linalg.lstsq(widened(a[i]), b)
        assert_close(solution[i], want[0], dtype)
        assert_close(values[i], want[3], a.real.dtype)
        assert_close(
            residuals[i], (abs(b - a[i] @ want[0]) ** 2).sum(0)[: 2 * (m > n)], a.real.dtype
        )
        assert_close(rank[i], want[2], "int32")


def test_lstsq_drivers_and_vectors(backend):
    a, b = rand(4, 5, 2) * [1, 0], rand(5)
    for driver, sizes in [(None, (1, 2)), ("gelss", (1, 2)), ("gels", (1, 0)), ("gelsy", (0, 0))]:
        solution, residuals, _, values = backend.call(phi.lstsq, a, b, driver=driver)
        assert_close(solution, np.linalg.pinv(a) @ b)
        assert (residuals.shape, values.shape) == ((4, sizes[0]), (4, sizes[1]))


@each_double
@each("m,n", [(4, 2), (2, 4), (2, 2)])
def test_pinv_and_lstsq_are_smooth_at_repeated_values(backend, dtype, m, n):
    a, b = 2 * np.eye(m, n, dtype=dtype), rand(m, dtype=dtype)
    check_gradients(backend, phi.pinv, a, order=3)
    check_gradients(backend, lambda a, b: phi.lstsq(a, b)[:2], a, b)


@each_double
def test_pinv_gradient_at_low_rank_and_with_values_cut_off(backend, dtype):
    left, right = rand(4, 2, dtype=dtype) + np.eye(4, 2), rand(2, 3, dtype=dtype) + 2 * np.eye(2, 3)
    check_gradients(backend, lambda left, right: phi.pinv(left @ right), left, right)
    a = np.stack([with_values([3, 2, 0.5], 4, dtype), 2 * np.eye(4, 3)])
    assert backend.call(phi.matrix_rank, a, rtol=0.3).tolist() == [2, 3]
    check_gradients(backend, lambda a: phi.pinv(a, 0.3), a)
    check_gradients(backend, lambda a, b: phi.lstsq(a, b, 0.3)[:2], a, rand(4, dtype=dtype))


@each("order", ["fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf])
def test_matrix_norm(backend, order):
    a = rand(2, 3, 4, dtype="complex64")
    want = np.linalg.matrix_norm(a, ord=order, keepdims=True)
    assert_close(backend.call(phi.matrix_norm, a, ord=order, keepdim=True), want)


@each("order", [0, 1, 2, 3.5, -1, np.inf, -np.inf])
def test_vector_norm(backend, order):
    a = rand(2, 3, 4, dtype="complex64")
    assert_close(
        backend.call(phi.vector_norm, a, 1, ord=order), np.linalg.vector_norm(a, axis=1, ord=order)
    )
