"""What a call costs when there is next to nothing to compute."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

import phi
from benchmarks.libraries import Function
from benchmarks.programs import dialects
from benchmarks.timing import WrongResultError, taking_turns

_SPEC = """
- op: negated
  args: (Tensor x)
  output: Tensor
  infer_meta: {shape: "(...) -> (...)"}
  kernel: {dtypes: [floating], impls: [{backend: cpu, call: "numpy:negative"}]}
  backward: {x_grad: -out_grad}
"""
_Row = tuple[str, str, Function, Function, int]  # the work, the peer, both functions, and repeats


def overhead(
    device: Annotated[str, typer.Option(help="cpu, or gpu for the compiled function.")] = "cpu",
    seconds: Annotated[float, typer.Option(help="Time spent on each row.")] = 2,
) -> None:
    """Time tiny calls, a chain of them with its gradient, a compiled function, and `import phi`."""
    print("| work | Phi, µs | peer | peer, µs | Phi / peer |\n|---|--:|---|--:|--:|")
    for work, peer, ours, theirs, repeats in _rows() if device == "cpu" else [_compiled(device)]:
        if not np.allclose(_values(ours()), _values(theirs()), rtol=1e-4):
            raise WrongResultError(work)
        own, other = (1e6 * time for time in taking_turns([ours, theirs], seconds, repeats))
        print(f"| {work} | {own:,.2f} | {peer} | {other:,.2f} | {own / other:.2f} |", flush=True)
    if device == "cpu":
        numpy, extra = (1e3 * time for time in _import_times())
        print(f"\n`import numpy` takes {numpy:.0f} ms, and `import phi` {extra:.0f} ms more.")


def _values(result: Any) -> Any:
    return (result.detach() if hasattr(result, "detach") else result).tolist()


def _rows() -> Iterator[_Row]:
    import torch

    x = np.linspace(0.1, 0.8, 8, dtype="float32")
    plain, leaf = torch.tensor(x), torch.tensor(x, requires_grad=True)
    own_leaf = phi.tensor(x, requires_grad=True)
    yield (
        "`add` of 8 floats",
        "`torch.add`",
        lambda: phi.add(x, x),
        lambda: torch.add(plain, plain),
        500,
    )
    ours, theirs = (lambda: phi.add(own_leaf, own_leaf)), (lambda: torch.add(leaf, leaf))
    yield "the same, recording a gradient", "`torch.add`", ours, theirs, 500

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "trivial.yaml")).write_text(_SPEC, encoding="utf-8")
        negated = phi.load(path).negated
    custom = torch.library.custom_op(
        "trivial::negated", lambda x: torch.neg(x), mutates_args=(), schema="(Tensor x) -> Tensor"
    )
    custom.register_autograd(lambda _, grad: -grad)
    yield "a trivial YAML op", "`custom_op`", lambda: negated(x), lambda: custom(plain), 200

    def chain(xp: Any, start: Any) -> Any:
        start.grad, y = None, start
        for _ in range(25):
            y = xp.sin(y * start + start) * 0.5
        y.sum().backward()
        return start.grad

    work = "forward and backward through 100 ops"
    yield work, "PyTorch", lambda: chain(phi, own_leaf), lambda: chain(torch, leaf), 3

    a = np.eye(4) + 0.5
    work = "`cholesky` of one 4 x 4"
    yield work, "NumPy", lambda: phi.cholesky(a), lambda: np.linalg.cholesky(a), 200
    yield _compiled("cpu")


def _compiled(device: str) -> _Row:
    def wave(sin: Function, x: Any, scale: Any) -> Any:
        return sin(x * scale + x) * 0.5

    x = np.linspace(0.1, 0.8, 8, dtype="float32")
    own, other = dialects.of_phi(device), dialects.of_jax(device)
    compiled, with_jax = phi.jit(partial(wave, phi.sin)), other.jit(partial(wave, other.sin))
    on_phi, on_jax = own.put(x), other.put(x)
    return (
        "a cached `jit` call of 4 ops",
        "`jax.jit`",
        lambda: own.wait(compiled(on_phi, 2.0)),
        lambda: with_jax(on_jax, 2.0).block_until_ready(),
        200,
    )


def _import_times() -> tuple[float, float]:
    """Time both imports in fresh processes, from cached bytecode as after an installation."""
    program = (
        "from time import perf_counter as now; start = now(); import numpy; "
        "middle = now(); import phi; print(middle - start, now() - middle)"
    )
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    runs = [
        subprocess.check_output([sys.executable, "-c", program], env=variables) for _ in range(15)
    ]
    numpy, extra = zip(*(map(float, run.split()) for run in runs), strict=True)
    return statistics.median(numpy), statistics.median(extra)
