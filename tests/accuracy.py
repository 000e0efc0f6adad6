"""Hard inputs, odd layouts and measures of error, for holding tuned kernels against LAPACK."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import numpy as np
from support import adjoint, rand, widened

from phi.core.dispatch import registry

COUNT = 259  # enough for the CPU's interleaved kernels, and no multiple of a tile's width
PIECE = 200  # too few for them
OPS_WITH_FEW_KERNELS = [
    *("cholesky", "cholesky_solve", "triangular_solve", "qr", "lu", "solve", "inverse"),
    *("det", "slogdet", "eigh", "eigvalsh", "svd", "svdvals", "pinv", "lstsq"),
]
_general_plans = {name: {} for name in OPS_WITH_FEW_KERNELS}


def outputs_of(result):
    return list(result) if isinstance(result, tuple) else [result]


@contextmanager
def without_few_kernels():
    """Give small batches on the CPU to the general kernels."""
    with ExitStack() as patches:
        for op in map(registry.get_op, OPS_WITH_FEW_KERNELS):
            others = tuple(k for k in op.kernels if not k.name.endswith(("_few", "_repeated")))
            patches.enter_context(patch.object(op, "kernels", others))
            patches.enter_context(patch.object(op, "plans", _general_plans[op.name]))
        yield


@without_few_kernels()
def by_lapack(op, *inputs):
    starts = range(0, len(inputs[0]), PIECE)
    pieces = [outputs_of(op(*(x[i : i + PIECE] for x in inputs))) for i in starts]
    return [np.concatenate(parts) for parts in zip(*pieces, strict=True)]


def hard_matrices(m, n, dtype):
    """Ill-conditioned, rank-deficient, graded, sparse and extremely scaled, side by side."""
    limits, k, each_kind = np.finfo(dtype), min(m, n), 18
    wide = np.promote_types(dtype, "d")
    a = rand(each_kind, m, n, dtype=wide)
    u, _, vh = np.linalg.svd(a, full_matrices=False)
    falling = float(limits.eps) ** np.linspace(0, 1, k)
    rows, columns = (float(limits.eps) ** np.linspace(0, 2, size) for size in (m, n))
    holes = rand(each_kind, m, n, seed=1)
    kinds = [
        a,
        u * falling @ vh,
        u * (np.arange(k) < (k + 1) // 2) @ vh,
        u @ vh,
        u * (1 + 1e-7 * np.arange(k)) @ vh,
        a * rows[:, None],
        a * rows[::-1, None] * columns[::-1],
        a * columns,
        a * (holes > 0.4),
        np.triu(np.tril(a, 1)) * (holes > -0.5),
        np.round(2 * a),
        np.ones_like(a) * np.arange(each_kind)[:, None, None],
        np.eye(m, n) + 0 * a,
        a * float(limits.max) ** 0.6,
        a * float(limits.max) ** 0.9,
        a * float(limits.tiny) ** 0.6,
        a * float(limits.tiny) ** 0.9,
    ]
    return np.stack(kinds, axis=1).reshape(-1, m, n).astype(dtype)


def relative(error, a):
    """Each matrix's largest error, in roundings of its largest element."""
    size = np.abs(widened(a)).max(axis=(-2, -1))
    return np.abs(error).max(axis=(-2, -1)) / np.where(size, size, 1) / np.finfo(a.dtype).eps


def skew(q):
    return relative(adjoint(widened(q)) @ q - np.eye(q.shape[-1]), np.ones_like(q))


def assert_as_good(errors, op, *inputs, backend=None, multiple=3):
    """The worst of each error stays within a small multiple of LAPACK's worst."""
    found = backend.call(op, *inputs) if backend else op(*inputs)
    tuned, general = errors(*outputs_of(found)), errors(*by_lapack(op, *inputs))
    for own, lapack in zip(tuned, general, strict=True):
        assert own.max() <= multiple * lapack.max() + 2, (own.argmax(), own.max(), lapack.max())


def _reversed(x):
    backwards = (slice(None, None, -1),) * x.ndim
    return x[backwards].copy()[backwards]


def _shifted(x):
    """Dense, but one element past an aligned address."""
    moved = x.repeat(2, axis=0).ravel()[1 : 1 + x.size].reshape(x.shape)
    moved[...] = x
    return moved


# Each keeps the values of a NumPy or CuPy array of COUNT items.
LAYOUTS = {
    "fortran": lambda x: x.copy(order="F"),
    "transposed": lambda x: x.swapaxes(-1, -2).copy().swapaxes(-1, -2),
    "reversed": _reversed,
    "gapped": lambda x: x.repeat(2, axis=-1).repeat(3, axis=0)[::3, ..., ::2],
    "shifted": _shifted,
    "uneven batch": lambda x: x.reshape(7, -1, *x.shape[1:]).swapaxes(0, 1).copy().swapaxes(0, 1),
}
