import numpy as np
import pytest
import scipy.linalg as sl
from support import (
    assert_close,
    check_gradients,
    dominant,
    each,
    each_double,
    each_dtype,
    rand,
    widened,
)

import phi

SHAPES = [(1, 1), (5, 5), (2, 3, 4, 4), (2, 6, 3), (2, 3, 6), (300, 3, 3), (3, 70, 40), (150, 130)]


def factors(a, pivot=True):
    return phi.lu_unpack(*phi.lu(a, pivot)[:2])


def shuffled(*shape, dtype):
    """Matrices that need pivoting, in which rounding cannot change the choice of pivot."""
    return dominant(*shape, dtype=dtype)[..., np.random.default_rng(1).permutation(shape[-2]), :]


@each_dtype
@each("shape", SHAPES, ids=str)
def test_agrees_with_scipy(backend, dtype, shape):
    a = shuffled(*shape, dtype=dtype)
    out, pivots, infos = backend.call(phi.lu, a)
    assert_close(infos, np.zeros(shape[:-2], "int32"))
    for index in np.ndindex(shape[:-2]):
        want, swaps = sl.lu_factor(widened(a[index]))
        assert_close(out[index], want, dtype)
        assert_close(pivots[index], swaps + 1, "int32")
    for got, want in zip(backend.call(factors, a), sl.lu(widened(a)), strict=True):
        assert_close(got, want, dtype)


@each_dtype
@each("shape", [(64, 6, 6), (64, 7, 4), (1, 64, 64)], ids=str)
def test_pivots_are_lapacks_on_random_input(backend, dtype, shape):
    a = rand(*shape, dtype=dtype)
    want = [sl.lu_factor(matrix)[1] + 1 for matrix in a]
    assert_close(backend.call(phi.lu, a)[1], want, "int32")


@each_dtype
@each("shape", [(1, 1), (2, 7, 7), (2, 7, 3), (3, 7)], ids=str)
def test_without_pivoting(backend, dtype, shape):
    a = dominant(*shape, dtype=dtype)
    a[..., -1, 0] += 5
    p, lower, upper = backend.call(factors, a, False)
    assert_close(p, np.broadcast_to(np.eye(shape[-2]), p.shape), dtype)
    assert_close(lower @ upper, a)


@each("shape", [(3, 3), (4, 3), (3, 5), (130, 130)], ids=str)
@each("pivot", [True, False])
def test_a_singular_matrix_is_reported_in_infos(backend, shape, pivot):
    a = dominant(2, *shape)
    a[1, :, 1] = 0
    if not pivot:
        a[1, 1] = 0  # or else no such factors exist
    assert backend.call(phi.lu, a, pivot)[2].tolist() == [0, 2]
    p, lower, upper = backend.call(factors, a, pivot)
    assert_close(p @ lower @ upper, a)


@each("shape", [(3, 4, 4), (3, 5, 4), (2, 130, 130)], ids=str)
def test_nan_gives_valid_pivots(backend, shape):
    a = rand(*shape)
    a[1] = np.nan
    p, lower, upper = backend.call(factors, a)
    assert np.isnan(upper[1]).any()
    assert_close(p.sum(-1), np.ones(shape[:-1]))
    assert_close(p[0] @ lower[0] @ upper[0], a[0], ulps=256)


@each("shape", [(0, 0), (3, 0), (0, 3), (0, 4, 2), (2, 3, 0)], ids=str)
def test_empty(backend, shape):
    *batch, m, n = shape
    p, lower, upper = backend.call(factors, np.zeros(shape))
    assert_close(p, np.broadcast_to(np.eye(m), (*batch, m, m)))
    assert (lower.shape, upper.shape) == ((*batch, m, min(m, n)), (*batch, min(m, n), n))
    assert_close(
        backend.call(phi.grad(lambda a: factors(a).l.sum()), np.zeros(shape)), np.zeros(shape)
    )


def test_outputs_that_are_switched_off_keep_batch_and_dtype(backend):
    out, pivots, _ = backend.call(phi.lu, rand(5, 4, 3, dtype="complex64"))
    whole = backend.call(phi.lu_unpack, out, pivots)
    for flags, kept in [((False, True), [0]), ((True, False), [1, 2]), ((False, False), [])]:
        for position, got in enumerate(backend.call(phi.lu_unpack, out, pivots, *flags)):
            if position in kept:
                assert_close(got, whole[position])
            else:
                assert (got.size, len(got), got.dtype) == (0, 5, "complex64")


def test_unpack_broadcasts_and_takes_pivots_from_the_host(backend):
    out, pivots = rand(2, 1, 3, 3), np.array([[1, 2, 3], [3, 3, 3]], "int32")
    p, lower, _ = phi.lu_unpack(backend.array(out), pivots)
    assert_close(p[0, 1], np.eye(3)[[1, 2, 0]])
    assert_close(lower[1, 1], np.tril(out[1, 0], -1) + np.eye(3))
    assert_close(phi.lu_unpack(backend.array(out), [3, 3, 3]).pmat[0, 0], np.eye(3)[[1, 2, 0]])


@each("unpack_pivots", [True, False])
@each(
    "pivots,message",
    [([0, 1, 2], "got 0 .*count from 0"), ([1, 4, 3], "1..3, got 4"), ([-1, 2, 3], "got -1")],
)
def test_unpack_refuses_pivots_out_of_range(backend, pivots, message, unpack_pivots):
    backend.call(phi.lu_unpack, np.eye(3), np.array([1, 2, 3], "int32"), True, unpack_pivots)
    with pytest.raises(phi.errors.InvalidArgument, match=message):  # also once the plan is cached
        backend.call(phi.lu_unpack, np.eye(3), np.array(pivots, "int32"), True, unpack_pivots)


@each("dtype", ["int64", "float64", "uint32"])
def test_unpack_refuses_other_pivot_dtypes(backend, dtype):
    with pytest.raises(
        phi.errors.InvalidArgument, match=f"lu_unpack: y must be int32, got {dtype}"
    ):
        backend.call(phi.lu_unpack, np.eye(2), np.array([1, 2], dtype))


def test_unpack_refuses_the_wrong_number_of_pivots():
    with pytest.raises(phi.errors.InvalidArgument, match=r"y must have shape .* with k = 2"):
        phi.lu_unpack(np.ones((3, 2)), [1, 2, 3])


@each_double
@each("pivot", [True, False])
@each("shape", [(2, 3, 3), (4, 2), (2, 4), (1, 1)], ids=str)
def test_gradient(backend, dtype, pivot, shape):
    a = (shuffled if pivot else dominant)(*shape, dtype=dtype)
    check_gradients(backend, lambda a: phi.lu(a, pivot), a)
    check_gradients(backend, lambda a: factors(a, pivot), a)


def test_gradient_when_only_the_last_pivot_is_zero(backend):
    check_gradients(backend, phi.lu, np.array([[1.0, 2.0], [2.0, 4.0]]))


@each("dtype", ["float32", "complex64"])
def test_a_subnormal_or_nan_pivot_is_divided_by(dtype):
    a = np.array([[1, 0, 0], [0, 4e-39, 1], [0, 2e-39, 3]], dtype)
    assert_close(phi.lu(np.stack([np.eye(3, dtype=dtype), a])).out[1, 2], [0, 0.5, 2.5], dtype)
    out, _, infos = phi.lu(np.array([[np.nan, 1], [1, 1]], dtype))
    assert (np.isnan(out[1]).all(), infos) == (True, 0)
