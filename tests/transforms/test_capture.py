"""`phi.capture`. The first call of a signature only runs and records, so tests call again."""

import dataclasses
import functools
import gc
import runpy
import types
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import ROOT, assert_close, each, host, output_of, positive_definite, rand

import phi
from phi.core.devices.backend import get_backend
from phi.core.dispatch.keys import constant_key
from phi.errors import InvalidArgument, InvalidType, LinAlgError, OutOfRange, Unimplemented
from phi.transforms.reachable import reachable

GOOD = positive_definite(5, 3, 3)
BAD = GOOD * np.array([1, -1, 1, -1, 1])[:, None, None]
OUTSIDE = np.ones(2)


def counted(function, **options):
    """Return the captured function, and a list with an item for each run of its Python."""
    runs = []

    def counting(*args, **kwargs):
        runs.append(None)
        return function(*args, **kwargs)

    return phi.capture(counting, **options), runs


def recorded(function, *args, **kwargs):
    captured = phi.capture(function)
    captured(*args, **kwargs)
    return captured


def test_results_stay_valid_after_later_calls(backend):
    step, runs = counted(phi.value_and_grad(lambda x: (phi.sin(x) * 2).sum()))
    inputs = [rand(4, 3, seed=seed) for seed in range(4)]
    results = [step(backend.array(x)) for x in inputs]
    for x, (value, gradient) in zip(inputs, results, strict=True):
        assert type(gradient) is backend.xp.ndarray
        assert_close(value, 2 * np.sin(x).sum())
        assert_close(gradient, 2 * np.cos(x))
    assert len(runs) == (2 if backend.name == "gpu" else 4)


def test_the_kalman_example(backend):
    example = runpy.run_path(str(ROOT / "examples" / "kalman_bank.py"))
    both, data = phi.value_and_grad(example["negative_log_likelihood"]), example["simulate"](50)
    step = phi.capture(both)
    for seed in range(3):
        noise, observations = rand(4, seed=seed), data + seed
        got = step(backend.array(noise), backend.tensor(observations))
        for found, wanted in zip(got, both(noise, phi.tensor(observations)), strict=True):
            np.testing.assert_allclose(host(found), wanted, rtol=1e-9)


def test_nested_arguments_and_results(backend):
    def function(pair, *, options):
        x, y = pair
        return {"sum": x + options["z"] * options["scale"], "rest": [y, y[1:], "text", None, 3]}

    captured = phi.capture(function)
    for seed in range(3):
        x, y, z = rand(3, 4, seed=seed)
        options = {"z": backend.array(z), "scale": 2}
        result = captured((backend.tensor(x), backend.array(y)), options=options)
        assert isinstance(result["sum"], phi.Tensor)
        assert_close(result["sum"], x + 2 * z)
        assert_close(result["rest"][0], y)
        assert_close(result["rest"][1], y[1:])
        assert result["rest"][2:] == ["text", None, 3]


def test_other_arguments_count_by_type_and_value(backend):
    captured = phi.capture(lambda x, c: phi.add(x, c))
    for constant in [1, 1.0, True, 2, np.float32(1)] * 2:
        assert_close(captured(backend.array([True]), constant), np.array([True]) + constant)


def test_numpy_arguments_are_not_baked_in(backend):
    captured = phi.capture(lambda x, i, w: x[i] * phi.tensor(w, device=x.device))
    x, index, weights = rand(5), np.array([0, 1]), np.ones(2)
    for turn in (0, 1, 0, 1):
        index[0], weights[1] = 3 * turn, turn
        assert_close(captured(backend.tensor(x), index, weights), x[index] * weights)


def test_any_strides_and_empty_arrays(backend):
    captured, x = phi.capture(lambda x: phi.exp(x).sum(0)), backend.array(rand(6, 6))
    views = [x[:3, :3], x[::2, ::-2], x[:3, :3].T, backend.xp.broadcast_to(x[0, :3], (3, 3))]
    for view in [*views, x[:0], x[:0], x[:, :0], x[:, :0]]:
        assert_close(captured(view), np.exp(host(view)).sum(0))


@each("dtype", ["int8", "float16", "float32", "complex128"])
def test_writes_reach_the_argument_and_its_aliases(backend, dtype):
    def function(x, y):
        x += 1
        return y * 2

    captured = phi.capture(function)
    choices = [lambda a: (a[:3], a[3:]), lambda a: (a[:3], a[2:5]), lambda a: (a[4::-2],) * 2]
    for choose in choices * 2:
        mine, theirs = np.arange(6).astype(dtype), backend.xp.arange(6).astype(dtype)
        assert_close(captured(*choose(theirs)), function(*choose(mine)))
        assert_close(theirs, mine)


