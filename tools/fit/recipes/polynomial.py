"""Orthogonal polynomials."""

from functools import partial

import numpy as np
from flint import arb

from ..forms import Table, Values
from ..minimax import evaluate, words


def inverse_factorials() -> list[list[float]]:
    return [words(evaluate(lambda k: (k + 1).rgamma(), arb(n)), 2) for n in range(128)]


FORMS = [
    Table("INVERSE_FACTORIALS", "1/n! in two words.", np.float64, inverse_factorials),
    Values("INVERSE_EVEN_FACTORIALS", "1/2!, 1/4!, ..", lambda: [hi for hi, _ in inverse_factorials()[2::2]]),
    *(
        Values(
            name, "Degrees by pass: a load costs less than counting.", partial(range, first, 126 + first, 2)
        )
        for name, first in (("EVEN", 0), ("ODD", 1), ("NEXT_ODD", 3))
    ),
]
