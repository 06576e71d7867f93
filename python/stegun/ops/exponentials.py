"""Sums of exponentials along axes, in float64 and with no overflow. Reduced axes stay, with length 1."""

import math
from collections.abc import Sequence

from stegun._core import Expr

op = Expr.apply

# An entry is dominant if every other is this far below it. Nearer, 1 - p loses no more than five bits.
_DOMINANT = -3.0


def _peak(x: Expr, axes: Sequence[int]) -> Expr:
    """What to subtract so that no exponential overflows. It cancels, so no gradient needs its slope."""
    return x.detached().reduce("max" if x.size else "sum", axes, True)


def _finite(x: Expr) -> Expr:
    return op("select", op("isfinite", x), x, 0.0)


def _pivoted(shifted: Expr, axes: Sequence[int]) -> tuple[Expr, Expr]:
    """The same values, measured from a dominant entry for a gradient too, and that entry, which is 0.

    Its slope is then a sum of the others' small shares, and not 1 less its own.
    """
    rivals = op("greater", shifted, _DOMINANT).cast("float64").reduce("sum", axes, True)
    is_pivot = op("logical_and", op("equal", shifted, 0.0), op("equal", rivals, 1.0))
    pivot = op("select", is_pivot, shifted, 0.0).reduce("sum", axes, True)
    return op("select", is_pivot, 0.0, shifted - pivot), pivot


def _log_sum(shifted: Expr, axes: Sequence[int]) -> Expr:
    # Taking the 1 of each largest term out of the sum keeps a tiny remainder.
    is_peak = op("equal", shifted, 0.0).cast("float64")
    rest = (op("exp", shifted) - is_peak).reduce("sum", axes, True)
    return op("log1p", rest + (is_peak.reduce("sum", axes, True) - 1.0))


def logsumexp(x: Expr, axes: Sequence[int], derivatives: int = 0) -> Expr:
    """`derivatives` is how often the result will be differentiated. Only the second can cancel."""
    x = x.cast("float64")
    shift = _finite(_peak(x, axes))
    shifted = x - shift
    if derivatives > 1 and x.varies:
        shifted, pivot = _pivoted(shifted, axes)
        shift += pivot
    return _log_sum(shifted, axes) + shift


def weighted_logsumexp(x: Expr, weights: Expr, axes: Sequence[int]) -> tuple[Expr, Expr]:
    """The logarithm of the magnitude of the sum of `weights * exp(x)`, and its sign. They have one shape."""
    x, weights = x.cast("float64"), weights.cast("float64")
    shift = _finite(_peak(op("select", op("equal", weights, 0.0), -math.inf, x), axes))
    shifted = x - shift
    is_peak = op("equal", shifted, 0.0)
    lead = op("select", is_peak, weights, 0.0).reduce("sum", axes, True)
    # A weight of 0 hides an infinite or NaN term, and still has that term as its slope.
    rest = op("chain", weights, op("exp", shifted) - is_peak.cast("float64")).reduce("sum", axes, True)
    # As a multiple of the leading weight, the sum keeps a tiny remainder and cannot overflow.
    ratio, total = rest / lead, lead + rest
    is_near = op("logical_and", op("greater", ratio, -0.5), op("isfinite", ratio))
    near = op("log1p", ratio) + op("log", op("absolute", lead))
    return op("select", is_near, near, op("log", op("absolute", total))) + shift, op("sign", total)


def softmax(x: Expr, axes: Sequence[int]) -> Expr:
    x = x.cast("float64")
    shifted = x - _peak(x, axes)
    terms = op("exp", _pivoted(shifted, axes)[0] if x.varies else shifted)
    return terms / terms.reduce("sum", axes, True)


def log_softmax(x: Expr, axes: Sequence[int], *, spares_finite: bool) -> Expr:
    """Beside +inf a finite entry gives -inf with `spares_finite`, as in SciPy, and otherwise NaN."""
    x = x.cast("float64")
    peak = _peak(x, axes)
    shifted = x - (_finite(peak) if spares_finite else peak)
    shifted = _pivoted(shifted, axes)[0] if x.varies else shifted
    return shifted - _log_sum(shifted, axes)
