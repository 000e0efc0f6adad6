import numpy as np
import pytest
from support import each

import phi
from phi import Meta


def meta(*shape):
    return Meta(shape, "float32")


def test_a_meta_is_a_value():
    assert Meta([-1, np.int64(3), "n"], np.float32) == meta(None, 3, "n")
    assert repr(meta(None, 2)) == "Meta((None, 2), 'float32')"
    assert (meta(2, 3).size, meta("n", 3).size, meta("n", 0).size) == (6, None, 0)


@each(
    "shape,dtype",
    [((-2,), "float32"), ((1.5,), "float32"), (3, "float32"), ((), "text"), ((), None)],
)
def test_a_bad_meta_is_refused(shape, dtype):
    with pytest.raises((phi.errors.InvalidArgument, phi.errors.InvalidType)):
        Meta(shape, dtype)


@each(
    "call,shape",
    [
        (lambda: phi.cholesky(meta("b", None, 3)), ("b", 3, 3)),
        (lambda: phi.cholesky(meta("n", "n")), ("n", "n")),
        (lambda: phi.cholesky(meta("n", "n", 4)), (4, 4, 4)),
        (lambda: phi.triangular_solve(meta(None, 3, 3), meta(4, None, "k")), (4, 3, "k")),
        (lambda: phi.cholesky_solve(meta(None), np.ones((2, 3, 3), "float32")), (2, 3)),
        (
            lambda: phi.add(meta(None, "a", "a", "a", None), meta(4, 1, "a", "b", 1)),
            (4, "a", "a", None, None),
        ),
        (lambda: phi.qr(meta("m", 3)).q, ("m", None)),
        (lambda: phi.qr(meta("m", 3), "complete").q, ("m", "m")),
        (lambda: phi.qr(meta("n", "n")).r, ("n", "n")),
        (lambda: phi.qr(meta("m", 0)).r, (0, 0)),
        (lambda: phi.lu_unpack(*phi.lu(meta("b", "m", 3))[:2]).pmat, ("b", "m", "m")),
        (lambda: phi.reshape(meta("b", 2, 3), (-1, 6)), ("b", 6)),
        (lambda: phi.reshape(meta("b", 2), (-1, 3)), (None, 3)),
        (lambda: phi.concat([meta("a", None), meta(2, 5)]), (None, 5)),
        (lambda: phi.stack([meta("a"), meta(2)]), (2, 2)),
        (lambda: (meta("b", 3, 4).mT @ meta(3) * 2).sum(-1, keepdim=True), ("b", 1)),
        (lambda: meta("b", "n", 4)[:, 1:, None, 0], ("b", None, 1)),
        (lambda: phi.add(phi.tensor([1], "float32"), meta(None)), (None,)),
    ],
)
def test_unknown_dims(call, shape):
    assert call() == meta(*shape)


@each(
    "call",
    [
        lambda: phi.cholesky(meta(None, 2, 3)),
        lambda: phi.cholesky(meta(None)),
        lambda: phi.matmul(meta(2, None, 3), meta(5, 3, None)),
        lambda: phi.triangular_solve(meta("n", 3), meta(4, "n")),
        lambda: phi.reshape(meta(None, 4), (3, 2)),
        lambda: phi.stack([meta("a", "a"), meta(2, 3)]),
    ],
)
def test_a_shape_that_no_sizes_fit_is_refused(call):
    with pytest.raises(phi.errors.InvalidArgument):
        call()


def test_dtypes_are_inferred_and_no_kernel_runs():
    with phi.register_kernel("lu", lambda x: 1 / 0, backend="cpu"):
        out, pivots, infos = phi.lu(Meta((10**9, 5, 3), "int32"))
    assert out == Meta((10**9, 5, 3), "float64")
    assert (pivots, infos) == (Meta((10**9, 3), "int32"), Meta((10**9,), "int32"))


def test_creation_ops_give_metas_inside_infer_meta(load):
    spec = """
- op: row_sums
  args: (Tensor x)
  output: Tensor
  infer_meta: {func: "kernels:infer"}
  kernel: {dtypes: [floating], impls: [{backend: cpu, call: "kernels:row_sums"}]}
"""
    source = """
import phi
def infer(x):
    return phi.zeros(x.shape[:1], like=phi.exp(x))
def row_sums(x):
    return x.sum(1)
"""
    assert load(spec, source).row_sums(np.ones((2, 3))).tolist() == [3, 3]
