"""`jit` on arrays that live on a GPU. The tests in tests/compiler try its kernels more widely."""

import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from accuracy import LAYOUTS
from support import assert_close, each, host, output_of, positive_definite, rand

import phi
from benchmarks.programs import dialects, models
from phi.transforms import containers
from tests.compiler.compiled import assert_same, kernel_runs


def assert_as_on_the_host(gpu, function, *args, calls=3, roundings=2000):
    """The first call runs the plan, the second may record it, and the third may replay it."""
    compiled, want = phi.jit(function), function(*args)
    placed = containers.map_leaves(lambda x: gpu.array(x) if np.ndim(x) else x, args)
    found = [containers.map_leaves(host, compiled(*placed)) for _ in range(calls)]
    assert_same(found[0], want, roundings)
    for later in found[1:]:
        assert_same(later, found[0], roundings=0)
    return compiled.explain(*placed)


@each("name", models.PROGRAMS)
def test_the_benchmark_s_programs(gpu, name):
    results = []
    for xp in map(dialects.of_phi, ("cpu", "gpu")):
        function, arguments = models.PROGRAMS[name](xp, np.random.default_rng(0))
        compiled, arguments = phi.jit(function), containers.map_leaves(xp.put, arguments)
        with kernel_runs() as finished:
            results += [containers.map_leaves(host, compiled(*arguments)) for _ in range(3)]
        assert all(finished)
    assert "not fused" not in compiled.explain(*arguments)
    assert_same(results[3], results[0], 1e10 if name.startswith("Lev") else 2000)
    assert_same(results[5], results[3], roundings=0)


SHAPES = [(1, 1), (3, 5), (5, 70_001), (70_001, 5), (300, 1000), (33, 9000), (7, 130, 65)]


def reductions(x):
    sums = [phi.sum(x * x, axis) for axis in (None, *range(x.ndim))]
    return sums, phi.softmax(x), phi.log_softmax(x, 0), phi.argmax(x, -1), phi.min(x, 0), phi.var(x)


@each("shape", SHAPES, ids=str)
@each("dtype", ["float32", "float64"])
def test_reductions_of_any_shape(gpu, shape, dtype):
    x = rand(*shape, dtype=dtype)
    assert "not fused" not in assert_as_on_the_host(gpu, reductions, x, roundings=16)


def test_a_scatter_gives_the_same_bits_each_time(gpu):
    def spread(index, x):
        return phi.index_add(phi.zeros(50, like=x), index, x * x * x)

    x = rand(200_000) * 10.0 ** (np.arange(200_000) % 7)
    x[:4] = np.inf, np.inf, -np.inf, np.nan
    index = np.append([0, 1, 1, 2], np.arange(4, 200_000) % 47)
    with np.errstate(invalid="ignore"):
        assert_as_on_the_host(gpu, spread, index, x, calls=5)


@each("layout", LAYOUTS)
@each("count", [259, 7 * 1200])
def test_any_layout(gpu, layout, count):
    def function(a):
        return phi.cholesky(a).sum(-1), a * 2

    a, compiled = positive_definite(count, 3, 3), phi.jit(function)
    laid = LAYOUTS[layout](gpu.array(a))
    assert_same(tuple(map(host, compiled(laid))), function(a.reshape(laid.shape)))
    broadcast = gpu.xp.broadcast_to(gpu.array(a[0]), a.shape)
    assert_same(tuple(map(host, compiled(broadcast))), function(host(broadcast)))


def normalised_often(a, x):
    """Each sum over the batch ends a kernel."""
    for _ in range(8):
        x = phi.cholesky_solve(x, phi.cholesky(a))
        x = x / phi.sum(x * x) ** 0.5
    return x


