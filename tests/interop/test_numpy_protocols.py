"""NumPy's own functions on Tensors, each compared with the same call on plain arrays."""

import itertools
import operator
import re

import numpy as np
import pytest
import scipy.special
from support import assert_close, check_gradients, each, host, positive_definite, rand

import phi
from phi.errors import InvalidArgument, InvalidType, PhiError
from phi.interop import numpy_functions, numpy_ufuncs

ARRAYS = {
    "v": rand(3),
    "w": rand(3, seed=1),
    "m": rand(4, 3),
    "t": rand(2, 3, 4),
    "p": positive_definite(3, 3),
    "z": rand(2, 3, dtype="complex128"),
    "f": rand(2, 3, dtype="float32"),
    "k": np.array([[3, 0, 3], [100, 100, -1]], "int8"),
    "i": np.array([2, 0, 2]),
    "mask": np.array([True, False, True]),
}
# Calls, separated by semicolons and lines, in which `np.` is left out of the first name.
CALLS = """
shape(m); ndim(m); size(t); size(t, -1); iscomplexobj(z); isrealobj(z); result_type(f, 1.0, k)
can_cast(f, "float64"); copy(m); astype(m, "float32"); empty_like(m, shape=(0, 2)); zeros_like(k)
ones_like(f, "int8", shape=2); full_like(k, 2.5); full_like(m, v); meshgrid(v, [1.0, 2.0], w)
meshgrid(v, i, indexing="ij"); real(z); imag(z); angle(z, deg=True); round(m, 1); around(m)
clip(m, -0.5, v); clip(f, min=0); clip(k, -1000, 5); where(k, f, 0); where(k)
where([1, 0, 1], v, w); isclose(f * 0 + 0.1, 0.1, 0, 0); linalg.pinv(f[[0, 0]])
isclose(v, v + [0, 1e-9, 1]); isclose(k, 3); allclose(v, w); array_equal(v, v); array_equal(v, m)
sum(t, axis=0); sum(k); sum(k, 0, "int8"); sum(m, (0, 1), keepdims=True); sum(f, dtype=float)
sum(m, 1, where=mask, initial=2); sum(k, where=mask); prod(m, 1, where=mask); prod(a=k, axis=1)
max(t, 1); amax(k, initial=101); min(m, 1, where=mask, initial=0.0); amin(m[:0], 0, initial=1)
all(k, 0); any(k > 5, 1, where=mask); all(k, where=mask); ptp(m, 0); mean(k); mean(f, 1, where=mask)
mean(f, dtype=float); average(m); average(m, 1, abs(v)); average(k, weights=k); var(m, 0, ddof=1)
std(z, correction=1, keepdims=True); var(f, dtype=float); count_nonzero(k, 1); cumsum(m)
cumprod(k, 1, "int8"); cumulative_sum(m, axis=1, include_initial=True); cumulative_prod(v)
diff(m, 2, 0); diff(m, prepend=0, append=m); diff(k > 0); argmax(m, 0); argmin(m, keepdims=True)
sort(m, 0); argsort(k, kind="stable"); searchsorted(v, m, "right", np.argsort(v)); nonzero(k)
searchsorted([0, 1], v); flatnonzero(k); unique(k); unique(k, True, True, True); unique_all(k)
unique_counts(k); unique_inverse(k); unique_values(v[:1]); take(m, i); take(m, [0, -1], 1)
take_along_axis(v, i, 0); reshape(m, (2, -1), order="C"); ravel(m.T); squeeze(m[:1])
expand_dims(v, 0); unique(v * [np.nan, 1, 1])
atleast_1d(v[0]); atleast_2d(v, 1.0); broadcast_to(v, (2, 3)); broadcast_arrays(v, m, 1)
transpose(t, (1, 2, 0)); matrix_transpose(t); moveaxis(t, 0, -1); swapaxes(t, 0, -1)
concatenate([m, [[1, 2, 3]]]); concatenate((f, k), axis=None, dtype=float); concatenate(t)
stack([v, w], -1); hstack([v, 1]); hstack([m, m]); vstack([v, m]); column_stack([v, p])
block([[p, v[:, None]], [w, 1]]); append(v, 1); unstack(m, axis=1); split(m, [1, 3]); flip(t, 1)
flipud(m); fliplr(m); roll(m, 1, 0); tile(v, (2, 2)); repeat(m, i, 1); repeat(m, 2)
pad(m, 1, constant_values=2); pad(v, (1, 2), "reflect"); tril(v); triu(m, k=1); diag(v, 1)
diagonal(t, 1, 1, 2); trace(t); dot(m, v); dot(2, v); vdot(z, z); inner(m, p); outer(v, m)
kron(v, m); tensordot(t, m, ([1, 2], [1, 0])); cross(m, v); cross(m.T, v, axis=0)
einsum("ij,j->i", m, v, optimize=True); einsum(m, [0, 1], [1, 0])
array([v[0], 2.0], like=v); asarray([1, 2], like=v); empty(0, like=v); zeros((1, 2), like=f)
ones(2, int, like=v); full(2, v[0], like=v); eye(2, k=1, like=v); identity(2, like=v)
arange(1, 4, like=v)
linalg.cholesky(p); linalg.cholesky(p, upper=True); linalg.solve(p, v); linalg.solve(a=p, b=m.T)
linalg.inv(p); linalg.det(p); linalg.slogdet(p); linalg.qr(m); linalg.qr(m, "r")
linalg.eigh(p, "U").eigenvalues; linalg.eigvalsh(p); linalg.svd(m).U.shape; linalg.svd(m, False).S
linalg.svd(m, compute_uv=False); linalg.svdvals(m); linalg.pinv(m); linalg.pinv(t, [0.9, 0.01])
linalg.lstsq(m, m[:, 0] ** 2); linalg.lstsq(m[:, [0, 0]], m, rcond=None); linalg.matrix_rank(m)
linalg.matrix_rank(t, rtol=v[:2] ** 2); linalg.matrix_rank(m, 1.0); linalg.matrix_power(p, -2)
linalg.multi_dot([m, p, v]); linalg.norm(t); linalg.norm(m, 2); linalg.norm(v, np.inf)
linalg.norm(k); linalg.norm(z, "nuc"); linalg.cond(p * 0); linalg.cond(f, -2)
linalg.norm(t, 1, (2, 0), True); linalg.norm(m, axis=1); linalg.cond(p); linalg.cond(p, "fro")
linalg.cross(m, v); linalg.diagonal(t, offset=1); linalg.matmul(m, v); linalg.matrix_norm(t, ord=1)
linalg.matrix_transpose(t); linalg.outer(v, w); linalg.tensordot(m, p, axes=1); linalg.trace(t)
linalg.vecdot(z, v); linalg.vector_norm(t, axis=(0, 2), ord=1)
fft.fft(v); fft.ifft(z, 4, 0, "ortho"); fft.rfft(f); fft.irfft(z); fft.hfft(z, 5); fft.ihfft(v)
fft.fftn(t); fft.ifftn(t, (2, 5), (2, 0)); fft.rfftn(t, norm="forward"); fft.irfftn(t); fft.fft2(t)
fft.ifft2(z); fft.rfft2(t, (3, 3)); fft.irfft2(z); fft.fftshift(m); fft.ifftshift(m, 1)
add(f, 1, dtype=float); less(f, 0.5, dtype=bool); add(k, 1.5, dtype=int, casting="unsafe")
vecdot(m, m, axis=0); divmod(m, 0.3); multiply.outer(v, k); subtract.outer([1, 2], v)
add.reduce(m); add.reduce(k, None, "int8", keepdims=True); multiply.reduce(m, 1, initial=2)
maximum.reduce(k, 1); minimum.reduce(m, where=mask, initial=9); logical_and.reduce(k)
logical_or.reduce(k, (0, 1)); logaddexp.reduce(m, 1); add.accumulate(m); multiply.accumulate(k, 1)
exp(v, out=np.zeros_like(m)); divide(m, i, out=np.ones_like(m), where=i != 0)
add(m, 1, np.zeros_like(m, "float32")); sum(m, 0, out=np.zeros_like(v)); dot(m, v, out=m[:, 0] * 1)
add.reduce(k, out=np.zeros_like(v)); add.accumulate(k, out=np.zeros_like(f))
sum(m.sum(1, keepdims=True) * m.astype("float32").ravel().copy().flatten())
"""
CALLS = [f"np.{call.strip()}" for call in re.split("[;\n]", CALLS) if call.strip()]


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


