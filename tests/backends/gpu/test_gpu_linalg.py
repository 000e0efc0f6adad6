"""The GPU's linear algebra, against NumPy, SciPy and the CPU's LAPACK."""

import itertools
from functools import partial

import numpy as np
import pytest
import scipy.linalg
from accuracy import (
    COUNT,
    LAYOUTS,
    assert_as_good,
    by_lapack,
    hard_matrices,
    outputs_of,
    relative,
    skew,
)
from gpu_cases import (
    DTYPES,
    FEW,
    FLAGS,
    MEDIUM,
    SOLVERS,
    SOME,
    SPECTRAL,
    Case,
    assert_same_bits,
    cases,
    each_case,
    huge,
    large_cases,
    unpacked,
    without_medium_kernels,
)
from support import (
    Backend,
    adjoint,
    assert_close,
    dominant,
    each,
    host,
    inner,
    positive_definite,
    rand,
    why_unavailable,
    widened,
)

import phi
from phi.backends.gpu.large import routes
from phi.backends.gpu.medium import configs
from phi.errors import InvalidArgument, LinAlgError

if why_unavailable("gpu"):
    pytest.skip("needs a GPU", allow_module_level=True)

pytestmark = pytest.mark.optimised


@pytest.fixture(autouse=True)
def _follow_the_route(request, monkeypatch):
    """Whatever its count, a case goes to the libraries singly or as a batch, or to our blocks."""
    case = getattr(request.node, "callspec", None) and request.node.callspec.params.get("case")
    if case and case.route in ("loop", "batch"):
        without_medium_kernels(monkeypatch)
        for name in dir(routes):
            if name.startswith("loops_"):
                monkeypatch.setattr(routes, name, lambda *_: case.route == "loop")
    elif case and case.route:
        monkeypatch.setattr(configs, "_MAX_MATMUL_CUBES", 4096)  # for a batch of 131


def is_small(gpu, case):
    return case.kernel(gpu, *case.inputs(2)) == f"{case.name}_small"


@each("name", FLAGS)
def test_the_small_kernels_take_every_size_up_to_32(gpu, name):
    assert [str(case) for case in cases([name]) if case.n <= 32 and not is_small(gpu, case)] == []


@each("case", [*large_cases(MEDIUM)], ids=str)
def test_a_case_takes_its_route(gpu, case):
    assert case.kernel(gpu, *case.inputs(131)).endswith("_medium") == (case.route == "medium")


@each_case()
def test_values_are_right_and_their_bits_depend_on_nothing_else(gpu, case):
    inputs = case.inputs(131)
    outputs = case.run(gpu, *inputs)
    case.assert_right(outputs, *inputs)
    assert_same_bits(case.run(gpu, *inputs), outputs)
    for items in (np.arange(37) * 46 % 131, [77]):
        moved = case.run(gpu, *(x[items] for x in inputs))
        if is_small(gpu, case):
            assert_same_bits(moved, [y[items] for y in outputs])
        else:  # the routine depends on the count
            case.assert_right(moved, *(x[items] for x in inputs))


@each_case(["qr"], SOME)
def test_qr_of_hard_matrices(gpu, case):
    a = hard_matrices(*case.shape, case.dtype)

    def errors(q, r):
        assert np.array_equal(r, np.triu(r))
        if case.flags["mode"] != "r":
            return [relative(widened(q) @ r - a, a), skew(q)]
        size = np.abs(widened(a)).max(axis=(1, 2), keepdims=True).clip(1e-300)
        r, unit = r / size, a / size
        return [relative(adjoint(r) @ r - adjoint(unit) @ unit, np.ones_like(a))]

    assert_as_good(errors, case.op, a, backend=gpu, multiple=case.multiple)


@each_case(["svd"], SOME)
def test_svd_of_hard_matrices(gpu, case):
    a, k = hard_matrices(*case.shape, case.dtype), min(case.shape)

    def errors(u, s, vh):
        assert (s >= 0).all()
        assert (np.diff(s) <= 0).all()
        product = widened(u)[..., :k] * s[:, None] @ vh[:, :k]
        return [relative(product - a, a), np.maximum(skew(u), skew(adjoint(vh)))]

    assert_as_good(errors, case.op, a, backend=gpu, multiple=case.multiple)


