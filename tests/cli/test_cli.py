"""The commands that only look: lint, ops, explain and doctor."""

import json
import re

import numpy as np
import pytest
from support import each, output_of, run_python, why_unavailable

import phi

MISTAKES = """
    - op: first
      args: (Tensor x, flaot scale)
      output: Tensor
      infer_meta: {shape: (...) -> (...)}
    - op: second
      args: (Tensor x)
      output: Tensor
      infer_meta: {shape: (...) -> (...)}
      kernal: {dtypes: [floating]}
"""
SOME_KERNELS = """
    - op: half
      args: (Tensor x)
      output: Tensor
      infer_meta: {shape: (...) -> (...)}
      kernel:
        impls:
          - {backend: cpu, call: "kernels:half", dtypes: [float32]}
          - {backend: gpu, call: "kernels:half", dtypes: [float64], when: "kernels:is_small"}
      backward: half_grad
    - backward_op: half_grad
      args: (Tensor out_grad)
      output: Tensor(x_grad)
      invoke: half(out_grad)
    - op: quarter
      doc: Halve twice.
      args: (Tensor x)
      output: Tensor
      invoke: half(half(x))
"""


@pytest.fixture
def spec(write, tmp_path):
    """A library with a name of this test's own, whose code must never run."""
    write("kernels.py", "raise SystemExit('this was imported')")
    path = write(f"{tmp_path.name}.yaml", SOME_KERNELS)
    yield path
    phi.load(write(path.name, "[]"))


def test_lint_lists_every_mistake(cli, write):
    write("bad.yaml", MISTAKES)
    result = cli("lint", "bad.yaml", "gone.yaml", code=1)
    first, second, third, totals = result.out.splitlines()
    assert first.startswith("error: bad.yaml:2: first: ")
    assert first.endswith("did you mean 'float'?")
    assert second.startswith("error: bad.yaml:9: second: ")
    assert third.startswith("error: gone.yaml")
    assert totals.endswith("3 errors, 0 warnings")
    errors = json.loads(cli("lint", "bad.yaml", "--json", code=1).out)["errors"]
    assert [(e["file"], e["line"], e["op"]) for e in errors] == [
        ("bad.yaml", 2, "first"),
        ("bad.yaml", 9, "second"),
    ]


def test_lint_counts_ops_and_runs_none_of_their_code(cli, spec):
    report = json.loads(cli("lint", spec, "--json").out)
    assert report == {"ops": 2, "backward_ops": 1, "errors": [], "warnings": []}


def test_lint_fails_on_warnings_only_when_strict(cli, write):
    entry = "- {op: f, args: (Tensor x), output: Tensor, kernel: {func: f}, backward: f_grad, %s}"
    path = write("spec.yaml", entry % "infer_meta: {func: UnchangedInferMeta}")
    assert "0 errors, 1 warning" in cli("lint", path).out
    cli("lint", path, "--strict", code=1)


def test_lint_knows_the_spec_of_the_built_in_ops(cli):
    from phi import builtin_spec

    assert "0 errors" in cli("lint", builtin_spec.root() / "ops.yaml").out


@each(
    "content", [b"\xff\x00\xfe", b"- [", b"a: b", b"- 3", b"- *nowhere", b"- op: [1]", b"[" * 9999]
)
def test_lint_reports_a_file_that_is_no_spec(cli, tmp_path, content):
    (tmp_path / "spec.yaml").write_bytes(content)
    assert cli("lint", "spec.yaml", code=1).out.startswith("error: spec.yaml")


def test_lint_starts_light_and_prints_on_any_terminal(write):
    path = write("spec.yaml", "- op: größe")
    result = run_python("-X", "importtime", "-m", "phi", "lint", path, PYTHONIOENCODING="ascii")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "yaml" in imported
    assert not imported & {"rich", "scipy", "numba", "sphinx"}


def test_ops_shows_what_the_registry_holds(cli, spec):
    rows = json.loads(cli("ops", "--spec", spec, "--json").out)
    assert rows[0] == {
        "op": f"{spec.stem}.half",
        "backends": {"cpu": ["float32"], "gpu": []},
        "conditional": {"cpu": [], "gpu": ["float64"]},
        "composite": False,
    }
    lines = [" ".join(line.split()) for line in cli("ops", "-s", spec).out.splitlines()]
    assert lines == [
        "op cpu gpu",
        f"{spec.stem}.half f32 f64 in some calls",
        f"{spec.stem}.quarter through other ops through other ops",
    ]


def test_ops_lists_every_op_or_those_asked_for(cli):
    assert [row["op"] for row in json.loads(cli("ops", "--json").out)] == phi.registry.ops()
    (row,) = json.loads(cli("ops", "cholesky_s*", "--backend", "gpu", "--json").out)
    assert row["backends"] == {"gpu": ["float32", "float64", "complex64", "complex128"]}
    assert "did you mean 'cholesky'" in cli("ops", "colesky", code=1).err
    assert "unknown backend" in cli("ops", "--backend", "tpu", code=1).err


