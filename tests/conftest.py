import textwrap

import pytest
from hypothesis import settings
from support import Backend, why_unavailable

import phi

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

BACKENDS = ("cpu", "gpu")


def pytest_addoption(parser):
    parser.addoption(
        "--backend",
        action="append",
        choices=BACKENDS,
        help="Test only this backend, and fail if it is missing. By default, each that is present.",
    )


def pytest_configure(config):
    asked = config.getoption("--backend")
    for name in asked or ():
        if reason := why_unavailable(name):
            raise pytest.UsageError(f"--backend {name}: {reason}")
    config.backends = asked or [name for name in BACKENDS if not why_unavailable(name)]


def pytest_report_header(config):
    return f"backends: {', '.join(config.backends)}"


def pytest_generate_tests(metafunc):
    if "backend" in metafunc.fixturenames:
        names = metafunc.config.backends
        metafunc.parametrize("backend", [Backend(name) for name in names], ids=names)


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
