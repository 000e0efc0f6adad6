"""GPU kernels that a spec gives as CUDA C."""

import re

import numpy as np
import pytest
from support import ROOT, assert_close, check_gradients, each, each_dtype, host, rand

import phi
import phi.testing
from phi.backends.gpu import launch_shape
from phi.core.dispatch.registry import get_op
from phi.errors import InvalidArgument, SpecError

BLEND = """\
- op: blend
  args: (Tensor x, Tensor n, float i = 0.5, bool unused = false)
  output: Tensor
  infer_meta: {shape: "(...), (...) -> (...)"}
  kernel:
    dtypes: [half, floating, complex]
    impls:
      - {backend: gpu, elementwise: "out = T(i) * x * n + x"}
  backward:
    x_grad: out_grad * (i * n.conj() + 1)
    n_grad: out_grad * i * x.conj()
"""
MATVEC = """\
- op: matvec
  args: (Tensor a, Tensor x, Tensor bias = None, float scale = 1.0)
  output: Tensor(y)
  infer_meta:
    shape: (..., m, n), (..., n), (m) -> (..., m)
  kernel:
    impls:
      - backend: gpu
        cuda: matvec.cu:matvec
        grid: (m + 31) // 32, batch
        block: 32
        shared: n * itemsize
"""
MATVEC_CU = """\
#include "rows.cuh"
// __global__ void old_matvec(float* unused)
template <typename U>
__global__ void __launch_bounds__(1024) matvec(
    const U* __restrict__ a, U const *x, const U* bias, U* y, int m, long long n, R scale) {
  extern __shared__ __align__(16) char memory[];
  U* vector = reinterpret_cast<U*>(memory);
  for (int j = threadIdx.x; j < n; j += blockDim.x) vector[j] = x[blockIdx.y * n + j];
  __syncthreads();
  if (row() >= m) return;
  U sum = 0;
  for (int j = 0; j < n; ++j) sum += a[(blockIdx.y * m + row()) * n + j] * vector[j];
  y[blockIdx.y * m + row()] = scale * sum + (bias ? bias[row()] : U(0));
}
"""
ROWS_CUH = "#pragma once\n__device__ int row() { return blockIdx.x * blockDim.x + threadIdx.x; }\n"


@pytest.fixture
def matvec(load, write):
    def matvec(old="", new=""):
        assert old in MATVEC + MATVEC_CU
        write("rows.cuh", ROWS_CUH)
        write("matvec.cu", MATVEC_CU.replace(old, new))
        return load(MATVEC.replace(old, new)).matvec

    return matvec


def build(op):
    """Do what a first use does before it needs a GPU."""
    return phi.registry.kernels(op)[0].parameters(get_op(op))


def test_cuda_kernels_are_registered_without_a_gpu(load, matvec):
    op = matvec()
    (kernel,) = phi.registry.kernels(op)
    assert (kernel.name, kernel.backend, kernel.source[-11:]) == ("matvec", "gpu", "spec.yaml:9")
    assert build(op) == (True, ("scale",))
    assert build(matvec("scale", "lambda")) == (True, ("lambda_",))
    assert build(load(BLEND).blend) == (True, ("i",))


@each(
    "old,new,line,message",
    [
        ("matvec.cu:", "matvek.cu:", 9, "cannot read .*did you mean 'matvec.cu'"),
        (".cu:matvec", ".cu:old_matvec", 9, "no `__global__ void old_matvec`.*'matvec'"),
        (".cu:matvec", ".cu", 9, "file.cu:function"),
        ("        block: 32\n", "", 9, "needs the key 'block'"),
        ("// 32, batch", "// 32, bacth", 10, "in grid: unknown dim 'bacth'.*'batch'"),
        ("block: 32", "block: 1, 2, 3, 4", 11, "one to three sizes"),
        ("block: 32", "block: n / 2", 11, "not allowed"),
        ("backend: gpu", "backend: cpu", 8, "needs `backend: gpu`"),
        ("cuda: matvec.cu:", "call: kernels:", 10, "`grid` goes with `cuda`"),
        ("block: 32", "block: 32\n        call: k:f", 8, "exactly one of"),
        ("R scale", "R scales", 9, "takes 'scales'.*did you mean 'scale'"),
        ("U* y, ", "", 9, "never assigns the output 'y'"),
        ("U* y", "U** y", 9, "cannot read the parameter"),
        ("U const *x", "U *x", 9, r"x of matvec is an input, so it must be `const T\*`"),
        ("int m,", "int* m,", 9, "must not be a pointer"),
        ("int m,", "itn m,", 9, "unknown type 'itn'"),
        ("// 32, batch", "// 32", 9, "only one item"),
        ("float scale = 1.0", 'str scale = "a"', 9, "not a number"),
        ("float scale = 1.0", "float scale = 1.0, int batch = 1", 9, "two things"),
    ],
)
def test_a_mistake_in_a_raw_kernel_is_placed(matvec, old, new, line, message):
    with pytest.raises(SpecError, match=message) as caught:
        build(matvec(old, new))
    assert (caught.value.line, caught.value.op) == (line, "matvec")


