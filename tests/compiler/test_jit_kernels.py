"""Kernels that a spec gives in ops, for one item."""

import re

import numpy as np
import pytest
from support import assert_close, each, host, positive_definite, rand

import phi
from phi.errors import LinAlgError, PreconditionNotMet, SpecError, Unimplemented

SPEC = """\
- op: horner
  args: (Tensor c, Tensor x, Tensor shift = None, bool negate = false)
  output: Tensor
  infer_meta: {shape: "(..., n), (...), (...) -> (...)"}
  kernel: {impls: [{backend: any, jit: "kernels:horner"}]}
"""
KERNELS = """
import phi

def horner(c, x, shift, negate):
    assert (c.ndim, x.ndim) == (1, 0)
    total = phi.scan(lambda total, term: (total * x + term, None), 0 * x, c)[0]
    total = total if shift is None else total + shift
    return -total if negate else total

def trace_of_factor(x):
    return phi.trace(phi.cholesky(x))

def inverse(x):
    return 7 * x
"""


def polyval(c, x):
    return (c * x[..., None] ** np.arange(c.shape[-1])[::-1]).sum(-1)


def test_it_is_batched_and_differentiated(load, backend):
    op, c, x = load(SPEC, KERNELS).horner, rand(2, 1, 3), rand(20)
    assert_close(backend.call(op, c, x, 1.0, negate=True), -polyval(c, x) - 1)
    assert op(phi.Meta((None, 3), "float32"), 2.0) == phi.Meta((None,), "float32")
    gradient = phi.grad(lambda x: op(backend.array(c), x).sum())
    assert_close(backend.call(gradient, x), (2 * c[..., 0] * x + c[..., 1]).sum(0))
    assert_close(backend.call(phi.grad(phi.grad(op, 1), 1), c[0, 0], x[0, ...]), 2 * c[0, 0, 0])


@each("backward", ["", "  backward: {x_grad: 5 * out_grad}"])
def test_it_fuses_into_its_caller(load, backend, backward):
    op, c, x = load(SPEC + backward, KERNELS).horner, rand(3), rand(40)
    caller = phi.jit(lambda c, x: op(c, x * x) + 1)
    assert_close(backend.call(caller, c, x), polyval(c, x * x) + 1)
    report = caller.explain(backend.array(c), backend.array(x))
    assert "horner" not in report
    assert re.findall(r"^\d+\. (\w+)", report, re.MULTILINE) == ["fused"], report
    if backward:
        gradient = phi.jit(phi.grad(lambda x, c: op(c, x).sum()))
        assert_close(backend.call(gradient, x, c), np.full(40, 5.0))


@each("key", ["jit: true", "kernel: {impls: [{backend: any, jit: true}]}"])
def test_invoke_is_then_written_for_one_item(load, backend, key):
    spec = f"""
        - op: centre
          args: (Tensor x)
          output: Tensor(out), Tensor(level)
          infer_meta: {{shape: "(n, ...) -> (n, ...), (...)"}}
          invoke: {{level: mean(x), out: x - level}}
          {key}
    """
    op, x = load(spec).centre, rand(3, 20)
    out, level = backend.call(op, x)
    assert_close(out, x - x.mean(0))
    assert_close(level, x.mean(0))
    assert_close(host(phi.grad(lambda x: op(x).level.sum())(backend.array(x))), 0 * x + 1 / 3)


def test_without_a_shape_signature_it_gets_the_whole_arrays(load, backend):
    spec = "- {op: f, args: '(Tensor[] x)', output: Tensor, invoke: 'x[0] - mean(x[1])', jit: true}"
    op, x = load(spec).f, [backend.array(rand(3)), backend.array(rand(2, 2))]
    assert_close(op(x), rand(3) - rand(2, 2).mean())
    assert phi.explain(op, x).kernel.name == "invoke"
    assert_close(phi.grad(lambda x: op(x).sum())(x)[1], np.full((2, 2), -0.75))


def test_failures_keep_their_indices(load, backend):
    spec = SPEC.replace("horner", "trace_of_factor").replace(
        "(..., n), (...), (...)", "(..., n, n)"
    )
    spec = spec.replace("Tensor c, Tensor x, Tensor shift = None, bool negate = false", "Tensor x")
    x = positive_definite(2, 3, 2, 2)
    x[1, 2] *= -1
    with pytest.raises(LinAlgError, match=r"trace_of_factor: cholesky") as caught:
        backend.call(load(spec, KERNELS).trace_of_factor, x)
    assert caught.value.indices == [(1, 2)]


def test_it_can_serve_a_built_in_op(load):
    load("- {kernel_for: inverse, impls: [{backend: cpu, jit: 'kernels:inverse'}]}", KERNELS)
    x = rand(2, 2)
    assert_close(phi.inverse(x), 7 * x)
    assert_close(phi.jit(lambda x: phi.inverse(x))(x), 7 * x)


def test_only_a_kernel_that_takes_the_call_gives_its_gradient(load):
    impls = (
        '"kernels:horner", dtypes: [float32]}, {backend: cpu, call: "kernels:plain", priority: 20'
    )
    kernels = f"{KERNELS}\nplain = lambda c, x, shift: 0 * x"
    op = load(SPEC.replace('"kernels:horner"', impls), kernels).horner
    assert op(np.float32([3, 1]), np.float32(2)) == 0
    assert phi.grad(op, 1)(np.float32([3, 1]), np.float32(2)) == 3
    with pytest.raises(Unimplemented):
        phi.grad(op, 1)([3.0, 1.0], 2.0)


def test_any_other_kernel_must_still_return_arrays():
    with phi.register_kernel("exp", lambda x: phi.tensor(x), backend="cpu"):
        with pytest.raises(PreconditionNotMet, match="Tensor, not a cpu array"):
            phi.exp(rand(2))


@each(
    "old,new,error,message",
    [
        ("return -total if negate else total", "return c", PreconditionNotMet, r"shape \(3,\)"),
        ("(c, x, shift,", "(ctx, c, x, shift,", SpecError, "cannot take ctx"),
        ('"kernels:horner"', "true", SpecError, "`invoke`, and it has none"),
        ('"kernels:horner"', '"kernels:horner", batched: false', SpecError, "goes with `call`"),
    ],
)
def test_mistakes(load, old, new, error, message):
    with pytest.raises(error, match=message):
        phi.grad(load(SPEC.replace(old, new), KERNELS.replace(old, new)).horner)(rand(3), 1.0)
