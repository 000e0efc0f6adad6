"""`jit`: tracing a function once for each signature, and running its compiled program."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, ParamSpec, Protocol, TypeVar, cast, overload

import numpy as np

from phi.core import foreign, hooks, loading
from phi.core.devices import failures
from phi.core.devices.backend import Device, backend_of
from phi.core.dispatch import launch, registry
from phi.core.dispatch.keys import constant_key, keys
from phi.core.dispatch.operands import WEAK
from phi.core.errors import InvalidArgument, InvalidType, PreconditionNotMet, warn
from phi.core.meta import Meta
from phi.core.tensor import Tensor, wrap
from phi.core.trace import innermost
from phi.transforms import carries, containers, primitives
from phi.transforms.custom import Subprogram
from phi.transforms.programs import FlatFunction, Program, scattered
from phi.transforms.staging import is_number, may_be_differentiated, stage
from phi.transforms.values import as_value

_P = ParamSpec("_P")
_R = TypeVar("_R", covariant=True)
_MAX_SIGNATURES = 128
_TRACES_BEFORE_WARNING = 16
_staging, _policy = hooks.staging.get, failures.policy.get


class Compiled(Protocol[_P, _R]):
    """What `jit` returns."""

    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        """Run the function."""

    def explain(self, *args: _P.args, **kwargs: _P.kwargs) -> str:
        """List the kernels for these arguments, the ops in each, and why any op stayed out."""


class _Entry(NamedTuple):
    """The program for one signature, and the state of things that it rests on."""

    call: Subprogram
    captured: list[Tensor]
    convert: Callable[[Sequence[Any]], Sequence[Any]] | None
    rebuild: Callable[[Sequence[Any]], Any]
    changed: Callable[[], str | None]
    kernels: int


def compile_program(program: Program) -> FlatFunction:
    """Return a program as a function of plain arrays: compiled, if their backend can do that."""
    made = (var for equation in program.equations for var in equation.outputs if var)
    backends = {var.meta.device.backend for var in (*program.inputs, *made, *program.outputs)}
    if len(backends) != 1 or not (backend := backends.pop()).compiler():
        return lambda *values: primitives.returned(program(*values), values)
    with loading.lock:
        from phi.compiler.planning import Plan

        return Plan(program, backend)


class _Traces:
    """The traces of one function."""

    def __init__(self, function: Any, numbers: Iterable[int], names: Iterable[str]) -> None:
        self._function = function
        self._numbers, self._names = _static_arguments(function, numbers, names)
        self._entries: dict[Hashable, _Entry] = {}
        self._count, self._latest = 0, dict[str, Hashable]()

    def call(self, args: Any, kwargs: Any) -> Any:
        # Inside another trace its calls join that program. A profile has to see each kernel.
        if _staging() or launch.instrument:
            return self._function(*args, **kwargs)
        entry, values, has_tensors = self.find(args, kwargs)
        if entry is None:
            return self._function(*args, **kwargs)
        if entry.convert:
            values = entry.convert(values)
        if has_tensors or entry.captured:
            return entry.rebuild(entry.call.bind([*values, *entry.captured]))
        return entry.rebuild(entry.call.run(*values))

    def find(self, args: Any, kwargs: Any) -> tuple[_Entry | None, Any, bool]:
        """Return the entry for a call, its traced arguments, and whether any is a Tensor."""
        key: Any = [x.__class__ is np.ndarray and (x.dtype, x.shape) for x in args]
        values, has_tensors = args, False
        if kwargs or self._numbers or not all(key):
            args, kwargs = self._with_statics(args, kwargs)
            values = []
            key = [containers.structure((args, kwargs), functools.partial(_describe, values))]
            if any(x.__class__ is Meta for x in values):
                return None, values, False
            has_tensors = any(x.__class__ is Tensor for x in values)
        is_differentiated = (has_tensors or bool(innermost.get())) and may_be_differentiated(values)
        key = *key, is_differentiated, _policy().mode
        entry = self._entries.get(key)
        cause = entry and entry.changed()
        if entry is None or cause or entry.kernels != registry.version():
            entry = self._trace(args, kwargs, values, is_differentiated)
            self._note_trace(args, kwargs, cause)
            with loading.lock:
                if all(x._trace.level == 0 for x in entry.captured):
                    self._entries[key] = entry
                if len(self._entries) > _MAX_SIGNATURES:
                    del self._entries[next(iter(self._entries))]
        return entry, values, has_tensors

    def _with_statics(self, args: Any, kwargs: Any) -> tuple[Any, Any]:
        if not (self._numbers or self._names):
            return args, kwargs
        static = [i in self._numbers or i - len(args) in self._numbers for i in range(len(args))]
        args = tuple(_Fixed(x) if flag else x for x, flag in zip(args, static, strict=True))
        return args, {k: _Fixed(x) if k in self._names else x for k, x in kwargs.items()}

    def _trace(self, args: Any, kwargs: Any, values: Any, is_differentiated: bool) -> _Entry:
        from phi.compiler.watching import Watch

        leaves, version = containers.leaves((args, kwargs)), registry.version()
        is_traced, device = list(map(_is_traced, leaves)), carries.device_among(values)
        leaves = [x.value if x.__class__ is _Fixed else x for x in leaves]
        metas = [carries.described(x, device, "jit: an argument") for x in values]
        watch = Watch(self._function, (x for x, f in zip(leaves, is_traced, strict=True) if not f))
        outside, results = [(x, wrap(x)) for x in watch.tensors], []

        def flat(*inputs: Any) -> list[Any]:
            for x, given in zip(inputs, values, strict=True):
                x._edge = x._edge if given.__class__ is Tensor and given.requires_grad else None
            positional, named = containers.with_leaves(
                (args, kwargs), scattered(inputs, is_traced, leaves)
            )
            results[:] = [self._function(*positional, **named)]
            return list(filter(_is_array, containers.leaves(results[0])))

        try:
            program, captured = stage(flat, metas, is_differentiated)
        finally:
            changed = [x._become(before) for x, before in outside if x._value is not before._value]
        if changed:
            raise PreconditionNotMet(
                "jit: the function changes a Tensor from outside in place, which later calls would "
                "not; pass it as an argument, and return its new value"
            )
        watch.forget_changed()
        call, convert = Subprogram(program, compile_program), _converter(values, metas, device)
        return _Entry(call, captured, convert, _rebuilder(results[0]), watch.changed, version)

    def _note_trace(self, args: Any, kwargs: Any, cause: str | None) -> None:
        try:
            names = list(inspect.signature(self._function).parameters)
        except ValueError:
            names = []
        named = {names[i] if i < len(names) else str(i): x for i, x in enumerate(args)} | kwargs
        found = {
            k: containers.structure(x, functools.partial(_describe, [])) for k, x in named.items()
        }
        differing = [name for name, key in found.items() if self._latest.get(name) != key]
        self._count, self._latest = self._count + bool(cause or differing), found
        if self._count == _TRACES_BEFORE_WARNING and (cause or differing):
            what = f"the argument {differing[0]}" if not cause else f"{cause}, from outside,"
            remedy = "as an argument" if cause else "as an array or a number, of a steady shape"
            warn(
                f"jit: {getattr(self._function, '__name__', 'the function')} keeps being traced "
                f"again, this time because {what} changed; pass what varies {remedy}"
            )


class _Fixed:
    """An argument that was named as static. It is a leaf, whatever it holds."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


