"""The CPU's tuned kernels, against its general ones, which are LAPACK."""

import json
import os
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import threadpoolctl
from accuracy import (
    COUNT,
    LAYOUTS,
    PIECE,
    assert_as_good,
    by_lapack,
    hard_matrices,
    outputs_of,
    relative,
    skew,
)
from support import (
    adjoint,
    assert_close,
    dominant,
    each,
    each_dtype,
    output_of,
    positive_definite,
    rand,
    run_python,
    widened,
)

import phi
from phi.backends.cpu import threads, tiles
from phi.backends.cpu.lanes import ALGORITHMS
from phi.errors import LinAlgError

pytestmark = pytest.mark.usefixtures("cpu_only")


def one_by_one(op, *inputs):
    pieces = [outputs_of(op(*items)) for items in zip(*inputs, strict=True)]
    return [np.stack(parts) for parts in zip(*pieces, strict=True)]


SHAPES = [(1, 1), (2, 2), (3, 3), (4, 7), (9, 5), (16, 16)]


@each_dtype
@each("shape", SHAPES, ids=str)
def test_qr_of_hard_matrices(dtype, shape):
    a = hard_matrices(*shape, dtype)
    for mode in ("reduced", "complete"):
        qr = partial(phi.qr, mode=mode)
        assert_as_good(lambda q, r: [relative(widened(q) @ r - a, a), skew(q)], qr, a)
    assert np.array_equal(phi.qr(a, "r").r, np.triu(phi.qr(a).r))


@each_dtype
@each("shape", SHAPES, ids=str)
def test_svd_of_hard_matrices(dtype, shape):
    a, k = hard_matrices(*shape, dtype), min(shape)
    exact = np.linalg.svdvals(widened(a))[:, None]

    def errors(u, s, vh):
        assert (s >= 0).all() and (np.diff(s) <= 0).all()  # noqa: PT018
        product = widened(u)[..., :k] * s[:, None] @ vh[:, :k]
        return [relative(product - a, a), np.maximum(skew(u), skew(adjoint(vh)))]

    for full in (False, True):
        assert_as_good(errors, partial(phi.svd, full_matrices=full), a)
    assert relative(phi.svdvals(a)[:, None] - exact, exact.astype(a.real.dtype)).max() <= 8 + k


@each_dtype
@each("n", [1, 2, 3, 7, 16])
@each("triangle", "LU")
def test_eigh_of_hard_matrices(dtype, n, triangle):
    a = hard_matrices(n, n, dtype) / 2
    a = a + adjoint(a)
    read = np.tri(n, dtype=bool) if triangle == "L" else np.tri(n, dtype=bool).T
    given = np.where(read, a, np.nan).astype(dtype)
    exact = np.linalg.eigvalsh(widened(a))[:, None]

    def errors(w, v):
        assert (np.diff(w) >= 0).all()
        return [relative(widened(a) @ v - widened(v) * w[:, None], a), skew(v)]

    assert_as_good(errors, partial(phi.eigh, UPLO=triangle), given)
    values = phi.eigvalsh(given, triangle)[:, None]
    assert relative(values - exact, exact.astype(a.real.dtype)).max() <= 8 + n


@each("dtype", ["float32", "float64"])
def test_small_singular_values_of_a_graded_matrix_keep_their_digits(dtype):
    scales = float(np.finfo(dtype).eps) ** np.linspace(0, 0.75, 4)
    a = (positive_definite(COUNT, 4, 4) * scales * scales[:, None]).astype(dtype)
    smallest = 1 / np.linalg.eigvalsh(np.linalg.inv(widened(a)))[:, -1]
    assert_as_good(lambda s: [abs(s[:, -1] / smallest - 1) / np.finfo(dtype).eps], phi.svdvals, a)