def test_many_kernels_are_replayed_and_still_report_failures(gpu):
    a, x = positive_definite(5000, 3, 3), rand(5000, 3, 1)
    assert "replayed" in assert_as_on_the_host(gpu, normalised_often, a, x)
    compiled, a, x = phi.jit(normalised_often), gpu.array(a), gpu.array(x)
    results = [compiled(a, x) for _ in range(3)]
    with kernel_runs() as finished:
        flipped = compiled(a, -x)
    assert not finished  # the graph ran them
    assert_close(flipped, -host(results[2]))
    a[77] *= -1
    with pytest.raises(phi.errors.LinAlgError, match="cholesky") as error:
        compiled(a, x)
    assert error.value.indices == [(77,)]
    a[77] *= -1
    assert_close(compiled(a, x), host(results[0]))


def test_library_calls_run_between_the_fused_parts(gpu):
    def function(a, b):
        for _ in range(6):
            b = phi.tanh(phi.solve(a + 1, b) @ a) / 2
        return phi.fft(b).real * 2

    explained = assert_as_on_the_host(gpu, function, positive_definite(300, 300), rand(300, 300))
    assert "solve, not fused" in explained


@each("mode", ["nan", "defer"])
def test_failure_modes(gpu, mode):
    a = positive_definite(100, 4, 4)
    a[9] *= -1
    compiled, found = phi.jit(lambda a: phi.cholesky(a).sum((1, 2))), []

    def run():
        with phi.errstate(linalg=mode):
            found.append(host(compiled(gpu.array(a))))

    if mode == "nan":
        run()
    else:
        with pytest.raises(phi.errors.LinAlgError):
            run()
    assert np.flatnonzero(np.isnan(found[0])).tolist() == [9]


def test_numbers_host_indices_and_outside_arrays(gpu):
    table = gpu.array(rand(40))
    compiled = phi.jit(lambda x, scale, at: x[at] * scale + table[:3] + x[[0, 2, 1]])
    x, at = rand(9), np.array([8, 0, 3])
    for scale in 2.0, 0.3, 0.3:
        table[1] += 1
        want = x[at] * scale + host(table)[:3] + x[[0, 2, 1]]
        assert_close(compiled(gpu.array(x), scale, at), want)


def test_a_new_batch_size_needs_no_new_code(gpu, monkeypatch):
    from phi.backends.gpu import compiler

    texts, module = set(), compiler.module
    monkeypatch.setattr(compiler, "module", lambda text, *a: texts.add(text) or module(text, *a))
    compiled = phi.jit(lambda xs: phi.scan(lambda c, x: (phi.sin(c + x), None), 0.0, xs)[0])
    for shape in (70, 50_000), (90, 61_111):
        compiled(gpu.array(rand(*shape)))
    assert len(texts) == 1


@each("function", [lambda a, x: phi.softmax(a @ x, 1), normalised_often], ids=["plain", "checked"])
def test_under_capture(gpu, function):
    a, x = positive_definite(500, 3, 3), rand(500, 3, 1)
    captured = phi.capture(phi.jit(function))
    for scale in range(1, 5):
        assert_close(captured(gpu.array(a), gpu.array(scale * x)), function(a, scale * x))


def test_threads_with_streams_of_their_own(gpu):
    a, compiled = positive_definite(5000, 3, 3), phi.jit(normalised_often)

    def work(seed):
        x = rand(5000, 3, 1, seed=seed)
        with gpu.xp.cuda.Stream(non_blocking=True):
            found = [host(compiled(gpu.array(a), gpu.array(x))) for _ in range(5)]
        assert_same(found, [normalised_often(a, x)] * 5)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))


def test_a_thread_takes_a_small_item_and_a_team_a_large_one(gpu):
    def team_for(n):
        def propagate(p):
            return phi.scan(lambda p, _: (phi.tanh(p @ p.mT @ p / n), None), p, None, length=5)[0]

        explained = assert_as_on_the_host(gpu, propagate, rand(3000, n, n), calls=1)
        return int((re.findall(r"teams of (\d+)", explained) or [1])[0])

    assert team_for(3) == 1 < team_for(24)


