"""Graded matrices, such as covariances in mixed units, keep their small values in any batch."""

import itertools

import numpy as np
import pytest
from accuracy import COUNT, skew
from support import adjoint, each, each_dtype, rand, widened

import phi

each_batch = each("count", [1, 3, 24, COUNT])

pytestmark = pytest.mark.usefixtures("cpu_only")


def scales_in_every_order(count, smallest):
    """Four scales for each item. Every seventh item is not graded."""
    orders = np.array(list(itertools.permutations(smallest ** np.linspace(0, 1, 4))))
    scales = np.resize(orders, (count, 4))
    scales[6::7] = 1
    return scales


def well_conditioned(count, dtype):
    """Positive definite, and with no element that is small by chance."""
    phases = np.sign(rand(count, 4, 1, dtype=np.promote_types(dtype, "d")))
    return (
        (np.eye(4) + 0.5 ** abs(np.subtract.outer(*[np.arange(4)] * 2))) * phases * adjoint(phases)
    )


def assert_product_is_the_determinant(values, log_determinant, dtype):
    """An error in any one value would show here, however small the value."""
    assert (values > 0).all()
    errors = np.log(widened(values)).sum(axis=-1) - log_determinant
    assert abs(errors).max() < 600 * np.finfo(dtype).eps


@each_dtype
@each_batch
@each("triangle", "LU")
def test_eigenvalues_of_a_graded_definite_matrix(dtype, count, triangle):
    scales, core = scales_in_every_order(count, 1e-9), well_conditioned(count, dtype)
    a = (core * scales[:, None] * scales[..., None]).astype(dtype)
    exact = np.linalg.slogdet(core)[1] + 2 * np.log(scales).sum(axis=1)
    assert_product_is_the_determinant(phi.eigvalsh(a, triangle), exact, dtype)
    w, v = phi.eigh(a, triangle)
    if count == COUNT:  # with vectors, LAPACK itself loses some digits to so steep a grading
        assert_product_is_the_determinant(w, exact, dtype)
    assert abs(widened(a) @ v - v * w[:, None]).max() < 40 * np.finfo(dtype).eps
    assert skew(v).max() < 16


@each_dtype
@each_batch
@each("scales", [(1e-5, 1), (1, 1e-5)], ids=str)
def test_eigenvalues_of_a_graded_matrix_of_two_rows(dtype, count, scales):
    a = np.tile(np.array([[2, 0.7], [0.7, 1]]) * np.outer(scales, scales), (count, 1, 1))
    assert_product_is_the_determinant(phi.eigvalsh(a.astype(dtype)), np.log(1.51e-10), dtype)


@each_dtype
@each_batch
@each("shape", ["rows", "columns", "tall", "wide"])
def test_singular_values_of_a_graded_matrix(dtype, count, shape):
    scales, core = scales_in_every_order(count, 1e-24), well_conditioned(count, dtype)
    a = core * scales[..., None]
    if shape in ("tall", "wide"):
        a = np.linalg.qr(rand(count, 9, 4)).Q @ a.mT
    a = (a if shape in ("rows", "tall") else a.mT).astype(dtype)
    exact = np.linalg.slogdet(core)[1] + np.log(scales).sum(axis=1)
    assert_product_is_the_determinant(phi.svdvals(a), exact, dtype)
    for full in (False, True):
        u, s, vh = phi.svd(a, full)
        assert_product_is_the_determinant(s, exact, dtype)
        product = widened(u)[..., :4] * s[:, None] @ vh[:, :4]
        assert abs(product - a).max() < 40 * np.finfo(dtype).eps
        assert max(skew(u).max(), skew(adjoint(vh)).max()) < 16


@each_dtype
@each_batch
@each("side", [1, -1])
def test_a_graded_bidiagonal_matrix_keeps_every_digit(dtype, count, side):
    scales = 1e-9 ** np.random.default_rng(0).random((count, 8, 1))
    a = ((np.eye(8) + 2 * np.eye(8, k=side)) * scales).astype(dtype)
    assert_product_is_the_determinant(phi.svdvals(a), np.log(scales).sum(axis=(1, 2)), dtype)


@each_batch
def test_least_squares_with_columns_in_mixed_units(count):
    scales, core = scales_in_every_order(count, 1e-12), well_conditioned(count, "float64")
    a = core * scales[:, None]
    np.testing.assert_allclose(
        phi.pinv(a) * scales[..., None] @ core, np.broadcast_to(np.eye(4), a.shape), atol=1e-11
    )
