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
    rand,
    widened,
)

import phi

each_mode = each("mode", ["reduced", "complete", "r"])
SHAPES = [
    (1, 1),
    (5, 3),
    (2, 3, 4, 4),
    (2, 3, 5),
    (300, 4, 2),
    (3, 70, 40),
    (150, 70),
    (2, 70, 150),
]


@each_dtype
@each_mode
@each("shape", SHAPES, ids=str)
def test_values_and_signs_are_lapacks(backend, dtype, mode, shape):
    a = dominant(*shape, dtype=dtype) * np.sign(rand(shape[-1])).astype(dtype)
    q, r = backend.call(phi.qr, a, mode)
    want = np.linalg.qr(widened(a), mode)
    assert_close(r, want if mode == "r" else want.R, dtype)
    assert_close(q, np.zeros((*shape[:-1], 0)) if mode == "r" else want.Q, dtype)


@each("dtype,scale", [("float32", 1e-30), ("complex64", 1e30), ("float64", 1e300), ("float64", 1)])
def test_rank_deficient_and_badly_scaled(backend, dtype, scale):
    a = rand(4, 6, 4, dtype=dtype)
    a[0], a[1, :, 1], a[2, :, 2], a[3] = 0, 0, a[2, :, 0], np.eye(6, 4)
    q, r = backend.call(phi.qr, a * scale, "complete")
    assert_close(adjoint(q) @ q, np.broadcast_to(np.eye(6), (4, 6, 6)), dtype)
    assert_close(q @ (r / scale), a)


def test_nan_stays_in_its_own_matrix(backend):
    a = rand(3, 4, 3)
    a[1, 2, 0] = np.nan
    q, r = backend.call(phi.qr, a)
    assert np.isnan(r[1]).any()
    assert_close((q @ r)[::2], a[::2])


@each_mode
@each("shape", [(3, 0), (0, 3), (0, 3, 2), (2, 3, 0)], ids=str)
def test_empty(backend, mode, shape):
    a = np.zeros(shape)
    q, r = backend.call(phi.qr, a, mode)
    want = np.linalg.qr(a, "reduced" if mode == "r" else mode)
    assert_close(r, want.R)
    assert_close(q, np.zeros((*shape[:-1], 0)) if mode == "r" else want.Q)
    assert_close(backend.call(phi.grad(lambda a: sum(y.sum() for y in phi.qr(a, mode))), a), a)


@each_double
@each_mode
@each("shape", [(3, 3), (2, 5, 2), (2, 4), (3, 1)], ids=str)
def test_gradient(backend, dtype, mode, shape):
    a = rand(*shape, dtype=dtype) + 2 * np.eye(*shape[-2:])
    check_gradients(backend, lambda a: phi.qr(a, mode), a)


@each("a", [np.eye(4, 2), np.array([[2.0, 1], [0, 3], [0, 1], [0, -2]])], ids=["both", "first"])
def test_complete_gradient_where_a_column_needs_no_reflection(backend, a):
    weights = backend.array(rand(4, 4))

    def onto_null_space(a):
        extra = phi.qr(a, "complete").q[:, 2:]
        return inner(extra @ extra.mT, weights)

    check_gradients(backend, onto_null_space, a)


def test_gradient_of_dependent_columns_raises(backend):
    with pytest.raises(phi.errors.LinAlgError, match="while differentiating qr"):
        backend.call(phi.grad(lambda a: phi.qr(a).q.sum()), rand(3, 2) * [1, 0])


def test_results_are_named_and_modes_are_checked():
    assert phi.qr(np.eye(2))._fields == ("q", "r")
    with pytest.raises(
        phi.errors.InvalidArgument, match=r"qr: mode must be .*did you mean 'reduced'"
    ):
        phi.qr(np.eye(2), "reduce")
