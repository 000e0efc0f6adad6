"""Ops that are written in other ops, from which their gradients and batching follow."""
