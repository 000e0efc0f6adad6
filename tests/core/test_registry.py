import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import assert_close, each, positive_definite

import phi
from phi.core.dispatch import plans, registry
from phi.errors import AlreadyExists, InvalidArgument, LinAlgError, NotFound, PreconditionNotMet

EYE = np.eye(2)


def constant(value):
    return lambda x, upper: np.full_like(x, value)


def register(function, **options):
    return phi.register_kernel("cholesky", function, backend="cpu", dtypes=["float64"], **options)


def test_a_registration_takes_effect_at_once_and_can_be_undone():
    assert phi.cholesky(EYE)[0, 0] == 1
    with register(constant(7)) as registration:
        assert phi.cholesky(EYE)[0, 0] == 7
        assert phi.dispatch("cholesky", phi.tensor(EYE), upper=True)[0, 0] == 7
        assert phi.cholesky(EYE.astype("float32"))[0, 0] == 1
    assert phi.cholesky(EYE)[0, 0] == 1
    registration.remove()


def test_the_highest_priority_whose_when_accepts_wins():
    seen = []

    def is_two(x, upper):
        seen.append((x, upper))
        return x.shape[-1] == 2

    with register(constant(1.5), priority=30, when=is_two), register(constant(2.5), priority=20):
        assert [phi.cholesky(np.eye(n))[0, 0] for n in (2, 3, 2, 2)] == [1.5, 2.5, 1.5, 1.5]
        assert phi.registry.select("cholesky", "cpu", "float64").priority == 20
    assert seen == [(phi.Meta((n, n), "float64"), False) for n in (2, 3)]  # once per plan


def test_at_equal_priority_conditional_beats_unconditional_then_latest_wins():
    with register(constant(1), when=lambda x: True), register(constant(2), when=lambda x: True):
        with register(constant(3)):
            assert phi.cholesky(EYE)[0, 0] == 2


def test_two_unconditional_kernels_clash_and_both_lines_are_named():
    def first(x):
        return x

    def second(x):
        return x

    with phi.register_kernel("cholesky", first, backend="cpu", dtypes="floating"):
        with pytest.raises(
            AlreadyExists, match=r"second \(.*test_registry.py:\d+\) and first \(.*py:\d+\)"
        ):
            register(second)
    with register(constant(1)), pytest.raises(AlreadyExists):
        register(constant(2))


def test_a_function_that_is_defined_again_replaces_itself(load):
    library = load(
        "- {op: f, args: (Tensor x), output: Tensor, infer_meta: {shape: (...) -> (...)}}"
    )
    for factor in (2, 3):
        cell = (
            f"@phi.register_kernel(f, backend='cpu', dtypes=[float])\ndef k(x): return x * {factor}"
        )
        namespace = {"phi": phi, "f": library.f, "__name__": "notebook"}
        exec(cell, namespace)
        assert library.f(1.0) == namespace["k"](1.0) == factor
    assert len(phi.registry.kernels(library.f)) == 1


def test_a_kernel_that_omits_an_attribute_serves_only_its_default():
    with register(lambda x: x * 5):
        assert (phi.cholesky(EYE)[0, 0], phi.cholesky(EYE, True)[0, 0]) == (5, 1)
        assert "does not take upper" in str(phi.explain("cholesky", EYE, upper=True))


def test_ctx_gives_the_namespace_other_ops_and_failure_reports(backend):
    def kernel(ctx, x, *, upper):
        assert ctx.xp is backend.xp
        out = ctx.call("tril", x)
        ctx.report(x[..., 0, 0] < 0, lambda code: "is negative", out)
        return out

    with phi.register_kernel("cholesky", kernel, backend=backend.name):
        assert_close(backend.call(phi.cholesky, np.ones((2, 2))), np.tri(2))
        with pytest.raises(LinAlgError, match=r"cholesky: matrix \[1\] of the batch is negative"):
            backend.call(phi.cholesky, np.stack([EYE, -EYE]))


@each(
    "function,options,error,message",
    [
        (lambda: 0, {}, InvalidArgument, r"must take \(x, upper\)"),
        (lambda x, uper: 0, {}, InvalidArgument, "uper"),
        (lambda x: 0, {"when": lambda: True}, InvalidArgument, "`when`"),
        (lambda x: 0, {"backend": "gpus"}, NotFound, "did you mean 'gpu'"),
        (lambda x: 0, {"dtypes": ["flaot32"]}, TypeError, "did you mean 'float32'"),
        ("text", {}, TypeError, "must be functions"),
    ],
)
def test_a_bad_registration_is_refused(function, options, error, message):
    before = phi.registry.kernels("cholesky")
    with pytest.raises(error, match=message):
        phi.register_kernel("cholesky", function, **{"backend": "cpu", **options})
    assert phi.registry.kernels("cholesky") == before


