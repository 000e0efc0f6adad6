"""Other libraries as clients of the Array API and of DLPack."""

import numpy as np
import pytest
from support import ROOT, output_of

import phi


def test_scipy_and_scikit_learn(backend):
    """SciPy reads its switch as it is imported, so these get a process of their own."""
    clients = ROOT / "tests" / "interop" / "frameworks" / "array_api_clients.py"
    output = output_of("-m", "pytest", clients, "--backend", backend.name, SCIPY_ARRAY_API="1")
    assert " passed" in output


def test_dlpack_with_pytorch(backend):
    torch = pytest.importorskip("torch")
    source = torch.arange(6.0, device={"cpu": "cpu", "gpu": "cuda"}[backend.name]).reshape(2, 3).T
    x = phi.from_dlpack(source)
    assert x.device.startswith(backend.name)
    assert torch.from_dlpack(x).data_ptr() == source.data_ptr()
    assert torch.equal(torch.from_dlpack(x[::-1]), source.flip(0))
    negated = torch.complex(source, source).conj().imag
    np.testing.assert_array_equal(phi.from_dlpack(negated).numpy(), -x.numpy())
    with pytest.raises(BufferError, match="needs a copy"):
        phi.from_dlpack(negated, copy=False)
