"""Casts, copies, and constants in the shape of a tensor."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun._core import Expr, Unsupported
from stegun.fronts.torch.arguments import as_operand
from stegun.fronts.torch.handlers.registry import handles
from stegun.fronts.torch.launch import NAMES
from stegun.fronts.torch.promotion import holds
from stegun.fronts.torch.trace import TRACED, TorchTrace


def name_of(dtype: Any) -> str:
    """The name of a dtype that is traced."""
    if dtype not in TRACED:
        raise Unsupported
    return NAMES[dtype]


def number(value: Any) -> float:
    """A parameter such as `alpha`, for which PyTorch would also take a tensor."""
    if not isinstance(found := as_operand(value), int | float):
        raise Unsupported
    return found


def filling(trace: TorchTrace, value: Any, dtype: torch.dtype) -> Expr:
    """A tensor in a dtype, or a number that the dtype can hold."""
    node = trace.operand(value, name_of(dtype))
    if not (isinstance(value, Tensor) or holds(dtype, value)):
        raise Unsupported
    return node


def _convert(dtype: torch.dtype, trace: TorchTrace, input: Tensor) -> Tensor | Expr:
    return input if input.dtype == dtype else trace.operand(input, name_of(dtype))


@handles("to type_as")
def _to(trace: TorchTrace, input: Tensor, *args: Any, **kwargs: Any) -> Tensor | Expr:
    dtype = input.dtype
    for value in (*args, *kwargs.values()):
        if isinstance(value, torch.dtype):
            dtype = value
        elif isinstance(value, Tensor) and value.device == input.device:
            dtype = value.dtype
        elif not isinstance(value, str | torch.device) or torch.device(value) != input.device:
            raise Unsupported
    return _convert(dtype, trace, input)


for _name in ("half", "bfloat16", "float", "double", "int", "long", "bool"):
    handles(_name)(partial(_convert, getattr(torch, _name)))
handles("clone")(lambda trace, input: trace.expr(input))
handles("contiguous")(lambda trace, input: input if input.is_contiguous() else trace.expr(input))


@handles("full_like")
def _full_like(trace: TorchTrace, input: Tensor, fill_value: float, *, dtype: Any = None) -> Expr:
    return filling(trace, number(fill_value), dtype or input.dtype).broadcast_to(trace.expr(input).shape)


handles("zeros_like")(partial(_full_like, fill_value=0))
handles("ones_like")(partial(_full_like, fill_value=1))
