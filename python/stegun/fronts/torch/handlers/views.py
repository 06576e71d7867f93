"""Indexing, reshaping and the other views."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun._core import Unsupported
from stegun.fronts.torch.handlers.registry import HANDLERS, handles, named
from stegun.fronts.torch.pending import Pending
from stegun.fronts.torch.trace import TorchTrace

VIEWS = (
    *("__getitem__", "narrow", "select", "diagonal", "expand", "broadcast_to", "detach"),
    *("reshape", "view", "flatten", "unflatten", "squeeze", "unsqueeze"),
    *("t", "T", "mT", "transpose", "swapaxes", "permute", "movedim"),
)


def is_basic(value: Any) -> bool:
    """Whether an index or an argument is made of integers, so that it picks the same elements later."""
    if type(value) is slice:
        value = value.start, value.stop, value.step
    return (
        all(map(is_basic, value))
        if isinstance(value, tuple)
        else value is None or value is ... or type(value) is int
    )


def _view(
    function: Callable[..., Tensor], trace: TorchTrace, input: Tensor, *args: Any, **kwargs: Any
) -> Tensor:
    """A view of a real tensor is simply taken. One of a pending tensor is taken again at the flush."""
    if function is not Tensor.__getitem__:
        args = tuple(tuple(it) if type(it) is list else it for it in args)
        kwargs = {name: tuple(it) if type(it) is list else it for name, it in kwargs.items()}
    if not is_basic((*args, *kwargs.values())):
        raise Unsupported
    if type(input) is Pending:
        return trace.take_view(input, lambda it: function(it, *args, **kwargs), function.__name__ == "detach")
    if type(input) not in (Tensor, torch.nn.Parameter):
        raise Unsupported
    return function(input, *args, **kwargs)


def _shaped_as(function: Callable[..., Tensor], trace: TorchTrace, input: Tensor, other: Tensor) -> Tensor:
    return _view(function, trace, input, other.shape)


for _function in named(" ".join(VIEWS)):
    HANDLERS[_function] = partial(_view, _function)
for _name in ("expand", "reshape", "view"):
    handles(f"{_name}_as")(partial(_shaped_as, getattr(Tensor, _name)))


@handles("broadcast_tensors")
def _broadcast_tensors(trace: TorchTrace, *tensors: Tensor) -> tuple[Tensor, ...]:
    if not all(isinstance(it, Tensor) for it in tensors):
        raise Unsupported
    shape = torch.broadcast_tensors(*(torch.empty(it.shape, device="meta") for it in tensors))[0].shape
    return tuple(it if it.shape == shape else _view(Tensor.expand, trace, it, shape) for it in tensors)
