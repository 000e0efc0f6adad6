"""Kernels for one matrix or a few: LAPACK, and as little else as its checks allow.

They need no compiler. Most use the gufuncs behind `numpy.linalg`, which loop over a batch in C.
A call with anything singular, non-finite or extremely scaled goes to the general kernel, which
reports it.
"""