def _is_array(value: Any) -> bool:
    return isinstance(value, Tensor | np.ndarray | np.generic) or bool(backend_of(value.__class__))


def _is_traced(value: Any) -> bool:
    return value.__class__ in (*WEAK, Meta) or (_is_array(value) and not isinstance(value, str))


def _describe(traced: list[Any], value: Any) -> Hashable:
    """Return a leaf's part of the signature, and note it if it is traced."""
    cls = value.__class__
    if cls in WEAK or cls is np.ndarray or _is_traced(value):
        traced.append(value)
        if cls is Tensor:
            return value._meta._key, value.requires_grad
        return (
            (cls, value.dtype, value.shape)
            if isinstance(value, np.ndarray)
            else (cls, keys[cls](value))
        )
    is_named, value = cls is _Fixed, value.value if cls is _Fixed else value
    try:
        return containers.structure(value, constant_key)
    except InvalidType:
        foreign.refuse(cls, "jit: an argument is", "convert it first")
        if (is_named or callable(value)) and isinstance(value, Hashable):
            return cls, value
    problem = "cannot be static, since it has no hash" if is_named else "cannot be traced"
    raise InvalidType(
        f"jit: a {type(value).__name__} {problem}; pass arrays and numbers, in tuples, lists, dicts "
        "and dataclasses, or name a hashable argument in static_argnames"
    )


def _converter(values: Sequence[Any], metas: Sequence[Meta], device: Device) -> Any:
    """Return what makes each argument an array of its Meta, or None if all are that already."""

    def from_number(x: Any, meta: Meta) -> Any:
        try:
            return device.run(device.backend.from_scalar, x, meta.dtype)
        except OverflowError:
            raise InvalidArgument(
                f"jit: {x} does not fit int64; name it in static_argnames"
            ) from None

    steps = [
        (
            i,
            from_number if x.__class__ in WEAK else lambda x, _: as_value(x, "jit: an argument"),
            meta,
        )
        for i, (x, meta) in enumerate(zip(values, metas, strict=True))
        if not (x.__class__ is Tensor or (backend_of(x.__class__) and x.dtype == meta.dtype))
    ]

    def convert(values: Sequence[Any]) -> list[Any]:
        arrays = list(values)
        for position, step, meta in steps:
            arrays[position] = step(arrays[position], meta)
        return arrays

    return convert if steps else None


