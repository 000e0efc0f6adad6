import numpy as np
import pytest
from support import assert_close, check_gradients, each, each_double, rand

import phi

SHAPE = (3, 4, 2)
I, MASK = np.array([2, 0, 2, -1]), rand(3, 4) > 0
KEYS = [
    np.s_[1],
    np.s_[-1, 2, 0],
    np.s_[()],
    np.s_[..., None, ::-1],
    np.s_[5:, 1:100:2],
    np.s_[I],
    np.s_[:, I],
    np.s_[I, I, 1],
    np.s_[I[:, None], I],
    np.s_[I, :, 0],
    np.s_[0, :, [1, 1, 0]],
    np.s_[:, I, ..., 0],
    np.s_[None, I, None, I],
    np.s_[np.array(1), np.int64(2)],
    np.s_[[]],
    np.s_[I.astype("int8")],
    np.s_[MASK],
    np.s_[MASK, 1],
    np.s_[..., [True, False]],
]
each_key = each("key", KEYS, ids=range(len(KEYS)))


def assigned(x, value, key):
    result = x + 0
    if not isinstance(result, phi.Tensor):
        result = phi.tensor(result)
    result[key] = value
    return result


@each_key
def test_read(backend, key):
    x = rand(*SHAPE)
    assert_close(backend.tensor(x)[key], x[key])
    assert phi.Meta(SHAPE, "float64")[key].shape == x[key].shape


@each_key
def test_write(backend, key):
    x = rand(*SHAPE)
    for value in (rand(*x[key].shape, seed=1), 7):
        want = x.copy()
        want[key] = value
        given = value if np.isscalar(value) else backend.array(value)
        assert_close(assigned(backend.array(x), given, key), want)


@each_double
@each_key
def test_gradients(backend, dtype, key):
    x = rand(*SHAPE, dtype=dtype)
    check_gradients(backend, lambda x: phi.Tensor.__getitem__(x, key), x)
    value = rand(*x[key].shape[-1:], dtype=dtype, seed=1)
    check_gradients(backend, lambda x, value: assigned(x, value, key), x, value)


def test_index_arrays_may_be_tensors_or_on_the_device(backend):
    x = backend.tensor(rand(*SHAPE))
    assert_close(x[backend.array(I)], x.numpy()[I])
    assert_close(x[x > 0], x.numpy()[x.numpy() > 0])


@each(
    "key",
    [3, -4, np.array([0, 3]), np.s_[:, [-5]], (0, 0, 0, 0), 1.0, "a", np.ones(2, bool), (..., ...)],
    ids=str,
)
def test_bad_indices_raise_on_every_backend(backend, key):
    x = backend.tensor(rand(*SHAPE))
    with pytest.raises(phi.errors.OutOfRange):
        x[key]
    with pytest.raises(IndexError):
        x[key] = 0


def test_assignment_rebinds_one_tensor_only(backend):
    x = backend.tensor([1.0, 2.0, 3.0], requires_grad=True)
    y = x * 2
    view, square = y[:2], y * y
    y[0] = 100
    y += 1
    assert_close(view, [2.0, 4.0])
    (square.sum() + y.sum()).backward()
    assert_close(x.grad, [8.0, 18.0, 26.0])


def test_assignment_keeps_the_dtype(backend):
    x = backend.tensor([1, 2], dtype="int32")
    x[0] = 5.9
    assert_close(x, [5, 2], "int32")
    with pytest.raises(phi.errors.InvalidType, match="cannot store float64"):
        x += 0.5
    with pytest.raises(phi.errors.InvalidType, match="complex"):
        x[0] = 1j


def test_the_last_write_wins_whatever_the_memory_layout(backend):
    index = backend.array([[0, 1], [1, 2]]).T
    check_gradients(backend, lambda x, value: assigned(x, value.T, index), rand(3), rand(2, 2))
    assert_close(
        assigned(backend.array([0, 0, 0]), backend.array([[1, 2], [3, 4]]).T, index), [1, 2, 4]
    )


def test_assigned_values_are_read_as_numpy_reads_them(backend):
    x = backend.tensor([[0, 0]], dtype="int8")
    x[0] = backend.array([[[1, 2]]])
    assert_close(x, [[1, 2]], "int8")
    with pytest.raises(phi.errors.InvalidArgument, match="do not fit int8"):
        x[0] = [300, 1]
    with pytest.raises(phi.errors.InvalidArgument, match="do not fit int8"):
        phi.tensor([300], "int8")


def test_a_mask_that_is_a_meta_gives_an_unknown_dim():
    x = phi.Meta(SHAPE, "float32")
    assert x[x[..., 0] > 0] == phi.Meta((None, 2), "float32")
