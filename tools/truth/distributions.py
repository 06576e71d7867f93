"""The distribution functions that are incomplete gamma or beta functions, or Poisson mixtures of those."""

import math
from collections.abc import Sequence

import numpy as np
from flint import arb, ctx
from numpy.random import Generator

from .cumulative import Tails, blurred, distribution, inverse
from .definition import Formula, Real, Truth
from .incomplete_beta import (
    CHANCE,
    CHANCES,
    SHAPE,
    about_beta_mean,
    about_gamma_mean,
    beta_tails,
    beta_weight,
    deviations,
    expit,
    gamma_tails,
    gamma_weight,
    odds_tails,
    positive_tails,
    share_tails,
)
from .parametric import Draw, Region, apart, either, even, signed, spread, whole

Pair = tuple[arb, arb]

_HALF = arb(0.5)
_LINE = Real((-5, 5))
_DF, _WIDE_DF = either(spread(1, 200), whole(1, 30)), spread(0.05, 2e4)
_NC, _SHIFT = either(spread(0.1, 50), spread(1e-10, 1000)), either(even(-5, 5), even(-20, 20))


def _mirrored(pair: Pair | None) -> Pair | None:
    return None if pair is None else (pair[1], pair[0])


def _mapped(region: Region, function: Formula) -> Region:
    return lambda rng, count: function(*region(rng, count))


def _student(df: arb, t: arb) -> Pair:
    beyond = odds_tails(_HALF, df / 2, t * t / df)[1] / 2 if t != 0 else _HALF
    return (beyond, 1 - beyond) if t < 0 else (1 - beyond, beyond)


def _ratio(dfn: arb, dfd: arb, x: arb) -> Pair:
    return odds_tails(dfn / 2, dfd / 2, dfn * x / dfd)


def _poisson(k: arb, m: arb) -> Pair | None:
    return _mirrored(positive_tails(k + 1, m))


def _binomial(k: arb, n: arb, p: arb) -> Pair | None:
    return _mirrored(share_tails(k + 1, n - k, p))


def _continued_binomial(k: arb, n: arb, p: arb) -> Pair | None:
    """Past n it goes on rising toward 1, so that a search for k can turn back."""
    rest = arb(2) ** -5000 / (k + 1)
    return _binomial(k, n, p) if k < n else (1 - rest, rest)


def _failures(k: arb, n: arb, p: arb) -> Pair | None:
    return share_tails(n, k + 1, p)


def _mixture(a: arb, b: arb | None, load: arb, mean: arb, upper: bool, offset: float = 0) -> arb:
    """The sum of e^-mean mean^j / Γ(j + 1 + offset) times a tail of shape a + j: a gamma tail without b."""
    x, y = (arb(0), arb(1)) if b is None else (load / (load + b), b / (load + b))
    pull = load if b is None else x * (a + b)
    weight, total = (-mean).exp() * arb(1 + offset).rgamma(), arb(0)
    term = gamma_weight(a, load) if b is None else beta_weight(a, b, x, y)

    def tail(j: int) -> arb:
        return (gamma_tails(a + j, load) if b is None else beta_tails(a + j, b, x, y))[upper]

    # `running` is the upper tail at j, or else the weights up to j, by which a lower tail's term j counts.
    running, j, tolerance = tail(0) if upper else weight, 0, arb(2) ** -ctx.prec
    most, depth = float(mean), 0.7 * ctx.prec
    last = most + math.sqrt(2 * depth * most) + depth / 1.5
    while True:
        total += (part := running * (weight if upper else term))
        if j > most and (part < tolerance * total if upper else j > last or weight < tolerance * running):
            return blurred(total if upper else total + running * tail(j + 1), 40)
        weight = weight * mean / (j + 1 + offset)
        running += term if upper else weight
        term, j = term * (pull + x * j) / (a + (j + 1)), j + 1


def _noncentral(a: arb, b: arb | None, mean: arb, load: arb) -> Pair:
    upper = bool(load > a + mean)
    tail = _mixture(a, b, load, mean, upper)
    return (1 - tail, tail) if upper else (tail, 1 - tail)


def _noncentral_f(dfn: arb, dfd: arb, nc: arb, f: arb) -> Pair:
    return _noncentral(dfn / 2, dfd / 2, nc / 2, dfn * f / 2)


def _noncentral_t(df: arb, nc: arb, t: arb) -> Pair:
    """Lenth's series (1989). Where its halves cancel, the precision is raised."""
    if t < 0:
        return _noncentral_t(df, -nc, -t)[::-1]
    negative, upper, load, mean = (nc / arb(2).sqrt()).erfc() / 2, bool(t > nc), t * t / 2, nc * nc / 2
    if t == 0:
        return negative, (-nc / arb(2).sqrt()).erfc() / 2
    even_part = _mixture(_HALF, df / 2, load, mean, upper)
    tail = (even_part + _mixture(arb(1), df / 2, load, mean, upper, 0.5) * nc / arb(2).sqrt()) / 2
    return (1 - tail, tail) if upper else (negative + tail, 1 - negative - tail)