def _rebuilder(result: Any) -> Callable[[Sequence[Any]], Any]:
    """Return what puts a program's outputs in the places of a traced result's arrays."""
    leaves = containers.leaves(result)
    is_output = list(map(_is_array, leaves))
    numbers = [i for i, x in enumerate(leaves) if is_output[i] and is_number(x)]
    others = [None if flag else x for x, flag in zip(leaves, is_output, strict=True)]
    for x in others:
        if not (x is None or isinstance(x, (*WEAK, str, bytes, np.dtype, type))):
            raise InvalidType(
                f"jit: a result is a {type(x).__name__}; return arrays, numbers and strings, in "
                "tuples, lists, dicts and dataclasses"
            )
    nesting = containers.map_leaves(lambda _: 0, result)
    if not numbers and all(is_output):
        if nesting == 0:
            return lambda outputs: outputs[0]
        if nesting == (0,) * len(leaves) and nesting.__class__ is tuple:
            return tuple

    def rebuild(outputs: Sequence[Any]) -> Any:
        found = scattered(outputs, is_output, others)
        for position in numbers:
            found[position] = found[position].item()
        return containers.with_leaves(nesting, found)

    return rebuild


def _static_arguments(function: Any, numbers: Any, names: Any) -> tuple[set[int], set[str]]:
    """Return both the positions and the names, so that either way of passing one is static."""
    numbers = {numbers} if isinstance(numbers, int) else set(numbers)
    names = {names} if isinstance(names, str) else set(names)
    if not (all(isinstance(n, int) for n in numbers) and all(isinstance(n, str) for n in names)):
        raise InvalidType("jit: static_argnums takes ints, and static_argnames strings")
    parameters = inspect.signature(function).parameters if numbers or names else {}
    kinds = {parameter.kind for parameter in parameters.values()}
    ordered = [name for name, p in parameters.items() if p.kind <= p.POSITIONAL_OR_KEYWORD]
    unknown: list[Any] = (
        [] if inspect.Parameter.VAR_KEYWORD in kinds else sorted(names - {*parameters})
    )
    if inspect.Parameter.VAR_POSITIONAL not in kinds:
        unknown += [n for n in numbers if not -len(ordered) <= n < len(ordered)]
        numbers = numbers if unknown else {n % len(ordered) for n in numbers}
    if unknown:
        raise InvalidArgument(f"jit: the function has no argument {unknown[0]!r} to make static")
    names |= {name for i, name in enumerate(ordered) if i in numbers}
    return numbers | {i for i, name in enumerate(ordered) if name in names}, names


@overload
def jit(
    function: Callable[_P, _R],
    static_argnums: int | Iterable[int] = (),
    static_argnames: str | Iterable[str] = (),
) -> Compiled[_P, _R]: ...
@overload
def jit(
    *, static_argnums: int | Iterable[int] = (), static_argnames: str | Iterable[str] = ()
) -> Callable[[Callable[_P, _R]], Compiled[_P, _R]]: ...
def jit(function: Any = None, static_argnums: Any = (), static_argnames: Any = ()) -> Any:
    """Compile a function, with its loops, factorisations and gradients, into fused kernels.

    The function is traced once for each signature: the shapes and dtypes of its arrays, and the
    values of its static arguments. Arrays and numbers are traced. None, strings, dtypes and
    functions are static, and so is any argument that is named here. It is traced again if
    something that it reads from outside has changed. `.explain(*args)` shows the kernels.
    """
    if function is None:
        return functools.partial(
            jit, static_argnums=static_argnums, static_argnames=static_argnames
        )
    if not callable(function):
        raise InvalidType(f"jit: expected a function, got {type(function).__name__}")
    traces = _Traces(function, static_argnums, static_argnames)

    @functools.wraps(function, updated=())
    def compiled(*args: Any, **kwargs: Any) -> Any:
        return traces.call(args, kwargs)

    def explain(*args: Any, **kwargs: Any) -> str:
        entry = traces.find(args, kwargs)[0]
        if entry is None:
            raise InvalidType("jit: explain needs arrays, not Metas")
        describe = getattr(entry.call.run, "describe", None)
        return describe() if describe else "not compiled: the ops run one by one"

    cast(Any, compiled).explain = explain
    return compiled
