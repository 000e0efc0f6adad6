"""Describing the matrices that failed, in the same way for every kernel."""

from __future__ import annotations


def not_positive_definite(order: int) -> str:
    return f"is not positive definite, or not finite: its leading minor of order {order} fails"


def singular_triangle(position: int) -> str:
    return f"is singular: its diagonal has a zero at position {position - 1}"


def singular(position: int) -> str:
    return f"is singular: pivot {position} of its LU factors is zero. phi.lstsq takes any rank"


def failed_iteration(code: int) -> str:
    return "is not finite" if code < 0 else "is finite, but the iteration did not converge"