def _about_noncentral_mean(rng: Generator, count: int) -> Sequence[np.ndarray]:
    df, nc = spread(0.1, 1000)(rng, count), _NC(rng, count)
    return (df + nc) * np.exp(deviations(rng, count) / np.sqrt(df + nc + 10)), df, nc


def _about_shift(dfs: Draw) -> Region:
    return _mapped(
        apart(dfs, _SHIFT, even(-4, 4)), lambda df, nc, z: (df, nc, nc + z * np.hypot(1, nc / np.sqrt(df)))
    )


def _of_logarithm(tails: Tails) -> Tails:
    return lambda *args: tails(*args[:-1], args[-1].exp())


def _of_sinh(tails: Tails) -> Tails:
    return lambda *args: tails(*args[:-1], args[-1].sinh())


def _count(tails: Tails, start: Formula, axes: Sequence[Real], *parts: Region) -> Truth:
    """The unknown is ln(k + 1). Regions give k first, and the chance that takes its place follows from it."""

    def with_chance(k: np.ndarray, *others: np.ndarray) -> list[np.ndarray]:
        pairs = (tails(*map(arb, point)) for point in zip(k, *others, strict=True))
        return [np.array([min(float(pair[0]), 0.999) if pair else 0 for pair in pairs]), *others]

    def of_unknown(*args: arb) -> Pair | None:
        return tails(args[-1].expm1(), *args[:-1])

    drawn = [_mapped(part, with_chance) for part in parts]
    return inverse(
        of_unknown, lambda u: u.expm1().max(arb(0)), start, [CHANCE, *axes], *drawn, position=0, least=1
    )


_RATIOS = (
    apart(_DF, _DF, spread(0.05, 20)),
    apart(_WIDE_DF, _WIDE_DF, spread(1e-12, 1e8)),
    _mapped(
        about_beta_mean(spread(1, 1e4), spread(1, 1e4)), lambda a, b, x: (2 * a, 2 * b, x / (1 - x) * b / a)
    ),
)
_RATES = (
    apart(spread(0.1, 10), spread(0.3, 50), spread(0.03, 30)),
    _mapped(about_gamma_mean(spread(0.01, 1e4)), lambda b, x: (np.sqrt(x) + 0.1, b, x / (np.sqrt(x) + 0.1))),
)
_EVENTS = (
    apart(whole(0, 100), spread(0.05, 130)),
    apart(whole(0, 100), spread(1e-12, 1e3)),
    _mapped(about_gamma_mean(spread(1, 1e4)), lambda a, m: (np.floor(a), m)),
)
_PAIRS = (
    apart(whole(1, 50), whole(1, 130), CHANCES),
    _mapped(about_beta_mean(spread(1, 1e4), spread(1, 1e4)), lambda a, b, p: (np.floor(a), np.floor(b), p)),
)
_SUCCESSES = [_mapped(part, lambda a, b, p: (a - 1, a + b - 1, p)) for part in _PAIRS]
_FAILURES = [_mapped(part, lambda a, b, p: (b - 1, a, p)) for part in _PAIRS]
_COUNTS = [SHAPE, SHAPE, CHANCE]
_SIZES = either(whole(1, 50), lambda rng, count: np.floor(spread(1, 1e4)(rng, count)))
_REAL_PAIRS = about_beta_mean(spread(1.5, 1e4), spread(1.5, 1e4))

