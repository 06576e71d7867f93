"""Calls from numba and from JAX, in ns an element of f64."""

from collections.abc import Callable
from typing import Any

import jax
import numba
import numpy as np
import scipy.special

import stegun.jax
from stegun import special

from .timing import race

NUMBA_SIZE, JAX_SIZE = 1 << 14, 10**6
# Each function with the arguments before the array. K has a closed form at half-whole orders.
_CALLS = (("kv", 1.5), ("kv", 2.3), ("gammainc", 2.3), ("gammaln",), ("erfcx",))


def _nanoseconds(calls: dict[str, Callable[[], object]], size: int) -> dict[str, float]:
    return {who: seconds / size * 1e9 for who, seconds in race(calls, budget=0.1).items()}


def _from_numba(x: np.ndarray, name: str, *first: float) -> dict[str, float]:
    ours, theirs = getattr(special, name), getattr(scipy.special, name)

    @numba.njit
    def loop(first: tuple[float, ...], x: np.ndarray) -> np.ndarray:
        out = np.empty_like(x)
        for i in range(len(x)):
            out[i] = ours(*first, x[i])
        return out

    np.testing.assert_array_equal(loop(first, x), ours(*first, x))
    calls = {
        "numba": lambda: loop(first, x),
        "SciPy": lambda: theirs(*first, x),
        "ufunc": lambda: ours(*first, x),
    }
    return _nanoseconds(calls, len(x))


def _from_jax(x: np.ndarray, name: str, *first: float) -> dict[str, float]:
    ours, ufunc = getattr(stegun.jax, name), getattr(special, name)
    array = jax.device_put(x)
    np.testing.assert_array_equal(ours(*first, array), ufunc(*first, x))
    calls = {"stegun.jax": lambda: ours(*first, array).block_until_ready(), "ufunc": lambda: ufunc(*first, x)}
    return _nanoseconds(calls, len(x))


def measure() -> dict[str, Any]:
    x = np.random.default_rng(0).uniform(0, 20, JAX_SIZE)
    calls: dict[str, Any] = {f"`{it[0]}({', '.join(map(str, (*it[1:], 'x')))})`": it for it in _CALLS}
    return {
        "numba": {label: _from_numba(x[:NUMBA_SIZE], *call) for label, call in calls.items()},
        "jax": {label: _from_jax(x, *call) for label, call in calls.items()},
    }
