"""The elementary functions and the gamma function in two words."""

import numpy as np
from flint import arb

from ..forms import Constant, Series, Table
from ..minimax import evaluate, words


def _steps() -> list[list[float]]:
    return [words(evaluate(lambda j: (arb.const_log2() * j / 128).exp(), arb(row)), 2) for row in range(128)]


FORMS = [
    Constant("EULER", arb.const_euler),
    Constant("SQRT_PI", arb.const_sqrt_pi),
    Constant("LN_SQRT_2PI", lambda: (2 * arb.pi()).log() / 2),
    Table("EXP_STEPS", "2^(j/128), in two words.", np.float64, _steps),
    Series("EXPM1_OVER_X", "(e^r - 1) / r.", lambda k: 1 / arb.fac_ui(k + 1), 5, 10),
    Series("LN_1P_OVER_X", "ln(1 + r) / r.", lambda k: arb((-1) ** k) / (k + 1), 7, 14),
    Series("SIN_OVER_X", "sin(r) / r, in r².", lambda k: (-1) ** k / arb.fac_ui(2 * k + 1), 8, 14),
    Series(
        "STIRLING",
        "x times the remainder of Stirling's formula, in 1/x².",
        lambda k: arb.bernoulli(2 * k + 2) / ((2 * k + 2) * (2 * k + 1)),
        4,
        13,
    ),
    Series(
        "DIGAMMA_TAIL",
        "x² (ln x - 1/2x - ψ(x)), in 1/x².",
        lambda k: arb.bernoulli(2 * k + 2) / (2 * k + 2),
        4,
        13,
    ),
]
