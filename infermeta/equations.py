"""Reading an einsum equation against the shapes of its operands."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from phi.core.errors import InvalidArgument
from phi.core.meta import Meta
from phi.infermeta.algebra import Equalities, broadcast

_TERM = re.compile(r"([A-Za-z]*)(\.\.\.)?([A-Za-z]*)")
_MAX_LABELS = 52  # NumPy's limit, for the search for a cheap order


def parse_equation(
    equation: str, operands: Sequence[Meta]
) -> tuple[list[list[int]], list[int], dict[int, Any]]:
    """Number the labels, and return those of each operand, those of the result, and their sizes."""
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    if len(terms) != len(operands):
        raise InvalidArgument(f"{equation!r} is for {len(terms)} operands, got {len(operands)}")
    inputs = [_labels(term, meta.ndim) for term, meta in zip(terms, operands, strict=True)]
    counts = Counter(label for labels in inputs for label in labels)
    dots = sorted(label for label in counts if isinstance(label, int))
    if not arrow:
        right = "..." + "".join(
            sorted(k for k, n in counts.items() if isinstance(k, str) and n == 1)
        )
    if dots and "..." not in right:
        raise InvalidArgument(f"the result in {equation!r} needs '...', as the operands use it")
    output = _labels(right, len(right.replace("...", "")) + len(dots))
    for label in output:
        if label not in counts or output.count(label) > 1:
            raise InvalidArgument(
                f"the result's label {label!r} must occur once, and in an operand"
            )
    if len(counts) > _MAX_LABELS:
        raise InvalidArgument(f"{equation!r} has over the limit of {_MAX_LABELS} different axes")
    numbers = {label: number for number, label in enumerate(counts)}
    sizes = {numbers[label]: _size(label, inputs, operands) for label in counts}
    return [[numbers[k] for k in labels] for labels in inputs], [numbers[k] for k in output], sizes


def _labels(term: str, ndim: int) -> list[str | int]:
    """Label each axis by its letter or, within '...', by its place from the last."""
    match = _TERM.fullmatch(term)
    if not match:
        raise InvalidArgument(f"cannot read {term!r}: a term is letters, with at most one '...'")
    extra = ndim - len(match[1]) - len(match[3])
    if extra < 0 or (extra and not match[2]):
        raise InvalidArgument(f"the term {term!r} does not fit an operand of {ndim} dims")
    return [*match[1], *range(-extra, 0), *match[3]]


def _size(label: str | int, inputs: list[list[str | int]], operands: Sequence[Meta]) -> Any:
    """A label's dims are equal within an operand, and broadcast between operands."""
    equal, found = Equalities(), {}
    for position, (labels, meta) in enumerate(zip(inputs, operands, strict=True)):
        size = None
        for dim in (dim for name, dim in zip(labels, meta.shape, strict=True) if name == label):
            try:
                size = equal.unify(size, dim)
            except ValueError:
                raise InvalidArgument(f"{label!r} has two sizes in shape {meta.shape}") from None
            found[f"{label if isinstance(label, str) else '...'} in operand {position}"] = (size,)
    return broadcast(**found)[0]


def einsum(operands: Sequence[Meta], equation: str) -> Meta:
    """The sizes of the result's labels."""
    _, output, sizes = parse_equation(equation, operands)
    return Meta([sizes[label] for label in output], operands[0].dtype)
