"""Ops that rearrange elements. Within a kernel they cost nothing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from phi import ops
from phi.compiler import ir, numbers, storage
from phi.compiler.lowering import (
    INDEXED,
    LONGEST_UNROLLED,
    UNROLLED,
    Labels,
    Lowering,
    Site,
    Strided,
    mapped,
    rewrite,
    view,
)
from phi.core.records.call import Call
from phi.transforms.programs import Equation

_LARGEST_MASK = 64  # rows or columns
_MAX_LONG_PIECES = 8  # each position tries them all


class _Adjoint(view):
    def rewritten(self, call: Call, inputs: Sequence[Any]) -> Any:
        return ops.conj(inputs[0]).mT if call.dtype.kind == "c" else None


class _Pieces(Lowering):
    """`split` and `unstack`."""

    def viewed(self, call: Call, x: Any) -> Any:
        axis = call.attributes["axis"] % x.ndim
        sizes = [y.shape[axis] if y.ndim == x.ndim else 1 for y in call.outputs]
        if sum(sizes) != x.shape[axis] or not all(sizes):
            return None
        pieces = zip(np.split(x, np.cumsum(sizes[:-1], dtype=int), axis), call.outputs, strict=True)
        return [piece.reshape(y.shape, copy=False) for piece, y in pieces]


class _Concat(Lowering):
    def rewritten(self, call: Call, inputs: Sequence[Any]) -> Any:
        return ops.concat([x.ravel() for x in inputs]) if call.attributes["axis"] is None else None

    def labels(self, equation: Equation) -> Labels:
        labels: list[Any] = list(range(equation.outputs[0].meta.ndim))
        axis, pieces, count = equation.step.attributes["axis"], list(labels), len(equation.inputs)
        if equation.outputs[0].meta.shape[axis] > LONGEST_UNROLLED and count <= _MAX_LONG_PIECES:
            pieces[axis] = INDEXED
        else:
            pieces[axis] = labels[axis] = UNROLLED
        return Labels([pieces] * count, [labels])

    def lower(self, site: Site) -> Sequence[Any]:
        """Along a long axis, each position reads the piece that it lies in."""
        axis, (ranges,) = site.call.attributes["axis"], site.output_ranges
        if not ranges[axis]:
            return [np.concatenate(site.operands, axis)]
        out, start, position = None, 0, ranges[axis].index
        for x, meta in zip(site.operands, site.call.inputs, strict=True):
            strides = [s * (n > 1) for s, n in zip(x.strides, meta.shape, strict=True)]
            is_inside = (position >= start) & (position < start + meta.shape[axis])
            read = partial(x.read, guard=is_inside if strides[axis] else None)
            moved = Strided(read, x.offset - start * strides[axis], tuple(strides))
            piece = storage.read_block(moved, site.call.outputs[0].shape, ranges)
            piece = mapped(partial(numbers.cast, dtype=site.call.outputs[0].dtype), piece)
            out = mapped(partial(ir.select, position >= start), piece, out) if start else piece
            start += meta.shape[axis]
        return [out]


def _triangle(keep: Any) -> rewrite:
    def triangle(x: Any, diagonal: int) -> Any:
        if max(x.shape[-2:]) > _LARGEST_MASK:
            return None
        offset = min(max(diagonal, -_LARGEST_MASK), _LARGEST_MASK)
        return ops.where(keep(np.ones(x.shape[-2:], bool), offset), x, x.dtype.type(0))

    return rewrite(triangle)


def _diag_embed(x: Any, offset: int, axis1: int, axis2: int) -> Any:
    if x.shape[-1] + abs(offset) > _LARGEST_MASK:
        return None
    padded = ops.pad(x, [(0, 0)] * (x.ndim - 1) + [(0, abs(offset))]) if offset else x
    spread = padded[..., :, None] if offset >= 0 else padded[..., None, :]
    square = ops.where(np.eye(padded.shape[-1], k=offset, dtype=bool), spread, x.dtype.type(0))
    return ops.moveaxis(square, (-2, -1), (axis1, axis2))


def _roll(x: Any, shift: tuple[int, ...], axis: tuple[int, ...] | None) -> Any:
    if axis is None:
        return _roll(x.ravel(), (sum(shift),), (0,)).reshape(x.shape)
    for step, along in np.broadcast(shift, axis):
        if cut := int(-step % x.shape[along]):
            x = ops.concat(ops.split(x, [cut], int(along))[::-1], int(along))
    return x


reshape = view(lambda x, to, **_: x.reshape(to, copy=False))
expand = view(lambda x, to, **_: np.broadcast_to(x, to))
transpose = view(lambda x, _, axes: x.transpose(axes))
moveaxis = view(lambda x, _, source, destination: np.moveaxis(x, source, destination))
matrix_transpose = view(lambda x, _: x.mT)
adjoint = _Adjoint(lambda x, _: x.mT)
diagonal = view(lambda x, _, **axes: x.diagonal(**axes))
flip = view(lambda x, _, axis: np.flip(x, axis) if x.ndim else x)
pieces, concat = _Pieces(), _Concat()
stack = rewrite(lambda x, axis: ops.concat([ops.unsqueeze(part, axis) for part in x], axis))
tril, triu = _triangle(np.tril), _triangle(np.triu)
diag_embed, roll = rewrite(_diag_embed), rewrite(_roll)
