"""Orthogonal polynomials."""

import numpy as np
from flint import arb

from ..forms import Table
from ..minimax import evaluate, words

FORMS = [
    Table(
        "INVERSE_FACTORIALS",
        "1/n! in two words.",
        np.float64,
        lambda: [words(evaluate(lambda k: (k + 1).rgamma(), arb(n)), 2) for n in range(128)],
    ),
]
