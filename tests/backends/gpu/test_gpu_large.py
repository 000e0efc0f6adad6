"""Large matrices on a GPU: every route at its own sizes, and the limits of indices and memory."""

from operator import call

import numpy as np
import pytest
from accuracy import relative, skew
from gpu_cases import DTYPES, FLAGS, MEDIUM, SPECTRAL, Case, huge, without_medium_kernels
from support import (
    adjoint,
    assert_close,
    dominant,
    each,
    host,
    positive_definite,
    rand,
    why_unavailable,
)

import phi
from phi.errors import InvalidArgument, LinAlgError

if why_unavailable("gpu"):
    pytest.skip("needs a GPU", allow_module_level=True)


@each("name", [name for name in FLAGS if name != "det"])  # which overflows at these sizes
@each(("n", "count"), [(129, 1), (130, 9), (256, 11), (258, 1), (259, 5), (513, 3)])
def test_values_are_right(gpu, name, n, count, monkeypatch):
    case = Case(name, n)
    inputs = case.inputs(count)
    case.assert_right(case.run(gpu, *inputs), *inputs)
    if case.kernel(gpu, *inputs).endswith("_medium"):
        without_medium_kernels(monkeypatch)
        case.assert_right(case.run(gpu, *inputs), *inputs)


def largest_medium(name, dtype):
    by_op = {"cholesky": (256, 208, 208, 144), "matmul": (256,) * 4}
    return by_op.get(name, (1024, 512, 512, 256))[DTYPES.index(dtype)]


@each("name", MEDIUM)
@each("dtype", DTYPES)
@each("beyond", [-17, 0, 1])
def test_the_medium_kernels_at_their_limits(gpu, name, dtype, beyond):
    case = Case(name, largest_medium(name, dtype) + beyond)
    case.dtype, case.shape = np.dtype(dtype), (case.n, case.n)
    for columns in (1, 3, 13, case.n):
        case.columns = columns
        inputs = case.inputs(2 if columns < case.n else 1)
        assert case.kernel(gpu, *inputs).endswith("_medium") == (beyond <= 0)
        case.assert_right(case.run(gpu, *inputs), *inputs)


@each("name", ["cholesky", "qr"])
@each("dtype", DTYPES)
def test_gradients_beyond_the_medium_kernels(gpu, name, dtype):
    n = largest_medium("solve", dtype) + 3
    a = (positive_definite if name == "cholesky" else dominant)(n, n, dtype=dtype)

    def pulled(x):
        outputs, pullback = phi.vjp(getattr(phi, name), x)
        return pullback(x if name == "cholesky" else outputs._make([x, x]))[0]

    with phi.profile(show=False) as profile:
        got = gpu.call(pulled, a)
    assert f"{name}_grad_large" in [row.kernel for row in profile.rows]
    assert_close(got, pulled(a), ulps=256)


@each("dtype", DTYPES)
@each("upper", [False, True])
def test_the_first_of_several_zeros_on_a_diagonal_is_named(gpu, dtype, upper):
    a, b = dominant(3, 150, 150, dtype=dtype), rand(3, 150, 9, dtype=dtype)
    a[1, [40, 41, 149], [40, 41, 149]] = 0
    for op, inputs in ((phi.triangular_solve, (a, b)), (phi.cholesky_solve, (b, a))):
        with pytest.raises(LinAlgError, match=r"matrix \[1\] .* zero at position 40\."):
            op(*map(gpu.array, inputs), upper)


@each("name", SPECTRAL)
@each(("n", "count"), [(33, 1), (34, 37), (35, 37), (48, 1), (64, 37)])
def test_spectra_just_too_large_for_a_warp(gpu, name, n, count):
    case = Case(name, n)
    inputs = case.inputs(count)
    case.assert_right(case.run(gpu, *inputs), *inputs)


@each("name", ["lu", "qr", "svd"])
@each(
    "shape",
    [(1024, 40), (1025, 40), (2048, 40), (40, 1025), (2500, 3), (200, 1), (1, 200)],
    ids=str,
)
@each("count", [1, 5])
def test_long_thin_matrices(gpu, name, shape, count):
    case = Case(name, 8)
    case.shape = shape
    inputs = case.inputs(count)
    case.assert_right(case.run(gpu, *inputs), *inputs)


