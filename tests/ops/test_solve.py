"""Square systems, determinants and matrix functions."""

import itertools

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
    rand,
    widened,
)

import phi
from phi.errors import LinAlgError

each_shape = each(
    "shape",
    [(1, 1), (2, 3, 4, 4), (300, 3, 3), (2, 40, 40), (130, 130), (0, 3, 3), (2, 0, 0)],
    ids=str,
)
SINGULAR = {
    "rank 2": [[2.0, 1, 3], [4, 2, 6], [1, 5, 0]],
    "rank 1": [[1.0, 2, 3], [2, 4, 6], [-1, -2, -3]],
    "zero": np.zeros((3, 3)),
    "zero column": [[1.0, 0, 2, 1], [3, 0, 1, 0], [0, 0, 1, 2], [1, 0, 0, 1]],
    "nearly": [[2.0, 1, 3], [4, 2, 6 + 1e-13], [1, 5, 0]],
    "nilpotent": np.eye(4, k=1),
    "identity": np.eye(3),
    "1 x 1": [[0.0]],
}


def regular(*shape, dtype):
    return dominant(*shape, dtype=dtype)[..., ::-1, :] / 2


@each_dtype
@each_shape
def test_against_numpy(backend, dtype, shape):
    a = regular(*shape, dtype=dtype)
    exact = widened(a)
    assert_close(backend.call(phi.inverse, a), np.linalg.inv(exact), dtype)
    determinant = sl.det(exact)  # NumPy's goes through a sum of logarithms, which costs digits
    assert_close(backend.call(phi.det, a), determinant, dtype)
    sign, logarithm = backend.call(phi.slogdet, a)
    assert_close(sign * np.exp(logarithm), determinant, dtype)
    for right in [shape[-1:], (5, *[1] * (len(shape) - 2), shape[-1], 2)]:
        b = rand(*right, dtype=dtype)
        assert_close(backend.call(phi.solve, a, b), np.linalg.solve(exact, b), dtype)


@each("trans,view", [("N", np.asarray), ("T", np.matrix_transpose), ("C", adjoint)])
@each("right", [(4,), (3, 1, 4, 2)], ids=str)
def test_lu_solve(backend, trans, view, right):
    a, b = rand(2, 4, 4, dtype="complex128"), rand(*right)
    got = backend.call(lambda a, b: phi.lu_solve(b, *phi.lu(a)[:2], trans), a, b)
    assert_close(got, np.linalg.solve(view(a), b))
    with pytest.raises(phi.errors.InvalidArgument, match=r"lu_solve: .*1\.\.4, got 0"):
        backend.call(phi.lu_solve, b, a, np.arange(4, dtype="int32"), trans)


@each(
    "name,call",
    [
        ("inverse", phi.inverse),
        ("solve", lambda a: phi.solve(a, [1, 1])),
        ("lu_solve", lambda a: phi.lu_solve([1, 1], *phi.lu(a)[:2])),
        ("matrix_power", lambda a: phi.matrix_power(a, -2)),
    ],
)
def test_a_singular_matrix_is_named(backend, name, call):
    a = np.tile(np.eye(2), (9, 1, 1))
    want = backend.call(call, a)
    a[7], want[7] = [[2, 1], [4, 2]], np.nan
    with pytest.raises(LinAlgError, match=rf"^{name}: .*matrix \[7\]") as caught:
        backend.call(call, a)
    assert caught.value.indices == [(7,)]
    with phi.errstate(linalg="nan"):
        assert_close(backend.call(call, a), want)


@each("op", [phi.inverse, phi.det, lambda a: phi.slogdet(a)[1], phi.matrix_exp])
@each("n", [3, 130])
def test_nan_never_looks_fine_and_stays_in_its_own_matrix(backend, op, n):
    a = regular(2, n, n, dtype="float64")
    want = backend.call(op, a)[0]
    a[1, -1, 0] = np.nan
    with phi.errstate(linalg="nan"):
        got = backend.call(op, a)
    assert np.isnan(got[1]).any()
    assert_close(got[0], want)


def test_a_batch_past_the_gpu_grid_limit(backend):
    scales, a = np.linspace(1, 2, 70_000).reshape(-1, 1, 1), np.array([[5.0, 2], [2, 6]])
    assert_close(backend.call(phi.inverse, scales * a), np.linalg.inv(a) / scales)
    assert_close(
        backend.call(phi.grad(lambda a: phi.slogdet(a)[1].sum()), scales * a),
        np.linalg.inv(a) / scales,
    )
    assert_close(backend.call(phi.eigvalsh, scales * a), scales[:, 0] * np.linalg.eigvalsh(a))
    assert_close(backend.call(phi.svdvals, scales * a), scales[:, 0] * np.linalg.svdvals(a))


