"""Reverse mode: the tape that records calls, and the backward pass over it."""
