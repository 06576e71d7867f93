"""Where tensors meet the graph: reading them as nodes, and computing nodes into them."""

from collections.abc import Mapping, Sequence
from functools import partial

import torch
from torch import Tensor

from stegun import _core
from stegun._core import Expr
from stegun.core import cuda

Number = bool | int | float | complex


def name_of(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def is_host_scalar(tensor: Tensor) -> bool:
    """Whether the tensor is one that PyTorch lets meet those of any device."""
    return tensor.dim() == 0 and tensor.is_cpu


def read(slot: int, tensor: Tensor) -> Expr:
    """The node for a tensor, which `launch` must then be given in this slot."""
    if is_host_scalar(tensor):
        return _core.tensor_constant(tensor.item(), name_of(tensor.dtype))
    return _core.tensor_input(slot, name_of(tensor.dtype), tensor.shape)


def cast(node: Expr, dtype: torch.dtype) -> Expr:
    return _core.tensor_cast(node, name_of(dtype))


def _queue_on(device: torch.device) -> cuda.Queue | None:
    """The caller's stream and allocator, or None for the CPU."""
    if device.type == "cpu":
        return None
    if device.type != "cuda":
        raise NotImplementedError(f"stegun has no kernels for tensors on {device}")
    stream = torch.cuda.current_stream(device)
    allocate = partial(torch.empty, dtype=torch.uint8, device=device)
    return cuda.queue(stream.device_index, stream.cuda_stream, allocate, Tensor.data_ptr)


def launch(
    nodes: Sequence[Expr], inputs: Mapping[int, Tensor], device: torch.device, out: Tensor | None = None
) -> list[Tensor]:
    """Computes the nodes together.

    The results are new tensors, laid out like the inputs. A single one may instead go into `out`, which is
    contiguous, has its dtype and shape, and overlaps no input.
    """
    results: list[Tensor] = []

    def allocate(dtype: str, shape: list[int], strides: list[int]) -> int:
        if out is None:
            results.append(torch.empty_strided(shape, strides, dtype=getattr(torch, dtype), device=device))
        else:
            results.append(out)
        return results[-1].data_ptr()

    layouts = {slot: (tensor.data_ptr(), tensor.stride()) for slot, tensor in inputs.items()}
    _core.tensor_launch(nodes, layouts, allocate, out is not None, _queue_on(device))
    return results
