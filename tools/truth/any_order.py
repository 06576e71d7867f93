"""Bessel and Struve functions of any order and a real argument."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

import numpy as np
from flint import arb
from numpy.random import Generator

from .cylinder import bessel
from .definition import POSITIVE, Enveloped, Formula, Order, Real, Truth
from .parametric import (
    Draw,
    Region,
    apart,
    beside,
    difference,
    either,
    even,
    parametric,
    signed,
    spread,
    whole,
)

# The terms whose root sum of squares is the local amplitude, at a point.
Terms = Callable[..., Sequence[Formula]]


def _truth(value: Formula, axes: Sequence[Real | Order], *parts: Region, terms: Terms | None = None) -> Truth:
    """The amplitude of a slope is made of the slopes of the same terms."""
    if terms is None:
        return parametric(value, axes, *parts)

    def enveloped(operator: Callable[[Formula], Formula]) -> Enveloped:
        def amplitude(*args: arb | int) -> arb:
            return sum((abs(operator(it)(*args)).upper() ** 2 for it in terms(*args)), arb(0)).sqrt()

        return Enveloped(operator(value), amplitude)

    slopes = {index: enveloped(partial(difference, index=index)) for index in range(len(axes))}
    return parametric(enveloped(lambda it: it), axes, *parts, slopes=slopes)


def _j(v: arb, x: arb) -> arb:
    return bessel("j", arb(v), x)


def _y(v: arb, x: arb) -> arb:
    return bessel("y", arb(v), x)


def _i(v: arb, x: arb) -> arb:
    return bessel("i", v, x)


def _k(v: arb, x: arb) -> arb:
    return bessel("k", arb(v), x)


def _waves(v: arb, x: arb) -> list[Formula]:
    return [_j, _y] if x > abs(v) else []


def _reflected(weight: Callable[[arb], arb], kind: Formula) -> Terms:
    """The waves, or else the term of a negative order's reflection formula that cancels the larger one."""
    return lambda v, x: _waves(v, x) or [lambda v, x: weight(v) * kind(-v, x)] * (v < 0)


def _scaled_i(v: arb, x: arb) -> arb:
    return _i(v, x) * (-x).exp()


def _scaled_i_terms(v: arb, x: arb) -> list[Formula]:
    """At its peak near x = v², the fall of this leading term cancels the rise of the next."""
    leading: list[Formula] = [lambda v, x: 1 / (2 * arb.pi() * x).sqrt()] * (x > v * v / 2 + 1)
    return leading + [lambda v, x: _scaled_i(-v, x)] * (v < 0)


def _spherical(kind: str) -> Formula:
    def value(n: int, x: arb) -> arb:
        size = (arb.pi() / (2 * abs(x))).sqrt() * bessel(kind, arb(n + 0.5), abs(x))
        if x > 0:
            return size
        if kind == "k":
            return -arb.pi() * _spherical("i")(n, -x) - (-1) ** n * size
        return (-1) ** (n + (kind == "y")) * size

    return value


def _spherical_waves(n: int, x: arb) -> list[Formula]:
    return [_spherical("j"), _spherical("y")] if abs(x) > n + 0.5 else []


def _spherical_k_terms(n: int, x: arb) -> list[Formula]:
    """An odd order has a zero at a negative x, where this term of its reflection cancels the other."""
    return [lambda n, x: _spherical("k")(n, -x)] if x < 0 else []


def _struve(sign: int) -> Formula:
    """DLMF 11.2.1 and 11.2.2."""
    return lambda v, x: (x / 2) ** (v + 1) * (sign * x * x / 4).hypgeom([1], [1.5, v + 1.5], regularized=True)


def _logarithm(kind: Formula, *parts: Region) -> Truth:
    def value(v: arb, x: arb) -> arb:
        return kind(v, x).log()

    slopes = {index: difference(value, index) for index in (0, 1)}
    return parametric(Enveloped(value, lambda v, x: arb(1)), _AXES, *parts, slopes=slopes)


def proportional(order: Draw, ratio: Draw) -> Region:
    """An argument that is a multiple of the size of the order."""

    def draw(rng: Generator, count: int) -> list[np.ndarray]:
        v = order(rng, count)
        return [v, np.abs(v) * ratio(rng, count)]

    return draw


def turning(order: Draw) -> Region:
    """Across the turning point, out to where Debye's expansions take over."""

    def draw(rng: Generator, count: int) -> list[np.ndarray]:
        v = order(rng, count)
        return [v, np.abs(np.abs(v) + np.cbrt(v) * rng.uniform(-14, 14, count))]

    return draw


def halves(low: int, high: int) -> Draw:
    return lambda rng, count: whole(2 * low, 2 * high)(rng, count) / 2


def _rounded(draw: Draw) -> Draw:
    return lambda rng, count: np.rint(draw(rng, count))


_AXES = [Real((0, 20)), Real((0.05, 50), POSITIVE)]
_WHOLE: list[Real | Order] = [Order((0, 20), (-1000, 1000)), Real((0.05, 50), POSITIVE)]
_SPHERICAL: list[Real | Order] = [Order((0, 20), (0, 1000)), Real((0.05, 50), (-inf, inf))]

