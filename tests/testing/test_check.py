"""check_op passes sound ops, and catches one planted fault of each kind."""

import json
import os
import pickle
import re
import textwrap
from functools import partial

import numpy as np
import pytest
from support import ROOT, each, output_of, run_python

import phi
from phi.core.dispatch.registry import get_op
from phi.core.records import op as records
from phi.errors import InvalidArgument, NotFound, SpecError
from phi.testing import CheckError, values

check_op = partial(phi.testing.check_op, quick=True)  # test_planted_faults.py has the rest

# out = alpha * x^2 @ y, with x^2 taken element by element.
SPEC = """
- op: f
  args: (Tensor x, Tensor y, float alpha = 1.0)
  output: Tensor
  infer_meta:
    shape: (..., m, k), (..., k, n) -> (..., m, n)
  kernel:
    dtypes: [floating, complex]
    impls: [{backend: cpu, call: "kernels:f"}]
  backward:
    x_grad: 2 * alpha * conj(x) * (out_grad @ y.mH)
    y_grad: alpha * (x * x).mH @ out_grad
"""
KERNELS = """
import numpy as np
import phi
def right(x, y, alpha): return alpha * (x * x) @ y
def one_item(x, y, alpha): return alpha * np.dot(x * x, y)
"""
RIGHT = "def f(x, y, alpha): return right(x, y, alpha)"
UNARY = """
- op: f
  args: (Tensor x)
  output: Tensor
  infer_meta: {shape: (...) -> (...)}
  kernel: {dtypes: [float64], impls: [{backend: cpu, call: "kernels:f"}]}
"""
CUBE = "def f(x): return x**3\n"
WITH_RULE = """\
  backward: f_grad
- backward_op: f_grad
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  rule: kernels:rule
"""
RULE = "def rule(x, out_grad): return 3 * x * x * out_grad\n"


def right(x, y, alpha):
    return alpha * (x * x) @ y


@pytest.fixture
def op(load):
    def make(spec=SPEC, kernels=RIGHT):
        return load(spec, KERNELS + textwrap.dedent(kernels)).f

    return make


def failures(function, **options):
    with pytest.raises(CheckError) as caught:
        check_op(function, **options)
    return caught.value.report.failures


def found(function, *fields):
    return {tuple(getattr(f, name) for name in ("check", *fields)) for f in failures(function)}


def test_a_sound_op_passes_every_kind_of_check(op):
    report = check_op(op(SPEC + "  reference: kernels:one_item"))
    assert (report.ok, report.unchecked) == (True, [])
    assert set(report.checks) == {
        *("infer_meta", "reference", "agreement", "batch", "empty", "strided", "read-only"),
        *("inputs unchanged", "gradient", "second-order gradient", "forward mode", "vmap"),
        "jit",
    }
    assert {dtype for *_, dtype in report.kernels} == set(get_op(report.op).dtypes)


def test_a_wrong_lowering_is_caught_unless_nothing_is_compiled(monkeypatch):
    monkeypatch.setattr(get_op("exp").lowering.value, "_function", lambda x: x + 1)
    assert {failure.check for failure in failures("exp", backend="cpu")} == {"jit"}
    monkeypatch.setattr("phi.backends.cpu.conditions.IS_TURNED_OFF", True)
    assert "jit" not in check_op("exp", backend="cpu").checks


@each(
    "check,argument,body",
    [
        ("infer_meta", None, "return right(x, y, alpha).mT"),
        ("infer_meta", None, "return right(x, y, alpha).astype('D')"),
        ("batch", "out", "return right(x[::-1] if x.ndim > 2 else x, y, alpha)"),
        ("empty", None, "return right(x, y, alpha) + 0 * x.max()"),
        ("strided", "out", "return right(x.ravel('K').reshape(x.shape), y, alpha)"),
        ("read-only", None, "x *= 1; return right(x, y, alpha)"),
        ("inputs unchanged", "y", "out = right(x, y, alpha); y[...] = 0; return out"),
        ("run", None, "return 1 / 0"),
    ],
)
def test_a_fault_in_a_kernel(op, check, argument, body):
    function = op(SPEC.partition("  backward")[0], f"def f(x, y, alpha): {body}")
    assert (check, "f", argument) in found(function, "kernel", "argument")


