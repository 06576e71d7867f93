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
# The arguments before the array.
_FUNCTIONS = {"kv": (1.5,), "gammainc": (2.5,), "gammaln": (), "erfcx": ()}


def _nanoseconds(calls: dict[str, Callable[[], object]], size: int) -> dict[str, float]:
    return {who: seconds / size * 1e9 for who, seconds in race(calls, budget=0.1).items()}


def _from_numba(name: str, x: np.ndarray) -> dict[str, float]:
    ours, theirs, first = getattr(special, name), getattr(scipy.special, name), _FUNCTIONS[name]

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


def _from_jax(name: str, x: np.ndarray) -> dict[str, float]:
    ours, ufunc, first = getattr(stegun.jax, name), getattr(special, name), _FUNCTIONS[name]
    array = jax.device_put(x)
    np.testing.assert_array_equal(ours(*first, array), ufunc(*first, x))
    calls = {"stegun.jax": lambda: ours(*first, array).block_until_ready(), "ufunc": lambda: ufunc(*first, x)}
    return _nanoseconds(calls, len(x))


def measure() -> dict[str, Any]:
    x = np.random.default_rng(0).uniform(0, 20, JAX_SIZE)
    return {
        "numba": {f"`{name}`": _from_numba(name, x[:NUMBA_SIZE]) for name in _FUNCTIONS},
        "jax": {f"`{name}`": _from_jax(name, x) for name in _FUNCTIONS},
    }
