"""Indexing by tensors of integers. An index that is out of range is left to PyTorch, which refuses it."""

from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun._core import Expr, Unsupported
from stegun.fronts.torch.handlers.contractions import alike
from stegun.fronts.torch.handlers.joins import row_major
from stegun.fronts.torch.handlers.registry import HANDLERS, axis_of, handles, whole
from stegun.fronts.torch.handlers.views import is_basic
from stegun.fronts.torch.layout import is_row_major
from stegun.fronts.torch.pending import Pending
from stegun.fronts.torch.trace import TorchTrace
from stegun.ops import indexing

_view = HANDLERS[Tensor.__getitem__]


def _checked(trace: TorchTrace, indices: list[Any], lengths: list[int], *, may_wrap: bool) -> list[Expr]:
    """The nodes of some indices. Pending ones are computed, so this comes before any other operand."""
    if not all(isinstance(it, Tensor) and it.dtype == torch.int64 for it in indices):
        raise Unsupported
    if any(type(it) is Pending for it in indices):
        trace.flush()
    nodes = []
    for index, length in zip(indices, lengths, strict=True):
        node = trace.expr(index)
        least = -length * may_wrap
        if index.numel() and not index.is_cpu:
            # As in PyTorch's own kernels, the GPU checks, and nothing waits for it.
            first, last = index.aminmax()
            torch._assert_async((first >= least) & (last < length), "an index is out of range")
            low, high = least, 0
        else:
            low, high = map(int, index.aminmax()) if index.numel() else (0, 0)
        if low < least or high >= length:
            raise Unsupported
        nodes.append(indexing.wrapped(node, length) if low < 0 else node)
    return nodes


@whole
def _indexed(trace: TorchTrace, input: Tensor, key: Any) -> Tensor:
    """Tensors that index the leading axes, or one among slices, which all give a row-major result."""
    parts = [
        torch.tensor(it, device=trace.device) if type(it) is list and {*map(type, it)} == {int} else it
        for it in (key if type(key) is tuple else (key,))
    ]
    places = [at for at, it in enumerate(parts) if type(it) is not slice]
    is_plain = all(is_basic(it) and (it.step or 1) > 0 for it in parts if type(it) is slice)
    if not (is_plain and places and len(parts) <= input.dim() and places[-1] - places[0] == len(places) - 1):
        raise Unsupported
    if not all(
        isinstance(parts[at], Tensor) and parts[at].dim() and is_row_major(parts[at]) for at in places
    ):
        raise Unsupported
    nodes = _checked(trace, [parts[at] for at in places], [input.shape[at] for at in places], may_wrap=True)
    parts[places[0] : places[-1] + 1] = nodes
    return trace.tensor(_core.gather(row_major(trace, input), indexing.positions(tuple(input.shape), parts)))


@handles("__getitem__")
def _get(trace: TorchTrace, input: Tensor, key: Any) -> Any:
    return (_view if is_basic(key) else _indexed)(trace, input, key)


@handles("index_select")
@whole
def _index_select(trace: TorchTrace, input: Tensor, dim: int, index: Tensor) -> Tensor:
    axis = axis_of(input.dim(), dim)
    if len((at := _checked(trace, [index], [input.shape[axis]], may_wrap=False)[0]).shape) != 1:
        raise Unsupported
    return trace.tensor(indexing.take(trace.expr(input), at, axis))


@handles("take")
@whole
def _take(trace: TorchTrace, input: Tensor, index: Tensor) -> Tensor:
    (at,) = _checked(trace, [index], [input.numel()], may_wrap=True)
    return trace.tensor(_core.gather(trace.expr(input), at))


def _along(trace: TorchTrace, input: Tensor, dim: int, index: Tensor) -> Expr:
    """The positions of an index that has a value for each element, and may be shorter on the other axes."""
    axis = axis_of(input.dim(), dim)
    (at,) = _checked(trace, [index], [input.shape[axis]], may_wrap=False)
    if any(
        given > length
        for other, (given, length) in enumerate(zip(at.shape, input.shape, strict=True))
        if other != axis
    ):
        raise Unsupported
    return indexing.positions_along(tuple(input.shape), at, axis, at.shape)


@handles("gather")
@whole
def _gather(trace: TorchTrace, input: Tensor, dim: int, index: Tensor) -> Tensor:
    at = _along(trace, input, dim, index)
    return trace.tensor(_core.gather(trace.expr(input), at))


@handles("take_along_dim")
@whole
def _take_along(trace: TorchTrace, input: Tensor, indices: Tensor, dim: int) -> Tensor:
    axis = axis_of(input.dim(), dim)
    if len((at := _checked(trace, [indices], [input.shape[axis]], may_wrap=False)[0]).shape) != input.dim():
        raise Unsupported
    return trace.tensor(indexing.take_along(trace.expr(input), at, axis))


def _added(trace: TorchTrace, input: Tensor, at: Expr, source: Tensor) -> Tensor:
    base, values = alike(trace, input, source)
    if values.shape != at.shape or not is_row_major(input):
        raise Unsupported
    return trace.tensor(indexing.added(base, at, values))


@handles("scatter_add")
@whole
def _scatter_add(trace: TorchTrace, input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    return _added(trace, input, _along(trace, input, dim, index), src)


@handles("index_add")
@whole
def _index_add(trace: TorchTrace, input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    axis = axis_of(input.dim(), dim)
    if len((at := _checked(trace, [index], [input.shape[axis]], may_wrap=False)[0]).shape) != 1:
        raise Unsupported
    return _added(trace, input, indexing.positions(tuple(input.shape), (*[slice(None)] * axis, at)), source)
