"""All that a program does to a Tensor reaches the active trace."""

import numpy as np
import pytest
from support import each, positive_definite

import phi
from phi.core.dispatch.plans import invoke
from phi.core.tensor import Tensor, meta_of, plain
from phi.core.trace import Trace


class Staging(Trace):
    """Writes down a program's ops. Its Tensors have no values, so nothing can go round it."""

    holds_one_value = False

    def __init__(self):
        super().__init__()
        self.steps = []

    def new(self, meta):
        return Tensor(object(), meta, self, None)

    def has_rule(self, call, inputs):
        return bool(call.op.kernels) and not call.op.is_gradient

    def apply(self, call, inputs):
        result = call.op.map_result(self.new, call.result)
        self.steps.append((call, list(map(self.name, inputs)), self.names(call, result)))
        return result

    def create(self, call):
        return self.apply(call, ())

    def read(self, tensor, all_items):
        raise LookupError("a value was read")

    def name(self, x):
        return x._value if isinstance(x, Tensor) else x

    def names(self, call, result):
        return list(map(self.name, call.op.flatten_result(result)))


def staged(function, x):
    with Staging() as trace:
        argument = trace.new(meta_of(x))
        result = function(argument)
    values = {argument._value: x}
    for call, inputs, outputs in trace.steps:
        found = invoke(call, [values[y] if type(y) is object else y for y in inputs])
        values.update(zip(outputs, call.op.flatten_result(found), strict=True))
    return values[result._value], [call.op.name for call, _, _ in trace.steps]


def program(a):
    b = a - a.detach().max() * phi.eye(3, like=a)
    b[0] = b[1] * 2
    return phi.einsum("ij,ij->", b, phi.cholesky(a)) + sum(row[0] for row in b)


def test_a_staged_program_is_the_same_program(backend):
    a = backend.array(positive_definite(3, 3))
    result, ops = staged(program, a)
    assert {"stop_gradient", "eye", "getitem", "setitem", "unstack", "matmul"} <= set(ops)
    assert result.item() == pytest.approx(program(phi.tensor(a)).item())


LOSSES = [
    program,
    lambda a: phi.eigh(a).v[0, 0] ** 2,
    lambda a: phi.svdvals(a).prod() + phi.qr(a).r.std(),
    lambda a: phi.det(a) + phi.pinv(a).sum() + phi.lu(a).out.cumprod(0).sum(),
    lambda a: phi.lstsq(a, a[0]).solution.vector_norm(),
]


@each("loss", LOSSES)
@each("transform", [phi.grad, phi.hessian, lambda f: lambda a: phi.vmap(phi.grad(f))(a[None])])
def test_the_rules_read_no_value(loss, transform):
    a = positive_definite(3, 3)
    np.testing.assert_allclose(staged(transform(loss), a)[0], transform(loss)(a), atol=1e-12)


@each("read", [bool, float, np.asarray, Tensor.item, Tensor.numpy, phi.tensor])
def test_a_read_asks_the_trace(read):
    with pytest.raises(LookupError, match="a value was read"):
        staged(read, np.array(1.0))


def test_a_read_of_all_items_asks_the_trace():
    with pytest.raises(LookupError, match="a value was read"):
        staged(phi.vmap(lambda x: plain(x, all_items=True)), np.ones((1, 2, 2)))