@each_case(["eigh"], SOME)
def test_eigh_of_hard_matrices(gpu, case):
    a = hard_matrices(*case.shape, case.dtype) / 2
    a = a + adjoint(a)

    def errors(w, v):
        assert (np.diff(w) >= 0).all()
        return [relative(widened(a) @ v - widened(v) * w[:, None], a), skew(v)]

    assert_as_good(errors, case.op, case.masked(a), backend=gpu, multiple=case.multiple)


@each_case(["eigvalsh", "svdvals"], SOME)
def test_spectra_of_hard_matrices(gpu, case):
    a = hard_matrices(*case.shape, case.dtype) / 2
    a = case.masked(a + adjoint(a)) if case.name == "eigvalsh" else a
    exact, values = case.expected(a)[0][:, None], gpu.call(case.op, a)[:, None]
    assert relative(values - exact, exact.astype(values.dtype)).max() <= 8 + case.n


def grades(count, n, dtype):
    """Powers of two over a range far wider than the precision: falling, rising and shuffled."""
    exponents = np.linspace(0, -32 if np.finfo(dtype).bits == 32 else -110, n).round()
    orders = np.random.default_rng(n).permuted(np.tile(exponents, (count, 1)), axis=1)
    orders[:2] = exponents, exponents[::-1]
    return 2**orders


def accurate_singular_values(a):
    """By LAPACK's Jacobi driver, which is real only. As a real matrix, each value comes twice."""
    a = a if a.shape[1] >= a.shape[2] else a.mT
    doubled = np.block([[a.real, -a.imag], [a.imag, a.real]])
    found = [scipy.linalg.lapack.dgejsv(x, joba=2, jobr=0, jobp=0) for x in doubled]
    return np.array([values[::2] * work[0] / work[1] for values, _, _, work, *_ in found])


def assert_each_value_is_close(gpu, case, a, want):
    for items in (slice(None), slice(1)):
        values = case.run(gpu, a[items])[case.name == "svd"]
        np.testing.assert_allclose(values, want[items], (32 + 2 * case.n) * np.finfo(a.dtype).eps)


@each_case(["eigh", "eigvalsh"], SOME)
def test_a_graded_definite_matrix_keeps_its_small_eigenvalues(gpu, case):
    count = 259 if case.n <= 8 else 5
    scale = grades(count, case.n, case.dtype)[..., None]
    a = positive_definite(count, case.n, case.n, dtype=case.dtype)
    want = accurate_singular_values(scale * np.linalg.cholesky(widened(a)))[:, ::-1] ** 2
    assert_each_value_is_close(gpu, case, case.masked(scale * a * scale.mT), want)


@each("case", [*large_cases(["eigh"])], ids=str)
def test_graded_matrices_among_others(gpu, case):
    (a,) = case.inputs(6)  # indefinite
    a[::2] = case.masked(positive_definite(3, case.n, case.n, dtype=case.dtype))
    a[:, range(case.n), range(case.n)] = abs(a.diagonal(0, 1, 2))
    scale = grades(4, case.n, case.dtype)[..., None]
    a[2:] *= scale * scale.mT
    for items in (slice(None), [3], [2]):
        case.assert_right(case.run(gpu, a[items]), a[items])


BY_JACOBI = [case for case in large_cases(["svd", "svdvals"]) if case.route == "batch"]


@each("case", [*cases(["svd", "svdvals"], SOME), *BY_JACOBI], ids=str)
@each("axis", [1, 2], ids=["rows", "columns"])
def test_a_graded_matrix_keeps_its_small_singular_values(gpu, case, axis):
    a = dominant(9, *case.shape, dtype=case.dtype)
    scale = np.expand_dims(grades(9, a.shape[axis], case.dtype), 3 - axis)
    if a.shape[axis] > min(case.shape):  # let the well-conditioned square have the largest scales
        scale = -np.sort(-scale, axis)
    a = (a * scale).astype(case.dtype)
    assert_each_value_is_close(gpu, case, a, accurate_singular_values(widened(a)))


PIVOTED = [case for case in (*cases(["lu"], SOME), *large_cases(["lu"])) if case.flags["pivot"]]


