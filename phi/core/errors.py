"""Phi's exception classes, each also the matching built-in."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise

import numpy as np


class PhiError(Exception):
    """The base of every error that Phi raises."""


class InvalidArgument(PhiError, ValueError):
    """An argument has the wrong shape, value or device."""


class InvalidType(PhiError, TypeError):
    """An argument has the wrong type."""


class OutOfRange(InvalidArgument, IndexError):
    """An index or axis lies outside the array."""


class NotFound(PhiError, LookupError, RuntimeError):
    """No op, backend or kernel answers to a name or key."""


class AlreadyExists(PhiError, RuntimeError):
    """A registration clashes with an earlier one."""


class PreconditionNotMet(PhiError, RuntimeError):
    """The arguments are well formed, but the operation cannot go ahead."""


class Unimplemented(PhiError, NotImplementedError):
    """The op has no rule for what was asked."""


class Unavailable(PhiError, RuntimeError):
    """A backend or device cannot be used on this machine."""


class WrongDtype(InvalidArgument, InvalidType):
    """An input of fixed dtype, such as pivots, has another one."""


class UnsupportedDtype(NotFound, InvalidType):
    """No backend has a kernel for the dtype of a call."""


class LinAlgError(PreconditionNotMet, np.linalg.LinAlgError):
    """Some matrices of a batch could not be processed. `indices` lists them all."""

    def __init__(self, message: str, indices: Iterable[tuple[int, ...]] = ()) -> None:
        super().__init__(message)
        self.indices = list(indices)


class SpecError(PhiError, ValueError):
    """A mistake in a spec file. `others` holds the further mistakes found in the same pass."""

    def __init__(
        self, message: str, file: str | None = None, line: int | None = None, op: str | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.op = op
        self.others: Sequence[SpecError] = ()

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        own = ": ".join(part for part in (place, self.op, self.message) if part)
        return "\n".join([own, *map(str, self.others)])


_FEW = 24
_SEARCH_LIMIT = 300_000
_searched: ContextVar[list[int] | None] = ContextVar("searched", default=None)


@contextmanager
def limited_suggestions() -> Iterator[None]:
    """Give up after many searches of long lists, so that n mistakes in n ops take linear time."""
    token = _searched.set([0])
    try:
        yield
    finally:
        _searched.reset(token)


def suggest(name: object, known: Iterable[str]) -> str:
    """End a message about an unknown name with the nearest known one, or a short list of all."""
    import difflib  # only failures pay for the import
    import heapq

    searched = _searched.get() or [0]
    if searched[0] > _SEARCH_LIMIT:
        return ""
    names, text = sorted(set(known)), str(name)[:200]
    searched[0] += max(len(names) - 2 * _FEW, 0)
    pairs = set(pairwise(f" {text} "))

    def likeness(other: str) -> float:
        return len(pairs.intersection(pairwise(f" {other} "))) / (len(text) + len(other) + 1)

    likely = heapq.nlargest(_FEW, names, key=likeness)  # difflib is too slow for them all
    if nearest := difflib.get_close_matches(text, likely, n=1):
        return f"; did you mean {nearest[0]!r}?"
    return f"; expected one of: {', '.join(names)}" if 0 < len(names) <= _FEW else ""


def warn(message: str) -> None:
    """Give a RuntimeWarning at the line from which the user's code called Phi."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("phi.", "phi_library_")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)
