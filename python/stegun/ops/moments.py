"""Means and spreads along axes, in float64."""

import math
from collections.abc import Sequence

from stegun._core import Expr

op = Expr.apply


def mean(x: Expr, axes: Sequence[int], keep_axes: bool, correction: float = 0) -> Expr:
    count = max(math.prod(x.shape[axis] for axis in axes) - correction, 0)
    return x.cast("float64").reduce("sum", axes, keep_axes) / float(count)


def variance(x: Expr, axes: Sequence[int], keep_axes: bool, correction: float = 0) -> Expr:
    x = x.cast("float64")
    return mean(op("square", x - mean(x, axes, True)), axes, keep_axes, correction)


def deviation(x: Expr, axes: Sequence[int], keep_axes: bool, correction: float = 0) -> Expr:
    """The root of the variance. Its slope at a constant is 0, as that of `abs` is at 0."""
    squared = variance(x, axes, keep_axes, correction)
    root = op("sqrt", squared)
    return op("select", op("equal", squared, 0.0), 0.0, root) if x.varies else root
