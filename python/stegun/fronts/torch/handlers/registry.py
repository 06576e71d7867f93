"""The table of PyTorch's functions that are traced, and the decorator that fills it."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from stegun._core import Unsupported
from stegun.core.trace import Handler

# A handler that returns a node gets a new tensor for it, laid out as PyTorch's would be.
HANDLERS: dict[Any, Handler] = {}


def named(names: str) -> list[Any]:
    """Every function and method of PyTorch's with one of these names, and the getter of every property."""
    spaces = (torch, Tensor, torch.special, functional)
    found: list[Any] = [getattr(space, name, None) for name in names.split() for space in spaces]
    getters = [it.__get__ for it in found if type(it) is type(vars(torch._C.TensorBase)["shape"])]
    return [it for it in found if callable(it) and not isinstance(it, type)] + getters


def handles(names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(named(names), handler))
        return handler

    return register


def whole(handler: Handler) -> Handler:
    """For a handler of whole tensors. If shapes do not fit, PyTorch says so, in its own words."""

    def on_whole(trace: Any, *args: Any, **kwargs: Any) -> Any:
        if torch._C._is_any_autocast_enabled():
            raise Unsupported
        try:
            return trace.attempt(handler, args, kwargs)
        except ValueError as error:
            raise Unsupported from error

    return on_whole


def on_cpu(handler: Handler) -> Handler:
    """The same, for one that a GPU leaves to PyTorch: its functions belong in `HOSTED`."""
    traced = whole(handler)
    return lambda trace, *args, **kwargs: traced(trace, *args, **kwargs) if trace.has_host else NotImplemented


def axis_of(rank: int, dim: Any) -> int:
    if type(dim) is not int or not -rank <= dim < rank:
        raise Unsupported
    return dim % rank
