"""Functions with parameters, and complex ones, beside SciPy, in ns an element of f64."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.special

import stegun

from .functions import DEGREE, at_level, vector_levels
from .timing import race

SIZE = 1 << 14

_ORDER, _SHAPE, _UNIT, _PLANE = (0, 20), (0.5, 30), (0, 1), (-6 - 6j, 6 + 6j)
# By the range of each argument. An integer is an order, and a complex range is a rectangle.
_RANGES: dict[tuple[Any, ...], str] = {
    (_ORDER, (0, 50)): "jv yv iv kv struve",
    (DEGREE, (0, 50)): "spherical_jn expn",
    (_SHAPE, _SHAPE): "beta poch",
    (_SHAPE, _SHAPE, _UNIT): "betainc betaincinv",
    (_SHAPE, _UNIT): "gammaincinv stdtrit",
    (_SHAPE, (-6, 6)): "stdtr",
    ((0, 50), _SHAPE, _SHAPE): "chndtr",
    ((-6, 6), (0, 3)): "owens_t",
    ((-6, 6), (0.1, 2), (0.1, 2)): "voigt_profile",
    ((0, 20),): "rgamma dawsn exp1 expi sici spence",
    (_UNIT,): "ellipk ellipe",
    ((-6, 6), _UNIT): "ellipeinc ellipj",
    ((-5, 5), (0.5, 10), (-20, 20)): "hyp1f1",
    ((-5, 5), (-5, 5), (0.5, 10), (-2, 1)): "hyp2f1",
    (DEGREE, (0, 5), (0, 5), (-1, 1)): "eval_jacobi",
    (DEGREE, (-1, 1)): "eval_chebyt eval_legendre",
    (_PLANE,): "wofz erf loggamma exp1",
    (_ORDER, _PLANE): "jv kv hankel1",
}


def _draw(rng: np.random.Generator, low: complex, high: complex) -> np.ndarray:
    real = rng.uniform(low.real, high.real, SIZE)
    return real + 1j * rng.uniform(low.imag, high.imag, SIZE) if high.imag else real


def _row(name: str, ranges: tuple[Any, ...]) -> dict[str, float]:
    rng, ours, levels = np.random.default_rng(0), getattr(stegun.special, name), vector_levels()
    args = [it if isinstance(it, int) else _draw(rng, *it) for it in ranges]
    calls: dict[str, Callable[[], object]] = {it: partial(at_level, it, ours, *args) for it in levels}
    calls["SciPy"] = partial(getattr(scipy.special, name), *args)
    if _PLANE not in ranges:
        reals = tuple(at for at, it in enumerate(ranges) if not isinstance(it, int))
        calls["gradient"] = partial(at_level, levels[0], stegun.grad(ours, reals), *args)
    return {who: seconds / SIZE * 1e9 for who, seconds in race(calls).items()}


def measure() -> dict[str, Any]:
    return {
        f"`{name}`{', complex' * (_PLANE in ranges)}": _row(name, ranges)
        for ranges, names in _RANGES.items()
        for name in names.split()
    }
