"""`phi.jit` as its users meet it: arguments, results, failures and users' ops."""

import dataclasses
import enum
import functools
import operator
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pytest
from compiled import assert_fused, assert_same
from support import each, positive_definite, rand

import phi
from phi.errors import InvalidArgument, InvalidType, LinAlgError, PreconditionNotMet, Unimplemented
from phi.transforms import containers

SINGLE = rand(3, dtype="float32")


def agrees(function, *args, **kwargs):
    got = phi.jit(function)(*args, **kwargs)
    assert_same(got, function(*args, **kwargs))
    return got


def counted(function, **options):
    """Return the function under `jit`, and a list that grows at each trace."""
    traces = []

    @functools.wraps(function)
    def noting(*args, **kwargs):
        traces.append(None)
        return function(*args, **kwargs)

    return phi.jit(noting, **options), traces


def accumulated(x, s):
    before = s
    s += 1
    s *= x
    return before * x, s


WITH_A_NUMBER = {
    "operators": lambda x, s: x * (1 - s / 2) ** 2 + abs(-s) + s // 1 + s.real,
    "a function gives an array": lambda x, s: (x * phi.abs(s), x * np.add(s, 1), x * phi.exp(s)),
    "comparisons": lambda x, s: (x * ((s > 0) * 2.0), x * ((s > 0) + (s != 0))),
    "in place": accumulated,
    "made a Tensor": lambda x, s: (phi.tensor(s) * x, phi.tensor(x, "float64")),
    "a negative power": lambda x, s: x * s**-1,
    "where and clip": lambda x, s: (phi.where(x > 0, x, s), phi.clip(x, -s, s), phi.maximum(x, s)),
    "assigned": lambda x, s: operator.setitem(y := phi.zeros(3, like=x) + x, 0, s) or y,
    "under grad": lambda x, s: phi.value_and_grad(lambda x: (s * x**s / s + s).sum())(abs(x)),
    "differentiated": lambda x, s: phi.value_and_grad(lambda s: (s * x).sum())(s / 1),
    "under vmap": lambda x, s: phi.vmap(lambda x, s: phi.where(x > 0, x * s, s), (0, None))(x, s),
    "in a loop": lambda x, s: phi.scan(lambda c, y: (c * s + y, y * (s + 1)), s, x),
    "from branches": lambda x, s: x * phi.cond(s > 0, lambda: s + 1.0, lambda: 2.0),
    "in a branch": lambda x, s: phi.cond(x[0] > 0, lambda s: x * s, lambda s: x - s, s),
}


@each("number", [2, 0.75])
@each("name", WITH_A_NUMBER)
def test_a_traced_number_acts_as_python_s_does(name, number):
    agrees(WITH_A_NUMBER[name], SINGLE, number)


def test_a_new_number_is_not_traced_again_but_a_new_type_is():
    scaled, traces = counted(lambda x, s: x * s)
    for number in (2.0, -0.0, np.inf, 3, True, 1j, np.float64(2), np.float32(2), 4.0):
        assert_same(scaled(SINGLE, number), SINGLE * number)
    assert len(traces) == 6
    results = phi.jit(lambda n, s: (n + 1, s * 2, n > s, 7))(3, 0.25)
    assert [(type(y), y) for y in results] == [(int, 4), (float, 0.5), (bool, True), (int, 7)]


def test_ints_that_do_not_fit():
    small = np.arange(3, dtype="uint8")
    for number in (300, -1):
        with pytest.raises(InvalidArgument, match="out of bounds for uint8"):
            phi.jit(phi.add)(small, number)
        agrees(phi.less_than, small, number)
    agrees(phi.add, small, 250)
    agrees(phi.multiply, rand(3), 2**70)
    for grown in (lambda n: 10**n, lambda n: n * 2**59):
        agrees(grown, 15)
        with pytest.raises(InvalidArgument, match="out of bounds for int64"):
            phi.jit(grown)(20)
    agrees(phi.add, small.astype("uint64"), 2**63 + 1)