@each("case", PIVOTED, ids=str)
def test_lu_of_hard_matrices(gpu, case):
    a = hard_matrices(*case.shape, case.dtype)

    def errors(out, pivots, _):
        p, lower, upper = unpacked(widened(out), pivots)
        assert np.abs(lower).max() <= (1.4143 if case.dtype.kind == "c" else 1.0001)
        return [relative(p @ lower @ upper - a, a)]

    assert_as_good(errors, case.op, a, backend=gpu, multiple=case.multiple)


@each("case", PIVOTED, ids=str)
def test_pivots_are_lapacks(gpu, case):
    # Eliminating a graph's incidence matrix makes only 0, 1 and -1: exact ties, and zero pivots.
    m, n = case.shape
    heads, tails = np.random.default_rng(0).integers(0, m + 1, (2, 131, 1, n))
    rows = np.arange(m)[:, None]
    a = (rows == heads).astype(case.dtype) - (rows == tails)
    for got, want in zip(case.run(gpu, a), by_lapack(phi.lu, a), strict=True):
        assert_close(got, want, ulps=0)
    # In single precision, rounding may decide a rare near tie the other way.
    a = rand(131, m, n, dtype=case.dtype)
    differing = (case.run(gpu, a)[1] != by_lapack(phi.lu, a)[1]).any(axis=1)
    assert differing.sum() <= (np.finfo(case.dtype).bits == 32)


def hard_definite(n, dtype):
    root, eps = widened(hard_matrices(n, n, dtype)), float(np.finfo(dtype).eps)
    size = np.abs(root).max(axis=(1, 2), keepdims=True)
    size = np.where(size, size, 1)
    gram = (root / size) @ adjoint(root / size) / n
    gram = (gram + adjoint(gram)) / 2
    return ((gram + np.eye(n) * (8 * n * eps * gram + eps**4)) * size).astype(dtype)


@each_case(["cholesky"], SOME)
def test_cholesky_of_hard_matrices(gpu, case):
    a = hard_definite(case.n, case.dtype)

    def errors(factor):
        lower = widened(adjoint(factor) if case.flags["upper"] else factor)
        return [relative(lower @ adjoint(lower) - a, a)]

    assert_as_good(errors, case.op, case.masked(a), backend=gpu, multiple=case.multiple)


@each_case([*SOLVERS, "inverse"], SOME)
@np.errstate(all="ignore")
def test_solutions_of_hard_systems(gpu, case):
    n, dtype = case.n, case.dtype
    given = hard_matrices(n, n, dtype)
    if case.name == "cholesky_solve":
        (given,) = by_lapack(partial(phi.cholesky, **case.flags), hard_definite(n, dtype))
    given = case.masked(given)
    a = case.matrix(given, given)
    b = (a @ rand(len(a), n, case.columns, dtype=dtype)).astype(dtype)
    b, inputs = (np.eye(n), [given]) if case.name == "inverse" else (b, case.operands(given, b))
    unit = a / np.abs(a).max(axis=(1, 2), keepdims=True).clip(1e-300)
    is_regular = np.linalg.cond(unit) < 0.01 / np.finfo(dtype).eps
    with phi.errstate(linalg="nan"):
        solutions = case.run(gpu, *inputs)[0], by_lapack(case.op, *inputs)[0]
        by_us, by_them = (np.isfinite(x).all(axis=(1, 2)) for x in solutions)
        # Whether a pivot of a singular matrix comes to exactly zero is up to the rounding.
        assert by_us[by_them & is_regular].all()

        def errors(x):
            size = np.abs(widened(x)).max(axis=(1, 2), keepdims=True).clip(1e-300)
            return [relative(a @ (x / size) - b / size, a.astype(dtype))[by_us & by_them]]

        assert_as_good(errors, case.op, *inputs, backend=gpu, multiple=case.multiple)


