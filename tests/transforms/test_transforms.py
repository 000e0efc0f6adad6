import dataclasses
import itertools

import numpy as np
import pytest
from core.test_indexing import KEYS, SHAPE, assigned
from ops.test_ops import each_case, flat_call, inputs_for
from support import (
    ROOT,
    assert_close,
    dominant,
    each,
    each_double,
    host,
    inner,
    positive_definite,
    rand,
)

import phi
from phi.errors import InvalidArgument, InvalidType, PreconditionNotMet


def check_vmap(backend, function, *inputs):
    """Compare with a loop, for each choice of the arguments that are mapped."""
    for axes in itertools.product([0, None], repeat=len(inputs)):
        if 0 in axes:
            whole = [
                backend.array(x if axis == 0 else x[0])
                for x, axis in zip(inputs, axes, strict=True)
            ]
            items = [
                host(
                    function(
                        *[
                            backend.tensor(x[i if axis == 0 else 0])
                            for x, axis in zip(inputs, axes, strict=True)
                        ]
                    )
                )
                for i in range(len(inputs[0]))
            ]
            assert_close(phi.vmap(function, axes)(*whole), np.stack(items))


@each_case
def test_vmap_and_jvp_of_each_op(backend, name, reference, shapes, attributes):
    op, flat = flat_call(getattr(phi, name), shapes, **attributes)
    check_vmap(backend, op, *inputs_for([(5, *shape) for shape in flat], "complex128"))
    primals = [backend.array(x) for x in inputs_for(flat, "complex128")]
    tangents = [backend.array(rand(*shape, dtype="complex128", seed=9)) for shape in flat]
    ahead, behind = (
        op(*[x + h * t for x, t in zip(primals, tangents, strict=True)]) for h in (1e-6, -1e-6)
    )
    np.testing.assert_allclose(
        host(phi.jvp(op, primals, tangents)[1]), host(ahead - behind) / 2e-6, atol=1e-7
    )


@each("key", KEYS, ids=range(len(KEYS)))
def test_vmap_of_indexing(backend, key):
    x = rand(5, *SHAPE)
    check_vmap(backend, lambda x: phi.Tensor.__getitem__(x, key), x)
    check_vmap(backend, phi.grad(lambda x: (x[key] ** 2).sum()), x)
    check_vmap(backend, lambda x, value: assigned(x, value, key), x, rand(5, *x[0][key].shape[-1:]))


def test_vmap_over_indices(backend):
    x, i, j = rand(5, *SHAPE), np.arange(10).reshape(5, 2) % 3, np.arange(5) % 2
    check_vmap(backend, lambda x, i, j: phi.Tensor.__getitem__(x, np.s_[:, i, j]), x, i, j)
    check_vmap(backend, lambda x, i, j: assigned(x, 1.5, np.s_[i, :, j]), x, i, j)


def test_vmap_of_an_op_with_a_signature_is_one_kernel_call(backend):
    a, b = (
        backend.array(dominant(2, 3, 3, 7)[..., None] + 2 * np.eye(3)[..., None, None]),
        backend.array(rand(7, 3)),
    )
    with phi.profile(show=False) as profile:
        got = phi.vmap(phi.triangular_solve, (3, 0), out_axes=1)(a[..., 0], b)
    assert [row.calls for row in profile.rows if row.op == "triangular_solve"] == [1]
    assert_close(got[:, 4], host(phi.triangular_solve(a[..., 4, 0], b[4])))


def test_vmap_follows_nested_axes_and_keywords():
    def f(tree, whole, *, scale):
        return {"sum": tree["a"] + tree["b"][0] * scale, "same": whole}, 1.0

    a, b = rand(4, 2), rand(2, 4)
    mapped = phi.vmap(f, ({"a": 0, "b": -1}, None), ({"sum": 1, "same": None}, 0))
    result, ones = mapped({"a": a, "b": [b]}, b, scale=np.arange(4.0))
    assert_close(result["sum"], a.T + b * np.arange(4))
    assert_close(ones, np.ones(4))
    assert result["same"] is not b
    assert phi.vmap(phi.cholesky)(np.zeros((0, 2, 2))).shape == (0, 2, 2)


@each(
    "call,error,message",
    [
        (lambda x: phi.vmap(phi.add)(x, x[:1]), InvalidArgument, r"one size, got \[1, 2\]"),
        (lambda x: phi.vmap(phi.exp, None)(x), InvalidArgument, "none"),
        (lambda x: phi.vmap(phi.exp, 1)(x), InvalidArgument, "in_axes 1 is out of range"),
        (lambda x: phi.vmap(phi.exp, (0, 0))(x), InvalidType, "nested"),
        (lambda x: phi.vmap(phi.exp, out_axes=None)(x), InvalidArgument, "depends on the item"),
        (lambda x: phi.vmap(lambda v: v if v > 0 else -v)(x), PreconditionNotMet, "phi.where"),
        (lambda x: phi.vmap(np.asarray)(x), PreconditionNotMet, "whole batch"),
        (lambda x: phi.jvp(phi.exp, x, x), InvalidType, "tuples"),
        (lambda x: phi.jvp(phi.exp, (x,), (x[:1],)), InvalidArgument, "tangent must have shape"),
        (lambda x: phi.jacobian(phi.conj)(x + 1j), InvalidArgument, "holomorphic"),
    ],
)
def test_misuse_is_explained(call, error, message):
    with pytest.raises(error, match=message):
        call(np.ones(2))


