"""What a compiled function reads from outside may change between its calls."""

import collections
import functools
import sys
import types

import numpy as np
import pytest
from support import each

import phi

# Each has a function `f`, and a statement after which it gives another answer.
CHANGES = {
    "an array": ("w = np.ones(3)\nf = lambda x: x * w.sum()", "w[1] = 5"),
    "a zero's sign": ("w = np.zeros(1)\nf = lambda x: np.copysign(x, w)", "w[0] = -0.0"),
    "a view": ("base = np.ones(6)\nw = base[::2]\nf = lambda x: x * w", "base[2] = 5"),
    "a shape": ("w = np.ones((1, 2))\nf = lambda x: x * w", "w.resize((2, 1), refcheck=False)"),
    "a global": ("s = 2\nf = lambda x: x * s", "s = 3"),
    "a built-in name": ("f = lambda x: abs(x)", "abs = phi.negative"),
    "a helper's global": ("s = 2\ng = lambda x: x * s\nf = lambda x: g(x)", "s = 3"),
    "a helper": ("g = phi.sin\nf = lambda x: g(x)", "g = phi.cos"),
    "a closure": ("f = (lambda s: lambda x: x * s)(2)", "f.__closure__[0].cell_contents = 3"),
    "a default": ("w = np.ones(1)\nf = lambda x, v=w: x * v", "w += 1"),
    "reloaded code": ("f = lambda x: x", "f.__code__ = (lambda x: -x).__code__"),
    "a list": ("w = [[1.0]]\nf = lambda x: x * sum(w[0])", "w[0].append(2.0)"),
    "a deque": ("w = collections.deque([1.0], 1)\nf = lambda x: x * w[0]", "w.append(2.0)"),
    "a dict": ("w = {'a': 1}\nf = lambda x: x * w.get('b', 1)", "w['b'] = 2"),
    "beside a count": (
        "w = {'calls': 0, 's': 2}\ndef f(x):\n w['calls'] += 1\n return x * w['s']",
        "w['s'] = 3",
    ),
    "made at first use": (
        "w = None\ndef f(x):\n global w\n w = w or 2\n return x * w",
        "w = 3",
    ),
    "kept in a cache": ("c = {}\nf = lambda x: x * c.setdefault(0, np.ones(1))", "c[0] += 1"),
    "an attribute": ("o = types.SimpleNamespace(s=2)\nf = lambda x: x * o.s", "o.s = 3"),
    "by getattr": (
        "o, k = types.SimpleNamespace(s=2), 's'\nf = lambda x: x * getattr(o, k)",
        "o.s = 3",
    ),
    "a class's": ("class C: s = 2\no = C()\nf = lambda x: x * o.s", "C.s = 3"),
    "a class's, hidden": ("class C: s = 2\no = C()\nf = lambda x: x * o.s", "o.s = 3"),
    "a slot": ("class C: __slots__ = ['s']\no = C()\no.s = 2\nf = lambda x: x * o.s", "o.s = 3"),
    "a function's": ("def f(x): return x * f.s\nf.s = 2", "f.s = 3"),
    "a property": ("s = 2\nclass C: p = property(lambda _: s)\nf = lambda x: x * C().p", "s = 3"),
    "an operator": ("s = 2\nclass C: __mul__ = lambda _, x: s * x\nf = lambda x: C() * x", "s = 3"),
    "an object": ("class C: __call__ = lambda o, x: o.s * x\nf = C()\nf.s = 2", "f.s = 3"),
    "a partial": ("w = np.ones(1)\nf = functools.partial(phi.add, w)", "w += 1"),
    "a Tensor": ("w = phi.tensor([1.0])\nf = lambda x: x * w", "w += 1"),
    "under transforms": ("s = 2\nf = phi.grad(phi.jit(phi.checkpoint(lambda x: x * s)))", "s = 3"),
    "a rule": (
        "g = phi.custom_vjp(lambda x: x)\ng.defvjp(lambda x: (x, 0), lambda _, d: (d,))\n"
        "f = phi.grad(g)",
        "g.defvjp(lambda x: (x, 0), lambda _, d: (2 * d,))",
    ),
    "by vars": (
        "o = types.SimpleNamespace(s=2)\nf = lambda x: x * sum(vars(o).values())",
        "o.s = 3",
    ),
    "by __dict__": (
        "class C: pass\no = C()\no.s = 2\nf = lambda x: x * max(o.__dict__.values())",
        "o.s = 3",
    ),
    "a dict's method": ("w = {0: 2}\ng = w.get\nf = lambda x: x * g(0)", "w[0] = 3"),
    "an array's method": ("w = np.ones(1)\ng = w.sum\nf = lambda x: x * g()", "w += 1"),
    "a dict's values": ("w = {0: 2}\nv = w.values()\nf = lambda x: x * sum(v)", "w[0] = 3"),
    "a proxy": ("w = {0: 2}\nv = types.MappingProxyType(w)\nf = lambda x: x * v[0]", "w[0] = 3"),
    "a UserDict": ("w = collections.UserDict(s=2)\nf = lambda x: x * w['s']", "w['s'] = 3"),
    "a ChainMap": ("w = collections.ChainMap({}, {0: 2})\nf = lambda x: x * w[0]", "w[0] = 3"),
    "a record": ("w = np.ones(1, 'f8,f8')[0]\nf = lambda x: x * w[0]", "w[0] = 3"),
    "among objects": (
        "w = np.array([np.ones(1), 0], object)\nf = lambda x: x * w[0]",
        "w[0][0] = 3",
    ),
    "vectorized": ("s = 2\ng = np.vectorize(lambda y: s * y)\nf = lambda x: x * g(1)", "s = 3"),
    "an import": ("def f(x):\n import settings\n return x * settings.s", "module.s = 3"),
}