def test_static_arguments_by_position_and_by_keyword():
    def repeated(x, times=2, *, how="sum", function=None, dtype=None):
        for _ in range(times):
            x = (function or phi.sin)(x)
        return getattr(x.astype(dtype or x.dtype), how)()

    calls = [((3,), {}), ((), {"times": 1}), ((), {"how": "max", "function": phi.cos}), ((), {})]
    for options in ({"static_argnums": 1}, {"static_argnames": "times"}, {"static_argnums": [-1]}):
        compiled = phi.jit(**options)(repeated)
        for args, kwargs in [*calls, ((), {"dtype": np.dtype("complex64")})]:
            assert_same(compiled(SINGLE, *args, **kwargs), repeated(SINGLE, *args, **kwargs))
    with pytest.raises(InvalidArgument, match="no argument 'time'"):
        phi.jit(repeated, static_argnames="time")
    with pytest.raises(InvalidType, match="set cannot be static"):
        phi.jit(repeated, 1)(SINGLE, {1})
    with pytest.raises(InvalidType, match=r"object cannot be traced.*static_argnames"):
        phi.jit(repeated)(SINGLE, object())


def test_equal_static_values_of_other_types_are_told_apart():
    compiled = phi.jit(lambda x, s: x / s[0] + s[0], static_argnums=1)
    with np.errstate(all="ignore"):
        for value in (0.0, -0.0, 1, 1.0, 1 + 0j):
            assert_same(compiled(SINGLE, (value,)), SINGLE / value + value)


def test_keywords_in_any_order_and_keys_of_any_type():
    compiled = phi.jit(lambda a, b: a - b)
    assert [compiled(a=3.0, b=1.0), compiled(b=3.0, a=1.0), compiled(3.0, b=2.0)] == [2, -2, 1]
    weighted = phi.jit(lambda terms: {k: k * x for k, x in terms.items()})
    for terms in ({2: SINGLE, 0.5: SINGLE}, {3: SINGLE, 0.5: SINGLE}):
        assert_same(weighted(terms), {k: k * x for k, x in terms.items()})


def test_methods():
    class Model:
        def __init__(self, weight):
            self.weight = weight

        @phi.jit(static_argnums=0)
        def scaled(self, x):
            return self.weight * x

        def shifted(self, x):
            return self.weight + x

    first, second = Model(2.0), Model(3.0)
    assert [first.scaled(1.0), second.scaled(1.0), phi.jit(first.shifted)(1.0)] == [2, 3, 3]
    first.weight = 5.0
    assert first.scaled(1.0) == 5


class Pair(NamedTuple):
    first: Any
    second: Any


@dataclasses.dataclass(frozen=True)
class Line:
    slope: Any
    offsets: Pair
    power: int = dataclasses.field(default=1, metadata={"static": True})

    @phi.jit
    def at(self, x):
        return self.slope * x ** len(range(self.power)) + self.offsets.first * self.offsets.second


def test_dataclasses_and_named_tuples_in_every_transform():
    line = Line(np.array(2.0), Pair(3.0, np.array(4.0)), power=2)
    assert [line.at(3.0), dataclasses.replace(line, power=1).at(3.0)] == [30, 18]
    for transform in (phi.grad, phi.jacobian, lambda f: phi.jit(phi.grad(f))):
        assert transform(Line.at)(line, 3.0) == Line(9.0, Pair(4.0, 3.0), 2)
    assert phi.jvp(lambda line: line.at(3.0), (line,), (line,)) == (30, 42)
    assert phi.hessian(Line.at)(line, 3.0).offsets.first.offsets == Pair(0.0, 1.0)
    lines = phi.vmap(lambda s: dataclasses.replace(line, slope=s))(np.arange(2.0))
    assert phi.vmap(Line.at, (Line(0, Pair(0, 0)), None))(lines, 3.0).tolist() == [12, 21]
    last, values = phi.scan(lambda _, each: (each, each.at(3.0)), line, lines)
    assert (last, values.tolist()) == (Line(1.0, Pair(3.0, 4.0), 2), [12, 21])


@each("slots", [False, True])
def test_a_dataclass_comes_back_with_its_static_fields(slots):
    @dataclasses.dataclass(slots=slots, frozen=True)
    class State:
        pair: Pair
        absent: Any = None
        name: str = dataclasses.field(default="", metadata={"static": True})

    compiled = phi.jit(lambda s: dataclasses.replace(s, pair=Pair(*map(phi.negative, s.pair))))
    for x, name in ((1.0, "a"), (2.0, "a"), (2.0, "b")):
        got = compiled(State(Pair(x, 3.0), name=name))
        assert (got, type(got.pair)) == (State(Pair(-x, -3.0), None, name), Pair)


