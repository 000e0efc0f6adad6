"""NumPy's own functions on Tensors, each compared with the same call on plain arrays."""

import itertools
import operator
import re

import numpy as np
import pytest
import scipy.special
from numpy_calls import ARRAYS, CALLS, METHODS, WRITES
from support import assert_close, check_gradients, each, host, rand

import phi
from phi.errors import InvalidArgument, InvalidType, PhiError
from phi.interop import numpy_functions, numpy_ufuncs
from phi.interop.numpy_adapters import sampled


def assert_same(got, want):
    if isinstance(want, tuple | list):
        assert isinstance(got, list) == isinstance(want, list)
        assert getattr(got, "_fields", None) == getattr(want, "_fields", None)
        for pair in zip(got, want, strict=True):
            assert_same(*pair)
    elif isinstance(want, np.ndarray | np.generic):
        assert type(got) is phi.Tensor
        assert_close(got, want, ulps=512)
    else:
        assert got == want


@each("call", CALLS + METHODS)
@np.errstate(invalid="ignore")
@pytest.mark.filterwarnings("ignore:(All-NaN|Mean of empty|Degrees of freedom)")  # NumPy's own
def test_a_call_gives_what_numpy_does(backend, call):
    tensors = {name: backend.tensor(x) for name, x in ARRAYS.items()}
    assert_same(eval(call, {"np": np}, tensors), eval(call, {"np": np}, ARRAYS))
    for name, x in tensors.items():
        assert_close(x, ARRAYS[name], ulps=0)


@each("call", WRITES)
def test_a_write_changes_what_numpy_s_does(backend, call):
    tensors = {name: backend.tensor(x) for name, x in ARRAYS.items()}
    arrays = {name: x.copy() for name, x in ARRAYS.items()}
    assert eval(call, {"np": np}, tensors) is eval(call, {"np": np}, arrays) is None
    for name, x in tensors.items():
        assert_close(x, arrays[name], ulps=0)


def test_every_function_is_tried():
    tried = {call.partition("(")[0].replace("np.", "numpy.") for call in CALLS + WRITES}
    assert set(numpy_functions.names()) <= tried


@each("ufunc", numpy_ufuncs._OPS, ids=lambda ufunc: ufunc.__name__)
@np.errstate(all="ignore")
def test_a_ufunc_gives_what_numpy_does_or_raises(ufunc):
    for dtype in ("bool", "int8", "float32", "complex128"):
        inputs = [np.array([1, 0, 3], dtype), np.array([2, 1, 1], dtype)][: ufunc.nin]
        if ufunc.__name__ in ("matvec", "vecmat"):
            inputs = [np.outer(*inputs), inputs[0]][:: 1 if ufunc.__name__ == "matvec" else -1]
        try:
            got = ufunc(*inputs[:-1], phi.tensor(inputs[-1]))
        except PhiError:
            assert dtype != ("int8" if ufunc.types[0] in ("??->?", "bb->b", "?->?") else "float32")
            continue
        if dtype != "bool" or ufunc not in (np.sign, np.conj):  # NumPy has no loops for these
            assert_same(got, ufunc(*inputs))


def test_scipy_s_ufuncs():
    x = np.array([0.5, 2.0])
    for name in ("erf", "erfc", "expit", "gammaln", "digamma"):
        assert_same(getattr(scipy.special, name)(phi.tensor(x)), getattr(scipy.special, name)(x))


def test_existing_numpy_code_is_differentiated_and_mapped(backend):
    y = backend.array(rand(3))

    def loss(x):
        gaps = np.subtract.outer(x, x)
        factor = np.linalg.cholesky(np.exp(-(gaps**2)) + np.eye(3, like=x))
        total = np.zeros((), like=x)
        total += np.linalg.norm(np.linalg.solve(factor, y)) + np.sum(np.log(np.diag(factor)))
        return total + np.abs(np.fft.rfft(np.hstack([x, 1.0]))).mean(axis=0, keepdims=True)[0]

    check_gradients(backend, lambda x: loss(phi.array_api.asarray(x)).sum(), rand(3, seed=2))
    batch = backend.array(rand(2, 3))
    assert_close(phi.vmap(loss)(batch), [loss(phi.tensor(x)).item() for x in batch])