@each("call", CALLS)
def test_a_call_gives_what_numpy_does(backend, call):
    tensors = {name: backend.tensor(x) for name, x in ARRAYS.items()}
    assert_same(eval(call, {"np": np}, tensors), eval(call, {"np": np}, ARRAYS))
    for name, x in tensors.items():
        assert_close(x, ARRAYS[name], ulps=0)


def test_every_function_is_tried():
    tried = {call.partition("(")[0].replace("np.", "numpy.") for call in CALLS}
    assert set(numpy_functions.names()) <= tried


@each("ufunc", numpy_ufuncs._OPS, ids=lambda ufunc: ufunc.__name__)
@np.errstate(all="ignore")
def test_a_ufunc_gives_what_numpy_does_or_raises(ufunc):
    for dtype in ("bool", "int8", "float32", "complex128"):
        inputs = [np.array([1, 0, 3], dtype), np.array([2, 1, 1], dtype)][: ufunc.nin]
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
    with pytest.raises(AttributeError, match="sort"):
        x.sort()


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
        ("np.median(v)", "numpy.median has no op"),
        ("np.linalg.tensorinv(p)", "numpy.linalg.tensorinv has no op"),
        ("np.fmod(v, 2)", "numpy.fmod has no op"),
        ("scipy.special.j0(v)", "j0 has no op"),
        ("np.add.reduceat(v, [0])", "numpy.add.reduceat has no op"),
        ("np.subtract.reduce(v)", "numpy.subtract.reduce has no op"),
        ("np.reciprocal(i)", "numpy.reciprocal rounds integers"),
        ("np.reshape(m, -1, order='F')", "numpy.reshape has no op in Phi for this `order`"),
        ("np.reshape(m, -1, 'F')", "numpy.reshape on a Tensor takes"),
        ("np.take(v, i, mode='wrap')", "`mode`"),
        ("np.std(v, where=mask)", "`where`"),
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
