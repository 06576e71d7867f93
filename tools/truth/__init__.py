"""True values of every function and its first derivatives, from Arb's ball arithmetic."""

from . import (
    airy,
    bessel,
    elementary,
    gamma,
    incomplete_gamma,
    logistic,
    modified_bessel,
    normal,
    polynomials,
)
from .definition import Truth

_FAMILIES = (
    elementary,
    logistic,
    normal,
    gamma,
    incomplete_gamma,
    modified_bessel,
    bessel,
    airy,
    polynomials,
)

TRUTHS: dict[str, Truth] = {name: truth for family in _FAMILIES for name, truth in family.TRUTHS.items()}
