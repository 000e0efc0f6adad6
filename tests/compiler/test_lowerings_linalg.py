"""Fused factorisations: ordinary matrices stay in the kernel, and hard ones fare as without it."""

import numpy as np
import pytest
from compiled import assert_fused, kernel_runs
from support import adjoint, each, inner, rand, usually

import phi
from phi.transforms import containers

pytestmark = [
    pytest.mark.usefixtures("each_target"),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),  # NumPy's, in the plain call
]

DTYPES = ["float64", "float32", "complex128", "complex64"]
MODES = ["raise", "nan", "defer"]
COUNT = 70  # long enough to be a loop, and no multiple of a vector's length


def right_side(a):
    return rand(a.shape[-2], 2, dtype=a.dtype) + np.zeros((1, 1, 1), a.dtype)


def eigh(a):
    """The phases of the vectors are unspecified, and so is their basis at a tie."""
    w, v = phi.eigh(a)
    return w, (v * w[..., None, :]) @ v.conj().mT, v.conj().mT @ v


def svd(a, full_matrices=False):
    (u, s, vh), k = phi.svd(a, full_matrices), min(a.shape[-2:])
    return s, (u[..., :k] * s[..., None, :]) @ vh[..., :k, :], u.conj().mT @ u, vh @ vh.conj().mT


SQUARE = {
    "cholesky": phi.cholesky,
    "solve": lambda a: phi.solve(a, right_side(a)),
    "triangular_solve": lambda a: phi.triangular_solve(a, right_side(a)),
    "cholesky_solve": lambda a: phi.cholesky_solve(right_side(a), a),
    "lu_solve": lambda a: phi.lu_solve(right_side(a), *phi.lu(a)[:2]),
    "inverse": phi.inverse,
    "det": phi.det,
    "slogdet": phi.slogdet,
    "eigh": eigh,
    "eigvalsh": phi.eigvalsh,
}
ANY_SHAPE = {
    "lu": phi.lu,
    "qr": phi.qr,
    "complete_qr": lambda a: phi.qr(a, "complete"),
    "svd": svd,
    "full_svd": lambda a: svd(a, full_matrices=True),
    "svdvals": phi.svdvals,
    "pinv": phi.pinv,
    "lstsq": lambda a: phi.lstsq(a, right_side(a)),
}
FUNCTIONS = SQUARE | ANY_SHAPE
SPECTRAL = ["eigh", "eigvalsh", "svd", "full_svd", "svdvals", "pinv", "lstsq"]
HERMITIAN = ["cholesky", "eigh", "eigvalsh"]
CASES = usually(
    [
        *((name, (3, 3), "float64") for name in SQUARE),
        *((name, (3, 2), "float64") for name in ["lu", "qr", "full_svd", "lstsq"]),
        *((name, (2, 2), "complex64") for name in ["cholesky", "solve", "det", "eigh"]),
        ("svd", (2, 3), "complex64"),
        ("triangular_solve", (4, 4), "float32"),
    ],
    [
        (name, shape, dtype)
        for name in FUNCTIONS
        for shape in [(1, 1), (2, 2), (3, 3), (5, 5), *[(4, 2), (3, 4)] * (name in ANY_SHAPE)]
        for dtype in DTYPES
    ],
)
each_case = each(
    ("name", "shape", "dtype"), CASES, ids=lambda x: x if isinstance(x, str) else f"{x[0]}x{x[1]}"
)


def batch_for(name, shape, dtype):
    """They are well conditioned, with values that lie apart, and rows that need swapping."""
    a = rand(COUNT, *shape, dtype=dtype) / 8 + np.eye(*shape) * np.arange(1, shape[1] + 1)
    if name in HERMITIAN:
        a = (a + adjoint(a)) / 2
    elif name not in ("triangular_solve", "cholesky_solve"):
        a = np.array([np.roll(x, i, 0) for i, x in enumerate(a)])
    return a.astype(dtype)


def with_element(a, index, value):
    a = a.copy()
    a[index] = value
    return a


def regular(a):
    m, n = a.shape
    yield "identity", np.eye(m, n)
    yield "a multiple of it", 3 * np.eye(m, n)
    yield "diagonal", np.eye(m, n) * np.arange(n, 0, -1)
    yield "banded", np.triu(np.tril(np.ones((m, n)), 1), -1) + 2 * np.eye(m, n)


