"""The CPU's kernels for a few matrices, against its general ones."""

from functools import partial

import numpy as np
import pytest
from accuracy import (
    LAYOUTS,
    OPS_WITH_FEW_KERNELS,
    hard_matrices,
    outputs_of,
    relative,
    without_few_kernels,
)
from support import (
    adjoint,
    assert_close,
    dominant,
    each,
    each_dtype,
    output_of,
    positive_definite,
    rand,
    widened,
)

import phi
from phi.backends.cpu import CpuContext, repeated, tiles
from phi.core.dispatch import registry
from phi.errors import LinAlgError

pytestmark = pytest.mark.usefixtures("cpu_only")


def problems(batch, n, dtype):
    """Every op, with each of its flags. What a triangular op must not read is not zero."""
    square, b = dominant(*batch, n, n, dtype=dtype), rand(*batch, n, 2, dtype=dtype)
    mixed, definite = np.roll(square, 1, axis=-2), positive_definite(*batch, n, n, dtype=dtype)
    yield from ((op, [mixed]) for op in (phi.lu, phi.inverse, phi.det, phi.slogdet))
    yield phi.solve, [mixed, b]
    for x in (b, b.mT):
        yield from ((op, [x]) for op in (phi.lu, phi.svdvals, phi.pinv))
        yield phi.lstsq, [x, rand(*x.shape[:-1], 3, dtype=dtype)]
        yield from ((partial(phi.qr, mode=mode), [x]) for mode in ("reduced", "complete", "r"))
    for upper in (False, True):
        half = np.triu(definite) if upper else np.tril(definite)
        yield partial(phi.cholesky, upper=upper), [half]
        yield partial(phi.eigvalsh, UPLO="LU"[upper]), [half]
        yield partial(phi.cholesky_solve, upper=upper), [b, square]
        for transpose, unit in [(False, False), (True, False), (n % 2 == 0, True)]:
            flags = {"upper": upper, "transpose": transpose, "unitriangular": unit}
            yield partial(phi.triangular_solve, **flags), [square, b]


def general_results(calls):
    with without_few_kernels():
        return [outcome(op, inputs) for op, inputs in calls]


def outcome(op, inputs):
    try:
        return outputs_of(op(*inputs))
    except LinAlgError as error:
        return str(error), error.indices


@each_dtype
@each(
    ("batch", "n"),
    [((), 3), ((1,), 1), ((2,), 4), ((3, 3), 3), ((40,), 17), ((), 17), ((1, 2), 33)],
)
def test_ordinary_matrices_need_no_general_kernel(monkeypatch, dtype, batch, n):
    calls = list(problems(batch, n, dtype))
    wanted = general_results(calls)
    monkeypatch.setattr(CpuContext, "solvers", None)
    monkeypatch.setattr(CpuContext, "call", None)
    for (op, inputs), expected in zip(calls, wanted, strict=True):
        for got, want in zip(outputs_of(op(*inputs)), expected, strict=True):
            assert_close(got, want)


@each("layout", LAYOUTS)
def test_layout_changes_nothing(layout):
    for op, inputs in problems((14,), 3, "complex64"):
        found = outputs_of(op(*map(LAYOUTS[layout], inputs)))
        for got, want in zip(found, outputs_of(op(*inputs)), strict=True):
            assert_close(got.reshape(want.shape), want, ulps=8)


@each("batches", [((), (2,)), ((5,), ()), ((4, 1), (3,))], ids=str)
@each("n", [3, 13])
def test_broadcast_operands(batches, n):
    a, b = dominant(*batches[0], n, n), rand(*batches[1], n, 2)
    lower = np.tril(a)
    assert_close(phi.solve(a, b), np.linalg.solve(a, b))
    assert_close(phi.triangular_solve(a, b, upper=False), np.linalg.solve(lower, b))
    assert_close(phi.cholesky_solve(b, a), np.linalg.solve(lower @ lower.mT, b))


