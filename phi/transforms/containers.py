"""Arrays nested in tuples, lists, dicts and dataclasses, as transforms take and return them."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from phi.core.errors import InvalidArgument
from phi.core.meta import Meta


@lru_cache(maxsize=1024)
def _fields(cls: type) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """Return a dataclass's fields that hold arrays, and those whose metadata says `static`."""
    if cls is Meta or not dataclasses.is_dataclass(cls):
        return None
    fields = dataclasses.fields(cls)
    static = tuple(field.name for field in fields if field.metadata.get("static"))
    return tuple(field.name for field in fields if field.name not in static), static


def _members(tree: Any) -> dict[Any, Any] | None:
    """Return the members of a dict or a dataclass by name, or None for anything else."""
    if isinstance(tree, dict):
        return tree
    fields = _fields(tree.__class__)
    return fields and {name: getattr(tree, name) for name in fields[0]}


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
    if isinstance(tree, dict):
        result = tree.copy()
        for key, value in mapped.items():
            result[key] = value
    elif all(value is members[key] for key, value in mapped.items()):
        return tree
    else:
        result = copy.copy(tree)  # `__post_init__` would check or change the values again
        for key, value in mapped.items():
            object.__setattr__(result, key, value)
    return result


def _check(tree: Any, unlike: list[Any]) -> None:
    if unlike:
        wanted, found = (map_leaves(lambda _: ..., item) for item in (tree, unlike[0]))
        message = f"expected arrays nested as {wanted}, got {found}"
        raise InvalidArgument(message.replace("Ellipsis", "array"))


def leaves(tree: Any) -> list[Any]:
    """List the leaves, in order."""
    found: list[Any] = []
    map_leaves(found.append, tree)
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


def structure(tree: Any, describe: Callable[[Any], Hashable]) -> Hashable:
    """Return a key for the nesting, with `describe` of each leaf, dict key and static field."""
    if isinstance(tree, tuple | list):
        return tree.__class__, *[structure(member, describe) for member in tree]
    if isinstance(tree, dict):
        return tree.__class__, *[structure(x, describe) for x in (*tree, *tree.values())]
    if fields := _fields(tree.__class__):
        return tree.__class__, *[structure(getattr(tree, n), describe) for n in chain(*fields)]
    return describe(tree)
