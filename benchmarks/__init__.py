"""Phi's speed beside NumPy, SciPy, PyTorch, JAX and CuPy. Run `python -m benchmarks --help`."""
