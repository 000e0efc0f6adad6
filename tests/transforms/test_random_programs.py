"""Random small programs: values and Metas against NumPy, and gradients against differences."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.special as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from support import assert_close, host, inner, rand

import phi
from phi.core.autograd import tape
from phi.core.dispatch import registry
from phi.core.dispatch.tracing import run_traced

# NumPy under Phi's names.
NUMPY = SimpleNamespace(
    **{**vars(np.linalg), **vars(np)},
    unsqueeze=np.expand_dims,
    gather=np.take,
    inverse=np.linalg.inv,
    softmax=sp.softmax,
)


def positive_definite(xp, x):
    gram = xp.matmul(x, xp.conj(x.mT))
    return xp.add(gram, xp.eye(gram.shape[-1], **({"like": gram} if xp is phi else {})))


# Each step takes the namespace, two earlier values and a small integer. All are smooth everywhere.
STEPS = [
    lambda xp, x, y, k: xp.add(x, y),
    lambda xp, x, y, k: xp.multiply(xp.conj(x), y),
    lambda xp, x, y, k: xp.divide(x, xp.add(xp.square(xp.real(y)), 1)),
    lambda xp, x, y, k: xp.subtract(xp.sin(xp.real(x)), k),
    lambda xp, x, y, k: xp.tanh(xp.imag(xp.multiply(x, 1 + 2j))),
    lambda xp, x, y, k: xp.exp(xp.multiply(xp.real(x), 1j)),
    lambda xp, x, y, k: xp.matmul(x, y),
    lambda xp, x, y, k: xp.einsum("...i,...j->...ij", x, y),
    lambda xp, x, y, k: xp.tensordot(x, y, 1),
    lambda xp, x, y, k: xp.sum(x, k),
    lambda xp, x, y, k: xp.prod(xp.cos(xp.real(x)), k),
    lambda xp, x, y, k: xp.cumsum(x, k),
    lambda xp, x, y, k: xp.softmax(xp.real(xp.unsqueeze(x, 0)), 0),
    lambda xp, x, y, k: xp.moveaxis(x, k, 0),
    lambda xp, x, y, k: xp.reshape(x, (1, x.size)),
    lambda xp, x, y, k: xp.unsqueeze(x, k),
    lambda xp, x, y, k: xp.concat([x, y], k),
    lambda xp, x, y, k: xp.stack([x, y], k),
    lambda xp, x, y, k: xp.flip(xp.roll(x, 1, k), k),
    lambda xp, x, y, k: xp.pad(xp.unsqueeze(x, 0), (k % 2, 0)),
    lambda xp, x, y, k: xp.gather(x, [0, -1, 0], k),
    lambda xp, x, y, k: x[..., ::-2, None],
    lambda xp, x, y, k: xp.triu(xp.unsqueeze(x, (0, 1)), k),
    lambda xp, x, y, k: xp.diagonal(x, k),
    lambda xp, x, y, k: xp.cholesky(positive_definite(xp, x)),
    lambda xp, x, y, k: xp.solve(positive_definite(xp, x), y),
    lambda xp, x, y, k: xp.log(xp.real(xp.det(positive_definite(xp, x)))),
    lambda xp, x, y, k: xp.inverse(positive_definite(xp, x)),
]
INPUT = st.tuples(
    st.lists(st.sampled_from([1, 2, 2, 3, 3, 0]), max_size=3),
    st.sampled_from(["float64", "complex128"]),
)
STEP = st.tuples(
    st.integers(0, len(STEPS) - 1), st.integers(1, 3), st.integers(1, 3), st.integers(-2, 1)
)


def run(xp, program, inputs):
    values = list(inputs)
    for step, first, second, k in program:
        values.append(STEPS[step](xp, values[-first], values[-second], k))
    return values


def valid_part(program, inputs):
    """Keep the steps that NumPy accepts and that stay small."""
    kept = []
    for step in program:
        try:
            values = run(NUMPY, [*kept, step], inputs)
        except (ValueError, IndexError, AttributeError):
            continue
        takes_an_axis_of_a_scalar = values[-1 - step[1]].ndim == 0 and step[0] >= 9
        if values[-1].size <= 200 and values[-1].ndim <= 6 and not takes_an_axis_of_a_scalar:
            kept.append(step)
    return kept


@settings(max_examples=200)
@given(st.lists(INPUT, min_size=3, max_size=3), st.lists(STEP, min_size=4, max_size=12))
def test_a_random_program(backend, described, program):
    inputs = [rand(*shape, dtype=dtype, seed=i) for i, (shape, dtype) in enumerate(described)]
    program = valid_part(program, inputs)
    arrays = [backend.array(x) for x in inputs]
    metas = run(phi, program, [phi.Meta(x.shape, x.dtype) for x in inputs])
    wanted = run(NUMPY, program, inputs)
    for got, meta, want in zip(run(phi, program, arrays), metas, wanted, strict=True):
        assert meta == phi.Meta(want.shape, want.dtype) == phi.Meta(got.shape, got.dtype)
        np.testing.assert_allclose(host(got), want, rtol=1e-10, atol=1e-10)

    weights = [backend.array(rand(*y.shape, dtype=y.dtype, seed=7)) for y in wanted]
    directions = [backend.array(rand(*x.shape, dtype=x.dtype, seed=8)) for x in inputs]

    def loss(*inputs):
        return sum(map(inner, run(phi, program, inputs), weights))

    def moved(by):
        return float(loss(*[x + by * v for x, v in zip(arrays, directions, strict=True)]))

    slope = float(sum(map(inner, phi.grad(loss, (0, 1, 2))(*arrays), directions)))
    assert slope == pytest.approx((moved(1e-6) - moved(-1e-6)) / 2e-6, rel=1e-6, abs=1e-6)
    assert float(phi.jvp(loss, arrays, directions)[1]) == pytest.approx(slope, rel=1e-10, abs=1e-10)
    twice = phi.vmap(loss)(*[phi.stack([x, x]) for x in arrays])
    assert_close(phi.add(twice, 1000), [moved(0) + 1000] * 2)


@settings(max_examples=60)
@given(
    st.lists(INPUT, min_size=3, max_size=3),
    st.lists(STEP, min_size=4, max_size=12),
    st.lists(st.sampled_from(["watched", "leaf", "constant", "array"]), min_size=2, max_size=2),
)
def test_the_unrolled_tape_records_what_the_general_one_does(described, program, kinds):
    inputs = [rand(*shape, dtype=dtype, seed=i) for i, (shape, dtype) in enumerate(described)]
    program = valid_part(program, inputs)

    def gradients():
        others = [
            x if kind in ("array", "watched") else phi.tensor(x, requires_grad=kind == "leaf")
            for x, kind in zip(inputs[1:], kinds, strict=True)
        ]

        def loss(*arguments):
            return sum(inner(y, y) for y in run(phi, program, arguments))

        watched = [0, *(i for i, kind in enumerate(kinds, 1) if kind == "watched")]
        found = list(phi.grad(loss, watched)(inputs[0], *others))
        first = phi.tensor(inputs[0], requires_grad=True)
        loss(first, *others).backward()
        found += [x.grad for x in (first, *others) if getattr(x, "requires_grad", False)]
        return [host(grad).tobytes() for grad in found]

    unrolled = gradients()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tape, "_unrolled", lambda call, _: partial(run_traced, call))
        for op in registry.all_ops():
            patch.setattr(op, "plans", {})
        assert gradients() == unrolled
