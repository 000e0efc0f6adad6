"""The JAX bridge, against JAX's own ops, on the CPU and, where there is one, on a GPU."""

import numpy as np
import pytest
from bridge_cases import DROPOUT_KERNELS, DROPOUT_SPEC, layer, layer_cases
from support import assert_close, dominant, each, each_double, output_of, positive_definite, rand

import phi
from phi.errors import InvalidArgument, InvalidType, LinAlgError, Unimplemented

jax = pytest.importorskip("jax")
jnp = jax.numpy
check_grads = pytest.importorskip("jax.test_util").check_grads

SPEC = """
- op: sylvester
  args: (Tensor a, Tensor b, Tensor c)
  output: Tensor(x)
  infer_meta:
    shape: (..., m, m), (..., n, n), (..., m, n) -> (..., m, n)
  kernel:
    dtypes: [floating, complex]
    impls:
      - {backend: cpu, call: "scipy.linalg:solve_sylvester", batched: false}
  backward:
    c_grad: sylvester(a.mH, b.mH, x_grad)
    a_grad: -c_grad @ x.mH
    b_grad: -x.mH @ c_grad
- op: spy
  args: (Tensor x)
  output: Tensor(y)
  infer_meta: {shape: "(...) -> (...)"}
  kernel: {impls: [{backend: any, call: "kernels:spy"}]}
- op: counted
  args: (Tensor x)
  output: Tensor(y)
  pure: false
  infer_meta: {shape: "(...) -> (...)"}
  kernel: {impls: [{backend: cpu, call: "kernels:counted"}]}
  backward:
    x_grad: y_grad
- op: grow
  args: (Tensor x, Tensor n)
  output: Tensor(out), Tensor(slope)
  input_dtypes: {n: int64}
  infer_meta: {shape: "(...), () -> (...), (...)"}
  kernel: {impls: [{backend: cpu, call: "kernels:grow"}]}
  intermediate: slope
  backward:
    x_grad: slope * out_grad
"""
KERNELS = """
seen = []

def spy(ctx, x):
    on_gpu = hasattr(ctx, "stream")
    seen.append((x.data.ptr if on_gpu else x.ctypes.data, on_gpu and ctx.stream.ptr))
    return x + 1

def counted(x):
    seen.append(x.copy())
    return x + len(seen)

def grow(x, n): return x ** int(n), int(n) * x ** int(n - 1)
"""


@pytest.fixture(autouse=True)
def _doubles_on_the_cpu():
    with jax.enable_x64(True), jax.default_device(jax.devices("cpu")[0]):
        yield


def device_of(backend):
    try:
        return jax.devices(backend.name)[0]
    except RuntimeError:
        pytest.skip("needs JAX's CUDA plug-in")


@pytest.fixture
def device(backend, _doubles_on_the_cpu):
    with jax.default_device(device_of(backend)):
        yield device_of(backend)


@pytest.fixture
def library(load):
    return load(SPEC, KERNELS)


@pytest.fixture
def seen(library):
    library.spy(np.ones(1))
    found = phi.registry.kernels(library.spy)[0].implementation.function.__globals__["seen"]
    found.clear()
    return found


def same(got, want, ulps=4096):
    assert jax.tree.structure(got) == jax.tree.structure(want)
    for x, y in zip(*map(jax.tree.leaves, (got, want)), strict=True):
        assert isinstance(x, jax.Array)
        assert_close(np.asarray(x), np.asarray(y), ulps=ulps)


def loss(solve):
    return lambda a: jnp.sin(solve(a, a.mT * a).real).sum()


def along(f):
    return lambda x: jax.jvp(f, (x,), (jnp.cos(x),))[1]


def scanned(f):
    return lambda x: jax.lax.scan(lambda c, a: (c * f(a), c), 1.0, x)[0]


