"""Relatives of the error function, real and complex (DLMF 7)."""

from collections.abc import Callable
from math import inf, log, pi

from flint import acb, arb, ctx

from .definition import POSITIVE, UNIT, ComplexTruth, Enveloped, Formula, Real, unary
from .evaluate import largest
from .normal import ndtri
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

_EIGHTHS = beside(lambda rng, count: whole(-4, 4)(rng, count) * pi / 4, 1e-12)


def _erfcx(z: acb) -> acb:
    return (z * z).exp() * z.erfc()


def _faddeeva(z: acb) -> acb:
    return _erfcx(z * acb(0, -1))


def _ndtr(z: acb) -> acb:
    return (-z / arb(2).sqrt()).erfc() / 2


def _dawson(x: arb) -> arb:
    return x * (-x * x).hypgeom_1f1(1, 1.5)


def _voigt(x: arb, sigma: arb, gamma: arb) -> arb:
    return _faddeeva(acb(x, gamma) / (sigma * arb(2).sqrt())).real / (sigma * (2 * arb.pi()).sqrt())


def _voigt_slope(index: int) -> Enveloped:
    """It counts against the value over the line's width, or over the distance from its centre."""
    return Enveloped(
        difference(_voigt, index), lambda *args: _voigt(*args) * args[index] / largest(*args) ** 2
    )


def _owen(h: arb, a: arb) -> arb:
    """By a series of positive terms in w = a² / (1 + a²), or from T(ah, 1/a)."""
    if abs(a) > 1:
        near, far = _ndtr(acb(-abs(h))).real, _ndtr(acb(-abs(a * h))).real
        return a.sgn() * ((near + far) / 2 - near * far) - _owen(a * h, 1 / a)
    # Term k is (2k)!! / (2k + 1)!! w^k times a partial sum of the exponential series.
    w, mean = a * a / (1 + a * a), (h * a) ** 2 / 2
    scaled = h * h * (1 + a * a) / 2
    if mean > 1e4:
        return a.sgn() * _ndtr(acb(-abs(h))).real / 2 * (1 + arb(0, (-mean).exp()))
    total, weight, power, partial, k = arb(0), arb(1), arb(1), arb(1), 0
    while k < 2 * mean or weight * partial > total * arb(2) ** -min(ctx.prec, 400):
        total += weight * partial
        k += 1
        weight, power = weight * w * (2 * k) / (2 * k + 1), power * scaled / k
        partial += power
    return (total + arb(0, 8 * weight * partial)) * (-scaled).exp() * a / (1 + a * a) / (2 * arb.pi())


def _newton(local: Callable[[arb], tuple[arb, arb]], start: arb) -> arb:
    """A root, with the last step's size as its radius. `local` is the function and its derivative."""
    x = start.mid()
    for _ in range(60):
        value, slope = local(x)
        step = value / slope
        x = (x - step).mid()
        if not abs(step.mid()) > 4 * step.rad() + abs(x) * arb(2) ** -ctx.prec:
            break
    return x + arb(0, 2 * step.abs_upper())


def _hazard(x: arb) -> arb:
    """φ(x) / Φ(x)."""
    if x < -16:
        return arb(2).sqrt() / (x * x / 2).hypgeom_u(0.5, 0.5)
    return (2 / arb.pi()).sqrt() / _erfcx(acb(-x / arb(2).sqrt())).real


def _ndtri_exp(y: arb) -> arb:
    if y > -700:
        return ndtri(y.exp()) if y < -0.5 else -ndtri(-y.expm1())
    return _newton(
        lambda x: (-x * x / 2 - ((2 * arb.pi()).sqrt() * _hazard(x)).log() - y, _hazard(x)), -(-2 * y).sqrt()
    )


def _kolmogorov(x: arb) -> tuple[arb, arb, arb]:
    """The tail, the distribution and the density."""
    count = int(ctx.prec**0.5) + 2
    if x > 1:
        terms = [(-2 * (k * x) ** 2).exp() * (-1) ** (k - 1) for k in range(1, count)]
        tail = 2 * sum(terms, arb(0))
        return tail, 1 - tail, 8 * x * sum((it * k * k for k, it in enumerate(terms, 1)), arb(0))
    rates = [((2 * k - 1) * arb.pi() / x) ** 2 / 8 for k in range(1, count)]
    terms = [(2 * arb.pi()).sqrt() / x * (-it).exp() for it in rates]
    below = sum(terms, arb(0))
    return (
        1 - below,
        below,
        sum((it * (2 * rate - 1) / x for it, rate in zip(terms, rates, strict=True)), arb(0)),
    )


