"""Checking an op against its spec."""