def test_ctrl_c_ends_an_endless_loop(gpu):
    program = """
import os, signal, threading, cupy, phi
signal.signal(signal.SIGINT, signal.default_int_handler)
# It would take minutes, but does end, lest a fault leave the device busy.
count = phi.jit(phi.vmap(lambda n: phi.while_loop(lambda i: i < n, lambda i: i + 1.0, 0.0)))
for size in 1, 200_000:
    x = cupy.ones(size)
    assert (count(x) == 1).all()
    x[-1] = 2e9
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = os.times().elapsed
    try:
        count(x)
    except KeyboardInterrupt:
        print(os.times().elapsed - start < 10, bool((count(x * 0 + 2) == 2).all()))
"""
    assert output_of(program).split() == ["True"] * 4


@each("dtype", ["float32", "float64", "int32", "int64"])
@each("shape", [(3, 17), (131, 100), (5, 2048), (33, 7, 3)], ids=str)
def test_sorting_long_rows(gpu, dtype, shape):
    x, axis = (40 * rand(*shape)).round().astype(dtype), -1 if len(shape) == 2 else 0
    limits = np.finfo(dtype) if x.dtype.kind == "f" else np.iinfo(dtype)
    rare = [np.nan, -np.nan, -0.0, np.inf, -np.inf] * (x.dtype.kind == "f")
    x.flat[: 2 + len(rare)] = limits.max, limits.min, *rare
    assert phi.explain("sort", gpu.array(x), axis).kernel.name == "sort_rows"
    np.testing.assert_array_equal(gpu.call(phi.argsort, x, axis), x.argsort(axis, kind="stable"))
    assert gpu.call(phi.sort, x, axis).tobytes() == np.sort(x, axis, kind="stable").tobytes()


@each("dtype", ["float32", "float64"])
@each("shape", [(1, 17), (131, 64), (2, 3, 1000)], ids=str)
@each("op", [phi.cumsum, phi.cumprod])
def test_running_along_long_rows(gpu, dtype, shape, op):
    def derivatives(x, v):
        y, pull = phi.vjp(lambda x: op(x[..., ::-1], -1), x)
        return y, *pull(v), phi.jvp(lambda x: op(x, -1), (x,), (v,))[1]

    x, v = 1 + rand(*shape, dtype=dtype) / 9, rand(*shape, dtype=dtype, seed=1)
    x[0, ..., 9] = 0
    assert phi.explain(op.__name__, gpu.array(x), -1).kernel.name.endswith("_rows")
    wanted = derivatives(x.astype(float), v.astype(float))
    for got, want in zip(gpu.call(derivatives, x, v), wanted, strict=True):
        assert_close(got, want, dtype)


@each("product", [lambda x: phi.cumprod(x, -1)[:, -1], lambda x: phi.prod(x, -1)])
def test_the_gradient_of_a_long_product_that_leaves_the_range(gpu, product):
    x = np.repeat([2.0**-900, 2.0**900], 40)[None] * (1 + rand(3, 80) / 9)
    x[0, 50] = 0
    gradient = phi.grad(lambda x: product(x).sum())
    np.testing.assert_allclose(gpu.call(gradient, x), gradient(x), 1e-13)


def test_constants_cost_a_first_call_no_kernels_of_cupy_s(gpu, tmp_path, monkeypatch):
    monkeypatch.setenv("CUPY_CACHE_DIR", str(tmp_path))
    output_of("""
        import cupy, numpy, phi
        def step(state):
            x, damping, count = state
            identity = phi.eye(3, like=x)
            return phi.solve(identity * (1 + damping), x), damping * 0.5, count + 1
        def f(x):
            start = x + (phi.zeros(3, like=x) + 1), 0.1, 0
            return phi.while_loop(lambda state: state[2] < 5, step, start)[0]
        phi.jit(phi.vmap(f))(cupy.asarray(numpy.ones((100, 3))))
    """)
    assert {path.name[:4] for path in tmp_path.iterdir()} == {"phi-"}


