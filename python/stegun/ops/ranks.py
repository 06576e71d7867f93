"""Sorting and order statistics of rows, which lie along the last axis. NaN comes after every number."""

import math

from stegun import _core
from stegun._core import Expr
from stegun.ops.arranging import entry, expanded
from stegun.ops.indexing import take_along

op = Expr.apply


def order(rows: Expr, is_stable: bool = False) -> Expr:
    return _core.hosted("argsort", rows, option=is_stable)


def sort(rows: Expr) -> Expr:
    # A derivative needs the order anyway.
    return take_along(rows, order(rows), len(rows.shape) - 1) if rows.varies else _core.hosted("sort", rows)


def place_of(name: str, rows: Expr) -> Expr:
    """The index of the first "min" or "max", or NaN."""
    rows, last = rows.detached(), len(rows.shape) - 1
    is_it = op("logical_or", op("equal", rows, rows.reduce(name, [last], True)), op("not_equal", rows, rows))
    return op("select", is_it, _core.iota(rows.shape[last]), rows.shape[last]).reduce("min", [last], False)


def _neighbours(rows: Expr, shares: Expr, skips_nan: bool) -> tuple[Expr, Expr, Expr]:
    """For each share, the ranked elements on both sides of it, and how far it is from one to the other."""
    ranked, last = sort(rows), len(rows.shape) - 1
    count = Expr.number(rows.shape[last], "float64")
    if skips_nan:
        count = op("equal", rows, rows).cast("float64").reduce("sum", [last], True)
    top = op("maximum", count - 1.0, 0.0)
    rank = (shares * top).broadcast_to((*rows.shape[:last], shares.size))
    below = op("floor", rank)
    low, high = (
        take_along(ranked, it.cast("int64"), last) for it in (below, op("minimum", below + 1.0, top))
    )
    if not skips_nan:
        low = op("select", expanded(op("isnan", entry(ranked, last, -1)), last), math.nan, low)
    return low, high, rank - below


def quantiles(rows: Expr, shares: Expr, *, skips_nan: bool) -> Expr:
    """Rows of floats, each interpolated linearly at a vector of shares from 0 to 1, in float64."""
    low, high, part = (it.cast("float64") for it in _neighbours(rows, shares, skips_nan))
    gap = high - low
    return op("select", op("less", part, 0.5), low + gap * part, high - gap * (1.0 - part))


def median(rows: Expr, *, skips_nan: bool) -> Expr:
    low, high, part = _neighbours(rows, Expr.number(0.5, "float64"), skips_nan)
    middle = op("select", op("equal", part, 0.0), low, (low + high) / 2.0)
    return middle.reshape(rows.shape[:-1])
