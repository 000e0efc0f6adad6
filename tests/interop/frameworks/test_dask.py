"""The Dask bridge: graphs in this process, then a cluster of local processes."""

import os
import shutil
import signal
import time

import numpy as np
import pytest
from support import assert_close, dominant, each, output_of, positive_definite, rand

import phi
from phi.core.dispatch import registry
from phi.core.dispatch.plans import invoke
from phi.core.records.call import bind
from phi.errors import InvalidArgument, InvalidType, LinAlgError, Unimplemented
from phi.testing import cases
from phi.testing.layouts import Layouts

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")

MEMORY_LIMIT = 500_000_000  # bytes for each of two workers
SPEC = """
- op: scaled
  args: (Tensor x)
  output: Tensor(y)
  infer_meta:
    shape: (..., n) -> (..., n)
  kernel:
    dtypes: [floating]
    impls:
      - {backend: cpu, call: "kernels:scaled"}
  backward:
    x_grad: scaled(y_grad)
- op: total
  args: (Tensor x)
  output: Tensor(y)
  infer_meta:
    shape: (..., n) -> (n)
  kernel:
    dtypes: [floating]
    impls:
      - {backend: cpu, call: "kernels:total"}
"""
KERNELS = """
from settings import FACTOR

def scaled(x):
    return FACTOR * x

def total(x):
    return x.reshape(-1, x.shape[-1]).sum(0)
"""


@pytest.fixture
def library_with(load, write):
    def library_with(factor, kernels=KERNELS):
        write("settings.py", f"FACTOR = {factor}")
        return load(SPEC, kernels)

    return library_with


@pytest.fixture(scope="module")
def cluster():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            memory_limit=MEMORY_LIMIT,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
    ):
        yield cluster


@pytest.fixture
def client(cluster):
    with distributed.Client(cluster) as client:
        client.wait_for_workers(2, timeout=120)
        yield client


def test_every_op_with_a_signature_agrees_with_numpy_in_the_smallest_chunks():
    ops = [op for op in map(registry.get_op, phi.ops.__all__) if op.shapes]
    for op in (op for op in ops if op.name != "empty_like"):
        dtype = np.dtype("float64" if "float64" in op.dtypes or not op.dtypes else op.dtypes[-1])
        calls = [cases.analyse(op, layout, dtype) for layout in Layouts(op, dtype).ordinary]
        call = max(calls, key=lambda call: sum(x.ndim for x in call.inputs if x))
        arrays, attributes = cases.draw(call, seed=0).arrays, list(call.attributes.values())
        chunked = [x if x is None else da.from_array(x, (1, 2, 2, 2, 2)[: x.ndim]) for x in arrays]
        lazy = op.flatten_result(invoke(*bind(op, chunked, attributes)))
        wanted = op.flatten_result(invoke(*bind(op, arrays, attributes)))
        for y, got, want in zip(lazy, dask.compute(*lazy, scheduler="sync"), wanted, strict=True):
            assert (y.shape, y.dtype) == (want.shape, want.dtype), op.name
            assert_close(got, want)


def test_shapes_and_chunks_are_known_and_nothing_has_run(library_with):
    library = library_with(2, KERNELS.replace("return FACTOR * x", "raise KeyError('it ran')"))
    y = library.scaled(da.ones((10, 3), chunks=(4, 3), dtype="int32"))
    assert (type(y), y.dtype, y.chunks) == (da.Array, np.float64, ((4, 4, 2), (3,)))
    with pytest.raises(KeyError, match="it ran"):
        y.compute()
    q, r = phi.qr(da.ones((10**7, 6, 5, 3), chunks=(10**6, 2, 5, 3), dtype="float32"))
    assert (q.chunksize, r.chunksize, r.dtype) == ((10**6, 2, 5, 3), (10**6, 2, 3, 3), np.float32)


