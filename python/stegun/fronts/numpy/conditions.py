"""The NumPy functions that read or write where a condition holds."""

from typing import Any

import numpy as np

from stegun._core import StandinBase, Unsupported
from stegun.fronts.numpy.elementwise import SELECT, where
from stegun.fronts.numpy.handlers import arranging, elementwise, handles, handles_whole
from stegun.fronts.numpy.trace import NumpyTrace, promotable
from stegun.fronts.numpy.writes import as_assigned, write


def _stored(trace: NumpyTrace, target: Any, values: Any) -> Any:
    """The values in the dtype of the array that they are for, if they lose nothing there."""
    if not (isinstance(target, StandinBase) or trace.can_hold(target)):
        raise Unsupported
    values = values if type(values) in (int, float) else trace.standin(values)
    if np.result_type(promotable(values), target.dtype) != target.dtype:
        raise Unsupported
    return trace.lazy(as_assigned(trace, values, target.dtype, np.shape(values)))


@handles(np.copyto)
@arranging
def copyto(trace: NumpyTrace, dst: Any, src: Any, casting: str = "same_kind", where: Any = True) -> None:
    values, mask = _stored(trace, dst, src), trace.standin(where)
    if (
        casting not in ("same_kind", "safe", "unsafe")
        or mask.dtype != bool
        or np.broadcast_shapes(values.shape, mask.shape, dst.shape) != dst.shape
    ):
        raise Unsupported
    write(trace, dst, values if where is True else trace.op(SELECT, mask, values, dst))


@handles(np.putmask)
@arranging
def putmask(trace: NumpyTrace, a: Any, /, mask: Any, values: Any) -> None:
    values = _stored(trace, a, values)
    if np.shape(mask) != a.shape or not (values.shape == a.shape or values.size == 1):
        raise Unsupported
    write(trace, a, trace.op(SELECT, mask, values if values.size != 1 else values.reshape(()), a))


@handles_whole(np.place)
@arranging
def place(trace: NumpyTrace, arr: Any, mask: Any, vals: Any) -> None:
    values = _stored(trace, arr, vals).ravel()
    if values.size == 1:
        return putmask(trace, arr, mask, values)
    is_chosen = np.asarray(trace.known(mask, "needs the size of a selection by a mask"), bool)
    if is_chosen.shape != arr.shape or not (arr.ndim and values.size):
        raise Unsupported
    arr[is_chosen] = values[np.arange(np.count_nonzero(is_chosen)) % values.size]
    return None


@handles_whole(np.compress)
@arranging
def compress(trace: NumpyTrace, condition: Any, a: Any, axis: Any = None, out: None = None) -> Any:
    if out is not None or np.ndim(condition) != 1:
        raise Unsupported
    places = np.flatnonzero(trace.known(condition, "needs the size of a selection by a mask"))
    return np.take(trace.standin(a), places, axis)


@handles_whole(np.extract)
@arranging
def extract(trace: NumpyTrace, condition: Any, arr: Any) -> Any:
    return compress(trace, np.ravel(condition), arr)


@handles(np.count_nonzero)
def count_nonzero(trace: NumpyTrace, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    if axis is None and not keepdims and type(np.count_nonzero(0)) is int:
        raise Unsupported  # Before NumPy 2.3.
    return np.sum(trace.standin(a).astype(bool), axis, keepdims=keepdims)


@handles_whole(np.fill_diagonal)
@arranging
def fill_diagonal(trace: NumpyTrace, a: Any, val: Any, wrap: bool = False) -> None:
    if wrap or np.ndim(a) != 2 or np.shape(val) not in ((), (min(a.shape),)):
        raise Unsupported
    a[np.diag_indices(min(a.shape))] = val


@handles(np.heaviside)
@elementwise
def heaviside(trace: NumpyTrace, x: Any, at_zero: Any, /) -> Any:
    operands = [it if type(it) in (int, float) else trace.standin(it) for it in (x, at_zero)]
    if (dtype := np.result_type(*map(promotable, operands))).kind != "f":
        raise Unsupported
    x, at_zero = (trace.lazy(node) for node in trace.exprs(*operands, dtype=dtype))
    return trace.lazy(trace.expr(where(trace, x == 0, at_zero, np.maximum(np.sign(x), 0))), True)
