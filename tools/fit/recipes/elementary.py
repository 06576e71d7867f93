"""NumPy's elementary functions."""

import numpy as np
from flint import arb

from ..forms import Constant, Grid, Piecewise, Polynomial, Table
from ..minimax import Width, evaluate, words
from .base import QUARTER_PI_SQUARED


def arctan_rows(width: Width, bits: int) -> list[list[float]]:
    """At each c for which c + 1 is below 16 and has so many bits after its first, indexed by those."""
    steps = 1 << bits
    centres = [2**binade * (1 + step / steps) - 1 for binade in range(4) for step in range(steps)]
    rows = [words(evaluate(arb.atan, arb(c)), 2, width) for c in centres]
    # The exponent field of 1 ends in two ones.
    return rows[steps:] + rows[:steps]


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
    Table("ARCTAN_ROWS_SINGLE", "arctan c, in two words.", np.float32, lambda: arctan_rows(np.float32, 1)),
    Table("ARCTAN_ROWS_DOUBLE", "arctan c, in two words.", np.float64, lambda: arctan_rows(np.float64, 2)),
    Polynomial(
        "ARCTAN_TAIL",
        "(arctan t - t) / t³, in t².",
        lambda u: (u.sqrt().atan() / u.sqrt() - 1) / u,
        (0.0, 0.125**2),
        single=3,
        single_interval=(0.0, 0.25**2),
        double=5,
        size=lambda u: 1 / u,
    ),
    Polynomial(
        "COT_TAIL",
        "(r cot r - 1 + r²/3) / r⁴, in r².",
        lambda u: (u.sqrt() * u.sqrt().cot() - 1 + u / 3) / u**2,
        QUARTER_PI_SQUARED,
        single=3,
        double=8,
        size=lambda u: 1 / u**2,
    ),
    Polynomial(
        "CBRT_MEND",
        "(1 + w)^(-2/3), over the errors of the first guess at a cube root.",
        lambda w: (1 + w).root(3) ** -2,
        (-0.001, 0.267),
        single=3,
        double=6,
    ),
    Piecewise(
        "TANH_OVER_X",
        "tanh(x) / x, until tanh rounds to 1.",
        lambda x: x.tanh() / x,
        single=Grid((0, 9.1), 1, 3, 5),
        double=Grid((0, 19.1), 1, 6, 6),
    ),
]
