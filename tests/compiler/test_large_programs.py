"""What compiling costs, in counts: of files of machine code, of Python's calls and of nodes."""

import cProfile
import pstats
from unittest import mock

import numpy as np
from compiled import assert_fused, assert_same, normal
from support import each

import phi
from phi.backends.cpu import CpuBackend
from phi.backends.cpu.fused import machine_code
from phi.compiler import ir, planning


def mean_square(xs):
    return phi.scan(lambda c, x: (c * 0.5 + x, c * c), 0.0, xs)[1].mean(0).mean()


def gathered(xs):
    return phi.sum(xs[0][phi.cast(xs[1] > 0, "int64")] ** 2)


def each_item(xs):
    return phi.vmap(lambda x: phi.scan(lambda c, y: (c * y, c), 1.0, x)[1].sum())(xs.T).sum()


@each("loss", [mean_square, gathered, each_item])
def test_other_sizes_need_no_new_machine_code(loss, tmp_path, monkeypatch):
    monkeypatch.setenv("PHI_CACHE_DIR", str(tmp_path))
    machine_code.load.cache_clear()
    counts = set()
    for steps, items in (20, 1000), (32, 1024), (21, 100), (50, 203):
        assert_fused(phi.value_and_grad(loss), normal(2 if loss is gathered else steps, items))
        counts.add(len(list(tmp_path.iterdir())))
    assert len(counts) == 1
    assert 0 not in counts


def chain(count):
    def loss(xs):
        total = xs[0]
        for i in range(count):
            total = total * xs[i] + 1
        return total.sum()

    return phi.value_and_grad(loss), normal(count, 100)


def outputs(count):
    return lambda x: [x * (i + 0.5) for i in range(count)], normal(100)


def totals(count):
    def centred(x):
        for _ in range(count):
            x = x - x.sum() / 1000
        return x

    return centred, normal(100)


@each("written", [chain, outputs, totals])
def test_compiling_grows_linearly(written):
    def calls(count):
        function, x = written(count)
        with cProfile.Profile() as profile:
            phi.jit(function).explain(x)
        return pstats.Stats(profile).total_calls

    calls(2)  # which imports
    assert calls(64) < 4.4 * calls(16)


def test_the_rest_of_a_large_program_runs_unfused(monkeypatch):
    monkeypatch.setattr(planning, "_NODES_PER_KERNEL", 30)
    monkeypatch.setattr(planning, "_NODES_PER_PROGRAM", 50)
    function, x = chain(30)
    compiled = phi.jit(function)
    assert "1. fused kernel" in compiled.explain(x)
    assert "the program is too large" in compiled.explain(x)
    assert_same(compiled(x), function(x))


def test_ops_that_are_too_large_are_soon_given_up(monkeypatch):
    def function(x):
        for _ in range(40):
            x = phi.sin(x.reshape(2, -1)).reshape(x.shape)
            x = phi.sin(x)
        return x

    target = CpuBackend().compiler()._replace(most_nodes=5 * 400)
    monkeypatch.setattr(CpuBackend, "compiler", lambda _: target)
    monkeypatch.setattr(planning, "_NODES_PER_PROGRAM", 400)
    x, made = normal(4, 4, 4), []
    with mock.patch.object(ir.Graph, "__init__", _noting(made)):
        assert_same(phi.jit(function)(x), function(x))
    sizes = [len(graph.nodes) for graph in made]
    assert max(sizes) == 400
    assert sum(sizes) <= 10 * 400


def _noting(graphs, start=ir.Graph.__init__):
    return lambda graph, target: graphs.append(graph) or start(graph, target)


def test_branches_nested_too_deeply_to_compile():
    def steps(x, left=95):
        return (
            phi.cond(x > left, lambda x: x * left, lambda x: steps(x, left - 1), x) if left else x
        )

    x = np.array([0.5, 40.5, 100.0])
    assert phi.jit(phi.vmap(steps))(x).tolist() == [0.5, 40.5 * 40, 9500]
