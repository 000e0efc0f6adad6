import gc
import os
import tempfile
import textwrap
import zlib
from pathlib import Path

import pytest
from hypothesis import settings
from support import Backend, why_unavailable

import phi

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# CuPy's kernels then share their parsed headers, which are most of each compile.
os.environ.setdefault("CUPY_NVRTC_USE_PCH", "1")
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # or each worker's JAX takes most of the GPU

BACKENDS = ("cpu", "gpu")
# What reaches a GPU without the `backend` or `gpu` fixture, such as by `check_op`.
ALSO_ON_GPU = (
    *("backends/gpu/", "testing/", "test_docs_manual.py", "core/test_views.py"),
    *("doctor", "test_a_new_package_passes", "test_asking_for_a_gpu"),
)
# Tests that take over ten seconds on a GPU from a cold cache.
LONG = (
    *("test_builtin", "test_every_kernel_for_the_sanitizer", "test_the_kalman_example"),
    "test_ever_changing_shapes_leave_memory_flat",
    "test_inductor_compiles_forward_and_backward",
    "test_moving_the_antennas_improves_the_beam",
    "test_running_out_of_memory_raises_and_harms_nothing",
    "test_scipy_and_scikit_learn",
    "test_vectors_are_orthogonal_although_the_remainder_underflows",
)
WORKER_ENVIRONMENT = {
    "OPENBLAS_THREAD_TIMEOUT": "4",  # or its idle threads spin on the other workers' cores
    # The compiler's heap would be given back and faulted in again for each kernel.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.trim_threshold=0x40000000"
    ":glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.tcache_count=1000",
}


def pytest_addoption(parser):
    parser.addoption(
        "--backend",
        action="append",
        choices=BACKENDS,
        help="Test only this backend, and fail if it is missing. By default, each that is present.",
    )
    parser.addoption(
        "--optimised",
        action="store_true",
        help="Compile the small GPU kernels in full for every test, and not only for their own.",
    )


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # the workers, and any process of a test, inherit it
        cache = tempfile.TemporaryDirectory()
        config.add_cleanup(cache.cleanup)
        os.environ["PHI_CACHE_DIR"] = cache.name
    config.addinivalue_line("markers", "optimised: runs the small GPU kernels as users get them")
    config.addinivalue_line("markers", "packaging: builds, installs or type-checks a package")
    asked = config.getoption("--backend")
    for name in asked or ():
        if reason := why_unavailable(name):
            raise pytest.UsageError(f"--backend {name}: {reason}")
    config.backends = asked or [name for name in BACKENDS if not why_unavailable(name)]
    if "gpu" not in config.backends:  # JAX's tests spend their time compiling XLA's own ops
        os.environ.setdefault("XLA_FLAGS", "--xla_backend_optimization_level=0")
    has_workers = getattr(config.option, "numprocesses", None)
    for name, value in WORKER_ENVIRONMENT.items() if has_workers else ():  # they start later
        os.environ.setdefault(name, value)
    if "gpu" in config.backends and has_workers:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        locks = tempfile.TemporaryDirectory()
        config.add_cleanup(locks.cleanup)
        os.environ["PHI_TEST_LOCKS"] = locks.name
        config.option.maxschedchunk = config.option.maxschedchunk or 1
    if "gpu" in config.backends and hasattr(config, "workerinput"):
        _compile_each_kernel_once(Path(os.environ["PHI_TEST_LOCKS"]))


def _compile_each_kernel_once(locks):
    """Make a worker wait for a kernel that another is compiling, and then read it from the disk."""
    import fcntl

    from cupy.cuda import compiler as cupy_compiler

    from phi.backends.gpu import compiler

    def in_turn(build):
        def locked(source, *arguments, **keywords):
            with (locks / str(zlib.crc32(source.encode()))).open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                return build(source, *arguments, **keywords)

        return locked

    cupy_compiler._compile_module_with_cache = in_turn(cupy_compiler._compile_module_with_cache)
    compiler.module = in_turn(compiler.module)


def pytest_collection_modifyitems(config, items):
    if "cpu" not in config.backends:
        config.hook.pytest_deselected(items=[item for item in items if not _reaches_gpu(item)])
        items[:] = filter(_reaches_gpu, items)
    if "gpu" in config.backends and hasattr(config, "workerinput"):
        items[:] = _in_parallel_order(items)
    gc.freeze()  # or every full collection would walk PyTorch's modules and all the items


def _reaches_gpu(item):
    has_fixture = {"backend", "gpu"} & set(item.fixturenames)
    return has_fixture or any(part in item.nodeid for part in ALSO_ON_GPU)


def _in_parallel_order(items):
    """Scatter neighbours, or several workers would need the kernels that they share at once.

    The long tests come early, so that none is left running alone at the end. They stand apart,
    because a worker is given its next test before it starts one.
    """
    items = sorted(items, key=_place)
    long = [item for item in items if item.originalname in LONG]
    order = [item for item in items if item.originalname not in LONG]
    for position, item in enumerate(sorted(long, key=_is_check_of_a_simple_op)):
        order.insert(4 * position, item)
    return order


def _place(item):
    """The run ends on tests of kernels, since others may start a process or import for seconds."""
    place = zlib.crc32(item.nodeid.encode())
    return place if item.nodeid.startswith(("tests/ops", "tests/backends")) else 0.8 * place


def _is_check_of_a_simple_op(item):
    op = item.originalname == "test_builtin" and item.callspec.params["op"]
    return bool(op) and not hasattr(phi.ops.linalg, op)


def pytest_report_header(config):
    return f"backends: {', '.join(config.backends)}"


def pytest_generate_tests(metafunc):
    if "backend" in metafunc.fixturenames:
        names = metafunc.config.backends
        metafunc.parametrize("backend", [Backend(name) for name in names], ids=names)


@pytest.fixture(autouse=True)
def _compile_quickly(request, monkeypatch):
    """The ops' tests meet thousands of small kernels, which this compiles in half the time."""
    is_optimised = request.config.option.optimised or request.node.get_closest_marker("optimised")
    if "gpu" not in request.config.backends or is_optimised:
        return
    from cupy.cuda import nvrtc

    from phi.backends.gpu import compiler

    def function(file, *arguments, in_full=compiler.function, **constants):
        is_quick = file.startswith("small/") and nvrtc.getVersion() >= (12, 9)
        return in_full(file, *arguments, *["--Ofast-compile=mid"] * is_quick, **constants)

    monkeypatch.setattr(compiler, "function", function)


@pytest.fixture
def cpu_only(request):
    if "cpu" not in request.config.backends:
        pytest.skip("tests the CPU")


@pytest.fixture
def gpu(request):
    if "gpu" not in request.config.backends:
        pytest.skip("needs a GPU")
    return Backend("gpu")


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def load(write, tmp_path):
    """Load a spec from text, under a name of this test's own, with `kernels.py` beside it."""
    name = tmp_path.name
    loaded = []

    def load(spec, kernels=None):
        if kernels is not None:
            write("kernels.py", kernels)
        library = phi.load(write("spec.yaml", spec), name=name)
        loaded.append(library)
        return library

    load.name = name
    yield load
    if loaded:
        phi.load(write("spec.yaml", "[]"), name=name)
