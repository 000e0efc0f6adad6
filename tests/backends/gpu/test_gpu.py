"""What has meaning only with two kinds of device."""

import numpy as np
import pytest
from support import ROOT, assert_close, dominant, each, output_of, positive_definite, rand

import phi


def test_nothing_is_copied_between_devices_silently(gpu):
    x = gpu.array([1.0, 2.0])
    for other in (np.ones(2), np.ones(()), phi.tensor([1.0, 2.0]), phi.sum(np.ones(2))):
        with pytest.raises(phi.errors.InvalidArgument, match="x is on gpu:0 but y is on cpu"):
            phi.add(x, other)
    with pytest.raises(phi.errors.InvalidType, match=r"\.numpy\(\)"):
        np.asarray(phi.tensor(x))
    with pytest.raises(phi.errors.Unavailable, match="gpu:99"):
        phi.zeros(1, device="gpu:99")


def test_lists_scalars_and_host_indices_follow(gpu):
    x = gpu.array([1.0, 2.0])
    got = phi.where(np.array([True, False]), phi.add(x, [1, 2]), np.float32(7))
    assert type(got) is gpu.xp.ndarray
    assert_close(got, [2.0, 7.0])


def test_gradients_follow_a_transfer(gpu):
    def f(x):
        return ((x.to("gpu") ** 3).to("cpu") * x).sum()

    assert_close(phi.grad(phi.grad(f))(2.0), 48.0)


def test_the_cpu_fallback_is_asked_for_and_warns_once(gpu, load):
    sylvester = load((ROOT / "phi/cli/demo.yaml").read_text()).sylvester
    inputs = dominant(2, 3, 3), dominant(2, 2), rand(3, 2)
    gradient = phi.grad(lambda *inputs: sylvester(*inputs).sum())
    refusal = pytest.raises(
        phi.errors.NotFound, match=r"no kernel for \(gpu, float64\).*cpu \(.*cpu_fallback"
    )
    with refusal:
        gpu.call(sylvester, *inputs)
    with pytest.warns(RuntimeWarning, match="runs on the CPU") as warnings, phi.cpu_fallback():  # noqa: PT031
        assert_close(gpu.call(sylvester, *inputs), sylvester(*inputs))
        assert_close(gpu.call(gradient, *inputs), gradient(*inputs))
    assert len(warnings) == 1
    with pytest.raises(phi.errors.NotFound):  # the cached plan does not keep the permission
        gpu.call(sylvester, *inputs)


def test_kernels_follow_the_current_stream(gpu):
    cupy, a = gpu.xp, positive_definite(64, 8, 8)
    source, busy = gpu.array(a), cupy.ones((4096, 4096))

    def chain(x):
        return phi.lu(phi.qr(phi.cholesky_solve(x, phi.cholesky(x)) + x).r).out

    want = chain(source).get()
    with cupy.cuda.Stream(non_blocking=True), phi.errstate(linalg="nan"):
        late = cupy.zeros_like(source)
        busy @ busy @ busy
        late[...] = source  # a kernel on any other stream would still see zeros
        assert_close(chain(late), want, ulps=0)


def test_nan_and_defer_never_wait_for_the_device(gpu):
    cupy = gpu.xp
    for n in (4, 40):
        a = gpu.array(positive_definite(8, n, n))
        gradient = phi.grad(lambda a: phi.cholesky_solve(a, phi.cholesky(a)).sum())
        busy = cupy.ones((8192, 8192))
        for mode in ("nan", "defer"):
            with phi.errstate(linalg=mode):
                gradient(a)  # compiles, and fills the memory pool
                for _ in range(8):
                    cupy.matmul(busy, busy)
                queued = cupy.cuda.get_current_stream().record()
                gradient(a)
                assert not queued.done


@each("in_memory", ["0", "1"])
def test_a_cache_that_is_in_memory_or_cannot_be_written(gpu, tmp_path, in_memory):
    program = """
        import os, shutil, cupy, phi
        folder = os.environ["CUPY_CACHE_DIR"]
        print(phi.cholesky(cupy.asarray([[4.0]])).item(), len(os.listdir(folder)))
        shutil.rmtree(folder)  # permissions would not stop root
        print(phi.inverse(cupy.asarray([[4.0]])).item())
    """
    printed = output_of(program, CUPY_CACHE_DIR=str(tmp_path), CUPY_CACHE_IN_MEMORY=in_memory)
    assert printed.split() == ["2.0", "0" if in_memory == "1" else "1", "0.25"]
