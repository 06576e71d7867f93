"""Orthogonal polynomials, from exact coefficients (the recurrences of DLMF 18.9)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import nan

import numpy as np
from flint import arb, arb_poly, ctx, fmpq, fmpq_poly

from .definition import SYMMETRIC, UNIT, Enveloped, Formula, Interval, Order, Real, Truth
from .sampling import binades, signs

_MAX_DEGREE = 100  # the bounds hold this far
_MAX_ALPHA = 16
_X = fmpq_poly([0, 1])


@dataclass(frozen=True, eq=False)
class _Family:
    first: fmpq_poly
    step: Callable[[int, fmpq_poly, fmpq_poly], fmpq_poly]  # degree n + 1 from degrees n and n - 1
    interval: Callable[[int], Interval]  # where degree n oscillates
    weight: Formula  # w in Sonin's envelope, sqrt(y^2 + w y'^2) (DLMF 18.14)
    amplitude: Formula | None = None  # replaces Sonin's envelope where there is a closed form


@cache
def _exact(family: _Family, n: int) -> fmpq_poly:
    if n < 2:
        return family.first if n else fmpq_poly([1])
    return family.step(n - 1, _exact(family, n - 1), _exact(family, n - 2))


@cache
def _rounded(family: _Family, n: int, derivative: int, precision: int) -> arb_poly:
    if derivative:
        return _rounded(family, n, derivative - 1, precision).derivative()
    return arb_poly([arb(coefficient) for coefficient in _exact(family, n).coeffs()])


def _enveloped(family: _Family, derivative: int, shifted: bool) -> Enveloped:
    chain = 2**derivative if shifted else 1

    def at(x: arb, n: int, order: int) -> arb:
        return chain * _rounded(family, n, order, ctx.prec)(2 * x - 1 if shifted else x)

    def envelope(x: arb, n: int) -> arb:
        low, high = UNIT if shifted else family.interval(n)
        if n == 0 or not low <= x <= high:
            return arb(0)
        t = 2 * x - 1 if shifted else x
        if family.amplitude and not derivative:
            return family.amplitude(t, n)
        y, slope = at(x, n, derivative), at(x, n, derivative + 1)
        return (y * y + family.weight(t, n) * slope * slope).sqrt()

    return Enveloped(lambda x, n: at(x, n, derivative), envelope)


def _truth(family: _Family, shifted: bool = False) -> Truth:
    def interval(n: int) -> Interval:
        return UNIT if shifted else family.interval(n)

    def around_interval(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
        n = rng.integers(0, _MAX_DEGREE, count, endpoint=True)
        low, high = np.array([interval(degree) for degree in n.tolist()]).reshape(count, 2).T
        at_an_end = rng.integers(0, 2, count) + signs(rng, count) * binades(rng, count, -16, 0)
        return [low + (high - low) * np.where(rng.random(count) < 0.6, rng.random(count), at_an_end), n]

    axes = (Real(interval(20), marks=(-1, 0, 0.5, 1)), Order((0, 20), (0, _MAX_DEGREE)))
    value, slope = (_enveloped(family, derivative, shifted) for derivative in (0, 1))
    return Truth(value, [slope], axes, joint=around_interval)


def _jacobi_weight(x: arb, n: int) -> arb:
    return (1 - x * x) / (n * (n + 1))


def _chebyshev(first: fmpq_poly, inverse_square: Formula, peak: Formula) -> _Family:
    """The amplitude is that of the trigonometric form (DLMF 18.5.1-4), up to the polynomial's peak."""

    def amplitude(x: arb, n: int) -> arb:
        return arb(inverse_square(x)).max(arb(peak(n)) ** -2).rsqrt()

    return _Family(first, lambda n, p, q: 2 * _X * p - q, lambda n: SYMMETRIC, _jacobi_weight, amplitude)


def _hermite(scale: int) -> _Family:
    return _Family(
        scale * _X,
        lambda n, p, q: scale * (_X * p - n * q),
        lambda n: (-(((4 * n + 2) / scale) ** 0.5), ((4 * n + 2) / scale) ** 0.5),
        lambda x, n: 1 / arb(scale * n),
    )


_CHEBYSHEV = {
    "t": _chebyshev(_X, lambda x: 1, lambda n: 1),
    "u": _chebyshev(2 * _X, lambda x: 1 - x * x, lambda n: n + 1),
    "v": _chebyshev(2 * _X - 1, lambda x: (1 + x) / 2, lambda n: 2 * n + 1),
    "w": _chebyshev(2 * _X + 1, lambda x: (1 - x) / 2, lambda n: 2 * n + 1),
}


