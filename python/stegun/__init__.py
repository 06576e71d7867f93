"""Fast, accurate special functions, and a decorator that fuses NumPy and SciPy code."""
