"""`scan`, `while_loop` and `cond`, against plain Python."""

import itertools
import tracemalloc
from typing import Any, NamedTuple

import numpy as np
import pytest
from support import assert_close, each, rand

import phi
from phi.errors import InvalidArgument, InvalidType

both_ways = each("way", [lambda f: f, phi.jit], ids=["plain", "jit"])
X, WEIGHTS = np.array([0.3, 0.9]), rand(3, 2)


def step(c, w, x):
    return phi.sin(c * x + w) + 0.5 * c[::-1]


def scanned(x):
    last, ys = phi.scan(lambda c, w: (step(c, w, x), c * w), x, WEIGHTS, reverse=True)
    return (last * ys[0]).sum()


def scanned_in_python(x):
    c = x
    for w in WEIGHTS[::-1]:
        c, y = step(c, w, x), c * w
    return (c * y).sum()


def grown(x):
    return phi.while_loop(lambda c: c.sum() < 3, lambda c: c + phi.sin(x * c) + 0.5, x).prod()


def grown_in_python(x):
    c = x
    while c.sum() < 3:
        c = c + phi.sin(x * c) + 0.5
    return c.prod()


def branched(x):
    return phi.cond(x[0] > 0.5, lambda y: phi.log(x[0] - 0.5) * y[1], lambda y: (x**3).prod(), x)


def branched_in_python(x):
    return phi.log(x[0] - 0.5) * x[1] if x[0] > 0.5 else (x**3).prod()


def saved(x):
    return phi.checkpoint(lambda c: step(c, 1.0, x))(x * x).prod()


@phi.custom_vjp
def product(x):
    return phi.exp(x.prod())


product.defvjp(lambda x: (y := product(x), (x, y)), lambda kept, g: (g * kept[1] * kept[0][::-1],))


def mixed(x):
    def body(c, w):
        return c * phi.tanh(branched(c) + product(c * w) + saved(x)), None

    return phi.scan(body, x, WEIGHTS[:2])[0].sum()


def mixed_in_python(x):
    c = x
    for w in WEIGHTS[:2]:
        c = c * phi.tanh(branched_in_python(c) + phi.exp((c * w).prod()) + step(x * x, 1, x).prod())
    return c.sum()


FUNCTIONS = {
    "scan": (scanned, scanned_in_python),
    "while_loop": (grown, grown_in_python),
    "cond": (branched, branched_in_python),
    "checkpoint": (saved, lambda x: step(x * x, 1.0, x).prod()),
    "custom_vjp": (product, lambda x: phi.exp(x.prod())),
    "mixed": (mixed, mixed_in_python),
}


def three_items(x):
    return x * np.array([[1.0, 1.0], [2.5, 0.2], [0.5, 4.0]])


def transformed(name, f, is_oracle):
    """Every transform gives a scalar function again, so that they can be stacked."""
    if name == "jit":
        return f if is_oracle else phi.jit(f)
    if name == "vmap":
        each_item = (lambda xs: phi.stack([f(x) for x in xs])) if is_oracle else phi.vmap(f)
        return lambda x: each_item(three_items(x)) @ WEIGHTS[:, 0]
    if name == "jvp":
        return lambda x: phi.jvp(f, (x,), (x + 1,))[1]
    return lambda x: (getattr(phi, name)(f)(x) * WEIGHTS[0]).sum()


def check_nesting(name, transforms):
    function, oracle = FUNCTIONS[name]
    for transform in reversed(transforms.split()):
        function = transformed(transform, function, is_oracle=False)
        oracle = transformed(transform, oracle, is_oracle=True)
    np.testing.assert_allclose(function(X), oracle(X), rtol=1e-10)


@each("transforms", ["jvp vmap", "vmap hessian", "grad vmap vmap", "jit vmap grad", "grad jit"])
@each("name", FUNCTIONS)
def test_loops_and_rules_nest_with_transforms(name, transforms):
    check_nesting(name, transforms)


class State(NamedTuple):
    mean: Any
    count: Any