def test_a_kernel_that_differs_from_the_reference(op):
    spec = SPEC.partition("  backward")[0] + "  reference: kernels:one_item"
    function = op(spec, "def f(x, y, alpha): return right(x, y, alpha) * (1 + 1e-8)")
    assert found(function, "dtype") == {("reference", "float64"), ("reference", "complex128")}


def test_a_kernel_that_is_wrong_only_in_single_precision(op):
    function = op(
        SPEC, "def f(x, y, alpha): return right(x, y, alpha) * (1 + (x.dtype == 'f') / 500)"
    )
    assert ("agreement", "float32") in found(function, "dtype")


def is_many(x, y):
    return x.ndim == 3 and x.shape[0] >= 1000


@each(
    "options",
    [
        {"priority": -5},
        {"when": is_many},
        {"when": lambda x, y: x.shape[-1] == 32},
        {"when": lambda x, y, alpha: alpha != 1},
        {"priority": -5, "batched": False},
    ],
)
def test_a_hidden_kernel_is_run_on_what_it_accepts(op, options):
    function, calls = op(SPEC.replace("floating, complex", "float64")), []

    def hidden(x, y, alpha):
        calls.append((x, y, alpha))
        return right(x, y, alpha) + 1e-6

    with phi.register_kernel(function, hidden, backend="cpu", **options):
        assert ("agreement", "hidden", "out") in found(function, "kernel", "argument")
    when = options.get("when", lambda x, y: True)
    assert all(when(*call[: when.__code__.co_argcount]) for call in calls)


def test_a_tuned_kernel_is_also_tried_on_larger_calls(op):
    def tuned(x, y, alpha):
        return right(x, y, alpha) * (x.size < 4096)

    function = op(SPEC.replace("floating, complex", "float64"))
    with phi.register_kernel(function, tuned, backend="cpu", when=lambda x, y: True):
        assert ("agreement", "tuned") in found(function, "kernel")


def test_a_kernel_that_accepts_nothing_is_reported(op):
    function = op(UNARY, CUBE)
    with phi.register_kernel(function, np.cbrt, backend="cpu", when=lambda x: False):
        report = check_op(function)
    assert any("kernel cbrt (cpu, float64) accepted no call" in x for x in report.unchecked)
    assert [kernel for _, kernel, *_ in report.kernels] == ["f"]


def test_backends_must_agree(op, gpu):
    function = op(UNARY, CUBE)
    with phi.register_kernel(function, lambda x: x**3 + 1e-6, backend=gpu.name):
        assert found(function, "backend") == {("agreement", "gpu")}


def test_a_plug_in_backend_must_agree_too():
    program = """
        import phi
        from phi_metered.backend import MeteredBackend
        phi.register_backend(MeteredBackend())
        print(phi.testing.check_op("exp", quick=True).ok)
        phi.register_kernel("exp", lambda x: x * x, backend="metered", dtypes=["float32"])
        (failure,) = phi.testing.check_op("exp", raises=False, quick=True).failures[:1]
        print(failure.check, failure.backend, failure.dtype, "(cpu, float32)" in failure.message)
    """
    path = os.pathsep.join([str(ROOT), str(ROOT / "examples/plugin")])
    assert output_of(program, PYTHONPATH=path).splitlines() == [
        "True",
        "agreement metered float32 True",
    ]


@each(
    "old,new,argument,dtype",
    [
        ("2 * alpha", "2.002 * alpha", "x_grad", "float64"),
        ("2 * alpha", "2.0001 * alpha", "x_grad", "float64"),
        ("conj(x)", "x", "x_grad", "complex128"),
        ("(x * x).mH", "(x * x).mT", "y_grad", "complex128"),
        ("y_grad: alpha *", "y_grad:", "y_grad", "float64"),
        ("alpha * (x * x).mH @ out_grad", "0", "y_grad", "float64"),
    ],
)
def test_a_wrong_gradient(op, old, new, argument, dtype):
    faults = found(op(SPEC.replace(old, new)), "argument", "dtype")
    assert faults == {("gradient", argument, dtype), ("gradient", argument, "complex128")}


