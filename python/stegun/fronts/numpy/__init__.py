"""NumPy and SciPy. Importing a module of handlers registers them."""

from stegun.fronts.numpy import complexes, creation, elementwise, reductions, shapes  # noqa: F401
from stegun.fronts.numpy.running import run

__all__ = ["run"]
