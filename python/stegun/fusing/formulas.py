"""Functions that are several ops, written in NumPy so that they trace like a user's code."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from stegun._core import StandinBase, ufunc

_LOG_ROOT_TAU = 0.9189385332046728
_ROOT_TAU = math.sqrt(math.tau)


def _widened(x: Any) -> tuple[Any, np.dtype]:
    """The array in at least 64 bits, so that a narrower result is rounded once, and that result's dtype."""
    dtype = np.dtype(float if x.dtype.kind in "biu" else x.dtype.type)
    return x.astype(np.result_type(dtype, np.float64), copy=False), dtype


def _peak(x: Any, axis: Any) -> Any:
    """What to subtract so that no exponential overflows. It cancels, so no gradient needs its slope."""
    if x.size == 0:
        return 0.0
    peak = np.max(np.real(x), axis=axis, keepdims=True)
    if isinstance(peak, StandinBase) and peak._trace.differentiating:
        return peak._trace.lazy(peak._trace.expr(peak).detached(), True)
    return peak


def _shift(x: Any, axis: Any) -> Any:
    peak = _peak(x, axis)
    return np.where(np.isfinite(peak), peak, 0.0)


def _log_sum(shifted: Any, axis: Any) -> Any:
    # Taking the 1 of each largest term out of the sum keeps a tiny remainder.
    is_peak = shifted == 0
    rest = np.sum(np.exp(shifted) - is_peak, axis=axis, keepdims=True)
    return np.log1p(rest + (np.sum(is_peak, axis=axis, keepdims=True) - 1))


def logsumexp(
    a: Any, axis: Any = None, b: Any = None, keepdims: bool = False, return_sign: bool = False
) -> Any:
    a, dtype = _widened(np.atleast_1d(a))
    if b is None and not return_sign:
        shift = _shift(a, axis)
        results = [_log_sum(a - shift, axis) + shift]
    else:
        if b is not None:
            dtype = np.result_type(dtype, b)
            a = np.where(b == 0, -np.inf, a)
        shift = _shift(a, axis)
        total = np.sum(np.exp(a - shift) * (1 if b is None else b), axis=axis, keepdims=True)
        results = [np.log(np.abs(total)) + shift, np.sign(total)] if return_sign else [np.log(total) + shift]
    results = [(it if keepdims else np.squeeze(it, axis)).astype(dtype)[()] for it in results]
    return tuple(results) if return_sign else results[0]


def softmax(x: Any, axis: Any = None) -> Any:
    x, dtype = _widened(x)
    terms = np.exp(x - _peak(x, axis))
    return (terms / np.sum(terms, axis=axis, keepdims=True)).astype(dtype, copy=False)


def log_softmax(x: Any, axis: Any = None) -> Any:
    x, dtype = _widened(x)
    shifted = x - _shift(x, axis)
    return (shifted - _log_sum(shifted, axis)).astype(dtype, copy=False)


# The methods of `scipy.stats.norm`, as functions of the standard score and the scale.
NORMAL: dict[str, Callable[[Any, Any], Any]] = {
    "pdf": lambda z, scale: np.exp(-0.5 * z**2) / (_ROOT_TAU * scale),
    "logpdf": lambda z, scale: -0.5 * z**2 - (_LOG_ROOT_TAU + np.log(scale)),
    "cdf": lambda z, scale: ufunc("ndtr")(z),
    "sf": lambda z, scale: ufunc("ndtr")(-z),
    "logcdf": lambda z, scale: ufunc("log_ndtr")(z),
    "logsf": lambda z, scale: ufunc("log_ndtr")(-z),
}
QUANTILES = {"ppf": 1, "isf": -1}


def normal(method: str, x: Any, loc: Any, scale: Any) -> Any:
    """A method of `scipy.stats.norm`, on float64 arrays."""
    scale = np.where(scale > 0, scale, np.nan)
    if method in QUANTILES:
        return ufunc("ndtri")(x) * (QUANTILES[method] * scale) + loc
    return NORMAL[method]((x - loc) / scale, scale)
