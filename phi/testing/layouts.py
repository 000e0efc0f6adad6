"""Choosing the shapes and attribute values on which to try an op."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

from phi.core.dtypes import DType
from phi.core.records.attributes import REQUIRED, Attribute
from phi.core.records.op import Op, flatten
from phi.testing.cases import Layout, hints, sample_of, try_analyse
from phi.testing.values import Shape

Shapes = tuple[Any, ...]  # as in Layout

MAX_COMBINATIONS = 24
MAX_CANDIDATES = 400
MAX_ELEMENTS = 1 << 22
# For an op that has no shape signature. Unequal sizes come first, since they expose most faults.
_POOL: tuple[Shape, ...] = (
    *((2, 3, 4), (4, 3), (2, 3, 3), (5,), (3, 3), (3, 4), (), (3, 1), (3,), (4,), (2, 4, 3)),
    *((2,), (2, 2), (2, 3, 4, 4)),
)
# For an attribute that has neither a default nor samples.
_GUESSES: dict[str, tuple[Any, ...]] = {
    "int": (2, 1, 0),
    "float": (0.75, 2.0),
    "scalar": (2, 0.75),
    "dtype": ("float64", "float32"),
    "int[]": ((1,), (3, 2), (0, 1)),
    "float[]": ((0.75, 2.0),),
    "scalar[]": ((0.75, 2),),
    "bool[]": ((True, False),),
}
# Where to look for a call that a kernel's `when` accepts. 259 leaves a ragged last block.
_BATCHES: tuple[Shape, ...] = ((), (3,), (259,), (35,), (1024,), (4099,), (1 << 16,), (1 << 20,))
_SIZES = (3, 2, 4, 1, 5, 6, 7, 8, 9, 10, 12, 16, 17, 32, 33, 64, 65, 128, 129, 256, 512, 1024, 2048)
_LONG = (1 << 15) + 3


def attribute_values(op: Op, attribute: Attribute) -> tuple[Any, ...]:
    """Return the values to try for an attribute."""
    if given := hints(op).attributes.get(attribute.name):
        return given
    default = attribute.default
    if attribute.choices:
        return (*[None] * (default is None), *attribute.choices)
    if attribute.kind == "device":
        return (None,)
    if attribute.kind == "bool":
        return (False, True)
    if default is REQUIRED:
        return _GUESSES.get(attribute.kind, ())
    if attribute.kind in ("float", "scalar") and default is not None:
        # A factor that a kernel or a formula forgets goes unseen at a default of 1.
        near = (default, default * 0.75 or 0.25)
        # And a term with a tiny factor, or beyond a huge limit, is lost among the others.
        return near if 0.1 <= abs(near[1]) <= 10 else (*near, -0.25 if default.real < 0 else 0.25)
    if attribute.kind == "int" and default is not None:
        return (default, default + 1)
    return (default,)


class Layouts:
    """The calls of one op that its InferMeta accepts in `dtype`."""

    def __init__(self, op: Op, dtype: DType) -> None:
        self._op = op
        self._dtype = dtype
        self._combinations = _combinations(op)
        self.has_given_shapes = any(sample_of(op, declared).shapes for declared in op.inputs)
        self._follows_signature = op.shapes is not None and not self.has_given_shapes
        self._patterns = op.shapes.inputs if op.shapes else ()
        dims = (dim for pattern in self._patterns for dim in pattern.dims)
        self._dim_names = list(dict.fromkeys(dim for dim in dims if isinstance(dim, str)))

    @cached_property
    def ordinary(self) -> list[Layout]:
        """Small calls that cover the attribute values, ranks and ways to broadcast."""
        groups = list(self._from_signature()) if self._follows_signature else []
        pool = [] if self._follows_signature else list(self._from_pool())
        count = len(groups) or (len(pool) if self.has_given_shapes else 5)
        each = max(2, math.ceil(min(count, 12) / max(len(self._combinations), 1)))
        layouts: list[Layout] = []
        for turn, attributes in enumerate(self._combinations):
            if groups:
                ideas = rotated(groups, turn * each)
                found = (next(self._accepted(group, attributes), None) for group in ideas)
                accepted: Iterator[Layout] = filter(None, found)
            else:
                start = turn * each % min(count, len(pool))
                accepted = self._accepted(rotated(pool, start), attributes)
            layouts += itertools.islice(accepted, each)
        return _unique([*layouts, *self._without_optional_inputs(layouts)])

    @cached_property
    def empty(self) -> list[Layout]:
        """Calls with an empty batch or a dim of size 0."""
        candidates: list[Layout] = []
        if self._follows_signature:
            names = self._dim_names
            sizes = dict.fromkeys(names, 3)
            shapes = [self._shapes(sizes, (0,)), self._shapes(dict.fromkeys(names, 0), (2,))]
            shapes += [self._shapes(sizes | {name: 0}, (2,)) for name in names]
            pairs = zip(shapes, itertools.cycle(self.ordinary))
            candidates = [Layout(shape, layout.attributes) for shape, layout in pairs]
        else:
            for layout in self.ordinary[:2]:
                flat = flatten(self._op.inputs, layout.shapes)
                for size in sorted({size for shape in flat for size in shape or ()}):
                    candidates.append(_resized(layout, {size: 0}))
        return [x for x in _unique(candidates) if try_analyse(self._op, x, self._dtype)]

    @cached_property
    def unusual(self) -> list[Layout]:
        """Calls of many sizes, the smallest first. InferMeta may refuse some."""
        candidates: list[Layout] = []
        grid = list(itertools.product(_BATCHES, _SIZES))
        if self._op.shapes is not None:
            names = self._dim_names
            shapes = [self._shapes(dict.fromkeys(names, n), batch) for batch, n in grid]
            if not names:  # an elementwise kernel may still ask for a batch of matrices
                shapes += [self._shapes({}, (*batch, n, n)) for batch, n in grid]
            for name, (batch, n) in itertools.product(names if len(names) > 1 else (), grid):
                shapes.append(self._shapes(dict.fromkeys(names, 2) | {name: n}, batch))
            shapes += [self._shapes(dict.fromkeys(names, 2) | {name: _LONG}, ()) for name in names]
            candidates = [Layout(s, a) for s in dict.fromkeys(shapes) for a in self._combinations]
        else:
            for layout, (batch, n) in itertools.product(self.ordinary, grid):
                candidates.append(_resized(layout, dict.fromkeys(range(2, 6), n), batch))
        sized = [(self.elements(layout), layout) for layout in _unique(candidates)]
        return [x for size, x in sorted(sized, key=lambda pair: pair[0]) if size <= MAX_ELEMENTS]

    def ladders(self) -> dict[str, Callable[[int], Iterable[Layout]]]:
        """For the batch and each dim, map a size to calls, of which any one will do."""

        def resized(size: int, n: int) -> Iterator[Layout]:
            shapes = _resized(self.ordinary[0], {size: n}).shapes  # so that the time grows evenly
            return (Layout(shapes, attributes) for attributes in rotated(self._combinations, n))

        def batched(n: int) -> Iterator[Layout]:
            if self._follows_signature:
                return by_signature((), n)
            return (_resized(layout, {}, (n,)) for layout in rotated(self.ordinary, n))

        def by_signature(names: Sequence[str], n: int) -> Iterator[Layout]:
            others = (dict(zip(self._dim_names, small, strict=False)) for small in _small_sizes())
            for sizes, attributes in itertools.product(others, rotated(self._combinations, n)):
                shapes = self._shapes(sizes | dict.fromkeys(names, n), (2 if names else n,))
                yield Layout(shapes, attributes)

        if self._op.shapes is None:
            shapes = (
                [] if self.has_given_shapes else flatten(self._op.inputs, self.ordinary[0].shapes)
            )
            sizes = dict.fromkeys(size for shape in shapes for size in shape or ())
            return {f"dim {i}": partial(resized, size) for i, size in enumerate(sizes)}
        ladders: dict[str, Callable[[int], Iterable[Layout]]] = {}
        if self._follows_signature:
            groups = [[name] for name in self._dim_names]
            groups += [self._dim_names] * (len(groups) > 1)
            ladders = {" and ".join(names): partial(by_signature, names) for names in groups}
        return ladders | ({"the batch": batched} if any(p.batched for p in self._patterns) else {})

    def elements(self, layout: Layout) -> int:
        """Count the elements of the largest input."""
        return max((math.prod(s or ()) for s in flatten(self._op.inputs, layout.shapes)), default=0)

    def _accepted(self, pool: Iterable[Shapes], attributes: dict[str, Any]) -> Iterator[Layout]:
        layouts = (Layout(shapes, attributes) for shapes in pool)
        return (layout for layout in layouts if try_analyse(self._op, layout, self._dtype))

    def _without_optional_inputs(self, layouts: Sequence[Layout]) -> Iterator[Layout]:
        optional = [i for i, declared in enumerate(self._op.inputs) if declared.optional]
        for absent in [*([i] for i in optional), optional] if optional else ():
            for layout in layouts[:2]:
                shapes: Shapes = tuple(
                    ([] if isinstance(shape, list) else None) if i in absent else shape
                    for i, shape in enumerate(layout.shapes)
                )
                yield from self._accepted([shapes], layout.attributes)

    def _shapes(self, sizes: dict[str, int], *batches: Shape, absent: Sequence[str] = ()) -> Shapes:
        """Fill in the signature. The inputs take the batch shapes in turn."""
        shapes: list[Shape] = []
        for pattern, batch in zip(self._patterns, itertools.cycle(batches)):
            core = [d if isinstance(d, int) else sizes[d] for d in pattern.dims if d not in absent]
            is_batched = pattern.batched and len(core) == len(pattern.dims)
            shapes.append(pattern.joined(batch * is_batched, core))
        return tuple(shapes)

    def _from_signature(self) -> Iterator[list[Shapes]]:
        """Yield groups of shapes. Each is one idea, then stand-ins for dims that are tied."""
        names = self._dim_names
        rising = {name: 3 + i if len(names) == 1 else 2 + i for i, name in enumerate(names)}
        falling = {name: 1 + len(names) - i + (len(names) < 3) * 2 for i, name in enumerate(names)}
        equal = dict.fromkeys(names, 4)

        def group(sizes: dict[str, int], *batches: Shape, absent: Sequence[str] = ()) -> list[Any]:
            changes = [{}, *({name: n} for name in reversed(names) for n in range(1, 17)), equal]
            return [self._shapes(sizes | change, *batches, absent=absent) for change in changes]

        yield group(rising, (2,) if names else (3, 4))
        yield group(falling, (2, 1), (3,), ())
        yield group(equal, ())
        yield group(falling, (), (2,) if names else (5,))
        if names:
            yield group(dict.fromkeys(names, 1), (3,), ())
            yield group(equal, (4,))  # where a batch dim can be mistaken for a core dim
            yield group({name: 6 + size for name, size in falling.items()}, (5,))
        optional = sorted({name for p in self._patterns for name in p.optional})
        for absent in [*([name] for name in optional), *[optional] * (len(optional) > 1)]:
            yield group(rising, (2,), absent=absent)

    def _from_pool(self) -> Iterator[Shapes]:
        """Yield the spec's shapes, with inputs that it leaves open alike at first, then mixed."""
        options: list[Sequence[Any]] = []
        for declared in self._op.inputs:
            given = sample_of(self._op, declared).shapes
            if declared.is_list:
                options.append([list(given)] if given else [[shape] * 2 for shape in _POOL])
            else:
                options.append(given or _POOL)
        longest = max(map(len, options), default=1)
        alike = [tuple(option[i % len(option)] for option in options) for i in range(longest)]
        mixed = itertools.islice(itertools.product(*options), MAX_CANDIDATES)
        yield from alike
        yield from (shapes for shapes in mixed if shapes not in alike)


