"""`phi generate SPEC` and `phi new`: the files that users keep."""

import ast
import shutil
import tomllib
from pathlib import Path

import pytest
from support import ROOT, each, output_of, run_python

from phi.core import stored

SPEC = r'''
    - op: scale
      doc: |
        Multiply by "k". """ C:\new\x {{ 7 * 7 }} × <script>, and a line that goes on and on and on:
        - and on and on and on and on and on and on and on and on and on and on and on.
        - and on and on and on and on and on and on and on and on and on and on and on and on and on.
      args: (Tensor input, float k = 2.0, str note = "it's")
      output: Tensor(l), Tensor(index)
      infer_meta:
        shape: (..., n) -> (..., n), (...)
      kernel:
        impls:
          - {backend: cpu, call: "kernels:scale", when: "kernels:always"}
      backward:
        input_grad: k * l_grad
    - op: sum
      args: (Tensor x)
      output: Tensor
      infer_meta: {func: "kernels:same"}
      kernel:
        impls: [{backend: cpu, call: "numpy:negative"}]
      backward: sum_grad
    - backward_op: sum_grad
      args: (Tensor out_grad)
      output: Tensor(x_grad)
      rule: adjoints.signs:flip
    - op: on_gpu
      args: (Tensor x)
      output: Tensor
      inplace: (x -> out)
      infer_meta: {shape: (...) -> (...)}
      kernel: {impls: [{backend: gpu, elementwise: out = 2 * x}]}
'''  # noqa: E501, RUF001
KERNELS = """
    import helper
    def scale(x, k): return helper.times(x, k), 0 * x[..., 0]
    def always(x): return True
    def same(x): return x
"""
USE = """
    import sys, numpy as np, phi, lib
    x = np.ones(2)
    print(lib.scale(x).l, phi.grad(lambda x: phi.dispatch("lib.sum", lib.scale(x).l).sum())(x))
    print([name for name in ("yaml", "jinja2", "phi.codegen") if name in sys.modules])
"""


@pytest.fixture
def spec(write):
    write("source/kernels.py", KERNELS)
    write("source/helper.py", "def times(x, k): return x * k")
    write("source/adjoints/signs.py", "def flip(out_grad): return -out_grad")
    write("source/unrelated.py", "")
    return write("source/lib.yaml", SPEC)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_folder_works_anywhere_without_the_spec(cli, spec, tmp_path):
    cli("generate", spec, "-o", "out")
    for path, content in snapshot(tmp_path / "out").items():
        assert str(tmp_path).encode() not in content
        assert path.name != "unrelated.py"
    shutil.rmtree(spec.parent)
    moved = shutil.move(tmp_path / "out", tmp_path / "a b" / "moved")
    assert output_of(USE, cwd=moved).splitlines() == ["[2. 2.] [-2. -2.]", "[]"]


def test_while_the_spec_is_there_its_own_modules_are_used(cli, spec, write, tmp_path):
    cli("generate", spec, "-o", "out")
    write("source/helper.py", "def times(x, k): return x * k * 10")
    assert output_of(USE, cwd=tmp_path / "out").startswith("[20. 20.]")
    assert "helper.py" in cli("generate", spec, "-o", "out", "--check", code=1).err


def test_beside_the_spec_nothing_is_copied(cli, spec):
    before = snapshot(spec.parent)
    cli("generate", spec)
    assert set(snapshot(spec.parent)) - set(before) == {spec.with_suffix(".py")}
    tree = ast.parse(spec.with_suffix(".py").read_text(encoding="utf-8"))
    docs = [ast.get_docstring(node) for node in tree.body if getattr(node, "name", "") == "scale"]
    assert docs[-1].startswith(r'Multiply by "k". """ C:\new\x {{ 7 * 7 }}')


@each("version", range(1, stored.FORMAT + 1))
def test_a_library_in_each_format_still_works(version):
    """Never regenerate those files: they stand for the ones which users have kept."""
    assert stored.OLDEST_FORMAT == 1
    folder = ROOT / "tests" / "stored" / f"format_{version}"
    assert f"require_format({version}," in (folder / "lib.py").read_text(encoding="utf-8")
    assert output_of(USE, cwd=folder).splitlines() == ["[2. 2.] [-2. -2.]", "[]"]