@each(
    "old,new,message",
    [
        ("out = ", "", "never assigns the output 'out'"),
        ('"(...), (...) -> (...)"', '"(..., k), (...) -> (..., k)"', "one shape throughout"),
        ("Tensor n,", "Tensor n = None,", "optional input"),
        ("bool unused = false", "*, bool unused", "must take unused"),
    ],
)
def test_a_mistake_in_an_elementwise_kernel_is_placed(load, old, new, message):
    with pytest.raises(SpecError, match=message) as caught:
        build(load(BLEND.replace(old, new)).blend)
    assert caught.value.line == 8


@each(
    "grid,count,item_size,launches",
    [
        (lambda v: (1, v["batch"]), 65535, 4, 1),
        (lambda v: (1, v["batch"]), 200_001, 4, 4),
        (lambda v: v["batch"], 2**26 + 1, 1, 2),  # an int could not number the threads
        (lambda v: 100, 5, 2**30, 5),  # nor the elements
    ],
)
def test_a_large_batch_is_split(grid, count, item_size, launches):
    sizes = {"grid": grid, "block": lambda v: 32}
    parts = launch_shape.split(sizes, {}, count, item_size, can_split=True)
    assert len(parts) == launches
    assert [0, *(items.stop for items, _ in parts)] == [*(items.start for items, _ in parts), count]
    for items, shape in parts:
        assert np.prod(shape.grid) == np.prod(grid({"batch": items.stop - items.start}))


def test_a_launch_that_cannot_be_made_is_refused():
    sizes = {"grid": lambda v: (1, v["batch"]), "block": lambda v: v["n"]}
    assert launch_shape.split(sizes, {"n": 0}, 3, 0, can_split=True) == []
    for n, count, message in [(1025, 1, "block comes"), (1, 10**5, "grid comes"), (-1, 1, "sizes")]:
        with pytest.raises(InvalidArgument, match=message):
            launch_shape.split(sizes, {"n": n}, count, 1, can_split=False)


@each("dtype", ["float16", "float32", "float64", "complex64", "complex128"])
def test_elementwise_values(gpu, load, dtype):
    blend, x, n = load(BLEND).blend, rand(6, 5, dtype=dtype), rand(3, 1, 1, dtype=dtype)
    got = blend(gpu.array(x).T[::-1, ::2], gpu.array(n), 2)
    assert_close(got, 2 * x.T[::-1, ::2] * n + x.T[::-1, ::2], ulps=4)
    assert_close(blend(gpu.array(x[0, 0]), 3), x[0, 0] * 2.5, ulps=4)
    assert gpu.call(blend, x[:0], n).shape == (3, 0, 5)


def test_elementwise_gradients_and_unread_attributes(gpu, load):
    blend = load(BLEND).blend
    check_gradients(gpu, blend, rand(2, 3), rand(3))
    with pytest.raises(phi.errors.NotFound, match="does not take unused"):
        gpu.call(blend, rand(2), rand(2), unused=True)


def test_elementwise_with_several_outputs_and_dtypes(gpu, load):
    spec = """
        - op: part
          args: (Tensor x, Tensor keep, Scalar by, int shift = 0)
          output: Tensor(low), Tensor(is_big)
          input_dtypes: {keep: bool}
          infer_meta: {shape: "(...), (...) -> (...), (...)", dtype: {is_big: bool}}
          kernel:
            dtypes: [int32, float32]
            impls:
              - backend: gpu
                elementwise: |
                  low = keep ? x / by + shift : 0;
                  is_big = x > by  // a comment may end it
    """
    part, keep = load(spec).part, np.array([True, True, False])
    low, is_big = gpu.call(part, np.int32([1, 7, 9]), keep, 2, 10)
    assert (low.dtype, low.tolist(), is_big.tolist()) == ("int32", [10, 13, 0], [False, True, True])
    assert gpu.call(part, np.float32([1, 7, 9]), keep, 2)[0].tolist() == [0.5, 3.5, 0]


