"""What `phi.capture` needs of a backend, and what it collects while a function is recorded."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray


class Graph(Protocol):
    """Device work that is recorded once and launched many times. Its device is always current.

    It may also have `preparing()`, a context manager round both the first run and the recording.
    """

    @staticmethod
    def overlaps(arrays: Sequence[Any]) -> Hashable:
        """Describe how arrays share memory."""

    def inputs_like(self, arrays: Sequence[Any]) -> list[Any]:
        """Allocate arrays of these shapes and dtypes, which share memory as these do."""

    def recording(self) -> AbstractContextManager[None]:
        """Record the block's work in place of running it. What it allocates stays reserved."""

    def upload(self, array: NDArray[Any]) -> Any:
        """Bring a constant to the device at once, although work is being recorded."""

    def keep(self, *objects: Any) -> None:
        """Keep objects alive until the last launch has finished."""

    def turn(self) -> AbstractContextManager[None]:
        """Give the block the graph's memory, after any earlier block and the work it queued."""

    def launch(self) -> None:
        """Queue the recorded work."""

    def copy_changes(self, before: Any, after: Any, target: Any) -> None:
        """Write to `target` only those elements of `after` whose bits differ from `before`."""


class Check(NamedTuple):
    """A check that follows a replay. If `status` is not all zero, `fail` gets it and `evidence`."""

    status: Any
    fail: Callable[..., None]
    evidence: tuple[Any, ...] = ()


class Recorder:
    """One recording in progress, during which no value can be read from the device.

    A function that `may_run_again` has no effects, and writes to no argument. So it may record
    fused kernels that can give up, and then the graph must have `has_given_up()`.
    """

    def __init__(self, device: Any, graph: Graph, may_run_again: bool = False) -> None:
        self.device = device
        self.graph: Any = graph
        self.may_run_again = may_run_again
        self.checks: list[Check] = []
        self.kept: list[Any] = []  # compiled programs, whose constants the graph reads
        self._uploaded: dict[int, NDArray[Any]] = {}

    def constant(self, array: NDArray[Any]) -> Any:
        """Return a device copy of a host array, which every replay will read."""
        result = self.graph.upload(array)
        self.graph.keep(result)
        self._uploaded[id(result)] = array.copy()
        return result

    def values_of(self, array: Any) -> NDArray[Any] | None:
        """Return the values of a device array, if they came from the host and so are known."""
        return self._uploaded.get(id(array))
