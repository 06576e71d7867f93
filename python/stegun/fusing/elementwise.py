"""Ufuncs, and the NumPy functions that work element by element."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy._core import umath

from stegun.fusing.handlers import HANDLERS, elementwise, handles
from stegun.fusing.rules import OUTPUTS, as_op, is_known
from stegun.fusing.trace import Trace
from stegun.fusing.views import write

SELECT = as_op(np.where, "select")
_CLIP = vars(umath)["clip"]


def as_array(standin: Any) -> Any:
    """Makes a new stand-in with no axes an array, as some functions return in place of a scalar."""
    standin._is_scalar = False
    return standin


@elementwise
def call_ufunc(trace: Trace, ufunc: np.ufunc, *inputs: Any) -> Any:
    if ufunc.__name__ in OUTPUTS and is_known(ufunc):
        return tuple(trace.op(as_op(ufunc, name), *inputs) for name in OUTPUTS[ufunc.__name__])
    return trace.op(ufunc, *inputs)


@elementwise
def call_ufunc_in_dtype(trace: Trace, ufunc: np.ufunc, *inputs: Any, dtype: Any) -> Any:
    operands = [it if type(it) in (int, float) else trace.standin(it) for it in inputs]
    if dtype is None or np.dtype(dtype).kind != "f" or "c" in np.result_type(*operands).kind:
        raise TypeError("left to NumPy")
    result = trace.op(ufunc, *(astype(trace, it, dtype) for it in operands))
    if result.dtype != dtype:
        raise TypeError("NumPy refuses this dtype")
    return result


def call_ufunc_into(trace: Trace, out: Any, ufunc: np.ufunc, *inputs: Any, where: Any = True) -> Any:
    try:
        result = HANDLERS[ufunc](trace, *inputs) if ufunc in HANDLERS else trace.op(ufunc, *inputs)
    except ValueError:
        # NumPy objects to dtypes before it objects to shapes.
        ufunc.resolve_dtypes((*(it.dtype if hasattr(it, "dtype") else type(it) for it in inputs), out.dtype))
        raise
    if not np.can_cast(result.dtype, out.dtype, "same_kind"):
        raise TypeError("NumPy refuses this dtype")
    if where is not True:
        if (mask := trace.standin(where)).dtype != bool or ufunc is np.matmul:
            raise TypeError("NumPy refuses this mask")
        result = trace.op(SELECT, mask, astype(trace, result, out.dtype), out)
    if result.ndim > out.ndim:
        raise TypeError("NumPy refuses this shape")
    return write(trace, out, result)


@handles(np.where)
@elementwise
def where(trace: Trace, condition: Any, x: Any, y: Any, /) -> Any:
    return as_array(trace.op(SELECT, condition, x, y))


@handles(np.select)
@elementwise
def select(trace: Trace, condlist: Sequence[Any], choicelist: Sequence[Any], default: Any = 0) -> Any:
    conditions = [trace.standin(condition) for condition in condlist]
    if not conditions or len(conditions) != len(choicelist) or any(it.dtype != bool for it in conditions):
        raise TypeError("NumPy refuses these conditions")
    choices = [it if type(it) in (int, float) else trace.standin(it) for it in (*choicelist, default)]
    dtype = np.result_type(*(it if type(it) in (int, float) else it.dtype for it in choices))
    result, *others = (astype(trace, choice, dtype) for choice in reversed(choices))
    for condition, choice in zip(reversed(conditions), others, strict=True):
        result = where(trace, condition, choice, result)
    return result


@handles(np.clip)
@elementwise
def clip(
    trace: Trace, a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None
) -> Any:
    a, low, high = trace.standin(a), min if a_min is None else a_min, max if a_max is None else a_max
    if a.dtype.kind in "iu":
        low = None if type(low) is int and low <= np.iinfo(a.dtype).min else low
        high = None if type(high) is int and high >= np.iinfo(a.dtype).max else high
    if low is None:
        return trace.op(np.positive, a) if high is None else trace.op(np.minimum, a, high)
    return trace.op(np.maximum, a, low) if high is None else trace.op(_CLIP, a, low, high)


@handles(np.round, np.around)
@elementwise
def round_to(trace: Trace, a: Any, decimals: int = 0) -> Any:
    if a.dtype.kind not in "iuf" or not issubclass(type(decimals), int | np.integer) or abs(decimals) > 300:
        raise TypeError("left to NumPy")
    if a.dtype.kind != "f" and decimals >= 0:
        return +a
    scale = 10.0 ** abs(int(decimals))
    if decimals >= 0:
        return np.rint(a * scale) / scale if decimals else np.rint(a)
    return astype(trace, np.rint(a / scale) * scale, a.dtype)


@handles(np.nan_to_num)
@elementwise
def nan_to_num(
    trace: Trace, x: Any, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    if x.dtype.kind == "c" or not x.dtype.isnative:
        raise TypeError("left to NumPy")
    result = x
    if x.dtype.kind == "f":
        limits = np.finfo(x.dtype)
        high, low = limits.max if posinf is None else posinf, limits.min if neginf is None else neginf
        for is_bad, value in ((np.isnan(x), nan), (x == np.inf, high), (x == -np.inf, low)):
            result = where(trace, is_bad, astype(trace, value, x.dtype), result)
    if not copy and not x._is_scalar:
        result = write(trace, x, result)
    return trace.lazy(trace.expr(result), True) if copy or x.ndim == 0 else result


@handles(np.polyval)
def polyval(trace: Trace, p: Any, x: Any) -> Any:
    x = trace.standin(x)
    y = np.zeros_like(x)
    for coefficient in (
        np.asarray(p) if type(p) in (list, tuple) and all(map(_is_number, p)) else _rows(trace, p)
    ):
        y = y * x + coefficient
    return y


def _is_number(value: Any) -> bool:
    return issubclass(type(value), int | float | np.generic)


def _rows(trace: Trace, rows: Any) -> Any:
    """The rows of `np.asarray(rows)`, for which a list needs no stacking."""
    if type(rows) not in (list, tuple):
        return rows if type(rows) is np.ndarray else trace.standin(rows)
    dtype = np.result_type(*(trace.expr(row).dtype for row in rows))
    return [astype(trace, row, dtype) for row in rows]


@handles(np.sinc)
@elementwise
def sinc(trace: Trace, x: Any) -> Any:
    return trace.op(as_op(np.sinc, "sinc"), x)


@handles(np.i0)
@elementwise
def i0(trace: Trace, x: Any) -> Any:
    return as_array(trace.op(as_op(np.i0, "i0"), x))


@elementwise
def astype(trace: Trace, x: Any, dtype: Any, *, casting: Any = "unsafe", copy: bool = True) -> Any:
    node = trace.expr(x)
    if casting != "unsafe" and not np.can_cast(x.dtype, dtype, casting):
        raise TypeError("NumPy refuses this cast")
    if not copy and x.dtype == dtype:
        return x
    return trace.lazy(trace.cast(node, dtype), getattr(x, "_is_scalar", False))


HANDLERS[np.astype] = astype


@handles(np.copy)
@elementwise
def copy(trace: Trace, a: Any, order: str = "K") -> Any:
    return trace.copy(a)


@elementwise
def same_kind_copy(trace: Trace, a: Any) -> Any:
    """The `copy` method, which unlike `np.copy` leaves a scalar a scalar."""
    return trace.copy(a, a._is_scalar)


@handles(np.real)
@elementwise
def real(trace: Trace, val: Any) -> Any:
    if val.dtype.kind == "c":
        raise TypeError("left to NumPy")
    return val
