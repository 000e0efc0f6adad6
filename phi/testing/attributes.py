"""Telling which of an op's attributes a kernel misses, or the check could not see at work."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from phi.core.dispatch import registry
from phi.core.errors import SpecError
from phi.core.records.attributes import Attribute
from phi.core.records.op import Op
from phi.testing.cases import Case, case_of, hints
from phi.testing.layouts import attribute_values
from phi.testing.report import Failure, Report
from phi.testing.routes import Route, named_outputs

MAX_COMPARISONS = 64


def note_untried(report: Report, op: Op, backends: Collection[str]) -> None:
    """Note the attributes that have only one value to try, or that no kernel takes."""
    for item in _varied_attributes(op):
        tried = attribute_values(op, item)
        if _is_refused(op, item, backends):
            report.skip(f"no kernel takes the attribute {item.name}, so only its default can run")
        elif len(tried) < 2 and not (item.name in hints(op).attributes or item.choices):
            state = "is tried only at its default" if tried else "has no value to try"
            report.skip(f"the attribute {item.name} {state}; list some under `samples`")


def check_keywords(route: Route) -> None:
    """Fail a kernel, or its `when`, that leaves out an attribute but takes a name like it."""
    op, kernel = route.op, route.kernel
    if kernel is None or kernel.is_builtin:
        return
    offered = [item.name for item in _varied_attributes(op) if op.goes_to_kernel(item.name)]
    known = [item.name for item in op.inputs] + offered
    functions: dict[str, Any] = {"the kernel": kernel.function, "its `when`": kernel.when}
    for subject, function in functions.items():
        try:
            own = inspect.signature(getattr(function, "function", function)).parameters
        except (TypeError, ValueError):  # there is none, or it is compiled and does not say
            continue
        spare = [x.name for x in own.values() if x.default is not x.empty and x.name not in known]
        for name in (name for name in offered if name not in own):
            for alike in difflib.get_close_matches(name, spare, n=1):
                message = f"{subject} never gets it; is its parameter {alike!r} misspelt?"
                where = kernel.name, route.backend, None, name
                route.report.add(Failure(op.name, "keywords", message, route.report.seed, *where))


def note_without_effect(route: Route, results: Iterable[Mapping[Case, Any]]) -> None:
    """Note the attributes whose value made no difference, as when a kernel forgets to use one."""
    ran = [pair for group in results for pair in group.items() if not pair[0].is_empty]
    for item in _varied_attributes(route.op):
        same = islice(_comparisons(route, item, ran), MAX_COMPARISONS)
        if next(same, False) and all(same):
            route.report.skip(
                f"the attribute {item.name} changed no output; if it should, mend the kernel or "
                "list values that matter under `samples`"
            )


def _varied_attributes(op: Op) -> list[Attribute]:
    return [item for item in op.attributes if item.kind not in ("device", "dtype")]


def _is_refused(op: Op, item: Attribute, backends: Collection[str]) -> bool:
    kernels = [kernel for kernel in registry.kernels(op) if kernel.backend in backends]
    if op.composite or not kernels or not op.goes_to_kernel(item.name):
        return False
    try:
        return not any(item.name in kernel.parameters(op).attributes for kernel in kernels)
    except SpecError:  # the kernel's own check reports that
        return False


def _comparisons(route: Route, item: Attribute, ran: list[tuple[Case, Any]]) -> Iterator[bool]:
    """Run cases again with other values of one attribute, and tell whether the result stays."""
    op = route.op
    for case, result in ran:
        given = case.call.attributes
        for value in attribute_values(op, item):
            with suppress(Exception):  # the op may refuse this value with these inputs
                if item.normalise(value) != given[item.name]:
                    other = case_of(op, case.call.regroup(case.arrays), given | {item.name: value})
                    yield _are_equal(named_outputs(op, result), named_outputs(op, route.run(other)))


def _are_equal(first: dict[str, Any], second: dict[str, Any]) -> bool:
    return first.keys() == second.keys() and all(
        y is second[name] or np.array_equal(y, second[name], equal_nan=y is not None)
        for name, y in first.items()
    )
