"""What a distribution's public method does: it checks the parameters and the support, and calls a hook.

SciPy gives a hook, such as `_logpdf`, only the elements that are inside the support. Here it gets them all if
it works element by element, and the others are replaced afterwards.
"""

from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Expr, Program, Unsupported
from stegun.fronts.numpy.sequences import decline
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops import masses, normal
from stegun.ops.distributions import FORMULAS

op = Expr.apply

# What each method gives below the support, and above it.
_OUTSIDE = {
    **dict.fromkeys(("pdf", "pmf"), (0.0, 0.0)),
    **dict.fromkeys(("logpdf", "logpmf"), (-np.inf, -np.inf)),
    "cdf": (0.0, 1.0),
    "sf": (1.0, 0.0),
    "logcdf": (-np.inf, 0.0),
    "logsf": (0.0, -np.inf),
}
METHODS = (*_OUTSIDE, *normal.QUANTILES)
# The tail that each is the logarithm of, and the other tail.
_TAILS = {"logcdf": ("cdf", "sf"), "logsf": ("sf", "cdf")}
_AT_ZERO = "kappa4 ncx2 rice skewnorm triang vonmises"
# At a shape this near 0, SciPy's formula for these leaves it out or has a kink, and so has a wrong slope.
_SWITCHES = {"pearson3": 1.6e-5} | dict.fromkeys(_AT_ZERO.split(), 0.0)
# Their formulas cost less than a table does.
_QUICK = ("bernoulli", "geom")
# The counts in a table, and the elements from which one pays.
_TABLE, _WORTH_A_TABLE = 128, 2048


