"""The CUDA emitter behind `phi.jit`. Only `launch` needs CuPy."""

from __future__ import annotations

from typing import Any

from phi.compiler.target import Target


def _compile(kernel: Any) -> Any:
    from phi.backends.gpu.fused.launch import CompiledKernel

    return CompiledKernel(kernel)


def _view(array: Any, shape: tuple[int, ...], strides: tuple[int, ...], offset: int) -> Any:
    array, step = array if array.flags.c_contiguous else array.copy(), array.itemsize
    first, steps = array.data + offset * step, [n * step for n in strides]
    return type(array)(
        shape, array.dtype, first, steps
    ).view()  # with a `base`, as a view must have


TARGET = Target(
    _compile,
    _view,
    has_teams=True,
    most_nodes=16_000,
    most_loops=100,
    unrolled_per_loop=5_000,  # past which a thread runs out of registers
    unrolled_work=256,
    unrolled_elements=4,
    library=frozenset("atan2 cos cosh exp exp2 expm1 log log1p log2 pow sin sinh tanh".split()),
)
