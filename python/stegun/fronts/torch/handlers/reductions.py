"""Sums, moments, extremes and normalisations along axes, and products with a vector."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun._core import Expr, Unsupported
from stegun.fronts.torch.handlers.conversions import name_of, number
from stegun.fronts.torch.handlers.registry import handles
from stegun.fronts.torch.launch import cast
from stegun.fronts.torch.promotion import floating
from stegun.fronts.torch.trace import TorchTrace, broadcasting
from stegun.ops import exponentials, moments


def _axes(input: Tensor, dim: Any) -> list[int]:
    rank = input.dim()
    given = list(dim or range(rank)) if isinstance(dim, Sequence | None) else [dim]
    # A tensor with no axes may be reduced along its first.
    bound = max(rank, 1)
    if not all(type(axis) is int and -bound <= axis < bound for axis in given):
        raise Unsupported
    axes = sorted({axis % bound for axis in given})
    if len(axes) < len(given):
        raise Unsupported
    return axes if rank else []


def _floats(trace: TorchTrace, input: Tensor, dtype: torch.dtype | None = None) -> Expr:
    if not (dtype := dtype or input.dtype).is_floating_point:
        raise Unsupported
    return trace.operand(input, name_of(dtype))


@handles("sum")
def _sum(
    trace: TorchTrace, input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Expr:
    dtype = dtype or (input.dtype if input.is_floating_point() else torch.int64)
    return trace.operand(input, name_of(dtype)).reduce("sum", _axes(input, dim), keepdim)


@handles("mean")
def _mean(
    trace: TorchTrace, input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Expr:
    x = _floats(trace, input, dtype)
    return moments.mean(x, _axes(input, dim), keepdim).cast(x.dtype_name)


def _spread(
    measure: Callable[..., Expr],
    trace: TorchTrace,
    input: Tensor,
    dim: Any = None,
    unbiased: bool = True,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Expr:
    axes, correction = _axes(input, dim), int(unbiased) if correction is None else number(correction)
    if math.prod(input.shape[axis] for axis in axes) <= correction:
        raise Unsupported  # PyTorch warns.
    return cast(measure(_floats(trace, input), axes, keepdim, correction), input.dtype)


handles("var")(partial(_spread, moments.variance))
handles("std")(partial(_spread, moments.deviation))


def _extreme(name: str, trace: TorchTrace, input: Tensor, dim: Any = None, keepdim: bool = False) -> Expr:
    axes = _axes(input, dim)
    if not all(input.shape[axis] for axis in axes):
        raise Unsupported
    return trace.expr(input).reduce(name, axes, keepdim)


def _extreme_or_pair(name: str, trace: TorchTrace, input: Tensor, other: Any = None) -> Expr:
    if other is not None and not isinstance(other, Tensor):
        raise Unsupported  # Indices are wanted.
    return _extreme(name, trace, input) if other is None else trace.op(f"{name}imum", input, other)


def _truth(name: str, trace: TorchTrace, input: Tensor, dim: Any = None, keepdim: bool = False) -> Expr:
    if input.dtype != torch.bool or dim in ((), []):
        raise Unsupported
    if input.numel():
        return _extreme(name, trace, input, dim, keepdim)
    shape = trace.expr(input).reduce("sum", _axes(input, dim), keepdim).shape
    return Expr.number(name == "min", "bool").broadcast_to(shape)


for _name, _logical in (("min", "all"), ("max", "any")):
    handles(f"a{_name}")(partial(_extreme, _name))
    handles(_name)(partial(_extreme_or_pair, _name))
    handles(f"{_logical} _is_{_logical}_true")(partial(_truth, _name))


@handles("logsumexp")
def _logsumexp(trace: TorchTrace, input: Tensor, dim: Any, keepdim: bool = False) -> Expr:
    axes = _axes(input, dim)
    # How often autograd will differentiate it is not known.
    total = cast(exponentials.logsumexp(trace.expr(input), axes, 1), floating(input.dtype))
    return total if keepdim else total.reshape([it for at, it in enumerate(input.shape) if at not in axes])


def _normalised(
    formula: Callable[..., Expr],
    trace: TorchTrace,
    input: Tensor,
    dim: int,
    dtype: Any = None,
    _stacklevel: int = 0,
) -> Expr:
    if type(dim) is not int:
        raise Unsupported
    x = _floats(trace, input, dtype)
    return formula(x, _axes(input, dim)).cast(x.dtype_name)


handles("softmax")(partial(_normalised, exponentials.softmax))
handles("log_softmax")(partial(_normalised, partial(exponentials.log_softmax, spares_finite=False)))


@handles("matmul __matmul__")
def _product(trace: TorchTrace, input: Tensor, other: Tensor) -> Expr:
    """A product with a vector. One of two matrices is quicker in PyTorch."""
    left, right = trace.expr(input), trace.expr(other)
    if 1 not in (input.dim(), other.dim()) or input.dtype != other.dtype or input.dtype == torch.bool:
        raise Unsupported
    if torch._C._is_any_autocast_enabled():
        raise Unsupported
    product = broadcasting(left.dot, right)
    for tensor, partner in ((input, right), (other, left)):
        # A stack of matrices may be copied into one, and the copy saved.
        if partner.varies and input.dim() <= 2:
            trace.note_saved(tensor)
    return product


def _of_ranks(ranks: tuple[int, int], trace: TorchTrace, input: Tensor, other: Tensor) -> Expr:
    if (input.dim(), other.dim()) != ranks:
        raise Unsupported
    return _product(trace, input, other)


handles("dot")(partial(_of_ranks, (1, 1)))
handles("mv")(partial(_of_ranks, (2, 1)))
