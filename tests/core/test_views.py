"""Writes that NumPy would pass through a view, and results that must be the caller's own."""

import warnings

import numpy as np
import pytest
from support import assert_close, each, rand

import phi

WRITES = """
a[0][1] = 0
a[0][1] += 1
a[0][1:] *= 2
a.T[1, 0] = 0
a.mT[0] += 1
a.real[0] = 0
a.reshape(-1)[3] = 0
a.ravel()[0] = 0
a[None].squeeze()[0] = 0
a[0][..., 1][...] = 0
for row in a: row *= 2
rows = list(a); rows[0] *= 2
parts = {"w": a[:1]}; parts["w"] -= 1
row = a[0]; a[1] = 5; row += 1
a[1] = 5; a[0][1] = 0
np.split(a, 2)[0][...] = 0
np.swapaxes(a, 0, 1)[0] = 0
np.add(a[0], 1, out=a[1])
np.add.at(a[0], [0, 0], 1)
a = (a * 1).reshape(4, 1); a[0][0] = 0
b = a * 1; c = b.reshape(4); row = c[1:][1:]; del b; row[0] = 3
""".strip().splitlines()
OWN_WRITES = """
a[0, 1] = 0
a[0] += 1
a[:, 1:] *= 2
a[:1] *= 2
a[..., 0] /= 2
a[0] += a[1]; a[1] -= a[0]
total = a[0, 0]; total += a[1, 1]
for value in a[0]: value *= 2
b = a[[0, 1]]; b[0] = 0
b = a[a > 0]; b[...] = 0
b = a[0].copy(); b += 1
b = a.flatten(); b[0] = 0
b = a.T.reshape(-1); b[0] = 0
b = (a * 2).T; b[0] = 0
b = a.astype("float64"); b[0] = 0
""".strip().splitlines()


def after(statement, a):
    names = {"a": a, "np": np}
    exec(compile(f"\n\n{statement}", "user.py", "exec"), names)
    return names["a"]


@each("statement", WRITES)
@each("transform", [lambda f: f, phi.grad, lambda f: lambda x: phi.vmap(f)(x[None])])
def test_a_write_through_a_view_warns_at_the_users_line(backend, statement, transform):
    def loss(x):
        return after(statement, x * 1).sum()

    with pytest.warns(RuntimeWarning, match=r"keeps its old values.*a\[i, j\] = v") as caught:
        transform(loss)(backend.tensor(rand(2, 2)))
    assert {(warning.filename, warning.lineno) for warning in caught} == {("user.py", 3)}


@each("statement", OWN_WRITES)
def test_other_writes_do_what_numpys_do_and_say_nothing(backend, statement):
    for _ in range(20):  # Python specialises code that runs often
        assert_close(after(statement, backend.tensor(rand(2, 2))), after(statement, rand(2, 2)))


def test_a_warning_that_is_an_error_leaves_the_view_as_it_was():
    a = phi.tensor([[1.0, 2.0]])
    row = a[0]
    with warnings.catch_warnings(action="ignore"):
        row[0] = 3
    with pytest.raises(RuntimeWarning):
        row[1] = 4
    assert (a.tolist(), row.tolist()) == ([[1, 2]], [3, 2])


def test_a_detached_tensor_is_no_view():
    a = phi.tensor([1.0], requires_grad=True)
    b = a.detach()
    b[0] = 2
    assert (a.item(), b.item()) == (1, 2)


KEEP = """
- op: keep
  args: (Tensor x)
  output: Tensor
  infer_meta: {shape: (...) -> (...)}
  kernel: {dtypes: [floating], impls: [{backend: any, call: "kernels:keep"}]}
  backward: {x_grad: out_grad}
- op: kept
  args: (Tensor x)
  output: Tensor
  invoke: reshape(x, x.shape)
"""


@each("result", ["x", "x[...]", "x.T.T", "x if x.any() else x.copy()"])
def test_a_kernel_that_returns_its_input_gives_the_caller_a_copy(backend, load, result):
    library = load(KEEP, f"def keep(x):\n    return {result}\n")
    for op in (library.keep, library.kept):
        op(backend.xp.zeros(2))
        x = backend.xp.ones(2)
        outputs = [op(x), op(x)]
        x[:] = 0
        assert [y.tolist() for y in outputs] == [[1, 1]] * 2


