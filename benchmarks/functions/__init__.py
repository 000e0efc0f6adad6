"""Matrix functions, general eigenproblems and matrix equations, beside their fastest peers."""
