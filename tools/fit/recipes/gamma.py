"""The gamma function and its relatives."""

from math import factorial

from flint import arb, fmpq

from tools.truth.incomplete_gamma import temme_coefficients

from ..forms import Constant, Grid, Grids, Piecewise, Polynomial, Values

# The pieces shrink toward the pole at 0. Each range fills its table's rows.
SINGLE_RANGE, DOUBLE_RANGE = (2.0**-8, 60000), (2.0**-6, 960)
GRIDS: Grids = {"single": Grid(SINGLE_RANGE, 0, 3, 5), "double": Grid(DOUBLE_RANGE, 0, 4, 9)}
DIGAMMA_ROOT = 1.4616321449683622


def ln_sqrt_2pi() -> arb:
    return (2 * arb.pi()).log() / 2


def stirling_remainder(x: arb) -> arb:
    return x.lgamma() - (x - 0.5) * x.log() + x - ln_sqrt_2pi()


def bernoulli(k: int) -> fmpq:
    """With B(1) = +1/2."""
    return fmpq.bernoulli(k) * (-1) ** k


FORMS = [
    Constant("LN_PI", lambda: arb.pi().log()),
    Constant("LN_SQRT_2PI", ln_sqrt_2pi),
    Constant("THIRD", lambda: arb(1) / 3),
    Piecewise("LN_GAMMA", "ln Γ(x).", arb.lgamma, zeros=(1, 2), **GRIDS),
    Piecewise("DIGAMMA", "ψ(x).", arb.digamma, zeros=(DIGAMMA_ROOT,), **GRIDS),
    Piecewise(
        "TRIGAMMA",
        "ψ'(x).",
        lambda x: arb(2).zeta(x),
        single=Grid(SINGLE_RANGE, 0, 3, 6),
        double=Grid(DOUBLE_RANGE, 0, 4, 10),
    ),
    Piecewise(
        "LN_FACTORIAL_RATIO",
        "ln Γ(1 + a) / a.",
        lambda a: (1 + a).lgamma() / a,
        Grid((-(2.0**-6), 1.5), 1, 5, 10),
        size=lambda a: arb(1),
    ),
    Piecewise(
        "POISSON_PEAK",
        "a^a e^-a / Γ(1 + a).",
        lambda a: (a * a.log() - a - (1 + a).lgamma()).exp(),
        Grid(DOUBLE_RANGE, 0, 4, 10),
    ),
    Polynomial(
        "STIRLING_REMAINDER",
        "x (ln Γ(x) - (x - 1/2) ln x + x - ln √(2π)), in 1/x², from x = 400.",
        lambda u: stirling_remainder(u.rsqrt()) * u.rsqrt(),
        (0.0, 400.0**-2),
        2,
    ),
    Polynomial(
        "DIGAMMA_REMAINDER",
        "x² (ln x - ψ(x) - 1/(2x)), in 1/x², from x = 32.",
        lambda u: (u.rsqrt().log() - u.rsqrt().digamma() - u.sqrt() / 2) / u,
        (0.0, 32.0**-2),
        3,
    ),
    Polynomial(
        "DEVIANCE_TAIL",
        "(μ - ln(1 + μ) - μ²/2 + μ³/3) / μ⁴.",
        lambda m: (m - m.log1p() - m**2 / 2 + m**3 / 3) / m**4,
        (-1 / 16, 1 / 16),
        10,
    ),
    Values(
        "BERNOULLI_WEIGHTS",
        "B(2j) / (2j)!, from j = 1.",
        lambda: [float(fmpq.bernoulli(2 * j) / factorial(2 * j)) for j in range(1, 12)],
    ),
    Values(
        "DIGAMMA_SERIES",
        "The asymptotic series of ln x - ψ(x), in 1/x.",
        lambda: [0.0, *(float(bernoulli(k) / k) for k in range(1, 17))],
    ),
    Values(
        "TRIGAMMA_SERIES",
        "The asymptotic series of ψ'(x), in 1/x.",
        lambda: [0.0, *(float(bernoulli(k)) for k in range(17))],
    ),
    Values(
        "TEMME",
        "The Taylor series of η / μ in η, where η²/2 = μ - ln(1 + μ).",
        lambda: [float(f) for f in temme_coefficients()[:25]],
    ),
]
