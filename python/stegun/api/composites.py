"""The special functions that reduce along an axis."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stegun.api.fused import Fused
from stegun.core.trace import Handler, first_standin
from stegun.fronts.numpy import scipy
from stegun.fronts.numpy.wrappers import numeric
from stegun.ops import exponentials

Axis = int | tuple[int, ...] | None


def _fused(name: str, handler: Handler, in_numpy: Callable[..., Any]) -> Callable[..., Any]:
    """A function that is its handler's graph, or else `in_numpy`, for complex and extended dtypes."""

    def call(*args: Any) -> Any:
        if (standin := first_standin(args)) is None:
            return in_numpy(*args)
        return standin._trace.dispatch(in_numpy, handler, args, {}, f"stegun.special.{name}")

    return Fused(call)


def _shifted(x: np.ndarray, axis: Axis) -> tuple[np.ndarray, np.ndarray]:
    """The array less its greatest real part, in at least 64 bits, and that part."""
    x = x.astype(np.result_type(x, np.float64))
    peak = np.max(x.real, axis, keepdims=True, initial=-np.inf)
    peak = np.where(np.isfinite(peak), peak, 0)
    return x - peak, peak


@np.errstate(all="ignore")
def _logsumexp_in_numpy(a: Any, axis: Axis, b: Any, keepdims: bool, return_sign: bool) -> Any:
    weights = 1.0 if b is None else b
    dtype = np.result_type(a, weights, 0.0)
    shifted, peak = _shifted(np.atleast_1d(np.where(weights == 0, -np.inf, a)), axis)
    total = np.sum(weights * np.exp(shifted), axis, keepdims=True)
    if return_sign:
        results = [(np.log(np.abs(total)) + peak).astype(np.finfo(dtype).dtype), np.sign(total).astype(dtype)]
    else:
        results = [(np.log(total) + peak).astype(dtype)]
    results = [(it if keepdims else np.squeeze(it, axis))[()] for it in results]
    return tuple(results) if return_sign else results[0]


@np.errstate(all="ignore")
def _softmax_in_numpy(x: Any, axis: Axis) -> Any:
    terms = np.exp(_shifted(x, axis)[0])
    return (terms / np.sum(terms, axis, keepdims=True)).astype(np.result_type(x, 0.0))


@np.errstate(all="ignore")
def _log_softmax_in_numpy(x: Any, axis: Axis) -> Any:
    shifted = _shifted(x, axis)[0]
    return (shifted - np.log(np.sum(np.exp(shifted), axis, keepdims=True))).astype(np.result_type(x, 0.0))


_logsumexp = _fused("logsumexp", scipy.logsumexp, _logsumexp_in_numpy)
_softmax = _fused("softmax", scipy.normalising(exponentials.softmax, widens=True), _softmax_in_numpy)
_log_softmax = _fused("log_softmax", scipy.normalising(scipy.log_softmax, widens=True), _log_softmax_in_numpy)


def logsumexp(
    a: ArrayLike,
    axis: Axis = None,
    b: ArrayLike | None = None,
    keepdims: bool = False,
    return_sign: bool = False,
) -> Any:
    """log(sum(b * exp(a))) along the axes, with no overflow. An empty sum gives -inf.

    A negative sum gives NaN, unless `return_sign` asks for the logarithm of its magnitude and its sign.
    """
    weights = b if b is None or type(b) in (int, float) else numeric(b)
    return _logsumexp(numeric(a), axis, weights, keepdims, return_sign)


def softmax(x: ArrayLike, axis: Axis = None) -> Any:
    """exp(x) / sum(exp(x)) along the axes, with no overflow."""
    return _softmax(numeric(x), axis)


def log_softmax(x: ArrayLike, axis: Axis = None) -> Any:
    """x - logsumexp(x) along the axes."""
    return _log_softmax(numeric(x), axis)
