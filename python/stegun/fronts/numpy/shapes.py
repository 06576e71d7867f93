"""The NumPy functions that rearrange or describe an array."""

from collections.abc import Callable
from typing import Any

import numpy as np

from stegun._core import StandinBase, Unsupported
from stegun.core import views
from stegun.core.trace import Handler
from stegun.fronts.numpy import layout
from stegun.fronts.numpy.handlers import HANDLERS, arranging, handles
from stegun.fronts.numpy.trace import NumpyTrace


def view(trace: NumpyTrace, a: Any, take: Callable[[np.ndarray], np.ndarray]) -> Any:
    """The stand-in for `take(a)`, which must be a view."""
    if not isinstance(a, StandinBase) or a._trace is not trace:
        raise Unsupported
    if a._is_scalar:
        a = trace.lazy(trace.expr(a))
    if a._chosen is not None and not trace.resolve(a):
        raise Unsupported
    if views.is_movable(a):
        return views.view(a, take)
    array = views.memory(a)
    a._is_own = False
    return trace.hold(take(array))


def basic_index(key: Any) -> tuple[Any, ...] | None:
    """An index that gives a view even where `key` gives an element, or None if `key` is not basic."""
    parts = key if type(key) is tuple else (key,)
    has_ellipsis = False
    for part in parts:
        has_ellipsis |= part is ...
        for at in (part.start, part.stop, part.step) if type(part) is slice else (part,):
            if not (at is None or type(at) is int or at is ... or issubclass(type(at), np.integer)):
                return None
    return parts if has_ellipsis else (*parts, ...)


def _rearranging(function: Callable[..., np.ndarray], keeps_scalars: bool) -> Handler:
    def rearrange(trace: NumpyTrace, a: Any, *args: Any, **kwargs: Any) -> Any:
        if keeps_scalars and getattr(a, "_is_scalar", False):
            raise Unsupported
        return view(trace, a, lambda array: function(array, *args, **kwargs))

    return arranging(rearrange)


for _function in (np.transpose, np.swapaxes, np.moveaxis, np.expand_dims):
    HANDLERS[_function] = _rearranging(_function, _function is not np.expand_dims)


@handles(np.flip)
@arranging
def flip(trace: NumpyTrace, m: Any, axis: Any = None) -> Any:
    if axis is None and not np.ndim(m):
        return trace.lazy(trace.expr(m), True)
    return view(trace, m, lambda array: np.flip(array, axis))


for _viewing in (np.fliplr, np.flipud, np.rot90, np.diagonal, np.linalg.diagonal, np.rollaxis):
    HANDLERS[_viewing] = _rearranging(_viewing, True)
handles(np.matrix_transpose, np.linalg.matrix_transpose)(_rearranging(np.matrix_transpose, True))


@handles(np.squeeze)
@arranging
def squeeze(trace: NumpyTrace, a: Any, axis: Any = None) -> Any:
    result = view(trace, a, lambda array: array.squeeze(axis))
    # With no axis to drop, NumPy returns the array itself.
    return a if result.ndim == a.ndim else result


def _each(function: Callable[..., Any], least: int) -> Handler:
    def at_least(trace: NumpyTrace, *arrays: Any) -> Any:
        results = tuple(
            function(it)
            if not isinstance(it, StandinBase)
            else it
            if it.ndim >= least
            else view(trace, it, function)
            for it in arrays
        )
        return results if len(results) > 1 else results[0]

    return arranging(at_least)


for _least, _widen in enumerate((np.atleast_1d, np.atleast_2d, np.atleast_3d), start=1):
    HANDLERS[_widen] = _each(_widen, _least)


@handles(np.broadcast_to)
@arranging
def broadcast_to(trace: NumpyTrace, array: Any, shape: Any, subok: bool = False) -> Any:
    return view(trace, array, lambda it: np.broadcast_to(it, shape))


@handles(np.broadcast_arrays)
@arranging
def broadcast_arrays(trace: NumpyTrace, *args: Any, subok: bool = False) -> Any:
    if not all(isinstance(it, StandinBase | np.generic | int | float) or trace.can_hold(it) for it in args):
        raise Unsupported
    blank = np.broadcast_to(False, np.broadcast_shapes(*map(np.shape, args)))

    def spread(array: Any) -> Any:
        return np.broadcast_arrays(array, blank)[0]

    def each(value: Any) -> Any:
        if not isinstance(value, StandinBase):
            # What is made of a number, such as a mask, can then be traced too.
            return spread(value) if trace.can_hold(value) else view(trace, trace.standin(value), spread)
        return value if value.shape == blank.shape and not value._is_scalar else view(trace, value, spread)

    return tuple(map(each, args))


@handles(np.reshape)
@arranging
def reshape(trace: NumpyTrace, a: Any, /, shape: Any, order: str = "C") -> Any:
    if order not in ("C", "F"):
        raise Unsupported

    def take(array: Any) -> Any:
        return array.reshape(shape, order=order, copy=False)

    try:
        result = view(trace, a, take)
    except ValueError:
        result = view(trace, trace.copy(a, order), take)
    return a if a._is_scalar and not result.ndim else result


@handles(np.ravel)
@arranging
def ravel(trace: NumpyTrace, a: Any, order: str = "C") -> Any:
    if order not in ("C", "F"):
        raise Unsupported
    return reshape(trace, a if layout.is_dense(a, order) else trace.copy(a, order), -1, order)


@arranging
def flatten(trace: NumpyTrace, a: Any, order: str = "C") -> Any:
    return ravel(trace, trace.copy(a, order), order)


@arranging
def view_method(trace: NumpyTrace, a: Any, dtype: Any = np.ndarray, type: Any = np.ndarray) -> Any:
    if a._is_scalar or type is not np.ndarray or not (dtype is np.ndarray or dtype is a.dtype):
        raise Unsupported
    return view(trace, a, lambda array: array[...])


def _describing(function: Callable[..., Any]) -> Handler:
    def blank(value: Any) -> Any:
        if not isinstance(value, StandinBase):
            return value
        return 0.0 if value._is_weak else np.broadcast_to(np.zeros((), value.dtype), value.shape)

    def describe(trace: NumpyTrace, *args: Any, **kwargs: Any) -> Any:
        return function(*map(blank, args), **{name: blank(value) for name, value in kwargs.items()})

    return arranging(describe)


for _query in (np.shape, np.ndim, np.size, np.result_type, np.iscomplexobj, np.isrealobj, np.common_type):
    HANDLERS[_query] = _describing(_query)
