"""The hypergeometric functions (DLMF 13, 15, 16)."""

from collections.abc import Sequence

import numpy as np
from flint import acb, arb
from numpy.random import Generator

from .definition import POSITIVE, ComplexTruth, Enveloped, Real
from .parametric import (
    Draw,
    Region,
    apart,
    beside,
    difference,
    either,
    even,
    parametric,
    polar,
    regions,
    signed,
    spread,
    whole,
)


def _floats(draw: Draw) -> Draw:
    return lambda rng, count: draw(rng, count).astype(float)


def _from_one(draw: Draw) -> Draw:
    return lambda rng, count: 1 - draw(rng, count)


def _halves(low: int, high: int) -> Draw:
    return lambda rng, count: whole(2 * low, 2 * high)(rng, count) / 2


def _sixty_fourths(low: int, high: int) -> Draw:
    """Their sums are exact, in f32 too."""
    return lambda rng, count: whole(64 * low, 64 * high)(rng, count) / 64


def _is_pole(x: arb) -> bool:
    return x.is_integer() and x <= 0


def _limit(v: arb, z: arb | acb) -> arb | acb | None:
    return None if _is_pole(v) else z.hypgeom_0f1(v)


def _limit_slope(v: arb, x: arb) -> arb:
    return x.hypgeom_0f1(v + 1) / v


def _limit_amplitude(v: arb, x: arb) -> arb:
    """Past the turning point of its Bessel function."""
    if not -4 * x > v * v + 1:
        return arb(0)
    return (abs(x.hypgeom_0f1(v)) ** 2 - x * abs(_limit_slope(v, x)) ** 2).sqrt()


def _kummer(a: arb, b: arb, z: arb | acb) -> arb | acb | None:
    return None if _is_pole(b) else z.hypgeom_1f1(a, b)


def _gauss(a: arb, b: arb, c: arb, z: arb | acb) -> arb | acb | None:
    return None if _is_pole(c) or z == 1 else z.hypgeom_2f1(a, b, c)


def _logarithmic_at_one(z: Draw) -> Region:
    """c - a - b is an integer, or beside one."""

    def draw(rng: Generator, count: int) -> Sequence[np.ndarray]:
        a, b = (_sixty_fourths(0, 8)(rng, count) + 1 / 128 for _ in range(2))
        return a, b, a + b + beside(whole(-3, 6))(rng, count), z(rng, count)

    return draw


def _logarithmic_at_infinity(z: Draw) -> Region:
    """b - a is an integer, or beside one."""

    def draw(rng: Generator, count: int) -> Sequence[np.ndarray]:
        a = _sixty_fourths(-4, 8)(rng, count)
        return a, a + beside(whole(-3, 6))(rng, count), even(0.5, 12)(rng, count), z(rng, count)

    return draw


_ANY = Real((-5, 10))
_SMALL, _LARGE = either(even(-5, 10), _halves(-5, 10)), even(-50, 50)
_LOWER, _ANY_LOWER = either(even(0.5, 10), _halves(1, 10)), even(-20, 50)
_DEGREE = _floats(whole(-50, 0))
_SIXTH_TURN = signed(lambda rng, count: np.pi / 3 + signed(spread(1e-9, 0.1))(rng, count))
_ALONG_THE_CUT = signed(spread(1e-12, 0.1))

