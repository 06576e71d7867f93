"""The functions that reduce along an axis. Each is fused, computed in float64 and rounded once."""

import operator

import torch
from torch import Tensor

from stegun.core.breaks import Options
from stegun.torch._calling import deliver, takes_synonyms
from stegun.torch._handlers import spells_out
from stegun.torch._operator import apply
from stegun.torch._promotion import floating
from stegun.torch._tracer import run

Axes = int | list[int] | tuple[int, ...]


def _result_dtype(function: str, input: Tensor) -> torch.dtype:
    if not isinstance(input, Tensor) or input.is_complex():
        raise TypeError(
            f"{function} takes a real tensor, not {getattr(input, 'dtype', type(input).__name__)}"
        )
    return floating(input.dtype)


def _exp(x: Tensor) -> Tensor:
    return apply("exp", [x], torch.float64)


def _peak(x: Tensor, dim: Axes) -> Tensor:
    """What to subtract so that no exponential overflows. No result depends on it, so it needs no gradient."""
    return x.detach().amax(dim, keepdim=True) if x.numel() else x.detach().sum(dim, keepdim=True)


def _log_sum(shifted: Tensor, dim: Axes) -> Tensor:
    # Taking the 1 of each largest term out of the sum keeps a tiny remainder.
    is_peak = (shifted == 0).double()
    rest = (_exp(shifted) - is_peak).sum(dim, keepdim=True)
    return apply("log1p", [rest + (is_peak.sum(dim, keepdim=True) - 1)], torch.float64)


def _logsumexp(x: Tensor, dim: Axes, keepdim: bool, dtype: torch.dtype) -> Tensor:
    x = x.double()
    peak = _peak(x, dim).nan_to_num(0, 0, 0)
    # Summing axes of length 1 removes them, for every way to name them.
    return (_log_sum(x - peak, dim) + peak).sum(dim, keepdim=keepdim).to(dtype)


def _softmax(x: Tensor, dim: int, dtype: torch.dtype) -> Tensor:
    x = x.to(dtype).double()
    terms = _exp(x - _peak(x, dim))
    return (terms / terms.sum(dim, keepdim=True)).to(dtype)


def _log_softmax(x: Tensor, dim: int, dtype: torch.dtype) -> Tensor:
    x = x.to(dtype).double()
    shifted = x - _peak(x, dim)
    return (shifted - _log_sum(shifted, dim)).to(dtype)


@spells_out("logsumexp")
@takes_synonyms
def logsumexp(input: Tensor, dim: Axes, keepdim: bool = False, *, out: Tensor | None = None) -> Tensor:
    """log(sum(exp(input))) along the axes, with no overflow. An empty sum gives -inf."""
    dtype = _result_dtype("logsumexp", input)
    return deliver("logsumexp", run(_logsumexp, (input, dim, keepdim, dtype), {}, Options()), out)


@spells_out("softmax")
@takes_synonyms
def softmax(input: Tensor, dim: int, dtype: torch.dtype | None = None) -> Tensor:
    """exp(input) / sum(exp(input)) along an axis, with no overflow, after a cast to any `dtype`."""
    default = _result_dtype("softmax", input)
    return run(_softmax, (input, operator.index(dim), floating(dtype or default)), {}, Options())


@spells_out("log_softmax")
@takes_synonyms
def log_softmax(input: Tensor, dim: int, *, dtype: torch.dtype | None = None) -> Tensor:
    """input - logsumexp(input) along an axis, after a cast to any `dtype`."""
    default = _result_dtype("log_softmax", input)
    return run(_log_softmax, (input, operator.index(dim), floating(dtype or default)), {}, Options())
