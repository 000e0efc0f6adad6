"""`autotune`: choosing among kernels by measurement."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from contextvars import Context
from pathlib import Path
from typing import Any, NamedTuple, Self

from phi.core.dispatch import conversion, registry, selection
from phi.core.errors import InvalidArgument
from phi.core.records.call import Call
from phi.core.records.kernel import Kernel
from phi.testing.cases import Case
from phi.testing.report import Report
from phi.testing.routes import Route, fetch
from phi.tuning import timing

_FORMAT = 1
_MARGIN = 0.95  # a smaller gain on the default is noise


class Tuned(NamedTuple):
    """The kernel chosen for a call, the seconds that each took, and why any other was rejected."""

    kernel: str
    seconds: dict[str, float]
    rejected: dict[str, str]


class autotune:
    """In a `with` block, and in every thread, run the fastest kernel that agrees with the default.

    The first call with some shapes, dtypes and attributes times each kernel that accepts it. The
    results are kept in `choices`, and hold whenever this object's block is entered. With a `path`
    they are read from that file, if it exists, and new ones are saved to it when the block ends.
    With `measure=False` only the file's choices are used, and other calls run as usual.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, *, measure: bool = True) -> None:
        self.choices: dict[str, Tuned] = {}
        self._path, self._measures = path, measure
        self._blocks: list[ExitStack] = []
        if path is not None and (Path(path).exists() or not measure):
            self.choices = _read(Path(path))
        self._saved = dict(self.choices)

    def __enter__(self) -> Self:
        block = ExitStack()
        block.enter_context(selection.in_force(selection.tuners, self))
        self._blocks.append(block)
        return self

    def __exit__(self, *exception: object) -> None:
        self._blocks.pop().close()
        if self._path is not None and self.choices != self._saved:
            self._saved = dict(self.choices)
            self.save(self._path)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the choices as JSON, for `autotune(path)` to read."""
        choices = {key: tuned._asdict() for key, tuned in sorted(self.choices.items())}
        partial = Path(f"{os.fspath(path)}.{os.getpid()}.part")  # no reader may see half a file
        partial.parent.mkdir(parents=True, exist_ok=True)
        partial.write_text(json.dumps({"format": _FORMAT, "choices": choices}, indent=2) + "\n")
        partial.replace(path)

    def choice(self, call: Call, backend: str) -> selection.Choice | None:
        """Return what was chosen for such a call, unless other kernels accept it by now."""
        tuned = self.choices.get(_key(call, backend))
        kernels = _candidates(call, backend) if tuned else {}
        if not tuned or kernels.keys() != {*tuned.seconds, *tuned.rejected}:
            return None

        def remark(kernel: Kernel) -> str:
            name = next(name for name, other in kernels.items() if other is kernel)
            if name in tuned.rejected:
                return f"autotune rejected it: {tuned.rejected[name]}"
            return f"autotune measured {timing.readable(tuned.seconds[name])}"

        return selection.Choice(kernels[tuned.kernel], "autotune", remark)

    def prepare(self, call: Call, inputs: Sequence[Any]) -> None:
        """Measure a call, if that is safe and there is anything to choose."""
        backend = call.device.backend
        if self._measures and call.op.is_pure and not selection.imposed(call, backend.name):
            kernels = _candidates(call, backend.name)
            if len(kernels) > 1 and not backend.is_recording():
                # A new context has no `errstate` and lends no memory. The real call will raise.
                with suppress(Exception):
                    tuned = Context().run(_measured, call, inputs, kernels)
                    self.choices[_key(call, backend.name)] = tuned
                    registry.invalidate([call.op])


def _measured(call: Call, inputs: Sequence[Any], kernels: dict[str, Kernel]) -> Tuned:
    inputs = [conversion.converted(call, position, x) for position, x in enumerate(inputs)]
    case = Case(call, [None if x is None else fetch(x) for x in inputs])
    whole = Route(Report(call.op.name, 0), call.op, call.device)
    routes = {name: whole.only(kernel) for name, kernel in kernels.items()}
    seconds, rejected = timing.time_routes(routes, case, inputs)
    default, fastest = next(iter(seconds)), min(seconds, key=seconds.__getitem__)
    is_clear = seconds[fastest] < _MARGIN * seconds[default]
    return Tuned(fastest if is_clear else default, seconds, rejected)


def _key(call: Call, backend: str) -> str:
    return f"{backend} {call.op.name} {timing.spelt(call)}"


def _candidates(call: Call, backend: str) -> dict[str, Kernel]:
    kernels = list(selection.candidates(call, backend))
    return dict(zip(timing.numbered(kernel.name for kernel in kernels), kernels, strict=True))


def _read(path: Path) -> dict[str, Tuned]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != _FORMAT:
            raise ValueError(f"its format is {stored['format']!r}, not {_FORMAT}")
        choices = {}
        for key, item in stored["choices"].items():
            seconds = {name: float(value) for name, value in item["seconds"].items()}
            if item["kernel"] not in seconds:
                raise ValueError(f"{item['kernel']!r} was not timed for {key}")
            choices[key] = Tuned(item["kernel"], seconds, dict(item["rejected"]))
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise InvalidArgument(
            f"autotune: {path} is not a file of choices ({type(error).__name__}: {error}); "
            "delete it to measure again"
        ) from None
    return choices
