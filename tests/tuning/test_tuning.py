"""`use_kernel`, `autotune` and `phi bench`. Time is a counter that the kernels advance."""

import json
from collections import Counter
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
from support import assert_close, each, positive_definite, rand

import phi
from phi.errors import InvalidArgument, LinAlgError, NotFound
from phi.tuning import timing

X = rand(4)


@pytest.fixture
def calls(monkeypatch):
    """Give `exp` more kernels, and count their calls. The built-in one takes no time at all."""
    calls = Counter()
    costs = {"usual": 4e-3, "quick": 2e-3, "wrong": 1e-3, "broken": 1e-3}
    clock = SimpleNamespace(perf_counter=lambda: sum(costs[x] * n for x, n in calls.items()))
    monkeypatch.setattr(timing, "time", clock)

    def kernel_called(name):
        def kernel(ctx, x):
            calls[name] += 1
            return ctx.xp.exp(x) * {"usual": 1, "quick": 1, "wrong": 1.001}[name]

        kernel.__name__ = name
        return kernel

    calls.kernel_called = kernel_called
    return calls


@pytest.fixture
def op(load, calls):
    spec = """
        - op: f
          args: (Tensor x)
          output: Tensor
          infer_meta: {shape: (...) -> (...)}
          kernel: {dtypes: [floating]}
          backward: {x_grad: out_grad * out}
    """
    op = load(spec).f
    for priority, name in enumerate(["broken", "wrong", "quick", "usual"]):
        phi.register_kernel(op, calls.kernel_called(name), backend="any", priority=priority)
    return op


def ran(calls, function, *arguments):
    before = calls.copy()
    function(*arguments)
    return list(calls - before)


def test_a_pin_holds_for_its_block_however_the_op_is_called(op, calls):
    ways = op, phi.jit(op), phi.vmap(op), phi.grad(lambda x: op(x).sum())
    for name in "usual", "wrong", "usual":
        with phi.use_kernel(op, name) if name == "wrong" else ExitStack():
            assert [ran(calls, f, X) for f in ways] == [[name]] * 4
    with phi.use_kernel(op, "wrong"), phi.use_kernel(op, "quick"), phi.autotune():
        assert ran(calls, op, X) == ["quick"]
        found = phi.explain(op, X)
    assert (found.kernel.name, found.chosen_by) == ("quick", "use_kernel")
    assert "usual [cpu, priority 3]: use_kernel pins quick" in str(found)


def test_a_pin_that_cannot_hold_raises():
    with (
        pytest.raises(NotFound, match="did you mean 'matmul_long'"),
        phi.use_kernel("matmul", "matmul_lng"),
    ):
        pass
    with phi.use_kernel(phi.matmul, "matmul_long"):
        with pytest.raises(NotFound, match="pins matmul_long, but it does not take float64"):
            phi.matmul(X, X)


def test_a_chosen_built_in_kernel_is_neither_fused_nor_compiled(calls, monkeypatch):
    seen, x = [], np.zeros(1 << 18, "float32")
    monkeypatch.setattr(np, "exp", lambda x, exp=np.exp: seen.append(x.size) or exp(x))
    f = phi.jit(lambda x: phi.exp(x) + 1)
    with phi.register_kernel("exp", calls.kernel_called("usual"), backend="cpu"):
        for block in phi.use_kernel("exp", "exp"), phi.autotune():
            with block:
                phi.exp(x), seen.clear(), calls.clear()
                for _ in range(20):
                    phi.exp(x)
                assert (f(x)[0], len(seen), calls) == (2, 21, {})


def test_a_pinned_kernel_does_not_give_way_to_the_op_s_definition():
    f, x = phi.jit(lambda x: phi.topk(x, 2)), rand(128)
    with phi.use_kernel("topk", "topk_partitioned"), phi.profile(show=False) as profile:
        f(x)
    assert [row.kernel for row in profile.rows] == ["topk_partitioned"]


