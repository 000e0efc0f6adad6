"""The CPU backend beside damaged caches, `fork`, Ctrl-C, other threads and LAPACK's limits."""

import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import threadpoolctl
from accuracy import without_few_kernels
from support import assert_close, each, each_dtype, output_of, positive_definite, rand

import phi
from phi.backends.cpu import fortran, lapack, threads, tiny, workspace
from phi.errors import InvalidArgument

pytestmark = pytest.mark.usefixtures("cpu_only")


def test_a_damaged_cache_costs_one_compile(tmp_path):
    program = """
        import os, pathlib, numba
        from phi.backends.cpu import jit
        def answer(): return 0x1122334455667788
        def report():
            kernel = jit.compiled(answer, numba.int64(), 0)
            print(hex(kernel()), "loaded" if kernel.stats.cache_hits else "compiled")
        constant = answer().to_bytes(8, "little")
        report()
        for suffix in ("nbi", "nbc", "crc"):
            for damage in (lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[::-1]):
                (path,) = pathlib.Path(os.environ["NUMBA_CACHE_DIR"]).rglob("*." + suffix)
                path.write_bytes(damage(path.read_bytes()))
                report()
        (path,) = path.parent.glob("*.nbc")
        assert constant in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(constant, bytes(8)))  # which would still load
        report()
        report()
    """
    (script := tmp_path / "program.py").write_text(textwrap.dedent(program))
    found = output_of("-B", script, NUMBA_CACHE_DIR=str(tmp_path / "cache")).splitlines()
    assert found == ["0x1122334455667788 compiled"] * 11 + ["0x1122334455667788 loaded"]


def test_fork_waits_for_a_thread_that_imports_or_compiles():
    program = """
        import os, signal, sys, threading, time, numpy as np, phi
        a = np.tile(4 * np.eye(2), (300, 1, 1))
        def fork_during(work, x):
            thread = threading.Thread(target=work)
            thread.start()
            assert reached.wait(60)
            reached.clear()
            if os.fork() == 0:
                signal.alarm(60)
                phi.lu(a[:2])  # which needs SciPy
                os._exit(int(phi.cholesky(x).max()))
            print(os.waitstatus_to_exitcode(os.wait()[1]))
            thread.join()
        def pause():
            reached.set()
            time.sleep(0.1)
        def on_import(event, arguments):
            if event == "import" and arguments[0] in slow_imports:
                slow_imports.remove(arguments[0])
                pause()
        def compile_something_else():
            from numba.core.compiler_lock import global_compiler_lock
            with global_compiler_lock:
                pause()
        reached, slow_imports = threading.Event(), {"scipy.linalg._misc", "numba.core.types"}
        sys.addaudithook(on_import)
        fork_during(lambda: phi.lu(a[:2]), a[:2])
        fork_during(lambda: phi.cholesky(a), a)
        fork_during(compile_something_else, a.astype("float32"))
    """
    assert output_of(program).split() == ["2"] * 3


def interrupting(loop, calls):
    """Stand in for Ctrl-C, which Python raises when the main thread leaves compiled code."""
    caller = threading.get_ident()
    interrupted = threading.Event()

    def call(*arguments):
        calls.append(arguments)
        if threading.get_ident() == caller:
            loop(*arguments)
            interrupted.set()
            raise KeyboardInterrupt
        interrupted.wait(10)
        return loop(*arguments)

    return call


def repeated(n, count):
    return np.broadcast_to(positive_definite(n, n, dtype="float32"), (count, n, n))


@each("setting", "12")
@each("op", ["svdvals", "matmul"])
def test_ctrl_c_leaves_most_of_a_compiled_batch_undone(monkeypatch, setting, op):
    monkeypatch.setenv("PHI_NUM_THREADS", setting)
    a, calls, share_out = repeated(64, 10_000), [], threads.share_out
    monkeypatch.setattr(
        threads, "share_out", lambda loop, *job: share_out(interrupting(loop, calls), *job)
    )
    with pytest.raises(KeyboardInterrupt):
        phi.dispatch(op, *[a] * (1 + (op == "matmul")))
    _, count, share, shares = calls[0][0]
    assert len(calls) * share * shares < count / 3


