"""The elementwise, reduction, shape and creation ops, each against NumPy and finite differences."""

import doctest

import numpy as np
import pytest
from support import (
    assert_close,
    check_gradients,
    dominant,
    each,
    each_double,
    each_dtype,
    host,
    positive_definite,
    rand,
)

import phi

# The op, its reference, the input shapes and the attributes.
SMOOTH = [
    ("add", np.add, [(2, 1), (3,)], {}),
    ("subtract", np.subtract, [(), (2, 3)], {}),
    ("multiply", np.multiply, [(2, 1, 3), (4, 1)], {}),
    ("divide", np.divide, [(2, 3), (3,)], {}),
    ("pow", np.power, [(2, 3), (3,)], {}),
    ("negative", np.negative, [(3,)], {}),
    ("positive", np.positive, [(3,)], {}),
    ("square", np.square, [(3,)], {}),
    ("sqrt", np.sqrt, [(3,)], {}),
    ("exp", np.exp, [()], {}),
    ("log", np.log, [(3,)], {}),
    ("abs", np.abs, [(3,)], {}),
    ("real", np.real, [(3,)], {}),
    ("imag", np.imag, [(3,)], {}),
    ("conj", np.conj, [(3,)], {}),
    ("cast", np.astype, [(3,)], {"dtype": "complex128"}),
    ("matmul", np.matmul, [(2, 1, 2, 3), (4, 3, 2)], {}),
    ("matmul", np.matmul, [(3,), (2, 3, 4)], {}),
    ("matmul", np.matmul, [(2, 4, 3), (3,)], {}),
    ("matmul", np.matmul, [(3,), (3,)], {}),
    ("matmul", np.matmul, [(2, 0), (0, 3)], {}),
    ("sum", np.sum, [(2, 3)], {}),
    ("sum", np.sum, [(2, 3, 4)], {"axis": (0, -1)}),
    ("sum", np.sum, [(2, 3)], {"axis": ()}),
    ("sum", np.sum, [(0, 3)], {"axis": 0}),
    ("sum", lambda x, axis, _: x.sum(axis, keepdims=True), [(2, 3)], {"axis": 1, "keepdim": True}),
    ("mean", np.mean, [(2, 3, 4)], {"axis": 1}),
    ("mean", np.mean, [()], {}),
    ("reshape", np.reshape, [(2, 3)], {"shape": (3, -1)}),
    ("squeeze", np.squeeze, [(1, 3, 1)], {}),
    ("squeeze", np.squeeze, [(1, 3, 1)], {"axis": -1}),
    ("unsqueeze", np.expand_dims, [(2, 3)], {"axis": (0, -1)}),
    ("expand", np.broadcast_to, [(3, 1)], {"shape": (2, 3, 4)}),
    ("transpose", np.transpose, [(2, 3, 4)], {}),
    ("transpose", np.transpose, [(2, 3, 4)], {"axes": (1, -1, 0)}),
    ("moveaxis", np.moveaxis, [(2, 3, 4)], {"source": (0, 1), "destination": (-1, 0)}),
    ("matrix_transpose", np.matrix_transpose, [(2, 3, 4)], {}),
    ("adjoint", lambda x: x.conj().mT, [(2, 3, 4)], {}),
    ("tril", np.tril, [(2, 3, 4)], {"diagonal": 1}),
    ("tril", np.tril, [(3, 2)], {"diagonal": -9}),
    ("triu", np.triu, [(2, 4, 3)], {"diagonal": -1}),
    ("triu", np.triu, [(3, 3)], {}),
    ("diagonal", np.diagonal, [(3, 4, 2)], {"offset": 2}),
    ("diagonal", np.diagonal, [(4, 2, 3)], {"offset": -1, "axis1": -1, "axis2": 0}),
    ("diagonal", np.diagonal, [(2, 3)], {"offset": 5}),
    ("diag_embed", np.diag, [(3,)], {"offset": 2}),
    ("diag_embed", np.diag, [(3,)], {"offset": -1}),
    (
        "diag_embed",
        lambda x, *_: (x[..., None] * np.eye(3, dtype=x.dtype)).transpose(1, 0, 2),
        [(2, 3)],
        {"axis1": 0},
    ),
    ("concat", np.concatenate, [[(2, 1), (2, 3), (2, 0)]], {"axis": -1}),
    ("concat", np.concatenate, [[(2, 2), (3,)]], {"axis": None}),
    ("stack", np.stack, [[(2, 3), (2, 3)]], {"axis": -2}),
]
each_case = each("name,reference,shapes,attributes", SMOOTH, ids=[case[0] for case in SMOOTH])