@each("dtype", ["float64", "complex64"])
@each("count", [2, 9])
@each("fault", [0, np.nan, np.inf])
def test_failures_are_the_general_kernels(dtype, count, fault):
    calls = [(op, [x.copy() for x in xs]) for op, xs in problems((count,), 3, dtype)]
    calls += [(op, [positive_definite(count, 3, 3, dtype=dtype).copy()]) for op in SPECTRAL]
    for _, inputs in calls:
        worst = max(inputs, key=np.size)
        worst[1, 1], worst[1, :, 1] = fault, fault
    with np.errstate(all="ignore"):
        for (op, inputs), expected in zip(calls, general_results(calls), strict=True):
            found = outcome(op, inputs)
            if isinstance(expected, tuple):
                assert found == expected
            else:
                for got, want in zip(found, expected, strict=True):
                    assert np.array_equal(np.isfinite(got), np.isfinite(want))


SPECTRAL = [phi.eigh, partial(phi.eigh, UPLO="U"), phi.svd, partial(phi.svd, full_matrices=True)]


@each_dtype
@each("op", SPECTRAL)
def test_the_signs_of_vectors_do_not_depend_on_a_failed_neighbour(dtype, op):
    a = rand(40, 3, 3, dtype=dtype)
    a = a + adjoint(a)
    a[::5, 0] /= 100
    a[::5, :, 0] /= 100
    spoilt = np.concatenate([a, np.nan * a[:1]])
    with phi.errstate(linalg="nan"):
        for got, want in zip(op(a), op(spoilt), strict=True):
            np.testing.assert_allclose(got, want[:-1], atol=np.finfo(dtype).eps ** 0.5)


@each_dtype
@each("count", [1, 9])
def test_hard_matrices_a_few_at_a_time(dtype, count):
    """In one batch, the hardest would send them all to the general kernels."""
    hard, eps = hard_matrices(3, 3, dtype)[::9], np.finfo(dtype).eps
    for a in hard[:, None].repeat(count, axis=1):
        half = a / 2
        b = (widened(a) @ rand(3, 1, dtype=dtype) / 4).astype(dtype)
        calls = [(phi.svdvals, [a]), (phi.eigvalsh, [half + adjoint(half)])]
        calls += [(phi.det, [a]), (phi.slogdet, [a]), (phi.solve, [a, b])]
        with np.errstate(all="ignore"):
            found, wanted = [outcome(*call) for call in calls], general_results(calls)
            for (got,), (want,) in zip(found[:2], wanted[:2], strict=True):
                assert relative(got[:, None] - want[:, None], want[:, None]).max() <= 16
            np.testing.assert_allclose(found[2][0], wanted[2][0], rtol=eps**0.2)
            np.testing.assert_allclose(found[3], wanted[3], rtol=8 * eps, atol=16 * eps)
            if isinstance(wanted[4], tuple):
                assert found[4] == wanted[4]
            elif np.isfinite(wanted[4]).all():
                size = abs(found[4][0]).max().clip(1)
                assert relative(widened(a) @ (found[4][0] / size) - b / size, a).max() <= 16


@each_dtype
@each("batch", [(), (2,), (2, 2), (9,)], ids=str)
def test_determinants_are_exact_where_elimination_is(dtype, batch):
    def stacked(rows):
        return np.broadcast_to(np.array(rows, dtype), (*batch, 3, 3))

    assert (phi.det(stacked([[0, 2, 0], [2, 0, 0], [0, 0, 2]])) == -8).all()
    assert (phi.det(stacked([[1, 2, 3], [2, 4, 6], [1, 0, 1]])) == 0).all()
    logarithm = phi.slogdet(stacked(np.diag([3 * 2.0**60, 2.0**-60, 1]))).logabsdet
    np.testing.assert_allclose(logarithm, np.log(3), rtol=2 * np.finfo(dtype).eps)


