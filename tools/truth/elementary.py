"""Exponentials, logarithms, trigonometric and hyperbolic functions, roots and powers."""

from math import inf, nan, pi

import numpy as np
from flint import arb

from .definition import POSITIVE, SYMMETRIC, Enveloped, Real, Truth, unary
from .evaluate import largest
from .logistic import expit
from .sampling import binades, neighbours, signs

# Multiples of pi/2, and the f32 and f64 that lie closest to one (Muller, Elementary Functions, ch. 11).
QUARTER_TURNS = [
    *(k * pi / 2 for k in (*range(-16, 17), *(3**j for j in range(3, 34)))),
    *[16367173 * 2.0**72, 6381956970095103 * 2.0**797] * 2,
]
_PLANE = [Real((-10, 10), marks=(-1, 1))] * 2


def _logarithm(base: int | None) -> Truth:
    def unit() -> arb:
        return arb(base).log() if base else arb(1)

    marks = (1, 1, 1, 0.5, 2, 10, 1000, 0.5**0.5, 2**0.5)
    return unary(lambda x: x.log() / unit(), lambda x: 1 / (x * unit()), (0, 10), POSITIVE, marks, {0: -inf})


def _cbrt(x: arb) -> arb:
    return x if x == 0 else x.sgn() * abs(x).root(3)


def _power(x: arb, y: arb) -> arb | float | None:
    if x == 0:
        return None
    if x < 0 and not y.is_integer():
        return nan
    return (y * abs(x).log()).exp() * (y.cos_pi() if x < 0 else 1)


def _power_slope(x: arb, y: arb) -> arb | None:
    power = _power(x, y)
    return None if power is None else y * power / x


def _powers_in_range(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
    """Exponents that spread the result over the whole format; integers when the base is negative."""
    near_one = neighbours(rng, np.ones(count), info)
    x = np.where(rng.random(count) < 0.4, near_one, binades(rng, count, info.minexp, info.maxexp - 1))
    x = np.where(rng.random(count) < 0.3, binades(rng, count, -3, 3), x)
    y = rng.uniform(info.minexp - info.nmant - 2, info.maxexp + 1, count) / np.log2(np.where(x == 1, 2, x))
    negative = rng.random(count) < 0.2
    return [np.where(negative, -x, x), np.where(negative, np.rint(y), y)]


def _alike_in_size(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
    size = binades(rng, count, info.minexp - info.nmant, info.maxexp - 1)
    return [size * signs(rng, count), size * signs(rng, count) * binades(rng, count, -12, 1)]


def _softplus_of_gap(x: arb, y: arb) -> arb:
    return (-abs(x - y)).exp().log1p()


def _logaddexp_cancelling(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
    """Probabilities that sum to 1, and a tiny argument beside a very negative one."""
    p, complementary = rng.uniform(1e-9, 1, count), rng.random(count) < 0.5
    tiny = signs(rng, count) * binades(rng, count, info.minexp, 0)
    far = rng.uniform(0.75 * info.minexp, 0, count)
    return [np.where(complementary, np.log(p), tiny), np.where(complementary, np.log1p(-p), far)]


TRUTHS = {
    "exp": unary(arb.exp, arb.exp, (-10, 10)),
    "log": _logarithm(None),
    "log2": _logarithm(2),
    "log10": _logarithm(10),
    "logaddexp": Truth(
        Enveloped(
            lambda x, y: (x if x > y else y) + _softplus_of_gap(x, y),
            lambda x, y: largest(x if x > y else y, _softplus_of_gap(x, y)),
        ),
        [lambda x, y: expit(x - y), lambda x, y: expit(y - x)],
        _PLANE,
        joint=_logaddexp_cancelling,
    ),
    "sin": unary(arb.sin, arb.cos, (-20, 20), marks=QUARTER_TURNS),
    "cos": unary(arb.cos, lambda x: -x.sin(), (-20, 20), marks=QUARTER_TURNS),
    "tan": unary(arb.tan, lambda x: x.cos() ** -2, (-20, 20), marks=QUARTER_TURNS),
    "arcsin": unary(arb.asin, lambda x: (1 - x * x).rsqrt(), SYMMETRIC, SYMMETRIC),
    "arccos": unary(arb.acos, lambda x: -(1 - x * x).rsqrt(), SYMMETRIC, SYMMETRIC),
    "arctan": unary(arb.atan, lambda x: 1 / (1 + x * x), (-10, 10), marks=(-1, 1)),
    "sinh": unary(arb.sinh, arb.cosh, (-10, 10)),
    "cosh": unary(arb.cosh, arb.sinh, (-10, 10)),
    "tanh": unary(arb.tanh, lambda x: x.sech() ** 2, (-10, 10)),
    "arcsinh": unary(arb.asinh, lambda x: (1 + x * x).rsqrt(), (-10, 10)),
    "arccosh": unary(arb.acosh, lambda x: (x * x - 1).rsqrt(), (1, 10), (1, inf)),
    "arctanh": unary(arb.atanh, lambda x: 1 / (1 - x * x), SYMMETRIC, SYMMETRIC, limits={-1: -inf, 1: inf}),
    "cbrt": unary(_cbrt, lambda x: inf if x == 0 else _cbrt(x) / (3 * x), (-10, 10), marks=(-8, 1, 27)),
    "sqrt": unary(arb.sqrt, lambda x: x.rsqrt() / 2, (0, 10), POSITIVE),
    "power": Truth(
        _power,
        [_power_slope, lambda x, y: x.log() * _power(x, y) if x > 0 else None],
        [Real((0, 10), marks=(-1, 1)), Real((-10, 10), marks=(-1, 0.5, 1, 2, 3))],
        joint=_powers_in_range,
    ),
    "arctan2": Truth(
        lambda y, x: None if y == 0 else arb.atan2(y, x),  # Arb has no signed zero
        [lambda y, x: x / (x * x + y * y), lambda y, x: -y / (x * x + y * y)],
        _PLANE,
        joint=_alike_in_size,
    ),
    "hypot": Truth(
        lambda x, y: (x * x + y * y).sqrt(),
        [
            lambda x, y: None if x == y == 0 else x * (x * x + y * y).rsqrt(),
            lambda x, y: None if x == y == 0 else y * (x * x + y * y).rsqrt(),
        ],
        _PLANE,
        joint=_alike_in_size,
    ),
    "deg2rad": unary(lambda x: x * arb.pi() / 180, lambda x: arb.pi() / 180, (-720, 720)),
    "rad2deg": unary(lambda x: x * 180 / arb.pi(), lambda x: 180 / arb.pi(), (-20, 20)),
}
