"""Gradients through `eigh` and `svd` at repeated values: right, or refused."""

import numpy as np
import pytest
from support import adjoint, assert_close, each, each_double, each_dtype, inner, rand

import phi
from phi.errors import LinAlgError

# Each function, and its derivative.
FUNCTIONS = {
    "log": (phi.log, lambda x: 1 / x),
    "exp": (phi.exp, np.exp),
    "sqrt": (phi.sqrt, lambda x: 0.5 / np.sqrt(x)),
    "less one": (lambda x: x - 1, np.ones_like),
    "flat at one": (lambda x: (x - 1) ** 2, lambda x: 2 * (x - 1)),
}
each_basis = each("is_turned", [False, True])


def basis(rows, columns, dtype, is_turned, seed=0):
    if not is_turned:
        return np.eye(rows, columns, dtype=dtype)
    return np.linalg.qr(rand(rows, columns, dtype=dtype, seed=seed)).Q


def by_eigh(f, a):
    w, v = phi.eigh(a)
    return (v * f(w)[..., None, :]) @ v.mH


def by_svd(f, a):
    u, s, vh = phi.svd(a)
    return (u * f(s)[..., None, :]) @ vh


def divided_differences(name, w):
    f, slope = FUNCTIONS[name]
    gaps = w[:, None] - w
    return np.where(gaps == 0, slope(w), (f(w)[:, None] - f(w)) / np.where(gaps == 0, 1, gaps))


def slope_by_differences(backend, loss, a, direction, step=1e-5):
    ends = [loss(backend.tensor(a + by * direction)).item() for by in (step, -step)]
    return (ends[0] - ends[1]) / (2 * step)


@each_dtype
@each_basis
@each("values", [[1, 1], [3, 3, 3], [1, 1, 2]], ids=str)
@each("route", [by_eigh, by_svd])
def test_a_matrix_function_is_right_or_refused(backend, dtype, is_turned, values, route):
    """The right gradient is Daleckii and Krein's. A refused matrix is NaN throughout."""
    w, n = np.array(values, float), len(values)
    q, units = basis(n, n, dtype, is_turned), np.eye(n * n).reshape(-1, n, n)
    weights = np.stack([np.eye(n), rand(n, n, dtype=dtype), *units]).astype(dtype)
    a = np.broadcast_to((q * w) @ adjoint(q), weights.shape).astype(dtype)
    seen = adjoint(q) @ (weights + adjoint(weights)) @ q / 2
    for name, (f, _) in FUNCTIONS.items():
        want = q @ (seen * divided_differences(name, w)) @ adjoint(q)
        gradient = phi.grad(lambda a, g, f=f: inner(route(f, (a + a.mH) / 2), g))
        with phi.errstate(linalg="nan"):
            got = backend.call(phi.vmap(gradient), a, weights)
        given = ~np.isnan(got).all((1, 2))
        np.testing.assert_allclose(got[given], want[given], atol=2000 * np.finfo(dtype).eps)
        is_all_rounding = is_turned and name == "flat at one" and n == 2
        assert given[0] or is_all_rounding, f"the trace of {name} was refused"


@each_double
@each("route", [by_eigh, by_svd])
@each("values", [[1.0, 1], [1.0, 1, 5]], ids=str)
def test_a_function_that_is_zero_at_the_tie_is_refused_in_every_mode(backend, dtype, route, values):
    def entry(a):
        return route(phi.log, a)[..., 0, 1].real.sum()

    a = backend.array(np.diag(values), dtype)
    for call in (
        lambda: phi.grad(entry)(a),
        lambda: phi.jvp(entry, (a,), (a + 1,)),
        lambda: phi.jacobian(lambda a: route(phi.log, a).real)(a),
        lambda: phi.grad(lambda a: phi.vmap(entry)(a).sum())(a[None]),
        lambda: entry(backend.tensor(a, requires_grad=True)).backward(),
    ):
        with pytest.raises(LinAlgError, match=r"repeated .* cannot be found through the factors"):
            call()


def projector(vectors):
    return vectors @ vectors.mH


def polar(a):
    return by_svd(phi.ones_like, a)


def null_spaces(a):
    u, _, vh = phi.svd(a, full_matrices=True)
    return projector(u[:, 1:])[:3, :3] + projector(vh[1:].mH)


