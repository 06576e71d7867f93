"""Quotients of gamma functions, Riemann's zeta function, and the gamma function of a complex argument."""

from collections.abc import Sequence
from math import inf, nan

import numpy as np
from flint import acb, arb
from numpy.random import Generator

from .definition import POSITIVE, ComplexTruth, Enveloped, Formula, Real, Truth, unary
from .evaluate import largest
from .parametric import (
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

_LINE = Real((0, 50))
_USUAL = spread(0.3, 50)
_NEGATIVE = either(even(-30, 0), beside(whole(-30, 0), 1e-6))


def _is_pole(x: arb) -> bool:
    return bool(x <= 0) and x.is_integer()


def _quotient(above: Formula, below: Formula) -> tuple[Formula, dict[int, Formula | Enveloped]]:
    """A quotient of gamma functions of two arguments, and its slopes. Those of a reflected one may cancel."""

    def value(x: arb, y: arb) -> arb | None:
        if any(_is_pole(it) for it in above(x, y)):
            return None
        result = arb(1)
        for factor in [*(it.gamma() for it in above(x, y)), *(it.rgamma() for it in below(x, y))]:
            result *= factor
        return result

    def envelope(x: arb, y: arb) -> arb:
        negative = [it for it in (*above(x, y), *below(x, y)) if it < 0 and not _is_pole(it)]
        size = value(x, y)
        assert size is not None
        return size * largest(*(it.digamma() for it in negative), arb(2) ** -40 / (1 + largest(x, y)))

    return value, {index: Enveloped(difference(value, index), envelope) for index in (0, 1)}


_BETA, _BETA_SLOPES = _quotient(lambda a, b: (a, b), lambda a, b: (a + b,))
_POCH, _POCH_SLOPES = _quotient(lambda z, m: (z + m,), lambda z, m: (z,))
_BINOM, _BINOM_SLOPES = _quotient(lambda n, k: (n + 1,), lambda n, k: (k + 1, n - k + 1))


def _within_row(rng: Generator, count: int) -> Sequence[np.ndarray]:
    n = spread(1, 1000)(rng, count)
    k = n * rng.random(count)
    is_whole = rng.random(count) < 0.5
    return np.where(is_whole, np.ceil(n), n), np.where(is_whole, np.floor(k), k)


def _rgamma_slope(z: acb) -> acb:
    """By reflection on the left, where ψ has poles."""
    if z.real > 0:
        return -z.rgamma() * z.digamma()
    return (1 - z).gamma() * (z.cos_pi() - z.sin_pi() * (1 - z).digamma() / arb.pi())


def _gammasgn(x: arb) -> float | None:
    return None if x == 0 else nan if _is_pole(x) else 1.0 if x > 0 else float(x.sin_pi().sgn())


def _zeta_slope_envelope(s: arb) -> arb:
    return arb(0) if s > -1 else (1 - s).gamma() * (2 * arb.pi()) ** (s - 1)


def _zeta(formula: Formula) -> Truth:
    def off_pole(s: arb) -> arb | float:
        return inf if s == 1 else formula(s)

    return parametric(
        off_pole,
        [Real((-10, 30))],
        apart(even(-10, 30)),
        apart(either(even(-300, 0), beside(whole(-200, 3)))),
        apart(either(signed(spread(1e-30, 1)), spread(1, 1100))),
        slopes={0: Enveloped(difference(arb.zeta, 0), _zeta_slope_envelope)},
    )


def _off_poles(formula: Formula) -> Formula:
    return lambda z: None if z.imag == 0 and _is_pole(z.real) else formula(z)


def _beside_axis(rng: Generator, count: int) -> Sequence[np.ndarray]:
    centres = either(whole(-30, 3), lambda _, count: np.full(count, 1.4616321449683622))(rng, count)
    return [centres + polar(spread(1e-12, 0.5))(rng, count)]


def _reflected_size(formula: Formula) -> Formula:
    return lambda z: abs(formula(1 - z)) if z.real < 0 else arb(0)


_PLANE = (apart(polar(even(0, 14))), apart(polar(spread(1e-15, 170))), _beside_axis)
_NEAR, _WHOLE_PLANE = regions(*_PLANE), regions(*_PLANE, apart(polar(spread(100, 1e30))))
_POLES = [-k / 2 for k in (*range(20), 67, 68, 341, 342, 356, 1001)]


def _trigamma(z: acb) -> acb:
    return acb(2).zeta(z) if z.real > 0 else (arb.pi() / z.sin_pi()) ** 2 - acb(2).zeta(1 - z)


def _slope_size(formula: Formula) -> Formula:
    return lambda z: abs(formula(z)) * _reflected_size(acb.digamma)(z)


TRUTHS = {
    "beta": parametric(
        _BETA,
        [_LINE, _LINE],
        apart(_USUAL, _USUAL),
        apart(spread(1e-20, 1e12), spread(1e-3, 500)),
        apart(either(_NEGATIVE, _USUAL), either(_NEGATIVE, _USUAL)),
        apart(spread(1e-30, 1e30), spread(1e-30, 10)),
        slopes=_BETA_SLOPES,
    ),
    "poch": parametric(
        _POCH,
        [_LINE, _LINE],
        apart(_USUAL, either(even(0, 12), whole(0, 12))),
        apart(spread(1e-20, 1e30), signed(spread(1e-20, 100))),
        apart(either(_NEGATIVE, _USUAL), either(even(-30, 70), whole(-10, 30))),
        slopes=_POCH_SLOPES,
    ),
    "binom": parametric(
        _BINOM,
        [_LINE, _LINE],
        _within_row,
        apart(spread(1, 1e30), either(whole(0, 30), signed(spread(1e-3, 30)))),
        apart(either(even(-30, 30), whole(0, 30)), either(even(-10, 50), whole(-5, 50))),
        apart(even(-5, 10), signed(spread(100, 1e12))),
        slopes=_BINOM_SLOPES,
    ),
    "rgamma": unary(
        arb.rgamma,
        Enveloped(
            lambda x: _rgamma_slope(acb(x)).real, lambda x: x.rgamma() if x > 0 else (1 - x).gamma() / 4
        ),
        (-5, 20),
        marks=_POLES,
        limits={0: None},
    ),
    "gammasgn": unary(_gammasgn, lambda x: 0.0, (-10, 10), marks=_POLES),
    "loggamma": unary(arb.lgamma, arb.digamma, (0, 30), POSITIVE, (1, 2), {0: inf}),
    "riemann_zeta": _zeta(arb.zeta),
    "zetac": _zeta(lambda s: s.zeta() - 1),
}

COMPLEX_TRUTHS = {
    "gamma": ComplexTruth(_off_poles(acb.gamma), _NEAR),
    "rgamma": ComplexTruth(acb.rgamma, _NEAR),
    "loggamma": ComplexTruth(_off_poles(acb.lgamma), _WHOLE_PLANE),
    "digamma": ComplexTruth(_off_poles(acb.digamma), _WHOLE_PLANE, _reflected_size(acb.digamma)),
    "gamma_slope": ComplexTruth(_off_poles(lambda z: z.gamma() * z.digamma()), _NEAR, _slope_size(acb.gamma)),
    "rgamma_slope": ComplexTruth(_rgamma_slope, _NEAR, _slope_size(acb.rgamma)),
    "digamma_slope": ComplexTruth(_off_poles(_trigamma), _NEAR, _reflected_size(_trigamma)),
}