def test_determinants_do_not_overflow_before_the_result(backend):
    assert_close(backend.call(phi.det, np.diag([1e200, 1e200, 1e-200, -1e-200])), -1.0)
    assert_close(
        backend.call(phi.det, np.diag([1e-30] * 3 + [1e30j] * 3).astype("complex64")),
        -1j,
        "complex64",
    )
    assert_close(backend.call(phi.det, np.eye(1200) * np.tile([4, 0.25], 600)), 1.0, ulps=0)
    for a, want in [
        (1000 * np.eye(200), 200 * np.log(1000)),
        (0.001 * np.eye(200), -200 * np.log(1000)),
        (np.array([[1e308, 1e308], [-1e308, 1e308]]), 2 * np.log(1e308) + np.log(2)),
        (np.eye(3), 0.0),
    ]:
        sign, logarithm = backend.call(phi.slogdet, a)
        assert_close(sign, 1.0)
        assert_close(logarithm, want)
    assert [float(y) for y in backend.call(phi.slogdet, np.array(SINGULAR["rank 1"]))] == [
        0,
        -np.inf,
    ]


def leibniz(a):
    """The determinant as the polynomial that it is, in ops whose gradients are plain."""
    n, total = a.shape[-1], 0
    for order in itertools.permutations(range(n)):
        term = round(np.linalg.det(np.eye(n)[list(order)]))
        for row, column in enumerate(order):
            term = term * a[..., row, column]
        total = total + term
    return total


@each("phase", [1, 0.6 + 0.8j], ids=["real", "complex"])
@each("name", SINGULAR)
def test_det_is_right_to_fourth_order_at_singular_matrices(backend, name, phase):
    matrix = np.array(SINGULAR[name]) * phase
    a = np.stack([matrix, rand(*matrix.shape, dtype=matrix.dtype)])
    ours, exact = (lambda a, det=det: phi.real(det(a) * phase).sum() for det in (phi.det, leibniz))
    for order in range(4):
        got, want = (backend.call(phi.grad(f), a) for f in (ours, exact))
        np.testing.assert_allclose(got, want, rtol=0, atol=1e-11)
        direction = backend.array(rand(*a.shape, dtype=a.dtype, seed=order + 1))
        ours, exact = (
            lambda a, f=f, v=direction: phi.sum(phi.real(phi.grad(f)(a) * v)) for f in (ours, exact)
        )


@each("scale", [1e-200, 1e200])
def test_det_gradient_where_det_itself_is_out_of_range(backend, scale):
    with np.errstate(over="ignore"):
        got = backend.call(phi.grad(phi.det), scale * np.array([[1.0, 2], [3, 4]]))
    assert_close(got, scale * np.array([[4.0, -3], [-2, 1]]))


@each_double
def test_slogdet_gradient_of_each_output(backend, dtype):
    check_gradients(backend, phi.slogdet, regular(2, 3, 3, dtype=dtype))


def test_slogdet_gradient_at_a_singular_matrix_raises(backend):
    with pytest.raises(LinAlgError, match="differentiating slogdet"):
        backend.call(phi.grad(lambda a: phi.slogdet(a)[1]), np.zeros((2, 2)))


@each_dtype
def test_matrix_exp_over_a_batch_of_many_scales(backend, dtype):
    root = rand(4, 4, dtype=dtype)
    a = np.stack(
        [0 * root, 1e-6 * root, root, 8 * root, 40 * (root - adjoint(root)), -60 * np.eye(4)]
    ).astype(dtype)
    for got, matrix in zip(backend.call(phi.matrix_exp, a), a, strict=True):
        assert_close(got, sl.expm(widened(matrix)), dtype, ulps=64 + 8 * np.linalg.norm(matrix, 1))


def test_matrix_exp_is_not_scaled_more_than_it_needs(backend):
    got = backend.call(phi.matrix_exp, np.array([[1, 1e8], [0, -1]]))
    np.testing.assert_allclose(got, [[np.e, 1e8 * np.sinh(1)], [0, 1 / np.e]], rtol=1e-14)


@each("scale", [0, 1, 20])
def test_matrix_exp_derivative(backend, scale):
    a, direction = scale * rand(2, 3, 3), rand(2, 3, 3, seed=1)
    _, got = backend.call(phi.vmap(lambda a, v: phi.jvp(phi.matrix_exp, (a,), (v,))), a, direction)
    for i in range(2):
        assert_close(got[i], sl.expm_frechet(a[i], direction[i])[1], ulps=512)
