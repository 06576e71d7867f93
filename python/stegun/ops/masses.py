"""Logarithms of probabilities, on float64 nodes, in forms where nothing large cancels or underflows."""

import math

from stegun._core import Expr

op = Expr.apply

LN_2, ROOT_HALF = math.log(2), math.sqrt(0.5)
# Under this, a probability is near enough to underflow that its logarithm is found another way.
_TINY = 1e-290
# From this count, five terms of Stirling's series are exact, and a plain sum of logarithms starts to cancel.
_MANY = 16.0
_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188)
# Under this |u|, the slopes of log1p(u) / u would cancel, and these terms of its series are exact.
_NEAR_ZERO, _LOG_SERIES = 1 / 32, [(-1) ** k / (k + 1) for k in range(14)]
_EXP_SERIES = [1 / math.factorial(k + 1) for k in range(10)]


def below(x: Expr, bound: float, under: Expr | float, otherwise: Expr | float) -> Expr:
    """One value where x is less than the bound, and another elsewhere."""
    return op("select", op("less", x, bound), under, otherwise)


def _polynomial(x: Expr, coefficients: tuple[float, ...] | list[float]) -> Expr:
    total = x * coefficients[-1] + coefficients[-2]
    for coefficient in reversed(coefficients[:-2]):
        total = total * x + coefficient
    return total


def ln_complement(ln_p: Expr) -> Expr:
    """ln(1 - p) (Mächler 2012)."""
    return below(ln_p, -LN_2, op("log1p", -op("exp", ln_p)), op("log", -op("expm1", ln_p)))


def ln_tail(p: Expr, complement: Expr, deep: Expr | None = None) -> Expr:
    """ln p, given 1 - p too, and perhaps the logarithm for where p underflows."""
    small = op("log", p) if deep is None else below(p, _TINY, deep, op("log", p))
    return below(p, 0.5, small, op("log1p", -complement))


def ln_failure(hazard: Expr, ln_hazard: Expr) -> Expr:
    """ln(1 - exp(-hazard))."""
    return below(hazard, _TINY, ln_hazard, ln_complement(-hazard))


def pareto_hazard(x: Expr, c: Expr) -> Expr:
    """log1p(c x) / c, which is smooth through c = 0."""
    u = op("chain", c, x)
    return below(op("absolute", u), _NEAR_ZERO, x * _polynomial(u, _LOG_SERIES), op("log1p", u) / c)


def pareto_excess(hazard: Expr, c: Expr) -> Expr:
    """Its inverse, expm1(c hazard) / c."""
    u = op("chain", c, hazard)
    return below(op("absolute", u), _NEAR_ZERO, hazard * _polynomial(u, _EXP_SERIES), op("expm1", u) / c)


def ln_beta_by_odds(a: Expr, b: Expr, odds: Expr) -> Expr:
    """ln I(x; a, b), where x / (1 - x) is given."""
    return below(
        odds, 1, op("log_betainc", a, b, odds / (1 + odds)), op("log_betaincc", b, a, 1 / (1 + odds))
    )


def ln_normal_between(a: Expr, b: Expr) -> Expr:
    """The logarithm of a standard normal variable's chance of lying between a and b."""
    low, high = below(-a, 0, -b, a), below(-a, 0, -a, b)
    top, beyond = op("log_ndtr", high), op("ndtr", low) + op("ndtr", -high)
    within = 0.5 * (op("erf", high * ROOT_HALF) - op("erf", low * ROOT_HALF))
    central = below(beyond, 0.5, op("log1p", -beyond), op("log", within))
    return below(high, -0.5, top + ln_complement(op("log_ndtr", low) - top), central)


def _ln_peak(k: Expr) -> Expr:
    """ln(k^k e^-k / k!), for many."""
    return -0.5 * op("log", math.tau * k) - _polynomial(1 / op("square", k), _STIRLING) / k


def _ln_poisson_of_many(k: Expr, mean: Expr) -> Expr:
    """The saddle-point form (Loader 2000)."""
    return _ln_peak(k) - op("kl_div", k, mean)


def ln_poisson(k: Expr, mean: Expr) -> Expr:
    return below(k, _MANY, op("xlogy", k, mean) - op("gammaln", k + 1) - mean, _ln_poisson_of_many(k, mean))


def ln_binomial(wins: Expr, losses: Expr, p: Expr) -> Expr:
    """The logarithm of the chance of so many wins and losses, which need not be whole, in any order."""
    trials, fewer = wins + losses, op("minimum", wins, losses)
    ways = -op("log1p", trials) - op("betaln", wins + 1, losses + 1)
    # With no wins or no losses that is only rounding error, but it has a slope.
    ways = op("select", op("equal", fewer, 0.0), ways - ways.detached(), ways)
    many = _ln_poisson_of_many(wins, trials * p) + _ln_poisson_of_many(losses, trials * (1 - p))
    return below(
        fewer, _MANY, ways + op("xlogy", wins, p) + op("xlog1py", losses, -p), many - _ln_peak(trials)
    )