TRANSFORMS = {
    "grad": jax.grad,
    "jvp": along,
    "jvp of jvp": lambda f: along(along(f)),
    "grad of jvp": lambda f: jax.grad(along(f)),
    "third order": lambda f: along(jax.grad(lambda x: abs(jax.grad(f)(x)).sum())),
    "vmap of grad": lambda f: lambda x: jax.vmap(jax.grad(f), 2, 1)(jnp.moveaxis(x, 0, 2)),
    "grad of vmap": lambda f: jax.grad(lambda x: jax.vmap(jax.vmap(f))(x[None]).prod()),
    "grad of scan": lambda f: jax.grad(scanned(f)),
    "grad of checkpoint": lambda f: jax.grad(jax.checkpoint(f)),
    "transpose of vmap of jvp": lambda f: (
        lambda x: jax.linear_transpose(jax.vmap(jax.linearize(f, x)[1]), x[None])(jnp.ones(1))
    ),
}


@each("name", TRANSFORMS)
def test_transforms_of_complex_arrays_agree_with_jax_s_own_op(name):
    x, transform = jnp.asarray(dominant(2, 2, 2, dtype="complex128")), TRANSFORMS[name]
    same(*(jax.jit(transform(loss(solve)))(x) for solve in (phi.solve, jnp.linalg.solve)))


def test_values_and_gradients_with_and_without_jit(device):
    a = dominant(5, 4, 4)
    x, wanted = jnp.asarray(a), phi.value_and_grad(lambda a: phi.qr(a).r.sum())(a)
    f = jax.value_and_grad(lambda x: phi.qr(x).r.sum())
    for found in f(x), jax.jit(f)(x):
        same(found, wanted)
        assert found[1].devices() == {device}
    same(jax.jit(phi.qr)(x), phi.qr(a))


def test_awkward_arrays_go_in_and_come_out(device):
    z = rand(3, 2, dtype="complex64")
    calls = [(phi.flip, z), (phi.imag, z), (phi.isnan, z), (phi.sum, z[:0]), (phi.exp, z[:0])]
    for op, x in [*calls, (phi.exp, z[0, 0]), (lambda x: phi.expand(x, (2, 3, 2)), z)]:
        for f in op, jax.jit(op):
            same(f(jnp.asarray(x)), op(x))


def test_inputs_are_not_copied_and_a_gpu_works_on_xla_s_stream(device, library, seen):
    x = jnp.arange(1000.0)
    for f in library.spy, jax.jit(library.spy):
        same(f(x), x + 1)
    (eager, _), (compiled, stream) = seen
    assert eager == compiled == x.unsafe_buffer_pointer()
    assert bool(stream) == (device.platform == "gpu")


def test_work_keeps_its_place_among_xla_s_own(device):
    def step(_, x):
        return phi.add(jnp.sqrt(x * x), 1.0) * 1

    same(jax.jit(lambda x: jax.lax.fori_loop(0, 20, step, x))(jnp.zeros(1 << 18)).min(), 20.0)


@each_double
def test_a_user_s_op_has_gradients_of_both_modes_and_batches(library, dtype):
    shapes = (2, 3, 3), (2, 2), (3, 2)
    inputs = a, b, c = [jnp.asarray(dominant(*shape, dtype=dtype)) for shape in shapes]
    x = jax.jit(library.sylvester)(*inputs)
    same(a @ x + x @ b, jnp.stack([c, c]))
    check_grads(library.sylvester, inputs, order=2)
    same(jax.vmap(library.sylvester, (0, None, None))(*inputs), x)


def test_hessians_and_the_gradient_of_an_input_that_a_batch_shares():
    a, b = jnp.asarray(dominant(2, 2)), jnp.asarray(rand(2, 3))

    def hessian(solve):
        return jax.jit(jax.hessian(lambda a: jax.vmap(solve, (None, 1))(a, b).prod()))(a)

    same(hessian(phi.solve), hessian(jnp.linalg.solve))


def test_a_linear_op_can_be_transposed():
    a, b = (jnp.asarray(dominant(3, 3, dtype="complex128", seed=seed)) for seed in (0, 1))
    (found,) = jax.linear_transpose(lambda b: phi.solve(a, b), b)(b)
    same(found, np.linalg.solve(a.T, b))


