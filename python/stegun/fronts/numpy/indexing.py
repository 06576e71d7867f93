"""Indexing by arrays of integers and by masks, and the functions that do the same."""

import operator
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from stegun import _core
from stegun._core import Expr, StandinBase, Unsupported
from stegun.core import views
from stegun.core.trace import is_held
from stegun.core.trees import leaves
from stegun.fronts.numpy import layout
from stegun.fronts.numpy.handlers import arranging, handles_whole
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.fronts.numpy.writes import as_assigned, write, write_in_memory
from stegun.ops import indexing

op = Expr.apply


def _refuse_outside(axis: int, length: int, index: np.ndarray) -> None:
    first = index[(index < -length) | (index >= length)].flat[0]
    raise IndexError(f"index {first} is out of bounds for axis {axis} with size {length}")


def _in_memory(value: Any) -> Any:
    """The array of an index that needs no evaluation, or else None."""
    return (
        (None if value._chosen is not None else views.memory(value))
        if isinstance(value, StandinBase)
        else value
    )


def _as_index(trace: NumpyTrace, value: Any) -> Any:
    """An array or a stand-in, of integers or bools."""
    if not (isinstance(value, StandinBase) or type(value) in (np.ndarray, trace.memory_type)):
        node = trace.expr(value)
        if any(isinstance(it, StandinBase) for it in leaves(value)):
            value = trace.lazy(node)
        else:
            value = np.asarray(value, None if node.size else np.intp)
    if value.dtype.kind not in "biu":
        raise Unsupported
    return value


def _wrapped_round(trace: NumpyTrace, index: Any, length: int) -> Expr:
    is_on_host = type(index) is np.ndarray
    if not length or (is_on_host and not index.ndim and not -length <= index < length):
        raise Unsupported
    node = trace.read(index.copy()) if is_on_host and index.ndim else trace.expr(index)
    return op("remainder", node.cast(np.int64), length)


def checked(trace: NumpyTrace, index: Any, length: int, axis: int) -> Expr:
    """An index that does not count from the end. One that is out of range raises, now or at each replay."""
    if trace.wraps_indices:
        return _wrapped_round(trace, index, length)
    node = trace.expr(index).cast(np.int64)
    if (array := _in_memory(index)) is None:
        is_outside = op("logical_or", op("less", node, -length), op("greater_equal", node, length))
        trace.require(is_outside, "checks its indices", partial(_refuse_outside, axis, length), node)
    elif array.size:
        low, high = int(array.min()), int(array.max())
        if low < -length or high >= length:
            _refuse_outside(axis, length, array)
        if low >= 0:
            return node
    return indexing.wrapped(node, length)


def _parsed(trace: NumpyTrace, shape: tuple[int, ...], key: Any) -> list[Any]:
    """The key with slices of plain integers, and with arrays of integers in place of its masks."""
    parts: list[Any] = [
        it if it is None or it is ... or type(it) is slice else _as_index(trace, it)
        for it in (key if type(key) is tuple else (key,))
    ]
    if not any(it is ... for it in parts):
        parts.append(...)
    widths = [
        0 if it is None or it is ... else it.ndim if getattr(it, "dtype", 0) == np.bool_ else 1
        for it in parts
    ]
    spare, axis, parsed = len(shape) - sum(widths), 0, list[tuple[int, Any]]()
    if spare < 0 or sum(it is ... for it in parts) > 1:
        raise Unsupported
    for part, width in zip(parts, widths, strict=True):
        if type(part) is slice:
            parsed.append((axis, slice(*trace.known([part.start, part.stop, part.step], "needs a slice"))))
        elif part is None or part is ... or part.dtype != bool:
            parsed.append((axis, part))
        elif part.shape == shape[axis : axis + width] and width:
            parsed += enumerate(
                np.nonzero(trace.known(part, "needs the size of a selection by a mask")), axis
            )
        else:
            raise Unsupported
        axis += spare if part is ... else width
    return parsed


def _positions(trace: NumpyTrace, shape: tuple[int, ...], parsed: list[Any]) -> Expr:
    if not (arrays := [it for _, it in parsed if hasattr(it, "dtype")]):
        raise Unsupported
    try:
        size = np.prod(np.broadcast_shapes(*(it.shape for it in arrays)))
    except ValueError:
        raise Unsupported from None

    def node(axis: int, index: Any) -> Expr:
        # NumPy looks at no array of indices if they pick nothing.
        is_read = size or not index.ndim
        return checked(trace, index, shape[axis], axis) if is_read else trace.expr(index).cast(np.int64)

    return indexing.positions(shape, [node(axis, it) if hasattr(it, "dtype") else it for axis, it in parsed])


def _can_index(trace: NumpyTrace) -> bool:
    return trace.has_host or trace.wraps_indices


def get(trace: NumpyTrace, array: Any, key: Any) -> Any:
    if not (_can_index(trace) and array.dtype.isnative):
        raise Unsupported
    parsed = _parsed(trace, array.shape, key)
    node = _core.gather(trace.expr(array), _positions(trace, array.shape, parsed))
    if trace.wraps_indices:
        return trace.lazy(node)
    parts = key if type(key) is tuple else (key,)
    if not any(np.ndim(it) for _, it in parsed if hasattr(it, "dtype")):
        if not any(
            isinstance(it, StandinBase) and is_held(it) for it in leaves([parts, *map(_bounds, parts)])
        ):
            picked = array[tuple(_plain(trace, it) for _, it in parsed[: len(parts)])]
            # An array with no axes picks as an integer does, but gives a copy.
            is_copied = any(map(layout.is_array, parts)) and not np.isscalar(picked)
            return picked.copy("K") if is_copied else picked
        return trace.lazy(node, not any(it is ... for it in parts))
    order = layout.index_order(array, [it for _, it in parsed]) if len(node.shape) > 1 else None
    return trace.lazy(node, False, order)