@each_double
@each_basis
@each(
    "values,rows,function",
    [
        ([2, 2, 5], 3, lambda a: projector(phi.eigh((a + a.mH) / 2).v[:, :2])),
        ([0, 0, 5], 3, lambda a: projector(phi.eigh((a + a.mH) / 2).v[:, :2])),
        ([5, 2, 2], 4, lambda a: projector(phi.svd(a).u[:, 1:])),
        ([1, 1, 1], 3, polar),
        ([5, 2, 2], 4, polar),
        ([5, 2, 2], 4, lambda a: polar(a.mH)),
        ([5, 0, 0], 5, null_spaces),
    ],
)
def test_what_looks_like_a_matrix_function_is_refused(
    backend, dtype, is_turned, values, rows, function
):
    a = (basis(rows, 3, dtype, is_turned) * values) @ adjoint(basis(3, 3, dtype, is_turned))
    weights = backend.array(rand(*function(phi.tensor(a)).shape, dtype=dtype))
    with pytest.raises(LinAlgError, match="cannot be found"):
        backend.call(phi.grad(lambda a: inner(function(a), weights)), a)


@each_double
@each_basis
@each(
    "values,rows,function",
    [
        ([2, 2, 5], 3, lambda a: projector(phi.eigh((a + a.mH) / 2).v[:, 2:])),
        ([5, 2, 0], 4, lambda a: projector(phi.svd(a).vh[2:].mH)),
        ([2, 0, 0], 4, lambda a: by_svd(lambda s: s**3, a)),
    ],
)
def test_what_can_be_known_is_given(backend, dtype, is_turned, values, rows, function):
    right = basis(3, 3, dtype, is_turned)
    a = (basis(rows, 3, dtype, is_turned) * values) @ adjoint(right)
    weights = backend.array(rand(*function(phi.tensor(a)).shape, dtype=dtype))
    direction = rand(*a.shape, dtype=dtype, seed=1)

    def loss(a):
        return inner(function(a), weights)

    want = pytest.approx(slope_by_differences(backend, loss, a, direction), rel=1e-6, abs=1e-8)
    assert inner(backend.call(phi.grad(loss), a), direction) == want
    assert backend.call(lambda a, da: phi.jvp(loss, (a,), (da,)), a, direction)[1] == want


@each(
    "a,loss",
    [
        (np.diag([1.0, 1, 5]), lambda a: phi.eigh(a).v[::2, 0].prod()),
        (np.diag([2.0, 0, 0]), lambda a: polar(a)[2, 0]),
        (np.diag([2.0, 0]), lambda a: polar(a)[1, 1]),
        (np.diag([2.0, 0]), lambda a: polar(a)[0, 1]),
        (np.eye(3, 2) * [1, 0], lambda a: by_svd(phi.positive, a)[2, 1]),
        (np.eye(2, 3) * [1, 0, 0], lambda a: by_svd(phi.positive, a)[1, 2]),
        (np.diag([1 + 0j, 0]), lambda a: by_svd(phi.positive, a)[1, 1].imag),
        (
            np.diag([0.0, 0, 20]),
            lambda a: phi.trace(by_eigh(phi.exp, a)) + by_eigh(phi.sin, a)[0, 1],
        ),
    ],
)
def test_the_standard_basis_hides_nothing(backend, a, loss):
    with pytest.raises(LinAlgError, match="cannot be found"):
        backend.call(phi.grad(loss), a)


def test_a_singular_matrix_that_is_put_together_again(backend):
    weights = rand(2, 2)
    gradient = phi.grad(lambda a, g: inner(by_svd(phi.positive, a), g))
    assert_close(backend.call(gradient, np.diag([2.0, 0]), weights), weights)

    def from_two_calls(a):
        u, _, vh = phi.svd(a)
        return inner((u * phi.svdvals(a)) @ vh, backend.array(weights))

    assert_close(backend.call(phi.grad(from_two_calls), np.diag([0.0, 1])), weights)


def test_one_tied_value_beside_an_isolated_vector_shares_its_gradient(backend):
    def loss(a):
        w, v = phi.eigh(a)
        return w[0] + v[2, 2] ** 2

    assert_close(backend.call(phi.grad(loss), np.diag([1.0, 1, 5])), np.diag([0.5, 0.5, 0]))


