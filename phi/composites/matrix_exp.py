"""The matrix exponential. Its gradient is that of the algorithm, which is as accurate."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from phi import ops
from phi.core.tensor import Tensor, plain
from phi.transforms import while_loop
from phi.transforms.staging import ValueNeeded

_State = tuple[Any, Tensor, Tensor]  # a step's number, the rest, and where a 1 is kept apart
_DEGREE = 13
_NEAR = 0.5
_PADE = [math.comb(_DEGREE, j) / math.perm(2 * _DEGREE, j) for j in range(_DEGREE + 1)]


def matrix_exp(x: Tensor) -> Tensor:
    """Transpose a lower triangle, whose zeros the solver's row swaps would fill with noise."""
    is_lower = ~ops.triu(x.detach(), 1).any((-2, -1), keepdim=True)
    result = _scaled_and_squared(ops.where(is_lower, x.mT, x))
    return ops.where(is_lower, result.mT, result)


def _scaled_and_squared(x: Tensor) -> Tensor:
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
    # The result is diag(has_one) + rest. A 1 is kept apart for as long as its element stays near
    # it, or else rounding would lose the slow parts of a stiff matrix, which start far below 1.
    has_one = abs(ops.diagonal(a.detach(), 0, -2, -1)) < _NEAR
    rest = ops.solve(even - odd, odd + ops.where(has_one[..., None, :], odd, even))

    def square(state: _State) -> _State:
        step, rest, has_one = state
        has_left = has_one & (abs(ops.diagonal(rest.detach(), 0, -2, -1)) > _NEAR)
        rest, has_one = rest + ops.diag_embed(has_left), has_one ^ has_left
        is_unfinished = squarings > step
        factor = ops.where(is_unfinished, rest, 0)  # a finished matrix could overflow
        rows, columns = has_one[..., None], has_one[..., None, :]
        squared = factor @ factor + ops.where(rows, factor, 0) + ops.where(columns, factor, 0)
        return step + 1, ops.where(is_unfinished, squared, rest), has_one

    _, rest, has_one = _repeated(square, (0, rest, has_one), squarings)
    return rest + ops.diag_embed(has_one)


def _repeated(square: Callable[[_State], _State], state: _State, counts: Tensor) -> _State:
    """Square for as long as any matrix needs it."""
    try:
        every_count = plain(counts, all_items=True)
    except ValueNeeded:  # under jit, or in a loop's body
        last: _State = while_loop(lambda state: ops.any(counts > state[0]), square, state)
        return last
    for _ in range(int(every_count.max()) if every_count.size else 0):
        state = square(state)
    return state
