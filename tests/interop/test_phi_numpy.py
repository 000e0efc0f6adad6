"""`import phi.numpy as np`: programs as people write them, compared with their run in NumPy."""

import functools
import inspect
import pickle
import re

import numpy
import pytest
import scipy.special
from numpy_calls import ARRAYS, CALLS
from support import ROOT, assert_close, each

import phi
import phi.numpy as np
from phi.errors import InvalidArgument, InvalidType
from phi.interop import numpy_functions, numpy_ufuncs

X = numpy.array([0.3, 0.7, 1.1])


def rotation(np, x):
    c, s = np.cos(x[0]), np.sin(x[0])
    return np.sum(np.array([[c, -s], [s, c]]) @ x[1:])


def filled_in(np, x):
    F, Q = np.eye(4), np.zeros((4, 4))
    F[0, 1] = F[2, 3] = x[0]
    Q[:2, :2] = [[x[1] ** 3 / 3, x[1]], [x[1], 1]]
    Q[2:, 2:] += x[2]
    Q[np.triu_indices(4, 3)] = x[:1]
    np.fill_diagonal(F, x[2])
    for i in np.arange(1, 3):
        F[i, 0] += [1, 2, 3][i] * x[i]
    return np.trace(F @ Q @ F.T)


def made_from_constants(np, x):
    D, copied, total = np.diag([1.0, 2.0, 3.0]), np.array(X), np.empty(3)
    D[0, 1], copied[0] = x[1], x[2]
    np.multiply(x, x, total)
    U, V = np.mgrid[0:3, 0:3]
    return np.sum((D + U * V + np.tri(3)) @ copied * total * np.fft.fftfreq(3))


def lists(np, x):
    a, b, c = x
    parts = [np.linalg.det([[a, 1], [2, b]]), np.exp([a, 1]), np.mean([x, x * x]), x + [a, 1, c]]  # noqa: RUF005
    parts += [np.fft.fft([c, 1]).real, np.interp(0.5, [0, 1], [a, b]), np.add.reduce([a, c * c])]
    return sum(np.sum(part) for part in parts)


def joined(np, x):
    return np.prod(np.r_[1, x, 1:3]) + np.c_[x, np.ones(3)].std() + np.r_["0,2", x, x * x][1, 2]


def constants_decide(np, x):
    w, n = np.linspace(0, 1, 3), np.array([1, 2]).sum()
    assert np.allclose(w, [0, 0.5, 1])
    assert np.isscalar(x[0])
    picked = x[w > 0].sum() + x[np.where(w == 1)].sum() + x[: round(w.sum())].sum()
    return picked * float(w[1]) + np.ones(n) @ x if w[2] > w[1] else 0


def constants_without_ops(np, x):
    k = np.arange(3.0)
    names = np.where(k > 0, "some", "none")
    weights = np.i0(k) + numpy.spacing(k) + scipy.special.j0(k) + np.gcd([2, 4, 6], k.astype(int))
    return weights @ x * list(names).count("some")


PROGRAMS = [
    *(rotation, filled_in, made_from_constants, lists, joined, constants_decide),
    constants_without_ops,
]


@each("program", PROGRAMS)
def test_a_program_runs_under_every_transform(backend, program):
    ours, numpys = functools.partial(program, np), functools.partial(program, numpy)
    assert ours(X) == numpys(X)
    slopes = [(numpys(X + step) - numpys(X - step)) / 2e-6 for step in 1e-6 * numpy.eye(3)]
    for gradient in (phi.grad(ours), phi.jit(phi.grad(ours))):
        numpy.testing.assert_allclose(backend.call(gradient, X), slopes, atol=1e-7)
    batch = numpy.stack([X, X**2])
    for mapped in (phi.vmap(ours), lambda xs: phi.scan(lambda _, x: (None, ours(x)), None, xs)[1]):
        assert_close(backend.call(mapped, batch), list(map(numpys, batch)))


