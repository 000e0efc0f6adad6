"""Work along axes that are loops: joins, slices, running sums, columns and large products."""

import re

import numpy as np
import pytest

import phi
from phi.backends.cpu.fused import machine_code
from tests.compiler.compiled import assert_fused


@pytest.fixture(params=[32, 64], autouse=True)
def vector_bytes(request, monkeypatch, each_target):
    """LLVM splits vectors that are wider than the CPU's."""
    if each_target.name == "gpu" and request.param == 64:
        pytest.skip("a GPU has no vectors")
    monkeypatch.setattr(machine_code, "vector_bytes", lambda: request.param)


def normal(*shape, dtype="float64"):
    parts = 4 * np.random.default_rng(sum(shape)).normal(size=(2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def written(x, key, value):
    x = x * 1
    x[key] = value
    return x


@pytest.mark.parametrize("dtype", ["float64", "complex64", "int8"])
@pytest.mark.parametrize("shape", [(70,), (70, 3), (67, 81)])
def test_joins_and_slices(shape, dtype):
    def moved(x):
        y = x * 2
        return (
            phi.concat([x[:1], y, x[::-2]]),
            phi.roll(y.T, 5, -1),
            written(x, slice(1, -1), y[2:] + y[:-2]),
            written(x, slice(2, None), x[0]),
        )

    assert_fused(moved, normal(*shape, dtype=dtype), roundings=0)


def test_a_window_of_two_long_axes():
    def relaxed(u):
        return written(u, (slice(1, -1), None, slice(1, -1)), (u[2:, 1:-1] + u[1:-1, :-2])[:, None])

    assert_fused(relaxed, normal(70, 90), roundings=0)


def test_the_gradient_of_a_stencil_within_a_loop():
    def descend(x):
        energy = phi.grad(lambda x: ((x[1:] - phi.sin(x[:-1])) ** 2).sum())
        return phi.scan(lambda x, _: (x - 0.1 * energy(x), None), x, None, length=5)[0]

    assert_fused(phi.vmap(descend), normal(21, 75), kernels=1)
    assert_fused(descend, normal(75), kernels=1)


@pytest.mark.parametrize("dtype", ["float32", "complex128", "int16", "bool"])
def test_running_sums(dtype):
    assert_fused(lambda x: (phi.cumsum(x, 0), phi.cumsum(x.T, -1)), normal(100, 19, dtype=dtype))


def test_running_sums_keep_digits_and_the_sign_of_zero():
    x = np.full((2, 4000), [[0.1], [-0.0]], "float32")
    totals = assert_fused(lambda x: phi.cumsum(x, 1), x, roundings=1)
    assert np.signbit(totals[1]).all()


@pytest.mark.parametrize("batch", [(), (19,)])
def test_a_solver_takes_many_right_sides(batch):
    def loss(a, b):
        return (phi.triangular_solve(a, phi.solve(a, b), upper=False) ** 2).sum()

    a = normal(*batch, 3, 3) + 20 * np.eye(3)
    assert_fused(phi.value_and_grad(loss, (0, 1)), a, normal(*batch, 3, 50))


@pytest.mark.parametrize(("batch", "dtype"), [((), "complex64"), ((21,), "float64")])
def test_large_products_are_loops(batch, dtype):
    def propagate(a, p):
        return phi.scan(lambda p, _: (a @ p @ a.T / 100, p[..., 0]), p, None, length=3)

    arguments = normal(9, 9, dtype=dtype), normal(*batch, 9, 9, dtype=dtype)
    assert_fused(propagate, *arguments, kernels=1)
    if batch:
        assert steps_of(propagate, *arguments) < 2 * 9**3


def test_one_item_loops_over_two_long_axes():
    def descend(w, x):
        slope = phi.grad(lambda w: phi.tanh(x @ w).sum())
        return phi.scan(lambda w, _: (w - 0.001 * slope(w), None), w, None, length=4)[0]

    assert_fused(descend, normal(25) / 50, normal(130, 25), kernels=1)


def steps_of(function, *args):
    found = re.findall(r"([\d,]+) scalar steps", phi.jit(function).explain(*args))
    return sum(int(count.replace(",", "")) for count in found)


def test_elementwise_work_on_many_short_axes_is_not_unrolled():
    assert 0 < steps_of(phi.exp, normal(40, 16, 16, 16)) < 1000


def test_a_lone_large_product_is_left_to_its_kernel():
    a = normal(5000, 8, 8)
    assert "nothing to fuse it with" in phi.jit(phi.matmul).explain(a, a)


@pytest.mark.parametrize("count", [2, 3, 7, 17, 31, 33])
def test_lanes_that_repeat_an_item_count_once(count):
    def totals(x, index):
        table = phi.grad(lambda t: (t[index] * x[:, 0]).sum())(phi.zeros(40))
        size = phi.det(x[:, :4].reshape(-1, 2, 2))
        return size.sum(), (1 + x / 100).prod(0), x.T.sum(1), table

    assert_fused(totals, normal(count, 6), np.arange(count) % 5)
