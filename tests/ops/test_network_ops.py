"""Activations, `topk`, `one_hot` and writing along an axis, against NumPy and SciPy."""

import numpy as np
import pytest
from scipy import special
from support import assert_close, each, host, rand

import phi
from phi.errors import InvalidArgument, OutOfRange

X = np.array([-30, -6, -1, -1e-20, 0, 0.5, 6, 50])
EDGES = np.array([-np.inf, -1e300, 1e300, np.inf, np.nan])
ACTIVATIONS = {
    "relu": (phi.relu, np.maximum(X, 0), 0),
    "softplus": (phi.softplus, np.log1p(np.exp(X)), 0.5),
    "gelu": (phi.gelu, X * special.ndtr(X), 0.5),
    "gelu by tanh": (
        lambda x: phi.gelu(x, approximate=True),
        X * special.expit(2 * np.sqrt(2 / np.pi) * (X + 0.044715 * X**3)),
        0.5,
    ),
}


@each("name", ACTIVATIONS)
@np.errstate(invalid="ignore")
def test_activations_keep_their_tails_and_limits(backend, name):
    f, want, slope_at_zero = ACTIVATIONS[name]
    np.testing.assert_allclose(backend.call(f, X), want, rtol=1e-12)
    np.testing.assert_array_equal(backend.call(f, EDGES), [0, 0, 1e300, np.inf, np.nan])
    slopes = backend.call(phi.grad(lambda x: f(x).sum()), np.array([*EDGES[:4], 0]))
    assert slopes.tolist() == [0, 0, 1, 1, slope_at_zero]


@each("largest", [True, False])
@each("length", [7, 200])  # the CPU has a kernel for long rows
def test_topk_takes_ties_in_order_and_nan_as_the_largest(backend, length, largest):
    x = (3 * rand(length, 4)).round()
    x[1::3, 0], x[2, 1], x[:, 2] = np.nan, np.nan, 1
    keys = np.nan_to_num(x, nan=9)
    for given in x, (keys + 3).astype("uint8"):
        order = np.argsort(-keys if largest else keys, 0, stable=True)[:5]
        values, indices = backend.call(phi.topk, given, 5, 0, largest=largest)
        assert_close(indices, order)
        assert_close(values, np.take_along_axis(given, order, 0))
    assert backend.call(phi.topk, x, 0, 0)[0].shape == (0, 4)
    with pytest.raises(InvalidArgument, match="topk: k must lie from 0 to 4"):
        backend.call(phi.topk, x, 5)


@each("axis,shape", [(0, (5, 4)), (-1, (1, 6)), (None, (20,))])
def test_writing_along_an_axis(backend, axis, shape):
    x, values = rand(3, 4), rand(*shape, seed=1)
    indices = np.random.default_rng(0).integers(-3, 3, shape)
    put = x.copy()
    np.put_along_axis(put, indices, values, axis)
    assert_close(backend.call(phi.put_along_axis, x, indices, values, axis), put)
    places = np.take_along_axis(np.arange(12).reshape(3, 4), indices, axis)
    added = np.bincount(places.ravel(), np.broadcast_to(values, places.shape).ravel(), 12)
    assert_close(backend.call(phi.scatter_add, x, indices, values, axis), x + added.reshape(3, 4))
    for op in phi.put_along_axis, phi.scatter_add:
        with pytest.raises(OutOfRange, match=f"{op.__name__}: index"):
            backend.call(op, x, indices + 20, values, axis)


def test_one_hot(backend):
    indices = np.array([[2, 0], [1, 1]], "uint8")
    assert_close(backend.call(phi.one_hot, indices, 300), np.eye(300, dtype="f")[indices])
    assert backend.call(phi.one_hot, indices, 3, dtype="bool").dtype == bool
    for f in phi.one_hot, phi.jit(phi.one_hot, 1):
        for bad in -1, 3:
            with pytest.raises(OutOfRange, match=f"one_hot: index {bad} is out of range for 3"):
                backend.call(f, np.array([0, bad]), 3)


def test_they_fuse(backend):
    def f(x, labels):
        values, indices = phi.topk(phi.gelu(x) + phi.relu(x) * phi.softplus(x), 2)
        moved = phi.put_along_axis(x, indices, values) + phi.scatter_add(x, indices, values)
        return moved * phi.one_hot(labels, 4)

    inputs = backend.array(rand(100, 4)), backend.array(np.arange(100) % 4)
    compiled = phi.jit(f)
    assert "not fused" not in str(compiled.explain(*inputs))
    assert_close(compiled(*inputs), host(f(*inputs)))
