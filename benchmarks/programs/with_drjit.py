"""The Kalman bank in Dr.Jit, in the quickest form that we found: two kernels, written by hand.

Dr.Jit has no factorisations, so the matrices are unrolled to scalars. Its reverse mode does not
pass through a loop's carry, so the forward loop stores the carry and the backward one
differentiates one step at a time, as `phi.scan` does.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import drjit as dr
import numpy as np
from drjit.llvm.ad import Float64, UInt32


def _matrix(values: Any, *shape: int) -> Any:
    result = np.empty(len(values), object)
    for position, value in enumerate(values):
        result[position] = value
    return result.reshape(shape)


def _step(state: Any, noise: Any, y: Any, a: Any, h: Any) -> tuple[list[Any], Any]:
    (m, n), mean = h.shape, a @ _matrix(state[: len(a)], -1)
    covariance = a @ _matrix(state[n:], n, n) @ a.T
    for i in range(n):
        covariance[i, i] = covariance[i, i] + noise[i]
    link = h @ covariance
    factor, right = link @ h.T, np.column_stack([_matrix(y, -1) - h @ mean, link])
    cost = 0.0
    for j in range(m):  # Cholesky, and the substitution with it
        pivot = factor[j, j] + noise[n + j]
        scale = _matrix([dr.rsqrt(pivot)], 1)
        factor[:, j], right[j] = factor[:, j] * scale, right[j] * scale
        cost = cost + 0.5 * (dr.log(pivot) + right[j, 0] * right[j, 0])
        factor[j + 1 :, j + 1 :] -= np.outer(factor[j + 1 :, j], factor[j + 1 :, j])
        right[j + 1 :] -= np.outer(factor[j + 1 :, j], right[j])
    change = right[:, 1:].T @ right
    return [*(mean + change[:, 0]), *(covariance - change[:, 1:]).flat], cost


def kalman(log_noise: Any, a: Any, h: Any, starts: Any, observations: Any) -> Callable[[], Any]:
    """Return a function that gives the value and the gradient."""
    (steps, filters, m), n = observations.shape, len(a)
    arrays = [Float64(np.ravel(x)) for x in (np.exp(log_noise), a, h, starts, observations)]

    def evaluate(noise: Any, a: Any, h: Any, starts: Any, observations: Any) -> Any:
        item, size = dr.arange(UInt32, filters), n + n * n
        noise, a, h = (
            [dr.gather(Float64, x, UInt32(i)) for i in range(len(x))] for x in (noise, a, h)
        )
        a, h, history = (
            _matrix(a, n, n),
            _matrix(h, m, n),
            dr.empty(Float64, steps * size * filters),
        )

        def observed(t: Any) -> list[Any]:
            return [
                dr.gather(Float64, observations, (t * filters + item) * m + i) for i in range(m)
            ]

        def zeros(count: int) -> list[Any]:
            return [dr.zeros(Float64, filters) for _ in range(count)]

        def forward(t: Any, state: Any, total: Any) -> Any:
            for i, x in enumerate(state):
                dr.scatter(history, x, (t * size + i) * filters + item, mode=dr.ReduceMode.Permute)
            state, cost = _step(state, noise, observed(t), a, h)
            return t + 1, state, total + cost

        def backward(t: Any, grads: Any, sums: Any) -> Any:
            t = t - 1
            state = [
                dr.gather(Float64, history, (t * size + i) * filters + item) for i in range(size)
            ]
            own = [x + zero for x, zero in zip(noise, zeros(len(noise)), strict=True)]
            dr.enable_grad(state, own)
            after, cost = _step(state, own, observed(t), a, h)
            dr.backward(cost + sum(x * grad for x, grad in zip(after, grads, strict=True)))
            return t, dr.grad(state), [x + y for x, y in zip(sums, dr.grad(own), strict=True)]

        start = zeros(n) + [dr.gather(Float64, starts, item * n * n + i) for i in range(n * n)]
        first, last = dr.zeros(UInt32, filters), dr.full(UInt32, steps, filters)
        total = dr.while_loop((first, start, *zeros(1)), lambda t, *_: t < steps, forward)[2]
        dr.eval(total, history)
        sums = dr.while_loop((last, zeros(size), zeros(len(noise))), lambda t, *_: t > 0, backward)[
            2
        ]
        dr.eval(sums)
        return [dr.sum(x) for x in (total, *sums)]

    frozen = dr.freeze(evaluate)  # so that it is traced only once

    def run() -> Any:
        value, *gradient = (x[0] for x in frozen(*arrays))
        return value, np.array(gradient) * np.exp(log_noise)

    return run
