"""What PyTorch knows of a tensor's memory, and of who is watching its operators."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch._C._dynamo import eval_frame
from torch.autograd import forward_ad

Function = TypeVar("Function", bound=Callable[..., Any])

_PLAIN = (Tensor, torch.nn.Parameter)


def is_plain(tensor: Tensor) -> bool:
    """Whether the tensor's memory simply holds its values."""
    return (
        type(tensor) in _PLAIN
        and tensor.layout == torch.strided
        and not (tensor.is_conj() or tensor.is_neg() or tensor._is_zerotensor())
        and not (tensor.is_meta or tensor.is_nested)
    )


def shares_memory(a: Tensor, b: Tensor) -> bool:
    first, second = a.untyped_storage(), b.untyped_storage()
    return max(first.data_ptr(), second.data_ptr()) < min(
        it.data_ptr() + it.nbytes() for it in (first, second)
    )


def is_transforming() -> bool:
    """Whether forward mode or a transform of `torch.func` is running."""
    return forward_ad._current_level >= 0 or torch._C._are_functorch_transforms_active()


def is_intercepted() -> bool:
    """Whether a compiler, tracer or transform of PyTorch's has to see each operator."""
    return (
        torch.compiler.is_compiling()
        or is_transforming()
        or torch._C._is_tracing()
        or torch._C._len_torch_dispatch_stack() > 0
    )


def is_eager(tensors: Sequence[Tensor]) -> bool:
    """Whether an op on these tensors may simply read their memory, without PyTorch's dispatcher."""
    return not (is_intercepted() or torch.overrides.has_torch_function(tensors)) and all(
        map(is_plain, tensors)
    )


def is_recording() -> bool:
    """Whether autograd records what is done now."""
    return torch.is_grad_enabled() and not torch.is_inference_mode_enabled()


def needs_gradient(tensors: Sequence[Tensor]) -> bool:
    return torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors)


def never_compiled(function: Function) -> Function:
    """`torch.compiler.disable` for a function that PyTorch calls. That one takes seconds to import."""
    if skip_code := getattr(eval_frame, "skip_code", None):  # Older releases have only this.
        skip_code(function.__code__)
    else:
        skip = eval_frame._FrameAction.SKIP
        eval_frame.set_code_exec_strategy(function.__code__, eval_frame._FrameExecStrategy(skip, skip))
    return function
