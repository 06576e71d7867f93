"""The slowest input found for each family, in ns an element."""

import itertools
import time
from typing import Any

import numpy as np

from stegun import _core
from tools.accuracy import table
from tools.truth import references

SIZE, LANES, MIXTURES = 512, 16, 128
# A routine may take milliseconds an element, so it gets fewer and shorter cases.
ROUTINE_POINTS, ROUTINE_MIXTURES = 100, 24
ORDERS = (1, 12, 100)
_SIZES = (0, 1e-310, 1e-40, 1e-3, 0.5, 0.99, 1.1, 2.5, 9.5, 19.5, 30, 100, 730, 1e4, 1e8, 1e30, 1e300, np.inf)
VALUES = (*_SIZES, *(-size for size in _SIZES), np.nan)


def _time(ufunc: np.ufunc, args: list[np.ndarray]) -> float:
    start = time.perf_counter()
    ufunc(*args)
    return (time.perf_counter() - start) / len(args[0]) * 1e9


def _hard_mixture(hard: list[np.ndarray], rng: np.random.Generator) -> list[np.ndarray]:
    """A vector of the tests' inputs and an extreme value, repeated. It pays for every lane's path."""
    chosen = rng.integers(0, len(hard[0]), LANES)
    columns = [array[chosen] for array in hard]
    for column in columns:
        if column.dtype.kind == "f":
            column[rng.integers(LANES)] = rng.choice(VALUES)
    return [np.resize(column, SIZE) for column in columns]


def _slowest(op: Any, dtype: str) -> tuple[float, str]:
    """Tries each combination of values alone, and then mixtures within every vector."""
    ufunc, rng = _core.ufunc(op.name), np.random.default_rng(0)
    values = VALUES if len(op.params) < 3 else VALUES[::3]
    choices = [ORDERS if kind == "order" else values for kind in op.kinds]
    points = list(itertools.product(*choices))
    if op.is_routine:
        points = [points[at] for at in rng.permutation(len(points))[:ROUTINE_POINTS]]
    cases = [(str(point), [np.full(SIZE, it).astype(dtype) for it in point]) for point in points]
    hard = list(references.committed(table.subject(op.name)[0], dtype).args)
    cases += [
        ("(mixed)", _hard_mixture(hard, rng)) for _ in range(ROUTINE_MIXTURES if op.is_routine else MIXTURES)
    ]
    cases.append(("(mixed)", [rng.choice(choice, SIZE).astype(dtype) for choice in choices]))
    if op.is_routine:
        cases = [(label, [array[:LANES] for array in args]) for label, args in cases]
    glances, looks = (1, 2) if op.is_routine else (2, 9)
    suspects = sorted(cases, key=lambda case: min(_time(ufunc, case[1]) for _ in range(glances)))[-5:]
    return max(
        (min(_time(ufunc, args) for _ in range(looks)), f"{op.name}{label}") for label, args in suspects
    )


@np.errstate(all="ignore")
def measure() -> dict[str, Any]:
    ops = [table.ops()[name] for name in table.formulas() if "float64" in table.dtypes(name)]
    return {
        family: {
            dtype: max(_slowest(op, dtype) for op in ops if op.family == family)
            for dtype in ("float32", "float64")
        }
        for family in dict.fromkeys(op.family for op in ops)
    }
