"""One recording of a function, and the copies and checks round each replay of it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import accumulate, pairwise, takewhile
from traceback import walk_tb
from typing import Any

import numpy as np

from phi.core import indexing
from phi.core.devices import failures
from phi.core.devices.backend import HOST, Device, device_of
from phi.core.dispatch import registry
from phi.core.dispatch.keys import constant_key, keys
from phi.core.errors import InvalidArgument, PhiError, Unimplemented
from phi.core.recording import Check, Recorder
from phi.core.tensor import Tensor, plain, wrap
from phi.transforms import containers


class Inputs:
    """What a replay copies in."""

    def __init__(self, arrays: Iterable[Any] = ()) -> None:
        self.arrays, self.tensors = list(arrays), list[Tensor]()


class Arguments(Inputs):
    """A call's arrays on one device, each listed once, and a key for all that a replay rests on."""

    def __init__(self, tree: Any, device: Device) -> None:
        super().__init__()
        self._backend = device.backend
        self._numbers: dict[int, int] = {}
        self.key = containers.structure(tree, self._describe, self._describe)

    def _describe(self, value: Any) -> Hashable:
        cls, backend = value.__class__, self._backend
        if not (value._meta.device.backend is backend if cls is Tensor else backend.owns(cls)):
            return constant_key(value)
        if id(value) in self._numbers:
            return self._numbers[id(value)]
        self._numbers[id(value)] = len(self._numbers)
        (self.tensors if cls is Tensor else self.arrays).append(value)
        return keys[cls](value)


class _Checks:
    """Checks whose statuses the graph gathers in one array, with one flag for them all."""

    def __init__(self, device: Device, checks: list[Check]) -> None:
        self._device, self._checks = device, checks
        self._context = device.backend.context("capture", device, ())
        ends = list(accumulate((check.status.size for check in checks), initial=0))
        self._places = [slice(*pair) for pair in pairwise(ends)]
        dtype = np.result_type(*{check.status.dtype for check in checks})
        self._gathered = device.backend.xp.empty(ends[-1] + 1, dtype)
        for check, place in zip(checks, self._places, strict=True):
            self._gathered[place].reshape(check.status.shape)[...] = check.status
        self._gathered[-1] = self._gathered[:-1].any()

    def run(self, gathered: Any = None) -> None:
        """Wait for the replay, and raise for the first check that failed."""
        to_host = self._device.backend.to_host
        gathered = self._gathered if gathered is None else gathered
        if not to_host(gathered[-1]):
            return
        statuses = to_host(gathered)
        for check, place in zip(self._checks, self._places, strict=True):
            if statuses[place].any():
                status = statuses[place].reshape(check.status.shape)
                check.fail(status, *map(to_host, check.evidence))

    def for_later(self) -> Callable[[], None]:
        """Return `run` for this replay's statuses, which the next replay overwrites."""
        run = partial(self.run, self._gathered.copy())
        return self._context.after_pending_work(run)


