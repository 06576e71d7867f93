"""In-place forms of the element-wise functions, and assignment through a mask."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun.torch._handlers.elementwise import masked_fill
from stegun.torch._handlers.registry import HANDLERS, Handler, handles
from stegun.torch._handlers.views import take_view
from stegun.torch._trace import Pending, Trace, Value


def _overwrite(handler: Handler, trace: Trace, target: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    """Gives a pending tensor a new value, if no other tensor would have to change with it."""
    if type(target) is not Pending or target.is_viewed or target.replay is not None:
        raise TypeError("it has memory, or shares it")
    if target.value.node.varies and not torch.is_grad_enabled():
        raise TypeError("it keeps its history")
    result = handler(trace, target, *args, **kwargs)
    if (
        result.shape != target.shape
        or result.device != target.device
        or not torch.can_cast(result.dtype, target.dtype)
    ):
        raise ValueError("the result does not fit")
    value: Value = trace.convert(result, target.dtype).value  # type: ignore[attr-defined]
    target.value = value
    return target


for _function, _handler in list(HANDLERS.items()):
    _name = getattr(_function, "__name__", "")
    if _function is getattr(Tensor, _name, None) and getattr(_handler, "func", None) is not take_view:
        handles(f"{_name}_")(partial(_overwrite, _handler))


def _assign(trace: Trace, input: Tensor, mask: Tensor, value: Any) -> Pending:
    if getattr(mask, "shape", None) != input.shape:
        raise TypeError("not a whole mask")
    return masked_fill(trace, input, mask, value)


handles("__setitem__")(partial(_overwrite, _assign))
