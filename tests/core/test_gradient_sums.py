"""The tape's own sums: of many terms, and of the parts that loops read and assign."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_close, check_gradients, each, rand

import phi
from phi.core.tensor import storage


@each("dtype", ["float16", "float32", "complex64"])
@each("read", [lambda x: x, lambda x: x[:1], lambda x: x[[0]]])
def test_a_value_that_is_used_many_times(backend, dtype, read):
    weight, count = np.array([0.1], dtype), 3000

    def outputs(x):
        return [read(x) for _ in range(count)]

    (grad,) = phi.vjp(outputs, backend.array(weight))[1]([backend.array(weight)] * count)
    assert_close(grad, weight.astype(np.result_type(dtype, float)) * count, dtype, ulps=8)


def reading(x):
    return sum((x[i] * x[i - 1, ::-1]).sum() + x[[i, i], 1].sum() for i in range(len(x)))


def assigning(x):
    y = x * 1
    for i in range(1, len(x)):
        y[i] = phi.sin(y[i - 1]) * x[i]
        y[i, 0] *= y[i, 1]
    return (y * y).sum()


def as_tensor(x):
    return x if isinstance(x, phi.Tensor) else phi.tensor(x)


@each("loop", [reading, assigning])
def test_the_gradients_of_a_loop(backend, loop):
    def function(x):
        result = loop(as_tensor(x))
        return result if isinstance(x, phi.Tensor) else backend.array(result.numpy())

    x = rand(3, 4, 2)
    check_gradients(backend, function, x[0], order=3)
    each_item = np.stack([backend.call(phi.grad(function), item) for item in x])
    assert_close(backend.call(phi.vmap(phi.grad(function)), x), each_item)
    assert_close(backend.call(phi.grad(lambda x: phi.vmap(function)(x).sum()), x), each_item)


TRANSFORMS = [
    phi.grad,
    lambda f: lambda x: phi.vmap(phi.grad(f))(x[None]),
    lambda f: lambda x: phi.jvp(f, (x,), (x,)),
    lambda f: phi.grad(lambda x: phi.grad(f)(x).sum()),
]


@each("transform", TRANSFORMS)
@each("loop", [reading, assigning])
@each("dtype", ["float32", "float64"])
def test_a_loop_makes_no_full_size_array_for_each_step(monkeypatch, loop, transform, dtype):
    from phi.core.dispatch import launch, registry

    def full_size_arrays(rows):
        made = []

        def counted(run, kernel, ctx):
            def counting(*inputs):
                result = run(*inputs)
                is_new = getattr(result, "base", 0) is None and all(result is not x for x in inputs)
                made.append(is_new and result.size >= 8 * rows)
                return result

            return counting

        with monkeypatch.context() as patch:
            patch.setattr(launch, "instrument", counted)
            for op in registry.all_ops():
                patch.setattr(op, "plans", {})
            transform(loop)(rand(rows, 8, dtype=dtype))
        return sum(made)

    assert 0 < full_size_arrays(70) == full_size_arrays(80)


def test_a_recurrence_keeps_no_old_copies_alive():
    x = rand(60, 4096)
    tracemalloc.start()
    try:
        phi.grad(assigning)(x)
        assert tracemalloc.get_traced_memory()[1] < 15 * x.nbytes
    finally:
        tracemalloc.stop()


SEEN_FROM = [
    lambda y: y.T,
    lambda y: y[:1],
    lambda y: y.detach(),
    lambda y: next(iter(y)),
    lambda y: y.reshape(-1).real,
    lambda y: y.to(),
    lambda y: phi.from_dlpack(y),
]


@each("other", SEEN_FROM)
def test_an_assignment_reuses_no_memory_that_something_else_can_see(backend, other):
    y = backend.tensor([[1.0, 2.0], [3.0, 4.0]])
    y[1, 1] = 5
    address = id(storage(y))
    y[1, 0] = 6
    assert id(storage(y)) == address
    seen = other(y)
    before = seen.numpy()
    y[0, 0] = 7
    assert_close(seen, before)
    assert_close(y, [[7.0, 2.0], [6.0, 5.0]])


def test_an_assignment_may_read_its_target(backend):
    y = backend.tensor([1.0, 2.0, 3.0])
    y[0] = 0
    y[::-1] = y
    y[1:] = y[:-1]
    assert_close(y, [3.0, 3.0, 2.0])
    order = backend.tensor([0, 0, 1])
    order[0] = 2
    order[order] = backend.array([5, 6, 7])
    assert_close(order, [6, 7, 5])


def test_a_pullback_leaves_its_cotangent_alone(backend):
    def function(x):
        y = x + 0
        y[0] = x[1]
        y[1] = 0
        return y, y + x

    cotangent, pullback = backend.xp.ones(2), phi.vjp(function, backend.xp.ones(2))[1]
    for _ in range(2):
        assert_close(pullback((cotangent, cotangent))[0], [1.0, 3.0])
    assert_close(cotangent, [1.0, 1.0])


KEYS = [0, -1, np.s_[1:], np.s_[:, 0], np.s_[::-1], ..., np.s_[[0, 2]], (1, 1)]
STEP = st.tuples(
    st.sampled_from(["assign", "scale", "keep", "use", "add"]),
    *[st.integers(0, 1)] * 2,
    st.sampled_from(KEYS),
)


@settings(max_examples=150)
@given(st.lists(STEP, min_size=3, max_size=14))
def test_random_assignments_against_the_complex_step_in_numpy(program):
    def run(x):
        arrays, kept, total = [x * 1, x * x], [], 0
        for action, target, source, key in program:
            a, b = arrays[target], arrays[source]
            if action == "assign":
                a[key] = b[key] * 0.5 + x[key]
            elif action == "scale":
                a[key] *= b[0, 0] * 1
            elif action == "keep":
                kept.append(a[key] if isinstance(a, phi.Tensor) else a[key].copy())
            elif action == "use":
                total = total + (a * b).sum()
            else:
                arrays[target] = a + b
        return total + sum((y * y).sum() for y in (*arrays, *kept))

    x, v = rand(3, 2), rand(3, 2, seed=1)
    want = run(x + 1e-30j * v)
    value, grad = phi.value_and_grad(run)(x)
    assert value == pytest.approx(want.real)
    assert (grad * v).sum() == pytest.approx(want.imag * 1e30)
    assert phi.jvp(run, (x,), (v,))[1] == pytest.approx(want.imag * 1e30)
    assert_close(phi.vmap(phi.grad(run))(x[None])[0], grad)