def flat_call(function, shapes, *more, **attributes):
    """Return the function with its arrays as separate arguments, and their shapes."""
    if isinstance(shapes[0], list):
        return lambda *arrays: function(list(arrays), *more, **attributes), shapes[0]
    return lambda *arrays: function(*arrays, *more, **attributes), shapes


def inputs_for(shapes, dtype):
    return [np.asarray(rand(*shape, dtype=dtype, seed=i) + 1.5) for i, shape in enumerate(shapes)]


@each_dtype
@each_case
def test_value_and_meta(backend, dtype, name, reference, shapes, attributes):
    op, flat = flat_call(getattr(phi, name), shapes, **attributes)
    inputs = inputs_for(flat, dtype)
    want = np.asarray(flat_call(reference, shapes, *attributes.values())[0](*inputs))
    assert_close(backend.call(op, *inputs), want)
    assert op(*[phi.Meta(x.shape, dtype) for x in inputs]) == phi.Meta(want.shape, want.dtype)


@each_double
@each_case
def test_gradient(backend, dtype, name, reference, shapes, attributes):
    op, flat = flat_call(getattr(phi, name), shapes, **attributes)
    check_gradients(backend, op, *inputs_for(flat, dtype))


@each("name", phi.ops.__all__)
def test_the_documented_example(name):
    function = getattr(phi, name)
    example = doctest.DocTestParser().get_doctest(
        function.__doc__, {"phi": phi, "np": np}, name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted > 0) == (0, True)


@each("dtype", ["float32", "float64"])
def test_complex_keeps_infinite_parts(backend, dtype):
    real, imag = np.array([[1], [np.inf]], dtype), np.array([-np.inf, 2], dtype)
    got = backend.call(phi.complex, real, imag)
    assert_close(got.real, np.broadcast_to(real, (2, 2)))
    assert_close(got.imag, np.broadcast_to(imag, (2, 2)))


def test_gradients_of_mixed_real_and_complex_input(backend):
    check_gradients(backend, phi.complex, rand(2, 1), rand(3))
    check_gradients(backend, phi.multiply, rand(3), rand(2, 3, dtype="complex128"))
    check_gradients(backend, phi.triangular_solve, dominant(3, 3), rand(3, dtype="complex128"))
    check_gradients(backend, phi.triangular_solve, dominant(3, 3, dtype="complex128"), rand(3))


def test_the_complex_convention(backend):
    z = np.array(3 + 4j)
    assert_close(backend.call(phi.grad(lambda z: abs(z) ** 2), z), 6 + 8j)
    assert_close(backend.call(phi.grad(phi.real), z), 1 + 0j)
    assert_close(backend.call(phi.grad(phi.imag), z), 1j)


def test_where(backend):
    condition, x, y = np.array([[True], [False]]), rand(3), rand(2, 3)
    assert_close(backend.call(phi.where, condition, x, y), np.where(condition, x, y))
    check_gradients(backend, lambda x, y: phi.where(condition, x, y), x, y)


def test_pow_at_zero(backend):
    first = phi.grad(lambda x: x**0 + x**1 + x**2)
    assert_close(backend.call(first, np.array(0.0)), 1.0)
    assert_close(backend.call(phi.grad(first), np.array(0.0)), 2.0)
    assert_close(backend.call(phi.grad(lambda y: 0.0**y), np.array(2.0)), 0.0)


