"""The faults that op authors make, each planted in a right op. The whole check must name each."""

import json
import math
from types import SimpleNamespace

import pytest
from support import each, run_python

from phi.testing import check_op, sizes

# A row's length, times a factor.
SPEC = """
- op: f
  example: |
    >>> mine.f([3.0, 4.0], scale=2.0)
    array(10.)
  args: (Tensor x, float scale = 1.0)
  output: Tensor
  infer_meta: {shape: "(..., n) -> (...)"}
  kernel: {dtypes: [float64], impls: [{backend: cpu, call: "kernels:f"}]}
"""
WITHOUT_EXAMPLE = SPEC.replace("array(10.)", "").replace(", scale=2.0", "")
REFERENCE = "  reference: kernels:reference\n"
GRADIENT = "  backward: {x_grad: 'unsqueeze(out_grad * scale * scale / out, -1) * x'}\n"
KERNELS = """
import ctypes, math, os
import numpy as np
def reference(x, scale): return scale * math.hypot(*x)
def right(x, scale): return scale * np.hypot.reduce(x, -1, initial=0)
def first_rows(out, count): return out * (np.arange(out.size).reshape(out.shape) < count)
def reused(out, kept={}): return np.positive(out, out=kept.setdefault(out.shape, np.array(out)))
"""
KERNEL_FAULTS = [
    *(("reference", f"right(x[..., :{n}], scale)") for n in (32, 128, 1024, 65535)),
    *(("reference", f"first_rows(right(x, scale), {n})") for n in (32, 128, 1024, 65535)),
    ("reference", "right(x[..., : x.shape[-1] // 32 * 32 or None], scale)"),  # no last tile
    ("reference", "right(x[..., : -32 * (x.shape[-1] % 128 == 0) or None], scale)"),
    ("reference", "right(x, 1)"),
    ("reference", "right(x.astype('f'), scale).astype('d')"),
    ("extreme values", "scale * np.sqrt((x * x).sum(-1))"),
    ("extreme values", "np.hypot(right(x, scale), 1e-9 * bool(x.size))"),
    ("extreme values", "right(x.clip(-100, 100), scale)"),
    ("pure", "right(x, scale) + 1e-6 * np.random.rand()"),
    ("pure", "reused(right(x, scale))"),
]


@pytest.fixture(autouse=True)
def _without_compiling_or_hurry(monkeypatch):
    monkeypatch.setattr(sizes, "_SECONDS", math.inf)
    monkeypatch.setattr("phi.backends.cpu.conditions.IS_TURNED_OFF", True)


@pytest.fixture
def checked(load):
    def checked(spec, body="right(x, scale)", parameters="x, scale"):
        library = load(spec, f"{KERNELS}def f({parameters}): return {body}")
        return check_op(library.f, backend="cpu", raises=False)

    return checked


def failed(report):
    return {failure.check for failure in report.failures}


def test_the_right_op_passes_every_check(checked):
    report = checked(SPEC + REFERENCE + GRADIENT)
    assert (report.ok, report.unchecked) == (True, [])
    assert report.checks.keys() >= {"pure", "extreme values", "example", "reference", "gradient"}


@each("check,body", KERNEL_FAULTS)
def test_a_fault_in_the_kernel(checked, check, body):
    assert check in failed(checked(SPEC + REFERENCE, body))


@each("count", [32, 1024])
def test_without_a_reference_the_gradient_shows_what_a_kernel_left_out(checked, count):
    assert failed(checked(SPEC + GRADIENT, f"right(x[..., :{count}], scale)")) == {"gradient"}


def test_without_a_reference_single_items_show_a_batch_that_is_cut_short(checked):
    assert failed(checked(SPEC, "first_rows(right(x, scale), 65535)")) == {"batch"}


def test_large_sizes_are_tried_in_each_dtype(checked):
    spec = SPEC.replace("[float64]", "[float64, bfloat16]") + REFERENCE
    body = "np.sqrt((x * x).sum(-1)) * x.dtype.type(scale) if x.itemsize == 2 else right(x, scale)"
    failures = checked(spec, body).failures  # the sum stops growing
    assert {(failure.dtype, failure.case[:11]) for failure in failures} == {
        ("bfloat16", "x: (2, 1025")
    }


def test_large_sizes_are_tried_without_a_signature(checked):
    spec = """
        - op: f
          args: (Tensor x, IntArray axis = None, bool keepdim = false)
          output: Tensor
          infer_meta: {func: reduce}
          kernel: {dtypes: [float64], impls: [{backend: cpu, call: "kernels:f"}]}
          backward: {x_grad: "expand(out_grad, x.shape)"}
    """
    assert checked(spec, "x.sum()", "x").ok
    assert failed(checked(spec, "x.ravel()[:1024].sum()", "x")) == {"gradient"}


def test_a_misspelt_keyword_of_a_condition(checked):
    spec = SPEC.replace('call: "kernels:f"', 'call: "kernels:right", when: "kernels:f"')
    assert failed(checked(spec, "scales > 0", "x, scales=1")) == {"keywords"}


