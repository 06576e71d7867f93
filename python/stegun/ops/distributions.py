"""Formulas for the most used distributions, where SciPy's lose their digits or their slopes.

They go by SciPy's names and take float64 nodes: a point inside the support, in standard form, and the shapes.
"""

import math
from collections.abc import Callable

from stegun._core import Expr
from stegun.ops.masses import (
    LN_2,
    ROOT_HALF,
    below,
    ln_beta_by_odds,
    ln_binomial,
    ln_complement,
    ln_failure,
    ln_normal_between,
    ln_poisson,
    ln_tail,
    pareto_excess,
    pareto_hazard,
)
from stegun.ops.normal import ln_density

op = Expr.apply

Formula = Callable[..., Expr]

# Under this many trials a plain sum of logarithms, which is quicker, is within about 1e-13.
_FEW_TRIALS = 100


def _exp(formula: Formula) -> Formula:
    return lambda *args: op("exp", formula(*args))


def _mirrored(formula: Formula) -> Formula:
    return lambda z, *shapes: formula(-z, *shapes)


def _student_logcdf(z: Expr, df: Expr) -> Expr:
    tail, a = op("stdtr", df, below(z, 0, z, -z)), 0.5 * df
    half = Expr.number(0.5, "float64")
    # The first term of the series, for where the square would overflow.
    farthest = a * (op("log", df) - 2 * op("log", -z)) - op("log", a) - op("betaln", a, half)
    deep = below(z, -1e150, farthest, ln_beta_by_odds(a, half, df / op("square", z))) - LN_2
    deep = below(df, math.inf, deep, op("log_ndtr", z))
    return below(z, 0, ln_tail(tail, 1 - tail, deep), op("log1p", -tail))


def _ratio_logcdf(z: Expr, dfn: Expr, dfd: Expr) -> Expr:
    deep = ln_beta_by_odds(0.5 * dfn, 0.5 * dfd, z * (dfn / dfd))
    return ln_tail(op("fdtr", dfn, dfd, z), op("fdtrc", dfn, dfd, z), deep)


def _ratio_logsf(z: Expr, dfn: Expr, dfd: Expr) -> Expr:
    deep = ln_beta_by_odds(0.5 * dfd, 0.5 * dfn, dfd / dfn / z)
    return ln_tail(op("fdtrc", dfn, dfd, z), op("fdtr", dfn, dfd, z), deep)


def _laplace_logcdf(z: Expr) -> Expr:
    return below(z, 0, z - LN_2, op("log1p", -0.5 * op("exp", -z)))


def _truncated_logpdf(z: Expr, a: Expr, b: Expr) -> Expr:
    return ln_density(z) - ln_normal_between(a, b)


def _truncated_ln_share(z: Expr, a: Expr, b: Expr) -> Expr:
    return ln_normal_between(a, z) - ln_normal_between(a, b)


def _truncated_logcdf(z: Expr, a: Expr, b: Expr) -> Expr:
    share = _truncated_ln_share(z, a, b)
    return below(share, -0.1, share, op("log1p", -op("exp", _truncated_ln_share(-z, -b, -a))))


def _truncated_ppf(q: Expr, a: Expr, b: Expr) -> Expr:
    """It counts from the end whose tail is the smaller."""
    is_low = op("less", a, 0.0)
    beyond = op("log_ndtr", op("select", is_low, a, -b))
    within = op("select", is_low, op("log", q), op("log1p", -q)) + ln_normal_between(a, b)
    return op("select", is_low, score := op("ndtri_exp", op("logaddexp", beyond, within)), -score)


def _extreme_logpdf(z: Expr, c: Expr) -> Expr:
    y = -pareto_hazard(z, -c)
    # At an end SciPy's density is 0, unless c is 1 there.
    inner = op("chain", 1 - c, y) - op("exp", y)
    return op("select", op("logical_or", op("isfinite", y), op("isfinite", inner)), inner, -math.inf)


def _extreme_logcdf(z: Expr, c: Expr) -> Expr:
    return -op("exp", -pareto_hazard(z, -c))


def _extreme_quantile(minus_ln_p: Expr, c: Expr) -> Expr:
    return pareto_excess(-op("log", minus_ln_p), -c)


def _excess_logpdf(z: Expr, c: Expr) -> Expr:
    return -op("chain", 1 + c, pareto_hazard(z, c))


def _passage_logsf(z: Expr, mu: Expr) -> Expr:
    """Far above the mean, the two normal tails share their Gaussian factor."""
    u, v = ((z / mu + shift) / op("sqrt", z) for shift in (-1, 1))
    first = op("log_ndtr", -u)
    near = first + ln_complement(2 / mu + op("log_ndtr", -v) - first)
    ratio = op("erfcx", v * ROOT_HALF) / op("erfcx", u * ROOT_HALF)
    far = below(z / mu, 1e8, op("log1p", -ratio), op("log", 2 * mu / z))
    return below(u, 1, near, first + far)


def _skew_logpdf(z: Expr, a: Expr) -> Expr:
    return LN_2 + ln_density(z) + op("log_ndtr", op("chain", a, z))


def negative_binomial_logpmf(k: Expr, n: Expr, p: Expr) -> Expr:
    return ln_binomial(n, k, p) - op("log1p", k / n)


def _binomial_logpmf(k: Expr, n: Expr, p: Expr) -> Expr:
    ways = op("gammaln", n + 1) - (op("gammaln", k + 1) + op("gammaln", n - k + 1))
    return below(
        n, _FEW_TRIALS, ways + op("xlogy", k, p) + op("xlog1py", n - k, -p), ln_binomial(k, n - k, p)
    )