class Replay:
    """A function's work for one signature. The device must be current."""

    _result: Any

    def __init__(
        self, function: Callable[..., Any], call: Any, given: Inputs, recorder: Recorder
    ) -> None:
        self._device, self.graph = recorder.device, recorder.graph
        self._may_run_again, self._kept = recorder.may_run_again, recorder.kept
        self._arrays = self.graph.inputs_like(given.arrays)
        self._tensors = [self.graph.inputs_like([plain(x)])[0] for x in given.tensors]
        wrapped = list(map(wrap, self._tensors))
        pairs = zip([*given.arrays, *given.tensors], [*self._arrays, *wrapped], strict=True)
        stand_ins = {id(x): stand_in for x, stand_in in pairs}
        args, kwargs = containers.map_leaves(lambda x: stand_ins.get(id(x), x), call)
        try:
            with self.graph.recording():
                # Nothing tells whether the array library's own calls write to an argument.
                self._before = [] if self._may_run_again else [x.copy() for x in self._arrays]
                self._record(partial(function, *args, **kwargs), recorder)
        except (MemoryError, PhiError):
            raise
        except Exception as error:  # the function has just run, so recording is to blame
            raise Unimplemented(_why_not(error)) from error
        self._result = containers.map_leaves(self._as_output, self._result)
        self._rebound = [
            (position, plain(x))
            for position, x in enumerate(wrapped)
            if plain(x) is not self._tensors[position]
        ]
        # A plan owns what its kernel has prepared, and a kernel its code.
        self.graph.keep([(op.plans, op.kernels) for op in registry.all_ops()])

    def _record(self, run: Callable[[], Any], recorder: Recorder) -> None:
        policy = failures.Policy(failures.policy.get().mode, [], recorder)
        with failures.using(policy):
            self._result = run()
        at_once, recorder.checks = recorder.checks, []
        for hand_over in policy.deferred:  # those that are left to the caller's "defer" block
            hand_over()
        self._at_once, self._deferred = (
            _Checks(self._device, checks) if checks else None
            for checks in (at_once, recorder.checks)
        )

    def _as_output(self, value: Any) -> Any:
        if value.__class__ is Tensor and value.requires_grad:
            raise Unimplemented(
                "capture: a result requires a gradient, which .backward() could not follow "
                "through a replay; return its .detach(), or use phi.value_and_grad inside"
            )
        device = device_of(plain(value))
        if device is None or device.backend.name == HOST:
            constant_key(value)
        elif device != self._device:
            raise InvalidArgument(f"capture: a result is on {device}, not on {self._device}")
        return wrap(value) if value.__class__ is Tensor else value

    def __call__(self, given: Inputs) -> Any:
        """Replay on these arguments. Return results of the caller's own, or None if it gave up."""
        graph = self.graph
        with graph.turn():
            for own, x in zip(self._arrays, given.arrays, strict=True):
                own[...] = x
            for own, x in zip(self._tensors, given.tensors, strict=True):
                own[...] = plain(x)
            graph.launch()
            result = copied(self._result, self._device)
            if self._may_run_again and graph.has_given_up():
                return None
            if self._at_once:
                self._at_once.run()
            if self._deferred:
                failures.policy.get().deferred.append(self._deferred.for_later())
            for before, after, x in zip(self._before, self._arrays, given.arrays, strict=False):
                graph.copy_changes(before, after, x)
            for position, value in self._rebound:
                given.tensors[position]._rebind(wrap(value.copy()))
        return result


def copied(result: Any, device: Device) -> Any:
    """Return a result with each array in new memory."""

    def copy(value: Any) -> Any:
        cls = value.__class__
        if cls is Tensor:
            return Tensor(plain(value).copy(), value._meta, Tensor._base_trace, None)
        return value.copy() if cls is np.ndarray or device.backend.owns(cls) else value

    return containers.map_leaves(copy, result)


def _why_not(error: Exception) -> str:
    """Name the op that failed to record or, if there was none, the line of the function."""
    names = {getattr(op.function, "__code__", None): op.name for op in registry.all_ops()}
    frames = list(walk_tb(error.__traceback__))
    remedy = "call it outside the captured function"
    # The user wrote x[mask], and not the ops that indexing calls.
    outer = takewhile(lambda frame: frame[0].f_globals is not vars(indexing), frames)
    if ops := [names[frame.f_code] for frame, _ in outer if frame.f_code in names]:
        subject = ops[0] + (f", which calls {ops[-1]}," if ops[-1] != ops[0] else "")
        return f"capture: the op {subject} cannot be captured for these inputs ({error}); {remedy}"
    places = [
        f"{frame.f_code.co_filename}:{line}"
        for frame, line in frames
        if not frame.f_globals.get("__name__", "").startswith(("phi.", "cupy", "contextlib"))
    ]
    return (
        f"capture: {f'the code at {places[-1]}' if places else 'the function'} cannot be captured "
        f"({error}). Nothing may wait for the device, as .item(), `if x` and x[mask] do; use "
        f"phi.where, bring constants in with phi.tensor, or {remedy}"
    )