def test_a_misspelt_keyword(checked):
    (failure,) = checked(WITHOUT_EXAMPLE, "right(x, scael)", "x, scael=1.0").failures
    assert (failure.check, failure.kernel, failure.argument) == ("keywords", "f", "scale")
    assert "'scael' misspelt" in failure.message


@each(
    "old,new,words",
    [
        ("10.", "12.", "gives array(10.), but the example shows array(12.)"),
        ("scale=2", "factor=2", "raises TypeError"),
        (">>> mine", ">>>mine", "not laid out as a Python session"),
    ],
)
def test_a_wrong_example(checked, monkeypatch, old, new, words):
    monkeypatch.setattr(sizes, "_RUNGS", ())
    (failure,) = checked(SPEC.replace(old, new)).failures
    assert (failure.check, words in failure.message) == ("example", True)


def test_a_random_op_passes_once_it_says_so(checked):
    spec = WITHOUT_EXAMPLE + GRADIENT
    body = "right(x, scale) * np.random.rand(*x.shape[:-1])"
    assert "declare `pure: false`" in str(checked(spec, body))
    report = checked(spec + "  pure: false", body)
    assert (report.ok, bool(report.checks["backward"])) == (True, True)
    assert "another answer each time" in report.unchecked[0]
    assert failed(checked(spec + "  pure: false", body + "[..., None]")) >= {"infer_meta"}


def test_an_op_with_only_effects_is_checked_in_full(checked):
    assert "reference" in failed(checked(SPEC + REFERENCE + "  pure: false", "right(x, 1)"))


def test_a_reference_that_overflows_too_blames_no_kernel(load, monkeypatch):
    monkeypatch.setattr(sizes, "_RUNGS", ())
    naive = "def f(x, scale): return scale * np.sqrt((x * x).sum(-1))"
    spec = SPEC.replace("[float64]", "[half, floating]") + "  reference: kernels:f"
    assert check_op(load(spec, KERNELS + naive).f, backend="cpu").checks["extreme values"]


def test_a_slow_kernel_is_spared_the_largest_sizes(checked, monkeypatch):
    ticks = iter(range(10**6))  # each case takes a second
    monkeypatch.setattr(sizes, "time", SimpleNamespace(perf_counter=ticks.__next__))
    monkeypatch.setattr(sizes, "_SECONDS", 4)
    report = checked(SPEC + REFERENCE + GRADIENT)
    assert report.ok
    assert report.unchecked == [
        f"sizes from 127 for {x}, which would take too long" for x in ("n", "the batch")
    ]


PARTS = """
import phi
def halved_while_large(x): return x / 2 if phi.max(abs(x)).item() > 100 else x * 1
"""


@each(
    "args,invoke",
    [
        ("Tensor x, Tensor w, Tensor b", "maximum(x @ w + b, 0)"),
        ("Tensor x, int axis = -1", "x * rsqrt(mean(x * x, axis, keepdim=True) + 0.1)"),
        ("Tensor x", "trace(x @ x)"),
        ("Tensor x, Tensor y", "x & y"),
        ("Tensor x", "nonzero(x > 0)[0]"),
        ("Tensor x", "kernels:halved_while_large"),
    ],
)
def test_a_right_invoke_passes(load, args, invoke):
    spec = f"- op: f\n  args: ({args})\n  output: Tensor\n  invoke: {invoke}"
    assert check_op(load(spec, PARTS).f, backend="cpu", quick=True).ok


def test_an_index_fits_a_dim_of_size_one(load):
    spec = """
        - op: f
          args: (Tensor x, Tensor label)
          input_dtypes: {label: int64}
          output: Tensor
          infer_meta: {shape: "(..., n), (...) -> (...)"}
          invoke: sum(log_softmax(x) * one_hot(label, x.shape[-1], dtype=x.dtype), -1)
    """
    assert check_op(load(spec).f, backend="cpu", quick=True).checks["vmap"]


CRASHING = SPEC + SPEC.replace("op: f", "op: g").replace("mine.f", "mine.g").replace(":f", ":right")


def test_a_crash_names_the_kernel_and_the_other_ops_go_on(write):
    body = "ctypes.string_at(0) if x.shape[-1] == 33 else right(x, scale)"
    write("kernels.py", f"{KERNELS}def f(x, scale): return {body}")
    spec = write("mine.yaml", CRASHING)
    result = run_python("-m", "phi", "check", spec, "--backend", "cpu", "--json", PHI_JIT="0")
    first, second = json.loads(result.stdout)["ops"]
    (failure,) = first["failures"]
    assert (result.returncode, second["ok"]) == (1, True)
    assert failure.items() >= {"check": "crash", "kernel": "f", "backend": "cpu"}.items()
    assert failure["message"] == "the process was killed by SIGSEGV while this kernel ran"
    assert failure["case"] == "float64 of shape (2, 33)"
    assert "<mine.f, kernel f>" in result.stderr  # as `check_op` alone would leave it
