"""The regularised incomplete gamma functions P and Q, and the inverse of P."""

import math
from dataclasses import replace
from functools import cache
from math import inf
from typing import cast

import numpy as np
from flint import acb, arb, ctx, fmpq

from .definition import POSITIVE, UNIT, Enveloped, Formula, Real, Truth
from .evaluate import central_difference, largest
from .normal import ndtri
from .sampling import binades, neighbours

# Above this a, Arb's series are slow near x = a. A tail that does not underflow then has |eta| < 0.71, a
# fifth of the radius of convergence, so the terms give 110 bits. No seam lies on the threshold.
_LARGE_A = 4000.3
_SMALL_A = 20.3  # below it Arb's upper function is quick
_TERMS = 48
_UNDERFLOWED = 1000  # exp(-this) is negligible in every format
_NEWTON_STEPS = 200


@cache
def temme_coefficients() -> list[fmpq]:
    """Of f = eta / mu, where eta^2 / 2 = mu - ln(1 + mu), so that mu mu' = eta (1 + mu)."""
    mu = [fmpq(0), fmpq(1)]
    for n in range(2, _TERMS + 1):
        mu.append(mu[n - 1] / (n + 1) - sum((mu[j] * mu[n + 1 - j] for j in range(2, n)), fmpq(0)) / 2)
    f = [fmpq(1)]
    for n in range(1, _TERMS):
        f.append(-sum((mu[j + 1] * f[n - j] for j in range(1, n + 1)), fmpq(0)))
    return f


def _tail_for_large_a(a: arb, x: arb, upper: bool) -> arb:
    """The integral of f(eta) exp(-a eta^2 / 2) behind Temme's expansion (DLMF 8.12), term by term."""
    side = 1 if upper else -1
    half_square = (x - a) / a - (x / a).log()
    eta = (2 * half_square).sqrt() * (side if x > a else -side)
    decay = (-a * half_square).exp()
    if a * half_square > _UNDERFLOWED:
        return decay * a.sqrt() / (abs(x - a) * (2 * arb.pi()).sqrt())
    f, whole_moment = temme_coefficients(), (2 * arb.pi() / a).sqrt()
    previous, moment = whole_moment * (eta * (a / 2).sqrt()).erfc() / 2, decay / a
    part, whole, boundary = previous + side * f[1] * moment, whole_moment, moment
    for k in range(2, _TERMS):
        boundary *= eta
        previous, moment = moment, boundary + previous * (k - 1) / a
        if k % 2:
            part += side * moment * f[k]
        else:
            whole_moment *= (k - 1) / a
            part, whole = part + moment * f[k], whole + whole_moment * f[k]
    return part / whole


def _density(a: arb, x: arb) -> arb:
    return ((a - 1) * x.log() - x - a.lgamma()).exp()


def _lower_series(a: arb, x: arb) -> arb:
    """DLMF 8.5.1. The number of terms is given, as Arb would otherwise choose a far slower quadrature."""
    terms = max(float(x) - float(a), 0) + math.sqrt(2 * ctx.prec * float(x)) + ctx.prec / 3
    return _density(a, x) * x / a * acb(x).hypgeom([1], [a + 1], n=int(terms)).real


def _tail(a: arb, x: arb, upper: bool) -> arb:
    """Q if `upper`, otherwise P; meant for the side on which x lies."""
    if a > _LARGE_A:
        return _tail_for_large_a(a, x, upper)
    if not upper:
        return _lower_series(a, x)
    if a < _SMALL_A:
        return x.gamma_upper(a, regularized=1)
    lost = float(x) - float(a) * (1 + float((x / a).log()))
    if lost > _UNDERFLOWED:
        return _density(a, x) * x / (x - a)
    with ctx.extraprec(int(1.5 * lost)):
        return 1 - _lower_series(a, x)


def _is_upper(a: arb, x: arb) -> bool:
    return bool(x > a and x > 1)


def _regularised(a: arb, x: arb, upper: bool) -> arb | float:
    if x == 0:
        return float(upper)
    side = _is_upper(a, x)
    return _tail(a, x, side) if side == upper else 1 - _tail(a, x, side)


def _lower_slope_a(a: arb, x: arb) -> arb:
    side = _is_upper(a, x)
    slope = central_difference(lambda t: _tail(t, x, side), a, a.min(a.sqrt()))
    return -slope if side else slope


