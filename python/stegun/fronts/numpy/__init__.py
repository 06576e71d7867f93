"""NumPy and SciPy. Importing a module of handlers registers them."""

from stegun.fronts.numpy import (  # noqa: F401
    complexes,
    conditions,
    contractions,
    creation,
    delegated,
    elementwise,
    joins,
    linalg,
    ranks,
    reductions,
    sequences,
    shapes,
)
from stegun.fronts.numpy.running import run

__all__ = ["run"]
