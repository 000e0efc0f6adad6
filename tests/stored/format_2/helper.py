def times(x, k): return x * k
