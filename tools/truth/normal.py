"""Error functions and the normal distribution."""

from math import inf

from flint import arb

from .definition import SYMMETRIC, UNIT, differentiated, unary

_TAIL = 16  # from here the scaled functions come from Kummer's U (DLMF 13.6.7), with nothing to cancel


def _gaussian(x: arb) -> arb:
    """The derivative of erf."""
    return 2 * (-x * x).exp() / arb.const_sqrt_pi()


def _density(x: arb) -> arb:
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt()


def _erfcx(x: arb) -> arb:
    if x > _TAIL:
        return (x * x).hypgeom_u(0.5, 0.5) / arb.const_sqrt_pi()
    return (x * x).exp() * x.erfc()


def _erfcx_slope(x: arb) -> arb:
    if x > _TAIL:
        return -x * (x * x).hypgeom_u(1.5, 1.5) / arb.const_sqrt_pi()
    return 2 * x * _erfcx(x) - 2 / arb.const_sqrt_pi()


def _erfcx_curvature(x: arb) -> arb:
    if x > _TAIL:
        return 2 * (x * x).hypgeom_u(1.5, 0.5) / arb.const_sqrt_pi()
    return 2 * (_erfcx(x) + x * _erfcx_slope(x))


def _ndtr(x: arb) -> arb:
    return (-x / arb(2).sqrt()).erfc() / 2


def _log_ndtr(x: arb) -> arb:
    return (-_ndtr(-x)).log1p() if x > 0 else (_erfcx(-x / arb(2).sqrt()) / 2).log() - x * x / 2


def _log_ndtr_slope(x: arb) -> arb:
    return _density(x) / _ndtr(x) if x > 0 else (2 / arb.pi()).sqrt() / _erfcx(-x / arb(2).sqrt())


def ndtri(p: arb) -> arb:
    return -arb(2).sqrt() * (2 * p).erfcinv()


TRUTHS = {
    "erf": unary(arb.erf, _gaussian, (-6, 6)),
    "erfc": unary(arb.erfc, lambda x: -_gaussian(x), (-6, 6)),
    "erfcx": unary(_erfcx, _erfcx_slope, (-5, 20)),
    "erfinv": unary(
        arb.erfinv, lambda y: 1 / _gaussian(y.erfinv()), SYMMETRIC, SYMMETRIC, limits={-1: -inf, 1: inf}
    ),
    "erfcinv": unary(
        arb.erfcinv, lambda y: -1 / _gaussian(y.erfcinv()), (0, 2), (0, 2), [1], {0: inf, 2: -inf}
    ),
    "ndtr": unary(_ndtr, _density, (-8, 8)),
    "ndtri": unary(ndtri, lambda p: 1 / _density(ndtri(p)), UNIT, UNIT, [0.5], {0: -inf, 1: inf}),
    "log_ndtr": unary(_log_ndtr, _log_ndtr_slope, (-8, 8)),
}
TRUTHS |= {
    "erfcx_slope": differentiated(TRUTHS["erfcx"], _erfcx_curvature),
    "log_ndtr_slope": differentiated(
        TRUTHS["log_ndtr"], lambda x: -_log_ndtr_slope(x) * (x + _log_ndtr_slope(x))
    ),
}
