"""The NumPy functions that work element by element."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy._core import umath

from stegun._core import StandinBase, Unsupported
from stegun.fronts.numpy import layout
from stegun.fronts.numpy.handlers import elementwise, handles
from stegun.fronts.numpy.rules import as_op
from stegun.fronts.numpy.trace import NumpyTrace, promotable
from stegun.fronts.numpy.writes import as_assigned, write
from stegun.ops import elementwise as composites

SELECT = as_op(np.where, "select")
_CLIP = vars(umath)["clip"]
_ABSENT: Any = object()


def as_array(trace: NumpyTrace, standin: Any) -> Any:
    """An array with no axes in place of a scalar, as some functions return."""
    return trace.lazy(trace.expr(standin)) if standin._is_scalar else standin


def _weak_or_standin(trace: NumpyTrace, value: Any) -> Any:
    return value if type(value) in (int, float, complex) else trace.standin(value)


@handles(np.where)
@elementwise
def where(trace: NumpyTrace, condition: Any, x: Any, y: Any, /) -> Any:
    return as_array(trace, trace.op(SELECT, condition, x, y))


@handles(np.select)
def select(trace: NumpyTrace, condlist: Sequence[Any], choicelist: Sequence[Any], default: Any = 0) -> Any:
    conditions = [trace.standin(condition) for condition in condlist]
    if not conditions or len(conditions) != len(choicelist) or any(it.dtype != bool for it in conditions):
        raise Unsupported
    choices = [_weak_or_standin(trace, it) for it in (*choicelist, default)]
    dtype = np.result_type(*map(promotable, choices))
    result, *others = (astype(trace, choice, dtype) for choice in reversed(choices))
    for condition, choice in zip(reversed(conditions), others, strict=True):
        result = where(trace, condition, choice, result)
    return result


@handles(np.clip)
@elementwise
def clip(
    trace: NumpyTrace,
    a: Any,
    a_min: Any = _ABSENT,
    a_max: Any = _ABSENT,
    out: Any = None,
    *,
    min: Any = _ABSENT,
    max: Any = _ABSENT,
) -> Any:
    if (a_min is _ABSENT) != (a_max is _ABSENT) or not (out is None or isinstance(out, StandinBase)):
        raise Unsupported
    if a_min is _ABSENT:
        a_min, a_max = (None if it is _ABSENT else it for it in (min, max))
    elif min is not _ABSENT or max is not _ABSENT:
        raise Unsupported
    result = clip_method(trace, a, a_min, a_max)
    if out is not None and (result.shape, result.dtype) != (out.shape, out.dtype):
        raise Unsupported
    return result if out is None else write(trace, out, result)


@elementwise
def clip_method(trace: NumpyTrace, a: Any, min: Any = None, max: Any = None) -> Any:
    a, low, high = trace.lazy(trace.expr(a)) if getattr(a, "_is_weak", False) else trace.standin(a), min, max
    if a.dtype.kind in "iu" and trace.dtypes_bound_integers:
        low = None if type(low) is int and low <= np.iinfo(a.dtype).min else low
        high = None if type(high) is int and high >= np.iinfo(a.dtype).max else high
    if low is None:
        return trace.op(np.positive, a) if high is None else trace.op(np.minimum, a, high)
    return trace.op(np.maximum, a, low) if high is None else trace.op(_CLIP, a, low, high)


@handles(np.round, np.around)
@elementwise
def round_to(trace: NumpyTrace, a: Any, decimals: int = 0) -> Any:
    a = trace.standin(a)
    if a.dtype.kind not in "iuf" or not issubclass(type(decimals), int | np.integer) or abs(decimals) > 300:
        raise Unsupported
    if a.dtype.kind != "f" and decimals >= 0:
        return trace.copy(a, is_scalar=a._is_scalar or not a.ndim)
    if not a.dtype.isnative:
        raise Unsupported
    if not decimals:
        return trace.op(np.rint, a)
    node = trace.expr(a) if a.dtype.kind == "f" else trace.expr(a).cast(float)
    return trace.lazy(composites.round_to(node, int(decimals)).cast(a.dtype), True)


@handles(np.nan_to_num)
@elementwise
def nan_to_num(
    trace: NumpyTrace, x: Any, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    if (
        not isinstance(x, StandinBase)
        or (x._is_scalar and not copy)
        or x.dtype.kind not in "biuf"
        or not x.dtype.isnative
        or type(copy) is not bool
    ):
        raise Unsupported
    node = trace.expr(x)
    if x.dtype.kind == "f":
        limits = np.finfo(x.dtype)
        values = nan, limits.max if posinf is None else posinf, limits.min if neginf is None else neginf
        node = composites.nan_to_num(node, *(as_assigned(trace, it, x.dtype, x.shape) for it in values))
    if not copy and not x._is_scalar and x.dtype.kind == "f":
        write(trace, x, trace.lazy(node))
    return trace.lazy(node, True) if copy or x.ndim == 0 else x


@handles(np.polyval)
def polyval(trace: NumpyTrace, p: Any, x: Any) -> Any:
    x = trace.lazy(trace.expr(x))
    y = trace.lazy(as_assigned(trace, 0, x.dtype, x.shape))
    for coefficient in _rows(trace, p):
        y = trace.op(np.add, trace.op(np.multiply, y, x), coefficient)
    return y


def _rows(trace: NumpyTrace, rows: Any) -> Any:
    """The rows of `np.asarray(rows)`, for which a list needs no stacking."""
    if type(rows) not in (list, tuple):
        return rows if type(rows) is np.ndarray else trace.standin(rows)
    if all(issubclass(type(row), int | float | np.generic) for row in rows):
        return np.asarray(rows)
    nodes = [trace.expr(row) for row in rows]
    if len({node.shape for node in nodes}) > 1:
        raise Unsupported
    dtype = np.result_type(*(node.dtype for node in nodes))
    return [trace.lazy(trace.cast(node, dtype), True) for node in nodes]


@handles(np.sinc)
@elementwise
def sinc(trace: NumpyTrace, x: Any) -> Any:
    return trace.op(as_op(np.sinc, "sinc"), x)


@handles(np.i0)
@elementwise
def i0(trace: NumpyTrace, x: Any) -> Any:
    return as_array(trace, trace.op(as_op(np.i0, "i0"), x))


@elementwise
def astype(
    trace: NumpyTrace, x: Any, dtype: Any, order: Any = "K", casting: Any = "unsafe", *, copy: bool = True
) -> Any:
    node, dtype = trace.expr(x), np.dtype(dtype)
    is_lossy = node.dtype.kind == "c" and dtype.kind not in "bc"
    if is_lossy or type(copy) is not bool or casting not in ("unsafe", "same_kind", "safe"):
        raise Unsupported
    if not np.can_cast(node.dtype, dtype, casting):
        raise Unsupported
    arranged = layout.named_order(order, len(node.shape))
    if not copy and x.dtype == dtype and (order in (None, "K") or layout.is_dense(x, order)):
        return x
    return trace.lazy(trace.cast(node, dtype), getattr(x, "_is_scalar", False), arranged)


@handles(np.astype)
@elementwise
def astype_function(trace: NumpyTrace, x: Any, dtype: Any, /, *, copy: bool = True) -> Any:
    return astype(trace, x, dtype, copy=copy)


@handles(np.copy)
@elementwise
def copy(trace: NumpyTrace, a: Any, order: str = "K") -> Any:
    return trace.copy(a, order)


@elementwise
def copy_method(trace: NumpyTrace, a: Any, order: str = "C") -> Any:
    """Unlike `np.copy`, it leaves a scalar a scalar."""
    return trace.copy(a, order, is_scalar=a._is_scalar)
