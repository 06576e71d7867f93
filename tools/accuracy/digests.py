"""A digest of each op's results when the accuracy page measured it. They have the same bits everywhere."""

import hashlib
from pathlib import Path

import numpy as np

from stegun import _core
from tools.truth import references

from . import table

FILE = Path(__file__).with_name("digests.txt")
_POINTS, _ROUTINE_POINTS = 1 << 14, 1 << 9


def _arguments(name: str, dtype: str) -> list[np.ndarray]:
    # This generator's stream is frozen, and the arithmetic is exact.
    op, rng, real = table.ops()[name], np.random.RandomState(0), np.finfo(dtype).dtype
    count = _ROUTINE_POINTS if op.is_routine or dtype in table.COMPLEXES else _POINTS

    def draw() -> np.ndarray:
        size = np.ldexp(rng.random_sample(count), rng.randint(-2, 7, count, np.int32))
        size = np.where(rng.random_sample(count) < 0.2, np.rint(2 * size) / 2, size)
        return np.where(rng.random_sample(count) < 0.2, -size, size).astype(real)

    def argument(kind: str) -> np.ndarray:
        if kind == "order":
            return rng.randint(0, 24, count, np.int32)
        return (draw() + 1j * draw()).astype(dtype) if kind == "complex" and dtype != real else draw()

    return list(map(argument, op.kinds))


def of(name: str) -> str:
    digest = hashlib.sha256()
    for dtype in table.dtypes(name):
        worst = references.committed(table.subject(name, dtype)[0], dtype).args
        with np.errstate(all="ignore"):
            results = np.append(*(_core.ufunc(name)(*it) for it in (_arguments(name, dtype), worst)))
        parts = results.view(results.real.dtype)
        digest.update(np.where(np.isnan(parts), np.nan, parts).astype("<f8").tobytes())
    return digest.hexdigest()[:12]


def stale() -> list[str]:
    """The ops whose results have changed since the page measured them."""
    recorded = dict(line.split() for line in FILE.read_text().splitlines())
    return [name for name in table.formulas() if recorded.get(name) != of(name)]


def record() -> None:
    FILE.write_text("".join(f"{name} {of(name)}\n" for name in table.formulas()))
