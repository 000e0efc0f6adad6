"""Calls of the linear algebra ops, with their inputs and their answers by NumPy and SciPy.

On a GPU each op, dtype, small shape, set of flags and layout is compiled apart, in about a second.
So an op and a size fix all the rest, as a `Case`, and the tests share those kernels.
"""

import itertools
import os
from functools import partial

import numpy as np
import pytest
import scipy.linalg
from accuracy import outputs_of
from support import adjoint, assert_close, dominant, each, positive_definite, rand, widened

import phi
from phi.backends.gpu.medium import configs
from phi.core.dispatch.registry import get_op

huge = pytest.mark.skipif(os.environ.get("PHI_HUGE_TESTS") != "1", reason="needs PHI_HUGE_TESTS=1")


def every(**choices):
    return [dict(zip(choices, row, strict=True)) for row in itertools.product(*choices.values())]


BOTH = (False, True)
DTYPES = ("float32", "float64", "complex64", "complex128")
FLAGS = {
    "cholesky": every(upper=BOTH),
    "cholesky_solve": every(upper=BOTH),
    "triangular_solve": every(unitriangular=BOTH, transpose=BOTH, upper=BOTH),
    "lu": every(pivot=(True, True, True, True, True, False, True)),
    "lu_unpack": [{}, {}, {}, {}, {}, {"unpack_ludata": False}, {"unpack_pivots": False}],
    "solve": [{}],
    "inverse": [{}],
    "det": [{}],
    "slogdet": [{}],
    "qr": every(mode=("complete", "reduced", "reduced", "r", "complete", "reduced", "reduced")),
    "eigh": every(UPLO="LU"),
    "eigvalsh": every(UPLO="LU"),
    "svd": every(full_matrices=BOTH),
    "svdvals": [{}],
    "matmul": [{}],
}
SPECTRAL = ("eigh", "eigvalsh", "svd", "svdvals")
SOLVERS = ("cholesky_solve", "triangular_solve", "solve")
RECTANGULAR = ("lu", "lu_unpack", "qr", "svd", "svdvals", "matmul")
MEDIUM = ("cholesky", *SOLVERS, "inverse", "matmul")
SIBLINGS = ("slogdet", "eigvalsh", "svdvals")  # of det, eigh and svd, whose device code they run
SOME = (1, 2, 3, 4, 7, 8, 13, 16, 21, 27, 32)
FEW = (3, 8, 21, 32)


