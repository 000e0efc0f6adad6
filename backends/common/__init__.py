"""Kernels that are written once, over `ctx.xp`, for every backend."""
