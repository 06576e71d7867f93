"""Bessel functions of a real order and a complex argument."""

from collections.abc import Callable

import numpy as np
from flint import acb, arb
from numpy.random import Generator

from .any_order import halves, turning
from .cylinder import bessel
from .definition import ComplexTruth, Formula, JointSampler
from .parametric import Draw, Region, apart, beside, even, polar, regions, spread, whole

Scale = Callable[[acb], acb | arb]


def _quarters(rng: Generator, count: int) -> np.ndarray:
    return whole(-2, 2)(rng, count) * np.pi / 2


_BESIDE_AXES = beside(_quarters, 1e-9, 0.3)


def _turning(order: Draw) -> Region:
    def draw(rng: Generator, count: int) -> list[np.ndarray]:
        v, modulus = turning(order)(rng, count)
        return [v, modulus * np.exp(1j * _BESIDE_AXES(rng, count))]

    return draw


def _far(rng: Generator, count: int) -> np.ndarray:
    """Along an axis, where some of the functions stay in range."""
    return (spread(30, 1e6)(rng, count) + 1j * even(-20, 20)(rng, count)) * 1j ** whole(0, 3)(rng, count)


def _plane(small: Draw, large: Draw, special: Draw) -> JointSampler:
    return regions(
        apart(small, polar(spread(0.1, 30))),
        apart(special, polar(even(0.1, 60))),
        apart(special, polar(spread(0.1, 100), _BESIDE_AXES)),
        apart(small, polar(spread(1e-15, 0.1))),
        apart(large, polar(spread(5, 600))),
        apart(large, _far),
        _turning(large),
    )


_ANY = _plane(even(0, 10), even(-20, 100), beside(halves(-12, 12)))
_WHOLE = _plane(whole(0, 15), whole(10, 100), whole(0, 30))


def _kind(kind: str) -> Formula:
    return lambda v, z: bessel(kind, v, z)


def _hankel(sign: int) -> Formula:
    """From K where that is principal (DLMF 10.27.8), as J and Y cancel there."""

    def value(v: arb, z: acb) -> acb:
        if sign * z.imag > 0:
            turn = acb(0, -sign)
            return 2 / arb.pi() * turn * acb(-sign * v / 2).exp_pi_i() * bessel("k", v, turn * z)
        return bessel("j", v, z) + acb(0, sign) * bessel("y", v, z)

    return value


def _scaled(value: Formula, exponent: Scale) -> Formula:
    return lambda v, z: value(v, z) * exponent(z).exp()


def _spherical(value: Formula) -> Formula:
    return lambda n, z: value(arb(n + 0.5), z) * (arb.pi() / 2).sqrt() / z.sqrt()


def _amplitude(turn: complex) -> Formula:
    """That of J and Y where they oscillate, at z times `turn`."""

    def envelope(v: arb, z: acb) -> arb:
        w = z * turn
        w = acb(abs(w.real), w.imag)
        return abs(bessel("j", v, w)).max(abs(bessel("y", v, w))) if w.real > abs(v) else arb(0)

    return envelope


def _left_amplitude(v: arb, z: acb) -> arb:
    """K has zeros only in the left half-plane, where it is a sum of K and I at -z."""
    return abs(bessel("k", v, -z)) if z.real < 0 else arb(0)


def _hankel_amplitude(sign: int) -> Formula:
    """A Hankel function has zeros only in the half-plane where it grows."""
    return lambda v, z: _amplitude(1)(v, z) if sign * z.imag < 0 else arb(0)


_J, _Y, _I, _K = map(_kind, "jyik")
_FUNCTIONS: dict[str, tuple[Formula, Formula, Scale]] = {
    "jv": (_J, _amplitude(1), lambda z: -abs(z.imag)),
    "yv": (_Y, _amplitude(1), lambda z: -abs(z.imag)),
    "iv": (_I, _amplitude(1j), lambda z: -abs(z.real)),
    "kv": (_K, _left_amplitude, lambda z: z),
    "hankel1": (_hankel(1), _hankel_amplitude(1), lambda z: -1j * z),
    "hankel2": (_hankel(-1), _hankel_amplitude(-1), lambda z: 1j * z),
}

COMPLEX_TRUTHS = {}
for _name, (_value, _envelope, _exponent) in _FUNCTIONS.items():
    COMPLEX_TRUTHS[_name] = ComplexTruth(_value, _ANY, _envelope)
    COMPLEX_TRUTHS[f"{_name}e"] = ComplexTruth(
        _scaled(_value, _exponent), _ANY, _scaled(_envelope, _exponent)
    )
    if not _name.startswith("hankel"):
        COMPLEX_TRUTHS[f"spherical_{_name[0]}n"] = ComplexTruth(
            _spherical(_value), _WHOLE, _spherical(_envelope)
        )
