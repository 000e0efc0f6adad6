"""Householder reflections, with LAPACK's signs, and QR. `elimination.py` has the conventions."""

from __future__ import annotations

from typing import Any

from phi.backends.cpu.jit import helper
from phi.backends.cpu.lanes.basics import set_identity, total_size
from phi.backends.cpu.lanes.vectors import (
    conj,
    copysign,
    lanes_of,
    norm2,
    size,
    sqrt,
    unit_scale,
    where,
)
from phi.backends.cpu.lanes.views import matrix


@helper
def make_reflector(x: Any) -> Any:
    """Find H = I - tau v v^H, with v[0] = 1, for which H^H x is real and zero after its start.

    x becomes that real number and the rest of v, and tau is returned.
    """
    unwanted = size(x[0].imag)
    for i in range(1, len(x)):
        unwanted += size(x[i])
    scale = unit_scale(unwanted + size(x[0].real))  # so that no square leaves the range
    alpha = x[0] * scale
    total = norm2(alpha)
    for i in range(1, len(x)):
        x[i] *= scale
        total += norm2(x[i])
    beta = -copysign(sqrt(total), alpha.real)
    is_done = unwanted == 0
    factor = where(is_done, 0, 1 / (alpha - beta))
    for i in range(1, len(x)):
        x[i] *= factor
    x[0] = where(is_done, x[0], beta / scale)
    return where(is_done, 0, (beta - alpha) / beta)


@helper
def reflect(v: Any, tau: Any, a: Any) -> None:
    """a = (I - tau v v^H) a, taking v[0] for 1. Two columns share each load of v."""
    columns = len(a.T)
    for j in range(0, columns, 2):
        x, y = a[:, j], a[:, min(j + 1, columns - 1)]  # an odd column is computed twice
        along_x, along_y = x[0], y[0]
        for i in range(1, len(v)):
            along_x += conj(v[i]) * x[i]
            along_y += conj(v[i]) * y[i]
        along_x, along_y = tau * along_x, tau * along_y
        x[0], y[0] = x[0] - along_x, y[0] - along_y
        for i in range(1, len(v)):
            x[i], y[i] = x[i] - v[i] * along_x, y[i] - v[i] * along_y


@helper
def clear_column(a: Any) -> Any:
    """Reflect a so that its first column is zero below the top, keep v there, and return tau."""
    tau = make_reflector(a[:, 0])
    reflect(a[:, 0], conj(tau), a[:, 1:])
    return tau


@helper
def form_q(q: Any, reflectors: Any, taus: Any, offset: int) -> None:
    """Multiply out the reflections, of which number j starts `offset` rows below the diagonal."""
    set_identity(q)
    for j in range(len(taus) - offset - 1, -1, -1):
        top = j + offset
        reflect(reflectors[top:, j], taus[j], q[top:, top:])


def qr(tile: Any, _: int) -> int:
    a, taus, q = matrix(tile, 0), matrix(tile, 1)[0], matrix(tile, 2)
    total = total_size(a)
    for j in range(len(taus)):
        taus[j] = clear_column(a[j:, j:])
    form_q(q, a, taus, 0)
    return lanes_of(total < total.eps / total.tiny)