@each("name", CHANGES)
def test_a_change_gives_the_new_answer(name, monkeypatch):
    module = types.ModuleType("settings")
    module.s = 2
    monkeypatch.setitem(sys.modules, "settings", module)
    scope = {each.__name__: each for each in (collections, functools, types, phi)}
    scope |= {"np": np, "module": module, "__name__": "program"}
    program, change = CHANGES[name]
    exec(program, scope)
    compiled, x = phi.jit(scope["f"]), np.array(1.5)
    before = np.asarray(compiled(x)).tolist()
    exec(change, scope)
    assert before != np.asarray(compiled(x)).tolist() == np.asarray(scope["f"](x)).tolist()


def test_what_the_arguments_lead_to_is_watched():
    weight = np.ones(1)

    class Scaled(collections.namedtuple("Scaled", "x")):
        def value(self):
            return self.x * weight

    of_function, of_method = phi.jit(lambda g: g(1.0)), phi.jit(lambda pair: pair.value())
    scaled = functools.partial(phi.multiply, weight)
    for wanted in (1, 2):
        assert of_function(scaled) == of_method(Scaled(1.0)) == wanted
        weight += 1


def test_counting_traces_causes_none():
    calls, counts, total, weight = [], collections.Counter(), 0, np.array([np.nan])

    @phi.jit
    def function(x):
        nonlocal total
        calls.append(x)
        counts["traces"] += 1
        total += 1
        return x, weight

    for _ in range(3):
        function(np.ones(1))
        function(np.ones(2))
    assert len(calls) == counts["traces"] == total == 2
    calls.clear()
    function(np.ones(1))
    assert not calls


def test_a_variable_that_keeps_changing_is_named():
    compiled = phi.jit(lambda x: [x, rate][0])
    for rate in range(15):  # noqa: B007
        compiled(1.0)
    rate += 1
    with pytest.warns(RuntimeWarning, match="because rate, from outside, changed"):
        compiled(1.0)


def test_an_attribute_that_the_function_does_not_read_causes_no_trace():
    traces = []

    class Model:
        def __init__(self):
            self.weight, self.history = 2.0, []

        def predict(self, x):
            traces.append(None)
            return self.weight * x

    model = Model()
    predict = phi.jit(model.predict)
    for _ in range(3):
        model.history.append(predict(1.0))
    assert (model.history, len(traces)) == ([2, 2, 2], 1)
