"""From the arguments of a public function to the operator: numbers, dtypes and `out=`."""

import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec

import torch
from torch import Tensor

from stegun import _core
from stegun.fronts.torch.arguments import Operand, as_operand, documented_keywords
from stegun.fronts.torch.promotion import common_device
from stegun.fronts.torch.state import is_eager, needs_gradient, shares_memory
from stegun.torch._operator import apply, broadcast_shape, compute_into

P = ParamSpec("P")


def takes_synonyms(function: Callable[P, Tensor]) -> Callable[P, Tensor]:
    @wraps(function)
    def renaming(*args: Any, **kwargs: Any) -> Tensor:
        return function(*args, **(kwargs and documented_keywords(kwargs)))

    return renaming


def operand(function: str, value: Any) -> Operand:
    """A tensor, or one of Python's own numbers."""
    if (found := as_operand(value)) is None:
        raise TypeError(f"{function}: expected a tensor or a number, not {type(value).__name__}")
    return found


def check_order(function: str, order: Operand) -> None:
    if isinstance(order, complex) or (isinstance(order, Tensor) and order.is_complex()):
        raise TypeError(f"{function}: the order must be real")
    if not isinstance(order, Tensor) and order > _core.MAX_ORDER:
        raise ValueError(f"{function}: {order} is above the largest order, {_core.MAX_ORDER}")


def _as_tensor(value: Operand) -> Tensor:
    if isinstance(value, Tensor):
        return value
    if isinstance(value, int):
        return torch.scalar_tensor(value, dtype=torch.int64 if value < 2**63 else torch.uint64, device="cpu")
    return torch.scalar_tensor(
        value, dtype=torch.complex128 if isinstance(value, complex) else torch.float64, device="cpu"
    )


def _depth() -> int:
    """The `stacklevel` of the first caller outside this package."""
    frames = enumerate(traceback.walk_stack(sys._getframe(1)), start=1)
    return next(
        (depth for depth, (frame, _) in frames if frame.f_globals.get("__package__") != __package__), 1
    )


def _prepare(
    function: str, out: Tensor, inputs: Sequence[Tensor], dtype: torch.dtype, shape: torch.Size
) -> None:
    """Checks `out` as PyTorch does, and then resizes it."""
    if not isinstance(out, Tensor):
        raise TypeError(f"{function}: out must be a tensor, not {type(out).__name__}")
    if needs_gradient((out, *inputs)):
        raise RuntimeError(f"{function}: out= cannot be differentiated, but an argument requires grad")
    if not torch.can_cast(dtype, out.dtype):
        raise RuntimeError(f"{function}: a result of {dtype} cannot be cast to out, which is {out.dtype}")
    if out.device != common_device(inputs):
        raise RuntimeError(
            f"{function}: out is on {out.device}, but the result is on {common_device(inputs)}"
        )
    if out.shape != shape:
        if any(out is tensor for tensor in inputs):
            raise RuntimeError(f"{function}: out is an input of shape {list(out.shape)}, not {list(shape)}")
        if out.numel():
            message = f"{function}: out was resized from {list(out.shape)} to {list(shape)}"
            warnings.warn(message, stacklevel=_depth())
        out.resize_(shape)


def deliver(function: str, result: Tensor, out: Tensor | None) -> Tensor:
    """The result, copied into `out` if there is one."""
    if out is None:
        return result
    _prepare(function, out, [result], result.dtype, result.shape)
    return out.copy_(result)


def call(
    function: str, name: str, values: Sequence[Operand], dtype: torch.dtype, out: Tensor | None
) -> Tensor:
    """The op `name` at a dtype, on behalf of a public function."""
    tensors = [_as_tensor(value) for value in values]
    if out is None:
        return apply(name, tensors, dtype)
    _prepare(function, out, tensors, dtype, broadcast_shape(tensors))
    if not (is_eager((out, *tensors)) and out.is_contiguous()) or any(
        shares_memory(out, tensor) for tensor in tensors
    ):
        return out.copy_(apply(name, tensors, dtype))
    compute_into(out, name, tensors, dtype, ())
    torch.autograd.graph.increment_version(out)
    return out
