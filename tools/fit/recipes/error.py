"""Relatives of the error function: Faddeeva's, Dawson's, Fresnel's and Owen's."""

from collections.abc import Callable

from flint import acb, arb

from ..forms import Constant, Grid, Piecewise, Polynomial, Series, Values
from ..minimax import evaluate

FOLDER = "stegun-integrals/src/error"
STEP, NODES = 15 / 32, 15
DAWSON_STOP, FRESNEL_STOP = 28.0, 16.0
DAWSON_PEAK = 0.9241388730045918


def dawson(x: arb) -> arb:
    return x * (-x * x).hypgeom_1f1(1, 1.5)


def dawson_slope(x: arb) -> arb:
    return (-x * x).hypgeom_1f1(1, 0.5)


def auxiliary(x: arb) -> acb:
    """g + if (DLMF 7.5.10)."""
    z = acb(1, -1) * arb.const_sqrt_pi() / 2 * x
    return acb(1, 1) / 2 * (z * z).exp() * z.erfc()


def fresnel_term(k: int, is_sine: bool) -> arb:
    power = 2 * k + is_sine
    return (-1) ** k * (arb.pi() / 2) ** power / (arb.fac_ui(power) * (2 * power + 1))


def trapezoid_weight(node: float) -> float:
    return float(evaluate(lambda: (-(arb(node) ** 2)).exp() * STEP / arb.pi() * (2 if node else 1)))


def half_rule(count: int, column: int) -> Callable[[], list[float]]:
    """The squares of the positive nodes of Gauss and Legendre's rule, or their weights."""

    def entry(k: int) -> arb:
        node, weight = arb.legendre_p_root(2 * count, k, weight=True)
        return (node * node, weight)[column]

    return lambda: [float(evaluate(lambda k=k: entry(k))) for k in range(count)]


FORMS = [
    Constant("FRAC_1_SQRT_2", lambda: arb(2).rsqrt()),
    Constant("FRAC_1_PI", lambda: 1 / arb.pi()),
    Constant("FRAC_2_SQRT_PI", lambda: 2 / arb.const_sqrt_pi()),
    Values("STEP", "The spacing h of the trapezoidal rule.", lambda: STEP),
    Values(
        "TRAPEZOID",
        "2h exp(-t²) / π at t = kh, and at t = (k + 1/2) h. The weight at 0 is halved.",
        lambda: [[trapezoid_weight((k + shift) * STEP) for shift in (0, 0.5)] for k in range(NODES)],
    ),
    Series(
        "ERF_OVER_Z",
        "erf(z) / z, in z².",
        lambda k: (-1) ** k * 2 / (arb.const_sqrt_pi() * arb.fac_ui(k) * (2 * k + 1)),
        1,
        19,
    ),
    Piecewise("DAWSON_OVER_X", "D(x) / x.", lambda x: dawson(x) / x, Grid((0, DAWSON_STOP), 2, 5, 9)),
    Piecewise("DAWSON_SLOPE", "D'(x).", dawson_slope, Grid((0, DAWSON_STOP), 2, 4, 12), zeros=[DAWSON_PEAK]),
    Polynomial(
        "DAWSON_FAR",
        "-2x² D'(x), in 1/x².",
        lambda u: -2 * dawson_slope(u.rsqrt()) / u,
        (0.0, DAWSON_STOP**-2),
        6,
    ),
    Series("FRESNEL_SINE", "S(x) / x³, in x⁴.", lambda k: fresnel_term(k, True), 2, 12),
    Series("FRESNEL_COSINE", "C(x) / x, in x⁴.", lambda k: fresnel_term(k, False), 2, 12),
    Piecewise("FRESNEL_F", "Fresnel's f.", lambda x: auxiliary(x).imag, Grid((1, FRESNEL_STOP), 0, 3, 10)),
    Piecewise("FRESNEL_G", "Fresnel's g.", lambda x: auxiliary(x).real, Grid((1, FRESNEL_STOP), 0, 3, 12)),
    Values("SHORT_SQUARES", "The squares of half the nodes of a Gaussian rule.", half_rule(14, 0)),
    Values("SHORT_WEIGHTS", "Their weights.", half_rule(14, 1)),
    Values("LONG_SQUARES", "The same for a longer rule.", half_rule(23, 0)),
    Values("LONG_WEIGHTS", "Their weights.", half_rule(23, 1)),
]
