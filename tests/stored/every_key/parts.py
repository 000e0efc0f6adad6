import numpy as np

import phi


def project(a, b, bias): return a @ b + (0 if bias is None else bias)
def is_single(a, b, bias): return a.ndim == b.ndim == 2 and (bias is None or bias.ndim == 0)
def moments(x): return x.sum(-1), (x * x).sum(-1), 2 * x, (x > 0).sum(-1).astype(x.dtype)
def same(x): return x
def draw(rng, shape, dtype): return rng.integers(0, 9, shape).astype(dtype)
def below(x, y): return y < 0, y * 1j
def row_sum(x, scale): return scale * x.sum(-1)
def leaky(x, slope): return np.where(x > 0, x, slope * x)
def det(x): return x[..., 0, 0].copy()
def is_one_by_one(x): return x.shape[-1] == 1
def ramp_meta(shape, dtype): return phi.Meta(shape, dtype or "float64")
def ramp(ctx, shape): return ctx.xp.arange(np.prod(shape), dtype=ctx.outputs[0].dtype).reshape(shape)
def glue(ctx, xs, axis): return ctx.xp.concatenate(xs, axis)
def glue_batched(op, xs, axis): return op(xs, axis + 1)
def halves(xs): return [x / 2 for x in xs]
def named_start(x, start): return x, -1 if start == "last" else start
def centre(x): return x - x.mean()
def cube(x, lambda_): return lambda_ * x**3
def cube_grad(x, out, out_grad, lambda_): return 3 * lambda_ * x**2 * out_grad


def head(ctx, x, mask, count, side):
    kept = abs(x * mask)
    values = kept[..., :count] if side == "left" else kept[..., -count:]
    return values, ctx.xp.asarray([x.shape[-1], count], "int32")