@both_ways
def test_a_carry_is_widened(way):
    def body(state, x):
        return State(state.mean + x, state.count + 1), state.mean

    xs = rand(4, 5, 2, dtype="float32")
    for start in (0, 0.0, np.zeros(2, "float32")):
        state, means = way(lambda xs, mean: phi.scan(body, State(mean, 0), xs))(xs, start)
        assert_close(state.mean, xs.sum(0))
        assert_close(means, xs.cumsum(0) - xs)
        assert_close(state.count, 4)


@both_ways
@each(
    "change, error, message",
    [
        (lambda s: State(s.mean, s.count / 2), TypeError, r"carry\.count starts as int64"),
        (lambda s: State(s.mean[:2], s.count), InvalidArgument, r"carry\.mean has shape \(3,\)"),
        (lambda s: State(s.mean[None], s.count), InvalidArgument, r"carry\.mean has shape"),
        (lambda s: State(s.mean.sum(), s.count), InvalidArgument, r"carry\.mean has shape"),
        (lambda s: s.mean, InvalidArgument, "must keep its nesting"),
    ],
)
def test_any_other_change_of_a_carry_names_the_leaf(way, change, error, message):
    start = State(np.ones(3), np.array(1))
    with pytest.raises(error, match=f"^scan: .*{message}"):
        way(lambda s: phi.scan(lambda c, _: (change(c), None), s, length=2))(start)
    with pytest.raises(error, match=f"^while_loop: .*{message}"):
        way(lambda s: phi.while_loop(lambda c: False, change, s))(start)


@both_ways
def test_loops_of_no_steps(way):
    def function(x):
        last, ys = phi.scan(lambda c, y: (c * y, c + y), x, np.ones((0, 2)))
        return phi.while_loop(lambda c: c[0] > 9, phi.sin, last), ys

    last, ys = way(function)(X)
    assert (last.tolist(), ys.shape, np.shares_memory(last, X)) == (X.tolist(), (0, 2), False)
    assert_close(way(phi.grad(lambda x: sum(y.sum() for y in function(x))))(X), np.ones(2))
    assert way(phi.vmap(grown))(np.ones((0, 2))).shape == (0,)


def test_mistakes_in_a_call():
    with pytest.raises(InvalidType, match="must return a pair"):
        phi.scan(lambda c, x: c, 0.0, X)
    with pytest.raises(InvalidArgument, match=r"one length, got \[2, 3\]"):
        phi.scan(lambda c, x: (c, None), 0.0, (X, WEIGHTS))
    with pytest.raises(InvalidArgument, match="one element"):
        phi.cond(X > 0, phi.sin, phi.cos, X)
    with pytest.raises(InvalidArgument, match=r"result\[1\] is Meta\(\(2,\)"):
        phi.jit(lambda x: phi.cond(x[0] > 0, lambda: (x, x), lambda: (x, x[0])))(X)


def test_a_body_is_traced_once_whatever_the_length():
    calls = []
    body = lambda c, x: (calls.append(None) or c * x, None)  # noqa: E731
    phi.jit(phi.grad(lambda xs: phi.scan(body, np.ones(()), xs)[0]))(np.ones(1000))
    assert len(calls) == 1


