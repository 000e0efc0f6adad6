"""Calls of every built-in op, and a function to compile, for the bridges that take them all."""

import numpy as np
from support import each, rand

import phi
from phi.core.dispatch import registry
from phi.core.dispatch.plans import invoke
from phi.testing import cases
from phi.testing.layouts import Layouts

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


def noise(arrays):
    return tuple(rand(*x.shape, dtype=x.dtype, seed=1 + i) for i, x in enumerate(arrays))


def layer(x, weights):
    """A loop of factorisations, and then so many passes over the batch that a GPU replays them."""

    def step(p, weight):
        return phi.cholesky(p @ p.mT + weight**2 * phi.eye(2, like=p)), None

    y = phi.scan(step, x, weights)[0][:, 1, 0]
    for _ in range(8):
        y = phi.sin(y - 0.5 * y.mean())
    return (y * y).sum()


def layer_cases():
    """Return inputs, each with the value and the gradients that plain NumPy arrays give."""
    inputs = [(rand(300, 2, 2, seed=seed), 2 + rand(3, seed=seed) ** 2) for seed in range(4)]
    return [(pair, phi.value_and_grad(layer, (0, 1))(*pair)) for pair in inputs]


# Each composite is x * x with some elements dropped.
DROPOUT_SPEC = """
- op: dropout
  args: (Tensor x)
  output: Tensor(out), Tensor(mask)
  pure: false
  intermediate: mask
  constant: mask
  infer_meta: {shape: "(...) -> (...), (...)"}
  kernel: {impls: [{backend: any, call: "kernels:dropout"}]}
  backward: {x_grad: out_grad * mask}
- op: noise
  args: (Place device = None)
  output: Tensor
  pure: false
  infer_meta: {func: "kernels:row"}
  kernel: {impls: [{backend: any, call: "kernels:noise"}]}
- op: draws
  <<: &unary {args: (Tensor x), output: Tensor, infer_meta: {shape: "(...) -> (...)"}}
  kernel: {impls: [{backend: cpu, call: "kernels:draws"}]}
- {op: layer, <<: *unary, invoke: dropout(2 * x) * x / 2}
- {op: marked_layer, <<: *unary, invoke: dropout(x * x), pure: false}
- {op: by_noise, <<: *unary, invoke: noise() * x * x}
- {op: in_python, <<: *unary, invoke: "kernels:in_python", pure: false}
- {op: reading, <<: *unary, invoke: "kernels:reading", pure: false}
"""
DROPOUT_KERNELS = """
import numpy as np
import phi

drawn = []

def draw(shape):
    drawn.append(shape)
    return np.random.default_rng(len(drawn)).random(shape).round()

def draws(x): return x + len(drawn)
def row(device): return phi.Meta((64,), "float64")
def noise(ctx): return ctx.xp.asarray(draw(64))
def in_python(x): return x * x * phi.tensor(draw(x.shape), device=x.device)
def reading(x): return in_python(x) if x.detach().sum() > 0 else x

def dropout(ctx, x):
    mask = ctx.xp.asarray(draw(x.shape))
    return x * mask, mask
"""
