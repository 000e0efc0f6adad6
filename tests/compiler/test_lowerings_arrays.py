"""Fused reductions, indexing, shape ops and products."""

import numpy as np
import pytest
from compiled import assert_fused
from support import each, inner, rand, usually
from test_lowerings_elementwise import assert_each_agrees, special

import phi

pytestmark = pytest.mark.usefixtures("each_target")

DTYPES = ["float64", "float32", "complex128", "complex64", "int64", "int8", "uint32", "bool"]
ROWS, COLUMNS = np.arange(70) * 11 % 70 // 2, np.array([2, 0, 2])


def assigned(x):
    y = phi.tensor(x) * x if isinstance(x, np.ndarray) else x * x
    y[:, 1], y[..., COLUMNS[:2]] = x[:, 0], x[..., 1:]
    return y


# Each takes 70 matrices of 3 x 3.
FAMILIES = {
    "reductions": lambda x: [
        *(f(x, axis) for f in (phi.sum, phi.mean, phi.any, phi.all) for axis in (None, 0, (1, 2))),
        *(f(x, -1) for f in (phi.prod, phi.cumsum, phi.cumprod, phi.var, phi.vector_norm)),
    ],
    "indexing": lambda x: [
        *(x[:, 1], x[::-2, :, 1:], x[ROWS], x[..., COLUMNS], x[ROWS, ROWS % 3], assigned(x)),
        phi.gather(x, ROWS, 0),
        phi.take_along_axis(x, ROWS[:, None, None] % 3, 1),
        phi.index_add(x * 1, ROWS, x, 0),
        phi.index_add(x * 1, COLUMNS, x, 2),
    ],
    "shapes": lambda x: [
        *(x.reshape(70, 9), x.mT.reshape(-1, 9), phi.moveaxis(x, 0, 2), phi.flip(x, 1)),
        *(phi.concat([x, x[:, :1]], 1), phi.stack([x, x.mT], 1), *phi.split(x, [1], 2)),
        *(phi.tril(x), phi.triu(x, 1), phi.roll(x, 1, 2), phi.tile(x, (1, 2, 1))),
        *(phi.diagonal(x, 1, 1, 2), phi.diag_embed(x[:, 0]), phi.pad(x, [(0, 0), (1, 0), (0, 1)])),
    ],
    "products": lambda x: [
        *(x @ x.mT, x @ x[0], x[:, 0].mT @ x[:, 1], phi.einsum("bij,bkj,bk->bi", x, x, x[:, 0])),
        *(phi.vecdot(x, x), phi.trace(x, 0, 1, 2), phi.kron(x[0], x[1])),
    ],
    "order": lambda x: [
        *(f(x, axis) for f in (phi.max, phi.min, phi.argmax, phi.argmin) for axis in (0, -1)),
        *(phi.sort(x), phi.argsort(x), phi.clip(x, x[:1], x[1:2])),
    ],
    "softmax": lambda x: [f(x, -1) for f in (phi.softmax, phi.log_softmax, phi.logsumexp)],
}
KINDS = {"order": "fiub", "softmax": "f"}


@each(
    ("family", "dtype"),
    usually(
        [(family, "float64") for family in FAMILIES]
        + [("reductions", "int8"), ("indexing", "complex64"), ("products", "bool")],
        [(f, d) for f in FAMILIES for d in DTYPES if np.dtype(d).kind in KINDS.get(f, "fciub")],
    ),
)
def test_a_family_is_fused_with_its_gradients(family, dtype):
    function = FAMILIES[family]
    if np.dtype(dtype).kind not in "fc":
        x = rand(70, 3, 3)
        assert_fused(function, x > 0 if dtype == "bool" else (100 * x).astype(int).astype(dtype))
        return

    def loss(x):
        results = function(x)
        inexact = (y for y in results if y.dtype.kind in "fc")
        return sum(inner(y, rand(*y.shape, dtype=y.dtype)) for y in inexact), results

    x = rand(70, 3, 3, dtype=dtype)
    x[::5, 0, 1], x[::7, 1] = 0, 0.5  # zeros and ties
    assert_fused(phi.value_and_grad(loss, has_aux=True), x, roundings=200)


@each("dtype", usually(["float32"], DTYPES[:2]))
@each(
    "name",
    usually(
        ["sum", "mean", "prod", "max", "argmin", "logsumexp", "sort"],
        """sum mean prod max min argmax argmin any all cumsum cumprod var vector_norm softmax
        log_softmax logsumexp sort argsort""".split(),
    ),
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_reductions_of_special_values(name, dtype):
    values = special(dtype)
    rows = np.stack(np.meshgrid(values, values), -1).reshape(-1, 2)[:: usually(2, 1)]
    assert_each_agrees(lambda x: getattr(phi, name)(x, -1), 4, rows)


LONG = 1 << 20
PLACES = np.arange(LONG) % 40
LONG_SUMS = {
    "all": lambda x: x.sum(),
    "mean": lambda x: x.mean(),
    "rows": lambda x: x.reshape(2, -1).sum(1),
    "columns": lambda x: phi.mean(x.reshape(-1, 2), 0),
    "many rows": lambda x: phi.sum(x.reshape(128, -1), 1),
    "product": lambda x: phi.vecdot(x, 2 * x),
    "running": lambda x: phi.cumsum(x)[-1],
    "scatter": lambda x: phi.index_add(phi.zeros_like(x[:40]), PLACES, x),
    "scatter to few": lambda x: phi.index_add(phi.zeros_like(x[:2]), PLACES % 2, x),
    "gradient of a gather": lambda x: phi.grad(lambda t: (t[PLACES] * x).real.sum())(x[:40]),
    "gradient of a broadcast": lambda x: phi.grad(lambda t: (t * x).real.sum())(x[:1]),
}


@each("dtype", usually(["float32"], ["float32", "complex64"]))
@each("name", LONG_SUMS)
def test_long_sums_do_not_drift(name, dtype):
    x = np.full(LONG, 0.1, dtype)
    got, want = phi.jit(LONG_SUMS[name])(x), LONG_SUMS[name](x.astype(np.result_type(x, "f8")))
    assert got.dtype == dtype
    np.testing.assert_allclose(got, want, rtol=4 * np.finfo(dtype).eps)
