"""Calls of NumPy's functions, as text, and the arrays that they name."""

import re

import numpy as np
from support import positive_definite, rand


def _split(text):
    return [call.strip() for call in re.split("[;\n]", text) if call.strip()]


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
    "n": np.array([[0.5, np.nan, -1.0, 2.0], [np.nan] * 4, [3.0, 0.25, 1.5, -0.75]]),
    "s": np.array([-0.9, -0.4, 0.1, 0.3, 0.8]),
    "y": rand(5, seed=3),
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
linalg.eigvals(p).prod().real; linalg.eig(p).eigenvalues.prod().real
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
array([[v[0], 1], [2, f[0, 0]]], ndmin=3, like=v); asanyarray(k, float, like=v)
ascontiguousarray(v[0], like=v); asfortranarray(m, like=v); meshgrid(v, s, w, sparse=True)
linspace(v[0], 2, 4); linspace(v, w, 3, False, True, axis=1); linspace(f[0, 0], 1, 1)
linspace(k[0, 1], -5, 4, dtype=int); logspace(v[0], w, 3, base=2); geomspace(v, 8 * v, 4)
nan_to_num(n); nan_to_num(n + [np.inf, 0, -np.inf, 0], posinf=9, neginf=-9); nan_to_num(z)
nan_to_num(k); sinc(s * i[1]); sinc(s); sinc(f); sinc(k[0]); fix(3 * m); isposinf(v * np.inf)
isneginf(v * np.inf); isreal(z); iscomplex(m); array_equiv(v, [v.tolist()]); array_equiv(v, s)
select([m > 0.5, m > 0], [m, v], -1); select([f > 0], [f]); select([mask], [2])
piecewise(s, [s < 0, s > 0.2], [np.exp, 2, lambda x: x * x]); piecewise(s, s < 0, [np.sin])
fmax(n, n[2] - 1); fmin(0.5, f); fmod(5 * m, -0.7); fmod(-k, 7); modf(3 * v); heaviside(i - 1, v)
std(m, 1, where=mask); var(z, where=mask, ddof=1); average(t, (2, 1), abs(m), True)
average(m, 0, returned=True); nansum(n, 1); nansum(k); nanprod(n, 0); nancumsum(n); nancumprod(n, 1)
nanmax(n, 1); nanmin(n); nanmax(k, 0); nanargmax(n, 0); nanargmin(n); nanmean(n, 1); nanmean(f)
nanvar(n, 1); nanstd(n[::2], 1, ddof=1); nanvar(n, 0, ddof=1); median(m); median(t, (0, 2))
median(k, 1, keepdims=True); median(n, 1); median(f); median(v * [1, np.inf, 1]); nanmedian(n, 1)
quantile(m, 0.3); quantile(f, 0.3, 1); quantile(t, [[0, 0.4], [0.5, 1]], 1, keepdims=True)
quantile(s, abs(v)); quantile(k, 0.5, method="lower"); quantile(n, [0.2], 1); percentile(f, [5, 95])
percentile(s, 30, method="midpoint"); percentile(s, [10, 40], method="nearest")
nanquantile(n, 0.7, 1); nanpercentile(n, 40, method="higher"); cov(m); cov(s, y, bias=True); cov(s)
cov(z); cov(f, rowvar=False); cov(m, ddof=0, fweights=i + 1, aweights=abs(w)); corrcoef(s, y)
corrcoef(m, rowvar=False); corrcoef(z); bincount(i); bincount(i, v, 5); histogram(k, 4)
histogram(s, [-1, 0, 0.5, 1], weights=y); histogram(m, 3, (-0.5, 1), density=True)
partition(y, 2)[2]; argpartition(y, range(5)); lexsort((y[:3], i)); digitize(m, s)
digitize(i, [2, 1, 0], True); argwhere(k); argwhere(k[0, 0]); isin(k, [3, -1], invert=True)
isin(k, range(-9, 20)); union1d(i, k); intersect1d(k, i); setdiff1d(k, [3]); choose(i, [v, 1, w])
choose(k, [f, 0.5], mode="clip"); compress([0, 1], m, 1); extract(m > 0, m); take(v, k, mode="wrap")
unravel_index(i + 3, (2, 3)); ix_(i, mask); diag_indices_from(p)[0].tolist()
tril_indices_from(m, -1)[0].tolist(); triu_indices_from(m)[1].tolist(); reshape(t, (4, -1), "F")
ravel(m, "F"); atleast_3d(v, m, 1); dstack([m, m]); diagflat(z, 1); array_split(s, 3)
array_split(m, 6, -1); split(s, i[1:]); vsplit(m, 2); hsplit(m, [1]); hsplit(v, 3); dsplit(t, 2)
rot90(m); rot90(t, -1, (2, 0)); insert(s, 1, v[0]); insert(m, [0, 2], w[:2], 1); insert(k, 1, 7, 0)
delete(m, 1, 0); delete(s, slice(0, None, 2)); delete(v, mask); resize(v, (2, 4)); resize(v[0], 2)
apply_along_axis(np.outer, 1, t, v); apply_along_axis(lambda x, by: x @ x * by, 0, m, by=2)
ediff1d(m, 1.0, v); gradient(y); gradient(m, 0.5); gradient(y, s, edge_order=2); gradient(k, axis=1)
gradient(m, w[0], s[:3], edge_order=2); gradient(f, 0.1, axis=-1); gradient(n[0], [0, 1, 2, 3])
trapezoid(y, s); trapezoid(f, dx=0.1); trapezoid(t, v, axis=1); trapezoid(m, m * m, axis=0)
trapezoid(k); unwrap(9 * m, axis=0); unwrap(f, period=0.5); interp(m, s, y); interp(0.2, s, y)
interp(y, s / 2, y, -1, v[0]); interp(f, v, z[0], period=1.5); interp(v, [0], [2])
interp(i, [0, 1, 1, 2], [-np.inf, 1, 3, 5]); interp([0.5, 1, np.nan], i[1:], [-np.inf, 1])
convolve(y, v); convolve(v[:2], y, "same"); convolve(y, v, "valid"); convolve(k[1], k[0])
convolve(mask, mask); convolve(v, [np.inf, 1]); correlate(y, z[0]); correlate(z[0, :2], y, "same")
correlate(v, y, "full"); vander(v); vander(i, 2, True); vander(f[0], 0); polyval(v, m)
polyval([1, 2], f); polyval(v, 2); polyfit(s, y, 2); polyfit(m[:, 0], m, 1, w=y[:4], cov=True)
polyfit(s, y, 1, full=True)[:4]; polyfit(i, v, 0, cov="unscaled"); polyadd(v, y); polysub(2, v)
polymul(v, y); polyder(y, 2); polyint(v, 2, [1, 2]); polyint(i); trim_zeros(i - 2, "f")
trim_zeros(k[0] - 3)
linalg.tensorinv(p[:, None], 2)
linalg.tensorsolve(p[..., None], v, (1,)); maximum.accumulate(m); minimum.accumulate(k, 1)
logaddexp.accumulate(y); lib.stride_tricks.sliding_window_view(m, 2, 0)
"""
CALLS = [f"np.{call}" for call in _split(CALLS)]
# These write to `m`.
WRITES = """
np.put(m, [0, -1, 5], v[:2]); np.put(m, k[0] + 20, 1, mode="wrap"); np.fill_diagonal(m, v)
np.fill_diagonal(m, 2); np.put_along_axis(m, i[None], w, 0); np.putmask(m, m > 0, s)
np.copyto(m, v, where=mask); np.copyto(m, 1); m.fill(v[0]); m.sort(0); m.put(1, v[1])
m.partition(range(3)); m.flat.__setitem__(slice(0, None, 4), v); m.__setitem__(0, [v[0], 1, w[1]])
"""
WRITES = _split(WRITES)
METHODS = """
t.swapaxes(0, 2); m.take(i, 1); z.conjugate(); m.compress(mask, axis=1); i.choose([v, 0, w])
y.argpartition(1)[1]; (f.itemsize, f.nbytes, len(f.flat)); m.flat[1::2]; list(z.flat)
m.reshape(2, 6, order="F"); k.sum(0, dtype="int8"); m.mean(1, where=mask, keepdims=True)
m.max(initial=5); f.cumsum(dtype=float); f.std(ddof=1, dtype=float); s.argsort(kind="stable")
m[(m > 0).nonzero()]; divmod(m, 0.3); divmod(2, v); m @ [v[0], 1, w[2]]; v[[i[0], 1]]
round(v[0], 1); round(9 * v[0]); m.flatten("F"); m.copy("F")
"""
METHODS = _split(METHODS)