@each_dtype
def test_iterations_converge_without_lapacks_help(dtype, monkeypatch):
    fallbacks, run = [], tiles.run
    monkeypatch.setattr(tiles, "run", lambda *args: fallbacks.append(run(*args)))
    a = hard_matrices(12, 12, dtype) / 2
    tall = np.pad(a, [(0, 0), (0, 1), (0, 0)])  # a square bidiagonal matrix may be left to LAPACK
    phi.svd(tall), phi.eigh(a + adjoint(a)), phi.qr(np.ones_like(a))
    assert [items is None for items in fallbacks] == [True] * 3


@each_dtype
@each("shape", SHAPES, ids=str)
def test_lu_of_hard_matrices(dtype, shape):
    a = hard_matrices(*shape, dtype)

    def errors(out, pivots, _):
        p, lower, upper = phi.lu_unpack(out, pivots)
        return [relative(p @ widened(lower) @ upper - a, a), np.abs(lower)]

    assert_as_good(errors, phi.lu, a)
    assert np.array_equal(phi.lu(a).infos, by_lapack(phi.lu, a)[2])


@each_dtype
@each("n", [1, 2, 3, 8])
def test_solvers_and_determinants_of_hard_matrices(dtype, n):
    a = hard_matrices(n, n, dtype)
    b = (widened(a) @ rand(len(a), n, 2, dtype=dtype)).astype(dtype)
    with phi.errstate(linalg="nan"), np.errstate(all="ignore"):
        solved = np.isfinite(by_lapack(phi.solve, a, b)[0]).all(axis=(1, 2))
        assert np.array_equal(np.isfinite(phi.solve(a, b)).all(axis=(1, 2)), solved)

        def errors(x):
            size = np.abs(x).max(axis=(1, 2), keepdims=True).clip(1)
            return [relative(widened(a) @ (x / size) - b / size, a)[solved]]

        assert_as_good(errors, phi.solve, a, b)
        plain = (
            np.linalg.cond(widened(a) / np.abs(widened(a)).max((1, 2))[:, None, None].clip(1e-300))
            < 100
        )
        for op in (phi.det, phi.slogdet):
            for own, lapack in zip(outputs_of(op(a)), by_lapack(op, a), strict=True):
                assert np.array_equal(np.isfinite(own), np.isfinite(lapack))
                assert np.array_equal(own == 0, lapack == 0) or op is phi.slogdet
                room = 400 * np.finfo(dtype).eps
                floor = room * (op is phi.slogdet) + 4 * np.finfo(dtype).smallest_subnormal
                np.testing.assert_allclose(own[plain], lapack[plain], rtol=room, atol=floor)


@each_dtype
@each("n", [2, 3, 4, 5])
def test_the_singular_matrices_that_lapack_reports_are_reported(dtype, n):
    rng = np.random.default_rng(n)
    a = (rng.integers(-2, 3, (3000, n, n - 1)) @ rng.integers(-2, 3, (3000, n - 1, n))).astype(
        dtype
    )
    a = np.concatenate([a, dominant(4000, n, n, dtype=dtype)])  # or LAPACK would do them all
    assert np.array_equal(phi.lu(a).infos, by_lapack(phi.lu, a)[2])


def test_a_determinant_does_not_cancel():
    a = np.array([[1000, 1001, 1002], [1001, 1003, 1004], [1002, 1004, 1007]], "float32")
    exact = np.linalg.det(widened(a))
    np.testing.assert_allclose(phi.det(np.tile(a, (COUNT, 1, 1))), exact, rtol=1e-3)


def problems(n, dtype, count=COUNT):
    """Every tuned op whose results are unique, with each of its flags."""
    square, definite = (
        dominant(count, n, n, dtype=dtype),
        positive_definite(count, n, n, dtype=dtype),
    )
    mixed, b = np.roll(square, 1, axis=1), rand(count, n, 1 + n % 4, dtype=dtype)
    yield from ((op, [mixed]) for op in (phi.lu, phi.inverse, phi.det, phi.slogdet, phi.svdvals))
    yield phi.qr, [square]
    yield phi.solve, [mixed, b]
    yield phi.eigvalsh, [definite]
    yield phi.matmul, [square, b]
    yield phi.matmul, [b.mT, square]
    for upper in (False, True):
        yield partial(phi.cholesky, upper=upper), [definite]
        yield partial(phi.cholesky_solve, upper=upper), [b, square]
        for flags in [(False, False), (True, False), (bool(n % 2), True)]:
            options = dict(zip(["transpose", "unitriangular"], flags, strict=True))
            yield partial(phi.triangular_solve, upper=upper, **options), [square, b]


