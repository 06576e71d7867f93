"""Scans, differences and sorts."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun._core import Expr, Unsupported
from stegun.fronts.torch.handlers.contractions import alike
from stegun.fronts.torch.handlers.conversions import number
from stegun.fronts.torch.handlers.joins import row_major
from stegun.fronts.torch.handlers.reductions import running
from stegun.fronts.torch.handlers.registry import axis_of, handles, on_cpu, whole
from stegun.fronts.torch.trace import TorchTrace
from stegun.ops import arranging, indexing, ranks, sequences


def _scan(name: str, trace: TorchTrace, input: Tensor, dim: int, *, dtype: Any = None) -> Tensor:
    return trace.tensor(_core.scan(name, running(trace, input, dtype), axis_of(input.dim(), dim)))


handles("cumsum")(whole(partial(_scan, "sum")))
handles("cumprod")(whole(partial(_scan, "product")))


@handles("diff")
def _diff(trace: TorchTrace, input: Tensor, n: int = 1, dim: int = -1) -> Tensor:
    if type(n) is not int or n < 1:
        raise Unsupported
    return trace.tensor(sequences.difference(row_major(trace, input), axis_of(input.dim(), dim), n))


@handles("trapezoid trapz")
@whole
def _trapezoid(trace: TorchTrace, y: Tensor, x: Any = None, *, dx: Any = None, dim: int = -1) -> Tensor:
    heights, axis = row_major(trace, y), axis_of(y.dim(), dim)
    if y.dtype not in (torch.float32, torch.float64) or not (x is None or dx is None) or not y.numel():
        raise Unsupported
    widths = arranging.like(heights, 1 if dx is None else number(dx))
    if x is not None:
        if (knots := alike(trace, x, y)[0]).shape != (y.shape[axis],):
            raise Unsupported
        widths = arranging.along(sequences.difference(knots, 0), axis, y.dim())
    return trace.tensor(sequences.trapezoids(heights, widths, axis).reduce("sum", [axis], False))


def _order(node: Expr, axis: int, descending: bool) -> Expr:
    """Equal elements keep their order, and NaN counts as the largest."""
    rows, last = arranging.as_rows(node, [axis]), len(node.shape) - 1
    if not descending:
        return arranging.moved(ranks.order(rows, True), last, axis)
    backwards = arranging.flipped(ranks.order(arranging.flipped(rows, last), True), last)
    return arranging.moved(node.shape[axis] - 1 - backwards, last, axis)


@handles("argsort")
@on_cpu
def _argsort(
    trace: TorchTrace, input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False
) -> Tensor:
    return trace.tensor(_order(row_major(trace, input), axis_of(input.dim(), dim), descending))


@handles("sort")
@on_cpu
def _sort(
    trace: TorchTrace, input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False
) -> Any:
    node, axis = row_major(trace, input), axis_of(input.dim(), dim)
    order = _order(node, axis, descending)
    return torch.return_types.sort(
        (trace.tensor(indexing.take_along(node, order, axis)), trace.tensor(order))
    )
