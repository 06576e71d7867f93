"""Sums, extremes, moments and dot products."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from stegun._core import Expr, StandinBase
from stegun.fusing.handlers import handles
from stegun.fusing.trace import Handler, Trace

# A product of matrices is left to BLAS, unless one is this thin or the whole is this small.
_THIN, _SMALL = 8, 1 << 16


def _axes(node: Expr, axis: Any) -> tuple[int, ...]:
    ndim = len(node.shape)
    if axis is None:
        return tuple(range(ndim))
    if not ndim or issubclass(type(axis), (StandinBase, list)):
        raise TypeError("left to NumPy")
    return (normalize_axis_index(axis, ndim),) if type(axis) is int else normalize_axis_tuple(axis, ndim)


def _refuse(out: Any) -> None:
    if out is not None:
        raise TypeError("left to NumPy")


def mean_dtype(dtype: np.dtype) -> np.dtype:
    return np.dtype(float if dtype.kind in "biu" else dtype.type)


@handles(np.sum)
def total(
    trace: Trace, a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False
) -> Any:
    _refuse(out)
    node = trace.expr(a) if dtype is None else trace.cast(trace.expr(a), dtype)
    node = trace.reduce(node, "sum", _axes(node, axis), bool(keepdims))
    return trace.lazy(node if dtype is None else trace.cast(node, dtype), True)


def _extreme(name: str, dtype: type | None) -> Handler:
    def extreme(trace: Trace, a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
        _refuse(out)
        node = trace.expr(a) if dtype is None else trace.expr(a).cast(dtype)
        return trace.lazy(trace.reduce(node, name, _axes(node, axis), bool(keepdims)), True)

    return extreme


handles(np.min, np.amin)(_extreme("min", None))
handles(np.max, np.amax)(_extreme("max", None))
handles(np.all)(_extreme("min", bool))
handles(np.any)(_extreme("max", bool))


def _average(node: Expr, axes: tuple[int, ...], keepdims: bool, ddof: float = 0) -> Expr:
    count = max(math.prod(node.shape[axis] for axis in axes) - ddof, 0)
    return Expr.apply("divide", node.reduce("sum", axes, bool(keepdims)), Expr.of(np.array(count, float)))


def _widened(trace: Trace, a: Any, dtype: Any) -> tuple[Expr, np.dtype]:
    """The array in float64, and the dtype of its moments."""
    node = trace.expr(a)
    dtype = mean_dtype(node.dtype) if dtype is None else np.dtype(dtype)
    if node.dtype.kind == "c" or dtype.kind in "biuc":
        raise TypeError("left to NumPy")
    return node.cast(float), dtype


@handles(np.mean)
def mean(
    trace: Trace, a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False
) -> Any:
    _refuse(out)
    node, dtype = _widened(trace, a, dtype)
    return trace.lazy(_average(node, _axes(node, axis), keepdims).cast(dtype), True)


def _spread(finish: str) -> Handler:
    def spread(
        trace: Trace,
        a: Any,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Any:
        _refuse(out)
        node, dtype = _widened(trace, a, dtype)
        axes = _axes(node, axis)
        squares = Expr.apply("square", Expr.apply("subtract", node, _average(node, axes, True)))
        return trace.lazy(Expr.apply(finish, _average(squares, axes, keepdims, ddof)).cast(dtype), True)

    return spread


handles(np.var)(_spread("positive"))
handles(np.std)(_spread("sqrt"))


@handles(np.matmul)
def matmul(trace: Trace, a: Any, b: Any, /) -> Any:
    left, right = trace.expr(a), trace.expr(b)
    if not (left.shape and 0 < len(right.shape) <= 2):
        raise TypeError("left to NumPy")
    if len(left.shape) > 1 and len(right.shape) == 2 and trace.has_data and not trace.differentiating:
        sides = (math.prod(left.shape[:-1]), *right.shape)
        if min(sides) > _THIN and math.prod(sides) > _SMALL:
            raise TypeError("left to BLAS")
    return trace.lazy(trace.dot(left, right), True)


@handles(np.dot)
def dot(trace: Trace, a: Any, b: Any) -> Any:
    a, b = trace.standin(a), trace.standin(b)
    return matmul(trace, a, b) if a.ndim and b.ndim else a * b
