"""Sums, products, moments, extremes, norms and normalisations along axes."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun._core import Expr, Unsupported
from stegun.fronts.torch.handlers.conversions import name_of, number
from stegun.fronts.torch.handlers.registry import HANDLERS, handles, whole
from stegun.fronts.torch.launch import cast
from stegun.fronts.torch.layout import is_row_major
from stegun.fronts.torch.promotion import floating
from stegun.fronts.torch.trace import TorchTrace
from stegun.ops import exponentials, linalg, moments, ranks, sequences
from stegun.ops.arranging import as_rows, expanded
from stegun.ops.indexing import take_along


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


def _extreme_or_pair(
    name: str, trace: TorchTrace, input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Any = None
) -> Any:
    other = dim if isinstance(dim, Tensor) else other
    if other is not None or dim is None:
        return _extreme(name, trace, input) if other is None else trace.op(f"{name}imum", input, other)
    if type(dim) is not int or not (input.numel() and is_row_major(input)):
        raise Unsupported
    axes = _axes(input, dim)
    rows = as_rows(trace.expr(input), axes)
    places, last = ranks.place_of(name, rows), len(rows.shape) - 1
    # The first extreme takes the whole gradient.
    values = take_along(rows, expanded(places, last), last).reshape(places.shape)
    return getattr(torch.return_types, name)(
        [_kept(trace, it, input, axes, keepdim) for it in (values, places)]
    )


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


@handles("prod")
@whole
def _product(
    trace: TorchTrace, input: Tensor, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Tensor:
    if isinstance(dim, Sequence) or not input.numel():
        raise Unsupported
    axes = _axes(input, dim)
    return _kept(trace, sequences.product(running(trace, input, dtype), axes), input, axes, keepdim)


def _kept(trace: TorchTrace, result: Expr, input: Tensor, axes: Sequence[int], keepdim: bool) -> Tensor:
    return trace.tensor(
        result.reshape([1 if at in axes else it for at, it in enumerate(input.shape)]) if keepdim else result
    )


def running(trace: TorchTrace, input: Tensor, dtype: Any) -> Expr:
    """The input in the dtype that PyTorch sums or multiplies it in."""
    if dtype == torch.bool:
        raise Unsupported
    return trace.operand(input, name_of(dtype or (input.dtype if input.is_floating_point() else torch.int64)))


@handles("nansum")
def _nansum(trace: TorchTrace, input: Tensor, dim: Any = None, keepdim: bool = False) -> Expr:
    x = _floats(trace, input)
    return Expr.apply("select", Expr.apply("isnan", x), 0.0, x).reduce("sum", _axes(input, dim), keepdim)


@handles("nanmean")
def _nanmean(trace: TorchTrace, input: Tensor, dim: Any = None, keepdim: bool = False) -> Expr:
    is_number = Expr.apply("equal", x := _floats(trace, input), x)
    return moments.mean(
        Expr.apply("select", is_number, x, 0.0), _axes(input, dim), keepdim, 0, is_number
    ).cast(x.dtype_name)


def _place_of(name: str, trace: TorchTrace, input: Tensor, dim: Any = None, keepdim: bool = False) -> Tensor:
    if isinstance(dim, Sequence) or not input.numel() or input.dtype == torch.bool:
        raise Unsupported
    axes = _axes(input, dim)
    return _kept(trace, ranks.place_of(name, as_rows(trace.expr(input), axes)), input, axes, keepdim)


for _name in ("min", "max"):
    handles(f"arg{_name}")(whole(partial(_place_of, _name)))


def _vector_norm(trace: TorchTrace, x: Tensor, ord: Any = 2, dim: Any = None, keepdim: bool = False) -> Expr:
    if not x.numel() or (power := number(ord)) < 1:
        raise Unsupported
    return cast(linalg.norm(_floats(trace, x), power, _axes(x, dim), keepdim), x.dtype)


def _linalg_norm(
    trace: TorchTrace, input: Tensor, ord: Any = None, dim: Any = None, keepdim: bool = False
) -> Expr:
    rank = len(_axes(input, dim))
    if not ((ord is None and (dim is None or rank <= 2)) or (ord, rank) == ("fro", 2) or rank == 1):
        raise Unsupported
    return _vector_norm(trace, input, 2 if ord is None or rank == 2 else ord, dim, keepdim)


@handles("norm")
def _norm(
    trace: TorchTrace,
    input: Tensor,
    p: Any = "fro",
    dim: Any = None,
    keepdim: bool = False,
    dtype: Any = None,
) -> Expr:
    if dtype is not None or (p == "fro" and dim is not None and len(_axes(input, dim)) > 2):
        raise Unsupported
    return _vector_norm(trace, input, 2 if p in ("fro", None) else p, dim, keepdim)


HANDLERS[torch.linalg.vector_norm], HANDLERS[torch.linalg.norm] = _vector_norm, _linalg_norm
