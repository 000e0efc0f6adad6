"""What the tests share: backends, inputs, comparisons and a finite-difference checker."""

import itertools
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import phi
from phi.core.devices.backend import get_backend, parse_device

ROOT = Path(__file__).parents[1]
each = pytest.mark.parametrize
each_dtype = each("dtype", ["float32", "float64", "complex64", "complex128"])
each_double = each("dtype", ["float64", "complex128"])


def usually(few, every):
    """Compiling is slow, so most cases wait for PHI_ALL_LOWERINGS=1."""
    return every if os.environ.get("PHI_ALL_LOWERINGS") == "1" else few


def why_unavailable(name):
    try:
        parse_device(name)
    except phi.errors.Unavailable as error:
        return str(error)
    return None


@dataclass(frozen=True)
class Backend:
    name: str

    @property
    def xp(self):
        return get_backend(self.name).xp

    def array(self, values, dtype=None):
        """Copy to the backend. On the CPU the copy is read-only, so a kernel cannot write to it."""
        array = self.xp.array(np.asarray(values, dtype))
        if self.name == "cpu":
            array.flags.writeable = False
        return array

    def tensor(self, values, **options):
        return phi.tensor(values, device=self.name, **options)

    def call(self, function, *args, **kwargs):
        """Move NumPy arguments here, call, check that the results stay here, and fetch them."""
        result = function(
            *[self.array(x) if isinstance(x, np.ndarray) else x for x in args], **kwargs
        )
        results = result if isinstance(result, tuple | list) else [result]
        assert all(type(item) is self.xp.ndarray for item in results)
        return tuple(map(host, result)) if results is result else host(result)


def in_long_batch(backend, function, *stacks):
    """Call a function on stacks that are repeated until the CPU compiles a kernel for them."""
    count = len(stacks[0])
    results = backend.call(function, *(x[np.arange(4096) % count] for x in stacks))
    return [y[:count] for y in results] if isinstance(results, tuple) else results[:count]


def host(value):
    if isinstance(value, phi.Tensor):
        return value.numpy()
    return value.get() if hasattr(value, "get") else np.asarray(value)


def rand(*shape, dtype="float64", seed=0):
    real, imag = np.random.default_rng([seed, *shape]).uniform(-1, 1, (2, *shape))
    return np.asarray(real + 1j * imag if np.dtype(dtype).kind == "c" else real, dtype)


def adjoint(x):
    return x.conj().mT


def positive_definite(*shape, dtype="float64", seed=0):
    root = rand(*shape, dtype=dtype, seed=seed)
    n = shape[-1]
    product = root @ adjoint(root) / max(n, 1) + np.eye(n)
    return ((product + adjoint(product)) / 2).astype(dtype)


def dominant(*shape, dtype="float64", seed=0):
    """Full matrices whose triangles are well conditioned, with or without their diagonal."""
    scaled = rand(*shape, dtype=dtype, seed=seed) / max(*shape[-2:], 1)
    return (scaled + 2 * np.eye(*shape[-2:])).astype(dtype)


def widened(x):
    return x.astype(np.promote_types(x.dtype, np.float64))


def assert_close(got, want, dtype=None, ulps=64):
    """Compare shape, dtype and values, to within `ulps` roundings of the largest value."""
    got, want = host(got), np.asarray(want)
    assert (got.shape, got.dtype) == (want.shape, np.dtype(dtype or want.dtype))
    if got.dtype.kind not in "fc":
        np.testing.assert_array_equal(got, want)
        return
    largest = np.abs(want[np.isfinite(want)]).max(initial=0)
    np.testing.assert_allclose(
        got, want, rtol=0, atol=float(ulps * np.finfo(got.dtype).eps * largest)
    )


def subsets(items):
    items = list(items)
    return [c for size in range(1, len(items) + 1) for c in itertools.combinations(items, size)]


def inner(x, y):
    """The real inner product, under which dL = inner(gradient, dx)."""
    return phi.sum(phi.real(x * phi.conj(y)))


def check_gradients(backend, function, *inputs, order=2):
    """Compare gradients with central differences, for each subset of the inputs and outputs."""
    arrays = [backend.array(x) for x in inputs]

    def outputs(*arguments):
        result = function(*arguments)
        results = result if isinstance(result, tuple | list) else [result]
        return [y for y in results if y.dtype.kind in "fc"]

    weights = [_random_like(backend, y, 100 + i) for i, y in enumerate(outputs(*arrays))]
    for used in subsets(range(len(weights))):

        def loss(*arguments, used=used):
            results = outputs(*arguments)
            # The square makes the second derivative of a linear op depend on its first.
            return sum(inner(results[i] + 0.25 * results[i] * results[i], weights[i]) for i in used)

        for wanted in subsets(range(len(arrays))):
            _check_order(backend, loss, arrays, wanted, order)


def _check_order(backend, loss, arrays, wanted, order):
    gradient = phi.grad(loss, argnums=wanted)
    for i, found in zip(wanted, gradient(*arrays), strict=True):
        assert (type(found), found.shape, found.dtype) == (
            type(arrays[i]),
            arrays[i].shape,
            arrays[i].dtype,
        )
        direction, step = _random_like(backend, found, 200 + order + i), 1e-6

        def moved(by, i=i, direction=direction):
            return float(loss(*arrays[:i], arrays[i] + by * direction, *arrays[i + 1 :]))

        measured = (moved(step) - moved(-step)) / (2 * step)
        assert float(inner(found, direction)) == pytest.approx(measured, rel=1e-6, abs=1e-7)
    if order > 1:
        probes = [_random_like(backend, arrays[i], 300 + order + i) for i in wanted]

        def projected(*arguments):
            return sum(map(inner, gradient(*arguments), probes))

        _check_order(backend, projected, arrays, wanted, order - 1)


def _random_like(backend, x, seed):
    return backend.array(rand(*x.shape, dtype=x.dtype, seed=seed))


def run_python(*arguments, cwd=ROOT, root=ROOT, **environment):
    """Run Python on the package in `root`. One argument is a program's text."""
    if len(arguments) == 1:
        arguments = ("-c", textwrap.dedent(arguments[0]))
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(root), **environment},
        capture_output=True,
        text=True,
        timeout=240,
        check=False,
    )


def output_of(*arguments, **options):
    result = run_python(*arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.strip()
