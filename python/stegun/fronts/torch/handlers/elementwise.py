"""Operators and element-wise functions."""

import math
import sys
from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun import _core
from stegun._core import Expr, Unsupported
from stegun.fronts.torch.handlers.conversions import filling, number
from stegun.fronts.torch.handlers.registry import HANDLERS, handles
from stegun.fronts.torch.launch import NAMES, cast
from stegun.fronts.torch.promotion import OPS, floating, holds, widened
from stegun.fronts.torch.trace import TorchTrace, broadcasting
from stegun.ops import elementwise

op = Expr.apply

# PyTorch refuses an order below these.
_LEAST_ORDER = {"polygamma": 0, "multigammaln": 1}


def wide(trace: TorchTrace, input: Any) -> Expr:
    """A tensor of floats, in the dtype that it computes in."""
    if not (isinstance(input, Tensor) and input.is_floating_point()):
        raise Unsupported
    return cast(trace.expr(input), widened(input.dtype))


def _plain_op(name: str, trace: TorchTrace, *operands: Any) -> Expr:
    at = OPS[name].order
    is_number = at is not None and at < len(operands) and isinstance(operands[at], int | float)
    if is_number and not _LEAST_ORDER.get(name, -math.inf) <= operands[at or 0] <= _core.MAX_ORDER:
        raise Unsupported
    return trace.op(name, *operands)


def _float_op(name: str, trace: TorchTrace, *operands: Any) -> Expr:
    """An op whose integer form differs from PyTorch's, which raises on a division by zero."""
    dtype, divisor = trace.promote(operands), operands[-1]
    is_safe = name != "power" and type(divisor) is int and divisor > 0 and holds(dtype, divisor)
    if not (dtype.is_floating_point or is_safe):
        raise Unsupported
    return trace.op(name, *operands)


for _op in OPS.values():
    _is_division = _op.name in ("floor_divide", "remainder", "fmod")
    handles(" ".join(_op.torch))(partial(_float_op if _is_division else _plain_op, _op.name))
handles("__rdiv__ __rtruediv__")(lambda trace, a, b: trace.op("divide", b, a))
handles("__rsub__ rsub")(lambda trace, a, b, *, alpha=1: _scaled("subtract", trace, b, a, alpha=alpha))
handles("__rpow__")(lambda trace, a, b: _power(trace, b, a))
handles("mvlgamma")(lambda trace, input, p: _plain_op("multigammaln", trace, input, p))
HANDLERS[Tensor.polygamma] = lambda trace, x, n: _plain_op("polygamma", trace, n, x)


@handles("reciprocal")
def _reciprocal(trace: TorchTrace, input: Tensor) -> Expr:
    return op("reciprocal", cast(trace.expr(input), floating(input.dtype)))


@handles("rsqrt")
def _rsqrt(trace: TorchTrace, input: Tensor) -> Expr:
    dtype = floating(input.dtype)
    return cast(op("reciprocal", op("sqrt", cast(trace.expr(input), widened(dtype)))), dtype)


@handles("sign")
def _sign(trace: TorchTrace, input: Tensor) -> Expr:
    if input.dtype == torch.bool:
        return trace.expr(input)
    return op("select", trace.op("isnan", input), 0, trace.op("sign", input))


def _is_bool(value: Any) -> bool:
    return type(value) is bool or getattr(value, "dtype", None) is torch.bool


def _scaled(name: str, trace: TorchTrace, input: Any, other: Any, *, alpha: float = 1) -> Expr:
    if name == "subtract" and (_is_bool(input) or _is_bool(other)):
        raise Unsupported
    if (type(alpha) is int and alpha == 1) or (alpha := number(alpha)) == 1:
        return trace.op(name, input, other)
    dtype = trace.promote([input, other])
    if not (dtype.is_floating_point or (type(alpha) is int and holds(dtype, alpha))):
        raise Unsupported
    a, b, factor = (trace.operand(it, NAMES[widened(dtype)]) for it in (input, other, alpha))
    return cast(broadcasting(op, name, a, b * factor), dtype)


handles(" ".join(OPS["add"].torch))(partial(_scaled, "add"))
handles(" ".join(OPS["subtract"].torch))(partial(_scaled, "subtract"))


@handles(" ".join(OPS["divide"].torch))
def _divide(trace: TorchTrace, input: Tensor, other: Any, *, rounding_mode: str | None = None) -> Expr:
    if rounding_mode is not None:
        raise Unsupported
    return trace.op("divide", input, other)


