"""The Poisson weight's peak, a Gauss rule for tails that are nearly normal, and series of Γ, ψ and ζ."""

from functools import cache

from flint import arb, arb_mat, arb_poly, ctx

from ..forms import Constant, Grid, Piecewise, Series, Values

FOLDER = "stegun-gamma/src"
_NODES = 24


@cache
def _half_normal_rule() -> tuple[list[float], list[float]]:
    """Gauss's rule for the weight exp(-t²/2) on the positive axis, from its moments."""
    with ctx.workprec(1024):
        moments = [arb(2) ** (arb(k - 1) / 2) * (arb(k + 1) / 2).gamma() for k in range(2 * _NODES)]
        hankel = arb_mat([moments[row : row + _NODES] for row in range(_NODES)])
        lower = hankel.solve(arb_mat([[-moment] for moment in moments[_NODES:]]))
        roots = arb_poly([*lower.entries(), 1]).complex_roots(tol=2.0**-300)
        nodes = sorted((root.real.mid() for root in roots), key=float)
        powers = arb_mat([[node**k for node in nodes] for k in range(_NODES)])
        weights = powers.solve(arb_mat([[moment] for moment in moments[:_NODES]])).entries()
        return [float(node) for node in nodes], [float(weight) for weight in weights]


def _digamma_root() -> arb:
    root = arb("1.46163214496836")
    for _ in range(5):
        root = (root - root.digamma() / arb(2).zeta(root)).mid()
    return root


FORMS = [
    Constant("LN_2PI", lambda: (2 * arb.pi()).log()),
    Constant("NORMAL_PEAK", lambda: (2 * arb.pi()).rsqrt()),
    Constant("DIGAMMA_ROOT", _digamma_root),
    Constant("LN_3", lambda: arb(3).log()),
    Constant("LN_5", lambda: arb(5).log()),
    Constant("LN_7", lambda: arb(7).log()),
    Piecewise(
        "LN_PEAK",
        "ln(a^a e^-a / Γ(1 + a)).",
        lambda a: a * a.log() - a - (1 + a).lgamma(),
        Grid((0.125, 4096), 0, 4, 9),
        size=lambda a: arb(1),
    ),
    Series("DEVIANCE", "(μ - ln(1 + μ)) / μ².", lambda k: arb((-1) ** k) / (k + 2), 2, 8),
    Values("HALF_NORMAL_NODES", "Of Gauss's rule for exp(-t²/2) on t > 0.", lambda: _half_normal_rule()[0]),
    Values("HALF_NORMAL_WEIGHTS", "Of the same rule.", lambda: _half_normal_rule()[1]),
    Series(
        "LN_GAMMA_NEAR_TWO",
        "ln Γ(2 + w) / w.",
        lambda k: (-1) ** (k + 1) * arb(k + 1).zeta(2) / (k + 1) if k else arb(2).digamma(),
        1,
        19,
    ),
    Series(
        "DIGAMMA_NEAR_ROOT",
        "ψ(root + w) / w.",
        lambda k: (-1) ** k * arb(k + 2).zeta(_digamma_root()),
        1,
        16,
    ),
    Series(
        "DIGAMMA_FAR",
        "z² (ln z - 1/2z - ψ(z)), in 1/z².",
        lambda k: arb.bernoulli(2 * k + 2) / (2 * k + 2),
        0,
        13,
    ),
    Series("TRIGAMMA_FAR", "z³ (ψ'(z) - 1/z - 1/2z²), in 1/z².", lambda k: arb.bernoulli(2 * k + 2), 0, 13),
    Values(
        "BERNOULLI_RATIOS",
        "B(2k) / (2k)!, from k = 1.",
        lambda: [float(arb.bernoulli(2 * k) / arb.fac_ui(2 * k)) for k in range(1, 13)],
    ),
]
