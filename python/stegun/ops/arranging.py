"""Functions that only move elements about. An axis is never negative here."""

import math
from collections.abc import Sequence

from stegun import _core
from stegun._core import Expr
from stegun.core.views import dense_strides, transposed

op = Expr.apply


def like(x: Expr, value: complex) -> Expr:
    """A number in the dtype of a node."""
    return Expr.number(value, x.dtype_name)


def resized(x: Expr, axis: int, *lengths: int) -> tuple[int, ...]:
    """The shape with these lengths in place of one axis."""
    return (*x.shape[:axis], *lengths, *x.shape[axis + 1 :])


def expanded(x: Expr, axis: int) -> Expr:
    return x.reshape((*x.shape[:axis], 1, *x.shape[axis:]))


def along(x: Expr, axis: int, rank: int) -> Expr:
    """A vector that broadcasts along one axis of so many."""
    return x.reshape((x.size, *[1] * (rank - axis - 1)))


def permuted(x: Expr, axes: Sequence[int]) -> Expr:
    return x if list(axes) == sorted(axes) else transposed(x, axes)


def moved(x: Expr, source: int, target: int) -> Expr:
    others = [axis for axis in range(len(x.shape)) if axis != source]
    return permuted(x, [*others[:target], source, *others[target:]])


def mirrored(x: Expr) -> Expr:
    """Each matrix transposed."""
    return moved(x, len(x.shape) - 1, len(x.shape) - 2)


def as_rows(x: Expr, axes: Sequence[int]) -> Expr:
    """With some axes merged into one, at the end."""
    kept = [axis for axis in range(len(x.shape)) if axis not in axes]
    shape = (*(x.shape[axis] for axis in kept), math.prod(x.shape[axis] for axis in axes))
    return permuted(x, [*kept, *axes]).reshape(shape)


def sliced(x: Expr, axis: int, start: int | None, stop: int | None = None, step: int = 1) -> Expr:
    picked, strides = range(x.shape[axis])[start:stop:step], list(dense_strides(x.shape))
    offset = picked.start * strides[axis] if picked else 0
    strides[axis] *= step
    return x.view(resized(x, axis, len(picked)), offset, strides)


def entry(x: Expr, axis: int, index: int) -> Expr:
    return sliced(x, axis, index, index + 1 or None).reshape(resized(x, axis))


def flipped(x: Expr, axis: int) -> Expr:
    return sliced(x, axis, None, None, -1)


def stack(nodes: Sequence[Expr], axis: int) -> Expr:
    return _core.concatenate([expanded(node, axis) for node in nodes], axis)


def rolled(x: Expr, axis: int, shift: int) -> Expr:
    cut = -shift % max(x.shape[axis], 1)
    return _core.concatenate([sliced(x, axis, cut), sliced(x, axis, 0, cut)], axis) if cut else x


def repeated(x: Expr, axis: int, count: int) -> Expr:
    """With each entry along an axis so many times over."""
    copies = expanded(x, axis + 1).broadcast_to(resized(x, axis, x.shape[axis], count))
    return copies.reshape(resized(x, axis, x.shape[axis] * count))


def tiled(x: Expr, counts: Sequence[int]) -> Expr:
    rank = max(len(x.shape), len(counts))
    pairs = list(
        zip((*[1] * rank, *counts)[len(counts) :], (*[1] * rank, *x.shape)[len(x.shape) :], strict=True)
    )
    spaced = x.reshape([it for _, length in pairs for it in (1, length)])
    return spaced.broadcast_to([it for pair in pairs for it in pair]).reshape(list(map(math.prod, pairs)))


def padded(x: Expr, axis: int, widths: Sequence[int], fills: Sequence[Expr]) -> Expr:
    """With so many entries of a value before and after it."""
    before, after = (fill.broadcast_to(resized(x, axis, it)) for it, fill in zip(widths, fills, strict=True))
    return _core.concatenate([before, x, after], axis)


def diagonals(rows: int, columns: int) -> Expr:
    """For each element of a matrix, how far above the main diagonal it is."""
    return _core.iota(columns) - along(_core.iota(rows), 0, 2)


def triangle(x: Expr, offset: int, *, is_lower: bool) -> Expr:
    is_kept = op("less_equal" if is_lower else "greater_equal", diagonals(*x.shape[-2:]), offset)
    return op("select", is_kept, x, like(x, 0))


def on_diagonal(x: Expr, offset: int) -> Expr:
    """Square matrices of zeros, with each row of x along a diagonal."""
    side = x.shape[-1] + abs(offset)
    shape = (*x.shape[:-1], side, side)
    start = max(offset, -offset * side) if x.size else 0
    return x.scatter(shape, start, (*dense_strides(shape)[:-2], side + 1))
