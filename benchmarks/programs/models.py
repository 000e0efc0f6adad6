"""The programs. Each takes a dialect and a generator, and returns a function and its arguments."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

Program = tuple[Callable[..., Any], tuple[Any, ...]]


def _covariances(rng: Any, *shape: int) -> Any:
    a = rng.normal(size=(*shape, shape[-1]))
    return a @ a.mT / shape[-1] + np.eye(shape[-1])


def _update(xp: Any, mean: Any, covariance: Any, residual: Any, h: Any, noise: Any) -> Any:
    """A Kalman filter's update, and the cost of its observation."""
    link = h @ covariance
    factor = xp.cholesky(link @ h.T + noise)
    white, gain = xp.solve_lower(factor, residual), xp.solve_lower(factor, link)
    cost = 0.5 * white @ white + xp.log(factor.diagonal()).sum()
    return (mean + white @ gain, covariance - gain.T @ gain), cost


def kalman(xp: Any, rng: Any, states: int, filters: int, steps: int) -> Program:
    """The likelihood of a bank of dense filters, and its gradient for the noise."""
    seen = states // 2

    def loss(log_noise: Any, a: Any, h: Any, starts: Any, observations: Any) -> Any:
        process, sensor = xp.diag(xp.exp(log_noise[:states])), xp.diag(xp.exp(log_noise[states:]))

        def step(carry: Any, y: Any) -> Any:
            mean, covariance = a @ carry[0], a @ carry[1] @ a.T + process
            return _update(xp, mean, covariance, y - h @ mean, h, sensor)

        def one_filter(start: Any, ys: Any) -> Any:
            return xp.scan(step, (xp.zeros(states), start), ys)[1].sum()

        return xp.vmap(one_filter, (0, 1))(starts, observations).sum()

    motion = 0.9 * np.linalg.qr(rng.normal(size=(states, states))).Q
    model = 0.3 * rng.normal(size=states + seen), motion, rng.normal(size=(seen, states))
    data = _covariances(rng, filters, states), rng.normal(size=(steps, filters, seen))
    return xp.value_and_grad(loss), (*model, *data)


def extended_kalman(xp: Any, rng: Any) -> Program:
    """Eight filters of two coupled pendulums, linearised by `jacobian` at each of 2,000 steps."""

    def move(x: Any) -> Any:
        pull = 0.5 * xp.sin(x[1] - x[0])
        forces = pull - xp.sin(x[0]) - 0.2 * x[2], -pull - xp.sin(x[1]) - 0.2 * x[3]
        return x + 0.05 * xp.stack([x[2], x[3], *forces])

    def observe(x: Any) -> Any:
        return xp.stack([xp.sin(x[0]), xp.sin(x[0]) + xp.sin(x[1])])

    def step(carry: Any, y: Any) -> Any:
        a, mean = xp.jacobian(move)(carry[0]), move(carry[0])
        covariance, h = a @ carry[1] @ a.T + 0.01 * xp.eye(4), xp.jacobian(observe)(mean)
        carry, _ = _update(xp, mean, covariance, y - observe(mean), h, 0.1 * xp.eye(2))
        return carry, carry[0]

    def track(ys: Any) -> Any:
        return xp.scan(step, (xp.zeros(4), xp.eye(4)), ys)[1]

    return xp.vmap(track), (0.3 * rng.normal(size=(8, 2000, 2)),)


def riccati(xp: Any, rng: Any) -> Program:
    """The gains of one regulator with six states and two controls, over 2,000 steps."""

    def gains(a: Any, b: Any, q: Any, r: Any) -> Any:
        def step(p: Any, _: Any) -> Any:
            k = xp.solve(r + b.T @ p @ b, b.T @ p @ a)
            return q + a.T @ p @ (a - b @ k), k

        return xp.scan(step, q, None, length=2000)

    a = 0.95 * np.linalg.qr(rng.normal(size=(6, 6))).Q
    return gains, (a, rng.normal(size=(6, 2)), _covariances(rng, 6), _covariances(rng, 2))


def neo_hookean(xp: Any, rng: Any) -> Program:
    """The energy of 100,000 tetrahedra, its gradient for the nodes, and each element's Hessian."""

    def element(corners: Any, inverse: Any) -> Any:
        f = (corners[1:] - corners[0]).T @ inverse
        log_volume = xp.log(xp.det(f))
        return 0.5 * ((f * f).sum() - 3) - log_volume + 2 * log_volume**2

    def assemble(nodes: Any, elements: Any, inverses: Any) -> Any:
        def energy(nodes: Any) -> Any:
            return xp.vmap(element)(nodes[elements], inverses).sum()

        hessians = xp.vmap(xp.hessian(element))(nodes[elements], inverses)
        return xp.value_and_grad(energy)(nodes), hessians

    grid = np.indices((28, 28, 28)).reshape(3, -1).T
    (cubes,) = np.nonzero((grid < 27).all(axis=1))
    paths = np.array(
        [[784, 28, 1], [784, 1, 28], [28, 784, 1], [28, 1, 784], [1, 784, 28], [1, 28, 784]]
    )
    elements = (cubes[:, None, None] + np.pad(paths, [(0, 0), (1, 0)]).cumsum(1)).reshape(-1, 4)[
        :100_000
    ]
    inverses = np.linalg.inv((grid[elements[:, 1:]] - grid[elements[:, :1]]).mT)
    return assemble, (grid + 0.05 * rng.normal(size=grid.shape), elements, inverses)