_EVERYDAY = either(spread(0.05, 50), even(0.05, 60))
_TINY, _HUGE = spread(1e-20, 0.05), spread(50, 1e9)
_ORDERS = [
    apart(even(0, 20), _EVERYDAY),
    apart(even(-50, 50), _EVERYDAY),
    apart(beside(halves(-12, 12)), _EVERYDAY),
    apart(either(even(-10, 10), spread(1e-8, 1)), _TINY),
]
_ORDINARY = [
    *_ORDERS,
    apart(either(even(-50, 50), spread(1, 1e3)), _HUGE),
    turning(either(spread(10, 300), spread(10, 1e4))),
    proportional(spread(20, 2000), spread(0.4, 5)),
]
# I and K are in range at a large order only near this share of it.
_MODIFIED = [*_ORDERS, apart(even(-50, 200), spread(20, 750)), proportional(spread(50, 1e4), even(0.63, 0.7))]
_SCALED = [*_ORDERS, apart(even(-50, 200), _HUGE), proportional(spread(20, 1e4), spread(10, 1e5))]
_LOGARITHMS = [
    apart(even(0, 20), _EVERYDAY),
    apart(either(halves(0, 30), spread(0.01, 500)), spread(0.05, 2000)),
    apart(spread(0.01, 1e4), spread(1e-30, 1)),
    apart(spread(0.01, 1e4), spread(1e5, 1e9)),
    proportional(spread(1, 1e4), spread(0.1, 10)),
]
_DEGREES = _rounded(spread(10, 1000))
_WHOLE_ORDERS = [
    apart(whole(0, 20), _EVERYDAY),
    apart(whole(0, 60), _EVERYDAY),
    apart(whole(0, 12), _TINY),
]
_WHOLE_ORDINARY = [*_WHOLE_ORDERS, apart(whole(0, 100), _HUGE), turning(_DEGREES)]
_WHOLE_MODIFIED = [
    *_WHOLE_ORDERS,
    apart(whole(0, 100), spread(20, 750)),
    proportional(_DEGREES, even(0.5, 1)),
]
_NEGATIVE_ORDER = apart(whole(-20, -1), _EVERYDAY)
_NEGATIVE_ARGUMENT = apart(whole(0, 20), spread(-0.05, -50))
_STRUVE = [
    apart(even(0, 5), _EVERYDAY),
    apart(even(-5, 50), spread(5, 600)),
    apart(beside(halves(-6, 6)), _EVERYDAY),
    apart(even(-5, 10), spread(1e-15, 0.05)),
    apart(even(-5, 30), even(30, 80)),
    apart(signed(even(5, 50)), even(1, 100)),
    proportional(signed(spread(50, 1500)), even(0.3, 1.2)),
]

_JV = _truth(_j, _AXES, *_ORDINARY, terms=_reflected(arb.cos_pi, _j))
_YV = _truth(_y, _AXES, *_ORDINARY, terms=_reflected(arb.sin_pi, _j))

TRUTHS = {
    "jv": _JV,
    "jve": _JV,
    "yv": _YV,
    "yve": _YV,
    "iv": _truth(_i, _AXES, *_MODIFIED, terms=lambda v, x: [lambda v, x: _i(-v, x)] * (v < 0)),
    "ive": _truth(_scaled_i, _AXES, *_SCALED, terms=_scaled_i_terms),
    "kv": _truth(_k, _AXES, *_MODIFIED),
    "kve": _truth(lambda v, x: _k(v, x) * x.exp(), _AXES, *_SCALED),
    "log_iv": _logarithm(_i, *_LOGARITHMS),
    "log_kv": _logarithm(_k, *_LOGARITHMS),
    "iv_ratio": _truth(lambda v, x: _i(v, x) / _i(v - 1, x), _AXES, *_LOGARITHMS),
    "yn": _truth(_y, _WHOLE, *_WHOLE_ORDINARY, _NEGATIVE_ORDER, terms=_waves),
    "kn": _truth(_k, _WHOLE, *_WHOLE_MODIFIED, _NEGATIVE_ORDER),
    "spherical_jn": _truth(
        _spherical("j"), _SPHERICAL, *_WHOLE_ORDINARY, _NEGATIVE_ARGUMENT, terms=_spherical_waves
    ),
    "spherical_yn": _truth(
        _spherical("y"), _SPHERICAL, *_WHOLE_ORDINARY, _NEGATIVE_ARGUMENT, terms=_spherical_waves
    ),
    "spherical_in": _truth(_spherical("i"), _SPHERICAL, *_WHOLE_MODIFIED, _NEGATIVE_ARGUMENT),
    "spherical_kn": _truth(
        _spherical("k"), _SPHERICAL, *_WHOLE_MODIFIED, _NEGATIVE_ARGUMENT, terms=_spherical_k_terms
    ),
    "struve": _truth(_struve(-1), _AXES, *_STRUVE, terms=_waves),
    "modstruve": _truth(_struve(1), _AXES, *_STRUVE),
}
