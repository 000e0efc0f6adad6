"""Installed backends and libraries, each in a fresh process."""

import os
import shutil

import pytest
from support import ROOT, each, output_of, run_python

import phi
import phi.codegen
from phi.errors import AlreadyExists, InvalidArgument, InvalidType, NotFound

DOUBLE = """
- op: double
  args: (Tensor x)
  output: Tensor
  invoke: x + x
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder into which pip has installed the example."""
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copytree(ROOT / "examples/plugin", folder / "source")  # a build leaves files behind
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    target = ["--target", folder / "site", folder / "source"]
    result = run_python("-m", "pip", "install", *offline, *target, cwd=folder)
    assert result.returncode == 0, result.stderr
    shutil.rmtree(folder / "source")
    return folder / "site"


def run(program, *folders):
    return output_of(program, PYTHONPATH=os.pathsep.join(map(str, [ROOT, *folders]))).splitlines()


def test_the_example_adds_a_working_backend(site):
    program = """
        import sys, warnings, numpy as np, phi
        print("phi_metered" in sys.modules, "importlib.metadata" in sys.modules)
        x = phi.tensor([[2.0, 1.0], [0.5, 3.0]], device="metered", requires_grad=True)
        from phi_metered.backend import traffic

        def loss(x):
            y = phi.concat([phi.exp(x) @ x.mT, phi.eye(2, like=x)])[1:3]
            return phi.registry.library("metered").area(y) + phi.where(x > 1, x, 0).mean()

        loss(x).backward()
        print(x.grad.device, dict(traffic))
        np.testing.assert_allclose(x.grad.numpy(), phi.grad(loss)(x.numpy()), rtol=1e-13)

        a = phi.eye(2, device="metered") * phi.full((3, 1, 1), 4.0, device="metered")
        factor = phi.cholesky(a)
        print(type(factor).__module__, factor[2].tolist())
        for call in (lambda: phi.add(a, np.ones(2)), lambda: phi.qr(a), lambda: phi.cholesky(-a)):
            try:
                call()
            except phi.errors.PhiError as error:
                print(type(error).__name__)
        with phi.cpu_fallback(), warnings.catch_warnings(action="ignore"):
            print(type(phi.qr(a).r).__module__)
    """
    assert run(program, site) == [
        "False False",
        "metered {'to device': 40}",  # x, and the seed of backward()
        "phi_metered.arrays [[2.0, 0.0], [0.0, 2.0]]",
        *("InvalidArgument", "NotFound", "LinAlgError"),
        "phi_metered.arrays",
    ]


def test_numpy_s_functions_stay_on_the_tensor_s_device(site):
    program = """
        import numpy as np, phi
        x = phi.tensor([1.0, 2.0], device="metered")
        made = [f(2, like=x) for f in (np.eye, np.identity, np.ones, np.zeros, np.empty, np.arange)]
        made += [np.full(2, 1.0, like=x), np.array([1], like=x), np.asarray([1], like=x)]
        made += [phi.array_api.asarray(phi.eye(2, device="metered")), np.fft.fft(x), np.unique(x)]
        print({y.device for y in made}, np.ones(2, like=x, device="cpu").device)
        for y in (np.float64(1) < x, np.int8(2) == x, np.less(np.array(1), x, dtype=bool)):
            print(y.device, y.tolist())
    """
    assert run(program, site) == ["{'metered'} cpu", *["metered [False, True]"] * 3]


@each(
    "first_use",
    [
        "phi.dispatch('metered.area', [[2.0, 0], [0, 1]]) == 2",
        "'metered.area' in phi.registry.ops()",
        "phi.registry.select('cholesky', 'metered', 'float64').priority == 10",
        "phi.exp(__import__('phi_metered.arrays').arrays.zeros(1)) == 1",
    ],
)
def test_any_first_use_finds_the_plug_ins(site, first_use):
    assert run(f"import phi; print(bool({first_use}))", site) == ["True"]


