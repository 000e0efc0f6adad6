"""Running a case through one chosen kernel, without touching the registry."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from types import FunctionType
from typing import Any

import numpy as np

from phi.core.devices.backend import HOST, Device
from phi.core.dispatch import launch, selection
from phi.core.dispatch.analysis import analyse
from phi.core.dispatch.plans import invoke
from phi.core.dtypes import is_signed_integer
from phi.core.errors import NotFound, PreconditionNotMet, SpecError, Unimplemented
from phi.core.records.call import BoundOp, Call
from phi.core.records.kernel import Kernel
from phi.core.records.op import Op
from phi.core.tensor import Tensor, meta_of, plain, wrap
from phi.testing.cases import Case, hints, key_dtype
from phi.testing.report import Failure, Report


class Fault(Exception):
    """A check found something wrong with an input, an output or a gradient."""

    def __init__(self, argument: str | None, message: str) -> None:
        super().__init__(message)
        self.argument = argument


@dataclass(frozen=True, eq=False)
class Route:
    """A way to run an op on one device, and the report that takes what is found there.

    Calls are dispatched as usual, unless the route comes from `only`.
    """

    report: Report
    op: Op
    device: Device
    kernel: Kernel | None = None

    @property
    def backend(self) -> str:
        """The name of the device's backend."""
        return self.device.backend.name

    def only(self, kernel: Kernel | None) -> Route:
        """Return the route through one kernel or, for None, through the op's rule or `invoke`."""
        twin = copy.copy(self.op)
        twin.kernels, twin.plans = (kernel,) if kernel else (), {}
        return replace(self, op=twin, kernel=kernel)

    def kernel_for(self, call: Call) -> Kernel | None:
        """Return the kernel that would run a call."""
        if self.kernel:
            return None if selection.objection(self.kernel, call, self.backend) else self.kernel
        return selection.choose(call, self.backend) if self.op.kernels else None

    def accepts(self, call: Call) -> bool:
        """Tell whether this route can run a call."""
        is_composed = self.kernel is None and self.op.composite is not None
        return is_composed or (key_dtype(call) is not None and self.kernel_for(call) is not None)

    def put(self, x: Any) -> Any:
        """Copy a NumPy array to the device."""
        return None if x is None else self.device.from_host(np.array(x, order="C"))

    def apply(self, case: Case, inputs: Sequence[Any]) -> Any:
        """Call the op on flat arrays or Tensors, with the attributes of a case."""
        return self._invoke(self._bound(case), inputs)

    def runners(self, case: Case, inputs: Sequence[Any]) -> tuple[launch.Runner, launch.Runner]:
        """Return functions of the flat arrays that never compile. The first checks the outputs."""
        return launch.build(analyse(self._bound(case), inputs))

    def _bound(self, case: Case) -> BoundOp:
        placed = {a.name: str(self.device) for a in self.op.attributes if a.kind == "device"}
        return BoundOp(self.op, case.call.lengths, case.call.attributes | placed)

    @cached_property
    def _invoke(self) -> Callable[..., Any]:
        """`invoke`, under a name that says in the traceback of a crash what was running."""
        name = f"{self.op.name}, kernel {self.kernel.name}" if self.kernel else self.op.name
        return FunctionType(invoke.__code__.replace(co_name=f"<{name}>"), invoke.__globals__)

    def run(self, case: Case, inputs: Sequence[Any] | None = None) -> Any:
        """Run a case, or other NumPy inputs with its attributes, and fetch the result."""
        arrays = list(map(self.put, case.arrays if inputs is None else inputs))
        return self.op.map_result(fetch, self.apply(case, arrays))

    def within_domain(self, case: Case) -> Case:
        """Drop negative integers where they are an error, as they are for NumPy's `power`."""
        if case.dtype is not None and is_signed_integer(case.dtype):
            try:
                self.run(case)
            except ValueError as error:
                if "negative" in str(error):
                    self.report.skip(f"negative integers, which raise: {error}")
                    arrays = [x if x is None else np.asarray(abs(x)) for x in case.arrays]
                    return Case(case.call, arrays)
            except Exception:  # the check itself reports it
                pass
        return case

    def note(self, check: str, case: Case, error: Exception) -> None:
        """Report what went wrong in a case, as a failure or as something that is missing."""
        is_partial_backend = type(error) is NotFound and self.backend != HOST
        # An `invoke` may read a value, or call an op whose shape depends on one.
        reads_values = check == "vmap" and type(error) is PreconditionNotMet and self.op.composite
        if isinstance(error, Unimplemented) or is_partial_backend or reads_values:
            self.report.skip(f"{check}: {error}")
            return
        message, argument = str(error), getattr(error, "argument", None)
        if not isinstance(error, Fault):
            message = f"{type(error).__name__}: {error}"
            if isinstance(error, np.linalg.LinAlgError):
                message += ". If these inputs are not valid, describe valid ones under `samples`"
        if guessed := _guessed_attributes(case):
            remedy = f"If {guessed} is not valid, list valid values under `samples`"
            message = f"{message.removesuffix('.')}{'.' * (message[-1:] != '?')} {remedy}"
        kernel = self.kernel
        if kernel is None and case.dtype is not None and not isinstance(error, SpecError):
            kernel = self.kernel_for(case.call)
        failure = Failure(
            self.op.name,
            check,
            message,
            self.report.seed,
            kernel=kernel.name if kernel else None,
            backend=self.backend,
            dtype=None if case.dtype is None else case.dtype.name,
            argument=argument,
            case=case.label,
            cause=None if isinstance(error, Fault) else error,
        )
        self.report.add(failure)

    @contextmanager
    def checking(self, check: str, case: Case) -> Iterator[None]:
        """Count the block as one check, which fails if it raises."""
        try:
            yield
        except Exception as error:
            self.note(check, case, error)
        else:
            self.report.checks[check] += 1


