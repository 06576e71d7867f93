"""The incomplete beta function, the logarithms and inverses of it and of the incomplete gamma function."""

import math
from collections.abc import Sequence

import numpy as np
from flint import arb, ctx
from numpy.random import Generator

from .cumulative import blurred, distribution, inverse
from .definition import POSITIVE, UNIT, Formula, Real, Truth
from .parametric import Draw, Region, apart, either, even, regions, spread

_MAX_LEVELS = 100_000


def beta_weight(a: arb, b: arb, x: arb, y: arb) -> arb:
    """x^a y^b / (a B(a, b))."""
    with ctx.extraprec(64):
        return (a * x.log() + b * y.log() + (a + b).lgamma() - (a + 1).lgamma() - b.lgamma()).exp()


def gamma_weight(a: arb, x: arb) -> arb:
    """x^a e^-x / Γ(a + 1)."""
    with ctx.extraprec(64):
        return (a * x.log() - x - (a + 1).lgamma()).exp()


def _fraction(first: arb, terms: Formula) -> arb:
    """first + a(1) / (b(1) + ..) by Lentz's method, where `terms(k)` is (a(k), b(k))."""
    value, upper, lower, tolerance = first, first, arb(0), arb(2) ** -ctx.prec
    was_small = False
    with ctx.extraprec(128):  # under a large shape, each denominator cancels
        for k in range(1, _MAX_LEVELS):
            a, b = terms(k)
            upper, lower = (b + a / upper).mid(), (1 / (b + a * lower)).mid()
            value = (value * (change := upper * lower)).mid()
            if (is_small := abs(change - 1) < tolerance) and was_small:
                return value
            was_small = is_small
    raise ArithmeticError("the continued fraction does not converge")


def beta_tails(a: arb, b: arb, x: arb, y: arb) -> tuple[arb, arb]:
    """I(x; a, b) and its complement, where y is 1 - x (DLMF 8.17.22)."""
    if x * (b + 1) > y * (a + 1):
        upper, lower = beta_tails(b, a, y, x)
        return lower, upper

    def terms(k: int) -> tuple[arb, int]:
        m, shape = k // 2, a + k
        return (-(a + m) * (a + b + m) if k % 2 else m * (b - m)) * x / ((shape - 1) * shape), 1

    lower = beta_weight(a, b, x, y) / blurred(_fraction(arb(1), terms), 36)
    return lower, 1 - lower


