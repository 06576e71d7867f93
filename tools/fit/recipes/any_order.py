"""Bessel functions of any order: Debye's polynomials, Weniger's weights, and what starts Temme's series."""

from fractions import Fraction
from functools import cache
from math import comb, factorial, prod

from flint import arb, arb_series, ctx

from ..forms import Constant, Series, Values

FOLDER = "stegun-bessel/src/methods"

_DEBYE_TERMS = 19
_WENIGER_DEGREE = 18


def _debye() -> list[float]:
    """U_k(p) / p^k has degree k in p² (DLMF 10.41.9)."""
    row = [Fraction(1)]
    rows: list[float] = []
    for k in range(_DEBYE_TERMS):
        following = [Fraction(0)] * (k + 2)
        for j, coefficient in enumerate(row):
            power = k + 2 * j
            following[j] += coefficient * (Fraction(power, 2) + Fraction(1, 8 * (power + 1)))
            following[j + 1] -= coefficient * (Fraction(power, 2) + Fraction(5, 8 * (power + 3)))
        row = following
        rows += map(float, row)
    return rows


def _weniger() -> list[float]:
    k = _WENIGER_DEGREE
    return [(-1) ** j * comb(k, j) * prod(range(j + 2, j + k + 1)) / factorial(k) for j in range(k + 1)]


@cache
def _reciprocal_gamma() -> list[arb]:
    """The Taylor coefficients of 1 / Γ(1 + μ)."""
    cap, ctx.cap = ctx.cap, 32
    try:
        with ctx.workprec(600):
            return list(arb_series([1, 1]).rgamma().coeffs())
    finally:
        ctx.cap = cap


FORMS = [
    Constant("FRAC_2_PI", lambda: 2 / arb.pi()),
    Constant("SQRT_HALF_PI", lambda: (arb.pi() / 2).sqrt()),
    Constant("FRAC_2_SQRT_PI", lambda: 2 / arb.const_sqrt_pi()),
    Constant("FRAC_1_SQRT_2PI", lambda: 1 / (2 * arb.pi()).sqrt()),
    Constant("SQRT_3", lambda: arb(3).sqrt()),
    Constant("AI_AT_ZERO", lambda: arb(0).airy_ai()),
    Constant("AI_PRIME_AT_ZERO", lambda: arb(0).airy_ai(derivative=1)),
    Values("DEBYE", "The k + 1 coefficients of U_k(p) / p^k in p², for each k from 1 in turn.", _debye),
    Values("WENIGER", "The weights of the partial sums in Weniger's δ transformation, with β = 2.", _weniger),
    Series(
        "RGAMMA_EVEN", "The even part of 1 / Γ(1 + μ), in μ².", lambda k: _reciprocal_gamma()[2 * k], 4, 13
    ),
    Series(
        "RGAMMA_ODD",
        "The odd part of 1 / Γ(1 + μ), over μ, in μ².",
        lambda k: _reciprocal_gamma()[2 * k + 1],
        4,
        13,
    ),
    Series(
        "VERSINE",
        "(1 - cos πμ) / μ², in μ².",
        lambda k: (-1) ** k * arb.pi() ** (2 * k + 2) / arb.fac_ui(2 * k + 2),
        4,
        13,
    ),
]
