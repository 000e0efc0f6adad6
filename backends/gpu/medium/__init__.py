"""Kernels that give a matrix of up to some hundred rows to blocks of threads, in one launch."""
