"""Long sums in half and single precision, against the same in double."""

import tracemalloc

import numpy as np
import pytest
import scipy.special as sp
from support import ROOT, assert_close, each, host, output_of, rand, subsets, widened

import phi

N = 300_007  # a running total of this many tenths is off by thousands of roundings
each_narrow = each("dtype", ["float16", "float32", "complex64"])


def tenths(*shape, dtype="float32"):
    """Nearly equal terms, whose roundings all go one way."""
    x = 0.1 + 1e-4 * rand(*shape)
    return (x * (1 - 0.5j) if dtype == "complex64" else x).astype(dtype)


def assert_accurate(got, want, dtype, ulps=32):
    """Compare each element by itself. A float16 result should be rounded only once."""
    got = host(got)
    assert (got.shape, got.dtype) == (np.shape(want), dtype)
    limits = np.finfo(dtype)
    rtol = float(limits.eps) * (1 if dtype == "float16" else ulps)
    np.testing.assert_allclose(widened(got), want, rtol, float(limits.smallest_subnormal))


LAYOUTS = {
    "columns": ((N, 2), lambda xp, x: x, 0),
    "rows": ((2, N), lambda xp, x: x, 1),
    "transposed": ((N, 3), lambda xp, x: x.T, -1),
    "reversed": ((N, 3), lambda xp, x: x[::-1, ::2], 0),
    "sliced": ((N, 3), lambda xp, x: x[:, 1:], None),
    "middle": ((2, N // 2, 2), lambda xp, x: x, 1),
    "apart": ((N // 4, 2, 4), lambda xp, x: x, (2, 0)),
    "unmerged": ((60, 70, 80, 2), lambda xp, x: x[:, 1:, 1:], (0, 1, 2)),
    "repeated rows": ((2,), lambda xp, x: xp.broadcast_to(x, (N, 2)), 0),
    "repeated columns": ((N, 1), lambda xp, x: xp.broadcast_to(x, (N, 2)), 0),
}


@each_narrow
@each("layout", LAYOUTS)
def test_sum_and_mean_in_any_layout(backend, dtype, layout):
    shape, view, axis = LAYOUTS[layout]
    x = tenths(*shape, dtype=dtype)
    given, wide = view(backend.xp, backend.array(x)), view(np, widened(x))
    assert_accurate(phi.sum(given, axis), wide.sum(axis), dtype)
    assert_accurate(phi.mean(given, axis, keepdim=True), wide.mean(axis, keepdims=True), dtype)


@each("dtype", ["float32", "complex128"])
@each("order", [(0, 1, 2, 3), (3, 2, 1, 0), (1, 3, 0, 2), (2, 0, 3, 1)], ids=str)
def test_blocks_take_every_term_once(backend, dtype, order):
    x = np.rint(9 * rand(3, 2051, 1, 5, dtype=dtype))
    for key in (np.s_[:], np.s_[::-1, 1:, :, ::2]):
        given, exact = backend.array(x)[key].transpose(order), x[key].transpose(order)
        for axes in subsets(range(4)):
            assert_close(phi.sum(given, axes), exact.sum(axes), ulps=0)


def test_a_broadcast_infinity_stays_in_its_part(backend):
    x = backend.xp.broadcast_to(backend.array([complex(np.inf, 1)], "complex64"), (1000,))
    assert host(phi.sum(x)) == complex(np.inf, 1000)


@each("dtype", ["float16", "float32"])
@each(
    "op,reference",
    [
        (phi.var, np.var),
        (phi.std, np.std),
        (phi.softmax, sp.softmax),
        (phi.log_softmax, sp.log_softmax),
        (phi.logsumexp, sp.logsumexp),
        (phi.vector_norm, np.linalg.vector_norm),
    ],
)
def test_ops_that_sum_down_columns(backend, dtype, op, reference):
    x = np.tile(np.array([[0.3, 0.7], [0.4, 0.1]], dtype), (N // 2, 1))
    assert_accurate(backend.call(op, x, 0), reference(widened(x), axis=0), dtype)


@each_narrow
def test_trace_column_norm_and_unbroadcast_gradient(backend, dtype):
    x = tenths(N, 2, dtype=dtype)
    given, want = backend.array(x), widened(x).sum(0)
    assert_accurate(phi.trace(backend.xp.broadcast_to(given, (N, N, 2))), want, dtype)
    pull = phi.vjp(lambda bias: given + bias, given[0])[1]
    assert_accurate(pull(given)[0], want, dtype)
    if dtype != "float16":
        assert_accurate(phi.matrix_norm(given, ord=1), abs(widened(x)).sum(0).max(), "float32")


@each_narrow
@each(
    "shape,axis",
    [((N, 2), 0), ((N // 3, 3), 0), ((3, 32769), -1), ((2, 301, 151), 1), ((N // 2, 3), None)],
    ids=str,
)
def test_running_sums(backend, dtype, shape, axis):
    x = tenths(*shape, dtype=dtype)
    assert_accurate(backend.call(phi.cumsum, x, axis), widened(x).cumsum(axis), dtype)


def test_running_sum_of_a_flat_array(backend):
    x = np.full(2**22 + 1, 0.1, "float32")
    assert_accurate(backend.call(phi.cumsum, x), widened(x).cumsum(), "float32")


@each("dtype", ["float32", "complex64"])
def test_products_of_factors_near_one(backend, dtype):
    x = np.full((N, 2), 1 + 2**-22, dtype)
    want = widened(x).cumprod(0)
    assert_accurate(backend.call(phi.cumprod, x, 0), want, dtype)
    assert_accurate(backend.call(phi.prod, x, 0), want[-1], dtype)


@each_narrow
@each("size", [3, 20_000, 3_000_000])
def test_an_index_that_comes_often(backend, dtype, size):
    index, value = np.arange(N) % 3 - 1, tenths(N, dtype=dtype)
    zeros, want = np.zeros(size, dtype), widened(np.zeros(size, dtype))
    np.add.at(want, index, widened(value))
    assert_accurate(backend.call(phi.index_add, zeros, index, value), want, dtype)
    pull = phi.vjp(lambda x: x[backend.array(index)], backend.array(zeros))[1]
    assert_accurate(pull(backend.array(value))[0], want, dtype)


@each("rows", [7, 1500])
@each(
    "key",
    [
        lambda i: (i,),
        lambda i: (slice(None, None, -1), i % 3),
        lambda i: (..., None, i),
        lambda i: (i, 1, i[::-1]),
        lambda i: (i[:, None], None, ..., i[:2]),
        lambda i: (1, slice(1, None), i.reshape(2, -1)),
        lambda i: (None, slice(5), i % 3, -1),
    ],
)
def test_wide_totals_land_where_the_key_says(backend, monkeypatch, rows, key):
    monkeypatch.setattr("phi.backends.common.indexing.tile_size", lambda xp: 256)
    index = np.where(np.arange(600) % 2, 2, np.arange(600) % 11 - 5)
    want = np.zeros((rows, 3, 6), "float32")
    value = np.rint(9 * rand(*want[key(index)].shape, dtype="float32"))
    pull = phi.vjp(lambda x: x[key(backend.array(index))], backend.array(want))[1]
    np.add.at(want, key(index), value)
    assert_close(pull(backend.array(value))[0], want, ulps=0)


@each_narrow
def test_long_inner_products(dtype):
    x, y = tenths(N, 2, dtype=dtype), np.ones((N, 2), dtype)
    want = widened(x).sum(0)
    results = [
        phi.vecdot(y, x, axis=0),
        phi.einsum("ij,ij->j", x, y),
        phi.matmul(x.T, y[:, 0].copy()),
        phi.matmul(x.T, y)[:, 1],
        np.stack([phi.dot(column[::-1], y[:, 0]) for column in x.T]),
    ]
    for got in results:
        assert_accurate(got, want, dtype, ulps=128)


@each("dtype", ["float16", "float32"])
@each("op", [phi.sum, phi.mean, phi.prod, phi.cumsum])
def test_no_wide_copy(dtype, op):
    x = np.zeros((1_000_000, 2), dtype)
    op(x, 0)
    tracemalloc.start()
    try:
        result = op(x, 0)
        assert tracemalloc.get_traced_memory()[1] < result.nbytes + x.nbytes // 2
    finally:
        tracemalloc.stop()


def test_a_plug_in_backend_does_not_drift():
    program = f"""
        import sys
        sys.path.append({str(ROOT / "examples" / "plugin")!r})
        import phi
        from phi_metered.backend import MeteredBackend
        phi.register_backend(MeteredBackend())
        x = phi.full(({N}, 2), 0.1, dtype="float32", device="metered")
        index = phi.zeros({N}, dtype="int64", device="metered")
        scattered = phi.index_add(phi.zeros_like(x[:1]), index, x)[0]
        print(*phi.sum(x, 0), *phi.cumsum(x, 0)[-1], *scattered)
    """
    assert list(map(float, output_of(program).split())) == pytest.approx([N / 10] * 6)


def test_one_half_precision_element_of_a_large_array(backend, monkeypatch):
    monkeypatch.setattr("phi.backends.common.indexing.tile_size", lambda xp: 16)
    zeros, index, value = np.zeros(9, "float16"), np.array(-2), np.array(3, "float16")
    assert_close(backend.call(phi.index_add, zeros, index, value), 3 * np.eye(9)[-2], "float16", 0)


@each("axis", [0, 1])
def test_sum_of_overlapping_windows(axis):
    x = tenths(N)
    windows = np.lib.stride_tricks.sliding_window_view(x, 2 if axis == 0 else N - 1)
    assert_accurate(phi.sum(windows, axis), windows.sum(axis, "float64"), "float32")