def test_without_jit_a_body_may_read_its_values():
    xs = np.array([[1.0], [-2.0], [3.0]])
    last, ys = phi.scan(lambda c, x: (c + x if x > 0 else c, float(x[0])), np.zeros(1), xs)
    assert (last.tolist(), ys.tolist()) == ([4], [1, -2, 3])
    assert phi.while_loop(lambda n: int(n) != 1, lambda n: 3 * n + 1 if n % 2 else n // 2, 6) == 1


@both_ways
def test_the_branch_that_is_not_taken_leaves_no_trace(way):
    def grow(x):
        return (
            phi.while_loop(lambda y: y < 10, lambda y: 2 * y, x) + phi.cholesky(x[None, None])[0, 0]
        )

    both = phi.vmap(phi.value_and_grad(lambda x: phi.cond(x > 0, grow, lambda x: 3 * x, x)))
    values, gradients = way(both)(np.array([4.0, 0.0, -1.0]))
    assert (values.tolist(), gradients.tolist()) == ([18, 0, -3], [4.25, 3, 3])


@both_ways
def test_nor_does_it_spoil_the_gradient_of_a_shared_parameter(way):
    def total(w, xs):
        return phi.vmap(lambda x: phi.cond(x > 0, lambda: w / phi.sqrt(x), lambda: w * x))(xs).sum()

    of_w, of_xs = way(phi.grad(total, (0, 1)))(3.0, np.array([0.25, 0.0, -4.0]))
    assert (of_w, of_xs.tolist()) == (-2, [-12, 3, 3])


def repeated_by_scan(step, start, times):
    return phi.scan(lambda c, _: (step(c), None), start, length=times)[0]


def repeated_by_while_loop(step, start, times):
    return phi.while_loop(lambda c: c[0] < times, lambda c: (c[0] + 1, step(c[1])), (0, start))[1]


def repeated_in_a_branch(step, start, times):
    def repeated(c):
        return phi.cond(c[0] > 0, phi.checkpoint(step), lambda c: c, c)

    return repeated_by_scan(repeated, start, times)


@each("repeated", [repeated_by_scan, repeated_by_while_loop, repeated_in_a_branch])
def test_an_unused_part_of_the_carry_does_not_spoil_a_gradient(repeated):
    def function(x):
        return repeated(lambda c: (c[0] * c[0], phi.sqrt(c[1])), (x, phi.sqrt(x - 1)), 2)[0]

    assert [phi.grad(function)(1.0), phi.hessian(function)(1.0)] == [4, 12]


@both_ways
@each("repeated", [repeated_by_scan, repeated_by_while_loop])
def test_the_memory_of_a_gradient_grows_with_the_carry(way, repeated):
    def step(c):
        return phi.sin(c[:, None] * np.arange(50.0)).mean(1) + c

    gradient = way(phi.grad(lambda x: repeated(step, x, 60).sum()))
    x = rand(200)
    gradient(x)
    tracemalloc.start()
    gradient(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * 60 * x.nbytes  # one temporary of each step would be 50 times


def test_the_gradient_of_a_while_loop_is_linear_in_its_steps():
    calls = []

    def sine(x):
        calls.append(None)
        return np.asarray(np.sin(x))

    gradient = phi.grad(lambda x, times: repeated_by_while_loop(phi.sin, x, times))
    compiled = phi.jit(gradient)
    with phi.register_kernel("sin", sine, backend="cpu"):
        for run, times in itertools.product((gradient, compiled), (0, 8, 9, 100)):
            values = list(itertools.accumulate(range(times), lambda x, _: np.sin(x), initial=1.0))
            calls.clear()
            assert_close(run(1.0, times), np.cos(values[:-1]).prod())
            assert times <= len(calls) <= 5 * times


def test_the_gradient_of_a_while_loop_stays_in_the_kernel_of_an_outer_loop():
    gradient = phi.grad(lambda x: repeated_by_scan(lambda c: x * grown(c) / 3, x, 3).sum())
    assert "not fused" not in phi.jit(gradient).explain(X)
    assert_close(phi.jit(gradient)(X), gradient(X))


def newton(a):
    return phi.while_loop(lambda x: abs(x * x - a) > 1e-12, lambda x: (x + a / x) / 2, a + 1)


def running_product(x):
    return phi.scan(lambda total, row: (total * row, total), 1.0, x)[1]


def rectified_root(x):
    return phi.cond(x > 1, phi.sqrt, lambda x: 0 * x, x)


@both_ways
@each(
    ("function", "expected", "slope"),
    [
        (phi.vmap(newton), np.sqrt, lambda x: 0.5 / np.sqrt(x)),
        (phi.vmap(rectified_root), lambda x: np.sqrt(x) * (x > 1), lambda x: (x > 1) / 2 / x**0.5),
        (
            running_product,
            lambda x: [1, x[0], x[0] * x[1]],
            lambda x: [1 + x[1], x[0], 0],
        ),
        (phi.checkpoint(phi.sin), np.sin, np.cos),
    ],
    ids=["while_loop", "cond", "scan", "checkpoint"],
)
def test_on_each_backend(backend, way, function, expected, slope):
    x = np.array([0.5, 2.0, 9.0])
    gradient = phi.grad(lambda x: function(x).sum())
    np.testing.assert_allclose(backend.call(way(function), x), expected(x), rtol=1e-10)
    np.testing.assert_allclose(backend.call(way(gradient), x), slope(x), rtol=1e-10)
