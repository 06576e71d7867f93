"""`scipy.stats`: the distributions' own formulas are traced, on behalf of their public methods."""

import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType

from stegun.core.trace import Handler
from stegun.fronts.numpy.stats import compiled, covariance, methods, piecewise


def stats_handlers(stats: ModuleType) -> Iterator[tuple[FunctionType, Handler]]:
    """The functions that get a gate, with their handlers. A private name that has gone is left out."""
    compiled.register(sys.modules["scipy.special._ufuncs"])
    yield from methods.handlers(stats)
    for (module, *path), handler in (piecewise.HANDLERS | covariance.HANDLERS).items():
        found: object = sys.modules.get(module)
        for name in path:
            found = getattr(found, name, None)
        if type(found) is FunctionType:
            yield found, handler
