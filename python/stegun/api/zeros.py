"""The zeros of Bessel functions of a whole order, and of their derivatives."""

import numpy as np

from stegun._core import MAX_ORDER, ufunc

# Successive zeros are further apart than this.
_STEP = 1.5
# Enough to narrow a step to neighbouring floats.
_HALVINGS = 56


def _zeros(name: str, n: int, count: int) -> np.ndarray:
    if np.ndim(n) or np.ndim(count) or int(n) != n or int(count) != count:
        raise ValueError("the order and the number of zeros must be integers")
    order, count, function = abs(int(n)), int(count), ufunc(name)
    if count < 1 or order > MAX_ORDER:
        raise ValueError(f"the number of zeros must be positive, and the order at most {MAX_ORDER}")
    # No positive zero lies below the order. Zero k is near n + 2.3 (nk²)^(1/3), or kπ further (DLMF 10.21).
    start, stop = max(order, 0.5), order + (count + 1) * np.pi + 4 * np.cbrt(order * (count + 1) ** 2)
    grid = np.arange(start, stop + 2 * _STEP, _STEP)
    is_negative = function(order, grid) < 0
    cells = np.flatnonzero(is_negative[:-1] != is_negative[1:])[:count]
    low, high = grid[cells], grid[cells + 1]
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        is_before = (function(order, middle) < 0) == is_negative[cells]
        low, high = np.where(is_before, middle, low), np.where(is_before, high, middle)
    return np.where(abs(function(order, low)) <= abs(function(order, high)), low, high)


def jn_zeros(n: int, nt: int) -> np.ndarray:
    """The first `nt` positive zeros of J of order n."""
    return _zeros("jv", n, nt)


def jnp_zeros(n: int, nt: int) -> np.ndarray:
    """The first `nt` positive zeros of the derivative of J of order n."""
    return _zeros("jv_slope_x", n, nt)


def yn_zeros(n: int, nt: int) -> np.ndarray:
    """The first `nt` positive zeros of Y of order n."""
    return _zeros("yv", n, nt)


def ynp_zeros(n: int, nt: int) -> np.ndarray:
    """The first `nt` positive zeros of the derivative of Y of order n."""
    return _zeros("yv_slope_x", n, nt)
