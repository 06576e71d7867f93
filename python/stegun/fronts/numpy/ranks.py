"""Sorting, searching and order statistics."""

from functools import partial
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Expr, Unsupported
from stegun.fronts.numpy.handlers import arranging, handles_whole
from stegun.fronts.numpy.indexing import flat_or_axis
from stegun.fronts.numpy.reductions import axes_of, mean_dtype, with_axes
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops import ranks
from stegun.ops.arranging import as_rows, moved

op = Expr.apply
_LONG_ROW = 16


def _sorting(
    gives_order: bool, trace: NumpyTrace, a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None
) -> Any:
    node, axis = flat_or_axis(trace.expr(a), axis)
    if kind not in (None, "quicksort", "stable", "mergesort") or not (kind is None or stable is None):
        raise Unsupported
    rows, last = as_rows(node, [axis]), len(node.shape) - 1
    result = (
        ranks.order(rows, bool(stable) or kind in ("stable", "mergesort"))
        if gives_order
        else ranks.sort(rows)
    )
    return trace.lazy(moved(result, last, axis))


handles_whole(np.sort)(partial(_sorting, False))
handles_whole(np.argsort)(partial(_sorting, True))


@handles_whole(np.searchsorted)
@arranging
def searchsorted(trace: NumpyTrace, a: Any, v: Any, side: str = "left") -> Any:
    row, values = trace.exprs(a, v)
    if len(row.shape) != 1 or side not in ("left", "right"):
        raise Unsupported
    found = _core.hosted("search", row, values.reshape([values.size]), option=side == "right")
    return trace.lazy(found.reshape(values.shape), True)


def _rows(
    trace: NumpyTrace, a: Any, axis: Any, out: Any, keepdims: Any
) -> tuple[Expr, Expr, tuple[int, ...]]:
    """The array, its rows along some axes, and those axes."""
    node = trace.expr(a)
    if node.dtype.kind == "c" or not node.size:
        raise Unsupported
    axes = axes_of(node, axis, out, keepdims)
    return node, as_rows(node, axes), axes


def _place_of(
    name: str, trace: NumpyTrace, a: Any, axis: Any = None, out: Any = None, *, keepdims: bool = False
) -> Any:
    if type(axis) is tuple:
        raise Unsupported
    node, rows, axes = _rows(trace, a, axis, out, keepdims)
    if trace.is_worth_storing(node) and rows.shape[-1] >= _LONG_ROW:
        # A loop takes two passes. NumPy takes one, which pays for storing the operand.
        return trace.hosted(getattr(np, f"arg{name}"), [a], axis, keepdims=keepdims)
    return trace.lazy(with_axes(ranks.place_of(name, rows), node, axes, keepdims), True)


handles_whole(np.argmin)(arranging(partial(_place_of, "min")))
handles_whole(np.argmax)(arranging(partial(_place_of, "max")))


def _median(
    skips_nan: bool,
    trace: NumpyTrace,
    a: Any,
    axis: Any = None,
    out: Any = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Any:
    node, rows, axes = _rows(trace, a, axis, out, keepdims)
    middle = ranks.median(rows.cast(float), skips_nan=skips_nan).cast(mean_dtype(node.dtype))
    return trace.lazy(with_axes(middle, node, axes, keepdims), True)


handles_whole(np.median)(partial(_median, False))
handles_whole(np.nanmedian)(partial(_median, True))


def _refuse_shares(whole: float) -> None:
    raise ValueError(f"{'Quantiles' if whole == 1 else 'Percentiles'} must be in the range [0, {whole:g}]")


def _quantile(
    function: Any,
    trace: NumpyTrace,
    a: Any,
    q: Any,
    axis: Any = None,
    out: Any = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> Any:
    (node, rows, axes), given = _rows(trace, a, axis, out, keepdims), trace.expr(q)
    if method != "linear" or node.dtype.kind == "b" or len(given.shape) > 1:
        raise Unsupported
    is_weak = type(q) in (int, float) or getattr(q, "_is_weak", False)
    like = (0 if given.dtype.kind == "i" else 0.0) if is_weak else np.zeros(given.shape and (1,), given.dtype)
    dtype, whole = (
        function(np.ones(1, node.dtype), like).dtype,
        100.0 if "percentile" in function.__name__ else 1.0,
    )
    if dtype.kind != "f":
        raise Unsupported
    shares = given.cast(float).reshape([given.size]) / whole
    is_inside = op("logical_and", op("greater_equal", shares, 0.0), op("less_equal", shares, 1.0))
    trace.require(op("logical_not", is_inside), "checks its shares", partial(_refuse_shares, whole))
    found = ranks.quantiles(rows.cast(float), shares, skips_nan="nan" in function.__name__)
    found = moved(found, len(found.shape) - 1, 0).reshape((*given.shape, *rows.shape[:-1]))
    return trace.lazy(with_axes(found.cast(dtype), node, axes, keepdims), True)


for _function in (np.quantile, np.nanquantile, np.percentile, np.nanpercentile):
    handles_whole(_function)(partial(_quantile, _function))
