"""Where a stand-in's elements lie: its order in memory, views of it, and writes through them.

A view of an array that has memory is the library's own. A view of a pending one is a *phantom*: a NumPy
array of zero-byte elements whose strides count elements of the memory that its base will have. NumPy does the
index arithmetic on it. Its dtype says whether it is the real or the imaginary part of those elements.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from stegun._core import Expr, address

# The axes of an array from the outermost in memory to the innermost. None is row-major.
Order = tuple[int, ...] | None

_WRITEABLE = 0x400
_ORIGIN = np.empty(1, np.dtype([]))
_ORIGIN_ADDRESS = address(_ORIGIN)
_PARTS = {name: np.dtype([], metadata={"part": name}) for name in ("real", "imag")}


def order_of(shape: Sequence[int], strides: Sequence[int]) -> Order:
    """The order of the long axes, by their strides."""
    long = [axis for axis, length in enumerate(shape) if length > 1]
    ranked = sorted(long, key=lambda axis: -abs(strides[axis]))
    return None if ranked == long else (*(axis for axis in range(len(shape)) if axis not in long), *ranked)


@lru_cache(maxsize=256)
def dense_strides(shape: tuple[int, ...], order: Order = None) -> tuple[int, ...]:
    strides, step = [0] * len(shape), 1
    for axis in reversed(order or range(len(shape))):
        strides[axis] = step
        step *= max(shape[axis], 1)
    return tuple(strides)


def phantom(shape: Sequence[int], strides: Sequence[int], offset: int = 0) -> np.ndarray:
    start = as_strided(_ORIGIN, (2,), (offset,))[1:] if offset else _ORIGIN
    return as_strided(start, shape, strides)


@lru_cache(maxsize=256)
def _dense_phantom(shape: tuple[int, ...], order: Order) -> np.ndarray:
    return phantom(shape, dense_strides(shape, order))


def phantom_of(standin: Any) -> np.ndarray:
    """The phantom of a view, or that of the whole of an array that owns its elements."""
    if standin._base is not None:
        return standin._phantom
    return _dense_phantom((standin._expr if standin._array is None else standin._array).shape, standin._order)


def offset_of(phantom: np.ndarray) -> int:
    return address(phantom) - _ORIGIN_ADDRESS if phantom.size else 0


def part_phantom(whole: np.ndarray, name: str) -> np.ndarray:
    """The phantom of `.real` or `.imag`."""
    return whole.view(_PARTS[name])


def part_of(standin: Any) -> str | None:
    """Which part of its complex base a view is, if it is only one."""
    tags = None if standin._base is None else standin._phantom.dtype.metadata
    return tags and tags["part"]


def parts(z: Expr) -> dict[str, Expr]:
    return {"real": z.cast(np.finfo(z.dtype).dtype), "imag": Expr.apply("imaginary", z)}


def is_repeating(array: np.ndarray) -> bool:
    return any(length > 1 and not stride for length, stride in zip(array.shape, array.strides, strict=True))


def _is_writeable(array: np.ndarray) -> bool:
    # Asking `flags.writeable` of a result of `broadcast_arrays` gives a warning.
    return bool(array.flags.num & _WRITEABLE)


def base_of(standin: Any) -> Any:
    return standin if standin._base is None else standin._base


def is_movable(standin: Any) -> bool:
    """Whether the elements are pending, or can be again, as a gradient through a write to them would need."""
    base, trace = base_of(standin), standin._trace
    if base._array is None:
        return base._chosen is None
    return bool(trace.holding and is_private(base))


def is_private(standin: Any) -> bool:
    """Whether an evaluated stand-in is all that refers to its memory."""
    trace = standin._trace
    return standin._is_own and not trace.is_exposed(trace.read(standin._array))


def view(standin: Any, take: Callable[[np.ndarray], np.ndarray]) -> Any:
    """The stand-in for the view that `take` takes of a phantom. The elements must be movable."""
    return standin._trace.view(base_of(standin), take(phantom_of(standin)))


def transposed(node: Expr, axes: Sequence[int]) -> Expr:
    shape, strides = node.shape, dense_strides(node.shape)
    return node.view([shape[axis] for axis in axes], 0, [strides[axis] for axis in axes])


def _as_in_memory(base: Any) -> Expr:
    return transposed(base._expr, base._order) if base._order else base._expr


def window(node: Expr, shape: Sequence[int], strides: Sequence[int], offset: int) -> Expr:
    """Elements picked by their row-major positions. A stride of 0 repeats them."""
    if 0 not in strides:
        return node.view(shape, offset, strides)
    distinct = [length if stride else min(length, 1) for length, stride in zip(shape, strides, strict=True)]
    return node.view(distinct, offset, strides).broadcast_to(shape)


def _elements(standin: Any) -> Expr:
    place = standin._phantom
    return window(_as_in_memory(standin._base), place.shape, place.strides, offset_of(place))


def node_of_view(standin: Any) -> Expr:
    """The present value of a view whose base is pending."""
    return parts(_elements(standin))[part] if (part := part_of(standin)) else _elements(standin)


def memory(standin: Any) -> Any:
    """The stand-in's array, if it or its base has been evaluated; otherwise None."""
    base = standin._base
    if base is None or base._array is None:
        return standin._array
    place = standin._phantom
    array = standin._trace.view_memory(base._array, place.shape, place.strides, offset_of(place))
    if part := part_of(standin):
        array = getattr(array, part)
    if type(array) is np.ndarray and not _is_writeable(place):
        array.flags.writeable = False
    if not is_movable(base):
        standin._array, standin._base, standin._phantom, base._is_own = array, None, None, False
    return array


def takes_nodes(target: Any) -> bool:
    """Whether a write should be a node. One to a part of an array is quicker in memory, if that will do."""
    trace, place = target._trace, target._phantom
    if place is not None and (is_repeating(place) or not _is_writeable(place)):
        return False
    return is_movable(target) and (target._base is None or not trace.has_data or bool(trace.holding))


def write(target: Any, node: Expr) -> None:
    """Gives a movable stand-in a value of its dtype and shape."""
    base, trace = base_of(target), target._trace
    if base._array is not None:
        trace.make_pending(base)
    if part := part_of(target):
        node = Expr.apply("from_parts", *(parts(_elements(target)) | {part: node}).values())
    if base is not target:
        node = _as_in_memory(base).update(offset_of(target._phantom), target._phantom.strides, node)
        if base._order:
            node = transposed(node, sorted(range(len(base._order)), key=base._order.__getitem__))
    base._expr = node
