import helper
def scale(x, k): return helper.times(x, k), 0 * x[..., 0]
def always(x): return True
def same(x): return x
