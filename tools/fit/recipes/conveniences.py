"""Constants and short series for SciPy's conveniences."""

from flint import arb

from ..forms import Constant, Series

FOLDER = "stegun-elementary/src/conveniences"

FORMS = [
    Constant("LN_10", arb.const_log10),
    Series("EXPREL", "(e^t - 1) / t.", lambda k: 1 / arb.fac_ui(k + 1), 2, 10),
    Series("LOGREL", "ln(1 + t) / t.", lambda k: arb((-1) ** k) / (k + 1), 2, 12),
    Series(
        "DEVIANCE", "((1 + t) ln(1 + t) - t) / t².", lambda k: arb((-1) ** k) / ((k + 1) * (k + 2)), 1, 12
    ),
]
