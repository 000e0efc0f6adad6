"""How an op takes part in fusion. The key `lower` of its spec names one of these.

Within a kernel an array is a *block*: a NumPy array of scalars. Its short axes are unrolled. Along
each long one it has a single element, which depends on the index of that axis's Range.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from phi.compiler.ir import Range, Unfusable
from phi.compiler.loops import Terms
from phi.compiler.numbers import Scalar
from phi.core.records.call import Call
from phi.transforms.programs import Equation

Block: TypeAlias = Any
Ranges: TypeAlias = tuple[Range | None, ...]
# As in einsum, axes with one label run together. These two labels tie nothing.
UNROLLED = None
INDEXED = ...  # the axis is reached by address, through memory
LONGEST_UNROLLED = 64


class Labels(NamedTuple):
    """A label for each axis of each input and output. An absent array has None."""

    inputs: Sequence[Sequence[Hashable] | None]
    outputs: Sequence[Sequence[Hashable] | None]


class Strided(NamedTuple):
    """An array in memory, with `read(terms, offset, guard=None)` for its elements."""

    read: Callable[..., Scalar]
    offset: int
    strides: tuple[int, ...]


class Scatter(NamedTuple):
    """An output that is zeros, to which each value is added at its terms and offset."""

    additions: list[tuple[Terms, int, Scalar]]
    ranges: tuple[Range, ...]


class Site(Protocol):
    """An equation that is being lowered."""

    equation: Equation
    call: Call
    # A Block for each input; a Strided if it has an INDEXED axis.
    operands: list[Any]
    input_ranges: list[Any]
    output_ranges: list[Any]


class Lowering:
    """The base does nothing: its op runs its registered kernel."""

    may_fail = False  # if so, it runs even where its result is not used
    pays_alone = True  # or else, with nothing to be fused with, a large call is left to its kernel

    def rewritten(self, call: Call, inputs: Sequence[Any]) -> Any:
        """Return the result as other ops compute it, or None to keep this op."""
        return None

    def viewed(self, call: Call, x: Any) -> Any:
        """Return the result as views of the NumPy array x, or None if it is no view."""
        return None

    def labels(self, equation: Equation) -> Labels:
        """Say which axes run together, or raise Unfusable."""
        raise Unfusable("it cannot be fused for these arguments")

    def lower(self, site: Site) -> Sequence[Any]:
        """Return a Block, or a Scatter, for each output."""
        raise NotImplementedError


class rewrite(Lowering):
    """An op that is written in other ops. The function may return None to decline."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def rewritten(self, call: Call, inputs: Sequence[Any]) -> Any:
        return self._function(*call.regroup(inputs), **call.attributes)


class view(Lowering):
    """An op that only changes strides. The function takes the array and the result's shape."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def viewed(self, call: Call, x: Any) -> Any:
        return self._function(x, call.outputs[0].shape, **call.attributes)


class per_item(Lowering):
    """An op with a shape signature, as a function of one item's matrices, vectors and scalars.

    It is fused up to a `largest` side. An optional dim that every output has, such as the columns
    of a solver's right side, is like a batch and may be long. The function may raise Unfusable.
    """

    def __init__(
        self, function: Callable[..., Any], largest: int = 16, may_fail: bool = False
    ) -> None:
        self._function, self._largest, self.may_fail = function, largest, may_fail

    def labels(self, equation: Equation) -> Labels:
        inputs, outputs = equation.step.op.shapes
        columns = frozenset.intersection(*(pattern.optional for pattern in outputs))

        def of(var: Any, pattern: Any) -> Any:
            if not var:
                return None
            core = [dim if dim in columns else UNROLLED for dim in pattern.dims]
            labels = [*range(len(core) - var.meta.ndim, 0), *core]
            sides = zip(labels, var.meta.shape, strict=True)
            if any(label is UNROLLED and n > self._largest for label, n in sides):
                raise Unfusable(f"its matrices are larger than {self._largest}")
            return labels

        return Labels(
            list(map(of, equation.inputs, inputs)), list(map(of, equation.outputs, outputs))
        )

    def lower(self, site: Site) -> Sequence[Any]:
        call = site.call
        assert call.op.shapes is not None
        ranks = [len(pattern.dims) for pattern in call.op.shapes.inputs]
        results = [
            empty_block(y.shape, r) for y, r in zip(call.outputs, site.output_ranges, strict=True)
        ]
        pairs = list(zip(site.operands, ranks, strict=True))
        batch = np.broadcast_shapes(
            *(x.shape[: x.ndim - rank] for x, rank in pairs if x is not None)
        )
        blocks = [
            x if x is None else np.broadcast_to(x, batch + x.shape[x.ndim - k :]) for x, k in pairs
        ]
        for index in np.ndindex(batch):
            found = self._function(
                *[x if x is None else x[index] for x in blocks], **call.attributes
            )
            for result, y in zip(results, call.op.by_output(found), strict=True):
                if result.size:
                    result[index] = y
        return results


class elementwise(per_item):
    """A function of scalars. `of_complex` takes its place for complex input; with None, nothing."""

    def __init__(
        self, function: Callable[..., Any], of_complex: Any = ..., may_fail: bool = False
    ) -> None:
        def either(x: Scalar, *others: Any, **attributes: Any) -> Scalar:
            if of_complex is ... or x.dtype.kind != "c":
                return function(x, *others, **attributes)
            if of_complex is None:
                raise Unfusable("it is not fused for complex numbers")
            return of_complex(x, *others, **attributes)

        super().__init__(either, may_fail=may_fail)


class AlongAxis(Lowering):
    """An op that maps each row along its `axis` to one as long. An axis of None flattens."""

    def of_row(self, call: Call, row: Block) -> Sequence[Scalar]:
        """Return the result for one row."""
        raise NotImplementedError

    def rewritten(self, call: Call, inputs: Sequence[Any]) -> Any:
        return call.op.function(inputs[0].ravel(), 0) if call.attributes["axis"] is None else None

    def labels(self, equation: Equation) -> Labels:
        labels: list[Hashable] = list(range(equation.step.inputs[0].ndim))
        labels[equation.step.attributes["axis"]] = UNROLLED
        return Labels([labels], [labels])

    def lower(self, site: Site) -> Sequence[Any]:
        axis = site.call.attributes["axis"]
        rows = np.moveaxis(site.operands[0], axis, -1).copy()
        for index in np.ndindex(rows.shape[:-1]):
            rows[index] = self.of_row(site.call, rows[index])
        return [np.moveaxis(rows, -1, axis)]


def extents(shape: Sequence[int], ranges: Ranges) -> tuple[int, ...]:
    """Return the shape of an array's block."""
    return tuple(1 if r else size for size, r in zip(shape, ranges, strict=True))


def empty_block(shape: Sequence[int], ranges: Ranges) -> Block:
    """Return a block to be filled in."""
    return np.empty(extents(shape, ranges), object)


def mapped(function: Callable[..., Any], *blocks: Block) -> Block:
    """Apply a function to each scalar."""
    out = np.empty(np.broadcast_shapes(*(block.shape for block in blocks)), object)
    np.frompyfunc(function, len(blocks), 1)(*blocks, out=out)
    return out


def lowering_of(call: Call) -> Lowering | None:
    """Return an op's lowering, if its spec names one."""
    found: Lowering | None = call.op.lowering and call.op.lowering.value
    return found