def test_numbers_stay_weak_when_jax_traces_them():
    x = jnp.asarray(np.float32([1, 2]))
    for f in phi.multiply, phi.jit(lambda x, s: x * s):
        same(f(x, 0.1), x * 0.1)
        same(jax.jit(f)(x, 0.1), x * 0.1)
        same(jax.jit(jax.grad(lambda s, f=f: abs(f(x * 1j, s)).sum()))(0.5), 3.0, ulps=2**30)
    same(phi.add(x, np.float64(1)), np.float64([2, 3]))
    signs = jax.jit(lambda x: [jnp.signbit(phi.multiply(x, zero)[0]) for zero in (0.0, -0.0)])(x)
    assert signs == [False, True]


def test_without_x64_results_have_32_bits(library):
    with jax.enable_x64(False):
        x, n = jnp.asarray([1.0, 3.0]), jnp.arange(2)
        for wrap in jax.jit, phi.jit:
            same(wrap(phi.argmax)(x), np.int32(1))
            f = wrap(lambda x, n: phi.exp(phi.multiply(x, n)))
            same(jax.grad(lambda x, f=f: f(x, n).sum())(x), n * jnp.exp(x * n))
        same(library.grow(x, n[1] + 1), x * x)


def test_lists_and_numpy_operands():
    x, weights = jnp.ones((2, 3)), np.arange(3.0)
    pieces, pull = jax.vjp(lambda x: phi.split(phi.concat([[weights], x]), [1]), x)
    same(pieces, [weights[None], x])
    same(pull(pieces), (x,))
    _, pull = jax.vjp(lambda x: phi.multiply(weights, x), x[0])
    weights[:] = 0
    assert pull(x[0])[0].tolist() == [0, 1, 2]
    assert phi.add(x, phi.Meta(("n", 1, 1), "int8")) == phi.Meta(("n", 2, 3), "float64")


def test_integer_constant_and_unused_outputs():
    x = jnp.eye(3)  # its eigenvectors have no gradient, but are not used
    same(jax.jit(jax.grad(lambda x: phi.eigh(x).w.sum()))(x), x)
    same(jax.grad(lambda x: (phi.stop_gradient(x) * x).sum())(x), x)
    assert along(phi.lu)(x).pivots.dtype == jax.dtypes.float0


def test_a_derivative_that_no_rule_gives_raises(library):
    def f(x):
        return library.grow(x, 2)

    assert jax.grad(f)(3.0) == jax.jacfwd(f)(3.0) == 6
    for outer in jax.grad, jax.jacfwd:
        for inner in jax.grad, jax.jacfwd:
            with pytest.raises(Unimplemented, match="never reads slope_grad"):
                outer(inner(f))(3.0)
    with pytest.raises(Unimplemented, match="no backward rule gives x_grad"):
        jax.grad(library.spy)(3.0)


def test_an_impure_op_runs_once_for_each_call(library, seen):
    def f(x):
        library.counted(x)
        return jax.lax.scan(lambda _, __: (None, library.counted(x)), None, length=2)[1]

    assert jax.jit(f)(0.0).tolist() == [2, 3]
    assert jax.value_and_grad(library.counted)(0.0) == (4, 1)
    with pytest.raises(Unimplemented, match="`pure: false` again"):
        jax.grad(phi.jit(lambda x: x * library.counted(x)))(1.0)


def test_the_gradient_of_a_random_composite_is_that_of_its_own_draw(load):
    op, x = load(DROPOUT_SPEC, DROPOUT_KERNELS).layer, jnp.asarray(rand(64) + 2)
    both = jax.grad(lambda x: ((y := op(x)).sum(), y), has_aux=True)
    for grad, y in both(x), jax.jit(both)(x):
        same(grad, 2 * y / x)