@cache
def _laguerre(alpha: fmpq) -> _Family:
    return _Family(
        1 + alpha - _X,
        lambda n, p, q: ((2 * n + 1 + alpha - _X) * p - (n + alpha) * q) / (n + 1),
        lambda n: (0, 4 * n + 2 + 2 * float(alpha)),
        lambda x, n: x / n,
    )


@cache
def _gegenbauer(alpha: fmpq) -> _Family:
    return _Family(
        2 * alpha * _X,
        lambda n, p, q: (2 * (n + alpha) * _X * p - (n + 2 * alpha - 1) * q) / (n + 1),
        lambda n: SYMMETRIC,
        lambda x, n: (1 - x * x) / (n * (n + 2 * alpha)),
    )


def _slope_with_parameter(family: Callable[[fmpq], _Family], least: float, shifted: bool = False) -> Truth:
    """The derivative of a family whose parameter is a multiple of 1/2, from `least` up."""

    def at_parameter(part: str) -> Formula:
        def call(x: arb, alpha: arb, n: int) -> arb | float:
            if not (2 * alpha).is_integer():
                return nan
            return getattr(_enveloped(family(fmpq(int(2 * float(alpha)), 2)), 1, shifted), part)(x, n)

        return call

    base = _truth(family(fmpq(1)), shifted)

    def joint(rng: np.random.Generator, count: int, info: np.finfo) -> list[np.ndarray]:
        assert base.joint
        x, n = base.joint(rng, count, info)
        x = np.where(rng.random(count) < 0.8, x, signs(rng, count) * binades(rng, count, -20, 20))
        return [x, least + rng.integers(0, 8, count) / 2, n]

    axes = [base.axes[0], Real((1, 1), (least, _MAX_ALPHA)), base.axes[1]]
    return Truth(Enveloped(*map(at_parameter, ("value", "envelope"))), [], axes, joint=joint, only_joint=True)


TRUTHS = {
    **{f"chebyshev_polynomial_{kind}": _truth(family) for kind, family in _CHEBYSHEV.items()},
    **{f"shifted_chebyshev_polynomial_{kind}": _truth(family, True) for kind, family in _CHEBYSHEV.items()},
    "hermite_polynomial_h": _truth(_hermite(2)),
    "hermite_polynomial_he": _truth(_hermite(1)),
    "laguerre_polynomial_l": _truth(_laguerre(fmpq(0))),
    "legendre_polynomial_p": _truth(_gegenbauer(fmpq(1, 2))),
    "gegenbauer_slope": _slope_with_parameter(_gegenbauer, 0.5),
    "shifted_gegenbauer_slope": _slope_with_parameter(_gegenbauer, 0.5, shifted=True),
    "laguerre_slope": _slope_with_parameter(_laguerre, 0),
}


def _degree_first(name: str, reflect: Callable[[int], tuple[float, int]]) -> Truth:
    """Under SciPy's name. `reflect` gives the factor and the degree that a negative degree stands for."""
    truth = TRUTHS[name]

    def swapped(formula: Formula) -> Formula:
        def call(n: int, x: arb) -> arb | float:
            factor, degree = reflect(n) if n < 0 else (1, n)
            return factor * formula(x, degree) if abs(factor) == 1 else factor

        return call

    def both_swapped(formula: Formula | Enveloped) -> Enveloped:
        assert isinstance(formula, Enveloped)
        return Enveloped(swapped(formula.value), swapped(formula.envelope))

    def joint(rng: np.random.Generator, count: int, info: np.finfo) -> Sequence[np.ndarray]:
        assert truth.joint
        return truth.joint(rng, count, info)[::-1]

    axes = [Order((0, 20), (-20, _MAX_DEGREE)), truth.axes[0]]
    return Truth(both_swapped(truth.value), [both_swapped(truth.slopes[0])], axes, joint=joint)


for _ours, _scipy in (("", ""), ("shifted_", "sh_")):
    TRUTHS[f"eval_{_scipy}chebyt"] = _degree_first(f"{_ours}chebyshev_polynomial_t", lambda n: (1, -n))
    TRUTHS[f"eval_{_scipy}chebyu"] = _degree_first(
        f"{_ours}chebyshev_polynomial_u", lambda n: (0 if n == -1 else -1, -n - 2)
    )
TRUTHS |= {
    "eval_hermite": _degree_first("hermite_polynomial_h", lambda n: (nan, 0)),
    "eval_hermitenorm": _degree_first("hermite_polynomial_he", lambda n: (nan, 0)),
    "eval_laguerre": _degree_first("laguerre_polynomial_l", lambda n: (0, 0)),
    "eval_legendre": _degree_first("legendre_polynomial_p", lambda n: (1, -n - 1)),
}