@each_dtype
@each("n", [1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 17, 33])
def test_all_three_kernels_agree(dtype, n):
    for op, inputs in problems(n, dtype):
        ends = [x[[0, 1, -2, -1]] for x in inputs]
        found = outputs_of(op(*inputs)), one_by_one(op, *ends), by_lapack(op, *ends)
        for batched, single, general in zip(*found, strict=True):
            assert_close(batched[[0, 1, -2, -1]], general)
            assert_close(single, general)


def unaligned(x):
    raw = np.empty(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    raw[...] = x
    return raw


def in_records(x):
    records = np.zeros(x.shape, [("tag", "u1"), ("value", x.dtype)])
    records["value"] = x
    return records["value"]


CPU_LAYOUTS = {**LAYOUTS, "unaligned": unaligned, "record field": in_records}


@each_dtype
@each("layout", CPU_LAYOUTS)
def test_layout_changes_nothing(dtype, layout):
    for n in (2, 9):
        for op, inputs in problems(n, dtype):
            found = outputs_of(op(*map(CPU_LAYOUTS[layout], inputs)))
            for got, want in zip(found, outputs_of(op(*inputs)), strict=True):
                assert_close(got.reshape(want.shape), want, ulps=8)


@each_dtype
@each(
    "batches", [((), (COUNT,)), ((COUNT,), (1,)), ((20, 1), (15,)), ((3, 1, 9), (11, 1))], ids=str
)
@each("n", [3, 10])
def test_broadcast_operands(dtype, batches, n):
    a, b = dominant(*batches[0], n, n, dtype=dtype), rand(*batches[1], n, n, dtype=dtype)
    assert_close(phi.matmul(a, b), widened(a) @ b, dtype)
    assert_close(phi.solve(a, b), np.linalg.solve(widened(a), b), dtype)
    assert_close(phi.triangular_solve(a, b), np.linalg.solve(np.triu(widened(a)), b), dtype)
    rows = np.broadcast_to(b[..., :1, :], b.shape)  # a stride of 0 inside each matrix
    assert_close(phi.matmul(a, rows), widened(a) @ rows, dtype)
    assert_close(phi.matmul(rows.mT, a), widened(rows.mT) @ a, dtype)


@each_dtype
@each("fault", [0, np.nan, np.inf])
def test_failures_are_lapacks(dtype, fault):
    for op, inputs in [
        *problems(3, dtype),
        (phi.eigh, [positive_definite(COUNT, 3, 3, dtype=dtype)]),
    ]:
        inputs = [x.copy() for x in inputs]
        square = next(x for x in inputs if x.shape[1:] == (3, 3))
        square[5, 1], square[5, :, 1], square[150, 2, 0], square[199, 0, 0] = [fault] * 4
        reports = []
        for items in (slice(None), slice(PIECE)):
            try:
                with np.errstate(all="ignore"):
                    op(*(x[items] for x in inputs))
                reports.append(None)
            except LinAlgError as error:
                reports.append((str(error), error.indices))
        assert reports[0] == reports[1]
        with phi.errstate(linalg="nan"), np.errstate(all="ignore"):
            found = (
                outputs_of(op(*inputs)),
                by_lapack(op, *inputs),
                one_by_one(op, *(x[5:6] for x in inputs)),
            )
        for tuned, general, single in zip(*found, strict=True):
            is_finite = np.isfinite(general).reshape(COUNT, -1).all(axis=1)
            assert np.array_equal(np.isfinite(tuned).reshape(COUNT, -1).all(axis=1), is_finite)
            assert np.isfinite(single).all() == is_finite[5]


@each_dtype
@each("columns", range(1, 10))
def test_products_of_every_tiny_shape(dtype, columns):
    for inner in range(1, 10):
        x, y = rand(COUNT, 3, inner, dtype=dtype), rand(COUNT, inner, columns, dtype=dtype)
        x[7, 1, 0], y[9, 0, 0] = np.nan, np.inf if x.dtype.kind == "f" else np.nan
        for right in (y, y.mT.copy().mT, y[0]):
            assert_close(phi.matmul(x, right), widened(x) @ right, dtype, ulps=8)


def tiny_operands(dtype):
    wide = rand(4100, 3, 5, dtype=dtype)
    yield wide[..., 1:], wide[::-1, ::-1, :4]
    yield wide.mT, wide[:, None, 0, :3]
    yield wide[0], wide[..., :1]
    yield wide, wide[0, 0]
    yield wide[..., :2], wide[0, 0, 0, ...]
    yield wide.reshape(2, 2050, 3, 5), wide[:2050]
    yield unaligned(wide)[..., 2:], in_records(wide[..., :3])


@each("dtype", ["float32", "float64"])
def test_tiny_arithmetic_and_copies_give_numpys_bits(dtype):
    for x, y in tiny_operands(dtype):
        for name in ("add", "subtract", "multiply", "divide"):
            assert phi.explain(name, x, y).kernel.name == f"{name}_tiny"
            assert_close(phi.dispatch(name, x, y), getattr(np, name)(x, y), ulps=0)
        whole = x if x.ndim > 2 else y
        for k in (-9, -1, 0, 2, 9):
            assert_close(phi.tril(whole, k), np.tril(whole, k), ulps=0)
            assert_close(phi.triu(whole, k), np.triu(whole, k), ulps=0)
        for axis in (-1, whole.ndim - 2):
            parts = [whole, whole[..., ::-1]]
            assert_close(phi.concat(parts, axis), np.concatenate(parts, axis), ulps=0)
        for axes in (0, (1, 0)):
            assert_close(phi.sum(whole, axes), widened(whole).sum(axes), dtype, ulps=32)


def test_tiny_arithmetic_warns_as_numpy_does():
    x = np.ones((4100, 2, 3))
    y = x[..., :1].copy()
    y[4000, 1] = 0
    with pytest.warns(RuntimeWarning, match="divide by zero"):
        assert np.isinf(phi.divide(x, y)).sum() == 3


def test_a_failure_is_indexed_in_the_broadcast_batch():
    a = dominant(20, 1, 2, 2)
    a[7] = 1
    with pytest.raises(LinAlgError) as caught:
        phi.solve(a, rand(15, 2, 1))
    assert caught.value.indices == [(7, j) for j in range(15)]


def every_result(n, count):
    a = positive_definite(count, n, n)
    results = [op(a) for op in (phi.cholesky, phi.qr, phi.inverse, phi.eigh, phi.svd)]
    return b"".join(
        y.tobytes() for result in [*results, phi.matmul(a, a)] for y in outputs_of(result)
    )


@each(("n", "count"), [(3, 20_011), (12, 2_003)])
def test_the_bits_depend_on_no_thread_count(monkeypatch, n, count):
    found = set()
    for setting in "125":
        monkeypatch.setenv("PHI_NUM_THREADS", setting)
        found.add(every_result(n, count))
    with ThreadPoolExecutor(4) as pool:
        found.update(pool.map(every_result, [n] * 4, [count] * 4))
    assert len(found) == 1


def blas_threads():
    return {
        pool["num_threads"]
        for pool in threadpoolctl.threadpool_info()
        if pool["user_api"] == "blas"
    }


def test_blas_is_serial_only_while_a_batch_is_shared(monkeypatch):
    monkeypatch.setenv("PHI_NUM_THREADS", "2")
    a, seen, together = positive_definite(40, 70, 70), [], threads.together
    want = np.linalg.eigvalsh(a)
    phi.eigvalsh(a[:2])
    monkeypatch.setattr(
        threads, "together", lambda *job: seen.append(blas_threads()) or together(*job)
    )
    before = blas_threads()
    with ThreadPoolExecutor(3) as pool:
        for got in pool.map(phi.eigvalsh, [a] * 3):
            assert_close(got, want)
    assert blas_threads() == before
    assert seen == [{1}] * 3


def test_threads_that_come_together_load_once():
    runs = []
    load = threads.load_once(lambda: time.sleep(0.05) or runs.append(1))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: load(), range(3)))
    assert runs == [1]


