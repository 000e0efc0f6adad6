"""What replacing `torch.linalg.qr` by `phi.qr` does, and what the bridge itself costs.

Run `python -m benchmarks.torch_bridge [--device gpu]`. It prints two Markdown tables.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

import phi
from phi.core.devices.backend import get_backend

Function = Callable[[Any], Any]

SHAPES = {
    "cpu": [(10_000, 4, 4), (10_000, 8, 8), (2_000, 32, 32)],
    "gpu": [(100_000, 4, 4), (100_000, 8, 8), (10_000, 32, 32)],
}
SLICE = 512  # matrices. On CUDA torch loops over the batch, so its time is proportional.
BUDGET = 0.2  # seconds for each figure


def seconds(call: Callable[[], Any], is_cuda: bool, repeats: int = 1) -> tuple[float, Any]:
    """Return the median time of a call, with the device waited for, and the last result."""
    wait = torch.cuda.synchronize if is_cuda else lambda: None
    call()
    call()
    times: list[float] = []
    deadline = time.perf_counter() + BUDGET
    while len(times) < 5 or time.perf_counter() < deadline:
        wait()
        start = time.perf_counter()
        for _ in range(repeats):
            result = call()
        wait()
        times.append((time.perf_counter() - start) / repeats)
    return statistics.median(times), result


def forward(qr: Function, x: Any, seeds: Any) -> tuple[Any, ...]:
    """Return both factors."""
    return tuple(qr(x))


def forward_and_backward(qr: Function, x: Any, seeds: Any) -> tuple[Any, ...]:
    """Return the gradient of a loss that is linear in both factors."""
    x = x.detach().requires_grad_()
    return tuple(torch.autograd.grad(tuple(qr(x)), x, seeds))


def compare_qr(shape: tuple[int, int, int], device: str) -> None:
    """Print a row for each pass, once its results agree with torch's in float64 on the CPU."""
    count, size, _ = shape
    generator = torch.Generator().manual_seed(0)
    noise, *seeds = torch.rand(3, *shape, generator=generator).to(device) - 0.5
    x = noise + size * torch.eye(size, device=device)  # so that no Householder sign is in doubt
    share = min(count, SLICE) if x.is_cuda else count
    for way in (forward, forward_and_backward):
        expected = way(
            torch.linalg.qr, x[-SLICE:].cpu().double(), [s[-SLICE:].cpu().double() for s in seeds]
        )
        times = []
        for qr, n in ((torch.linalg.qr, share), (phi.qr, count)):
            elapsed, results = seconds(partial(way, qr, x[-n:], [s[-n:] for s in seeds]), x.is_cuda)
            for got, want in zip(results, expected, strict=True):
                torch.testing.assert_close(got[-SLICE:].cpu().double(), want, rtol=1e-4, atol=1e-4)
            times.append(elapsed * count / n)
        theirs, ours = times
        print(
            f"| {count:,} of {size}x{size} | {way.__name__.replace('_', ' ')} "
            f"| {theirs * 1e3:,.2f}{'*' * (share < count)} | {ours * 1e3:,.3f} "
            f"| {theirs / ours:,.1f}x |"
        )


def measure_bridge(backend: str, device: str) -> None:
    """Print the cost of `exp` on four numbers, which is all overhead."""
    x = torch.linspace(0, 1, 4, device=device)
    leaf, seed = x.clone().requires_grad_(), torch.ones_like(x)
    array = get_backend(backend).xp.asarray(x.numpy(force=True))
    watched = phi.tensor(array, requires_grad=True)
    array_seed = phi.ones_like(array)

    def with_backward(exp: Function) -> Any:
        return torch.autograd.grad(exp(leaf), leaf, seed)[0]

    def on_one_thread(exp: Function) -> Any:
        with torch.autograd.set_multithreading_enabled(False):
            return with_backward(exp)

    def backward() -> None:
        phi.exp(watched).backward(array_seed)

    rows: dict[str, tuple[Callable[[Function], Any], Callable[[], Any]]] = {
        "no gradient": (lambda exp: exp(x), lambda: phi.exp(array)),
        "recorded": (lambda exp: exp(leaf), lambda: phi.exp(watched)),
        "recorded, and its backward": (with_backward, backward),
    }
    if x.is_cuda:
        rows["the same, on the caller's thread"] = (on_one_thread, backward)
    for name, (on_tensors, on_arrays) in rows.items():
        calls = partial(on_tensors, torch.exp), on_arrays, partial(on_tensors, phi.exp)
        (theirs, want), (alone, _), (bridged, got) = (seconds(c, x.is_cuda, 100) for c in calls)
        torch.testing.assert_close(got, want)
        figures = (f"{t * 1e6:.1f}" for t in (theirs, alone, bridged, bridged - alone))
        print(f"| {name} | {' | '.join(figures)} |")


def main() -> None:
    """Run both comparisons on one device."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=SHAPES, default="cpu")
    backend = parser.parse_args().device
    device = "cuda" if backend == "gpu" else "cpu"
    hardware = torch.cuda.get_device_name() if backend == "gpu" else "CPU"
    print(f"PyTorch {torch.__version__}, {hardware}, float32\n")
    print("| Batch | Pass | torch.linalg.qr, ms | phi.qr, ms | Speed-up |\n|---|---|--:|--:|--:|")
    for shape in SHAPES[backend]:
        compare_qr(shape, device)
    if backend == "gpu":
        print(f"\n\\* Timed on {SLICE} matrices, and scaled up.")
    print("\n| One call, µs | torch.exp | Phi on its own arrays | Phi on tensors | The bridge |")
    print("|---|--:|--:|--:|--:|")
    measure_bridge(backend, device)


if __name__ == "__main__":
    main()
