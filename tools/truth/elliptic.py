"""Elliptic integrals and functions (DLMF 19, 22)."""

from collections.abc import Callable
from math import inf

import numpy as np
from flint import acb, arb
from numpy.random import Generator

from .definition import POSITIVE, UNIT, Enveloped, Real, Truth, unary
from .parametric import apart, difference, either, even, parametric, signed, spread

_SIZE = Real((0, 20), POSITIVE)
_SIZES = [even(0, 20), spread(1e-30, 1e30)]
_NEAR_ONE = either(even(0, 1), spread(1e-12, 1), lambda rng, count: 1 - spread(1e-7, 1)(rng, count))


def _first(p: arb) -> arb:
    return arb.pi() / (2 * p.sqrt().agm(1))


def _rd(x: arb | int, y: arb | int, z: arb | int) -> arb:
    return acb.elliptic_rd(x, y, z).real


def _rc(x: arb, y: arb) -> arb:
    return acb.elliptic_rf(x, y, y).real if y > 0 else (x / (x - y)).sqrt() * _rc(x - y, -y)


def _carlson(function: Callable[..., acb], arity: int) -> Truth:
    parts = [apart(*[draw] * arity) for draw in (_SIZES if arity < 4 else [even(0, 20), spread(1e-8, 1e8)])]
    return parametric(lambda *args: function(*args).real, [_SIZE] * arity, *parts)


def _beyond_one(rng: Generator, count: int) -> list[np.ndarray]:
    m = spread(1.01, 1e6)(rng, count)
    return [np.arcsin(m**-0.5) * rng.uniform(-0.99, 0.99, count), m]


def _incomplete(function: Callable[[arb, arb], acb]) -> Truth:
    return parametric(
        lambda phi, m: function(phi, m).real,
        [Real((-7, 7)), Real(UNIT)],
        apart(even(-7, 7), even(0, 1)),
        apart(signed(spread(1e-9, 1e5)), either(_NEAR_ONE, spread(-1e8, -1e-3))),
        _beyond_one,
    )


def _jacobi(u: arb, m: arb) -> list[arb]:
    """sn, cn, dn and the amplitude, from theta functions (DLMF 22.2)."""
    quarter = _first(1 - m)
    tau, turns = acb(0, _first(m) / quarter), u / (2 * quarter)
    (t1, t2, t3, t4), (_, c2, c3, c4) = (acb.modular_theta(acb(z), tau) for z in (turns, 0))
    sn, cn, dn = (it.real for it in (c3 * t1 / (c2 * t4), c4 * t2 / (c2 * t4), c4 * t3 / (c3 * t4)))
    whole = (turns.mid() + 0.5).floor().mid()
    sign = whole.cos_pi()
    return [sn, cn, dn, arb.atan2(sn * sign, cn * sign) + arb.pi() * whole]


def _jacobi_part(index: int) -> Truth:
    def value(u: arb, m: arb) -> arb:
        return _jacobi(u, m)[index]

    # sn and cn count against 1, and a slope against how fast the phase moves.
    return parametric(
        Enveloped(value, lambda u, m: abs(u).min(arb(1)) if index < 2 else arb(0)),
        [Real((-10, 10)), Real(UNIT, UNIT)],
        apart(even(-10, 10), even(0, 1)),
        apart(signed(spread(1e-9, 1e3)), _NEAR_ONE),
        slopes={
            0: Enveloped(difference(value, 0), lambda u, m: abs(u).min(arb(1)) * (m if index == 2 else 1)),
            1: Enveloped(difference(value, 1), lambda u, m: abs(u).min(u * u) / 4),
        },
    )


TRUTHS = {
    "ellipk": unary(lambda m: _first(1 - m), lambda m: _rd(0, 1, 1 - m) / 6, UNIT, (-inf, 1), [1], {1: inf}),
    "ellipkm1": unary(_first, lambda p: _rd(0, 1, p) / -6, UNIT, POSITIVE, [1], {0: inf}),
    "ellipe": unary(
        lambda m: acb(m).elliptic_e().real, lambda m: _rd(0, 1 - m, 1) / -6, UNIT, (-inf, 1), [1], {1: 1}
    ),
    "ellipkinc": _incomplete(acb.elliptic_f),
    "ellipeinc": _incomplete(acb.elliptic_e_inc),
    **{f"ellipj_{name}": _jacobi_part(index) for index, name in enumerate(("sn", "cn", "dn", "ph"))},
    "agm": parametric(arb.agm, [_SIZE] * 2, *(apart(draw, draw) for draw in _SIZES)),
    "elliprc": parametric(
        _rc,
        [_SIZE, Real((0, 20))],
        *(apart(draw, draw) for draw in _SIZES),
        apart(spread(1e-3, 1e3), spread(-1e9, -1e3)),
    ),
    "elliprd": _carlson(acb.elliptic_rd, 3),
    "elliprf": _carlson(acb.elliptic_rf, 3),
    "elliprg": _carlson(acb.elliptic_rg, 3),
    "elliprj": _carlson(acb.elliptic_rj, 4),
}
