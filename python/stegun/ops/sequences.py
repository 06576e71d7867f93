"""Products, differences, integrals, interpolation and convolution along an axis."""

from collections.abc import Sequence

from stegun import _core
from stegun._core import Expr
from stegun.ops.arranging import along, as_rows, entry, flipped, like, padded, sliced

op = Expr.apply


def product(x: Expr, axes: Sequence[int]) -> Expr:
    """The last running product, whose derivatives hold at zeros. The axes are dropped."""
    if len(axes) == 1 and x.shape[axes[0]]:
        return entry(_core.scan("product", x, axes[0]), axes[0], -1)
    rows = as_rows(x, axes)
    last = len(rows.shape) - 1
    if not rows.shape[last]:
        return like(x, 1).broadcast_to(rows.shape[:last])
    return entry(_core.scan("product", rows, last), last, -1)


def difference(x: Expr, axis: int, order: int = 1) -> Expr:
    for _ in range(min(order, x.shape[axis])):
        x = op(
            "not_equal" if x.dtype_name == "bool" else "subtract", sliced(x, axis, 1), sliced(x, axis, 0, -1)
        )
    return x


def trapezoids(y: Expr, widths: Expr, axis: int) -> Expr:
    """The area over each interval. The widths broadcast to one for each."""
    return widths * (sliced(y, axis, 1) + sliced(y, axis, 0, -1)) / 2.0


def interpolated(x: Expr, knots: Expr, values: Expr, left: Expr, right: Expr) -> Expr:
    """The broken line through two or more points, whose knots do not fall."""
    passed = _core.hosted("search", knots.detached(), x.detached().reshape([x.size]), option=True)
    at = op("clamp", passed.reshape(x.shape) - 1, 0, knots.size - 2)
    x0, x1, y0, y1 = (_core.gather(table, index) for table in (knots, values) for index in (at, at + 1))
    slope = (y1 - y0) / (x1 - x0)
    is_last = op("equal", x, x1)
    anchor, level = op("select", is_last, x1, x0), op("select", is_last, y1, y0)
    line = slope * (x - anchor) + level
    # Beside an infinite value, a knot keeps its own, and the line is drawn from the other end.
    is_level = op(
        "logical_or", op("equal", x, anchor), op("logical_and", op("equal", y0, y1), op("equal", x, x))
    )
    line = op(
        "select", op("isnan", line), op("select", is_level, level, (slope * (x - x1) + y1).detached()), line
    )
    line = op("select", op("greater", x, entry(knots, 0, -1)), right, line)
    return op("select", op("less", x, entry(knots, 0, 0)), left, line)


def convolved(a: Expr, v: Expr, mode: str) -> Expr:
    """The "full", "same" or "valid" convolution of two vectors."""
    a, v = (v, a) if v.size > a.size else (a, v)
    reach = v.size - 1
    widths = {"full": (reach, reach), "same": (reach - reach // 2, reach // 2), "valid": (0, 0)}[mode]
    return _core.hosted("correlate", padded(a, 0, widths, [like(a, 0)] * 2), flipped(v, 0))


def slopes(y: Expr, x: Expr, axis: int, edge_order: int) -> Expr:
    """At each coordinate x, the slope of the parabola through its neighbours; at an end, of a line."""
    steps = along(difference(x, 0), axis, len(y.shape))
    a, b = sliced(steps, 0, 0, -1), sliced(steps, 0, 1)
    before, own, after = (sliced(y, axis, at, at - 2 or None) for at in range(3))
    # On an even grid an element does not enter its own slope, even if it is NaN.
    is_even = op("equal", a, b).reduce("min", range(len(a.shape)), False) if a.size else True
    weight = (b - a) / (a * b)
    middle = op("select", is_even, op("chain", weight, own), weight * own)
    inner = -b / (a * (a + b)) * before + middle + a / (b * (a + b)) * after
    rises = difference(y, axis) / steps
    first, last = sliced(rises, axis, 0, 1), sliced(rises, axis, -1)
    if edge_order == 2:
        bends = difference(rises, axis) / (a + b)
        first, last = first - sliced(bends * a, axis, 0, 1), last + sliced(bends * b, axis, -1)
    return _core.concatenate([first, inner, last], axis)