@each(
    "kernel,message",
    [
        (lambda x: x[0], r"returned shape \(2,\) for out"),
        (lambda x: x.astype("float32"), "returned dtype float32"),
        (lambda x: x.tolist(), "list"),
        (lambda x: (x, x), "tuple"),
    ],
)
@each("batched", [True, False])
def test_outputs_are_checked_until_a_run_has_passed(kernel, message, batched):
    with register(kernel, batched=batched):
        for argument in (EYE, EYE, phi.tensor(EYE), phi.tensor(EYE)):
            with pytest.raises(PreconditionNotMet, match=f"cholesky: kernel .*{message}"):
                phi.cholesky(argument)


def test_an_unbatched_kernel_is_looped_and_its_failures_are_placed(backend):
    shapes = []

    def one(ctx, x, y):
        shapes.append((x.shape, y.shape))
        if x[0, 0] == 0:
            raise np.linalg.LinAlgError("no good")
        return y / x[0, 0]

    x, y = np.array([2.0, 4.0]).reshape(2, 1, 1, 1), np.ones((3, 1, 2))
    with phi.register_kernel("triangular_solve", one, backend=backend.name, batched=False):
        assert_close(backend.call(phi.triangular_solve, x, y), y / x)
        assert shapes == [((1, 1), (1, 2))] * 6
        assert backend.call(phi.triangular_solve, x[:0], y).shape == (0, 3, 1, 2)
        with pytest.raises(LinAlgError, match="no good") as caught:
            backend.call(phi.triangular_solve, x - 4, y)
        assert caught.value.indices == [(1, 0), (1, 1), (1, 2)]
        with phi.errstate(linalg="nan"):
            assert_close(
                backend.call(phi.triangular_solve, x - 4, y), y / np.where(x == 4, np.nan, -2)
            )


def test_the_support_table_needs_no_device():
    table = {(k.backend, dtype) for k in phi.registry.kernels("qr") for dtype in k.dtypes}
    assert table == {
        (b, d) for b in ("cpu", "gpu") for d in ("float32", "float64", "complex64", "complex128")
    }
    for name in phi.ops.__all__:
        kernels = phi.registry.kernels(name)
        if not registry.get_op(name).composite:
            assert {"cpu", "gpu"} <= {kernel.backend for kernel in kernels}
        assert all(kernel.priority < 10 and kernel.name and kernel.source for kernel in kernels)


def test_unknown_names_and_keys_say_what_exists():
    with pytest.raises(NotFound, match="did you mean 'cholesky'"):
        phi.dispatch("choleski", EYE)
    with pytest.raises(NotFound, match=r"no kernel for \(cpu, int32\).*cpu \(float32, float64"):
        phi.registry.select("qr", "cpu", "int32")
    with pytest.raises(NotFound, match=r"qr: no kernel for float16.*float32"):
        phi.qr(EYE.astype("float16"))


def test_a_kernel_can_add_a_dtype():
    with phi.register_kernel("cholesky", np.sqrt, backend="cpu", dtypes=["float16"]):
        assert_close(phi.cholesky(np.array([[4]], "float16")), [[2]], "float16")


def test_explain():
    a = positive_definite(300, 3, 3, dtype="float32")
    report = phi.explain("cholesky_solve", [1, 2, 3], a)
    assert report.key == ("cholesky_solve", "cpu", "float64")
    assert report.casts == {"x": ("int64", "float64"), "y": ("float32", "float64")}
    assert report.outputs == {"out": phi.Meta((300, 3), "float64")}
    assert report.kernel.name == "cholesky_solve_interleaved"
    assert "its priority is below cholesky_solve_interleaved's" in str(report)
    assert "its `when` declined" in str(phi.explain(phi.cholesky, a[0]))
    assert "unknown" in str(phi.explain("cholesky", phi.Meta((None, 3, 3), "float32")))


@each(
    "op,x,y",
    [
        ("add", np.ones(1, "float32"), 2.5),
        ("add", np.ones(1, "float32"), 2j),
        ("add", np.ones(1, "float32"), np.float64(2)),
        ("add", np.ones(1, "float32"), np.ones((), "float64")),
        ("add", np.ones(1, "int8"), 2),
        ("add", np.ones(1, "int8"), 2.5),
        ("add", np.ones(1, "int8"), np.ones(1, "uint8")),
        ("add", np.ones(1, "bool"), True),
        ("add", np.ones(1, "complex64"), [1.0]),
        ("divide", np.ones(1, "int8"), np.ones(1, "int8")),
        ("divide", np.ones(1, "int8"), 1000),
    ],
)
def test_promotion_is_numpys(backend, op, x, y):
    assert_close(backend.call(getattr(phi, op), x, y), getattr(np, op)(x, y))