@each("dtype", DTYPES)
@each(("n", "count"), [(40, 1), (73, 1), (73, 18), (200, 1), (300, 2), (600, 1)])
def test_vectors_are_orthogonal_although_the_remainder_underflows(gpu, dtype, n, count):
    def errors(run, first):
        a = (np.ones((count, n, n)) * (first + np.arange(count))[:, None, None]).astype(dtype)
        (w, v), (u, s, vh), (q, r) = (run(op, a) for op in (phi.eigh, phi.svd, phi.qr))
        products = (v * w[:, None] @ adjoint(v), u * s[:, None] @ vh, q @ r)
        return np.max([skew(y) for y in (v, u, vh, q)]), np.max(
            [relative(p - a, a) for p in products]
        )

    own, lapack = (
        np.max([errors(run, first) for first in (1, 3, 5, 7)], axis=0) for run in (gpu.call, call)
    )
    assert own[0] <= 64 + 2 * n
    assert own[1] <= 8 * lapack[1]


@each("dtype", DTYPES)
@each(("n", "copies"), [(2, 32), (4, 16), (8, 8), (8, 512), (16, 128), (3, 10_000), (2, 40_000)])
def test_the_svd_converges_on_long_columns_of_equal_length(gpu, dtype, n, copies):
    a = np.tile(np.linalg.qr(rand(9, n, n, dtype=dtype)).Q, (1, copies, 1))
    s = gpu.call(phi.svdvals, a)
    assert_close(s, np.full_like(s, copies**0.5), ulps=64)


@each("dtype", ["float64", "complex64"])
def test_one_graded_matrix_keeps_the_small_singular_values_that_lapack_keeps(gpu, dtype):
    scale = np.geomspace(1, np.finfo(dtype).eps ** 0.7, 200)
    for a in (dominant(200, 200, dtype=dtype) * x for x in (scale, scale[:, None])):
        a, want = a.astype(dtype), np.linalg.svdvals(a)
        for s in (gpu.call(phi.svd, a)[1], gpu.call(phi.svdvals, a)):
            np.testing.assert_allclose(s, want, rtol=432 * np.finfo(dtype).eps)


