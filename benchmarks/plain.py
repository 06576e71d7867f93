"""Ordinary lines that have little to gain from fusing, fused and undecorated. In seconds."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import stegun

from .timing import race

SIZE = 1_000_000
_rng = np.random.default_rng(0)
X, COUNTS = _rng.normal(size=SIZE), _rng.integers(1, 10**6, size=SIZE)
TALL, SQUARE, WEIGHTS = X.reshape(-1, 8), _rng.normal(size=(1000, 1000)), _rng.normal(size=(8, 4))
TABLE = _rng.normal(size=SIZE)


def _stencil(u: Any) -> Any:
    return u[1:-1, 2:] + u[1:-1, :-2] + u[2:, 1:-1] + u[:-2, 1:-1] - 4 * u[1:-1, 1:-1]


def _smoothed(x: Any) -> Any:
    level = 0.0
    for index in range(len(x)):
        level = 0.9 * level + 0.1 * x[index]
    return level


def _recurrence(x: Any) -> Any:
    y = np.zeros(len(x))
    for index in range(1, len(x)):
        y[index] = 0.9 * y[index - 1] + x[index]
    return y


def _logistic_map(x: Any) -> Any:
    for _ in range(8):
        x = 3.5 * x * (1 - x)
    return x


# By the text that the page shows: the function, and its arguments.
LINES: dict[str, tuple[Callable[..., Any], tuple[Any, ...]]] = {
    "tall @ weights": (lambda a, w: a @ w, (TALL, WEIGHTS)),
    "matrix @ vector": (lambda a, v: a @ v, (SQUARE, X[:1000])),
    "tanh(GLOBAL @ vector)": (lambda v: np.tanh(SQUARE @ v), (X[:1000],)),
    "x * GLOBAL": (lambda x: x * TABLE, (X,)),
    "GLOBAL[indices]": (lambda at: np.take(TABLE, at), (COUNTS[:10_000],)),
    "n // 7": (lambda n: n // 7, (COUNTS,)),
    "n % 7": (lambda n: n % 7, (COUNTS.astype(np.int32),)),
    "x.max()": (lambda x: x.max(), (X,)),
    "bytes.min()": (lambda n: n.min(), (COUNTS.astype(np.uint8),)),
    "matrix.max(axis=0)": (lambda a: a.max(axis=0), (SQUARE.astype(np.float32),)),
    "mask.any()": (lambda mask: mask.any(), (np.tile(X > 0, 16),)),
    "exp(x[x > 3])": (lambda x: np.exp(x[x > 3]), (X,)),
    "five-point stencil": (_stencil, (SQUARE,)),
    "tanh(x)": (np.tanh, (X,)),
    "tan(x), float32": (np.tan, (X.astype(np.float32),)),
    "arctan(x)": (np.arctan, (X,)),
    "cbrt(x)": (np.cbrt, (X,)),
    "arcsinh(x)": (np.arcsinh, (X,)),
    "returned zeros": (lambda x: (2 * x, np.zeros(16 * len(x))), (X,)),
    "loop that reads elements": (_smoothed, (X[:5000],)),
    "loop that writes elements": (_recurrence, (X[:5000],)),
    "24 ops on 1,000 elements": (_logistic_map, (_rng.uniform(size=1000),)),
}


def measure() -> dict[str, dict[str, float]]:
    return {
        line: race({"NumPy": partial(function, *args), "fused": partial(stegun.fuse(function), *args)})
        for line, (function, args) in LINES.items()
    }