@each("scale", ["1.0e-12", "1.0e+12"])
def test_the_scale_of_an_op_hides_nothing(op, scale):
    kernel = f"def f(x): return {scale} * x**3"
    check_op(op(UNARY + f"  backward:\n    x_grad: 3 * {scale} * x * x * out_grad", kernel))
    wrong = op(UNARY + f"  backward:\n    x_grad: 3.003 * {scale} * x * x * out_grad", kernel)
    assert found(wrong) == {("gradient",)}


def test_a_badly_conditioned_case_is_no_failure(op):
    spec = UNARY.replace("[float64]", "[floating]") + "  samples: {x: 'between(0.9, 1)'}\n"
    kernel = "def f(x): return np.sin(9000 * x)"
    spec += "  backward: {x_grad: 'out_grad * 9000 * real(exp(complex(0, 9000 * x)))'}"
    check_op(op(spec, kernel))
    assert ("gradient",) in found(op(spec.replace("* 9000 *", "* 9009 *"), kernel))


def test_a_rule_that_is_right_at_first_order_only(op):
    function = op(UNARY + "  backward:\n    x_grad: 3 * x * stop_gradient(x) * out_grad", CUBE)
    assert found(function, "argument") == {("second-order gradient", "x")}


def test_a_rule_that_forward_mode_cannot_transpose(op):
    rule = "def rule(x, out_grad): return 3 * x * x * phi.stop_gradient(out_grad)"
    faults = found(op(UNARY + WITH_RULE, CUBE + rule), "argument")
    assert faults == {("forward mode", "the tangent of out"), ("second-order gradient", "out_grad")}


def test_a_gradient_that_is_wrong_for_one_subset_of_the_outputs(op):
    spec = UNARY.replace("Tensor\n", "Tensor(a), Tensor(b)\n") + WITH_RULE
    spec = spec.replace("(...) -> (...)", '"(...) -> (...), (...)"')
    spec = spec.replace("Tensor out_grad)", "Tensor a_grad, Tensor b_grad)\n  optional: a_grad")
    kernels = """
        def f(x): return 2 * x, 3 * x
        def rule(x, a_grad, b_grad): return b_grad if a_grad is None else 2 * a_grad + 3 * b_grad
    """
    (failure,) = failures(op(spec, kernels))
    assert "using only b" in failure.message


def test_a_gradient_that_is_wrong_for_one_subset_of_the_inputs(op, monkeypatch):
    function = op()
    record = get_op(function)
    rule = record.backward.function

    def lazy(needs, *rest):
        return rule(needs if needs[0] else [False, False], *rest)

    monkeypatch.setattr(record, "backward", record.backward._replace(function=lazy))
    assert all("differentiating only y" in failure.message for failure in failures(function))


def test_a_zero_gradient_must_be_true_or_declared(op):
    zero = UNARY + "  backward: {x_grad: 0}\n"
    check_op(op(zero, "def f(x): return np.floor(5 * x)"))
    assert "`detached`" in failures(op(zero, CUBE))[0].message
    check_op(op(zero + "  samples: {x: detached}", CUBE))
    flowing = UNARY + "  backward: {x_grad: out_grad}\n  samples: {x: detached}"
    assert found(op(flowing, CUBE)) == {("gradient",)}


@each("when", [None, lambda x, out_grad: x.size > 200])
@each("priority", [20, -5])
def test_a_fused_gradient_kernel_is_compared_with_its_rule(op, load, when, priority):
    fused = '  kernel: {impls: [{backend: cpu, call: "kernels:rule", dtypes: [float64]}]}'
    function = op(UNARY + WITH_RULE + fused, CUBE + RULE)
    gradient = f"{load.name}.f_grad"
    assert (gradient, "rule", "cpu", "float64") in check_op(function).kernels

    def fast(x, out_grad):
        return 3.00001 * x * x * out_grad

    options = {"backend": "cpu", "dtypes": ["float64"], "priority": priority, "when": when}
    with phi.register_kernel(gradient, fast, **options):
        for subject in (function, gradient):
            faults = found(subject, "op", "kernel", "argument")
            assert ("fused gradient", gradient, "fast", "x_grad") in faults


