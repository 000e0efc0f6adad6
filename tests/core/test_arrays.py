"""Products, shape ops and gathers against NumPy. `check_op` covers their gradients."""

import numpy as np
import pytest
from support import assert_close, each, each_dtype, rand

import phi

INDEX = np.array([[2, 0, -1, 2]])
CASES = [
    ("dot", [(3,), (3,)], []),
    ("dot", [(), (2, 3)], []),
    ("dot", [(2, 4, 3), (5, 3, 2)], []),
    ("dot", [(2, 0), (0,)], []),
    ("outer", [(2, 2), (0,)], []),
    ("outer", [(), (3,)], []),
    ("cross", [(4, 1, 3), (2, 3)], []),
    ("kron", [(2, 3), (2, 1, 2)], []),
    ("kron", [(), ()], []),
    ("tensordot", [(2, 3, 4), (3, 4)], []),
    ("tensordot", [(2, 3, 4), (4, 5, 2)], [([0, -1], [2, 0])]),
    ("tensordot", [(2, 3), (4, 2)], [(0, 1)]),
    ("trace", [(3, 4, 2)], [1]),
    ("flip", [(2, 3)], []),
    ("flip", [(2, 3, 2)], [(0, -1)]),
    ("flip", [()], []),
    ("roll", [(2, 3)], [4]),
    ("roll", [(2, 3)], [(1, -1), (0, 1)]),
    ("roll", [(2, 3)], [1, (0, 1)]),
    ("tile", [(2, 3)], [(2, 1, 2)]),
    ("tile", [(2, 3)], [2]),
    ("diag", [(3,)], [-1]),
    ("diag", [(3, 4)], [2]),
    ("pad", [(2, 3)], [1]),
    *[
        ("pad", [(2, 3)], [((0, 5), (4, 1)), mode])
        for mode in ("constant", "edge", "reflect", "symmetric", "wrap")
    ],
    ("take", [(2, 3)], [INDEX]),
    ("take", [(2, 3, 2)], [INDEX, 1]),
    ("take", [(2, 3)], [1, 0]),
    ("take_along_axis", [(2, 3)], [INDEX, 1]),
    ("take_along_axis", [(3, 1)], [INDEX, 0]),
    ("take_along_axis", [(2, 3)], [INDEX[0], None]),
]


@each("dtype", ["complex64", "int16"])
@each("name,shapes,more", CASES, ids=[case[0] for case in CASES])
def test_against_numpy(backend, dtype, name, shapes, more):
    inputs = [
        np.asarray(9 * rand(*shape, dtype=np.result_type(dtype, "f4")), dtype) for shape in shapes
    ]
    op, want = getattr(phi, {"take": "gather"}.get(name, name)), getattr(np, name)(*inputs, *more)
    assert_close(backend.call(op, *inputs, *more), want)
    assert op(*[phi.Meta(x.shape, dtype) for x in inputs], *more) == phi.Meta(
        want.shape, want.dtype
    )


@each_dtype
@each(
    "equation,shapes",
    [
        ("ij,jk", [(2, 3), (3, 4)]),
        ("...ij,...jk->...ik", [(5, 1, 2, 3), (4, 3, 2)]),
        ("ba", [(2, 3)]),
        ("iji->j", [(3, 2, 3)]),
        ("i...i", [(3, 2, 3)]),
        ("ij,ij->j", [(1, 3), (4, 3)]),
        (" i , j -> j i ", [(2,), (3,)]),
        (",i,ia->", [(), (3,), (3, 2)]),
        ("aB,Bc,cd,de,e->a", [(2, 3), (3, 4), (4, 2), (2, 5), (5,)]),
        ("ij,ij,ij->i", [(2, 3)] * 3),
        ("ij,jk->ik", [(2, 0), (0, 3)]),
    ],
)
def test_einsum(backend, dtype, equation, shapes):
    inputs = [rand(*shape, dtype=dtype, seed=i) for i, shape in enumerate(shapes)]
    want = np.einsum(equation, *inputs)
    assert_close(backend.call(phi.einsum, equation, *inputs), want)
    assert phi.einsum(equation, *[phi.Meta(shape, dtype) for shape in shapes]).shape == want.shape


def test_einsum_takes_a_cheap_order():
    column = np.ones((200_000, 1))  # the first two alone would make a matrix of 300 GB
    assert phi.einsum("ia,ja,jb->ib", column, column, column)[0, 0] == 200_000


@each("cuts", [2, [1, 3], [-1], [0, 9], []])
def test_split(backend, cuts):
    x = rand(2, 4)
    for got, want in zip(backend.call(phi.split, x, cuts, -1), np.split(x, cuts, -1), strict=True):
        assert_close(got, want)


@each("dtype", ["int8", "uint64", "float16", "complex128"])
def test_index_add_accumulates(backend, dtype):
    x, value = np.ones((2, 3), dtype), np.arange(8).reshape(2, 4).astype(dtype)
    want = x.copy()
    np.add.at(want, np.s_[:, INDEX[0]], value)
    assert_close(backend.call(phi.index_add, x, INDEX[0], value, 1), want)