TRUTHS = {
    "hyp0f1": parametric(
        Enveloped(_limit, _limit_amplitude),
        [_ANY, Real((-50, 50))],
        apart(even(0.5, 20), even(-50, 50)),
        apart(even(-30, 50), signed(spread(1, 1e5))),
        apart(either(spread(1e-20, 1), spread(50, 1000)), signed(spread(1e-20, 1e5))),
        apart(even(0, 20), spread(-1e12, -100)),
        slopes={
            0: Enveloped(difference(_limit, 0), _limit_amplitude),
            1: Enveloped(_limit_slope, lambda v, x: _limit_amplitude(v + 1, x) / v),
        },
    ),
    "hyp1f1": parametric(
        _kummer,
        [_ANY, _ANY, Real((-20, 20))],
        apart(_SMALL, _LOWER, even(-20, 20)),
        apart(_LARGE, _ANY_LOWER, signed(spread(0.01, 600))),
        apart(either(_DEGREE, beside(whole(-20, 0), 1e-9)), _ANY_LOWER, signed(spread(0.1, 200))),
        apart(_LARGE, _ANY_LOWER, spread(-1e6, -30)),
        apart(signed(spread(1e-6, 300)), spread(1e-6, 1000), signed(spread(1e-6, 300))),
        slopes={2: lambda a, b, x: a / b * x.hypgeom_1f1(a + 1, b + 1)},
    ),
    "hyp2f1": parametric(
        _gauss,
        [_ANY, _ANY, _ANY, Real((-5, 1))],
        apart(_SMALL, _SMALL, _LOWER, even(-5, 0.95)),
        apart(even(-25, 50), even(-25, 50), even(-10, 50), either(even(-1, 1), spread(-1e5, -1))),
        apart(_SMALL, _SMALL, _ANY_LOWER, _from_one(spread(1e-7, 0.1))),
        apart(_DEGREE, _LARGE, _ANY_LOWER, even(-3, 1)),
        _logarithmic_at_one(_from_one(spread(1e-7, 0.5))),
        _logarithmic_at_infinity(spread(-1e8, -1)),
        slopes={3: lambda a, b, c, x: a * b / c * x.hypgeom_2f1(a + 1, b + 1, c + 1)},
    ),
    "hyperu": parametric(
        lambda a, b, x: x.hypgeom_u(a, b),
        [_ANY, _ANY, Real((0, 30), POSITIVE)],
        apart(even(0.2, 6), either(even(-2, 6), _halves(-2, 6)), spread(0.1, 30)),
        apart(even(-20, 50), _ANY_LOWER, spread(1e-10, 1e6)),
        apart(even(-20, 50), _ANY_LOWER, even(0, 100)),
        apart(either(_SMALL, even(-20, 50)), beside(whole(-20, 50)), spread(1e-10, 100)),
        apart(either(_DEGREE, signed(spread(1e-12, 1))), _SMALL, spread(1e-3, 100)),
        apart(even(50, 120), even(-50, 150), spread(0.01, 100)),
        slopes={2: lambda a, b, x: -a * x.hypgeom_u(a + 1, b + 1)},
    ),
}

COMPLEX_TRUTHS = {
    "hyp0f1": ComplexTruth(
        _limit,
        regions(apart(even(0.5, 20), polar(even(0, 50))), apart(even(-30, 50), polar(spread(1, 1e5)))),
    ),
    "hyp1f1": ComplexTruth(
        _kummer,
        regions(
            apart(_SMALL, _LOWER, polar(even(0, 20))),
            apart(_SMALL, _LOWER, polar(even(20, 100))),
            apart(_LARGE, _ANY_LOWER, polar(spread(0.01, 600))),
        ),
    ),
    "hyp2f1": ComplexTruth(
        _gauss,
        regions(
            apart(_SMALL, _SMALL, _LOWER, polar(spread(0.1, 10))),
            apart(_SMALL, _SMALL, _LOWER, polar(even(0.9, 1.1), either(even(-np.pi, np.pi), _SIXTH_TURN))),
            apart(_SMALL, _SMALL, _LOWER, polar(spread(1, 100), _ALONG_THE_CUT)),
            apart(even(-25, 50), even(-25, 50), even(-10, 50), polar(spread(0.1, 1e3))),
            _logarithmic_at_one(_from_one(polar(spread(1e-6, 0.5)))),
            _logarithmic_at_infinity(polar(spread(1, 1e6))),
        ),
    ),
}