TRUTHS = {
    "stdtr": distribution(
        _student,
        [SHAPE, _LINE],
        apart(_DF, even(-5, 5)),
        apart(_WIDE_DF, signed(spread(1e-10, 1e10))),
        apart(spread(1e3, 1e12), even(-30, 8)),
        freedoms=1,
    ),
    "stdtrit": inverse(
        _of_sinh(_student),
        arb.sinh,
        lambda df: 0.25,
        [SHAPE, CHANCE],
        apart(_DF, even(0, 1)),
        apart(spread(0.1, 2e4), CHANCES),
        apart(spread(1, 1e12), either(spread(1e-200, 1e-3), even(0.4999, 0.5001))),
        freedoms=1,
    ),
    "chdtri": inverse(
        lambda v, u: gamma_tails(v / 2, u.exp() / 2),
        arb.exp,
        math.log,
        [SHAPE, CHANCE],
        apart(_DF, even(0, 1)),
        apart(spread(0.02, 2e4), CHANCES),
        upper=True,
    ),
    "fdtr": distribution(_ratio, [SHAPE] * 3, *_RATIOS, freedoms=2),
    "fdtrc": distribution(_ratio, [SHAPE] * 3, *_RATIOS, upper=True, freedoms=2),
    "fdtri": inverse(
        _of_logarithm(_ratio),
        arb.exp,
        lambda dfn, dfd: 0,
        _COUNTS,
        apart(_DF, _DF, even(0, 1)),
        apart(spread(0.1, 2e4), spread(0.1, 2e4), CHANCES),
        freedoms=2,
    ),
    "gdtr": distribution(lambda a, b, x: positive_tails(b, a * x), [SHAPE] * 3, *_RATES),
    "gdtrc": distribution(lambda a, b, x: positive_tails(b, a * x), [SHAPE] * 3, *_RATES, upper=True),
    "gdtrix": inverse(
        lambda a, b, u: gamma_tails(b, a * u.exp()),
        arb.exp,
        lambda a, b: math.log(b / a),
        _COUNTS,
        apart(spread(1e-5, 1e5), spread(0.01, 1e4), CHANCES),
    ),
    "pdtr": distribution(_poisson, [SHAPE] * 2, *_EVENTS, counts=1),
    "pdtrc": distribution(_poisson, [SHAPE] * 2, *_EVENTS, counts=1, upper=True),
    "pdtri": inverse(
        lambda k, u: gamma_tails(k + 1, u.exp()),
        arb.exp,
        math.log1p,
        [SHAPE, CHANCE],
        _mapped(apart(_SIZES, CHANCES), lambda size, y: (size - 1, y)),
        counts=1,
        upper=True,
    ),
    "bdtr": distribution(_binomial, _COUNTS, *_SUCCESSES, counts=2),
    "bdtrc": distribution(_binomial, _COUNTS, *_SUCCESSES, counts=2, upper=True),
    "bdtri": inverse(
        lambda k, n, u: odds_tails(k + 1, n - k, u.exp()),
        expit,
        lambda k, n: math.log((k + 1) / (n - k)),
        _COUNTS,
        _mapped(apart(_SIZES, _SIZES, CHANCES), lambda a, b, y: (a - 1, a + b - 1, y)),
        counts=2,
        upper=True,
    ),
    "nbdtr": distribution(_failures, _COUNTS, *_FAILURES, counts=2),
    "nbdtrc": distribution(_failures, _COUNTS, *_FAILURES, counts=2, upper=True),
    "nbdtri": inverse(
        lambda k, n, u: odds_tails(n, k + 1, u.exp()),
        expit,
        lambda k, n: math.log(n / (k + 1)),
        _COUNTS,
        _mapped(apart(_SIZES, _SIZES, CHANCES), lambda a, b, y: (b - 1, a, y)),
        counts=2,
    ),
    "pdtrik": _count(
        _poisson, math.log1p, [SHAPE], _mapped(about_gamma_mean(spread(1.5, 1e5)), lambda a, m: (a - 1, m))
    ),
    "nbdtrik": _count(
        _failures,
        lambda n, p: math.log1p(n * (1 - p) / p),
        [SHAPE, CHANCE],
        _mapped(_REAL_PAIRS, lambda a, b, p: (b - 1, a - 1, p)),
    ),
    "bdtrik": _count(
        _continued_binomial,
        lambda n, p: math.log1p(n * p),
        [SHAPE, CHANCE],
        _mapped(_REAL_PAIRS, lambda a, b, p: (a - 1, a + b - 1, p)),
    ),
    **{
        name: distribution(
            lambda x, df, nc: _noncentral(df / 2, None, nc / 2, x / 2),
            [SHAPE] * 3,
            _about_noncentral_mean,
            apart(spread(1e-8, 300), spread(0.1, 30), spread(0.1, 150)),
            upper=name.endswith("c"),
        )
        for name in ("chndtr", "chndtrc")
    },
    "chndtrix": inverse(
        lambda df, nc, u: _noncentral(df / 2, None, nc / 2, u.exp() / 2),
        arb.exp,
        lambda df, nc: math.log(df + nc),
        [CHANCE, SHAPE, SHAPE],
        apart(CHANCES, spread(0.1, 1000), _NC),
        position=0,
    ),
    **{
        name: distribution(
            _noncentral_f,
            [SHAPE] * 4,
            apart(_DF, _DF, _NC, spread(0.05, 50)),
            apart(spread(0.1, 1000), spread(0.01, 1000), _NC, spread(1e-6, 1e6)),
            upper=name.endswith("c"),
            freedoms=2,
        )
        for name in ("ncfdtr", "ncfdtrc")
    },
    "ncfdtri": inverse(
        _of_logarithm(_noncentral_f),
        arb.exp,
        lambda dfn, dfd, nc: math.log1p(nc / dfn),
        [SHAPE, SHAPE, SHAPE, CHANCE],
        apart(spread(0.3, 300), spread(0.3, 300), spread(1e-3, 200), CHANCES),
        freedoms=2,
    ),
    "nctdtr": distribution(
        _noncentral_t,
        [SHAPE, _LINE, _LINE],
        apart(_DF, even(-5, 5), even(-8, 8)),
        _about_shift(spread(0.3, 2000)),
        apart(spread(0.01, 100), even(-10, 10), signed(spread(1e-6, 1e4))),
        freedoms=1,
    ),
    "nctdtrit": inverse(
        _of_sinh(_noncentral_t),
        arb.sinh,
        lambda df, nc: math.asinh(nc),
        [SHAPE, _LINE, CHANCE],
        apart(_DF, even(-5, 5), even(0, 1)),
        apart(spread(0.3, 1000), even(-10, 10), either(even(0, 1), spread(1e-15, 0.1))),
        least=1,
        freedoms=1,
    ),
}
