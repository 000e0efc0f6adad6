import copy
import gc
import operator
import pickle
import weakref
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import assert_close, each, rand

import phi
from phi.core.tensor import plain
from phi.errors import InvalidArgument, InvalidType, PreconditionNotMet


def test_backward_accumulates_into_leaves(backend):
    x = backend.tensor([1.0, 2.0], dtype="float32", requires_grad=True)
    constant = backend.tensor([3.0, 4.0])
    y = x * x * constant
    assert (y.requires_grad, constant.requires_grad, x.grad) == (True, False, None)
    y.sum().backward()
    assert_close(x.grad, [6, 16], "float32")
    y.backward([1, 0])
    assert_close(x.grad, [12, 16], "float32")
    x.grad = None
    assert (x.grad, y.grad, constant.grad) == (None, None, None)


def test_a_training_loop(backend):
    w = backend.tensor([5.0, -3.0], requires_grad=True)
    for _ in range(60):
        ((w - 1) ** 2).sum().backward()
        with phi.no_grad():
            w -= 0.25 * w.grad
        w.grad = None
    assert w.requires_grad
    assert_close(w, [1.0, 1.0])


@each(
    "call,error,message",
    [
        (lambda x: x.backward(), InvalidArgument, "real scalar"),
        (lambda x: x.backward([1.0]), InvalidArgument, r"shape \(2,\)"),
        (lambda x: (x.sum() * 1j).backward(), InvalidArgument, "real scalar"),
        (lambda x: x.detach().sum().backward(), PreconditionNotMet, "requires_grad"),
        (lambda x: phi.tensor([1], requires_grad=True), InvalidType, "floating"),
        (lambda x: phi.grad(lambda v: v)(x), InvalidArgument, "real scalar"),
        (lambda x: phi.grad(lambda v: (v, v))(1.0), InvalidArgument, "tuple"),
        (lambda x: phi.grad(lambda v: v)(1), InvalidType, "3.0 for 3"),
        (lambda x: phi.grad(lambda v: v, argnums=1)(1.0), InvalidArgument, "argnums"),
        (lambda x: phi.grad(lambda v: v.backward())(1.0), PreconditionNotMet, "inside a transform"),
        (lambda x: phi.vjp(lambda v: (v, v), 1.0)[1](1.0), InvalidArgument, "nested as"),
    ],
)
def test_misuse_is_explained(call, error, message):
    with pytest.raises(error, match=message):
        call(phi.tensor([1.0, 2.0], requires_grad=True))


@each(
    "convert", [np.asarray, float, complex, np.from_dlpack, phi.tensor, lambda t: np.array([t, t])]
)
def test_implicit_conversions_raise_rather_than_lose_the_gradient(convert):
    convert(phi.tensor(1.0))
    with pytest.raises(InvalidType, match="lose its gradient"):
        convert(phi.tensor(1.0, requires_grad=True))
    with pytest.raises(InvalidType, match="lose its gradient"):
        phi.grad(convert)(1.0)


def test_the_explicit_ways_out_share_no_writable_memory(backend):
    source = backend.xp.array([2.0])
    x = phi.tensor(source, requires_grad=True)
    source[0] = x.numpy()[0] = 9
    assert (x.item(), bool(x), f"{x:.1f}", len(x)) == (2.0, True, "2.0", 1)
    assert not np.asarray(x.detach().to("cpu")).flags.writeable
    assert "requires_grad=True" in repr(x)


def test_an_array_on_the_left_defers_to_the_tensor(backend):
    a, x = backend.array(np.eye(2) * 3), backend.tensor([1.0, 2.0], requires_grad=True)
    (a @ x + a[0] * x - np.float64(2) / x + 2 ** (x - x)).sum().backward()
    assert_close(x.grad, [8.0, 3.5])
    assert isinstance(a[0] < x, phi.Tensor)
    assert (x == "text") is False