def test_bfloat16_reaches_the_ops_that_take_it(device):
    f, x = jax.value_and_grad(lambda x: phi.sum(phi.multiply(x, 2.0))), jnp.ones(1000, "bfloat16")
    for total, grad in f(x), jax.jit(f)(x):
        assert (total.dtype, grad.dtype, float(total), set(grad.tolist())) == (
            x.dtype,
            x.dtype,
            2000,
            {2},
        )


def test_a_failed_matrix_keeps_its_message(device):
    a = positive_definite(3, 4, 4)
    a[1] = -a[1]
    x, message = jnp.asarray(a), r"cholesky: matrix \[1\] of the batch is not positive definite"
    with pytest.raises(LinAlgError, match=message) as caught:
        phi.cholesky(x)
    assert caught.value.indices == [(1,)]
    for f in jax.jit(jax.vmap(phi.cholesky)), jax.jit(phi.jit(phi.cholesky)):
        for _ in range(2):  # JAX raises another class once a call has succeeded
            with pytest.raises((jax.errors.JaxRuntimeError, ValueError), match=message):
                f(x).block_until_ready()
            same(f(x.at[1].multiply(-1))[0], np.linalg.cholesky(a[0]))

    def lenient(x):
        with phi.errstate(linalg="nan"):
            return phi.cholesky(x).sum()

    assert jnp.isnan(jax.jit(jax.grad(lenient))(x)).any((1, 2)).tolist() == [False, True, False]


def test_a_size_that_only_values_can_tell_needs_values():
    x = jnp.asarray([1, 1, 2])
    assert phi.unique_all(x).counts.tolist() == [2, 1]
    with pytest.raises(Unimplemented, match="unique_all: only the values can tell the shape"):
        jax.jit(phi.unique_all)(x)


def test_subnormal_numbers_are_not_flushed():
    x = np.float64([1e-310])
    assert np.asarray(jax.jit(lambda x: phi.add(x, x))(x)) == 2 * x


@each(
    ("call", "error", "message"),
    [
        (lambda x: phi.qr(x.astype("float8_e5m2")), InvalidType, "qr: x is float8.*cast it"),
        (lambda x: phi.qr(x.astype("bfloat16")), InvalidType, "qr: no kernel for bfloat16"),
        (lambda x: phi.exp(jax.random.key(0)), InvalidType, "exp: x is key"),
        (lambda x: phi.add(x, phi.tensor(1.0)), InvalidType, "add: y is a phi.Tensor"),
        (lambda x: phi.add(x, "one"), InvalidType, "add: y must be an array"),
        (lambda x: phi.sum([x, x]), InvalidType, "sum: x holds a JAX array; join"),
        (lambda x: phi.grad(phi.det)(x), InvalidType, "an argument is a JAX array"),
        (lambda x: phi.vmap(phi.exp)(x), InvalidType, "use jax.vmap"),
        (lambda x: phi.full_like(x, x.sum()), InvalidType, "fill_value must be"),
        (lambda x: phi.qr(x[0]), InvalidArgument, "qr: x must have shape"),
        (lambda x: phi.jit(lambda y: y * x)(x), InvalidType, "pass that array as an argument"),
        (lambda x: phi.jit(lambda _: x)(x), InvalidType, "jit: a result is a JAX array"),
    ],
)
def test_bad_input_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        jax.jit(call)(jnp.eye(2))


def recursion(xp, scan):
    def f(a, steps):
        one = xp.ones_like(a[0])[:, None] * xp.zeros_like(a) + a * a.mT

        def step(p, weight):
            return weight * xp.sin(p @ a) + one, None

        return scan(step, one, steps["weights"])[0].real.sum()

    return f


@each("name", ["grad", "jvp", "vmap of grad", "grad of vmap", "grad of jvp"])
def test_a_compiled_function_agrees_with_the_same_in_jax(name):
    x, steps = jnp.asarray(rand(2, 2, 2, dtype="complex128")), {"weights": jnp.asarray(rand(3))}
    pair = phi.jit(recursion(phi, phi.scan)), recursion(jnp, jax.lax.scan)
    same(*(jax.jit(TRANSFORMS[name](lambda a, f=f: f(a, steps)))(x) for f in pair))


