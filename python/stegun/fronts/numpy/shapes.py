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


@handles(np.squeeze)
@arranging
def squeeze(trace: NumpyTrace, a: Any, axis: Any = None) -> Any:
    result = view(trace, a, lambda array: array.squeeze(axis))
    # With no axis to drop, NumPy returns the array itself.
    return a if result.ndim == a.ndim else result


@handles(np.atleast_1d)
@arranging
def atleast_1d(trace: NumpyTrace, a: Any, /) -> Any:
    return a if a.ndim else reshape(trace, a, 1)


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


def _describing(function: Callable[..., Any]) -> Handler:
    def blank(value: Any) -> Any:
        if not isinstance(value, StandinBase):
            return value
        return 0.0 if value._is_weak else np.broadcast_to(np.zeros((), value.dtype), value.shape)

    def describe(trace: NumpyTrace, *args: Any, **kwargs: Any) -> Any:
        return function(*map(blank, args), **{name: blank(value) for name, value in kwargs.items()})

    return arranging(describe)


for _query in (np.shape, np.ndim, np.size, np.result_type, np.iscomplexobj, np.isrealobj):
    HANDLERS[_query] = _describing(_query)
