"""Compiled algorithms for batches of small matrices, and the constants that their launchers share.

The modules import Numba, and nothing of the code that launches them.
"""

ELEMENT_BYTES = 64  # of a tile: a cache line, and two AVX registers that hide each other's latency
RUN_BYTES = 16  # of one matrix are moved at a time
MAX_UNROLLED = 8  # rows and columns of a product's right operand
# A matrix is graded if the sizes of its rows, or of its columns, differ by more than this factor.
GRADED_RATIO = 16

# Those that run on a tile, with a matrix in each SIMD lane, and their rough cost for each element.
ALGORITHMS = {
    "elimination.matmul": 1,
    "elimination.cholesky": 2,
    "elimination.cholesky_solve": 1,
    "elimination.triangular_solve": 1,
    "elimination.lu": 3,
    "elimination.solve": 3,
    "elimination.determinant": 2,
    "householder.qr": 3,
    "spectral.eigh": 8,
    "spectral.svd": 12,
}
