"""Running a function both ways, and seeing that the compiled way really was compiled."""

from contextlib import contextmanager
from unittest import mock

import numpy as np

import phi
from phi.compiler.planning import Fused
from phi.transforms import containers


@contextmanager
def kernel_runs():
    """Yield a list that gets, for each run of a fused kernel, whether it finished."""
    finished, run = [], Fused.run_kernel

    def noting(self, inputs):
        outputs = run(self, inputs)
        finished.append(outputs is not None)
        return outputs

    with mock.patch.object(Fused, "run_kernel", noting):
        yield finished


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def assert_same(got, want, roundings=2000):
    """Dtypes, NaN and infinities agree exactly, and other values to rounding."""
    for x, y in zip(containers.leaves(got), containers.leaves(want), strict=True):
        x, y = np.asarray(x), np.asarray(y)
        assert (x.shape, x.dtype) == (y.shape, y.dtype)
        tolerance = roundings * np.finfo(y.dtype).eps if y.dtype.kind in "fc" else 0
        scale = np.abs(y[np.isfinite(y)]).max(initial=0) if tolerance else 0
        np.testing.assert_allclose(x, y, rtol=tolerance, atol=tolerance * scale)


def assert_fused(function, *args, kernels=None, roundings=2000):
    """Check that `jit` gives the plain call's answer from fused kernels alone."""
    compiled = phi.jit(function)
    with kernel_runs() as finished:
        got = compiled(*args)
    explained = compiled.explain(*args)
    assert "not fused" not in explained, explained
    assert all(finished), f"a kernel gave up:\n{explained}"
    assert kernels in (None, len(finished)), explained
    assert_same(got, function(*args), roundings)
    return got
