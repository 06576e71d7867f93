"""The functions that are a few ops, or that run on the host, with the signatures of `stegun.special`."""

import operator
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.typing import ArrayLike, DTypeLike

from stegun.api import zeros
from stegun.jax._elementwise import apply
from stegun.jax._promotion import floating, operand
from stegun.ops import wrappers

_JAX = wrappers.Library(apply, jnp.where, jnp.iscomplexobj)


def lambertw(z: ArrayLike, k: ArrayLike = 0, tol: Any = None) -> Array:
    """Lambert's W on branch k. A real z has a real result, on branches 0 and -1. SciPy's `tol` is ignored."""
    return apply("lambertw", z, k)


def zeta(x: ArrayLike, q: ArrayLike | None = None) -> Array:
    """Hurwitz's zeta function, or with no `q` Riemann's."""
    return apply("riemann_zeta", x) if q is None else apply("zeta", x, q)


def _spherical(name: str) -> Callable[..., Array]:
    def function(n: ArrayLike, z: ArrayLike, derivative: bool = False) -> Array:
        if not derivative:
            return apply(name, n, z)
        argument = floating(z)
        return wrappers.spherical_derivative(_JAX, name, floating(n), argument).astype(argument.dtype)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"The function `{name}` of `stegun.special`, or its derivative in z."
    return function


spherical_jn = _spherical("spherical_jn")
spherical_yn = _spherical("spherical_yn")
spherical_in = _spherical("spherical_in")
spherical_kn = _spherical("spherical_kn")


def _bessel_derivative(name: str) -> Callable[..., Array]:
    def function(v: ArrayLike, z: ArrayLike, n: int = 1) -> Array:
        return wrappers.bessel_derivative(_JAX, name, operand(v), operand(z), n)

    function.__name__ = function.__qualname__ = f"{name}p"
    function.__doc__ = f"The n-th derivative of `{name}` in z. `n` is static."
    return function


jvp = _bessel_derivative("jv")
yvp = _bessel_derivative("yv")
ivp = _bessel_derivative("iv")
kvp = _bessel_derivative("kv")


def comb(N: ArrayLike, k: ArrayLike, *, repetition: bool = False) -> Array:
    """The ways to choose k of N things; 0 unless 0 <= k <= N."""
    return wrappers.comb(_JAX, floating(N), floating(k), repetition)


def perm(N: ArrayLike, k: ArrayLike) -> Array:
    """The ways to arrange k of N things; 0 unless 0 <= k <= N."""
    return wrappers.perm(_JAX, floating(N), floating(k))


def factorial(n: ArrayLike) -> Array:
    """Γ(n + 1), and 0 for a negative n."""
    return wrappers.factorial(_JAX, floating(n))


def kaiser_window(
    length: int, periodic: bool = True, beta: ArrayLike = 12.0, *, dtype: DTypeLike = float
) -> Array:
    """The window of `stegun.special`, differentiable in `beta`."""
    if (length := operator.index(length)) < 0:
        raise ValueError(f"kaiser_window: length is {length}, which is negative")
    if not jnp.issubdtype(dtype, jnp.floating):
        raise TypeError(f"kaiser_window: dtype is {np.dtype(dtype)}, which is not a real float")
    if length <= 1:
        return jnp.ones(length, dtype)
    last, position = length if periodic else length - 1, jnp.arange(length)
    return apply("kaiser", jnp.minimum(position, last - position).astype(float), last, beta).astype(dtype)


def _on_host(function: Callable[[int, int], np.ndarray]) -> Callable[[int, int], Array]:
    def constant(n: int, nt: int) -> Array:
        return jnp.asarray(function(n, nt))

    constant.__name__ = constant.__qualname__ = function.__name__
    constant.__doc__ = function.__doc__
    return constant


jn_zeros = _on_host(zeros.jn_zeros)
jnp_zeros = _on_host(zeros.jnp_zeros)
yn_zeros = _on_host(zeros.yn_zeros)
ynp_zeros = _on_host(zeros.ynp_zeros)