@each_case(["det", "slogdet"], SOME)
@np.errstate(all="ignore")
def test_determinants_leave_the_range_only_if_they_must(gpu, case):
    n, limits, (a,) = case.n, np.finfo(case.dtype), case.inputs(37)
    high, low, half = limits.maxexp - 3, limits.minexp - 3, n // 2
    apart = [high] * half + [-high] * half + [0] * (n % 2)
    for exponents in (apart, apart[::-1], [high] * n, [low] * n):
        scaled = times_power(a, np.array(exponents))
        rounded = widened(times_power(scaled, -np.array(exponents)))
        found = case.run(gpu, scaled)
        if case.name == "slogdet":
            sign, logarithm = np.linalg.slogdet(rounded)
            assert_close(found[0], sign, case.dtype, ulps=64 + 2 * n)
            want = logarithm + sum(exponents) * np.log(2)
            room = (64 + 2 * n) * limits.eps
            np.testing.assert_allclose(found[1], want, rtol=8 * limits.eps, atol=room)
        else:
            want = times_power(np.linalg.det(rounded), sum(exponents)).astype(case.dtype)
            is_finite = np.isfinite(want)
            assert np.array_equal(np.isinf(found[0]), ~is_finite)
            assert_close(found[0][is_finite], want[is_finite], ulps=64 + 2 * n)


def times_power(x, exponent):
    out = np.empty_like(x)
    out.real = np.ldexp(x.real, exponent)
    if x.dtype.kind == "c":
        out.imag = np.ldexp(x.imag, exponent)
    return out


# The power of the scale that each output takes, when every operand takes it once.
DEGREES = {
    "cholesky": [0.5],
    "cholesky_solve": [-1],
    "triangular_solve": [0],
    "solve": [0],
    "inverse": [-1],
    "qr": [0, 1],
    "eigh": [1, 0],
    "eigvalsh": [1],
    "svd": [0, 1, 0],
    "svdvals": [1],
}


@each_case([*DEGREES, "lu"], FEW)
def test_matrices_near_overflow_and_subnormal_ones(gpu, case):
    limits, is_unit = np.finfo(case.dtype), case.flags.get("unitriangular")
    degrees = DEGREES.get(case.name) or [1 - np.tri(*case.shape, -1, dtype=int), 0, 0]
    lowest = limits.minexp - (0 if np.min(degrees[0]) < 0 else 4)  # or an inverse would overflow
    for exponent in (limits.maxexp - (6 if case.name in SPECTRAL else 4), lowest):
        inputs = case.inputs(37)
        shifts = [0, exponent] if is_unit else [exponent] * len(inputs)
        scaled = list(map(times_power, inputs, shifts))
        outputs = [
            times_power(y, -np.int64(exponent * (degree + bool(is_unit))))
            if y.dtype.kind != "i"
            else y
            for y, degree in zip(case.run(gpu, *scaled), degrees, strict=True)
        ]
        rounded = [times_power(x, -shift) for x, shift in zip(scaled, shifts, strict=True)]
        # The libraries multiply by a pivot's reciprocal, as OpenBLAS does, and that may overflow.
        may_overflow = exponent < 0 and case.name in (*SOLVERS, "lu") and not is_small(gpu, case)
        may_overflow &= case.route != "medium" or case.name == "solve"
        if not (may_overflow and np.isnan(outputs[0]).any(axis=(1, 2)).all()):
            case.assert_right(outputs, *rounded, ulps=64 if exponent > 0 else 512)


