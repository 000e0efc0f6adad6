"""Programs in which a fused kernel could mix up its items, its loops or its scratch."""

import numpy as np
import pytest
from compiled import assert_fused, assert_same, kernel_runs, normal

import phi

pytestmark = pytest.mark.usefixtures("each_target")


def assert_right(function, *args):
    """Some of the ops may stay out of the kernels."""
    with kernel_runs() as finished:
        assert_same(phi.jit(function)(*args), function(*args))
    assert all(finished)


@pytest.mark.parametrize("shape", [(2, 20), (20, 2), (2, 20, 3), (2, 40, 20)])
@pytest.mark.parametrize("start", [1, 5, 19])
def test_a_window_that_straddles_two_rows(shape, start):
    def window(x):
        flat = phi.sin(x).ravel()
        return flat[start : start + x.size // 2].reshape(shape[1:] if shape[0] == 2 else 20) * 2

    assert_fused(window, normal(*shape))


def test_a_short_scatter_is_not_repeated_for_each_item():
    def both(x, at, value):
        return x * 2, phi.index_add(phi.zeros(100), at, value)

    def gradient(x, at, table):
        return x * 2, phi.grad(lambda t: phi.sum(t[at] * x.sum()))(table), x / x.sum()

    assert_fused(both, normal(50), np.array([3, 7, 3]), normal(3))
    assert_fused(gradient, normal(50), np.array([3, 7, 3]), normal(100))


@pytest.mark.parametrize(
    "spread",
    [
        lambda totals, at: phi.expand(totals[0], at.shape),
        lambda totals, at: totals[at],
        lambda totals, at: phi.scan(
            lambda c, _: (c, None), phi.expand(totals[0], at.shape), totals
        )[0],
    ],
)
def test_a_sum_over_the_batch_that_a_step_hands_to_each_item(spread):
    def run(xs, at):
        def step(carry, x):
            return carry + x[:, 0], spread(phi.sum(x * carry[:, None], 0), at)

        return phi.scan(step, xs[0, :, 0], xs)

    assert_right(run, normal(4, 50, 3), np.arange(50) % 3)


def test_an_inner_scan_along_the_axis_of_the_outer_carry():
    def step(carry, x):
        return phi.scan(lambda c, y: (c * 0.5 + y, c), x, carry)[1], None

    assert_right(lambda start, xs: phi.scan(step, start, xs)[0], normal(40), normal(3))


def test_a_maximum_and_a_sum_over_the_batch_in_one_result():
    def run(xs):
        return phi.scan(lambda c, x: (c + x, phi.stack([x.max(), x.sum()])), xs[0], xs)

    assert_right(run, normal(4, 50))


def test_the_steps_of_a_scan_as_the_items_of_another_kernel():
    def run(xs):
        return phi.scan(lambda c, x: (c * 0.5 + x, c), 0.0, phi.sin(xs))

    assert_fused(run, normal(17))


@pytest.mark.parametrize("items", [1, 2])
def test_scratch_for_very_few_items(items):
    def total(x):
        return phi.scan(lambda c, _: (c * 0.5, c), x, length=20)[1].sum()

    assert_fused(
        phi.vmap(lambda x: phi.cond(x > 0, total, phi.negative, x)), 1 + np.arange(items) / 3
    )


def test_a_sum_over_the_batch_is_rounded_as_a_whole():
    def run(xs):
        return phi.scan(lambda c, x: (c + x, phi.cast(x.sum(), "float32")), xs[0], xs)[1]

    xs = np.zeros((2, 50))
    xs[:, :2] = 1e10 + 1, -1e10
    assert phi.jit(run)(xs).tolist() == [1, 1]


@pytest.mark.parametrize("dtype", ["int8", "int64"])
def test_signed_integers_compare_exactly_with_uint64(dtype):
    def compared(x, y):
        return x < y, x <= y, x == y, x != y, y < x, y <= x, y != 0, y > 5

    x = np.array([np.iinfo(dtype).min, -1, 0, 5, np.iinfo(dtype).max], dtype)
    assert_fused(compared, x[:, None], np.array([0, 5, 2**63 - 1, 2**63, 2**64 - 1], "uint64"))
