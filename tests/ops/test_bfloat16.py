"""bfloat16: each op gives its float32 result, rounded once."""

import ml_dtypes
import numpy as np
import pytest
from support import each, host, output_of, rand

import phi
from phi.core.devices.backend import parse_device
from phi.core.dispatch.registry import get_op
from phi.errors import InvalidType
from phi.testing import Report, cases, suite
from phi.testing.checker import Checker
from phi.testing.routes import Route

BF16 = np.dtype(ml_dtypes.bfloat16)
OPS = [name for name in suite.builtin_ops() if "bfloat16" in get_op(name).dtypes]


def narrow(x):
    return np.asarray(x).astype(BF16)


def test_the_ops_that_take_float16_take_it_too():
    assert [x for x in suite.builtin_ops() if "float16" in get_op(x).dtypes] == OPS


def test_each_op_gives_its_float32_result(backend):
    for name in sorted(set(OPS) - {"nextafter", "empty", "empty_like"}):
        op, report = get_op(name), Report(name, 0)
        if backend.name != "cpu" and all(
            k.widens or "bfloat16" not in k.dtypes for k in op.kernels
        ):
            continue  # only casts would be new, and each op is a compile
        checker, route = Checker(report, op), Route(report, op, parse_device(backend.name))
        case = cases.draw(checker.call(checker.layouts.ordinary[0], "bfloat16"), 0)
        wide = [x.astype("f") if x is not None and x.dtype == BF16 else x for x in case.arrays]
        with np.errstate(all="ignore"):
            found = [op.flatten_result(route.run(case, x)) for x in (case.arrays, wide)]
        for got, want in zip(*found, strict=True):
            is_rounded = want.dtype == "float32" and case.call.attributes.get("dtype") != "float32"
            assert got.dtype == (BF16 if is_rounded else want.dtype), name
            # A composite rounds after each of its parts.
            allowed = 0.05 if op.composite else 0
            want = want.astype(got.dtype).astype(complex)
            np.testing.assert_allclose(got.astype(complex), want, allowed, allowed, err_msg=name)


def test_long_sums_do_not_stall(backend):
    ones = narrow(np.ones((1024, 2)))
    assert backend.call(phi.sum, ones, 0).tolist() == [1024] * 2
    assert backend.call(phi.cumsum, ones, 0)[-1].tolist() == [1024] * 2
    assert backend.call(phi.matmul, ones.T, ones).tolist() == [[1024] * 2] * 2
    assert backend.call(phi.index_add, ones[:1], np.zeros(1024, int), ones * 3)[0, 0] == 3072
    assert backend.call(phi.var, narrow([0, 2] * 512)) == 1
    x = backend.array(ones[0])
    for f in (lambda x: phi.sum(x * backend.array(ones)), lambda x: sum([x[0] + x[1]] * 1024)):
        assert host(phi.grad(f)(x)).tolist() == [1024] * 2


def test_gradients_keep_the_dtype_under_every_transform(backend):
    def loss(w, x):
        hidden = phi.gelu(x @ w.mT) - phi.relu(x[:, :1]) / 3
        return -phi.mean(phi.topk(phi.log_softmax(hidden), 2).values) + phi.max(phi.concat([w, -w]))

    w, x = narrow(rand(4, 3)), narrow(rand(5, 3))
    want = phi.grad(loss)(w.astype("d"), x.astype("d"))
    mapped = phi.vmap(phi.grad(loss), (0, None))
    for f in phi.grad(loss), phi.jit(phi.grad(loss)), lambda w, x: mapped(w[None], x)[0]:
        got = backend.call(f, w, x)
        assert got.dtype == BF16
        np.testing.assert_allclose(got.astype("d"), want, atol=0.02)


@each(
    "other,want",
    [
        *((x, "bfloat16") for x in (True, 2, 0.5, np.ones(1, "int8"))),
        *((np.ones(1, x), "float32") for x in ("float16", "int16", "float32")),
        (np.ones(1, "int64"), "float64"),
        (1j, "complex64"),
    ],
)
def test_promotion(backend, other, want):
    got = backend.call(phi.multiply, narrow([3]), other)
    assert (got.dtype.name, complex(got[0])) == (want, 3 * np.ravel(other)[0])


def test_what_is_its_own(backend):
    x = backend.array(narrow([1, 2]))
    assert host(phi.nextafter(x, 3)).tolist() == [1 + 2**-7, 2 + 2**-6]
    assert phi.reshape(x, (2, 1)).base is x
    assert host(phi.full((2,), 1e30, "bfloat16", device=backend.name)).dtype == BF16
    tensor = phi.tensor(x)
    tensor += backend.array([1.0, 1.0])
    assert (tensor.dtype, tensor.numpy().tolist()) == (BF16, [2, 3])
    with pytest.raises(InvalidType, match="cannot store complex64"):
        tensor += 1j
    with pytest.raises(InvalidType, match="cholesky: no kernel for bfloat16"):
        phi.cholesky(x.reshape(2, 1, 1))


@each(
    "of_op,of_kernel,seen",
    [
        ("bfloat16, floating", "", "float32"),
        ("bfloat16, floating", ", dtypes: [bfloat16]", "bfloat16"),
        ("bfloat16", "", "bfloat16"),
        ("half, floating", "", None),
    ],
)
def test_what_a_kernel_gets(load, of_op, of_kernel, seen):
    spec = f"""
        - op: f
          args: (Tensor x)
          output: Tensor(out), Tensor(size)
          infer_meta: {{shape: "(...) -> (...), ()", dtype: {{size: int64}}}}
          kernel: {{dtypes: [{of_op}], impls: [{{backend: cpu, call: "kernels:f"{of_kernel}}}]}}
    """
    f = load(spec, "def f(ctx, x): return (x + x).astype(ctx.empty().dtype), x.itemsize").f
    if seen is None:
        with pytest.raises(InvalidType, match="no kernel for bfloat16"):
            f(narrow([1]))
    else:
        out, size = f(narrow([1]))
        assert (out.dtype, out.tolist(), size) == (BF16, [2], np.dtype(seen).itemsize)


def test_cuda_kernels(load, gpu, write):
    source = """
        __global__ void twice(const T* x, T* out, R scale, int batch) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < batch) out[i] = T(R(x[i]) * scale * sizeof(T));
        }
    """
    write("twice.cu", source)
    entry = """
        - op: {}
          args: (Tensor x, float scale = 1.0)
          output: Tensor
          infer_meta: {{shape: (...) -> (...)}}
          kernel: {{dtypes: [bfloat16], impls: [{{backend: gpu, {}}}]}}
    """
    line = entry.format("line", 'elementwise: "out = T(R(x) * scale * sizeof(T))"')
    library = load(line + entry.format("raw", 'cuda: "twice.cu:twice", block: 32, grid: batch'))
    for op in library.line, library.raw:
        got = gpu.call(op, narrow([1, 3]), 0.5)
        assert (got.dtype, got.tolist()) == (BF16, [1, 3])


def test_ml_dtypes_is_imported_by_the_first_use():
    program = """
        import sys, phi
        phi.grad(lambda x: phi.mean(phi.exp([1]) * x))(phi.ones(2))
        print("ml_dtypes" in sys.modules, phi.exp(phi.zeros(1, "bfloat16")).dtype)
    """
    assert output_of(program) == "False bfloat16"
