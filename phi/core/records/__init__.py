"""The records of an op, its kernels and its calls. They hold no arrays."""
