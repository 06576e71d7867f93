"""The functions of `scipy.special` that are a few ops, on the arrays of any library."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Library:
    """`apply(name, *operands)` is an op. Arithmetic and comparisons are the arrays' own."""

    apply: Callable[..., Any]
    where: Callable[[Any, Any, Any], Any]
    is_complex: Callable[[Any], bool]


# The signs of f(v - 1) and of f(v + 1) in the derivative (DLMF 10.6.1, 10.29.1, 10.51.2, 10.51.5).
_SIGNS = {"j": (1, -1), "y": (1, -1), "i": (1, 1), "k": (-1, -1)}


def bessel_derivative(library: Library, name: str, v: Any, z: Any, n: int = 1) -> Any:
    """The n-th derivative of "jv", "yv", "iv" or "kv" (DLMF 10.6.7, 10.29.5)."""
    if (n := operator.index(n)) < 0:
        raise ValueError(f"n is {n}, but must be a non-negative integer")
    below, above = _SIGNS[name[0]]
    if n == 1 and not library.is_complex(z):
        return library.apply(f"{name}_slope_x", v, z)
    weights = (math.comb(n, k) * below ** (n - k) * above**k / 2**n for k in range(n + 1))
    first, *others = (library.apply(name, v + float(2 * k - n), z) * it for k, it in enumerate(weights))
    return sum(others, first)


def spherical_derivative(library: Library, name: str, n: Any, z: Any) -> Any:
    """The order is a float."""
    if not library.is_complex(z):
        return library.apply(f"{name}_slope_x", n, z)
    (below, above), n = _SIGNS[name[-2]], library.apply("trunc", n)
    lower, upper = library.apply(name, abs(n - 1), z), library.apply(name, library.where(n < 0, n, n + 1), z)
    return (lower * (below * n) + upper * (above * (n + 1))) / (2 * n + 1)


def _counted(library: Library, count: Any, n: Any, k: Any) -> Any:
    return library.where((k <= n) & (k >= 0), count, 0.0)


def comb(library: Library, n: Any, k: Any, repetition: bool = False) -> Any:
    """Both arguments are floats."""
    if repetition:
        return library.where((k == 0) & (n >= 0), 1.0, library.apply("binom", n + k - 1, k))
    return _counted(library, library.apply("binom", n, k), n, k)


def perm(library: Library, n: Any, k: Any) -> Any:
    """Both arguments are floats."""
    return _counted(library, library.apply("poch", n - k + 1, k), n, k)


def factorial(library: Library, n: Any) -> Any:
    """The argument is a float. Above 1, n Γ(n) spares it the rounding of n + 1."""
    is_large = (n > 1) & (n + 1 - 1 != n)
    value = library.apply("gamma", library.where(is_large, n, n + 1)) * library.where(is_large, n, 1.0)
    return library.where(n < 0, 0.0, value)
