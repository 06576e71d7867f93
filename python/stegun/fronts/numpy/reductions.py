"""Sums, products, extremes and moments."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from stegun._core import Expr, Unsupported
from stegun.core import views
from stegun.core.trace import Handler
from stegun.fronts.numpy.handlers import HANDLERS, handles, handles_whole
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops import moments, sequences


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


def _nan_extreme(name: str, far: float) -> Handler:
    def extreme(trace: NumpyTrace, a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
        node = trace.expr(a)
        if node.dtype.kind != "f" or not node.size:
            return HANDLERS[getattr(np, name)](trace, a, axis, out, keepdims)
        axes, is_nan = axes_of(node, axis, out, keepdims), Expr.apply("isnan", node)
        found = Expr.apply("select", is_nan, far, node).reduce(name, axes, bool(keepdims))
        return trace.lazy(
            Expr.apply("select", is_nan.reduce("min", axes, bool(keepdims)), math.nan, found), True
        )

    return extreme


handles_whole(np.nanmin)(_nan_extreme("min", math.inf))
handles_whole(np.nanmax)(_nan_extreme("max", -math.inf))


def running_dtype(node: Expr, dtype: Any) -> Expr:
    """The node in the dtype that NumPy sums or multiplies it in."""
    if dtype is None:
        dtype = {"b": np.int_, "i": np.int_, "u": np.uint}.get(node.dtype.kind, node.dtype)
    if np.dtype(dtype).kind == "b" or (node.dtype.kind == "c" and np.dtype(dtype).kind != "c"):
        raise Unsupported
    return node.cast(dtype)


def with_axes(result: Expr, node: Expr, axes: tuple[int, ...], keepdims: Any) -> Expr:
    """The result of a reduction, with the axes that it dropped if they are to be kept."""
    if not keepdims:
        return result
    leading = result.shape[: len(result.shape) + len(axes) - len(node.shape)]
    return result.reshape([*leading, *(1 if at in axes else it for at, it in enumerate(node.shape))])


@handles_whole(np.prod)
def product(
    trace: NumpyTrace, a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False
) -> Any:
    node = running_dtype(trace.expr(a), dtype)
    axes = axes_of(node, axis, out, keepdims)
    return trace.lazy(with_axes(sequences.product(node, axes), node, axes, keepdims), True)


def skipping_nan(handler: Handler, neutral: float) -> Handler:
    """The handler for an array that has a neutral number in place of each NaN."""

    def skipping(trace: NumpyTrace, a: Any, *args: Any, **kwargs: Any) -> Any:
        if (node := trace.expr(a)).dtype.kind in "fc":
            a = trace.lazy(Expr.apply("select", Expr.apply("isnan", node), neutral, node))
        if (result := trace.attempt(handler, (a, *args), kwargs)) is NotImplemented:
            raise Unsupported
        return result

    return skipping


handles(np.nansum)(skipping_nan(total, 0.0))
handles_whole(np.nanprod)(skipping_nan(product, 1.0))


@handles_whole(np.average)
def average(
    trace: NumpyTrace,
    a: Any,
    axis: Any = None,
    weights: Any = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    if weights is None:
        result = mean(trace, a, axis, keepdims=keepdims)
        count = result.dtype.type(np.size(a) / result.size) if result.size else 0
        return (
            (result, trace.lazy(trace.expr(count).broadcast_to(result.shape), True)) if returned else result
        )
    x, w = trace.exprs(a, weights)
    if trace.expr(a).dtype.kind in "biu":
        x, w = (it.cast(np.result_type(x.dtype, float)) for it in (x, w))
    axes = axes_of(x, axis, None, keepdims)
    if w.shape != x.shape:
        if axis is None or w.shape != tuple(x.shape[at] for at in axes):
            raise Unsupported
        w = views.transposed(w, np.argsort(axes).tolist()).reshape(
            [it if at in axes else 1 for at, it in enumerate(x.shape)]
        )
    scale = w.reduce("sum", axes, bool(keepdims))
    trace.require(Expr.apply("equal", scale, 0.0), "checks its weights", _refuse_weights)
    result = (x * w).reduce("sum", axes, bool(keepdims)) / scale
    return (
        (trace.lazy(result, True), trace.lazy(scale.broadcast_to(result.shape), True))
        if returned
        else trace.lazy(result, True)
    )


def _refuse_weights() -> None:
    raise ZeroDivisionError("Weights sum to zero, can't be normalized")
