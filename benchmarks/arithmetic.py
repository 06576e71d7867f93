"""Cheap arithmetic, where a tracer is weakest, beside numba and NumPy. In seconds, by number of elements."""

from functools import partial
from typing import Any

import numba
import numpy as np

import stegun

from .timing import race

SIZES = (100, 1000, 100_000, 2_000_000)


def axpy(x: Any, y: Any) -> Any:
    return 2.5 * x + y


def lennard_jones(x: Any, y: Any) -> Any:
    s = 1.0 / (x * x + y * y + 0.5)
    s3 = s * s * s
    return 4.0 * (s3 * s3 - s3)


def horner(x: Any, y: Any) -> Any:
    p = y
    for k in range(1, 13):
        p = p * x + 1.0 / k
    return p


def lorenz(x: Any, y: Any) -> Any:
    z = x * y
    for _ in range(4):
        x, y, z = x + 0.1 * (y - x), y + 0.01 * (x * (28.0 - z) - y), z + 0.01 * (x * y - 2.67 * z)
    return x + y + z


def mandelbrot(x: Any, y: Any) -> Any:
    a, b = x, y
    for _ in range(6):
        a, b = a * a - b * b + x, 2.0 * a * b + y
    return a * a + b * b


def smoothstep(x: Any, y: Any) -> Any:
    t = np.minimum(np.maximum((x - 0.1) / (y + 0.5), 0.0), 1.0)
    return t * t * t * (t * (6.0 * t - 15.0) + 10.0)


def lotka_volterra(x: Any, y: Any) -> Any:
    for _ in range(5):
        x, y = x + 0.01 * x * (1.1 - 0.4 * y), y + 0.01 * y * (0.1 * x - 0.4)
    return x - y


def pade(x: Any, y: Any) -> Any:
    t = x * y
    return (1.0 + t * (0.5 + t * (0.1 + t / 120.0))) / (1.0 - t * (0.5 - t * (0.1 - t / 120.0)))


FORMULAS = [axpy, lennard_jones, horner, lorenz, mandelbrot, smoothstep, lotka_volterra, pade]


def measure() -> dict[str, Any]:
    results: dict[str, Any] = {str(size): {} for size in SIZES}
    for formula in FORMULAS:
        versions = {
            "fuse": stegun.fuse(formula, strict=True),
            "jit": stegun.jit(formula),
            "NumPy": formula,
            "numba": numba.vectorize(["f8(f8, f8)"])(formula),
        }
        for size in SIZES:
            x, y = np.random.default_rng(0).uniform(0, 0.5, (2, size))
            calls = {who: partial(version, x, y) for who, version in versions.items()}
            for call in calls.values():
                np.testing.assert_allclose(call(), formula(x, y), rtol=1e-10, atol=1e-12)
            results[str(size)][formula.__name__] = race(calls)
    return results