TWINS = """
- op: by_kernel
  <<: &twins
    args: (Tensor x)
    output: Tensor(a), Tensor(b)
    infer_meta: {shape: "(...) -> (...), (...)"}
  kernel: {dtypes: [floating], impls: [{backend: any, call: "kernels:twins"}]}
- op: by_invoke
  <<: *twins
  invoke: kernels:twins
"""


@each("result", ["y, y", "y, y[...]", "y[...], y", "y[::-1], y[...]"])
def test_two_outputs_never_share_memory(backend, load, result):
    library = load(TWINS, f"def twins(x):\n    y = x * 1\n    return {result}\n")
    for op in (library.by_kernel, library.by_invoke):
        first, second = op(backend.xp.ones(2))
        first[:] = 0
        assert second.tolist() == [1, 1]


@each("value", ["false", "(other -> out)", "[]"])
def test_only_a_view_of_the_first_input_counts(load, value):
    spec = KEEP.replace("  output: Tensor\n", f"  output: Tensor\n  view: {value}\n")
    library, x = load(spec, "def keep(x):\n    return x[...]\n"), np.ones(2)
    assert not np.shares_memory(library.keep(x), x)


def test_only_a_small_slice_of_an_assigned_tensor_is_copied():
    a = phi.tensor(np.ones((100, 2)))
    a[0, 0] = 2
    assert np.shares_memory(np.asarray(a[1:]), np.asarray(a))
    assert not np.shares_memory(np.asarray(a[1]), np.asarray(a))


def test_two_outputs_are_never_one_array(backend):
    with phi.register_kernel("slogdet", lambda x: (x.sum((1, 2)),) * 2, backend=backend.name):
        sign, logabsdet = phi.slogdet(backend.xp.ones((2, 1, 1)))
    sign[:] = 0
    assert logabsdet.tolist() == [1, 1]


def test_an_op_that_declares_a_view_may_return_one(load):
    spec = KEEP.replace("  output: Tensor\n", "  output: Tensor\n  view: (x -> out)\n")
    library, x = load(spec, "def keep(x):\n    return x[...]\n"), np.ones(2)
    for op in (library.keep, library.kept):
        assert np.shares_memory(op(x), x)
        assert phi.testing.check_op(op, quick=True).ok


def test_the_check_finds_an_alias_that_dispatch_does_not_look_for(monkeypatch):
    monkeypatch.setattr(phi.core.dispatch.registry.get_op("flip"), "returns_views", False)
    [failure, *_] = phi.testing.check_op("flip", raises=False, quick=True).failures
    assert "shares memory with x" in str(failure)


PRODUCTS = [
    phi.dot,
    phi.vecdot,
    lambda a, b: phi.einsum("i,i->", a, b),
    lambda a, b: phi.outer(a, b).trace(),
    lambda a, b: phi.kron(b, a)[::3].sum(),
]


@each("product", PRODUCTS)
@each("depth", [0, 1, 2])
def test_a_buffer_may_be_reused_after_an_op_that_is_written_in_others(backend, product, depth):
    def loss(xs):
        buffer = backend.xp.array([1.0, 2.0])

        def mapped(x):
            return product(x, buffer) if x.ndim == 1 else phi.vmap(mapped)(x)

        total = mapped(xs).sum()
        buffer[:] = 100
        return total

    shape = (3,) * depth + (2,)
    assert_close(phi.grad(loss)(backend.xp.ones(shape)), np.broadcast_to([1.0, 2.0], shape))


def running_totals(x, keeps):
    total, totals = x[0] * 1, []
    for value in x:
        totals += [total] * keeps
        total += value
    return total


@each(
    "transform",
    [
        phi.grad,
        lambda f: phi.jit(phi.grad(f)),
        lambda f: lambda x: phi.vmap(phi.grad(f))(x[None])[0],
        lambda f: phi.grad(lambda x: phi.vmap(f)(x[None])[0]),
    ],
)
def test_changing_a_number_that_has_another_name_warns(transform):
    assert_close(transform(lambda x: running_totals(x, False))(np.ones(3)), [2.0, 1, 1])
    with pytest.warns(RuntimeWarning, match=r"t = t \+ v") as caught:
        transform(lambda x: running_totals(x, True))(np.ones(3))
    assert caught[0].filename == __file__


def test_a_number_can_be_changed_under_all_its_names_without_a_warning():
    def function(x):
        first = second = x * 1
        first[...] += x
        sums = {"a": x * 1}
        sums["a"] += second
        return sums["a"]

    assert phi.grad(function)(1.0) == 3
    first = second = phi.tensor(1.0)
    first += 1
    assert second == 2