def test_joining_split_matrices_cuts_the_batch_only_if_chunks_would_grow_too_large():
    x = da.ones((400, 8, 8), chunks=(400, 4, 4))
    assert phi.inverse(x).chunksize == (400, 8, 8)
    with dask.config.set({"array.chunk-size": x.nbytes // 4}):
        assert phi.inverse(x).chunksize == (100, 8, 8)


def test_one_factorisation_serves_all_its_outputs():
    calls = []

    def counted(x):
        calls.append(x.shape)
        return np.linalg.slogdet(x)

    with phi.register_kernel("slogdet", counted, backend="cpu", dtypes=["float64"]):
        dask.compute(*phi.slogdet(da.from_array(dominant(4, 2, 2), (2, 2, 2))))
    assert calls == [(2, 2, 2)] * 2


@each(
    ("a", "a_chunks", "b", "b_chunks"),
    [
        ((5, 1, 3, 3), (2, 1, 3, 3), (4, 3, 2), (3, 1, 1)),
        ((6, 3, 3), (4, 3, 3), (6, 3, 2), (3, 3, 2)),
        ((1, 3, 3), ((1, 0), 3, 3), (5, 3, 2), -1),
        ((6, 3, 3), (4, 3, 3), (3,), 2),
        ((3, 3), 2, (3,), 2),
        ((0, 3, 3), -1, (1, 3, 2), -1),
        ((4, 3, 3), ((2, 0, 2), 3, 3), (3, 2), -1),
    ],
)
def test_batches_broadcast_whatever_their_chunks(a, a_chunks, b, b_chunks):
    a, b = dominant(*a), rand(*b)
    lazy_a, lazy_b = da.from_array(a, a_chunks), da.from_array(b, b_chunks)
    for x in phi.solve(lazy_a, lazy_b), phi.solve(a, lazy_b), phi.solve(lazy_a, b.tolist()):
        assert_close(x.compute(), phi.solve(a, b))
        assert x.blocks[(-1,) * x.ndim].compute().shape == tuple(sizes[-1] for sizes in x.chunks)


def test_numbers_are_weak_and_calls_that_differ_do_not_share_results():
    x = da.from_array(np.float32([1, 2, 3]), 2)
    results = dask.compute(phi.add(x, 1), phi.add(x, 2), phi.add(x, np.float64(1)))
    for got, other in zip(results, (1, 2, np.float64(1)), strict=True):
        assert_close(got, np.float32([1, 2, 3]) + other)
    lower, upper = dask.compute(*(f(da.ones((2, 2))) for f in (phi.tril, phi.triu)))
    assert_close(lower, upper.T)
    assert phi.add(x, phi.Meta(("n", 1), "int8")) == phi.Meta(("n", 3), "float32")


def test_an_output_for_the_whole_batch_needs_the_batch_in_one_chunk(library_with):
    library = library_with(2)
    assert library.total(da.ones((4, 3), chunks=(4, 1))).compute().tolist() == [4] * 3
    with pytest.raises(Unimplemented, match="the batch must be one chunk"):
        library.total(da.ones((4, 3), chunks=2))


@each(
    ("call", "error", "message"),
    [
        (lambda x: phi.cholesky(x), InvalidArgument, "cholesky: x must be square"),
        (lambda x: phi.sum(x), Unimplemented, "sum: only an op with a shape signature"),
        (lambda x: phi.det(x[x[:, 0] > 0]), InvalidArgument, "det: x has .* compute_chunk_sizes"),
        (lambda x: phi.add(x[x[:, 0] > 0], x), InvalidArgument, "add: .* cannot be lined up"),
        (lambda x: phi.vmap(phi.add)(x, x.T), InvalidArgument, r"one size, got \[3, 4\]"),
        (lambda x: phi.vmap(phi.cholesky)(x), InvalidArgument, "cholesky: x must have shape"),
        (lambda x: phi.vmap(phi.exp, 2)(x), InvalidArgument, "vmap: in_axes"),
        (lambda x: phi.vmap(phi.exp, 0, None)(x), InvalidArgument, "depends on the item"),
        (lambda x: phi.vmap(lambda y: y + x)(x), InvalidType, "beside a Dask array"),
        (lambda x: phi.add(x, phi.tensor(1.0)), InvalidType, "add: y is a phi.Tensor"),
        (lambda x: phi.exp([x, x]), InvalidType, "exp: x holds a dask Array"),
        (lambda x: phi.grad(phi.sum)(x), InvalidType, "an argument is a dask Array"),
        (lambda x: phi.exp(x.astype("U3")), InvalidType, "exp: x: dtype <U3 is not supported"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(call, error, message):
    with pytest.raises(error, match=message):
        call(da.ones((4, 3), chunks=2))


def test_a_batch_with_chunks_of_unknown_size():
    scale = np.arange(1.0, 10.0)
    a, is_kept = scale[:, None, None] * np.eye(2), da.from_array(scale, 3) > 4
    x, kept = da.from_array(a, (3, 1, 2))[is_kept], a[4:]  # its first chunk is empty
    assert_close(phi.cholesky(x).compute(), phi.cholesky(kept))
    assert_close(phi.solve(x, phi.exp(x)).compute(), phi.solve(kept, np.exp(kept)))
    assert_close(phi.solve(x, a[:1]).compute(), phi.solve(kept, a[:1]))
    assert_close(phi.exp(x[:, 0, 0]).compute(), np.exp(scale[4:]))
    assert_close(phi.jit(phi.vmap(phi.trace))(x).compute(), 2 * scale[4:])
    with pytest.raises(LinAlgError, match="within one chunk") as caught:
        phi.cholesky(8.5 * np.eye(2) - x).compute()
    assert caught.value.indices == [(2,)]


@each("f", [phi.add, phi.vmap(phi.add)], ids=["op", "vmap"])
def test_batches_that_were_filtered_in_different_ways_are_refused(f):
    x = da.arange(6.0, chunks=3)
    with pytest.raises(InvalidArgument, match="cannot be lined up"):
        f(x[x % 3 > 0], x[x % 3 == 0]).compute()  # in each chunk, two items and one


def fit(item, prior, scale, *, shift):
    def cost(w):
        return scale * phi.sum(phi.solve(item["a"] + prior, w + shift) ** 2)

    return {"gradient": phi.grad(cost)(item["w"]), "prior": phi.trace(prior)}


@each("way", ["plain", "jit outside", "jit inside"])
def test_vmap_is_lazy_and_agrees_with_numpy_arrays(way):
    axes = ({"a": 0, "w": 1}, None, None), {"gradient": -1, "prior": None}
    f = phi.vmap(phi.jit(fit) if way == "jit inside" else fit, *axes)
    f = phi.jit(f) if way == "jit outside" else f
    a, w, prior, shift = dominant(6, 2, 2), rand(2, 6), np.eye(2), rand(6)
    item = {"a": da.from_array(a, (3, 1, 2)), "w": da.from_array(w, (1, 3))}
    lazy = f(item, da.from_array(prior, 1), 0.5, shift=shift)
    assert (lazy["gradient"].chunks, lazy["prior"].shape) == (((2,), (3, 3)), ())
    wanted = phi.vmap(fit, *axes)({"a": a, "w": w}, prior, 0.5, shift=shift)
    for name, got in dask.compute(lazy)[0].items():
        assert_close(got, wanted[name])


def test_a_graph_keeps_the_outside_values_of_its_own_call(library_with):
    x, weights, lazy = da.ones(4, chunks=2), np.ones(()), []
    f = phi.jit(phi.vmap(lambda y: y * weights * scale))
    for scale in (2, 3):
        weights += scale
        lazy.append(f(x).sum())
    assert dask.compute(*lazy) == (24, 72)
    library = library_with(2, KERNELS.replace("return FACTOR * x", "raise KeyError('it ran')"))
    assert phi.vmap(lambda y: library.scaled(y[None]))(x).shape == (4, 1)


def test_a_failure_under_vmap_has_indices_into_the_whole_batch():
    a = positive_definite(6, 2, 2, 2)
    a[4, 1] = -np.eye(2)
    x = da.from_array(a, (3, 2, 2, 2))
    for f, index in [(lambda y, _: phi.cholesky(y), (4, 1)), (lambda _, y: phi.cholesky(y), (1,))]:
        with pytest.raises(LinAlgError) as caught:
            phi.jit(phi.vmap(f, (0, None)))(x, a[4]).blocks[1].compute()
        assert caught.value.indices == [index]
    with phi.errstate(linalg="nan"):
        lazy = phi.vmap(phi.cholesky)(x)
    assert np.argwhere(np.isnan(lazy.compute()).any((2, 3))).tolist() == [[4, 1]]


def test_dask_is_imported_by_the_user():
    assert output_of("import sys, phi; phi.exp([1]); print('dask' in sys.modules)") == "False"


def test_a_failure_on_a_worker_has_indices_into_the_whole_batch(client):
    a = positive_definite(6, 5, 2, 2)
    a[4, 3] = a[5, 4] = -np.eye(2)
    x = da.from_array(a, (2, 3, 1, 2))
    with pytest.raises(LinAlgError, match=r"cholesky: matrix \[4, 3\] of the batch") as caught:
        phi.cholesky(x.rechunk({2: -1})).compute()
    assert caught.value.indices == [(4, 3), (5, 4)]
    with phi.errstate(linalg="nan"):
        lazy = phi.cholesky(x)
    assert np.argwhere(np.isnan(lazy.compute()).any((2, 3))).tolist() == [[4, 3], [5, 4]]


def test_a_library_reaches_workers_that_cannot_read_its_files(client, library_with, tmp_path):
    x = da.ones((8, 3), chunks=(1, 3))
    graphs = {factor: library_with(factor).scaled(x) for factor in (2, 3)}
    shutil.rmtree(tmp_path)
    for factor, y in graphs.items():  # the second replaces the first on workers that have it
        assert_close(y.compute(), np.full((8, 3), float(factor)))


def test_a_library_that_is_loaded_again_replaces_the_workers_own(client, library_with):
    x = da.ones((8, 3), chunks=(1, 3))
    for factor in (2, 3):
        assert library_with(factor).scaled(x).sum().compute() == 24 * factor


def test_a_value_and_its_gradient_are_summed_over_chunks(client, library_with, tmp_path):
    from phi.interop.dask import with_libraries

    library, a, theta = library_with(2), positive_definite(12, 3, 3), rand(3) + 2

    def loss(theta, chunk):
        return phi.slogdet(chunk + phi.diag(library.scaled(theta))).logabsdet.sum()

    step = dask.delayed(with_libraries(phi.value_and_grad(loss)))
    wanted = phi.value_and_grad(loss)(theta, a)
    shutil.rmtree(tmp_path)
    parts = [step(theta, chunk) for chunk in da.from_array(a, (5, 3, 3)).to_delayed().flat]
    for got, want in zip(zip(*dask.compute(*parts), strict=True), wanted, strict=True):
        assert_close(sum(got), want)


@each("is_jit_outside", [True, False])
def test_each_worker_compiles_a_mapped_function_once(client, tmp_path, is_jit_outside):
    log = tmp_path / "traces"

    def f(a, scale):
        with log.open("a") as file:
            print(os.getpid(), file=file)
        return scale * phi.cholesky(a)[0, 0]

    mapped = phi.jit(phi.vmap(f, (0, None))) if is_jit_outside else phi.vmap(phi.jit(f), (0, None))
    for scale in np.asarray(2.0), np.asarray(3.0):
        y = mapped(scaled_identities(400, 2, chunk=20), scale)
        assert_close(y.compute(), scale * np.sqrt(np.arange(1.0, 401)))
    traced_in = [int(pid) for pid in log.read_text().split() if int(pid) != os.getpid()]
    assert sorted(traced_in) == sorted(client.run(os.getpid).values())


def scaled_identities(count, size, chunk):
    """Matrix i is (i + 1) I, so that every chunk has a part of its own in a sum."""
    return (da.arange(count, chunks=chunk) + 1.0)[:, None, None] * np.eye(size)


def test_a_batch_larger_than_the_workers_memory(client):
    count = 40_000
    a = scaled_identities(count, 64, chunk=250)
    assert a.nbytes > 2 * MEMORY_LIMIT
    before = client.run(os.getpid)
    total = phi.cholesky(a).sum().compute()
    assert total == pytest.approx(64 * np.sqrt(np.arange(1, count + 1)).sum(), rel=1e-12)
    assert client.run(os.getpid) == before  # no worker was restarted for using too much


@each("is_compiled", [False, True])
def test_a_batch_during_which_a_worker_is_killed(client, library_with, tmp_path, is_compiled):
    """The first worker to get far into the batch waits there, with results that only it holds."""
    stalled, count = tmp_path / "stalled", 400
    stalling = f"""
import os, time

def scaled(x):
    if x.max() > 10 and not os.path.islink({str(stalled)!r}):
        try:
            os.symlink(str(os.getpid()), {str(stalled)!r})
            time.sleep(120)
        except FileExistsError:
            pass
    return FACTOR * x
"""
    library, workers = library_with(3, KERNELS + stalling), client.run(os.getpid).values()

    def f(a):
        return library.scaled(phi.cholesky(a))

    a = scaled_identities(count, 4, chunk=10)
    y = client.persist(phi.jit(phi.vmap(f))(a) if is_compiled else f(a))
    deadline = time.monotonic() + 120
    while not stalled.is_symlink():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    victim = int(stalled.readlink().name)
    assert victim in workers
    os.kill(victim, signal.SIGKILL)
    assert_close(y.compute(), 3 * np.sqrt(np.arange(1.0, count + 1))[:, None, None] * np.eye(4))
