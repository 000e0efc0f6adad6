import shutil

import pytest
from isolation import hide_the_checkout
from support import ROOT, output_of, run_python

NEW_OP = """
- op: twice
  doc: Double.
  args: (Tensor x)
  output: Tensor
  invoke: add(x, x)
"""


@pytest.fixture
def checkout(tmp_path):
    for name in ("phi", "docs/reference"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("*.nb?"))
    shutil.copy(ROOT / "ops.yaml", tmp_path)
    hide_the_checkout(tmp_path)
    return tmp_path


def generate(root, *options, **environment):
    return run_python("-m", "phi", "generate", *options, cwd=root, root=root, **environment)


def generated(root):
    files = [*root.glob("phi/ops/*.py"), *root.glob("docs/reference/*")]
    return {path.relative_to(root): path.read_bytes() for path in files}


def test_generation_rebuilds_the_committed_files_from_nothing(checkout):
    shutil.rmtree(checkout / "phi/ops")
    shutil.rmtree(checkout / "docs")
    assert (
        "run `phi generate`"
        in run_python("import phi; phi.add", cwd=checkout, root=checkout).stderr
    )
    assert generate(checkout, PYTHONHASHSEED="7").returncode == 0
    assert generated(checkout) == generated(ROOT)


def test_check_fails_on_stale_files_and_changes_nothing(checkout):
    (checkout / "phi/ops/linalg.py").write_text("broken (")
    shutil.copy(checkout / "docs/reference/qr.md", checkout / "docs/reference/gone.md")
    before = generated(checkout)
    result = generate(checkout, "--check")
    assert result.returncode == 1
    assert "phi/ops/linalg.py, docs/reference/gone.md" in result.stderr
    assert generated(checkout) == before
    generate(checkout)
    assert generate(checkout, "--check").returncode == 0


def test_one_entry_makes_a_whole_op_and_a_bad_one_changes_nothing(checkout):
    spec = (checkout / "ops.yaml").read_text()
    (checkout / "ops.yaml").write_text(spec + NEW_OP.replace("add(", "addd("))
    result = generate(checkout)
    assert "twice: in invoke: unknown op 'addd'; did you mean 'add'?" in result.stderr
    assert "Traceback" not in result.stderr
    assert generated(checkout) == generated(ROOT)

    (checkout / "ops.yaml").write_text(spec + NEW_OP)
    generate(checkout)
    program = "import phi; print(phi.grad(lambda x: x.twice())(1.0), phi.twice.__doc__)"
    assert output_of(program, cwd=checkout, root=checkout).startswith("2.0 Double.\n\n    Args:")
    assert "phi.twice(x) -> out" in (checkout / "docs/reference/twice.md").read_text()
