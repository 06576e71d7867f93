"""The special functions that reduce along an axis."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stegun._core import StandinBase
from stegun.fusing import formulas
from stegun.fusing.fused import fuse

Axis = int | tuple[int, ...] | None

_logsumexp = fuse(formulas.logsumexp)
_softmax = fuse(formulas.softmax)
_log_softmax = fuse(formulas.log_softmax)


def _numeric(value: ArrayLike) -> Any:
    array = value if isinstance(value, StandinBase) else np.asarray(value)
    if array.dtype.kind in "OSUMm":
        raise TypeError(f"expected numbers, not dtype {array.dtype}")
    return array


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
    weights = b if b is None or type(b) in (int, float) else _numeric(b)
    return _logsumexp(_numeric(a), axis, weights, keepdims, return_sign)


def softmax(x: ArrayLike, axis: Axis = None) -> Any:
    """exp(x) / sum(exp(x)) along the axes, with no overflow."""
    return _softmax(_numeric(x), axis)


def log_softmax(x: ArrayLike, axis: Axis = None) -> Any:
    """x - logsumexp(x) along the axes."""
    return _log_softmax(_numeric(x), axis)
