"""Whole programs under `phi.jit`, beside JAX and plain calls."""