def test_a_signature_that_lies_about_batches_fails_under_vmap(op):
    function = op(UNARY, "def f(x): return x - x.sum()")
    assert found(function) >= {("batch",), ("vmap",)}


def test_a_composite_is_checked_through_its_parts(op):
    spec = "- op: f\n  doc: F.\n  args: (Tensor x)\n  output: Tensor\n  invoke: exp(x) * x\n"
    assert check_op(op(spec), backend="cpu").checks["second-order gradient"]
    lying = spec + "  infer_meta: {shape: '(..., n) -> (...)'}"
    assert ("infer_meta", "out") in found(op(lying), "argument")
    assert ("reference",) in found(op(spec + "  reference: numpy:exp"))


def test_an_invariant_is_compared_and_differentiated(op):
    spec = UNARY + "  invariant: kernels:squared\n  backward:\n    x_grad: out_grad * out / x\n"
    kernels = "def f(x): return 2 * x\ndef squared(out): return out * out, abs(out)"
    for text, factor, passes in [(spec, -2, True), (spec, 3, False), (UNARY, -2, False)]:
        function = op(text, kernels)
        with phi.register_kernel(function, lambda x, k=factor: k * x, backend="cpu", priority=20):
            assert check_op(function, raises=False).ok is passes


def test_optional_inputs_are_tried_present_and_absent(op):
    spec = UNARY.replace("Tensor x)", "Tensor x, Tensor bias)\n  optional: bias")
    spec = spec.replace("(...) -> (...)", '"(...), (...) -> (...)"')
    check_op(op(spec, "def f(x, bias): return x + (0 if bias is None else bias)"))
    assert "bias: None" in failures(op(spec, "def f(x, bias): return x + bias"))[0].case


def test_every_choice_is_tried_and_a_default_of_none(op):
    spec = UNARY.replace("Tensor x)", "Tensor x, str mode = None)\n  choices: {mode: [a, b]}")
    faults = "def f(x, mode): return x[None] if mode == {!r} else x"
    for mode in (None, "a", "b"):
        assert f"mode={mode!r}" in failures(op(spec, faults.format(mode)))[0].case


def test_lists_of_inputs_and_outputs(op):
    spec = UNARY.replace("Tensor", "Tensor[]").replace(
        "shape: (...) -> (...)", "func: 'kernels:same'"
    )
    spec += WITH_RULE.replace("Tensor", "Tensor[]")
    kernels = """
        def same(x): return list(x)
        def f(x): return [item * item for item in x]
        def rule(x, out_grad): return [2 * x[0] * out_grad[0], {} * x[1] * out_grad[1]]
    """
    assert check_op(op(spec, kernels.format(2))).checks["second-order gradient"]
    assert found(op(spec, kernels.format(3)), "argument") == {("gradient", "x_grad[1]")}


def test_an_intermediate_output_needs_no_gradient(op):
    spec = UNARY.replace("Tensor\n", "Tensor(out), Tensor(slope)\n")
    spec = spec.replace("(...) -> (...)", '"(...) -> (...), (...)"')
    spec += "  backward: {x_grad: 3 * x * x * out_grad}\n"
    kernel = "def f(x): return x**3, 3 * x**2"
    assert check_op(op(spec + "  intermediate: slope", kernel)).checks["gradient"]
    assert found(op(spec, kernel)) == {("gradient",), ("empty",)}  # both differentiate slope


def test_inputs_outside_the_domain_ask_for_samples(op):
    kernels = "def f(x): return np.log(x)\ndef big(rng, shape, dtype): return 2 + rng.random(shape)"
    spec = UNARY + "  backward: {x_grad: out_grad / x}\n"
    assert ("samples",) in found(op(spec, kernels))
    assert check_op(op(spec + "  samples: {x: 'kernels:big'}", kernels)).checks["gradient"]


