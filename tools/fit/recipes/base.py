"""Exponential, logarithm, sine and cosine."""

from collections.abc import Callable

import numpy as np
from flint import arb, ctx

from ..forms import Constant, Polynomial, Table, Values
from ..minimax import PRECISION, Width, evaluate, words

EXP_RANGE = (-0.3468, 0.3468)  # ln(2)/2, and a margin for the rounding of x / ln 2
QUARTER_PI_SQUARED = (0.0, 0.79**2)
LN_RANGE, LN_FINE_RANGE = (-0.047, 0.04), (-(2.0**-7), 2.0**-7)
# Multiples of these stay exact when added to any exponent times ln 2.
LN_GRID = {np.float32: 2.0**-16, np.float64: 2.0**-42}


def on_grid(x: arb, width: Width) -> list[float]:
    with ctx.workprec(PRECISION):
        logarithm = x.log()
        high = round(float(logarithm) / LN_GRID[width]) * LN_GRID[width]
        return [high, *words(logarithm - high, 1, width)]


def ln_rows(width: Width, bits: int) -> list[list[float]]:
    count = 1 << bits
    inverses = [round(2 * count / (1 + row / count)) / (2 * count) for row in range(count)]
    if bits <= 4:
        inverses[-1] = 0.5  # a near tie; this way nothing cancels just below 1
    return [[c, *(0.0 - word for word in on_grid(arb(c), width))] for c in inverses]


def sixteenth_rows() -> list[list[float]]:
    return [words(evaluate(lambda j: 2 ** (j / 16), arb(row)), 2) for row in range(16)]


def quarter_turn_rows(radians: Callable[[], arb] = lambda: arb(1)) -> list[list[float]]:
    """The table of `reduce_exactly`, for a unit of so many radians."""
    with ctx.workprec(2000):
        quarters = [arb(2) ** (16 * row) * radians() / (2 * arb.pi()) for row in range(61)]
        return [words(4 * (turns - turns.floor()), 4) for turns in quarters]


def ln_tail(r: arb) -> arb:
    return (r.log1p() - r) / r**2


FORMS = [
    Constant("LN_2", arb.const_log2),
    Constant("PI", arb.pi),
    Constant("HALF_PI", lambda: arb.pi() / 2),
    Polynomial(
        "EXP_TAIL",
        "(e^r - 1 - r) / r².",
        lambda r: (r.expm1() - r) / r**2,
        EXP_RANGE,
        single=4,
        double=9,
        size=lambda r: r.exp() / r**2,
    ),
    Table("EXP_ROWS", "2^(j/16), in two words.", np.float64, sixteenth_rows),
    Polynomial(
        "EXP_ROW_TAIL",
        "(e^r - 1 - r) / r², between two of those.",
        lambda r: (r.expm1() - r) / r**2,
        (EXP_RANGE[0] / 16, EXP_RANGE[1] / 16),
        5,
        size=lambda r: 1 / r**2,
    ),
    Polynomial("EXP_COARSE", "(e^r - 1) / r.", lambda r: r.expm1() / r, EXP_RANGE, 6, size=lambda r: 1 / r),
    Values(
        "LN_2_ON_GRID",
        "ln 2 in two words, for f32 and for f64.",
        lambda: [on_grid(arb(2), np.float32), on_grid(arb(2), np.float64)],
    ),
    Table("LN_ROWS_SINGLE", "c, and -ln c in two words.", np.float32, lambda: ln_rows(np.float32, 3)),
    Table("LN_ROWS_DOUBLE", "c, and -ln c in two words.", np.float64, lambda: ln_rows(np.float64, 4)),
    Table("LN_ROWS_FINE", "c, and -ln c in two words.", np.float64, lambda: ln_rows(np.float64, 7)),
    Polynomial(
        "LN_TAIL",
        "(ln(1 + r) - r) / r².",
        ln_tail,
        LN_RANGE,
        single=4,
        single_interval=(-0.094, 0.079),
        double=8,
        size=lambda r: 1 / r,
    ),
    Polynomial(
        "LN_TAIL_COARSE",
        "(ln(1 + r) - r) / r².",
        ln_tail,
        (0.5**0.5 - 1, 2**0.5 - 1),
        11,
        size=lambda r: 1 / r,
    ),
    Polynomial(
        "LN_TAIL_PRECISE",
        "(ln(1 + r) - r + r²/2) / (-r³/2).",
        lambda r: -(2 * ln_tail(r) + 1) / r,
        LN_FINE_RANGE,
        6,
        size=lambda r: 2 / r**2,
    ),
    Table(
        "LN_CENTRES",
        "ln(1 + j/16), in two words.",
        np.float64,
        lambda: [on_grid(1 + arb(row) / 16, np.float64) for row in range(16)],
    ),
    Polynomial(
        "LN_ODD_TAIL",
        "(2 artanh(u/2) - u) / u³, in u².",
        lambda z: (2 * (z.sqrt() / 2).atanh() / z.sqrt() - 1) / z,
        (0.0, 2.0**-10),
        4,
        size=lambda z: 1 / z,
    ),
    Polynomial(
        "SIN_TAIL",
        "(sin r - r) / r³, in r².",
        lambda u: (u.sqrt().sinc() - 1) / u,
        QUARTER_PI_SQUARED,
        single=3,
        double=6,
        size=lambda u: 1 / u,
    ),
    Polynomial(
        "COS_TAIL",
        "(cos r - 1 + r²/2) / r⁴, in r².",
        lambda u: (u.sqrt().cos() - 1 + u / 2) / u**2,
        QUARTER_PI_SQUARED,
        single=2,
        double=5,
        size=lambda u: 1 / u**2,
    ),
    Table("TWO_OVER_PI_ROWS", "2^(16 k) 2/π modulo 4, in four words.", np.float64, quarter_turn_rows),
]
