"""Plain ops, which are compiled once they have been called often enough."""

import numpy as np
import pytest
from compiled import kernel_runs
from support import assert_close, each, host, rand

import phi
from phi.backends.cpu import CpuBackend
from phi.compiler import repeated

SHAPE = (37, 5, 23)  # which no other test has left a plan for
OPS = {
    "softmax": lambda x: phi.softmax(x, 1),
    "logsumexp": lambda x: phi.logsumexp(x, -1),
    "var": lambda x: phi.var(x, 0, ddof=1),
    "vector_norm": lambda x: phi.vector_norm(x, (1, 2)),
}
ON_GPU = {
    "sigmoid": phi.sigmoid,
    "std": phi.std,
    "sum": lambda x: phi.sum(x, 0),
    "mean": lambda x: phi.mean(x, (0, 2), keepdim=True),
    "max": lambda x: phi.max(x, 1),
    "hypot": lambda x: phi.hypot(x, x[0]),
    "scaled": lambda x: 0.1 * x,
    "sort": lambda x: phi.sort(x, 1),
    "cumsum": lambda x: phi.cumsum(x, 1),
    "einsum": lambda x: phi.einsum("bij,bij->j", x, x),
    "matrix_norm": phi.matrix_norm,
    "trace": lambda x: phi.trace(x, 1, 1, 2),
    "clip": lambda x: phi.clip(x, -0.3, 0.7),
}


@pytest.fixture(autouse=True)
def _soon(monkeypatch):
    monkeypatch.setattr(repeated, "CALLS_BEFORE_COMPILING", 2)
    monkeypatch.setattr(CpuBackend, "compiles_from", np.prod(SHAPE))


def settled(function, *args):
    """Return the result once the calls have come to use fused kernels."""
    for _ in range(6):
        with kernel_runs() as finished:
            result = function(*args)
    assert finished
    return result


def assert_as_at_first(backend, op, dtype):
    for scale in 1, np.finfo(dtype).max ** 0.4, np.finfo(dtype).tiny ** 0.4:
        x = rand(*SHAPE, dtype=dtype) * np.array(scale, dtype)
        cotangent = rand(*op(x[:]).shape, dtype=dtype, seed=1)

        def both(x, cotangent):
            y, pull = phi.vjp(op, x)
            return y, *pull(cotangent)

        with phi.profile(show=False):  # under which each op runs its own kernel
            wanted = both(x, cotangent)
        found = settled(both, backend.array(x), backend.array(cotangent))
        for got, want in zip(found, wanted, strict=True):
            assert_close(got, want)


@each("name", OPS)
def test_values_and_gradients_stay_the_same(backend, name):
    assert_as_at_first(backend, OPS[name], "float32")


@each("name", ON_GPU)
@each("dtype", ["float32", "float64"])
def test_on_a_gpu_even_one_pass_is_compiled(gpu, name, dtype):
    assert_as_at_first(gpu, ON_GPU[name], dtype)


@each("scale", [1e-42, 1e-25, 1e25, 1e37])
def test_norms_keep_their_range(backend, scale):
    x = (rand(*SHAPE) * scale).astype("float32")
    got = settled(phi.vector_norm, backend.array(x), -1)
    np.testing.assert_allclose(host(got), np.linalg.norm(x.astype(float), axis=-1), 1e-6, 1e-44)


def test_higher_derivatives_and_other_layouts(backend):
    x, v = (backend.array(rand(*SHAPE[::-1], seed=seed)).T for seed in (0, 1))

    def curvature(x):
        return phi.jvp(phi.grad(lambda x: (phi.var(x, 0) * phi.softmax(x, 2)).sum()), (x,), (v,))[1]

    first = host(curvature(x))
    assert_close(settled(curvature, x), first)


def test_a_new_kernel_takes_over(backend):
    x = backend.array(rand(*SHAPE))
    settled(phi.softmax, x)
    with phi.register_kernel("softmax", lambda x, axis: x * 2, backend=backend.name):
        for _ in range(4):
            assert_close(phi.softmax(x), 2 * host(x))


def test_failures_are_reported_as_before(backend):
    a = rand(500, 3, 3) + 3 * np.eye(3)
    settled(phi.matrix_power, backend.array(a), -2)
    a[7] = 0
    with pytest.raises(phi.errors.LinAlgError, match="matrix_power") as error:
        phi.matrix_power(backend.array(a), -2)
    assert error.value.indices == [(7,)]
    with phi.errstate(linalg="nan"):
        found = host(phi.matrix_power(backend.array(a), -2))
    assert np.isnan(found).any((1, 2)).nonzero()[0].tolist() == [7]


def test_numpy_s_errstate_still_raises(cpu_only):
    x = rand(*SHAPE) * 1e200
    with np.errstate(over="ignore"):
        settled(phi.var, x, 1)
    with np.errstate(over="raise"), pytest.raises(FloatingPointError):
        phi.var(x, 1)


def test_each_number_is_the_one_that_was_given(gpu):
    x = gpu.array(rand(*SHAPE, dtype="float32"))
    settled(phi.multiply, x, 2.0)
    for number in 0.0, -0.0, 0.1, 0.1, *range(300), 0.1:
        assert host(phi.multiply(x, number * 1.0)).tobytes() == (host(x) * number).tobytes()


@each("dtype", [">i4", ">f8"])
def test_another_byte_order(cpu_only, dtype):
    x = (9 * rand(*SHAPE)).astype(dtype)
    slope = phi.grad(lambda t: phi.vecdot(t, x).sum())
    for _ in range(7):
        assert_close(phi.var(x, 1), x.var(1))
        assert_close(slope(rand(*SHAPE)), x.astype(float))


def test_a_kernel_for_one_of_its_parts_leaves_an_op_alone(backend):
    x = backend.array(rand(*SHAPE))
    first = host(phi.softmax(x, 0))
    with phi.register_kernel("exp", lambda x: x * 0 + 1, backend=backend.name):
        for _ in range(5):
            assert_close(phi.softmax(x, 0), first)


@each("op", [phi.mean, phi.sum, lambda x: phi.sum(x, 1), lambda x: phi.einsum("ijk->kij", x)])
def test_gradients_are_the_caller_s_own(gpu, op):
    x = gpu.array(rand(*SHAPE))
    cotangent = gpu.xp.ones_like(op(x))
    for _ in range(7):
        (gradient,) = phi.vjp(op, x)[1](cotangent)
        gradient[0, 0, 0] = 0
        assert int((gradient == 0).sum()) == 1
        assert (cotangent == 1).all()


def test_ints_beyond_64_bits(gpu):
    x = gpu.xp.full(SHAPE, 2**64 - 1, "uint64")
    assert not settled(phi.equal, x, 2).any()
    assert phi.equal(x, 2**64 - 1).all()
    assert settled(phi.greater_equal, x.view("int64"), -2).all()
    assert not phi.greater_equal(x.view("int64"), 2**63).any()


def test_a_limit_that_no_float_holds(backend):
    with pytest.raises(phi.errors.InvalidArgument, match="clip: int too large"):
        phi.clip(backend.tensor(rand(*SHAPE), requires_grad=True), 0, 10**400)


def test_a_count_never_gains_a_gradient(gpu):
    x = gpu.tensor(rand(*SHAPE), requires_grad=True)
    assert not any(phi.vector_norm(x, 1, ord=0).requires_grad for _ in range(7))
