"""The normal distribution, on float64 nodes."""

import math
from collections.abc import Callable

from stegun._core import Expr

op = Expr.apply

_LOG_ROOT_TAU = 0.9189385332046728
_ROOT_TAU = math.sqrt(math.tau)


def ln_density(z: Expr) -> Expr:
    return -0.5 * op("square", z) - _LOG_ROOT_TAU


# Each of the standard score and the scale.
_OF_SCORE: dict[str, Callable[[Expr, Expr], Expr]] = {
    "pdf": lambda z, scale: op("exp", -0.5 * op("square", z)) / (_ROOT_TAU * scale),
    "logpdf": lambda z, scale: -0.5 * op("square", z) - (_LOG_ROOT_TAU + op("log", scale)),
    "cdf": lambda z, scale: op("ndtr", z),
    "sf": lambda z, scale: op("ndtr", -z),
    "logcdf": lambda z, scale: op("log_ndtr", z),
    "logsf": lambda z, scale: op("log_ndtr", -z),
}
# The sign of each.
QUANTILES = {"ppf": 1.0, "isf": -1.0}

METHODS = (*_OF_SCORE, *QUANTILES)


def normal(method: str, x: Expr, loc: Expr, scale: Expr) -> Expr:
    """One of `METHODS`, which have SciPy's names. A scale that is not positive gives NaN."""
    scale = op("select", op("greater", scale, 0.0), scale, math.nan)
    if method in QUANTILES:
        return op("ndtri", x) * (QUANTILES[method] * scale) + loc
    return _OF_SCORE[method]((x - loc) / scale, scale)
