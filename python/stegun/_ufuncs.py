"""Where pickle finds the ufuncs that `stegun.special` does not export under their own names."""

import numpy as np

from stegun import _core


def __getattr__(name: str) -> np.ufunc:
    try:
        return _core.ufunc(name)
    except ValueError as error:
        raise AttributeError(*error.args) from None