def unsymmetric(a):
    m, n = a.shape
    yield "rotation", np.linalg.qr(rand(max(m, n), max(m, n), dtype=a.dtype)).Q[:m, :n]
    yield "permutation", np.eye(m, n)[::-1]


def singular(a):
    m, n = a.shape
    yield "zero", np.zeros((m, n))
    yield "ones", np.ones((m, n))
    yield "zero row", with_element(with_element(a, 0, 0), np.s_[:, 0], 0)
    yield "zero column", with_element(a, np.s_[:, -1], 0)


def singular_to_rounding(a):
    m, n = a.shape
    yield "outer product", np.outer(np.arange(1, m + 1), np.arange(1, n + 1))
    yield "counting", np.arange(1, m * n + 1).reshape(m, n)
    yield "equal rows", with_element(a, -1, a[0])


def hard(a):
    (m, n), limits = a.shape, np.finfo(a.dtype)
    yield "negative", -a
    for power in (-1.05, -0.98, -0.7, -0.45, -0.3, 0.3, 0.45, 0.7, 0.98):
        yield f"scaled by max ** {power}", a * float(limits.max) ** power
    for value in (np.nan, np.inf, -np.inf):
        for index in np.ndindex(m, n):
            yield f"{value} at {index}", with_element(a, index, value)
    yield "all NaN", a * np.nan


def outcome(function, mode, *args):
    """Return the results, if there are any, and what any error says."""
    results = []
    try:
        with phi.errstate(linalg=mode):
            results = containers.leaves(function(*args))
    except phi.errors.LinAlgError as error:
        return results, (str(error), np.asarray(error.indices).tolist())
    return results, None


def assert_same_outcome(function, compiled, mode, a, label):
    """Each matrix is judged on its own scale. Return whether the kernels finished."""
    with kernel_runs() as finished:
        got, error = outcome(compiled, mode, a)
    want, wanted_error = outcome(function, mode, a)
    assert error == wanted_error, label
    for x, y in zip(got, want, strict=True):
        assert (x.shape, x.dtype) == (y.shape, y.dtype)
        x, y = x.reshape(len(a), -1), y.reshape(len(a), -1)
        if y.dtype.kind in "fc":
            limits, sizes = np.finfo(y.dtype), np.where(np.isfinite(y), abs(y / 2), 0)
            scale = sizes.max(-1, initial=0, keepdims=True)
            scale = np.where(scale < 1000 * limits.eps, np.maximum(scale, is_unit(a)), scale)
            allowed = 400 * limits.eps * scale + 4 * limits.smallest_subnormal
            x = np.where(abs(x - y) <= allowed, y, x)
        np.testing.assert_array_equal(x.real, y.real, err_msg=label)
        np.testing.assert_array_equal(x.imag, y.imag, err_msg=label)
    return all(finished)


def is_unit(a):
    """A result of a matrix of size 1 may be nothing but rounding."""
    largest = abs(a).max((-2, -1))[:, None]
    return (largest > 0.1) & (largest < 100)


@each_case
def test_ordinary_matrices_are_fused_with_their_gradients(name, shape, dtype):
    function, a = FUNCTIONS[name], batch_for(name, shape, dtype)

    def loss(a):
        results = [y for y in containers.leaves(function(a)) if y.dtype.kind in "fc" and y.size]
        return sum(inner(y * y, rand(*y.shape, dtype=y.dtype)) for y in results), results

    if name == "full_svd" and abs(shape[0] - shape[1]) > 1:
        assert_fused(function, a, roundings=200)
    else:
        assert_fused(phi.value_and_grad(loss, has_aux=True), a, roundings=200)


@each_case
def test_any_matrix_gives_the_plain_call_s_answer_or_error(name, shape, dtype):
    function, a = FUNCTIONS[name], batch_for(name, shape, dtype)
    compiled, first = phi.jit(function), a[0]
    easy = [*regular(first)]
    if name not in ("cholesky", "triangular_solve", "cholesky_solve"):
        easy += unsymmetric(first)
    if name in (*SPECTRAL, "det"):
        easy += singular(first)
    if name in SPECTRAL:
        easy += singular_to_rounding(first)
    for mode in MODES:
        for label, matrix in [
            *regular(first),
            *unsymmetric(first),
            *singular(first),
            *singular_to_rounding(first),
            *hard(first),
        ]:
            given = with_element(a, 37, matrix)
            has_finished = assert_same_outcome(function, compiled, mode, given, f"{label}, {mode}")
            assert has_finished or label not in dict(easy), f"it gave up at {label}"


