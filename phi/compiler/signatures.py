"""The signature of a call: which arguments `jit` traces, and the key that finds their program."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import count
from operator import attrgetter, itemgetter
from typing import Any, TypeAlias

import numpy as np

from phi.core import foreign
from phi.core.devices.backend import backend_of, host
from phi.core.dispatch.keys import constant_key, keys
from phi.core.dispatch.operands import WEAK
from phi.core.errors import InvalidArgument, InvalidType
from phi.core.meta import Meta
from phi.core.tensor import Tensor
from phi.transforms import containers
from phi.transforms.programs import scattered
from phi.transforms.staging import is_number, is_staged
from phi.transforms.values import as_value

Arguments: TypeAlias = tuple[Sequence[Any], dict[str, Any]]
_SCALARS = frozenset({float, complex, bool, np.float32, np.float64, np.int32, np.int64})
_SEQUENCES = (tuple, list)
_INT64 = range(-(2**63), 2**63)
_device_arrays: set[type] = set()  # the types seen so far
_foreign_arrays: set[type] = set()  # likewise


class _Static:
    """An argument that was named as static. It is a leaf, whatever it holds."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


class Parameters:
    """The parameters of a function. A static one is so by position and by keyword alike."""

    def __init__(self, function: Any, numbers: Any, names: Any) -> None:
        numbers = set(numbers) if isinstance(numbers, Iterable) else {numbers}
        names = {names} if isinstance(names, str) or not isinstance(names, Iterable) else set(names)
        if not (
            all(isinstance(n, int) for n in numbers) and all(isinstance(n, str) for n in names)
        ):
            raise InvalidType("jit: static_argnums takes ints, and static_argnames strings")
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except ValueError:  # a built-in function may have none
            parameters = list(inspect.signature(lambda *args, **kwargs: 0).parameters.values())
        ordered = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        unknown = []
        if not any(p.kind == p.VAR_KEYWORD for p in parameters):
            unknown += sorted(names - {p.name for p in parameters})
        if not any(p.kind == p.VAR_POSITIONAL for p in parameters):
            unknown += [n for n in numbers if not -len(ordered) <= n < len(ordered)]
            numbers = {n + len(ordered) if n < 0 else n for n in numbers}
        if unknown:
            raise InvalidArgument(
                f"jit: the function has no argument {unknown[0]!r} to make static"
            )
        self._ordered = ordered
        self._names = names | {name for i, name in enumerate(ordered) if i in numbers}
        self._numbers = numbers | {i for i, name in enumerate(ordered) if name in names}
        self.has_statics = bool(numbers or names)

    def marked(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Arguments:
        """Wrap the arguments that were named as static. All else here takes them so."""
        args = list(args)
        for position in self._numbers:
            if -len(args) <= position < len(args) and args[position].__class__ is not _Static:
                args[position] = _Static(args[position])
        return args, kwargs and {
            k: _Static(x) if k in self._names else x for k, x in kwargs.items()
        }

    def keys_by_name(self, args: Sequence[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
        """Return each argument's part of the signature, to tell a user which one changed."""
        names = [*self._ordered, *map(str, range(len(self._ordered), len(args)))]
        named = dict(zip(names, args, strict=False)) | kwargs
        return {name: signature([x], {})[0] for name, x in named.items()}


def signature(args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[list[Any], list[Any], bool]:
    """Return the parts of a call's key, its traced values, and True if no transform follows any."""
    key: list[Any] = [*kwargs]
    values: list[Any] = []
    return key, values, _describe((*args, *kwargs.values()) if kwargs else args, key, values)


def _describe(members: Iterable[Any], key: list[Any], values: list[Any]) -> bool:
    """The last case would do for all. The commonest are spelled out, to save the time."""
    is_plain = True
    for x in members:
        cls = x.__class__
        if cls is np.ndarray:
            key.append((x.dtype, x.shape))
            values.append(x)
        elif cls in _SCALARS or (cls is int and x in _INT64):
            key.append(cls)
            values.append(x)
        elif cls in _device_arrays:
            key.append(keys[cls](x))
            values.append(x)
        elif is_plain_tensor(x):
            key.append((cls, x._meta._key))
            values.append(x)
        elif cls is Meta or cls in _foreign_arrays:  # a bridge asks again, with Metas
            key.append(cls is Meta and keys[cls](x))
            values.append(x)
            is_plain = False
        elif cls is str or x is None:
            key.append((cls, x))
        elif cls is _Static:
            key.append((cls, _static_key(x.value)))
        elif isinstance(x, _SEQUENCES):
            key.append((cls, len(x)))
            is_plain &= _describe(x, key, values)
        elif cls is dict:
            key.append((cls, *map(_static_key, x)))
            is_plain &= _describe(x.values(), key, values)
        elif not isinstance(x, dict) and (attributes := containers.attributes_of(x)):
            fields, statics = attributes
            key.append((cls, (*fields,), *statics, *map(_static_key, statics.values())))
            is_plain &= _describe(fields.values(), key, values)
        elif backend_of(cls):
            _device_arrays.add(cls)
            _describe([x], key, values)
        else:
            key.append((None, containers.structure(x, partial(_leaf_key, values), _static_key)))
            is_plain = False
    return is_plain


def _leaf_key(traced: list[Any], value: Any) -> Hashable:
    """Return a leaf's part of the signature, and note it if it is traced."""
    cls = value.__class__
    if cls is np.ndarray or _is_traced(value):
        traced.append(value)
        if isinstance(value, np.matrix):
            raise InvalidType("jit: a numpy.matrix would lose the meaning of `*`; pass its .A")
        if isinstance(value, np.ndarray):
            return cls, value.dtype, value.shape
        return cls, keys[cls](value), cls is Tensor and value.requires_grad, is_plain_tensor(value)
    with suppress(InvalidType):
        return constant_key(value)
    if callable(value):
        return _static_key(value)
    raise InvalidType(
        f"jit: a {cls.__name__} cannot be traced; pass arrays and numbers, in tuples, lists, dicts "
        "and dataclasses, or name it in static_argnames, as a method must its `self`"
    )


def _static_key(value: Any) -> Hashable:
    cls: Any = value.__class__
    if cls in (str, int, bool):
        return cls, value
    return containers.structure(value, _value_key, _value_key)


def _value_key(value: Any) -> Hashable:
    if value.__class__ is Tensor and value.requires_grad:
        raise InvalidType("jit: a Tensor that is being differentiated cannot be static")
    try:
        return constant_key(value)
    except InvalidType:
        if isinstance(value, Hashable):
            return value.__class__, value
    raise InvalidType(f"jit: a {type(value).__name__} cannot be static, since it has no hash")


def is_plain_tensor(value: Any) -> bool:
    """Tell whether a value is a Tensor that no transform follows, and that needs no gradient."""
    return value.__class__ is Tensor and not (value._edge or value._trace.level)


def _is_array(value: Any) -> bool:
    is_numpy = isinstance(value, np.ndarray | np.generic) and not isinstance(value, str | bytes)
    return is_numpy or value.__class__ is Tensor or bool(backend_of(value.__class__))


def _is_traced(value: Any) -> bool:
    """An int that no array can hold is static."""
    if value.__class__ is int:
        return value in _INT64
    cls = value.__class__
    if cls in WEAK or cls is Meta or cls in _foreign_arrays or _is_array(value):
        return True
    if is_foreign := foreign.bridge_of(cls) is not None:
        _foreign_arrays.add(cls)
    return is_foreign


def static_values(arguments: Arguments) -> list[Any]:
    """List all that is not traced: leaves, keys, static fields and the containers' classes."""
    return [_unmarked(x) for x in containers.parts(arguments) if not _is_traced(x)]


def traced_values(arguments: Arguments) -> list[Any]:
    """List the leaves that are traced."""
    return list(filter(_is_traced, containers.leaves(arguments)))


def with_traced(arguments: Arguments, values: Sequence[Any]) -> Arguments:
    """Put other values in the places of the traced ones."""
    leaves = containers.leaves(arguments)
    replaced = scattered(values, list(map(_is_traced, leaves)), list(map(_unmarked, leaves)))
    result: Arguments = containers.with_leaves(arguments, replaced)
    return result


def _unmarked(leaf: Any) -> Any:
    return leaf.value if leaf.__class__ is _Static else leaf


def converters(values: Sequence[Any], metas: Sequence[Meta]) -> list[tuple[int, Any]]:
    """List the places of the values that are not arrays of their Metas, with what makes them so."""
    found: list[tuple[int, Any]] = []
    for position, (x, meta) in enumerate(zip(values, metas, strict=True)):
        device, dtype = meta.device, meta.dtype
        if (x.__class__ is int or x.__class__ in _SCALARS) and device == host():
            found.append((position, np.asarray))
        elif x.__class__ in WEAK:
            convert = partial(device.backend.constant, dtype=dtype)
            found.append((position, device.backend.bind(convert, device.number)))
        elif is_plain_tensor(x):
            found.append((position, attrgetter("_value")))
        elif x.__class__ is not Tensor and not (backend_of(x.__class__) and x.dtype == dtype):
            found.append((position, partial(as_value, name="jit: an argument")))
    return found


def result_arrays(result: Any) -> list[Any]:
    """List the leaves of a traced function's result that are its program's outputs."""
    return list(filter(_is_array, containers.leaves(result)))


def rebuilder(result: Any, has_numbers: bool) -> Callable[[Sequence[Any]], Any]:
    """Return what puts a program's outputs in the places of a traced result's arrays."""
    leaves = containers.leaves(result)
    is_output = list(map(_is_array, leaves))
    numbers = [i for i, x in enumerate(leaves) if has_numbers and is_output[i] and is_number(x)]
    others = [None if flag else x for x, flag in zip(leaves, is_output, strict=True)]
    for x in others:
        foreign.refuse(x.__class__, "jit: a result is", "pass what it comes from as an argument")
        if not (x is None or isinstance(x, (*WEAK, str, bytes, np.dtype, type, Enum))):
            raise InvalidType(
                f"jit: a result is a {type(x).__name__}; return arrays, numbers and strings, in "
                "tuples, lists, dicts and dataclasses"
            )
    everything = containers.leaves(containers.parts(result))
    if sum(map(is_staged, everything)) > sum(map(is_staged, leaves)):
        raise InvalidType(
            "jit: a result has a traced value in a static field, or in a list or dict that "
            "`__post_init__` has stored; make that an ordinary field"
        )
    if all(is_output) and not numbers and (build := _builder(result, count())):
        return build
    nesting = containers.map_leaves(lambda _: 0, result)

    def rebuild(outputs: Sequence[Any]) -> Any:
        found = scattered(outputs, is_output, others)
        for position in numbers:
            found[position] = found[position].item()
        return containers.with_leaves(nesting, found)

    return rebuild


def _builder(result: Any, places: Iterator[int]) -> Callable[[Sequence[Any]], Any] | None:
    """Return a quicker `rebuild`, if the arrays are in nothing but the commonest containers."""
    cls = result.__class__
    if result is None or _is_array(result):
        return (lambda _: None) if result is None else itemgetter(next(places))
    if isinstance(result, _SEQUENCES):
        parts: list[Any] = [_builder(x, places) for x in result]
        make = getattr(cls, "_make", cls)
        return (lambda outputs: make([part(outputs) for part in parts])) if all(parts) else None
    if cls is dict:
        named: list[Any] = [(key, _builder(x, places)) for key, x in result.items()]
        if all(part for _, part in named):
            return lambda outputs: {key: part(outputs) for key, part in named}
    elif cls.__new__ is object.__new__ and (attributes := containers.attributes_of(result)):
        fields, statics = attributes
        is_in_dict = getattr(result, "__dict__", {}).keys() >= {*fields, *statics}
        if is_in_dict and (build := _builder(fields, places)):
            return partial(_instance, cls, statics, build)
    return None


def _instance(cls: type, statics: dict[str, Any], build: Any, outputs: Sequence[Any]) -> Any:
    made: Any = object.__new__(cls)
    made.__dict__.update(statics, **build(outputs))
    return made
