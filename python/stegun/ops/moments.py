"""Means and spreads along axes, in float64. With `counted`, the elements that it leaves out must be 0."""

import math
from collections.abc import Sequence

from stegun._core import Expr

op = Expr.apply


def mean(
    x: Expr, axes: Sequence[int], keep_axes: bool, correction: float = 0, counted: Expr | None = None
) -> Expr:
    total = x.cast("float64").reduce("sum", axes, keep_axes)
    if counted is None:
        return total / float(max(math.prod(x.shape[axis] for axis in axes) - correction, 0))
    count = counted.cast("float64").reduce("sum", axes, keep_axes) - float(correction)
    return total / op("select", op("greater", count, 0.0), count, math.nan)


def variance(
    x: Expr, axes: Sequence[int], keep_axes: bool, correction: float = 0, counted: Expr | None = None
) -> Expr:
    x = x.cast("float64")
    squares = op("square", x - mean(x, axes, True, 0, counted))
    return mean(
        squares if counted is None else op("select", counted, squares, 0.0),
        axes,
        keep_axes,
        correction,
        counted,
    )


def deviation(
    x: Expr, axes: Sequence[int], keep_axes: bool, correction: float = 0, counted: Expr | None = None
) -> Expr:
    """The root of the variance. Its slope at a constant is 0, as that of `abs` is at 0."""
    squared = variance(x, axes, keep_axes, correction, counted)
    root = op("sqrt", squared)
    return op("select", op("equal", squared, 0.0), 0.0, root) if x.varies else root
