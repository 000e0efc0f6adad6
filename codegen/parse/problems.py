"""Collecting every mistake in a spec, so that one pass reports them all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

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


@contextmanager
def located(location: Location, prefix: str = "") -> Iterator[None]:
    """Pin a mistake that is raised in a `with` block to a line, and let it go on as an error."""
    try:
        yield
    except Mistake as mistake:
        raise location.error(f"{prefix}{mistake}") from None


class Problems:
    """The errors and warnings so far. `op` names the entry that is being read."""

    def __init__(self) -> None:
        self.errors: list[SpecError] = []
        self.warnings: list[SpecError] = []
        self.op: str | None = None

    def add(self, error: SpecError, *, is_warning: bool = False) -> None:
        """Note an error. A warning is one that matters only if the op is used in a certain way."""
        error.op = error.op or self.op
        (self.warnings if is_warning else self.errors).append(error)

    @contextmanager
    def at(self, location: Location) -> Iterator[None]:
        """Note a mistake that is raised in a `with` block, and carry on after the block."""
        try:
            yield
        except Mistake as mistake:
            for message in mistake.args:
                self.add(location.error(message))
        except SpecError as error:
            self.add(error)
