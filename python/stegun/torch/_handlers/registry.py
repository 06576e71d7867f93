"""The tables of PyTorch's functions that are traced, and the decorators that fill them."""

from collections.abc import Callable
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.nn import functional

from stegun.torch._trace import Pending, Trace

Handler = Callable[..., Any]
Function = TypeVar("Function", bound=Callable[..., Tensor])

# Each takes the trace and then the call's own arguments. TypeError or ValueError means a break.
HANDLERS: dict[Any, Handler] = {}
# Each does what its key does, by calls that are traced in turn.
SPELLED_OUT: dict[Any, Callable[..., Any]] = {}


def named(names: str) -> list[Any]:
    """Every function and method of PyTorch's with one of these names."""
    spaces = (torch, Tensor, torch.special, functional)
    return [
        found for name in names.split() for space in spaces if callable(found := getattr(space, name, None))
    ]


# These need no data.
METADATA = {
    *named("dim size numel is_floating_point is_complex result_type broadcast_shapes __len__ __hash__"),
    *(getattr(Tensor, name).__get__ for name in ("shape", "dtype", "device", "ndim", "layout")),
    *(getattr(Tensor, f"is_{name}").__get__ for name in ("cpu", "cuda", "meta", "nested")),
}


def handles(names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(named(names), handler))
        return handler

    return register


def spells_out(names: str) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        SPELLED_OUT.update(dict.fromkeys(named(names), function))
        return function

    return register


def _requires_grad(trace: Trace, input: Tensor) -> bool:
    return input.value.node.varies if type(input) is Pending else input.requires_grad


HANDLERS[Tensor.requires_grad.__get__] = _requires_grad  # type: ignore[attr-defined]