class Call:
    """One call of a method, with its shapes. It has a name if its code is SciPy's own."""

    def __init__(
        self, stats: ModuleType, trace: NumpyTrace, family: Any, name: str | None, shapes: list[Any]
    ) -> None:
        self._stats, self._trace, self._family, self._shapes = stats, trace, family, shapes
        self.name, self._is_valid = name, family._argcheck(*shapes)

    def _traced(self, method: str, x: Any, *shapes: Any) -> Expr:
        trace, hook = self._trace, getattr(self._family, f"_{method}")
        if (formula := FORMULAS.get(self.name or "", {}).get(method)) is not None:
            return formula(*(trace.expr(it).cast(float) for it in (x, *shapes)))
        generic = (
            getattr(it, f"_{method}", None) for it in (self._stats.rv_continuous, self._stats.rv_discrete)
        )
        if method in _TAILS and getattr(hook, "__func__", hook) in generic:
            # SciPy's picks the side by the median, which may take a search.
            return masses.ln_tail(*(self._traced(it, x, *shapes) for it in _TAILS[method]))
        self._refuse_switch()
        if (value := trace.expr(hook(x, *shapes))).dtype.kind not in "biuf":
            raise Unsupported
        return value.cast(float)

    def _refuse_switch(self) -> None:
        for name, reach in _SWITCHES.items() if self._trace.derivatives else ():
            if isinstance(self._family, type(getattr(self._stats, name, None))):
                for shape in (it for it in map(self._trace.expr, self._shapes) if it.varies):
                    is_near = op("less_equal", op("absolute", shape), reach)
                    self._trace.require(is_near, "needs a shape that is not 0", decline)

    def _hook(self, method: str, x: Any, is_inside: Any) -> Any:
        """The hook's values, at the points that are inside."""
        trace = self._trace
        with suppress(Unsupported), trace.tentatively():
            # It may write to its arguments.
            given = [trace.copy(it) for it in (x, *self._shapes)]
            nodes = list(map(trace.expr, given))
            value = self._traced(method, *given)
            if self.name or Program.depending_on([value], nodes)[0].is_elementwise:
                return trace.lazy(value)
        return self._on_selection(method, x, is_inside & np.not_equal(self._is_valid, 0))

    def _on_selection(self, method: str, x: Any, is_chosen: Any) -> Any:
        """As SciPy calls a hook: on vectors of the chosen elements, which are found by a check."""
        trace, operands = self._trace, [x, *self._shapes]
        shape = np.broadcast_shapes(np.shape(is_chosen), *(it.shape for it in operands))
        places = np.flatnonzero(np.broadcast_to(trace.known(is_chosen, "needs the support"), shape))
        values = trace.lazy(Expr.number(0, float).broadcast_to([int(np.prod(shape))]))
        if places.size:
            vectors = (np.broadcast_to(it, shape).ravel()[places] for it in operands)
            values[places] = trace.lazy(self._traced(method, *vectors))
        return values.reshape(shape)

    def _tabulated(self, method: str, k: Any, values: Any) -> Any:
        """The same bits, but that each small count is worked out only once. Most counts are small."""
        trace = self._trace
        if trace.derivatives or not trace.has_host:
            return values
        counts = trace.lazy(_core.iota(_TABLE).cast(k.dtype))
        table = trace.expr(self._hook(method, counts, True)).reshape([_TABLE])
        is_listed = (k >= 0) & (k < _TABLE) & (np.floor(k) == k)
        return np.where(is_listed, trace.lazy(_core.gather(table, trace.expr(k).cast("int64"))), values)

    def _quantile(self, method: str, q: Any, step: int) -> Any:
        """The values in standard form. That at the lower end is a step below the support."""
        low, high = self._family._get_support(*self._shapes)
        at_0, at_1 = (low - step, high) if method == "ppf" else (high, low - step)
        inner = self._hook(method, q, is_inside := (q > 0) & (q < 1))
        return np.where(is_inside, inner, np.where(q == 0, at_0, np.where(q == 1, at_1, np.nan)))

    def continuous(self, method: str, x: Any, loc: Any, scale: Any) -> Any:
        family, shapes = self._family, self._shapes
        # The scale is often one number, and carries the NaN to every element.
        scale = np.where(self._is_valid & (scale > 0), scale, np.nan)
        if method in normal.QUANTILES:
            return self._quantile(method, x, 0) * scale + loc
        z, (under, over) = ((x - loc) / scale).astype(float), _OUTSIDE[method]
        if method in ("pdf", "logpdf"):
            value = self._hook(method, z, is_inside := family._support_mask(z, *shapes))
            value = value / scale if method == "pdf" else value - np.log(scale)
            outside: Any = under
        else:
            value = self._hook(method, z, is_inside := family._open_support_mask(z, *shapes))
            low, high = family._get_support(*shapes)
            outside = np.where(z >= high, over, under) if "cdf" in method else np.where(z <= low, under, over)
        return np.where(is_inside, value, np.where(z == z, outside, np.nan))

    def discrete(self, method: str, k: Any, loc: Any, scale: Any) -> Any:
        family, shapes, is_valid = self._family, self._shapes, self._is_valid
        if method in normal.QUANTILES:
            return self._quantile(method, k, 1) + np.where(is_valid, loc, np.nan)
        (low, high), (under, over), k = family._get_support(*shapes), _OUTSIDE[method], k - loc
        if method.endswith("pmf"):
            is_inside = (k >= low) & (k <= high) & family._nonzero(k, *shapes)
        else:
            is_inside = (k >= low) & (k < high) & (k > -np.inf)
        value = self._hook(method, k, is_inside)
        if (
            self.name
            and self.name not in _QUICK
            and k.size >= _WORTH_A_TABLE
            and all(it.size == 1 for it in shapes)
        ):
            value = self._tabulated(method, k, value)
        if not method.startswith("log"):
            # `clip` would halve the slope at 0 and at 1.
            value = np.where(value > 1, 1.0, np.where(value < 0, 0.0, value))
        value = np.where(is_inside, value, np.where(k >= high, over, np.where(k == k, under, np.nan)))
        # Above the support, SciPy's `logcdf` does not look at the shapes.
        return np.where(np.logical_or(is_valid, k >= high) if method == "logcdf" else is_valid, value, np.nan)