def test_triangles_select_rather_than_multiply(backend):
    a = np.array([[1, np.inf, np.nan], [2, 3, -np.inf]])
    assert_close(backend.call(phi.tril, a), [[1.0, 0, 0], [2, 3, 0]])
    assert_close(backend.call(phi.triu, a.T), [[1.0, 2], [0, 3], [0, 0]])
    assert_close(backend.call(phi.triu, a > 1, -(2**70)), a > 1)


@each("operator", ["lt", "le", "gt", "ge", "eq", "ne", "and", "or", "add", "mul", "pow", "truediv"])
def test_operators_on_integers(backend, operator):
    x, y = np.array([1, 2, 3], "int32"), np.array([[2], [3]], "uint8")
    method = f"__{operator}__"
    assert_close(getattr(backend.tensor(x), method)(backend.array(y)), getattr(x, method)(y))


@each(
    "name,arguments,options",
    [
        ("zeros", [(2, 3)], {}),
        ("ones", [2], {"dtype": "int8"}),
        ("full", [(2,), 1.5j], {}),
        ("full", [(), True], {}),
        ("eye", [2, 4, 1], {"dtype": "complex64"}),
        ("eye", [0], {}),
        ("arange", [5], {}),
        ("arange", [1, -1, -0.3], {}),
    ],
)
def test_creation(backend, name, arguments, options):
    create, want = getattr(phi, name), getattr(np, name)(*arguments, **options)
    assert_close(backend.call(create, *arguments, **options, device=backend.name), want)
    like = backend.tensor(np.zeros(1, want.dtype))
    assert_close(backend.call(create, *arguments, like=like), want)
    assert create(*arguments, like=phi.Meta((), want.dtype)) == phi.Meta(want.shape, want.dtype)


