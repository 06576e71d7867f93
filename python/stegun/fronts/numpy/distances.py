"""The commonest metrics of `scipy.spatial.distance`."""

from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Expr, Unsupported
from stegun.core.trace import Handler
from stegun.fronts.numpy.handlers import arranging, whole
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.ops import linalg
from stegun.ops.arranging import diagonals, expanded

op = Expr.apply

# Each of the differences, whose coordinates lie along the first axis.
_METRICS: dict[str, Callable[[Expr], Expr]] = {
    "euclidean": lambda it: linalg.norm(it, 2, [0], False),
    "sqeuclidean": lambda it: op("square", it).reduce("sum", [0], False),
    "cityblock": lambda it: op("absolute", it).reduce("sum", [0], False),
}


def _coordinates(trace: NumpyTrace, points: Any) -> Expr:
    if (points := trace.standin(points)).ndim != 2 or points.dtype.kind not in "iuf" or not points.size:
        raise Unsupported
    return trace.expr(points.T).cast(float)


def _cdist(trace: NumpyTrace, XA: Any, XB: Any, metric: Any = "euclidean") -> Any:
    rows, columns = _coordinates(trace, XA), _coordinates(trace, XB)
    if not (type(metric) is str and metric in _METRICS and rows.shape[0] == columns.shape[0]):
        raise Unsupported
    return trace.lazy(_METRICS[metric](expanded(rows, 2) - expanded(columns, 1)))


def _above_diagonal(trace: NumpyTrace, square: Expr) -> Any:
    places = np.flatnonzero(~np.tri(square.shape[0], dtype=bool))
    return trace.lazy(_core.gather(square, trace.read(places)))


def _pdist(trace: NumpyTrace, X: Any, metric: Any = "euclidean") -> Any:
    return _above_diagonal(trace, trace.expr(_cdist(trace, X, X, metric)))


def _squareform(trace: NumpyTrace, X: Any) -> Any:
    """Of a vector."""
    node = trace.expr(X)
    side = int(np.ceil(np.sqrt(2 * node.size)))
    if len(node.shape) != 1 or not node.size or side * (side - 1) != 2 * node.size:
        raise Unsupported
    columns, offsets = _core.iota(side), diagonals(side, side)
    first = op("minimum", columns, expanded(columns, 1))
    start = op("right_shift", first * (2 * side - 1 - first), 1)
    # On the diagonal that is outside the vector, which reads as 0.
    places = op("select", op("equal", offsets, 0), -1, start + op("absolute", offsets) - 1)
    return trace.lazy(_core.gather(node, places))


def _handler(function: Callable[..., Any], formula: Handler, arrays: int) -> Handler:
    def handler(trace: NumpyTrace, *args: Any, **kwargs: Any) -> Any:
        # SciPy's loops are faster, so the formula is only for derivatives and recordings.
        is_plain = len(args) >= arrays and all(type(it) is str for it in (*args[arrays:], *kwargs.values()))
        if is_plain and not trace.holding:
            return trace.hosted(function, args[:arrays], *args[arrays:], **kwargs)
        if (result := trace.attempt(formula, args, kwargs)) is NotImplemented:
            raise Unsupported
        return result

    return whole(arranging(handler))


def handlers(distance: ModuleType) -> Iterator[tuple[Any, Handler]]:
    yield distance.cdist, _handler(distance.cdist, _cdist, 2)
    yield distance.pdist, _handler(distance.pdist, _pdist, 1)
    yield distance.squareform, _handler(distance.squareform, _squareform, 1)
