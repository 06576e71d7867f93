"""From the arguments of a public function to the operator: numbers, dtypes and `out=`."""

import numbers
import warnings
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun.torch._launch import Number
from stegun.torch._operator import apply, broadcast_shape, compute_into, is_transforming
from stegun.torch._promotion import common_device

Operand = Tensor | Number

_PLAIN = (Tensor, torch.nn.Parameter)


def operand(function: str, value: Any) -> Operand:
    """A tensor, or one of Python's own numbers."""
    if isinstance(value, (Tensor, bool, int, float, complex)):
        return value
    for kind, convert in ((numbers.Integral, int), (numbers.Real, float), (numbers.Complex, complex)):
        if isinstance(value, kind):
            return convert(value)
    raise TypeError(f"{function}: expected a tensor or a number, not {type(value).__name__}")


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


def is_plain(tensor: Tensor) -> bool:
    """Whether the tensor's memory simply holds its values."""
    return (
        type(tensor) in _PLAIN
        and tensor.layout == torch.strided
        and not (tensor.is_conj() or tensor.is_neg() or tensor.is_meta or tensor.is_nested)
    )


def is_intercepted() -> bool:
    """Whether a compiler, tracer or transform of PyTorch's has to see each operator."""
    return (
        torch.compiler.is_compiling()
        or is_transforming()
        or torch.jit.is_tracing()
        or torch._C._len_torch_dispatch_stack() > 0
    )


def shares_memory(a: Tensor, b: Tensor) -> bool:
    first, second = a.untyped_storage(), b.untyped_storage()
    return max(first.data_ptr(), second.data_ptr()) < min(
        it.data_ptr() + it.nbytes() for it in (first, second)
    )


def _prepare(
    function: str, out: Tensor, inputs: Sequence[Tensor], dtype: torch.dtype, shape: torch.Size
) -> None:
    """Checks `out` as PyTorch does, and then resizes it."""
    if not isinstance(out, Tensor):
        raise TypeError(f"{function}: out must be a tensor, not {type(out).__name__}")
    if torch.is_grad_enabled() and any(tensor.requires_grad for tensor in (out, *inputs)):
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
            warnings.warn(
                f"{function}: out was resized from {list(out.shape)} to {list(shape)}", stacklevel=4
            )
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
    if (
        is_intercepted()
        or torch.overrides.has_torch_function((out, *tensors))
        or not (out.is_contiguous() and all(map(is_plain, (out, *tensors))))
        or any(shares_memory(out, tensor) for tensor in tensors)
    ):
        return out.copy_(apply(name, tensors, dtype))
    compute_into(out, name, tensors, dtype, ())
    torch.autograd.graph.increment_version(out)
    return out