def test_a_format_from_a_later_release_is_refused_before_anything_else(cli, spec):
    cli("generate", spec)
    module = spec.with_suffix(".py")
    text = module.read_text(encoding="utf-8").replace("runtime import Array", "runtime import New")
    module.write_text(text.replace(f"format({stored.FORMAT},", "format(999,"), encoding="utf-8")
    assert "format 999" in run_python("import lib", cwd=spec.parent).stderr.splitlines()[-1]


# An `ignore` that is not needed is an error too.
TYPED_USE = """
from typing import Any, assert_type

import lib
import numpy as np
import phi


class LikeTorch:
    def resolve_conj(self) -> Any: ...


def loss(x: phi.Tensor, power: int = 2) -> phi.Tensor:
    return (x**power).sum()


def plain(x: float) -> float:
    return x * x


lib.scale([1.0], k="two")  # type: ignore[call-overload]
assert_type(lib.scale(LikeTorch())[0], LikeTorch)
assert_type(phi.add(1.0, LikeTorch()), LikeTorch)
assert_type(phi.qr(phi.tensor(1.0)).r, phi.Tensor)
phi.exp(object())  # type: ignore[call-overload]
phi.jit(phi.grad(loss))(np.ones(2), power=3)
phi.grad(loss)(np.ones(2), power="3")  # type: ignore[arg-type]
phi.hessian(plain)("one")  # type: ignore[arg-type]
phi.grad(lambda tree: tree["a"].sum())({"a": np.ones(2)})
assert_type(phi.value_and_grad(plain)(1.0), tuple[float, Any])
assert_type(phi.jvp(plain, (1.0,), (1.0,)), tuple[float, float])
assert_type(phi.vjp(plain, 1.0)[0], float)
assert_type(phi.vmap(phi.checkpoint(phi.custom_vjp(loss)))(phi.tensor([1.0])), phi.Tensor)
"""


@pytest.mark.packaging
def test_generated_code_passes_ruff_and_strict_mypy(cli, spec, write, tmp_path):
    pytest.importorskip("ruff")
    pytest.importorskip("mypy")
    cli("generate", spec, "-o", "out")
    cli("generate", write("fresh/other.yaml", SPEC), "--stubs")
    cli("new", "made")
    folders = ["out", "fresh", "made/src"]
    for options in (["--isolated"], ["--config", ROOT / "pyproject.toml"]):
        output_of("-m", "ruff", "check", *options, *folders, cwd=tmp_path)
    write("use.py", TYPED_USE)
    options = ["--strict", "--follow-imports=silent", "--cache-dir", ROOT / ".mypy_cache" / "users"]
    output_of("-m", "mypy", *options, *folders, "use.py", cwd=tmp_path, MYPYPATH=str(ROOT))


def test_check_notices_an_edit_and_copies_that_are_left_over(cli, spec, write, tmp_path):
    assert "lib.py" in cli("generate", spec, "-o", "out", "--check", code=1).err
    assert not (tmp_path / "out").exists()
    cli("generate", spec, "-o", "out")
    cli("generate", spec, "-o", "out", "--check")
    write("source/lib.yaml", SPEC.replace("adjoints.signs:flip", "numpy:negative"))
    assert "signs.py" in cli("generate", spec, "-o", "out", "--check", code=1).err
    cli("generate", spec, "-o", "out")
    assert not list(tmp_path.glob("out/**/signs.py"))


def test_a_failure_leaves_the_earlier_files_whole(cli, spec, write, tmp_path, monkeypatch):
    cli("generate", spec, "-o", "out")
    before = snapshot(tmp_path / "out")
    write("source/lib.yaml", SPEC.replace("k * l_grad", "kk * l_grad"))
    assert "lib.yaml:14" in cli("generate", spec, "-o", "out", "--stubs", code=1).err
    write("source/lib.yaml", SPEC.replace("2.0", "3.0"))
    write("source/helper.py", "def (")
    assert "helper.py is not valid Python" in cli("generate", spec, "-o", "out", code=1).err

    write("source/helper.py", "")
    write_text = Path.write_text

    def fill_the_disk(path, *args, **kwargs):
        if "lib.py" in path.name:
            raise OSError("No space left on device")
        return write_text(path, *args, **kwargs)

    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    assert "No space" in cli("generate", spec, "-o", "out", code=1).err
    assert snapshot(tmp_path / "out") == before