def levenberg_marquardt(xp: Any, rng: Any) -> Program:
    """Fits of a decay with three parameters to 10,000 curves of 48 points. Each stops by itself."""

    def fit(y: Any, t: Any) -> Any:
        def residuals(p: Any) -> Any:
            return p[0] * xp.exp(-p[1] * t) + p[2] - y

        def improve(state: Any) -> Any:
            p, damping, _, count = state
            r, j = residuals(p), xp.jacobian(residuals)(p)
            step = xp.solve(j.T @ j + damping * xp.eye(3), -(r @ j))
            trial = residuals(p + step)
            is_better = trial @ trial < r @ r
            damping = damping * xp.where(is_better, 0.3, 4.0)
            return xp.where(is_better, p + step, p), damping, step @ step, count + 1

        start = xp.zeros(3) + 1, 0.1, 1.0, 0
        return xp.while_loop(lambda state: (state[2] > 1e-12) & (state[3] < 50), improve, start)[0]

    t, truth = np.linspace(0, 4, 48), rng.uniform(0.5, 2, (3, 10_000, 1))
    curves = truth[0] * np.exp(-truth[1] * t) + truth[2] + 0.02 * rng.normal(size=(10_000, 48))
    return xp.vmap(fit, (0, None)), (curves, t)


def hamiltonian(xp: Any, rng: Any) -> Program:
    """256 chains of 20 draws, of 10 leapfrog steps, for a logistic regression on 100 x 8 data."""

    def chain(start: Any, momenta: Any, uniforms: Any, features: Any, labels: Any) -> Any:
        def potential(w: Any) -> Any:
            return xp.log1p(xp.exp(-labels * (features @ w))).sum() + 0.5 * w @ w

        def leapfrog(state: Any, _: Any) -> Any:
            w = state[0] + 0.025 * state[1]
            p = state[1] - 0.05 * xp.grad(potential)(w)
            return (w + 0.025 * p, p), None

        def draw(w: Any, noise: Any) -> Any:
            (moved, p), _ = xp.scan(leapfrog, (w, noise[0]), None, length=10)
            change = potential(moved) - potential(w) + 0.5 * (p @ p - noise[0] @ noise[0])
            w = xp.where(xp.log(noise[1]) < -change, moved, w)
            return w, w

        return xp.scan(draw, start, (momenta, uniforms))[1]

    noise = 0.1 * rng.normal(size=(256, 8)), rng.normal(size=(256, 20, 8)), rng.random((256, 20))
    data = rng.normal(size=(100, 8)), rng.choice([-1.0, 1.0], 100)
    return xp.vmap(chain, (0, 0, 0, None, None)), (*noise, *data)


def gaussian_mixture(xp: Any, rng: Any) -> Program:
    """The likelihood of 100,000 points in 4 dims under 8 full Gaussians, and its gradient."""

    def loss(parameters: Any, points: Any) -> Any:
        def component(logit: Any, mean: Any, covariance: Any) -> Any:
            factor = xp.cholesky(covariance)
            white = (points - mean) @ xp.solve_lower(factor, xp.eye(4)).T
            return logit - 0.5 * (white * white).sum(-1) - xp.log(factor.diagonal()).sum()

        joint = xp.vmap(component)(*parameters)
        return xp.logsumexp(parameters[0]) - xp.logsumexp(joint, 0).mean()

    def both(parameters: Any, points: Any) -> Any:
        value, (logits, means, covariances) = xp.value_and_grad(loss)(parameters, points)
        return value, logits, means, covariances + covariances.mT  # libraries may split a pair

    parameters = rng.normal(size=8), rng.normal(size=(8, 4)), _covariances(rng, 8, 4)
    return both, (parameters, 2 * rng.normal(size=(100_000, 4)))


def mimo(xp: Any, rng: Any) -> Program:
    """MMSE equalisation of 100,000 complex64 channels with 8 antennas and 4 streams."""

    def equalise(h: Any, y: Any, noise: Any) -> Any:
        matched = h.conj().T
        factor = xp.cholesky(matched @ h + noise * xp.eye(4, dtype="complex64"))
        return xp.cholesky_solve(matched @ y, factor)

    h, y = (
        rng.normal(size=(100_000, *s, 2)).astype("f4").view("c8")[..., 0] for s in ((8, 4), (8,))
    )
    return xp.vmap(equalise, (0, 0, None)), (h, y, np.array(0.5, "float32"))


def softmax(xp: Any, rng: Any) -> Program:
    """Softmax of 1,024 rows of 4,096, in float32."""
    return lambda x: xp.softmax(x, -1), (rng.normal(size=(1024, 4096)).astype("float32"),)


def layer_norm(xp: Any, rng: Any) -> Program:
    """Layer norm of the same rows."""

    def normalise(x: Any, gain: Any, bias: Any) -> Any:
        centred = x - xp.mean(x, -1)
        return centred / xp.sqrt(xp.mean(centred * centred, -1) + 1e-5) * gain + bias

    shapes = (1024, 4096), (4096,), (4096,)
    return normalise, tuple(rng.normal(size=shape).astype("float32") for shape in shapes)


PROGRAMS: dict[str, Callable[[Any, Any], Program]] = {
    "Kalman bank, 4 states": partial(kalman, states=4, filters=10_000, steps=200),
    "Kalman bank, 12 states": partial(kalman, states=12, filters=2_000, steps=50),
    "extended Kalman filter": extended_kalman,
    "Riccati recursion": riccati,
    "neo-Hookean mesh": neo_hookean,
    "Levenberg-Marquardt": levenberg_marquardt,
    "Hamiltonian Monte Carlo": hamiltonian,
    "Gaussian mixture": gaussian_mixture,
    "MIMO equaliser": mimo,
    "softmax": softmax,
    "layer norm": layer_norm,
}