@each_dtype
@each("batch", [(2,), (2, 4)], ids=str)
def test_determinants_of_two_rows(dtype, batch):
    a, largest = rand(*batch, 2, 2, dtype=dtype), np.finfo(dtype).max
    assert_close(phi.det(a), np.linalg.det(widened(a)).astype(dtype))
    cancelling = np.broadcast_to(np.array([[largest / 4, 8], [largest / 4, 8]], dtype), a.shape)
    assert (abs(phi.det(cancelling)) <= 8 * np.finfo(dtype).eps * largest).all()


@each("dtype", ["float64", "complex64"])
@each("batch", [(), (2,), (9,)], ids=str)
@each("rcond", [None, -1, 0.6, 1])
@each("driver", [None, "gelsy"])
def test_least_squares_drop_the_same_values(dtype, batch, rcond, driver):
    b = rand(*batch, 4, 2, dtype=dtype)
    for values in ([4, 3, 2], [4, 2, 0], [1e-3, 1, 3]):
        a = np.broadcast_to((np.eye(4, 3) * values).astype(dtype), (*batch, 4, 3))
        calls = [(partial(phi.pinv, rcond=rcond), [a])]
        calls += [(partial(phi.lstsq, rcond=rcond, driver=driver), [a, b])]
        for call, expected in zip(calls, general_results(calls), strict=True):
            for got, want in zip(outcome(*call), expected, strict=True):
                assert_close(got, want)


@pytest.fixture
def compiled_runs(monkeypatch):
    """The names of the compiled algorithms that have run. A plan moves to one after two calls."""
    names, run = [], tiles.run
    monkeypatch.setattr(repeated, "CALLS_BEFORE_COMPILING", 2)
    monkeypatch.setattr(tiles, "run", lambda *x, **kw: names.append(x[0]) or run(*x, **kw))
    for name in OPS_WITH_FEW_KERNELS:
        monkeypatch.setattr(registry.get_op(name), "plans", {})
    return names


def test_a_repeated_call_is_compiled_unless_it_makes_choices(compiled_runs):
    calls = [*problems((200,), 4, "float64"), (phi.eigh, [positive_definite(200, 4, 4)])]
    for op, inputs in [*calls, (phi.svd, [rand(200, 4, 4)])]:
        first, second = outcome(op, inputs), outcome(op, inputs)
        assert all(map(np.array_equal, first, second))
        assert not compiled_runs
        for got, want in zip(outcome(op, inputs), first, strict=True):
            assert_close(got, want)
        stays = (phi.lu, phi.qr, phi.eigh, phi.svd, phi.pinv, phi.lstsq)
        assert len(compiled_runs) == (getattr(op, "func", op) not in stays)
        compiled_runs.clear()


def test_a_repeated_call_reports_the_same_failure(compiled_runs):
    a = positive_definite(100, 4, 4).copy()
    phi.cholesky(a)  # since a plan is kept only once it has run
    a[7] = 0
    reports = [outcome(phi.cholesky, [a]) for _ in range(3)]
    assert compiled_runs
    assert reports == [(reports[0][0], [(7,)])] * 3


def test_an_unfused_call_under_jit_keeps_its_bits(compiled_runs):
    a, inverse = dominant(16, 40, 40), phi.jit(phi.inverse)
    assert "inverse, not fused" in inverse.explain(a)
    assert len({inverse(a).tobytes() for _ in range(4)}) == 1
    assert not compiled_runs


def test_fewer_than_256_matrices_wait_for_no_compiler():
    program = f"""
        import sys, numpy as np, phi
        for shape in [(3, 3), (1, 3, 3), (255, 3, 3)]:
            a = np.broadcast_to(np.eye(3), shape)
            for op in {[*OPS_WITH_FEW_KERNELS, "matmul"]}:
                phi.dispatch(op, *[a] * (2 if "solve" in op or op in ("matmul", "lstsq") else 1))
        print("numba" in sys.modules, "llvmlite" in sys.modules)
    """
    assert output_of(program) == "False False"
