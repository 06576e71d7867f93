"""Ei and its relatives, the dilogarithm, and the inverses of w e^w (DLMF 4.13, 6, 8.19, 25.12)."""

from math import e, inf, pi

import numpy as np
from flint import acb, arb
from numpy.random import Generator

from .definition import POSITIVE, ComplexTruth, Enveloped, Formula, Order, Real, unary
from .parametric import Draw, apart, beside, either, even, parametric, polar, regions, signed, spread, whole


def _off_axes(rng: Generator, count: int) -> np.ndarray:
    """Angles beside the axes, but on no cut."""
    return whole(-2, 2)(rng, count) * pi / 2 + signed(spread(1e-12, 0.3))(rng, count)


def _around(centres: list[complex]) -> Draw:
    return lambda rng, count: rng.choice(np.array(centres), count) + polar(spread(1e-6, 1))(rng, count)


def _plane(value: Formula, reach: float, envelope: Formula | None = None, *marks: complex) -> ComplexTruth:
    parts = [
        polar(even(0, 12)),
        polar(even(0, 70), _off_axes),
        polar(spread(1e-15, reach)),
        _around([0, *marks]),
    ]
    return ComplexTruth(value, regions(*map(apart, parts)), envelope)


def _wave(z: arb | acb) -> arb:
    """The amplitude of the oscillations of Ci, and near 0 the size of its terms."""
    return 1 / (abs(z) + 1)


def _limit(z: acb) -> arb:
    """The size of the constant that Si and its relatives tend to."""
    return abs(z).min(arb(1))


def _omega(z: acb) -> acb:
    branch = ((z.imag - arb.pi()) / (2 * arb.pi())).ceil().unique_fmpz()
    return acb("nan") if branch is None else z.exp().lambertw(branch)


def _real_omega(x: arb) -> arb:
    return x.exp().lambertw()


def _expn(n: int, x: arb) -> arb:
    return x.expint(n) if n else (-x).exp() / x


TRUTHS = {
    "exp1": unary(lambda x: -(-x).ei(), lambda x: -(-x).exp() / x, (0, 16), POSITIVE, [740], {0: inf}),
    "expi": unary(
        arb.ei, lambda x: x.exp() / x, (-10, 20), marks=[0.3725074107813666, 716], limits={0: -inf}
    ),
    "expn": parametric(
        _expn,
        [Order((0, 10), (0, 10**6)), Real((0, 20), POSITIVE)],
        apart(whole(0, 10), even(0, 20)),
        apart(whole(1, 40), beside(even(1.2, 3))),
        apart(either(whole(1, 30), whole(30, 1000)), spread(1e-30, 700)),
        slopes={1: lambda n, x: -x.expint(n - 1)},
    ),
    "sici_si": unary(arb.si, Enveloped(arb.sinc, _wave), (-60, 60)),
    "sici_ci": unary(
        Enveloped(lambda x: abs(x).ci(), _wave),
        Enveloped(lambda x: x.cos() / x, _wave),
        (0, 60),
        limits={0: -inf},
    ),
    "shichi_shi": unary(arb.shi, lambda x: x.sinh() / x if x != 0 else 1, (-25, 25), marks=[717]),
    "shichi_chi": unary(
        Enveloped(lambda x: abs(x).chi(), _wave),
        lambda x: x.cosh() / x,
        (0, 25),
        marks=[717],
        limits={0: -inf},
    ),
    "spence": unary(
        lambda x: acb(1 - x).polylog(2).real,
        lambda x: x.log() / (1 - x) if x != 1 else -1,
        (0, 10),
        POSITIVE,
        [1],
    ),
    "wrightomega": unary(
        lambda x: _real_omega(x) if x > -1e4 else arb(-1e4).exp(),
        lambda x: 1 / (1 + 1 / _real_omega(x.max(arb(-1e4)))),
        (-10, 50),
        marks=[700, -745],
    ),
}

COMPLEX_TRUTHS = {
    "exp1": _plane(lambda z: z.expint(1), 1e6),
    "expi": _plane(acb.ei, 1e6, _limit),
    "sici_si": _plane(acb.si, 1e6, _limit),
    "sici_ci": _plane(acb.ci, 1e6, lambda z: _wave(z) if z.real > 0 else arb(1)),
    "shichi_shi": _plane(acb.shi, 1e6, _limit),
    "shichi_chi": _plane(acb.chi, 1e6, _limit),
    "spence": _plane(lambda z: (1 - z).polylog(2), 1e30, None, 1, 0.5 + 0.866j),
    "wrightomega": _plane(_omega, 1e12, None, -1 + pi * 1j, -1 - pi * 1j),
    "lambertw": ComplexTruth(
        lambda z, k: z.lambertw(k),
        regions(
            apart(polar(even(0, 4)), whole(-1, 1)),
            apart(polar(spread(1e-3, 30), _off_axes), whole(-1, 1)),
            apart(polar(spread(1e-30, 1e30)), either(whole(-2, 2), whole(-(10**6), 10**6))),
            apart(_around([-1 / e]), whole(-1, 1)),
        ),
    ),
}