def test_explain_agrees_with_the_function(cli):
    wanted = phi.explain("cholesky", phi.Meta((5000, 4, 4), "int32"), upper=True)
    assert cli("explain", "cholesky", "int32[5000, 4,4]", "upper=true").out == f"{wanted}\n"


def test_explain_reads_unknown_dims_lists_and_negative_numbers(cli):
    report = json.loads(
        cli("explain", "concat", "[int8[?,n,2],float32[?,n,3]]", "-1", "--json").out
    )
    assert report["outputs"] == {"out": {"shape": [None, "n", 5], "dtype": "float32"}}
    assert report["casts"] == {"x[0]": ["int8", "float32"]}


def test_explain_needs_no_gpu_to_speak_of_one(cli):
    report = json.loads(cli("explain", "cholesky", "float32[9,4,4]", "--device=gpu", "--json").out)
    assert (report["key"]["backend"], report["chosen"]["name"]) == ("gpu", "cholesky_small")


def test_explain_says_when_an_op_has_no_kernel_of_its_own(cli, spec):
    assert "written in other ops" in cli("explain", "quarter", "float32[2]", "-s", spec).out


@each(
    ("arguments", "message"),
    [
        (["cholesky"], "phi explain cholesky 'float64[3,3]'"),
        (["colesky", "float32[2,2]"], "did you mean 'cholesky'"),
        (["cholesky", "float32[2,3]"], "(2, 3)"),
        (["cholesky", "flaot32[2,2]"], "did you mean 'float32'"),
        (["cholesky", "float32[2,2]", "uper=1"], "uper"),
    ],
)
def test_explain_names_a_mistake(cli, arguments, message):
    assert message in cli("explain", *arguments, code=1).err


def test_doctor_tells_which_backends_work_and_why_not(cli):
    report = json.loads(cli("doctor", "--json").out)
    assert report["versions"]["numpy"] == np.__version__
    assert report["backends"]["cpu"] == {"available": True, "devices": ["cpu"], "reason": None}
    gpu, reason = report["backends"]["gpu"], why_unavailable("gpu")
    assert gpu["available"] == (reason is None) == bool(gpu["devices"])
    assert (gpu["reason"] or "").startswith(reason or "")


def test_doctor_names_a_broken_plug_in_and_a_broken_cupy(write, tmp_path):
    write("cupy.py", "raise OSError('libcuda.so is damaged')")
    write("odd-1.dist-info/METADATA", "Name: odd\nVersion: 1")
    write("odd-1.dist-info/entry_points.txt", "[phi.libraries]\nodd = odd_is_missing")
    output = output_of("-m", "phi", "doctor", cwd=tmp_path)
    assert "libcuda.so is damaged" in output
    assert "No module named 'odd_is_missing'" in output
    assert "works on cpu" in output


def test_one_mistake_hides_no_other(cli, write):
    spec = """
        - op: f
          args: (Tensor x, Tensor y)
          output: Tensor
          kernel:
            dtypes: [flaot32, flaot64]
            impls: [{backend: cpuu, call: "a:b", batchd: false, priority: high}]
          backward:
            helper: out_grad * (
            x_grad: expp(helpr) * xx.mh
            y_gard: helper
        - op: g
          args: (Tensr x)
          output: Tensor
          infer_meta: {shape: (...) -> (...)}
          kernel: {impls: [{backend: gpuu, call: "a:b"}]}
    """
    errors = json.loads(cli("lint", write("bad.yaml", spec), "--json", code=1).out)["errors"]
    assert [re.search(r"['.]([^';]+)", error["message"])[1] for error in errors] == [
        *("infer_meta", "flaot32", "flaot64", "batchd", "cpuu", "high", "out_grad * ("),
        *("helpr", "expp", "xx", "mh", "y_gard", "Tensr", "gpuu"),
    ]


@each("command", [["check"], ["ops", "--spec"], ["explain", "add", "--spec"]], ids=lambda c: c[0])
def test_json_is_printed_when_a_command_cannot_run(cli, write, command):
    write("bad.yaml", MISTAKES)
    for file, count in [("bad.yaml", 2), ("gone.yaml", 1)]:
        report = json.loads(cli(*command, file, "--json", code=1).out)
        assert report["ok"] is False
        assert [error["file"][-len(file) :] for error in report["errors"]] == [file] * count


def test_doctor_is_not_misled_by_a_stray_folder_in_another_package(
    cli, write, tmp_path, monkeypatch
):
    write("stray-9.dist-info/METADATA", "Name: stray\nVersion: 9")
    write("stray-9.dist-info/top_level.txt", "numpy")
    monkeypatch.syspath_prepend(tmp_path)
    assert json.loads(cli("doctor", "--json").out)["versions"]["numpy"] == np.__version__
