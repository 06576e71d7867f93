"""The order in memory that NumPy gives a result. It differs by function, so NumPy is asked on tiny arrays."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from stegun._core import StandinBase, Unsupported
from stegun.core import views
from stegun.core.trees import leaves, rebuild
from stegun.core.views import Order

# The lengths of an array's axes, up to 2, and the rank of each stride, which is 0 only for a stride of 0.
_Pattern = tuple[tuple[int, ...], tuple[int, ...]]


def strided(value: Any) -> Any:
    """Something with the shape and strides of an array or a stand-in."""
    if not isinstance(value, StandinBase):
        return value
    return views.phantom_of(value) if value._array is None else value._array


def is_dense(value: Any, order: str) -> bool:
    """Whether an array or a stand-in is contiguous in the order "C" or "F"."""
    array = strided(value)
    axes = list(zip(array.shape, array.strides, strict=True))
    # The parts of complex elements have gaps between them.
    step = array.itemsize or (0.5 if isinstance(value, StandinBase) and views.part_of(value) else 1)
    for length, stride in axes if order == "F" else reversed(axes):
        if length != 1 and stride != step:
            return not array.size
        step *= length
    return True


def named_order(order: Any, ndim: int) -> Order:
    """The order that "C" or "F" names. The others follow an operand, which `arrange` sees to."""
    if order not in (None, "C", "F", "K"):
        raise Unsupported
    return tuple(reversed(range(ndim))) if order == "F" and ndim > 1 else None


def _pattern(value: Any) -> _Pattern:
    array = strided(value)
    steps = [abs(stride) for stride in array.strides]
    ranks = sorted({0, *steps})
    return tuple(min(length, 2) for length in array.shape), tuple(map(ranks.index, steps))


def _sample(pattern: _Pattern, dtype: np.dtype) -> np.ndarray:
    shape, ranks = pattern
    held = tuple(length if rank else min(length, 1) for length, rank in zip(shape, ranks, strict=True))
    order = sorted(range(len(shape)), key=lambda axis: -ranks[axis])
    dense = np.ones([held[axis] for axis in order], dtype).transpose(np.argsort(order))
    return dense if held == shape else np.broadcast_to(dense, shape)


def is_array(value: Any) -> bool:
    return type(value) is np.ndarray or (isinstance(value, StandinBase) and not value._is_scalar)


@lru_cache(maxsize=256)
def _ufunc_order(patterns: tuple[_Pattern, ...]) -> Order:
    samples = [_sample(pattern, np.dtype(bool)) for pattern in patterns]
    result = np.nditer([*samples, None], ["zerosize_ok"]).operands[-1]
    return views.order_of(result.shape, result.strides)


def ufunc_order(operands: Sequence[Any]) -> Order:
    return _ufunc_order(tuple(_pattern(operand) for operand in operands if is_array(operand)))


def _small(value: Any) -> Any:
    if is_array(value):
        return _sample(_pattern(value), value.dtype)
    if isinstance(value, StandinBase):
        return value.dtype.type(1)
    if type(value) in (list, range) and not any(map(is_array, leaves(value))):
        return _small(np.asarray(rebuild(_small, value) if type(value) is list else value))
    return type(value)(map(_small, value)) if type(value) in (list, tuple) else value


def arrange(
    result: Any, function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> None:
    """Gives the new arrays in a call's traced result the order that the function itself gives them."""
    given = set(map(id, leaves((args, kwargs))))
    results = result if type(result) is tuple else (result,)
    fresh = {
        at: it
        for at, it in enumerate(results)
        if isinstance(it, StandinBase)
        and it._is_own
        and it._array is None
        and it.ndim > 1
        and id(it) not in given
    }
    if not fresh:
        return
    try:
        with np.errstate(all="ignore"):
            samples = function(*map(_small, args), **{name: _small(it) for name, it in kwargs.items()})
    except (ValueError, IndexError, TypeError):
        raise Unsupported from None  # An argument fits only the real shapes, or NumPy will object again.
    for at, standin in fresh.items():
        sample = samples[at] if type(result) is tuple else samples
        standin._order = views.order_of(sample.shape, sample.strides)


def index_order(array: Any, key: Sequence[Any]) -> Order:
    """The order of `array[key]`, for a key with arrays of integers."""

    def small(part: Any) -> Any:
        if hasattr(part, "dtype"):
            return np.zeros_like(_sample(_pattern(part), np.dtype(np.intp)))
        return slice(None) if type(part) is slice else part

    if not array.size:
        return None
    sample = _sample(_pattern(array), np.dtype(bool))[tuple(map(small, key))]
    return views.order_of(sample.shape, sample.strides)


def column_major_if_dense(value: Any) -> Order:
    """The order of NumPy's functions that keep only that of a column-major array with no gaps."""
    is_kept = is_array(value) and is_dense(value, "F") and not is_dense(value, "C")
    return named_order("F", value.ndim) if is_kept else None
