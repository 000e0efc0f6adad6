"""Every elementwise op against NumPy or SciPy, in every dtype and at the awkward values."""

import numpy as np
import pytest
import scipy.special as sp
from support import assert_close, each, host

import phi
from phi.core import dtypes
from phi.core.dispatch import registry

SAME_NAME = """
add subtract multiply divide floor_divide remainder pow negative positive square sqrt cbrt exp
exp2 expm1 log log2 log10 log1p logaddexp hypot sin cos tan asin acos atan atan2 sinh cosh tanh
asinh acosh atanh abs floor ceil trunc maximum minimum equal not_equal less_equal greater_equal
bitwise_and bitwise_or bitwise_xor bitwise_not bitwise_left_shift bitwise_right_shift logical_and
logical_or logical_xor logical_not isnan isinf isfinite
""".split()
NUMPY_NAMES = [name for name in dtypes.NAMES if name != "bfloat16"]  # see test_bfloat16.py
UFUNCS = {name: getattr(np, name) for name in SAME_NAME} | {
    "less_than": np.less,
    "greater_than": np.greater,
}
OTHERS = {
    "reciprocal": lambda x: 1 / x,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": sp.expit,
    "erf": sp.erf,
    "erfc": sp.erfc,
    "lgamma": sp.gammaln,
    "sign": np.sign,
    "angle": np.angle,
    "round": np.round,
}
REALS = [0.0, 0.1, -0.75, 1.0, -1.0, 2.5, -7.0, 1e-3, 100.0, np.inf, -np.inf, np.nan]
VALUES = {
    "b": [False, True],
    "u": [0, 1, 2, 7, 70, 127],
    "i": [0, 1, -1, 2, -7, 70, 127, -127],
    "f": REALS,
    "c": [0.5 + 0.25j, -2 + 1j, -0.5 - 3j, 1e-3j + 1e-3, 3 - 0.5j],
}


def assert_each_close(got, want, ulps=16):
    """Unlike `assert_close`, hold small elements to their own precision."""
    assert (got.shape, got.dtype) == (want.shape, want.dtype)
    info = np.finfo(got.dtype if got.dtype.kind in "fc" else float)
    np.testing.assert_allclose(got, want, rtol=ulps * float(info.eps), atol=float(info.tiny))


@each("name", UFUNCS | OTHERS)
@np.errstate(all="ignore")
def test_values_in_every_dtype(backend, name):
    op = registry.get_op(name)
    for dtype in (np.dtype(name) for name in op.dtypes if name in NUMPY_NAMES):
        x = np.array(VALUES[dtype.kind], dtype)
        inputs = [x, x[:, None]][: len(op.inputs)]
        if name == "pow" and dtype.kind in "iu":
            inputs[1] = np.arange(4, dtype=dtype)[:, None]
        got = backend.call(op.function, *inputs)
        if name in UFUNCS and (dtype.kind != "b" or name not in ("floor", "ceil", "trunc")):
            assert got.dtype == UFUNCS[name](*inputs).dtype
        wide = np.promote_types(dtype, "float64") if dtype.kind in "fc" else dtype
        if name == "sign" and dtype.kind == "b":
            want = x
        else:
            want = (UFUNCS | OTHERS)[name](*(item.astype(wide) for item in inputs))
        # A complex log1p near 0 has the absolute accuracy of log(1 + x), in NumPy too.
        if name == "log1p" and dtype.kind == "c":
            assert_close(got, want, dtype)
        else:
            assert_each_close(got, want.astype(got.dtype))


@each("dtype", NUMPY_NAMES)
def test_small_integers_and_bools_are_promoted_as_in_numpy(backend, dtype):
    x = np.ones(2, dtype)
    for name in ("exp", "sin", "sum", "mean", "cumsum", "prod", "var", "std"):
        assert backend.call(getattr(phi, name), x).dtype == getattr(np, name)(x).dtype
    assert_close(backend.call(phi.cast, x, "bool"), [True, True])


