"""The gamma function, its logarithm and their derivatives, and the Hurwitz zeta function."""

import math
from functools import cache
from math import inf, nan

import numpy as np
from flint import arb, ctx, fmpq

from .definition import POSITIVE, Enveloped, Formula, Order, Real, Truth, differentiated
from .evaluate import central_difference, largest
from .sampling import binades, neighbours

_DIGAMMA_ROOT = 1.4616321449683622
_POLES_AND_MIDPOINTS = [-k / 2 for k in (*range(41), 67, 68, 341, 342, 356, *(3**j for j in range(6, 34, 3)))]


def _is_pole(x: arb) -> bool:
    return bool(x <= 0) and x.is_integer()


def _off_poles(formula: Formula, at_pole: float | None = None) -> Formula:
    """`formula`, except where its last argument is a pole of the gamma function."""
    return lambda *args: at_pole if _is_pole(args[-1]) else formula(*args)


def _log_sine_term(x: arb) -> arb:
    return (arb.pi() / abs(x.sin_pi())).log()


def _gammaln(x: arb) -> arb:
    return x.lgamma() if x > 0 else _log_sine_term(x) - (1 - x).lgamma()  # DLMF 5.5.3


def _gammaln_envelope(x: arb) -> arb:
    return x.lgamma() if x > 0 else largest(_log_sine_term(x), (1 - x).lgamma())


def _digamma_envelope(x: arb) -> arb:
    return x.digamma() if x > 0 else largest(arb.pi() * x.cot_pi(), (1 - x).digamma())  # DLMF 5.5.4


@cache
def _bernoulli_weight(k: int) -> fmpq:
    return fmpq.bernoulli(2 * k) / math.factorial(2 * k)


def _hurwitz(s: arb, q: arb) -> arb:
    """zeta(s, q) for q > 0 by Euler-Maclaurin summation (DLMF 25.11.43), to relative precision.

    Arb's own aims at absolute precision, which is no use for a large s or q.
    """
    rough_s, rough_q, bits = float(s), float(q), ctx.prec
    until_asymptotic = max(rough_s / 2 + bits / 4 - rough_q, 0)
    until_negligible = 2 + (rough_q + 1) * math.expm1(min(bits / rough_s, 50))
    count = math.ceil(min(until_asymptotic, until_negligible))
    exponent = -s
    total = sum(((q + k) ** exponent for k in range(count)), arb(0))
    if until_negligible < until_asymptotic:
        return total
    w = q + count
    tail, factor, inverse_square = w / (s - 1) + 0.5, s / w, 1 / (w * w)
    tolerance = tail.mid() * arb(2) ** -bits
    for k in range(1, bits):
        term = factor * _bernoulli_weight(k)
        tail += term
        if not abs(term) > tolerance:
            break
        factor *= (s + (2 * k - 1)) * (s + 2 * k) * inverse_square
    return total + tail * w**exponent


def _either_side_of_zero(s: arb, q: arb) -> tuple[arb, arb]:
    """For q < 0 and an integer s, the sums of the terms of zeta with positive and with negative bases."""
    below = q.floor()
    return _hurwitz(s, q - below), s.cos_pi() * (_hurwitz(s, below + 1 - q) - _hurwitz(s, 1 - q))


def _zeta(s: arb, q: arb) -> arb | float:
    if _is_pole(q):
        return inf
    if q > 0:
        return _hurwitz(s, q)
    if not s.is_integer():
        return nan
    if (2 * q).is_integer() and s.cos_pi() < 0:  # the terms cancel in pairs
        return _hurwitz(s, 1 - q)
    return sum(_either_side_of_zero(s, q))


def _zeta_envelope(s: arb, q: arb) -> arb:
    return arb(0) if q > 0 else largest(*_either_side_of_zero(s, q))


def _zeta_slope_s(s: arb, q: arb) -> arb | None:
    return central_difference(lambda t: _hurwitz(t, q), s, (s - 1).min(arb(1))) if q > 0 else None