def test_a_tensor_argument_can_be_changed_in_place(backend):
    def function(x):
        x *= 2

    captured, x = phi.capture(function), backend.tensor([1.0])
    history = []
    for _ in range(4):
        captured(x)
        history.append(x.detach())
    assert [item.item() for item in history] == [2, 4, 8, 16]


def test_changes_to_outside_arrays_and_tensors_are_seen(backend):
    total, scale = backend.xp.zeros(2), backend.tensor(1.0)

    def function(x):
        total[...] += x
        return scale * x

    captured, x = phi.capture(function), backend.array([1.0, 2.0])
    assert [captured(x)[0].item() for _ in range(2)] == [1, 1]
    scale += 1
    assert [captured(x)[0].item() for _ in range(2)] == [2, 2]
    assert_close(total, [4.0, 8.0])


def test_it_nests_in_other_transforms(backend):
    x, state = rand(3, 2), {"w": 1.0}
    inner = recorded(lambda x: phi.sin(x) * state["w"], backend.array(x))

    def through_state(w):
        state["w"] = w
        return inner(backend.array(x)).sum()

    outer, leaf = phi.capture(lambda x: inner(x) + 1), backend.tensor(x, requires_grad=True)
    for _ in range(2):
        assert_close(outer(backend.array(x)), np.sin(x) + 1)
    assert_close(phi.grad(lambda x: inner(x).sum())(backend.array(x)), np.cos(x))
    assert_close(phi.vmap(inner)(backend.array(x)), np.sin(x))
    inner(leaf).sum().backward()
    assert_close(leaf.grad, np.cos(x))
    assert_close(phi.grad(through_state)(backend.array(2.0)), np.sin(x).sum())


def test_an_outside_parameter_gets_its_gradient(backend):
    w = backend.tensor([1.0], requires_grad=True)
    captured = phi.capture(lambda x: (w * x).sum().backward())
    for _ in range(3):
        captured(backend.array([2.0]))
    assert_close(w.grad, [6.0])


def test_a_later_kernel_takes_effect(backend):
    x = backend.array([0.0])
    captured = recorded(phi.exp, x)
    with phi.register_kernel("exp", lambda x: x + 5, backend=backend.name):
        assert [captured(x).item() for _ in range(2)] == [5, 5]
    assert [captured(x).item() for _ in range(2)] == [1, 1]


def test_the_first_failure_is_raised_as_without_capture(backend):
    good, bad = backend.array(GOOD), backend.array(BAD)
    captured = recorded(lambda a, b: (phi.cholesky(a), phi.cholesky(b)), good, good)
    with pytest.raises(LinAlgError) as eager:
        phi.cholesky(bad)
    for arguments in [(good, bad), (bad, -good)]:
        with pytest.raises(LinAlgError) as caught:
            captured(*arguments)
        assert (str(caught.value), caught.value.indices) == (str(eager.value), [(1,), (3,)])
    assert_close(captured(good, good)[1], np.linalg.cholesky(GOOD))


def test_errstate_round_the_call(backend):
    good, bad = backend.array(GOOD), backend.array(BAD)
    captured, finished = recorded(phi.cholesky, good), []
    with phi.errstate(linalg="nan"):
        for _ in range(2):
            assert np.isnan(host(captured(bad))[:, 0, 0]).tolist() == [0, 1, 0, 1, 0]

    def deferring():
        with phi.errstate(linalg="defer"):
            finished.extend(captured(x) for x in (good, bad, good))

    with pytest.raises(LinAlgError) as caught:
        deferring()
    assert (len(finished), caught.value.indices) == (3, [(1,), (3,)])


@each("mode", ["raise", "defer"])
def test_errstate_inside_the_function(backend, mode):
    def function(a, b):
        with phi.errstate(linalg="nan"):
            first = phi.cholesky(a)
        with phi.errstate(linalg=mode):
            return first, phi.cholesky(b)

    good, bad = backend.array(GOOD), backend.array(BAD)
    with phi.errstate(linalg="nan"):
        captured = recorded(function, good, good)
        assert np.isnan(host(captured(bad, good)[0])[1]).all()
        with pytest.raises(LinAlgError, match=r"matrix \[1\]"):
            captured(good, bad)


def test_a_gradient_that_cannot_be_known_is_reported(backend):
    gradient = phi.grad(lambda a: (phi.eigh(a)[1][:, 0] ** 4).sum())
    captured = recorded(gradient, backend.array(GOOD[0]))
    np.testing.assert_allclose(host(captured(backend.array(GOOD[1]))), gradient(GOOD[1]), atol=1e-8)
    with pytest.raises(LinAlgError, match="repeated eigenvalues"):
        captured(backend.array(np.eye(3)))


