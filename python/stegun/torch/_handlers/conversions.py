"""Casts, copies, and constants in the shape of a tensor."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun.torch._handlers.registry import handles
from stegun.torch._launch import name_of
from stegun.torch._trace import Pending, Trace


@handles("to")
def _to(trace: Trace, input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    dtype = input.dtype
    for value in (*args, *kwargs.values()):
        if isinstance(value, torch.dtype):
            dtype = value
        elif isinstance(value, Tensor) and value.device == input.device:
            dtype = value.dtype
        elif not isinstance(value, str | torch.device) or torch.device(value) != input.device:
            raise TypeError("not only a dtype")
    return trace.convert(input, dtype)


handles("type_as")(_to)
handles("clone")(lambda trace, input: trace.emit(lambda node: node, [input], input.dtype))
for _name in ("half", "bfloat16", "float", "double", "int", "long", "bool"):
    handles(_name)(partial(Trace.convert, dtype=getattr(torch, _name)))


@handles("full_like")
def _full_like(
    trace: Trace, input: Tensor, fill_value: float, *, dtype: torch.dtype | None = None
) -> Pending:
    if not isinstance(fill_value, int | float):
        raise TypeError("not a number")
    dtype = dtype or input.dtype
    node = _core.tensor_constant(fill_value, name_of(dtype)).broadcast_to(input.shape)
    return trace.emit(lambda _: node, [input], dtype)


handles("zeros_like")(partial(_full_like, fill_value=0))
handles("ones_like")(partial(_full_like, fill_value=1))