def _zeta_hard(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
    """Negative q with an integer s, and a large s with a q that keeps the result in range."""
    negative = rng.random(count) < 0.5
    large = 1 + binades(rng, count, -2, 12) * np.where(rng.random(count) < 0.3, binades(rng, count, 0, 50), 1)
    in_range = np.exp2(rng.uniform(info.minexp, info.maxexp, count) / large)
    beside = neighbours(rng, rng.choice(_POLES_AND_MIDPOINTS, count), info)
    below_zero = np.where(rng.random(count) < 0.5, beside, -binades(rng, count, -6, 12))
    return [np.where(negative, rng.integers(2, 40, count), large), np.where(negative, below_zero, in_range)]


def _polygamma(shift: int) -> Enveloped:
    """The polygamma function of order n + shift (DLMF 25.11.12)."""

    def scaled(formula: Formula, n: int, x: arb) -> arb:
        return (-1) ** (n + 1) * arb.fac_ui(n) * formula(arb(n + 1), x)

    return Enveloped(
        _off_poles(lambda n, x: scaled(_zeta, n + shift, x) if n + shift else x.digamma()),
        lambda n, x: scaled(_zeta_envelope, n + shift, x) if n + shift else _digamma_envelope(x),
    )


def _betaln(a: arb, b: arb) -> arb:
    return _gammaln(a) + _gammaln(b) - _gammaln(a + b)


def _unless_positive(envelope: Formula, x: arb, total: arb) -> arb:
    """A difference of polygamma functions keeps its relative accuracy between positive arguments."""
    return arb(0) if x > 0 and total > 0 else largest(envelope(x), envelope(total))


def _betaln_slope(index: int) -> Enveloped:
    return Enveloped(
        _off_any_pole(lambda a, b: (a, b)[index].digamma() - (a + b).digamma()),
        lambda a, b: _unless_positive(_digamma_envelope, (a, b)[index], a + b),
    )


def _off_any_pole(formula: Formula) -> Formula:
    return lambda a, b: None if _is_pole(a) or _is_pole(b) or _is_pole(a + b) else formula(a, b)


def _trigamma(x: arb) -> arb:
    return arb(_zeta(arb(2), x))


def _both_positive(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
    """Of any sizes up to 2^24, or with one a small fraction of the other."""
    a, b = binades(rng, count, -8, 24), binades(rng, count, -8, 24)
    return list(
        rng.permuted([a, np.where(rng.random(count) < 0.3, a * binades(rng, count, -80, 0), b)], axis=0)
    )


def _multigammaln_terms(a: arb, d: int) -> list[arb]:
    return [arb.pi().log() * (d * (d - 1) / 4), *((a - j / 2).lgamma() for j in range(d))]


def _multigammaln(a: arb, d: int) -> arb | float | None:
    if a > (d - 1) / 2:
        return sum(_multigammaln_terms(a, d))
    return nan if a < (d - 1) / 2 else None


def _above_last_pole(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
    d = rng.integers(1, 13, count)
    return [(d - 1) / 2 + binades(rng, count, -10, 4), d]


_LINE = Real((-10, 30), marks=[*_POLES_AND_MIDPOINTS, *[1, 2, _DIGAMMA_ROOT] * 12])
_DIGAMMA = Enveloped(_off_poles(arb.digamma), _digamma_envelope)

TRUTHS = {
    "gamma": Truth(
        _off_poles(arb.gamma),
        [
            Enveloped(
                lambda x: x.gamma() * x.digamma(),
                lambda x: x.gamma() * _digamma_envelope(x),
            )
        ],
        [_LINE],
    ),
    "gammaln": Truth(Enveloped(_off_poles(_gammaln, inf), _gammaln_envelope), [_DIGAMMA], [_LINE]),
    "digamma": Truth(_DIGAMMA, [lambda x: _zeta(arb(2), x)], [_LINE]),
    "polygamma": Truth(
        _polygamma(0), [_polygamma(1)], [Order((0, 5), (1, 30)), Real((-5, 20), marks=_POLES_AND_MIDPOINTS)]
    ),
    "zeta": Truth(
        Enveloped(_zeta, _zeta_envelope),
        [
            # Below 1 the first term has the opposite sign to the rest.
            Enveloped(_zeta_slope_s, lambda s, q: q.log() * q**-s),
            Enveloped(lambda s, q: -s * _zeta(s + 1, q), lambda s, q: s * _zeta_envelope(s + 1, q)),
        ],
        [Real((1, 10), (1, inf), (2, 3)), Real((0, 20), marks=(0, 1))],
        limits={1: inf},
        joint=_zeta_hard,
    ),
    "betaln": Truth(
        Enveloped(_off_any_pole(_betaln), lambda a, b: largest(*map(_gammaln_envelope, (a, b, a + b)))),
        [_betaln_slope(0), _betaln_slope(1)],
        [Real((0, 20), marks=(0, 1, 2))] * 2,
        joint=_both_positive,
    ),
    "multigammaln": Truth(
        Enveloped(_multigammaln, lambda a, d: largest(*_multigammaln_terms(a, d))),
        [
            Enveloped(
                lambda a, d: sum((a - j / 2).digamma() for j in range(d)),
                lambda a, d: largest(*((a - j / 2).digamma() for j in range(d))),
            )
        ],
        [Real((2, 30), POSITIVE, (1, 1.5, 2, 2.5)), Order((1, 5), (1, 12))],
        joint=_above_last_pole,
    ),
}
TRUTHS["betaln_slope_a"] = differentiated(
    TRUTHS["betaln"],
    Enveloped(
        lambda a, b: _trigamma(a) - _trigamma(a + b), lambda a, b: _unless_positive(_trigamma, a, a + b)
    ),
    lambda a, b: -_trigamma(a + b),
)
