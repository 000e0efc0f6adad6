"""Backends and their devices, and what a kernel is given and may report."""
