"""Orthogonal polynomials with parameters or a complex argument, and Ferrers' function (DLMF 14, 18)."""

from collections.abc import Callable, Sequence
from math import pi

import numpy as np
from flint import acb, arb
from numpy.random import Generator

from .definition import SYMMETRIC, ComplexTruth, Formula, Order, Real, Truth
from .parametric import Draw, Region, apart, either, even, parametric, polar, regions, signed, spread, whole

Number = arb | acb


def _jacobi(n: int, alpha: arb, beta: arb, z: Number) -> Number:
    """The finite sum, which no parameter makes singular (DLMF 18.5.7)."""
    term, total = z * 0 + 1, z * 0 + 1
    for k in range(n):
        term *= (n + alpha + beta + 1 + k) * (n - k) * (z - 1) / (2 * (k + 1))
        total = total * (alpha + k + 1) + term
    return total / arb.fac_ui(n)


def _shifted_jacobi(n: int, p: arb, q: arb, z: Number) -> Number:
    return _jacobi(n, p - q, q - 1, 2 * z - 1) * arb.fac_ui(n) / (n + p).rising(n)


def _gegenbauer(n: int, alpha: arb, z: Number) -> Number:
    """DLMF 18.9.1."""
    before, value = z * 0, z * 0 + 1
    for k in range(n):
        before, value = value, (2 * (k + alpha) * z * value - (k + 2 * alpha - 1) * before) / (k + 1)
    return value


def _laguerre(n: int, alpha: arb, z: Number) -> Number:
    """DLMF 18.9.13."""
    before, value = z * 0, z * 0 + 1
    for k in range(n):
        before, value = value, ((2 * k + 1 + alpha - z) * value - (k + alpha) * before) / (k + 1)
    return value


def _legendre(n: int, z: Number) -> Number:
    return _gegenbauer(max(n, -n - 1), arb(0.5), z)


def _chebyshev_u(n: int, z: Number) -> Number:
    return ((n > -1) - (n < -1)) * _gegenbauer(abs(n + 1) - 1, arb(1), z)


def _chebyshev_t(n: int, z: Number) -> Number:
    return (_chebyshev_u(n, z) - _chebyshev_u(n - 2, z)) / 2


def _ferrers(m: int, v: arb, x: arb) -> arb | None:
    """DLMF 14.3.1 and 14.9.3."""
    if abs(x) == 1:
        return None
    order = abs(m)
    series = ((1 - x) / 2).hypgeom_2f1(-v, v + 1, order + 1)
    lowered = ((1 - x) / (1 + x)).sqrt() ** order * series / arb.fac_ui(order)
    return lowered if m < 0 else (-1) ** m * (v - m + 1).rising(2 * m) * lowered


def _harmonic(n: int, m: int, theta: arb, phi: arb) -> acb:
    """DLMF 14.30.1 and 18.9.19."""
    order = abs(m)
    norm = ((2 * n + 1) / (4 * arb.pi() * arb(n - order + 1).rising(2 * order))).sqrt()
    sectoral = arb(0.5).rising(order) * (2 * abs(theta.sin())) ** order
    amplitude = norm * sectoral * _gegenbauer(n - order, arb(order + 0.5), theta.cos())
    return (-1) ** max(m, 0) * amplitude * acb(0, m * phi).exp()


def _mapped(draw: Draw, change: Callable[[np.ndarray], np.ndarray]) -> Draw:
    return lambda rng, count: change(draw(rng, count))


def _shifted(draw: Draw) -> Draw:
    return _mapped(draw, lambda x: (x + 1) / 2)


def _doubled(draw: Draw) -> Draw:
    return _mapped(draw, lambda x: 2 * x)


def _among_zeros(degree: Draw, alpha: Draw) -> Region:
    """Of a Laguerre polynomial."""

    def draw(rng: Generator, count: int) -> Sequence[np.ndarray]:
        n, parameter = degree(rng, count), alpha(rng, count)
        return n, parameter, (4 * n + 2 * parameter + 2) * even(0, 1.1)(rng, count)

    return draw


def _as_shifted_jacobi(region: Region) -> Region:
    def draw(rng: Generator, count: int) -> Sequence[np.ndarray]:
        n, alpha, beta, x = region(rng, count)
        return n, alpha + beta + 1, beta + 1, (x + 1) / 2

    return draw


def _above_order(order: Draw, excess: Draw, *rest: Draw) -> Region:
    """An order, then a degree that is greater by `excess`."""

    def draw(rng: Generator, count: int) -> Sequence[np.ndarray]:
        m = order(rng, count)
        return m, abs(m) + excess(rng, count), *apart(*rest)(rng, count)

    return draw


def _degree_first(region: Region) -> Region:
    def draw(rng: Generator, count: int) -> Sequence[np.ndarray]:
        m, n, *angles = region(rng, count)
        return n, m, *angles

    return draw


_DEGREE, _PARAMETER, _VARIABLE = Order((0, 20), (0, 300)), Real((0, 5)), Real(SYMMETRIC)
_LOW, _HIGH, _EITHER_SIGN = whole(0, 20), whole(0, 300), whole(-20, 100)
_SMALL, _LARGE = even(-0.5, 5), either(even(-0.99, 5), even(5, 100))
_INSIDE, _NEAR_AN_END = even(-1, 1), signed(_mapped(spread(1e-7, 0.1), lambda gap: 1 - gap))
_ANYWHERE = either(_INSIDE, _NEAR_AN_END, signed(spread(1e-6, 10)))
_PLANE = either(polar(spread(0.01, 10)), polar(even(0, 1), signed(spread(1e-6, 0.1))))
_JACOBI = [apart(_LOW, _SMALL, _SMALL, _INSIDE), apart(_HIGH, _LARGE, _LARGE, _ANYWHERE)]