def test_what_cannot_be_checked_is_listed(op):
    report = check_op(op(UNARY.replace("Tensor x", "Tensor x, int k = 1"), CUBE))
    for reason in ("attribute k", "no backward rule gives x_grad", "no `reference`"):
        assert re.search(f"not checked: .*{reason}", str(report))


@each(
    "spec",
    [
        UNARY.partition("  kernel")[0],
        UNARY.replace("Tensor x", "Tensor x, str mode"),
        UNARY.replace("(...) -> (...)", "'(..., 2) -> (...)'") + "  samples: {x: (3)}",
    ],
)
def test_an_op_on_which_nothing_ran_fails(op, spec):
    assert found(op(spec, CUBE)) == {("coverage",)}


@each("kernels", ["import no_such_module", "def f(x, y): ..."])
def test_a_broken_kernel_is_a_spec_error(op, kernels):
    with pytest.raises(SpecError, match=r"spec\.yaml:5") as caught:
        check_op(op(UNARY, kernels))
    assert (isinstance(caught.value, AssertionError), caught.value.line) == (True, 5)


def test_a_failure_names_its_place_and_reproduces(op, load):
    function = op(UNARY + "  backward: {x_grad: out_grad}", CUBE)
    with pytest.raises(AssertionError) as caught:
        check_op(f"{load.name}.f", seed=7)
    for word in (f"{load.name}.f", "kernel f, cpu, float64", "x_grad", "seed=7"):
        assert word in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert failures(function, seed=7) == caught.value.report.failures
    assert failures(function, seed=8)[0].message != caught.value.report.failures[0].message


def test_bad_arguments():
    with pytest.raises(NotFound, match="did you mean 'cholesky'"):
        check_op("cholesy")
    with pytest.raises(InvalidArgument, match="did you mean 'cpu'"):
        check_op("exp", backend="cpuu")
    with pytest.raises(InvalidArgument, match="seed"):
        check_op("exp", seed=-1)


def drawn(kind, shape, dtype, *bounds, rows=None):
    sample = records.Sample(kind, bounds)
    x = values.draw(np.random.default_rng(0), sample, shape, np.dtype(dtype), rows)
    assert (x.shape, x.dtype) == (shape, dtype)
    return x


@each("dtype", ["float16", "float64", "complex128", "int8", "uint16"])
def test_each_kind_of_sample_is_what_it_says(dtype):
    assert (drawn("positive", (50,), dtype).real > 0).all()
    assert (abs(drawn("nonzero", (50,), dtype)) > 0.49).all()
    assert len(np.unique(drawn("distinct", (5, 10), dtype))) == 50
    x = drawn("between", (200,), dtype, 1, 3).real
    assert (x.min(), x.max()) == pytest.approx((1, 3), abs=0.1)
    for kind in ("hermitian", "positive_definite"):
        x = drawn(kind, (20, 4, 4), dtype).astype(complex)
        assert (x == x.conj().mT).all()
        assert np.diff(np.linalg.eigvalsh(x)).min() > 0.25
    assert np.linalg.eigvalsh(x).min() > 0.25
    singular = np.linalg.svdvals(drawn("well_conditioned", (20, 3, 5), dtype).astype(complex))
    assert min(singular.min(), -np.diff(singular).max()) > 0.25
    x = abs(drawn("diagonally_dominant", (20, 4, 4), dtype))
    assert (2 * x.diagonal(0, 1, 2) > x.sum(-1)).all()


def test_a_range_between_two_integers_gives_both():
    assert set(drawn("between", (50,), "int8", 2.2, 2.4).tolist()) == {2, 3}


def test_pivots_count_from_one():
    pivots = drawn("pivots", (200, 3), "int32", rows=5)
    assert (pivots.min(0).tolist(), pivots.max(0).tolist()) == ([1, 2, 3], [5, 5, 5])


def test_testing_is_imported_on_first_use():
    program = """
        import sys, phi
        was_imported = "phi.testing" in sys.modules
        print(was_imported, phi.testing.check_op(phi.exp, backend="cpu", quick=True).ok)
    """
    assert output_of(program) == "False True"


GOOD_AND_BAD = (
    UNARY
    + "  backward: {x_grad: 3 * x * x * out_grad}"
    + UNARY.replace("op: f", "op: g")
    + "  backward: {x_grad: x * out_grad}"
)