def test_what_a_dataclass_derives_from_its_fields_is_not_kept():
    @dataclasses.dataclass
    class Scale:
        size: Any

        def __post_init__(self):
            self.half, self.label = self.size / 2, "large" if self.size > 2 else "small"

        @functools.cached_property
        def square(self):
            return self.size**2

    compiled = phi.jit(lambda scale: (scale.half + scale.square, scale.label))
    for scale in map(Scale, (1.0, 2.0, 4.0)):
        wanted = scale.half + scale.square, scale.label
        assert compiled(scale) == wanted
        assert phi.grad(lambda scale: scale.square)(scale).size == 2 * scale.size


@each("dtype", ["float32", "float64"])
def test_arithmetic_rounds_as_it_does_alone(dtype):
    def function(a, b, c, d):
        return phi.sqrt(a * b - c * d), a * b + c, a / b * b - a, (a + b) - b

    a, b = rand(2, 100, dtype=dtype)
    got = assert_fused(function, a, b, a.copy(), b.copy(), roundings=0)
    assert not got[0].any()


def test_results_are_the_caller_s_own():
    outside = rand(2, 3)

    def function(x):
        y = x * 2
        return x, x[0], y, y, y.T, outside, phi.ones(3), phi.expand(y[0], (2, 3))

    compiled, x = phi.jit(function), rand(2, 3, seed=1)
    for _ in range(2):
        results = compiled(x)
        assert_same(results, function(x))
        for i, y in enumerate(results):
            assert type(y) is np.ndarray
            assert not any(np.shares_memory(y, other) for other in (x, outside, *results[:i]))
            y[...] = np.arange(y.size).reshape(y.shape)
            assert y.ravel().tolist() == list(range(y.size))
    color = enum.Enum("Color", "RED")
    assert phi.jit(lambda: [None, "text", color.RED])() == [None, "text", color.RED]


def test_any_strides_and_byte_order():
    compiled, whole = phi.jit(lambda a: phi.cholesky(a) @ a[0]), positive_definite(10, 3, 3)
    unaligned = np.zeros(whole.nbytes + 1, "uint8")[1:].view(float).reshape(whole.shape)
    unaligned[...] = whole
    repeated = np.broadcast_to(whole[0], whole.shape)
    for a in (whole[::-1], np.asfortranarray(whole), whole.astype(">f8"), unaligned, repeated):
        assert_same(compiled(a), phi.cholesky(a) @ a[0])


def test_tensors_as_arguments_and_in_closures():
    weight, x = (phi.tensor(rand(3, seed=seed), requires_grad=True) for seed in (0, 1))
    compiled = phi.jit(lambda x: (phi.sin(x * weight).sum(), x.detach() * 2))
    for _ in range(2):
        weight.grad = x.grad = None
        loss, constant = compiled(x)
        loss.backward()
        slope = np.cos(x.numpy() * weight.numpy())
        assert_same([x.grad, weight.grad], [slope * weight.numpy(), slope * x.numpy()])
        assert not constant.requires_grad
        with phi.no_grad():
            assert not compiled(x)[0].requires_grad
            weight -= weight.grad
    assert compiled(rand(3))[0].requires_grad
    assert type(phi.jit(phi.sin)(phi.tensor(SINGLE))) is phi.Tensor


def test_no_grad_inside():
    def function(x):
        with phi.no_grad():
            scale = phi.scan(lambda c, y: (c + y, None), 0.0, x)[0] + x
        return (scale * x).sum()

    x = rand(3)
    for nested in (phi.grad(function), phi.jit(phi.grad(function)), phi.grad(phi.jit(function))):
        assert_same(nested(x), x.sum() + x)


