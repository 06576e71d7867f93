"""Where tensors meet the graph: reading them as nodes, and computing nodes into them."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from stegun import _core
from stegun._core import Expr
from stegun.core import cuda
from stegun.core.views import Order, dense_strides
from stegun.fronts.torch.host import HOST

Number = bool | int | float | complex

DTYPES = {str(it).removeprefix("torch."): it for it in vars(torch).values() if isinstance(it, torch.dtype)}
NAMES = {dtype: name for name, dtype in DTYPES.items()}


def is_host_scalar(tensor: Tensor) -> bool:
    """Whether the tensor is one that PyTorch lets meet those of any device."""
    return tensor.dim() == 0 and tensor.is_cpu


def read_memory(tensor: Tensor) -> Expr:
    """A node that reads the tensor when it is computed, which must be on the tensor's device."""
    return Expr.reading_at(tensor, tensor.data_ptr(), NAMES[tensor.dtype], tensor.shape, tensor.stride())


def read(tensor: Tensor) -> Expr:
    """The same, but the present value of a host scalar, which a graph on any device can take."""
    return Expr.number(tensor.item(), NAMES[tensor.dtype]) if is_host_scalar(tensor) else read_memory(tensor)


def cast(node: Expr, dtype: torch.dtype) -> Expr:
    return node.cast(NAMES[dtype])


def _queue_on(device: torch.device) -> cuda.Queue | None:
    """The caller's stream and allocator, or None for the CPU."""
    if device.type == "cpu":
        return None
    if device.type != "cuda":
        raise NotImplementedError(f"stegun has no kernels for tensors on {device}")
    stream = torch._C._cuda_getCurrentRawStream(device.index)
    allocate = partial(torch.empty, dtype=torch.uint8, device=device)
    return cuda.queue(device.index, stream, allocate, Tensor.data_ptr)


def launch_into(results: Sequence[Tensor], nodes: Sequence[Expr], orders: Sequence[Order]) -> None:
    """Computes the nodes together. Each tensor has its node's type and order, and overlaps no input."""
    remaining = iter(results)
    _core.launch(nodes, orders, lambda *_: next(remaining).data_ptr(), _queue_on(results[0].device), HOST)


def launch(nodes: Sequence[Expr], orders: Sequence[Order], device: torch.device) -> list[Tensor]:
    """Computes the nodes together, into new tensors."""
    results = [
        torch.empty_strided(
            node.shape, dense_strides(node.shape, order), dtype=DTYPES[node.dtype_name], device=device
        )
        for node, order in zip(nodes, orders, strict=True)
    ]
    launch_into(results, nodes, orders)
    return results