def test_autotune_takes_the_fastest_that_agrees(backend, op, calls):
    x = backend.array(X)
    with phi.autotune() as tuning:
        assert phi.explain(op, x).chosen_by == "priority"
        assert_close(op(x), np.exp(X))
        assert ran(calls, op, x) == ran(calls, phi.jit(op), x) == ["quick"]
        found = phi.explain(op, x)
    assert (found.kernel.name, found.chosen_by) == ("quick", "autotune")
    for words in ("measured 2.00 ms", "measured 4.00 ms", "rejected it: out is", "it: KeyError"):
        assert words in str(found)
    assert ran(calls, op, x) == ["usual"]
    with tuning:
        assert ran(calls, op, x) == ["quick"]


def test_choices_are_saved_and_loaded(op, calls, tmp_path):
    path = tmp_path / "new" / "choices.json"
    with phi.autotune(path):
        op(X)
    path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    with phi.autotune(path, measure=False):
        assert (ran(calls, op, X), ran(calls, op, X[:2])) == (["quick"], ["usual"])
    with phi.autotune(path) as tuning:
        assert ran(calls, op, X) == ["quick"]
        with phi.register_kernel(op, lambda x: np.exp(x), backend="cpu", priority=-1):
            assert len(ran(calls, op, X)) == 4  # it measures again
    assert [tuned.kernel for tuned in phi.autotune(path).choices.values()] == ["<lambda>"]
    assert phi.autotune(path).choices == tuning.choices


@each("text", ["", "[]", '{"format": 2}', '{"format": 1, "choices": {"x": {"kernel": "f"}}}'])
def test_a_damaged_file_is_named(write, text):
    with pytest.raises(InvalidArgument, match=r"tuned\.json is not a file of choices"):
        phi.autotune(write("tuned.json", text))


def test_an_impure_op_is_never_run_twice(op, calls, monkeypatch):
    monkeypatch.setattr(phi.core.dispatch.registry.get_op(op), "is_pure", False)
    with phi.autotune():
        op(X)
    assert calls == {"usual": 1}


def test_signs_that_are_free_and_matrices_that_fail():
    def flipped(x):
        w, v = np.linalg.eigh(x)
        return w, -v

    a = positive_definite(3, 3)
    with phi.register_kernel("eigh", flipped, backend="cpu", priority=-1), phi.autotune() as tuning:
        phi.eigh(a)
        with pytest.raises(LinAlgError):
            phi.cholesky(-a)
        with phi.errstate(linalg="nan"):
            assert np.isnan(phi.cholesky(-a)).all()
    tuned = tuning.choices["cpu eigh float64[3,3]"]
    assert ("flipped" in tuned.seconds, tuned.rejected) == (True, {})


BENCHED = """
- op: total
  args: (Tensor x, float scale = 1.0)
  output: Tensor
  infer_meta: {shape: "(..., n) -> (...)"}
  invoke: scale * sum(x, -1)
  kernel:
    impls:
      - {backend: cpu, call: "kernels:whole"}
      - {backend: cpu, call: "kernels:short", priority: 0}
"""


def test_bench(cli, write):
    write(
        "kernels.py",
        "def whole(x, scale): return scale * x.sum(-1)\ndef short(x): return x[..., :32].sum(-1)",
    )
    arguments = "bench", write("timed.yaml", BENCHED), "--backend", "cpu"
    printed = cli(*arguments, code=1).out
    assert "float64[16384,3]" in printed
    assert "timed.total: short with float64[2,256]: out is" in printed
    (row,) = json.loads(cli(*arguments, "--call", "float32[5, 3] scale=2", "--json").out)
    assert (row["call"], list(row["seconds"])) == ("float32[5,3] scale=2.0", ["whole", "invoke"])
    assert "must be a number" in cli(*arguments, "--call", "float32[n]", code=1).err
    assert "give a spec" in cli("bench", code=1).err
    phi.load(write("timed.yaml", "[]"))
