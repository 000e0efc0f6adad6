"""Going to a matrix's Schur form and back, as matrix functions and equations do."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from phi import ops
from phi.core.dtypes import is_complex, limits_of
from phi.core.tensor import Tensor

_BALANCING_STEPS = 6  # each about halves the logarithm of the imbalance


class Similar(NamedTuple):
    """A matrix as `left @ triangle @ right.mH`, where `right.mH` is the inverse of `left`."""

    triangle: Tensor
    left: Tensor
    right: Tensor

    def adjoint(self) -> Similar:
        """Return the form of the matrix's adjoint, whose basis is in reverse."""
        return Similar(self.triangle.mH[..., ::-1, ::-1], *(y[..., ::-1] for y in self[:0:-1]))

    def is_rounded(self) -> Tensor:
        """Tell for each matrix whether it took more than a permutation to make it triangular."""
        return (self.left != 0).sum((-2, -1), keepdim=True) > self.left.shape[-1]


@np.errstate(all="ignore")
def balanced_schur(x: Tensor) -> Similar:
    """Take the Schur form in units, powers of two, in which rows and columns have like sizes."""
    sizes = abs(x)
    d = ops.ones_like(sizes[..., :1])
    for _ in range(_BALANCING_STEPS):
        ratio = (sizes @ d / d) / (sizes.mT @ (1 / d) * d)
        d = ops.where((ratio > 0) & (ratio < math.inf), d * ops.sqrt(ops.sqrt(ratio)), d)
    most = limits_of(x.dtype).maxexp // 8
    d = ops.exp2(2 * ops.clip(ops.trunc(ops.log2(d) / 2), -most, most))
    triangle, z = ops.complex_schur(x * (d.mT / d))
    return Similar(triangle, z * d, z * (1 / d))


def from_basis(left: Tensor, x: Tensor, right: Tensor, like: Tensor) -> Tensor:
    """Return left x right^H, which is known to be real if `like` is."""
    half = left @ x
    if is_complex(like.dtype):
        return half @ right.mH
    return half.real @ right.real.mT + half.imag @ right.imag.mT


def largest(x: Tensor) -> Tensor:
    """Return the largest real or imaginary part in each matrix, as a 1 x 1 matrix."""
    sizes = ops.maximum(abs(x.real), abs(x.imag)) if is_complex(x.dtype) else abs(x)
    return sizes.max((-2, -1), keepdim=True)


def refused(x: Tensor, mask: Tensor, reason: str) -> Tensor:
    """Report the matrices that have a mark anywhere in theirs."""
    result: Tensor = ops.refuse_where(x, mask.any((-2, -1)), reason)
    return result
