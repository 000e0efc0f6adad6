"""`capture`: recording a function's device work once for each signature, and replaying it."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from typing import Any, NamedTuple, ParamSpec, TypeVar

from phi.core.devices import failures
from phi.core.devices.backend import HOST, Device, device_of
from phi.core.dispatch import launch, registry
from phi.core.errors import InvalidArgument, InvalidType, warn
from phi.core.recording import Graph, Recorder
from phi.core.tensor import Tensor, is_constant, plain
from phi.core.trace import Trace, innermost
from phi.transforms import containers
from phi.transforms.reachable import reachable
from phi.transforms.replaying import Arguments, Replay, copied

_P = ParamSpec("_P")
_R = TypeVar("_R")


def capture(function: Callable[_P, _R], *, max_graphs: int = 16) -> Callable[_P, _R]:
    """Make a function that replays the GPU work of `function` as one CUDA graph.

    The first call with each signature runs `function`, and then records it. The signature is the
    shapes and dtypes of the GPU arrays, and the types and values of all other arguments. What the
    function reads from elsewhere is fixed by the recording, except the contents of GPU arrays.
    The `max_graphs` most recently used graphs are kept, each with its memory.

    Without GPU arguments, or inside another transform, the function simply runs.
    """
    if not callable(function):
        raise InvalidType(f"capture: expected a function, got {type(function).__name__}")
    if not isinstance(max_graphs, int) or max_graphs < 1:
        raise InvalidArgument(f"capture: max_graphs must be a positive int, got {max_graphs!r}")
    graphs = _Graphs(function, max_graphs)

    @functools.wraps(function, updated=())
    def captured(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        # A profile times each kernel, so it has to see them run.
        is_watched = innermost.get() or launch.instrument
        device = None if is_watched else _device_of_constants((args, kwargs))
        if device is None:
            return function(*args, **kwargs)
        result: _R = device.run(graphs.call, device, args, kwargs)
        return result

    return captured


def _device_of_constants(call: Any) -> Device | None:
    """Return the arguments' device, or None if that is the host or any is being traced."""
    devices = set()
    for leaf in containers.leaves(call):
        if not is_constant(leaf):
            return None
        device = leaf._meta.device if leaf.__class__ is Tensor else device_of(leaf)
        if device is not None and device.backend.name != HOST:
            devices.add(device)
    if len(devices) > 1 and any(device.run(device.backend.graph_type) for device in devices):
        places = " and ".join(sorted(map(str, devices)))
        raise InvalidArgument(f"capture: a graph runs on one device, but got arrays on {places}")
    return next(iter(devices), None)


class _Entry(NamedTuple):
    """A replay, or None if the function must run, and the state of things that it rests on."""

    replay: Replay | None
    kernels: int
    tensors: list[tuple[Tensor, Any]]

    def is_current(self) -> bool:
        return self.replay is None or (
            self.kernels == registry.version() and _are_unchanged(self.tensors)
        )


def _are_unchanged(tensors: list[tuple[Tensor, Any]]) -> bool:
    return all(x._value is value for x, value in tensors)


class _Graphs:
    """The recordings of one function, least recently used first."""

    def __init__(self, function: Callable[..., Any], limit: int) -> None:
        self._function, self._limit = function, limit
        self._entries: dict[Hashable, _Entry] = {}
        self._lock = threading.Lock()

    def call(self, device: Device, args: Any, kwargs: Any) -> Any:
        graph_type = device.backend.graph_type()
        if graph_type is None:
            return self._function(*args, **kwargs)
        given = Arguments((args, kwargs), device)
        key = given.key, graph_type.overlaps(given.arrays), failures.policy.get().mode
        with self._lock:
            if entry := self._entries.pop(key, None):
                self._entries[key] = entry
        if entry and entry.is_current():
            return entry.replay(given) if entry.replay else self._function(*args, **kwargs)
        graph = graph_type()
        # Under a trace, a captured function inside this one simply runs.
        with Trace(), getattr(graph, "preparing", nullcontext)():
            result, entry = self._run_and_record(device, (args, kwargs), given, graph)
        self._store(key, entry)
        return result

    def _run_and_record(
        self, device: Device, call: Any, given: Arguments, graph: Graph
    ) -> tuple[Any, _Entry]:
        """The run compiles the kernels and is this call's only effect, since recording has none."""
        leaves = containers.leaves(call)
        roots = [self._function, *filter(callable, containers.parts(call))]
        arrays, tensors = reachable(roots, device.backend)
        values = [(x, x._value) for x in tensors]
        result = self._function(*call[0], **call[1])
        just_run = _Entry(None, 0, [])
        if not all(map(is_constant, tensors)):
            return result, just_run
        is_same = list(map(id, leaves)) == list(map(id, containers.leaves(call)))
        if not (is_same and Arguments(call, device).key == given.key and _are_unchanged(values)):
            warn(
                "capture: the function changes a list, dict or NumPy array among its arguments, or "
                "a Tensor from outside, so it runs without a graph; return the new values instead"
            )
            return result, just_run
        version = registry.version()
        replay = Replay(self._function, call, given, Recorder(device, graph))
        # Once more, for what the run has left in caches.
        replay.graph.keep(arrays, list(map(plain, tensors)), reachable(roots, device.backend)[0])
        return copied(result, device), _Entry(replay, version, values)

    def _store(self, key: Hashable, entry: _Entry) -> None:
        with self._lock:
            self._entries[key] = entry
            is_full = len(self._entries) > self._limit
            dropped = self._entries.pop(next(iter(self._entries))) if is_full else None
        if dropped and dropped.replay:
            warn(
                f"capture: more than {self._limit} signatures, so a graph is dropped; pass numbers "
                "and NumPy arrays that vary as GPU arrays, or raise max_graphs"
            )
