"""`jit`: tracing a function once for each signature, and running its compiled program."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, ParamSpec, Protocol, TypeVar, cast, overload

import numpy as np

from phi.compiler import signatures
from phi.compiler.signatures import Arguments, Parameters, signature
from phi.compiler.watching import Watch
from phi.core import foreign, hooks, loading
from phi.core.devices import failures
from phi.core.devices.backend import backend_of
from phi.core.dispatch import launch, registry
from phi.core.errors import InvalidType, PreconditionNotMet, warn
from phi.core.meta import Meta
from phi.core.tensor import Tensor, adopted, plain, wrap
from phi.core.trace import innermost
from phi.transforms import carries, containers, primitives
from phi.transforms.custom import Subprogram
from phi.transforms.programs import FlatFunction, Program
from phi.transforms.staging import Staging, is_number, is_staged, may_be_differentiated, stage
from phi.transforms.values import for_caller

_P = ParamSpec("_P")
_R = TypeVar("_R", covariant=True)
_MAX_SIGNATURES = 128
_TRACES_BEFORE_WARNING = 16
_policy, _innermost = failures.policy.get, innermost.get


class Compiled(Protocol[_P, _R]):
    """What `jit` returns."""

    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        """Run the function."""

    def explain(self, *args: _P.args, **kwargs: _P.kwargs) -> str:
        """List the kernels for these arguments, the ops in each, and why any op stayed out."""


class _Entry(NamedTuple):
    """The program for one signature, and the state of things that it rests on."""

    call: Subprogram
    run: FlatFunction
    captured: list[Tensor]
    converters: list[tuple[int, Any]]
    rebuild: Callable[[Sequence[Any]], Any]
    watch: Watch
    kernels: int


def compile_program(program: Program) -> FlatFunction:
    """Return a program as a function of plain arrays: compiled, if their backend can do that."""
    # Loops and branches can nest deeply enough to be traced, and yet too deeply to compile.
    with loading.lock, suppress(RecursionError):
        from phi.compiler.planning import device_for
        from phi.compiler.running import Executable

        if device := device_for(program):
            return Executable(program, device)
    return lambda *values: primitives.returned(program(*values), values)


def _runner(call: Subprogram, values: list[Any], captured: list[Tensor]) -> FlatFunction:
    """Return what runs a program on values like these, once they are converted."""
    tensors = [x for x in values if x.__class__ is Tensor]
    if captured or Meta in map(type, values) or not all(map(signatures.is_plain_tensor, tensors)):
        return lambda *values: call.bind([*values, *captured])
    run = getattr(call.run, "run", call.run)  # which saves a call
    return (lambda *values: list(map(wrap, run(*values)))) if tensors else run


def _inlined(trace: Staging, function: Any, arguments: Arguments) -> Any:
    """Add a function's calls to another's program. As ever, it gets stand-ins of its own."""

    def stand_in(x: Any) -> Any:
        if x.__class__ is Tensor and x._trace.level >= trace.level:
            return wrap(x)
        return trace.as_tensor(x) if x.__class__ is Tensor or backend_of(x.__class__) else x

    def as_array(y: Any) -> Any:
        is_known = y.__class__ is Tensor and y._trace is trace and not is_staged(y)
        return for_caller(plain(y)) if is_known else y

    given = signatures.traced_values(arguments)
    args, kwargs = signatures.with_traced(
        arguments, [x if is_number(x) else stand_in(x) for x in given]
    )
    result = function(*args, **kwargs)
    return result if Tensor in map(type, given) else containers.map_leaves(as_array, result)


class _Traces:
    """The traces of one function."""

    def __init__(self, function: Any, parameters: Parameters) -> None:
        self._function, self._parameters = function, parameters
        self._entries: dict[Hashable, _Entry] = {}
        self._count = 0
        self._latest: dict[str, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _Traces, (self._function, self._parameters)  # machine code stays in its process

    def find(self, args: Any, kwargs: Any, is_bridged: bool = False) -> tuple[Any, list[Any]]:
        """Return a call's entry, or None if it is not to be run here, and its traced arguments.

        A bridge gives Metas for its arrays. Its framework may ask for any gradient later.
        """
        if self._parameters.has_statics:
            args, kwargs = self._parameters.marked(args, kwargs)
        parts, values, is_plain = signature(args, kwargs)
        if not (is_plain or is_bridged):
            if Meta in map(type, values) or foreign.bridge_among(values):
                return None, values
        is_differentiated = bool(not is_plain or _innermost()) and (
            is_bridged or may_be_differentiated(values)
        )
        key = *parts, is_differentiated, (policy := _policy()).mode
        entry = self._entries.get(key)
        if policy.recorder and not is_bridged:
            if entry is None or entry.watch.reads_a_device:
                return None, values  # `capture` cannot wait for a constant, or for a comparison
            policy.recorder.kept.append(entry)
        cause = entry.watch.changed() if entry else None
        if entry is None or cause or entry.kernels != registry.version():
            entry = self._trace((args, kwargs), values, is_differentiated)
            self._store(key, entry)
            self._warn_if_restless(self._parameters.keys_by_name(args, kwargs), cause)
        return entry, values

    def _trace(self, arguments: Arguments, values: list[Any], is_differentiated: bool) -> _Entry:
        version, device = registry.version(), carries.device_among(values)
        metas = [
            x if x.__class__ is Meta else carries.described(x, device, "jit: an argument")
            for x in values
        ]
        watch = Watch(self._function, signatures.static_values(arguments))
        results: list[Any] = []

        def flat(*inputs: Any) -> list[Any]:
            for x, given in zip(inputs, values, strict=True):
                if not getattr(given, "requires_grad", given.__class__ is Meta):
                    x._edge = None
                if not isinstance(given, np.generic):
                    adopted(x)
            args, kwargs = signatures.with_traced(arguments, inputs)
            results[:] = [self._function(*args, **kwargs)]
            return signatures.result_arrays(results[0])

        program, captured = stage(flat, metas, is_differentiated)
        if name := watch.given_traced_value():
            raise PreconditionNotMet(
                f"jit: the function stores a traced value in {name}, which later calls would not; "
                "pass the old value as an argument, and return the new one"
            )
        written = watch.look_again()
        for each in (watch, *(entry.watch for entry in list(self._entries.values()))):
            each.ignore(written)
        call = Subprogram(program, compile_program)
        return _Entry(
            call,
            _runner(call, values, captured),
            captured,
            signatures.converters(values, metas),
            signatures.rebuilder(results[0], has_numbers=Meta not in map(type, values)),
            watch,
            version,
        )

    def _store(self, key: Hashable, entry: _Entry) -> None:
        """A program that reads values of a running transform is of no use after that."""
        with loading.lock:
            if all(x._trace.level == 0 for x in entry.captured):
                self._entries[key] = entry
            if len(self._entries) > _MAX_SIGNATURES:
                del self._entries[next(iter(self._entries))]

    def _warn_if_restless(self, keys: dict[str, Any], cause: str | None) -> None:
        differing = [name for name, key in keys.items() if self._latest.get(name) != key]
        self._latest = keys
        if not (cause or differing):
            return
        self._count += 1
        if self._count == _TRACES_BEFORE_WARNING:
            what = f"{cause}, from outside," if cause else f"the argument {differing[0]}"
            remedy = "as an argument" if cause else "as an array or a number, of a steady shape"
            warn(
                f"jit: {getattr(self._function, '__name__', 'the function')} keeps being traced "
                f"again, this time because {what} changed; pass what varies {remedy}"
            )


@overload
def jit(
    f: Callable[_P, _R],
    static_argnums: int | Iterable[int] = (),
    static_argnames: str | Iterable[str] = (),
) -> Compiled[_P, _R]: ...
@overload
def jit(
    *, static_argnums: int | Iterable[int] = (), static_argnames: str | Iterable[str] = ()
) -> Callable[[Callable[_P, _R]], Compiled[_P, _R]]: ...
def jit(f: Any = None, static_argnums: Any = (), static_argnames: Any = ()) -> Any:
    """Compile a function, with its loops, factorisations and gradients, into fused kernels.

    The function is traced once for each signature: the shapes and dtypes of its arrays, and the
    values of its static arguments. Arrays and numbers are traced. None, strings, dtypes and
    functions are static, and so is any argument that is named here. It is traced again if
    something that it reads from outside has changed. `.explain(*args)` shows the kernels.
    """
    if f is None:
        return functools.partial(
            jit, static_argnums=static_argnums, static_argnames=static_argnames
        )
    if not callable(f):
        raise InvalidType(f"jit: expected a function, got {type(f).__name__}")
    parameters = Parameters(f, static_argnums, static_argnames)
    traces = _Traces(f, parameters)

    @functools.wraps(f, updated=())
    def compiled(*args: Any, **kwargs: Any) -> Any:
        if foreign.is_traced():
            return foreign.call_untraced(compiled, args, kwargs)
        if trace := hooks.staging.get():  # by its module, since a ContextVar cannot be pickled
            return _inlined(trace, f, parameters.marked(args, kwargs))
        if launch.instrument:  # a profile has to see each kernel
            return f(*args, **kwargs)
        entry, values = traces.find(args, kwargs)
        if entry is None:
            if Meta in map(type, values) or not (bridge := foreign.bridge_among(values)):
                return f(*args, **kwargs)
            return bridge.jit(
                foreign.JitCall(f, traces.find, parameters.marked(args, kwargs), values)
            )
        for position, convert in entry.converters:
            values[position] = convert(values[position])
        return entry.rebuild(entry.run(*values))

    def explain(*args: Any, **kwargs: Any) -> str:
        entry, values = traces.find(args, kwargs)
        if entry is None and (bridge := foreign.bridge_among(values)):
            marked, metas = parameters.marked(args, kwargs), bridge.described(values)
            entry = traces.find(*signatures.with_traced(marked, metas), is_bridged=True)[0]
        if entry is None:
            raise InvalidType("jit: explain needs arrays, not Metas")
        describe = getattr(entry.call.run, "describe", None)
        return describe() if describe else "not compiled: the ops run one by one"

    cast(Any, compiled).explain = explain
    return compiled