def test_an_array_on_the_left_of_every_operator(backend):
    a, b = np.array([5, 3]), np.array([2, 1])
    names = (
        "add sub mul truediv floordiv mod pow matmul and_ or_ xor lshift rshift lt le gt ge eq ne"
    )
    for name, left in itertools.product(names.split(), [a, a[0]]):
        if name != "matmul" or left.ndim:
            there = backend.array(left) if left.ndim else left
            function = getattr(operator, name)
            assert_same(function(there, backend.tensor(b)), function(left, b))
    with pytest.raises(InvalidType, match="lose its gradient"):
        np.ma.array(a) + phi.tensor(b, float, requires_grad=True)


def test_what_numpy_code_expects_of_methods_holds_or_raises():
    x = phi.tensor([[2.0, 1.0]])
    assert (1 in x, 3 in x) == (True, False)
    assert x.tolist() == [[2.0, 1.0]]
    assert phi.grad(lambda x: x.tolist()[0][1] ** 2)(x.numpy()).tolist() == [[0, 2]]
    with pytest.raises(InvalidArgument, match="no layout"):
        x.ravel("K")
    with pytest.raises(TypeError, match="only the arguments of its op"):
        phi.Meta((2,), "float32").sum(dtype=float)


@each("name", "sum prod cumsum cumprod mean var std max min median".split())
def test_a_nan_that_is_skipped_has_a_zero_gradient(backend, name):
    x, is_kept = np.array([0.5, np.nan, -1.0, 2.0]), [0, 2, 3]
    want = np.zeros(4)
    want[is_kept] = phi.grad(lambda x: getattr(np, name)(x).ravel()[-1])(x[is_kept])
    skipping = phi.grad(lambda x: getattr(np, f"nan{name}")(x).ravel()[-1])
    assert_close(backend.call(skipping, x), want)


def test_sinc_is_smooth_at_zero():
    assert_close(phi.hessian(np.sinc)(0.0), -(np.pi**2) / 3)


def test_a_long_convolution_is_summed_in_blocks(monkeypatch):
    monkeypatch.setattr(sampled, "_PRODUCTS_AT_ONCE", 20)
    a, v = rand(9), rand(5)
    assert_close(np.convolve(phi.tensor(a), v), np.convolve(a, v))


@each(
    "call",
    [
        *("quantile(v, 1.5)", "average(v, weights=v * 0)", "average(m, weights=v)", "cov(t)"),
        *("cov(m, aweights=-abs(v))", "nanargmax(n, 1)", "interp(v, s, w)", "convolve(m, v)"),
        *("convolve(v, v, 'half')", "polyfit(s, v, 1)", "gradient(v[:1])", "partition(v, 3)"),
        *("lexsort((v[:1], i))", "digitize(v, [0, 2, 1])", "bincount(-i)", "select([], [v])"),
        *("histogram(v, [1, 0])", "unravel_index(i, (2,))", "geomspace(v * 0, 1)"),
    ],
)
def test_what_numpy_refuses_is_refused_by_name(call):
    with pytest.raises((ValueError, TypeError, ZeroDivisionError)):
        eval(f"np.{call}", {"np": np}, ARRAYS)
    with pytest.raises(InvalidArgument, match=call.partition("(")[0]):
        eval(f"np.{call}", {"np": np}, {name: phi.tensor(x) for name, x in ARRAYS.items()})


@each("transform", [phi.jit, phi.vmap])
def test_values_are_checked_when_they_are_traced_too(transform):
    with pytest.raises(PhiError, match="q must be between 0 and 1"):
        transform(lambda q: np.quantile([1.0, 2.0], q))(np.array([0.5, -0.5]))


def test_a_plain_array_takes_a_constant_in_place_but_no_gradient():
    a = alias = np.ones(2, "float32")
    a += phi.tensor([1.0, 2.0])
    assert a is alias
    assert np.sum(phi.tensor([[1.0, 1.0]]), 0, out=np.ones(2)).tolist() == [1, 1]

    def accumulate(x):
        alias.__iadd__(x)

    for transform in (phi.grad, phi.vmap):
        with pytest.raises(InvalidType, match=r"numpy.add: a plain array .* `a = a \+ t`"):
            transform(accumulate)(np.ones(2))
    assert a.tolist() == [2, 3]
    with pytest.raises(InvalidType, match="cannot store float64 in out of int64"):
        np.add(phi.tensor([0.5]), 1, out=np.zeros(1, int))
    with pytest.raises(InvalidArgument, match=r"cannot store shape \(\) in \(2,\)"):
        np.sum(phi.tensor([0.5]), out=np.zeros(2))


