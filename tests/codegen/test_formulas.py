import numpy as np
import pytest
from support import ROOT, Backend, assert_close, check_gradients, dominant, each, rand

import phi

TWO_OUTPUTS = """
- op: f
  args: (Tensor index, Tensor x)
  input_dtypes: {index: int64}
  output: Tensor(p), Tensor(r)
  infer_meta: {shape: "(), (...) -> (...), (...)"}
  kernel: {impls: [{backend: cpu, call: "kernels:f"}]}
  backward: """


@each(
    "lines",
    [
        {"x_grad": "r_grad / (2 * r) + p_grad * full((), 2.5)"},
        {"t": "p_grad * 2.5 + r_grad / (2 * r)", "x_grad": "t"},
        {"x_grad": "(5 * p_grad - r_grad / -r) / 2"},
    ],
)
def test_an_unused_output_adds_nothing_however_the_sum_is_spelt(load, lines):
    f = load(TWO_OUTPUTS + str(lines), "def f(index, x): return 2.5 * x, x**0.5").f
    assert phi.grad(lambda x: f(0, x).p)(0.0) == 2.5
    check_gradients(Backend("cpu"), lambda x: f(0, x), rand(3) + 2)


def test_an_item_that_scipy_refuses_as_not_finite_is_a_failed_matrix(load):
    sylvester = load((ROOT / "phi/cli/demo.yaml").read_text()).sylvester
    a = dominant(3, 2, 2)
    want = sylvester(a, a, a)
    a[1] = want[1] = np.nan
    with pytest.raises(phi.errors.LinAlgError) as caught:
        sylvester(a, a, a)
    assert caught.value.indices == [(1,)]
    with phi.errstate(linalg="nan"):
        assert_close(sylvester(a, a, a), want)


def test_a_kernel_for_one_integer_key_leaves_the_others_promoted():
    for backend, dtype in [("gpu", "int64"), ("cpu", "int32")]:
        with phi.register_kernel("sqrt", lambda x: x, backend=backend, dtypes=[dtype]):
            assert_close(phi.sqrt(np.array([4])), [2.0])


GROW = """
- op: grow
  args: (Tensor x)
  output: Tensor(out), Tensor(slope)
  infer_meta: {shape: "(...) -> (...), (...)"}
  kernel: {impls: [{backend: cpu, call: "kernels:grow"}]}
  backward: {x_grad: slope * out_grad}
"""
SQUARE = "def grow(x): return x * x, 2 * x"


def test_a_second_derivative_needs_the_terms_of_intermediate_outputs(load):
    spec = GROW + "  intermediate: slope"
    grow = load(spec, SQUARE).grow

    def forward(f):
        return lambda x: phi.jvp(f, (x,), (1.0,))[1]

    assert phi.grad(grow)(3.0) == forward(grow)(3.0) == 6
    for second in (phi.hessian(grow), phi.grad(phi.grad(grow)), forward(forward(grow))):
        with pytest.raises(phi.errors.Unimplemented, match=r"grow: .* never reads slope_grad"):
            second(3.0)
    assert phi.hessian(load(spec.replace("out_grad", "out_grad + 2 * slope_grad")).grow)(3.0) == 2


def test_an_output_that_the_backward_leaves_out_must_be_constant(load):
    grow = load(GROW, SQUARE).grow
    assert phi.grad(lambda x: grow(x).out)(3.0) == 6
    with pytest.raises(phi.errors.PreconditionNotMet, match="`constant: slope`"):
        phi.grad(lambda x: grow(x).slope)(3.0)
    grow = load(GROW + "  constant: slope", "def grow(x): return abs(x), x / abs(x)").grow
    assert phi.grad(lambda x: sum(grow(x)))(-3.0) == -1
    assert phi.hessian(lambda x: grow(x).out ** 2)(-3.0) == 2