@each("setting", "12")
@each("n", [19, 70])
def test_ctrl_c_leaves_most_of_a_lapack_batch_undone(monkeypatch, setting, n):
    monkeypatch.setenv("PHI_NUM_THREADS", setting)
    calls, loop = [], fortran._compiled_loop
    monkeypatch.setattr(fortran, "_compiled_loop", lambda arity: interrupting(loop(arity), calls))
    a = repeated(n, 60_000 // n).copy()
    with pytest.raises(KeyboardInterrupt):
        lapack.svd(a, False, False)
    assert sum(len(table) for _, table in calls) < len(a) / 3


def test_work_in_pieces_gives_the_same_bits(monkeypatch):
    a = positive_definite(4100, 3, 3) * 10.0 ** rand(4100, 1, 3)
    a = a * a.mT

    def results():
        few = a[:50]
        return [*phi.eigh(few), *phi.svd(few), *phi.qr(few), phi.cholesky(few), phi.add(a, a.mT)]

    wanted = results()
    monkeypatch.setattr(lapack, "_PIECE_SIZE", 64)
    monkeypatch.setattr(tiny, "_ITEMS_PER_CALL", 1000)
    assert all(map(np.array_equal, results(), wanted))


@each(("setting", "count"), [("1", 1), (" 3,2", 3), ("0", None), ("auto", None), ("", None)])
def test_omp_num_threads_counts_unless_ours_is_set(monkeypatch, setting, count):
    monkeypatch.delenv("PHI_NUM_THREADS", raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    cores = threads.thread_count()
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    assert threads.thread_count() == (count or cores)
    monkeypatch.setenv("PHI_NUM_THREADS", "5")
    assert threads.thread_count() == 5


def test_threads_overlap_in_lapack_and_the_last_to_leave_restores_blas():
    libraries = threads._blas_libraries()[0]
    first_came, second_came, first_left = (threading.Event() for _ in range(3))

    def limits():
        return {library["num_threads"] for library in libraries.info()}

    def call(came, awaited):
        def work():
            came.set()
            assert awaited.wait(10)
            assert limits() == {1}

        threads.together_on_serial_blas(work, 1, lambda: None)

    before = limits()
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(call, first_came, second_came)
        assert first_came.wait(10)
        second = pool.submit(call, second_came, first_left)
        first.result()
        first_left.set()
        second.result()
        assert limits() == before
        with threadpoolctl.threadpool_limits(1):  # and no idle thread has kept control of it
            assert limits() == {1}


@each(
    ("op", "dtype", "shape"),
    [
        (phi.eigh, "float32", (32_767, 32_767)),
        (phi.eigh, "complex64", (32_767, 32_767)),
        (phi.svd, "float64", (26_754, 26_754)),
        (phi.svd, "float32", (23_170, 50_000)),
        (phi.svd, "complex128", (20_724, 20_724)),
        (lambda x: phi.svd(x, full_matrices=True), "float32", (46_341, 2)),
    ],
)
def test_a_workspace_that_lapack_cannot_index_is_refused(monkeypatch, op, dtype, shape):
    monkeypatch.delattr(lapack, "normalised")  # which would first copy gigabytes
    with pytest.raises(InvalidArgument, match="LAPACK can index 2,147,483,647"):
        op(np.broadcast_to(np.ones((), dtype), shape))


def test_the_largest_workspaces_that_fit_are_accepted():
    limit = 2**31 - 1
    assert workspace.least_for_eigh(32_766, False, True, limit) == 2_147_418_109
    assert workspace.least_for_svd(26_753, 26_753, False, True, True, limit) == 2_147_356_298
    assert workspace.chosen(np.float32(2_147_418_109), 2_147_418_109, limit) == limit


@each_dtype
@each("shape", [(30, 30), (54, 30), (55, 30), (56, 30), (30, 57), (300, 2), (1, 40)], ids=str)
@without_few_kernels()
def test_the_least_workspace_serves_when_a_query_has_wrapped_around(monkeypatch, dtype, shape):
    chosen, a = workspace.chosen, rand(2, *shape, dtype=dtype)
    square = positive_definite(2, shape[1], shape[1], dtype=dtype)

    def results():
        values = [phi.svdvals(a), phi.svd(a).s, phi.svd(a, True).s, phi.eigvalsh(square)]
        return [*values, phi.eigh(square).w, *phi.qr(a, "complete")]

    wanted = results()
    monkeypatch.setattr(lapack, "_work_sizes", {})
    monkeypatch.setattr(workspace, "chosen", lambda _, *bounds: chosen(-(2.0**31), *bounds))
    for got, want in zip(results(), wanted, strict=True):
        assert_close(got, want)
