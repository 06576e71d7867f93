"""Modified Bessel functions of orders 0 and 1, plain and scaled. Derivatives follow DLMF 10.29."""

from math import inf

import numpy as np
from flint import arb

from .definition import POSITIVE, Enveloped, Formula, Real, Truth, differentiated, unary
from .sampling import binades, signs

_I1E_PEAK = 1.5451272579925427
I1E_INFLECTION = 2.781492935347947


def _i(order: int, x: arb) -> arb:
    return _scaled_i(order, x) * abs(x).exp()


def _scaled_i(order: int, x: arb) -> arb:
    value = abs(x).bessel_i(order, scaled=True)
    return -value if order % 2 and x < 0 else value


def _k(order: int, x: arb) -> arb:
    return _scaled_k(order, x) * (-x).exp()


def _scaled_k(order: int, x: arb) -> arb:
    return x.bessel_k(order, scaled=True)


def _second_difference(scaled: Formula, order: int, x: arb) -> arb:
    """f'' - 2 |f'| + f, since each derivative is the mean of the neighbouring orders (DLMF 10.29.5)."""
    weights = zip(range(-2, 3), (1, -4, 6, -4, 1), strict=True)
    return sum((weight * scaled(abs(order + step), x) for step, weight in weights), arb(0)) / 4


def scaled_i_curvature(order: int, x: arb) -> arb:
    """The second derivative of exp(-x) I(x), for a positive x."""
    return _second_difference(_scaled_i, order, x)


def scaled_k_curvature(order: int, x: arb) -> arb:
    return _second_difference(_scaled_k, order, x)


def _first_kind(value: Formula, slope: Formula | Enveloped) -> Truth:
    return unary(value, slope, (-20, 20), marks=(0, -_I1E_PEAK, _I1E_PEAK))


def _second_kind(value: Formula, slope: Formula) -> Truth:
    return unary(value, slope, (0, 20), POSITIVE, limits={0: inf})


def _kaiser(position: arb, last: arb, beta: arb) -> arb | None:
    if last == 0 or position > last:
        return None
    root = 2 * (position * (last - position)).sqrt() / last
    return _scaled_i(0, beta * root) / _scaled_i(0, beta) * (abs(beta) * (root - 1)).exp()


def _in_a_window(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
    last = np.floor(binades(rng, count, 0, 20))
    beta = np.where(rng.random(count) < 0.5, rng.uniform(0, 20, count), binades(rng, count, -8, 24))
    return [np.rint(last * rng.random(count)), last, beta * signs(rng, count)]


TRUTHS = {
    "kaiser": Truth(
        _kaiser, [], [Real((0, 1), POSITIVE)] * 2 + [Real((0, 20))], joint=_in_a_window, only_joint=True
    ),
    "i0": _first_kind(lambda x: _i(0, x), lambda x: _i(1, x)),
    "i1": _first_kind(lambda x: _i(1, x), lambda x: (_i(0, x) + _i(2, x)) / 2),
    "i0e": _first_kind(
        lambda x: _scaled_i(0, x), lambda x: None if x == 0 else _scaled_i(1, x) - x.sgn() * _scaled_i(0, x)
    ),
    "i1e": _first_kind(
        lambda x: _scaled_i(1, x),
        Enveloped(
            lambda x: (_scaled_i(0, x) + _scaled_i(2, x)) / 2 - _scaled_i(1, abs(x)),
            lambda x: _scaled_i(1, x) if 1.25 <= abs(x) <= 2.5 else 0,  # around the peak
        ),
    ),
    "modified_bessel_k0": _second_kind(lambda x: _k(0, x), lambda x: -_k(1, x)),
    "modified_bessel_k1": _second_kind(lambda x: _k(1, x), lambda x: -_k(0, x) - _k(1, x) / x),
    "scaled_modified_bessel_k0": _second_kind(
        lambda x: _scaled_k(0, x), lambda x: _scaled_k(0, x) - _scaled_k(1, x)
    ),
    "scaled_modified_bessel_k1": _second_kind(
        lambda x: _scaled_k(1, x), lambda x: _scaled_k(1, x) * (1 - 1 / x) - _scaled_k(0, x)
    ),
}
TRUTHS |= {
    "i0e_slope": differentiated(TRUTHS["i0e"], lambda x: scaled_i_curvature(0, abs(x))),
    "i1e_slope": differentiated(
        TRUTHS["i1e"],
        lambda x: None if x == 0 else x.sgn() * scaled_i_curvature(1, abs(x)),
        marks=(-I1E_INFLECTION, I1E_INFLECTION),
    ),
    "scaled_modified_bessel_k0_slope": differentiated(
        TRUTHS["scaled_modified_bessel_k0"], lambda x: scaled_k_curvature(0, x)
    ),
    "scaled_modified_bessel_k1_slope": differentiated(
        TRUTHS["scaled_modified_bessel_k1"], lambda x: scaled_k_curvature(1, x)
    ),
}