@each_case([name for name in FLAGS if name != "lu_unpack"], FEW)
@np.errstate(all="ignore")
def test_a_faulty_item_is_named_and_harms_no_other(gpu, case):
    # A loop has no warps or blocks for a long batch to cross.
    faulty = [0, 5, 6, 9, 12] if case.route == "loop" else [0, 5, 6, 64, 130]
    clean = case.inputs(faulty[-1] + 1)
    others, before = np.delete(np.arange(faulty[-1] + 1), faulty), case.run(gpu, *clean)
    for fault in (0, np.nan, np.inf):
        inputs = [x.copy() for x in clean]
        for item, place in zip(faulty, itertools.cycle([1, 0, -1])):
            a, j = inputs[case.matrix_position][item], place % min(case.shape)
            a[j], a[:, j] = fault, fault
        if case.name in (*SOLVERS, "inverse"):
            fails = fault == 0 and not case.flags.get("unitriangular")
        else:
            fails = case.name == "cholesky" or (case.name in SPECTRAL and fault != 0)
        if fails:
            with pytest.raises(LinAlgError) as on_cpu:
                case.op(*inputs)
            with pytest.raises(LinAlgError) as caught:
                case.run(gpu, *inputs)
            assert caught.value.indices == [(item,) for item in faulty]
            assert str(caught.value) == str(on_cpu.value)
            with pytest.raises(LinAlgError) as caught, phi.errstate(linalg="defer"):
                case.run(gpu, *inputs)
            assert caught.value.indices == [(item,) for item in faulty]
        with phi.errstate(linalg="nan" if fails else "raise"):
            after = case.run(gpu, *inputs)
        assert_same_bits([y[others] for y in after], [y[others] for y in before])
        of_faulty = np.hstack([y[faulty].reshape(len(faulty), y[0].size) for y in after])
        if fails:
            assert np.isnan(of_faulty).all()
        elif np.isnan(fault):
            assert np.isnan(of_faulty).any(axis=1).all()
        elif fault == 0 and case.name in ("det", "slogdet", "lu"):
            assert np.array_equal(after[-1][faulty], outputs_of(case.op(*inputs))[-1][faulty])
    assert_same_bits(case.run(gpu, *clean), before)  # the failure flag is not left set


@each_case(["lu_unpack"], FEW)
def test_a_pivot_out_of_range_is_refused(gpu, case):
    a, pivots = case.inputs(37)
    for wrong in (0, -1, case.shape[0] + 1, 2**31 - 1, -(2**31)):
        pivots[36, -1] = wrong
        with pytest.raises(InvalidArgument, match=rf"got {wrong} at index \[36, "):
            case.run(gpu, a, pivots)


# Even sides are loaded in wide packs, which an odd layout must turn off.
ONE_EACH = [Case(name, n) for name, n in zip(FLAGS, itertools.cycle([8, 4, 16, 13, 32, 21]))]
ONE_LARGE_EACH = [Case(name, 68 + i % 4, "batch") for i, name in enumerate(FLAGS)]
ONE_LARGE_EACH += [case for case in large_cases(MEDIUM) if case.route == "medium"]


@each("case", ONE_EACH + ONE_LARGE_EACH, ids=str)
@each("layout", [*LAYOUTS, "one for all"])
def test_layout_changes_nothing(gpu, case, layout):
    inputs = case.inputs(COUNT)
    if layout in LAYOUTS:
        arrays = [LAYOUTS[layout](gpu.array(x)) for x in inputs]
    else:
        arrays = [gpu.xp.broadcast_to(gpu.array(x[:1]), x.shape) for x in inputs]
        inputs = [x[:1].repeat(COUNT, axis=0) for x in inputs]
    outputs = [host(y) for y in outputs_of(case.op(*arrays))]
    rank = 1 + (layout == "uneven batch")
    case.assert_right([y.reshape(COUNT, *y.shape[rank:]) for y in outputs], *inputs)
    for array, x in zip(arrays, inputs, strict=True):
        np.testing.assert_array_equal(host(array).reshape(x.shape), x)
    if is_small(gpu, case):  # a few items are read by the kernel for C order
        few = slice(3 if rank == 2 else 37)
        found = outputs_of(case.op(*(x[few] for x in arrays)))
        assert_same_bits(map(host, found), [y[few] for y in outputs])


@each("name", [*SOLVERS, "matmul", "lu_unpack"])
@each("batches", [((), (37,)), ((37,), (1,)), ((5, 1), (7,)), ((3, 1, 2), (4, 1))], ids=str)
@each(("n", "is_vendors"), [(7, False), (68, False), (68, True)])
def test_broadcast_operands(gpu, name, batches, n, is_vendors, monkeypatch):
    if is_vendors:
        without_medium_kernels(monkeypatch)
    case, whole = Case(name, n), np.broadcast_shapes(*batches)
    pairs = list(zip(case.inputs(37), batches, strict=True))
    inputs = [x[: np.prod(batch, dtype=int)].reshape(batch + x.shape[1:]) for x, batch in pairs]
    copies = [
        np.broadcast_to(given, whole + x.shape[1:]).reshape(-1, *x.shape[1:])
        for given, (x, _) in zip(inputs, pairs, strict=True)
    ]
    outputs = case.run(gpu, *inputs)
    assert all(y.shape[:-2] == whole for y in outputs)
    case.assert_right([y.reshape(len(copies[0]), *y.shape[-2:]) for y in outputs], *copies)