def test_a_tensor_that_escapes_is_refused():
    kept, outside = [], phi.tensor([1.0])
    phi.jit(lambda x: kept.append(x * 2))(SINGLE)
    for use in (phi.sin, phi.jit(phi.sin), np.asarray, phi.grad(phi.sum)):
        with pytest.raises(PreconditionNotMet, match="used outside"):
            use(kept[0])
    with pytest.raises(PreconditionNotMet, match="cannot change a Tensor from outside"):
        phi.jit(lambda x: operator.iadd(outside, x))(1.0)
    assert outside.tolist() == [1]


@each("use", [lambda x: x if x[0] > 0 else -x, lambda x: x[x > 0], lambda x: phi.nonzero(x)])
def test_python_cannot_branch_on_a_traced_value(use):
    with pytest.raises(PreconditionNotMet, match=r"where.*cond.*static_argnames") as caught:
        phi.jit(use)(SINGLE)
    lines = [frame.lineno for frame in traceback.extract_tb(caught.tb) if frame.name == "<lambda>"]
    assert lines == [use.__code__.co_firstlineno]


def in_a_scan(a):
    return phi.scan(lambda c, _: (c, phi.cholesky(c)), a, length=2)[1][1]


def in_a_while_loop(a):
    return phi.while_loop(lambda c: c[0] < 1, lambda c: (c[0] + 1, phi.cholesky(c[1])), (0, a))[1]


def in_a_branch(a):
    return phi.vmap(lambda a: phi.cond(a[1, 1] > 0, phi.cholesky, phi.negative, a))(a)


@each("function", [phi.cholesky, in_a_scan, in_a_while_loop, in_a_branch])
def test_failed_matrices_are_reported_as_in_a_plain_call(function):
    a = positive_definite(5, 2, 2)
    assert_fused(function, a)
    a[[1, 3], 0, 0] = -1

    def quiet(a):
        with phi.errstate(linalg="nan"):
            return function(a)

    for run in (function, phi.jit(function), phi.jit(lambda a: [function(a), a][1])):
        with pytest.raises(LinAlgError, match=r"^cholesky: matrix \[1\]") as caught:
            run(a)
        assert caught.value.indices == [(1,), (3,)]
        with pytest.raises(LinAlgError) as caught, phi.errstate(linalg="defer"):
            got = run(a)
        assert caught.value.indices == [(1,), (3,)]
    with phi.errstate(linalg="nan"):
        got = agrees(function, a)
    assert np.isnan(got).any((1, 2)).tolist() == [False, True, False, True, False]
    assert_same(phi.jit(quiet)(a), got)


@each("mode", ["raise", "defer"])
def test_an_item_that_takes_the_other_branch_is_not_reported(mode):
    a = positive_definite(4, 2, 2)
    a[0, 0, 0] = a[2, 1, 1] = -1
    for run in (in_a_branch, phi.jit(in_a_branch)):
        with pytest.raises(LinAlgError) as caught, phi.errstate(linalg=mode):
            run(a)
        assert caught.value.indices == [(0,)]
    twice = np.stack([a[::-1], a])
    for run in (phi.vmap(in_a_branch), phi.jit(phi.vmap(in_a_branch))):
        with pytest.raises(LinAlgError) as caught, phi.errstate(linalg=mode):
            run(twice)
        assert caught.value.indices == [(0, 3), (1, 0)]


def test_a_bad_index_is_reported():
    compiled = phi.jit(lambda x, i: x[i])
    assert compiled(SINGLE, -1) == SINGLE[-1]
    for index in (3, np.array([0, -4])):
        with pytest.raises(IndexError):
            compiled(SINGLE, index)


def test_a_registered_kernel_takes_effect_at_the_next_call():
    compiled, a = phi.jit(lambda a: phi.cholesky(a) + phi.cholesky(np.eye(1))), np.full((1, 1), 4.0)
    assert compiled(a) == 3
    with phi.register_kernel("cholesky", lambda x, upper: -x, backend="cpu"):
        assert compiled(a) == -5
        assert "cholesky, not fused" in compiled.explain(a)
    assert compiled(a) == 3


