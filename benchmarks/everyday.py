"""The ops around the factorisations, with their gradients, beside PyTorch's."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Annotated, Any

import numpy as np
import torch
import typer

import phi
from benchmarks.libraries import with_torch
from benchmarks.timing import WrongResultError, taking_turns
from phi.compiler.repeated import CALLS_BEFORE_COMPILING
from phi.core.devices.backend import get_backend

SHAPES = (16, 4, 4), (30_000, 8, 8), (2, 2048, 2048)
_UNARY = """negative square sqrt exp log reciprocal rsqrt exp2 expm1 log2 log10 log1p sin cos tan
    asin acos atan sinh cosh tanh asinh acosh atanh sigmoid erf erfc lgamma digamma abs angle sign
    floor ceil trunc round isnan isinf isfinite signbit logical_not"""
_BINARY = """add subtract multiply divide pow logaddexp hypot copysign nextafter atan2 floor_divide
    remainder maximum minimum not_equal less_equal greater_equal logical_and logical_or
    logical_xor"""
_ALONG_ROWS = """sum mean prod logsumexp softmax log_softmax cumsum cumprod argmax argmin any all"""
_REPEATS = 10
_FITTED = {  # what brings an array of numbers from 0.1 to 0.9 into an op's domain
    "acosh": lambda x: x + 1,
    "cross": lambda x: x[..., :3].copy(),
    "matrix_exp": lambda x: x / x.shape[-1],
    "prod": lambda x: 1 + (x - 0.5) / 10,
    "cumprod": lambda x: 1 + (x - 0.5) / 10,
}

Form = Callable[..., Any]  # it takes as many of the arrays x and y as it has parameters


def forms(xp: Any) -> dict[str, Form]:
    """Return each op as a user of `phi` or `torch` would call it."""
    own: dict[str, Form] = {}
    for name in _UNARY.split():
        own[name] = (lambda f: lambda x: f(x))(getattr(xp, name))
    for name in _BINARY.split():
        own[name] = (lambda f: lambda x, y: f(x, y))(getattr(xp, name))
    for name in _ALONG_ROWS.split():
        own[name] = (lambda f: lambda x: f(x, -1))(getattr(xp, name))
    is_phi = xp is phi
    linalg, axis = (phi, "axis") if is_phi else (torch.linalg, "dim")
    largest, least = (phi.max, phi.min) if is_phi else (torch.amax, torch.amin)
    ddof = {} if is_phi else {"correction": 0}
    return own | {
        "clip": lambda x: xp.clip(x, 0.3, 0.7),
        "less, then where": lambda x, y: xp.where(x < y, x, y),
        "sum of all": lambda x: xp.sum(x),
        "sum over axis 0": lambda x: xp.sum(x, 0),
        "mean over axis 1": lambda x: xp.mean(x, 1),
        "max": lambda x: largest(x, -1),
        "min": lambda x: least(x, -1),
        "var": lambda x: xp.var(x, -1, **ddof),
        "std": lambda x: xp.std(x, -1, **ddof),
        "vector_norm": lambda x: linalg.vector_norm(x, **{axis: -1}),
        "matrix_norm": lambda x: linalg.matrix_norm(x),
        "sort": lambda x: phi.sort(x) if is_phi else torch.sort(x, stable=True).values,
        "argsort": lambda x: phi.argsort(x) if is_phi else torch.argsort(x, stable=True),
        "diff": lambda x: xp.diff(x),
        "trace": lambda x: phi.trace(x, 0, 1, 2) if is_phi else x.diagonal(0, 1, 2).sum(-1),
        "vecdot": lambda x, y: linalg.vecdot(x, y),
        "cross": lambda x, y: linalg.cross(x, y),
        "einsum, a product": lambda x, y: xp.einsum("bij,bjk->bik", x, y),
        "einsum, a sum": lambda x, y: xp.einsum("bij,bij->b", x, y),
        "matrix_power": lambda x: linalg.matrix_power(x, 3),
        "matrix_exp": lambda x: linalg.matrix_exp(x),
    }


def _libraries(device: str) -> list[Any]:
    backend = get_backend(device)
    place = "cuda" if device == "gpu" else "cpu"
    ours = SimpleNamespace(
        forms=forms(phi),
        put=backend.xp.asarray,
        leaf=lambda x: phi.tensor(backend.xp.asarray(x), requires_grad=True),
        get=lambda x: phi.tensor(x).numpy(),
    )
    theirs = SimpleNamespace(
        forms=forms(torch),
        put=partial(torch.tensor, device=place),
        leaf=partial(torch.tensor, device=place, requires_grad=True),
        get=lambda x: x.detach().cpu().numpy(),
    )
    return [ours, theirs]


def _calls(library: Any, name: str, arrays: list[Any]) -> Iterator[Callable[[], list[Any]]]:
    """Yield the op on plain arrays, and then with a backward pass."""
    form = library.forms[name]
    arrays = arrays[: form.__code__.co_argcount]
    plain = list(map(library.put, arrays))
    yield lambda: [form(*plain)]
    leaves, shape = list(map(library.leaf, arrays)), tuple(form(*plain).shape)
    cotangent = library.put(np.random.default_rng(1).random(shape, "float32"))

    def both() -> list[Any]:
        for leaf in leaves:
            leaf.grad = None
        form(*leaves).backward(cotangent)
        return [leaves[0].grad]

    yield both


def _has_gradient(name: str) -> bool:
    form = forms(torch)[name]
    leaves = [torch.rand(1, 3, 3, requires_grad=True)] * form.__code__.co_argcount
    is_a_step = name in ("angle", "sign", "floor", "ceil", "trunc", "round", "floor_divide")
    return form(*leaves).requires_grad and not is_a_step and name != "nextafter"


def times(name: str, arrays: list[Any], device: str, seconds: float) -> Iterator[list[float]]:
    """Yield the two libraries' seconds for the op, and then for the op with its gradient."""
    libraries, arrays = _libraries(device), list(map(_FITTED.get(name, np.asarray), arrays))
    wait = with_torch.load(device).wait
    pairs = zip(*(_calls(library, name, arrays) for library in libraries), strict=True)
    for _, pair in zip(range(1 + _has_gradient(name)), pairs, strict=False):
        for _ in range(3 * CALLS_BEFORE_COMPILING):
            pair[0]()
        ours, theirs = (x.get(call()[0]) for x, call in zip(libraries, pair, strict=True))
        error = abs(np.subtract(ours, theirs, dtype="float32")).max()
        if not error <= 1e-3 * abs(theirs).max() + 1e-30:
            raise WrongResultError(f"{name} differs from PyTorch's by {error}")
        runs = [partial(_repeat, call, wait) for call in pair]
        yield [time / _REPEATS for time in taking_turns(runs, seconds)]


