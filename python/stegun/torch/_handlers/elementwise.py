"""Operators, element-wise functions and activations."""

import math
from functools import partial
from typing import Any

import torch
from torch import Tensor

from stegun.torch import _operator
from stegun.torch._calling import check_order
from stegun.torch._handlers.registry import HANDLERS, handles
from stegun.torch._promotion import OPS, floating, promote, widened
from stegun.torch._trace import Pending, Trace


def _plain_op(name: str, trace: Trace, *operands: Any) -> Pending:
    if (order := OPS[name].order) is not None and order < len(operands):
        check_order(name, operands[order])
    return trace.op(name, *operands)


def _float_op(name: str, trace: Trace, *operands: Any) -> Pending:
    """An op whose integer form differs from PyTorch's, which raises on a division by zero."""
    if not promote(operands).is_floating_point:
        raise TypeError("integers")
    return trace.op(name, *operands)


# The table's names are PyTorch's too, but for the further ones here and the handlers below.
_OTHER_NAMES = {
    "absolute": "abs __abs__",
    "negative": "neg __neg__",
    "multiply": "mul",
    "equal": "eq __eq__",
    "not_equal": "ne __ne__",
    "less": "lt __lt__",
    "less_equal": "le __le__",
    "greater": "gt __gt__",
    "greater_equal": "ge __ge__",
    "bitwise_and": "__and__ __rand__",
    "bitwise_or": "__or__ __ror__",
    "bitwise_xor": "__xor__ __rxor__",
    "invert": "bitwise_not __invert__",
    "trunc": "fix",
    "gammaln": "lgamma",
    "multigammaln": "mvlgamma",
    "gammainc": "igamma",
    "gammaincc": "igammac",
    "arctan2": "atan2",
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
# PyTorch means something else by these.
_FALSE_FRIENDS = {"equal", "select", "positive", "clamp", "logit"}
for _name, _op in OPS.items():
    _own = "" if _name in _FALSE_FRIENDS else _name
    _is_division = _name in ("floor_divide", "remainder", "fmod")
    handles(f"{_own} {_OTHER_NAMES.get(_name, '')}")(
        partial(_float_op if _is_division else _plain_op, _op.name)
    )
handles("__floordiv__")(partial(_float_op, "floor_divide"))
handles("__mod__")(partial(_float_op, "remainder"))
handles("__rdiv__ __rtruediv__")(lambda trace, a, b: trace.op("divide", b, a))
handles("__rsub__ rsub")(lambda trace, a, b: trace.op("subtract", b, a))
handles("__rpow__")(lambda trace, a, b: _power(trace, b, a))
handles("rsqrt")(lambda trace, x: trace.op("reciprocal", trace.op("sqrt", x)))
handles("reciprocal")(lambda trace, x: trace.op("reciprocal", trace.convert(x, floating(x.dtype))))
handles("sign")(lambda trace, x: trace.op("select", trace.op("isnan", x), 0, trace.op("sign", x)))
handles("logsigmoid")(lambda trace, x: trace.op("log_expit", x))
HANDLERS[Tensor.polygamma] = lambda trace, x, n: _plain_op("polygamma", trace, n, x)


def _apply(trace: Trace, name: str, tensors: list[Tensor], dtype: torch.dtype, path: list[int]) -> Pending:
    if path:
        raise TypeError("a backward pass is running")
    return trace.emit(lambda *nodes: _operator.build(name, nodes, dtype, path), tensors, dtype)


HANDLERS[_operator.operator] = _apply


def _scaled(name: str, trace: Trace, input: Tensor, other: Any, *, alpha: float = 1) -> Pending:
    if alpha != 1:
        other = trace.op("multiply", other, alpha) if isinstance(other, Tensor) else other * alpha
    return trace.op(name, input, other)


handles("add")(partial(_scaled, "add"))
handles("sub subtract")(partial(_scaled, "subtract"))


@handles("div divide true_divide __truediv__")
def _divide(trace: Trace, input: Tensor, other: Any, *, rounding_mode: str | None = None) -> Pending:
    if rounding_mode is not None:
        raise TypeError("rounding")
    return trace.op("divide", input, other)


@handles("pow __pow__")
def _power(trace: Trace, input: Any, exponent: Any) -> Pending:
    if type(exponent) in (int, float) and isinstance(input, Tensor):
        x = trace.convert(input, promote([input, exponent]))
        if exponent in (2, 3):
            square = trace.op("square", x)
            return square if exponent == 2 else trace.op("multiply", square, x)
        if exponent == 0.5:
            return trace.op("sqrt", x)
    return _float_op("power", trace, input, exponent)


@handles("where")
def _where(trace: Trace, condition: Tensor, input: Any, other: Any) -> Pending:
    if getattr(condition, "dtype", None) != torch.bool:
        raise TypeError("the condition is not bool")
    return trace.op("select", condition, input, other)


HANDLERS[Tensor.where] = lambda trace, input, condition, other: _where(trace, condition, input, other)


@handles("masked_fill")
def masked_fill(trace: Trace, input: Tensor, mask: Tensor, value: Any) -> Pending:
    result = _where(trace, mask, value, input)
    if result.dtype != input.dtype or getattr(value, "ndim", 0):
        raise TypeError("the value does not fit")
    return result


@handles("nan_to_num")
def _nan_to_num(
    trace: Trace,
    input: Tensor,
    nan: float | None = None,
    posinf: float | None = None,
    neginf: float | None = None,
) -> Pending:
    limits = torch.finfo(input.dtype)
    result = trace.op("select", trace.op("isnan", input), float(nan or 0), input)
    for infinity, value, default in ((math.inf, posinf, limits.max), (-math.inf, neginf, limits.min)):
        is_replaced = trace.op("equal", input, infinity)
        result = trace.op("select", is_replaced, default if value is None else float(value), result)
    return result


@handles("relu")
def _relu(trace: Trace, input: Tensor, inplace: bool = False) -> Pending:
    if inplace:
        raise TypeError("in place")
    return trace.op("select", trace.op("less_equal", input, 0), 0, input)


@handles("silu")
def _silu(trace: Trace, input: Tensor, inplace: bool = False) -> Pending:
    if inplace:
        raise TypeError("in place")
    return _float_op("multiply", trace, input, trace.op("expit", input))


@handles("gelu")
def _gelu(trace: Trace, input: Tensor, approximate: str = "none") -> Tensor:
    x = trace.convert(input, widened(input.dtype))
    if approximate == "none":
        gate = _float_op("ndtr", trace, x)
    elif approximate == "tanh":
        # (1 + tanh u) / 2 is expit(2u), which does not cancel.
        scale = math.sqrt(8 / math.pi)
        factor = trace.op("add", trace.op("multiply", _float_op("square", trace, x), 0.044715 * scale), scale)
        gate = trace.op("expit", trace.op("multiply", x, factor))
    else:
        raise ValueError("no such approximation")
    return trace.convert(trace.op("multiply", x, gate), input.dtype)


@handles("softplus")
def _softplus(trace: Trace, input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Pending:
    scaled = trace.op("multiply", input, -beta)
    smooth = trace.op("divide", _float_op("log_expit", trace, scaled), -beta)
    return trace.op("select", trace.op("less", scaled, -threshold), input, smooth)
