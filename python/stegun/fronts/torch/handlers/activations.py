"""The element-wise functions of `torch.nn.functional`."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from torch import Tensor

from stegun._core import Expr, Unsupported
from stegun.fronts.torch.handlers.conversions import number
from stegun.fronts.torch.handlers.elementwise import wide
from stegun.fronts.torch.handlers.registry import handles
from stegun.fronts.torch.handlers.updates import in_place
from stegun.fronts.torch.launch import cast
from stegun.fronts.torch.trace import TorchTrace

op = Expr.apply


def _saved(trace: TorchTrace, input: Tensor) -> Expr:
    """The input of a function whose backward, in PyTorch, reads that and not the result."""
    if (x := wide(trace, input)).varies:
        trace.note_saved(input)
    return x


def _relu(trace: TorchTrace, input: Tensor) -> Expr:
    if (x := trace.expr(input)).dtype_name == "bool":
        raise Unsupported
    return op("select", op("less_equal", x, 0), 0, x)


def _silu(trace: TorchTrace, input: Tensor) -> Expr:
    x = _saved(trace, input)
    return cast(x * op("expit", x), input.dtype)


def _either_way(
    formula: Callable[..., Expr], trace: TorchTrace, input: Tensor, *, inplace: bool = False, **options: Any
) -> Any:
    return in_place(formula, trace, input, **options) if inplace else formula(trace, input, **options)


handles("relu")(partial(_either_way, _relu))
handles("relu_")(partial(in_place, _relu))
handles("silu")(partial(_either_way, _silu))
handles("logsigmoid")(lambda trace, input: cast(op("log_expit", _saved(trace, input)), input.dtype))


@handles("gelu")
def _gelu(trace: TorchTrace, input: Tensor, approximate: str = "none") -> Expr:
    x = _saved(trace, input)
    if approximate == "none":
        return cast(x * op("ndtr", x), input.dtype)
    if approximate != "tanh":
        raise Unsupported
    # (1 + tanh u) / 2 is expit(2u), which does not cancel.
    scale = math.sqrt(8 / math.pi)
    return cast(x * op("expit", x * (op("square", x) * (0.044715 * scale) + scale)), input.dtype)


@handles("softplus")
def _softplus(trace: TorchTrace, input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Expr:
    x = _saved(trace, input)
    rate, limit = (trace.operand(-number(it), x.dtype_name) for it in (beta, threshold))
    scaled = x * rate
    return cast(op("select", op("less", scaled, limit), x, op("log_expit", scaled) / rate), input.dtype)


def _leaky(trace: TorchTrace, input: Tensor, negative_slope: float = 0.01) -> Expr:
    x = wide(trace, input)
    return cast(op("select", op("greater", x, 0), x, x * number(negative_slope)), input.dtype)


def _elu(trace: TorchTrace, input: Tensor, alpha: float = 1.0) -> Expr:
    x = wide(trace, input)
    return cast(op("select", op("greater", x, 0), x, op("expm1", x) * number(alpha)), input.dtype)


handles("leaky_relu")(partial(_either_way, _leaky))
handles("elu")(partial(_either_way, _elu))