def test_arguments_on_the_device_are_checked(backend):
    x, index = backend.array(rand(4)), backend.array([1, 1])
    gradient = recorded(phi.grad(lambda x, index: x[index].sum()), x, index)
    assert_close(gradient(x, backend.array([0, -1])), [1.0, 0, 0, 1])
    with pytest.raises(OutOfRange, match="index 4 is out of range"):
        gradient(x, backend.array([0, 4]))
    power = recorded(phi.pow, index, index)
    with pytest.raises(InvalidArgument, match="negative powers"):
        power(index, -index)


def assigned(x):
    x = x.copy()
    x[[0, 0, 2]] = x[1] * [1.0, 2.0, 3.0]
    return x


@each(
    "function",
    [
        lambda x: phi.stack([row * 2 for row in x], -1),
        lambda x: phi.concat([x[:n] for n in range(10)]),
        lambda x: phi.concat([x.T] * 9, None),
        lambda x: phi.take_along_axis(x, phi.argmax(x, 1, keepdim=True), 1),
        lambda x: phi.softmax(phi.cumsum(phi.tril(x), 0), 1),
        lambda x: abs(phi.fft(x)),
        lambda x: phi.cholesky(x.mT @ x) @ x[::-2].mT,
        assigned,
    ],
)
def test_ops_and_their_gradients(backend, function):
    both = phi.value_and_grad(lambda x: phi.sin(function(x)).sum())
    captured, x = recorded(both, backend.array(rand(12, 3))), rand(12, 3, seed=1)
    for found, wanted in zip(captured(backend.array(x)), both(x), strict=True):
        np.testing.assert_allclose(host(found), wanted, atol=1e-10)


@each("room", [0, 1, 16])
def test_ffts_of_prime_sizes_whatever_the_cache_of_plans_holds(gpu, room):
    def function(x):
        there = [phi.fft(x, n) for n in (1009, 131, *range(2, 19))]
        return phi.concat([*there, phi.irfft(phi.rfft(x), 1009)])

    plans, x = gpu.xp.fft.config.get_plan_cache(), rand(1009)
    size = plans.get_size()
    plans.set_size(room)
    try:
        phi.fft(gpu.array(x), 131)
        before = [(key, node.plan) for key, node in plans]
        captured = recorded(function, gpu.array(2 * x))
        assert ([(key, node.plan) for key, node in plans], plans.get_size()) == (before, room)
        plans.clear()
        assert_close(captured(gpu.array(x)), function(x))
    finally:
        plans.set_size(size)


def test_graphs_that_run_at_once_do_not_share_an_ffts_work_area(gpu):
    inputs = [rand(64, 10_007, dtype="complex128", seed=seed) for seed in range(2)]
    arrays = list(map(gpu.array, inputs))
    graphs = [recorded(phi.fft, x) for x in arrays]
    streams, results = [gpu.xp.cuda.Stream(non_blocking=True) for _ in graphs], []
    busy = gpu.xp.ones((4096, 4096))
    busy @ busy @ busy
    start = gpu.xp.cuda.get_current_stream().record()
    for stream, captured, x in zip(streams, graphs, arrays, strict=True):
        with stream:
            stream.wait_event(start)
            results.append(captured(x))
    gpu.xp.cuda.Device().synchronize()
    for found, x in zip(results, inputs, strict=True):
        assert_close(found, np.fft.fft(x))


def test_medium_matrices_and_their_failures(gpu):
    def energy(a):
        factor = phi.cholesky(a)
        return (phi.cholesky_solve(a[..., :2], factor) * phi.matmul(factor, a)[..., :2]).sum()

    both, a = phi.value_and_grad(energy), positive_definite(3, 90, 90)
    captured = recorded(both, gpu.array(2 * a))
    for found, wanted in zip(captured(gpu.array(a)), both(a), strict=True):
        assert_close(found, wanted, ulps=1024)
    a[1, 70, 70] = 0
    with pytest.raises(LinAlgError, match=r"matrix \[1\] .* order 71 "):
        captured(gpu.array(a))


@each(
    ("function", "message"),
    [
        (phi.eigh, "the op eigh"),
        (phi.svd, "the op svd"),
        (phi.nonzero, "the op nonzero"),
        (lambda x: x * x.sum().item(), r"test_capture.py:\d+ cannot be captured"),
        (lambda x: phi.tensor(x)[x > 0], r"test_capture.py:\d+ cannot be captured"),
        (lambda x: phi.tensor(x, requires_grad=True) * 2, "detach"),
    ],
)
def test_what_cannot_be_captured_is_named(gpu, function, message):
    stream, allocator = gpu.xp.cuda.get_current_stream(), gpu.xp.cuda.get_allocator()
    with pytest.raises(Unimplemented, match=message):
        phi.capture(function)(gpu.array(positive_definite(200, 200)))
    assert (gpu.xp.cuda.get_current_stream(), gpu.xp.cuda.get_allocator()) == (stream, allocator)
    assert_close(recorded(phi.cholesky, gpu.array(GOOD))(gpu.array(GOOD)), np.linalg.cholesky(GOOD))