SPEC = """
    - op: cube
      args: (Tensor x)
      output: Tensor(out)
      infer_meta: {shape: (...) -> (...)}
      kernel: {dtypes: [floating], impls: [{backend: cpu, call: "kernels:cube"}]}
      backward: {x_grad: 3 * x * x * out_grad}
    - op: rounded
      args: (Tensor x)
      output: Tensor(out)
      invoke: round(x)
      backward: {x_grad: out_grad}
    - op: twice
      args: (Tensor x)
      output: Tensor(out)
      invoke: x + x
    - op: ticket
      args: ()
      output: Tensor(out)
      pure: false
      infer_meta: {shape: "-> ()", dtype: {out: float64}}
      kernel: {dtypes: [float64], impls: [{backend: cpu, call: "kernels:ticket"}]}
    - op: stamped
      args: (Tensor x)
      output: Tensor(out)
      pure: false
      infer_meta: {shape: (...) -> (...)}
      kernel: {dtypes: [float64], impls: [{backend: cpu, call: "kernels:stamped"}]}
      backward: {x_grad: out_grad}
"""
KERNELS = """
    import itertools
    import numpy as np

    numbers = itertools.count()

    def cube(x):
        return np.asarray(x**3)

    def ticket():
        return np.array(float(next(numbers)))

    def stamped(x):
        return np.asarray(x + ticket())
"""


def test_a_user_s_ops(load):
    library = load(SPEC, KERNELS)
    assert_fused(phi.value_and_grad(lambda x: library.rounded(library.twice(x)).sum()), rand(5))

    def loss(x):
        return phi.scan(lambda c, y: (library.cube(c) + y, None), 0.5, x)[0]

    agrees(phi.value_and_grad(loss), rand(3))
    assert "cube, not fused" in phi.jit(loss).explain(rand(3))


def looped(f):
    return lambda x: phi.scan(lambda c, _: (f(c), None), x, length=3)[0]


def branched(f):
    return lambda x: phi.cond(x > 0, f, lambda x: f(f(x)), x)


def until(f):
    return lambda x: phi.while_loop(lambda c: c[0] < 2, lambda c: (c[0] + 1, f(c[1])), (0, x))[1]


def each_item(f):
    return lambda x: phi.vmap(branched(f))(x * np.ones(2)).mean()


@each("is_differentiated", [False, True])
@each("inner", [lambda f: f, looped, branched, each_item, until, phi.checkpoint])
def test_an_impure_op_runs_once_for_each_call_of_it(load, inner, is_differentiated):
    library = load(SPEC, KERNELS)

    def step(x):
        library.ticket()
        library.stamped(np.zeros(()))
        y = x if is_differentiated else x.detach()
        return x * (library.stamped(y) - library.stamped(y) + library.ticket() - library.ticket())

    steps, function, x = {looped: 3, until: 2}.get(inner, 1), inner(step), np.array(1.5)
    ways = [(function, x), (phi.jit(function), x), (phi.grad(function), 1)]
    ways += [(phi.grad(phi.jit(function)), 1), (phi.jit(phi.grad(function)), 1)]
    # Where the values decide what runs, there is no tape to keep the op's own gradient.
    if inner is until or (is_differentiated and inner in (branched, each_item)):
        with pytest.raises(Unimplemented, match=r"pure: false.*scan.*custom_vjp"):
            ways[-1][0](x)
        del ways[2 if inner is each_item else 3 :]
    for run, factor in ways * 2:
        before = library.ticket()
        assert run(phi.tensor(x)) == factor * (-2) ** steps
        assert library.ticket() - before == 6 * steps + 1


def test_a_function_that_keeps_being_traced_warns_once():
    compiled = phi.jit(lambda x, label: x)
    with pytest.warns(RuntimeWarning, match="the argument label changed") as warnings:
        [compiled(1.0, str(i)) for i in range(40)]
    assert [warning.filename for warning in warnings] == [__file__]


def test_calls_from_several_threads():
    def function(x, s):
        return phi.scan(lambda c, y: (c * s + y, None), 0.0, x)[0]

    compiled = phi.jit(phi.grad(lambda x, s: function(x, s).sum()))
    calls = [(rand(4, 9 + i % 3, seed=i), i / 40) for i in range(40)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda call: compiled(*call), calls))
    for (x, s), got in zip(calls, results, strict=True):
        assert_same(got, s ** np.arange(3, -1, -1)[:, None] + 0 * x)


def running_totals(x):
    total, history = x[0], []
    for item in x:
        total += item
        history.append(total)
    return phi.stack(history)


