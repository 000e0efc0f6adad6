# Generated from ops.yaml by phi.codegen with results.py.j2. Do not edit.
"""The named tuples of the ops that have several results."""

from __future__ import annotations

from typing import Generic, NamedTuple, TypeVar

_T = TypeVar("_T")


class QrResult(NamedTuple, Generic[_T]):
    """The results of `qr`."""

    q: _T
    r: _T


class LuResult(NamedTuple, Generic[_T]):
    """The results of `lu`."""

    out: _T
    pivots: _T
    infos: _T


class LuUnpackResult(NamedTuple, Generic[_T]):
    """The results of `lu_unpack`."""

    pmat: _T
    l: _T
    u: _T


class SlogdetResult(NamedTuple, Generic[_T]):
    """The results of `slogdet`."""

    sign: _T
    logabsdet: _T


class EighResult(NamedTuple, Generic[_T]):
    """The results of `eigh`."""

    w: _T
    v: _T


class SvdResult(NamedTuple, Generic[_T]):
    """The results of `svd`."""

    u: _T
    s: _T
    vh: _T


class LstsqResult(NamedTuple, Generic[_T]):
    """The results of `lstsq`."""

    solution: _T
    residuals: _T
    rank: _T
    singular_values: _T


class LstsqGradResult(NamedTuple, Generic[_T]):
    """The results of `lstsq_grad`."""

    x_grad: _T
    y_grad: _T


class EighGeneralizedResult(NamedTuple, Generic[_T]):
    """The results of `eigh_generalized`."""

    w: _T
    v: _T


class EigResult(NamedTuple, Generic[_T]):
    """The results of `eig`."""

    w: _T
    v: _T


class SchurResult(NamedTuple, Generic[_T]):
    """The results of `schur`."""

    t: _T
    z: _T


class ComplexSchurResult(NamedTuple, Generic[_T]):
    """The results of `complex_schur`."""

    t: _T
    z: _T


class PolarResult(NamedTuple, Generic[_T]):
    """The results of `polar`."""

    u: _T
    p: _T


class TopkResult(NamedTuple, Generic[_T]):
    """The results of `topk`."""

    values: _T
    indices: _T


class SetitemGradResult(NamedTuple, Generic[_T]):
    """The results of `setitem_grad`."""

    x_grad: _T
    value_grad: _T


class UniqueAllResult(NamedTuple, Generic[_T]):
    """The results of `unique_all`."""

    values: _T
    indices: _T
    inverse_indices: _T
    counts: _T
