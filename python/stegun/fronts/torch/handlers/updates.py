"""In-place forms of the element-wise functions, and assignment. A write to a real tensor is a break."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun._core import Expr, Unsupported
from stegun.core.trace import Handler
from stegun.fronts.torch.handlers.conversions import filling
from stegun.fronts.torch.handlers.elementwise import masked_fill
from stegun.fronts.torch.handlers.registry import HANDLERS, handles, named
from stegun.fronts.torch.handlers.views import VIEWS, is_basic
from stegun.fronts.torch.launch import DTYPES, cast
from stegun.fronts.torch.pending import Pending
from stegun.fronts.torch.trace import TorchTrace, broadcasting


def in_place(handler: Handler, trace: TorchTrace, target: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    if type(target) is not Pending or torch._C._is_any_autocast_enabled():
        raise Unsupported
    node = trace.attempt(handler, (target, *args), kwargs)
    if type(node) is not Expr or node.shape != target.shape:
        raise Unsupported
    if not torch.can_cast(DTYPES[node.dtype_name], target.dtype):
        raise Unsupported
    trace.write(target, cast(node, target.dtype))
    return target


def _copied(trace: TorchTrace, target: Tensor, value: Any) -> Expr:
    # What is overwritten stays in the graph, since PyTorch gives it a gradient of 0.
    always = Expr.number(True, "bool")
    return broadcasting(Expr.apply, "select", always, filling(trace, value, target.dtype), trace.expr(target))


def _filled(trace: TorchTrace, target: Tensor, value: Any = 0) -> Expr:
    if getattr(value, "ndim", 0):
        raise Unsupported
    return _copied(trace, target, value)


handles("copy_")(partial(in_place, _copied))
handles("fill_ zero_")(partial(in_place, _filled))


@handles("__setitem__")
def _assign(trace: TorchTrace, target: Tensor, index: Any, value: Any) -> None:
    if isinstance(index, Tensor) and index.shape == target.shape:
        in_place(masked_fill, trace, target, index, value)
    elif is_basic(index) and type(target) is Pending:
        part = trace.take_view(target, lambda whole: whole[index])
        while isinstance(value, Tensor) and value.dim() > part.dim() and value.shape[0] == 1:
            value = HANDLERS[Tensor.squeeze](trace, value, 0)
        trace.operands.clear()  # The whole is not read.
        in_place(_copied, trace, part, value)
    else:
        raise Unsupported


# These make their results themselves, and so have no node to write.
_GIVE_TENSORS = ("cumsum", "cumprod", "index_add", "scatter_add", "tril", "triu")
for _name in dir(Tensor):
    _handler = HANDLERS.get(getattr(Tensor, _name)) if callable(getattr(Tensor, _name)) else None
    _updaters = named(f"__i{_name[2:]}" if _name.startswith("__") else f"{_name}_")
    if _handler is not None and _name not in (*VIEWS, *_GIVE_TENSORS):
        HANDLERS.update(dict.fromkeys(_updaters, partial(in_place, _handler)))
