"""Element-wise functions that are a few ops."""

import math

from stegun._core import Expr

op = Expr.apply


def nan_to_num(x: Expr, nan: Expr | float, posinf: Expr | float, neginf: Expr | float) -> Expr:
    result = op("select", op("isnan", x), nan, x)
    for infinity, value in ((math.inf, posinf), (-math.inf, neginf)):
        result = op("select", op("equal", x, infinity), value, result)
    return result


def round_to(x: Expr, decimals: int) -> Expr:
    """The nearest number with this many decimals, by scaling, as NumPy and PyTorch both find it."""
    scale = 10.0 ** abs(decimals)
    if decimals < 0:
        return op("rint", x / scale) * scale
    return op("rint", x * scale) / scale if decimals else op("rint", x)