def test_the_thread_count_follows_the_affinity_and_the_setting(monkeypatch):
    monkeypatch.delenv("PHI_NUM_THREADS", raising=False)
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert threads.together(threading.get_ident, 8) == [threading.get_ident()]
    finally:
        os.sched_setaffinity(0, allowed)
    monkeypatch.setenv("PHI_NUM_THREADS", "many")
    with pytest.raises(phi.errors.InvalidArgument, match="PHI_NUM_THREADS must be"):
        threads.thread_count()


def test_ctrl_c_waits_for_the_threads_that_hold_the_arrays(monkeypatch):
    monkeypatch.setenv("PHI_NUM_THREADS", "2")
    caller, started, finished = threading.get_ident(), threading.Event(), threading.Event()

    def work():
        if threading.get_ident() == caller:
            started.wait(10)
            raise KeyboardInterrupt
        started.set()
        finished.wait(0.05)
        finished.set()

    with pytest.raises(KeyboardInterrupt):
        threads.together(work, 2)
    assert finished.is_set()


@each("op", [phi.cholesky, phi.qr, phi.inverse, phi.svd], ids=lambda op: op.__name__)
def test_a_batch_needs_no_memory_but_its_outputs(op):
    a = positive_definite(20_000, 4, 4).mT
    op(a)
    tracemalloc.start()
    needed = sum(y.nbytes for y in outputs_of(op(a)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < needed + a.nbytes / 4


def test_compiling_can_be_turned_off():
    program = """
        import sys, numpy as np, phi
        a = np.tile(4 * np.eye(2), (300, 1, 1))
        print(phi.cholesky(a).sum(), phi.svdvals(a).sum(), "numba" in sys.modules)
    """
    assert output_of(program, PHI_JIT="0") == "1200.0 2400.0 False"
    assert "turns compiling off" in run_python("-m", "phi", "warmup", PHI_JIT="0").stderr


def test_kernels_run_where_no_cache_can_be_written():
    program = """
        import numba.core.caching as caching, numpy as np, phi
        from phi.backends.cpu import jit
        def refuse(self): raise PermissionError
        caching._CacheLocator.ensure_cache_path = refuse
        print(phi.cholesky(np.full((300, 1, 1), 4.0)).sum(), len(jit.unsaved))
    """
    assert output_of(program) == "600.0 2"


def test_after_warmup_nothing_is_compiled():
    report = json.loads(output_of("-m", "phi", "warmup", "--dtype", "float64", "--json"))
    assert len(report["kernels"]) > len(ALGORITHMS)
    program = """
        import numpy as np, phi
        from numba.core import event
        with event.install_recorder("numba:run_pass") as compiled:
            for n, count in [(2, 4096), (7, 256), (9, 256), (65, 256)]:
                a = np.tile(np.eye(n), (count, 1, 1))
                for op in "cholesky qr lu inverse det slogdet eigh eigvalsh svd svdvals".split():
                    phi.dispatch(op, a)
                for op in "matmul solve cholesky_solve triangular_solve".split():
                    phi.dispatch(op, a, a)
                phi.tril(phi.add(a, a.mT))
        print(len(compiled.buffer))
    """
    assert output_of(program) == "0"
