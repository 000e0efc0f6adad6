"""The `when`s of this folder's kernels."""

from __future__ import annotations

from phi.core.meta import Meta


def fills_tiles(x: Meta, *_: Meta) -> bool:
    """Each block takes a square of 32 x 32, of which smaller matrices would waste too much."""
    return all(side >= 16 for side in x.shape[-2:])


def has_elements(x: Meta, *_: Meta) -> bool:
    return 0 not in x.shape
