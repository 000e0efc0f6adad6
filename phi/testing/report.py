"""What a check found: its failures, what it ran, and what it had to leave out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

from phi.core import dtypes
from phi.core.errors import SpecError

MAX_SHOWN = 8


@dataclass(frozen=True)
class Failure:
    """One fault. `check` names the kind of check, and `case` the arguments that showed it."""

    op: str
    check: str
    message: str
    seed: int
    kernel: str | None = None
    backend: str | None = None
    dtype: str | None = None
    argument: str | None = None
    case: str | None = None
    cause: Exception | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        facts = [self.kernel and f"kernel {self.kernel}", self.backend, self.dtype]
        where = ", ".join(filter(None, facts))
        head = f"{self.op}: {self.check} check failed" + (f" ({where})" if where else "")
        problem = f"{self.argument}: {self.message}" if self.argument else self.message
        return "\n    ".join([head, problem, *([f"with {self.case}"] if self.case else [])])


@dataclass
class Report:
    """The outcome for one op.

    `checks` counts the passes of each kind of check. `kernels` holds `(op, kernel, backend,
    dtype)` for each kernel that ran, and `unchecked` says what was left out and why.
    """

    op: str
    seed: int
    failures: list[Failure] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    checks: Counter[str] = field(default_factory=Counter)
    kernels: set[tuple[str, str, str, str]] = field(default_factory=set)

    @property
    def ok(self) -> bool:
        """Whether something ran and nothing failed."""
        return bool(self.checks) and not self.failures

    def skip(self, reason: str) -> None:
        """Note something that could not be checked."""
        if reason not in self.unchecked:
            self.unchecked.append(reason)

    def add(self, failure: Failure) -> None:
        """Note a fault, unless another case has already shown it."""
        if _identity(failure) not in map(_identity, self.failures):
            self.failures.append(failure)

    def as_dict(self) -> dict[str, Any]:
        """Return the report as plain data, for JSON."""
        names = [item.name for item in fields(Failure) if item.compare]
        keys = ("op", "kernel", "backend", "dtype")
        return {
            "op": self.op,
            "ok": self.ok,
            "seed": self.seed,
            "failures": [{name: getattr(f, name) for name in names} for f in self.failures],
            "unchecked": self.unchecked,
            "checks": dict(self.checks),
            "kernels": [dict(zip(keys, kernel, strict=True)) for kernel in sorted(self.kernels)],
        }

    def __str__(self) -> str:
        lines = list(map(str, self.failures[:MAX_SHOWN]))
        if len(self.failures) > MAX_SHOWN:
            lines.append(f"... and {len(self.failures) - MAX_SHOWN} more failures")
        if self.failures:
            lines += self._dtype_remedies()
            lines.append(
                f"To reproduce: phi.testing.check_op({self.op!r}, seed={self.seed}), "
                f"or phi check with --seed {self.seed}"
            )
        else:
            lines.append(f"{self.op}: {self.checks.total()} checks passed")
        return "\n".join([*lines, *(f"    not checked: {reason}" for reason in self.unchecked)])

    def _dtype_remedies(self) -> Iterator[str]:
        """Point out the kernels that work, but claim dtypes for which they cannot even run."""
        for key in dict.fromkeys((f.op, f.kernel, f.backend) for f in self.failures):
            failed = [f for f in self.failures if (f.op, f.kernel, f.backend) == key]
            unfit = {f.dtype for f in failed if f.dtype and f.check in ("run", "infer_meta")}
            sound = {ran[3] for ran in self.kernels if ran[:3] == key} - {f.dtype for f in failed}
            if unfit and sound:
                yield (
                    f"If kernel {key[1]} is not meant for {dtypes.describe(unfit)}, name the "
                    "dtypes that it takes: `dtypes=` in register_kernel, or `dtypes:` in the spec"
                )


class CheckError(AssertionError):
    """An op failed its check. `report` has every failure."""

    def __init__(self, report: Report) -> None:
        super().__init__(str(report))
        self.report = report

    def __str__(self) -> str:
        return str(self.report)

    def __reduce__(self) -> tuple[Any, ...]:
        return error_for, (self.report,)


class _BrokenSpecError(CheckError, SpecError):
    """A check that failed at a line of the spec, such as a module that does not import."""


def error_for(report: Report) -> CheckError:
    """Return the error for a failed report. It is also a SpecError if the spec is to blame."""
    causes = [failure.cause for failure in report.failures if failure.cause]
    mistake = next((cause for cause in causes if isinstance(cause, SpecError)), None)
    error = _BrokenSpecError(report) if mistake else CheckError(report)
    if mistake:
        vars(error).update(vars(mistake))
    error.__cause__ = mistake or next(iter(causes), None)
    return error


def _identity(failure: Failure) -> tuple[str | None, ...]:
    return failure.check, failure.kernel, failure.backend, failure.dtype, failure.argument
