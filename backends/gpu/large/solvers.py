"""The GPU's `Solvers`."""

from phi.backends.gpu.large.lu import getrf, permutation
from phi.backends.gpu.large.qr import geqrf, orgqr
from phi.backends.gpu.large.spectral import eigh, geev, svd
from phi.backends.gpu.large.stacks import copy, first_zero, normalised, restore
from phi.backends.gpu.large.triangular import potrf, trsm

__all__ = [
    "copy",
    "eigh",
    "first_zero",
    "geev",
    "geqrf",
    "getrf",
    "normalised",
    "orgqr",
    "permutation",
    "potrf",
    "restore",
    "svd",
    "trsm",
]
