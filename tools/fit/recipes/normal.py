"""Error functions and the normal distribution."""

from flint import arb

from ..forms import Constant, Grid, Grids, Piecewise, Polynomial, Values

# Each fit ends where its function has reached its limit, or underflowed.
ERFCX_GRIDS: Grids = {"single": Grid((0, 28), 2, 3, 6), "double": Grid((0, 28), 1, 6, 6)}
TAIL_GRIDS: Grids = {"single": Grid((0, 14.4), 1, 3, 5), "double": Grid((0, 39), 1, 6, 6)}
ERF_SEAM, ERF_STOP = 1.25, 4.0
EXCESS_CENTRE, ROOT_CENTRE = 0.75, 1.375  # these keep the rounding errors under a place
TAIL_FAR = {"single_interval": (0.0, 14.4**-2), "interval": (0.0, 39.0**-2)}


def erf_over_x(x: arb) -> arb:
    return x.erf() / x


def erfcx(x: arb) -> arb:
    return (x * x).exp() * x.erfc() if x < 16 else (x * x).hypgeom_u(0.5, 0.5) / arb.const_sqrt_pi()


def scaled_tail(a: arb) -> arb:
    return erfcx(a / arb(2).sqrt()) / 2


def sqrt_2pi() -> arb:
    return (2 * arb.pi()).sqrt()


def mills_ratio_far(u: arb) -> arb:
    """The tail over its leading term, at a = 1/sqrt(u)."""
    return scaled_tail(u.rsqrt()) * u.rsqrt() * sqrt_2pi()


def erfcx_curvature(x: arb) -> arb:
    return (2 + 4 * x * x) * erfcx(x) - 4 * x / arb.const_sqrt_pi()


def hazard_slope(a: arb) -> arb:
    hazard = 1 / (scaled_tail(a) * sqrt_2pi())
    return hazard * (hazard - a)


FORMS = [
    Constant("SQRT_2", lambda: arb(2).sqrt()),
    Constant("HALF_SQRT_PI", lambda: arb.const_sqrt_pi() / 2),
    Constant("FRAC_1_SQRT_PI", lambda: 1 / arb.const_sqrt_pi()),
    Constant("FRAC_1_SQRT_2PI", lambda: 1 / sqrt_2pi()),
    Constant("LN_SQRT_2PI", lambda: sqrt_2pi().log()),
    Piecewise("ERF_OVER_X", "erf(x) / x.", erf_over_x, Grid((0, 6), 4, 7, 6)),
    Values("ERF_ENDS", "Where the two f32 fits of erf end.", lambda: [ERF_SEAM, ERF_STOP]),
    Values("ERF_CENTRES", "Where they are expanded.", lambda: [EXCESS_CENTRE, ROOT_CENTRE]),
    Polynomial(
        "ERF_EXCESS",
        "erf(x) / x - 1, in x² less its centre.",
        lambda t: erf_over_x((t + EXCESS_CENTRE).sqrt()) - 1,
        (-EXCESS_CENTRE, ERF_SEAM**2 - EXCESS_CENTRE),
        double=None,
        single=7,
        size=lambda t: erf_over_x((t + EXCESS_CENTRE).sqrt()),
    ),
    Polynomial(
        "ERFC_ROOT",
        "The fourth root of erfc(x), in x less its centre.",
        lambda t: (t + ROOT_CENTRE).erfc().root(4),
        (ERF_SEAM - ROOT_CENTRE, ERF_STOP - ROOT_CENTRE),
        double=None,
        single=7,
        size=lambda t: 1 / (4 * (t + ROOT_CENTRE).erfc().root(4) ** 3),
    ),
    Piecewise("ERFCX", "exp(x²) erfc(x).", erfcx, **ERFCX_GRIDS),
    Piecewise(
        "ERFCX_SLOPE",
        "The derivative of erfcx.",
        lambda x: 2 * x * erfcx(x) - 2 / arb.const_sqrt_pi(),
        **ERFCX_GRIDS,
    ),
    Polynomial(
        "ERFCX_FAR",
        "(√π x erfcx(x) - 1) x², in 1/x².",
        lambda u: (mills_ratio_far(u / 2) - 1) / u,
        (0.0, 28.0**-2),
        single=2,
        double=5,
    ),
    Piecewise("ERFCX_CURVATURE", "The second derivative of erfcx.", erfcx_curvature, Grid((0, 28), 1, 4, 10)),
    Polynomial(
        "ERFCX_CURVATURE_FAR",
        "x³ times that, in 1/x².",
        lambda u: erfcx_curvature(u.rsqrt()) * u.rsqrt() / u,
        (0.0, 28.0**-2),
        6,
    ),
    Piecewise("SCALED_TAIL", "exp(a²/2) Φ(-a).", scaled_tail, **TAIL_GRIDS),
    Piecewise("LOG_SCALED_TAIL", "a²/2 + ln Φ(-a).", lambda a: scaled_tail(a).log(), **TAIL_GRIDS),
    Piecewise(
        "SCALED_LOG_NDTR",
        "exp(a²/2) ln Φ(a).",
        lambda a: (a * a / 2).exp() * (-(a / arb(2).sqrt()).erfc() / 2).log1p(),
        **TAIL_GRIDS,
    ),
    Polynomial(
        "LOG_TAIL_FAR",
        "a² ln(√(2π) a exp(a²/2) Φ(-a)), in 1/a².",
        lambda u: mills_ratio_far(u).log() / u,
        single=1,
        double=3,
        size=lambda u: 1 / (2 * u**2),
        **TAIL_FAR,
    ),
    Polynomial(
        "HAZARD_FAR",
        "a (φ(a) / Φ(-a) - a), in 1/a².",
        lambda u: (1 / mills_ratio_far(u) - 1) / u,
        single=2,
        double=4,
        size=lambda u: 1 / u,
        **TAIL_FAR,
    ),
    Piecewise("HAZARD_SLOPE", "The derivative of φ(a) / Φ(-a).", hazard_slope, Grid((0, 39), 1, 3, 11)),
    Polynomial(
        "HAZARD_SLOPE_FAR",
        "a² times that less 1, in 1/a².",
        lambda u: (hazard_slope(u.rsqrt()) - 1) / u,
        TAIL_FAR["interval"],
        5,
        size=lambda u: 1 / u,
    ),
    Piecewise(
        "ERFCINV_RATIO",
        "erfcinv(q) / (1 - q).",
        lambda q: q.erfcinv() / (1 - q),
        single=Grid((2.0**-8 * 1.125, 1), 0, 2, 6),
        double=Grid((2.0**-12, 1), 0, 4, 9),
    ),
    Piecewise(
        "ERFCINV_OF_LOG",
        "erfcinv(exp(-w)).",
        lambda w: (-w).exp().erfcinv(),
        single=Grid((5, 104), 0, 2, 6),
        double=Grid((8, 745), 0, 3, 10),
    ),
]
