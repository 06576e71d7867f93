"""The losses and the normalisation of `torch.nn.functional`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from stegun._core import Expr, Unsupported
from stegun.fronts.torch.handlers.conversions import number
from stegun.fronts.torch.handlers.elementwise import wide
from stegun.fronts.torch.handlers.registry import HANDLERS
from stegun.fronts.torch.launch import cast
from stegun.fronts.torch.trace import TorchTrace, broadcasting
from stegun.ops import moments

op = Expr.apply

# PyTorch's cross-entropy bounds its logarithms by the first, and the divisor of its slope by the second.
_LEAST_LOG, _LEAST_VARIANCE = -100.0, 1e-12


def _beside(trace: TorchTrace, input: Tensor, other: Any) -> Expr:
    """An operand that has the input's dtype, and broadcasts to its shape."""
    if getattr(other, "dtype", None) != input.dtype or torch._C._is_any_autocast_enabled():
        raise Unsupported
    return broadcasting(Expr.broadcast_to, wide(trace, other), input.shape)


def _cross_entropy(trace: TorchTrace, p: Expr, target: Expr) -> Expr:
    shares = (op("equal", op("clamp", it, 0.0, 1.0), it) for it in (p, target))
    if not trace.compute([op("logical_and", *shares).reduce("min", range(len(p.shape)), False)], [None])[0]:
        raise Unsupported  # PyTorch refuses them.

    def entropy(p: Expr) -> Expr:
        logs = [op("maximum", it, _LEAST_LOG) for it in (op("log", p), op("log1p", -p))]
        return (target - 1) * logs[1] - target * logs[0]

    fixed = p.detached()
    saturated = entropy(fixed) + (p - fixed) * ((fixed - target.detached()) / _LEAST_VARIANCE)
    return op("select", op("less", p * (1 - p), _LEAST_VARIANCE), saturated, entropy(p))


def _entropy_of_logits(trace: TorchTrace, x: Expr, target: Expr, pos_weight: Expr | float = 1.0) -> Expr:
    return (target - 1) * op("log_expit", -x) - target * pos_weight * op("log_expit", x)


def _loss(
    formula: Callable[..., Expr],
    trace: TorchTrace,
    input: Tensor,
    target: Tensor,
    *,
    size_average: None = None,
    reduce: None = None,
    reduction: str = "mean",
    weight: Any = None,
    pos_weight: Any = None,
) -> Expr:
    x, goal = wide(trace, input), _beside(trace, input, target)
    if (size_average, reduce) != (None, None) or target.shape != input.shape or not x.size:
        raise Unsupported
    given = [None if it is None else _beside(trace, input, it) for it in (weight, pos_weight)]
    if any(it is not None and it.varies for it in given):
        raise Unsupported  # PyTorch has no derivative in those.
    losses = formula(trace, x, goal, *filter(None, given[1:]))
    if given[0] is not None:
        if formula not in (_cross_entropy, _entropy_of_logits):
            raise Unsupported  # The others divide by the weights' sum.
        losses = losses * given[0]
    axes = range(len(x.shape))
    if reduction == "mean":
        return cast(moments.mean(losses, axes, False), input.dtype)
    if reduction not in ("none", "sum"):
        raise Unsupported
    return cast(losses if reduction == "none" else losses.reduce("sum", axes, False), input.dtype)


def _layer_norm(
    trace: TorchTrace,
    input: Tensor,
    normalized_shape: Any,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-5,
) -> Tensor:
    if not isinstance(normalized_shape, list | tuple) or not (shape := tuple(normalized_shape)):
        raise Unsupported
    x, factors = _beside(trace, input, input), [it for it in (weight, bias) if it is not None]
    if (
        not x.size
        or x.shape[-len(shape) :] != shape
        or any(getattr(it, "shape", 0) != shape for it in factors)
    ):
        raise Unsupported
    axes = range(len(x.shape) - len(shape), len(x.shape))
    scale = 1 / op("sqrt", moments.variance(x, axes, True) + number(eps))
    y = ((x.cast("float64") - moments.mean(x, axes, True)) * scale).cast(x.dtype_name)
    y = y if weight is None else y * _beside(trace, input, weight)
    return trace.tensor(cast(y if bias is None else y + _beside(trace, input, bias), input.dtype))


HANDLERS[functional.mse_loss] = partial(_loss, lambda trace, x, target: op("square", x - target))
HANDLERS[functional.l1_loss] = partial(_loss, lambda trace, x, target: op("absolute", x - target))
HANDLERS[functional.binary_cross_entropy] = partial(_loss, _cross_entropy)
HANDLERS[functional.binary_cross_entropy_with_logits] = partial(_loss, _entropy_of_logits)
HANDLERS[functional.layer_norm] = _layer_norm
