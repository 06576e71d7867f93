"""The steps that NumPy does better than a loop, when their operands have their elements already.

Each has the result that a plan would give: it compares, counts or moves elements, or takes the same steps.
"""

from typing import Any

import numpy as np

from stegun.fronts.numpy.handlers import HANDED, HANDLERS, LARGE, Handing
from stegun.fronts.numpy.ufuncs import handler_of, method_handler

# NumPy starts a loop for each row, and shorter ones cost it more than their elements do.
_LONG_ROW = 256
# A plan too leaves the product of a larger matrix to NumPy.
_SMALL_MATRIX = 512


def _is_large(array: np.ndarray, /, *others: Any, **named: Any) -> bool:
    return array.size >= LARGE


def _has_long_rows(array: np.ndarray, /, axis: Any = None, *others: Any, **named: Any) -> bool:
    if axis is None or array.size < LARGE:
        return array.size >= LARGE
    long = [
        (abs(stride), length) for stride, length in zip(array.strides, array.shape, strict=True) if length > 1
    ]
    return min(long)[1] >= _LONG_ROW


def _are_large(arrays: list[np.ndarray], /, *others: Any, **named: Any) -> bool:
    return sum(it.size for it in arrays) >= LARGE


def _has_large_table(x: np.ndarray, knots: np.ndarray, /, *others: Any, **named: Any) -> bool:
    return knots.size >= max(LARGE, x.size)


def _has_matrix(a: np.ndarray, b: np.ndarray, /, *others: Any, **named: Any) -> bool:
    matrix, other = (a, b) if (a.ndim, a.size) >= (b.ndim, b.size) else (b, a)
    is_large = matrix.ndim == 2 and matrix.size > _SMALL_MATRIX and 1 not in matrix.shape
    return is_large and other.ndim > 0 and a.dtype == b.dtype and a.dtype.char in "fdFD"


def register() -> None:
    """Call this once the functions have their handlers."""
    extremes = (np.minimum, np.maximum, np.logical_and, np.logical_or)
    for handing, functions in {
        Handing(_has_long_rows): (np.min, np.max, np.nanmin, np.nanmax, np.any, np.all, np.count_nonzero),
        Handing(_has_long_rows, may_warn=True): (np.ptp,),
        Handing(_is_large): (np.argmin, np.argmax, np.sort, np.argsort, np.roll, np.tile, np.repeat),
        Handing(_is_large, may_warn=True): (np.pad,),
        Handing(_is_large, 2): (np.searchsorted,),
        Handing(_has_large_table, 3): (np.interp,),
        Handing(_are_large, takes_list=True, may_warn=True): (np.concatenate, np.stack),
        Handing(_has_matrix, 2, may_warn=True): (np.dot,),
    }.items():
        HANDED.update((HANDLERS[it], handing) for it in functions)
    HANDED.update((method_handler(it, "reduce"), HANDED[HANDLERS[np.max]]) for it in extremes)
    HANDED[handler_of(np.matmul)] = HANDED[HANDLERS[np.dot]]