@each("n", usually([2], [1, 2, 3, 5]))
def test_a_diagonal_matrix_gives_the_very_same_bits(n):
    def results(a):
        return phi.inverse(a), phi.pinv(a), phi.det(a), phi.eigh(a), phi.svd(a)

    a = np.array([np.eye(n), np.diag(2.0 ** np.arange(n, 0, -1))])
    for got, want in zip(*map(containers.leaves, (phi.jit(results)(a), results(a))), strict=True):
        assert got.tobytes() == want.tobytes()


@each("dtype", usually(["float32"], DTYPES))
@each("n", usually([4], [2, 3, 4, 8]))
def test_random_matrices_of_every_rank(n, dtype):
    count = usually(200, 20_000)
    left, right = (rand(count, n, n, dtype=dtype, seed=seed) for seed in (0, 1))
    a = (left * (np.arange(n) < np.arange(count)[:, None, None] % (n + 1))) @ right
    a[::3] = np.round(2 * a[::3]) * (rand(*a[::3].shape) > 0)
    assert_fused(lambda a: (svd(a), eigh(a @ a.conj().mT)), a, roundings=50)


@each("dtype", usually(["float32"], DTYPES))
def test_the_small_values_of_a_graded_matrix_keep_their_digits(dtype):
    """Their product is the determinant, which is known."""
    a, eps = batch_for("eigh", (3, 3), dtype), np.finfo(dtype).eps
    values = phi.jit(lambda a: (phi.eigvalsh(a), phi.svdvals(a)))
    want = np.log(np.linalg.det(a.astype(complex)).real)
    for step in (2.0**-8, float(eps) ** 0.5):
        scales = np.array([np.roll(step ** np.arange(3), i) for i in range(COUNT)], eps.dtype)
        logs = np.log(scales.astype(float)).sum(-1)
        graded = a * scales[:, None] * scales[..., None]
        found = [(values(graded)[0], 2), (values(graded)[1], 2)]
        found += [(values(a * x)[1], 1) for x in (scales[:, None], scales[..., None])]
        for got, times in found:
            error = np.log(got.astype(np.longdouble)).sum(-1) - times * logs - want
            assert abs(error).max() < 200 * eps


def matrix_function(a):
    w, v = phi.eigh(a)
    return inner((v * phi.exp(w)[..., None, :]) @ v.mH, rand(3, 3))


AT_TIES = {
    "eigenvalues": lambda a: (phi.eigvalsh(a) ** 3).sum(),
    "singular values": lambda a: (phi.svdvals(a) ** 3).sum(),
    "the values of eigh": lambda a: (phi.eigh(a).w ** 3).sum(),
    "a matrix function": matrix_function,
    "one vector": lambda a: (abs(phi.eigh(a).v[..., 0, 0]) ** 2).sum(),
    "the polar factor": lambda a: (lambda u, _, vh: inner(u @ vh, rand(3, 3)))(*phi.svd(a)),
}


@each("name", AT_TIES)
@each("mode", usually(["raise"], MODES))
def test_gradients_at_ties(name, mode):
    gradient, a = phi.grad(AT_TIES[name]), batch_for("eigh", (3, 3), "float64")
    turn = np.linalg.qr(rand(3, 3)).Q
    for compiled in [phi.jit(gradient), *usually([], [phi.grad(phi.jit(AT_TIES[name]))])]:
        for values in ([1, 1, 1], [1, 1, 2], [1, 2, 2], [0, 1, 2], [0, 0, 1], [0, 0, 0]):
            for matrix in (np.diag(values), (turn * values) @ turn.T):
                given = with_element(a, 37, matrix)
                has_finished = assert_same_outcome(gradient, compiled, mode, given, str(values))
                assert has_finished or name not in ("eigenvalues", "singular values")
