"""Work that is done at first use, such as an import, and that `fork` must wait for."""

from __future__ import annotations

# Later fork hooks run first. These modules' hooks take locks that an import needs, so they must be
# registered before ours.
import concurrent.futures.thread  # noqa: F401
import os
import threading
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

_Value = TypeVar("_Value")
lock = threading.RLock()
# `fork` waits for these, in order. In the child, nobody could release one that was held.
fork_locks: list[Any] = [lock]
_held = ExitStack()


class lazy_property(cached_property[_Value]):
    """A `cached_property` that is computed under `lock`. In Python 3.11 it holds one of its own."""

    if not TYPE_CHECKING:  # the types are the same

        def __get__(self, instance: Any, owner: Any = None) -> Any:
            with lock:
                return super().__get__(instance, owner)


def _acquire() -> None:
    for each in fork_locks:
        _held.enter_context(each)


def _release() -> None:
    _held.pop_all().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_acquire, after_in_parent=_release, after_in_child=_release)
