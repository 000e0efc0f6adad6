import pickle
import threading

import numpy as np
import pytest
from support import assert_close, dominant, each, each_dtype, host, positive_definite, rand

import phi
from phi.errors import LinAlgError

# Between them these reach every kernel: the tuned ones, and the solver library's two routes.
each_size = each("count,n", [(5, 3), (150, 3), (5, 33), (1, 130)])
SOLVERS = {
    "triangular_solve": phi.triangular_solve,
    "cholesky_solve": lambda a, b: phi.cholesky_solve(b, a),
}


def spoiled(count, n, dtype="float64"):
    a = positive_definite(2, count, n, n, dtype=dtype)
    a[1, count // 2, 1, 1] = -1
    return a, (1, count // 2)


def test_the_error_is_both_phis_and_numpys():
    assert issubclass(LinAlgError, phi.errors.PreconditionNotMet)
    assert issubclass(LinAlgError, np.linalg.LinAlgError)
    with pytest.raises(LinAlgError, match="cholesky: the matrix is not positive") as caught:
        phi.cholesky([[-1.0]])
    assert pickle.loads(pickle.dumps(caught.value)).indices == [()]


@each_dtype
@each_size
@each("upper", [False, True])
@each(
    "row,column,value",
    [
        (1, 1, -1),
        (0, 0, 0),
        (2, 2, np.nan),
        (1, 1, np.inf),
        (2, 0, np.nan),
        (2, 1, -np.inf),
        (1, 0, 50),
    ],
)
def test_cholesky_names_each_bad_matrix(backend, dtype, count, n, upper, row, column, value):
    a = positive_definite(2, count, n, n, dtype=dtype)
    bad = [(0, count - 1), (1, count // 2)]
    for index in bad:
        a[index][row, column] = a[index][column, row] = value
    with pytest.raises(
        LinAlgError, match=rf"cholesky: matrix \[0, {count - 1}\].* order {row + 1} "
    ) as caught:
        backend.call(phi.cholesky, a, upper)
    assert caught.value.indices == bad


@each_dtype
@each_size
@each("op", SOLVERS)
def test_solvers_name_a_zero_on_the_diagonal(backend, dtype, count, n, op):
    a, b = dominant(2, count, n, n, dtype=dtype), rand(n, 2, dtype=dtype)
    good = backend.call(SOLVERS[op], a, b)
    a[1, count - 1, 2, 2] = 0
    for right in (b, 0 * b):
        with pytest.raises(
            LinAlgError, match=rf"{op}: matrix \[1, {count - 1}\].*position 2"
        ) as caught:
            backend.call(SOLVERS[op], a, right)
        assert caught.value.indices == [(1, count - 1)]
    good[1, count - 1] = np.nan
    with phi.errstate(linalg="nan"):
        assert_close(backend.call(SOLVERS[op], a, b), good)


@each("op", SOLVERS)
@each("count", [3, 300])
def test_a_shared_singular_matrix_fails_every_item(backend, op, count):
    with pytest.raises(LinAlgError) as caught:
        backend.call(SOLVERS[op], np.zeros((2, 2)), np.ones((count, 2, 1)))
    assert caught.value.indices == [(i,) for i in range(count)]


@each("op", SOLVERS)
@each("count", [3, 300])
def test_nan_on_the_right_is_passed_on(backend, op, count):
    b = np.ones((count, 2, 1))
    b[1] = np.nan
    assert_close(backend.call(SOLVERS[op], np.eye(2), b), b)


@each_dtype
@each_size
def test_nan_mode_keeps_the_good_items(backend, dtype, count, n):
    a, bad = spoiled(count, n, dtype)
    want = np.linalg.cholesky(positive_definite(2, count, n, n, dtype=dtype))
    want[bad] = np.nan
    with phi.errstate(linalg="nan"):
        assert_close(backend.call(phi.cholesky, a), want)
        gradient = backend.call(phi.grad(lambda a: phi.cholesky(a).real.sum()), a)
    np.testing.assert_array_equal(np.isnan(gradient), np.isnan(want))
    backend.call(phi.cholesky, positive_definite(2, count, n, n, dtype=dtype))  # no stale alarm


@each_size
def test_defer_raises_when_the_block_ends(backend, count, n):
    a, bad = spoiled(count, n)
    results = []

    def run():
        with phi.errstate(linalg="defer"):
            results.append(phi.cholesky(backend.array(a[0])))
            results.append(phi.cholesky(backend.array(a)))
            results.append(phi.cholesky(backend.array(-a[0])))

    with pytest.raises(LinAlgError) as caught:
        run()
    assert caught.value.indices == [bad]
    assert len(results) == 3
    assert np.isnan(host(results[1])[bad]).all()


def test_errstate_nests_and_is_restored_after_an_error():
    with phi.errstate(linalg="nan"):
        with pytest.raises(LinAlgError), phi.errstate(linalg="raise"):
            phi.cholesky([[-1.0]])
        assert np.isnan(phi.cholesky([[-1.0]]))
    with pytest.raises(LinAlgError):
        phi.cholesky([[-1.0]])
    with pytest.raises(phi.errors.InvalidArgument, match="did you mean 'defer'"):
        phi.errstate(linalg="deferred").__enter__()


def test_errstate_is_per_thread(backend):
    entered, done = threading.Event(), threading.Event()

    def other():
        with phi.errstate(linalg="nan"):
            entered.set()
            done.wait(60)

    thread = threading.Thread(target=other)
    thread.start()
    entered.wait(60)
    try:
        with pytest.raises(LinAlgError):
            backend.call(phi.cholesky, -np.eye(2))
    finally:
        done.set()
        thread.join()


def own_vector(a):
    return phi.eigh(a).v[0, 0] ** 2


@each("mode", ["raise", "defer"])
@each(
    "name,call",
    [
        ("eigh", lambda a: phi.grad(own_vector)(a)),
        ("eigh", lambda a: phi.jvp(own_vector, (a,), (a,))),
        ("eigvalsh", lambda a: phi.hessian(lambda a: (phi.eigvalsh(a) ** 2).sum())(a)),
        ("matrix_norm", lambda a: phi.matrix_norm(a + np.nan, ord=2)),
        ("matrix_norm", lambda a: phi.hessian(lambda a: phi.matrix_norm(a, ord="nuc"))(a)),
        ("matrix_rank", lambda a: phi.vmap(phi.matrix_rank)(a[None] + np.nan)),
        ("matrix_power", lambda a: phi.matrix_power(0 * a, -2)),
        ("lu_solve", lambda a: phi.lu_solve(a, a, [0, 1])),
        ("lu_solve", lambda a: phi.lu_solve(a, 0 * a, [1, 2])),
        ("qr", lambda a: phi.grad(lambda a: phi.qr(a).q.sum())(0 * a)),
        ("slogdet", lambda a: phi.grad(lambda a: phi.slogdet(a)[1])(0 * a)),
        ("det", lambda a: phi.hessian(phi.det)(phi.tile(a, (2, 2)) + np.nan)),
        ("gather", lambda a: phi.gather(a, [7])),
    ],
)
def test_an_error_names_only_the_op_that_was_called(backend, mode, name, call):
    with (
        pytest.raises(phi.errors.PhiError, match=rf"^{name}: (?!\w+: )"),
        phi.errstate(linalg=mode),
    ):
        call(backend.array(np.eye(2)))
