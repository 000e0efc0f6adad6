"""Comparing arrays, with tolerances that follow from their precision."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from phi.core.dtypes import DType, epsilon, is_complex, is_inexact, real_of
from phi.core.records.op import Sample
from phi.testing import values
from phi.testing.cases import Case, sample_of
from phi.testing.routes import Fault, Route, fetch, observe

# By bits of precision, as a fraction of the largest element.
_TOLERANCES = {16: 2e-2, 32: 2e-4, 64: 1e-10}
# How much of that a badly conditioned case may add. A jump would otherwise excuse anything.
_MAX_SLACK = {16: 5e-2, 32: 5e-2, 64: 1e-6}
_MAX_ROUNDING = 1 / 32  # or bfloat16 would be allowed an eighth


def precision(arrays: Iterable[Any]) -> DType:
    """Return the least precise real dtype among some arrays, or float64 if all are exact."""
    inexact = [real_of(x.dtype) for x in arrays if x is not None and is_inexact(x.dtype)]
    return min(inexact, key=lambda dtype: dtype.itemsize, default=np.dtype("float64"))


def widened(x: Any) -> Any:
    """Return the same values in double precision."""
    return x.astype(np.promote_types(x.dtype, "f8")) if x is not None and is_inexact(x.dtype) else x


def in_double(case: Case) -> Case | None:
    """Return a case in double precision, unless it is so already or the op has none."""
    with suppress(TypeError, ValueError):
        if precision(case.arrays) != "float64":
            return case.with_arrays(list(map(widened, case.arrays)))
    return None


def largest(*arrays: Any) -> float:
    """Return the largest finite magnitude."""
    sizes = (np.abs(widened(x)) for x in arrays if x is not None and is_inexact(x.dtype))
    return max((float(np.max(x, initial=0, where=np.isfinite(x))) for x in sizes), default=0)


def assert_close(name: str, got: Any, want: Any, source: str, case: Case, slack: float = 0) -> None:
    """Raise a Fault unless an array is what `source` gives, up to rounding."""
    allowed = 0.0
    if is_inexact(got.dtype):
        dtype = precision([got, want, *case.arrays])
        # A result that is small by cancellation still carries the rounding of its terms.
        rounding = min(16 * epsilon(dtype), _MAX_ROUNDING) * largest(*case.arrays)
        allowed = (_TOLERANCES[8 * dtype.itemsize] + slack) * largest(want) + rounding
    assert_within(name, got, want, source, allowed)


def assert_within(name: str, got: Any, want: Any, source: str, allowed: float) -> None:
    """Raise a Fault unless two arrays differ by at most `allowed`, or are the same non-number."""
    if got.shape != want.shape:
        raise Fault(name, f"has shape {got.shape}, but {source} gives {want.shape}")
    agree = got == want
    if agree.all():
        return
    if is_inexact(got.dtype):
        rounded = (
            want.astype(got.dtype) if is_complex(want.dtype) <= is_complex(got.dtype) else want
        )
        agree |= (abs(widened(got) - want) <= allowed) | (got == rounded)  # both may overflow
        agree |= np.isnan(got) & np.isnan(want)
    if not agree.all():
        index = tuple(np.argwhere(~agree)[0].tolist())
        at = f" at {list(index)}" if index else ""
        count = f" ({np.count_nonzero(~agree)} of {agree.size} differ)" if index else ""
        raise Fault(name, f"is {got[index]!s}{at}, but {source} gives {want[index]!s}{count}")


def assert_same_result(case: Case, got: Any, want: Any, source: str, route: Route) -> None:
    """Compare what is specified of two results."""
    found, wanted = observe(case, got), observe(case, want)
    if case.op.is_gradient:
        found, wanted = _summed_like(found, wanted), _summed_like(wanted, found)
    if found.keys() != wanted.keys():
        raise Fault(None, f"returns {', '.join(found)}, but {source} gives {', '.join(wanted)}")

    def compare(slack: float) -> None:
        for name in found:
            assert_close(name, fetch(found[name]), fetch(wanted[name]), source, case, slack)

    def evaluate(arrays: list[Any]) -> list[Any]:
        return list(map(fetch, observe(case, route.run(case, arrays)).values()))

    allowing_for_conditioning(case, compare, evaluate)


def allowing_for_conditioning(
    case: Case, compare: Callable[[float], None], evaluate: Callable[[list[Any]], list[Any]]
) -> None:
    """Compare and, if that fails, compare again with slack for what rounding the inputs does."""
    try:
        compare(0)
    except Fault:
        dtype, rng = precision(case.arrays), case.rng(0, "conditioning")
        samples = [sample_of(case.op, declared) for declared in case.call.declared]

        def rounded(x: Any, sample: Sample) -> Any:
            if x is None or not is_inexact(x.dtype):
                return x
            step = 2 * epsilon(dtype) * largest(x)
            return np.asarray(x + step * values.direction(rng, sample, x)).astype(x.dtype)

        runs = [evaluate(list(map(rounded, case.arrays, samples))) for _ in range(3)]
        changes = [
            largest(a - b, a - c) / (largest(a) or 1)
            for a, b, c in zip(*runs, strict=True)
            if is_inexact(a.dtype) and a.shape == b.shape == c.shape
        ]
        compare(min(16 * max(changes, default=0), _MAX_SLACK[8 * dtype.itemsize]))


def _summed_like(grads: dict[str, Any], others: dict[str, Any]) -> dict[str, Any]:
    """A gradient may be left out if it is zero, and may or may not be summed over broadcasts."""
    fitted = {name: np.zeros_like(other) for name, other in others.items()} | grads
    for name in grads.keys() & others.keys():
        grad, shape = grads[name], others[name].shape
        if (extra := grad.ndim - len(shape)) >= 0:
            units = tuple(axis for axis, size in enumerate(shape) if size == 1)
            fitted[name] = np.asarray(grad.sum(tuple(range(extra))).sum(units, keepdims=True))
    return fitted
