"""Indexing by arrays, as reads and writes at row-major positions. Each index must be within its axis."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from stegun import _core
from stegun._core import Expr
from stegun.core import views
from stegun.ops.arranging import along

op = Expr.apply


def wrapped(index: Expr, length: int) -> Expr:
    """An index that may count from the end, as one that does not."""
    return op("select", op("less", index, 0), index + length, index)


def positions(shape: tuple[int, ...], key: Sequence[Any]) -> Expr:
    """Where each element of `x[key]` is in x. A key has slices, Nones, an ellipsis and int64 nodes.

    The nodes broadcast together. Their axes stay in place if they are neighbours, and otherwise come first.
    """
    arrays = [at for at, part in enumerate(key) if type(part) is Expr]
    place = views.phantom(shape, views.dense_strides(shape))
    place = place[tuple(slice(None) if type(part) is Expr else part for part in key)]
    # An ellipsis stands for any number of axes.
    axes = [at + (place.ndim - len(key)) * any(it is ... for it in key[:at]) for at in arrays]
    others = [axis for axis in range(place.ndim) if axis not in axes]
    block = np.broadcast_shapes(*(key[at].shape for at in arrays))
    first = axes[0] if arrays[-1] - arrays[0] == len(arrays) - 1 else 0
    rank = len(others) + len(block)

    def steps(index: Expr, axis: int) -> Expr:
        return index if place.strides[axis] == 1 else index * place.strides[axis]

    total = reduce(Expr.__add__, (steps(key[at], axis) for at, axis in zip(arrays, axes, strict=True)))
    total = total + offset if (offset := views.offset_of(place)) else total
    total = total.reshape((*block, *[1] * (len(others) - first)))
    for at, axis in enumerate(others):
        total += along(steps(_core.iota(place.shape[axis]), axis), at + len(block) * (at >= first), rank)
    return total


def take(x: Expr, index: Expr, axis: int) -> Expr:
    return _core.gather(x, positions(x.shape, (*[slice(None)] * axis, index)))


def positions_along(shape: tuple[int, ...], index: Expr, axis: int, lengths: Sequence[int]) -> Expr:
    """Those of an index for each element. The other axes count up to their `lengths`, and broadcast."""
    counts = [along(_core.iota(length), at, len(shape)) for at, length in enumerate(lengths)]
    return positions(shape, [index if at == axis else count for at, count in enumerate(counts)])


def take_along(x: Expr, index: Expr, axis: int) -> Expr:
    return _core.gather(x, positions_along(x.shape, index, axis, x.shape))


def assigned(x: Expr, at: Expr, values: Expr) -> Expr:
    """x with the values at these positions. Where a position repeats, the last stays."""
    last = _core.accumulate("max", x.shape, at, _core.iota(at.size).reshape(at.shape))
    new = values.reshape(()) if values.size == 1 else _core.gather(values.broadcast_to(at.shape), last)
    return op("select", op("greater_equal", last, 0), new, x)


def added(x: Expr, at: Expr, values: Expr) -> Expr:
    """x with each value added at its position, one after another."""
    places = _core.concatenate([_core.iota(x.size), at.reshape([at.size])], 0)
    terms = _core.concatenate([x.reshape([x.size]), values.broadcast_to(at.shape).reshape([at.size])], 0)
    return _core.accumulate("sum", x.shape, places, terms)