def _repeat(call: Callable[[], Any], wait: Callable[[Any], Any]) -> None:
    for _ in range(_REPEATS):
        call()
    wait(None)


def everyday(
    device: Annotated[str, typer.Option(help="cpu or gpu.")] = "gpu",
    only: Annotated[str, typer.Option(help="The ops to take, separated by semicolons.")] = "",
    seconds: Annotated[float, typer.Option(help="Time spent on each measurement.")] = 0.02,
) -> None:
    """Divide Phi's time by PyTorch's for elementwise ops, reductions and composites."""
    rng, columns = np.random.default_rng(0), [" x ".join(map(str, shape)) for shape in SHAPES]
    inputs = [[0.1 + 0.8 * rng.random(shape, "float32") for _ in "xy"] for shape in SHAPES]
    print(f"| op | {' | '.join(columns)} | with gradient | | |\n|---|{'--:|' * 6}")
    ratios = {}
    for name in only.split(";") if only else forms(phi):
        found = [list(times(name, arrays, device, seconds)) for arrays in inputs]
        cells = []
        for kind, row in zip(("", " with gradient"), zip(*found, strict=True), strict=False):
            for column, (ours, theirs) in zip(columns, row, strict=True):
                ratios[f"{name}{kind} at {column}"] = ours / theirs
                cells.append(f"{ours / theirs:.2f} ({1e6 * ours:,.0f} µs)")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    worst = sorted(ratios, key=ratios.__getitem__, reverse=True)[:5]
    print(f"\nGeometric mean of {len(ratios)}: {statistics.geometric_mean(ratios.values()):.2f}.")
    print("Highest:", "; ".join(f"{name}, {ratios[name]:.2f}" for name in worst))
