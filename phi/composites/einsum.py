"""Einstein summation, as a sequence of batched matrix products."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from phi import ops
from phi.core.meta import Meta
from phi.core.tensor import Tensor
from phi.infermeta.equations import parse_equation


class _Term(NamedTuple):
    """An array with a label for each axis."""

    array: Tensor
    labels: list[int]

    def arranged(self, *groups: Sequence[int]) -> Tensor:
        """Order the axes by their labels, and merge those of each group into one."""
        sizes = dict(zip(self.labels, self.array.shape, strict=True))
        moved = self.array.transpose([self.labels.index(label) for g in groups for label in g])
        return moved.reshape([math.prod(sizes[label] for label in group) for group in groups])


def einsum(operands: list[Tensor], equation: str) -> Tensor:
    """Contract the operands in the order that NumPy's greedy search finds."""
    inputs, output, sizes = parse_equation(equation, [Meta(x.shape, x.dtype) for x in operands])
    terms = [_simplified(x, labels, sizes) for x, labels in zip(operands, inputs, strict=True)]
    for positions in _path(terms, output):
        group = [terms.pop(position) for position in sorted(positions, reverse=True)]
        needed = {*output, *(label for term in terms for label in term.labels)}
        while len(group) > 1:
            first, second = group.pop(), group.pop()
            later = needed.union(*(term.labels for term in group))
            group.append(_product(first, second, later, sizes))
        terms.append(_summed(group[0], needed))
    result = terms[0].arranged(*([label] for label in output))
    return result.cast(result.dtype) if len(operands) == 1 else result  # no view of the operand


def _path(terms: list[_Term], output: list[int]) -> list[tuple[int, ...]]:
    if len(terms) < 3:
        return [tuple(range(len(terms)))]
    dummies: Any = [x for t in terms for x in (np.broadcast_to(0, t.array.shape), t.labels)]
    # Unlimited memory, because the search would otherwise give up and leave one large step.
    path = np.einsum_path(*dummies, output, optimize=("greedy", 2**62))[0]
    return path[1:]


def _simplified(x: Tensor, labels: list[int], sizes: dict[int, int]) -> _Term:
    """Take the diagonals of repeated labels, and drop the axes that are only broadcast."""
    labels = list(labels)
    for label in set(labels):
        while labels.count(label) > 1:
            first = labels.index(label)
            second = labels.index(label, first + 1)
            x = ops.diagonal(x, 0, first, second)
            labels = [name for i, name in enumerate(labels) if i not in (first, second)] + [label]
    spread = [i for i, label in enumerate(labels) if x.shape[i] != sizes[label]]
    return _Term(x.squeeze(spread), [name for i, name in enumerate(labels) if i not in spread])


def _summed(term: _Term, needed: Collection[int]) -> _Term:
    axes = [i for i, label in enumerate(term.labels) if label not in needed]
    if not axes:
        return term
    total = term.array.sum(axes)
    total = total if total.dtype == term.array.dtype else total.cast(term.array.dtype)
    return _Term(total, [label for label in term.labels if label in needed])


def _product(x: _Term, y: _Term, needed: set[int], sizes: dict[int, int]) -> _Term:
    x, y = _summed(x, needed.union(y.labels)), _summed(y, needed.union(x.labels))
    shared = [label for label in x.labels if label in y.labels]
    batch = [label for label in shared if label in needed]
    inner = [label for label in shared if label not in needed]
    rows, columns = ([name for name in term.labels if name not in shared] for term in (x, y))
    left, right = x.arranged(batch, rows, inner), y.arranged(batch, inner, columns)
    labels = batch + rows + columns
    product = left @ right if inner else left * right
    return _Term(product.reshape([sizes[label] for label in labels]), labels)
