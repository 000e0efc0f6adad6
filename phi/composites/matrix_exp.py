"""The matrix exponential. Its gradient is that of the algorithm, which is as accurate."""

from __future__ import annotations

import math

from phi import ops
from phi.core.tensor import Tensor, layers

_DEGREE = 13
_PADE = [math.comb(_DEGREE, j) / math.perm(2 * _DEGREE, j) for j in range(_DEGREE + 1)]


def matrix_exp(x: Tensor) -> Tensor:
    """exp(A) = r(A / 2^s)^(2^s), with s chosen for each matrix and r the Padé approximant."""
    squarings: Tensor = ops.matrix_exp_squarings(x)[..., None, None]
    a = x * ops.exp2(-ops.cast(squarings, x.real.dtype))
    identity, second = ops.eye(x.shape[-1], like=x), a @ a
    fourth = second @ second
    sixth = fourth @ second

    def even_polynomial(c: list[float]) -> Tensor:
        high = sixth @ (c[6] * sixth + c[5] * fourth + c[4] * second)
        return high + c[3] * sixth + c[2] * fourth + c[1] * second + c[0] * identity

    even, odd = even_polynomial(_PADE[::2]), a @ even_polynomial(_PADE[1::2])
    result = ops.solve(even - odd, even + odd)
    every_count = list(layers(squarings))[-1]._value  # under vmap, those of the whole batch
    for step in range(int(every_count.max()) if every_count.size else 0):
        is_unfinished = squarings > step
        factor = ops.where(is_unfinished, result, 0)  # a finished matrix could overflow
        result = ops.where(is_unfinished, factor @ factor, result)
    return result
