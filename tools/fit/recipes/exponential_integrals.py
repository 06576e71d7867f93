"""Exponential, sine and cosine integrals, the dilogarithm, and Lambert's W at its branch point."""

from fractions import Fraction
from functools import cache

from flint import acb, arb

from ..forms import Constant, Grid, Piecewise, Series

FOLDER = "stegun-integrals/src/exponential"
_GRID = Grid((2.0**-4, 760), offset=0, bits=3, degree=11)
_AUXILIARY_GRID = Grid((2, 256), offset=0, bits=3, degree=11)
EI_ZERO = 0.3725074107813666


def scaled_e1(z: acb) -> acb:
    return z.hypgeom_u(1, 1)


@cache
def branch_term(k: int) -> Fraction:
    """The coefficient of p^k in W (Corless et al., On the Lambert W function, 1996, 4.23 and 4.24)."""
    if k < 2:
        return Fraction(2 * k - 1)

    def convolved(n: int) -> Fraction:
        if n < 2:
            return Fraction(2 - 3 * n)
        return sum((branch_term(j) * branch_term(n + 1 - j) for j in range(2, n)), Fraction(0))

    inner = branch_term(k - 2) / 2 + convolved(k - 2) / 4
    return Fraction(k - 1, k + 1) * inner - convolved(k) / 2 - branch_term(k - 1) / (k + 1)


FORMS = [
    Constant("E", arb.const_e),
    Constant("ZETA_2", lambda: arb.pi() ** 2 / 6),
    Series("ENTIRE", "(Ei(x) - γ - ln x) / x.", lambda k: 1 / (arb.fac_ui(k + 1) * (k + 1)), 0, 9),
    Piecewise("SCALED_E1", "e^x E₁(x).", lambda x: scaled_e1(acb(x)).real, _GRID),
    Piecewise("SCALED_EI", "e^-x Ei(x).", lambda x: (-x).exp() * x.ei(), _GRID, zeros=[EI_ZERO]),
    Series("SHI_OVER_X", "Shi(x) / x, in x².", lambda k: 1 / (arb.fac_ui(2 * k + 1) * (2 * k + 1)), 2, 12),
    Series(
        "CHI_REST",
        "(Chi(x) - γ - ln x) / x², in x².",
        lambda k: 1 / (arb.fac_ui(2 * k + 2) * (2 * k + 2)),
        2,
        12,
    ),
    Piecewise(
        "SINE_F", "The auxiliary f of Si and Ci.", lambda x: -scaled_e1(acb(0, x)).imag, _AUXILIARY_GRID
    ),
    Piecewise("SINE_G", "Their auxiliary g.", lambda x: scaled_e1(acb(0, x)).real, _AUXILIARY_GRID),
    Series(
        "DILOGARITHM",
        "(Li₂(1 - e^-u) - u + u²/4) / u³, in u².",
        lambda k: arb.bernoulli(2 * k + 2) / arb.fac_ui(2 * k + 3),
        0,
        11,
    ),
    Series(
        "BESIDE_BRANCH_POINT",
        "W, in p = √(2ez + 2).",
        lambda k: arb(branch_term(k).numerator) / branch_term(k).denominator,
        0,
        36,
    ),
]