LAYOUTS = {
    "transposed": lambda xp, a: a.swapaxes(-1, -2).copy().swapaxes(-1, -2),
    "reversed": lambda xp, a: a[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
    "stepped": lambda xp, a: xp.repeat(a, 2, axis=-1)[..., ::2],
    "broadcast": lambda xp, a: xp.broadcast_to(a[0], a.shape),
}
MATRIX_OPS = {
    "cholesky": phi.cholesky,
    "cholesky_solve": lambda a: phi.cholesky_solve(a, a),
    "triangular_solve": lambda a: phi.triangular_solve(a, a),
    "qr": lambda a: phi.matmul(*phi.qr(a)),
    "lu": lambda a: phi.lu_unpack(*phi.lu(a)[:2]).l,
}


@each("op", MATRIX_OPS)
@each("layout", LAYOUTS)
@each("count,n", [(2, 4), (300, 4), (2, 33)])
def test_memory_layout_changes_nothing(backend, op, layout, count, n):
    a = LAYOUTS[layout](backend.xp, backend.xp.asarray(positive_definite(count, n, n)))
    before = host(a).copy()
    assert_close(MATRIX_OPS[op](a), backend.call(MATRIX_OPS[op], before), ulps=4)
    assert_close(a, before, ulps=0)


@each("op", MATRIX_OPS)
@each("count", [2, 300])
def test_byte_order_and_alignment_change_nothing(op, count):
    a = positive_definite(count, 4, 4)
    unaligned = np.frombuffer(b"\0" + a.tobytes(), offset=1).reshape(a.shape)
    for odd in (a.astype(">f8"), unaligned):
        assert_close(MATRIX_OPS[op](odd), MATRIX_OPS[op](a), ulps=0)


@each(
    "call,message",
    [
        (lambda: phi.cholesky(np.ones((4, 3, 5))), r"cholesky: x must be square .* \(4, 3, 5\)"),
        (
            lambda: phi.cholesky(np.ones(3)),
            r"cholesky: x must have shape \(..., n, n\), got \(3,\)",
        ),
        (
            lambda: phi.matmul(np.ones((2, 3)), np.ones(4)),
            r"y must have shape .* k = 3, to match x",
        ),
        (lambda: phi.matmul(2.0, np.ones(4)), r"matmul: x must have shape"),
        (lambda: phi.add(np.ones(2), np.ones(3)), r"add: cannot broadcast .*\(2,\) of x"),
        (lambda: phi.sum(np.ones(2), 1), "sum: axis 1 is out of range"),
        (lambda: phi.sum(np.ones(2), (0, -1)), "twice"),
        (lambda: phi.reshape(np.ones(6), (4, -1)), "cannot reshape"),
        (lambda: phi.squeeze(np.ones(2), 0), "must have size 1"),
        (lambda: phi.concat([np.ones((1, 2)), np.ones((1, 3))]), r"x\[1\] of shape \(1, 3\)"),
        (lambda: phi.concat([]), "at least one"),
        (lambda: phi.zeros(-1), "negative"),
        (lambda: phi.zeros(1, device="cuda"), "unknown device 'cuda'"),
        (lambda: phi.add([1, [2]], 1), "add: x cannot be made an array"),
        (lambda: phi.add(np.ones(1, "int8"), 1000), "out of bounds for int8"),
    ],
)
def test_bad_arguments_are_explained(call, message):
    with pytest.raises(phi.errors.InvalidArgument, match=message):
        call()


# Each op that has a backward op, with the shapes of inputs that broadcast where they can.
WITH_BACKWARD_OPS = {
    "cholesky": (lambda a: phi.cholesky(a @ a.mH), (2, 3, 3)),
    "qr": (lambda a: phi.qr(a, "complete"), (2, 4, 3)),
    "lu": (lambda a: phi.lu(a).out, (2, 4, 3)),
    "lu_unpack": (lambda a: phi.lu_unpack(a, [1, 2, 3])[1:], (2, 4, 3)),
    "cofactor": (phi.ops.cofactor, (2, 3, 3)),
    "slogdet": (phi.slogdet, (2, 3, 3)),
    "eigh": (phi.eigh, (2, 3, 3)),
    "eigvalsh": (phi.eigvalsh, (2, 3, 3)),
    "svd": (lambda a: phi.svd(a, True), (2, 4, 3)),
    "svdvals": (phi.svdvals, (2, 3, 4)),
    "pinv": (phi.pinv, (2, 4, 3)),
    "lstsq": (lambda a: phi.lstsq(a[:, None], a[..., :1].expand((3, 2, 4, 1))[:, 0]), (2, 4, 3)),
    "prod": (lambda x: phi.prod(x, 0), (2, 3)),
    "diagonal": (lambda x: phi.diagonal(x, 1), (2, 4, 3)),
    "concat": (lambda x: phi.concat([x, x[:1].real]), (2, 3)),
    "fft": (lambda x: phi.fft(x, 5), (2, 3)),
    "ifft": (lambda x: phi.ifft(x, 2), (2, 3)),
    "rfft": (lambda x: phi.rfft(x.real), (2, 5)),
    "irfft": (lambda x: phi.irfft(x, 7), (2, 3)),
}


def as_metas(value):
    if isinstance(value, list | tuple):
        return list(map(as_metas, value))
    return phi.Meta(value.shape, value.dtype) if hasattr(value, "shape") else value


@each("dtype", ["float32", "complex128"])
@each("name", WITH_BACKWARD_OPS)
def test_a_backward_op_infers_what_it_computes(backend, monkeypatch, dtype, name):
    backward_op, compared = getattr(phi.ops, f"{name}_grad"), []

    def comparing(*inputs, **attributes):
        result = backward_op(*inputs, **attributes)
        compared.append((as_metas(backward_op(*as_metas(inputs), **attributes)), as_metas(result)))
        return result

    def loss(x):
        result = function(x)
        return sum(abs(y).sum() for y in (result if isinstance(result, tuple) else [result]))

    monkeypatch.setattr(phi.ops, f"{name}_grad", comparing)
    function, shape = WITH_BACKWARD_OPS[name]
    backend.call(phi.grad(loss), rand(*shape, dtype=dtype))
    [(inferred, computed)] = compared
    assert inferred == computed