# By name: the formula, and how the interval from -1 to 1 maps to its own.
_WITHOUT_PARAMETERS: dict[str, tuple[Formula, Callable[[Draw], Draw]]] = {
    "eval_sh_legendre": (lambda n, z: _legendre(n, 2 * z - 1), _shifted),
    "eval_chebyc": (lambda n, z: 2 * _chebyshev_t(n, z / 2), _doubled),
    "eval_chebys": (lambda n, z: _chebyshev_u(n, z / 2), _doubled),
}

TRUTHS: dict[str, Truth] = {
    "eval_genlaguerre": parametric(
        _laguerre,
        [_DEGREE, _PARAMETER, Real((0, 80))],
        _among_zeros(_LOW, _SMALL),
        _among_zeros(_HIGH, _LARGE),
        apart(_HIGH, _LARGE, signed(spread(1e-6, 1e5))),
    ),
    "eval_gegenbauer": parametric(
        _gegenbauer,
        [_DEGREE, _PARAMETER, _VARIABLE],
        apart(_LOW, _SMALL, _INSIDE),
        apart(_HIGH, _LARGE, _ANYWHERE),
        apart(whole(0, 40), either(even(-20, 0), signed(spread(1e-20, 1))), _ANYWHERE),
    ),
    "eval_jacobi": parametric(
        _jacobi,
        [_DEGREE, _PARAMETER, _PARAMETER, _VARIABLE],
        *_JACOBI,
        apart(whole(0, 40), even(-20, 20), even(-20, 20), _ANYWHERE),
    ),
    "eval_sh_jacobi": parametric(
        _shifted_jacobi, [_DEGREE, _PARAMETER, _PARAMETER, Real((0, 1))], *map(_as_shifted_jacobi, _JACOBI)
    ),
    "lpmv": parametric(
        _ferrers,
        [Order((0, 8), (-20, 80)), Real((0, 20)), Real(SYMMETRIC, SYMMETRIC)],
        _above_order(whole(0, 8), whole(0, 12), _INSIDE),
        _above_order(whole(-20, 80), whole(0, 220), either(_INSIDE, _NEAR_AN_END)),
        _above_order(whole(-20, 40), even(0, 100), either(_INSIDE, _NEAR_AN_END)),
        apart(whole(-10, 10), even(-20, 20), either(_INSIDE, _NEAR_AN_END)),
    ),
    **{
        name: parametric(
            formula,
            [Order((0, 20), (-20, 100)), _VARIABLE],
            apart(_LOW, move(_INSIDE)),
            apart(_EITHER_SIGN, move(_ANYWHERE)),
        )
        for name, (formula, move) in _WITHOUT_PARAMETERS.items()
    },
}


def _in_the_plane(formula: Formula, *draws: Draw) -> ComplexTruth:
    return ComplexTruth(formula, regions(apart(*draws)))


_UP_TO_100, _LAGUERRE_PLANE = either(_LOW, whole(0, 100)), _mapped(_PLANE, lambda z: 20 * z)

COMPLEX_TRUTHS = {
    "eval_genlaguerre": _in_the_plane(_laguerre, _UP_TO_100, _LARGE, _LAGUERRE_PLANE),
    "eval_laguerre": _in_the_plane(lambda n, z: _laguerre(n, arb(0), z), _UP_TO_100, _LAGUERRE_PLANE),
    "eval_gegenbauer": _in_the_plane(_gegenbauer, _UP_TO_100, _LARGE, _PLANE),
    "eval_jacobi": _in_the_plane(_jacobi, _UP_TO_100, _LARGE, _LARGE, _PLANE),
    "eval_sh_jacobi": ComplexTruth(
        _shifted_jacobi, regions(_as_shifted_jacobi(apart(_UP_TO_100, _LARGE, _LARGE, _PLANE)))
    ),
    "eval_legendre": _in_the_plane(_legendre, _EITHER_SIGN, _PLANE),
    "eval_chebyt": _in_the_plane(_chebyshev_t, _EITHER_SIGN, _PLANE),
    "eval_chebyu": _in_the_plane(_chebyshev_u, _EITHER_SIGN, _PLANE),
    "eval_sh_chebyt": _in_the_plane(lambda n, z: _chebyshev_t(n, 2 * z - 1), _EITHER_SIGN, _shifted(_PLANE)),
    "eval_sh_chebyu": _in_the_plane(lambda n, z: _chebyshev_u(n, 2 * z - 1), _EITHER_SIGN, _shifted(_PLANE)),
    **{
        name: _in_the_plane(formula, _EITHER_SIGN, move(_PLANE))
        for name, (formula, move) in _WITHOUT_PARAMETERS.items()
    },
    "sph_harm_y": ComplexTruth(
        _harmonic,
        regions(
            _degree_first(_above_order(whole(-8, 8), whole(0, 12), even(0, pi), even(0, 2 * pi))),
            _degree_first(_above_order(whole(-200, 200), _HIGH, even(0, pi), even(-100, 100))),
            _degree_first(
                _above_order(whole(-8, 8), _HIGH, either(spread(1e-9, 0.1), even(-7, 7)), even(-7, 7))
            ),
        ),
    ),
}