@pytest.fixture
def others(write, tmp_path):
    """Entry points of every form, sound and broken, as an installer leaves them."""
    entry_points = """
        [phi.backends]
        absent = no_such_module:Backend
        exits = exits
        nameless = forms:Nameless
        wrong = forms:PATH
        [phi.libraries]
        addon = forms:ADDON
        bad_spec = forms:BAD
        by_function = forms:paths
        by_list = forms:PATHS
        by_path = forms:PATH
        generated = generated
    """
    forms = """
        from pathlib import Path
        import phi
        PATH, BAD, ADDON = (Path(__file__).with_name(f"{n}.yaml") for n in ("a", "bad", "addon"))
        PATHS = [str(PATH), PATH.with_name("b.yaml")]
        def paths(): return PATHS
        class Nameless(phi.Backend): pass
    """
    write("others-1.dist-info/METADATA", "Name: others\nVersion: 1\n")
    write("others-1.dist-info/entry_points.txt", entry_points)
    write("damaged-1.dist-info/entry_points.txt", "[console_scripts]\nno equals sign\n")
    write("forms.py", forms)
    write("exits.py", "raise SystemExit('no driver')")
    write("b.yaml", DOUBLE.replace("double", "twice"))
    write("bad.yaml", DOUBLE.replace("args", "arg"))
    write("addon.yaml", "- {kernel_for: by_path.double, impls: [{backend: cpu, call: xp:square}]}")
    spec = phi.codegen.read_spec([str(write("a.yaml", DOUBLE))], phi.library.environment())
    write("generated.py", phi.codegen.render_library(spec, "generated"))
    return tmp_path


def test_a_broken_plug_in_warns_once_and_spares_the_rest(site, others):
    program = """
        import warnings, phi
        from concurrent.futures import ThreadPoolExecutor
        names = ["by_path.double", "by_list.twice", "by_function.twice", "generated.double"]
        with warnings.catch_warnings(record=True, action="always") as caught:
            with ThreadPoolExecutor(4) as pool:
                print([int(y) for y in pool.map(lambda name: phi.dispatch(name, 3), names)])
            print(phi.ones(1, device="metered").sum(), phi.registry.library("generated").double(2))
        for warning in caught:
            print(str(warning.message).replace("\\n", " "))
    """
    values, more, *warned = run(program, site, others)
    assert (values, more) == ("[9, 6, 6, 6]", "1.0 4")
    causes = [
        "No module named",
        "no driver",
        "must set `name`",
        "phi.Backend",
        "bad.yaml:2: double",
    ]
    assert [cause in line for cause, line in zip(causes, warned, strict=True)] == [True] * 5


def test_a_warning_that_raises_still_leaves_the_rest_loaded(others):
    program = """
        import warnings, phi
        warnings.simplefilter("error")
        try:
            phi.ones(1)
        except RuntimeWarning:
            print(phi.dispatch("generated.double", 1))
    """
    assert run(program, others) == ["2"]


def test_register_backend_refuses_what_cannot_work():
    nameless = type("Nameless", (phi.Backend,), {"module": "numpy"})
    cases = [(nameless, InvalidType), (nameless(), InvalidArgument)]
    for backend, error in [*cases, (phi.backends.CpuBackend(), AlreadyExists)]:
        with pytest.raises(error):
            phi.register_backend(backend)
    with pytest.raises(NotFound, match="unknown library 'nowhere'"):
        phi.registry.library("nowhere")


@each("first", ["pass", "phi.ones(1)"])
def test_an_authors_copy_takes_the_place_of_the_installed_library(others, write, first):
    path = write("copy/spec.yaml", DOUBLE.replace("x + x", "x + x + 1"))
    program = f"""
        import sys, warnings, phi
        warnings.simplefilter("ignore")
        {first}
        for name in ("generated", "by_list"):
            phi.load({str(path)!r}, name=name)
        print(phi.dispatch("generated.double", 1), phi.dispatch("by_list.double", 1))
        print("generated" in sys.modules)
        import generated
        print(generated.double(1), phi.dispatch("generated.double", 1))
    """
    assert run(program, others) == ["3 3", str(first != "pass"), "2 3"]