@each("name", [*SOLVERS, "matmul"])
@each("n", [13, 68, 69, 73, 74])
@each("is_vendors", [False, True])
def test_a_vector_on_the_right_and_no_batch(gpu, name, n, is_vendors, monkeypatch):
    if is_vendors:
        without_medium_kernels(monkeypatch)
    case = Case(name, n)
    inputs = case.inputs(37)
    a, vector = inputs[case.matrix_position], inputs[1 - case.matrix_position][0, :, 0]
    for matrices in (a, a[0]):
        (got,) = case.run(gpu, *case.operands(matrices, vector))
        case.assert_right([got[..., None]], *case.operands(matrices, vector[:, None]))


@each("name", [*SOLVERS, "matmul"])
def test_more_right_hand_sides_than_a_warp_has_lanes(gpu, name):
    case = Case(name, 3)
    case.columns = 70
    inputs = case.inputs(37)
    case.assert_right(case.run(gpu, *inputs), *inputs)


def test_a_failure_is_indexed_in_the_broadcast_batch(gpu):
    case = Case("solve", 7)
    a, b = case.inputs(7)
    a[3] = 0
    with pytest.raises(LinAlgError) as caught:
        case.run(gpu, a[:5, None], b)
    assert caught.value.indices == [(3, j) for j in range(7)]


def derivative(backend, case, order):
    """A gradient, or that of its projection. QR's loss takes Q, R or both, by turns."""

    def projection(y, seed):
        return inner(y, backend.array(rand(*y.shape, dtype=y.dtype, seed=seed)))

    def loss(x):
        outputs = [y for y in outputs_of(case.op(x)) if y.size]
        used = [outputs, outputs[:1], outputs, outputs[-1:], outputs][case.n % 5]
        return sum(projection(y, i) for i, y in enumerate(used))

    gradient = phi.grad(loss)
    return gradient if order == 1 else phi.grad(lambda x: projection(gradient(x), 2))


def assert_derivative_is_the_cpus(gpu, case, order, count=37):
    (a,) = case.inputs(count)
    got = gpu.call(derivative(gpu, case, order), a)
    want = derivative(Backend("cpu"), case, order)(a)
    assert np.isfinite(want).all()
    assert_close(got, want, ulps=256)


@each_case(["cholesky", "qr"], SOME)
def test_gradients_are_the_cpus(gpu, case):
    assert_derivative_is_the_cpus(gpu, case, 1)


def assert_medium_pullback_is_the_cpus(gpu, name, op, a, seeds):
    def pulled(backend):
        outputs, pullback = phi.vjp(op, backend.array(a))
        given = [None if seed is None else backend.array(seed) for seed in seeds]
        return host(pullback(given if isinstance(outputs, tuple) else given[0])[0])

    with phi.profile(show=False) as profile:
        got = pulled(gpu)
    assert f"{name}_grad_medium" in [row.kernel for row in profile.rows]
    assert_close(got, pulled(Backend("cpu")), ulps=256)


@each("dtype", DTYPES)
@each(("n", "upper"), [(65, False), (96, True), (231, False), (225, True)])
def test_medium_gradients_of_cholesky(gpu, dtype, n, upper):
    a, is_read = positive_definite(2, 2, n, n, dtype=dtype), np.tri(n, dtype=bool)
    seed = np.where(is_read.T if upper else is_read, rand(2, 2, n, n, dtype=dtype), np.nan)
    op = partial(phi.cholesky, upper=upper)
    assert_medium_pullback_is_the_cpus(gpu, "cholesky", op, a, [seed])


@each("dtype", DTYPES)
@each("shape", [(70, 70), (161, 45), (65, 1)], ids=str)
@each("used", ["q", "r", "qr"])
def test_medium_gradients_of_qr(gpu, dtype, shape, used):
    a, n = dominant(3, *shape, dtype=dtype), shape[1]
    q_seed = rand(3, *shape, dtype=dtype, seed=1)
    r_seed = np.where(np.tri(n, k=-1, dtype=bool), np.nan, rand(3, n, n, dtype=dtype, seed=2))
    seeds = [q_seed if "q" in used else None, r_seed if "r" in used else None]
    assert_medium_pullback_is_the_cpus(gpu, "qr", phi.qr, a, seeds)