def test_a_tensor_that_escapes_from_vmap_is_refused():
    escaped = []
    phi.vmap(escaped.append)(np.ones(2))
    with pytest.raises(PreconditionNotMet, match="outside it"):
        escaped[0] + 1


def test_a_failure_under_vmap_names_the_item(backend):
    a = positive_definite(4, 3, 2, 2)
    a[2, 1] *= -1
    with pytest.raises(phi.errors.LinAlgError) as caught:
        backend.call(phi.vmap(phi.cholesky), a)
    assert caught.value.indices == [(2, 1)]


def forward(f):
    return lambda x: phi.jvp(f, (x,), (phi.ones((), like=x),))[1]


def batched(f):
    return lambda x: phi.mean(phi.vmap(f)(phi.stack([x, x])))


TRANSFORMS = {"grad": phi.grad, "jvp": forward, "vmap": batched, "jacobian": phi.jacobian}


@each("names", list(itertools.product(TRANSFORMS, repeat=3)), ids="-".join)
def test_transforms_nest_in_any_order(backend, names):
    def f(x):  # x ** 5, by way of a matrix op, a rule and indexing
        return -phi.qr(phi.stack([3 * x, 4 * x])[:, None]).r[0, 0] / 5 * x**4

    order = sum(name != "vmap" for name in names)
    for name in names:
        f = TRANSFORMS[name](f)
    assert_close(backend.call(f, np.array(2.0)), [32.0, 80.0, 160.0, 240.0][order])


def test_inner_transforms_close_over_outer_variables():
    def outer(x):
        return phi.vmap(lambda y: phi.grad(lambda z: x * y * z * z)(y))(np.array([1.0, 2.0])).sum()

    assert phi.grad(outer)(3.0) == 10
    assert_close(
        phi.vmap(lambda x: phi.vmap(lambda y: x - y)(np.arange(3.0)))(np.arange(2.0)),
        [[0.0, -1, -2], [1, 0, -1]],
    )


@each_double
@each("rows", [2, 40], ids=["by rows", "by columns"])
def test_jacobian(backend, dtype, rows):
    a, x = rand(rows, 3, dtype=dtype), rand(3)
    matrix = backend.array(a)
    jacobians, aux = phi.jacobian(
        lambda x, s: ({"y": matrix @ (x * x) * s, "count": phi.sum(x > 0)}, "aux"),
        (0, 1),
        has_aux=True,
    )(backend.array(x), backend.array(2.0, "float32"))
    assert_close(jacobians["y"][0], 4 * a * x)
    assert_close(jacobians["y"][1], a @ (x * x), "float32" if dtype == "float64" else "complex64")
    assert_close(jacobians["count"][0], np.zeros(3))
    assert aux == "aux"


def test_jacobian_does_not_loop():
    with phi.profile(show=False) as profile:
        phi.jacobian(phi.cholesky)(positive_definite(6, 6))
    assert {row.op: row.calls for row in profile.rows}["triangular_solve"] == 2


def test_hessian(backend):
    a = rand(3, 3)
    matrix = backend.array(a)
    got, aux = phi.hessian(lambda x: (x @ matrix @ x, x), has_aux=True)(backend.array(rand(3)))
    assert_close(got, a + a.T)
    assert_close(aux, rand(3))


def test_every_transform_works_on_a_yaml_op_with_no_further_rule(load):
    sylvester = load((ROOT / "phi/cli/demo.yaml").read_text()).sylvester
    a, b, c, v = dominant(3, 3), dominant(2, 2), rand(3, 2), rand(3, 3, seed=1)

    def total(a):
        return sylvester(a, b, c).sum()

    gradient = phi.grad(total)
    measured = (gradient(a + 1e-6 * v) - gradient(a - 1e-6 * v)) / 2e-6
    np.testing.assert_allclose((phi.hessian(total)(a) * v).sum((2, 3)), measured, atol=1e-9)
    assert_close(phi.jvp(total, (a,), (v,))[1], inner(gradient(a), v))
    assert_close(phi.vmap(gradient)(np.stack([a, a.T]))[1], gradient(a.T))


def test_vmap_loops_over_an_op_that_has_no_batch_dims(load):
    library = load("""
        - op: norm
          args: (Tensor x)
          output: Tensor
          infer_meta: {shape: (n) -> ()}
          kernel: {impls: [{backend: cpu, call: "numpy.linalg:norm"}]}
          backward: {x_grad: out_grad * x / out}
    """)  # fmt: skip
    x = np.array([[3.0, 4.0], [0.0, 2.0]])
    assert_close(phi.grad(lambda x: phi.vmap(library.norm)(x).sum())(x), [[0.6, 0.8], [0, 1]])
    assert phi.vmap(library.norm)(x[:0]).shape == (0,)