@each(
    "arguments,options",
    [
        ((0, 1, 7), {}),
        ((2, -1j, 4, False), {}),
        ((-3, 4, 4), {"dtype": "int32"}),
        ((1, 2, 1), {}),
        ((1, 2, 0), {}),
    ],
)
def test_linspace(backend, arguments, options):
    assert_close(
        backend.call(phi.linspace, *arguments, **options, device=backend.name),
        np.linspace(*arguments, **options),
    )


def test_the_like_forms(backend):
    x = np.ones((2, 3), "float32")
    assert_close(backend.call(phi.full_like, x, 7), 7 * x)
    assert_close(backend.call(phi.zeros_like, x, "int8"), np.zeros((2, 3), "int8"))
    assert backend.call(phi.empty_like, x).shape == (2, 3)


@each(
    "call",
    [
        lambda x: phi.tile(x, 1),
        lambda x: phi.clip(x),
        lambda x: phi.pad(x, 0, "edge"),
        lambda x: phi.matrix_power(x, 1),
        lambda x: phi.einsum("ij", x),
        lambda x: phi.conj(x),
        lambda x: phi.roll(x, 0),
    ],
)
def test_an_op_that_has_nothing_to_do_still_returns_a_new_array(call):
    x = np.ones((2, 2))
    assert not np.shares_memory(call(x), x)


@each(
    "call,message",
    [
        (lambda x: phi.einsum("ij,jk", x), "2 operands, got 1"),
        (lambda x: phi.einsum("ij,jk", x, x), "j in operand 0"),
        (lambda x: phi.einsum("ii", x), "two sizes"),
        (lambda x: phi.einsum("i", x), "does not fit"),
        (lambda x: phi.einsum("ij->k", x), "'k' must occur once"),
        (lambda x: phi.einsum("...j->j", x), "needs '...'"),
        (lambda x: phi.dot(x, x), "dot: axis 1 of x"),
        (lambda x: phi.cross(x, x, 0), "size 3"),
        (lambda x: phi.split(x, 2, 1), "equal parts"),
        (lambda x: phi.split(x, [2, 1], 1), "must not go down"),
        (lambda x: phi.pad(x, -1), "none negative"),
        (lambda x: phi.gather(x, [6]), "gather: .*index 6 is out of range"),
        (lambda x: phi.take_along_axis(x, [[3]]), "index 3 is out of range"),
        (lambda x: phi.matrix_norm(x, ord="max"), "ord must be one of"),
    ],
)
def test_bad_arguments_are_explained(backend, call, message):
    with pytest.raises(phi.errors.InvalidArgument, match=message):
        call(backend.array(np.ones((2, 3))))


@each("low,high", [(-1, 300), (3, 2**70), (-(2**70), None), (np.int16(-5), 300), (-1, 2.5)])
def test_clip_to_python_ints_beyond_the_dtype(backend, low, high):
    x = np.array([0, 7, 255], "uint8")
    assert_close(backend.call(phi.clip, x, low, high), np.clip(x, low, high))


def test_clip_refuses_a_limit_that_the_result_could_not_hold():
    with pytest.raises(phi.errors.InvalidArgument, match="300"):
        phi.clip(np.array([1], "uint8"), 300, 400)


@each("values", [(1, 2), ((1, 2), (3, 4.5)), ((1,), (2,)), (7,)], ids=str)
def test_pad_with_a_value_for_each_side(backend, values):
    x, widths = rand(2, 3), ((1, 2), (0, 3))
    want = np.pad(x, widths, constant_values=values)
    assert_close(backend.call(phi.pad, x, widths, constant_values=values), want)
    with pytest.raises(phi.errors.InvalidArgument, match="constant_values must be a number, a"):
        phi.pad(x, 1, constant_values=(1, 2, 3))


@each("x", [[0.0, 0], [0.0, 1e-30], []], ids=str)
def test_rank_of_a_vector(backend, x):
    assert backend.call(phi.matrix_rank, np.array(x)) == np.linalg.matrix_rank(x)


@each(
    "labels", [([0, 1], [1, 2], [2, 0]), ([30, 1], [1, 2]), ([..., 1], [1, 0], [0, ...])], ids=str
)
def test_einsum_with_lists_of_labels(backend, labels):
    arguments = (rand(2, 3), labels[0], rand(3, 4), *labels[1:])
    assert_close(backend.call(phi.einsum, *arguments), np.einsum(*arguments))
    with pytest.raises(phi.errors.InvalidArgument, match=r"einsum: .* from 0 to 51; got \[-1\]"):
        phi.einsum(rand(2), [-1])


@each("make", [lambda v: phi.full(3, v), lambda v: phi.linspace(0, v)])
@each("transform,value", [(phi.jacobian, 1.0), (phi.vmap, np.ones(2))])
def test_a_traced_tensor_as_an_attribute_is_explained(make, transform, value):
    with pytest.raises(phi.errors.PhiError, match=r"(fill_value|stop): this argument is a const"):
        transform(make)(value)