def _kolmogi(p: arb) -> arb:
    def local(x: arb) -> tuple[arb, arb]:
        tail, below, density = _kolmogorov(x)
        return ((tail / p).log(), -density / tail) if p < 0.5 else ((below / (1 - p)).log(), density / below)

    return _newton(
        local, ((2 / p).log() / 2).sqrt() if p < 0.5 else arb.pi() / (8 * (4 / (1 - p)).log()).sqrt()
    )


def _fresnel_slope(wave: Callable[[arb], arb]) -> Enveloped:
    return Enveloped(lambda x: wave(x * x / 2), lambda x: (x * x).min(arb(1)))


def _plane(value: Formula, reach: float, envelope: Formula) -> ComplexTruth:
    """Everyday points, and others of every size beside the axes and the diagonals."""
    angles = either(even(-pi, pi), _EIGHTHS)
    parts = (
        apart(polar(even(0, 6))),
        apart(polar(spread(1e-15, 30), angles)),
        apart(polar(spread(1, reach), angles)),
    )
    return ComplexTruth(value, regions(*parts), envelope)


def _past_origin(z: acb) -> arb:
    """The envelope of a function that is a constant less a tail."""
    return abs(z).min(arb(1))


def _beside_diagonals(z: acb) -> arb:
    return 1 / (2 * abs(z) + 1)


TRUTHS = {
    "dawsn": unary(_dawson, lambda x: (-x * x).hypgeom_1f1(1, 0.5), (-12, 12), marks=[0.9241388730045918]),
    "erfi": unary(arb.erfi, lambda x: 2 / arb.const_sqrt_pi() * (x * x).exp(), (-4, 4), marks=[9.56, 26.7]),
    "voigt_profile": parametric(
        _voigt,
        [Real((-10, 10)), Real((0, 3), POSITIVE), Real((0, 3), POSITIVE)],
        apart(even(-10, 10), even(0.2, 3), even(0.05, 3)),
        apart(signed(spread(1e-6, 1e6)), spread(1e-6, 10), spread(1e-12, 100)),
        slopes={index: _voigt_slope(index) for index in range(3)},
    ),
    "fresnel_s": unary(arb.fresnel_s, _fresnel_slope(arb.sin_pi), (-10, 10)),
    "fresnel_c": unary(arb.fresnel_c, Enveloped(lambda x: (x * x / 2).cos_pi(), lambda x: arb(1)), (-10, 10)),
    "owens_t": parametric(
        _owen,
        [Real((-4, 4)), Real((-10, 10))],
        apart(even(-4, 4), even(-10, 10)),
        apart(even(-37, 37), even(-2, 2)),
        apart(signed(spread(1e-10, 37)), signed(spread(1e-20, 1e6))),
        slopes={
            0: lambda h, a: -(-h * h / 2).exp() * (a * h / arb(2).sqrt()).erf() / (8 * arb.pi()).sqrt(),
            1: lambda h, a: (-h * h * (1 + a * a) / 2).exp() / (2 * arb.pi() * (1 + a * a)),
        },
    ),
    "ndtri_exp": unary(
        _ndtri_exp, lambda y: 1 / _hazard(_ndtri_exp(y)), (-50, 0), (-inf, 0), [-log(2), -700], {0: inf}
    ),
    "kolmogorov": unary(
        lambda x: _kolmogorov(x)[0] if x > 0 else 1,
        lambda x: -_kolmogorov(x)[2] if x > 0 else 0,
        (0.3, 2.5),
        marks=[0.04, 19.3],
    ),
    "kolmogi": unary(_kolmogi, lambda p: -1 / _kolmogorov(_kolmogi(p))[2], UNIT, UNIT, [0.5], {0: inf, 1: 0}),
}

COMPLEX_TRUTHS = {
    "wofz": _plane(_faddeeva, 1e8, _beside_diagonals),
    "erf": _plane(acb.erf, 300, _past_origin),
    "erfc": _plane(acb.erfc, 300, lambda z: arb(int(z.real < 0))),
    "erfcx": _plane(_erfcx, 1e8, _beside_diagonals),
    "erfi": _plane(acb.erfi, 300, _past_origin),
    "dawsn": _plane(
        lambda z: z * (-z * z).hypgeom_1f1(1, 1.5), 1e4, lambda z: _past_origin(z) * _beside_diagonals(z)
    ),
    "ndtr": _plane(_ndtr, 300, lambda z: arb(int(z.real > 0))),
    "log_ndtr": _plane(
        lambda z: _ndtr(z).log() if z.real < 0 else (-_ndtr(-z)).log1p(),
        300,
        lambda z: abs(_ndtr(-z)).min(arb(1)),
    ),
    "fresnel_s": _plane(acb.fresnel_s, 300, lambda z: _past_origin(z) ** 3 / 2),
    "fresnel_c": _plane(acb.fresnel_c, 300, lambda z: _past_origin(z) / 2),
}
