"""`custom_vjp` and `checkpoint`."""

import tracemalloc

import numpy as np
import pytest
from support import assert_close, each, rand

import phi
from phi.core.tensor import storage
from phi.errors import InvalidArgument, PreconditionNotMet, Unimplemented


@phi.custom_vjp
def scaled(x, options, label="none"):
    return {"y": x * options["scale"], "sign": x > 0}


def backward(residuals, grads):
    """Wrong on purpose, so that it shows whether the rule was used."""
    x, scale = residuals
    return 10 * scale * grads["y"], {"scale": (100 * x * grads["y"]).sum()}, None


scaled.defvjp(lambda x, options, label: (scaled(x, options), (x, options["scale"])), backward)


def total(x, scale):
    return scaled(x, options={"scale": scale})["y"].sum()


def in_a_scan(x, scale):
    return phi.scan(lambda c, y: (c + total(y, scale), None), 0.0, x)[0]


def under_vmap(x, scale):
    return phi.vmap(total, (0, None))(x, scale).sum()


def in_a_branch(x, scale):
    return phi.vmap(lambda y: phi.cond(y < 9, total, phi.add, y, scale))(x).sum()


@each("function", [total, in_a_scan, under_vmap, in_a_branch, phi.checkpoint(total)])
def test_the_rule_is_used_wherever_the_function_is(function):
    x, both = rand(3), (0, 1)
    for gradient in (
        phi.grad(function, both),
        phi.jit(phi.grad(function, both)),
        phi.grad(phi.jit(function), both),
    ):
        of_x, of_scale = gradient(x, 2.0)
        assert_close(of_x, np.full(3, 20.0))
        assert_close(of_scale, 100 * x.sum())
    assert_close(phi.jvp(lambda x: function(x, 2.0), (x,), (x,))[1], 20 * x.sum())
    leaf = phi.tensor(x, requires_grad=True)
    phi.jit(function)(leaf, 2.0).backward()
    assert_close(leaf.grad, np.full(3, 20.0))


def test_a_rule_for_a_loop_gives_every_order():
    @phi.custom_vjp
    def root(a):
        return phi.while_loop(lambda x: abs(x * x - a) > 1e-14, lambda x: (x + a / x) / 2, a)

    root.defvjp(lambda a: (x := root(a), x), lambda x, g: (g / (2 * x),))
    a = np.array([4.0, 0.25])
    third = phi.vmap(phi.grad(phi.grad(phi.grad(root))))
    for run in (third, phi.jit(third)):
        assert_close(run(a), 0.375 * a**-2.5)


def test_a_rule_may_use_traced_values_from_outside():
    def loss(x, limit):
        clipped = phi.custom_vjp(lambda x: x * limit)
        clipped.defvjp(lambda x: (x * limit, None), lambda _, g: (phi.clip(g, -limit, limit),))
        return 5 * clipped(x)

    limits = np.array([2.0, 7.0])
    assert phi.jit(phi.grad(loss))(1.0, 2.0) == phi.grad(phi.jit(loss))(1.0, 2.0) == 2
    assert phi.vmap(phi.grad(loss))(np.ones(2), limits).tolist() == [2, 5]
    assert phi.grad(lambda x: phi.vmap(loss)(x, limits).sum())(np.ones(2)).tolist() == [2, 5]
    for gradient in (phi.grad(loss, (0, 1)), phi.jit(phi.grad(loss, (0, 1)))):
        with pytest.raises(Unimplemented, match="pass that value as an argument"):
            gradient(1.0, 2.0)


@phi.custom_vjp
def limited(limit, x):
    return x


limited.defvjp(lambda limit, x: (x, limit), lambda limit, g: (None, phi.clip(g, -limit, limit)))


def limited_by_closure(limit, x):
    same = phi.custom_vjp(lambda x: x)
    same.defvjp(lambda x: (same(x), None), lambda _, g: (phi.clip(g, -limit, limit),))
    return same(x)


