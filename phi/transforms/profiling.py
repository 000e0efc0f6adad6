"""`profile`: the calls and time of each op and kernel."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from phi.core.devices.context import Context
from phi.core.dispatch import launch, registry
from phi.core.records.kernel import Kernel


class Row(NamedTuple):
    """One kernel's share. `seconds` leaves out the other kernels that it called."""

    op: str
    kernel: str
    backend: str
    calls: int
    seconds: float


@dataclass(eq=False)
class Profile:
    """What ran inside a `with phi.profile()` block."""

    _totals: dict[tuple[str, str, str], tuple[int, float]] = field(default_factory=dict)

    @property
    def rows(self) -> list[Row]:
        """A row for each kernel that ran, slowest first."""
        rows = (Row(*key, *total) for key, total in self._totals.items())
        return sorted(rows, key=lambda row: -row.seconds)

    def __str__(self) -> str:
        cells = [("op", "kernel", "backend", "calls", "ms", "us/call")]
        for *names, calls, seconds in self.rows:
            figures = f"{calls:,}", f"{seconds * 1e3:,.3f}", f"{seconds / calls * 1e6:,.1f}"
            cells.append((names[0], names[1], names[2], *figures))
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        line = "  ".join(
            f"{{:{side}{width}}}" for side, width in zip("<<<>>>", widths, strict=True)
        )
        return "\n".join(line.format(*row) for row in cells)


_lock = threading.Lock()
_active: list[Profile] = []
_thread = threading.local()


@contextmanager
def profile(*, show: bool = True) -> Iterator[Profile]:
    """Count and time the kernels that run in the block, in any thread, and print a table after it.

    The device is waited for round each kernel, so a GPU program runs slower than usual. With
    `show=False` nothing is printed; the result has the same figures in `.rows`.
    """
    result = Profile()
    _set_active(result, True)
    try:
        yield result
    finally:
        _set_active(result, False)
    if show:
        print(result)


def _set_active(result: Profile, is_active: bool) -> None:
    """Timers are built into plans, so that calls pay nothing while no profile is running."""
    with _lock:
        _active.append(result) if is_active else _active.remove(result)
        launch.instrument = _timed if _active else None
        for op in registry.all_ops():
            op.plans = {}


def _timed(run: launch.Runner, kernel: Kernel, ctx: Context) -> launch.Runner:
    key = (kernel.op, kernel.name, kernel.backend)

    def now() -> float:
        ctx.after_pending_work(lambda: None)()
        return time.perf_counter()

    def timed(*inputs: Any) -> Any:
        outer, _thread.inner = getattr(_thread, "inner", 0.0), 0.0
        start = now()
        try:
            return run(*inputs)
        finally:
            elapsed = now() - start
            with _lock:
                for result in _active:
                    calls, seconds = result._totals.get(key, (0, 0.0))
                    result._totals[key] = calls + 1, seconds + elapsed - _thread.inner
            _thread.inner = outer + elapsed

    return timed
