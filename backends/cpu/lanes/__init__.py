"""Algorithms that run on many matrices at once, one in each SIMD lane. These import Numba."""

ALGORITHMS = (
    "elimination.matmul",
    "elimination.cholesky",
    "elimination.cholesky_solve",
    "elimination.triangular_solve",
    "elimination.lu",
    "elimination.solve",
    "elimination.determinant",
    "householder.qr",
    "spectral.eigh",
    "spectral.svd",
)
