"""Timing kernels: to choose among them, and for `phi bench`."""
