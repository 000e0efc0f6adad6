"""The checks of what one kernel computes in one case."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from phi.core.devices.memory import may_alias
from phi.core.dtypes import is_inexact
from phi.core.errors import InvalidArgument, PreconditionNotMet, SpecError, Unimplemented
from phi.core.meta import Meta
from phi.testing import batches
from phi.testing.cases import Case, hints
from phi.testing.compare import assert_same_result, in_double, widened
from phi.testing.routes import Fault, Route, fetch, keywords, named_outputs


def check_kernel(route: Route, case: Case, peers: Sequence[Route]) -> Any:
    """Check one case, against the first of `peers` that can run it. Return the result, if any."""
    inputs = list(map(route.put, case.arrays))
    try:
        found = route.apply(case, inputs)
        result = route.op.map_result(fetch, found)
    except Exception as error:
        if not (case.is_empty and isinstance(error, InvalidArgument)):  # a deliberate refusal
            route.note(_check_that_raised(case, error), case, error)
        return None
    checking = partial(route.checking, case=case)
    with checking("inputs unchanged"):
        _check_unchanged(case, inputs)
        _check_own_memory(case, inputs, found)
    with checking("empty" if case.is_empty else "infer_meta"):
        _check_metas(route, case, result)
    if (reference := hints(case.op).reference) and _reference_applies(route, case, reference):
        with checking("reference"):
            _check_reference(route, case, result, reference)
    _check_against_peer(route, case, result, peers)
    if case.is_empty:
        return result
    if batches.batch_of(case):
        with checking("batch"):
            _check_batch(route, case, result, peers)
    for check, words, arrange in _MEMORY_LAYOUTS if case.size else ():
        with checking(check):
            inputs = [None if x is None else arrange(route, x) for x in case.arrays]
            found = route.apply(case, inputs)
            _check_own_memory(case, inputs, found)
            want = route.op.map_result(fetch, found)
            assert_same_result(case, result, want, f"the same kernel on {words} inputs", route)
            _check_unchanged(case, inputs)
    return result


def _check_that_raised(case: Case, error: Exception) -> str:
    if isinstance(error, SpecError):
        return "spec"
    if case.is_empty:
        return "empty"
    is_wrong_output = type(error) is PreconditionNotMet and "InferMeta" in str(error)
    return "infer_meta" if is_wrong_output else "run"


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


def _reference_applies(route: Route, case: Case, reference: Callable[..., Any]) -> bool:
    taken = keywords(reference, case)
    for item in case.op.attributes:
        if item.kind != "device" and item.name not in taken:
            if not item.is_default(case.call.attributes[item.name]):
                reason = f"reference: it does not take {item.name}, so only the default is used"
                route.report.skip(reason)
                return False
    return True


def _check_reference(route: Route, case: Case, result: Any, reference: Callable[..., Any]) -> None:
    op, attributes, batch = case.op, keywords(reference, case), batches.batch_of(case)

    def evaluate(arrays: Sequence[Any]) -> Any:
        copies = [None if x is None else np.array(widened(x)) for x in arrays]
        found = reference(*case.call.regroup(copies), **attributes)
        if len(op.outputs) > 1:
            found = list(found) if isinstance(found, tuple | list) else [found]
            found = (found + [None] * len(op.outputs))[: len(op.outputs)]
        return op.map_result(np.asarray, found)

    can_loop = bool(batch) and 0 not in batch
    is_elementwise = op.shapes is not None and not any(p.dims for p in op.shapes.inputs)
    want: Any = None
    try:
        if can_loop and not is_elementwise:
            result, want = batches.looped(case, result, evaluate)
        elif not (case.is_empty and batch):
            want = evaluate(case.arrays)
    except Exception as error:
        if case.is_empty:  # few references expect that
            return
        if not (can_loop and is_elementwise) or isinstance(error, SpecError):
            raise
        result, want = batches.looped(case, result, evaluate)
    if want is None and case.is_empty:
        return
    if len(op.outputs) > 1:  # where the reference has no opinion
        pairs = zip(op.by_output(result), want, strict=True)
        want = tuple(own if other is None else other for own, other in pairs)
    assert_same_result(case, result, want, "the reference", route)


def _check_against_peer(route: Route, case: Case, result: Any, peers: Sequence[Route]) -> None:
    """Compare with the plainest kernel or, if this is that, with the one for double precision."""
    peer, other = _first_to_accept(peers, case), case
    if peer in (route, None):
        if not (wide := in_double(case)):
            return
        peer, other = _first_to_accept(peers, wide), wide
    if peer is None:
        return
    try:
        want = peer.run(other)
    except Exception:  # the peer's own check reports that
        return
    name = f"kernel {peer.kernel.name}" if peer.kernel else "the rule"
    is_fused = case.op.is_gradient and peer.kernel is None
    with route.checking("fused gradient" if is_fused else "agreement", case):
        assert_same_result(case, result, want, f"{name} ({peer.backend}, {other.dtype})", route)


def _check_batch(route: Route, case: Case, result: Any, peers: Sequence[Route]) -> None:
    batch = batches.batch_of(case)
    item = case.with_arrays(batches.item_inputs(case, (0,) * len(batch)))
    single = _first_to_accept([route, *peers], item)
    if single is None:
        raise Unimplemented("no kernel accepts a single item")
    got, want = batches.looped(case, result, partial(single.run, item), limit=6)
    assert_same_result(case, got, want, "a loop over the batch", route)


def _first_to_accept(routes: Sequence[Route], case: Case) -> Route | None:
    return next((route for route in routes if route.accepts(case.call)), None)


def _with_gaps(route: Route, x: Any) -> Any:
    if not x.ndim:
        return route.put(x)
    view = (slice(None, None, -1),) * (x.ndim > 1) + (..., slice(None, None, 2))
    filler = np.nan if is_inexact(x.dtype) else 1
    memory = np.full((*x.shape[:-1], 2 * x.shape[-1]), filler, x.dtype)
    memory[view] = x
    return route.put(memory)[view]


def _read_only(route: Route, x: Any) -> Any:
    array = route.put(x)
    if isinstance(array, np.ndarray):
        array.flags.writeable = False
    return array


_MEMORY_LAYOUTS: tuple[tuple[str, str, Callable[[Route, Any], Any]], ...] = (
    ("strided", "reversed and strided", _with_gaps),
    ("strided", "column-major", lambda route, x: route.put(x.T).T),
    ("read-only", "read-only", _read_only),
)
