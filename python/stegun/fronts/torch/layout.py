"""The order in memory that PyTorch gives a result.

Its rules differ from one function to the next, and by dtype and device. So they are not stated again here:
the function is called once on tiny tensors that are laid out like its arguments.
"""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import torch
from torch import Tensor

from stegun.core import frames
from stegun.core.views import Order, dense_strides
from stegun.fronts.torch.pending import Pending

_REFLECTED: dict[Any, str] = {Tensor.lt: ">", Tensor.le: ">=", Tensor.gt: "<", Tensor.ge: "<="}
_REFLECTED |= {Tensor.__eq__: "==", Tensor.__ne__: "!=", Tensor.eq: "==", Tensor.ne: "!="}


class _Layout(NamedTuple):
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: torch.dtype
    device: torch.device


def is_row_major(tensor: Tensor) -> bool:
    return tensor.dim() < 2 or tensor.stride() == dense_strides(tensor.shape)


def _described(value: Any) -> Any:
    """An argument as a key, with its type, since 1 equals 1.0."""
    if isinstance(value, Tensor):
        return _Layout(value.shape, value.stride(), value.dtype, value.device)
    return (list, tuple(map(_described, value))) if isinstance(value, list | tuple) else (type(value), value)


def _miniature(like: _Layout) -> Tensor:
    """Ones, at most two along each axis. The strides keep their ranks, ties, zeros and gaps."""
    shape = [min(length, 2) for length in like.shape]
    small, reach, small_reach = {0: 0}, 1, 1
    for stride in sorted(set(like.strides) - {0}):
        small[stride] = max(small_reach * (1 if stride <= reach else 2), max(small.values()) + 1)
        lengths = [length for length, it in zip(like.shape, like.strides, strict=True) if it == stride]
        if max(lengths) > 1:
            reach, small_reach = stride * max(lengths), small[stride] * 2
    memory = torch.ones(len(shape) * max(small.values()) + 1, dtype=like.dtype, device=like.device)
    return memory.as_strided(shape, [small[stride] for stride in like.strides])


def _example(described: Any) -> Any:
    if isinstance(described, _Layout):
        return _miniature(described)
    kind, value = described
    return list(map(_example, value)) if kind is list else value


@lru_cache(maxsize=1024)
def _probe(function: Callable[..., Tensor], args: Any, kwargs: Any) -> Order:
    try:
        with warnings.catch_warnings(action="ignore"):
            result = function(*_example(args), **{name: _example(value) for name, value in kwargs})
    except RuntimeError:
        return None  # PyTorch has no kernel for these dtypes, and so no layout.
    # An axis of length 1 has the stride of the next one out.
    ranks = [(-stride, length == 1) for length, stride in zip(result.shape, result.stride(), strict=True)]
    order = tuple(sorted(range(result.dim()), key=ranks.__getitem__))
    return None if order == tuple(range(result.dim())) else order


def order_from(function: Callable[..., Tensor], args: Sequence[Any], kwargs: Mapping[str, Any]) -> Order:
    """The order of the result of a call that has an argument that is not row-major."""
    # Python asks a subclass first, so `real > pending` comes as `pending < real`.
    may_be_reflected = function in _REFLECTED and len(args) == 2 and type(args[0]) is Pending
    if may_be_reflected and frames.is_reflected(next(frames.outside()), _REFLECTED[function], *args):
        args = args[::-1]
    return _probe(function, _described(args), tuple((name, _described(it)) for name, it in kwargs.items()))
