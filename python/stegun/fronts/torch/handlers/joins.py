"""The functions that join, split, repeat and flip tensors, or pick out part of a matrix."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun._core import Expr, Unsupported
from stegun.fronts.torch.handlers.conversions import filling
from stegun.fronts.torch.handlers.registry import HANDLERS, axis_of, handles, named, whole
from stegun.fronts.torch.launch import cast
from stegun.fronts.torch.layout import is_row_major
from stegun.fronts.torch.trace import TRACED, TorchTrace
from stegun.ops import arranging


def row_major(trace: TorchTrace, tensor: Any) -> Expr:
    """The node of an operand that gives the result no other layout."""
    if not (isinstance(tensor, Tensor) and is_row_major(tensor)):
        raise Unsupported
    return trace.expr(tensor)


def _pieces(trace: TorchTrace, tensors: Any) -> list[Expr]:
    if type(tensors) not in (list, tuple) or not tensors:
        raise Unsupported
    # Only images may keep another layout.
    nodes = [
        trace.expr(it) if isinstance(it, Tensor) and it.dim() < 3 else row_major(trace, it) for it in tensors
    ]
    if (dtype := reduce(torch.promote_types, (it.dtype for it in tensors))) not in TRACED:
        raise Unsupported
    return [cast(node, dtype) for node in nodes]


@handles("cat concat concatenate")
@whole
def _cat(trace: TorchTrace, tensors: Any, dim: int = 0) -> Tensor:
    nodes = _pieces(trace, tensors)
    return trace.tensor(_core.concatenate(nodes, axis_of(len(nodes[0].shape), dim)))


@handles("stack")
@whole
def _stack(trace: TorchTrace, tensors: Any, dim: int = 0) -> Tensor:
    nodes = _pieces(trace, tensors)
    if len({node.shape for node in nodes}) > 1:
        raise Unsupported
    return trace.tensor(arranging.stack(nodes, axis_of(len(nodes[0].shape) + 1, dim)))


def _parts(function: Callable[..., Any], trace: TorchTrace, input: Any, *args: Any, **kwargs: Any) -> Any:
    """Views of a pending tensor are taken one at a time."""
    if any(isinstance(it, Tensor) for it in (*args, *kwargs.values())):
        raise Unsupported
    if type(input) in (Tensor, torch.nn.Parameter):
        return function(input, *args, **kwargs)
    trace.expr(input)
    count = len(function(torch.empty(input.shape, device="meta"), *args, **kwargs))

    def part(at: int, whole: Tensor) -> Tensor:
        return function(whole, *args, **kwargs)[at]

    return tuple(trace.take_view(input, partial(part, at)) for at in range(count))


for _function in named("chunk split unbind tensor_split"):
    HANDLERS[_function] = partial(_parts, _function)


def _integers(values: Any) -> list[int]:
    values = values[0] if type(values) is tuple and len(values) == 1 else values
    found = list(values) if isinstance(values, list | tuple) else [values]
    if not all(type(it) is int for it in found):
        raise Unsupported
    return found


@handles("flip")
def _flip(trace: TorchTrace, input: Tensor, *axes: Any, dims: Any = None) -> Tensor:
    chosen = [axis_of(input.dim(), it) for it in _integers(axes or dims)]
    if len(set(chosen)) < len(chosen):
        raise Unsupported
    return trace.tensor(reduce(arranging.flipped, chosen, row_major(trace, input)))


@handles("roll")
@whole
def _roll(trace: TorchTrace, input: Tensor, shifts: Any, dims: Any = None) -> Tensor:
    node = row_major(trace, input).reshape(input.shape if dims is not None else [input.numel()])
    for shift, dim in zip(_integers(shifts), _integers(0 if dims is None else dims), strict=True):
        node = arranging.rolled(node, axis_of(len(node.shape), dim), shift)
    return trace.tensor(node.reshape(input.shape))


def _tile(is_padded: bool, trace: TorchTrace, input: Tensor, *sizes: Any) -> Tensor:
    counts = _integers(sizes)
    if min(counts, default=-1) < 0 or not (is_padded or len(counts) >= input.dim()):
        raise Unsupported
    return trace.tensor(arranging.tiled(trace.expr(input), counts))


handles("tile")(partial(_tile, True))
handles("repeat")(partial(_tile, False))


@handles("repeat_interleave")
def _repeat(trace: TorchTrace, input: Tensor, repeats: int, dim: Any = None) -> Tensor:
    if type(repeats) is not int or repeats < 0:
        raise Unsupported
    node = trace.expr(input).reshape(input.shape if dim is not None else [input.numel()])
    axis = axis_of(len(node.shape), dim or 0)
    copies = arranging.expanded(node, axis + 1).broadcast_to(
        arranging.resized(node, axis, node.shape[axis], repeats)
    )
    # PyTorch's result is a view, which autograd can tell.
    return trace.take_view(trace.tensor(copies), lambda it: it.flatten(axis, axis + 1))


@handles("pad")
@whole
def _pad(trace: TorchTrace, input: Tensor, pad: Any, mode: str = "constant", value: Any = None) -> Tensor:
    node, widths = row_major(trace, input), _integers(pad)
    if mode != "constant" or min(widths, default=-1) < 0 or len(widths) % 2 or isinstance(value, Tensor):
        raise Unsupported
    for at in range(len(widths) // 2):
        fills = [filling(trace, value or 0, input.dtype)] * 2
        node = arranging.padded(node, axis_of(input.dim(), -1 - at), widths[2 * at : 2 * at + 2], fills)
    return trace.tensor(node)


def _triangle(is_lower: bool, trace: TorchTrace, input: Tensor, diagonal: int = 0) -> Tensor:
    if input.dim() < 2:
        raise Unsupported
    return trace.tensor(arranging.triangle(trace.expr(input), *_integers(diagonal), is_lower=is_lower))


handles("tril")(whole(partial(_triangle, True)))
handles("triu")(whole(partial(_triangle, False)))


@handles("diag_embed")
def _diag_embed(trace: TorchTrace, input: Tensor, offset: int = 0) -> Tensor:
    if not input.dim():
        raise Unsupported
    return trace.tensor(arranging.on_diagonal(trace.expr(input), *_integers(offset)))


@handles("diag")
def _diag(trace: TorchTrace, input: Tensor, diagonal: int = 0) -> Any:
    if input.dim() == 2:
        return trace.tensor(trace.expr(HANDLERS[Tensor.diagonal](trace, input, diagonal)))
    if input.dim() != 1:
        raise Unsupported
    return _diag_embed(trace, input, diagonal)


@handles("trace")
def _trace(trace: TorchTrace, input: Tensor) -> Expr:
    if input.dim() != 2 or input.dtype not in (torch.float32, torch.float64):
        raise Unsupported
    return trace.expr(HANDLERS[Tensor.diagonal](trace, input)).reduce("sum", [0], False)
