"""The whole check of one op: which cases go to which kernels, and which checks follow."""

from __future__ import annotations

import faulthandler
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import groupby, islice
from typing import Any

import numpy as np

from phi.core import dtypes
from phi.core.devices.backend import Device, backends, get_backend, host, parse_device
from phi.core.devices.failures import errstate
from phi.core.dispatch import registry
from phi.core.dtypes import as_dtype, is_floating, is_inexact, is_integer
from phi.core.errors import InvalidArgument, Unavailable
from phi.core.records.call import Call
from phi.core.records.op import Op
from phi.testing import attributes, cases, kernels, layouts, sizes
from phi.testing.backward_ops import backward_cases
from phi.testing.batches import check_vmap
from phi.testing.cases import Case, Layout
from phi.testing.compare import in_double
from phi.testing.compiled import check_jit
from phi.testing.examples import check_example
from phi.testing.gradients import Derivatives
from phi.testing.report import Failure, Report, error_for
from phi.testing.routes import Fault, Route, fetch, observe

# The first of each kind that a kernel takes gets every case, and the others a few.
_PREFERRED = (
    "float64",
    "complex128",
    "float32",
    "complex64",
    "float16",
    "bfloat16",
    "int64",
    "int32",
)
FEW = 2
# In elements. Tuned kernels are tried up to LARGE, and derivatives on the cases that are SMALL.
SMALL, LARGE, GROWTH = 200, 1 << 17, 8


