"""Times stegun on a GPU beside `torch.special`, `torch.compile` and a device-to-device copy."""

import math
import statistics
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

import stegun
import stegun.torch

COUNT = 2**26
REPEATS = 10


def black_scholes(spot: Tensor, strike: Tensor, years: Tensor) -> Tensor:
    spread = 0.3 * torch.sqrt(years)
    d1 = (torch.log(spot / strike) + 0.065 * years) / spread
    return spot * torch.special.ndtr(d1) - strike * torch.exp(-0.02 * years) * torch.special.ndtr(d1 - spread)


def bias_gelu(x: Tensor, bias: Tensor, scale: Tensor) -> Tensor:
    y = x * scale + bias
    return 0.5 * y * (1 + torch.special.erf(y / math.sqrt(2)))


def censored_likelihood(x: Tensor, mean: Tensor, scale: Tensor) -> Tensor:
    z = (x - mean) / scale
    return torch.where(x > 0.5, -0.5 * z**2 - torch.log(scale), torch.special.log_ndtr(z)).sum()


def negative_binomial(count: Tensor, size: Tensor, p: Tensor) -> Tensor:
    ways = torch.lgamma(count + size) - torch.lgamma(size) - torch.lgamma(count + 1)
    return (ways + size * torch.log1p(-p) + torch.special.xlogy(count, p)).sum()


WORKLOADS = [black_scholes, bias_gelu, censored_likelihood, negative_binomial]


def milliseconds(function: Callable[..., Any], *args: Tensor) -> float:
    """The time of one call on a busy stream, after one that compiles."""
    function(*args)
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    for _ in range(REPEATS):
        function(*args)
    end.record()
    end.synchronize()
    return start.elapsed_time(end) / REPEATS


def one_argument_names() -> list[str]:
    names = [op.name for op in stegun._core.ops() if len(op.params) == 1 and not op.parts]
    return [name for name in names if hasattr(torch.special, name) and name in stegun.torch.__all__]


def main() -> None:
    inputs = [torch.empty(COUNT, device="cuda").uniform_(0.01, 0.99) for _ in range(3)]
    x = inputs[0]
    copy = milliseconds(torch.empty_like(x).copy_, x)
    print(f"\n2^26 f32 elements; a copy takes {copy:.3f} ms ({2e-6 * x.nbytes / copy:.0f} GB/s)")
    print(f"{'':28}{'ms':>8}{'of copy':>10}{'x PyTorch':>11}")
    shares, leads = [], []
    for name in one_argument_names():
        argument = x if name in ("erfinv", "logit", "ndtri") else 10 * x
        ours, theirs = (milliseconds(getattr(it, name), argument) for it in (stegun.torch, torch.special))
        shares.append(copy / ours)
        leads.append(theirs / ours)
        print(f"{name:28}{ours:8.3f}{shares[-1]:10.0%}{leads[-1]:11.2f}", flush=True)
    print(
        f"Geometric mean: {statistics.geometric_mean(shares):.0%} of copy. Least: {min(leads):.2f} x PyTorch."
    )

    print(f"\n{'':28}{'ms':>8}{'x eager':>10}{'x compile':>11}")
    for workload in WORKLOADS:
        versions = (stegun.fuse(workload, strict=True), workload, torch.compile(workload))
        ours, eager, compiled = (milliseconds(version, *inputs) for version in versions)
        print(f"{workload.__name__:28}{ours:8.3f}{eager / ours:10.2f}{compiled / ours:11.2f}", flush=True)
