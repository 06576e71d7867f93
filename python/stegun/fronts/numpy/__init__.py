"""NumPy and SciPy. Importing a module of handlers registers them."""

from stegun.fronts.numpy import (  # noqa: F401
    complexes,
    conditions,
    contractions,
    creation,
    delegated,
    elementwise,
    handing,
    joins,
    linalg,
    ranks,
    reductions,
    sequences,
    shapes,
)
from stegun.fronts.numpy.running import run

handing.register()

__all__ = ["run"]
