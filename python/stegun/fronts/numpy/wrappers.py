"""NumPy's arrays, and their stand-ins, as a library for `ops.wrappers`."""

from typing import Any

import numpy as np

from stegun._core import StandinBase, ufunc
from stegun.ops.wrappers import Library

NUMPY = Library(
    lambda name, *operands: ufunc(name)(*operands),
    lambda condition, a, b: np.positive(np.where(condition, a, b)),
    np.iscomplexobj,
)


def numeric(value: Any) -> Any:
    array = value if isinstance(value, StandinBase) else np.asarray(value)
    if array.dtype.kind in "OSUMm":
        raise TypeError(f"expected numbers, not dtype {array.dtype}")
    return array


def floating(value: Any) -> Any:
    """An array that is not of integers, or a Python float, which widens nothing."""
    if type(value) in (int, float):
        return float(value)
    array = numeric(value)
    return array.astype(float) if array.dtype.kind in "biu" else array
