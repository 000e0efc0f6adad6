"""Every built-in op through the PyTorch bridge, against the same call on NumPy arrays."""

from functools import partial

import numpy as np
import pytest
from support import assert_close, each, rand

import phi
from phi.core.dispatch import registry
from phi.core.dispatch.plans import invoke
from phi.testing import cases
from phi.testing.layouts import Layouts

torch = pytest.importorskip("torch")
make_fx = pytest.importorskip("torch.fx.experimental.proxy_tensor").make_fx
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:torch")

OPS = [op for op in map(registry.get_op, phi.ops.__all__) if op.inputs and op.name != "empty_like"]
each_op = each("op", OPS, ids=lambda op: op.name)


def cases_of(op):
    """Yield the first of the checker's calls in a real dtype and the last in a complex one."""
    served = [name for name in ("float64", "complex128") if name in op.dtypes or not op.dtypes]
    for position, name in zip((0, -1), served or op.dtypes[-1:], strict=False):
        dtype = np.dtype(name)
        calls = [cases.analyse(op, layout, dtype) for layout in Layouts(op, dtype).ordinary]
        if calls:  # with no InferMeta to refuse them, only the defaults are sure to be valid
            yield cases.draw(calls[position if op.infer else 0], seed=0)


class Subject:
    """A call as a function of its floating inputs, which returns its floating outputs."""

    def __init__(self, case):
        self.case = case
        self.free = [i for i, x in enumerate(case.arrays) if is_inexact(x)]
        self.arrays = [case.arrays[i] for i in self.free]

    def outputs(self, *inputs):
        call = self.case.call
        result = invoke(call, inputs)
        return [y for y in call.op.flatten_result(result) if y is not None]

    def __call__(self, *free):
        given = dict(zip(self.free, free, strict=True))
        inputs = [given.get(i, x) for i, x in enumerate(self.case.arrays)]
        return tuple(filter(is_inexact, self.outputs(*inputs)))


def is_inexact(x):
    return x is not None and ("float" in str(x.dtype) or "complex" in str(x.dtype))


def tensors(arrays, **options):
    return tuple(x if x is None else torch.tensor(x, **options) for x in arrays)


def noise(arrays):
    return tuple(rand(*x.shape, dtype=x.dtype, seed=1 + i) for i, x in enumerate(arrays))


def assert_same(found, wanted):
    for got, want in zip(found, wanted, strict=True):
        assert_close(got.numpy(force=True), want, ulps=4096)


@each_op
def test_values_come_in_memory_of_their_own(op):
    found = list(cases_of(op))
    assert found
    for case in found:
        subject, inputs = Subject(case), tensors(case.arrays)
        outputs, wanted = subject.outputs(*inputs), subject.outputs(*case.arrays)
        for y, want in zip(outputs, wanted, strict=True):  # each is checked after the last is wiped
            assert_same([y], [want])
            y.zero_()
        assert_same([x for x in inputs if x is not None], [x for x in case.arrays if x is not None])


@each_op
def test_a_symbolic_trace_gives_the_same_shapes_and_values(op):
    for case in list(cases_of(op))[-1:]:
        subject, inputs = Subject(case), tensors(case.arrays)
        graph = make_fx(partial(Subject.outputs, subject), tracing_mode="symbolic")(*inputs)
        outputs = graph(*inputs)
        assert_same(outputs, subject.outputs(*case.arrays))
        for node, y in zip(graph.graph.output_node().args[0], outputs, strict=True):
            fake = node.meta["val"]
            sizes = [size if isinstance(size, int) else size.node.hint for size in fake.shape]
            assert fake.dtype == y.dtype
            assert all(size in (None, real) for size, real in zip(sizes, y.shape, strict=True))


@each("op", [op for op in OPS if op.backward or op.composite], ids=lambda op: op.name)
def test_derivatives_and_batches_agree_with_phi_s_own(op):
    for subject in map(Subject, cases_of(op)):
        arrays = subject.arrays
        if not arrays or not (outputs := subject(*arrays)):
            continue
        seeds, tangents = noise(outputs), noise(arrays)
        gradients = phi.vjp(subject, *arrays)[1](seeds)
        assert_same(torch.func.vjp(subject, *tensors(arrays))[1](tensors(seeds)), gradients)
        pushed = torch.func.jvp(subject, tensors(arrays), tensors(tangents))[1]
        assert_same(pushed, phi.jvp(subject, arrays, tangents)[1])
        if not all(meta.is_known for meta in subject.case.call.outputs if meta):
            continue
        pairs = [np.stack([x, x], -1) for x in arrays]
        batch, pull = torch.func.vjp(torch.vmap(subject, -1), *tensors(pairs))
        assert_same(batch, [np.stack([y, y]) for y in outputs])
        pulled = pull(tensors([np.stack([seed, 2 * seed]) for seed in seeds]))
        assert_same(pulled, [np.stack([grad, 2 * grad], -1) for grad in gradients])
