"""Indexing, reshaping and the other views."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun._core import Expr
from stegun.torch._handlers.registry import HANDLERS, named, spells_out
from stegun.torch._trace import Pending, Trace


def _is_basic(index: Any) -> bool:
    parts = index if type(index) is tuple else (index,)
    ends = [
        end
        for part in parts
        for end in ((part.start, part.stop, part.step) if type(part) is slice else (part,))
    ]
    return all(end is None or end is ... or type(end) is int for end in ends)


def take_view(
    function: Callable[..., Tensor], trace: Trace, input: Tensor, *args: Any, **kwargs: Any
) -> Tensor:
    """A view of a plain tensor is simply taken. One of a pending tensor is taken again later."""
    is_advanced = function is Tensor.__getitem__ and not _is_basic(*args)
    if is_advanced or any(isinstance(it, torch.dtype) for it in (*args, *kwargs.values())):
        raise TypeError("not a view of the same elements")
    if type(input) is not Pending:
        return function(input, *args, **kwargs)
    phantom = function(torch.empty(input.shape, device="meta"), *args, **kwargs)
    shape, strides = phantom.shape, phantom.stride()
    distinct = [
        min(length, 1) if stride == 0 else length for length, stride in zip(shape, strides, strict=True)
    ]

    def build(node: Expr) -> Expr:
        return node.view(distinct, int(phantom.storage_offset()), strides).broadcast_to(shape)

    is_detach = function.__name__ == "detach"
    with torch.set_grad_enabled(torch.is_grad_enabled() and not is_detach):
        view = trace.emit((lambda node: node) if is_detach else build, [input], input.dtype)
    # The base may not be laid out as PyTorch would have done it.
    again = Tensor.reshape if function is Tensor.view else function
    view.replay, input.is_viewed = lambda: again(input, *args, **kwargs), True
    return view


for _function in (
    *named("broadcast_to swapaxes unflatten"),
    *named("__getitem__ detach expand flatten movedim permute reshape squeeze t transpose unsqueeze view"),
    Tensor.T.__get__,  # type: ignore[attr-defined]
    Tensor.mT.__get__,  # type: ignore[attr-defined]
):
    HANDLERS[_function] = partial(take_view, _function)
for _name in ("expand", "reshape", "view"):
    spells_out(f"{_name}_as")(lambda input, other, name=_name: getattr(input, name)(other.shape))