def _guessed_attributes(case: Case) -> str:
    """List the numbers of a case that are neither a default nor given by the spec."""
    values = case.call.attributes
    return ", ".join(
        f"{item.name}={values[item.name]!r}"
        for item in case.op.attributes
        if item.kind in ("int", "float", "scalar")
        and not (item.choices or item.name in hints(case.op).attributes or case.op.is_gradient)
        and not item.is_default(values[item.name])
    )


def fetch(x: Any) -> Any:
    """Copy an array or a Tensor to NumPy."""
    x = plain(x)
    if isinstance(x, np.ndarray | np.generic | int | float | complex):
        return np.array(x)
    return meta_of(x).device.backend.to_host(x)


def named_outputs(op: Op, result: Any) -> dict[str, Any]:
    """Return the arrays of a result by name."""
    named: dict[str, Any] = {}
    for output, value in zip(op.outputs, op.by_output(result), strict=True):
        if output.is_list:
            named |= {f"{output.name}[{i}]": member for i, member in enumerate(value or ())}
        else:
            named[output.name] = value
    return named


def observe(case: Case, result: Any) -> dict[str, Any]:
    """Return what is specified of a result: its arrays, or the op's `invariant` of them."""
    op, invariant = case.op, hints(case.op).invariant
    if invariant is None:
        return {name: y for name, y in named_outputs(op, result).items() if y is not None}
    found = invariant(*op.by_output(op.map_result(wrap, result)), **keywords(invariant, case))
    parts = found if isinstance(found, tuple | list) else [found]
    return {
        f"invariant[{i}]": part if isinstance(part, Tensor) else wrap(part)
        for i, part in enumerate(parts)
    }


def keywords(function: Callable[..., Any], case: Case) -> dict[str, Any]:
    """Return the attributes of a case that a function takes."""
    given = {a.name: case.call.attributes[a.name] for a in case.op.attributes if a.kind != "device"}
    if not given:
        return given
    try:
        parameters = inspect.signature(getattr(function, "function", function)).parameters
    except ValueError as error:  # compiled functions may not say
        if isinstance(error, SpecError):
            raise
        return given
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return given
    return {name: value for name, value in given.items() if name in parameters}
