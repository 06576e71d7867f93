"""Evaluate formulas until their balls are tight, and pack the results into records."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from flint import acb, arb, ctx

from .definition import ComplexTruth, Enveloped, Formula, Real, Truth

# The true value is (hi + lo) * 2**shift, with |hi| in [1/2, 1] unless it is zero, infinite or NaN.
# The envelope is below 2**scale and at least half of that.
RECORD = np.dtype([("hi", "f8"), ("lo", "f4"), ("shift", "i2"), ("scale", "i2")])
FAR = 1300  # exponents are clipped here, well outside every format
UNJUDGED = -32768  # the shift of a point that has no mathematical answer

_VALUE_BITS = 80  # a hundred-millionth of an f64 ULP
_ENVELOPE_BITS = 16  # only its exponent is kept
_KEPT_BITS = 110
_PRECISIONS = (128, 256, 640, 1280, 2560, 5120, 20480)
_SIGN_PRECISION = 2560  # a negligible ball that still holds zero here is taken as zero
_NEGLIGIBLE, _ENORMOUS = arb(2) ** -FAR, arb(2) ** FAR

Packed = tuple[float, float, int]


def _pack(ball: arb) -> Packed:
    mantissa, exponent = map(int, ball.mid().man_exp())
    if mantissa == 0:
        return 0.0, 0.0, -FAR
    length = mantissa.bit_length()
    mantissa = (mantissa << _KEPT_BITS) >> length
    hi = float(mantissa)
    rest = mantissa - int(hi)
    lo = rest if rest.bit_length() > _KEPT_BITS - _VALUE_BITS else 0
    return math.ldexp(hi, -_KEPT_BITS), math.ldexp(lo, -_KEPT_BITS), max(-FAR, min(FAR, exponent + length))


def tighten(formula: Formula, args: Sequence[arb | acb | int], bits: int = _VALUE_BITS) -> Packed:
    """(hi, lo, shift) of a formula, raising the precision until `bits` of it are certain."""
    for precision in _PRECISIONS:
        with ctx.workprec(precision):
            ball = formula(*args)
            if ball is None:
                return math.nan, 0.0, UNJUDGED
            if not isinstance(ball, arb):
                if not math.isfinite(ball):
                    return ball, 0.0, 0
                ball = arb(ball)
            if not ball.is_finite():
                continue
            if ball.rel_accuracy_bits() >= bits or ball.abs_lower() > _ENORMOUS:
                return _pack(ball)
            if ball.abs_upper() < _NEGLIGIBLE:
                if not ball.contains(0):
                    return _pack(ball)
                if precision >= _SIGN_PRECISION:
                    return 0.0, 0.0, -FAR
    raise ArithmeticError(f"no tight ball at {args}")


def _record(formula: Formula | Enveloped, args: Sequence[arb | acb | int]) -> tuple[float, float, int, int]:
    if not isinstance(formula, Enveloped):
        return *tighten(formula, args), -FAR
    hi, lo, shift = tighten(formula.value, args)
    return hi, lo, shift, tighten(formula.envelope, args, _ENVELOPE_BITS)[2] if math.isfinite(hi) else -FAR


def _exact(truth: Truth, point: Sequence[float]) -> list[arb | int]:
    return [arb(x) if isinstance(axis, Real) else int(x) for axis, x in zip(truth.axes, point, strict=True)]


def value_at(truth: Truth, point: Sequence[float]) -> tuple[float, float, int, int]:
    """One record of the function's value."""
    for axis, x in zip(truth.axes, point, strict=True):
        if isinstance(axis, Real) and not axis.domain[0] <= x <= axis.domain[1]:
            return math.nan, 0.0, 0, -FAR
    first = point[truth.real_arguments[0]]
    if first in truth.limits:
        return _record(lambda: truth.limits[first], ())
    return _record(truth.value, _exact(truth, point))


def _points(args: Sequence[np.ndarray]) -> list[tuple[float, ...]]:
    return list(zip(*(array.tolist() for array in args), strict=True))


def values(truth: Truth, args: Sequence[np.ndarray]) -> np.ndarray:
    """Records of the function at each point."""
    return np.array([value_at(truth, point) for point in _points(args)], RECORD)


def slopes(truth: Truth, args: Sequence[np.ndarray], index: int, value: np.ndarray) -> np.ndarray:
    """Records of the derivative in argument `index`, inside the domain and where `value` is finite."""
    formula = truth.slopes[truth.real_arguments.index(index)]
    judged = np.isfinite(value["hi"]) & (value["shift"] <= np.finfo(args[index].dtype).maxexp)
    for axis, array in zip(truth.axes, args, strict=True):
        if isinstance(axis, Real):
            judged &= (array > axis.domain[0]) & (array < axis.domain[1])
    records = np.array([(math.nan, 0.0, UNJUDGED, -FAR)] * len(value), RECORD)
    records[judged] = [_record(formula, _exact(truth, p)) for p in _points([a[judged] for a in args])]
    return records


def complex_values(truth: ComplexTruth, args: Sequence[np.ndarray]) -> np.ndarray:
    """Records of the real and imaginary parts, in two columns, with the modulus as their envelope."""

    def records(point: Sequence[complex]) -> list[tuple[float, float, int, int]]:
        exact = [{complex: acb, float: arb, int: int}[type(x)](x) for x in point]
        value = cache(lambda _precision: truth.value(*exact))

        def part(name: str) -> Formula:
            return lambda: None if (z := value(ctx.prec)) is None else getattr(z, name)

        def size() -> arb:
            return largest(value(ctx.prec), truth.envelope(*exact) if truth.envelope else arb(0))

        return [_record(Enveloped(part(name), size), ()) for name in ("real", "imag")]

    return np.array([records(point) for point in _points(args)], RECORD)


def central_difference(function: Formula, x: arb, scale: arb) -> arb:
    """The derivative of a function that is smooth over `scale`, to some 90 bits."""
    step = scale.mid() * 2.0**-56
    return (function(x + step) - function(x - step)) / (2 * step)


def largest(*terms: arb) -> arb:
    """The largest magnitude, as a ball."""
    result = arb(0)
    for term in terms:
        result = result.max(abs(term))
    return result
