"""Sylvester, Lyapunov and Riccati equations, tridiagonal systems and Cholesky updates."""

import numpy as np
import pytest
import scipy.linalg as sl
from support import (
    adjoint,
    assert_close,
    dominant,
    each,
    each_dtype,
    in_long_batch,
    positive_definite,
    rand,
    usually,
)

import phi
from phi.errors import LinAlgError

each_are = each("name", ["solve_continuous_are", "solve_discrete_are"])
TURN = np.linalg.qr(rand(3, 3)).Q


@each("n", [3, 69])
@each("dtype", ["float32", "complex128"])
def test_real_coefficients_with_any_right_side(backend, n, dtype):
    a = (np.kron(np.eye(n // 3), [[2, 1, 0], [-1, 2, 0], [0, 0, 1]]) / 4).astype("float32")
    a, x = a + rand(n, n, dtype="float32") / (8 * n), rand(2, n, n, dtype=dtype)
    b, y = a[:2, :2], x[..., :2]
    assert_close(backend.call(phi.solve_sylvester, a, b, a @ y + y @ b), y, ulps=200)
    assert_close(backend.call(phi.solve_continuous_lyapunov, a, a @ x + x @ a.T), x, ulps=200)
    assert_close(backend.call(phi.solve_discrete_lyapunov, a, x - a @ x @ a.T), x, ulps=200)


@each(
    "bad",
    [
        np.diag([1.0, -1, 3]),
        TURN @ np.diag([1.0, -1, 3]) @ TURN.T,
        TURN @ [[1, 1, 0], [0, 1, 0], [0, 0, -1]] @ TURN.T,
        [[0, 1, 0], [-1, 0, 0], [0, 0, 3]],
    ],
)
def test_equations_with_no_unique_solution(backend, bad):
    a, q = np.stack([np.eye(3) / 2, bad]), rand(3, 3)
    for op, inputs in [
        (phi.solve_sylvester, (a, a, q)),
        (phi.solve_continuous_lyapunov, (a, q)),
        (phi.solve_discrete_lyapunov, (a, q)),
    ]:
        with pytest.raises(LinAlgError, match="no unique solution") as caught:
            backend.call(op, *inputs)
        assert caught.value.indices == [(1,)]
        with phi.errstate(linalg="nan"):
            good, failed = backend.call(op, *inputs)
        assert np.isfinite(good).all()
        assert np.isnan(failed).all()


def test_a_defective_zero_that_rounding_scatters(backend):
    nilpotent = np.array([[2.0, 2, -2], [5, 1, -3], [1, 5, -3]])
    with pytest.raises(LinAlgError, match="no unique solution"):
        backend.call(phi.solve_continuous_lyapunov, nilpotent, np.eye(3))


@each(
    "name,a",
    [
        ("solve_continuous_lyapunov", [[0, 1], [-9e4, -30]]),
        ("solve_discrete_lyapunov", [[0.5, 2000], [0, 0.5]]),
        ("solve_discrete_lyapunov", [[0.5, 2e4], [-1e-5, 0.5]]),
    ],
)
@pytest.mark.filterwarnings("ignore::scipy.linalg.LinAlgWarning")  # SciPy does not balance
def test_lyapunov_in_badly_chosen_units(backend, name, a):
    a, q = np.array(a, "float32"), np.eye(2, dtype="float32")
    want = getattr(sl, name)(a.astype(float), q.astype(float))
    sizes = abs(np.outer(want.diagonal(), want.diagonal())) ** 0.5
    got = backend.call(getattr(phi, name), a, q)
    assert_close((got / sizes).astype("float32"), want / sizes, "float32")


@each("name", ["solve_sylvester", "solve_continuous_lyapunov", "solve_discrete_lyapunov"])
def test_a_long_batch_of_equations(backend, name):
    def solve(a, q):
        return getattr(phi, name)(*[a] * (1 + ("sylvester" in name)), q)

    a, q = dominant(3, 2, 2) / 8, rand(3, 2, 2)
    assert_close(in_long_batch(backend, solve, a, q), solve(a, q))
    a[1] = np.diag([1, -1])
    with pytest.raises(LinAlgError, match=rf"{name}: matrix \[1\] .* no unique") as caught:
        in_long_batch(backend, solve, a, q)
    assert caught.value.indices == [(i,) for i in range(1, 4096, 3)]


@each_are
@each_dtype
def test_riccati_with_every_argument(backend, name, dtype):
    a, b, s = 2 * rand(4, 4, dtype=dtype), rand(4, 2, dtype=dtype), rand(4, 2, dtype=dtype) / 4
    q, r, e = (
        f(n, n, dtype=dtype)
        for f, n in [(positive_definite, 4), (positive_definite, 2), (dominant, 4)]
    )
    for inputs in (a, b, q, r), (a, b, q, r, e, s):
        want = getattr(sl, name)(*(x.astype(np.result_type(x, "float64")) for x in inputs))
        assert_close(backend.call(getattr(phi, name), *inputs), want, dtype, ulps=2000)


@each("unit", [1, 1e-6, 1e6, 1e30])
def test_riccati_in_badly_chosen_units(backend, unit):
    a, b, d = np.array([[0, unit], [0, 0.0]]), np.array([[0], [1.0]]), np.array([unit, 1.0])
    got = backend.call(phi.solve_continuous_are, a, b, np.diag(d**-2), np.eye(1))
    assert_close(got * np.outer(d, d), [[3**0.5, 1], [1, 3**0.5]])
    got = backend.call(phi.solve_discrete_are, a + np.eye(2), b, np.diag(d**-2), np.eye(1))
    want = sl.solve_discrete_are(np.triu(np.ones((2, 2))), b, np.eye(2), np.eye(1))
    assert_close(got * np.outer(d, d), want)


def test_riccati_with_singular_costs(backend):
    def solved(op, *numbers):
        return backend.call(op, *(np.full((1, 1), float(x)) for x in numbers)).item()

    assert solved(phi.solve_continuous_are, 2, 1, 0, 1) == pytest.approx(4, rel=1e-14)
    assert solved(phi.solve_discrete_are, 2, 1, 0, 1) == pytest.approx(3, rel=1e-14)
    assert solved(phi.solve_discrete_are, 2, 1, 5, 0) == pytest.approx(5, rel=1e-14)
    assert solved(phi.solve_discrete_are, 0.5, 1, 0, 1) == pytest.approx(0, abs=1e-40)


@each_are
def test_riccati_with_no_stabilising_solution(backend, name):
    edge = 1.0 if "discrete" in name else 0.0
    a = np.array([np.diag([x, 0.5, -0.3]) for x in (-0.5, 2, edge, np.nan)])
    b = np.array([[0], [1.0], [1.0]])
    inputs = np.concatenate([a, TURN @ a @ TURN.T]), np.stack([b] * 4 + [TURN @ b] * 4)
    with pytest.raises(LinAlgError, match=f"{name}: .* no stabilising solution") as caught:
        backend.call(getattr(phi, name), *inputs, np.eye(3), np.eye(1))
    assert caught.value.indices == [(i,) for i in range(8) if i % 4]


@each("call", [lambda backend, *args: backend.call(*args), in_long_batch], ids=["few", "many"])
@each("dtype", usually(["float64"], ["float32", "complex128"]))
def test_tridiagonal_solve_pivots(backend, call, dtype):
    n, x = 40, rand(2, 40, 2, dtype=dtype)
    dl, d, du = 2 + rand(3, 2, n, dtype=dtype) / 8
    d[0], d[1, ::3] = 0, 1e-20
    a = d[..., None] * np.eye(n) + dl[..., None] * np.eye(n, k=-1) + du[..., None] * np.eye(n, k=1)
    dl[:, 0] = du[:, -1] = np.nan
    b = (a @ x).astype(dtype)
    assert_close(
        a @ call(backend, phi.tridiagonal_solve, dl, d, du, b),
        a @ x,
        ulps=64 * np.finfo(dtype).eps / np.finfo(a.dtype).eps,
    )
    dl[1, 7] = d[1, 7] = du[1, 7] = 0
    with pytest.raises(LinAlgError, match=r"tridiagonal_solve: matrix \[1\] .* singular"):
        call(backend, phi.tridiagonal_solve, dl, d, du, b)


@each_dtype
def test_cholesky_update(backend, dtype):
    a, v = positive_definite(2, 4, 4, dtype=dtype), rand(4, dtype=dtype)
    before, after = np.linalg.cholesky(a), np.linalg.cholesky(a + np.outer(v, v.conj()))
    assert_close(backend.call(phi.cholesky_update, before + np.triu(a, 1), v), after)
    assert_close(backend.call(phi.cholesky_update, after, v, -1), before)
    with pytest.raises(LinAlgError, match="positive definite") as caught:
        backend.call(phi.cholesky_update, before * np.array([[[9]], [[0.1]]], dtype), v, -1)
    assert caught.value.indices == [(1,)]


def test_cholesky_update_of_a_nearly_singular_factor(backend):
    factor, v = np.tril(rand(4, 4), -1) + 1e-9 * np.eye(4), rand(4)
    got = backend.call(phi.cholesky_update, factor, v)
    assert_close(got @ adjoint(got), factor @ factor.T + np.outer(v, v))


@each("n", [1, 2, 5, 17])
@each("batched", range(4))
def test_any_operand_of_a_tridiagonal_system_may_have_the_batch(backend, n, batched):
    operands = [*(2 + rand(3, n)), rand(n, 2)]
    operands[1][0] *= n == 1  # a zero, so that rows are swapped
    operands[batched] = operands[batched] * (1 + rand(3, *operands[batched].shape) / 9)
    dl, d, du, b = operands
    a = sum(x[..., None] * np.eye(n, k=k) for x, k in ((dl, -1), (d, 0), (du, 1)))
    assert_close(backend.call(phi.jit(phi.tridiagonal_solve), *operands), np.linalg.solve(a, b))
    assert_close(backend.call(phi.tridiagonal_solve, *operands), np.linalg.solve(a, b))
