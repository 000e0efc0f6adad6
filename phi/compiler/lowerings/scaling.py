"""The ops with which products and their gradients stay in range."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np

from phi.compiler import elementary, ir, numbers
from phi.compiler.ir import INDEX, select
from phi.compiler.lowering import Block, elementwise, per_item
from phi.compiler.numbers import Scalar, is_finite, size
from phi.core.dtypes import wider

_LONGEST = 32


def _times_power_of_two(x: Scalar, exponent: ir.Node) -> Scalar:
    real = x.real.dtype
    reach, exponent = 2 * (np.finfo(real).maxexp - 2), ir.convert(exponent, INDEX)

    def clipped(k: ir.Node) -> Any:
        return select(k < -reach, k.like(-reach), select(k > reach, k.like(reach), k))

    last = clipped(exponent)  # so that only the last step can round
    first, last = (
        ir.convert(k, np.dtype(f"i{real.itemsize}")) for k in (clipped(exponent - last), last)
    )
    scaled = elementary.scaled
    return numbers.from_parts(scaled(scaled(part, first), last) for part in x.parts)


def _balancing_exponents(x: Block) -> list[Any]:
    logs = (elementary.log2(abs(numbers.cast(term, wider(term.dtype)))) for term in x)
    sums = itertools.accumulate(select(is_finite(log), log, 0) for log in logs)
    running: list[Any] = [ir.convert(ir.apply("rint", total), INDEX) for total in sums]
    return [after - before for before, after in zip([0, *running], running, strict=False)]


def _product_in_range(x: Scalar, y: Scalar) -> Scalar:
    product = x * y
    is_normal = (size(product) > np.finfo(x.dtype).tiny) & (size(product) < math.inf)
    return ir.assuming(is_normal | (is_finite(product) & (x.eq(0) | y.eq(0))), product)


def _cumprod_derivative(x: Block, v: Block, transposed: bool) -> list[Any]:
    """Where a step leaves the range, the kernel takes over and scales it."""

    def running_sums(terms: Block, links: Block) -> list[Scalar]:
        sums = [terms[0]]
        for term, link in zip(terms[1:], links, strict=True):
            total = term + _product_in_range(link, sums[-1])
            sums.append(ir.assuming(is_finite(total), total))
        return sums

    before = list(itertools.accumulate(x[:-1], _product_in_range, initial=x[0].like(1)))
    if transposed:
        return list(map(_product_in_range, before, running_sums(v[::-1], x[:0:-1])[::-1]))
    return running_sums(list(map(_product_in_range, before, v)), x[1:])


times_power_of_two = elementwise(_times_power_of_two)
balancing_exponents = per_item(_balancing_exponents, _LONGEST)
cumprod_derivative = per_item(_cumprod_derivative, _LONGEST)
