"""Kernels along rows that are too long for the compiler to unroll."""
