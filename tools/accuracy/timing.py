"""Search for the inputs that make an op slowest."""

import timeit
from functools import partial

import numpy as np

from stegun import _core
from tools.truth import references

from . import table

_LANES = 16
_ELEMENTS = 1024  # in one call: too few for threads, enough to hide the call itself
_GROUPS = 128
_RETIMED = 4


def worst_nanoseconds(name: str, dtype: str) -> float:
    """The largest time an element over groups of hard inputs. A vector pays for all its lanes' paths."""
    rng, info, ufunc = np.random.default_rng(0), np.finfo(dtype), _core.ufunc(name)
    extremes = np.array([np.nan, np.inf, -np.inf, info.max, info.min, info.smallest_subnormal, 0], dtype)
    args = references.committed(table.subject(name)[0], dtype).args

    def group() -> list[np.ndarray]:
        chosen = rng.integers(0, len(args[0]), _LANES)
        columns = [array[chosen] for array in args]
        for column in columns:
            if column.dtype.kind == "f":
                column[rng.integers(_LANES)] = rng.choice(extremes)
        return [np.resize(column, _ELEMENTS) for column in columns]

    def seconds(columns: list[np.ndarray], repeat: int = 2) -> float:
        return min(timeit.repeat(partial(ufunc, *columns), number=1, repeat=repeat))

    slowest = sorted((group() for _ in range(_GROUPS)), key=seconds)[-_RETIMED:]
    return max(seconds(columns, repeat=20) for columns in slowest) / _ELEMENTS * 1e9