@each_dtype
@each("full", [False, True])
def test_mixing_changes_only_tied_vectors(backend, dtype, full):
    values = np.array([[5, 3, 2, 1], [5, 2, 2, 1], [5, 2, 0, 0], [1, 1e-9, 1e-18, 1e-20]])
    a = (np.eye(6, 4) * values[:, None]).astype(dtype)
    u, s, vh = backend.call(phi.svd, a, full, mix_ties=True)
    assert_close((u[..., :4] * s[:, None]) @ vh, a)
    assert_close(
        adjoint(u) @ u, np.broadcast_to(np.eye(u.shape[-1]), (4, *u.shape[-1:] * 2)), dtype
    )
    changed = [[0, 0, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [0, 0, 0, 0]]
    assert (vh != backend.call(phi.svd, a, full)[2]).any(-1).tolist() == changed
    w, v = backend.call(phi.eigh, a[:, :4], mix_ties=True)
    assert_close((v * w[:, None]) @ adjoint(v), a[:, :4])
    assert (v != backend.call(phi.eigh, a[:, :4])[1]).any(-2)[:, ::-1].tolist() == changed


@each("factorise", [lambda a: phi.eigh(a).w, lambda a: phi.svd(a).s])
def test_a_graded_matrix_keeps_the_gradients_of_its_small_values(backend, factorise):
    values = np.array([1, 1e-17, 1e-20])
    got = backend.call(phi.grad(lambda a: phi.log(factorise(a)).sum()), np.diag(values))
    np.testing.assert_allclose(got, np.diag(1 / values), rtol=1e-12)


@each_double
@each("order", ["nuc", 2, -2])
@each("shape", [(1, 1), (2, 2), (3, 2), (2, 3)], ids=str)
def test_norms_of_singular_values_have_no_gradient_at_zero(backend, dtype, order, shape):
    zero = np.zeros(shape, dtype)
    assert_close(backend.call(phi.grad(lambda a: phi.matrix_norm(a, ord=order)), zero), zero)


def in_two_calls(factorise, values_of, f, swap):
    def loss(a):
        if swap:
            w, (left, right) = values_of(a), factorise(a)
        else:
            (left, right), w = factorise(a), values_of(a)
        return ((left * f(w)) @ right)[0, 1]

    return loss


@each("swap", [False, True])
@each("f", [phi.log, phi.exp])
@each("last", [1.0, 2.0])
@each(
    "factorise,values_of",
    [
        (lambda a: ((v := phi.eigh(a).v), v.mT), phi.eigvalsh),
        (lambda a: ((v := phi.eigh(a).v), v.mT), lambda a: phi.eigh(a).w),
        (lambda a: ((v := phi.eigh(a + phi.eye(3, like=a)).v), v.mT), phi.eigvalsh),
        (lambda a: phi.svd(a)[::2], phi.svdvals),
    ],
)
def test_values_and_vectors_from_two_calls_are_checked_together(
    backend, factorise, values_of, last, f, swap
):
    gradient = phi.grad(in_two_calls(factorise, values_of, f, swap))
    with pytest.raises(phi.errors.LinAlgError, match="repeated"):
        gradient(backend.array(np.diag([1.0, 1.0, last])))
    w = np.array([1.0, 1.5, 2.0])
    slope = (f(w[1]) - f(w[0])) / (w[1] - w[0])
    found = backend.call(gradient, np.diag(w))
    assert found[0, 1] + found[1, 0] == pytest.approx(slope)


def by_rayleigh_quotients(a):
    v = phi.eigh(a).v
    return ((v * phi.diagonal(v.T @ a @ v)) @ v.T)[0, 1]


def beside_its_own_values(a):
    w, v = phi.eigh(a)
    return w.sum() + ((v * phi.diagonal(v.T @ a @ v)) @ v.T)[0, 1]


@each("loss", [by_rayleigh_quotients, beside_its_own_values])
def test_values_that_come_from_no_call_are_refused(backend, loss):
    with pytest.raises(LinAlgError, match="repeated"):
        backend.call(phi.grad(loss), np.eye(2))


@each("f", [phi.positive, phi.log])
@each("step", [1, -1])
def test_each_of_two_matrices_is_checked(backend, f, step):
    def loss(matrices):
        values, vectors = map(phi.eigvalsh, matrices), (phi.eigh(a).v for a in matrices)
        pairs = zip(list(values), list(vectors), strict=True)
        return sum(((v * f(w)) @ v.T)[0, 1] for w, v in pairs)

    with pytest.raises(LinAlgError, match="repeated"):
        phi.grad(loss)([backend.array(np.diag([1.0, last])) for last in (1, 2)[::step]])


def test_the_trace_from_two_calls(backend):
    def loss(a):
        v = phi.eigh(a).v
        return phi.trace((v * phi.log(phi.eigvalsh(a))) @ v.T)

    assert_close(backend.call(phi.grad(loss), 3 * np.eye(3)), np.eye(3) / 3)


@each("name,route", [("eigh", by_eigh), ("svd", by_svd)])
def test_a_kernel_that_takes_any_keyword_is_not_given_mix_ties(name, route):
    def kernel(x, **keywords):
        return getattr(np.linalg, name)(x, **keywords)

    with phi.register_kernel(name, kernel, backend="cpu"):
        assert phi.explain(name, np.eye(2)).kernel.name == "kernel"
        assert_close(route(phi.positive, phi.tensor(np.eye(2))), np.eye(2))
        assert "ties.py" in phi.explain(name, np.eye(2), mix_ties=True).kernel.source
        with pytest.raises(LinAlgError, match="repeated"):
            phi.grad(lambda a: route(phi.log, a)[0, 1])(np.eye(2))
