"""The values of Fourier transforms, searches and their kin, against NumPy."""

import numpy as np
import pytest
from support import assert_close, each, rand

import phi
from phi.errors import InvalidArgument, PreconditionNotMet


@each("name", ["fft", "ifft", "rfft", "irfft"])
@each("dtype", ["float32", "float64"])
def test_transforms(backend, name, dtype):
    x = rand(4, 5, dtype=dtype if name == "rfft" else np.promote_types(dtype, "complex64"))
    for options in [(), (None, 0, "ortho"), (3, -1, "forward"), (6, 0), (13, 1), (1,)]:
        want = getattr(np.fft, name)(x, *options)
        assert_close(backend.call(getattr(phi, name), x, *options), want)
        assert getattr(phi, name)(phi.Meta(x.shape, x.dtype), *options).shape == want.shape
    assert not backend.call(getattr(phi, name), x[:, :0], 4).any()


def test_irfft_does_not_read_the_imaginary_parts_that_must_be_zero(backend):
    x = rand(2, 1025, dtype="complex64")
    assert_close(backend.call(phi.irfft, x), np.fft.irfft(x))


@each("side", ["left", "right"])
def test_searchsorted_alone_and_in_a_batch(backend, side):
    values = np.array([-np.inf, -0.0, 1, 2, 2.5, np.inf, np.nan])
    rows = np.array([[0, 1, 1, 2, np.nan, np.nan], [-np.inf, 2, 2, 2, 3, np.inf]])
    for length in range(7):
        x = rows[:, :length]
        want = np.stack([np.searchsorted(row, values, side) for row in x])
        assert_close(backend.call(phi.searchsorted, x[0], values, side), want[0])
        assert_close(backend.call(phi.searchsorted, x[:, None], values, side), want)


@each(
    "values",
    [
        [[3, 1, 3], [1, 1, 7]],
        [True, False, True],
        [2.0, np.nan, 0.0, np.inf, 2.0, np.nan],
        [1 + 2j, 1 + 1j, 2j, 1 + 2j],
        [],
        5,
    ],
)
def test_unique_all_and_nonzero(backend, values):
    x = np.array(values)
    for got, want in zip(backend.call(phi.unique_all, x), np.unique_all(x), strict=True):
        assert_close(got, want)
    if x.ndim:
        assert_close(np.stack(backend.call(phi.nonzero, x)), np.stack(np.nonzero(x)))


def test_sizes_that_values_decide():
    meta = phi.Meta((2, "n"), "float32")
    assert phi.nonzero(meta) == [phi.Meta([None], "int64")] * 2
    assert [y.shape for y in phi.unique_all(meta)] == [(None,), (None,), (2, "n"), (None,)]
    assert [phi.rfft(meta).shape, phi.diff(meta, axis=0).shape] == [(2, None), (1, "n")]
    for op in (phi.nonzero, phi.unique_all):
        with pytest.raises(PreconditionNotMet, match=f"{op.__name__}: the values decide"):
            phi.vmap(op)(np.eye(2))


@each("dtype", ["float16", "float32", "float64"])
@np.errstate(all="ignore")
def test_ops_on_the_bits_of_floats(backend, dtype):
    x = np.array([1, -2.5, np.inf, -np.inf, np.nan], dtype)
    y = np.append(x, np.array([0.0, -0.0], dtype))[:, None]
    np.testing.assert_array_equal(backend.call(phi.nextafter, x, y), np.nextafter(x, y))
    np.testing.assert_array_equal(backend.call(phi.copysign, x, y), np.copysign(x, y))
    assert_close(backend.call(phi.signbit, y), np.signbit(y))


@each("dtype", ["bool", "int8", "complex128"])
def test_vecdot(backend, dtype):
    x, y = ((3 * rand(*shape, dtype="complex128")) for shape in [(3, 2, 3), (3, 1, 3)])
    x, y = (z if dtype == "complex128" else z.real.astype("int8").astype(dtype) for z in (x, y))
    for axis in (-1, 0):
        assert_close(backend.call(phi.vecdot, x, y, axis=axis), np.vecdot(x, y, axis=axis))


@each(
    "call,message",
    [
        (lambda: phi.fft([1.0], 0), "fft: n, the number of points, must be at least 1"),
        (lambda: phi.irfft([1.0]), "irfft: n, the number of points"),
        (lambda: phi.nonzero(1), "nonzero: x must have at least one dim"),
        (lambda: phi.repeat([1, 2, 3], [1, 2]), "repeats must be one count or 3"),
        (lambda: phi.repeat([1], -1), "no negative count"),
        (lambda: phi.diff([1], -1), "diff: n must be at least 0"),
        (lambda: phi.vecdot([1], [1, 2]), "one length along axis -1"),
    ],
)
def test_bad_arguments_are_explained(call, message):
    with pytest.raises(InvalidArgument, match=message):
        call()