@each_dtype
def test_raw_values(gpu, matvec, dtype):
    op, bias = matvec(), rand(40, dtype=dtype)
    a, x = rand(4, 1, 7, 40, dtype=dtype), rand(3, 14, dtype=dtype)
    want = (a.mT @ x[::-1, ::2, None])[..., 0]
    arrays = gpu.array(a).mT, gpu.array(x)[::-1, ::2]
    assert_close(op(*arrays), want)
    assert_close(op(*arrays, gpu.array(bias), scale=3), 3 * want + bias)
    assert_close(op(arrays[0][0, 0], arrays[1][0]), want[0, 0])
    assert op(arrays[0][:0], arrays[1]).shape == (0, 3, 40)
    assert_close(gpu.call(op, a[0, 0, :0].T, x[0, :0], bias), bias)


def test_raw_past_the_limits(gpu, matvec):
    op, a, x = matvec(), rand(200_001, 2, 3), rand(3)
    assert_close(gpu.call(op, a, x), a @ x)
    a, x = np.ones((2, 10_000)), np.ones(10_000)  # more than 48 KiB of shared memory
    assert_close(gpu.call(op, a, x), a @ x)
    with pytest.raises(InvalidArgument, match="shared comes to 800000 bytes"):
        gpu.call(op, np.ones((1, 100_000)), np.ones(100_000))


def test_static_and_dynamic_shared_memory_count_together(gpu, matvec):
    static = "__shared__ volatile double fixed[4000]; fixed[m] = 0; U sum = fixed[m];"
    op = matvec("U sum = 0;", static)
    for n in (100, 2144, 2145, 4000):  # 48 KiB in all at 2144
        assert_close(gpu.call(op, np.ones((2, n)), np.ones(n)), [float(n)] * 2)
    n = gpu.xp.cuda.Device().attributes["MaxSharedMemoryPerBlockOptin"] // 8
    with pytest.raises(InvalidArgument, match="beside 32000 that the source declares"):
        gpu.call(op, np.ones((2, n)), np.ones(n))


def test_an_int_index_reaches_past_two_billion_elements(gpu, load, write):
    source = """
        extern "C" __global__ void bump(const T* x, T* out, int batch) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < batch) out[i] = x[i] + 1;
        }
    """
    spec = """
        - op: bump
          args: (Tensor x)
          output: Tensor
          infer_meta: {shape: (...) -> (...)}
          kernel:
            dtypes: [int8]
            impls:
              - {backend: gpu, cuda: "bump.cu:bump", grid: (batch + 255) // 256, block: [256]}
    """
    if gpu.xp.cuda.Device().mem_info[0] < 2**33:
        pytest.skip("needs 8 GiB of free GPU memory")
    write("bump.cu", source)
    out = load(spec).bump(gpu.xp.ones(2**31 + 5, "int8"))
    assert (int(out.min()), int(out.max())) == (2, 2)


def test_the_manuals_kernels_pass_their_checks(gpu, load, write):
    page = (ROOT / "docs/spec.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```(?:yaml|cuda)\n(.*?)```", page, re.DOTALL)
    write("row_norm.cu", next(block for block in blocks if "__global__" in block))
    spec = "".join(x for x in blocks if re.search("leaky|row_norm", x) and "impls:" in x)
    library = load(spec.replace("layers.row_norm", "row_norm"))
    assert gpu.call(library.leaky, np.array([-2.0, 3.0]), 0.5).tolist() == [-1, 3]
    assert gpu.call(library.row_norm, np.array([3.0, 4.0])) == 5
    phi.testing.check_op(library.leaky)
    phi.testing.check_op(library.row_norm)


def test_kernel_for_takes_cuda(gpu, load):
    load('- {kernel_for: exp, impls: [{backend: gpu, elementwise: "out = x + 7"}]}')
    assert host(phi.exp(gpu.array([1.0]))) == 8


def test_the_compilers_errors_are_placed(gpu, load, matvec):
    with pytest.raises(SpecError, match=r'(?s)spec.yaml:8: blend: .*float64.*"nn" is undefined'):
        gpu.call(load(BLEND.replace("x * n +", "x * nn +")).blend, rand(2), rand(2))
    with pytest.raises(SpecError, match=r"(?s)spec.yaml:9: matvec: .*matvec.cu\(11\).*zero"):
        gpu.call(matvec("sum = 0", "sum = zero"), rand(2, 2), rand(2))
    with pytest.raises(SpecError, match=r"takes bias as `float\*`, but it is float64"):
        gpu.call(matvec("const U* bias", "const float* bias"), rand(2, 2), rand(2), rand(2))
    with pytest.raises(InvalidArgument, match=r"scale=1\.5 does not fit the `int`"):
        gpu.call(matvec("R scale", "int scale"), rand(2, 2), rand(2), scale=1.5)
