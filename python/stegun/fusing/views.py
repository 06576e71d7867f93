"""Views of stand-ins, and writes through them.

A view of an array that has memory is NumPy's own. A view of a pending one is a *phantom*: an array of
zero-byte elements whose strides count elements of its base, on which NumPy does the index arithmetic.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from stegun._core import Expr, StandinBase, address
from stegun.fusing.trace import Trace

_ORIGIN = np.empty(1, np.dtype([]))
_ORIGIN_ADDRESS = address(_ORIGIN)


@lru_cache(maxsize=256)
def _dense_phantom(shape: tuple[int, ...]) -> np.ndarray:
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * max(shape[axis], 1)
    return as_strided(_ORIGIN, shape, strides)


def _layout(phantom: np.ndarray) -> tuple[int, tuple[int, ...]]:
    return address(phantom) - _ORIGIN_ADDRESS if phantom.size else 0, phantom.strides


def view(standin: Any, take: Callable[[np.ndarray], np.ndarray]) -> Any:
    """The stand-in for `take(array)`, which must be a view of the array."""
    trace = standin._trace
    if (array := memory(standin)) is not None and not standin._is_scalar:
        return trace.wrap(take(array))
    if standin._is_scalar:
        standin = trace.lazy(trace.expr(standin))
    result = type(standin)()
    result._trace, trace.has_views = trace, True
    if standin._base is None:
        result._base, result._phantom = standin, take(_dense_phantom(standin.shape))
    else:
        result._base, result._phantom = standin._base, take(standin._phantom)
    return result


def view_node(standin: Any) -> Expr:
    """The present value of a view whose base is pending."""
    return standin._base._expr.view(standin._phantom.shape, *_layout(standin._phantom))


def memory(standin: Any) -> np.ndarray | None:
    """The stand-in's array, if it or its base has been evaluated."""
    if standin._array is None and standin._base is not None and (base := standin._base._array) is not None:
        offset, strides = _layout(standin._phantom)
        start = base.reshape(-1)[offset:]
        standin._array = standin._trace.as_strided(
            start, standin._phantom.shape, [step * base.itemsize for step in strides]
        )
        standin._expr = standin._trace.wrap(standin._array)._expr
        standin._base = standin._phantom = None
    return standin._array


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


def as_assigned(trace: Trace, value: Any, dtype: np.dtype, shape: tuple[int, ...]) -> Expr:
    """What `array[...] = value` would store."""
    node = trace.expr(np.array(value, dtype) if type(value) in (int, float, complex) else value).cast(dtype)
    extra = len(node.shape) - len(shape)
    if extra > 0 and set(node.shape[:extra]) == {1}:
        node = node.reshape(node.shape[extra:])
    return node.broadcast_to(shape)


def write(trace: Trace, target: Any, value: Any) -> Any:
    """Does `target[...] = value` for a stand-in or an array, and returns the target."""
    if isinstance(target, StandinBase):
        if target._trace is not trace or target._is_scalar or target._chosen is not None:
            raise TypeError("not an array of this trace")
        if memory(target) is None and (target._base is None or trace.differentiating or not trace.has_data):
            _write_pending(target, as_assigned(trace, value, target.dtype, target.shape))
            return target
    elif type(target) is not np.ndarray:
        raise TypeError("not a plain array")

    if type(value) in (list, tuple) or (isinstance(value, StandinBase) and trace.node(value) is None):
        value = trace.lazy(trace.expr(value))
    if trace.differentiating:
        _check_unread(trace, target._array if isinstance(target, StandinBase) else target, value)
    trace.flush()
    array = target._real() if isinstance(target, StandinBase) else target
    array[...] = value._real() if isinstance(value, StandinBase) else value
    return target


def _write_pending(target: Any, value: Expr) -> None:
    if target._base is None:
        target._expr = value
        return
    base, place = target._base, (target._base.shape, *_layout(target._phantom))
    written = Expr.of(np.array(True)).broadcast_to(value.shape).scatter(*place)
    base._expr = Expr.apply("select", written, value.scatter(*place), base._expr)


def _check_unread(trace: Trace, array: np.ndarray, value: Any) -> None:
    """Refuses a write to memory that would cut a gradient off, or change what it is still to read."""
    readers = [standin for standin in trace.unevaluated() if standin._varies()]
    readers = [it for it in readers if any(np.may_share_memory(array, read) for read in it._expr.sources())]
    if isinstance(value, StandinBase) and value._varies():
        readers.append(value)
    if readers:
        trace.note_break("a write to an array that was not made inside the function", readers)