def test_integers_become_floats_as_in_numpy(backend):
    x = np.eye(2, dtype="int16")
    assert_close(backend.call(phi.cholesky, x), np.linalg.cholesky(x))
    assert_close(backend.call(phi.exp, x), np.exp(x))


def test_plans_tell_equal_values_of_different_types_apart():
    x = np.ones(1, "int8")
    assert [phi.add(x, y).dtype for y in (1, 1.0, True)] == ["int8", "float64", "int8"]
    assert [phi.full((), v).dtype for v in (1, 1.0, True)] == ["int64", "float64", "bool"]
    assert [np.signbit(phi.full((), zero)) for zero in (0.0, -0.0)] == [False, True]
    for op, good, bad in [
        (phi.tril, 1, 1.0),
        (phi.tril, 1, True),
        (phi.sum, (0,), (False,)),
        (phi.cholesky, True, 1),
    ]:
        op(EYE, good)
        with pytest.raises(phi.errors.InvalidType, match="must be"):
            op(EYE, bad)


def test_a_mutable_attribute_is_read_at_every_call():
    axis = np.array(0)
    assert phi.sum(np.ones((2, 3)), axis).shape == (3,)
    axis[...] = 1
    assert phi.sum(np.ones((2, 3)), axis).shape == (2,)


def test_the_plan_cache_is_bounded():
    for size in range(2 * plans.MAX_PLANS + 10):
        phi.negative(np.empty((size, 0)))
    assert 0 < len(registry.get_op("negative").plans) <= plans.MAX_PLANS


@each("value", [np.ma.masked_array([1.0], [True]), "text", None, {1: 2}, np.array(["a"]), object()])
def test_what_is_not_a_plain_array_is_refused(value):
    with pytest.raises(phi.errors.InvalidType, match="negative: x"):
        phi.negative(value)


def test_harmless_subclasses_are_plain_arrays(tmp_path):
    mapped = np.memmap(tmp_path / "data", "float64", "w+", shape=(2,))
    assert type(phi.add(mapped, 1)) is np.ndarray


def test_a_registration_is_seen_by_the_next_call_while_other_threads_run():
    stop = threading.Event()

    def keep_calling():
        while not stop.is_set():
            assert phi.cholesky(EYE)[1, 1] >= 1

    with ThreadPoolExecutor(3) as pool:
        callers = [pool.submit(keep_calling) for _ in range(3)]
        try:
            for value in range(2, 60):
                with register(constant(value)):
                    assert phi.cholesky(EYE)[1, 1] == value
                assert phi.cholesky(EYE)[1, 1] == 1
        finally:
            stop.set()
        for caller in callers:
            caller.result()


def test_functions_from_one_def_are_distinct_kernels():
    class Filler:
        def __init__(self, value):
            self.value = value

        def run(self, x):
            return np.full_like(x, self.value)

    with contextlib.ExitStack() as stack:
        for n in (2, 3, 4, 5):

            def fill(x, n=n):
                return np.full_like(x, n)

            kernel, when = fill if n < 4 else Filler(n).run, lambda x, n=n: x.shape[-1] == n
            stack.enter_context(phi.register_kernel("cholesky", kernel, backend="cpu", when=when))
        assert [phi.cholesky(np.eye(n))[0, 0] for n in (2, 3, 4, 5)] == [2, 3, 4, 5]


def test_a_mask_is_not_lost_inside_a_list():
    masked = np.ma.array([1.0, 2.0], mask=[False, True])
    for value in ([masked], ([[1.0, 2.0], masked],), [1.0, np.ma.masked]):
        with pytest.raises(phi.errors.InvalidType, match="holds a Masked"):
            phi.sum(value)


def test_every_built_in_kernel_and_condition_fits_its_op_even_without_its_device():
    ops = [registry.get_op(name) for name in registry.ops() if "." not in name]
    tuned = [(op, k) for op in ops for k in registry.kernels(op) if k.backend == "gpu" and k.when]
    assert len(tuned) > 20
    for op, kernel in tuned:
        assert kernel.parameters(op).context
        assert not kernel.condition_parameters(op).context


@each("wrong", [phi.Meta((9, 4, 4), "f"), phi.Meta((2, 2), "f"), phi.Meta((4, 4), "d")], ids=str)
def test_a_fused_gradient_declines_a_seed_unlike_its_factor(wrong):
    a = phi.Meta((4, 4), "f")
    for name, given, flag in [("cholesky_grad", [a], False), ("qr_grad", [a] * 4, "reduced")]:
        for kernel in registry.kernels(name):
            taken = kernel.condition_parameters(registry.get_op(name)).attributes
            flags = dict.fromkeys(taken, flag)
            assert kernel.when(*given, a, **flags)
            assert not kernel.when(*given, wrong, **flags)
