"""Arrays nested in tuples, lists, dicts and dataclasses, as transforms take and return them."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from numbers import Number
from typing import Any

from phi.core.errors import InvalidArgument
from phi.core.meta import Meta


@lru_cache(maxsize=1024)
def _fields(cls: type) -> tuple[dict[str, bool], frozenset[str]] | None:
    """Return whether each field of a dataclass is static, and its cached properties' names."""
    if cls is Meta or not dataclasses.is_dataclass(cls):
        return None
    cached = (k for c in cls.__mro__ for k, x in vars(c).items() if isinstance(x, cached_property))
    is_static = {f.name: bool(f.metadata.get("static")) for f in dataclasses.fields(cls)}
    return is_static, frozenset(cached)


def attributes_of(tree: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """Return a dataclass's members and its static attributes, or None for anything else.

    What `__post_init__` has added counts too, or a traced program would keep the first one's.
    """
    found = _fields(tree.__class__)
    if found is None:
        return None
    fields, cached = found
    members: dict[str, Any] = {}
    statics: dict[str, Any] = {}
    for name, is_static in fields.items():
        (statics if is_static else members)[name] = getattr(tree, name, None)
    for name, x in getattr(tree, "__dict__", {}).items():
        if name not in fields and name not in cached:
            (members if hasattr(x, "shape") or isinstance(x, Number) else statics)[name] = x
    return members, statics


def _members(tree: Any) -> dict[Any, Any] | None:
    """Return the members of a dict or a dataclass by name, or None for anything else."""
    if isinstance(tree, dict):
        return tree
    attributes = attributes_of(tree)
    return attributes[0] if attributes else None


def _with_members(tree: Any, members: dict[Any, Any]) -> Any:
    if isinstance(tree, dict):
        result = tree.copy()
        for key, value in members.items():
            result[key] = value
        return result
    if all(value is getattr(tree, name, None) for name, value in members.items()):
        return tree
    result = copy.copy(tree)  # `__post_init__` would check or change the values again
    for name, value in members.items():
        object.__setattr__(result, name, value)
    for name in (_fields(tree.__class__) or ((), ()))[1]:
        vars(result).pop(name, None)
    return result


def map_leaves(function: Callable[..., Any], tree: Any, *others: Any) -> Any:
    """Apply a function to each leaf, and to what stands in its place in the other containers."""
    if isinstance(tree, tuple | list):
        if others:
            unlike = [o for o in others if not isinstance(o, tuple | list) or len(o) != len(tree)]
            _check(tree, unlike)
            items = [map_leaves(function, *each) for each in zip(tree, *others, strict=True)]
        else:  # as most are, and in half the time
            items = [map_leaves(function, member) for member in tree]
        return getattr(tree, "_make", type(tree))(items)
    members = _members(tree)
    if members is None:
        return None if tree is None else function(tree, *others)
    theirs: list[Any] = list(map(_members, others))
    pairs = zip(others, theirs, strict=True)
    _check(tree, [o for o, found in pairs if found is None or found.keys() != members.keys()])
    mapped = {k: map_leaves(function, x, *(o[k] for o in theirs)) for k, x in members.items()}
    return _with_members(tree, mapped)


def _check(tree: Any, unlike: list[Any]) -> None:
    if unlike:
        wanted, found = (map_leaves(lambda _: ..., item) for item in (tree, unlike[0]))
        message = f"expected arrays nested as {wanted}, got {found}"
        raise InvalidArgument(message.replace("Ellipsis", "array"))


def leaves(tree: Any) -> list[Any]:
    """List the leaves, in order."""
    if not isinstance(tree, tuple | list):
        members = _members(tree)
        if members is None:
            return [] if tree is None else [tree]
        tree = members.values()
    return [leaf for member in tree for leaf in leaves(member)]


def parts(tree: Any) -> list[Any]:
    """List the leaves, and the keys, static fields and classes of the containers round them."""
    found: list[Any] = []
    structure(tree, found.append, found.append)
    return found


def leaves_like(model: Any, tree: Any) -> list[Any]:
    """List what stands in the place of each leaf of `model`. The nesting must be the same."""
    found: list[Any] = []
    map_leaves(lambda _, leaf: found.append(leaf), model, tree)
    return found


def leaf_names(tree: Any, name: str) -> Iterator[str]:
    """Say how to reach each leaf, as in `carry[0].mean`."""
    members = dict(enumerate(tree)) if isinstance(tree, tuple | list) else _members(tree)
    if members is None:
        yield from [] if tree is None else [name]
    elif labels := getattr(tree, "_fields", None) or (_fields(tree.__class__) and members):
        for label, member in zip(labels, members.values(), strict=True):
            yield from leaf_names(member, f"{name}.{label}")
    else:
        for key, member in members.items():
            yield from leaf_names(member, f"{name}[{key!r}]")


def with_leaves(tree: Any, values: Iterable[Any]) -> Any:
    """Return the same nesting round other leaves."""
    remaining = iter(values)
    return map_leaves(lambda _: next(remaining), tree)


def spread(prefix: Any, tree: Any, is_leaf: Callable[[Any], bool]) -> list[Any] | None:
    """Give each leaf of `tree` the leaf of `prefix` that stands over it. None if they differ."""
    if is_leaf(prefix):
        return [prefix] * len(leaves(tree))
    given, members = _members(prefix), _members(tree)
    if given is not None and members is not None and given.keys() == members.keys():
        prefix, tree = [given[key] for key in members], list(members.values())
    if not all(isinstance(x, tuple | list) for x in (prefix, tree)) or len(prefix) != len(tree):
        return None
    parts: list[Any] = [spread(*pair, is_leaf) for pair in zip(prefix, tree, strict=True)]
    return None if None in parts else list(chain.from_iterable(parts))


def structure(
    tree: Any, of_leaf: Callable[[Any], Hashable], of_static: Callable[[Any], Hashable]
) -> Hashable:
    """Return a key for the nesting. `of_static` gets dict keys, static fields and classes."""
    cls: Any = tree.__class__
    members: Iterable[Any]
    statics: Iterable[Any]
    if isinstance(tree, tuple | list):
        members, statics = tree, () if cls is tuple or cls is list else (cls,)
    elif isinstance(tree, dict):
        members, statics = tree.values(), tree
    elif attributes := attributes_of(tree):
        members, statics = attributes[0].values(), (cls, *attributes[1].values())
        cls = cls, *attributes[0], *attributes[1]
    else:
        return of_leaf(tree)
    return cls, *[structure(x, of_leaf, of_static) for x in members], *map(of_static, statics)
