"""The private ufuncs that SciPy's distributions call, as formulas on float64 nodes, for valid arguments."""

import math
from collections.abc import Callable
from functools import cache, partial
from types import ModuleType
from typing import Any

import numpy as np

from stegun._core import Expr, Unsupported, compute
from stegun.core.host import NUMPY
from stegun.fronts.numpy.declining import confirm
from stegun.fronts.numpy.handlers import HANDLERS
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops.distributions import Formula, negative_binomial_logpmf
from stegun.ops.masses import below, ln_binomial, ln_complement

op = Expr.apply

# A probability that is within rounding of a step's own counts as that step's.
_SLACK = 2.0**-48


def _beta_density(x: Expr, a: Expr, b: Expr) -> Expr:
    plain = op("xlogy", a - 1, x) + op("xlog1py", b - 1, -x) - op("betaln", a, b)
    return op(
        "exp", below(op("minimum", a, b), 20, plain, ln_binomial(a - 1, b - 1, x) + op("log", a + b - 1))
    )


def _cauchy_quantile(q: Expr, loc: Expr, scale: Expr) -> Expr:
    """Both differences are exact."""
    central, outer = op("tan", math.pi * (q - 0.5)), -1 / op("tan", math.pi * (q - op("rint", q)))
    return below(op("absolute", q - 0.5), 0.25, central, outer) * scale + loc


def _hypergeometric_mass(k: Expr, good: Expr, drawn: Expr, total: Expr) -> Expr:
    """A ratio of binomial chances, at the p where they peak (Loader 2000)."""
    p, bad = drawn / total, drawn - k
    ways = ln_binomial(k, good - k, p) + ln_binomial(bad, total - good - bad, p)
    return op("exp", ways - ln_binomial(drawn, total - drawn, p))


def _binomial_cdf(k: Expr, n: Expr, p: Expr) -> Expr:
    return below(k - n, 0, op("betaincc", k + 1, n - k, p), 1.0)


def _binomial_sf(k: Expr, n: Expr, p: Expr) -> Expr:
    return below(k - n, 0, op("betainc", k + 1, n - k, p), 0.0)


def _failures_cdf(k: Expr, n: Expr, p: Expr) -> Expr:
    return op("betainc", n, k + 1, p)


def _count_quantile(inverse: str, cdf: Formula, q: Expr, n: Expr, p: Expr) -> Expr:
    """The least count whose `cdf` reaches q, from the real count at which it would."""
    q, n, p = (it.detached() for it in (q, n, p))
    near = op("rint", op(inverse, q, n, p))
    return below(cdf(near, n, p) - (q - _SLACK * op("minimum", q, 1 - q)), 0, near + 1, near)


# Each has a point at which it must agree with SciPy, in case a release gives the name another meaning.
_EXACT: dict[str, tuple[Formula, tuple[float, ...]]] = {
    "_beta_pdf": (_beta_density, (0.3, 2.5, 4)),
    "_beta_ppf": (lambda q, a, b: op("betaincinv", a, b, q), (0.3, 2.5, 4)),
    "_binom_pmf": (lambda k, n, p: op("exp", ln_binomial(k, n - k, p)), (2, 7, 0.4)),
    "_binom_cdf": (_binomial_cdf, (2, 7, 0.4)),
    "_binom_sf": (_binomial_sf, (2, 7, 0.4)),
    "_binom_ppf": (partial(_count_quantile, "bdtrik", _binomial_cdf), (0.3, 70, 0.4)),
    "_nbinom_pmf": (lambda k, n, p: op("exp", negative_binomial_logpmf(k, n, p)), (2, 7, 0.4)),
    "_nbinom_cdf": (_failures_cdf, (2, 7, 0.4)),
    "_nbinom_sf": (lambda k, n, p: op("betaincc", n, k + 1, p), (2, 7, 0.4)),
    "_nbinom_ppf": (partial(_count_quantile, "nbdtrik", _failures_cdf), (0.3, 70, 0.4)),
    "_hypergeom_pmf": (_hypergeometric_mass, (2, 7, 5, 20)),
    "_cauchy_ppf": (_cauchy_quantile, (0.3, 2, 5)),
    "_cauchy_isf": (lambda q, loc, scale: _cauchy_quantile(q, loc, -scale), (0.3, 2, 5)),
    "_kolmogp": (lambda x: op("kolmogorov_slope_x", x), (0.7,)),
    "_log1mexp": (ln_complement, (-0.7,)),
}
# These may be NaN where SciPy has a value.
_DECLINING: dict[str, tuple[Formula, tuple[float, ...]]] = {
    "_ncx2_pdf": (lambda x, df, nc: op("chndtr_slope_x", x, df, nc), (3, 2.5, 4)),
    "_ncx2_sf": (lambda x, df, nc: op("chndtrc", x, df, nc), (3, 2.5, 4)),
    "_ncf_pdf": (lambda x, dfn, dfd, nc: op("ncfdtr_slope_f", dfn, dfd, nc, x), (3, 2.5, 4, 1.5)),
    "_ncf_sf": (lambda x, dfn, dfd, nc: op("ncfdtrc", dfn, dfd, nc, x), (3, 2.5, 4, 1.5)),
    "_nct_pdf": (lambda x, df, nc: op("nctdtr_slope_t", df, nc, x), (3, 2.5, 4)),
    "_nct_sf": (lambda x, df, nc: op("nctdtr", df, -nc, -x), (3, 2.5, 4)),
    "_nct_isf": (lambda q, df, nc: -op("nctdtrit", df, -nc, q), (0.3, 2.5, 4)),
}


def _handler(
    ufunc: np.ufunc, formula: Formula, point: tuple[float, ...], may_decline: bool
) -> Callable[..., Any]:
    @cache
    def agrees() -> bool:
        (ours,) = compute([formula(*(Expr.number(it, float) for it in point))], [None], NUMPY)
        return math.isclose(ours, ufunc(*map(float, point)), rel_tol=1e-10)

    def handler(trace: NumpyTrace, *inputs: Any) -> Any:
        # Only a distribution's method discards the values for arguments that are not valid.
        if not (trace.is_tentative and agrees()):
            raise Unsupported
        result = trace.lazy(formula(*trace.exprs(*inputs, dtype=float)), True)
        if may_decline:
            confirm(trace, ufunc, inputs, [result])
        return result

    return handler


def register(ufuncs: ModuleType) -> None:
    for name, (formula, point) in (_EXACT | _DECLINING).items():
        ufunc = getattr(ufuncs, name, None)
        if isinstance(ufunc, np.ufunc) and (ufunc.nin, ufunc.nout) == (len(point), 1):
            HANDLERS[ufunc] = _handler(ufunc, formula, point, name in _DECLINING)
