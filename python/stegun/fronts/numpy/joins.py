"""The NumPy functions that join, split, repeat and pad arrays, or pick out part of a matrix."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from stegun import _core
from stegun._core import Expr, StandinBase, Unsupported
from stegun.core.trace import Handler
from stegun.fronts.numpy import layout, reductions, shapes
from stegun.fronts.numpy.handlers import HANDLERS, arranging, handles_whole
from stegun.fronts.numpy.indexing import flat_or_axis
from stegun.fronts.numpy.trace import NumpyTrace
from stegun.fronts.numpy.writes import as_assigned
from stegun.ops import arranging as moves
from stegun.ops import indexing


def _pieces(trace: NumpyTrace, arrays: Any, out: Any, dtype: Any, casting: str) -> list[Expr]:
    if (
        out is not None
        or not (type(arrays) in (list, tuple) or isinstance(arrays, StandinBase))
        or not len(arrays)
    ):
        raise Unsupported
    nodes = [trace.expr(it) for it in arrays]
    dtype = np.result_type(*{it.dtype for it in nodes}) if dtype is None else dtype
    if not all(np.can_cast(it, dtype, casting) for it in {it.dtype for it in nodes}):  # type: ignore[arg-type]
        raise Unsupported
    return [node.cast(dtype) for node in nodes]


@handles_whole(np.concatenate)
def concatenate(
    trace: NumpyTrace,
    arrays: Any,
    /,
    axis: Any = 0,
    out: None = None,
    *,
    dtype: Any = None,
    casting: str = "same_kind",
) -> Any:
    if axis is None and any(
        type(it) in (int, float, complex) or getattr(it, "_is_weak", False) for it in arrays
    ):
        raise Unsupported
    nodes, axes = zip(
        *(flat_or_axis(it, axis) for it in _pieces(trace, arrays, out, dtype, casting)), strict=True
    )
    return trace.lazy(_core.concatenate(nodes, axes[0]))


@handles_whole(np.append)
def append(trace: NumpyTrace, arr: Any, values: Any, axis: Any = None) -> Any:
    return concatenate(trace, [trace.lazy(trace.expr(it)) for it in (arr, values)], axis)


@handles_whole(np.stack)
def stack(
    trace: NumpyTrace,
    arrays: Any,
    axis: int = 0,
    out: None = None,
    *,
    dtype: Any = None,
    casting: str = "same_kind",
) -> Any:
    nodes = _pieces(trace, arrays, out, dtype, casting)
    if len({node.shape for node in nodes}) > 1:
        raise ValueError("all input arrays must have the same shape")
    return trace.lazy(moves.stack(nodes, normalize_axis_index(axis, len(nodes[0].shape) + 1)))


def _integers(trace: NumpyTrace, value: Any) -> list[int]:
    array = np.asarray(trace.known(value, "needs a count"))
    if array.dtype.kind not in "iu" or array.ndim > 1:
        raise Unsupported
    return array.ravel().tolist()


@handles_whole(np.tile)
def tile(trace: NumpyTrace, A: Any, reps: Any) -> Any:
    if min(counts := _integers(trace, reps), default=0) < 0:
        raise Unsupported
    if isinstance(A, StandinBase) and not A.size and set(counts) - {1}:
        return shapes.view(trace, A, lambda it: np.tile(it, counts))
    return trace.lazy(moves.tiled(trace.expr(A), counts))


def _picked(trace: NumpyTrace, node: Expr, axis: int, pick: Callable[[np.ndarray], np.ndarray]) -> Expr:
    """What a function does along an axis, found from what it does to the indices."""
    return indexing.take(node, trace.read(pick(np.arange(node.shape[axis], dtype=np.int64))), axis)


@handles_whole(np.repeat)
@arranging
def repeat(trace: NumpyTrace, a: Any, repeats: Any, axis: Any = None) -> Any:
    (node, axis), counts = flat_or_axis(trace.expr(a), axis, widens=True), _integers(trace, repeats)
    if len(counts) == 1 and counts[0] >= 0:
        return trace.lazy(moves.repeated(node, axis, counts[0]))
    return trace.lazy(_picked(trace, node, axis, lambda indices: indices.repeat(counts)))


@handles_whole(np.delete)
@arranging
def delete(trace: NumpyTrace, arr: Any, obj: Any, axis: Any = None) -> Any:
    (node, axis), dropped = flat_or_axis(trace.expr(arr), axis), trace.known(obj, "needs what to delete")
    kept = _picked(trace, node, axis, lambda indices: np.delete(indices, dropped))
    if (
        len(node.shape) == 1
        or type(dropped) is slice
        or (np.size(dropped) == 1 and np.asarray(dropped).dtype != bool)
    ):
        return trace.lazy(kept, False, layout.column_major_if_dense(arr) if len(node.shape) > 1 else None)
    key = [*[slice(None)] * axis, np.zeros(2, np.intp)]
    return trace.lazy(kept, False, layout.index_order(trace.standin(arr), key))


@handles_whole(np.roll)
def roll(trace: NumpyTrace, a: Any, shift: Any, axis: Any = None) -> Any:
    whole = trace.expr(a)
    node = whole.reshape([whole.size]) if axis is None else whole
    axes = normalize_axis_tuple(axis or 0, len(node.shape), allow_duplicate=True)
    for amount, along in np.broadcast(_integers(trace, shift), axes):
        node = moves.rolled(node, int(along), int(amount))
    return trace.lazy(node.reshape(whole.shape))


@handles_whole(np.pad)
@arranging
def pad(trace: NumpyTrace, array: Any, pad_width: Any, mode: str = "constant", **options: Any) -> Any:
    node, widths = trace.expr(array), np.asarray(trace.known(pad_width, "needs a width"))
    fill, pairs = options.pop("constant_values", 0) if mode == "constant" else 0, (len(node.shape), 2)
    if options or widths.dtype.kind != "i" or widths.min(initial=0) < 0 or not node.shape:
        raise Unsupported
    if mode not in ("constant", "edge", "reflect", "symmetric", "wrap"):
        raise Unsupported
    try:
        fills = as_assigned(trace, fill, node.dtype, pairs)
    except (OverflowError, ValueError):
        raise Unsupported from None  # NumPy casts a number that does not fit.
    for axis, pair in enumerate(np.broadcast_to(widths, pairs).tolist()):
        if mode == "constant":
            node = moves.padded(
                node, axis, pair, [moves.entry(moves.entry(fills, 0, axis), 0, it) for it in (0, 1)]
            )
        elif any(pair):
            node = _picked(trace, node, axis, lambda indices, pair=pair: np.pad(indices, pair, mode))  # type: ignore[call-overload,misc]
    return trace.lazy(node, False, layout.column_major_if_dense(array))


@handles_whole(np.meshgrid)
@arranging
def meshgrid(
    trace: NumpyTrace, *xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> Any:
    if not copy or indexing not in ("xy", "ij"):
        raise Unsupported
    axes = [1, 0, *range(2, len(xi))] if indexing == "xy" and len(xi) > 1 else range(len(xi))
    lines = [moves.along(trace.expr(it), axis, len(xi)) for it, axis in zip(xi, axes, strict=True)]
    shape = np.broadcast_shapes(*(it.shape for it in lines))
    return tuple(
        trace.lazy(it.reshape((1,) * axis + it.shape) if sparse else it.broadcast_to(shape))
        for it, axis in zip(lines, axes, strict=True)
    )


def _triangle(is_lower: bool) -> Handler:
    def triangle(trace: NumpyTrace, m: Any, k: int = 0) -> Any:
        if not (node := trace.expr(m)).shape:
            raise Unsupported
        matrices = node if node.shape[1:] else node.broadcast_to(node.shape * 2)
        return trace.lazy(moves.triangle(matrices, operator.index(k), is_lower=is_lower))

    return triangle


handles_whole(np.tril)(_triangle(True))
handles_whole(np.triu)(_triangle(False))


@handles_whole(np.diag)
@arranging
def diag(trace: NumpyTrace, v: Any, k: int = 0) -> Any:
    if (rank := np.ndim(v := trace.standin(v))) not in (1, 2):
        raise ValueError("Input must be 1- or 2-d.")
    return HANDLERS[np.diagonal](trace, v, k) if rank == 2 else diagflat(trace, v, k)


@handles_whole(np.diagflat)
@arranging
def diagflat(trace: NumpyTrace, v: Any, k: int = 0) -> Any:
    return trace.lazy(moves.on_diagonal(flat_or_axis(trace.expr(v), None)[0], operator.index(k)))


@handles_whole(np.trace)
def diagonal_sum(
    trace: NumpyTrace,
    a: Any,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: Any = None,
    out: None = None,
) -> Any:
    return reductions.total(trace, HANDLERS[np.diagonal](trace, a, offset, axis1, axis2), -1, dtype, out)
