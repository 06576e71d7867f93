"""Functions of a complex argument."""

import numpy as np
from flint import arb

from ..forms import Table
from .base import quarter_turn_rows

FOLDER = "stegun-elementary/src/complex"

FORMS = [
    Table(
        "LN_2_QUARTER_TURNS",
        "2^(16 k) (2/π) ln 2 modulo 4, in four words.",
        np.float64,
        lambda: quarter_turn_rows(arb.const_log2),
    )
]
