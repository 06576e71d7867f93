"""`x[mask]`, kept at the full shape of x for as long as it is only used element by element."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from stegun._core import Expr, StandinBase
from stegun.fusing import reductions
from stegun.fusing.elementwise import call_ufunc_into
from stegun.fusing.handlers import ELEMENTWISE, HANDLERS
from stegun.fusing.trace import Handler, Trace
from stegun.fusing.views import as_assigned, write


def _mask_for(trace: Trace, array: Any, key: Any) -> Any:
    if (
        not isinstance(key, trace.memory_type)
        or key.dtype != bool
        or key.shape != array.shape
        or not key.shape
    ):
        raise TypeError("not a mask of the whole array")
    return trace.lazy(trace.expr(key))


def _same_arrays(a: np.ndarray, b: np.ndarray) -> bool:
    """Two copies of a captured array are different inputs. Comparing them is cheaper than selecting."""
    return a.dtype == b.dtype and a.shape == b.shape and a.tobytes() == b.tobytes()


def _spread(value: Any, mask: Any) -> Any:
    """The value at the full shape, if it is a selection by the same mask or is the same for every element."""
    if isinstance(value, StandinBase) and value._chosen is not None:
        if value._trace is mask._trace and (
            value._chosen is mask or value._chosen._expr.same_as(mask._expr, _same_arrays)
        ):
            return value._full
    elif isinstance(value, type) or not (
        isinstance(value, list | tuple | range) or getattr(value, "ndim", False)
    ):
        return value
    raise TypeError("the selection itself is needed")


def get(trace: Trace, array: Any, key: Any) -> Any:
    mask = _mask_for(trace, array, key)
    return trace.selection(trace.copy(array), mask)


def put(trace: Trace, array: Any, key: Any, value: Any) -> Any:
    if (
        isinstance(key, trace.memory_type)
        and key.shape == array.shape[: key.ndim] != array.shape
        and np.isscalar(value)
    ):
        # A mask of the leading axes picks whole rows.
        rows = trace.expr(key).reshape(key.shape + (1,) * (array.ndim - key.ndim))
        key = trace.lazy(rows.broadcast_to(array.shape))
    mask = _mask_for(trace, array, key)
    chosen = as_assigned(trace, _spread(value, mask), array.dtype, array.shape)
    old = trace.expr(array)
    return write(
        trace, array, trace.lazy(Expr.apply("select", trace.expr(mask), chosen.cast(old.dtype), old))
    )


def through_mask(selection: Any, handler: Handler, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    """Runs a handler, some of whose arguments are selections."""
    trace, mask = selection._trace, selection._chosen
    if handler is put:
        return put(trace, *args)
    if handler in (reductions.total, reductions.mean) and len(args) == 1 and not kwargs:
        chosen = np.where(mask, selection._full, np.zeros((), selection.dtype))
        if handler is reductions.total:
            return chosen.sum()
        return (chosen.sum(dtype=float) / mask.sum()).astype(reductions.mean_dtype(selection.dtype))
    is_in_place = handler is call_ufunc_into and args[0] is selection
    if not (is_in_place or handler in ELEMENTWISE) or handler is HANDLERS[np.select]:
        raise TypeError("the selection itself is needed")
    spread = [_spread(value, mask) for value in args]
    result = handler(trace, *spread, **{name: _spread(value, mask) for name, value in kwargs.items()})
    if result is selection._full:
        return selection
    return (
        tuple(trace.selection(full, mask) for full in result)
        if type(result) is tuple
        else trace.selection(result, mask)
    )