def _bounds(part: Any) -> Any:
    return (part.start, part.stop, part.step) if type(part) is slice else None


def _plain(trace: NumpyTrace, part: Any) -> Any:
    """A part of a key that has no axes, as one of a basic index."""
    return operator.index(trace.known(part, "needs an index")) if hasattr(part, "dtype") else part


def put(trace: NumpyTrace, array: Any, key: Any, value: Any) -> None:
    if not _can_index(trace):
        raise Unsupported
    if not (trace.holding and views.takes_nodes(array)):
        return write_in_memory(trace, array, operator.setitem, key, value)
    parsed = _parsed(trace, array.shape, key)
    if not any(hasattr(it, "dtype") for _, it in parsed):
        array[tuple(it for _, it in parsed)] = value
        return None
    at = _positions(trace, array.shape, parsed)
    write(
        trace, array, trace.lazy(indexing.assigned(trace.expr(array), at, _values(trace, value, array, at)))
    )
    return None


def _values(trace: NumpyTrace, value: Any, array: Any, at: Expr) -> Expr:
    return as_assigned(trace, value, array.dtype, at.shape if np.size(value) != 1 else np.shape(value)[:0])


def add_at(ufunc: np.ufunc, trace: NumpyTrace, array: Any, key: Any, value: Any) -> None:
    """`np.add.at` or `np.subtract.at`."""
    if not (trace.holding and isinstance(array, StandinBase) and views.takes_nodes(array)):
        return write_in_memory(trace, array, ufunc.at, key, value)
    if array.dtype.kind == "b" or not np.can_cast(trace.expr(value).dtype, array.dtype, "same_kind"):
        raise Unsupported
    at = _positions(trace, array.shape, _parsed(trace, array.shape, key))
    values = _values(trace, value, array, at)
    write(
        trace,
        array,
        trace.lazy(indexing.added(trace.expr(array), at, values if ufunc is np.add else -values)),
    )
    return None


def flat_or_axis(node: Expr, axis: Any, *, widens: bool = False) -> tuple[Expr, int]:
    """The array and the axis, where None stands for the one axis of the flattened array.

    With `widens`, an array with no axes counts as a vector.
    """
    node = node.reshape([1]) if widens and not node.shape else node
    if axis is None:
        return node.reshape([node.size]), 0
    if not (node.shape and issubclass(type(axis), int | np.integer)) or type(axis) is bool:
        raise Unsupported
    return node, normalize_axis_index(axis, len(node.shape))


@handles_whole(np.take)
@arranging
def take(
    trace: NumpyTrace, a: Any, indices: Any, axis: Any = None, out: None = None, mode: str = "raise"
) -> Any:
    (node, axis), index = flat_or_axis(trace.expr(a), axis), _as_index(trace, indices)
    if out is not None or mode not in ("raise", "clip", "wrap") or not (length := node.shape[axis]):
        raise Unsupported
    if mode == "raise":
        inside = checked(trace, index, length, axis)
    else:
        given = trace.expr(index).cast(np.int64)
        inside = op("clamp", given, 0, length - 1) if mode == "clip" else op("remainder", given, length)
    return trace.lazy(indexing.take(node, inside, axis), True)


@handles_whole(np.take_along_axis)
def take_along_axis(trace: NumpyTrace, arr: Any, indices: Any, axis: Any = -1) -> Any:
    (node, axis), index = flat_or_axis(trace.expr(arr), axis), _as_index(trace, indices)
    pairs = [pair for at, pair in enumerate(zip(node.shape, index.shape, strict=False)) if at != axis]
    if (
        index.dtype == bool
        or index.ndim != len(node.shape)
        or any(1 not in it and it[0] != it[1] for it in pairs)
    ):
        raise Unsupported
    return trace.lazy(indexing.take_along(node, checked(trace, index, node.shape[axis], axis), axis))


def _refuse_bins(length: int, bins: np.ndarray) -> None:
    if bins.min() < 0:
        raise ValueError("'list' argument must have no negative elements")
    raise Unsupported(f"a bin is past the {length} that `minlength` gives")


@handles_whole(np.bincount)
def bincount(trace: NumpyTrace, x: Any, /, weights: Any = None, minlength: int = 0) -> Any:
    index, length = _as_index(trace, x), operator.index(trace.known(minlength, "needs a length"))
    bins = trace.expr(index).cast(np.int64)
    values = Expr.number(1, np.intp) if weights is None else trace.exprs(weights, dtype=float)[0]
    if (
        len(bins.shape) != 1
        or not bins.size
        or length < 0
        or not (weights is None or values.shape == bins.shape)
    ):
        raise Unsupported
    if bins.is_symbolic and length:
        is_outside = op("logical_or", op("less", bins, 0), op("greater_equal", bins, length))
        trace.require(is_outside, "needs `minlength` to cover its bins", partial(_refuse_bins, length), bins)
    elif (known := trace.known(index, "needs the number of bins")).min() < 0:
        _refuse_bins(length, known)
    else:
        length = max(length, int(known.max()) + 1)
    return trace.lazy(_core.accumulate("sum", [length], bins, values))


def _of_known(function: Any) -> None:
    """Handles a function whose integer results have a shape that depends on the values."""

    def handler(trace: NumpyTrace, a: Any) -> Any:
        is_nonzero = trace.lazy(trace.expr(a).cast(bool))
        return function(trace.check(is_nonzero, "needs the number of elements that are not zero"))

    handles_whole(function)(arranging(handler))


for _function in (np.nonzero, np.flatnonzero, np.argwhere):
    _of_known(_function)