def test_a_capture_that_cuda_gives_up_leaves_it_usable(gpu):
    with pytest.raises(Unimplemented, match="cannot be captured"):
        phi.capture(lambda x: gpu.xp.cuda.get_current_stream().synchronize())(gpu.array([1.0]))
    assert recorded(phi.exp, gpu.array([1.0]))(gpu.array([0.0])).item() == 1


def test_a_function_that_changes_a_container_runs_with_a_warning(gpu):
    def function(state):
        state["x"] = state["x"] + 1

    captured, state = phi.capture(function), {"x": gpu.array(0)}
    with pytest.warns(RuntimeWarning, match="without a graph"):
        captured(state)
    captured(state)
    assert state["x"].item() == 2


def test_the_graph_keeps_its_memory_and_outside_arrays(gpu):
    x, state = rand(1000), {"w": gpu.array(np.full(1000, 3.0))}
    captured = recorded(lambda x: phi.exp(x * state["w"]) + 1, gpu.array(x))
    state.clear()
    gc.collect()
    gpu.xp.get_default_memory_pool().free_all_blocks()
    others = [gpu.xp.full(1000, 7.0) for _ in range(50)]
    assert_close(captured(gpu.array(x)), np.exp(3 * x) + 1)
    assert all((other == 7).all() for other in others)


def test_the_cache_is_bounded_and_gives_memory_back(gpu):
    pool, x = gpu.xp.get_default_memory_pool(), gpu.xp.ones(2**20)
    gc.collect()
    before = pool.used_bytes()
    captured, runs = counted(lambda x, c: x * c, max_graphs=2)
    for constant in (1, 2, 1):
        captured(x, constant)
    with pytest.warns(RuntimeWarning, match="max_graphs"):
        captured(x, 3)
    captured(x, 1)
    assert len(runs) == 6
    del captured
    gc.collect()
    assert pool.used_bytes() < before + x.nbytes


def test_threads_and_streams_take_turns(gpu):
    captured = phi.capture(lambda x: phi.sqrt(x * x).sum())

    def work(number):
        with gpu.xp.cuda.Stream(non_blocking=True) as stream:
            results = [captured(gpu.xp.full(2**20, number + turn, "float64")) for turn in range(20)]
            assert gpu.xp.cuda.get_current_stream() == stream
            return [result.item() / 2**20 for result in results]

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(work, range(0, 400, 100)))
    assert found == [list(range(start, start + 20)) for start in range(0, 400, 100)]


def test_bad_arguments():
    with pytest.raises(InvalidType, match="expected a function"):
        phi.capture(3)
    with pytest.raises(InvalidArgument, match="max_graphs"):
        phi.capture(abs, max_graphs=0)


def test_constants_have_a_key_only_if_it_tells_their_value():
    frozen = dataclasses.make_dataclass("Options", ["x"], frozen=True)
    values = [1, 1.0, True, 0.0, -0.0, "1", None, (1,), [1], frozen(1), frozen(1.0), np.ones(1)]
    values += [np.zeros(1), np.ones(1, "float32"), phi.tensor([1.0]), phi.exp, float("nan")]
    assert len(set(map(constant_key, values * 2))) == len(values)
    with pytest.raises(InvalidType, match="SimpleNamespace"):
        constant_key(types.SimpleNamespace())


def test_outside_arrays_are_found():
    closed, default, bound, in_module, in_class = (np.ones(1) for _ in range(5))
    module = types.ModuleType("settings")
    module.table, module.unused = in_module, np.ones(1)

    class Model:
        constant = in_class

        def __init__(self):
            self.weights = {"w": [phi.tensor(1.0)]}

        def run(self, x, y=default):
            return [closed + OUTSIDE + module.table for _ in x]

    model = Model()
    function = phi.capture(phi.grad(functools.partial(model.run, bound)))
    arrays, tensors = reachable([function], get_backend("cpu"))
    assert set(map(id, arrays)) == set(
        map(id, [closed, default, bound, in_module, in_class, OUTSIDE])
    )
    assert list(map(id, tensors)) == [id(model.weights["w"][0])]


def test_on_the_cpu_it_needs_no_cupy_and_takes_anything():
    program = """
        import sys, numpy, phi
        print(phi.capture(lambda x, _: phi.exp(x).item())(numpy.zeros(1), object()))
        print("cupy" in sys.modules)
    """
    assert output_of(program).split() == ["1.0", "False"]
