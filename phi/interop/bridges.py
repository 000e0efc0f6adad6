"""Which arrays have a bridge. These are plain import statements, which torch.compile can trace."""

from __future__ import annotations

from typing import Any

from phi.core import foreign


def _pytorch() -> foreign.Bridge:
    from phi.interop import pytorch

    return pytorch


def _jax() -> foreign.Bridge:
    from phi.interop import jax

    return jax


def _dask() -> foreign.Bridge:
    from phi.interop import dask

    return dask


def _call_untraced(function: Any, args: Any, kwargs: Any) -> Any:
    from phi.interop.pytorch import dynamo

    return dynamo.call_untraced(function, args, kwargs)


foreign.call_untraced = _call_untraced
foreign.bridges += [("torch", "Tensor", _pytorch), ("dask", "Array", _dask)]
foreign.bridges += [("jaxlib", "ArrayImpl", _jax), ("jax", "Tracer", _jax)]