@each("case", [Case("cholesky", 3), Case("cholesky", 8), Case("qr", 2), Case("qr", 12)], ids=str)
def test_second_derivatives_are_the_cpus(gpu, case):
    assert_derivative_is_the_cpus(gpu, case, 2)


@each("n", [8, 68])
def test_the_gradient_of_qr_names_the_singular_items(gpu, n):
    case = Case("qr", n)
    (a,) = case.inputs(37)
    a[[4, 36], :, 2] = 0
    with pytest.raises(LinAlgError) as caught:
        gpu.call(derivative(gpu, case, 1), a)
    assert caught.value.indices == [(4,), (36,)]


@each("case", ONE_EACH + ONE_LARGE_EACH, ids=str)
def test_work_follows_the_callers_stream(gpu, case):
    cupy, inputs = gpu.xp, [gpu.array(x) for x in case.inputs(37)]
    functions = [case.op, *[derivative(gpu, case, 1)] * (case.name in ("cholesky", "qr"))]
    busy = cupy.ones((4096, 4096))
    for function, mode in itertools.product(functions, ["raise", "nan"]):
        want = [host(y) for y in outputs_of(function(*inputs))]
        with cupy.cuda.Stream(non_blocking=True), phi.errstate(linalg=mode):
            late = [cupy.zeros_like(x) for x in inputs]
            busy @ busy @ busy
            for target, x in zip(late, inputs, strict=True):
                target[...] = x  # a kernel on any other stream would still see zeros
            assert_same_bits([host(y) for y in outputs_of(function(*late))], want)


@huge
def test_a_batch_of_more_than_2_to_the_31_elements(gpu):
    """One test, since two of these at once might not fit. It needs 26 GB."""
    cupy = gpu.xp
    for n in (4, 32):
        ends = gpu.array(positive_definite(2, 74, n, n, dtype="float32"))
        x = cupy.empty((2**31 // n**2 + 37, n, n), "float32")
        x[...] = cupy.eye(n, dtype="float32")
        x[:74], x[-74:] = ends[0], ends[1]  # the second lies across element 2^31
        for op in (phi.cholesky, phi.qr, phi.det, lambda a: phi.solve(a, a.swapaxes(-1, -2))):
            found = [cupy.stack([y[:74], y[-74:]]) for y in outputs_of(op(x))]
            for got, want in zip(found, outputs_of(op(ends)), strict=True):
                assert cupy.array_equal(got, want)
        x[-2] = 0
        with pytest.raises(LinAlgError) as caught:
            phi.cholesky(x)
        assert caught.value.indices == [(len(x) - 2,)]
        del x, caught
        cupy.get_default_memory_pool().free_all_blocks()


@each("name", FLAGS)
def test_every_kernel_for_the_sanitizer(gpu, name, monkeypatch):
    """Arrays come straight from the driver, since the pool's spare bytes would hide an overrun."""
    cuda = gpu.xp.cuda
    with cuda.using_allocator(lambda size: cuda.MemoryPointer(cuda.Memory(size), 0)):
        for case in (*cases([name], FEW), Case(name, 34 if name in SPECTRAL else 68)):
            inputs = case.inputs(37 if case.n <= 8 else 3)
            case.assert_right(case.run(gpu, *inputs), *inputs)
            if name in ("cholesky", "qr"):
                assert_derivative_is_the_cpus(gpu, case, 1, len(inputs[0]))
        (case,) = (case for case in ONE_EACH if case.name == name)
        for inputs in map(case.inputs, (5, 131)):
            arrays = [LAYOUTS["reversed"](gpu.array(x)) for x in inputs]
            case.assert_right(case.run(gpu, *arrays), *inputs)
        for n in (141, 202, 69) if name in MEDIUM else ():
            if n == 69:
                without_medium_kernels(monkeypatch)
            case = Case(name, n)
            inputs = case.inputs(2)
            case.assert_right(case.run(gpu, *inputs), *inputs)
