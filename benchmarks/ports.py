"""The workloads in JAX and PyTorch: the same source, with `np`, `special` and `stats` bound to theirs."""

import math
from collections.abc import Callable
from types import FunctionType, SimpleNamespace
from typing import Any

import jax
import jax.scipy.special
import jax.scipy.stats
import torch

from . import workloads

Function = Callable[..., Any]


def _ported(function: Any, np: Any, special: Any, stats: Any) -> Function:
    def saturation_pressure(celsius: Any) -> Any:
        """Neither compiler takes masked assignment."""
        frozen, liquid = 22.46 * celsius / (272.62 + celsius), 17.62 * celsius / (243.12 + celsius)
        return 6.112 * np.exp(np.where(celsius < 0, frozen, liquid))

    names = {"np": np, "special": special, "stats": stats, "_saturation_pressure": saturation_pressure}
    return FunctionType(function.__code__, vars(workloads) | names, None, function.__defaults__)


def in_jax(function: Function) -> Function:
    special = SimpleNamespace(**vars(jax.scipy.special), log_expit=jax.nn.log_sigmoid)
    return _ported(function, jax.numpy, special, jax.scipy.stats)


def _taking_numbers(function: Function) -> Function:
    """PyTorch's functions want tensors where NumPy's take numbers and booleans too."""

    def real(value: Any) -> Any:
        return value.double() if isinstance(value, torch.Tensor) else torch.tensor(value, dtype=torch.float64)

    return lambda *args: function(*[real(value) for value in args])


def _namespace(module: Any, names: str, **others: Any) -> SimpleNamespace:
    return SimpleNamespace(
        **{name: _taking_numbers(getattr(module, name)) for name in names.split()}, **others
    )


_TORCH_NP = _namespace(
    torch,
    "arctan2 clip cos exp expm1 hypot log logaddexp maximum sin sqrt sum",
    asarray=lambda x: x,
    dot=torch.matmul,
    mod=torch.remainder,
    newaxis=None,
    pi=math.pi,
    where=torch.where,
)
_TORCH_SPECIAL = _namespace(
    torch.special,
    "erfc gammainc gammaln i0e ndtr ndtri xlog1py xlogy",
    log_expit=torch.nn.functional.logsigmoid,
    log_softmax=lambda x: torch.log_softmax(x, 0),
    logsumexp=lambda x, axis, keepdims: torch.logsumexp(x, axis, keepdims),
)
_TORCH_NORM = SimpleNamespace(
    cdf=_TORCH_SPECIAL.ndtr,
    ppf=_TORCH_SPECIAL.ndtri,
    sf=lambda x, loc, scale: torch.special.ndtr((loc - x) / scale),
    logpdf=lambda x, loc, scale: -(((x - loc) / scale) ** 2) / 2 - torch.log(scale * math.sqrt(math.tau)),
)


def in_torch(function: Function) -> Function:
    return _ported(function, _TORCH_NP, _TORCH_SPECIAL, SimpleNamespace(norm=_TORCH_NORM))