def test_methods_and_properties(backend):
    a = rand(2, 3, 3, dtype="complex128")
    x = backend.tensor(a)
    for got, want in [
        (x.T, a.T),
        (x.mT, a.mT),
        (x.mH, a.conj().mT),
        (x.real, a.real),
        (x.imag, a.imag),
    ]:
        assert_close(got, want)
    assert_close(x.reshape(3, -1).sum(0), a.reshape(3, -1).sum(0))
    assert_close(x.to("complex64").qr(mode="r").r, np.linalg.qr(a, "r"), "complex64")
    assert x.device.startswith(backend.name)


def test_arguments_nest_in_tuples_lists_and_dicts(backend):
    Pair = namedtuple("Pair", "left right")
    two, three = backend.array(2.0), backend.array([3.0], "float32")

    def f(tree, scale, *, power):
        assert isinstance(tree["pair"].left, phi.Tensor)
        return tree["pair"].left ** power * tree["list"][0].sum() * scale, {
            "seen": tree["pair"].left
        }

    tree = {"pair": Pair(two, two), "list": [three, None]}
    (value, aux), (grads, by_scale) = phi.value_and_grad(f, (0, -1), has_aux=True)(
        tree, two, power=2
    )
    assert type(value) is type(aux["seen"]) is backend.xp.ndarray
    assert_close(value, 24.0)
    assert_close(by_scale, 12.0)
    assert_close(grads["pair"].left, 24.0)
    assert_close(grads["pair"].right, 0.0)
    assert_close(grads["list"][0], [8], "float32")
    assert grads["list"][1] is None


def test_a_function_that_ignores_its_argument_has_zero_gradient():
    assert phi.value_and_grad(lambda x: 3.0)(1.0) == (3, 0)


def test_a_pullback_can_be_used_many_times(backend):
    (product, total), pullback = phi.vjp(
        lambda x, y: (x * y, x.sum()), backend.array([1.0, 2.0]), backend.array(3.0)
    )
    assert_close(product, [3.0, 6.0])
    assert_close(total, 3.0)
    for scale in (1.0, 2.0):
        x_grad, y_grad = pullback((backend.array([scale, 0]), 10))
        assert_close(x_grad, [3 * scale + 10, 10])
        assert_close(y_grad, scale)


def test_nesting_to_any_order(backend):
    def derivative(x):
        return x**7

    for want in (448.0, 1344.0, 3360.0, 6720.0, 10080.0):
        derivative = phi.grad(derivative)
        assert_close(backend.call(derivative, np.array(2.0)), want)


def test_an_inner_grad_keeps_its_variable_apart_from_the_outer_one():
    assert phi.grad(lambda x: x * phi.grad(lambda y: x + y)(1.0))(1.0) == 1
    assert phi.grad(lambda x: x * phi.grad(lambda y: x * y)(x))(3.0) == 6
    assert phi.grad(lambda x: phi.value_and_grad(lambda y: x * x)(1.0)[0])(3.0) == 6


def test_backward_goes_through_a_transform():
    x = phi.tensor(2.0, requires_grad=True)
    phi.grad(lambda v: v**3)(x).backward()
    assert x.grad.item() == 12


def test_a_pullback_is_differentiable_in_its_cotangent():
    pullback = phi.vjp(phi.exp, 1.0)[1]
    assert_close(phi.grad(lambda c: pullback(c)[0] ** 2)(3.0), 6 * np.e**2)


def test_no_grad_affects_only_transforms_begun_before_it():
    def f(x):
        with phi.no_grad():
            slope = phi.grad(lambda y: y * y)(x)
        return slope * x

    assert phi.value_and_grad(f)(3.0) == (18, 6)


def test_an_exception_in_a_transform_leaves_nothing_behind():
    escaped = []

    def f(x):
        escaped.append(x)
        with phi.no_grad():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        phi.grad(f)(2.0)
    assert not escaped[0].requires_grad
    assert phi.grad(lambda y: y * escaped[0])(1.0) == 2


