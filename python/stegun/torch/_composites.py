"""The functions that reduce along an axis. Each is computed in float64 and rounded once.

It is PyTorch's function, fused. A compiler or a transform cannot see into that, and gets it in operators.
"""

import operator

import torch
from torch import Tensor

from stegun.api.fused import Fused
from stegun.fronts.torch.pending import Pending
from stegun.fronts.torch.promotion import floating
from stegun.fronts.torch.state import is_intercepted, is_plain
from stegun.torch._calling import deliver, takes_synonyms
from stegun.torch._operator import apply

Axes = int | list[int] | tuple[int, ...]


def _result_dtype(function: str, input: Tensor) -> torch.dtype:
    if not isinstance(input, Tensor) or input.is_complex():
        raise TypeError(
            f"{function} takes a real tensor, not {getattr(input, 'dtype', type(input).__name__)}"
        )
    return floating(input.dtype)


def _can_fuse(input: Tensor) -> bool:
    if is_intercepted() or (torch._C._is_any_autocast_enabled() and input.dtype.itemsize == 2):
        return False
    return type(input) is Pending or is_plain(input)


_fused = Fused(lambda function, *args: function(*args))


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


@takes_synonyms
def logsumexp(input: Tensor, dim: Axes, keepdim: bool = False, *, out: Tensor | None = None) -> Tensor:
    """log(sum(exp(input))) along the axes, with no overflow. An empty sum gives -inf."""
    dtype = _result_dtype("logsumexp", input)
    if _can_fuse(input):
        return deliver("logsumexp", _fused(torch.logsumexp, input, dim, keepdim), out)
    return deliver("logsumexp", _logsumexp(input, dim, keepdim, dtype), out)


@takes_synonyms
def softmax(input: Tensor, dim: int, dtype: torch.dtype | None = None) -> Tensor:
    """exp(input) / sum(exp(input)) along an axis, with no overflow, after a cast to any `dtype`."""
    default = _result_dtype("softmax", input)
    args = input, operator.index(dim), floating(dtype or default)
    return _fused(torch.softmax, *args) if _can_fuse(input) else _softmax(*args)


@takes_synonyms
def log_softmax(input: Tensor, dim: int, *, dtype: torch.dtype | None = None) -> Tensor:
    """input - logsumexp(input) along an axis, after a cast to any `dtype`."""
    default = _result_dtype("log_softmax", input)
    args = input, operator.index(dim), floating(dtype or default)
    return _fused(torch.log_softmax, *args) if _can_fuse(input) else _log_softmax(*args)
