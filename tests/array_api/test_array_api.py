"""What the standard's own suite cannot see in `phi.array_api`: gradients, devices and memory."""

import array

import numpy as np
import pytest
from support import assert_close, check_gradients, each, output_of, rand

import phi
from phi import array_api as xp
from phi.errors import InvalidArgument, InvalidType


def test_the_namespace_is_found_and_complete():
    assert phi.tensor(1).__array_namespace__(api_version="2024.12") is xp
    with pytest.raises(InvalidArgument, match="api_version"):
        phi.tensor(1).__array_namespace__(api_version="2020.10")
    # NumPy's namespace follows the standard too, so it catches a misspelt name.
    for ours, numpys, count in [(xp, np, 157), (xp.linalg, np.linalg, 25), (xp.fft, np.fft, 14)]:
        assert all(hasattr(ours, name) and hasattr(numpys, name) for name in ours.__all__)
        assert len(set(ours.__all__)) == count


def test_only_2025_gives_tuples():
    x = phi.tensor([1, 2])
    latest = x.__array_namespace__(api_version="2025.12")
    assert (latest.__array_api_version__, latest.__all__) == ("2025.12", xp.__all__)
    for module, cls in [(xp, list), (latest, tuple)]:
        devices = module.__array_namespace_info__().devices()
        assert {*map(type, [module.meshgrid(x), module.broadcast_arrays(x, x), devices])} == {cls}
    assert latest.broadcast_shapes((2, 1), (3,)) == (2, 3)


@each("count", [0, 3, 40])
def test_isin(backend, count):
    members = np.append(np.arange(count) * 2.0, [np.nan] * bool(count))[::-1]
    x = np.array([[0, 1, 4], [78, 79, np.nan]])
    tensors = backend.tensor(x), backend.tensor(members)
    assert_close(xp.isin(*tensors), np.isin(x, members))
    assert_close(xp.isin(4, tensors[1], invert=True), np.isin(4, members, invert=True))
    large = backend.tensor(np.full(count, 2**62, "uint64"))
    assert xp.isin(backend.tensor([2**62, 2**62 + 1]), large).tolist() == [bool(count), False]


def test_complex_zeros_have_the_standard_s_signs(backend):
    y = xp.expm1(backend.tensor([complex(-0.0, 0.0), complex(0.0, -0.0)])).numpy()
    assert np.signbit(y.view(float)).tolist() == [False, False, False, True]
    y = xp.tanh(backend.tensor([complex(np.inf, b) for b in (1, 2, -1, -2)])).numpy()
    assert (y.tolist(), np.signbit(y.imag).tolist()) == ([1] * 4, [False, False, True, True])


def test_it_is_imported_at_its_first_use():
    program = """
        import sys, phi
        print([name for name in sys.modules if name.startswith(("phi.array_api", "phi.interop.n"))])
        print(phi.array_api.__array_api_version__)
    """
    assert output_of(program).splitlines() == ["[]", "2024.12"]


@each(
    "function",
    [
        lambda x: xp.asarray(x, copy=True),
        lambda x: xp.asarray([[x[0, 0], 1.0], x[1, :2]]),
        lambda x: xp.full((2,), x[0, 1]),
        lambda x: xp.sort(x, descending=True),
        lambda x: xp.unique_values(x),
        lambda x: xp.cumulative_prod(x, axis=1, include_initial=True),
        lambda x: xp.linalg.pinv(xp.stack([x, 2 * x]), rtol=xp.asarray([1e-3, 1e-9])),
        lambda x: xp.fft.irfftn(xp.fft.rfftn(x, s=(3, 4), axes=(0, 1)) ** 2),
        lambda x: xp.fft.hfft(xp.fft.ihfft(x) ** 2, n=5),
    ],
)
def test_gradients(backend, function):
    check_gradients(backend, lambda x: function(xp.asarray(x)), rand(2, 3), order=1)


def test_a_copy_is_assigned_into_apart_and_keeps_the_gradient(backend):
    def f(x):
        y = xp.asarray(x, copy=True)
        y[y < 0] = 0
        y *= x
        assert xp.asarray(x) is xp.astype(x, x.dtype, copy=False) is x
        return xp.sum(y + x)

    x = np.array([[-1.0, 2.0]])
    assert_close(backend.call(phi.grad(f), x), [[1.0, 5.0]])
    assert_close(backend.call(phi.vmap(phi.grad(f)), x), [[1.0, 5.0]])


def test_asarray_copies_what_its_owner_could_change_unless_it_is_lent(backend):
    source = backend.xp.zeros(2)
    kept, lent = xp.asarray(source), xp.asarray(source, copy=False)
    source += 1
    assert (kept.tolist(), lent.tolist()) == ([0, 0], [1, 1])
    for data, options in [([1.0], {}), (source, {"dtype": xp.float32}), (np.ones(1, ">f8"), {})]:
        with pytest.raises(InvalidArgument, match="needs a copy"):
            xp.asarray(data, copy=False, **options)


def test_what_asarray_takes():
    buffer = array.array("i", [1, 2])
    x = xp.asarray(buffer)
    buffer[0] = 9
    assert_close(x, np.array([1, 2], "int32"))
    assert_close(xp.asarray(np.ones(1, ">f4")), np.ones(1, "float32"))
    for data, message in [("text", "cannot convert a str"), (np.ma.array([1]), "MaskedArray")]:
        with pytest.raises(InvalidType, match=message):
            xp.asarray(data)
    with pytest.raises(InvalidType, match="imaginary"):
        xp.asarray(xp.asarray(1j), dtype=xp.float64)


def test_devices(backend):
    device = backend.tensor(0).device
    assert device in xp.__array_namespace_info__().devices()
    x = xp.ones(2, device=device)
    made = [xp.zeros_like(x), xp.asarray([x[0], 1]), xp.fft.fftfreq(2, device=device)]
    made += [xp.eye(1).to_device(device), xp.astype(xp.eye(1), xp.int8, device=device)]
    assert {y.device for y in made} == {device}
    assert xp.ones_like(x, device="cpu").device == "cpu"


def test_descending_sorts_are_stable(backend):
    x = backend.tensor([1, 2, 1, 2])
    assert xp.argsort(x, descending=True).tolist() == [1, 3, 0, 2]


@each("flag", [True, False])
@each("key", ["m", "m, 1", "1, m", "..., m", "m, ..., m, [1]", ":, m, None"])
def test_a_0_d_mask_adds_an_axis(backend, flag, key):
    a = rand(2, 3)
    plain, ours = (eval(f"np.s_[{key}]", {"np": np, "m": m}) for m in (flag, backend.tensor(flag)))
    x = backend.tensor(a)
    assert_close(x[ours], a[plain])
    for value in (7.0, rand(*a[plain].shape[-1:])):
        x[ours] = backend.array(value)
        a[plain] = value
        assert_close(x, a)


def test_a_mask_may_be_empty_along_any_axis(backend):
    x, mask = backend.tensor(np.ones((2, 3))), np.ones((2, 0), bool)
    x[mask] = 5
    assert (x[mask].shape, x.sum().item()) == ((0,), 6)


def test_the_sign_of_a_complex_zero_is_positive(backend):
    sign = backend.call(phi.sign, np.array([complex(-0.0, -0.0)]))
    assert not np.signbit(sign.view(float)).any()


def test_expm1_has_its_limits_at_complex_infinity(backend):
    z = np.array([complex(np.inf, 0), complex(-np.inf, np.inf), 1e-20j])
    assert backend.call(phi.expm1, z).tolist() == [np.inf, -1, pytest.approx(1e-20j, abs=1e-35)]