def test_a_traced_number_goes_into_arrays():
    def f(dt):
        return np.array([[1, dt], [0, 1]]) + np.full(2, dt) + np.r_[dt, 1] + np.asarray(dt)

    assert_close(phi.jit(f)(0.5), f(0.5))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's own, about NaN
def test_outside_a_transform_every_call_is_numpy_s():
    for call in CALLS:
        ours, numpys = (eval(call, {"np": module}, ARRAYS) for module in (np, numpy))
        assert type(ours) is type(numpys), call
        numpy.testing.assert_equal(ours, numpys, call)
    assert np.asarray(X) is X


@each("ours,numpys", [(np, numpy), (np.linalg, numpy.linalg), (np.fft, numpy.fft)])
def test_it_has_all_of_numpy_s_names(ours, numpys):
    assert ours.__all__ == numpys.__all__
    assert set(ours.__all__) <= set(dir(ours))


def test_its_names_act_as_numpy_s_do():
    for name in ("pi", "float32", "ndarray", "random", "newaxis", "errstate"):
        assert getattr(np, name) is getattr(numpy, name)
    assert np.abs is np.absolute
    assert (np.add.nin, np.mean.__name__, np.mean.__doc__) == (2, "mean", numpy.mean.__doc__)
    assert inspect.signature(np.mean) == inspect.signature(numpy.mean)
    for function in (np.linalg.solve, np.add.reduce):
        assert pickle.loads(pickle.dumps(function)) is function
    with pytest.raises(AttributeError, match=r"Use `np\.float64` instead"):
        np.float_  # noqa: B018


def test_lists_keep_gradients_outside_a_transform_too():
    t = phi.tensor(2.0, requires_grad=True)
    (np.array([[t, 1], [1, t]]).prod() + phi.det([[t, 1], [1, t]])).backward()
    assert t.grad.item() == 8
    with pytest.raises(InvalidArgument, match="must match"):
        np.array([[t, 1], [2]])


def test_an_array_that_outlives_its_transform_still_works():
    for first, second in [(phi.jit, phi.grad), (phi.grad, phi.jit)]:
        ones = functools.cache(np.ones)

        def total(x, ones=ones):
            return ones(3) @ x

        first(total)(X)
        assert_close(second(total)(X), second(numpy.sum)(X))


@each("transform", [phi.grad, phi.vmap, phi.jit])
def test_a_write_that_would_be_lost_is_not_silent(transform):
    def through_a_view(x):
        a = np.zeros((2, 3))
        a[0][:] = x
        return a.sum()

    def into_a_plain_array(x):
        numpy.zeros(2)[0] = x.sum()

    with pytest.warns(RuntimeWarning, match="slice or view"):
        transform(through_a_view)(X)
    with pytest.raises((ValueError, phi.errors.PreconditionNotMet), match=r"with phi\.numpy"):
        transform(into_a_plain_array)(X)
    for call in ("place(k, k > 0, 7)", "gcd(k, 2, out=k)", "maximum.at(k, [0], 7)"):
        with pytest.raises(InvalidType, match="has no op"):
            transform(lambda _, call=call: eval(f"np.{call}", {"np": np, "k": np.arange(3)}))(X)


def test_the_manual_lists_exactly_what_is_left_out():
    page = (ROOT / "docs" / "numpy.md").read_text(encoding="utf-8")
    table = page.partition("| Left out |")[2].partition("\n\n")[0]
    listed = set(re.findall(r"`([\w.]+)`", table))
    # NumPy does not dispatch these, so nothing marks them as taking arrays.
    undispatched = "asarray_chkfinite asmatrix bmat fromiter frompyfunc isfortran require vectorize"
    taken = {*numpy_functions._ADAPTERS, *numpy_ufuncs._OPS}
    left_out = {
        prefix + name
        for prefix, module in [("", numpy), ("linalg.", numpy.linalg), ("fft.", numpy.fft)]
        for name, member in vars(module).items()
        if isinstance(member, numpy.ufunc | type(numpy.sum)) and member not in taken
    }
    assert listed == {*left_out, *undispatched.split()}
