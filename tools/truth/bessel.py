"""Bessel functions of orders 0 and 1, and the spherical j0. Derivatives follow DLMF 10.6."""

from math import inf, pi

from flint import arb
from scipy import special

from .definition import POSITIVE, Enveloped, Formula, unary
from .elementary import QUARTER_TURNS
from .logistic import sinc_slope

# The zeros up to 64, to about a float's precision. They only say where to sample.
ZEROS = {
    f"bessel_{kind}{order}": [zero for zero in find(order, 21).tolist() if zero < 64]
    for kind, find in (("j", special.jn_zeros), ("y", special.yn_zeros))
    for order in (0, 1)
}
_FAR_ZEROS = [(3**j + quarter) * pi for j in range(3, 33, 3) for quarter in (0.25, 0.75)]


def _j(order: int, x: arb) -> arb:
    value = abs(x).bessel_j(order)
    return -value if order % 2 and x < 0 else value


def _y(order: int, x: arb) -> arb:
    return x.bessel_y(order)


def _slope_of_order_one(kind: Formula, x: arb) -> arb:
    return kind(0, x) - kind(1, x) / x if x != 0 else arb(0.5)


def _oscillating(combination: Formula, kind: Formula, start: float) -> Enveloped:
    """A combination of J or of Y, under the modulus of the two from `start`, short of its first zero."""

    def modulus(x: arb) -> arb:
        if abs(x) < start:
            return arb(0)
        j, y = combination(_j, abs(x)), combination(_y, abs(x))
        return (j * j + y * y).sqrt()

    return Enveloped(lambda x: combination(kind, x), modulus)


TRUTHS = {
    "spherical_bessel_j0": unary(
        Enveloped(arb.sinc, lambda x: 1 / x if abs(x) > pi / 2 else 0),
        Enveloped(sinc_slope, lambda x: 1 / x if abs(x) > pi else 0),
        (-20, 20),
        marks=QUARTER_TURNS,
    )
}
for _order, _slope in enumerate((lambda kind, x: -kind(1, x), _slope_of_order_one)):
    for _letter, _kind, _start in (("j", _j, 2.0), ("y", _y, 0.5)):
        _name = f"bessel_{_letter}{_order}"
        TRUTHS[_name] = unary(
            _oscillating(lambda kind, x, order=_order: kind(order, x), _kind, _start),
            _oscillating(_slope, _kind, 1.5 if _order else _start),
            (-30, 30) if _kind is _j else (0, 30),
            (-inf, inf) if _kind is _j else POSITIVE,
            [*ZEROS[_name] * 2, *_FAR_ZEROS],
            {} if _kind is _j else {0: -inf},
        )