class Case:
    """An op at a size, with a dtype, flags and other sides that cycle as the size grows."""

    def __init__(self, name, n, route=None):
        self.name, self.n, self.route = name, n, route
        turn = list(FLAGS).index(name)
        self.dtype = np.dtype(DTYPES[(n + n // 4 + turn) % 4])
        self.flags = FLAGS[name][n % len(FLAGS[name])]
        self.op = partial(getattr(phi, name), **self.flags)
        self.shape = (n, n)
        if name in RECTANGULAR and n & (n - 1):
            short = 1 + 7 * n // 3 % (n - 1)
            self.shape = [(n, short), (short, n), (n, n)][n % 3]
        self.columns = (n, 1, 2, 1, 5)[n % 5] if n != 4 else 32
        if name == "matmul" and n % 2 == 0:
            self.columns = n
        # Of LAPACK's error. Over longer sums its blocking counts, and cuSOLVER's routines join in.
        self.multiple = 3 if n <= 32 else 8
        self.matrix_position = int(name == "cholesky_solve")

    def __str__(self):
        flags = [f"{key}={value}" for key, value in self.flags.items()]
        route = [self.route] if self.route else []
        return "-".join([self.name, "{}x{}".format(*self.shape), self.dtype.name, *flags, *route])

    @property
    def read(self):
        """Which elements of the matrix count."""
        if not {"upper", "UPLO"} & set(self.flags):
            return np.ones(self.shape, bool)
        lower = np.tri(self.n, k=-self.flags.get("unitriangular", 0), dtype=bool)
        return lower.T if self.flags.get("upper") or self.flags.get("UPLO") == "U" else lower

    def masked(self, a):
        return np.where(self.read, a, np.nan).astype(self.dtype)

    def operands(self, a, b):
        return [b, a] if self.matrix_position else [a, b]

    def inputs(self, count):
        """Well-conditioned operands, with no near tie for a pivot and NaN wherever is unread."""
        name, (m, n), dtype = self.name, self.shape, self.dtype
        rng = np.random.default_rng(count)
        a = dominant(count, m, n, dtype=dtype) * rng.choice([-1, 1], (count, m, 1)).astype(dtype)
        if name == "cholesky":
            a = positive_definite(count, n, n, dtype=dtype)
        elif name in (*SPECTRAL, "matmul", "lu_unpack"):
            a = rand(count, m, n, dtype=dtype)
        elif name in ("solve", "inverse", "det", "slogdet") or self.flags.get("pivot"):
            order = rng.random((count, m, 1)).argsort(axis=1)
            a = np.take_along_axis(a, order, axis=1)
        a = self.masked(a)
        if name == "lu_unpack":
            return [a, rng.integers(1, m + 1, (count, min(m, n)), "int32")]
        if name in (*SOLVERS, "matmul"):
            return self.operands(a, rand(count, n, self.columns, dtype=dtype, seed=1))
        return [a]

    def matrix(self, *inputs):
        """The whole matrix that the operands stand for, in double precision."""
        a = widened(np.where(self.read, inputs[self.matrix_position], 0))
        if self.name in ("cholesky", "eigh", "eigvalsh"):
            return (a + adjoint(a)) * (1 - np.eye(self.n) / 2)
        if self.name == "cholesky_solve":
            return adjoint(a) @ a if self.flags["upper"] else a @ adjoint(a)
        if self.flags.get("unitriangular"):
            a = a + np.eye(self.n)
        return a.mT if self.flags.get("transpose") else a

    def expected(self, *inputs):
        a, flags, (m, n) = self.matrix(*inputs), self.flags, self.shape
        match self.name:
            case "cholesky":
                return [np.linalg.cholesky(a, **flags)]
            case "cholesky_solve" | "triangular_solve" | "solve":
                return [np.linalg.solve(a, inputs[1 - self.matrix_position])]
            case "lu":
                factors, pivots = map(np.stack, zip(*map(scipy.linalg.lu_factor, a), strict=True))
                return [factors, pivots.astype("int32") + 1, np.zeros(len(a), "int32")]
            case "lu_unpack":
                return unpacked(a, inputs[1], **flags)
            case "inverse":
                return [np.linalg.inv(a)]
            case "qr" if flags["mode"] == "r":
                return [a[..., :0], np.linalg.qr(a, "r")]
            case "eigh":
                return [np.linalg.eigvalsh(a), a, np.eye(n) + 0 * a]
            case "svd":
                sides = (m, n) if flags["full_matrices"] else (min(m, n),) * 2
                units = [np.eye(side) + 0 * a[..., :1, :1] for side in sides]
                return [np.linalg.svdvals(a), a, *units]
            case "eigvalsh":
                return [np.linalg.eigvalsh(a)]
            case "matmul":
                return [a @ inputs[1]]
        return outputs_of(getattr(np.linalg, self.name)(a, **flags))

    def assert_right(self, outputs, *inputs, ulps=64):
        """Vectors have no fixed phase, so they are judged by their products."""
        if self.name == "eigh":
            w, v = outputs
            outputs = [w, v * w[..., None, :] @ adjoint(v), adjoint(v) @ v]
        elif self.name == "svd":
            (u, s, vh), k = outputs, min(self.shape)
            product = u[..., :k] * s[..., None, :] @ vh[..., :k, :]
            outputs = [s, product, adjoint(u) @ u, vh @ adjoint(vh)]
        dtypes = {"c": self.dtype, "f": np.finfo(self.dtype).dtype, "i": "int32"}
        for got, want in zip(outputs, self.expected(*inputs), strict=True):
            assert_close(got, want, dtypes[want.dtype.kind], ulps=ulps + 2 * self.n)

    def kernel(self, backend, *inputs):
        return phi.explain(self.name, *map(backend.array, inputs), **self.flags).kernel.name

    def run(self, backend, *inputs):
        return outputs_of(backend.call(self.op, *inputs))


def unpacked(a, pivots, unpack_ludata=True, unpack_pivots=True):
    count, m, n = a.shape
    k = min(m, n) * unpack_ludata
    p = np.tile(np.eye(m, dtype=a.dtype), (count, 1, 1))
    for matrix, swaps in zip(p, pivots - 1, strict=True):
        for i, j in enumerate(swaps):
            matrix[:, [i, j]] = matrix[:, [j, i]]
    side = m * unpack_pivots
    return [p[:, :side, :side], np.tril(a[..., :k], -1) + np.eye(m, k), np.triu(a[:, :k])]


def cases(names=FLAGS, sizes=None):
    """These ops at these sizes, or at all, and at three sizes over 32 if they go that far."""
    for name in names:
        own = sizes or (SOME if name in SIBLINGS else range(1, 33))
        large = () if name in (*SPECTRAL, "matmul") else (33, 39 + 2 * list(FLAGS).index(name), 64)
        yield from (Case(name, n) for n in (*own, *(large[1:2] if sizes is FEW else large)))


def large_cases(names=FLAGS):
    """Each op in each dtype at a size too large for a warp, by each route."""
    for name in names:
        for route in ("loop", "batch", *["medium"] * (name in MEDIUM)):
            yield from (Case(name, n, route) for n in (68, 69, 73, 74))


def without_medium_kernels(monkeypatch):
    """Leave their calls to the libraries, which would otherwise be tried only at great sizes."""
    monkeypatch.setattr(configs, "runs_cuda", lambda: False)
    for name in (*MEDIUM, "cholesky_grad", "qr_grad"):
        monkeypatch.setattr(get_op(name), "plans", {})


def each_case(names=FLAGS, sizes=None):
    return each("case", [*cases(names, sizes), *large_cases(names)], ids=str)


def assert_same_bits(found, wanted):
    for got, want in zip(found, wanted, strict=True):
        assert got.shape == want.shape
        np.testing.assert_array_equal(*(x.ravel().view("uint32") for x in (got, want)))