def test_what_where_leaves_out_neither_warns_nor_puts_nan_in_a_gradient(backend):
    def f(x):
        out = x * 3
        assert np.log(x, out=out, where=x > 0) is out
        return out.sum()

    assert_close(backend.call(phi.grad(f), np.array([-1.0, 0.0, 2.0])), [3, 3, 0.5])


def test_add_at_accumulates(backend):
    def f(x):
        total = np.zeros((2, 2), like=x)
        np.add.at(total, ([0, 0, 1], 1), x)
        np.subtract.at(total, 0, 1)
        return (total**2).sum()

    assert_close(backend.call(phi.grad(f), np.array([1.0, 2.0, 3.0])), [4.0, 4.0, 6.0])


@each(
    "call,named",
    [
        ("np.i0(v)", "numpy.i0 has no op"),
        ("np.quantile(v, 0.5, method='hazen')", "`method`"),
        ("np.gcd(i, 2)", "numpy.gcd has no op"),
        ("scipy.special.j0(v)", "j0 has no op"),
        ("np.add.reduceat(v, [0])", "numpy.add.reduceat has no op"),
        ("np.subtract.reduce(v)", "numpy.subtract.reduce has no op"),
        ("np.reciprocal(i)", "numpy.reciprocal rounds integers"),
        ("np.sort(m, order='x')", "numpy.sort has no op in Phi for this `order`"),
        ("np.sort(m, 0, None, 'x')", "numpy.sort on a Tensor takes"),
        ("np.fill_diagonal(m, 0, wrap=True)", "`wrap`"),
        ("np.nan_to_num(v, copy=False)", "`copy`"),
        ("np.matmul(p, p, axes=[(1, 0)] * 3)", "numpy.matmul has no op in Phi for this `axes`"),
        ("np.linalg.pinv(p, hermitian=True)", "`hermitian`"),
        ("np.unique(v * np.nan)", "`equal_nan`"),
        ("np.vecdot(m, m, where=mask)", "where"),
    ],
)
def test_what_has_no_op_raises_and_names_itself(call, named):
    tensors = {name: phi.tensor(x) for name, x in ARRAYS.items()}
    with pytest.raises(TypeError, match=re.escape(named)):
        eval(call, {"np": np, "scipy": scipy}, tensors)


def test_another_library_gets_its_turn():
    class Other:
        def __array_ufunc__(self, *args, **kwargs):
            return "ufunc"

        def __array_function__(self, *args):
            return "function"

    x = phi.tensor([1.0])
    assert (np.add(x, Other()), np.concatenate([x, Other()])) == ("ufunc", "function")


def address(array):
    return array.ctypes.data if isinstance(array, np.ndarray) else array.data.ptr


def test_dlpack_shares_memory_both_ways(backend):
    source = backend.xp.arange(6.0).reshape(2, 3).T
    x = phi.from_dlpack(source)
    back = backend.xp.from_dlpack(x)
    assert (address(back), back.strides) == (address(source), source.strides)
    assert backend.name != "cpu" or not back.flags.writeable
    assert address(backend.xp.from_dlpack(x, copy=True)) != address(source)
    assert_close(np.from_dlpack(x, device="cpu"), host(source))
    assert_close(phi.from_dlpack(source, device="cpu"), host(source))

    copies = [phi.from_dlpack(source, copy=True), x.copy(), phi.array_api.asarray(x, copy=True)]
    x[0] = 9  # which rebinds, and so leaves the lender's memory alone
    assert float(source.sum()) == 15
    source[...] = 0
    assert [y.sum().item() for y in copies] == [15] * 3


def test_dlpack_copies_for_a_consumer_that_could_not_cope():
    class Old:
        """An exporter as a consumer from before DLPack 1.0 would call it."""

        def __init__(self, **options):
            self.options = options

        def __dlpack__(self, **_):
            return x.__dlpack__(**self.options)

    source = np.arange(3.0)
    x = phi.from_dlpack(source)
    assert not np.shares_memory(np.from_dlpack(Old()), source)
    assert np.shares_memory(np.from_dlpack(Old(copy=False)), source)
    assert np.from_dlpack(x[::-1]).strides == (8,)


def test_dlpack_refuses_what_it_cannot_share_safely():
    with pytest.raises(InvalidType, match="lose its gradient"):
        phi.from_dlpack(phi.tensor(1.0, requires_grad=True))
    with pytest.raises(InvalidType, match="MaskedArray"):
        phi.from_dlpack(np.ma.array([1.0]))
    with pytest.raises(InvalidType, match="must support DLPack, got list"):
        phi.from_dlpack([1.0])
