"""exp2, sinc and Lambert's W."""

from flint import arb

from ..forms import Constant, Grid, Piecewise, Polynomial

# The branch point's fits end at p = 1.05, which is x = -0.165.
P_GRID = Grid((0, 1.05), 1, 5, 10)


def of_p(p: arb) -> arb:
    return (p * p / 2 - 1) / arb.const_e()


FORMS = [
    Polynomial(
        "EXP2_GROWTH",
        "(2^f - 1) / f.",
        lambda f: (2**f - 1) / f,
        (-0.5, 0.5),
        single=5,
        double=10,
        size=lambda f: 2**f / f,
    ),
    Piecewise(
        "SINC", "sinc(x).", arb.sinc_pi, single=Grid((0, 0.5), 0.75, 2, 5), double=Grid((0, 0.5), 1, 4, 8)
    ),
    Piecewise(
        "SINC_SLOPE_OVER_X",
        "The derivative of sinc, over x.",
        lambda x: (x.cos_pi() - x.sinc_pi()) / (x * x),
        single=Grid((0, 1), 1, 3, 5),
        double=Grid((0, 1), 1, 3, 10),
    ),
    Constant("FRAC_1_E", lambda: 1 / arb.const_e()),
    Constant("TWO_E", lambda: 2 * arb.const_e()),
    Piecewise("LAMBERT_OF_P", "W₀, in p.", lambda p: of_p(p).lambertw(), P_GRID),
    Piecewise("LAMBERT_LOWER_OF_P", "W₋₁, in p.", lambda p: of_p(p).lambertw(-1), P_GRID),
    Piecewise("LAMBERT_OVER_X", "W₀(x) / x.", lambda x: x.lambertw() / x, Grid((-0.17, 32), 0.375, 4, 10)),
    Piecewise("LAMBERT_OF_LOG", "W₀(e^t).", lambda t: t.exp().lambertw(), Grid((3.4, 710), 0, 3, 10)),
    Piecewise(
        "LAMBERT_LOWER_OF_LOG",
        "W₋₁(-e^-t).",
        lambda t: (-(-t).exp()).lambertw(-1),
        Grid((1.75, 745), -1, 3, 10),
    ),
]
