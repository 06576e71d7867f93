"""Window functions."""

import operator
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from stegun import _core


def kaiser_window(
    length: SupportsIndex, periodic: bool = True, beta: SupportsFloat = 12.0, *, dtype: DTypeLike = np.float64
) -> NDArray[Any]:
    """The Kaiser window, I0(beta sqrt(1 - t^2)) / I0(beta) at evenly spaced t from -1 to 1.

    A periodic window is the symmetric one of `length + 1` points without its last.
    A window of one point is 1.
    """
    length, dtype = operator.index(length), np.dtype(dtype)
    if length < 0:
        raise ValueError(f"kaiser_window: length is {length}, which is negative")
    if dtype.kind != "f" and dtype.name != "bfloat16":
        raise TypeError(f"kaiser_window: dtype is {dtype}, which is not a real float")
    if length <= 1:
        return np.ones(length, dtype)
    last = length if periodic else length - 1
    position = np.arange(length, dtype=np.float64)
    # Folding onto the first half makes the symmetry exact.
    shape = beta if isinstance(beta, _core.StandinBase) else float(beta)
    window = _core.ufunc("kaiser")(np.minimum(position, last - position), float(last), shape)
    return window.astype(dtype, copy=False)
