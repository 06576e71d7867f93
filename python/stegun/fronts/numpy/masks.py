"""`x[mask]`, kept at the full shape of x for as long as it is only used element by element."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from stegun._core import Expr, StandinBase, Unsupported
from stegun.core import views
from stegun.core.trace import Handler
from stegun.fronts.numpy import indexing, reductions
from stegun.fronts.numpy.elementwise import where
from stegun.fronts.numpy.handlers import ELEMENTWISE, arranging
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.fronts.numpy.writes import as_assigned, write


def _is_mask(trace: NumpyTrace, key: Any) -> bool:
    return (isinstance(key, StandinBase) or type(key) in (trace.memory_type, np.bool_)) and key.dtype == bool


def _spread(value: Any, mask: Any) -> Any:
    """The value at the full shape, if it is a selection by the same mask or is the same for every element."""
    if isinstance(value, StandinBase) and value._chosen is not None:
        if value._trace is mask._trace and mask._trace.is_same(value._chosen, mask):
            return value._full
    elif isinstance(value, type) or not (
        isinstance(value, list | tuple | range) or getattr(value, "ndim", False)
    ):
        return value
    raise Unsupported


@arranging
def get(trace: NumpyTrace, array: Any, key: Any) -> Any:
    if not _is_mask(trace, key) or key.shape != array.shape or not key.ndim:
        return indexing.get(trace, array, key)
    return trace.selection(trace.copy(array), trace.lazy(trace.expr(key)))


@arranging
def put(trace: NumpyTrace, array: Any, key: Any, value: Any) -> None:
    if not _is_mask(trace, key) or trace.attempt(_put_by_mask, (array, key, value), {}) is NotImplemented:
        indexing.put(trace, array, key, value)


def _put_by_mask(trace: NumpyTrace, array: Any, key: Any, value: Any) -> None:
    old, mask = trace.expr(array), trace.expr(key)
    rank = len(mask.shape)
    if mask.shape != old.shape[:rank] or (rank < max(len(old.shape), 1) and not np.isscalar(value)):
        raise Unsupported
    # A mask of the leading axes picks whole rows.
    if rank < len(old.shape):
        mask = mask.reshape(mask.shape + (1,) * (len(old.shape) - rank))
    chosen = as_assigned(trace, _spread(value, trace.lazy(mask)), old.dtype, old.shape)
    # A write in memory would have to wait for all that is pending.
    if isinstance(array, StandinBase) and array._array is not None and array.ndim and views.is_private(array):
        trace.make_pending(array)
    write(trace, array, trace.lazy(Expr.apply("select", mask, chosen, old)))


def _reduced(trace: NumpyTrace, selection: Any, is_mean: bool) -> Any:
    if selection.dtype.kind == "c":
        raise Unsupported
    chosen = where(trace, selection._chosen, selection._full, np.zeros((), selection.dtype))
    if not is_mean:
        return reductions.total(trace, chosen)
    total, count = (
        trace.expr(reductions.total(trace, it, dtype=float)) for it in (chosen, selection._chosen)
    )
    return trace.lazy((total / count).cast(reductions.mean_dtype(selection.dtype)), True)


def through_mask(
    selection: Any, trace: NumpyTrace, handler: Handler | None, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Any:
    """Runs a handler, some of whose arguments are selections."""
    mask, named = selection._chosen, dict(kwargs)
    if handler is put:
        return put(trace, *args)
    if handler in (reductions.total, reductions.mean) and len(args) == 1 and not kwargs:
        return _reduced(trace, selection, handler is reductions.mean)
    out = named.pop("out", None)
    if handler not in ELEMENTWISE or not (out is None or (type(out) is tuple and out[0] is selection)):
        raise Unsupported
    named = {name: _spread(value, mask) for name, value in named.items()}
    if out is not None:
        named["out"] = (selection._full,)
    result = trace.attempt(handler, [_spread(value, mask) for value in args], named)
    if result is NotImplemented or result is selection._full:
        return result if result is NotImplemented else selection
    if type(result) is tuple:
        return tuple(trace.selection(full, mask) for full in result)
    return trace.selection(result, mask)
