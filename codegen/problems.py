"""Collecting every mistake in a spec, so that one pass reports them all."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from phi.codegen.model import Location
from phi.core.errors import SpecError


class Mistake(Exception):
    """Raised by code that parses a piece of text and does not know where it stands."""


class Problems:
    """The errors and warnings so far. `op` names the entry that is being read."""

    def __init__(self) -> None:
        self.errors: list[SpecError] = []
        self.warnings: list[SpecError] = []
        self.op: str | None = None

    def add(self, errors: Iterable[SpecError]) -> None:
        """Note some errors."""
        for error in errors:
            error.op = error.op or self.op
            self.errors.append(error)

    def warn(self, warning: SpecError) -> None:
        """Note something that matters only if the op is used in a certain way."""
        warning.op = warning.op or self.op
        self.warnings.append(warning)

    def at(self, location: Location) -> _Guard:
        """Note a mistake that is raised in a `with` block, and carry on after the block."""
        return _Guard(self, location)


class _Guard(NamedTuple):
    problems: Problems
    location: Location

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, Mistake):
            error = self.location.error(str(error))
        if isinstance(error, SpecError):
            self.problems.add([error])
        return isinstance(error, SpecError)
