"""Sums, moments and extremes along axes."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun.torch._handlers.registry import handles
from stegun.torch._promotion import widened
from stegun.torch._trace import Pending, Trace


def _axes(input: Tensor, dim: Any) -> list[int]:
    rank = input.dim()
    axes = list(dim or range(rank)) if isinstance(dim, Sequence | None) else [dim]
    if not all(type(axis) is int and -rank <= axis < rank for axis in axes):
        raise ValueError("no such axis")
    return [axis % rank for axis in axes]


def _reduce(name: str, trace: Trace, input: Tensor, dim: Any = None, keepdim: bool = False) -> Pending:
    axes = _axes(input, dim)
    return trace.emit(lambda node: node.reduce(name, axes, keepdim), [input], input.dtype)


@handles("sum")
def _sum(
    trace: Trace, input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Pending:
    dtype = dtype or (input.dtype if input.is_floating_point() else torch.int64)
    return _reduce("sum", trace, trace.convert(input, dtype), dim, keepdim)


@handles("mean")
def _mean(
    trace: Trace, input: Tensor, dim: Any = None, keepdim: bool = False, *, correction: float = 0
) -> Tensor:
    if not input.is_floating_point():
        raise TypeError("integers")
    count = max(0, math.prod(input.shape[axis] for axis in _axes(input, dim)) - correction)
    total = _sum(trace, input, dim, keepdim, dtype=torch.float64)
    return trace.convert(trace.op("divide", total, count), input.dtype)


@handles("dot matmul __matmul__")
def _dot(trace: Trace, input: Tensor, other: Tensor) -> Tensor:
    if not (isinstance(other, Tensor) and input.dim() == 1):
        raise TypeError("not two vectors")
    if (input.shape, input.dtype) != (other.shape, other.dtype) or input.dtype == torch.bool:
        raise TypeError("the vectors differ")
    wide = trace.convert(input, widened(input.dtype))
    return trace.convert(_reduce("sum", trace, trace.op("multiply", wide, other)), input.dtype)


@handles("var")
def _var(
    trace: Trace,
    input: Tensor,
    dim: Any = None,
    unbiased: bool = True,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    correction = int(unbiased) if correction is None else correction
    wide = trace.convert(input, torch.float64 if input.is_floating_point() else input.dtype)
    squares = trace.op("square", trace.op("subtract", wide, _mean(trace, wide, dim, True)))
    return trace.convert(_mean(trace, squares, dim, keepdim, correction=correction), input.dtype)


def _extreme(name: str, trace: Trace, input: Tensor, other: Any = None) -> Pending:
    if other is not None and not isinstance(other, Tensor):
        raise TypeError("indices are wanted")
    return _reduce(name, trace, input) if other is None else trace.op(f"{name}imum", input, other)


def _truth(name: str, trace: Trace, input: Tensor, dim: Any = None, keepdim: bool = False) -> Pending:
    if input.dtype != torch.bool or dim == ():
        raise TypeError("not bool")
    return _reduce(name, trace, input, dim, keepdim)


handles("std")(lambda trace, *args, **kwargs: trace.op("sqrt", _var(trace, *args, **kwargs)))
for _name, _logical in (("min", "all"), ("max", "any")):
    handles(f"a{_name}")(partial(_reduce, _name))
    handles(_name)(partial(_extreme, _name))
    handles(_logical)(partial(_truth, _name))
