"""Fused elementwise ops: special values agree exactly with the plain call, and others closely."""

import itertools

import numpy as np
import pytest
from compiled import kernel_runs
from support import each, usually

import phi
from phi.core.dispatch.registry import get_op

pytestmark = [
    pytest.mark.usefixtures("each_target"),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),  # NumPy's, in the plain call
]

INEXACT = ["float64", "float32", "complex128", "complex64"]
EXACT = ["bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
ARITHMETIC = """
    add subtract multiply divide negative positive square reciprocal abs sign copysign floor ceil
    trunc round floor_divide remainder maximum minimum real imag conj complex equal not_equal
    less_than less_equal greater_than greater_equal bitwise_and bitwise_or bitwise_xor bitwise_not
    bitwise_left_shift bitwise_right_shift logical_and logical_or logical_xor logical_not isnan
    isinf isfinite signbit sqrt nextafter
""".split()
TOTAL = """
    rsqrt hypot exp exp2 expm1 log log2 log10 log1p sigmoid logaddexp asin acos atan atan2 angle
    sinh cosh tanh asinh acosh atanh cbrt erf erfc
""".split()
PARTIAL = ["sin", "cos", "tan", "pow", "lgamma", "digamma"]  # which leave some input to the kernel
COMPLEX_TOTAL = """
    add subtract multiply divide negative positive square reciprocal abs round real imag conj equal
    not_equal logical_and logical_or logical_xor logical_not isnan isinf isfinite angle
""".split()
COMPLEX_PARTIAL = """
    sign sqrt rsqrt exp exp2 expm1 log log2 log10 sin cos tan sinh cosh tanh asin acos atan
    asinh acosh atanh pow
""".split()


def special(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        low, high, bits = np.iinfo(dtype).min, np.iinfo(dtype).max, 8 * dtype.itemsize
        given = [low, low + 1, -7, -2, -1, 0, 1, 2, 3, 7, bits - 1, bits, high - 1, high]
        return np.array([x for x in given if x >= low], dtype)
    limits = np.finfo(dtype)
    sizes = [0, limits.smallest_subnormal, 0.5, 1, 3, limits.max, np.inf]
    if dtype.kind == "f":
        sizes += [limits.tiny, 1e-20, 2, 2.5, 100, np.log(limits.max) + 0.3, 800, 1e6, 1e22]
    real = np.array([*sizes, *(-float(x) for x in sizes), np.nan], limits.dtype)
    return real if dtype.kind == "f" else pairs(real).T.copy().view(dtype).ravel()


def pairs(values):
    return np.array(list(itertools.product(values, repeat=2)), values.dtype).T


def call(name, x, y):
    return getattr(phi, name)(*(x, y)[: len(get_op(name).inputs)])


def accepted(names, x):
    found = []
    for name in names:
        try:
            call(name, x[:0], x[:0])
        except (phi.errors.PhiError, TypeError):
            continue
        found.append(name)
    return found


def disagreements(got, want, ulps):
    """Mark where they differ. A zero, an infinity or a NaN must be just that."""
    assert (got.dtype, got.shape) == (want.dtype, want.shape)
    if want.dtype.kind not in "fc":
        return got != want
    wrong, finite = np.zeros(want.shape, bool), np.nan_to_num(want, posinf=0, neginf=0)
    unit = np.spacing(np.maximum(abs(finite.real), abs(finite.imag)) / 2) * 2
    for a, b in ((got.real, want.real), (got.imag, want.imag)):
        is_same = ((a == b) & (np.signbit(a) == np.signbit(b))) | (np.isnan(a) & np.isnan(b))
        wrong |= ~is_same & ~((a != b) & (abs(a - b) <= ulps * unit))
    return wrong


def assert_agree(name, got, want, ulps, *args):
    wrong = np.flatnonzero(disagreements(got, want, ulps))[:5]
    assert not wrong.size, f"{name}{[x[wrong] for x in args]}: {got[wrong]}, not {want[wrong]}"


def run_fused(function, *args):
    compiled = phi.jit(function)
    with kernel_runs() as finished:
        results = compiled(*args)
    assert all(finished)
    assert "not fused" not in compiled.explain(*args)
    return results


@each(
    "dtype", usually(["float64", "float32", "complex64", "bool", "int8", "uint64"], INEXACT + EXACT)
)
def test_special_values(dtype):
    x, y = pairs(special(dtype))
    is_complex = x.dtype.kind == "c"
    names = COMPLEX_TOTAL if is_complex else ARITHMETIC + TOTAL * (dtype in INEXACT)
    names = [name for name in accepted(names, x) if call(name, x, y).dtype != "float16"]
    if x.itemsize == 1:
        names.remove("signbit")  # which NumPy takes in float16 too
    results = run_fused(lambda x, y: [call(name, x, y) for name in names], x, y)
    for name, got in zip(names, results, strict=True):
        ulps = 4 if name in TOTAL or is_complex else 0
        assert_agree(name, got, call(name, x, y), ulps, x, y)


def assert_each_agrees(function, ulps, *args):
    """One hard element makes a whole kernel give up, so each is tried alone."""
    compiled = phi.jit(function)
    with kernel_runs() as finished:
        got = [compiled(*(x[i : i + 1] for x in args)) for i in range(len(args[0]))]
    assert any(finished)
    assert_agree("at ", np.concatenate(got), function(*args), ulps, *args)


@each(
    ("name", "dtype"),
    usually(
        [
            *zip(PARTIAL, itertools.cycle(INEXACT[:2])),
            *zip(COMPLEX_PARTIAL, itertools.cycle(INEXACT[2:])),
        ],
        [
            *itertools.product(PARTIAL, INEXACT[:2]),
            *itertools.product(COMPLEX_PARTIAL, INEXACT[2:]),
        ],
    ),
)
def test_special_values_that_may_be_left_to_the_kernel(name, dtype):
    x = y = special(dtype)
    if name == "pow":
        x, y = pairs(x)[:, :: 1 if x.dtype.kind == "f" else usually(97, 7)]
    assert_each_agrees(lambda x, y: call(name, x, y), 16, x, y)


@each("order", [0, 1])
def test_polygamma_of_negative_numbers(order):
    x = np.append(special("float64"), -np.linspace(0, 30, 77))
    (got,) = run_fused(lambda x: [phi.polygamma(x, order)], x)
    np.testing.assert_allclose(got, phi.polygamma(x, order), 1e-12)


@each("dtype", ["float32", "float64"])
def test_any_power_of_two_scales_exactly(dtype):
    x, k = special(dtype)[:, None], np.append(np.arange(-2200, 2200, 3), [-(2**40), 2**40])
    (got,) = run_fused(lambda x, k: [phi.ops.times_power_of_two(x, k)], x, k)
    assert_agree("scaling", got, np.ldexp(x, k.clip(-9999, 9999)), 1)


@each("dtype", usually(["float32"], INEXACT))
def test_constant_powers(dtype):
    for power in usually([-1, 0, 0.5, 3], [-3, -2, -1, -0.5, 0, 0.5, 1, 1.5, 2, 3, 4, 7, 8, 9]):
        assert_each_agrees(lambda x, power=power: phi.pow(x, power), 16, special(dtype))


@each("dtype", usually(["float32"], INEXACT))
def test_rounding_to_decimals(dtype):
    x, places = (
        np.append(special(dtype), np.arange(-999, 999) ** 3 / 4000).astype(dtype),
        [-2, 1, 3, 20],
    )
    results = run_fused(lambda x: [phi.round(x, decimals) for decimals in places], x)
    for decimals, got in zip(places, results, strict=True):
        assert_agree(decimals, got, phi.round(x, decimals), 0, x)


@each("dtype", usually(["int64"], EXACT[1:]))
def test_integer_powers_wrap_round_and_refuse_negative_exponents(dtype):
    x, y = pairs(special(dtype))
    assert_each_agrees(lambda x, y: x**y, 0, x[y >= 0], y[y >= 0])
    if (y < 0).any():
        with pytest.raises(ValueError, match="negative"):
            phi.jit(lambda x, y: x**y)(x, y)


@each("source", usually(["float32", "int64"], INEXACT + EXACT))
@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
def test_casts(source):
    x = special(source)
    if x.dtype.kind == "f":
        edges = np.array([2.0**bits for bits in (7, 8, 15, 16, 31, 32, 63, 64)], source)
        edges = np.concatenate([edges, edges - 1, edges + 1, np.nextafter(edges, 0)])
        x = np.concatenate([x, edges, -edges])
    for dtype in usually(["bool", "uint8", "int32", "uint64", "complex64"], INEXACT + EXACT):
        compiled = phi.jit(lambda x, dtype=dtype: phi.cast(x, dtype))
        for element in x[:, None]:  # NumPy's result out of range depends on the length
            assert_agree(dtype, compiled(element), phi.cast(element, dtype), 0, element)


def long_sigmoid(x):
    return 1 / (1 + np.exp(-x))


REFERENCES = {
    **{name: getattr(np, name) for name in "exp exp2 expm1 log log2 log1p hypot".split()},
    **{name: getattr(np, name) for name in "sin cos tan sinh cosh tanh".split()},
    **{name: getattr(np, name) for name in "asin acos atan atan2 pow".split()},
    "sigmoid": long_sigmoid,
}


@each("dtype", ["float64", "float32"])
def test_elementary_functions_are_right_to_a_few_ulps(dtype):
    rng, count = np.random.default_rng(0), usually(2000, 200_000)
    turns = rng.integers(-600_000, 600_000, count) * (np.pi / 2)
    scattered = np.exp(rng.uniform(-80, 13, count)) * rng.choice([-1, 1], count)
    near_one = 1 + np.exp(rng.uniform(-36, 0, count)) * rng.choice([-1, 1], count)
    spread = [rng.uniform(-reach, reach, count) for reach in (1, 5, 110, 750)]
    x = np.concatenate([turns, scattered, near_one, *spread]).astype(dtype)
    y = rng.permutation(x)
    results = run_fused(lambda x, y: [call(name, x, y) for name in REFERENCES], x, y)
    for (name, reference), got in zip(REFERENCES.items(), results, strict=True):
        args = (x, y)[: getattr(reference, "nin", 1)]
        want = reference(*(a.astype(np.longdouble) for a in args)).astype(dtype)
        assert_agree(name, got, want, 4, *args)


@each("dtype", usually(["complex128"], INEXACT[2:]))
def test_complex_functions_are_right_to_a_few_ulps(dtype):
    rng, names = np.random.default_rng(0), COMPLEX_PARTIAL[:-1]
    parts = rng.normal(size=(5000, 2)) * np.exp(rng.uniform(-12, 2, (5000, 2)))
    z = np.append(parts.view(complex), np.exp(1j * parts[:, 0])).astype(dtype)
    results = run_fused(lambda z: [call(name, z, z) for name in names], z)
    for name, got in zip(names, results, strict=True):
        assert_agree(name, got, call(name, z, z), 8, z)


def test_lgamma_leaves_nothing_to_its_kernel():
    x = special("float64")
    assert_agree("lgamma", run_fused(phi.lgamma, x), phi.lgamma(x), 16, x)


def test_digamma_keeps_its_digits_near_its_zero():
    x = np.array([-0.5, 1.45, 1.46, 1.47, 1.5])
    assert_agree("digamma", run_fused(phi.digamma, x), phi.digamma(x), 16, x)
