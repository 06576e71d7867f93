"""NumPy's elementary functions."""

from flint import arb

from ..forms import Constant, Grid, Piecewise, Polynomial

FORMS = [
    Constant("LOG2_E", lambda: 1 / arb.const_log2()),
    Constant("LOG10_E", lambda: 1 / arb.const_log10()),
    Constant("THIRD", lambda: arb(1) / 3),
    Polynomial(
        "ARCSIN_TAIL",
        "(arcsin x - x) / x³, in x².",
        lambda u: (u.sqrt().asin() / u.sqrt() - 1) / u,
        (0.0, 0.25),
        single=4,
        double=11,
        size=lambda u: 1 / u,
    ),
    Piecewise(
        "ARCTAN_OVER_X",
        "arctan(x) / x.",
        lambda x: x.atan() / x,
        single=Grid((0, 1), 1, 4, 4),
        double=Grid((0, 1), 1, 6, 6),
    ),
    Piecewise(
        "TANH_OVER_X",
        "tanh(x) / x, until tanh rounds to 1.",
        lambda x: x.tanh() / x,
        single=Grid((0, 9.1), 1, 3, 5),
        double=Grid((0, 19.1), 1, 6, 6),
    ),
]
