"""Every built-in op through the PyTorch bridge, against the same call on NumPy arrays."""

from functools import partial

import numpy as np
import pytest
from bridge_cases import OPS, Subject, cases_of, each_op, noise
from support import assert_close, each

import phi

torch = pytest.importorskip("torch")
make_fx = pytest.importorskip("torch.fx.experimental.proxy_tensor").make_fx
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:torch")


def tensors(arrays, **options):
    return tuple(x if x is None else torch.tensor(x, **options) for x in arrays)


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
