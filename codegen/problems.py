"""Collecting every mistake in a spec, so that one pass reports them all."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from phi.codegen.model import Location
from phi.core.errors import SpecError


class Mistake(Exception):
    """Raised by code that parses a piece of text and does not know where it stands.

    It holds one message for each thing that is wrong with that text.
    """

    def __str__(self) -> str:
        return "; ".join(self.args)


def raise_any(messages: Iterable[str]) -> None:
    """Raise the mistakes that were found in one piece of text, if there are any."""
    if found := tuple(dict.fromkeys(messages)):
        raise Mistake(*found)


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
            self.problems.add(map(self.location.error, error.args))
        elif isinstance(error, SpecError):
            self.problems.add([error])
        return isinstance(error, Mistake | SpecError)