def gamma_tails(a: arb, x: arb) -> tuple[arb, arb]:
    """P and Q (DLMF 8.9.1, 8.9.2). Where x is small the second fraction is slow, and Q is a complement."""
    if x > a and x > 20:
        upper = (
            a
            * gamma_weight(a, x)
            / blurred(_fraction(x + 1 - a, lambda k: (k * (a - k), x - a + (2 * k + 1))))
        )
        return 1 - upper, upper

    def terms(k: int) -> tuple[arb, arb]:
        return (-(a + k // 2) if k % 2 else k // 2) * x, a + k

    lower = a * gamma_weight(a, x) / blurred(_fraction(a, terms))
    return lower, 1 - lower


def odds_tails(a: arb, b: arb, odds: arb) -> tuple[arb, arb]:
    return beta_tails(a, b, odds / (1 + odds), 1 / (1 + odds))


def share_tails(a: arb, b: arb, x: arb) -> tuple[arb, arb] | None:
    return beta_tails(a, b, x, 1 - x) if 0 < x < 1 else None


def positive_tails(a: arb, x: arb) -> tuple[arb, arb] | None:
    return gamma_tails(a, x) if x > 0 else None


def expit(u: arb) -> arb:
    return 1 / (1 + (-u).exp())


def near_one(rng: Generator, count: int) -> np.ndarray:
    return 1 - spread(1e-15, 0.1)(rng, count)


def deviations(rng: Generator, count: int) -> np.ndarray:
    return rng.uniform(-1, 1, count) * rng.choice([1, 4, 12], count)


def about_beta_mean(first: Draw, second: Draw) -> Region:
    def draw(rng: Generator, count: int) -> Sequence[np.ndarray]:
        a, b = first(rng, count), second(rng, count)
        odds = a / b * np.exp(deviations(rng, count) * np.sqrt(1 / (a + 1) + 1 / (b + 1)))
        return a, b, odds / (1 + odds)

    return draw


def about_gamma_mean(shapes: Draw) -> Region:
    def draw(rng: Generator, count: int) -> Sequence[np.ndarray]:
        a = shapes(rng, count)
        return a, a * np.exp(deviations(rng, count) / np.sqrt(a + 1))

    return draw


SHAPE, CHANCE = Real((0, 50), POSITIVE), Real(UNIT, UNIT)
USUAL, WIDE = spread(0.3, 50), spread(1e-2, 1e4)
CHANCES = either(even(0, 1), spread(1e-37, 0.1), near_one)

_BETA = (
    apart(USUAL, USUAL, even(0, 1)),
    about_beta_mean(spread(1, 1e5), spread(1, 1e5)),
    apart(spread(1e-4, 1e4), spread(1e-4, 1e4), either(CHANCES, spread(1e-300, 1e-30))),
    apart(spread(1e-20, 1), spread(1e-20, 100), CHANCES),
    about_beta_mean(USUAL, spread(1e3, 1e12)),
)
_GAMMA = (
    apart(USUAL, spread(0.03, 100)),
    about_gamma_mean(spread(1, 1e5)),
    apart(spread(1e-4, 1e4), either(spread(1e-30, 1e8), spread(1e-300, 1e30))),
    apart(spread(1e-20, 1), spread(1e-6, 30)),
)
_GAMMA_QUANTILES = apart(USUAL, even(0, 1)), apart(WIDE, CHANCES), apart(WIDE, spread(1e-300, 1e-30))


def _beta_quantile(upper: bool) -> Truth:
    return inverse(
        lambda a, b, u: odds_tails(a, b, u.exp()),
        expit,
        lambda a, b: math.log(a / b),
        [SHAPE, SHAPE, CHANCE],
        apart(USUAL, USUAL, even(0, 1)),
        apart(WIDE, WIDE, CHANCES),
        apart(WIDE, spread(1, 1e8), either(CHANCES, spread(1e-300, 1e-30))),
        upper=upper,
    )


def _curvature(function: Formula, a: arb) -> arb:
    step = a.min(arb(1)).mid() * arb(2) ** -50
    with ctx.extraprec(150):
        return (function(a + step) - 2 * function(a) + function(a - step)) / (step * step)


def _gammainc_curvature(a: arb, x: arb) -> arb | None:
    upper = bool(x > a)
    return (-1) ** upper * _curvature(lambda shape: gamma_tails(shape, x)[upper], a) if x > 0 else None


_QUANTILE = inverse(
    lambda a, u: gamma_tails(a, u.exp()), arb.exp, math.log, [SHAPE, CHANCE], *_GAMMA_QUANTILES
)


def _gammaincinv_curvature(a: arb, p: arb) -> arb | None:
    """The quantile at a neighbouring shape comes from Newton's steps on that at a."""
    assert callable(_QUANTILE.value)
    if (x := _QUANTILE.value(a, p)) is None:
        return None

    def quantile(shape: arb) -> arb:
        u = x.log().mid()
        for _ in range(4):
            u = (u - (gamma_tails(shape, u.exp())[0] - p) / (shape * gamma_weight(shape, u.exp()))).mid()
        return blurred(u.exp(), 80)

    with ctx.extraprec(64):
        return _curvature(quantile, a)


TRUTHS = {
    "betainc": distribution(share_tails, [SHAPE, SHAPE, CHANCE], *_BETA),
    "betaincc": distribution(share_tails, [SHAPE, SHAPE, CHANCE], *_BETA, upper=True),
    "log_betainc": distribution(share_tails, [SHAPE, SHAPE, CHANCE], *_BETA, log=True),
    "log_betaincc": distribution(share_tails, [SHAPE, SHAPE, CHANCE], *_BETA, upper=True, log=True),
    "log_gammainc": distribution(positive_tails, [SHAPE, SHAPE], *_GAMMA, log=True),
    "log_gammaincc": distribution(positive_tails, [SHAPE, SHAPE], *_GAMMA, upper=True, log=True),
    "betaincinv": _beta_quantile(upper=False),
    "betainccinv": _beta_quantile(upper=True),
    "gammainccinv": inverse(
        lambda a, u: gamma_tails(a, u.exp()),
        arb.exp,
        math.log,
        [SHAPE, CHANCE],
        *_GAMMA_QUANTILES,
        upper=True,
    ),
    "gammainc_curvature_a": Truth(
        _gammainc_curvature,
        [],
        [SHAPE, SHAPE],
        joint=regions(*_GAMMA[:2], apart(WIDE, WIDE)),
        only_joint=True,
    ),
    "gammaincinv_curvature_a": Truth(
        _gammaincinv_curvature, [], [SHAPE, CHANCE], joint=regions(*_GAMMA_QUANTILES[:2]), only_joint=True
    ),
}