def test_reusing_a_buffer_cannot_spoil_a_gradient(backend):
    xp = backend.xp
    buffer, primal = xp.zeros(1), xp.ones(1)

    def f(x):
        total = 0
        for value in (1, 10, 100):
            buffer[0] = value
            total = total + x * buffer + x * xp.broadcast_to(buffer, (1,))
        return phi.exp(x * x - 1) + total, phi.exp(x - 1)

    (_, exponential), pullback = phi.vjp(f, primal)
    primal[0] = exponential[0] = buffer[0] = -5
    assert_close(pullback((xp.ones(1), xp.ones(1)))[0], [225.0])


def test_rebinding_a_tensor_cannot_spoil_a_gradient():
    def f(x):
        def inner(y):
            factor = x * 1
            product = y * factor
            factor *= 100
            return product

        return phi.grad(inner)(1.0)

    assert phi.value_and_grad(f)(2.0) == (2, 1)


def test_results_are_writable_and_unaliased(backend):
    xp = backend.xp
    x, cotangent = xp.ones(2), xp.ones(2)
    out, pullback = phi.vjp(lambda a, b: a + b, x, x)
    arrays = [x, cotangent, out, *pullback(cotangent), phi.vjp(lambda a: a, x)[0]]
    arrays += phi.grad(lambda a, b: (a + b).sum(), (0, 1))(x, x)
    for position, array in enumerate(arrays):
        array[:] = xp.array([position, -position])
    assert [array.tolist() for array in arrays] == [[i, -i] for i in range(len(arrays))]


def test_a_chain_of_100_000_ops():
    def chain(x):
        for _ in range(100_000):
            x = x * 1.00001
        return x

    assert phi.grad(chain)(1.0) == pytest.approx(1.00001**100_000, rel=1e-10)
    x = phi.tensor(1.0, requires_grad=True)
    chain(x).backward()  # the whole graph is freed at once here, which must not recurse either
    assert x.grad.item() == pytest.approx(1.00001**100_000, rel=1e-10)


def test_a_value_with_many_users_is_visited_once():
    def doubling(x):
        for _ in range(200):
            x = x + x
        return x

    assert phi.grad(doubling)(1.0) == 2.0**200


def test_arrays_are_freed_without_the_cycle_collector():
    watched = []

    def f(x):
        y = phi.exp(phi.qr(phi.stack([x[0], x[1] * 2])).q)
        watched.extend(weakref.ref(plain(value)) for value in (x, y))
        return (y * y).sum()

    gc.disable()
    try:
        x = phi.tensor(rand(2, 2), requires_grad=True)
        loss = f(x)
        loss.backward()
        pullback = phi.vjp(f, rand(2, 2))[1]
        assert watched[1]() is not None
        assert watched[3]() is not None
        phi.grad(lambda x: phi.grad(f)(x).sum())(rand(2, 2))
        del x, loss, pullback
        assert [reference() for reference in watched] == [None] * 6
    finally:
        gc.enable()


def test_only_what_the_wanted_gradients_read_is_kept():
    x = phi.tensor(np.ones(3), requires_grad=True)
    doubled = x + x
    reference = weakref.ref(plain(doubled))
    loss = (doubled * phi.tensor(np.ones(3))).sum()
    del doubled
    assert reference() is None
    assert loss.requires_grad


def test_threads_differentiate_at_once(backend):
    def work(k):
        with phi.no_grad():
            return [
                float(phi.grad(phi.grad(lambda x: x**3 * k))(backend.array(2.0))) for _ in range(20)
            ]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(8))) == [[12.0 * k] * 20 for k in range(8)]


def test_tensors_and_ops_pickle(backend):
    x = backend.tensor([1.0, 2.0], requires_grad=True)
    (x * x).sum().backward()
    for twin in (pickle.loads(pickle.dumps(x)), copy.deepcopy(x)):
        twin.sum().backward()
        assert_close(twin.grad, [3.0, 5.0])
        assert twin.device == x.device
    assert_close(x.grad, [2.0, 4.0])
    assert pickle.loads(pickle.dumps(phi.qr)) is phi.qr
    with pytest.raises(InvalidType, match="lose its gradient"):
        pickle.dumps(x * 2)


def test_grad_can_be_changed_in_place():
    x = phi.tensor([1.0, 2.0], requires_grad=True)
    for _ in range(2):
        (x * x).sum().backward()
        assert_close(x.grad, [2.0, 4.0])
        x.grad[...] = 0


