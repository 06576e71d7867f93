"""Short formulas that lose their digits when they are written out."""

from collections.abc import Callable
from math import inf

import numpy as np
from flint import arb
from numpy.random import Generator

from .definition import POSITIVE, Real, Truth, unary
from .logistic import expit
from .parametric import apart, either, even, parametric, signed, spread

_ANY = Real((-5, 5))
_LAMBDA = either(even(-3, 3), signed(spread(1e-20, 10)))
_SIZES = either(even(0, 10), spread(1e-15, 1e15))
_RIGHT_ANGLES = [90.0 * k for k in (-2, -1, 1, 2, 3, 4, 1001)]


def _radians_in_degree() -> arb:
    return arb.pi() / 180


def _inverse(finish: Callable[[arb], arb]) -> Truth:
    def inside(rng: Generator, count: int) -> list[np.ndarray]:
        ln, power = signed(either(even(0, 3), spread(1e-15, 3)))(rng, count), _LAMBDA(rng, count) / 3
        return [np.expm1(ln * power) / power, power]

    return parametric(lambda y, power: finish((y * power).log1p() / power), [_ANY, _ANY], inside)


def _nearly_equal(rng: Generator, count: int) -> list[np.ndarray]:
    x = _SIZES(rng, count)
    return [x, x * (1 + signed(spread(1e-6, 0.5))(rng, count))]


def _quotient(above: Callable[[arb], arb], below: Callable[[arb], arb], sign: int) -> Truth:
    """The tangent or cotangent. The sign of a pole is a convention."""
    return unary(
        lambda x: None if below(x / 180) == 0 else above(x / 180) / below(x / 180),
        lambda x: sign * _radians_in_degree() / below(x / 180) ** 2,
        (-360, 360),
        marks=_RIGHT_ANGLES,
    )


def _exp10(x: arb) -> arb:
    return (x * arb.const_log10()).exp()


TRUTHS = {
    "exprel": unary(lambda x: x.hypgeom_1f1(1, 2), lambda x: x.hypgeom_1f1(2, 3) / 2, (-10, 10), marks=[716]),
    "exp10": unary(_exp10, lambda x: _exp10(x) * arb.const_log10(), (-20, 20), marks=[38.5, 308.25, -323]),
    "cosm1": unary(lambda x: -2 * (x / 2).sin() ** 2, lambda x: -x.sin(), (-10, 10)),
    "softplus": unary(lambda x: x.exp().log1p() if x < 0 else x + (-x).exp().log1p(), expit, (-20, 20)),
    "sindg": unary(
        lambda x: (x / 180).sin_pi(),
        lambda x: (x / 180).cos_pi() * _radians_in_degree(),
        (-360, 360),
        marks=_RIGHT_ANGLES,
    ),
    "cosdg": unary(
        lambda x: (x / 180).cos_pi(),
        lambda x: -(x / 180).sin_pi() * _radians_in_degree(),
        (-360, 360),
        marks=_RIGHT_ANGLES,
    ),
    "tandg": _quotient(arb.sin_pi, arb.cos_pi, 1),
    "cotdg": _quotient(arb.cos_pi, arb.sin_pi, -1),
    "boxcox": parametric(
        lambda x, power: (x.log() * power).expm1() / power,
        [Real((0, 10), POSITIVE), _ANY],
        apart(_SIZES, _LAMBDA),
    ),
    "boxcox1p": parametric(
        lambda x, power: (x.log1p() * power).expm1() / power,
        [Real((-1, 10), (-1, inf)), _ANY],
        apart(either(_SIZES, spread(-1, -1e-15)), _LAMBDA),
    ),
    "inv_boxcox": _inverse(arb.exp),
    "inv_boxcox1p": _inverse(arb.expm1),
    "powm1": parametric(
        lambda x, y: (x.log() * y).expm1(), [Real((0, 10), POSITIVE), _ANY], apart(_SIZES, _LAMBDA)
    ),
    "kl_div": parametric(
        lambda x, y: x * (x / y).log() - x + y,
        [Real((0, 10), POSITIVE)] * 2,
        apart(_SIZES, _SIZES),
        _nearly_equal,
    ),
    "huber": parametric(
        lambda delta, r: r * r / 2 if abs(r) <= delta else delta * (abs(r) - delta / 2),
        [Real((0, 10), POSITIVE), _ANY],
        apart(_SIZES, signed(_SIZES)),
    ),
    "pseudo_huber": parametric(
        lambda delta, r: r * r / (1 + (1 + (r / delta) ** 2).sqrt()),
        [Real((0, 10), POSITIVE), _ANY],
        apart(_SIZES, signed(_SIZES)),
    ),
    "radian": parametric(
        lambda d, m, s: (d + m / 60 + s / 3600) * _radians_in_degree(),
        [_ANY] * 3,
        apart(even(-360, 360), even(-60, 60), even(-60, 60)),
    ),
}
