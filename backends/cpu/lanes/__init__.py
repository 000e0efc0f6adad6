"""Algorithms that run on many matrices at once, one in each SIMD lane. These import Numba."""
