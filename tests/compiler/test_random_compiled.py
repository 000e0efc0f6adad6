"""Seeded random programs with loops, branches and nested transforms, run with and without `jit`.

`PHI_TEST_SEEDS=100:600` tries those seeds in place of the usual few.
"""

import os
import re

import numpy as np
import pytest
from compiled import kernel_runs
from program_writer import PLAIN, SIZES, STAGED, Writer, arguments_of, bent, function_of
from support import each

import phi

pytestmark = pytest.mark.usefixtures("each_target")

USUAL = 16
SEEDS = range(*map(int, os.environ.get("PHI_TEST_SEEDS", f"0:{USUAL}").split(":")))
KNOWN_LIMITS = (
    "an array is empty",
    "each step scatters over the whole batch",
    "it cuts or joins a long axis",
    "it has too many loops",
    "it is too large",
    "its matrices are large enough for BLAS",
    "its matrices are larger than 32",
    "once its steps have been counted",
    "there is nothing to fuse it with",
)
BATCHES = (2003, 1, 13, 67)  # enough for several chunks, one item, and ragged vectors


def gradient_of(program):
    def total(floats, a):
        return sum(phi.sum(bent(y)) for y in program(a | floats))

    def gradient(a):
        floats = {name: x for name, x in a.items() if x.dtype.kind == "f"}
        return tuple(phi.grad(total)(floats, a).values())

    return gradient


def written(seed):
    """Return a program's source, its inputs, and the batch that it is mapped over."""
    if seed % 3 < 2:
        writer = Writer(seed, most_passes=(400, 40)[seed % 3])
        return writer.source, writer.inputs, ()
    batch = BATCHES[seed // 6 % len(BATCHES)]
    writer = Writer(seed, SIZES[: 4 if batch > 100 else 8], most_passes=40, items=batch)
    return writer.source, writer.inputs, (batch,)


def ways_to_run(seed, source):
    """Return the function that is compiled, and the same with Python's loops where it can be."""
    staged, plain = function_of(source, STAGED), function_of(source, PLAIN)
    if seed % 6 in (1, 5):
        staged, plain = gradient_of(staged), gradient_of(plain)
    return (phi.vmap(staged),) * 2 if seed % 3 == 2 else (staged, plain)


def assert_close(got, oracle, a):
    """Allow for rounding, and for how much the program magnifies a rounding of its inputs."""
    want = oracle(a)
    eps = max(np.finfo(x.dtype).eps for x in a.values() if x.dtype.kind == "f")
    nearby = oracle({k: x * (1 + eps) if x.dtype.kind == "f" else x for k, x in a.items()})
    for x, y, z in zip(*(map(np.asarray, ys) for ys in (got, want, nearby)), strict=True):
        assert (x.shape, x.dtype) == (y.shape, y.dtype)
        allowed = 2000 * eps * np.abs(y).max(initial=1) + 50 * np.abs(y - z).max()
        np.testing.assert_allclose(x, y, rtol=0, atol=allowed, equal_nan=False)


@np.errstate(divide="ignore")  # of integers, on purpose
def check(seed, source, inputs, batch):
    """Return the reasons why any op stayed out, and how many kernels ran."""
    a, (function, oracle) = arguments_of(inputs, batch), ways_to_run(seed, source)
    compiled = phi.jit(function)
    with kernel_runs() as finished:
        got = compiled(a)
    assert_close(got, oracle, a)
    assert all(finished), "a kernel gave up"
    explained = compiled.explain(a)
    assert "not compiled" not in explained
    return re.findall("not fused: (.*)", explained), len(finished)


@each("seed", SEEDS)
def test_a_random_program(seed):
    source, *rest = written(seed)
    print(source)
    reasons, kernels = check(seed, source, *rest)
    assert all(reason.endswith(KNOWN_LIMITS) for reason in reasons)
    assert kernels or seed >= USUAL  # a few programs turn out to be constant
