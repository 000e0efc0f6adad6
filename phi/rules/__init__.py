"""Backward rules that are too long for formulas. They use only ops, so they serve every order."""
