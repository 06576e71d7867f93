"""Each function beside SciPy, PyTorch and jax.jit, in ns an element."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.scipy.special
import numpy as np
import scipy.special
import torch

import stegun.special
from stegun import _core

from .timing import race

SIZE = 1 << 16
DEGREE = 12

# PyTorch's names, by the range of each argument. An integer is an order.
_RANGES: dict[tuple[Any, ...], str] = {
    ((-6, 6),): "exp2 expm1 expit sinc erf erfc ndtr",
    ((0, 1),): "logit entr ndtri",
    ((-1, 1),): "erfinv",
    ((-3, 20),): "erfcx",
    ((-12, 6),): "log_ndtr",
    ((0, 20),): "log1p gammaln digamma i0 i0e i1 i1e modified_bessel_k0 modified_bessel_k1 "
    "scaled_modified_bessel_k0 scaled_modified_bessel_k1",
    ((0, 50),): "bessel_j0 bessel_j1 bessel_y0 bessel_y1 spherical_bessel_j0",
    ((-15, 10),): "airy_ai",
    ((-6, 6), (0, 20)): "xlogy xlog1py",
    (2, (0, 20)): "polygamma",
    ((1.1, 8), (0.1, 10)): "zeta",
    ((0.1, 30), (0, 40)): "gammainc gammaincc",
    ((-1, 1), DEGREE): "chebyshev_polynomial_t chebyshev_polynomial_u legendre_polynomial_p",
    ((-4, 4), DEGREE): "hermite_polynomial_h",
    ((0, 20), DEGREE): "laguerre_polynomial_l",
}
ARGUMENTS = {name: ranges for ranges, names in _RANGES.items() for name in names.split()}

_IN_SCIPY: dict[str, Callable[..., Any]] = {
    "spherical_bessel_j0": partial(scipy.special.spherical_jn, 0),
    "airy_ai": scipy.special.airy,
    "chebyshev_polynomial_t": lambda x, n: scipy.special.eval_chebyt(n, x),
    "chebyshev_polynomial_u": lambda x, n: scipy.special.eval_chebyu(n, x),
    "legendre_polynomial_p": lambda x, n: scipy.special.eval_legendre(n, x),
    "hermite_polynomial_h": lambda x, n: scipy.special.eval_hermite(n, x),
    "laguerre_polynomial_l": lambda x, n: scipy.special.eval_laguerre(n, x),
}


def _find(name: str, *modules: Any) -> Any:
    """The function under this name, or under another that stegun has for it."""
    ours = getattr(stegun.special, name)
    names = [other for other in stegun.special.__all__ if getattr(stegun.special, other) is ours]
    return next((getattr(module, it) for module in modules for it in names if hasattr(module, it)), None)


def at_level(level: str, function: Callable[..., Any], *args: Any) -> Any:
    _core.set_simd_level(level)
    return function(*args)


def vector_levels() -> list[str]:
    """Best first."""
    levels = set(_core.simd_levels()) - {"portable"}
    return sorted(levels, reverse=True) or ["portable"]


def _row(name: str, dtype: str) -> dict[str, float]:
    rng = np.random.default_rng(0)
    args = [
        it if isinstance(it, int) else rng.uniform(it[0], it[1], SIZE).astype(dtype) for it in ARGUMENTS[name]
    ]

    def converted(convert: Callable[[Any], Any]) -> list[Any]:
        return [it if isinstance(it, int) else convert(it) for it in args]

    calls: dict[str, Callable[[], object]] = {
        level: partial(at_level, level, getattr(stegun.special, name), *args) for level in vector_levels()
    }
    calls["SciPy"] = partial(_IN_SCIPY.get(name) or _find(name, np, scipy.special), *args)
    calls["PyTorch"] = partial(getattr(torch.special, name), *converted(torch.from_numpy))
    if in_jax := _find(name, jax.numpy, jax.scipy.special):
        jitted, arrays = jax.jit(in_jax), converted(jax.numpy.asarray)
        calls["JAX"] = lambda: jitted(*arrays).block_until_ready()
    return {who: seconds / SIZE * 1e9 for who, seconds in race(calls).items()}


def measure() -> dict[str, Any]:
    return {dtype: {name: _row(name, dtype) for name in ARGUMENTS} for dtype in ("float32", "float64")}
