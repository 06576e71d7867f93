"""Airy functions and their derivatives, plain and scaled, real and complex."""

from math import inf

import numpy as np
from flint import acb, arb
from numpy.random import Generator
from scipy import special

from .definition import POSITIVE, ComplexTruth, Enveloped, Formula, Real, Truth, unary
from .parametric import apart, beside, difference, even, parametric, polar, regions, spread, whole

_DOMAIN = (-1e9, inf)  # the library gives NaN further out


def _derivative(kind: Formula, order: int, x: arb) -> arb:
    return x * kind(x) if order == 2 else kind(x, derivative=order)  # DLMF 9.2.1


def _enveloped(kind: Formula, order: int) -> Enveloped:
    def modulus(x: arb) -> arb:
        if x >= 0:
            return arb(0)
        ai, bi = _derivative(arb.airy_ai, order, x), _derivative(arb.airy_bi, order, x)
        return (ai * ai + bi * bi).sqrt()

    return Enveloped(lambda x: _derivative(kind, order, x), modulus)


def _truth(kind: Formula, order: int, zeros: Formula) -> Truth:
    marks = [0, *zeros(12)[order].tolist()]
    return unary(_enveloped(kind, order), _enveloped(kind, order + 1), (-15, 15), _DOMAIN, marks)


TRUTHS = {
    "airy_ai": _truth(arb.airy_ai, 0, special.ai_zeros),
    "airy_ai_prime": _truth(arb.airy_ai, 1, special.ai_zeros),
    "airy_bi": _truth(arb.airy_bi, 0, special.bi_zeros),
    "airy_bi_prime": _truth(arb.airy_bi, 1, special.bi_zeros),
}


def _zeta(z: acb) -> acb:
    return 2 * z * z.sqrt() / 3


def _complex(kind: str, order: int, is_scaled: bool) -> ComplexTruth:
    def scale(z: acb) -> acb:
        return acb(_zeta(z) if kind == "ai" else -abs(_zeta(z).real)).exp() if is_scaled else acb(1)

    def waves(z: acb) -> acb:
        """Each function has its zeros where two exponentials of this size meet."""
        has_zeros = abs(z) > 1 and (z.real < 0 or kind == "bi")
        return scale(z) * abs(z) ** (order / 2 - 0.25) / arb.const_sqrt_pi() if has_zeros else acb(0)

    return ComplexTruth(lambda z: getattr(z, f"airy_{kind}")(derivative=order) * scale(z), _PLANE, waves)


def _scaled(kind: str, order: int) -> Truth:
    plain = TRUTHS[f"airy_{kind}{'_prime' * order}"]
    [slope] = plain.slopes
    assert isinstance(plain.value, Enveloped)
    assert isinstance(slope, Enveloped)

    def value(x: arb) -> arb:
        exponent = _zeta(acb(x)).real * (1 if kind == "ai" else -1) if x > 0 else arb(0)
        return getattr(x, f"airy_{kind}")(derivative=order) * exponent.exp()

    draws = [
        even(0, 15),
        spread(1e-20, 1),
        spread(10, 1e12),
        *[even(-15, 0), spread(-10, -1e6)] * (kind == "bi"),
    ]
    return parametric(
        Enveloped(value, plain.value.envelope),
        [Real((0, 15), POSITIVE if kind == "ai" else _DOMAIN)],
        *map(apart, draws),
        slopes={0: Enveloped(difference(value, 0), slope.envelope)},
    )


def _sixths(rng: Generator, count: int) -> np.ndarray:
    return whole(-3, 3)(rng, count) * np.pi / 3


_PLANE = regions(
    apart(polar(even(0, 15))),
    apart(polar(spread(1e-12, 100))),
    apart(polar(spread(1, 100), beside(_sixths, 1e-9))),
    apart(polar(spread(100, 1e6), beside(_sixths, 1e-15, 1e-8))),
)

COMPLEX_TRUTHS = {}
for _kind in ("ai", "bi"):
    for _order, _part in enumerate((_kind, f"{_kind}_prime")):
        TRUTHS[f"airye_{_part}"] = _scaled(_kind, _order)
        COMPLEX_TRUTHS[f"airy_{_part}"] = _complex(_kind, _order, is_scaled=False)
        COMPLEX_TRUTHS[f"airye_{_part}"] = _complex(_kind, _order, is_scaled=True)
