"""Installed plug-ins. They load together when the registry is first used, never on import."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import cache, partial
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from phi.core.loading import lock

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

BACKENDS = "phi.backends"
LIBRARIES = "phi.libraries"


class Plugin(NamedTuple):
    """An entry point, and why it did not load if it did not."""

    group: str
    name: str
    target: str
    problem: str | None


# The module of each library that `phi.load` made. An installed one never takes its place.
loaded: dict[str, str] = {}
# For each group, what installs a plug-in, given its name and a function that imports it.
installers: dict[str, Callable[[str, Callable[[], Any]], None]] = {}
_tried: dict[EntryPoint, Plugin] = {}
_is_loading = _has_finished = False


def load(group: str | None = None) -> None:
    """Load each plug-in, of one group or both, once. Backends go first, since kernels name them.

    Call it without the registry's lock. A plug-in that uses Phi while it loads returns from here
    at once, and another thread waits.
    """
    global _is_loading, _has_finished
    if _has_finished:
        return
    with lock:
        if _is_loading:
            return
        _is_loading, count = True, len(_tried)
        try:
            for entry in _entry_points():
                if group in (None, entry.group):
                    _try(entry)
        finally:
            _is_loading = False
        _has_finished = len(_tried) == len(_entry_points())
        new = list(_tried.values())[count:]
    # Only now, since a filter may turn the first warning into an exception.
    for plugin in (plugin for plugin in new if plugin.problem):
        subject = f"the plug-in {plugin.name} ({plugin.group}: {plugin.target})"
        warnings.warn(f"{subject} was skipped: {plugin.problem}", RuntimeWarning, stacklevel=2)


def load_library(name: str) -> None:
    """Like `load`, but a plug-in that is itself loading gets this library ahead of its turn."""
    load()
    with lock:
        for entry in _entry_points():
            if (entry.group, entry.name) == (LIBRARIES, name):
                _try(entry)


def provides(name: str) -> bool:
    """Tell whether a library of this name is installed, without loading it."""
    return bool(name) and any((e.group, e.name) == (LIBRARIES, name) for e in _entry_points())


def status() -> list[Plugin]:
    """List the installed plug-ins."""
    load()
    return list(_tried.values())


@cache
def _entry_points() -> list[EntryPoint]:
    from importlib.metadata import distributions

    found = {}
    for distribution in distributions():
        try:
            entries = list(distribution.entry_points)
        except (OSError, TypeError, ValueError):  # another package's damaged metadata
            continue
        for entry in entries:
            if entry.group in (BACKENDS, LIBRARIES):
                found[entry.group, entry.name, entry.value] = entry
    return [found[key] for key in sorted(found)]


def _try(entry: EntryPoint) -> None:
    if entry in _tried:
        return
    plugin = _tried[entry] = Plugin(entry.group, entry.name, entry.value, None)
    try:
        installers[entry.group](entry.name, partial(_imported, entry))
    except (Exception, SystemExit) as error:
        _tried[entry] = plugin._replace(problem=f"{type(error).__name__}: {error}")
    except BaseException:  # an interrupt: the next use tries again
        del _tried[entry]
        raise


def _imported(entry: EntryPoint) -> Any:
    """Return what a plug-in offers, or None if it has registered itself."""
    found = entry.load()
    found = found() if callable(found) else found
    return None if isinstance(found, ModuleType) else found