def test_no_grad_refuses_to_cut_a_tensor_from_its_gradient():
    y = phi.tensor([1.0, 2.0], requires_grad=True) * 2
    with phi.no_grad(), pytest.raises(PreconditionNotMet, match="under no_grad"):
        y[0] = 0
    assert y.requires_grad


def test_a_kernel_that_returns_a_callers_buffer_cannot_spoil_a_gradient():
    buffer = np.ones(2)

    def f(w):
        loss = (phi.subtract(buffer, w.detach()) * w).sum()
        buffer[:] = 9
        return loss

    with phi.register_kernel("subtract", lambda x, y: x[:], backend="cpu"):
        assert_close(phi.grad(f)(np.zeros(2)), [1.0, 1.0])


class Metres:
    __array_ufunc__ = None

    def __rmul__(self, other):
        return "rmul"

    def __gt__(self, other):
        return "gt"


class Pipe:
    def __rmatmul__(self, other):
        return "rmatmul"


@each("x", [phi.tensor([1.0]), phi.Meta((1,), "float32")])
def test_an_operator_defers_to_a_type_that_it_does_not_know(x):
    assert (x * Metres(), x < Metres(), x @ Pipe()) == ("rmul", "gt", "rmatmul")
    assert x.__radd__(Metres()) is x.__add__(Metres()) is NotImplemented
    for other in ("ab", None, Pipe(), np.ma.ones(1)):
        with pytest.raises(InvalidType, match="multiply"):
            x * other


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_star_beside_a_numpy_matrix_is_refused():
    matrix, x = np.matrix([[1.0, 2.0], [3.0, 4.0]]), phi.tensor(np.ones((2, 2)))
    for product in (operator.mul, operator.imul):
        for pair in ((matrix, x), (x, matrix)):
            with pytest.raises(InvalidType, match="matrix product"):
                product(*pair)
    assert_close(matrix @ x, [[3.0, 3.0], [7.0, 7.0]])
    assert_close(phi.multiply(matrix, x), np.asarray(matrix))


def test_an_op_that_detaches_takes_a_meta(load):
    spec = "- {op: centre, args: (Tensor x), output: Tensor, invoke: 'kernels:centre'}"
    centre = load(spec, "def centre(x):\n    return x - x.detach().max()\n").centre
    assert centre(phi.Meta((5, 3), "float32")) == phi.Meta((5, 3), "float32")


@each("op", [phi.add, lambda x, y: phi.flip(x + y), lambda x, y: (x + y) * 1])
def test_a_leaf_s_gradient_shares_no_memory(op):
    x, y = (phi.tensor(np.zeros(3), requires_grad=True) for _ in range(2))
    op(x, y).backward(seed := np.ones(3))
    seed[:] = 0
    assert x.grad.tolist() == y.grad.tolist() == [1] * 3
    assert not np.shares_memory(np.from_dlpack(x.grad), np.from_dlpack(y.grad))


def test_a_leaf_s_gradient_is_not_a_buffer_that_a_kernel_keeps(load):
    library = load(
        """
        - op: squared
          args: (Tensor x)
          output: Tensor(out)
          infer_meta: {shape: "(n) -> (n)"}
          kernel: {dtypes: [floating], impls: [{backend: cpu, call: "numpy:square"}]}
          backward: squared_grad
        - backward_op: squared_grad
          args: (Tensor x, Tensor out_grad)
          output: Tensor(x_grad)
          kernel: {dtypes: [floating], impls: [{backend: cpu, call: "kernels:slope"}]}
        """,
        """
        import numpy as np
        BUFFER = np.empty(2)
        def slope(x, out_grad):
            return np.multiply(2 * x, out_grad, out=BUFFER)
        """,
    )
    leaves = [phi.tensor([n, n], requires_grad=True) for n in (1.0, 10.0)]
    for leaf in leaves:
        library.squared(leaf).sum().backward()
    assert [leaf.grad.tolist() for leaf in leaves] == [[2, 2], [20, 20]]
