"""NumPy's reductions and statistics."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from phi import array_api as xp
from phi import ops
from phi.array_api._statistics import in_dtype
from phi.core.dtypes import is_complex, is_exact, is_floating, is_inexact, promoted
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.tensor import Tensor, wrap
from phi.interop.numpy_adapters.arguments import (
    Adapter,
    as_inexact,
    beside,
    no_op,
    on_host,
    reduce,
    refuse_if,
)
from phi.transforms.staging import is_number


def _total(ufunc: np.ufunc, op: Adapter) -> Adapter:
    return lambda a, axis=None, dtype=None, *, keepdims=False, initial=None, where=True: reduce(
        ufunc, op, a, axis, dtype, keepdims, initial, where
    )


def _extreme(ufunc: np.ufunc, op: Adapter) -> Adapter:
    return lambda a, axis=None, *, keepdims=False, initial=None, where=True: reduce(
        ufunc, op, a, axis, None, keepdims, initial, where
    )


def _mean(
    a: Tensor, axis: Any = None, dtype: Any = None, *, keepdims: bool = False, where: Any = True
) -> Tensor:
    if where is True:
        return in_dtype(ops.mean, a, dtype, axis, keepdim=keepdims)
    mask: Tensor = beside([where], [a])[0]
    a = a.cast(dtype or promoted(a.dtype, 1.0))
    count = mask.expand(a.shape).sum(axis, keepdim=keepdims).cast(a.real.dtype)
    mean = ops.where(mask, a, 0).sum(axis, keepdim=keepdims) / count.maximum(1)
    return ops.where(count == 0, math.nan, mean).cast(a.dtype)  # 0 / 0 would spoil the gradient


def _spread(name: str, skips_nan: bool = False) -> Adapter:
    def adapter(
        a: Tensor,
        axis: Any = None,
        dtype: Any = None,
        *,
        ddof: float = 0,
        keepdims: bool = False,
        where: Any = True,
        correction: float | None = None,
    ) -> Any:
        if correction is not None and ddof:
            raise InvalidArgument(f"numpy.{name}: give ddof or correction, not both")
        if dtype is not None and (is_complex(a.dtype) or not is_floating(np.dtype(dtype))):
            raise no_op(f"numpy.{name}", "dtype")
        ddof, where = correction or ddof, ~a.isnan() & where if skips_nan else where
        if where is True:
            return in_dtype(getattr(ops, name), a, dtype, axis, ddof=ddof, keepdim=keepdims)
        mask, a = beside([where], [a])[0].expand(a.shape), a.cast(dtype or as_inexact(a).dtype)
        errors = ops.where(mask, a - _mean(a, axis, keepdims=True, where=mask), 0)
        freedom = (mask.sum(axis, keepdim=keepdims) - ddof).clip(0).cast(a.real.dtype)
        is_missing = (freedom == 0) & skips_nan
        freedom = ops.where(is_missing, 1, freedom)
        if name == "std":  # the norm's gradient is finite where all elements are equal
            result = ops.vector_norm(errors, axis, keepdim=keepdims) / freedom.sqrt()
        else:
            result = (errors * errors.conj()).real.sum(axis, keepdim=keepdims) / freedom
        return ops.where(is_missing, math.nan, result)

    return adapter


def _average(
    a: Tensor,
    axis: Any = None,
    weights: Any = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    if weights is None:
        result = ops.mean(a, axis, keepdim=keepdims)
        return (result, result.full_like(a.size / max(result.size, 1))) if returned else result
    (weights,) = beside([weights], [a])
    if weights.shape != a.shape:
        axes = () if axis is None else normalize_axis_tuple(axis, a.ndim)
        if axis is None or weights.shape != tuple(a.shape[i] for i in axes):
            raise InvalidArgument(
                f"numpy.average: weights must have the shape {a.shape}, or lie along `axis`; "
                f"got {weights.shape}"
            )
        weights = weights.reshape(weights.shape + (1,) * (a.ndim - len(axes)))
        weights = weights.moveaxis(tuple(range(len(axes))), axes)
    weights = weights.cast(np.result_type(as_inexact(a).dtype, weights.dtype))
    total = weights.sum(axis, keepdim=keepdims)
    refuse_if(total == 0, "numpy.average: the weights sum to zero")
    result = (a * weights).sum(axis, keepdim=keepdims) / total
    return (result, total.expand(result.shape).copy()) if returned else result


def _without_nan(a: Tensor, value: float) -> Tensor:
    return ops.where(a.isnan(), value, a) if is_inexact(a.dtype) else a


def _nan_total(ufunc: np.ufunc, op: Adapter) -> Adapter:
    return lambda a, axis=None, dtype=None, *, keepdims=False, initial=None, where=True: reduce(
        ufunc, op, _without_nan(a, ufunc.identity), axis, dtype, keepdims, initial, where
    )


def _nan_running(op: Adapter, neutral: int) -> Adapter:
    return lambda a, axis=None, dtype=None: in_dtype(op, _without_nan(a, neutral), dtype, axis)


def _nan_extreme(op: Adapter, neutral: float) -> Adapter:
    def adapter(a: Tensor, axis: Any = None, *, keepdims: bool = False) -> Any:
        result = op(_without_nan(a, neutral), axis, keepdim=keepdims)
        if is_exact(a.dtype):
            return result
        return ops.where(a.isnan().all(axis, keepdim=keepdims), math.nan, result)

    return adapter


def _nan_position(op: Adapter, neutral: float) -> Adapter:
    def adapter(a: Tensor, axis: int | None = None, *, keepdims: bool = False) -> Any:
        refuse_if(a.isnan().all(axis), f"numpy.nan{op.__name__}: a slice is all NaN")
        return op(_without_nan(a, neutral), axis, keepdim=keepdims)

    return adapter


def _by_rank(
    pick: Callable[[Tensor, Tensor], Tensor], a: Tensor, axis: Any, keepdims: bool, skips_nan: bool
) -> Tensor:
    """Reduce by `pick(sorted rows, the place of each one's last number)`, which keeps an axis."""
    axes = tuple(range(a.ndim)) if axis is None else normalize_axis_tuple(axis, a.ndim)
    kept = [i for i in range(a.ndim) if i not in axes]
    shape, count = [a.shape[i] for i in kept], math.prod(a.shape[i] for i in axes)
    rows = ops.sort(a.transpose([*kept, *axes]).reshape([*shape, count]))
    if not count:
        rows = xp.full([*shape, 1], math.nan, dtype=as_inexact(a).dtype, device=a.device)
    if skips_nan:
        result = pick(rows, ((~rows.isnan()).sum(-1, keepdim=True) - 1).clip(0))
    else:
        result = pick(rows, xp.full([1] * rows.ndim, rows.shape[-1] - 1, device=a.device))
        if is_inexact(rows.dtype):
            result = ops.where(rows[..., -1:].isnan(), math.nan, result)
    return (result.unsqueeze(axes) if keepdims else result).moveaxis(-1, 0)


def _median(skips_nan: bool) -> Adapter:
    def pick(rows: Tensor, last: Tensor) -> Tensor:
        low, high = (rows.take_along_axis(i) for i in (last // 2, (last + 1) // 2))
        return ops.where(last % 2 == 0, low, ops.stack([low, high]).mean(0))

    return lambda a, axis=None, *, overwrite_input=False, keepdims=False: wrap(
        _by_rank(pick, as_inexact(a), axis, keepdims, skips_nan)[0]
    )


_ROUNDINGS: dict[str, Adapter] = {"lower": ops.floor, "higher": ops.ceil, "nearest": ops.round}


def _quantile(name: str, whole: int, skips_nan: bool) -> Adapter:
    def adapter(
        a: Tensor,
        q: Any,
        axis: Any = None,
        *,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
    ) -> Tensor:
        if method not in ("linear", "midpoint", *_ROUNDINGS):
            raise no_op(f"numpy.{name}", "method")
        (fractions,) = beside([q], [a])
        dtype = xp.result_type(as_inexact(a), q if is_number(q) else fractions)
        fractions = fractions.cast(float) / whole
        is_valid = (fractions >= 0) & (fractions <= 1)
        refuse_if(~is_valid, f"numpy.{name}: q must be between 0 and {whole}")

        def pick(rows: Tensor, last: Tensor) -> Any:
            position = fractions.ravel() * last
            if method in _ROUNDINGS:
                return rows.take_along_axis(_ROUNDINGS[method](position).cast(int))
            below = position.floor().cast(int)
            above = last.minimum(below + 1)
            low, high = (as_inexact(rows.take_along_axis(i)) for i in (below, above))
            part = (position - below if method == "linear" else (position > below) / 2).cast(dtype)
            gap = high - low
            return ops.where(part < 0.5, low + gap * part, high - gap * (1 - part))

        result = _by_rank(pick, a, axis, keepdims, skips_nan)
        return wrap(result.reshape(fractions.shape + result.shape[1:]))

    return adapter


def _cov(
    m: Tensor,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: Any = None,
) -> Any:
    parts = beside([m] if y is None else [m, y])
    if max(x.ndim for x in parts) > 2:
        raise InvalidArgument("numpy.cov: the data must have at most two dims")
    rows = ops.concat([x.reshape(1, x.size) if x.ndim < 2 else x if rowvar else x.T for x in parts])
    rows = rows.cast(dtype or np.result_type(rows.dtype, np.float64))
    count, ddof = rows.shape[1], int(not bias) if ddof is None else ddof
    if fweights is None and aweights is None:
        errors = rows - rows.mean(1, keepdim=True)
        return (errors @ errors.mH / max(count - ddof, 0)).squeeze()
    given = ([1] * count if w is None else w for w in (fweights, aweights))
    repeats, trust = (w.cast(rows.real.dtype) for w in beside(list(given), [rows]))
    if not repeats.shape == trust.shape == (count,):
        raise InvalidArgument(f"numpy.cov: the weights must have the shape {(count,)}")
    is_wrong = (repeats < 0) | (trust < 0) | (repeats != repeats.round())
    refuse_if(is_wrong, "numpy.cov: no weight may be negative, and fweights must be whole")
    weights = repeats * trust
    errors = rows - _average(rows, 1, weights, keepdims=True)
    freedom = weights.sum() - ddof * (weights * trust).sum() / weights.sum()
    return ((errors * weights) @ errors.mH / freedom.clip(0)).squeeze()


def _corrcoef(x: Tensor, y: Any = None, rowvar: bool = True, *, dtype: Any = None) -> Any:
    c = _cov(x, y, rowvar, dtype=dtype)
    if not c.ndim:
        return c / c
    deviations = c.diagonal().real.sqrt()
    r = c / deviations[:, None] / deviations
    fixed = r.detach()  # the clipping only undoes rounding, so it must not cut the gradient
    clipped = fixed.real.clip(-1, 1)
    if is_complex(r.dtype):
        clipped = clipped.complex(fixed.imag.clip(-1, 1))
    return r + (clipped - fixed)


def _counted(positions: Tensor, weights: Tensor | None, size: int) -> Tensor:
    if weights is not None and weights.shape != positions.shape:
        raise InvalidArgument(f"the weights must have the data's shape, got {weights.shape}")
    weights = positions.ones_like(int) if weights is None else weights
    return ops.index_add(
        xp.zeros(size, dtype=weights.dtype, device=weights.device),
        positions.ravel(),
        weights.ravel(),
    )


def _bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Tensor:
    x, w = beside([x, 0 if weights is None else weights])
    if x.ndim != 1 or not is_exact(x.dtype):
        raise InvalidType(f"numpy.bincount: x must be 1-D integers, got {x.dtype} of {x.shape}")
    refuse_if(x < 0, "numpy.bincount: no element may be negative")
    size = max(int(x.max()) + 1 if x.size else 0, minlength)
    return _counted(x.cast(int), None if weights is None else w.cast(float), size)


def _histogram(
    a: Tensor, bins: Any = 10, range: Any = None, density: bool = False, weights: Any = None
) -> tuple[Tensor, Tensor]:
    if isinstance(bins, str) or (range is None and not np.ndim(bins) and a.requires_grad):
        raise no_op("numpy.histogram", "bins")  # the edges would depend on the data
    if not np.ndim(bins):
        sample = np.zeros(0, a.dtype) if range is not None or not a.size else [a.min(), a.max()]
        bins = xp.asarray(np.histogram_bin_edges(on_host(sample), bins, range), device=a.device)
    (edges,) = beside([bins], [a])
    refuse_if(edges.diff() < 0, "numpy.histogram: the edges must ascend")
    places = edges.searchsorted(a, "right") - (a == edges[-1])  # the last bin has both its ends
    weights = None if weights is None else beside([weights], [a])[0]
    counts = wrap(_counted(places, weights, len(edges) + 1)[1:-1])
    return counts / edges.diff().cast(float) / counts.sum() if density else counts, edges


ADAPTERS: dict[Any, Adapter] = {
    np.sum: _total(np.add, ops.sum),
    np.prod: _total(np.multiply, ops.prod),
    **dict.fromkeys([np.max, np.amax], _extreme(np.maximum, ops.max)),
    **dict.fromkeys([np.min, np.amin], _extreme(np.minimum, ops.min)),
    np.all: _extreme(np.logical_and, ops.all),
    np.any: _extreme(np.logical_or, ops.any),
    np.ptp: lambda a, axis=None, *, keepdims=False: (
        a.max(axis, keepdim=keepdims) - a.min(axis, keepdim=keepdims)
    ),
    np.mean: _mean,
    np.average: _average,
    np.var: _spread("var"),
    np.std: _spread("std"),
    np.count_nonzero: lambda a, axis=None, *, keepdims=False: xp.count_nonzero(
        a, axis=axis, keepdims=keepdims
    ),
    np.cumsum: lambda a, axis=None, dtype=None: in_dtype(ops.cumsum, a, dtype, axis),
    np.cumprod: lambda a, axis=None, dtype=None: in_dtype(ops.cumprod, a, dtype, axis),
    np.cumulative_sum: xp.cumulative_sum,
    np.cumulative_prod: xp.cumulative_prod,
    np.nansum: _nan_total(np.add, ops.sum),
    np.nanprod: _nan_total(np.multiply, ops.prod),
    np.nancumsum: _nan_running(ops.cumsum, 0),
    np.nancumprod: _nan_running(ops.cumprod, 1),
    np.nanmax: _nan_extreme(ops.max, -math.inf),
    np.nanmin: _nan_extreme(ops.min, math.inf),
    np.nanargmax: _nan_position(ops.argmax, -math.inf),
    np.nanargmin: _nan_position(ops.argmin, math.inf),
    np.nanmean: lambda a, axis=None, dtype=None, *, keepdims=False, where=True: _mean(
        a, axis, dtype, keepdims=keepdims, where=~a.isnan() & where
    ),
    np.nanvar: _spread("var", skips_nan=True),
    np.nanstd: _spread("std", skips_nan=True),
    np.median: _median(skips_nan=False),
    np.nanmedian: _median(skips_nan=True),
    np.quantile: _quantile("quantile", 1, skips_nan=False),
    np.nanquantile: _quantile("nanquantile", 1, skips_nan=True),
    np.percentile: _quantile("percentile", 100, skips_nan=False),
    np.nanpercentile: _quantile("nanpercentile", 100, skips_nan=True),
    np.cov: _cov,
    np.corrcoef: _corrcoef,
    np.bincount: _bincount,
    np.histogram: _histogram,
}
