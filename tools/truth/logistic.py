"""The logistic and entropy family, and Lambert's W."""

from math import e, inf, nan

import numpy as np
from flint import arb

from .definition import UNIT, Enveloped, Order, Real, Truth, unary
from .sampling import binades, neighbours


def expit(x: arb) -> arb:
    return 1 / (1 + (-x).exp()) if x > 0 else x.exp() / (1 + x.exp())


def _exp2(x: arb) -> arb:
    return (x * arb.const_log2()).exp()


def sinc_slope(t: arb) -> arb:
    """The derivative of sin(t) / t, by a series (DLMF 10.53.1) where the quotient cancels."""
    if abs(t) < 1:
        return -t / 3 * (-t * t / 4).hypgeom_0f1(2.5)
    return (t.cos() - t.sin() / t) / t


def _times_log(x: arb, y: arb, shift: int) -> arb | float:
    """x ln(y + shift), which is 0 wherever x is."""
    if x == 0:
        return 0.0
    if y <= -shift:
        return nan if y < -shift else -inf if x > 0 else inf
    return x * (y.log1p() if shift else y.log())


def _log_product(shift: int, y_axis: Real) -> Truth:
    slopes = [
        lambda x, y: _times_log(arb(1), y, shift) if y > -shift else None,
        lambda x, y: x / (y + shift) if y > -shift else None,
    ]
    return Truth(lambda x, y: _times_log(x, y, shift), slopes, [Real((-10, 10)), y_axis])


def _rel_entr(x: arb, y: arb) -> arb | float:
    if x > 0 and y > 0:
        return x * (x / y).log()
    return 0.0 if x == 0 and y >= 0 else inf


def _nearly_equal(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
    x = binades(rng, count, info.minexp - info.nmant, info.maxexp - 1)
    x = np.where(rng.random(count) < 0.5, x, rng.random(count))
    return [x, neighbours(rng, x, info, reach=info.nmant + 2)]


_ROUNDED_BRANCH_POINTS = (-1 / e, float(np.float32(-1 / e)))


def _lambertw(x: arb, branch: int) -> arb | float | None:
    if float(x) in _ROUNDED_BRANCH_POINTS:
        return None
    if branch and x >= 0:
        return -inf if x == 0 else nan
    return nan if x < -arb(-1).exp() else x.lambertw(branch)


def _lambertw_slope(x: arb, branch: int) -> arb:
    w = x.lambertw(branch)
    return (-w).exp() / (1 + w)


def _both_branches(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
    towards_zero = -binades(rng, count, info.minexp - info.nmant, -2)
    x = np.where(rng.random(count) < 0.5, towards_zero, rng.uniform(-1 / e, 0, count))
    return [x, rng.integers(-1, 1, count)]


_HALF_INTEGERS = [k / 2 for k in (*range(-12, 13), *(3**j for j in range(3, 34, 3)))]

TRUTHS = {
    "exp2": unary(_exp2, lambda x: _exp2(x) * arb.const_log2(), (-20, 20)),
    "expm1": unary(arb.expm1, arb.exp, (-10, 10)),
    "log1p": unary(arb.log1p, lambda x: 1 / (1 + x), (-1, 5), (-1, inf), limits={-1: -inf}),
    "expit": unary(expit, lambda x: expit(x) * expit(-x), (-10, 10)),
    "log_expit": unary(
        lambda x: -(-x).exp().log1p() if x > 0 else x - x.exp().log1p(), lambda x: expit(-x), (-10, 10)
    ),
    "logit": unary(
        lambda p: (p / (1 - p)).log(), lambda p: 1 / (p * (1 - p)), UNIT, UNIT, [0.5], {0: -inf, 1: inf}
    ),
    "sinc": unary(
        Enveloped(
            lambda x: x.sin_pi() / (arb.pi() * x) if x != 0 else 1.0,
            lambda x: 1 / (arb.pi() * x) if abs(x) > 0.5 else 0,
        ),
        Enveloped(lambda x: arb.pi() * sinc_slope(arb.pi() * x), lambda x: 1 / x if abs(x) > 1 else 0),
        (-10, 10),
        marks=_HALF_INTEGERS,
    ),
    "entr": unary(
        lambda x: -inf if x < 0 else -x * x.log(),
        Enveloped(lambda x: -1 - x.log() if x > 0 else None, lambda x: 1),
        (0, 2),
        marks=(0, 1, 1 / e),
        limits={0: 0.0},
    ),
    "rel_entr": Truth(
        _rel_entr,
        [
            Enveloped(lambda x, y: 1 + (x / y).log() if x > 0 else None, lambda x, y: 1),
            lambda x, y: -x / y if x > 0 else None,
        ],
        [Real((0, 2), marks=(0, 1))] * 2,
        joint=_nearly_equal,
    ),
    "xlogy": _log_product(0, Real((0, 10), marks=(0, 1))),
    "xlog1py": _log_product(1, Real((-1, 10), marks=(-1, 0))),
    "lambertw": Truth(
        _lambertw,
        [_lambertw_slope],
        [Real((-1 / e, 10), (-0.5, inf), (-1 / e, -1 / e, -1 / e, 0, e)), Order((0, 0), (-1, 0))],
        joint=_both_branches,
    ),
}
