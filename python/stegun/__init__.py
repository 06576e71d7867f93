"""Fast, accurate special functions, and a decorator that fuses NumPy and SciPy code."""

from stegun import special, tracing
from stegun._core import __version__, get_num_threads, set_num_threads
from stegun.fusing import BreakError, fuse, grad, value_and_grad

__all__ = [
    "BreakError",
    "__version__",
    "fuse",
    "get_num_threads",
    "grad",
    "set_num_threads",
    "special",
    "tracing",
    "value_and_grad",
]