def test_profile_counts_calls_by_kernel_and_stops_with_its_block(backend, capsys):
    n = {"cpu": 130, "gpu": 70}[backend.name]  # too large for any but the general kernel
    a = backend.array(positive_definite(2, n, n))
    phi.qr(a)
    with phi.profile() as profile:
        for _ in range(3):
            phi.qr(phi.tensor(a))
    phi.qr(a)
    kernels = {"qr": "qr", "triu": {"cpu": "triu", "gpu": "triu_tiled"}[backend.name]}
    assert {row[:4] for row in profile.rows} == {
        (op, kernel, backend.name, 3) for op, kernel in kernels.items()
    }
    assert all(row.seconds > 0 for row in profile.rows)
    assert capsys.readouterr().out == f"{profile}\n"


def test_assigning_into_integers_cannot_lose_a_gradient():
    def filled(x):
        target = phi.tensor([0, 0])
        target[0] = x
        return target.sum() * 1.0

    with pytest.raises(phi.errors.InvalidType, match="would truncate the value"):
        phi.grad(filled)(1.5)


def test_axes_and_argnums_may_be_numpy_integers():
    x, one = rand(2, 3), np.int64(1)
    assert_close(phi.vmap(phi.grad(phi.dot, one), one, one)(x, 2 * x), x)


@each(
    "call,message",
    [
        (lambda: phi.vmap(phi.sin)([1.0, 2.0]), "so make it an array"),
        (lambda: phi.vmap(phi.sin, 0, 2)(np.ones(2)), "vmap: out_axes 2 is out of range"),
        (lambda: phi.grad(phi.sin)(phi.Meta((), "float32")), "transforms need values"),
    ],
)
def test_arguments_that_cannot_be_transformed(call, message):
    with pytest.raises(phi.errors.PhiError, match=message):
        call()


SCALED = """
- op: scaled
  args: (Tensor x, Tensor k)
  output: Tensor
  infer_meta: {shape: "(..., n), (...) -> (..., n)"}
  kernel: {dtypes: [floating], impls: [{backend: any, call: "kernels:scaled"}]}
  backward: scaled_grad
- backward_op: scaled_grad
  args: (Tensor x, Tensor k, Tensor out_grad)
  output: Tensor(x_grad), Tensor(k_grad)
  rule: kernels:rule
  kernel: {dtypes: [floating], impls: [{backend: any, call: "kernels:fused"}]}
"""
SCALED_KERNELS = """
def scaled(x, k): return x * k[..., None]
def rule(x, k, out_grad): return out_grad * k[..., None], (out_grad * x).sum(-1)
def fused(x, k, out_grad): return rule(x, k, out_grad)
"""


@each(
    "in_axes,shapes",
    [(0, [(5, 3), (5,)]), ((0, None), [(5, 3), (2,)]), ((None, 0), [(2, 3), (5,)])],
)
def test_vmap_of_grad_makes_one_call_of_a_fused_gradient(backend, load, in_axes, shapes):
    scaled = load(SCALED, SCALED_KERNELS).scaled
    arrays = [backend.array(rand(*shape)) for shape in shapes]

    def gradients(op):
        return phi.vmap(phi.grad(lambda x, k: phi.sin(op(x, k)).sum(), (0, 1)), in_axes)(*arrays)

    with phi.profile(show=False) as profile:
        found = gradients(scaled)
    assert [row.calls for row in profile.rows if row.kernel == "fused"] == [1]
    for got, want in zip(found, gradients(lambda x, k: x * phi.unsqueeze(k, -1)), strict=True):
        assert_close(got, host(want))


@each("factor", [phi.cholesky, lambda a: phi.add(*phi.qr(a))])
def test_vmap_of_grad_runs_the_kernels_that_grad_does(backend, factor):
    a = backend.array(positive_definite(6, 4, 4))
    runs = []
    for gradient in (
        phi.grad(lambda a: (factor(a) ** 3).sum()),
        phi.vmap(phi.grad(lambda a: (factor(a) ** 3).sum())),
    ):
        with phi.profile(show=False) as profile:
            runs.append(gradient(a))
        runs.append({row.kernel for row in profile.rows if row.op.endswith("_grad")})
    assert_close(runs[2], host(runs[0]))
    assert runs[1] == runs[3]
    assert bool(runs[1]) == (backend.name == "gpu")


def test_vmap_does_not_look_into_an_argument_that_it_passes_whole():
    @dataclasses.dataclass
    class Link:
        length: float
        parent: object = None

    link = Link(2.0)
    link.parent = link
    found = phi.vmap(lambda link, x: x * link.parent.length, (None, 0))(link, np.arange(3.0))
    assert found.tolist() == [0, 2, 4]
