"""Seeded random programs with loops, branches and nested transforms, run with and without `jit`.

`PHI_TEST_SEEDS=100:600` tries those seeds in place of the usual few.
"""

import os
import re

import numpy as np
from compiled import kernel_runs
from program_writer import PLAIN, SIZES, STAGED, Writer, arguments_of, bent, function_of
from support import each

import phi

SEEDS = range(*map(int, os.environ.get("PHI_TEST_SEEDS", "0:12").split(":")))
BATCHES = (1, 13, 67, 2003)  # one item, ragged vectors, and enough for several chunks


def total_of(program):
    return lambda x, a: sum(phi.sum(bent(y)) for y in program(a | x))


def gradient_of(program):
    def gradient(a):
        floats = {name: x for name, x in a.items() if x.dtype.kind == "f"}
        return tuple(phi.grad(total_of(program))(floats, a).values())

    return gradient


def written(seed):
    """Return a program's source, its inputs, and the batch that it is mapped over."""
    if seed % 3 < 2:
        writer = Writer(seed, most_passes=(400, 40)[seed % 3])
        return writer.source, writer.inputs, ()
    batch = BATCHES[seed // 3 % len(BATCHES)]
    writer = Writer(seed, SIZES[: 4 if batch > 100 else 8], most_passes=40, items=batch)
    return writer.source, writer.inputs, (batch,)


def ways_to_run(seed, source):
    """Return the function that is compiled, and the same with Python's loops where it can be."""
    transform = (lambda f: f, gradient_of, phi.vmap, lambda f: f, lambda f: f, _mapped_gradient)
    staged, plain = (transform[seed % 6](function_of(source, x)) for x in (STAGED, PLAIN))
    return staged, staged if seed % 3 == 2 else plain


def _mapped_gradient(program):
    return phi.vmap(gradient_of(program))


def assert_close(got, oracle, a):
    """Allow for rounding, and for how much the program magnifies a rounding of its inputs."""
    want = oracle(a)
    eps = max(np.finfo(x.dtype).eps for x in a.values() if x.dtype.kind == "f")
    nearby = oracle({k: x * (1 + eps) if x.dtype.kind == "f" else x for k, x in a.items()})
    for x, y, z in zip(*(map(np.asarray, ys) for ys in (got, want, nearby)), strict=True):
        assert (x.shape, x.dtype) == (y.shape, y.dtype)
        allowed = 2000 * eps * np.abs(y).max(initial=1) + 50 * np.abs(y - z).max()
        np.testing.assert_allclose(x, y, rtol=0, atol=allowed, equal_nan=False)


def check(seed, source, inputs, batch):
    """Return the reasons why any op stayed out."""
    a, (function, oracle) = arguments_of(inputs, batch), ways_to_run(seed, source)
    compiled = phi.jit(function)
    with kernel_runs() as finished:
        got = compiled(a)
    assert_close(got, oracle, a)
    assert all(finished), "a kernel gave up"
    return re.findall("not fused: (.*)", compiled.explain(a)), len(finished)


@each("seed", SEEDS)
def test_a_random_program(seed):
    source, *rest = written(seed)
    print(source)
    check(seed, source, *rest)
