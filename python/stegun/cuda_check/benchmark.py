"""Times stegun on a GPU beside PyTorch, `torch.compile` and a device-to-device copy."""

import math
import statistics
import time
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

import stegun
import stegun.torch

COUNT, SMALL = 2**26, 1000
ROUNDS, REPEATS = 5, 10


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


def grouped_likelihood(x: Tensor, effects: Tensor, groups: Tensor) -> Tensor:
    return torch.special.log_ndtr(x - effects[groups]).sum()


def survival(x: Tensor, rate: Tensor, step: Tensor) -> Tensor:
    return torch.exp(-(torch.special.expit(x) * rate * step).view(-1, 4096).cumsum(1))


WORKLOADS = [black_scholes, bias_gelu, censored_likelihood, negative_binomial, grouped_likelihood, survival]


def milliseconds(function: Callable[..., Any], *args: Tensor) -> float:
    """The median time of one call on a busy stream, after one that compiles."""

    def timed() -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(REPEATS):
            function(*args)
        torch.cuda.synchronize()
        return 1e3 * (time.perf_counter() - start) / REPEATS

    function(*args)
    return statistics.median(timed() for _ in range(ROUNDS))


def uniform(count: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.empty(count, dtype=dtype, device="cuda").uniform_(0.01, 0.99)


def one_argument_names() -> list[str]:
    names = [op.name for op in stegun._core.ops() if len(op.params) == 1 and not op.parts]
    return [name for name in names if hasattr(torch.special, name) and name in stegun.torch.__all__]


def functions(dtype: torch.dtype) -> dict[str, Any]:
    """The times of a copy, and of each function in stegun and in PyTorch."""
    x, rows = uniform(COUNT, dtype), {}
    for name in one_argument_names():
        argument = x if name in ("erfinv", "logit", "ndtri") else 10 * x
        rows[name] = [milliseconds(getattr(it, name), argument) for it in (stegun.torch, torch.special)]
    return {"copy": milliseconds(torch.empty_like(x).copy_, x), "rows": rows}


def with_gradient(function: Callable[..., Tensor]) -> Callable[..., Any]:
    def step(first: Tensor, second: Tensor, third: Tensor) -> Any:
        value = function(first, second := second.detach().requires_grad_(), third)
        return torch.autograd.grad(value, second, value.detach())

    return step


def formula(workload: Callable[..., Tensor], count: int, *, is_differentiated: bool = False) -> list[float]:
    """Its times under `fuse`, in eager mode and under `torch.compile`."""
    inputs = [uniform(count) for _ in range(3)]
    if workload is grouped_likelihood:
        inputs[1:] = uniform(SMALL), torch.randint(SMALL, (count,), device="cuda")
    versions = (stegun.fuse(workload, strict=True), workload, torch.compile(workload, dynamic=False))
    return [milliseconds(with_gradient(it) if is_differentiated else it, *inputs) for it in versions]


def measure() -> dict[str, Any]:
    return {
        "machine": f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}",
        "functions": {"f32": functions(torch.float32), "f64": functions(torch.float64)},
        "formulas": {
            "value": {it.__name__: formula(it, COUNT) for it in WORKLOADS},
            "value and gradient": {
                it.__name__: formula(it, COUNT, is_differentiated=True) for it in WORKLOADS
            },
            f"{SMALL:,} elements": {black_scholes.__name__: formula(black_scholes, SMALL)},
        },
    }


def show(results: dict[str, Any]) -> None:
    for dtype, table in results["functions"].items():
        print(f"\n{f'2^26 {dtype}; a copy takes':28}{table['copy']:8.3f} ms{'of copy':>8}{'x PyTorch':>11}")
        for name, (ours, theirs) in table["rows"].items():
            print(f"{name:28}{ours:8.3f}{table['copy'] / ours:11.0%}{theirs / ours:11.2f}")
    for title, rows in results["formulas"].items():
        print(f"\n{title:28}{'ms':>8}{'x eager':>11}{'x compile':>11}")
        for name, (ours, eager, compiled) in rows.items():
            print(f"{name:28}{ours:8.3f}{eager / ours:11.2f}{compiled / ours:11.2f}")
