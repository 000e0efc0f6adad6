"""The checks of what one kernel computes in one case."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from phi.core.devices.memory import may_alias
from phi.core.dtypes import is_inexact
from phi.core.errors import InvalidArgument, PreconditionNotMet, Unimplemented
from phi.core.meta import Meta
from phi.testing import batches
from phi.testing.cases import Case, hints
from phi.testing.compare import assert_same_result, widened
from phi.testing.report import Report
from phi.testing.routes import Fault, Route, fetch, keywords, named_outputs


def check_kernel(report: Report, route: Route, case: Case, peers: Sequence[Route]) -> Any:
    """Check one case, against the first of `peers` that can run it. Return the result, if any."""
    inputs = list(map(route.put, case.arrays))
    try:
        found = route.apply(case, inputs)
        result = route.op.map_result(fetch, found)
    except Exception as error:
        if not (case.is_empty and isinstance(error, InvalidArgument)):  # a deliberate refusal
            route.note(report, _blame(case, error), case, error)
        return None
    checking = partial(route.checking, report, case=case)
    with checking("inputs unchanged"):
        _check_unchanged(case, inputs)
        _check_own_memory(case, inputs, found)
    with checking("empty" if case.is_empty else "infer_meta"):
        _check_metas(route, case, result)
    if hints(case.op).reference is not None and _reference_applies(report, case):
        with checking("reference"):
            _check_reference(route, case, result)
    _check_against_peer(report, route, case, result, peers)
    if case.is_empty:
        return result
    if batches.batch_of(case):
        with checking("batch"):
            _check_batch(route, case, result, peers)
    for check, words, arrange in _ARRANGEMENTS if case.size else ():
        with checking(check):
            arranged = [None if x is None else arrange(route, x) for x in case.arrays]
            _check_arrangement(route, case, result, arranged, words)
    return result


def _blame(case: Case, error: Exception) -> str:
    if hasattr(error, "file"):
        return "spec"
    if case.is_empty:
        return "empty"
    return (
        "infer_meta" if type(error) is PreconditionNotMet and "InferMeta" in str(error) else "run"
    )


def _check_unchanged(case: Case, inputs: Sequence[Any]) -> None:
    for declared, before, after in zip(case.call.declared, case.arrays, inputs, strict=True):
        if before is not None and not np.array_equal(before, fetch(after), equal_nan=True):
            raise Fault(declared.name, "was written to; a kernel must leave its inputs as they are")


def _check_own_memory(case: Case, inputs: Sequence[Any], result: Any) -> None:
    if case.op.returns_views or case.op.is_gradient:
        return
    for name, y in named_outputs(case.op, result).items():
        for declared, x in zip(case.call.declared, inputs, strict=True):
            if x is not None and may_alias(y, x):
                raise Fault(name, f"shares memory with {declared.name}; copy it, or declare `view`")


def _check_metas(route: Route, case: Case, result: Any) -> None:
    op, promised = case.op, case.call.result
    if op.infer is None:
        if op.is_gradient or op.composite is None or not any(case.call.inputs):
            return
        promised = route.apply(case, case.call.inputs)  # a composite infers through its parts
    metas = named_outputs(op, promised)
    for name, y in named_outputs(op, result).items():
        meta = metas.get(name)
        if y is None or not isinstance(meta, Meta) or (op.is_gradient and route.kernel is None):
            continue
        dims = zip(meta.shape, y.shape, strict=False)
        fits = meta.ndim == y.ndim and all(a == b for a, b in dims if isinstance(a, int))
        if not fits or y.dtype != meta.dtype:
            raise Fault(name, f"is {y.dtype} of shape {y.shape}, but InferMeta gives {meta}")


def _reference_applies(report: Report, case: Case) -> bool:
    reference = hints(case.op).reference
    assert reference is not None
    taken = keywords(reference, case)
    for item in case.op.attributes:
        if item.kind != "device" and item.name not in taken:
            if not item.is_default(case.call.attributes[item.name]):
                report.skip(f"reference: it does not take {item.name}, so only the default is used")
                return False
    return True


def _check_reference(route: Route, case: Case, result: Any) -> None:
    op, reference = case.op, hints(case.op).reference
    assert reference is not None
    attributes = keywords(reference, case)

    def evaluate(arrays: Sequence[Any]) -> Any:
        copies = [None if x is None else np.array(widened(x)) for x in arrays]
        found = reference(*case.call.regroup(copies), **attributes)
        if len(op.outputs) > 1:
            found = list(found) if isinstance(found, tuple | list) else [found]
            found = (found + [None] * len(op.outputs))[: len(op.outputs)]
        return op.map_result(np.asarray, found)

    can_loop = bool(batches.batch_of(case)) and 0 not in batches.batch_of(case)
    is_elementwise = op.shapes is not None and not any(p.dims for p in op.shapes.inputs)
    want: Any = None
    try:
        if can_loop and not is_elementwise:
            result, want = batches.looped(case, result, evaluate)
        elif not (case.is_empty and batches.batch_of(case)):
            want = evaluate(case.arrays)
    except Exception as error:
        if case.is_empty:  # few references expect that
            return
        if not (can_loop and is_elementwise) or hasattr(error, "file"):
            raise
        result, want = batches.looped(case, result, evaluate)
    if want is None and case.is_empty:
        return
    if len(op.outputs) > 1:  # where the reference has no opinion
        pairs = zip(op.by_output(result), want, strict=True)
        want = tuple(own if other is None else other for own, other in pairs)
    assert_same_result(case, result, want, "the reference", route)


def _check_against_peer(
    report: Report, route: Route, case: Case, result: Any, peers: Sequence[Route]
) -> None:
    """Compare with the plainest kernel or, if this is that, with the one for double precision."""
    peer, other = next((p for p in peers if p.accepts(case.call)), route), case
    if peer is route:
        if all(x is None or not is_inexact(x.dtype) or x.dtype.char in "dD" for x in case.arrays):
            return
        try:
            other = case.with_arrays(list(map(widened, case.arrays)))
        except (TypeError, ValueError):  # the op has no double precision
            return
        if not (found := next((p for p in peers if p.accepts(other.call)), None)):
            return
        peer = found
    try:
        want = peer.run(other)
    except Exception:  # the peer's own check reports that
        return
    name = f"kernel {peer.kernel.name}" if peer.kernel else "the rule"
    is_fused = case.op.is_gradient and peer.kernel is None
    with route.checking(report, "fused gradient" if is_fused else "agreement", case):
        assert_same_result(case, result, want, f"{name} ({peer.backend}, {other.dtype})", route)


def _check_batch(route: Route, case: Case, result: Any, peers: Sequence[Route]) -> None:
    batch = batches.batch_of(case)
    item = case.with_arrays(batches.item_inputs(case, (0,) * len(batch)))
    single = next((other for other in (route, *peers) if other.accepts(item.call)), None)
    if single is None:
        raise Unimplemented("no kernel accepts a single item")
    got, want = batches.looped(case, result, partial(single.run, item), limit=6)
    assert_same_result(case, got, want, "a loop over the batch", route)


def _check_arrangement(
    route: Route, case: Case, result: Any, inputs: Sequence[Any], words: str
) -> None:
    found = route.apply(case, inputs)
    _check_own_memory(case, inputs, found)
    want = route.op.map_result(fetch, found)
    assert_same_result(case, result, want, f"the same kernel on {words} inputs", route)
    _check_unchanged(case, inputs)


def _with_gaps(route: Route, x: Any) -> Any:
    if not x.ndim:
        return route.put(x)
    view = (slice(None, None, -1),) * (x.ndim > 1) + (..., slice(None, None, 2))
    memory = np.full(
        (*x.shape[:-1], 2 * x.shape[-1]), np.nan if is_inexact(x.dtype) else 1, x.dtype
    )
    memory[view] = x
    return route.put(memory)[view]


def _transposed(route: Route, x: Any) -> Any:
    return route.put(x.T).T


def _read_only(route: Route, x: Any) -> Any:
    array = route.put(x)
    if isinstance(array, np.ndarray):
        array.flags.writeable = False
    return array


_ARRANGEMENTS: tuple[tuple[str, str, Callable[[Route, Any], Any]], ...] = (
    ("strided", "reversed and strided", _with_gaps),
    ("strided", "column-major", _transposed),
    ("read-only", "read-only", _read_only),
)
