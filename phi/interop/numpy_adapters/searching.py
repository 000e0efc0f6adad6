"""NumPy's functions that sort, search, and read or write elements by position."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from phi import array_api as xp
from phi import ops
from phi.core.dtypes import is_bool, is_integer
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.tensor import Tensor, wrap
from phi.interop.numpy_adapters.arguments import (
    Adapter,
    beside,
    no_op,
    on_host,
    promoted,
    refuse_if,
)
from phi.transforms.staging import is_number


def _unique(
    ar: Tensor,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    *,
    equal_nan: bool = True,
) -> Any:
    found = ops.unique_all(ar)
    if equal_nan and int(found.values.isnan().sum()) > 1:
        raise no_op("numpy.unique of several NaNs", "equal_nan")
    wanted = (True, return_index, return_inverse, return_counts)
    results = tuple(y for y, is_wanted in zip(found, wanted, strict=True) if is_wanted)
    return results if len(results) > 1 else results[0]


def _searchsorted(a: Tensor, v: Tensor, side: Any = "left", sorter: Any = None) -> Tensor:
    if a.ndim != 1:
        raise InvalidArgument(f"numpy.searchsorted: a must be 1-D, got shape {a.shape}")
    return xp.searchsorted(a, v, side=side, sorter=sorter)


def _sorting(op: Adapter) -> Adapter:
    # The ops are stable, which every `kind` allows.
    return lambda a, axis=-1, kind=None, *, stable=None: op(a, axis)


def _partitioning(op: Adapter) -> Adapter:
    def adapter(a: Tensor, kth: Any, axis: int | None = -1, kind: Any = None) -> Any:
        """A sorted array is partitioned at every place."""
        result = op(a, axis)
        size, kth = result.shape[axis or 0], np.asarray(on_host(kth))
        if kth.dtype.kind not in "iu" or (size and not ((-size <= kth) & (kth < size)).all()):
            raise InvalidArgument(f"numpy.partition: kth must be positions among {size}, got {kth}")
        return result

    return adapter


def _lexsort(keys: Any, axis: int = -1) -> Tensor:
    first, *others = beside(list(keys))
    if any(key.shape != first.shape for key in others):
        raise InvalidArgument("numpy.lexsort: all keys must have one shape")
    order: Tensor = first.argsort(axis)
    for key in others:
        order = order.take_along_axis(key.take_along_axis(order, axis).argsort(axis), axis)
    return order


def _digitize(x: Tensor, bins: Any, right: bool = False) -> Any:
    (bins,) = beside([bins], [x])
    is_ascending = (bins[1:] >= bins[:-1]).all()
    refuse_if(~is_ascending & (bins[1:] > bins[:-1]), "numpy.digitize: bins must be monotonic")
    places = _searchsorted(ops.sort(bins), x, "left" if right else "right")
    return ops.where(is_ascending, places, len(bins) - places)


def _distinct_if(is_shared: bool) -> Adapter:
    def adapter(ar1: Any, ar2: Any) -> Any:
        first, second = promoted(*beside([ar1, ar2])) if is_shared else beside([ar1, ar2])
        values = _unique(first)
        return values[xp.isin(values, second, invert=not is_shared)]

    return adapter


def _within(indices: Any, size: int, mode: str) -> Any:
    if mode not in ("raise", "wrap", "clip"):
        raise InvalidArgument(f"mode must be 'raise', 'wrap' or 'clip', got {mode!r}")
    if mode == "raise":
        return indices
    return ops.remainder(indices, size) if mode == "wrap" else ops.clip(indices, 0, size - 1)


def _take(a: Tensor, indices: Any, axis: int | None = None, *, mode: str = "raise") -> Any:
    size = a.size if axis is None else a.shape[normalize_axis_index(axis, a.ndim)]
    return ops.gather(a, _within(indices, size, mode), axis)


def _choose(a: Tensor, choices: Any, *, mode: str = "raise") -> Tensor:
    a, *options = xp.broadcast_arrays(a, *promoted(*choices, a == 0)[:-1])
    indices = _within(a.cast(int) if is_bool(a.dtype) else a, len(options), mode)
    refuse_if(indices < 0, "numpy.choose: an index is negative")
    return wrap(ops.stack(options).take_along_axis(indices[None], 0)[0])


def _compress(condition: Any, a: Tensor, axis: int | None = None) -> Tensor:
    (mask,) = beside([condition], [a])
    if mask.ndim != 1:
        raise InvalidArgument(f"numpy.compress: condition must be 1-D, got shape {mask.shape}")
    return ops.gather(a, mask.nonzero()[0], axis)


def _unravel_index(indices: Any, shape: Any) -> tuple[Tensor, ...]:
    (rest,), shape = beside([indices]), np.atleast_1d(shape).tolist()
    if not is_integer(rest.dtype):
        raise InvalidType(f"numpy.unravel_index: indices must be integers, got {rest.dtype}")
    rest = rest.cast(int)
    refuse_if((rest < 0) | (rest >= math.prod(shape)), "numpy.unravel_index: an index is outside")
    return tuple(rest // math.prod(shape[i + 1 :]) % size for i, size in enumerate(shape))


def _ix(*args: Any) -> tuple[Tensor, ...]:
    if any(x.ndim != 1 for x in beside(args)):
        raise InvalidArgument("numpy.ix_: each index must be 1-D")
    indices = (x.nonzero()[0] if is_bool(x.dtype) else x for x in beside(args))
    axes = range(len(args))
    return tuple(x.unsqueeze([*axes[:i], *axes[i + 1 :]]) for i, x in enumerate(indices))


def _assigned(a: Tensor, key: Any, values: Any) -> Tensor:
    result = a.copy()
    result[key] = values
    return result


def _repeated(values: Any, a: Tensor, shape: tuple[int, ...]) -> Tensor:
    """Repeat some values to fill a shape, in the dtype of `a`."""
    values = xp.asarray(values, dtype=a.dtype if is_number(values) else None, device=a.device)
    result: Any = np.resize(values, shape)
    return xp.asarray(result)


def _put(a: Tensor, ind: Any, v: Tensor, mode: str = "raise") -> Tensor:
    indices = beside([ind], [a])[0].ravel()
    return _assigned(a.ravel(), _within(indices, a.size, mode), _repeated(v, a, indices.shape))


def _put_along_axis(arr: Tensor, indices: Any, values: Any, axis: int | None) -> Tensor:
    places = xp.arange(arr.size, device=arr.device).reshape(arr.shape)
    return _assigned(arr.ravel(), places.take_along_axis(indices, axis), values)


def _fill_diagonal(a: Tensor, val: Any) -> Tensor:
    if a.ndim < 2 or (a.ndim > 2 and len(set(a.shape)) > 1):
        raise InvalidArgument(f"numpy.fill_diagonal: shape {a.shape} has no diagonal")
    size = min(a.shape)
    return _assigned(a, (np.arange(size),) * a.ndim, _repeated(val, a, (size,)))


def _copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> Tensor:
    dst, src = beside([dst, src], [where], keep_weak=True)
    if not np.can_cast(
        xp.result_type(dst, src) if is_number(src) else src.dtype, dst.dtype, casting
    ):
        raise InvalidType(
            f"numpy.copyto: src cannot be cast to {dst.dtype} by the rule {casting!r}"
        )
    result: Tensor = ops.where(where, _assigned(dst, ..., src), dst)
    return result


ADAPTERS: dict[Any, Adapter] = {
    np.argmax: lambda a, axis=None, *, keepdims=False: ops.argmax(a, axis, keepdim=keepdims),
    np.argmin: lambda a, axis=None, *, keepdims=False: ops.argmin(a, axis, keepdim=keepdims),
    np.sort: _sorting(ops.sort),
    np.argsort: _sorting(ops.argsort),
    np.searchsorted: _searchsorted,
    np.nonzero: lambda a: xp.nonzero(a),
    np.flatnonzero: lambda a: ops.nonzero(a.ravel())[0],
    np.unique: _unique,
    np.unique_all: xp.unique_all,
    np.unique_counts: xp.unique_counts,
    np.unique_inverse: xp.unique_inverse,
    np.unique_values: xp.unique_values,
    np.take: _take,
    np.take_along_axis: lambda arr, indices, axis=-1: ops.take_along_axis(arr, indices, axis),
    np.partition: _partitioning(ops.sort),
    np.argpartition: _partitioning(ops.argsort),
    np.lexsort: _lexsort,
    np.digitize: _digitize,
    np.argwhere: lambda a: ops.stack(ops.nonzero(a if a.ndim else a[None]), 1)[:, : a.ndim],
    np.isin: lambda element, test_elements, assume_unique=False, invert=False: xp.isin(
        *beside([element, test_elements]), invert=invert
    ),
    np.union1d: lambda ar1, ar2: _unique(ops.concat(beside([ar1, ar2]), None)),
    np.intersect1d: _distinct_if(is_shared=True),
    np.setdiff1d: _distinct_if(is_shared=False),
    np.choose: _choose,
    np.compress: _compress,
    np.extract: lambda condition, arr: _compress(beside([condition], [arr])[0].ravel(), arr),
    np.unravel_index: _unravel_index,
    np.ix_: _ix,
    np.diag_indices_from: lambda arr: np.diag_indices_from(np.broadcast_to(0, arr.shape)),
    np.tril_indices_from: lambda arr, k=0: np.tril_indices_from(np.broadcast_to(0, arr.shape), k),
    np.triu_indices_from: lambda arr, k=0: np.triu_indices_from(np.broadcast_to(0, arr.shape), k),
}
# NumPy's versions write to their first argument. These return its new elements.
WRITERS: dict[Any, Adapter] = {
    np.put: _put,
    np.put_along_axis: _put_along_axis,
    np.putmask: lambda a, /, mask, values: ops.where(
        beside([mask], [a])[0].cast(bool).reshape(a.shape),
        _assigned(a, ..., _repeated(values, a, a.shape)),
        a,
    ),
    np.fill_diagonal: _fill_diagonal,
    np.copyto: _copyto,
}