def test_integer_comparisons_are_exact(backend):
    big = np.array([2**53 + 1, -1]), np.array([2**53, 2**64 - 1], "uint64")
    assert backend.call(phi.equal, *big).tolist() == [False, False]
    assert backend.call(phi.less_than, *big).tolist() == [False, True]
    assert backend.call(phi.greater_than, np.array([0, 255], "uint8"), -1).all()
    assert backend.call(phi.less_than, big[1], 2**64).all()
    assert backend.call(phi.less_than, big[1], 2**64 - 1).tolist() == [True, False]


def test_integers_cannot_be_raised_to_negative_powers(backend):
    with pytest.raises(phi.errors.InvalidArgument, match="negative powers"):
        backend.call(phi.pow, np.array([2, 3]), np.array([1, -1]))


def test_complex_powers_of_zero(backend):
    assert_close(backend.call(phi.pow, np.zeros(3, complex), np.arange(3)), [1, 0, 0j])
    assert_close(backend.call(phi.grad(lambda z: phi.real(z**2 + z**1)), np.array(0j)), 1 + 0j)


def test_special_functions_and_clip(backend):
    x = np.array([0.3, 1.0, 7.5, -2.5])
    assert_each_close(backend.call(phi.digamma, x), sp.digamma(x), ulps=64)
    assert_each_close(backend.call(phi.polygamma, x, 2), sp.polygamma(2, x), ulps=4096)
    for low, high in [(0, 5), (None, 1), (0.5, None), (None, None), (5, 0)]:
        assert_close(backend.call(phi.clip, x, low, high), np.clip(x, low, high))


@each(
    "function,x,slope",
    [
        (phi.tanh, 30.0, 4 * np.exp(-60)),
        (phi.tanh, 1000.0, 0.0),
        (phi.sigmoid, 50.0, np.exp(-50)),
        (phi.sigmoid, -1000.0, 0.0),
        (phi.expm1, -50.0, np.exp(-50)),
        (phi.atan, 1e155, 1e-310),
        (phi.asinh, -1e200, 1e-200),
        (phi.acosh, 1e200, 1e-200),
        (phi.erf, 1e200, 0.0),
        (phi.abs, 0.0, 0.0),
        (phi.abs, -np.inf, -1.0),
        (phi.abs, 3e-200 + 4e-200j, 0.6 + 0.8j),
        (phi.abs, 0j, 0j),
        (phi.angle, 0j, 0j),
        (phi.angle, 1e200 + 0j, 1e-200j),
        (lambda y: 1e200 / y, 1e200, -1e-200),
        (lambda y: 1e-200 / y, 1e-200, -1e200),
        (lambda x: phi.hypot(x, 4e200), 3e200, 0.6),
        (lambda x: phi.hypot(x, 0), 0.0, 0.0),
        (lambda x: phi.atan2(x, 1e-200), 1e-200, 5e199),
        (lambda x: phi.logaddexp(x, -np.inf), -np.inf, 0.5),
        (lambda x: phi.logaddexp(x, 1000), 1000.0, 0.5),
        (lambda x: phi.maximum(x, x), 1.0, 1.0),
        (lambda x: phi.minimum(x, 1), 1.0, 0.5),
        (lambda x: phi.clip(x, 0, 1), 2.0, 0.0),
        (lambda x: phi.floor(x) + phi.sign(x) + x // 2 + x % 2, 1.5, 1.0),
    ],
)
def test_gradients_at_extreme_zero_and_tied_points(backend, function, x, slope):
    assert_each_close(backend.call(phi.grad(function), np.array(x)), np.array(slope), ulps=128)
    if not np.iscomplexobj(x):
        with np.errstate(all="ignore"):
            assert not np.isnan(host(phi.grad(phi.grad(function))(backend.array(x))))


def test_lgamma_of_a_subnormal_number(backend):
    x = np.array([5e-324, -1e-310, 0, -np.inf, 3])
    wanted = np.array([-np.log(5e-324), -np.log(1e-310), np.inf, -np.inf, np.log(2)])
    for lgamma in phi.lgamma, phi.jit(phi.lgamma):
        assert_each_close(backend.call(lgamma, x), wanted)