@handles(" ".join(OPS["power"].torch))
def _power(trace: TorchTrace, input: Any, exponent: Any) -> Expr:
    dtype = trace.promote([input, exponent])
    if dtype.is_floating_point or type(exponent) is not int or exponent not in (2, 3):
        return _float_op("power", trace, input, exponent)
    x = trace.operand(input, NAMES[dtype])
    return x * x if exponent == 2 else x * x * x


@handles("lerp")
def _lerp(trace: TorchTrace, input: Tensor, end: Tensor, weight: Any) -> Expr:
    a, b = wide(trace, input), wide(trace, end)
    if any(getattr(it, "dtype", input.dtype) != input.dtype for it in (end, weight)):
        raise Unsupported
    share, gap = trace.operand(weight, a.dtype_name), broadcasting(op, "subtract", b, a)
    rise, fall = (broadcasting(op, "multiply", gap, it) for it in (share, 1 - share))
    return cast(op("select", op("less", op("absolute", share), 0.5), a + rise, b - fall), input.dtype)


@handles("isclose")
def _is_close(
    trace: TorchTrace,
    input: Tensor,
    other: Tensor,
    rtol: float = 1e-5,
    atol: float = 1e-8,
    equal_nan: bool = False,
) -> Expr:
    a, b = wide(trace, input), wide(trace, other)
    if (
        equal_nan
        or other.dtype != input.dtype
        or input.element_size() < 4
        or min(number(rtol), number(atol)) < 0
    ):
        raise Unsupported
    gap = op("absolute", broadcasting(op, "subtract", a, b))
    is_near = op("logical_and", op("isfinite", gap), op("less_equal", gap, op("absolute", b * rtol) + atol))
    return op("logical_or", op("equal", a, b), is_near)


def _mask(trace: TorchTrace, mask: Any) -> Expr:
    if not (isinstance(mask, Tensor) and mask.dtype == torch.bool):
        raise Unsupported
    return trace.expr(mask)


@handles("where")
def _where(trace: TorchTrace, condition: Tensor, input: Any, other: Any) -> Expr:
    dtype = trace.promote([input, other])
    return broadcasting(
        op, "select", _mask(trace, condition), *(filling(trace, it, dtype) for it in (input, other))
    )


HANDLERS[Tensor.where] = lambda trace, input, condition, other: _where(trace, condition, input, other)


@handles("masked_fill")
def masked_fill(trace: TorchTrace, input: Tensor, mask: Tensor, value: Any) -> Expr:
    if getattr(value, "ndim", 0):
        raise Unsupported
    return broadcasting(
        op, "select", _mask(trace, mask), filling(trace, value, input.dtype), trace.expr(input)
    )


@handles("nan_to_num")
def _nan_to_num(
    trace: TorchTrace,
    input: Tensor,
    nan: float | None = None,
    posinf: float | None = None,
    neginf: float | None = None,
) -> Expr:
    if not input.is_floating_point():
        return trace.expr(input)
    most = torch.finfo(input.dtype).max
    pairs = ((nan, 0.0), (posinf, most), (neginf, -most))
    return elementwise.nan_to_num(
        trace.expr(input), *(usual if it is None else number(it) for it, usual in pairs)
    )


@handles("round")
def _round(trace: TorchTrace, input: Tensor, *, decimals: int = 0) -> Expr:
    if abs(number(decimals)) > sys.float_info.max_10_exp:
        raise Unsupported
    if not (input.is_floating_point() or input.dtype == torch.bool or decimals):
        return trace.expr(input)
    return cast(elementwise.round_to(wide(trace, input), decimals), input.dtype)


def limited_logit(x: Expr, low: Expr | float, high: Expr | float) -> Expr:
    # This is not `clamp`: when eps is above 1/2, an x below it stays at eps.
    return op("logit", op("select", op("less", x, low), low, op("select", op("greater", x, high), high, x)))


@handles("logit")
def _logit(trace: TorchTrace, input: Tensor, eps: float | None = None) -> Expr:
    if eps is None or not (eps := number(eps)) >= 0:
        return trace.op("logit", input)
    dtype = floating(input.dtype)
    return cast(limited_logit(cast(trace.expr(input), widened(dtype)), eps, 1.0 - eps), dtype)


@handles("clamp clip")
def _clamp(trace: TorchTrace, input: Tensor, min: Any = None, max: Any = None) -> Expr:
    bounds = [bound for bound in (min, max) if bound is not None]
    dtype = trace.promote([input, *bounds])
    if not bounds or dtype == torch.bool:
        raise Unsupported
    name = "minimum" if min is None else "maximum" if max is None else "clamp"
    return broadcasting(op, name, *(filling(trace, it, dtype) for it in (input, *bounds)))


handles("clamp_min")(lambda trace, input, min: _clamp(trace, input, min))
handles("clamp_max")(lambda trace, input, max: _clamp(trace, input, None, max))