def check_op(
    op: str | Callable[..., Any],
    *,
    backend: str | Iterable[str] | None = None,
    seed: int = 0,
    raises: bool = True,
    quick: bool = False,
) -> Report:
    """Test an op, given by its function or its name, on inputs drawn from its spec.

    Every kernel is run, on each backend that is available or else on those named. A failure
    raises `CheckError`, an AssertionError, unless `raises` is false. The report also lists what
    could not be checked. A backward_op is checked through the op that it belongs to. With
    `quick`, large sizes, extreme values, repeated calls, bfloat16 and the example are left out.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    record = registry.get_op(op)
    if isinstance(seed, bool) or not isinstance(seed, int | np.integer) or seed < 0:
        raise InvalidArgument(f"check_op: seed must be an int of at least 0, got {seed!r}")
    report = Report(record.name, int(seed))
    devices = devices_for(report, record.variant_of or record, backend)
    quiet = warnings.catch_warnings(action="ignore")
    with quiet, np.errstate(all="ignore"), errstate(), _tracing_crashes():
        try:
            forward = _forward_of(record, report)
            attributes.note_untried(report, forward, {device.backend.name for device in devices})
            Checker(report, forward, quick).run(devices)
            if report.checks and not quick:
                check_example(report, record)
        except Exception as error:  # from InferMeta, a `when`, a sample function or an invariant
            message = f"{type(error).__name__}: {error}"
            report.add(Failure(record.name, "spec", message, report.seed, cause=error))
    if not report.checks and not report.failures:
        report.add(Failure(record.name, "coverage", "nothing could be run", report.seed))
    if raises and not report.ok:
        raise error_for(report)
    return report


def _tracing_crashes() -> ExitStack:
    """Have a kernel that kills the process leave a traceback, in which a Route names it."""
    stack = ExitStack()
    if not faulthandler.is_enabled() and sys.__stderr__:
        faulthandler.enable(sys.__stderr__)
        stack.callback(faulthandler.disable)
    return stack


class Checker:
    """One run over one op."""

    def __init__(self, report: Report, op: Op, quick: bool = False) -> None:
        self.report, self.op, self._is_quick = report, op, quick
        self._parts = {kernels.VALUES, kernels.STRIDES, *[kernels.REPEAT] * (not quick)}
        taken = [*op.dtypes, *(name for kernel in op.kernels for name in kernel.dtypes)]
        self.dtypes = self._tried(taken or dtypes.expand(["floating", "complex"]))
        self._calls: dict[tuple[int, str], Call | None] = {}
        self._cases: dict[Call, Case] = {}
        for name in self.dtypes if taken else [*self.dtypes, "int64", "bool"]:
            self.layouts = layouts.Layouts(op, as_dtype(name))
            if self.layouts.ordinary:
                break
        if not taken and self.layouts.ordinary:  # then those that the parts of its `invoke` take
            first = self.layouts.ordinary[0]
            self.dtypes = [x for x in dict.fromkeys([name, *self.dtypes]) if self.call(first, x)]

    def run(self, devices: Sequence[Device]) -> None:
        """Fill in the report."""
        if not self.layouts.ordinary:
            self.report.skip("InferMeta refused every call tried; give shapes under `samples`")
            return
        peers = _routes(self.report, self.op, [host(), *devices])
        is_random = not self.op.is_pure and self._gives_two_answers(peers, devices)
        if is_random:
            self._parts = set()
            self.report.skip("values and derivatives: the op gives another answer each time")
        elif cases.hints(self.op).reference is None and len(peers) == 1:
            self.report.skip("values: there is no `reference`, and no second kernel to agree with")
        for device in devices:
            whole = Route(self.report, self.op, device)
            own = [route for route in peers if route.device == device]
            passed: dict[str, dict[Case, Any]] = defaultdict(dict)
            for route in own:
                self._check_route(route, peers, passed)
            if is_random:
                self._run_backward(whole, passed)
            else:
                self._check_transforms(whole, passed)
                if device == devices[0]:
                    attributes.note_without_effect(whole, passed.values())
            if not (self._is_quick or self.report.failures):  # which large cases would only repeat
                sweep = sizes.Sweep(whole, own, peers, self._parts & {kernels.VALUES})
                sweep.run(self.layouts, _in_order(passed))

    def _tried(self, names: Sequence[str]) -> list[str]:
        is_left_out = self._is_quick and "float32" in names
        return [name for name in _in_order(names) if not (is_left_out and name == dtypes.BFLOAT16)]

    def _gives_two_answers(self, peers: Sequence[Route], devices: Sequence[Device]) -> bool:
        return any(
            kernels.gives_two_answers(route, case)
            for route in peers
            for dtype in self.dtypes
            for case in self._accepted(route, self.layouts.ordinary, dtype)
            if route.device in devices
        )

    def _run_backward(self, route: Route, passed: dict[str, dict[Case, Any]]) -> None:
        for case in (case for found in passed.values() for case in islice(found, FEW)):
            with route.checking("backward", case):
                if (derivatives := Derivatives(route, case)).positions:
                    derivatives.gradients()

    def call(self, layout: Layout, dtype: str) -> Call | None:
        """Return the one analysis of a layout in a dtype, or None if the op refuses it."""
        key = id(layout), dtype
        if key not in self._calls:
            self._calls[key] = cases.try_analyse(self.op, layout, as_dtype(dtype))
        return self._calls[key]

    def _accepted(self, route: Route, pool: Iterable[Layout], dtype: str) -> Iterator[Case]:
        for layout in pool:
            call = self.call(layout, dtype)
            if call and route.accepts(call):
                if call not in self._cases:
                    self._cases[call] = cases.draw(call, self.report.seed)
                yield self._cases[call]

    def _cases_for(self, route: Route, dtype: str, is_main: bool) -> list[Case]:
        ordinary = self.layouts.ordinary
        if is_main:
            chosen = list(self._accepted(route, [*ordinary, *self.layouts.empty], dtype))
        else:
            pool = layouts.rotated(ordinary, FEW * dtypes.NAMES.index(dtype))
            found = self._accepted(route, pool, dtype)
            count = 1 if self._is_quick and is_integer(as_dtype(dtype)) else FEW
            chosen = list(islice(filter(_reaches_kernel, found), count))
        is_tuned = route.kernel is not None and route.kernel.when is not None
        if not any(map(_reaches_kernel, chosen)) or (is_tuned and is_main):
            chosen += self._of_growing_size(route, dtype, is_main)
        return chosen

    def _of_growing_size(self, route: Route, dtype: str, is_main: bool) -> Iterator[Case]:
        """Yield the smallest calls that a route accepts and, for a main dtype, larger ones."""
        floor = 0
        for size, group in groupby(self.layouts.unusual, self.layouts.elements):
            if floor and (size > LARGE or not is_main):
                return
            if size >= floor:
                # The layouts of one size begin with one shape under each set of attributes.
                found = list(islice(self._accepted(route, group, dtype), 2 * FEW))
                yield from found
                floor = GROWTH * size + 1 if found else floor

    def _check_route(
        self, route: Route, peers: Sequence[Route], passed: dict[str, dict[Case, Any]]
    ) -> None:
        names = self._tried(route.kernel.dtypes) if route.kernel else self.dtypes
        main = {_kind(name): name for name in reversed(names)}
        is_exact = "f" not in main and "c" not in main
        missed = []
        for dtype in names:
            is_main = dtype in (main.get("f"), main.get("c")) or (is_exact and dtype == names[0])
            chosen = (route.within_domain(c) for c in self._cases_for(route, dtype, is_main))
            results = self._check_cases(route, chosen, peers)
            usable = list(filter(_reaches_kernel, results))
            if kernels.VALUES in self._parts and not self._is_quick:
                for case in usable[:FEW]:
                    kernels.check_extremes(route, case, results[case])
            for case, result in results.items():
                passed[dtype].setdefault(case, result)
            if not usable:
                missed.append(dtype)
        _note_missed(route, missed)

    def _check_cases(
        self, route: Route, chosen: Iterable[Case], peers: Sequence[Route]
    ) -> dict[Case, Any]:
        """Check a kernel on some cases, and return the results of those that ran."""
        results: dict[Case, Any] = {}
        for case in chosen:
            if (result := kernels.check_kernel(route, case, peers, self._parts)) is not None:
                results.setdefault(case, result)
                if route.kernel and _reaches_kernel(case):
                    ran = route.op.name, route.kernel.name, route.backend, str(case.dtype)
                    route.report.kernels.add(ran)
        if results:  # so its function can be imported
            attributes.check_keywords(route)
        return results

    def _check_transforms(self, route: Route, passed: dict[str, dict[Case, Any]]) -> None:
        by_differences: set[str] = set()
        for dtype in _in_order(passed):
            kind = _kind(dtype)
            finite = self._finite(route, passed[dtype])
            least = min((case.size for case in finite if not case.is_empty), default=0)
            finite = [case for case in finite if case.size <= max(SMALL, least)]
            for turn, case in enumerate(sorted(finite, key=lambda case: case.is_empty)):
                if turn < 8 and not case.is_empty and dtype == _in_order(passed)[0]:
                    check_vmap(route, case)
                if is_inexact(as_dtype(dtype)):
                    self._check_derivatives(route, case, kind not in by_differences, turn < FEW)
            if kind not in by_differences:
                for case in _for_jit(finite, is_first=not by_differences):
                    check_jit(route, case)
            by_differences.add(kind)
        if any(op.is_gradient and op.kernels for op in registry.all_ops()):
            for dtype in (name for name in passed if is_inexact(as_dtype(name))):
                met = [found for case in passed[dtype] for found in backward_cases(route, case)]
                if self._is_quick and passed[dtype] and not met:
                    break  # the other dtypes would hardly call a backward_op either
                self._check_backward_kernels(route, met, dtype)

    def _finite(self, route: Route, results: dict[Case, Any]) -> list[Case]:
        """Keep the cases that lie in the op's domain, and fail if many results do not."""
        finite, outside, nans, total = [], [], 0, 0
        for case, result in results.items():
            arrays = list(map(fetch, observe(case, result).values()))
            if all(np.isfinite(y).all() for y in arrays):
                finite.append(case)
            elif not case.is_empty:
                outside.append(case)
                nans += sum(int(np.isnan(y).sum()) for y in arrays)
            total += sum(y.size for y in arrays)
        if nans > total / 10:  # NaN equals NaN, so every comparison would pass
            fault = Fault(None, "gives many NaNs; describe valid inputs under `samples`")
            route.note("samples", outside[0], fault)
        elif outside:
            self.report.skip(f"derivatives with {outside[0].label}, whose result is not finite")
        return finite

    def _check_derivatives(self, route: Route, case: Case, is_main: bool, in_full: bool) -> None:
        try:
            found = Derivatives(route, case)
        except Exception as error:  # dispatch may prefer a kernel to the one that passed
            route.note("run", case, error)
            return
        if not found.positions:
            return
        if case.is_empty:
            with route.checking("empty", case):
                found.gradients()
        elif is_main or not (wide := in_double(case)) or not route.accepts(wide.call):
            found.check(second_order_subsets=in_full)
        else:
            with route.checking("gradient", case):
                found.check_against(Derivatives(route, wide))

    def _check_backward_kernels(self, forward: Route, met: Sequence[Case], dtype: str) -> None:
        """Run the kernels of each backward_op on the arguments that the backward pass gives it."""
        for op in dict.fromkeys(case.op for case in met):
            peers = _routes(self.report, op, [forward.device, host()])
            for route in (peer for peer in peers if peer.backend == forward.backend):
                if route.kernel and dtype in route.kernel.dtypes:
                    chosen = list(_taken_by(route, met))
                    if all(case.is_empty for case in chosen):
                        larger = self._accepted(forward, self.layouts.unusual, dtype)
                        more = (c for case in larger for c in backward_cases(forward, case))
                        chosen += islice(_taken_by(route, more), FEW)
                    if not any(map(_reaches_kernel, self._check_cases(route, chosen, peers))):
                        _note_missed(route, [dtype])