def test_a_batch_that_the_libraries_take_in_parts(gpu, monkeypatch):
    without_medium_kernels(monkeypatch)
    count, n = 66_000, 65
    a, b = positive_definite(3, n, n, dtype="float32"), rand(3, n, 1, dtype="float32")
    many_a, many_b = (gpu.xp.tile(gpu.array(x), (count // 3, 1, 1)) for x in (a, b))
    want = np.tile(np.linalg.solve(a, b), (count // 3, 1, 1))
    assert_close(host(phi.cholesky_solve(many_b, phi.cholesky(many_a))), want, ulps=256)
    assert_close(host(phi.solve(many_a, many_b)), want, ulps=256)
    values = host(phi.eigvalsh(many_a[:9000]))
    assert_close(values, np.tile(np.linalg.eigvalsh(a), (3000, 1)), ulps=256)


@each("dtype", DTYPES)
@each("is_zeroed", [False, True])
def test_eigenvectors_do_not_depend_on_what_the_workspace_held(gpu, dtype, is_zeroed, monkeypatch):
    from phi.backends.gpu.large import libraries

    if is_zeroed:  # as it is for an older cuSOLVER
        monkeypatch.setattr(libraries, "_needs_zeroed_workspace", lambda: True)
    cuda, case = gpu.xp.cuda, Case("eigh", 40)
    case.dtype, allocate = np.dtype(dtype), cuda.get_allocator()

    def used_memory(size):
        memory = allocate(size)
        memory.memset_async(0xFF, size)
        return memory

    inputs = case.inputs(37)
    with cuda.using_allocator(used_memory):
        case.assert_right(case.run(gpu, *inputs), *inputs)


def test_more_right_hand_sides_than_one_call_takes(gpu):
    a, b = dominant(2, 3, 3), rand(2, 3, 600_000)
    assert_close(gpu.call(phi.solve, a, b), np.linalg.solve(a, b), ulps=64)


@each("op", [phi.lu, phi.eigh, phi.qr, phi.svd])
def test_a_matrix_beyond_32_bit_offsets_is_refused(gpu, op, monkeypatch):
    from phi.backends.gpu.large import libraries

    monkeypatch.setattr(libraries, "MAX_INDEX", 2100**2 - 1)
    with pytest.raises(InvalidArgument, match=r"at most 4,409,999 elements, got 2100 x 2100"):
        op(gpu.xp.eye(2100))


@each("op", [phi.cholesky, phi.qr, phi.inverse, phi.eigh])
@each("n", [8, 128])
def test_running_out_of_memory_raises_and_harms_nothing(gpu, op, n):
    cupy, a = gpu.xp, gpu.array(positive_definite(3, n, n))
    before = op(a)
    pool = cupy.cuda.MemoryPool()
    pool.set_limit(2**30)  # or a smaller output might fit, and starve the other workers
    with cupy.cuda.using_allocator(pool.malloc), pytest.raises(MemoryError):
        op(cupy.broadcast_to(a[0], (2**37 // n**2, n, n)))  # a terabyte
    assert all(map(cupy.array_equal, op(a), before))


def test_no_room_to_load_kernels_is_not_silent(gpu, monkeypatch):
    """The room is made larger than the GPU, since filling that would starve the other workers."""
    x, pool = gpu.array(rand(3, 1, 7, 1, 11)), gpu.xp.get_default_memory_pool()
    gpu.xp.empty(1 << 26, "uint8")
    held = pool.total_bytes()
    monkeypatch.setattr("phi.backends.gpu._ROOM_FOR_CODE", 1 << 50)
    with pytest.warns(RuntimeWarning, match="no memory left in which to load kernels"):
        phi.max(x)
    assert pool.total_bytes() < held


@huge
def test_a_cholesky_factor_of_more_than_2_to_the_31_elements(gpu):
    """The factor of min(i, j) + 1 is all ones, which rounding cannot blur. It needs 28 GB."""
    cupy, n = gpu.xp, 46_400
    ranks = cupy.arange(1, n + 1, dtype="float32")
    a = cupy.minimum(ranks[:, None], ranks)
    factor = phi.cholesky(a)
    for start in range(0, n, 4640):
        rows = slice(start, start + 4640)
        assert cupy.array_equal(factor[rows], ranks[rows, None] >= ranks)
    solution = phi.cholesky_solve(a[:, -1], factor)
    assert cupy.array_equal(solution, ranks == n)
    del factor
    a[-2, -2] = 0
    with pytest.raises(LinAlgError, match=f"order {n - 1} "):
        phi.cholesky(a)
    with pytest.raises(InvalidArgument, match="at most 2,147,483,647 elements"):
        phi.lu(a)
    del a
    cupy.get_default_memory_pool().free_all_blocks()


@huge
@each("is_vendors", [False, True])
def test_a_batch_of_large_matrices_of_more_than_2_to_the_31_elements(gpu, is_vendors, monkeypatch):
    """It needs 36 GB."""
    if is_vendors:
        without_medium_kernels(monkeypatch)
    cupy, n = gpu.xp, 128
    ends = gpu.array(positive_definite(2, 9, n, n, dtype="float32"))
    x = cupy.empty((2**31 // n**2 + 5, n, n), "float32")
    x[...] = cupy.eye(n, dtype="float32")
    x[:9], x[-9:] = ends[0], ends[1]  # the second lies across element 2^31
    for op in (
        phi.cholesky,
        lambda a: phi.lu(a).out,
        lambda a: phi.qr(a).q,
        lambda a: phi.solve(a, a[..., :1]),
        lambda a: phi.matmul(a, a),
    ):
        y = op(x)
        assert_close(host(cupy.stack([y[:9], y[-9:]])), host(op(ends)), ulps=512)
        del y
    del x
    cupy.get_default_memory_pool().free_all_blocks()
