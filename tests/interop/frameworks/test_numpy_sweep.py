"""Every call in `numpy_calls`, through `phi.numpy` and under each transform, against NumPy."""

import re
import warnings

import numpy as np
import pytest
from numpy_calls import ARRAYS, CALLS, METHODS, WRITES
from support import assert_close, each, rand

import phi
import phi.numpy
from phi.errors import PreconditionNotMet

# Their values decide a shape, or a Python number or bool.
NEED_VALUES = (
    *("np.allclose", "np.array_equal(v, v)", "np.array_equiv(v, [", "np.unique_values"),
    *("np.unique(v", "np.piecewise", "np.extract", "m[(m > 0).nonzero()]", "round(9"),
)
# Their rank is low, so NumPy's residuals are empty.
LOW_RANK = "np.linalg.lstsq(m[:, [0, 0]], m, rcond=None)"


def leaves(nest):
    if isinstance(nest, tuple | list):
        return [leaf for member in nest for leaf in leaves(member)]
    return [nest] if hasattr(nest, "shape") and not isinstance(nest, np.dtype) else []


class Call:
    """A call as a function of its inexact arrays. Its other arrays are constants."""

    def __init__(self, text):
        self.text = text
        self.used = [name for name in ARRAYS if re.search(rf"(?<![\"\w]){name}\b", text)]
        self.names = [name for name in self.used if ARRAYS[name].dtype.kind in "fc"]
        self.arrays = [ARRAYS[name] for name in self.names]

    def __call__(self, *arrays, module=phi.numpy):
        given = ARRAYS | dict(zip(self.names, arrays, strict=True))
        names = {name: module.array(given[name]) for name in self.used}
        return leaves(eval(self.text, {"np": module, **names}))

    def in_numpy(self, *arrays):
        with warnings.catch_warnings(action="ignore"):  # of slices that are all NaN
            return self(*arrays, module=np)

    def moved(self, by):
        return [x + by * direction(x) for x in self.arrays]


def direction(x):
    step = rand(*x.shape, dtype=x.dtype, seed=7)
    return (step + step.T) / 2 if x is ARRAYS["p"] else step


def assert_all_close(got, want):
    for pair in zip(got, want, strict=True):
        assert_close(*pair, ulps=512)


def in_double(call):
    wide = Call(call.text)
    wide.arrays = [x.astype(float) if x.dtype == "float32" else x for x in call.arrays]
    return wide


def has_derivative(call):
    """A result that is rounded to float32 is too coarse for differences."""
    is_inexact = any(y.dtype in (float, complex) for y in call.in_numpy(*call.arrays))
    return call.arrays and is_inexact and "float32" not in call.text


def each_call(calls):
    return each("call", list(calls), ids=lambda call: call.text)


ALL = list(map(Call, [*CALLS, *METHODS, *(f"({text}, m)[1]" for text in WRITES)]))
TRACED = [
    Call(call.text + "[::2]" * (call.text == LOW_RANK))
    for call in ALL
    if not call.text.startswith(NEED_VALUES)
]


@each_call(filter(has_derivative, map(in_double, ALL)))
@np.errstate(invalid="ignore")
def test_a_derivative_matches_differences_of_numpy_s_results(call):
    ahead, behind = (call.in_numpy(*call.moved(by)) for by in (1e-6, -1e-6))
    kept = [i for i, y in enumerate(ahead) if y.dtype in (float, complex)]
    directions = list(map(direction, call.arrays))
    _, slopes = phi.jvp(lambda *x: [call(*x)[i] for i in kept], call.arrays, directions)
    for i, slope in zip(kept, slopes, strict=True):
        want = (ahead[i] - behind[i]) / 2e-6
        is_known = np.isfinite(want)
        np.testing.assert_allclose(slope[is_known], want[is_known], rtol=1e-5, atol=1e-6)


@each_call(TRACED)
@np.errstate(invalid="ignore")
def test_vmap(call):
    items = [call.arrays, call.moved(0.01)]
    got = phi.vmap(lambda _, *x: call(*x))(np.zeros(2), *map(np.stack, zip(*items, strict=True)))
    for i, item in enumerate(items):
        assert_all_close([y[i] for y in got], call.in_numpy(*item))


@each_call(TRACED)
@np.errstate(invalid="ignore")
def test_jit(call):
    assert_all_close(phi.jit(lambda *x: call(*x))(*call.arrays), call.in_numpy(*call.arrays))


@each_call(call for call in ALL if call.text.startswith(NEED_VALUES))
def test_a_call_that_needs_values_says_so(call):
    with pytest.raises(PreconditionNotMet):
        phi.jit(lambda *x: call(*x))(*call.arrays)
    with pytest.raises(PreconditionNotMet):
        phi.vmap(lambda *x: call(*x))(*(x[None] for x in call.arrays))
