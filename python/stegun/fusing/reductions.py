"""Sums, extremes, moments and dot products."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from stegun._core import Expr, StandinBase
from stegun.fusing.handlers import handles
from stegun.fusing.trace import Handler, Trace

# A product of matrices is left to BLAS, unless one is this thin or the whole is this small.
_THIN, _SMALL = 8, 1 << 16


def _axes(node: Expr, axis: Any) -> tuple[int, ...]:
    if axis is None:
        return tuple(range(len(node.shape)))
    if not node.shape or isinstance(axis, StandinBase | list):
        raise TypeError("left to NumPy")
    return normalize_axis_tuple(axis, len(node.shape))


def _refuse(out: Any) -> None:
    if out is not None:
        raise TypeError("left to NumPy")


def sum_dtype(dtype: np.dtype) -> np.dtype:
    return np.dtype({"b": np.int_, "i": np.int_, "u": np.uint}.get(dtype.kind, dtype.type))


def mean_dtype(dtype: np.dtype) -> np.dtype:
    return np.dtype(float if dtype.kind in "biu" else dtype.type)


@handles(np.sum)
def total(
    trace: Trace, a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False
) -> Any:
    _refuse(out)
    node = trace.expr(a)
    node = node.cast(sum_dtype(node.dtype) if dtype is None else dtype)
    return trace.lazy(node.reduce("sum", _axes(node, axis), bool(keepdims)), True)


def _extreme(name: str, dtype: type | None) -> Handler:
    def extreme(trace: Trace, a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
        _refuse(out)
        node = trace.expr(a) if dtype is None else trace.expr(a).cast(dtype)
        return trace.lazy(node.reduce(name, _axes(node, axis), bool(keepdims)), True)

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
    if not (0 < len(left.shape) <= 2 and 0 < len(right.shape) <= 2):
        raise TypeError("left to NumPy")
    if left.shape[-1] != right.shape[0]:
        raise ValueError(f"shapes {left.shape} and {right.shape} do not contract")
    axis, dtype = len(left.shape) - 1, np.result_type(left.dtype, right.dtype)
    if len(right.shape) == 2:
        sides = (*left.shape, right.shape[1])
        is_dense = len(sides) == 3 and min(sides) > _THIN and math.prod(sides) > _SMALL
        if is_dense and not trace.differentiating:
            raise TypeError("left to BLAS")
        left = left.reshape((*left.shape, 1))
    working = np.float32 if dtype.kind not in "biu" and dtype.itemsize == 2 else dtype
    products = Expr.apply("multiply", left.cast(working), right.cast(working))
    return trace.lazy(products.reduce("sum", [axis], False).cast(dtype), True)


@handles(np.dot)
def dot(trace: Trace, a: Any, b: Any) -> Any:
    a, b = trace.standin(a), trace.standin(b)
    return matmul(trace, a, b) if a.ndim and b.ndim else a * b
