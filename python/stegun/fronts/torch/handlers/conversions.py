"""Casts, copies, and constants in the shape of a tensor."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun._core import Expr, Unsupported
from stegun.core.trees import leaves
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
handles("contiguous")(lambda trace, input: input if input.is_contiguous() else trace.expr(input))


@handles("clone")
def _clone(trace: TorchTrace, input: Tensor, *, memory_format: Any = torch.preserve_format) -> Tensor | Expr:
    if memory_format not in (torch.preserve_format, torch.contiguous_format):
        raise Unsupported
    return trace.expr(input) if memory_format == torch.preserve_format else trace.tensor(trace.expr(input))


@handles("as_tensor")
def _as_tensor(trace: TorchTrace, data: Any, dtype: Any = None, device: Any = None) -> Tensor | Expr:
    if not isinstance(data, Tensor):
        raise Unsupported
    return _to(trace, data, *(it for it in (dtype, device) if it is not None))


def _new(name: str, trace: TorchTrace, input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    """These read only the tensor's dtype and device."""
    if any(isinstance(it, Tensor) for it in leaves((args, kwargs))):
        raise Unsupported
    return getattr(torch.empty(0, dtype=input.dtype, device=input.device), name)(*args, **kwargs)


for _name in ("new_full", "new_ones", "new_tensor", "new_zeros"):
    handles(_name)(partial(_new, _name))


@handles("full_like")
def _full_like(trace: TorchTrace, input: Tensor, fill_value: float, *, dtype: Any = None) -> Expr:
    return filling(trace, number(fill_value), dtype or input.dtype).broadcast_to(trace.expr(input).shape)


handles("zeros_like")(partial(_full_like, fill_value=0))
handles("ones_like")(partial(_full_like, fill_value=1))
