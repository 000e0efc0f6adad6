"""Arrays nested in tuples, lists and dicts, as transforms take and return them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import chain
from typing import Any

from phi.core.errors import InvalidArgument

_NESTS = (dict, tuple, list)


def map_leaves(function: Callable[..., Any], tree: Any, *others: Any) -> Any:
    """Apply a function to each leaf, and to what stands in its place in the other containers."""
    if not isinstance(tree, _NESTS):
        return None if tree is None else function(tree, *others)
    if isinstance(tree, dict):
        _check(tree, [o for o in others if not isinstance(o, dict) or o.keys() != tree.keys()])
        mapped = tree.copy()
        for key, value in tree.items():
            mapped[key] = map_leaves(function, value, *(other[key] for other in others))
        return mapped
    if others:
        _check(tree, [o for o in others if not isinstance(o, tuple | list) or len(o) != len(tree)])
        items = [map_leaves(function, *members) for members in zip(tree, *others, strict=True)]
    else:  # as most are, and in half the time
        items = [map_leaves(function, member) for member in tree]
    return getattr(tree, "_make", type(tree))(items)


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


def with_leaves(tree: Any, values: Iterable[Any]) -> Any:
    """Return the same nesting round other leaves."""
    remaining = iter(values)
    return map_leaves(lambda _: next(remaining), tree)


def spread(prefix: Any, tree: Any, is_leaf: Callable[[Any], bool]) -> list[Any] | None:
    """Give each leaf of `tree` the leaf of `prefix` that stands over it. None if they differ."""
    if is_leaf(prefix):
        return [prefix] * len(leaves(tree))
    if isinstance(prefix, dict) and isinstance(tree, dict) and prefix.keys() == tree.keys():
        prefix, tree = [prefix[key] for key in tree], list(tree.values())
    if not all(isinstance(x, tuple | list) for x in (prefix, tree)) or len(prefix) != len(tree):
        return None
    parts: list[Any] = [spread(*pair, is_leaf) for pair in zip(prefix, tree, strict=True)]
    return None if None in parts else list(chain.from_iterable(parts))


def structure(tree: Any, describe: Callable[[Any], Hashable]) -> Hashable:
    """Return a key for the nesting, with `describe` of each leaf and of each key of a dict."""
    if not isinstance(tree, _NESTS):
        return describe(tree)
    members = [*tree, *tree.values()] if isinstance(tree, dict) else tree
    return tree.__class__, *(structure(member, describe) for member in members)
