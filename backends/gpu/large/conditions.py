"""The `when`s of this folder's kernels."""

from __future__ import annotations

from phi.backends.gpu import gradient_shapes
from phi.backends.gpu.compiler import runs_cuda
from phi.backends.gpu.large.routes import MAX_PANEL_ROWS
from phi.core.meta import Meta


def fills_tiles(x: Meta, *_: Meta) -> bool:
    """Each block takes a square of 32 x 32, of which smaller matrices would waste too much."""
    return all(side >= 16 for side in x.shape[-2:])


def has_elements(x: Meta, *_: Meta) -> bool:
    return 0 not in x.shape


def is_unpivoted_panel(x: Meta, pivot: bool) -> bool:
    return not pivot and has_elements(x) and x.shape[-2] <= MAX_PANEL_ROWS and runs_cuda()


def fits_cholesky_on_cuda(out: Meta, out_grad: Meta) -> bool:
    return gradient_shapes.fits_cholesky(out, out_grad) and runs_cuda()


def fits_qr_with_both_gradients(
    x: Meta, q: Meta, r: Meta, q_grad: Meta | None, r_grad: Meta | None
) -> bool:
    return (
        q_grad is not None
        and r_grad is not None
        and gradient_shapes.fits_qr(x, q, r, q_grad, r_grad)
    )
