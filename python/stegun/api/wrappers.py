"""The functions that SciPy too writes in Python, around its ufuncs."""

import math
from collections.abc import Callable
from functools import update_wrapper
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from stegun._core import ufunc
from stegun.fronts.numpy.wrappers import NUMPY, floating
from stegun.ops import wrappers


class Wrapper:
    """A function that has the methods and attributes of the ufunc of the same name."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._ufunc = function, ufunc(function.__name__)
        update_wrapper(self, function)
        self.__module__ = "stegun.special"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._function(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._ufunc, name)

    def __reduce__(self) -> str:
        return self._function.__name__

    def __repr__(self) -> str:
        return f"<function stegun.special.{self._function.__name__}>"


@Wrapper
def lambertw(z: ArrayLike, k: ArrayLike = 0, tol: Any = None, **kwargs: Any) -> Any:
    """The op `lambertw`, on the principal branch unless `k` names another. SciPy's `tol` is ignored."""
    if isinstance(tol, np.ndarray):  # A ufunc's third argument is its output.
        return ufunc("lambertw")(z, k, tol, **kwargs)
    return ufunc("lambertw")(z, k, **kwargs)


@Wrapper
def zeta(x: ArrayLike, q: ArrayLike | None = None, out: Any = None, **kwargs: Any) -> Any:
    """Hurwitz's function, the op `zeta`. With no `q` it is Riemann's, for every real x."""
    if out is not None:
        kwargs["out"] = out
    return ufunc("riemann_zeta")(x, **kwargs) if q is None else ufunc("zeta")(x, q, **kwargs)


def _spherical(name: str) -> Wrapper:
    def function(n: ArrayLike, z: ArrayLike, derivative: bool = False, **kwargs: Any) -> Any:
        if not derivative:
            return ufunc(name)(n, z, **kwargs)
        if not np.iscomplexobj(z):
            return ufunc(f"{name}_slope_x")(n, z, **kwargs)
        dtype = np.result_type(z if type(z) is complex else floating(z))
        return np.positive(wrappers.spherical_derivative(NUMPY, name, floating(n), z).astype(dtype), **kwargs)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"The op `{name}`, or its derivative in z."
    return Wrapper(function)


spherical_jn = _spherical("spherical_jn")
spherical_yn = _spherical("spherical_yn")
spherical_in = _spherical("spherical_in")
spherical_kn = _spherical("spherical_kn")


def jvp(v: ArrayLike, z: ArrayLike, n: int = 1) -> Any:
    """The n-th derivative of `jv` in z. Past the first, or for a complex z, it sums nearby orders."""
    return wrappers.bessel_derivative(NUMPY, "jv", floating(v), z, n)


def yvp(v: ArrayLike, z: ArrayLike, n: int = 1) -> Any:
    """The n-th derivative of `yv` in z."""
    return wrappers.bessel_derivative(NUMPY, "yv", floating(v), z, n)


def ivp(v: ArrayLike, z: ArrayLike, n: int = 1) -> Any:
    """The n-th derivative of `iv` in z."""
    return wrappers.bessel_derivative(NUMPY, "iv", floating(v), z, n)


def kvp(v: ArrayLike, z: ArrayLike, n: int = 1) -> Any:
    """The n-th derivative of `kv` in z."""
    return wrappers.bessel_derivative(NUMPY, "kv", floating(v), z, n)


def _whole(value: Any) -> int:
    if int(value) != value:
        raise ValueError(f"exact=True needs integers, not {value!r}")
    return int(value)


def comb(N: ArrayLike, k: ArrayLike, *, exact: bool = False, repetition: bool = False) -> Any:
    """The ways to choose k of N things; 0 unless 0 <= k <= N. `exact` takes and gives integers."""
    if not exact:
        return wrappers.comb(NUMPY, floating(N), floating(k), repetition)
    count, chosen = _whole(N), _whole(k)
    if min(count, chosen) < 0:
        return 0
    return math.comb(count + chosen - 1 if repetition and chosen else count, chosen)


def perm(N: ArrayLike, k: ArrayLike, exact: bool = False) -> Any:
    """The ways to arrange k of N things; 0 unless 0 <= k <= N. `exact` takes and gives integers."""
    if not exact:
        return wrappers.perm(NUMPY, floating(N), floating(k))
    count, chosen = _whole(N), _whole(k)
    return 0 if min(count, chosen) < 0 else math.perm(count, chosen)


def factorial(n: ArrayLike, exact: bool = False) -> Any:
    """Γ(n + 1), and 0 for a negative n. With `exact`, of one integer, as an integer."""
    if not exact:
        return wrappers.factorial(NUMPY, floating(n))
    return math.factorial(count) if (count := _whole(n)) >= 0 else 0
