"""Sizes from 1 to 10^8 beside a memory copy, and two threads beside one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.special

import stegun

from .timing import race
from .workloads import WORKLOADS

THREADED_SIZE = 1 << 22


def _on_threads(count: int, function: Callable[..., Any], *args: Any) -> Any:
    stegun.set_num_threads(count)
    return function(*args)


def _softplus_tail(x: np.ndarray) -> np.ndarray:
    return np.log1p(np.exp(x)) * scipy.special.erfc(x / 2)


def _by_size(size: int) -> dict[str, float]:
    """Nanoseconds an element, each into a new array."""
    x = np.random.default_rng(0).uniform(-6, 6, size)
    calls: dict[str, Callable[[], object]] = {
        "memory copy": x.copy,
        "stegun erfc": partial(_on_threads, 1, stegun.special.erfc, x),
        "SciPy erfc": partial(scipy.special.erfc, x),
        "fused formula": partial(_on_threads, 1, stegun.fuse(_softplus_tail), x),
        "NumPy formula": partial(_softplus_tail, x),
    }
    return {name: seconds / size * 1e9 for name, seconds in race(calls).items()}


def _by_threads() -> dict[str, dict[str, float]]:
    rng = np.random.default_rng(0)
    cases = {"gammainc": (stegun.special.gammainc, *rng.uniform(0.1, 30, (2, THREADED_SIZE)))}
    for name in ("radial_velocity", "item_response", "zero_inflated_counts"):
        function, make_inputs = WORKLOADS[name]
        cases[name] = (stegun.fuse(function), *make_inputs(THREADED_SIZE, "float64", rng))
    return {
        name: race({str(count): partial(_on_threads, count, *case) for count in (1, 2)}, 0.3)
        for name, case in cases.items()
    }


def measure() -> dict[str, Any]:
    return {"sizes": {str(10**power): _by_size(10**power) for power in range(9)}, "threads": _by_threads()}
