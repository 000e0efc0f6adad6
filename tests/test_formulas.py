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