@each(
    ("options", "message"),
    [
        (["--name", "helper"], "not a generated file"),
        (["--name", "kernels"], "would replace or hide"),
        (["--name", "my-lib"], "--name"),
        (["--name", "../up"], "--name"),
        (["--check", "--stubs"], "cannot go with"),
    ],
)
def test_generate_refuses_without_writing(cli, spec, tmp_path, options, message):
    before = snapshot(tmp_path)
    assert message in cli("generate", spec, *options, code=1).err
    assert snapshot(tmp_path) == before


def functions_in(path):
    return [node.name for node in ast.parse(path.read_text()).body if hasattr(node, "name")]


def test_stubs_have_the_signatures_that_the_registry_wants(cli, write, tmp_path):
    extra = """
    - {op: bare, args: "(Tensor x, int lambda)", output: Tensor, infer_meta: {shape: () -> ()}}
    - {kernel_for: cholesky, impls: [{backend: cpu, call: "kernels:factor"}]}
    """
    printed = cli("generate", write("lib.yaml", SPEC + extra), "--stubs").out
    assert 'call: "kernels:bare"' in printed
    assert functions_in(tmp_path / "kernels.py") == ["scale", "always", "same", "factor", "bare"]
    assert functions_in(tmp_path / "adjoints" / "signs.py") == ["flip"]
    assert sorted(path.name for path in tmp_path.glob("*.py")) == ["kernels.py", "lib.py"]
    program = """
        import phi, lib, kernels
        phi.register_kernel("lib.scale", kernels.scale, backend="cpu", when=kernels.always)
        phi.register_kernel("lib.bare", kernels.bare, backend="cpu", dtypes=["float64"])
        phi.cholesky([[1.0]])
    """
    assert "factor is not written yet" in run_python(program, cwd=tmp_path).stderr


def test_stubs_never_change_a_file(cli, spec, write):
    write("source/kernels.py", KERNELS.replace("def same", "def other"))
    write("source/kernels_stubs.py", "# my notes")
    before = snapshot(spec.parent)
    for _ in range(2):
        assert "skeletons of same; move into kernels.py" in cli("generate", spec, "--stubs").out
    after = snapshot(spec.parent)
    assert before.items() <= after.items()
    assert sorted(path.name for path in set(after) - set(before)) == ["kernels_stubs2.py", "lib.py"]


def test_a_new_package_passes_its_own_tests(cli, tmp_path):
    cli("new", "my-ops")
    project = tomllib.loads((tmp_path / "my-ops/pyproject.toml").read_text())["project"]
    assert project["entry-points"] == {"phi.libraries": {"my_ops": "my_ops.ops"}}
    cli("lint", "my-ops/src/my_ops/my_ops.yaml", "--strict")
    assert "3 passed" in output_of(
        "-m", "pytest", "-q", "-p", "no:benchmark", cwd=tmp_path / "my-ops"
    )


def test_a_kernel_may_import_from_its_own_package(cli, write, tmp_path):
    cli("new", "mine")
    write("mine/src/mine/shared.py", "def same(x, b): return x")
    write("mine/src/mine/kernels.py", "from .shared import same as squareplus")
    program = "import phi; print(phi.load('mine/mine.yaml').squareplus(3.0))"
    assert output_of(program, cwd=tmp_path / "mine/src") == "3.0"


@each("name", ["taken", "taken/notes.txt", "3d", "class", "json", "phi", "numpy", "a b", "größe"])
def test_new_refuses_without_writing(cli, write, tmp_path, name):
    write("taken/notes.txt", "mine")
    before = sorted(tmp_path.rglob("*")), snapshot(tmp_path)
    assert cli("new", name, code=1).err.startswith("error: new: ")
    assert (sorted(tmp_path.rglob("*")), snapshot(tmp_path)) == before