def test_the_command(write):
    write("kernels.py", "print('imported')\n" + CUBE)
    spec = write("mine.yaml", GOOD_AND_BAD)
    result = run_python("-m", "phi", "check", spec, "--seed", 3, "--json", "--quick")
    reports = json.loads(result.stdout)["ops"]
    assert (result.returncode, [report["ok"] for report in reports]) == (1, [True, False])
    assert reports[1]["failures"][0].items() >= {"op": "mine.g", "seed": 3}.items()
    assert "1 passed, 0 failed" in output_of("-m", "phi", "check", spec, "--op", "f", "--quick")
    result = run_python("-m", "phi", "check", "--op", "expp")
    assert (result.returncode, "did you mean 'exp'" in result.stderr) == (1, True)


def test_the_command_checks_kernels_for_other_ops(write):
    spec = write("more.yaml", '- {kernel_for: exp, impls: [{backend: cpu, call: "numpy:exp2"}]}')
    result = run_python("-m", "phi", "check", spec, "--backend", "cpu")
    assert (result.returncode, result.stderr) == (1, "")
    assert "exp: agreement check failed (kernel exp2, cpu, float64)" in result.stdout


def test_the_pytest_helper(write, tmp_path):
    write("kernels.py", CUBE)
    write("mine.yaml", GOOD_AND_BAD)
    write("test_mine.py", "import phi\ntest_ops = phi.testing.op_tests('mine.yaml', quick=True)")
    result = run_python("-m", "pytest", "-q", cwd=tmp_path, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    assert "FAILED test_mine.py::test_ops[mine.g]" in result.stdout
    assert "1 failed, 1 passed" in result.stdout


def test_the_pytest_helper_takes_libraries_and_ops(load):
    library = load(GOOD_AND_BAD, CUBE)
    (mark,) = phi.testing.op_tests(library, phi.exp, "log").pytestmark
    assert mark.args[1] == [f"{load.name}.f", f"{load.name}.g", "exp", "log"]
    with pytest.raises(InvalidArgument, match="no op to test"):
        phi.testing.op_tests()


def with_attribute(declaration):
    return UNARY.replace("(Tensor x)", f"(Tensor x, {declaration})")


@each(
    "declaration,value",
    [
        ("float a = 1e-12", "x + a * x**3"),
        ("float a = 1e30", "x + x**3 / a"),
        ("int a = 1", "x**a"),
    ],
)
def test_a_gradient_that_is_right_only_near_a_default(op, declaration, value):
    spec = with_attribute(declaration) + "  backward: {x_grad: out_grad}"
    (failure,) = failures(op(spec, f"def f(x, a): return {value}"))
    assert failure.check == "gradient"
    assert "is not valid, list valid values under `samples`" in failure.message


@each(
    "kernel,notes",
    [
        ("def f(x): return x * 2", ["no kernel takes the attribute a"]),
        ("def f(x, a): return x * 2", ["the attribute a changed no output"]),
        ("def f(x, a): return x * a", []),
    ],
)
def test_an_attribute_that_does_nothing_is_reported(op, kernel, notes):
    unchecked = check_op(op(with_attribute("float a = 2"), kernel)).unchecked
    assert [re.split("[,;]", x)[0] for x in unchecked if "attribute" in x] == notes


def test_a_kernel_that_claims_too_many_dtypes_is_told_so(op):
    function = op(UNARY.replace("[float64]", "[float64, int32]"), "def f(x): return x / 2")
    with pytest.raises(CheckError, match="If kernel f is not meant for int32, name the dtypes"):
        check_op(function)


def test_a_kernel_that_swaps_its_inputs_is_refused(op):
    with pytest.raises(SpecError, match="would get the input x as its parameter y"):
        op(kernels="def f(y, x, alpha): return right(x, y, alpha)")(np.eye(2), np.eye(2))
    with pytest.raises(InvalidArgument, match=r"in the op's order, \(x, y\)"):
        phi.register_kernel("subtract", lambda ctx, a, x: x - a, backend="cpu")
