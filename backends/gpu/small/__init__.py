"""CUDA kernels for batches of small matrices, in which a few lanes of a warp take each matrix."""
