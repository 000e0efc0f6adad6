"""What happens when some matrices of a batch fail, and which op an error names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from phi.core.errors import InvalidArgument, LinAlgError, PhiError, SpecError, suggest
from phi.core.recording import Recorder

Mode = Literal["raise", "nan", "defer"]


class Policy(NamedTuple):
    """The mode in force, and under "defer" the checks that wait for the end of the block."""

    mode: Mode
    deferred: list[Callable[[], None]]
    # Set while `phi.capture` records. It takes the checks that would have to read its device.
    recorder: Recorder | None = None


_DEFAULT = Policy("raise", [])
policy = ContextVar("linalg_policy", default=_DEFAULT)
# The ops that are running other ops, outermost first. Work that is put off must keep these.
callers: ContextVar[tuple[str, ...]] = ContextVar("callers", default=())
# For each branch under vmap that is running, innermost first, the items that take it. The others
# hold copies, and are not reported.
_active_items: ContextVar[tuple[NDArray[Any], ...]] = ContextVar("active_items", default=())


@contextmanager
def errstate(*, linalg: Mode = "raise") -> Iterator[None]:
    """Choose, for this thread, how ops report matrices that they cannot process.

    "raise" raises `LinAlgError` at once. "nan" fills the bad items with NaN and never waits for
    the device. "defer" does the same, and raises for the first failed call when the block ends.
    """
    if linalg not in get_args(Mode):
        raise InvalidArgument(f"errstate: unknown mode {linalg!r}{suggest(linalg, get_args(Mode))}")
    current = Policy(linalg, [], policy.get().recorder)
    with using(current):
        yield
    for check in current.deferred:
        check()


@contextmanager
def using(current: Policy) -> Iterator[None]:
    """Put a policy in force for a block, and leave its deferred checks to the caller."""
    token = policy.set(current)
    try:
        yield
    finally:
        policy.reset(token)


def on_behalf_of(ops: tuple[str, ...], function: Callable[..., Any], *args: Any) -> Any:
    """Call a function that does the work of these ops, so that its errors begin with their names.

    A built-in op's name replaces those of its parts. A library's op keeps them, for its author.
    """
    token = callers.set(callers.get() + ops)
    try:
        return function(*args)
    except PhiError as error:
        for op in () if isinstance(error, SpecError) else reversed(ops):
            if not (message := str(error)).startswith(f"{op}: "):
                fact = message if "." in op else re.sub(r"^\w+: ", "", message)
                error.args = (f"{op}: {fact}",)
        raise
    finally:
        callers.reset(token)


def for_later(check: Callable[..., None]) -> Callable[..., None]:
    """Return a check that will name the ops that are running now."""
    return partial(on_behalf_of, callers.get(), for_items, _active_items.get(), check)


def for_items(masks: tuple[NDArray[Any], ...], function: Callable[..., Any], *args: Any) -> Any:
    """Call a function whose batches begin with these items, flattened. Report only those marked."""
    token = _active_items.set(masks + _active_items.get())
    try:
        return function(*args)
    finally:
        _active_items.reset(token)


def raise_if_failed(op: str, status: NDArray[Any], reason: Callable[[int], str]) -> None:
    """Raise for the non-zero items of `status`, which has the batch shape."""
    if not status.any():
        return
    for active in _active_items.get():
        if status.shape[:1] == (active.size,):
            status = status.reshape(active.shape + status.shape[1:])
            status = (status.T * active.T).T if status[active].any() else status
    indices = [tuple(index) for index in np.argwhere(status).tolist()]
    first = indices[0]
    subject = f"matrix {list(first)} of the batch" if first else "the matrix"
    message = f"{op}: {subject} {reason(int(status[first]))}"
    if len(indices) > 1:
        message += f"; {len(indices) - 1} more failed, see .indices"
    if status.size > 1:
        message += '. Under phi.errstate(linalg="nan") the other results are kept'
    raise LinAlgError(message, indices)
