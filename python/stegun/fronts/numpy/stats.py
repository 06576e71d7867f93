"""`scipy.stats` distributions: their documented hooks, such as `_logpdf`, are traced on every element.

SciPy's public methods pick out the valid elements first. Here those that are not valid are replaced
afterwards, with what SciPy gives for them.
"""

from collections.abc import Iterator
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from stegun._core import StandinBase, Unsupported
from stegun.core.trace import Handler
from stegun.fronts.numpy.handlers import elementwise
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops import normal

# What each method gives below the support, and above it.
_OUTSIDE = {
    **dict.fromkeys(("pdf", "pmf"), (0.0, 0.0)),
    **dict.fromkeys(("logpdf", "logpmf"), (-np.inf, -np.inf)),
    "cdf": (0.0, 1.0),
    "sf": (1.0, 0.0),
    "logcdf": (-np.inf, 0.0),
    "logsf": (0.0, -np.inf),
}


def _operand(trace: NumpyTrace, value: Any) -> Any:
    """What `np.asarray` would give."""
    if (node := trace.expr(value)).dtype.kind == "c":
        raise Unsupported
    return trace.lazy(node) if isinstance(value, StandinBase) else np.asarray(value)


def _continuous(method: str, family: Any, x: Any, shapes: list[Any], loc: Any, scale: Any) -> tuple[Any, Any]:
    """The values, and whether each is valid."""
    low, high = family._get_support(*shapes)
    hook, is_valid = getattr(family, f"_{method}"), family._argcheck(*shapes) & (scale > 0)
    if method in normal.QUANTILES:
        at_0, at_1 = (low, high) if method == "ppf" else (high, low)
        standard = np.where(x == 0, at_0, np.where(x == 1, at_1, hook(x, *shapes)))
        return standard * scale + loc, is_valid & (x >= 0) & (x <= 1)
    z = ((x - loc) / scale).astype(float)
    value, (below, above) = hook(z, *shapes), _OUTSIDE[method]
    if method in ("pdf", "logpdf"):
        value = value / scale if method == "pdf" else value - np.log(scale)
        return np.where(family._support_mask(z, *shapes), value, below), is_valid & (z == z)
    value = np.where(family._open_support_mask(z, *shapes), value, np.where(z <= low, below, above))
    return value, is_valid & (z == z)


def _discrete(method: str, family: Any, k: Any, shapes: list[Any], loc: Any, scale: Any) -> tuple[Any, Any]:
    (low, high), k = family._get_support(*shapes), k - loc
    value = getattr(family, f"_{method}")(k, *shapes)
    is_inside = (k >= low) & (k <= high) & family._nonzero(k, *shapes)
    value = np.where(is_inside, np.clip(value, 0, 1) if method == "pmf" else value, _OUTSIDE[method][0])
    return value, family._argcheck(*shapes) & (k == k)


def _evaluate(
    stats: ModuleType, method: str, trace: NumpyTrace, family: Any, /, *args: Any, **kwargs: Any
) -> Any:
    point = "q" if method in normal.QUANTILES else "k" if method.endswith("pmf") else "x"
    if not (args or point in kwargs) or not np.isnan(family.badvalue):
        raise Unsupported
    x, *args = args or (kwargs.pop(point),)  # type: ignore[assignment]
    # SciPy's hooks are not written for elements outside the support, and a release may rename one.
    with trace.tentatively(), np.errstate(all="ignore"):
        shapes, loc, scale = family._parse_args(*args, **kwargs)
        x, loc, scale, *shapes = (_operand(trace, it) for it in (x, loc, scale, *shapes))
        if type(family) is type(stats.norm):
            return trace.lazy(
                normal.normal(method, *(trace.expr(it).cast(float) for it in (x, loc, scale))), True
            )
        shape = np.broadcast_shapes(*(it.shape for it in (x, loc, scale, *shapes)))
        formula = _discrete if method.endswith("pmf") else _continuous
        value, is_valid = formula(method, family, trace.standin(x), shapes, loc, scale)
        if (result := trace.expr(np.where(is_valid, value, np.nan))).dtype.kind != "f":
            raise Unsupported
        return trace.lazy(result.cast(float).broadcast_to(shape), True)


def stats_handlers(stats: ModuleType) -> Iterator[tuple[FunctionType, Handler]]:
    """The methods of distributions that can be traced, with their handlers."""
    for kind, methods in ((stats.rv_continuous, normal.METHODS), (stats.rv_discrete, ("pmf", "logpmf"))):
        for method in methods:
            yield getattr(kind, method), elementwise(partial(_evaluate, stats, method))