def _for_jit(finite: Sequence[Case], is_first: bool) -> list[Case]:
    """Compiling is slow, so take two cases in the first dtype, and one in each other kind."""
    usable = [case for case in finite if not case.is_empty]
    if is_first:
        return list(dict.fromkeys([*usable[:1], *usable[-1:]]))
    return usable[len(usable) // 2 :][:1]


def _taken_by(route: Route, met: Iterable[Case]) -> Iterator[Case]:
    return (case for case in met if case.op.name == route.op.name and route.accepts(case.call))


def _forward_of(op: Op, report: Report) -> Op:
    """Return the op that has the kernels or, for a backward_op, one whose backward calls it."""
    if not op.is_gradient:
        return op.variant_of or op
    library = op.name.rpartition(".")[0]
    others = [x for x in registry.all_ops() if x.backward and not x.is_gradient]
    others = [x for x in others if x.name.rpartition(".")[0] == library]
    for other in sorted(others, key=lambda x: not op.name.startswith(x.name)):
        checker, route = Checker(report, other), Route(report, other, host())
        for layout in checker.layouts.ordinary[:1]:
            call = checker.call(layout, checker.dtypes[0])
            case = call and cases.draw(call, report.seed)
            if case and any(found.op is op for found in backward_cases(route, case)):
                return other
    raise InvalidArgument(f"no op's backward pass on the CPU calls {op.name}")


def devices_for(report: Report, op: Op, asked: str | Iterable[str] | None) -> list[Device]:
    """List the devices that were asked for, or else those here that can run an op."""
    if asked is not None:
        names = dict.fromkeys([asked] if isinstance(asked, str) else asked)
        return [parse_device(name) for name in names]
    devices = []
    served = {kernel.backend for kernel in registry.kernels(op)}
    for name in tuple(backends):
        if name in served or op.composite:
            try:
                get_backend(name).xp  # noqa: B018 (the import is the test)
                devices.append(parse_device(name))
            except Unavailable as error:
                report.skip(f"the {name} backend: {error}")
    if not served and not op.composite:
        report.skip("it has no kernels")
    return devices


def _routes(report: Report, op: Op, devices: Iterable[Device]) -> list[Route]:
    """List every way to run an op, first the oldest with no `when`: the others must match it."""
    registered = [id(kernel.implementation) for kernel in op.kernels]
    routes = []
    for device in dict.fromkeys(devices):
        whole = Route(report, op, device)
        own = [k for k in registry.kernels(op) if k.backend == whole.backend]
        own.sort(key=lambda k: (k.when is not None, registered.index(id(k.implementation))))
        routes += [whole.only(None)] * (op.composite is not None) + list(map(whole.only, own))
    return routes


def _in_order(names: Iterable[str]) -> list[str]:
    given = set(names)
    return [name for name in dict.fromkeys([*_PREFERRED, *dtypes.NAMES]) if name in given]


def _kind(name: str) -> str:
    dtype = as_dtype(name)
    return "f" if is_floating(dtype) else dtype.kind


def _reaches_kernel(case: Case) -> bool:
    """Tell whether a case gives its kernel work. One with only empty outputs never calls it."""
    outputs = case.call.outputs
    return not case.is_empty and (not outputs or any(y and y.size != 0 for y in outputs))


def _note_missed(route: Route, missed: Sequence[str]) -> None:
    name = route.kernel.name if route.kernel else None
    if missed and not any(failure.kernel == name for failure in route.report.failures):
        subject = f"kernel {name}" if name else route.op.name
        route.report.skip(
            f"{subject} ({route.backend}, {dtypes.describe(missed)}) accepted no call that was "
            "tried; give shapes, values and attributes that it takes under `samples`"
        )
