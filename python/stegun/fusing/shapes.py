"""The NumPy functions that make, convert, describe or rearrange an array."""

from collections.abc import Callable
from typing import Any

import numpy as np

from stegun._core import StandinBase
from stegun.fusing.handlers import HANDLERS, elementwise, handles
from stegun.fusing.trace import Handler, Trace
from stegun.fusing.views import as_assigned, memory, view


def _rearranging(function: Callable[..., np.ndarray]) -> Handler:
    return lambda trace, a, *args, **kwargs: view(
        _own(trace, a), lambda array: function(array, *args, **kwargs)
    )


def _own(trace: Trace, value: Any) -> Any:
    if not isinstance(value, StandinBase) or value._trace is not trace:
        raise TypeError("not a stand-in of this trace")
    return value


for _function in (np.transpose, np.swapaxes, np.moveaxis, np.expand_dims):
    HANDLERS[_function] = _rearranging(_function)


@handles(np.squeeze)
def squeeze(trace: Trace, a: Any, axis: Any = None) -> Any:
    result = a if a._is_scalar else view(a, lambda array: array.squeeze(axis))
    # With no axis to drop, NumPy returns the array itself.
    return a if result.ndim == a.ndim else result


@handles(np.atleast_1d)
def atleast_1d(trace: Trace, a: Any, /) -> Any:
    return a if a.ndim else reshape(trace, a, 1)


@handles(np.reshape)
def reshape(trace: Trace, a: Any, /, shape: Any, order: str = "C") -> Any:
    if order != "C":
        raise TypeError("left to NumPy")
    try:
        return view(_own(trace, a), lambda array: array.reshape(shape, copy=False))
    except ValueError:
        return view(trace.copy(a), lambda array: array.reshape(shape, copy=False))


@handles(np.ravel)
def ravel(trace: Trace, a: Any, order: str = "C") -> Any:
    array = memory(a)
    if array is not None:
        is_dense = array.flags.c_contiguous
    else:
        flat = reshape(trace, a, -1)
        is_dense = flat.size < 2 or flat._phantom.strides == (1,)
    return reshape(trace, a if is_dense else trace.copy(a), -1, order)


def full(trace: Trace, shape: Any, fill_value: Any, dtype: Any = None, order: str = "C") -> Any:
    shape = tuple(shape) if isinstance(shape, tuple | list) else (shape,)
    if order != "C" or any(isinstance(extent, StandinBase) or extent < 0 for extent in shape):
        raise TypeError("left to NumPy")
    dtype = trace.expr(fill_value).dtype if dtype is None else np.dtype(dtype)
    return trace.lazy(as_assigned(trace, fill_value, dtype, shape))


def _filled(value: int) -> Handler:
    def filled(trace: Trace, shape: Any, dtype: Any = None, order: str = "C") -> Any:
        return full(trace, shape, value, float if dtype is None else dtype, order)

    return filled


@handles(np.full_like)
@elementwise
def full_like(trace: Trace, a: Any, fill_value: Any, dtype: Any = None) -> Any:
    return full(trace, a.shape, fill_value, a.dtype if dtype is None else dtype)


def _filled_like(value: int) -> Handler:
    return elementwise(lambda trace, a, dtype=None: full_like(trace, a, value, dtype))


handles(np.zeros_like, np.empty_like)(_filled_like(0))
handles(np.ones_like)(_filled_like(1))


def asarray(
    trace: Trace, a: Any, dtype: Any = None, order: str | None = None, *, copy: bool | None = None
) -> Any:
    a = _own(trace, a)
    if order not in (None, "K") and not (
        order == "C" and a._array is not None and a._array.flags.c_contiguous
    ):
        raise TypeError("left to NumPy")
    if not copy and not a._is_scalar and (dtype is None or a.dtype == dtype):
        return a
    if copy is False:
        raise TypeError("NumPy refuses to copy")
    return trace.copy(a) if dtype is None else trace.lazy(trace.cast(trace.expr(a), dtype))


def array(trace: Trace, object: Any, dtype: Any = None, *, copy: bool | None = True, ndmin: int = 0) -> Any:
    result = asarray(trace, object, dtype, copy=copy)
    return result[(None,) * (ndmin - result.ndim)] if ndmin and ndmin > result.ndim else result


# These bypass `__array_function__`, so they are traced only where their names can be swapped.
CONSTRUCTORS: dict[Any, Handler] = {
    np.zeros: _filled(0),
    np.empty: _filled(0),
    np.ones: _filled(1),
    np.full: full,
}
CONVERTERS: dict[Any, Handler] = {np.asarray: asarray, np.asanyarray: asarray, np.array: array}


def _describing(function: Callable[..., Any]) -> Handler:
    def blank(value: Any) -> Any:
        return (
            np.broadcast_to(np.zeros((), value.dtype), value.shape)
            if isinstance(value, StandinBase)
            else value
        )

    return lambda trace, *args, **kwargs: function(
        *map(blank, args), **{k: blank(v) for k, v in kwargs.items()}
    )


for _query in (np.shape, np.ndim, np.size, np.result_type, np.iscomplexobj, np.isrealobj):
    HANDLERS[_query] = _describing(_query)