def _inverse(a: arb, p: arb) -> arb | float:
    """Newton's method on ln P as a function of ln x, which is concave, so that any start converges."""
    if p == 0 or p == 1:
        return 0.0 if p == 0 else inf
    t = (p.log() + (a + 1).lgamma()) / a  # P is at most x^a / Gamma(a + 1), and equal to it for a tiny x
    if t < -_UNDERFLOWED:
        return t.exp()
    if a > 100:
        t = a.log() + ndtri(p) / a.sqrt() - 1 / (3 * a)
    tolerance = 2.0**-100 / (1 + a.sqrt())
    for _ in range(_NEWTON_STEPS):
        t = t.mid()
        x = t.exp()
        lower = arb(_regularised(a, x, False))
        step = (lower / p).log() * lower / (x * _density(a, x))
        t -= step
        if abs(step) < tolerance:
            return t.exp()
        if not step.rad() < tolerance / 4:
            break
    return arb.nan()  # asks for more precision


def _inverse_slope_a(a: arb, p: arb) -> arb:
    x = arb(_inverse(a, p))
    if x < arb(-_UNDERFLOWED).exp():
        return x * ((a + 1).digamma() - (p.log() + (a + 1).lgamma()) / a) / a
    return -_lower_slope_a(a, x) / _density(a, x) if x > 0 else arb.nan()


def _transition(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
    """x within 40 deviations of a, or a few floats from it once a deviation is less than that."""
    a = np.where(
        rng.random(count) < 0.6, binades(rng, count, -2, 16), binades(rng, count, 16, 2 * info.nmant)
    )
    huge = rng.random(count) < 0.1
    a = np.where(huge, binades(rng, count, info.nmant, info.maxexp - 1), a)
    deviations = rng.uniform(-1, 1, count) * rng.choice([1, 5, math.sqrt(-1.5 * info.minexp)], count)
    return [a, np.where(huge, neighbours(rng, a, info, reach=2), np.abs(a + deviations * np.sqrt(a)))]


def _truth(upper: bool) -> Truth:
    sign = -1 if upper else 1
    return Truth(
        lambda a, x: _regularised(a, x, upper),
        [lambda a, x: sign * _lower_slope_a(a, x), lambda a, x: sign * _density(a, x)],
        [Real((0, 20), POSITIVE, (0.5, 1, 2)), Real((0, 30), POSITIVE, (1,))],
        limits={0: None},
        joint=_transition,
    )


def _chi_squared(upper: bool) -> Truth:
    whole = _truth(upper)

    def halved(formula: Formula, factor: float, widths: list[type[np.floating]]) -> Formula:
        def at(v: arb, x: arb) -> arb | None:
            rounds = any(_has_no_half(float(it), width) for it in (v, x) for width in widths)
            return None if rounds else factor * formula(v / 2, x / 2)

        return at

    slopes = [halved(cast(Formula, it), 0.5, [np.float32, np.float64]) for it in whole.slopes]
    return replace(whole, value=halved(cast(Formula, whole.value), 1, [np.float64]), slopes=slopes)


def _has_no_half(x: float, width: type[np.floating]) -> bool:
    """Whether x is an odd multiple of the least subnormal. The table says that halving rounds those."""
    return x % (2 * (least := float(np.finfo(width).smallest_subnormal))) == least


TRUTHS = {
    "gammainc": _truth(upper=False),
    "gammaincc": _truth(upper=True),
    "chdtr": _chi_squared(upper=False),
    "chdtrc": _chi_squared(upper=True),
    "gamma_score": Truth(
        Enveloped(
            lambda a, x: -inf if x == 0 else x.log() - a.digamma(),
            lambda a, x: largest((x / a).log(), a.log() - a.digamma()),
        ),
        [],
        [Real((0, 20), POSITIVE, (1,)), Real((0, 30), POSITIVE, (1,))],
        limits={0: None},
        joint=_transition,
    ),
    "gammaincinv": Truth(
        _inverse,
        [_inverse_slope_a, lambda a, p: 1 / _density(a, arb(_inverse(a, p)))],
        [Real((0, 20), POSITIVE, (0.5, 1, 2)), Real(UNIT, UNIT, (0.5,))],
        limits={0: None},
    ),
}
