"""Matrices too large for a warp: cuSOLVER and cuBLAS, with our kernels where they fall short."""