def test_a_compiled_function_is_one_equation_and_is_traced_once(backend, device):
    traces = []

    @phi.jit(static_argnames="power")
    def f(x, scale, power):
        traces.append(x.shape)
        return {"y": (scale * x + phi.ones_like(x)) ** power, "twice": 2 * scale, "name": "f"}

    x = jnp.arange(100.0)
    assert len(jax.make_jaxpr(lambda x: f(x, 0.5, 2)["y"])(x).eqns) == 1
    for scale in (0.5, 2.0):
        found = f(x, scale, power=2)
        assert found.pop("name") == "f"
        same(found, {"y": (scale * x + 1) ** 2, "twice": 2 * scale})
    same(jax.jit(jax.grad(lambda x: f(x, 2.0, 2)["y"].sum()))(x), 4 * (2 * x + 1))
    assert len(traces) == 2  # once by position, and once by keyword
    assert jax.grad(lambda scale: f(x, scale, 2)["twice"])(1.0) == 2
    assert f.explain(x, 0.5, 2) == f.explain(backend.array(x), 0.5, 2)


@each("wrap", [lambda f: f, jax.jit], ids=["eager", "jit"])
def test_a_compiled_layer_gives_each_call_its_own_results(device, wrap):
    f, cases = wrap(jax.value_and_grad(phi.jit(layer), (0, 1))), layer_cases()
    same([f(*map(jnp.asarray, inputs)) for inputs, _ in cases], [wanted for _, wanted in cases])


def test_a_compiled_function_takes_and_returns_numpy_s_values(device):
    f, x = phi.jit(lambda x, scale: (x * scale, np.ones(2))), jnp.arange(100.0)
    same(jax.jit(lambda x: f(x, np.float32(2)))(x), (2 * x, np.ones(2)))


def test_a_gradient_uses_the_outside_values_of_its_own_call():
    scale = 2.0
    f = phi.jit(lambda x: scale * x)
    y, pull = jax.vjp(f, jnp.ones(()))
    scale = 3.0
    assert (y, f(y), *pull(y)) == (2, 6, 4)


def test_a_compiled_function_follows_arrays_that_are_not_on_the_default_device(gpu):
    f, x = jax.jit(phi.jit(lambda x: 2 * x + phi.ones_like(x))), np.arange(100.0)
    there = jax.device_put(x, device_of(gpu))
    same(f(there), 2 * x + 1)
    assert f(there).devices() == there.devices()


def test_sharded_arrays_and_other_versions():
    program = """
        import sys, numpy as np, phi
        phi.add([1.0], 2)
        assert "jax" not in sys.modules
        import jax
        jax.config.update("jax_num_cpu_devices", 2)
        actual = jax.__version__
        for jax.__version__ in ("0.9.2", "0.12.0", "1.10.0"):
            try:
                phi.exp(jax.numpy.ones(1))
            except phi.errors.Unavailable as error:
                assert f"need JAX 0.10 or 0.11, but this is {jax.__version__}" in str(error)
                print("refused")
        jax.__version__ = actual
        for kind in (jax.sharding.AxisType.Auto, jax.sharding.AxisType.Explicit):
            with jax.set_mesh(jax.make_mesh((2,), ("i",), (kind,))):
                split = jax.P("i")
                x = jax.device_put(np.float32([1, 2, 3, 4]), split)
                parts = jax.shard_map(phi.multiply, in_specs=(split, jax.P()), out_specs=split)
                for f in (phi.multiply, parts):
                    g = jax.grad(lambda x, s: f(x, s).sum(), (0, 1))
                    for dx, ds in (g(x, x.max()), jax.jit(g)(x, x.max())):
                        assert (dx.tolist(), ds) == ([4] * 4, 10)
    """
    assert output_of(program, JAX_PLATFORMS="cpu").split() == ["refused"] * 3
