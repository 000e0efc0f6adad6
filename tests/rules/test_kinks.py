"""At a kink, first derivatives are zero and higher ones are NaN, for that item alone."""

import numpy as np
import pytest
from support import assert_close, check_gradients, each, rand

import phi


def by_tangents(f):
    def jacobian(x):
        along = phi.vmap(lambda v: phi.jvp(f, (x,), (v,))[1], out_axes=-1)
        return along(phi.eye(len(x), like=x))

    return jacobian


def as_matrix(order):
    return lambda x: phi.matrix_norm(x.reshape(2, 2), ord=order)


KINKS = {
    "abs": lambda x: abs(x[0]),
    "complex abs": lambda x: abs(phi.complex(x[0], x[1])),
    "angle": lambda x: phi.angle(phi.complex(x[0], x[1])),
    "atan2": lambda x: phi.atan2(x[0], x[1]),
    "hypot": lambda x: phi.hypot(x[0], x[1]),
    "copysign": lambda x: phi.copysign(x[0], 1.0),
    "std": lambda x: phi.std(x + 1),
    **{f"norm {p}": lambda x, p=p: phi.vector_norm(x, ord=p) for p in (2, 1, 3, 0.5, -1, np.inf)},
    **{f"matrix norm {p}": as_matrix(p) for p in ("fro", 1, -np.inf)},
}
each_mode = each("mode", [phi.jacobian, by_tangents])


@each("name", KINKS)
@each_mode
@each("outer", [phi.jacobian, by_tangents])
def test_the_hessian_of_a_square(backend, name, mode, outer):
    hessian = outer(mode(lambda x: KINKS[name](x) ** 2))
    points = np.stack([np.zeros(4), [0.5, -1, 2, 0.25]])
    at_kink, away = backend.call(phi.vmap(hessian), points)
    assert np.isnan(at_kink[0, 0])
    assert np.isfinite(away).all()
    assert_close(away, backend.call(hessian, points[1]))


@each("name", KINKS)
@each_mode
def test_first_orders_are_zero_even_while_they_are_differentiated(backend, name, mode):
    assert_close(backend.call(mode(KINKS[name]), np.zeros(4)), np.zeros(4))
    value = backend.call(lambda x: phi.vjp(mode(KINKS[name]), x)[0], np.zeros(4))
    assert_close(value, np.zeros(4))


@each_mode
@each("outer", [phi.jacobian, by_tangents])
def test_other_elements_keep_their_second_derivatives(backend, mode, outer):
    got = backend.call(outer(mode(lambda x: (abs(x) ** 2).sum())), np.array([1.0, 0, -2]))
    assert np.isnan(got[1, 1])
    assert_close(got[:, ::2], np.diag([2.0, 2, 2])[:, ::2])


@each_mode
@each("outer", [phi.jacobian, by_tangents])
def test_a_loss_that_is_linear_in_abs_keeps_its_hessian(backend, mode, outer):
    def huber(x):
        return phi.where(abs(x) < 1, x * x / 2, abs(x) - 0.5).sum()

    assert_close(backend.call(outer(mode(huber)), np.array([0.0, 2])), np.diag([1.0, 0]))


@each("count", [2, 10])
def test_the_number_of_outputs_does_not_matter(count):
    assert_close(phi.hessian(lambda x: abs(x * np.arange(1.0, count + 1)))(0.0), np.zeros(count))


def test_the_third_order_is_nan_too(backend):
    third = phi.grad(phi.grad(phi.grad(lambda x: abs(x) ** 3)))
    assert_close(backend.call(phi.vmap(third), np.array([0.0, -1])), [np.nan, -6])


@each("order", ["nuc", 2, -2])
def test_norms_of_singular_values_refuse(backend, order):
    with pytest.raises(phi.errors.LinAlgError, match="higher order"):
        backend.call(phi.hessian(lambda x: as_matrix(order)(x) ** 2), np.zeros(4))


@each("function", [*(KINKS[name] for name in ("norm 2", "norm inf", "std")), as_matrix(1)])
def test_a_zero_element_that_is_no_kink(backend, function):
    check_gradients(backend, function, np.array([0, 2.0, 0.5, -1]))


def test_high_norms_are_smooth_at_a_zero_element(backend):
    x = np.array([0.0, 2])
    hessian = phi.hessian(lambda x: phi.vector_norm(x, ord=3) ** 3)
    assert_close(backend.call(hessian, x), np.diag([0.0, 12]))
    fourth = phi.hessian(phi.hessian(lambda x: phi.vector_norm(x, ord=4) ** 4))
    assert backend.call(fourth, x)[0, 0, 0, 0] == pytest.approx(24)


def test_subtracting_the_largest_is_smooth_at_a_tie(backend):
    def by_hand(x):
        return x.max() + phi.log(phi.exp(x - x.max()).sum())

    x = np.array([1.0, 1, *rand(1)])
    assert_close(backend.call(phi.hessian(by_hand), x), backend.call(phi.hessian(phi.logsumexp), x))
