"""Reductions, running sums and matrix products."""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from phi import ops
from phi.compiler import ir, loops, numbers, storage
from phi.compiler.ir import Range, Unfusable
from phi.compiler.lowering import (
    LONGEST_UNROLLED,
    UNROLLED,
    AlongAxis,
    Block,
    Labels,
    Lowering,
    Site,
    empty_block,
    mapped,
    rewrite,
)
from phi.compiler.numbers import Scalar
from phi.core.dtypes import DType, is_complex, is_inexact, wider
from phi.core.records.call import Call
from phi.infermeta.algebra import axes_of
from phi.transforms.programs import Equation
from phi.transforms.scanning import scan

_MAX_NARROW_TERMS = 64  # that are added in single precision
_MAX_PRODUCT = 32**3  # multiply-adds; BLAS is quicker for larger matrices
_LONGEST_SCAN = 4096  # for a kernel that gives up leaves its steps to Python
_WORTH_A_CALL = 1 << 17
_MIN_LOOPED_PRODUCT = 400
_MAX_LOOPED_LEVEL = 40  # loops in a row, of which a kernel may have only so many


def along(combine: str, x: Scalar, ranges: Sequence[Range]) -> Scalar:
    """Reduce along ranges, in a wider dtype if there are enough terms to drift."""
    if ranges and x.parts[1:] and combine != "add":
        raise Unfusable("it multiplies many complex numbers")
    count = math.prod(r.size for r in ranges if r is not ir.graph().lane)
    is_long = combine in ("add", "mul") and is_inexact(x.dtype) and count > _MAX_NARROW_TERMS
    wide = numbers.cast(x, wider(x.dtype)) if is_long else x
    total = numbers.from_parts(loops.reduce(combine, part, ranges) for part in wide.parts)
    with ir.graph().under(is_relaxed=True):  # the terms had no more digits than that
        return numbers.cast(total, x.dtype)


def _without_infinity(product: Scalar) -> Scalar:
    """Which parts of an infinite complex product are NaN depends on how it is computed."""
    if not product.parts[1:] or any(part.op == "partial" for part in product.parts):
        return product
    return ir.assuming(~numbers.is_infinite(product), product)


