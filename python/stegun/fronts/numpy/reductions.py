"""Sums, extremes, moments and dot products."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from stegun._core import Expr, Unsupported
from stegun.core import views
from stegun.core.trace import Handler
from stegun.fronts.numpy.handlers import handles
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops import moments

# A product of matrices is left to BLAS, unless one is this thin or the whole is this small.
_THIN, _SMALL = 8, 1 << 16


def axes_of(node: Expr, axis: Any, out: Any = None, keepdims: Any = False) -> tuple[int, ...]:
    """The axes of a reduction, whose other arguments must be the usual ones."""
    ndim = len(node.shape)
    if out is not None or not isinstance(keepdims, int | np.bool_):
        raise Unsupported
    if axis is None:
        return tuple(range(ndim))
    if not ndim or not all(type(it) is int or issubclass(type(it), np.integer) for it in _as_tuple(axis)):
        raise Unsupported
    return (normalize_axis_index(axis, ndim),) if type(axis) is int else normalize_axis_tuple(axis, ndim)


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return value if type(value) is tuple else (value,)


def mean_dtype(dtype: np.dtype) -> np.dtype:
    return np.dtype(float if dtype.kind in "biu" else dtype.type)


@handles(np.sum)
def total(
    trace: NumpyTrace, a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False
) -> Any:
    node = trace.expr(a)
    if node.dtype.kind == "c" and dtype is not None and np.dtype(dtype).kind != "c":
        raise Unsupported
    axes = axes_of(node, axis, out, keepdims)
    node = trace.reduce(node if dtype is None else trace.cast(node, dtype), "sum", axes, bool(keepdims))
    return trace.lazy(node if dtype is None else trace.cast(node, dtype), True)


def _extreme(name: str, is_logical: bool) -> Handler:
    def extreme(trace: NumpyTrace, a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
        node = trace.expr(a).cast(bool) if is_logical else trace.expr(a)
        if not (is_logical or node.size):
            raise Unsupported
        return trace.lazy(trace.reduce(node, name, axes_of(node, axis, out, keepdims), bool(keepdims)), True)

    return extreme


handles(np.min, np.amin)(_extreme("min", False))
handles(np.max, np.amax)(_extreme("max", False))
handles(np.all)(_extreme("min", True))
handles(np.any)(_extreme("max", True))


def _moment(
    moment: Callable[..., Expr],
    trace: NumpyTrace,
    a: Any,
    axis: Any,
    dtype: Any,
    out: Any,
    ddof: Any,
    keepdims: Any,
) -> Any:
    node = trace.expr(a)
    dtype = mean_dtype(node.dtype) if dtype is None else np.dtype(dtype)
    if node.dtype.kind == "c" or dtype.kind in "biuc" or not issubclass(type(ddof), int | float | np.integer):
        raise Unsupported
    return trace.lazy(
        moment(node, axes_of(node, axis, out, keepdims), bool(keepdims), ddof).cast(dtype), True
    )


@handles(np.mean)
def mean(
    trace: NumpyTrace, a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False
) -> Any:
    if (node := trace.expr(a)).dtype.kind == "c" and dtype is None:
        axes = axes_of(node, axis, out, keepdims)
        means = (moments.mean(part, axes, bool(keepdims)) for part in views.parts(node).values())
        return trace.lazy(Expr.apply("from_parts", *means).cast(node.dtype), True)
    return _moment(moments.mean, trace, a, axis, dtype, out, 0, keepdims)


def _spread(moment: Callable[..., Expr]) -> Handler:
    def spread(
        trace: NumpyTrace,
        a: Any,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Any:
        return _moment(moment, trace, a, axis, dtype, out, ddof, keepdims)

    return spread


handles(np.var)(_spread(moments.variance))
handles(np.std)(_spread(moments.deviation))


def _without_nans(trace: NumpyTrace, a: Any) -> tuple[Expr, Expr]:
    """The array with 0 for each NaN, and whether each element is a number."""
    node = trace.expr(a)
    if node.dtype.kind != "f":
        raise Unsupported
    is_number = Expr.apply("equal", node, node)
    return Expr.apply("select", is_number, node, 0.0), is_number


@handles(np.nansum)
def nansum(trace: NumpyTrace, a: Any, axis: Any = None, *args: Any, **kwargs: Any) -> Any:
    numbers = trace.lazy(_without_nans(trace, a)[0]) if a.dtype.kind == "f" else a
    if (result := trace.attempt(total, (numbers, axis, *args), kwargs)) is NotImplemented:
        raise Unsupported
    return result


@handles(np.nanmean)
def nanmean(trace: NumpyTrace, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    numbers, is_number = _without_nans(trace, a)
    axes = axes_of(numbers, axis, None, keepdims)
    return trace.lazy(moments.mean(numbers, axes, bool(keepdims), 0, is_number).cast(numbers.dtype), True)


def _nan_spread(moment: Callable[..., Expr]) -> Handler:
    def spread(trace: NumpyTrace, a: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
        numbers, is_number = _without_nans(trace, a)
        if type(ddof) is not int:
            raise Unsupported
        axes = axes_of(numbers, axis, None, keepdims)
        return trace.lazy(moment(numbers, axes, bool(keepdims), ddof, is_number).cast(numbers.dtype), True)

    return spread


handles(np.nanvar)(_nan_spread(moments.variance))
handles(np.nanstd)(_nan_spread(moments.deviation))


@handles(np.matmul)
def matmul(trace: NumpyTrace, a: Any, b: Any, /) -> Any:
    left, right = trace.expr(a), trace.expr(b)
    if not (left.shape and 0 < len(right.shape) <= 2):
        raise Unsupported
    if len(left.shape) > 1 and len(right.shape) == 2 and trace.has_data and not trace.differentiating:
        sides = (math.prod(left.shape[:-1]), *right.shape)
        if min(sides) > _THIN and math.prod(sides) > _SMALL:
            raise Unsupported
    return trace.lazy(trace.dot(left, right), True)


@handles(np.dot)
def dot(trace: NumpyTrace, a: Any, b: Any) -> Any:
    a, b = trace.lazy(trace.expr(a)), trace.lazy(trace.expr(b))
    return matmul(trace, a, b) if a.ndim and b.ndim else trace.op(np.multiply, a, b)
