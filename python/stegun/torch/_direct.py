"""The usual call, which needs no promotion, broadcasting or dispatcher: dense tensors that are alike."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun.fronts.torch.promotion import OPS
from stegun.fronts.torch.state import is_intercepted
from stegun.torch._operator import Eager

_NAMES = {torch.float32: "float32", torch.float64: "float64"}
_TYPES = (Tensor, torch.nn.Parameter)
# The ops whose operands and result have one dtype, by their number of arguments.
_ARITIES = {name: len(op.params) for name, op in OPS.items() if op.has_real and "order" not in op.kinds}
_DENSE = (1,)


def direct(name: str, tensors: Sequence[Any]) -> Tensor | None:
    """The op's result, or None if this is not such a call."""
    if is_intercepted() or _ARITIES.get(name) != len(tensors) or torch._C._is_torch_function_mode_enabled():
        return None
    first, needs_gradient = tensors[0], False
    for tensor in tensors:
        if not (
            type(tensor) in _TYPES
            and tensor.is_cpu
            and tensor.layout is torch.strided
            and not (tensor.is_nested or tensor.is_neg() or tensor._is_zerotensor())
            and tensor.is_contiguous()
            and (tensor is first or (tensor.dtype is first.dtype and tensor.shape == first.shape))
        ):
            return None
        needs_gradient |= tensor.requires_grad
    if (dtype := _NAMES.get(first.dtype)) is None:
        return None
    if needs_gradient and torch.is_grad_enabled():
        return Eager.apply((name, first.dtype, ()), *tensors)
    out, count = torch.empty_like(first), (first.numel(),)
    inputs = [(tensor.data_ptr(), dtype, count, _DENSE) for tensor in tensors]
    _core.out_kernel(name, dtype, inputs, (out.data_ptr(), dtype, count, _DENSE))
    return out
