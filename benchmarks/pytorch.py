"""Small calls and training steps on tensors, beside PyTorch's eager mode. In seconds."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

import stegun
import stegun.torch

from .timing import race

SMALL, ROWS = 16, 256


def tobit(weights: Tensor, log_scale: Tensor, x: Tensor, y: Tensor) -> Tensor:
    z = (y - x @ weights) / log_scale.exp()
    inside = -0.5 * z**2 - log_scale - 0.5 * math.log(2 * math.pi)
    return -torch.where(y > 0, inside, torch.special.log_ndtr(z)).mean()


def von_mises(weights: Tensor, log_scale: Tensor, x: Tensor, y: Tensor) -> Tensor:
    concentration = log_scale.exp()
    return (torch.special.i0e(concentration).log() - concentration * (torch.cos(y - x @ weights) - 1)).mean()


def gelu_network(first: Tensor, second: Tensor, x: Tensor, y: Tensor) -> Tensor:
    hidden = x @ first
    hidden = 0.5 * hidden * (1 + torch.erf(hidden / math.sqrt(2)))
    return functional.mse_loss(hidden @ second, y)


def formula(x: Tensor) -> Tensor:
    return torch.exp(-0.5 * x * x) * torch.special.erfcx(x) + 1


def _step(loss: Callable[..., Tensor], *shapes: tuple[int, ...]) -> Callable[[], Any]:
    parameters = [(0.1 * torch.randn(shape)).requires_grad_() for shape in shapes]
    x, y = torch.randn(ROWS, 8), torch.randn(ROWS).relu()
    return lambda: torch.autograd.grad(loss(*parameters, x, y), parameters)


def calls() -> dict[str, list[Callable[[], Any]]]:
    """Each in stegun, and in PyTorch."""
    x, fronts = torch.rand(SMALL), (stegun.torch, torch.special)
    varying = x.clone().requires_grad_()
    steps: dict[Callable[..., Tensor], list[tuple[int, ...]]] = {
        tobit: [(8,), ()],
        von_mises: [(8,), ()],
        gelu_network: [(8, 256), (256,)],
    }
    return {
        "`erf`": [partial(it.erf, x) for it in fronts],
        "`erf`, recording its gradient": [partial(it.erf, varying) for it in fronts],
        "`xlogy`": [partial(it.xlogy, x, x) for it in fronts],
        "`softmax`": [partial(it.softmax, x, 0) for it in fronts],
        "Six ops under `fuse`": [partial(it, x) for it in (stegun.fuse(formula, strict=True), formula)],
        **{
            f"A training step of `{loss.__name__}`": [
                _step(it, *shapes) for it in (stegun.fuse(loss, strict=True), loss)
            ]
            for loss, shapes in steps.items()
        },
    }


def measure() -> dict[str, Any]:
    return {name: race({"stegun": ours, "PyTorch": theirs}, 0.05) for name, (ours, theirs) in calls().items()}
