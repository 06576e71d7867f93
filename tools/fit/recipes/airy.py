"""Airy functions.

Far from 0 they are Bessel functions of ζ = 2/3 |x|^1.5, of order 1/3, or 2/3 for the derivatives.
"""

from collections.abc import Callable

from flint import arb

from ..forms import Constant, Grid, Grids, Piecewise, Polynomial
from .bessel import modulus_and_phase
from .modified_bessel import i_leading, k_leading, scaled_i, scaled_k

STOP = 15.9
LEAST_ZETA = 2 / 3 * STOP**1.5
GRIDS: Grids = {"single": Grid((-STOP, STOP), 48, 8, 6), "double": Grid((-STOP, STOP), 48, 8, 10)}


def pieces(name: str, kind: Callable[..., arb], derivative: int) -> Piecewise:
    def size(x: arb) -> arb:
        ai, bi = x.airy_ai(derivative=derivative), x.airy_bi(derivative=derivative)
        return (ai * ai + bi * bi).sqrt() if x < 0 else kind(x, derivative=derivative)

    return Piecewise(
        name, "The function itself.", lambda x: kind(x, derivative=derivative), size=size, **GRIDS
    )


def right(
    name: str, scaled: Callable[[arb, arb], arb], leading: Callable[[], arb], thirds: int
) -> Polynomial:
    return Polynomial(
        f"{name}_RIGHT",
        "ζ (the function over its leading term, less 1), in 1/ζ.",
        lambda u: (scaled(arb(thirds) / 3, 1 / u) * u.rsqrt() / leading() - 1) / u,
        (0.0, 1 / LEAST_ZETA),
        7,
        size=lambda u: 1 / u,
    )


FORMS = [
    Constant("TWO_THIRDS", lambda: arb(2) / 3),
    Constant("FRAC_1_SQRT_PI", lambda: 1 / arb.const_sqrt_pi()),
    pieces("AI", arb.airy_ai, 0),
    pieces("AI_PRIME", arb.airy_ai, 1),
    pieces("BI", arb.airy_bi, 0),
    pieces("BI_PRIME", arb.airy_bi, 1),
    right("AI", scaled_k, k_leading, 1),
    right("AI_PRIME", scaled_k, k_leading, 2),
    right("BI", scaled_i, i_leading, 1),
    right("BI_PRIME", scaled_i, i_leading, 2),
    *modulus_and_phase("VALUE", lambda: arb(1) / 3, LEAST_ZETA, None),
    *modulus_and_phase("PRIME", lambda: arb(2) / 3, LEAST_ZETA, None),
]