def _combinations(op: Op) -> list[dict[str, Any]]:
    """Return every combination of attribute values or, of too many, some that have each value."""
    options = [attribute_values(op, attribute) for attribute in op.attributes]
    rows: list[tuple[Any, ...]]
    if math.prod(map(len, options)) <= MAX_COMBINATIONS:
        rows = list(itertools.product(*options))
    else:
        base = tuple(option[0] for option in options)
        rows = [base]
        rows += [(*base[:i], x, *base[i + 1 :]) for i, xs in enumerate(options) for x in xs[1:]]
        rng = random.Random(0)
        rows += [tuple(map(rng.choice, options)) for _ in range(MAX_COMBINATIONS - len(rows))]
    return [{a.name: x for a, x in zip(op.attributes, row, strict=True)} for row in rows]


def _small_sizes() -> Iterator[Iterator[int]]:
    """Yield sizes for the dims: unequal ones, and then stand-ins for dims that are tied."""
    yield itertools.cycle((3, 2))
    yield itertools.cycle((2, 3))
    yield from map(itertools.repeat, (4, 8))


def _resized(layout: Layout, sizes: dict[int, int], batch: Shape = ()) -> Layout:
    def resize(shape: Any) -> Any:
        if isinstance(shape, list):
            return list(map(resize, shape))
        return None if shape is None else (*batch, *(sizes.get(size, size) for size in shape))

    return Layout(tuple(map(resize, layout.shapes)), layout.attributes)


def rotated(items: list[Any], start: int) -> list[Any]:
    """Return the items from some position on, and then those before it."""
    start %= len(items)
    return items[start:] + items[:start]


def _unique(layouts: Iterable[Layout]) -> list[Layout]:
    return list({repr(layout): layout for layout in layouts}.values())
