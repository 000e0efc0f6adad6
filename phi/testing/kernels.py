"""The checks of what one kernel computes in one case."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from phi.core.devices.memory import may_alias
from phi.core.dtypes import epsilon, is_inexact
from phi.core.errors import InvalidArgument, PreconditionNotMet, SpecError, Unimplemented
from phi.core.meta import Meta
from phi.testing import batches
from phi.testing.cases import Case, hints, sample_of
from phi.testing.compare import assert_same_result, in_double, precision, widened
from phi.testing.routes import Fault, Route, fetch, keywords, named_outputs

# Which checks a case gets beside those of its shapes, dtypes and memory.
REPEAT, VALUES, STRIDES = "repeat", "values", "strides"


def check_kernel(route: Route, case: Case, peers: Sequence[Route], parts: Collection[str]) -> Any:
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
    if REPEAT in parts:
        passes = route.report.checks["pure"]
        with checking("pure"):
            _check_repeat(route, case, found, result)
        if route.report.checks["pure"] == passes:
            return None  # every comparison would fail, and none would say why
    if VALUES not in parts:
        return result
    if _reference_applies(route, case):
        with checking("reference"):
            assert_same_result(case, *_beside_reference(case, result), "the reference", route)
    _check_against_peer(route, case, result, peers)
    if case.is_empty:
        return result
    if batches.batch_of(case):
        with checking("batch"):
            _check_batch(route, case, result, peers)
    for check, words, arrange in _MEMORY_LAYOUTS if case.size and STRIDES in parts else ():
        with checking(check):
            inputs = [None if x is None else arrange(route, x) for x in case.arrays]
            found = route.apply(case, inputs)
            _check_own_memory(case, inputs, found)
            want = route.op.map_result(fetch, found)
            assert_same_result(case, result, want, f"the same kernel on {words} inputs", route)
            _check_unchanged(case, inputs)
    return result


def check_extremes(route: Route, case: Case, ordinary_result: Any) -> None:
    """Compare with the reference on large and tiny values, wherever that has a sure answer."""
    kinds = [sample_of(case.op, item).kind for item in case.call.declared]
    is_free = [
        x is not None and is_inexact(x.dtype) and kind != "between" and not callable(kind)
        for x, kind in zip(case.arrays, kinds, strict=True)
    ]
    if not (any(is_free) and _reference_applies(route, case)):
        return
    dtype = precision(case.arrays)
    # Squares leave the range only in double precision, where the reference has no more room.
    for scale in (1e3, epsilon(dtype) ** 0.5, *(1e200, 1e-200) * (dtype == "float64")):
        pairs = zip(case.arrays, is_free, strict=True)
        arrays = [np.asarray(x * scale).astype(x.dtype) if flag else x for x, flag in pairs]
        scaled = Case(case.call, arrays, scale)
        if _is_reference_sure(route, scaled, ordinary_result):
            with route.checking("extreme values", scaled), suppress(InvalidArgument):
                got, want = _beside_reference(scaled, route.run(scaled))
                assert_same_result(scaled, got, want, "the reference", route)


def _is_reference_sure(route: Route, case: Case, like: Any) -> bool:
    """It must stay in range and, in the kernel's own precision, still get the same answer."""
    try:
        with np.errstate(all="raise", under="raise" if case.scale < 1 else "ignore"):
            own, wide = (_beside_reference(case, like, f)[1] for f in (np.asarray, widened))
        assert_same_result(case, own, wide, "", route)
    except Exception:
        return False
    return all(y is None or np.isfinite(y).all() for y in case.op.flatten_result(own))


def gives_two_answers(route: Route, case: Case) -> bool:
    """Tell whether two equal calls differ by more than rounding."""
    try:
        assert_same_result(case, route.run(case), route.run(case), "", route)
    except Exception as error:  # the case's own check reports any other
        return isinstance(error, Fault)
    return False


def _check_repeat(route: Route, case: Case, found: Any, result: Any) -> None:
    again = route.apply(case, list(map(route.put, case.arrays)))
    first = named_outputs(case.op, found)
    for name, y in named_outputs(case.op, again).items():
        if y is not None and y.size and may_alias(y, first[name]):
            raise Fault(name, "is in the same memory for each call, so one overwrites another")
    try:
        assert_same_result(case, case.op.map_result(fetch, again), result, "an equal call", route)
    except Fault as fault:
        remedy = "If the op draws random numbers, declare `pure: false`"
        raise Fault(fault.argument, f"{fault}. {remedy}") from None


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
        try:
            promised = route.apply(case, case.call.inputs)  # a composite infers through its parts
        except Exception as error:
            raise Unimplemented(f"its `invoke` cannot take Metas: {error}") from None
    metas = named_outputs(op, promised)
    for name, y in named_outputs(op, result).items():
        meta = metas.get(name)
        if y is None or not isinstance(meta, Meta) or (op.is_gradient and route.kernel is None):
            continue
        dims = zip(meta.shape, y.shape, strict=False)
        fits = meta.ndim == y.ndim and all(a == b for a, b in dims if isinstance(a, int))
        if not fits or y.dtype != meta.dtype:
            raise Fault(name, f"is {y.dtype} of shape {y.shape}, but InferMeta gives {meta}")


def _reference_applies(route: Route, case: Case) -> bool:
    if (reference := hints(case.op).reference) is None:
        return False
    taken = keywords(reference, case)
    for item in case.op.attributes:
        if item.kind != "device" and item.name not in taken:
            if not item.is_default(case.call.attributes[item.name]):
                reason = f"reference: it does not take {item.name}, so only the default is used"
                route.report.skip(reason)
                return False
    return True


def _beside_reference(
    case: Case, result: Any, prepare: Callable[[Any], Any] = widened
) -> tuple[Any, Any]:
    """Return the part of a result that the reference was asked for, and what that gives."""
    reference: Any = hints(case.op).reference
    op, attributes, batch = case.op, keywords(reference, case), batches.batch_of(case)

    def evaluate(arrays: Sequence[Any]) -> Any:
        copies = [None if x is None else np.array(prepare(x)) for x in arrays]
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
            return result, result
        if not (can_loop and is_elementwise) or isinstance(error, SpecError):
            raise
        result, want = batches.looped(case, result, evaluate)
    if want is None and case.is_empty:
        return result, result
    if len(op.outputs) > 1:  # where the reference has no opinion
        pairs = zip(op.by_output(result), want, strict=True)
        want = tuple(own if other is None else other for own, other in pairs)
    return result, want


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
