"""Airy functions and their derivatives."""

from math import inf

from flint import arb
from scipy import special

from .definition import Enveloped, Formula, Truth, unary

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