def test_a_constant_out_of_range_is_cast_as_in_a_plain_call(gpu):
    def shifted(x):
        return x + phi.cast(phi.full(2, np.inf, "float64", like=x), "int32")

    x = gpu.tensor(np.zeros(2, "int32"))
    assert phi.jit(shifted)(x).tolist() == shifted(x).tolist()


def test_a_constant_goes_to_the_kernel_that_a_user_gave_the_gpu(gpu):
    def shifted(x):
        return x + phi.exp(phi.zeros(2, like=x))

    for name, wanted in ("gpu", 7), ("cpu", 1):
        with phi.register_kernel("exp", lambda x: x + 7, backend=name):
            assert phi.jit(shifted)(gpu.xp.zeros(2)).tolist() == [wanted] * 2


def test_generated_kernels_for_the_sanitizer(gpu):
    """Arrays come straight from the driver, since the pool's spare bytes would hide an overrun."""
    cuda, xp, rng = gpu.xp.cuda, dialects.of_phi("gpu"), np.random.default_rng(0)
    programs = [models.kalman(xp, rng, states, 37, 5) for states in (4, 12)]
    with cuda.using_allocator(lambda size: cuda.MemoryPointer(cuda.Memory(size), 0)):
        for shape in SHAPES[1], *SHAPES[-3:]:
            assert_as_on_the_host(gpu, reductions, rand(*shape, dtype="float32"), calls=1)
        programs += [
            models.PROGRAMS[name](xp, rng) for name in models.PROGRAMS if "Kal" not in name
        ]
        for function, arguments in programs:
            few = containers.map_leaves(lambda x: gpu.array(_fewer(x)), arguments)
            assert all(gpu.xp.isfinite(y).all() for y in containers.leaves(phi.jit(function)(*few)))
        test_sorting_long_rows(gpu, "float32", (131, 100))
        test_running_along_long_rows(gpu, "float32", (2, 3, 1000), phi.cumprod)
        test_the_gradient_of_a_long_product_that_leaves_the_range(gpu, lambda x: phi.prod(x, -1))


def _fewer(x):
    return x[:1031] if x.ndim and len(x) in (10_000, 100_000) else x


def test_numbers_follow_the_arrays_that_a_function_closes_over(gpu):
    x = gpu.array([3.0, 5.5])
    count = phi.vmap(lambda n: phi.while_loop(lambda i: i < n, lambda i: i + 1.0, 0.0))
    for function in count, phi.jit(count):
        assert_close(function(x), [3.0, 6.0])
    assert_close(phi.jit(lambda scale: 2 * scale * x)(2.0), [12.0, 22.0])
    assert_close(phi.scan(lambda total, _: (total + x, None), 0.0, length=2)[0], [6.0, 11.0])


def test_more_arrays_than_a_kernel_has_parameters(gpu):
    def function(xs, ys):
        return [x + y for x, y in zip(xs, ys, strict=True)], phi.stack(xs)

    xs = list(rand(450, 5))
    assert assert_as_on_the_host(gpu, function, xs, xs[::-1]).count("fused kernel") > 5


def test_memory_follows_the_work(gpu):
    def looked_up(table, at):
        return (table[at] ** 2).sum()

    def settled(x):
        return phi.scan(lambda c, _: (phi.sin(c) + x, None), x, length=100_000)[0].sum()

    table, at = gpu.array(rand(20_000, 100, dtype="float32")), gpu.array(np.arange(50))
    for function, args, needed in (looked_up, (table, at), 8e6), (settled, (table[0, :4],), 1.6e6):
        pool = gpu.xp.cuda.MemoryPool()
        with gpu.xp.cuda.using_allocator(pool.malloc):
            phi.jit(phi.grad(function))(*args)
        assert pool.total_bytes() < 3 * needed