def _failures_logpmf(k: Expr, n: Expr, p: Expr) -> Expr:
    ways = op("gammaln", n + k) - op("gammaln", n) - op("gammaln", k + 1)
    plain = ways + n * op("log", p) + op("xlog1py", k, -p)
    return below(n + k, _FEW_TRIALS, plain, negative_binomial_logpmf(k, n, p))


def _following(k: Expr) -> Expr:
    return op("floor", k) + 1


_GAMMA: dict[str, Formula] = {
    "logcdf": lambda z, a: op("log_gammainc", a, z),
    "logsf": lambda z, a: op("log_gammaincc", a, z),
}
FORMULAS: dict[str, dict[str, Formula]] = {
    "gamma": _GAMMA,
    "erlang": _GAMMA,
    "chi2": {
        "logcdf": lambda z, df: op("log_gammainc", 0.5 * df, 0.5 * z),
        "logsf": lambda z, df: op("log_gammaincc", 0.5 * df, 0.5 * z),
    },
    "invgamma": {
        "logcdf": lambda z, a: op("log_gammaincc", a, 1 / z),
        "logsf": lambda z, a: op("log_gammainc", a, 1 / z),
    },
    "beta": {
        "logcdf": lambda z, a, b: op("log_betainc", a, b, z),
        "logsf": lambda z, a, b: op("log_betaincc", a, b, z),
    },
    "t": {"logcdf": _student_logcdf, "logsf": _mirrored(_student_logcdf)},
    "f": {"logcdf": _ratio_logcdf, "logsf": _ratio_logsf},
    "laplace": {
        "logpdf": lambda z: -op("absolute", z) - LN_2,
        "logcdf": _laplace_logcdf,
        "logsf": _mirrored(_laplace_logcdf),
    },
    "halfnorm": {
        "logsf": lambda z: below(z, 1, op("log1p", -op("erf", z * ROOT_HALF)), op("log_ndtr", -z) + LN_2),
        "ppf": lambda q: math.sqrt(2) * op("erfinv", q),
    },
    "truncnorm": {
        "pdf": _exp(_truncated_logpdf),
        "logpdf": _truncated_logpdf,
        "cdf": _exp(_truncated_ln_share),
        "sf": lambda z, a, b: op("exp", _truncated_ln_share(-z, -b, -a)),
        "logcdf": _truncated_logcdf,
        "logsf": lambda z, a, b: _truncated_logcdf(-z, -b, -a),
        "ppf": _truncated_ppf,
        "isf": lambda q, a, b: -_truncated_ppf(q, -b, -a),
    },
    "skewnorm": {"pdf": _exp(_skew_logpdf), "logpdf": _skew_logpdf},
    "weibull_min": {"logcdf": lambda z, c: ln_failure(op("power", z, c), c * op("log", z))},
    "rayleigh": {"logcdf": lambda z: ln_failure(0.5 * op("square", z), 2 * op("log", z) - LN_2)},
    "gumbel_r": {"logsf": lambda z: ln_failure(op("exp", -z), -z)},
    "genextreme": {
        "pdf": _exp(_extreme_logpdf),
        "logpdf": _extreme_logpdf,
        "cdf": _exp(_extreme_logcdf),
        "logcdf": _extreme_logcdf,
        "sf": lambda z, c: -op("expm1", _extreme_logcdf(z, c)),
        "logsf": lambda z, c: ln_failure(op("exp", y := -pareto_hazard(z, -c)), y),
        "ppf": lambda q, c: _extreme_quantile(-op("log", q), c),
        "isf": lambda q, c: _extreme_quantile(-op("log1p", -q), c),
    },
    "genpareto": {
        "pdf": _exp(_excess_logpdf),
        "logpdf": _excess_logpdf,
        "logcdf": lambda z, c: ln_complement(-pareto_hazard(z, c)),
        "logsf": lambda z, c: -pareto_hazard(z, c),
        "cdf": lambda z, c: -op("expm1", -pareto_hazard(z, c)),
        "sf": lambda z, c: op("exp", -pareto_hazard(z, c)),
        "ppf": lambda q, c: pareto_excess(-op("log1p", -q), c),
        "isf": lambda q, c: pareto_excess(-op("log", q), c),
    },
    "pareto": {
        "logpdf": lambda z, b: op("log", b) - (b + 1) * op("log", z),
        "cdf": lambda z, b: -op("expm1", -b * op("log", z)),
        "logcdf": lambda z, b: ln_complement(-b * op("log", z)),
        "logsf": lambda z, b: -b * op("log", z),
    },
    "invgauss": {"sf": _exp(_passage_logsf), "logsf": _passage_logsf},
    "poisson": {
        "pmf": _exp(ln_poisson),
        "logpmf": ln_poisson,
        "logcdf": lambda k, mu: op("log_gammaincc", _following(k), mu),
        "logsf": lambda k, mu: op("log_gammainc", _following(k), mu),
    },
    "bernoulli": {
        "pmf": lambda k, p: below(k, 1, 1 - p, p),
        "logpmf": lambda k, p: below(k, 1, op("log1p", -p), op("log", p)),
        "cdf": lambda k, p: 1 - p,
        "sf": lambda k, p: p,
    },
    "binom": {
        "logpmf": _binomial_logpmf,
        "logcdf": lambda k, n, p: op("log_betaincc", _following(k), n - op("floor", k), p),
        "logsf": lambda k, n, p: op("log_betainc", _following(k), n - op("floor", k), p),
    },
    "nbinom": {
        "logpmf": _failures_logpmf,
        "logcdf": lambda k, n, p: op("log_betainc", n, _following(k), p),
        "logsf": lambda k, n, p: op("log_betaincc", n, _following(k), p),
    },
    "geom": {"pmf": lambda k, p: p * op("exp", op("xlog1py", k - 1, -p))},
}