def test_an_operator_in_place_on_one_number():
    def changed(x, array):
        count, first, own = (x > 0).sum(), x[0], phi.sum(x)
        count /= 4
        first += x
        for each_one in (array, own):
            each_one[...] += 1
        for each_one in (array,):
            each_one *= 2
        return count, first, own, array

    got = phi.jit(changed)(np.array([1.0, 2.0]), np.array(3.0))
    assert [y.tolist() for y in got] == [0.5, [2, 3], 4, 8]
    with pytest.raises(PreconditionNotMet, match="write `t = t \\+ v`"):
        phi.jit(running_totals)(np.ones(3))


def test_an_operator_in_place_on_a_carry_of_one_number():
    def step(total, x):
        before = total
        total += x
        return total, before

    assert phi.scan(step, 0.0, np.array([1.0, 2.0, 3.0]))[1].tolist() == [0, 1, 3]


@each("make", [phi.zeros_like, phi.negative, lambda _: phi.zeros(2), lambda _: phi.tensor([1.0])])
def test_a_branch_cannot_change_a_tensor_from_outside(make):
    def function(x):
        outside = make(x)

        def write():
            outside[0] = 7
            return outside

        return phi.cond(x[0] < 0, write, lambda: outside)

    with pytest.raises(PreconditionNotMet, match=r"change a \.copy\(\)"):
        phi.jit(function)(np.ones(2))


@each("make", [phi.tensor, phi.array_api.asarray])
def test_a_function_can_change_a_tensor_that_it_makes(make):
    def filled(x):
        own = make(np.zeros(2))
        own[0] = x
        return own

    assert phi.jit(filled)(3.0).tolist() == [3, 0]


def test_a_numpy_array_cannot_take_a_traced_value():
    def filled(x):
        out = np.zeros(2)
        out[0] = x
        return out

    with pytest.raises(PreconditionNotMet, match=r"phi\.zeros") as caught:
        phi.jit(filled)(1.0)
    assert traceback.extract_tb(caught.tb)[-1].line == "out[0] = x"
    rows = phi.scan(lambda c, x: (c, filled(x)), None, np.array([1.0, 2.0]))[1]
    assert rows.tolist() == [[1, 0], [2, 0]]


@each("wrap", [lambda x: x, lambda x: (x, None), lambda x: [x], lambda x: {"mean": x}])
def test_state_cannot_be_kept_outside(wrap):
    class Filter:
        def update(self, x):
            self.state = containers.map_leaves(lambda mean: mean + x, self.state)
            return x

    model = Filter()
    model.state = wrap(np.zeros(2))
    with pytest.raises(PreconditionNotMet, match=r"stores a traced value in self\.state"):
        phi.jit(model.update)(np.ones(2))


def test_what_a_dataclass_derives_comes_out_of_a_branch_and_never_as_a_stand_in():
    @dataclasses.dataclass
    class Derived:
        x: Any
        derive: Any = dataclasses.field(metadata={"static": True})

        def __post_init__(self):
            self.y = self.derive(self.x)

    def branch(x):
        return phi.cond(x > 0, lambda: Derived(x, phi.sin), lambda: Derived(-x, phi.sin)).y

    agrees(branch, -1.0)
    with pytest.raises(InvalidType, match="make that an ordinary field"):
        phi.jit(lambda x: Derived(x, lambda x: [x]))(1.0)


def test_a_numpy_matrix_is_refused():
    with pytest.raises(InvalidType, match=r"numpy\.matrix"):
        phi.jit(lambda a: a * a)(np.ones((2, 2)).view(np.matrix))


def test_a_compiled_function_takes_its_arguments_alike_inside_another():
    @phi.jit(static_argnames="place")
    def replaced(table, value, place):
        table[place] = value
        return table

    def outer(x):
        own, table = x * 1, np.arange(3.0)
        results = replaced(own, 5.0, 0), replaced(table, x[0], place=1)
        return own, table, results, np.median(replaced(table, 7.0, 2) + 1)

    agrees(outer, np.full(3, 4.0))
    agrees(phi.grad(lambda x: replaced(x, x[1] ** 2, 0).sum() + x[0]), np.full(3, 4.0))
