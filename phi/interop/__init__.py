"""Bridges to other array libraries. Each imports its library only when it meets its arrays."""