class _Reduction(Lowering):
    def __init__(self, combine: str) -> None:
        self._combine = combine

    def labels(self, equation: Equation) -> Labels:
        call: Call = equation.step
        ndim = call.inputs[0].ndim
        axes, keeps = axes_of(call.attributes["axis"], ndim), call.attributes["keepdim"]
        kept = [UNROLLED if i in axes else i for i in range(ndim) if keeps or i not in axes]
        if self._combine in ("max", "min") and call.dtype.kind == "c":
            raise Unfusable("it is not fused for complex numbers")
        return Labels([range(ndim)], [kept])

    def lower(self, site: Site) -> Sequence[Any]:
        return [self._reduced(site, site.operands[0], site.call.outputs[0].dtype)]

    def _reduced(self, site: Site, x: Block, dtype: DType) -> Block:
        (meta,), combine = site.call.outputs, self._combine
        axes = axes_of(site.call.attributes["axis"], x.ndim)
        ranges = list(filter(None, (site.input_ranges[0][axis] for axis in sorted(axes))))
        out = empty_block(meta.shape, site.output_ranges[0])
        cast = mapped(functools.partial(numbers.cast, dtype=dtype), x)
        rows = np.moveaxis(cast, axes, range(-len(axes), 0)).reshape(out.size, -1)
        for position, row in enumerate(rows):
            terms = list(row)
            if combine == "mul" and is_complex(meta.dtype):  # NumPy's first factor, 1, shows
                product = functools.reduce(operator.mul, terms, terms[0].like(1))
                terms = [_without_infinity(product)]
            total = along(combine, self._in_pairs(terms), ranges)
            # NumPy's sums start from 0, and so are never -0.
            out.flat[position] = total + 0 if combine == "add" and not ranges else total
        return out

    def _in_pairs(self, terms: list[Scalar]) -> Scalar:
        if len(terms) < 8:
            return functools.reduce(functools.partial(loops.combined, self._combine), terms)
        halves = terms[: len(terms) // 2], terms[len(terms) // 2 :]
        return loops.combined(self._combine, *map(self._in_pairs, halves))


class _Mean(_Reduction):
    """A mean may be in range although its sum is not."""

    def lower(self, site: Site) -> Sequence[Any]:
        (x,), (meta,) = site.operands, site.call.outputs
        count = site.call.inputs[0].size // meta.size
        if is_complex(meta.dtype):  # NumPy's division would spread a NaN to both parts
            x = mapped(functools.partial(_at_most, float(np.finfo(meta.dtype).max) / count), x)
            return [mapped(lambda total: total / count, self._reduced(site, x, meta.dtype))]
        if wider(meta.dtype) != meta.dtype and count > _MAX_NARROW_TERMS:
            totals = self._reduced(site, x, wider(meta.dtype))
            with ir.graph().under(is_relaxed=True):  # the terms had no more digits than that
                return [mapped(lambda total: numbers.cast(total * (1 / count), meta.dtype), totals)]

        def either(total: Scalar, scaled: Scalar) -> Scalar:
            if total.op == "partial":  # each share is divided, so only its own sum can overflow
                return ir.partial(either(ir.share_of(total), ir.share_of(scaled)))
            return ir.select(numbers.is_finite(total), total / count, scaled)

        terms = x, mapped(lambda term: term * (1 / count), x)
        return [mapped(either, *(self._reduced(site, each, meta.dtype) for each in terms))]


def _at_most(limit: float, x: Scalar) -> Scalar:
    is_partial = any(part.op == "partial" for part in x.parts)
    return x if is_partial else ir.assuming(numbers.size(x) <= limit, x)


class _Running(AlongAxis):
    def __init__(self, combine: str) -> None:
        self._combine = combine

    def rewritten(self, call: Call, inputs: Sequence[Any]) -> Any:
        """A sum along a long axis is a scan, in a dtype that does not drift."""
        (x,), axis, dtype = inputs, call.attributes["axis"], call.outputs[0].dtype
        is_long = axis is not None and LONGEST_UNROLLED < x.shape[axis] <= _LONGEST_SCAN
        if not is_long or self._combine != "add":
            return super().rewritten(call, inputs)
        rows = ops.cast(ops.moveaxis(x, axis, 0), wider(dtype) if is_inexact(dtype) else dtype)
        start = -ops.zeros(rows.shape[1:], like=rows)  # which changes no sign
        totals = scan(lambda total, row: (total + row,) * 2, start, rows)[1]
        return ops.cast(ops.moveaxis(totals, 0, axis), dtype)

    def of_row(self, call: Call, row: Block) -> Sequence[Scalar]:
        terms = (numbers.cast(x, call.outputs[0].dtype) for x in row)
        totals = itertools.accumulate(terms, functools.partial(loops.combined, self._combine))
        return list(map(_without_infinity, totals) if self._combine == "mul" else totals)


class _Matmul(Lowering):
    pays_alone = False

    def labels(self, equation: Equation) -> Labels:
        x, y, out = (var.meta.shape for var in (*equation.inputs, *equation.outputs))
        sides = sorted((x[-2], x[-1], y[-1]))
        is_large = sides[0] > 12 and sides[1] > 16 and math.prod(sides) > _MAX_PRODUCT
        if is_large and math.prod(out) * x[-1] > _WORTH_A_CALL:
            raise Unfusable("its matrices are large enough for BLAS")
        a, b, c = (range(2 - len(shape), 0) for shape in (x, y, out))
        return Labels([(*a, "i", "k"), (*b, "k", "j")], [(*c, "i", "j")])

    def lower(self, site: Site) -> Sequence[Any]:
        (x, y), inner = site.operands, site.input_ranges[0][-1]
        if inner or ir.graph().target.has_teams or not _is_worth_a_loop(x, y):
            return [_product(x, y, inner)]
        if _spread(x) < _spread(y):  # the one that fewer loops change is kept in memory
            return [storage.by_columns(functools.partial(_product, y.mT), x.mT).mT]
        return [storage.by_columns(functools.partial(_product, x), y)]


def _product(x: Block, y: Block, inner: Range | None = None) -> Block:
    rows, columns = np.broadcast_arrays(x[..., :, None, :], y.mT[..., None, :, :])
    out, zero = np.empty(rows.shape[:-1], object), x.flat[0].like(0)
    with ir.graph().under(is_relaxed=ir.graph().is_relaxed or bool(inner)):
        for index in np.ndindex(out.shape):
            total = _without_infinity(numbers.dot(rows[index], columns[index], zero))
            out[index] = along("add", total, [inner] if inner else [])
    return out


def _spread(x: Block) -> int:
    return max(len(part.free) for number in x.flat for part in number.parts)


def _is_worth_a_loop(x: Block, y: Block) -> bool:
    """A large product of dense matrices compiles, and runs, faster as a loop."""
    (m, k), n = x.shape[-2:], y.shape[-1]
    if min(m, n) < 4 or m * k * n * len(x.flat[0].parts) ** 2 < _MIN_LOOPED_PRODUCT:
        return False
    parts = [part for number in (*x.flat, *y.flat) for part in number.parts]
    is_plain = all(part.op != "partial" and part.level < _MAX_LOOPED_LEVEL for part in parts)
    return is_plain and 4 * sum(part.equals(0) for part in parts) < min(x.size, y.size)


def _below_largest(x: Any, axis: Any) -> tuple[Any, Any]:
    largest = ops.max(x, axis, keepdim=True)
    return largest, ops.where(x == largest, 0, x - largest)  # inf - inf would be NaN


def _log_total(gaps: Any, axis: Any) -> Any:
    """As in the kernel, the largest term, 1, is kept out, lest it swamp the others."""
    is_largest = ops.cast(gaps == 0, gaps.dtype)
    others = ops.sum(ops.exp(gaps) - is_largest, axis, keepdim=True)
    return ops.log1p(others + (ops.sum(is_largest, axis, keepdim=True) - 1))


def _logsumexp(x: Any, axis: Any, keepdim: bool) -> Any:
    largest, gaps = _below_largest(x, axis)
    total = largest + _log_total(gaps, axis)
    return total if keepdim else ops.squeeze(total, axes_of(axis, x.ndim))


def _softmax(x: Any, axis: Any) -> Any:
    weights = ops.exp(_below_largest(x, axis)[1])
    return weights * (1 / ops.sum(weights, axis, keepdim=True))


def _log_softmax(x: Any, axis: Any) -> Any:
    gaps = _below_largest(x, axis)[1]
    return gaps - _log_total(gaps, axis)


def _position_of(extreme: Any) -> rewrite:
    def position(x: Any, axis: int | None, keepdim: bool) -> Any:
        if x.dtype.kind == "c":
            return None
        rows = x.ravel() if axis is None else ops.moveaxis(x, axis, -1)
        wins = (rows == extreme(rows, -1, keepdim=True)) | ops.isnan(rows)
        places = ops.arange(rows.shape[-1], dtype="int64", like=x)
        first = ops.min(ops.where(wins, places, rows.shape[-1]), -1)
        dropped = tuple(range(x.ndim)) if axis is None else axis
        return ops.unsqueeze(first, dropped) if keepdim else first

    return rewrite(position)


sum_, prod = _Reduction("add"), _Reduction("mul")
max_, min_ = _Reduction("max"), _Reduction("min")
any_, all_ = _Reduction("or"), _Reduction("and")
cumsum, cumprod = _Running("add"), _Running("mul")
mean, matmul = _Mean("add"), _Matmul()
logsumexp, softmax, log_softmax = rewrite(_logsumexp), rewrite(_softmax), rewrite(_log_softmax)
argmax, argmin = _position_of(ops.max), _position_of(ops.min)
