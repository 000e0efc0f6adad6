"""What only a fresh process can show."""

import re

import pytest
from support import output_of, run_python, why_unavailable


def test_imports_are_paid_for_only_when_needed():
    program = """
        import sys, phi
        def loaded():
            names = "scipy numba llvmlite cupy yaml jinja2 typer rich".split()
            print([name for name in names if name in sys.modules])
        loaded()
        [kernel.source for op in phi.registry.ops() for kernel in phi.registry.kernels(op)]
        loaded()
        phi.grad(lambda a: phi.qr(phi.cholesky(a)).r.sum())(phi.eye(3))
        print("numba" in sys.modules)
    """
    assert output_of(program).splitlines() == ["[]", "[]", "False"]


def test_the_demo_recovers_the_parameters(backend):
    output = output_of("-m", "phi", "demo", "--device", backend.name)
    assert "solve_sylvester" in output
    assert re.search(r"(?s)fused kernel.*plain call: +[\d.]+ ms.*phi.jit: +[\d.]+ ms", output)
    assert {"cpu": "chosen   cholesky_interleaved", "gpu": "chosen   cholesky_small"}[
        backend.name
    ] in output
    rows = re.findall(r"(\d\.\d{3})\W+(\d\.\d{3})", output)
    assert len(rows) == 3
    assert [float(fitted) for _, fitted in rows] == pytest.approx(
        [float(true) for true, _ in rows], rel=0.05
    )


def test_asking_for_a_gpu_that_is_not_there_fails():
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    result = run_python("-m", "pytest", "--backend", "gpu", "tests/core/test_meta.py", **hidden)
    assert result.returncode != 0
    assert "--backend gpu" in result.stderr
    result = run_python("-m", "phi", "demo", "--device", "gpu", **hidden)
    assert (result.returncode, result.stderr[:6]) == (1, "error:")
    assert why_unavailable("cpu") is None


def test_threaded_kernels_work_after_fork():
    program = """
        import os, numpy as np, phi
        a = np.tile(4 * np.eye(8), (8192, 1, 1))
        phi.cholesky(a)
        if os.fork() == 0:
            os._exit(int(phi.cholesky(a)[-1, -1, -1]))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert output_of(program, PHI_NUM_THREADS="2") == "2"
