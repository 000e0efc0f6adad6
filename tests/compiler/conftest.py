import numpy as np
import pytest

from phi.backends.cpu import CpuBackend
from phi.backends.gpu.fused import TARGET


class OnGpu:
    """A real CUDA kernel, between copies from and to the host."""

    def __init__(self, kernel):
        self._kernel = TARGET.compile(kernel)
        self.inputs, self.may_give_up = self._kernel.inputs, self._kernel.may_give_up

    def __str__(self):
        return str(self._kernel)

    def __call__(self, inputs):
        import cupy

        def uploaded(var, x):
            if var.value is not None:  # a constant is read with its own strides
                x = x[(*(slice(None if stride else 1) for stride in x.strides), ...)]
            return cupy.asarray(np.array(x, order="C"))

        outputs = self._kernel(list(map(uploaded, self.inputs, inputs)))
        return outputs and [y.get() for y in outputs]


@pytest.fixture
def each_target(backend, monkeypatch):
    """Compile programs on NumPy arrays for each backend, so that NumPy's results judge them all."""
    if backend.name == "gpu":
        target = TARGET._replace(compile=OnGpu, view=CpuBackend().compiler().view)
        monkeypatch.setattr(CpuBackend, "compiler", lambda _: target)
        monkeypatch.setattr(CpuBackend, "compiles_from", None)
    return backend