@each("limiter", [limited, limited_by_closure])
@each("is_looped", [False, True])
def test_a_traced_value_that_only_the_rule_uses(limiter, is_looped):
    def loss(x, limit):
        if is_looped:
            return 5 * phi.scan(lambda c, _: (limiter(limit, c), None), x, length=2)[0]
        return 5 * limiter(limit, x)

    for gradient in (phi.jit(phi.grad(loss)), phi.grad(phi.jit(loss))):
        assert [gradient(1.0, 2.0), gradient(1.0, 3.0)] == [2, 3]
    x, limits = np.ones(2), np.array([2.0, 7.0])
    assert phi.vmap(phi.grad(loss))(x, limits).tolist() == [2, 5]
    assert phi.grad(lambda x: phi.vmap(loss)(x, limits).sum())(x).tolist() == [2, 5]
    assert phi.jit(phi.grad(loss, (0, 1)))(1.0, 2.0) == (2, 0)


def test_without_jit_the_functions_may_be_any_python():
    sine = phi.custom_vjp(lambda x: np.sin(np.asarray(x)))
    sine.defvjp(lambda x: (sine(x), np.cos(np.asarray(x))), lambda slope, g: (slope * g,))
    assert_close(phi.grad(sine)(1.0), np.cos(1.0))


def test_mistakes_in_a_rule():
    function = phi.custom_vjp(lambda x: x.sum())
    with pytest.raises(PreconditionNotMet, match="defvjp"):
        phi.grad(function)(rand(2))
    for bwd, message in ((lambda _, g: g, "a tuple of 1"), (lambda _, g: (rand(3),), "shape")):
        function.defvjp(lambda x: (x.sum(), None), bwd)
        with pytest.raises(InvalidArgument, match=f"custom_vjp: .*{message}"):
            phi.grad(function)(rand(2))


def test_checkpoint_keeps_only_the_arguments():
    def block(x):
        for _ in range(10):
            x = phi.sin(x)
        return x

    def peak_and_gradient(block):
        def loss(x):
            for _ in range(10):
                x = block(x)
            return x.sum()

        tracemalloc.start()
        gradient = phi.grad(loss)(rand(10_000))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, gradient

    (before, want), (after, got) = map(peak_and_gradient, (block, phi.checkpoint(block)))
    assert after < before / 3
    assert_close(got, want)


@each("way", [lambda f: f, phi.jit], ids=["plain", "jit"])
def test_each_checkpoint_made_in_a_loop_has_the_weight_of_its_own_turn(way):
    def chain(saved, weights):
        x = 1.0
        for i in range(3):
            x = saved(lambda x: phi.tanh(x * weights[i]))(x)  # noqa: B023
        return x

    want = phi.grad(lambda weights: chain(lambda f: f, weights))(rand(3))
    assert_close(way(phi.grad(lambda weights: chain(phi.checkpoint, weights)))(rand(3)), want)


@each("rows, columns, passes", [(3, 3, 3), (3, 40, 3), (40, 3, 1), (400, 200, 1)])
def test_a_jacobian_starts_from_the_smaller_side(rows, columns, passes):
    matrix, sizes = rand(rows, columns), []
    linear = phi.custom_vjp(lambda x: matrix @ x)
    linear.defvjp(
        lambda x: (matrix @ x, None),
        lambda _, g: (sizes.append(storage(g).size) or g @ matrix,),
    )
    assert_close(phi.jacobian(linear)(rand(columns)), matrix)
    assert sizes == [passes * rows]


def test_a_rule_may_reuse_its_buffer():
    buffer, double = np.empty(3), phi.custom_vjp(lambda x: 2 * x)
    double.defvjp(
        lambda x: (2 * x, None), lambda _, g: (np.multiply(2, np.asarray(g), out=buffer),)
    )
    leaf = phi.tensor(np.ones(3), requires_grad=True)
    double(leaf).backward(np.ones(3))
    (pulled,) = phi.vjp(double, np.ones(3))[1](np.full(3, 2.0))
    buffer[:] = 0
    assert (leaf.grad.tolist(), pulled.tolist()) == ([2] * 3, [4] * 3)
